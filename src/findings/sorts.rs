//! Puts a difference together from its sorts.

use nalgebra::Vector3;

use super::{Difference, Sort};
use crate::base::text::{counted, fixed, number};
use crate::robot::series::WorstRow;

/// However wide the tolerance, a gist's amount is this near to every value, in mm or degrees.
const MAX_GIST_ERROR: f64 = 0.001;
const MAX_GIST_DECIMALS: usize = 9;

impl Difference {
    /// From each sort, with its phrase for the headline. `None` if there is none.
    pub fn of(told: impl IntoIterator<Item = (String, Sort)>) -> Option<Self> {
        let (phrases, sorts): (Vec<_>, Vec<_>) = told.into_iter().unzip();
        (!sorts.is_empty()).then(|| Self {
            headline: phrases.join("; "),
            sorts,
            ..Self::default()
        })
    }
}

impl Sort {
    /// `verb by up to 5 mm at row 3, and in 2 of 9 rows`.
    pub fn of_rows(
        name: &'static str,
        verb: &str,
        worst: &WorstRow,
        unit: &'static str,
        noun: &str,
    ) -> Self {
        let (at, extent) = (format!("{noun} {}", worst.row + 1), worst.share(noun));
        let by = number(worst.value);
        Self {
            name,
            message: format!("{verb} by up to {by} {unit} at {at}, and in {extent}"),
            value: Some(worst.value),
            unit,
            at: Some(at),
            extent: Some(extent),
        }
    }

    /// With its phrase for the headline, if the counts differ. Rows are paired off from the start.
    pub fn of_count(
        before: usize,
        now: usize,
        noun: &str,
        unit: &'static str,
    ) -> Option<(String, Self)> {
        let (paired, rest) = (before.min(now), before.abs_diff(now));
        let sort = Self {
            name: "count",
            message: format!(
                "{before} → {now} {unit}; the first {paired} of each are compared in turn"
            ),
            value: Some(rest as f64),
            unit,
            at: None,
            extent: Some(format!(
                "{rest} {}",
                if now > before { "more" } else { "fewer" }
            )),
        };
        (rest > 0).then(|| {
            (
                format!("there are {}, not {before}", counted(now, noun)),
                sort,
            )
        })
    }

    /// One that has no measure, and touches every row.
    pub fn of_all(name: &'static str, message: String, noun: &str) -> Self {
        Self {
            name,
            message,
            extent: Some(format!("every {noun}")),
            ..Self::default()
        }
    }
}

/// The shortest decimal that all of `values` are within `tolerance` of.
pub fn one_amount(values: impl Iterator<Item = f64>, tolerance: f64) -> Option<String> {
    let span = (f64::INFINITY, f64::NEG_INFINITY);
    let (low, high) = values.fold(span, |(low, high), it| (it.min(low), it.max(high)));
    let slack = tolerance.clamp(0.1f64.powi(MAX_GIST_DECIMALS as i32), MAX_GIST_ERROR);
    let mut amounts = (0..=MAX_GIST_DECIMALS).map(|it| fixed((low + high) / 2.0, it));
    amounts.find(|it| {
        it.parse()
            .is_ok_and(|it: f64| high - it <= slack && it - low <= slack)
    })
}

/// `(1, 0, 0) mm`, if each of `shifts` is that, and it is not zero.
pub fn one_shift(shifts: &[Vector3<f64>], tolerance_mm: f64) -> Option<String> {
    let along = |axis: usize| one_amount(shifts.iter().map(|it| it[axis]), tolerance_mm / 2.0);
    let shift = [along(0)?, along(1)?, along(2)?];
    (shift != ["0"; 3]).then(|| format!("({}) mm", shift.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_amount_stands_for_all_or_there_is_none() {
        let of = |values: &[f64], tolerance| one_amount(values.iter().copied(), tolerance);
        assert_eq!(of(&[0.4999, 0.5002], 0.001).as_deref(), Some("0.5"));
        assert_eq!(of(&[0.5, 0.5, 0.503], 0.001), None);
        assert_eq!(of(&[0.5, 0.6], 10.0), None);
        assert_eq!(of(&[], 0.001), None);
        let shifts = [Vector3::new(1.0, 0.0, -2.5); 2];
        assert_eq!(
            one_shift(&shifts, 0.001).as_deref(),
            Some("(1, 0, -2.5) mm")
        );
        assert_eq!(one_shift(&[shifts[0], -shifts[1]], 0.001), None);
    }
}
