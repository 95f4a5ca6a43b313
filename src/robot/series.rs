//! One value for each row, held against a limit.

use std::ops::RangeInclusive;

/// NaN marks a row where nothing was measured.
pub struct Series(pub Vec<f64>);

/// The first row with the worst value, and the rows that are beyond the limit.
pub struct WorstRow {
    pub row: usize,
    pub value: f64,
    pub failing: usize,
    pub measured: usize,
    pub failing_runs: Vec<RangeInclusive<usize>>,
}

impl Series {
    pub fn of(rows: usize, value: impl FnMut(usize) -> f64) -> Self {
        Self((0..rows).map(value).collect())
    }

    /// `None` if nothing was measured.
    pub fn at_most(&self, limit: f64) -> Option<WorstRow> {
        self.against(limit, |a, b| a > b)
    }

    /// `None` if nothing was measured.
    pub fn at_least(&self, limit: f64) -> Option<WorstRow> {
        self.against(limit, |a, b| a < b)
    }

    /// [`Self::at_most`], if any row fails.
    pub fn beyond(&self, limit: f64) -> Option<WorstRow> {
        self.at_most(limit).filter(|it| it.failing > 0)
    }

    fn against(&self, limit: f64, is_worse: impl Fn(f64, f64) -> bool) -> Option<WorstRow> {
        let mut worst = WorstRow {
            row: 0,
            value: f64::NAN,
            failing: 0,
            measured: 0,
            failing_runs: Vec::new(),
        };
        for (row, &value) in self.0.iter().enumerate().filter(|it| !it.1.is_nan()) {
            if worst.measured == 0 || is_worse(value, worst.value) {
                (worst.row, worst.value) = (row, value);
            }
            worst.measured += 1;
            if is_worse(value, limit) {
                worst.failing += 1;
                match worst.failing_runs.last_mut() {
                    Some(run) if run.end() + 1 == row => *run = *run.start()..=row,
                    _ => worst.failing_runs.push(row..=row),
                }
            }
        }
        (worst.measured > 0).then_some(worst)
    }
}
