//! A case's poses and motions, for the joints of one variant.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::f64::consts::PI;

use super::keys::{ListedPoses, Motions, RandomPoses};
use super::model::{Driven, NamedPose, Names};
use super::wording;
use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::units::{Dimension, Units};
use crate::base::yaml::At;
use crate::case::robot::limits;
use crate::robot::kinematics::{JointKind, Limits, Variable, random};
use crate::robot::tables::{joint_columns, size_of};

const MAX_RANDOM_POSES: usize = 100_000;
/// Columns of a log that are not joints.
const NAME: [&str; 2] = ["pose", "name"];
const TIME: [&str; 3] = ["time", "t", "timestamp"];

pub fn zero(joints: &[Driven]) -> Vec<NamedPose> {
    let (name, values) = ("zero".to_owned(), vec![0.0; joints.len()]);
    vec![NamedPose { name, values }]
}

/// Joints that the variant lacks are passed over.
pub fn listed(keys: &ListedPoses, joints: &[Driven]) -> Result<Vec<NamedPose>> {
    let mut poses = Vec::new();
    for (name, given) in keys.named.iter() {
        let value = |joint: &Driven| {
            given
                .get(&joint.name)
                .map_or(Ok(0.0), |it| it.resolve(joint.kind.dimension()))
        };
        poses.push(NamedPose {
            name: name.clone(),
            values: joints.iter().map(value).collect::<Result<_>>()?,
        });
    }
    if let Some(random) = &keys.random {
        poses.extend(drawn(random, joints)?);
    }
    distinct(poses)
}

fn drawn(keys: &At<RandomPoses>, joints: &[Driven]) -> Result<Vec<NamedPose>> {
    if !(1..=MAX_RANDOM_POSES).contains(&keys.count) {
        return Err(keys.problem(format!("`count` must be from 1 to {MAX_RANDOM_POSES}")));
    }
    let range = |joint: &Driven| match (&keys.range, joint.limits, joint.kind) {
        (Some(range), _, kind) => limits(range, kind),
        (None, Some(limits), _) => Ok(limits),
        (None, None, JointKind::Revolute) => Ok(Limits {
            lower: -PI,
            upper: PI,
        }),
        _ => Err(keys.problem(format!(
            "joint `{}` has no limits to draw between",
            joint.name
        ))),
    };
    let ranges = joints.iter().map(range).collect::<Result<Vec<_>>>()?;
    let values = random::draw(keys.seed, keys.count, &ranges);
    let pose = |row: usize| NamedPose {
        name: format!("random {}", row + 1),
        values: values[row * joints.len()..][..joints.len()].to_vec(),
    };
    Ok((0..keys.count).map(pose).collect())
}

fn distinct(poses: Vec<NamedPose>) -> Result<Vec<NamedPose>> {
    let mut seen = HashSet::new();
    if let Some(twin) = poses.iter().find(|it| !seen.insert(&it.name)) {
        return Err(Problem::new(format!("two poses are named `{}`", twin.name)));
    }
    match poses.is_empty() {
        true => Err(Problem::new("there are no poses")),
        false => Ok(poses),
    }
}

/// What a table of poses and the joints have not got in common.
pub struct Unmatched {
    columns: BTreeSet<String>,
    joints: BTreeSet<String>,
}

impl Unmatched {
    /// A column is in use if any variant uses it.
    pub fn merge(&mut self, other: Self) {
        self.columns.retain(|it| other.columns.contains(it));
        self.joints.extend(other.joints);
    }

