//! Points, normals and rotations.

use nalgebra::{Point3, Quaternion, UnitQuaternion, Vector3};

use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, ENCLOSING, Table};
use crate::base::text::number;
use crate::base::units::Dimension;

/// What `columns` may name in a table of poses.
pub const POSE_FIELDS: [&str; 13] = [
    "x", "y", "z", "position", "qw", "qx", "qy", "qz", "wxyz", "roll", "pitch", "yaw", "rpy",
];

/// Enough for a rotation typed with two decimals; further off is a mistake, not rounding.
pub const UNIT_SLACK: f64 = 0.01;
/// A shorter normal is zero but for rounding.
const MIN_NORMAL_LENGTH: f64 = 1e-12;

/// A table with no header gives its first three columns, if its width is one of `bare_widths`.
pub fn points(table: &Table, bare_widths: &[usize]) -> Result<Vec<Point3<f64>>> {
    let columns = point_columns(table, bare_widths)?;
    Ok(triples(table, &columns, Dimension::Length)?
        .map(Point3::from)
        .collect())
}

pub fn point_columns(table: &Table, bare_widths: &[usize]) -> Result<Vec<Bound>> {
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
    match table.find_vector(&["x", "y", "z"], &groups)? {
        Some(columns) => Ok(columns),
        None if table.is_bare() && bare_widths.contains(&table.width()) => {
            Ok(table.columns().take(3).collect())
        }
        None => Err(table.missing("x")),
    }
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
    let (columns, is_bare) = normal_columns(table)?;
    columns
        .map(|it| unit_vectors(table, &it, is_bare))
        .transpose()
}

/// [`normals`] or else [`inherited_normals`], at their own lengths.
pub fn normals_as_written(table: &Table) -> Result<Option<Vec<Vector3<f64>>>> {
    let (own, is_bare) = normal_columns(table)?;
    let Some(columns) = own.map_or_else(|| inherited_columns(table), |it| Ok(Some(it)))? else {
        return Ok(None);
    };
    unit_vectors(table, &columns, is_bare)?;
    let parts = plain(table, &columns)?;
    Ok(Some(
        (0..table.rows())
            .map(|row| Vector3::from_fn(|axis, _| parts[axis][row]))
            .collect(),
    ))
}

/// Those of [`normals`], and whether the table is six columns with no header.
pub fn normal_columns(table: &Table) -> Result<(Option<Vec<Bound>>, bool)> {
    let is_bare = table.is_bare() && table.width() == 6;
    let named = table.find_vector(&["nx", "ny", "nz"], &["normal", "normals", "n"])?;
    Ok((
        named.or_else(|| is_bare.then(|| table.columns().skip(3).collect())),
        is_bare,
    ))
}

/// Those that rows have from the objects around them, such as a segment's `normal`.
pub fn inherited_normals(table: &Table) -> Result<Option<Vec<Vector3<f64>>>> {
    inherited_columns(table)?
        .map(|it| unit_vectors(table, &it, false))
        .transpose()
}

fn inherited_columns(table: &Table) -> Result<Option<Vec<Bound>>> {
    let mut spellings = vec![
        ["nx", "ny", "nz"]
            .map(|it| format!("{ENCLOSING}{it}"))
            .to_vec(),
    ];
    for group in ["normal", "normals"] {
        for members in [["[0]", "[1]", "[2]"], [".x", ".y", ".z"]] {
            spellings.push(members.map(|it| format!("{ENCLOSING}{group}{it}")).to_vec());
        }
    }
    table.find_all(&spellings)
}

/// The tool's own +Z. Columns are only taken for it where `columns` says so, as either sign is in use.
pub fn tool_axes(table: &Table) -> Result<Option<Vec<Vector3<f64>>>> {
    let is_mapped = ["ax", "axis[0]", "axis.x"].iter().any(|it| table.maps(it));
    let columns = is_mapped
        .then(|| table.find_vector(&["ax", "ay", "az"], &["axis"]))
        .transpose()?;
    columns
        .flatten()
        .map(|it| unit_vectors(table, &it, false))
        .transpose()
}

/// Where the table may have empty cells: whether a row has none of these values. It may not lack only some.
fn is_empty(table: &Table, row: usize, values: &[f64]) -> Result<bool> {
    match values.iter().filter(|it| it.is_nan()).count() {
        0 => Ok(false),
        count if count == values.len() => Ok(true),
        _ => Err(table.fault(
            row,
            Problem::new("this row has only a part of its direction"),
        )),
    }
}

fn unit_vectors(table: &Table, columns: &[Bound], is_bare: bool) -> Result<Vec<Vector3<f64>>> {
    let parts = plain(table, columns)?;
    let normal = |row: usize| {
        let vector = Vector3::from_fn(|axis, _| parts[axis][row]);
        if is_empty(table, row, vector.as_slice())? {
            return Ok(vector);
        }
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
            .try_normalize(MIN_NORMAL_LENGTH)
            .ok_or_else(|| table.fault(row, Problem::new("the normal has no direction")))
    };
    (0..table.rows()).map(normal).collect()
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
            let wxyz = [0, 1, 2, 3].map(|it| parts[it][row]);
            match is_empty(table, row, &wxyz)? {
                true => Ok(UnitQuaternion::new_unchecked(wxyz.into())),
                false => rotation_from_wxyz(wxyz).map_err(|it| table.fault(row, it)),
            }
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
