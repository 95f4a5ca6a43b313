//! Judges one case: gathers the facts, asks for the verdict, and acts on it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::approval::Approvals;
use super::approval::inherited::Inherited;
use super::comparison::{Comparer, Comparison};
use super::offer::{Offer, examine};
use super::outcome::{Outcome, Status};
use super::pending::Pending;
use super::project::{Entry, Project};
use super::selection::Item;
use super::verdict::{Checks, Leave, verdict};
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::snapshot::body::Body;
use crate::snapshot::store::State;
use crate::sources::programs::Programs;

pub struct Judge<'a> {
    pub project: &'a Project,
    pub programs: &'a Programs,
    /// `None` if the project does not sign.
    pub approvals: Option<&'a Approvals>,
    /// `None` without a base, or if the project signs.
    pub inherited: Option<&'a Inherited>,
    pub pending: Pending,
    pub draw: Draw,
}

impl Judge<'_> {
    pub fn judge(&self, item: &Item) -> Outcome {
        let started = Instant::now();
        let mut outcome = Outcome {
            name: item.name().to_owned(),
            ..Outcome::default()
        };
        match item {
            Item::Orphan(name) => {
                outcome.file = self.project.store.shown(name, State::Approved);
                let problem = Problem::new("the snapshot has no case")
                    .help("restore the case, or remove the snapshot with `goldpath prune`");
                let unretired = self.approvals.and_then(|all| all.of_retirement(name).err());
                let problem = unretired.unwrap_or(problem).in_file(&outcome.file);
                outcome.blame(Status::Unapproved, problem);
            }
            Item::Signers(problem) => {
                outcome.file = problem.file.clone().unwrap_or_default();
                outcome.blame(Status::Unapproved, problem.clone());
            }
            Item::Case(entry) => self.judge_entry(entry, &mut outcome),
        }
        outcome.duration = started.elapsed();
        outcome
    }

    fn judge_entry(&self, entry: &Entry, outcome: &mut Outcome) {
        outcome.file.clone_from(&entry.document.file);
        let attempt = AssertUnwindSafe(|| self.judge_case(entry, outcome));
        let bug = |_| {
            Err(Problem::new("goldpath has a bug and stopped on this case")
                .help("please report it, with the message above"))
        };
        let mut result = catch_unwind(attempt).unwrap_or_else(bug);
        if !outcome.pending && outcome.status != Status::Skipped {
            result = result.and(self.pending.remove_stale(&self.project.store, outcome));
        }
        if let Err(problem) = result {
            outcome.blame(Status::Error, entry.place(problem));
        }
        if outcome.status != Status::Passed {
            outcome.line = line_of_interest(entry, outcome);
        }
    }

    fn judge_case(&self, entry: &Entry, outcome: &mut Outcome) -> Result<()> {
        let store = &self.project.store;
        entry.case.iter().for_each(|case| outcome.describe(case));
        let approved = match store.read(&entry.name, State::Approved) {
            // Its case may well have keys, or its output a syntax, that this release does not know.
            Err(problem) if problem.needs_upgrade => {
                outcome.blame(Status::Unapproved, problem);
                return Ok(());
            }
            approved => approved,
        };
        let case = entry.case.as_ref().map_err(Clone::clone)?;
        let missing = self.programs.missing(&case.requires, &self.project.root);
        if !missing.is_empty() {
            self.skip(case, &missing, outcome);
            return Ok(());
        }
        let pinned = approved
            .iter()
            .flatten()
            .flat_map(|it| it.fixtures.keys().cloned());
        // A command's output lasts as long as these.
        let sources = self.project.sources(self.programs).guarding(
            &case.outline.paths,
            pinned.chain(case.outline.inputs.clone()).collect(),
        );
        let examiner = &mut *case.keys.examiner(sources);
        let (offer, comparison) = self.gather(case, examiner, approved, outcome)?;
        let (status, leave) = verdict(checks(outcome, &comparison), comparison.snapshot);
        record(status, comparison, &offer.body, outcome);
        match leave {
            Leave::Nothing => Ok(()),
            Leave::Golden => self.pending.restore_golden(store, &offer, outcome),
            Leave::Pending => self.pending.leave(store, &offer, outcome),
        }
    }

    fn skip(&self, case: &Case, missing: &[&str], outcome: &mut Outcome) {
        match self
            .approvals
            .map(|all| all.allow_skip(&outcome.name, case))
        {
            Some(Err(problem)) => outcome.blame(Status::Unapproved, problem.in_file(&outcome.file)),
            _ => outcome.conclude(
                Status::Skipped,
                format!("needs {}, not found here", missing.join(" and ")),
            ),
        }
    }

    /// Runs the checks into `outcome`, and compares the run with what was approved.
    fn gather(
        &self,
        case: &Case,
        examiner: &mut dyn Examiner,
        approved: Result<Option<Body>>,
        outcome: &mut Outcome,
    ) -> Result<(Offer, Comparison)> {
        let golden = approved.iter().flatten().find_map(|body| body.golden);
        let goldens = &self.project.store.goldens;
        let (golden_is_whole, examined) =
            goldens.verify_during(golden, || examine(case, examiner, self.draw, outcome));
        outcome.commands = examiner.sources().commands().to_vec();
        let mut offer = examined.map_err(|problem| problem.at_key(&case.key()))?;
        outcome.body = Some(offer.body.clone());

        // Only an upgrade can excuse a surprise.
        let is_old = approved.iter().flatten().any(|body| !body.is_current());
        let has_failed = !outcome.surprises().all(|check| check.passed && is_old);
        let expected = &outcome.expected_failures;
        (offer.body.known_failures).retain(|it| expected.contains(&it.check));
        let comparer = Comparer {
            store: &self.project.store,
            accounts: &self.project.accounts,
            approvals: self.approvals,
            inherited: self.inherited,
            case,
            outcome,
            examiner,
            draw: self.draw,
        };
        let compared = comparer.compare(approved, golden_is_whole, &mut offer);
        let comparison = match has_failed {
            // What changed helps to find the fault, and has no say in the verdict.
            true => Comparison {
                change: compared.ok().and_then(|it| it.change),
                ..Comparison::default()
            },
            false => compared?,
        };
        outcome
            .findings
            .not_verified
            .extend_from_slice(examiner.passed_over());
        Ok((offer, comparison))
    }
}

