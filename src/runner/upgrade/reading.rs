//! What this release makes of the output and the fixtures that an earlier one approved.

use std::collections::BTreeSet;

use crate::base::input::Input;
use crate::findings::Draw;
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::runner::offer::{Offer, examine};
use crate::runner::outcome::Outcome;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::hash::Hash;
use crate::sources::Sources;

/// What cannot be worked out is left empty, and then stays as it was stored.
#[derive(Default)]
pub struct Reading {
    /// Of the approved golden.
    pub summary: Option<Vec<String>>,
    /// The snapshot of a run whose output is the approved golden, or the nearest that can be had.
    pub body: Option<Body>,
    /// Whether `body` rests on nothing but what the old snapshot keeps. Only then does a difference
    /// show that the release has changed, and not the user's program.
    pub is_proof: bool,
    /// Files that are pinned now, and that the old release would not have pinned.
    pub never_pinned: BTreeSet<String>,
    /// Where goldpath itself works the golden out from fixtures: what it is now, and how it differs.
    pub golden: Option<(Hash, String)>,
}

impl Reading {
    /// From a run that has taken place. `golden` is that of `old`.
    pub fn of_run(
        case: &Case,
        examiner: &mut dyn Examiner,
        offer: &Offer,
        old: &Body,
        golden: Option<&Input>,
        noise: impl Fn(&str) -> f64,
    ) -> Self {
        let Some(mut reading) = Self::of_offer(examiner.sources(), offer, old) else {
            return Self::default();
        };
        reading.summary = offer.summary_of(old, golden, examiner).ok();
        let fresh = &offer.body;
        let (Some(golden), Some(output), Some(hash)) = (golden, &offer.golden, fresh.golden) else {
            return reading;
        };
        if old.golden == fresh.golden {
            return reading;
        }
        let sources = examiner.sources();
        if sources.unpinned().is_empty() {
            reading.golden = match examiner.compare(golden, output, Draw::Nothing) {
                Ok(difference) => difference.map(|it| (hash, it.headline)),
                Err(problem) => Some((hash, problem.message.clone())),
            };
        } else if gave(sources, offer) && !has_findings_of(old, fresh, noise) {
            // The difference may be this output's own, so ask the approved one.
            let replay = replay(case, sources.replaying(Some(golden)), old);
            reading.body = replay.and_then(|it| it.body);
        }
        reading
    }

    /// From the golden alone, with `examiner`'s sources. It runs no command for the checks.
    pub fn of_golden(
        case: &Case,
        examiner: &mut dyn Examiner,
        old: &Body,
        golden: Option<&Input>,
    ) -> Self {
        let sources = Sources::new(examiner.sources().root(), None).replaying(golden);
        let reading = replay(case, sources, old).unwrap_or_default();
        let summary = golden.and_then(|golden| examiner.summarize(golden).ok());
        Self {
            summary: summary.map(clean_lines),
            ..reading
        }
    }

    /// `None` if settings or fixtures are no longer those of `old`.
    fn of_offer(sources: &Sources, offer: &Offer, old: &Body) -> Option<Self> {
        let is_proof = match sources.unpinned() {
            [] => true,
            [_] => gave(sources, offer),
            _ => false,
        };
        // A file that is found by a search may be there now, and not have been then.
        let is_late = |path: &&String| match sources.searched_since(path) {
            Some(since) => since > old.format,
            None => is_proof,
        };
        let added = offer.body.fixtures.keys();
        let added = added.filter(|path| !old.fixtures.contains_key(*path));
        let never_pinned: BTreeSet<_> = added.filter(is_late).cloned().collect();
        let mut as_then = offer.body.clone();
        as_then.fixtures.retain(|it, _| !never_pinned.contains(it));
        old.has_inputs_of(&as_then).then(|| Self {
            body: Some(offer.body.clone()),
            is_proof,
            never_pinned,
            ..Self::default()
        })
    }
}

fn has_findings_of(old: &Body, new: &Body, noise: impl Fn(&str) -> f64) -> bool {
    let mut pairs = old.known_failures.iter().zip(&new.known_failures);
    old.detected == new.detected
        && old.known_failures.len() == new.known_failures.len()
        && pairs.all(|(a, b)| a.agrees_with(b, noise(&a.check)))
}

/// Whether the golden is a source's own bytes, and not something that goldpath made of them.
fn gave(sources: &Sources, offer: &Offer) -> bool {
    let is_golden = |input: &Input| offer.golden.as_ref().is_some_and(|it| it.is(input));
    sources.unpinned().iter().any(is_golden)
}

/// Runs the checks on sources whose output is the approved golden.
fn replay(case: &Case, sources: Sources, old: &Body) -> Option<Reading> {
    let examiner = &mut *case.keys.examiner(sources);
    let mut offer = examine(case, examiner, Draw::Nothing, &mut Outcome::default()).ok()?;
    let sources = examiner.sources();
    let is_expected = |check: &str| case.expect_failure.iter().any(|it| it.value == check);
    offer
        .body
        .known_failures
        .retain(|it| is_expected(&it.check));
    let is_of_golden = sources.unpinned().is_empty() || gave(sources, &offer);
    Reading::of_offer(sources, &offer, old).filter(|_| is_of_golden)
}
