//! The checks of a model against itself, its other files, and what was recorded of the robot.

pub mod enclosure;
pub mod expect;
pub mod inertia;
pub mod joints;
pub mod srdf;

use super::tally::VariantResult;
use crate::base::text::counted;

/// Of a check's faults, this many are spelled out.
const MAX_TOLD: usize = 8;

/// Where something is wrong, and what.
struct Fault {
    place: String,
    message: String,
}

/// The number of `faults` is its value. `scope` says what was looked at.
fn counting(faults: Vec<Fault>, scope: String) -> VariantResult {
    let mut lines = Vec::from_iter(faults.iter().take(MAX_TOLD).map(|it| it.message.clone()));
    if let [first, _, ..] = &mut lines[..] {
        *first += &format!(" (one of {})", counted(faults.len(), "fault"));
    }
    lines
        .extend((faults.len() > MAX_TOLD).then(|| format!("and {} more", faults.len() - MAX_TOLD)));
    lines.extend(faults.is_empty().then_some(scope));
    VariantResult {
        passed: faults.is_empty(),
        value: faults.len() as f64,
        unit: "faults",
        at: faults
            .first()
            .map(|it| it.place.clone())
            .unwrap_or_default(),
        message: lines.join("\n"),
        places: faults.into_iter().map(|it| it.place).collect(),
        scene: None,
    }
}
