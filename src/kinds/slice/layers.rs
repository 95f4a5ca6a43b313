//! The checks `layer_count` and `layer_height`. Both see only layers that deposit.

use super::keys::{Heights, LayerCount};
use super::places::{layer_and_line, layer_runs, listed};
use super::printed::layer::is_aid;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, fixed};
use crate::base::yaml::NonNegative;
use crate::findings::Check;
use crate::toolpath::compare::rules::ROUNDING;
use crate::toolpath::profile::{LayerProfile, Profile};
use crate::toolpath::step::Feature;

/// Far above the rounding of a difference of heights, and below what any file states.
const SAME_ERROR_MM: f64 = 1e-6;
/// A first layer may be this many times as high as the others, or [`USUAL_FIRST_MM`], with no remark.
const HIGH_FIRST: f64 = 1.75;
/// The highest that slicers start with by default, however thin the other layers are.
const USUAL_FIRST_MM: f64 = 0.35;

pub fn layer_count(profile: &Profile, keys: LayerCount) -> Check {
    let (count, what) = match keys {
        LayerCount::Scalar(_) => (profile.layers().count(), "material"),
        LayerCount::Map(_) => (part_layers(profile).count(), "the part"),
    };
    let expected = keys.expected();
    let passed = count == expected as usize;
    let mut message = format!("{what} is laid in {}", counted(count, "layer"));
    if !passed {
        message += &format!(", not {expected}");
        if part_layers(profile).count() == expected as usize {
            message += &format!(
                "\nthe others hold only support or the like; to leave them out, write `layer_count: {{part: {expected}}}`"
            );
        }
    }
    Check::expecting(
        "layer_count",
        passed,
        count as f64,
        expected.into(),
        "layers",
    )
    .saying(message)
}

/// One layer's height above the one before it.
struct Rise<'a> {
    layer: &'a LayerProfile,
    height_mm: f64,
    expected_mm: f64,
}

impl<'a> Rise<'a> {
    /// The height expected is the nearest from `least` to `most`.
    fn new(layer: &'a LayerProfile, height_mm: f64, [least, most]: [f64; 2]) -> Self {
        let expected_mm = height_mm.max(least).min(most);
        Self {
            layer,
            height_mm,
            expected_mm,
        }
    }

    fn error_mm(&self) -> f64 {
        (self.height_mm - self.expected_mm).abs()
    }
}

/// `tolerance_mm` is the case's.
pub fn layer_height(profile: &Profile, keys: &Heights, tolerance_mm: f64) -> Result<Check> {
    let within_mm = keys.within.map_or(tolerance_mm, NonNegative::get);
    let rises = rises(profile, keys, within_mm);
    // Of those that are equally wrong the lowest is named, whatever the rounding.
    let worse = |a: &Rise, b: &Rise| b.error_mm() > a.error_mm() + SAME_ERROR_MM;
    let worst = rises.iter().reduce(|a, b| if worse(a, b) { b } else { a });
    let Some(worst) = worst else {
        let message = "`layer_height` has nothing to measure: no layer deposits any of the part";
        return Err(Problem::new(message)
            .help("see how the file is read, in the last columns of `goldpath moves FILE`"));
    };
    let is_wrong = |rise: &&Rise| rise.error_mm() > within_mm + ROUNDING;
    let wrong = rises.iter().filter(is_wrong).map(|rise| rise.layer.number);
    let (places, layer) = (layer_runs(wrong), worst.layer);
    let [height, expected, within] =
        [worst.height_mm, worst.expected_mm, within_mm].map(|mm| fixed(mm, 4));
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
    let (value, right) = (worst.height_mm, worst.expected_mm);
    Ok(
        Check::expecting("layer_height", places.is_empty(), value, right, "mm")
            .at(layer_and_line(layer.number, layer.first_line))
            .saying(message)
            .failing_in(places, within_mm),
    )
}

/// Whether [`layer_height`] leaves the first layer unjudged. Slicers set its height apart.
pub fn skips_first_layer(profile: &Profile, keys: &Heights) -> bool {
    keys.first.is_none() && part_layers(profile).nth(1).is_some()
}

/// A warning if the part does not start on the bed, and [`layer_height`] does not measure that.
pub fn floating(profile: &Profile, keys: &Heights) -> Option<String> {
    let (index, layer) = profile.layers().enumerate().find(|it| bears(it.1))?;
    let is_measured = index == 0 && !skips_first_layer(profile, keys);
    let highest = keys.first.map_or(
        (keys.range()[1] * HIGH_FIRST).max(USUAL_FIRST_MM),
        f64::from,
    );
    let fault = match layer.z() {
        _ if is_measured => return None,
        z if z > highest + ROUNDING => "floats, or lacks its first layer",
        z if z <= 0.0 => "is sunk into the bed",
        _ => return None,
    };
    let (z, height) = (fixed(layer.z(), 4), fixed(keys.range()[1], 4));
    let check = if index == 0 { "first" } else { "follows_mesh" };
    Some(format!(
        "the part {fault}: it starts at Z = {z} mm, with layers of {height} mm; \
         `layer_height` does not judge that, and `{check}` would"
    ))
}

fn rises<'a>(profile: &'a Profile, keys: &Heights, within_mm: f64) -> Vec<Rise<'a>> {
    let layers: Vec<_> = part_layers(profile).collect();
    let (Some(first), Some(lowest)) = (layers.first(), profile.layers().next()) else {
        return Vec::new();
    };
    let (mut rises, [least, most]) = (Vec::new(), keys.range());
    if !skips_first_layer(profile, keys) {
        rises.push(Rise::new(
            lowest,
            lowest.z(),
            keys.first.map_or([least, most], |it| [it.0; 2]),
        ));
    }
    let raft = profile
        .layers()
        .take_while(|it| it.number < first.number)
        .last();
    let raft = raft.filter(|it| bears(it));
    let levels = Vec::from_iter(
        layers
            .iter()
            .flat_map(|layer| layer.heights().map(move |z| (*layer, z))),
    );
    for (place, pair) in levels.windows(2).enumerate() {
        let [(below, from), (layer, z)] = [pair[0], pair[1]];
        let next = levels.get(place + 2);
        // Objects that are printed one after another each start again from the bed.
        let starts_again =
            |from: f64, z: f64| z - from < -within_mm && (z - first.z()).abs() <= within_mm;
        if starts_again(from, z) && next.is_some() {
            continue;
        }
        let is_last = next.is_none_or(|next| starts_again(z, next.1));
        let lowest = match raft.filter(|_| (from - first.z()).abs() <= within_mm) {
            // The first layer drops into the gap over a raft, so the second may come down after it.
            Some(raft) => least.min(raft.z() + 2.0 * least - from),
            // A spiral closes with a turn that rises less.
            None if is_last && below.is_spiral() && layer.is_spiral() => 0.0,
            None => least,
        };
        if !(lowest..least - within_mm).contains(&(z - from + ROUNDING)) {
            rises.push(Rise::new(layer, z - from, [least, most]));
        }
    }
    rises
}

/// Whether the part can stand on it.
fn bears(layer: &LayerProfile) -> bool {
    let mut features = layer.features.iter();
    features.any(|it| !matches!(it.0, Feature::Brim | Feature::Skirt | Feature::Purge))
}

/// Support and rafts may have layers of their own, between and below those of the part.
fn part_layers(profile: &Profile) -> impl Iterator<Item = &LayerProfile> {
    let has_part = |layer: &&LayerProfile| layer.features.iter().any(|it| !is_aid(it.0));
    profile.layers().filter(has_part)
}