fn checks(outcome: &Outcome, comparison: &Comparison) -> Checks {
    let mended = &comparison.upgrade.mended;
    let mut surprises = outcome.surprises().peekable();
    if surprises.peek().is_none() {
        Checks::AsExpected
    } else if surprises.all(|check| check.passed && mended.iter().any(|it| it == check.name)) {
        Checks::Mended
    } else {
        Checks::Surprising
    }
}

/// Puts the verdict and its reasons into `outcome`.
fn record(status: Status, comparison: Comparison, fresh: &Body, outcome: &mut Outcome) {
    (outcome.change, outcome.upgrade) = (comparison.change, comparison.upgrade);
    if status == Status::Failed {
        let mut message = outcome.failure_message().unwrap_or_default();
        if let Some(change) = &outcome.change {
            message = format!(
                "{}; {}",
                message.trim_end_matches('.'),
                change.since_approval()
            );
        }
        return outcome.conclude(status, message);
    }
    let mended = &outcome.upgrade.mended;
    outcome.expected_failures.retain(|it| !mended.contains(it));
    outcome.approval = comparison.approval;
    if outcome.approval.as_ref().is_some_and(|it| it.time_unproven) {
        let what = "that it was signed before its key expired (`--base REF` shows that)";
        outcome.findings.not_verified.push(what.to_owned());
    }
    match (comparison.problem, &outcome.change) {
        (Some(problem), _) => outcome.blame(status, problem),
        (None, Some(change)) => outcome.conclude(status, change.headline()),
        _ if status == Status::Passed => outcome.conclude(status, outcome.pass_message(fresh)),
        _ => outcome.conclude(status, "no approved snapshot yet".to_owned()),
    }
}

fn line_of_interest(entry: &Entry, outcome: &Outcome) -> Option<u64> {
    let problem = outcome.problem.as_ref();
    let in_case = problem.filter(|problem| problem.file.as_ref() == Some(&outcome.file));
    in_case.and_then(|problem| problem.line).or_else(|| {
        let kind = entry.case.as_ref().ok()?.key();
        let check = outcome
            .surprises()
            .next()
            .map(|check| kind.key("checks").key(check.name));
        let key = problem
            .and_then(|problem| problem.key.clone())
            .or(check)
            .unwrap_or(kind);
        Some(entry.document.position_of(&key).line)
    })
}
