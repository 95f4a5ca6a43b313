//! Finds cases, resolves their sources, runs their commands, and reaches verdicts.

pub mod approval;
mod change;
mod child;
mod judge;
pub mod kinds;
mod offer;
pub mod outcome;
pub mod programs;
pub mod project;
pub mod proposal;
pub mod prune;
mod schedule;
pub mod selection;
pub mod sources;
#[cfg(test)]
mod tests;

pub use judge::{Judge, Pending};
pub use schedule::{Event, run};
