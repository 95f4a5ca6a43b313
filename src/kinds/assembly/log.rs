//! A table of poses: which column is which joint, and what is left over.

use std::collections::BTreeSet;

use super::model::{Driven, NamedPose, Names};
use super::poses::{distinct, undescribed};
use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::units::Dimension;
use crate::findings::bodies::listed;
use crate::robot::kinematics::Variable;
use crate::robot::tables::{joint_columns, members, refuse_shared};

/// Columns that are not joints.
const NAME: [&str; 2] = ["pose", "name"];
const TIME: [&str; 3] = ["time", "t", "timestamp"];

/// What a table of poses and the joints have not got in common.
pub struct Unmatched {
    columns: BTreeSet<String>,
    /// The key, such as `joint_names`, under which the table says that `columns` are joints.
    declared_in: Option<String>,
    joints: BTreeSet<String>,
}

impl Unmatched {
    /// A column is in use if any variant uses it.
    pub fn merge(&mut self, other: Self) {
        self.columns.retain(|it| other.columns.contains(it));
        self.joints.extend(other.joints);
    }

    /// A warning of unused columns; a problem if one may be meant for a joint that is left at 0.
    pub fn warning(&self) -> Result<Option<String>> {
        let columns = listed(&self.columns);
        if let Some(key) = &self.declared_in
            && !self.columns.is_empty()
            && !self.joints.is_empty()
        {
            let joints = listed(&self.joints);
            let message = format!("`{key}` of `poses` has names that match no joint: {columns}");
            return Err(Problem::new(message)
                .note(format!("these joints would be left at 0: {joints}"))
                .help("mend the names, map them with `columns`, or give every joint a value"));
        }
        for column in &self.columns {
            let like = self.joints.iter().filter(|joint| is_like(column, joint));
            if let Some(joint) = like.min_by_key(|it| strsim::osa_distance(column, it)) {
                let message = format!(
                    "column `{column}` of `poses` names no joint, and `{joint}` has no column"
                );
                return Err(Problem::new(message).help(format!(
                    "if they are the same, rename the column or map it with `columns`; if not, give `{joint}` a column"
                )));
            }
        }
        Ok((!columns.is_empty())
            .then(|| format!("columns of `poses` that name no joint: {columns}")))
    }
}

/// The joint's name with more around it, or with a slip of the pen.
fn is_like(column: &str, joint: &str) -> bool {
    const LETTERS_A_SLIP: usize = 4;
    let [column, joint] = [column, joint].map(|it| {
        it.to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "")
    });
    joint.len() > 1
        && (column.contains(&joint)
            || strsim::osa_distance(&column, &joint) <= (joint.len() / LETTERS_A_SLIP).max(1))
}

/// The case's name for `joint`, then each model's own.
fn names_of<'a>(joint: &'a Driven, joints: &[Driven], names: &'a [Names]) -> Vec<&'a str> {
    let own = names.iter().flat_map(|it| &it.0);
    let own = own.filter(|it| *it.1 == joint.name).map(|it| it.0.as_str());
    let own = own.filter(|own| joints.iter().all(|it| it.name != *own));
    [joint.name.as_str()].into_iter().chain(own).collect()
}

/// Every name that a joint's column may have.
pub fn spellings(joints: &[Driven], names: &[Names]) -> Vec<String> {
    let all = joints.iter().flat_map(|it| names_of(it, joints, names));
    all.map(str::to_owned).collect()
}

/// A pose for each row. A joint with no column is 0.
pub fn poses(
    written: &Table,
    joints: &[Driven],
    names: &[Names],
) -> Result<(Vec<NamedPose>, Unmatched)> {
    let members = members(written, &spellings(joints, names))?;
    let table = members.as_ref().map_or(written, |it| &it.table);
    let mut columns = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let names = names_of(joint, joints, names);
        let found = table.find(&names)?;
        if let (None, Some(key)) = (found, table.beside(&names)) {
            let message = format!("joint `{key}` does not have one value for each row");
            let help = format!("give it those, or for one value `columns: {{{key}: ../{key}}}`");
            return Err(Problem::new(message).help(help));
        }
        columns.extend(found.map(|column| (index, (column, joint.kind.dimension()))));
    }
    if columns.is_empty() {
        columns.extend(by_place(written, joints)?.into_iter().enumerate());
    }
    let named = columns
        .iter()
        .map(|&(joint, (column, _))| (column, &joints[joint].name));
    refuse_shared(table, named)?;
    let (indices, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let name_column = table.find(&NAME)?;
    let given = table.quantities(&columns)?;
    let pose = |(row, given): (usize, &[f64])| {
        let mut values = vec![0.0; joints.len()];
        indices
            .iter()
            .zip(given)
            .for_each(|(&joint, &value)| values[joint] = value);
        let name = name_column.map_or_else(|| format!("row {}", row + 1), |it| table.text(it, row));
        NamedPose { name, values }
    };
    let poses = given.chunks(columns.len()).enumerate().map(pose).collect();
    let used = columns.iter().map(|it| it.0).chain(name_column);
    let used: Vec<_> = used.chain(table.find(&TIME)?).collect();
    let offered = members.as_ref().map(|it| it.columns.clone());
    let offered = offered.unwrap_or_else(|| table.columns().collect());
    let unused = offered
        .into_iter()
        .filter(|&it| !used.iter().any(|used| used.is(it)));
    let resting = (0..joints.len()).filter(|it| !indices.contains(it));
    let unmatched = Unmatched {
        columns: unused.map(|it| table.name(it).to_owned()).collect(),
        declared_in: members.as_ref().map(|it| it.key.clone()),
        joints: resting.map(|it| joints[it].name.clone()).collect(),
    };
    Ok((distinct(poses)?, unmatched))
}

/// For a table that has no column named after a joint, but a value for each of them.
fn by_place(table: &Table, joints: &[Driven]) -> Result<Vec<(Bound, Dimension)>> {
    if joints.is_empty() {
        return Err(Problem::new("the robot has no joint to take these values"));
    }
    let variable = |joint: &Driven| Variable {
        name: joint.name.clone(),
        kind: joint.kind,
        limits: joint.limits,
        link: 0,
    };
    let variables: Vec<_> = joints.iter().map(variable).collect();
    joint_columns(table, &Vec::from_iter(&variables))
}

/// Where no model has a tree, every column but the name and the time is a turning joint.
pub fn joints(written: &Table) -> Result<Vec<Driven>> {
    let (table, columns) = match members(written, &[])? {
        Some(members) => (members.table, members.columns),
        None => (written.clone(), written.columns().collect()),
    };
    let others = [table.find(&NAME)?, table.find(&TIME)?];
    let is_joint = |&column: &Bound| !others.iter().flatten().any(|it| it.is(column));
    let names = columns
        .into_iter()
        .filter(is_joint)
        .map(|it| table.name(it));
    Ok(names.map(|name| undescribed(name, None)).collect())
}
