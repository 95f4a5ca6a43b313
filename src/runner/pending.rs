//! What a run writes: snapshots that wait for review, and their goldens.

use super::offer::Offer;
use super::outcome::{Outcome, Status};
use crate::base::problem::Result;
use crate::snapshot::store::{Caveats, Header, State, Store};

/// So that `cargo insta review` shows the description on one screen.
const MAX_SETTING_LINES: usize = 20;
const MAX_DETAIL_LINES: usize = 30;

/// Where a run leaves what it offers for approval.
pub enum Pending {
    InProject,
    Elsewhere(Store),
    Nowhere,
}

impl Pending {
    pub(super) fn leave(
        &self,
        project: &Store,
        offer: &Offer,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let store = match self {
            Self::InProject => project,
            Self::Elsewhere(store) => store,
            Self::Nowhere => return Ok(()),
        };
        if let (Some(hash), Some(content)) = (offer.body.golden, &offer.golden) {
            match store.goldens.store(hash, content) {
                // The damaged golden that made the case `unapproved` is in the way.
                Err(problem) if outcome.problem.as_ref() == Some(&problem) => return Ok(()),
                result => result?,
            }
        }
        let header = Header {
            source: &outcome.file,
            description: &description(outcome),
            caveats: Caveats {
                keeps_golden: offer.keeps_golden,
                not_verified: outcome.findings.not_verified.clone(),
                passed_over: outcome
                    .change
                    .iter()
                    .flat_map(|it| it.passed_over.clone())
                    .collect(),
            },
        };
        store.write_pending(&outcome.name, &header, &offer.body)?;
        outcome.pending = true;
        Ok(())
    }

    /// The output has the approved hash, so a missing golden can be put back with no new approval.
    pub(super) fn restore_golden(
        &self,
        project: &Store,
        offer: &Offer,
        outcome: &mut Outcome,
    ) -> Result<()> {
        if let (Self::InProject, Some(hash), Some(content)) =
            (self, offer.body.golden, &offer.golden)
            && !project.goldens.path(hash).exists()
        {
            project.goldens.store(hash, content)?;
            let help =
                "the output has the approved hash, so the golden was written again: commit it";
            outcome.problem = outcome.problem.take().map(|problem| problem.help(help));
        }
        Ok(())
    }

    /// Removes what an earlier run left for a case that now offers nothing.
    pub(super) fn remove_stale(&self, project: &Store, outcome: &Outcome) -> Result<()> {
        let still_open = matches!(
            outcome.status,
            Status::New | Status::Changed | Status::Unapproved
        );
        match self {
            Self::InProject => project.remove(&outcome.name, State::Pending),
            _ if still_open => Ok(()),
            // In CI the checkout may be read-only.
            Self::Nowhere => project.remove(&outcome.name, State::Pending).or(Ok(())),
            Self::Elsewhere(artifact) => {
                let _ = project.remove(&outcome.name, State::Pending);
                artifact.remove(&outcome.name, State::Pending)
            }
        }
    }
}

fn description(outcome: &Outcome) -> String {
    let mut lines = vec![outcome.message.clone()];
    if let Some(change) = &outcome.change {
        let details = change.output.iter().flat_map(|output| &output.details);
        let sorts = change.output.iter().flat_map(|output| &output.sorts);
        lines.extend(sorts.map(ToString::to_string));
        lines.extend(change.lines.iter().take(MAX_SETTING_LINES).cloned());
        lines.extend(details.take(MAX_DETAIL_LINES).cloned());
    }
    let provenance = outcome.provenance.iter();
    lines.extend(provenance.map(|text| format!("provenance: {text}")));
    lines.join("\n")
}
