//! "Only" and "nothing else" are said only after a verdict: the jobs agree once that is taken away.

use std::sync::Arc;

use super::commands::{Fate, Told};
use super::differences::Aspect;
use super::divergence::Divergence;
use super::trace::Said;
use crate::base::problem::{Problem, Result};
use crate::toolpath::compare::mismatch::Cause;
use crate::toolpath::compare::pieces::pieces;
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::compare::state::State;
use crate::toolpath::compare::{agree, first_mismatch};
use crate::toolpath::job::{Job, for_both, steps_of};
use crate::toolpath::step::{Feature, Step};
use crate::toolpath::stream::Steps;

/// More edits than this are no longer one change.
const MAX_EDITS: usize = 8;
/// A layer of more points is not put to a verdict that holds all of it in memory, just for a story.
const MAX_POINTS: usize = 200_000;
/// A flow is edited by a whole number of these parts.
const FLOW_STEP: f64 = 0.001;

#[derive(Default)]
pub struct Proof {
    /// The jobs agree in all but these.
    pub only: Option<Vec<Aspect>>,
    /// Or they agree under this mode.
    pub same_under: Option<Mode>,
    /// If there are any, they make the second job of the first.
    pub edits: Vec<Edit>,
    /// But only since the rules are looser than the usual ones.
    pub drifts: bool,
}

#[derive(Debug, Clone)]
pub enum Edit {
    /// Wherever the feature has the first.
    Feed(Feature, [f64; 2]),
    /// Of every bead.
    Flow { factor: f64 },
    /// Wherever the first stands.
    Command([Arc<Said>; 2]),
    /// Only this side has it, on this line of its start or end code.
    Code {
        side: usize,
        said: Arc<Said>,
        line: u64,
        is_end: bool,
        neighbour: Neighbour,
    },
}

/// What comes before a command of the start code, or after one of the end code. The same command
/// can be harmless on one side of another, and ruin the job on the other.
#[derive(Debug, Clone, Default)]
pub struct Neighbour {
    /// `None` at the start or the end of the job.
    pub command: Option<String>,
    pub moves_between: usize,
}

/// What stands in the way of a proof is a difference that was not yet known, and is added.
pub fn prove(divergence: &mut Divergence) -> Result<Proof> {
    let mut proof = Proof::default();
    let aspects = divergence.aspects();
    let counted = Vec::from_iter(aspects.iter().filter(|it| it.1).map(|it| it.0));
    let is_editable = |it: &Aspect| matches!(it, Aspect::Feed | Aspect::Flow | Aspect::Commands);
    if counted.len() == aspects.len()
        && counted.iter().all(is_editable)
        && let Some(edits) = edits(divergence)
    {
        let holds_under = |rules| -> Result<_> {
            let [before, after] = steps_of(divergence.jobs)?;
            let [before, after] =
                [(before, 0), (after, 1)].map(|(steps, side)| edited(steps, side, edits.clone()));
            Ok(holds([before, after], rules))
        };
        let (rules, strict) = (divergence.rules, divergence.rules.no_looser_than_usual());
        if holds_under(rules)? {
            proof.drifts = strict != *rules && !holds_under(&strict)?;
            (proof.only, proof.edits) = (Some(counted), edits);
            return Ok(proof);
        }
    }
    if let Some(rules) = without(&counted, divergence.rules) {
        match first_mismatch(steps_of(divergence.jobs)?, &rules) {
            Ok(Some(mismatch)) => divergence.survey.whole.add(mismatch),
            Ok(None) if counted.is_empty() => {
                return Err(Problem::new("a file changed while it was being compared"));
            }
            Ok(None) if counted == [Aspect::Moves] => proof.same_under = Some(Mode::Path),
            Ok(None) => proof.only = Some(counted).filter(|it| it.len() == aspects.len()),
            Err(problem) if counted.is_empty() => return Err(problem),
            Err(_) => {}
        }
    }
    let aspects = divergence.aspects();
    let is_of_beads = |it: &(Aspect, bool)| {
        matches!(
            it.0,
            Aspect::Layers
                | Aspect::Geometry
                | Aspect::Flow
                | Aspect::Rotary
                | Aspect::Orientation
                | Aspect::Frames
                | Aspect::External
        )
    };
    let rules = divergence.rules;
    let same_under = |mode| -> Result<_> {
        Ok(
            (rules.mode < mode && holds(steps_of(divergence.jobs)?, &rules.under(mode)))
                .then_some(mode),
        )
    };
    if proof.only.is_none()
        && proof.same_under.is_none()
        && !aspects.iter().any(is_of_beads)
        && divergence.whole().feed.worst().is_none()
    {
        proof.same_under = same_under(Mode::Path)?;
        if proof.same_under.is_none() && has_small_layers(divergence) {
            proof.same_under = same_under(Mode::Beads)?;
        }
    }
    name_states(divergence)?;
    Ok(proof)
}

/// Both files have been read to their ends, so what can still go wrong is that `shape` refuses them.
pub fn holds(jobs: [Steps; 2], rules: &Rules) -> bool {
    matches!(agree(jobs, rules), Ok(Some(_)))
}

pub fn has_small_layers(divergence: &Divergence) -> bool {
    let mut runs = divergence.profiles.iter().flat_map(|it| &it.runs);
    runs.all(|run| run.points <= MAX_POINTS)
}

