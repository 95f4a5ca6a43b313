//! The result of a check that counts what is wrong.

use crate::base::text::counted;
use crate::kinds::assembly::tally::VariantResult;

/// Of a check's faults, this many are spelled out.
const MAX_TOLD: usize = 8;

/// Where something is wrong, and what.
pub struct Fault {
    pub place: String,
    pub message: String,
}

/// The number of `faults` is its value. `scope` says what was looked at.
pub fn counting(faults: Vec<Fault>, scope: String) -> VariantResult {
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
