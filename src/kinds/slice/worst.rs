//! The worst of many measurements, and the layers where any is past its limit.

use std::collections::BTreeSet;

use super::places::{layer_and_line, layer_name, layer_runs, listed};
use crate::findings::Check;

/// Excesses this near are the same, so the first is named whatever the rounding.
const ROUNDING: f64 = 1e-6;

#[derive(Default)]
pub struct Worst {
    found: Option<(f64, String, Measurement)>,
    layers: BTreeSet<u32>,
}

pub struct Measurement {
    pub value: f64,
    pub limit: f64,
    pub message: String,
}

impl Worst {
    /// `excess` is how far past its limit it is, and negative within. Line 0 is none.
    #[inline]
    pub fn note(
        &mut self,
        (layer, line): (u32, u64),
        excess: f64,
        tell: impl FnOnce() -> Measurement,
    ) {
        let fails = excess > ROUNDING;
        let is_first_fault = fails && self.layers.is_empty();
        if fails {
            self.layers.insert(layer);
        }
        if is_first_fault
            || self
                .found
                .as_ref()
                .is_none_or(|it| excess > it.0 + ROUNDING)
        {
            self.found = Some((
                excess,
                if line == 0 {
                    layer_name(layer)
                } else {
                    layer_and_line(layer, line)
                },
                tell(),
            ));
        }
    }

    /// `None` if nothing was measured. `noise` is as in [`Check::noise`].
    pub fn check(self, name: &'static str, unit: &'static str, noise: f64) -> Option<Check> {
        let (_, place, mut worst) = self.found?;
        let places = layer_runs(self.layers);
        if !places.is_empty() {
            let end = worst.message.find('\n').unwrap_or(worst.message.len());
            (worst.message).insert_str(end, &format!(" ({})", listed(&places)));
        }
        let check = Check::measured(name, places.is_empty(), worst.value, worst.limit, unit);
        Some(
            check
                .at(place)
                .saying(worst.message)
                .failing_in(places, noise),
        )
    }
}
