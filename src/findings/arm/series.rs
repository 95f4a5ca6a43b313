//! One value for each row, held against a limit.

use crate::base::problem::{Problem, Result};
use crate::base::text::counted;
use crate::findings::figure::{self, Chart, Figure, Polyline};

/// A chart has the lowest and the highest value of each of this many stretches.
const STRETCHES: usize = 600;

/// NaN marks a row where nothing was measured.
pub struct Series(pub Vec<f64>);

/// How a series stands against its limit.
pub struct Standing {
    /// The first row with the highest value.
    pub row: usize,
    pub value: f64,
    pub failing: usize,
    pub measured: usize,
    /// The first and the last row of each run that fails.
    runs: Vec<[usize; 2]>,
}

impl Series {
    pub fn of(rows: usize, value: impl FnMut(usize) -> f64) -> Self {
        Self((0..rows).map(value).collect())
    }

    /// `None` if nothing was measured.
    pub fn against(&self, limit: f64) -> Option<Standing> {
        let mut standing = Standing {
            row: 0,
            value: f64::NEG_INFINITY,
            failing: 0,
            measured: 0,
            runs: Vec::new(),
        };
        for (row, &value) in self.0.iter().enumerate().filter(|it| !it.1.is_nan()) {
            if value > standing.value || standing.measured == 0 {
                (standing.row, standing.value) = (row, value);
            }
            standing.measured += 1;
            if value > limit {
                standing.failing += 1;
                match standing.runs.last_mut() {
                    Some([_, last]) if *last + 1 == row => *last = row,
                    _ => standing.runs.push([row, row]),
                }
            }
        }
        (standing.measured > 0).then_some(standing)
    }

    /// [`Self::against`], for the check `name`, which measures nothing unless it has `needs`.
    pub fn judged(&self, limit: f64, name: &str, needs: &str) -> Result<Standing> {
        let nothing = || {
            Problem::new(format!(
                "the check `{name}` measured nothing: it needs {needs}"
            ))
        };
        self.against(limit).ok_or_else(nothing)
    }

    /// `noun` is what a row is called.
    pub fn chart(&self, title: &str, noun: &str, unit: &str, limits: Vec<f64>) -> Figure {
        let points = self.thinned();
        let rows = self.0.len();
        Figure::Chart(Chart {
            title: title.to_owned(),
            x_label: noun.to_owned(),
            unit: unit.to_owned(),
            limits: limits
                .into_iter()
                .filter(|limit| limit.is_finite())
                .collect(),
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
                    .filter(|it| it.1.is_finite())
                    .map(|(x, &y)| [x, y])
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

impl Standing {
    /// `3 of 5 waypoints`.
    pub fn share(&self, noun: &str) -> String {
        format!("{} of {}", self.failing, counted(self.measured, noun))
    }

    /// `waypoint 3`, `waypoints 7-9`.
    pub fn places(&self, noun: &str) -> Vec<String> {
        let run = |&[first, last]: &[usize; 2]| match first == last {
            true => format!("{noun} {}", first + 1),
            false => format!("{noun}s {}-{}", first + 1, last + 1),
        };
        self.runs.iter().map(run).collect()
    }
}
