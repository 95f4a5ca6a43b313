//! Rows of numbers, as a snapshot's summary lists them.

use nalgebra::Vector3;

use crate::base::decimal::Places;
use crate::robot::kinematics::Variable;

/// A summary lists this many rows in full; of more, it lists this many, evenly spaced.
const MAX_LISTED_IN_FULL: usize = 24;
const LISTED_OF_MANY: usize = 12;
pub const MAX_SUMMARY_JOINTS: usize = 40;

/// With all its places, as a snapshot needs, and no negative zero.
pub fn places(value: f64, decimals: usize) -> String {
    match value.is_nan() {
        true => "none".to_owned(),
        false => Places(value, decimals).to_string(),
    }
}

/// `lowest to highest` of the values that there are.
pub fn span(values: impl Iterator<Item = f64>, decimals: usize) -> String {
    let (low, high) = values.fold((f64::NAN, f64::NAN), |(low, high), it| {
        (low.min(it), high.max(it))
    });
    format!("{} to {}", places(low, decimals), places(high, decimals))
}

pub fn joint_span(joint: &Variable, values: impl Iterator<Item = f64>) -> String {
    let span = span(values.map(|it| joint.kind.shown(it)), 3);
    format!("{}: {span} {}", joint.name, joint.kind.shown_unit())
}

/// A line for each axis.
pub fn extent<'a>(points_mm: impl Iterator<Item = &'a Vector3<f64>> + Clone) -> [String; 3] {
    [0, 1, 2].map(|axis| {
        let values = points_mm.clone().map(|point| point[axis]);
        format!("{}: {} mm", ["x", "y", "z"][axis], span(values, 4))
    })
}

/// Some or all of `count` rows under `header`, numbered from 1 and aligned.
pub fn listing(
    header: Vec<String>,
    count: usize,
    cells: impl Fn(usize) -> Vec<String>,
) -> Vec<String> {
    let listed = if count > MAX_LISTED_IN_FULL {
        LISTED_OF_MANY
    } else {
        count
    };
    let rows = (0..listed).map(|index| index * (count - 1) / (listed - 1).max(1));
    let rows = rows.map(|row| [vec![(row + 1).to_string()], cells(row)].concat());
    let lines: Vec<_> = [header].into_iter().chain(rows).collect();
    let width = |column: usize| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let aligned = |line: &Vec<String>| {
        let cell = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(width(column) - cell.chars().count());
            match column {
                0 => format!("{cell}{padding}"),
                _ => padding + cell,
            }
        };
        line.iter()
            .enumerate()
            .map(cell)
            .collect::<Vec<_>>()
            .join("  ")
    };
    lines.iter().map(aligned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_is_short_and_has_both_ends() {
        let lines = listing(vec!["n".into(), "v".into()], 1000, |_| {
            vec![places(-1e-9, 2)]
        });
        assert_eq!(
            (lines.len(), &*lines[1], &*lines[12]),
            (13, "1     0.00", "1000  0.00")
        );
    }
}
