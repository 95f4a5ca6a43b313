//! Ranges of numbers, with arithmetic whose result holds every possible outcome.
//!
//! Ends are rounded to nearest, not outwards: the error is far below what a verdict allows.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, Mul, Neg, Sub};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ANYTHING: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    pub fn exactly(value: f64) -> Self {
        Self::around([value])
    }

    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for value in values {
            if value.is_nan() {
                return Self::ANYTHING;
            }
            (low, high) = (low.min(value), high.max(value));
        }
        Self { low, high }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::around([self.low, self.high, other.low, other.high])
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// The image under a function that only rises or only falls here.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::around([function(self.low), function(self.high)])
    }

    pub fn abs(self) -> Self {
        let ends = self.map(f64::abs);
        match self.contains(0.0) {
            true => ends.hull(Self::exactly(0.0)),
            false => ends,
        }
    }

    pub fn square(self) -> Self {
        self.abs().map(|x| x * x)
    }

    pub fn reciprocal(self) -> Self {
        match self.contains(0.0) {
            true => Self::ANYTHING,
            false => self.map(f64::recip),
        }
    }

    pub fn power(self, exponent: f64) -> Self {
        let ends = self.map(|x| x.powf(exponent));
        match self.contains(0.0) {
            true if exponent < 0.0 => Self::ANYTHING,
            true => ends.hull(Self::exactly(0f64.powf(exponent))),
            false => ends,
        }
    }

    pub fn sin(self) -> Self {
        self.wave(f64::sin, FRAC_PI_2)
    }

    pub fn cos(self) -> Self {
        self.wave(f64::cos, 0.0)
    }

    fn wave(self, function: fn(f64) -> f64, crest: f64) -> Self {
        let holds = |phase: f64| ((self.low - phase) / TAU).ceil() * TAU + phase <= self.high;
        let ends = self.map(function);
        Self {
            low: if holds(crest + PI) { -1.0 } else { ends.low },
            high: if holds(crest) { 1.0 } else { ends.high },
        }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::around([self.low + other.low, self.high + other.high])
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(|x| -x)
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self::around([
            a.low * b.low,
            a.low * b.high,
            a.high * b.low,
            a.high * b.high,
        ])
    }
}