/// The rules that leave out these aspects, if there are such.
fn without(aspects: &[Aspect], rules: &Rules) -> Option<Rules> {
    let mut rules = rules.clone();
    for aspect in aspects {
        match aspect {
            Aspect::Feed => rules.ignore.feed = true,
            Aspect::Flow => rules.ignore.extrusion = true,
            Aspect::Commands => rules.ignore.commands = true,
            Aspect::Rotary => rules.ignore.rotary = true,
            Aspect::Orientation => rules.ignore.orientation = true,
            Aspect::Frames => rules.ignore.frames = true,
            Aspect::External => rules.ignore.external = true,
            Aspect::Moves => rules.mode = Mode::Path,
            Aspect::Layers
            | Aspect::Geometry
            | Aspect::Settings
            | Aspect::Travel
            | Aspect::Order => return None,
        }
    }
    Some(rules)
}

/// A guess, from what was found.
fn edits(divergence: &Divergence) -> Option<Vec<Edit>> {
    let whole = divergence.whole();
    let feeds = whole
        .feed_edits
        .iter()
        .map(|((feature, before), after)| Edit::Feed(*feature, [f64::from_bits(*before), *after]));
    let mut edits: Vec<Edit> = feeds.collect();
    if whole.flow.worst().is_some() {
        let beads = whole
            .totals
            .features
            .iter()
            .filter(|it| !matches!(it.0, Feature::Travel | Feature::Custom | Feature::Purge));
        let [before, after] = [0, 1].map(|side| {
            beads
                .clone()
                .map(|it| it.1.sums[side].extrusion)
                .sum::<f64>()
        });
        edits.push(Edit::Flow {
            factor: (after / before / FLOW_STEP).round() * FLOW_STEP,
        });
    }
    let commands = whole.commands.gravest();
    // Before the loop, which may read a job for each command.
    if !(1..=MAX_EDITS).contains(&(edits.len() + commands.len())) || !whole.has_few_feed_edits() {
        return None;
    }
    for Told {
        fate,
        count,
        worst: change,
        ..
    } in commands
    {
        let side = usize::from(fate == Fate::Added);
        let (place, first_layer) = (
            change.places[side],
            divergence.profiles[side].layers().next(),
        );
        edits.push(match (fate, change.said.clone()) {
            (Fate::Changed, [Some(before), Some(after)]) => Edit::Command([before, after]),
            (_, [Some(said), None] | [None, Some(said)]) if count == 1 && place.layer == 0 => {
                let is_end = place.line > first_layer?.first_line;
                Edit::Code {
                    side,
                    said,
                    line: place.line,
                    is_end,
                    neighbour: neighbour(divergence.jobs[side], place.line, is_end).ok()?,
                }
            }
            _ => return None,
        });
    }
    Some(edits)
}

fn neighbour(job: &Job, line: u64, is_end: bool) -> Result<Neighbour> {
    let mut found = Neighbour::default();
    for step in job.steps()? {
        let (own_line, command) = match step? {
            Step::Move(step) => (step.line, None),
            Step::Command(command) if command.acts() => (command.line, Some(command.text())),
            Step::Command(_) => continue,
        };
        match command {
            _ if is_end && own_line <= line => {}
            _ if !is_end && own_line >= line => break,
            None => found.moves_between += 1,
            Some(_) if is_end => return Ok(Neighbour { command, ..found }),
            Some(_) => (found.command, found.moves_between) = (command, 0),
        }
    }
    Ok(found)
}

fn edited(steps: Steps, side: usize, edits: Vec<Edit>) -> Steps {
    steps.edited(move |step| {
        let (feed, text) = match &step {
            Step::Move(step) => (step.feed_mm_min, String::new()),
            Step::Command(command) => (0.0, command.text()),
        };
        for edit in &edits {
            match (edit, &mut *step) {
                (
                    Edit::Code {
                        side: own,
                        line,
                        said,
                        ..
                    },
                    Step::Command(it),
                ) if (*own, *line) == (side, it.line) && said.text == text => return false,
                _ if side == 1 => {}
                (Edit::Feed(feature, [before, after]), Step::Move(it))
                    if (it.feature, feed) == (*feature, *before) =>
                {
                    it.feed_mm_min = *after
                }
                (Edit::Flow { factor }, Step::Move(it)) if it.deposit && it.layer > 0 => {
                    it.e *= factor
                }
                (Edit::Command([before, after]), Step::Command(it)) if before.text == text => {
                    it.instruction = after.command.clone()
                }
                _ => {}
            }
        }
        true
    })
}

/// Finds the commands behind a difference of state, where no command is known to differ.
fn name_states(divergence: &mut Divergence) -> Result<()> {
    let (jobs, rules): ([&Job; 2], _) = (divergence.jobs, divergence.rules.for_state());
    let whole = &mut divergence.survey.whole;
    let is_told = whole.commands.tells_all(divergence.rules.mode);
    for mismatch in whole.mismatches.iter_mut().filter(|_| !is_told) {
        if let Cause::State {
            prints, commands, ..
        } = &mut mismatch.cause
        {
            let states = for_both(|side| {
                let mut pieces = pieces(jobs[side].steps()?, &rules);
                while pieces.state.print != prints[side] && pieces.fill(&mut Vec::new(), 1)? {}
                Ok(pieces.state)
            })?;
            *commands = State::differences([&states[0], &states[1]]);
        }
    }
    Ok(())
}
