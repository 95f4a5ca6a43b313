//! What every kind of case reports, in one form.

pub mod bodies;
pub mod figure;
pub mod listing;
pub mod motion;
pub mod robot;
pub mod series;
pub mod sorts;
pub mod waypoints;

use std::collections::BTreeSet;
use std::fmt;

use self::figure::Figure;

/// The answer to "is the output right?".
#[derive(Debug, Clone, Default)]
pub struct Findings {
    pub checks: Vec<Check>,
    /// How the inputs were read where the case did not say, such as the dialect. Pinned like the
    /// settings, so it must not differ between machines.
    pub detected: Vec<(String, String)>,
    /// What this case leaves open.
    pub not_verified: Vec<String>,
    pub warnings: Vec<String>,
    /// The file whose lines are meant where a place names a line and no file.
    pub lines_of: Option<String>,
    pub drift: Drift,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
}

/// How far a check's value may differ between two outputs that compare as the same.
#[derive(Debug, Clone, Copy, Default)]
pub enum Drift {
    /// The check's own noise, which follows from the tolerance.
    #[default]
    Noise,
    /// That, or for a length this many mm if that is more.
    Mm(f64),
    /// The checks see what the comparison passes over.
    Any,
}

impl Findings {
    /// See [`Check::noise`].
    pub fn noise(&self, check: &str) -> f64 {
        let found = self.checks.iter().find(|it| it.name == check);
        found.map_or(0.0, |it| it.noise)
    }
}

/// One check. Lengths are in mm and angles in degrees.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Check {
    /// Its key in the case.
    pub name: &'static str,
    pub passed: bool,
    /// The worst value measured.
    pub value: Option<f64>,
    pub limit: Option<f64>,
    pub bound: Bound,
    /// `mm`, `deg`, `layers`; empty for a plain number.
    pub unit: &'static str,
    /// Where the worst value is.
    pub at: Option<String>,
    /// One sentence, then further lines if needed.
    pub message: String,
    /// Everywhere it fails (variants, runs of layers), in an order and at a grain that noise cannot
    /// change. A known failure pins these and `value`.
    pub places: Vec<String>,
    /// How often each thing that it refuses is used. A known failure pins these too.
    pub uses: Vec<(String, usize)>,
    /// How far the `value` of a known failure may move without being a change.
    pub noise: f64,
}

/// What a check's `limit` is to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Bound {
    /// The most, or the least, that passes.
    #[default]
    Limit,
    /// The one right figure: a value may be wrong on either side of it.
    Expected,
}

impl Check {
    /// Passes if `value` is no more than `limit`. NaN fails.
    pub fn at_most(name: &'static str, value: f64, limit: f64, unit: &'static str) -> Self {
        Self::measured(name, value <= limit, value, limit, unit)
    }

    /// Passes if `value` is no less than `limit`. NaN fails.
    pub fn at_least(name: &'static str, value: f64, limit: f64, unit: &'static str) -> Self {
        Self::measured(name, value >= limit, value, limit, unit)
    }

    pub fn expecting(
        name: &'static str,
        passed: bool,
        value: f64,
        expected: f64,
        unit: &'static str,
    ) -> Self {
        Self {
            bound: Bound::Expected,
            ..Self::measured(name, passed, value, expected, unit)
        }
    }

    pub fn measured(
        name: &'static str,
        passed: bool,
        value: f64,
        limit: f64,
        unit: &'static str,
    ) -> Self {
        Self {
            name,
            passed,
            value: Some(value),
            limit: Some(limit),
            unit,
            ..Self::default()
        }
    }

    pub fn at(mut self, place: impl Into<String>) -> Self {
        self.at = Some(place.into());
        self
    }

    pub fn saying(mut self, message: impl Into<String>) -> Self {
        self.message = message.into();
        self
    }

    pub fn failing_in(mut self, places: Vec<String>, noise: f64) -> Self {
        self.places = places;
        self.noise = noise;
        self
    }
}

/// The answer to "has the output changed?", when it has by more than the tolerance.
#[derive(Debug, Clone, Default)]
pub struct Difference {
    /// One sentence, which is never smaller than the change: some reports show nothing else.
    pub headline: String,
    /// One for each sort of difference that there is. No report leaves one out.
    pub sorts: Vec<Sort>,
    /// The whole output, before and after.
    pub totals: Option<Table>,
    /// Further lines, a bounded number. Those of a text diff start with `-`, `+` or a space.
    pub details: Vec<String>,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
    /// The whole change, in words that name no place. Only where it is proved that nothing else
    /// differs, since cases with one gist are approved together.
    pub gist: Option<String>,
    /// Beside the gist, something differs that the case lets pass.
    pub drifts: bool,
}

/// One sort of difference, such as the feed's, over the whole output.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sort {
    pub name: &'static str,
    /// One line, with all of the fields below.
    pub message: String,
    /// The worst, where there is a measure.
    pub value: Option<f64>,
    pub unit: &'static str,
    /// Where the worst is.
    pub at: Option<String>,
    /// How much of the output it touches.
    pub extent: Option<String>,
}

impl Difference {
    /// All that is not a table or a figure, from the headline on.
    pub fn lines(&self) -> Vec<String> {
        let sorts = self.sorts.iter().map(Sort::to_string);
        let lines = [self.headline.clone()].into_iter().chain(sorts);
        lines.chain(self.details.iter().cloned()).collect()
    }

    /// The totals, then the others.
    pub fn all_tables(&self) -> impl Iterator<Item = &Table> {
        self.totals.iter().chain(&self.tables)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.message)
    }
}

/// Rows of text for people; each report lays them out in its own way.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// For reports that can highlight a cell. Its text must say so too, for those that cannot.
    pub failing: BTreeSet<CellIndex>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellIndex {
    pub row: usize,
    pub column: usize,
}

/// Whether to spend time on [`Figure`]s. Only the HTML report shows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    Nothing,
    Figures,
}
