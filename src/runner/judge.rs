//! The verdict on one case. The whole policy on statuses and pending snapshots is here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::approval::Approvals;
use super::change::incomparable;
use super::offer::{Offer, check_summary, examine, false_summary};
use super::outcome::{Change, Outcome, Status};
use super::project::{Entry, Project};
use super::selection::Item;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::store::{State, Store};
use crate::sources::Sources;
use crate::sources::programs::Programs;

pub const APPROVED: &str = "approved golden";
pub const MOVED: &str =
    "the output is not the golden byte for byte, but is within the tolerance now set";

/// Where a run leaves what it offers for approval. A run never approves.
pub enum Pending {
    InProject,
    Elsewhere(Store),
    Nowhere,
}

pub struct Judge<'a> {
    pub project: &'a Project,
    pub programs: &'a Programs,
    /// `None` if the project does not sign.
    pub approvals: Option<&'a Approvals>,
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
        let attempt = AssertUnwindSafe(|| {
            self.judge_case(entry, entry.case.as_ref().map_err(Clone::clone)?, outcome)
        });
        let bug = |_| {
            Err(Problem::new("goldpath has a bug and stopped on this case")
                .help("please report it, with the message above"))
        };
        let mut result = catch_unwind(attempt).unwrap_or_else(bug);
        if !outcome.pending && outcome.status != Status::Skipped {
            result = result.and(self.remove_stale_pending(outcome));
        }
        if let Err(problem) = result {
            outcome.blame(Status::Error, entry.document.place(problem));
        }
        if outcome.status != Status::Passed {
            outcome.line = line_of_interest(entry, outcome);
        }
    }

    fn remove_stale_pending(&self, outcome: &Outcome) -> Result<()> {
        let store = &self.project.store;
        let still_open = matches!(
            outcome.status,
            Status::New | Status::Changed | Status::Unapproved
        );
        match &self.pending {
            Pending::InProject => store.remove(&outcome.name, State::Pending),
            _ if still_open => Ok(()),
            // In CI the checkout may be read-only.
            Pending::Nowhere => store.remove(&outcome.name, State::Pending).or(Ok(())),
            Pending::Elsewhere(artifact) => {
                let _ = store.remove(&outcome.name, State::Pending);
                artifact.remove(&outcome.name, State::Pending)
            }
        }
    }

    fn judge_case(&self, entry: &Entry, case: &Case, outcome: &mut Outcome) -> Result<()> {
        let (root, store) = (&self.project.root, &self.project.store);
        outcome.describe(case);
        let missing = case
            .requires
            .iter()
            .filter(|name| self.programs.find(name, root, None).is_none());
        let missing: Vec<_> = missing.map(String::as_str).collect();
        if !missing.is_empty() {
            outcome.conclude(
                Status::Skipped,
                format!("needs {}, not found here", missing.join(" and ")),
            );
            if let Some(Err(problem)) = self.approvals.map(|all| all.allow_skip(&entry.name, case))
            {
                outcome.blame(Status::Unapproved, problem.in_file(&entry.document.file));
            }
            return Ok(());
        }

        let examiner = &mut *case.keys.examiner(Sources::new(root, Some(self.programs)));
        let approved = store.read(&entry.name, State::Approved);
        let golden = approved.iter().flatten().find_map(|body| body.golden);
        let (golden_is_whole, examined) = store
            .goldens
            .verify_during(golden, || examine(case, examiner, self.draw, outcome));
        outcome.commands = examiner.sources().commands().to_vec();
        let mut offer = examined.map_err(|problem| problem.at_key(&case.key()))?;
        outcome.body = Some(offer.body.clone());
        if let Some(message) = outcome.failure_message() {
            outcome.conclude(Status::Failed, message);
            return Ok(());
        }

        let golden = golden.map(|hash| store.goldens.input(hash, APPROVED));
        match approved {
            Ok(None) => outcome.conclude(Status::New, "no approved snapshot yet".to_owned()),
            Err(damage) => outcome.blame(Status::Unapproved, damage),
            Ok(Some(approved)) => {
                let false_summary =
                    || self.false_summary_in(&approved, &offer.body, golden.as_ref(), examiner);
                match golden_is_whole.err().or_else(false_summary) {
                    Some(damage) => {
                        outcome.blame(
                            Status::Unapproved,
                            damage.in_file(store.shown(&entry.name, State::Approved)),
                        );
                        if offer.body == approved {
                            return self.restore_golden(&offer, outcome);
                        }
                    }
                    None => {
                        let change = self.change_from(
                            &approved,
                            &mut offer,
                            golden.as_ref(),
                            examiner,
                            outcome,
                        )?;
                        if change.is_empty() {
                            outcome.conclude(Status::Passed, outcome.pass_message(&offer.body));
                            self.demand_signature(&approved, outcome);
                            return Ok(());
                        }
                        outcome.conclude(Status::Changed, change.headline());
                        self.demand_signature(&approved, outcome);
                        outcome.change = Some(change);
                    }
                }
            }
        }
        self.leave_pending(entry, case, &offer, outcome)
    }

    fn demand_signature(&self, approved: &Body, outcome: &mut Outcome) {
        match self
            .approvals
            .map(|all| all.of_snapshot(&outcome.name, approved))
        {
            None => {}
            Some(Ok(approval)) => {
                if approval.time_unproven {
                    let what =
                        "that it was signed before its key expired (`--base REF` shows that)";
                    outcome.findings.not_verified.push(what.to_owned());
                }
                outcome.approval = Some(approval);
            }
            Some(Err(mut problem)) => {
                if outcome.status == Status::Changed {
                    problem = problem
                        .note(format!("and the case has changed: {}", outcome.message))
                        .help("a signer can see and approve both with `goldpath review`");
                }
                let file = self.project.store.shown(&outcome.name, State::Approved);
                outcome.blame(Status::Unapproved, problem.in_file(file));
            }
        }
    }

    /// Why `approved` cannot be trusted to say what its golden holds.
    fn false_summary_in(
        &self,
        approved: &Body,
        fresh: &Body,
        golden: Option<&Input>,
        examiner: &mut dyn Examiner,
    ) -> Option<Problem> {
        // Under other settings or fixtures the golden may read otherwise; that is `changed` anyway.
        if (&approved.settings, &approved.fixtures) != (&fresh.settings, &fresh.fixtures) {
            return None;
        }
        match approved.golden == fresh.golden {
            true => (!approved.summary_agrees_with(&fresh.summary)).then(false_summary),
            false => check_summary(approved, golden, examiner).err(),
        }
    }

    /// Output within tolerance keeps the approved golden, even if something else changed, so that
    /// no drift comes in with another approval.
    fn change_from(
        &self,
        approved: &Body,
        offer: &mut Offer,
        golden: Option<&Input>,
        examiner: &mut dyn Examiner,
        outcome: &mut Outcome,
    ) -> Result<Change> {
        let checks = &outcome.findings.checks;
        let noise = |name: &str| {
            checks
                .iter()
                .find(|check| check.name == name)
                .map_or(0.0, |check| check.noise)
        };
        let mut change = Change::between(approved, &offer.body, noise);
        let (Some(hash), Some(golden), Some(output)) = (approved.golden, golden, &offer.golden)
        else {
            return Ok(change);
        };
        if offer.body.golden == Some(hash) {
            return Ok(change);
        }
        match examiner.compare(golden, output, self.draw) {
            Ok(Some(difference)) => change.add_output(difference),
            Err(problem) if change.is_empty() => return Err(problem),
            Err(problem) => change.add_output(incomparable(&problem)),
            Ok(None) if change.is_empty() || approved.detected != offer.body.detected => {}
            Ok(None) => {
                change
                    .lines
                    .push(format!("  ({MOVED}; the golden is kept)"));
                offer.body.summary = clean_lines(examiner.summarize(golden)?);
                offer.body.golden = Some(hash);
                offer.golden = Some(golden.clone());
            }
        }
        Ok(change)
    }

    /// The output has the approved hash, so a missing golden can be put back with no new approval.
    fn restore_golden(&self, offer: &Offer, outcome: &mut Outcome) -> Result<()> {
        let goldens = &self.project.store.goldens;
        if let (Pending::InProject, Some(hash), Some(content)) =
            (&self.pending, offer.body.golden, &offer.golden)
            && !goldens.path(hash).exists()
        {
            goldens.store(hash, content)?;
            let help =
                "the output has the approved hash, so the golden was written again: commit it";
            outcome.problem = outcome.problem.take().map(|problem| problem.help(help));
        }
        Ok(())
    }

    fn leave_pending(
        &self,
        entry: &Entry,
        case: &Case,
        offer: &Offer,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let store = match &self.pending {
            Pending::InProject => &self.project.store,
            Pending::Elsewhere(store) => store,
            Pending::Nowhere => return Ok(()),
        };
        if let (Some(hash), Some(content)) = (offer.body.golden, &offer.golden) {
            match store.goldens.store(hash, content) {
                // The damaged golden that made the case `unapproved` is in the way.
                Err(problem) if outcome.problem.as_ref() == Some(&problem) => return Ok(()),
                result => result?,
            }
        }
        let mut description = vec![outcome.message.clone()];
        if let Some(change) = &outcome.change {
            let details = change.output.iter().flat_map(|output| &output.details);
            description.extend(
                change
                    .lines
                    .iter()
                    .take(20)
                    .chain(details.take(30))
                    .cloned(),
            );
        }
        description.extend(
            case.provenance
                .iter()
                .map(|text| format!("provenance: {text}")),
        );
        store.write_pending(
            &entry.name,
            &entry.document.file,
            &description.join("\n"),
            &offer.body,
        )?;
        outcome.pending = true;
        Ok(())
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
