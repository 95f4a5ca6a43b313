//! Phrases that every format shares.

use super::upgrade::run_warning;
use crate::base::text::{counted, first_of, number};
use crate::findings::{Bound, Check};
use crate::runner::outcome::{Gate, Outcome, Run, Status};

/// `0.05 mm`, or nothing.
pub fn amount(value: Option<f64>, unit: &str) -> String {
    value.map_or_else(String::new, |value| {
        format!("{} {unit}", number(value)).trim_end().to_owned()
    })
}

/// `0.05 mm (limit 0.01 mm) at layer 3`.
pub fn measurement(check: &Check) -> String {
    let bound = match check.bound {
        Bound::Limit => "limit",
        Bound::Expected => "expected",
    };
    let phrases = [
        check.value.map(|_| amount(check.value, check.unit)),
        check
            .limit
            .map(|_| format!("({bound} {})", amount(check.limit, check.unit))),
        check.at.as_ref().map(|place| format!("at {place}")),
    ];
    phrases.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn check_verdict(outcome: &Outcome, check: &Check) -> &'static str {
    match (check.passed, outcome.expects_to_fail(check)) {
        (true, false) => "holds",
        (true, true) => "holds, but should fail",
        (false, true) => "fails as expected",
        (false, false) => "fails",
    }
}

pub const NOTHING_VERIFIED: &str = "nothing was verified";

/// The whole run in a word or three, for a title, with the status whose colour it takes.
pub fn verdict(run: &Run) -> (&'static str, Status) {
    match run.gate() {
        Gate::Trouble if run.verified_nothing() => (NOTHING_VERIFIED, Status::Error),
        Gate::Trouble => ("error", Status::Error),
        Gate::Closed if run.count(Status::Failed) > 0 => ("failed", Status::Failed),
        Gate::Closed => ("needs approval", Status::Changed),
        Gate::Open if run.outcomes.is_empty() => ("no cases", Status::Skipped),
        Gate::Open => ("passed", Status::Passed),
    }
}

/// `12 cases: 10 passed, 2 new`.
pub fn tally(run: &Run) -> String {
    let part = |status: Status| match run.count(status) {
        0 => None,
        count if status == Status::Error => Some(counted(count, "error")),
        count => Some(format!("{count} {}", status.name())),
    };
    let parts: Vec<_> = Status::ALL.into_iter().filter_map(part).collect();
    match run.outcomes.len() {
        0 => "no cases in this shard".to_owned(),
        count => format!("{}: {}", counted(count, "case"), parts.join(", ")),
    }
}

/// Whether approvals had to be signed, and by whom.
pub fn signing(run: &Run) -> String {
    match &run.signers {
        Some(source) => format!("Approvals must be signed by a key in {source}."),
        None => "Approvals are unsigned: there is no snapshots/allowed_signers.".to_owned(),
    }
}

/// What the reader should know of the run as a whole, though it closes no gate.
pub fn warnings(run: &Run) -> Vec<String> {
    const MAX_NAMED: usize = 25;
    let count = run.gone.len();
    let names = first_of(&run.gone, MAX_NAMED);
    let gone = format!(
        "{} gone since the merge base: {names}",
        counted(count, "case")
    );
    let gone = (count > 0).then_some(gone);
    gone.into_iter().chain(run_warning(run)).collect()
}

/// `2026-04-30 14:05 UTC`.
pub fn moment(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// What the user should do now: the worst status decides.
pub fn next_step(run: &Run) -> &'static str {
    let worst = run.outcomes.iter().map(|outcome| outcome.status).max();
    let pending = run.outcomes.iter().any(|outcome| outcome.pending);
    match worst.unwrap_or(Status::Passed) {
        Status::Error => "Next: mend the errors, then run again.",
        Status::Failed => "Next: mend the program or the case. A failed check cannot be approved.",
        Status::Unapproved => "Next: follow the help given for each unapproved case.",
        Status::New | Status::Changed if !run.ci => {
            "Next: `goldpath review` (or `cargo insta review`) to approve or reject."
        }
        Status::New | Status::Changed if pending => {
            "Next: fetch the pending folder, run `goldpath review --from DIR`, and commit snapshots/."
        }
        Status::New | Status::Changed => {
            "Next: outside CI, run `goldpath run` and `goldpath review`, and commit snapshots/."
        }
        Status::Skipped if run.verified_nothing() => {
            "Next: every case was skipped, so nothing was verified. Install the missing programs, or pass `--program NAME=PATH`."
        }
        Status::Skipped if run.ci => {
            "Next: a skipped case is an error in CI. Install the missing programs, or pass `--program NAME=PATH`."
        }
        Status::Skipped => {
            "Nothing to approve. To run the skipped cases, install their programs or pass `--program NAME=PATH`."
        }
        Status::Passed => "Nothing to do.",
    }
}
