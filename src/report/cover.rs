//! What a report says above its cases, whether they are those of a run or what a branch has approved.

use super::record::VERSION;
use super::wording::{commit, moment, next_step, signing, tally, verdict, warnings};
use crate::runner::outcome::{Run, Stamp, Status};

pub struct Cover {
    /// In a word or three.
    pub verdict: &'static str,
    /// The status whose colour it takes.
    pub tone: Status,
    pub tally: String,
    pub next: String,
    pub warnings: Vec<String>,
    /// What the report rests on.
    pub basis: Vec<String>,
}

impl Cover {
    pub fn of(run: &Run) -> Self {
        let (verdict, tone) = verdict(run);
        Self {
            verdict,
            tone,
            tally: tally(run),
            next: next_step(run),
            warnings: warnings(run),
            basis: run.stamp.iter().map(made).chain([signing(run)]).collect(),
        }
    }
}

pub fn made(stamp: &Stamp) -> String {
    let (time, commit) = (moment(stamp.time), commit(stamp));
    format!("Made on {time} by {VERSION}. Commit: {commit}.")
}
