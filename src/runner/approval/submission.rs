//! One question for a reviewer, with the state that they should judge it against.

use super::Approvals;
use super::signing::{Decision, Footing};
use crate::base::problem::Result;
use crate::findings::Draw;
use crate::runner::group::Likeness;
use crate::runner::outcome::{Change, Outcome, Status};
use crate::runner::project::Project;
use crate::runner::proposal::Proposal;
use crate::runner::recheck::Recheck;
use crate::snapshot::body::Body;
use crate::snapshot::store::State;
use crate::sources::programs::Programs;

pub struct Submission<'a> {
    pub name: String,
    /// `None` asks to retire a case that is gone.
    pub proposal: Option<Proposal<'a>>,
    /// Where signers are set this is what was last signed, since anyone can write a `.snap`.
    pub before: Option<Body>,
    /// Why `before` may not be what a person approved.
    pub doubt: Option<String>,
    footing: Option<Footing>,
}

impl<'a> Submission<'a> {
    pub fn new(
        project: &Project,
        approvals: Option<&Approvals>,
        name: &str,
        proposal: Option<Proposal<'a>>,
    ) -> Result<Self> {
        let footing = approvals
            .map(|approvals| approvals.footing(name))
            .transpose()?;
        let approved = match project.store.read(name, State::Approved) {
            Err(problem) if problem.needs_upgrade && proposal.is_some() => return Err(problem),
            approved => approved.ok().flatten(),
        };
        let (before, doubt) = match &footing {
            None => (approved, None),
            Some(Footing { chain, doubt: None }) if chain.signed.is_some() => {
                (chain.signed.clone(), None)
            }
            Some(Footing { chain, doubt }) => {
                let before = chain.signed.clone().or(approved);
                let cause = doubt
                    .as_ref()
                    .map_or("nothing was signed before", |doubt| &doubt.message);
                let doubt = before.as_ref().map(|_| cause.to_owned());
                (before, doubt)
            }
        };
        Ok(Self {
            name: name.to_owned(),
            proposal,
            before,
            doubt,
            footing,
        })
    }

    /// One of [`Approvals::unsigned`].
    pub fn unsigned(
        project: &'a Project,
        programs: &'a Programs,
        approvals: Option<&Approvals>,
        name: &str,
    ) -> Result<Self> {
        let open = |_| Proposal::open(project, programs, &project.store, name, State::Approved);
        let proposal = project.entry(name).map(open).transpose()?;
        Self::new(project, approvals, name, proposal)
    }

    fn change(&self, draw: Draw) -> Option<Change> {
        let (proposal, before) = self.proposal.as_ref().zip(self.before.as_ref())?;
        let (mut change, after) = (proposal.change_from(before, draw), &proposal.body);
        let is_signed = self.footing.is_some() && self.doubt.is_none();
        let is_of_same = before.golden == after.golden && before.has_inputs_of(after);
        if is_signed && is_of_same && !before.summary_agrees_with(&after.summary) {
            change.add_summary(&before.summary, &after.summary);
        }
        Some(change).filter(|change| !change.is_empty())
    }

    /// What a reviewer is told, worked out from the goldens and the files here.
    pub fn briefing(&self) -> Outcome {
        let checked = self.proposal.as_ref().map(|it| it.recheck.outcome.clone());
        self.outcome(checked.unwrap_or_default(), Draw::Nothing)
    }

    /// All that a report may say of it, with figures.
    pub fn illustrated(&self) -> Outcome {
        let recheck = self.proposal.as_ref().map(|it| it.checks(Draw::Figures));
        let Recheck {
            mut outcome, gaps, ..
        } = recheck.unwrap_or_default();
        let gaps = gaps.iter().map(ToString::to_string);
        outcome.findings.not_verified.splice(0..0, gaps);
        self.outcome(outcome, Draw::Figures)
    }

    fn outcome(&self, mut outcome: Outcome, draw: Draw) -> Outcome {
        outcome.name.clone_from(&self.name);
        if let Some(Proposal { entry, body, .. }) = &self.proposal {
            outcome.file.clone_from(&entry.document.file);
            outcome.body = Some(body.clone());
        }
        outcome.change = self.change(draw);
        match outcome.change.as_ref().map(Change::headline) {
            Some(headline) => outcome.conclude(Status::Changed, headline),
            None => outcome.conclude(Status::New, "no approved snapshot yet".to_owned()),
        }
        outcome
    }

    /// The checks that do not turn out on the golden as the case expects.
    pub fn failure(&self) -> Option<String> {
        self.proposal.as_ref()?.recheck.outcome.failure_message()
    }

    /// What it must share with others to be approved with them. `briefing` is its own.
    pub fn likeness(&self, briefing: &Outcome) -> Option<(Likeness, bool)> {
        let proposal = self.proposal.as_ref().filter(|_| self.doubt.is_none())?;
        Some((Likeness::of(briefing)?, proposal.state == State::Pending))
    }

    /// Makes the snapshot the approved one, or removes those of a retired case.
    pub fn accept(&self, project: &Project) -> Result<()> {
        match &self.proposal {
            Some(proposal) => proposal.accept(),
            None => {
                project.store.remove(&self.name, State::Approved)?;
                project.store.remove(&self.name, State::Pending)
            }
        }
    }

    /// What to sign, if the project signs.
    pub fn decision(&mut self) -> Option<Decision> {
        Some(Decision {
            name: self.name.clone(),
            body: self.proposal.as_ref().map(|proposal| proposal.body.clone()),
            footing: self.footing.take()?,
        })
    }
}
