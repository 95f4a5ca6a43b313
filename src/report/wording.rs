//! Phrases that every format shares.

use super::upgrade::run_warning;
use crate::base::text::{counted, first_of, number};
use crate::findings::{Bound, Check};
use crate::runner::outcome::{Gate, Outcome, Run, Stamp, Status};

/// `0.05 mm`, `1 layer`, or nothing.
pub fn amount(value: Option<f64>, unit: &str) -> String {
    // Unlike `ms` and `mm/s`.
    let is_word = unit.len() > 3 && unit.chars().all(char::is_alphabetic);
    let singular = unit
        .strip_suffix('s')
        .filter(|_| is_word && value == Some(1.0));
    let unit = singular.unwrap_or(unit);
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

/// What to know before approving a change to how output is compared.
pub fn cautions(outcome: &Outcome) -> Vec<&'static str> {
    const MOVED: &str = "the output is no longer the golden, and is known to pass only under the \
        new tolerance; run with the old setting to see how it differs";
    const UNSEEN: &str = "this changes how output is compared: whatever differs from the golden by \
        no more than the new setting allows will pass unseen";
    let has_golden = outcome.body.iter().any(|body| body.golden.is_some());
    match &outcome.change {
        Some(change) if change.alters_comparison && has_golden => {
            let moved = change.has_moved.then_some(MOVED);
            moved.into_iter().chain([UNSEEN]).collect()
        }
        _ => Vec::new(),
    }
}

/// `ik/box: position 212 mm (limit 2 mm) at waypoint 1`, for each check that fails as expected.
pub fn known_failures(run: &Run) -> Vec<String> {
    let line = |(outcome, check): (&Outcome, &Check)| {
        let line = format!("{}: {} {}", outcome.name, check.name, measurement(check));
        line.trim_end().to_owned()
    };
    let mut lines = Vec::from_iter(run.known_failures().map(line));
    // What a branch has approved stands, though its check could not be worked out here.
    for outcome in run.outcomes.iter().filter(|it| it.fate.is_some()) {
        let unseen = outcome
            .body
            .iter()
            .flat_map(|it| outcome.unseen_failures(it));
        lines.extend(unseen.map(|it| format!("{}: {it}", outcome.name)));
    }
    lines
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

/// `12 cases: 10 passed, 2 new; 1 known failure`.
pub fn tally(run: &Run) -> String {
    let part = |status: Status| match run.count(status) {
        0 => None,
        count if status == Status::Error => Some(counted(count, "error")),
        count => Some(format!("{count} {}", status.name())),
    };
    let parts: Vec<_> = Status::ALL.into_iter().filter_map(part).collect();
    let known = match run.known_failures().count() {
        0 => String::new(),
        count => format!("; {}", counted(count, "known failure")),
    };
    match run.outcomes.len() {
        0 => "no cases in this shard".to_owned(),
        count => format!("{}: {}{known}", counted(count, "case"), parts.join(", ")),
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

pub fn commit(stamp: &Stamp) -> String {
    match &stamp.commit {
        Some(commit) if commit.is_exact => commit.id.clone(),
        Some(commit) => format!("{}, with changes that are not committed", commit.id),
        None => "none known to git".to_owned(),
    }
}

/// What the user should do now.
pub fn next_step(run: &Run) -> String {
    let failed = || run.outcomes.iter().filter(|it| it.status == Status::Failed);
    let mended: Vec<_> = failed().flat_map(mended).collect();
    let is_all = run.count(Status::Error) == 0
        && failed().all(|outcome| outcome.surprises().all(|check| check.passed));
    let advice = || {
        let names = mended
            .iter()
            .map(|(case, check)| format!("`{check}` in {case}"));
        let (verb, them) = match mended.len() {
            1 => ("holds", "it"),
            _ => ("hold", "them"),
        };
        let names = first_of(names, 3);
        format!("{names} now {verb}: remove {them} from `expect_failure`")
    };
    match (mended.is_empty(), is_all) {
        (true, _) => step_for_worst(run).to_owned(),
        (false, true) => format!("Next: {}, then run and review.", advice()),
        (false, false) => format!("{} Also, {}.", step_for_worst(run), advice()),
    }
}

/// The case and the check, for each known failure that now holds.
fn mended(outcome: &Outcome) -> impl Iterator<Item = (&str, &str)> {
    let checks = outcome.surprises().filter(|check| check.passed);
    checks.map(|check| (outcome.name.as_str(), check.name))
}

fn step_for_worst(run: &Run) -> &'static str {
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
        Status::Passed => match run.known_failures().count() {
            0 => "Nothing to do.",
            1 => "Nothing to approve, but the known failure is still to be mended.",
            _ => "Nothing to approve, but the known failures are still to be mended.",
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_of_a_thing_is_singular_and_a_symbol_keeps_its_s() {
        let amounts = [
            (1.0, "waypoints"),
            (2.0, "layers"),
            (0.0, "pairs"),
            (1.0, "mm/s"),
            (1.0, "s"),
        ];
        assert_eq!(
            amounts.map(|(value, unit)| amount(Some(value), unit)),
            ["1 waypoint", "2 layers", "0 pairs", "1 mm/s", "1 s"]
        );
    }
}
