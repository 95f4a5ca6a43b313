//! Holds a run against the approved snapshot. It finds facts, and decides no status.

use super::approval::Approvals;
use super::approval::inherited::Inherited;
use super::change::incomparable;
use super::fixtures::Accounts;
use super::offer::{Offer, check_summary};
use super::outcome::{Approval, Change, Outcome, Upgrade};
use super::upgrade::{self, Reading};
use super::verdict::Snapshot;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::format::Format;
use crate::snapshot::store::{State, Store};

pub const APPROVED: &str = "approved golden";

#[derive(Default)]
pub struct Comparison {
    pub snapshot: Snapshot,
    /// Why the snapshot does not count.
    pub problem: Option<Problem>,
    pub change: Option<Change>,
    pub approval: Option<Approval>,
    pub upgrade: Upgrade,
}

pub struct Comparer<'a> {
    pub store: &'a Store,
    pub accounts: &'a Accounts,
    pub approvals: Option<&'a Approvals>,
    pub inherited: Option<&'a Inherited>,
    pub case: &'a Case,
    /// With the checks of this run.
    pub outcome: &'a Outcome,
    pub examiner: &'a mut dyn Examiner,
    pub draw: Draw,
}

/// What a run is compared with: the approved snapshot, as this release reads it.
struct Baseline {
    body: Body,
    golden: Option<Input>,
    upgrade: Upgrade,
    /// Its summary may rightly be another release's, and its golden one that this release refuses.
    is_old: bool,
    /// Why its claim to be old is not believed, where that matters.
    doubt: Option<Problem>,
}

