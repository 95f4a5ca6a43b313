//! A series of values, in words and as a chart.

use super::figure::{self, Chart, Figure, Polyline};
use crate::base::problem::Problem;
use crate::base::text::counted;
use crate::robot::series::{Series, WorstRow};

/// A chart has the lowest and the highest value of each of this many stretches.
const STRETCHES: usize = 600;

pub fn nothing_measured(check: &str, needs: &str) -> Problem {
    Problem::new(format!(
        "the check `{check}` measured nothing: it needs {needs}"
    ))
}

impl Series {
    /// `noun` is what a row is called. `limits` are the most that passes, or the least and the most.
    pub fn chart(&self, title: &str, noun: &str, unit: &str, limits: Vec<f64>) -> Figure {
        let points = self.thinned();
        let rows = self.0.len();
        let mut limits = limits.into_iter().map(|it| it.is_finite().then_some(it));
        let most = limits.next_back().flatten();
        Figure::Chart(Chart {
            title: title.to_owned(),
            x_label: noun.to_owned(),
            unit: unit.to_owned(),
            limits: [limits.next_back().flatten(), most],
            left_out: (rows > 2 * STRETCHES).then(|| {
                format!(
                    "{} of {rows} values are drawn: the lowest and the highest of each stretch",
                    points.len()
                )
            }),
            series: vec![figure::Series {
                name: title.to_owned(),
                points,
            }],
        })
    }

    fn thinned(&self) -> Polyline {
        let length = self.0.len().div_ceil(STRETCHES).max(1);
        let mut points = Vec::new();
        for (index, stretch) in self.0.chunks(length).enumerate() {
            let numbered = || {
                let numbers = (index * length + 1..).map(|number| number as f64);
                numbers
                    .zip(stretch)
                    .filter(|it| !it.1.is_nan())
                    .map(|(x, &y)| [x, y.clamp(f64::MIN, f64::MAX)])
            };
            let by_value = |a: &[f64; 2], b: &[f64; 2]| a[1].total_cmp(&b[1]);
            points.extend(
                numbered()
                    .min_by(by_value)
                    .into_iter()
                    .chain(numbered().max_by(by_value)),
            );
        }
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup();
        points
    }
}

impl WorstRow {
    /// `3 of 5 waypoints`.
    pub fn share(&self, noun: &str) -> String {
        format!("{} of {}", self.failing, counted(self.measured, noun))
    }

    /// `; this fails at 3 of 5 waypoints`, if it fails at all.
    pub fn where_it_fails(&self, noun: &str) -> String {
        match self.failing {
            0 => String::new(),
            _ => format!("; this fails at {}", self.share(noun)),
        }
    }

    /// `waypoint 3`, `waypoints 7-9`.
    pub fn places(&self, noun: &str) -> Vec<String> {
        let runs = self.failing_runs.iter();
        runs.map(|run| match (run.start() + 1, run.end() + 1) {
            (first, last) if first == last => format!("{noun} {first}"),
            (first, last) => format!("{noun}s {first}-{last}"),
        })
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_knows_its_runs_and_passes_nothing_unmeasured() {
        let worst = Series(vec![3.0, 5.0, 1.0, f64::NAN, 5.0, 2.0])
            .at_most(2.0)
            .unwrap();
        assert_eq!((worst.row, worst.value), (1, 5.0));
        assert_eq!(worst.share("row"), "3 of 5 rows");
        assert_eq!(worst.places("row"), ["rows 1-2", "row 5"]);
        assert!(Series(vec![f64::NAN]).at_most(2.0).is_none());
    }

    #[test]
    fn thinning_keeps_single_peaks() {
        let mut series = Series(vec![1.0; 100_000]);
        (series.0[54_320], series.0[54_321]) = (9.0, -4.0);
        (series.0[54_322], series.0[7]) = (f64::NAN, f64::INFINITY);
        let Figure::Chart(chart) = series.chart("error", "row", "mm", vec![2.0]) else {
            panic!("not a chart")
        };
        let points = &chart.series[0].points;
        assert_eq!(chart.limits, [None, Some(2.0)]);
        assert!(points.contains(&[8.0, f64::MAX]));
        assert!(
            points.len() <= 1200
                && points.contains(&[54_321.0, 9.0])
                && points.contains(&[54_322.0, -4.0])
        );
    }
}
