//! When each row is reached, and how fast.

use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::units::Dimension;

pub(super) const TIME_NAMES: [&str; 6] = [
    "time",
    "times",
    "t",
    "timestamp",
    "timestamps",
    "time_from_start",
];
/// A first time beyond this is the time of day, and not since the start.
const MAX_START_S: f64 = 1e5;
/// And one beyond this is not in seconds.
const MAX_CLOCK_S: f64 = 1e11;
/// Only a trajectory takes the last, since a solver's times are part of its snapshot.
const PARTS: [[&str; 2]; 3] = [["sec", "nanosec"], ["secs", "nsecs"], ["sec", "nsec"]];

/// In seconds, from one column or from the two of a ROS duration. The first number is to be added
/// to all, and would cost them their last digits.
fn times(table: &Table, parts: &[[&str; 2]]) -> Result<Option<(f64, Vec<f64>)>> {
    if let Some(column) = table.find(&TIME_NAMES)? {
        return Ok(Some((0.0, table.quantities(&[(column, Dimension::Time)])?)));
    }
    let parts = Vec::from_iter(parts.iter().map(|it| it.map(String::from).to_vec()));
    let Some(&[whole, nano]) = table.find_all(&parts)?.as_deref() else {
        return table.refuse_unpaired(&TIME_NAMES).map(|()| None);
    };
    let (whole, nano) = (table.numbers(whole)?, table.numbers(nano)?);
    let since_first = |(seconds, nano): (&f64, &f64)| seconds - whole[0] + nano * 1e-9;
    Ok(Some((
        whole[0],
        whole.iter().zip(nano).map(since_first).collect(),
    )))
}

/// In seconds. Times of a clock count from the first.
pub(super) fn times_from_start(table: &Table) -> Result<Option<Vec<f64>>> {
    let Some((offset, times)) = times(table, &PARTS)? else {
        return Ok(None);
    };
    let offset = match offset + times[0] {
        MAX_CLOCK_S.. => {
            let problem =
                Problem::new("the first time is thousands of years, so it is not in seconds");
            return Err(table.fault(
                0,
                problem.help("write seconds, or set `units: {time: ms}` on the table"),
            ));
        }
        MAX_START_S.. => -times[0],
        _ => offset,
    };
    Ok(Some(times.iter().map(|time| time + offset).collect()))
}

/// Seconds from the row before, and NaN for the first; `None` if the table has no times.
pub fn durations(table: &Table) -> Result<Option<Vec<f64>>> {
    let Some((_, times)) = times(table, &PARTS[..2])? else {
        return Ok(None);
    };
    if let Some(row) = (1..times.len()).find(|&row| times[row] < times[row - 1]) {
        return Err(table.fault(row, Problem::new("the time goes backwards")));
    }
    Ok(Some(
        [f64::NAN]
            .into_iter()
            .chain(times.windows(2).map(|pair| pair[1] - pair[0]))
            .collect(),
    ))
}

/// In mm/s. A `feed` with no unit is in mm/min, as in G-code.
pub fn speeds(table: &Table, column: Bound, is_feed: bool) -> Result<Vec<f64>> {
    match is_feed && !table.has_unit(column, Dimension::Speed) {
        true => Ok(table.numbers(column)?.iter().map(|it| it / 60.0).collect()),
        false => table.quantities(&[(column, Dimension::Speed)]),
    }
}
