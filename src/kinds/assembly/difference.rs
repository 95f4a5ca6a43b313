//! The placements that differ from the approved ones, by sort: how many, and the largest few.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::text::counted;
use crate::findings::bodies::amount;
use crate::findings::{Difference, Sort};

/// Of each sort.
const MAX_DETAILS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum What {
    Mesh,
    Position,
    Orientation,
    Radius,
    /// Whether it has an orientation at all.
    Oriented,
    Lost,
    Added,
}

impl What {
    /// The sort's name, what befell a placement, and the unit of that, if it has a size.
    fn words(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Mesh => ("mesh", "with another mesh", None),
            Self::Position => ("position", "moved", Some("mm")),
            Self::Orientation => ("orientation", "turned", Some("deg")),
            Self::Radius => ("radius", "changed in radius", Some("mm")),
            Self::Oriented => ("columns", "gained or lost an orientation", None),
            Self::Lost => ("lost", "gone", None),
            Self::Added => ("added", "new", None),
        }
    }
}

#[derive(Default)]
pub struct Changes<'a>(BTreeMap<What, Tally<'a>>);

#[derive(Default)]
struct Tally<'a> {
    count: usize,
    variants: BTreeSet<&'a str>,
    /// The largest first.
    shown: Vec<Change>,
}

struct Change {
    size: f64,
    name: String,
    /// What it was and is.
    values: String,
}

impl<'a> Changes<'a> {
    pub fn add(
        &mut self,
        what: What,
        size: f64,
        (variant, name): (&'a str, impl FnOnce() -> String),
        values: impl FnOnce() -> String,
    ) {
        let tally = self.0.entry(what).or_default();
        tally.count += 1;
        tally.variants.insert(variant);
        // `min` makes what cannot be measured the worst.
        let size = size.min(f64::INFINITY);
        let place = tally.shown.partition_point(|it| it.size >= size);
        if place < MAX_DETAILS {
            let (name, values) = (name(), values());
            tally.shown.insert(place, Change { size, name, values });
            tally.shown.truncate(MAX_DETAILS);
        }
    }

    /// `None` if there are none. `rows` is how many placements there were, and are.
    pub fn difference(&self, rows: [usize; 2]) -> Option<Difference> {
        let told = self.0.iter().map(|(&what, tally)| tally.told(what, rows));
        let details = self.0.iter().flat_map(|(&what, tally)| tally.details(what));
        Some(Difference {
            details: details.collect(),
            ..Difference::of(told)?
        })
    }
}

impl Tally<'_> {
    fn told(&self, what: What, [before, now]: [usize; 2]) -> (String, Sort) {
        let ((name, verb, unit), Change { size, name: at, .. }) = (what.words(), &self.shown[0]);
        let all = counted(if what == What::Lost { before } else { now }, "placement");
        let mut extent = format!("{} of {all}", self.count);
        let by = unit.map(|unit| format!(" by up to {}", amount(*size, unit)));
        let headline = format!("{extent} {verb}{} ({at})", by.as_deref().unwrap_or(""));
        if !self.variants.contains("") {
            extent += &format!(", in {}", counted(self.variants.len(), "variant"));
        }
        let sort = Sort {
            name,
            message: match by {
                Some(by) => format!("{verb}{by} at {at}; {extent}"),
                None => format!("{verb}, first at {at}; {extent}"),
            },
            value: Some(unit.map_or(self.count as f64, |_| *size)),
            unit: unit.unwrap_or("placements"),
            at: Some(at.clone()),
            extent: Some(extent),
        };
        (headline, sort)
    }

    fn details(&self, what: What) -> Vec<String> {
        let (_, verb, unit) = what.words();
        let line = |Change { size, name, values }: &Change| match (what, unit) {
            (What::Lost, _) => format!("- {name}"),
            (What::Added, _) => format!("+ {name}"),
            (What::Radius, _) => format!("{name}: radius {values}"),
            (_, Some(unit)) => format!("{name}: {values}, by {}", amount(*size, unit)),
            (_, None) => format!("{name}: {values}"),
        };
        let more = self.count - self.shown.len();
        let more = (more > 0).then(|| format!("… and {more} more {verb}"));
        self.shown.iter().map(line).chain(more).collect()
    }
}
