//! Finds cases, resolves their sources, runs their commands, and reaches verdicts.

pub mod approval;
mod change;
mod judge;
mod offer;
pub mod outcome;
pub mod project;
pub mod proposal;
pub mod prune;
mod schedule;
pub mod selection;
#[cfg(test)]
mod tests;

pub use judge::{Judge, Pending};
pub use schedule::{Event, run};
