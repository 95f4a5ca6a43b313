//! Which column holds which joint.

use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::text::counted;
use crate::base::units::Dimension;
use crate::robot::kinematics::{ChainJoint, Configurations, Variable};

/// Numbered from 0 or 1, these name joints by their place.
const JOINT_PREFIXES: [&str; 14] = [
    "joints",
    "joint",
    "q",
    "j",
    "a",
    "axis",
    "theta",
    "angle",
    "angles",
    "joint_angles",
    "joint_positions",
    "joint_values",
    "positions",
    "position",
];

/// What `columns` may name in a table of joints.
pub fn joint_fields(joints: &[&Variable]) -> Vec<String> {
    let names = joints.iter().map(|joint| joint.name.clone());
    let places = (1..=joints.len()).map(|number| format!("q{number}"));
    names.chain(places).chain(["joints".to_owned()]).collect()
}

pub fn variables(joints: &[ChainJoint]) -> Vec<&Variable> {
    joints.iter().map(|joint| &joint.variable).collect()
}

/// By name, else by number as in `q1` or `joints[0]`, else by place in a table with no header.
pub fn joint_columns(table: &Table, joints: &[&Variable]) -> Result<Vec<(Bound, Dimension)>> {
    let names: Vec<_> = joints.iter().map(|joint| joint.name.clone()).collect();
    let mut spellings = vec![names.clone()];
    spellings.extend(numbered_spellings(table, &names)?);
    let columns = match table.find_all(&spellings)? {
        Some(columns) => columns,
        None if table.is_bare() && table.width() == joints.len() => table.columns().collect(),
        None => {
            let is_missing = |name: &&String| !matches!(table.find(&[name]), Ok(Some(_)));
            let missing = names.iter().find(is_missing).map_or("", String::as_str);
            let has = format!(
                "the robot has {}: {}",
                counted(names.len(), "joint"),
                names.join(", ")
            );
            return Err(table.missing(missing).note(has));
        }
    };
    for (place, name) in names.iter().enumerate() {
        let named = table.find(&[name]).ok().flatten();
        if let Some(other) = columns
            .iter()
            .position(|&it| Some(it) == named)
            .filter(|&it| it != place)
        {
            let (column, other) = (table.name(columns[other]), &names[other]);
            return Err(Problem::new(format!(
                "column `{column}` is `{name}` by its name, but `{other}` by its number"
            ))
            .help("name each joint's column with `columns`"));
        }
    }
    Ok(columns
        .into_iter()
        .zip(joints)
        .map(|(column, joint)| (column, joint.kind.dimension()))
        .collect())
}

fn numbered_spellings(table: &Table, names: &[String]) -> Result<Vec<Vec<String>>> {
    let count = names.len();
    let has = |prefix: &str, number: usize| {
        !matches!(table.find(&[&format!("{prefix}[{number}]")]), Ok(None))
    };
    let last = format!("[{}]", count.saturating_sub(1));
    let lists = table
        .columns()
        .filter_map(|column| table.name(column).strip_suffix(&last));
    let lists: Vec<_> = lists
        .filter(|list| !list.is_empty() && !has(list, count))
        .collect();
    let only_list = lists.first().filter(|_| lists.len() == 1);
    let members = member_names(table)?;
    let places: Option<Vec<_>> = names
        .iter()
        .map(|name| members.iter().position(|it| it == name))
        .collect();
    let mut spellings = Vec::new();
    for prefix in JOINT_PREFIXES.iter().chain(only_list) {
        let first = usize::from(!has(prefix, 0));
        let numbers = match &places {
            Some(places) => places.clone(),
            None if has(prefix, first + count) => continue,
            None => (first..first + count).collect(),
        };
        spellings.push(
            numbers
                .iter()
                .map(|number| format!("{prefix}[{number}]"))
                .collect(),
        );
    }
    Ok(spellings)
}

/// ROS names the joints once for a trajectory, or in each row of a log of joint states.
fn member_names(table: &Table) -> Result<Vec<String>> {
    let mut names = table.member_names().to_vec();
    while table.member_names().is_empty() {
        let Some(column) = table.find(&[&format!("name[{}]", names.len())])? else {
            break;
        };
        let name = table.text(column, 0);
        if let Some(row) = (1..table.rows()).find(|&row| table.text(column, row) != name) {
            return Err(table.fault(
                row,
                Problem::new("the joints are not in the order of the first row"),
            ));
        }
        names.push(name);
    }
    Ok(names)
}

/// A row that is `excused` may lack values, and is then not known.
pub fn configurations(
    table: &Table,
    joints: &[ChainJoint],
    excused: impl Fn(usize) -> bool,
) -> Result<Configurations> {
    let columns = joint_columns(table, &variables(joints))?;
    let mut values = table.quantities_but(&columns, excused)?;
    for row in values.chunks_exact_mut(joints.len()) {
        if row.iter().any(|value| value.is_nan()) {
            row.fill(f64::NAN);
        }
    }
    Ok(Configurations {
        values,
        joints: joints.len(),
    })
}
