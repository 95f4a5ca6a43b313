//! The whole policy on statuses and pending snapshots: facts in, a verdict out.

use super::outcome::Status;

/// How the checks stand against `expect_failure`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    AsExpected,
    /// The only surprises are known failures that an upgrade has made hold.
    Mended,
    Surprising,
}

/// How the approved snapshot stands against this run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Snapshot {
    #[default]
    Missing,
    Damaged,
    /// Only its golden is missing or damaged, and the output is that golden.
    GoldenLost,
    Sound {
        is_changed: bool,
        lacks_signature: bool,
    },
}

/// What a run may write. It never approves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    Nothing,
    Golden,
    Pending,
}

pub fn verdict(checks: Checks, snapshot: Snapshot) -> (Status, Leave) {
    use Snapshot::{Damaged, GoldenLost, Missing, Sound};
    let is_same = matches!(
        snapshot,
        Sound {
            is_changed: false,
            ..
        }
    );
    // A new snapshot would expect the failure still, so the case must be edited first.
    if checks == Checks::Surprising || checks == Checks::Mended && !is_same {
        return (Status::Failed, Leave::Nothing);
    }
    let status = match snapshot {
        Missing => Status::New,
        Damaged
        | GoldenLost
        | Sound {
            lacks_signature: true,
            ..
        } => Status::Unapproved,
        Sound {
            is_changed: true, ..
        } => Status::Changed,
        Sound { .. } => Status::Passed,
    };
    match snapshot {
        GoldenLost => (status, Leave::Golden),
        _ if is_same => (status, Leave::Nothing),
        _ => (status, Leave::Pending),
    }
}
