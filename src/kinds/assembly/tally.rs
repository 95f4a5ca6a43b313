//! One check over all variants, from what each of them measured.

use super::comparison::LinkInPose;
use super::model::Variant;
use super::wording::{Cell, table};
use crate::base::text::counted;
use crate::findings::bodies::{amount, listed};
use crate::findings::{Check, Table};

/// More would crowd a snapshot; their number is still pinned.
const MAX_PLACES: usize = 40;
/// Variants whose findings are spelled out in a message, or get a table each.
pub const MAX_DETAILED: usize = 8;
/// Of several values that differ by no more than this, the first is named as the worst.
pub const ROUNDING: f64 = 1e-9;

/// The worst of one variant.
#[derive(Clone, Default)]
pub struct VariantResult {
    pub passed: bool,
    pub value: f64,
    pub unit: &'static str,
    pub at: String,
    pub message: String,
    /// What fails, if that is finer than the variant.
    pub places: Vec<String>,
    pub scene: Option<Scene>,
}

/// Where a result was measured, for its picture. Models, poses and pairs are indices.
#[derive(Clone)]
pub enum Scene {
    /// Of one of the variant's comparisons.
    Frames {
        comparison: usize,
        at: LinkInPose,
    },
    Gap {
        pose: usize,
        pair: usize,
    },
    Motion {
        poses: [usize; 2],
        time: f64,
        pair: usize,
    },
    /// The gap between two links, which the second of these models has otherwise than the first.
    Disagreement {
        pose: usize,
        models: [usize; 2],
        links: [String; 2],
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Limit {
    AtMost(f64),
    AtLeast(f64),
}

pub struct Tally {
    pub name: &'static str,
    pub limit: Limit,
    /// How far the value may differ between machines.
    pub noise: f64,
    /// For each variant; `None` where there was nothing to measure.
    pub results: Vec<Option<VariantResult>>,
}

/// The checks that have run, in their order.
#[derive(Default)]
pub struct Tallies(pub Vec<Tally>);

impl Tallies {
    pub fn add(
        &mut self,
        name: &'static str,
        limit: Limit,
        noise: f64,
        results: impl IntoIterator<Item = Option<VariantResult>>,
    ) {
        let results = results.into_iter().collect();
        self.0.push(Tally {
            name,
            limit,
            noise,
            results,
        });
    }
}

impl Limit {
    /// Whether `a` is worse than `b`. To fail is worse than to pass, and NaN is worst.
    pub fn is_worse(self, a: &VariantResult, b: &VariantResult) -> bool {
        let badness = |it: &VariantResult| match self {
            _ if it.value.is_nan() => (true, f64::INFINITY),
            Self::AtMost(_) => (!it.passed, it.value),
            Self::AtLeast(_) => (!it.passed, -it.value),
        };
        // Degrees are neither more nor less than millimetres.
        let is_unlike = a.unit != b.unit && !a.value.is_nan() && !b.value.is_nan();
        if is_unlike {
            return !a.passed && b.passed;
        }
        let (a, b) = (badness(a), badness(b));
        a > (b.0, b.1 + ROUNDING)
    }

    /// The worst of `all`, with the places of all.
    pub fn worst(self, all: impl IntoIterator<Item = VariantResult>) -> Option<VariantResult> {
        all.into_iter().reduce(|mut worst, mut next| {
            let mut places = std::mem::take(&mut worst.places);
            places.append(&mut next.places);
            let worst = if self.is_worse(&next, &worst) {
                next
            } else {
                worst
            };
            VariantResult { places, ..worst }
        })
    }
}

impl Tally {
    /// `None` if nothing was measured.
    pub fn check(&self, variants: &[Variant]) -> Option<Check> {
        let results = variants.iter().zip(&self.results);
        let results: Vec<_> = results
            .filter_map(|(a, b)| Some((a, b.as_ref()?)))
            .collect();
        let is_worse = |a, b| self.limit.is_worse(a, b);
        let worst = results
            .iter()
            .reduce(|a, b| if is_worse(b.1, a.1) { b } else { a });
        let &(variant, worst) = worst?;
        let failing: Vec<_> = results.iter().filter(|it| !it.1.passed).collect();
        let mut message = variant.place(&worst.message);
        if variants.len() > 1 && !failing.is_empty() {
            let names = failing.iter().map(|it| it.0.name.as_str());
            let of = counted(variants.len(), "variant");
            message += &format!("\nfails in {} of {of}: {}", failing.len(), listed(names));
        }
        let mut places = Vec::new();
        for (variant, result) in &failing {
            places.extend(result.places.iter().map(|place| variant.place(place)));
            if result.places.is_empty() && !variant.name.is_empty() {
                places.push(variant.name.clone());
            }
        }
        places.dedup();
        if places.len() > MAX_PLACES {
            let more = places.split_off(MAX_PLACES).len();
            places.push(format!("{more} more"));
        }
        let (Limit::AtMost(limit) | Limit::AtLeast(limit)) = self.limit;
        let check = Check::measured(
            self.name,
            failing.is_empty(),
            worst.value,
            limit,
            worst.unit,
        );
        let check = check.saying(message).failing_in(places, self.noise);
        Some(match variant.place(&worst.at) {
            at if at.is_empty() => check,
            at => check.at(at),
        })
    }

    /// Names the variants in which there was nothing to measure.
    pub fn passed_over(&self, variants: &[Variant]) -> Option<String> {
        let idle = variants
            .iter()
            .zip(&self.results)
            .filter(|it| it.1.is_none());
        let names = listed(idle.map(|it| it.0.name.as_str()));
        (!names.is_empty()).then(|| format!("`{}` had nothing to measure in {names}", self.name))
    }
}

/// A row for each variant, and a column for each check.
pub fn overview(variants: &[Variant], tallies: &[Tally]) -> Table {
    let cell = |result: &Option<VariantResult>| match result {
        None => Cell::Plain("–".to_owned()),
        Some(it) if it.passed => Cell::Plain(amount(it.value, it.unit)),
        Some(it) => Cell::Failing(amount(it.value, it.unit)),
    };
    let row = |(index, variant): (usize, &Variant)| {
        let cells = tallies.iter().map(|tally| cell(&tally.results[index]));
        [variant.name.clone().into()]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let mut columns = vec!["variant"];
    columns.extend(tallies.iter().map(|tally| tally.name));
    table(
        "Variants",
        &columns,
        variants.iter().enumerate().map(row).collect(),
    )
}