impl Comparer<'_> {
    pub fn compare(
        mut self,
        approved: Result<Option<Body>>,
        golden_is_whole: Result<()>,
        offer: &mut Offer,
    ) -> Result<Comparison> {
        let approved = match approved {
            Ok(Some(approved)) => approved,
            Ok(None) => return Ok(Comparison::default()),
            Err(damage) => return Ok(self.damaged(Snapshot::Damaged, damage)),
        };
        if let Err(damage) = golden_is_whole {
            let format = Format::CURRENT;
            return Ok(match offer.body == (Body { format, ..approved }) {
                true => self.damaged(Snapshot::GoldenLost, damage),
                false => self.damaged(Snapshot::Damaged, damage),
            });
        }
        let name = &self.outcome.name;
        let signature = self.approvals.map(|all| all.of_snapshot(name, &approved));
        let mut baseline = self.baseline(approved, offer)?;
        if let Some(doubt) = baseline.doubt {
            return Ok(self.damaged(Snapshot::Damaged, doubt));
        }
        let noise = |check: &str| self.outcome.findings.noise(check);
        let mut change = Change::between(&baseline.body, &offer.body, noise, self.accounts);
        match self.false_summary(&baseline, offer) {
            None => {}
            // goldpath signs no false summary, so the signer's build read the golden otherwise.
            Some((_, Some(summary))) if matches!(signature, Some(Ok(_))) => {
                change.add_summary(&baseline.body.summary, &summary);
            }
            Some((problem, _)) => return Ok(self.damaged(Snapshot::Damaged, problem)),
        }
        self.add_output(&baseline, offer, &mut change)?;
        let change = Some(change).filter(|change| !change.is_empty());
        let unsigned = signature.clone().and_then(Result::err);
        if unsigned.is_some() {
            // Nothing shows that an upgrade, and no edit, is why it reads otherwise.
            baseline.upgrade.lines.clear();
            baseline.upgrade.never_pinned.clear();
        }
        Ok(Comparison {
            snapshot: Snapshot::Sound {
                is_changed: change.is_some(),
                lacks_signature: unsigned.is_some(),
            },
            problem: unsigned.map(|problem| self.unsigned(problem, change.as_ref())),
            approval: signature.and_then(Result::ok),
            change,
            upgrade: baseline.upgrade,
        })
    }

    fn file(&self) -> String {
        self.store.shown(&self.outcome.name, State::Approved)
    }

    fn damaged(&self, snapshot: Snapshot, problem: Problem) -> Comparison {
        Comparison {
            snapshot,
            problem: Some(problem.in_file(self.file())),
            ..Comparison::default()
        }
    }

    fn unsigned(&self, problem: Problem, change: Option<&Change>) -> Problem {
        match change {
            None => problem,
            Some(change) => problem
                .note(format!("and the case has changed: {}", change.headline()))
                .help("a signer can see and approve both with `goldpath review`"),
        }
        .in_file(self.file())
    }

    /// Anyone can write an old format's number. With signers, the signature vouches for it; with
    /// only a base, the base must have that very snapshot.
    fn baseline(&mut self, approved: Body, offer: &Offer) -> Result<Baseline> {
        let goldens = &self.store.goldens;
        let stored = Baseline {
            golden: approved.golden.map(|hash| goldens.input(hash, APPROVED)),
            body: approved,
            upgrade: Upgrade::default(),
            is_old: false,
            doubt: None,
        };
        if stored.body.is_current() {
            return Ok(stored);
        }
        let (old, golden) = (&stored.body, stored.golden.as_ref());
        let run = (offer, &self.outcome.findings);
        let reading = Reading::of_run(self.case, self.examiner, run, old, golden);
        let (body, upgrade) = upgrade::reread(old, &reading);
        if upgrade.is_empty() && reading.summary.is_some() {
            return Ok(stored);
        }
        Ok(match self.inherited {
            Some(base) if !base.has(old)? => Baseline {
                doubt: (!upgrade.is_empty()).then(|| base.doubt(&upgrade)),
                ..stored
            },
            _ => Baseline {
                body,
                upgrade,
                is_old: true,
                ..stored
            },
        })
    }

    /// Why the snapshot does not say what its golden holds, and what it would have to say.
    fn false_summary(
        &mut self,
        baseline: &Baseline,
        offer: &Offer,
    ) -> Option<(Problem, Option<Vec<String>>)> {
        let (approved, fresh) = (&baseline.body, &offer.body);
        // Under other settings or fixtures the golden may read otherwise; that is `changed` anyway.
        if baseline.is_old || !approved.has_inputs_of(fresh) {
            return None;
        }
        let summary = offer.summary_of(approved, baseline.golden.as_ref(), self.examiner);
        let problem = check_summary(approved, &summary).err()?;
        Some((problem, summary.ok()))
    }

    /// Output within tolerance keeps the approved golden, even if something else changed, so that
    /// no drift comes in with another approval.
    fn add_output(
        &mut self,
        baseline: &Baseline,
        offer: &mut Offer,
        change: &mut Change,
    ) -> Result<()> {
        let approved = &baseline.body;
        let (Some(golden), Some(output)) = (&baseline.golden, &offer.golden) else {
            return Ok(());
        };
        if approved.may_read_otherwise_in(&offer.body)
            && let Ok(now) = offer.summary_of(approved, Some(golden), self.examiner)
        {
            change.add_rereading(&approved.summary, &now);
        }
        if offer.body.golden == approved.golden {
            return Ok(());
        }
        let compared = self.examiner.compare(golden, output, self.draw);
        change.has_moved = matches!(compared, Ok(None));
        change.passed_over = self.examiner.passed_over().to_vec();
        match compared {
            Ok(Some(difference)) => change.add_output(difference),
            Err(problem) if change.is_empty() && !self.refuses(baseline) => return Err(problem),
            Err(problem) => change.add_output(incomparable(&problem)),
            Ok(None) if change.is_empty() || approved.detected != offer.body.detected => {}
            Ok(None) => {
                change.keep_golden();
                offer.body.summary = clean_lines(self.examiner.summarize(golden)?);
                (offer.body.golden, offer.golden) = (approved.golden, Some(golden.clone()));
                offer.keeps_golden = true;
            }
        }
        Ok(())
    }

    /// Whether an earlier release approved output that this one cannot read. Mended output must
    /// then be able to take its place.
    fn refuses(&mut self, baseline: &Baseline) -> bool {
        let mut goldens = baseline.golden.iter();
        baseline.is_old && goldens.any(|golden| self.examiner.summarize(golden).is_err())
    }
}
