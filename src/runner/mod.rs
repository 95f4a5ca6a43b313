//! Finds and schedules cases, reaches verdicts, and holds approvals.

pub mod approval;
pub mod branch;
mod change;
mod comparison;
mod files;
mod fixtures;
pub mod group;
mod judge;
mod offer;
pub mod outcome;
mod pending;
pub mod project;
pub mod proposal;
pub mod prune;
pub mod recheck;
mod schedule;
pub mod selection;
mod stamp;
#[cfg(test)]
mod tests;
mod upgrade;
mod verdict;

pub use self::judge::Judge;
pub use self::pending::Pending;
pub use self::schedule::{Event, in_parallel, run};
