//! Joints, points and rotations from a table, under the names that people give them.

use std::fmt::Write;

use nalgebra::{Point3, Quaternion, UnitQuaternion, Vector3};

use super::Configurations;
use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::text::{counted, number};
use crate::base::units::{Dimension, Units};
use crate::robot::kinematics::{ChainJoint, Variable};

/// What `columns` may name in a table of poses.
pub const POSE_FIELDS: [&str; 13] = [
    "x", "y", "z", "position", "qw", "qx", "qy", "qz", "wxyz", "roll", "pitch", "yaw", "rpy",
];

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

/// Enough for a rotation typed with two decimals; further off is a mistake, not rounding.
pub const UNIT_SLACK: f64 = 0.01;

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

/// A row that is `excused` may lack values, which are then NaN.
pub fn configurations(
    table: &Table,
    joints: &[ChainJoint],
    excused: impl Fn(usize) -> bool,
) -> Result<Configurations> {
    let columns = joint_columns(table, &variables(joints))?;
    Ok(Configurations {
        values: table.quantities_but(&columns, excused)?,
        joints: joints.len(),
    })
}

/// A table with no header gives its first three columns, if its width is one of `bare_widths`.
pub fn points(table: &Table, bare_widths: &[usize]) -> Result<Vec<Point3<f64>>> {
    let groups = [
        "position",
        "pos",
        "xyz",
        "point",
        "translation",
        "target",
        "tcp",
        "p",
    ];
    let columns = match table.find_vector(&["x", "y", "z"], &groups)? {
        Some(columns) => columns,
        None if table.is_bare() && bare_widths.contains(&table.width()) => {
            table.columns().take(3).collect()
        }
        None => return Err(table.missing("x")),
    };
    Ok(triples(table, &columns, Dimension::Length)?
        .map(Point3::from)
        .collect())
}

fn triples(
    table: &Table,
    columns: &[Bound],
    dimension: Dimension,
) -> Result<impl Iterator<Item = [f64; 3]> + use<>> {
    let columns: Vec<_> = columns.iter().map(|&column| (column, dimension)).collect();
    let values = table.quantities(&columns)?;
    Ok((0..table.rows()).map(move |row| [0, 1, 2].map(|axis| values[3 * row + axis])))
}

fn plain<'a>(table: &'a Table, columns: &[Bound]) -> Result<Vec<&'a [f64]>> {
    columns
        .iter()
        .map(|&column| table.numbers(column))
        .collect()
}

/// Unit vectors from `nx`, `ny` and `nz`, or from the last of six columns with no header.
pub fn normals(table: &Table) -> Result<Option<Vec<Vector3<f64>>>> {
    let is_bare = table.is_bare() && table.width() == 6;
    let columns = match table.find_vector(&["nx", "ny", "nz"], &["normal", "normals", "n"])? {
        Some(columns) => columns,
        None if is_bare => table.columns().skip(3).collect(),
        None => return Ok(None),
    };
    let parts = plain(table, &columns)?;
    let normal = |row: usize| {
        let vector = Vector3::from_fn(|axis, _| parts[axis][row]);
        if is_bare && (vector.norm() - 1.0).abs() > UNIT_SLACK {
            let problem = Problem::new(
                "there is no header, and the last three columns are not a unit normal",
            );
            return Err(table.fault(
                row,
                problem.help("name the columns, as in `columns: [x, y, z, roll, pitch, yaw]`"),
            ));
        }
        vector
            .try_normalize(1e-12)
            .ok_or_else(|| table.fault(row, Problem::new("the normal has no direction")))
    };
    (0..table.rows())
        .map(normal)
        .collect::<Result<_>>()
        .map(Some)
}

/// From `qw, qx, qy, qz`, which are the last of seven columns with no header, or `roll, pitch, yaw`.
pub fn rotations(table: &Table) -> Result<Option<Vec<UnitQuaternion<f64>>>> {
    let by_letter = |group: &str| {
        ["w", "x", "y", "z"]
            .map(|part| format!("{group}.{part}"))
            .to_vec()
    };
    let mut spellings = ["q", "orientation", "quaternion", "quat", "rotation"]
        .map(by_letter)
        .to_vec();
    // A list of four says nothing of its order, unless its name does.
    spellings.push([0, 1, 2, 3].map(|place| format!("wxyz[{place}]")).into());
    spellings.push([3, 0, 1, 2].map(|place| format!("xyzw[{place}]")).into());
    let columns = match table.find_all(&spellings)? {
        None if table.is_bare() && table.width() == 7 => Some(table.columns().skip(3).collect()),
        None => table.find_vector(&["qw", "qx", "qy", "qz"], &[])?,
        found => found,
    };
    if let Some(columns) = columns {
        let parts = plain(table, &columns)?;
        let rotation = |row: usize| {
            rotation_from_wxyz([0, 1, 2, 3].map(|it| parts[it][row]))
                .map_err(|it| table.fault(row, it))
        };
        return (0..table.rows())
            .map(rotation)
            .collect::<Result<_>>()
            .map(Some);
    }
    let spellings = [["roll", "pitch", "yaw"], ["rpy[0]", "rpy[1]", "rpy[2]"]]
        .map(|it| it.map(String::from).to_vec());
    let Some(columns) = table.find_all(&spellings)? else {
        return Ok(None);
    };
    let angles = triples(table, &columns, Dimension::Angle)?;
    Ok(Some(
        angles
            .map(|[roll, pitch, yaw]| UnitQuaternion::from_euler_angles(roll, pitch, yaw))
            .collect(),
    ))
}

pub fn rotation_from_wxyz([w, x, y, z]: [f64; 4]) -> Result<UnitQuaternion<f64>> {
    let quaternion = Quaternion::new(w, x, y, z);
    match (quaternion.norm() - 1.0).abs() <= UNIT_SLACK {
        true => Ok(UnitQuaternion::from_quaternion(quaternion)),
        false => Err(Problem::new(format!(
            "the quaternion has length {}, not 1",
            number(quaternion.norm())
        ))),
    }
}

/// Comma-separated text for a user's program, with every digit.
pub struct Csv(pub String);

impl Csv {
    pub fn new<S: AsRef<str>>(header: &[S]) -> Self {
        let name = |name: &S| match name.as_ref() {
            name if name.contains([',', '"', '\n']) => format!("\"{}\"", name.replace('"', "\"\"")),
            name => name.to_owned(),
        };
        Self(header.iter().map(name).collect::<Vec<_>>().join(",") + "\n")
    }

    pub fn row(&mut self, values: impl IntoIterator<Item = f64>) {
        for value in values {
            // Adding zero drops the sign of a negative zero.
            let _ = write!(self.0, "{},", value + 0.0);
        }
        self.0.pop();
        self.0.push('\n');
    }
}

/// How many mm or radians one of `units` is. With none, a program gets mm and radians.
pub fn size_of(units: Units, dimension: Dimension) -> f64 {
    units.unit_for(dimension).map_or(1.0, |unit| unit.factor)
}
