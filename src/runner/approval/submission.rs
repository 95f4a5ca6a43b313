//! One question for a reviewer, with the state that they should judge it against.

use super::Approvals;
use super::signing::{Decision, Footing};
use crate::base::problem::Result;
use crate::findings::Draw;
use crate::runner::offer::findings_without_commands;
use crate::runner::outcome::{Change, Outcome, Status};
use crate::runner::project::Project;
use crate::runner::proposal::Proposal;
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

/// What is worked out for a reviewer from the goldens and the files here.
pub struct Briefing {
    pub change: Option<Change>,
    /// The case's checks, if they can be run with no command.
    pub rechecked: Option<Outcome>,
    /// The output is known to be within the tolerance of the golden, and not the golden itself.
    pub has_moved: bool,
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

    pub fn briefing(&self) -> Briefing {
        let recheck = self.proposal.as_ref().and_then(Proposal::recheck);
        let run_saw_it_move = self
            .proposal
            .as_ref()
            .is_some_and(Proposal::run_saw_it_move);
        Briefing {
            change: self.change(Draw::Nothing),
            has_moved: run_saw_it_move || recheck.as_ref().is_some_and(|it| it.has_moved),
            rechecked: recheck.map(|it| it.outcome),
        }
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

    /// All that a report may say of it, with figures.
    pub fn outcome(&self, project: &Project) -> Outcome {
        let mut outcome = Outcome {
            name: self.name.clone(),
            status: Status::New,
            message: "no approved snapshot yet".to_owned(),
            ..Outcome::default()
        };
        if let Some(Proposal {
            entry, case, body, ..
        }) = &self.proposal
        {
            outcome.describe(case);
            outcome.file.clone_from(&entry.document.file);
            outcome.findings = findings_without_commands(project, case, body).unwrap_or_default();
            outcome.body = Some(body.clone());
        }
        if let Some(change) = self.change(Draw::Figures) {
            (outcome.status, outcome.message) = (Status::Changed, change.headline());
            outcome.change = Some(change);
        }
        outcome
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
