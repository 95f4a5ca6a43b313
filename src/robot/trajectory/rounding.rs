//! How far a trajectory's numbers may be off for having been printed. Differences magnify that:
//! a millionth of a radian in a millisecond is an acceleration of 4 rad/s².

use crate::base::units::MM_PER_METRE;
use crate::robot::kinematics::JointKind;

/// Fewer decimals of a radian or a metre than this are taken for exact values that were typed.
const DECIMALS: std::ops::RangeInclusive<i32> = 4..=7;
/// So many different values do not all end early by chance.
const TELLING: usize = 8;

/// Of six decimals, in mm or radians.
pub fn usual(kind: JointKind) -> f64 {
    5e-7 * kind.si_unit()
}

/// By the decimals that they have in radians or degrees, or in metres or mm.
pub fn of_values(values: &[f64], kind: JointKind) -> f64 {
    let (whole, units) = match kind {
        JointKind::Prismatic => (MM_PER_METRE, [MM_PER_METRE, 1.0]),
        _ => (1.0, [1.0, 1f64.to_radians()]),
    };
    let largest = values.iter().fold(0.0, |most: f64, it| most.max(it.abs()));
    let in_unit = |unit: f64| {
        // With a fixed number of digits, the largest values have the fewest decimals.
        let decade = unit * 10f64.powf((largest / unit).log10().floor());
        let mut large = Vec::from_iter(values.iter().copied().filter(|it| it.abs() >= decade));
        large.dedup();
        let telling = if large.len() >= TELLING {
            &large
        } else {
            values
        };
        let fits = |step: f64| {
            telling
                .iter()
                .all(|it| (it / step - (it / step).round()).abs() < 1e-4)
        };
        let coarsest = unit * 10f64.powi((whole / unit).log10().round() as i32 - DECIMALS.start());
        match DECIMALS
            .map(|it| coarsest / 10f64.powi(it - DECIMALS.start()))
            .find(|&it| fits(it))
        {
            Some(step) if fits(10.0 * step) => usual(kind),
            Some(step) => step / 2.0,
            None => 0.0,
        }
    };
    // They may also have been through a float of 32 bits.
    units
        .map(in_unit)
        .into_iter()
        .fold(largest * f64::from(f32::EPSILON) / 2.0, f64::max)
}

/// In seconds. Times that rise evenly, but for the last, are as they were meant. Steps that keep
/// differing by one last digit are even ones that were rounded, as at 60 Hz.
pub fn of_times(times: &[f64]) -> f64 {
    const NANOSECOND: f64 = 1e-9;
    let steps = || times[..times.len() - 1].array_windows().map(|[a, b]| b - a);
    let (shortest, longest) = (
        steps().fold(f64::INFINITY, f64::min),
        steps().fold(0.0, f64::max),
    );
    let digit = longest - shortest;
    if digit <= 2.5 * NANOSECOND {
        return NANOSECOND;
    }
    let is_digit = [1e-3, 1e-4, 1e-5]
        .iter()
        .any(|it| (digit / it - 1.0).abs() < 0.05)
        && digit < shortest / 3.0;
    let long = steps()
        .filter(|it| *it > shortest.midpoint(longest))
        .count();
    match is_digit && long.min(steps().count() - long) >= TELLING {
        true => digit / 2.0,
        false => 1e-6,
    }
}
