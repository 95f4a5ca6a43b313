//! What can be measured on a series of joint values alone: ranges, steps, speeds and singularities.

mod positions;
mod ranges;
mod singularity;
mod steps;
#[cfg(test)]
mod tests;

pub use self::positions::{ROUNDING, Waypoints};
pub use self::ranges::Excursion;
pub use self::steps::{FULL_PERCENT, Jump, LimitUse, MIN_DURATION_S};
