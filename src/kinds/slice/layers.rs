//! The checks `layer_count` and `layer_height`. Both see only layers that deposit.

use super::places::{layer_and_line, layer_runs, listed};
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, fixed};
use crate::findings::Check;
use crate::toolpath::profile::{LayerProfile, Profile};
use crate::toolpath::rules::ROUNDING;
use crate::toolpath::step::Feature;

pub fn layer_count(profile: &Profile, expected: u32) -> Check {
    let count = profile.layers().count();
    let passed = count == expected as usize;
    let mut message = format!("material is laid in {}", counted(count, "layer"));
    if !passed {
        message += &format!(", not {expected}");
    }
    let limit = f64::from(expected);
    Check::measured("layer_count", passed, count as f64, limit, "layers").saying(message)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LayerHeight {
    pub height_mm: f64,
    /// Of the first layer above Z = 0. Slicers set it apart, so it is not judged unless given.
    pub first_mm: Option<f64>,
    pub within_mm: f64,
}

/// One layer's height above the one before it.
struct Rise<'a> {
    layer: &'a LayerProfile,
    height_mm: f64,
    expected_mm: f64,
}

impl Rise<'_> {
    fn error_mm(&self) -> f64 {
        (self.height_mm - self.expected_mm).abs()
    }
}

impl LayerHeight {
    pub fn check(&self, profile: &Profile) -> Result<Check> {
        let rises = self.rises(profile);
        // Of those that are equally wrong the lowest is named, whatever the rounding.
        let worse = |a: &Rise, b: &Rise| b.error_mm() > a.error_mm() + 1e-6;
        let worst = rises.iter().reduce(|a, b| if worse(a, b) { b } else { a });
        let Some(worst) = worst else {
            let message =
                "`layer_height` has nothing to measure: no layer deposits any of the part";
            return Err(Problem::new(message)
                .help("see how the file is read, in the last columns of `goldpath moves FILE`"));
        };
        let is_wrong = |rise: &&Rise| rise.error_mm() > self.within_mm + ROUNDING;
        let wrong = rises.iter().filter(is_wrong).map(|rise| rise.layer.number);
        let (places, layer) = (layer_runs(wrong), worst.layer);
        let [height, expected, within] =
            [worst.height_mm, worst.expected_mm, self.within_mm].map(|mm| fixed(mm, 4));
        let message = match places.is_empty() {
            true => format!(
                "{} within {within} mm of the height expected",
                counted(rises.len(), "layer")
            ),
            false => format!(
                "layer {} is {height} mm high, not {expected} mm; wrong in {}",
                layer.number,
                listed(&places)
            ),
        };
        let (value, limit) = (worst.height_mm, worst.expected_mm);
        Ok(
            Check::measured("layer_height", places.is_empty(), value, limit, "mm")
                .at(layer_and_line(layer.number, layer.first_line))
                .saying(message)
                .failing_in(places, self.within_mm),
        )
    }

    /// Whether [`Self::check`] leaves the first layer unjudged.
    pub fn skips_first(&self, profile: &Profile) -> bool {
        self.first_mm.is_none() && part_layers(profile).nth(1).is_some()
    }

    fn rises<'a>(&self, profile: &'a Profile) -> Vec<Rise<'a>> {
        let layers: Vec<_> = part_layers(profile).collect();
        let (Some(first), Some(lowest)) = (layers.first(), profile.layers().next()) else {
            return Vec::new();
        };
        let mut rises = Vec::new();
        if !self.skips_first(profile) {
            rises.push(Rise {
                layer: lowest,
                height_mm: lowest.z(),
                expected_mm: self.first_mm.unwrap_or(self.height_mm),
            });
        }
        for (place, pair) in layers.windows(2).enumerate() {
            let height_mm = pair[1].z() - pair[0].z();
            // Objects that are printed one after another each start again from the bed.
            let starts_again = height_mm < -self.within_mm
                && (pair[1].z() - first.z()).abs() <= self.within_mm
                && place + 2 < layers.len();
            if !starts_again {
                rises.push(Rise {
                    layer: pair[1],
                    height_mm,
                    expected_mm: self.height_mm,
                });
            }
        }
        rises
    }
}

/// Support and rafts may have layers of their own, between and below those of the part.
fn part_layers(profile: &Profile) -> impl Iterator<Item = &LayerProfile> {
    use Feature::{Brim, Purge, Raft, Skirt, Support};
    profile.layers().filter(|layer| {
        let mut features = layer.features.iter().map(|(feature, _)| feature);
        features.any(|feature| ![Support, Raft, Brim, Skirt, Purge].contains(feature))
    })
}
