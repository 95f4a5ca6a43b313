//! Sine and cosine at once. The system's took half the time of forward kinematics.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// Up to here, whole quarter turns come off an angle without rounding.
const LARGEST_RAD: f64 = 1e5;

/// A quarter turn is the sum of these two. The first ends in zeros, so its multiples are exact.
const QUARTER: f64 = f64::from_bits(FRAC_PI_2.to_bits() >> 20 << 20);
const QUARTER_REST: f64 = FRAC_PI_2 - QUARTER + 6.123_233_995_736_766e-17;

/// A sum with this has no places left after the point, and ends in the bits of the whole number.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The factors of Taylor's series, from `x^power` on. The ninth is below 1e-17 within an eighth of a turn.
const fn taylor(power: u64) -> [f64; 8] {
    let (mut factors, mut index) = ([0.0; 8], 0);
    let (mut n, mut factorial) = (1, 1);
    while index < factors.len() {
        while n < power + 2 * index as u64 {
            n += 1;
            factorial *= n;
        }
        factors[index] = [-1.0, 1.0][index % 2] / factorial as f64;
        index += 1;
    }
    factors
}

/// Within 2.3e-16 of [`f64::sin_cos`].
#[inline]
pub fn sin_cos(angle_rad: f64) -> (f64, f64) {
    if angle_rad.abs() > LARGEST_RAD {
        return angle_rad.sin_cos();
    }
    let rounded = angle_rad * FRAC_2_PI + ROUNDER;
    let (quarters, quadrant) = (rounded - ROUNDER, rounded.to_bits() as usize);
    let x = angle_rad - quarters * QUARTER - quarters * QUARTER_REST;
    let square = x * x;
    let sin = x + x * square * polynomial(const { taylor(3) }, square);
    let cos = 1.0 + square * polynomial(const { taylor(2) }, square);
    let round = [sin, cos, -sin, -cos];
    (round[quadrant % 4], round[(quadrant % 4 + 1) % 4])
}

/// In pairs, which do not wait for each other.
#[inline]
fn polynomial([a, b, c, d, e, f, g, h]: [f64; 8], x: f64) -> f64 {
    let square = x * x;
    let (low, high) = (
        a + b * x + (c + d * x) * square,
        e + f * x + (g + h * x) * square,
    );
    low + high * (square * square)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn it_agrees_with_the_system() {
        let mut random = Random(3);
        let sizes = (0..200_000).map(|n| 10f64.powi(n % 12 - 4));
        let anywhere = sizes.map(|size| random.between(-size, size));
        let eighths = (-800..800).map(|n| f64::from(n) * FRAC_PI_2 / 2.0);
        for angle in anywhere.chain(eighths) {
            let (sin, cos) = sin_cos(angle);
            assert!((sin - angle.sin()).abs() <= 2.3e-16, "sine of {angle}");
            assert!((cos - angle.cos()).abs() <= 2.3e-16, "cosine of {angle}");
        }
        assert_eq!(sin_cos(0.0), (0.0, 1.0));
        for angle in [f64::NAN, f64::INFINITY] {
            let (sin, cos) = sin_cos(angle);
            assert!(sin.is_nan() && cos.is_nan());
        }
    }
}