    /// A warning of unused columns; a problem if one seems meant for a joint that is left at 0.
    pub fn warning(&self) -> Result<Option<String>> {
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
        let columns = wording::listed(&self.columns);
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

/// A pose for each row. A column may have a model's own name for its joint; with none, it is 0.
pub fn logged(
    table: &Table,
    joints: &[Driven],
    names: &[Names],
) -> Result<(Vec<NamedPose>, Unmatched)> {
    let mut columns = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let own = names.iter().flat_map(|it| &it.0);
        let own = own.filter(|it| *it.1 == joint.name).map(|it| it.0.as_str());
        let own = own.filter(|own| joints.iter().all(|it| it.name != *own));
        let found = table.find(&Vec::from_iter(
            [joint.name.as_str()].into_iter().chain(own),
        ))?;
        columns.extend(found.map(|column| (index, (column, joint.kind.dimension()))));
    }
    if columns.is_empty() {
        columns.extend(by_place(table, joints)?.into_iter().enumerate());
    }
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
    let used: Vec<_> = columns
        .iter()
        .map(|it| it.0)
        .chain(name_column)
        .chain(table.find(&TIME)?)
        .map(|it| table.name(it))
        .collect();
    let unused = table
        .columns()
        .map(|it| table.name(it))
        .filter(|it| !used.contains(it));
    let resting = (0..joints.len()).filter(|it| !indices.contains(it));
    let unmatched = Unmatched {
        columns: unused.map(str::to_owned).collect(),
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

fn undescribed(name: &str, dimension: Option<Dimension>) -> Driven {
    Driven {
        name: name.to_owned(),
        kind: match dimension {
            Some(Dimension::Length) => JointKind::Prismatic,
            _ => JointKind::Revolute,
        },
        limits: None,
    }
}

/// Where no model has a tree, the joints are those that the poses name: a joint slides if it is
/// given in a unit of length.
pub fn joints_named(keys: &ListedPoses) -> Vec<Driven> {
    let mut joints: Vec<Driven> = Vec::new();
    for (name, amount) in keys.named.iter().flat_map(|pose| &pose.1) {
        let joint = undescribed(name, amount.0.unit.map(|unit| unit.dimension));
        match joints.iter_mut().find(|it| it.name == *name) {
            Some(known) if joint.kind == JointKind::Prismatic => *known = joint,
            Some(_) => {}
            None => joints.push(joint),
        }
    }
    joints
}

/// As [`joints_named`], for a table: every column but the name and the time is a turning joint.
pub fn joints_logged(table: &Table) -> Result<Vec<Driven>> {
    let others = [table.find(&NAME)?, table.find(&TIME)?];
    let is_joint = |name: &&str| others.iter().flatten().all(|&it| table.name(it) != *name);
    let names = table.columns().map(|it| table.name(it)).filter(is_joint);
    Ok(names.map(|name| undescribed(name, None)).collect())
}

pub fn find(poses: &[NamedPose], name: &At<String>) -> Result<usize> {
    let unknown =
        || Problem::unknown("pose", name, poses.iter().map(|it| &it.name)).at_key(&name.key);
    poses
        .iter()
        .position(|it| it.name == name.value)
        .ok_or_else(unknown)
}

pub fn motions(keys: &At<Motions>, poses: &[NamedPose]) -> Result<Vec<[usize; 2]>> {
    let too_short = "a motion needs two poses or more";
    let Motions::List(lists) = &keys.value else {
        return match poses.len() {
            ..2 => Err(keys.problem(too_short)),
            count => Ok((1..count).map(|end| [end - 1, end]).collect()),
        };
    };
    let index: HashMap<_, _> = poses.iter().map(|it| &it.name).zip(0..).collect();
    let mut motions = Vec::new();
    for list in lists {
        if list.len() < 2 {
            return Err(list.problem(too_short));
        }
        let stop = |name: &At<String>| {
            index
                .get(&name.value)
                .map_or_else(|| find(poses, name), |&it| Ok(it))
        };
        motions.extend(
            list.iter()
                .map(stop)
                .collect::<Result<Vec<_>>>()?
                .array_windows(),
        );
    }
    Ok(motions)
}

/// What a program gets as `{joints}`: a row for each pose, in `units` and with its own `names`.
pub fn as_csv(
    joints: &[Driven],
    poses: &[NamedPose],
    names: &Names,
    units: Units,
) -> Result<Vec<u8>> {
    let mut header = vec!["pose"];
    let mut factors = Vec::new();
    for joint in joints {
        let own = names.0.iter().find(|it| *it.1 == joint.name);
        header.push(own.map_or(&joint.name, |it| it.0));
        factors.push(size_of(units, joint.kind.dimension()));
    }
    let trouble = |error: &dyn std::error::Error| {
        Problem::new(format!("`{{joints}}` cannot be written: {error}"))
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header).map_err(|it| trouble(&it))?;
    for NamedPose { name, values } in poses {
        let values = values
            .iter()
            .zip(&factors)
            .map(|(value, unit)| (value / unit).to_string());
        writer
            .write_record([name.clone()].into_iter().chain(values))
            .map_err(|it| trouble(&it))?;
    }
    writer.into_inner().map_err(|it| trouble(&it))
}
