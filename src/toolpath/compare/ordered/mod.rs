//! The comparisons in which order counts, `moves` and `path`. Memory does not grow with the jobs.

mod rejoin;
mod stride;
mod track;
mod walk;

use self::rejoin::Search;
pub use self::track::Track;
use self::walk::{Outcome, Stuck, Walk};
use super::mismatch::{Agreement, Cause, Mismatch};
use super::rules::{Mode, Rules};
use crate::base::problem::Result;
use crate::toolpath::index::SpatialIndex;
use crate::toolpath::stream::Steps;

pub fn agree(jobs: [Steps; 2], rules: &Rules) -> Result<Option<Agreement>> {
    let jobs = jobs.map(|steps| Track::new(steps, rules));
    Ok(match start(jobs, rules).run([0, 0])? {
        Outcome::Agreed(agreement) => Some(agreement),
        Outcome::Stuck(_) => None,
    })
}

/// One for each stretch in which the jobs disagree.
pub fn mismatches(
    jobs: [Track; 2],
    rules: &Rules,
) -> impl Iterator<Item = Result<Mismatch>> + use<> {
    let (mut walk, mut from) = (start(jobs, rules), [0, 0]);
    let mut next = move || {
        let Outcome::Stuck(stuck) = walk.run(from)? else {
            return Ok(None);
        };
        let mismatch;
        (mismatch, from) = get_past(&mut walk, stuck)?;
        walk.forget_before(from);
        Ok(Some(mismatch))
    };
    std::iter::from_fn(move || next().transpose())
}

fn start(tracks: [Track; 2], rules: &Rules) -> Walk {
    Walk {
        tracks,
        rules: rules.clone(),
    }
}

/// Describes the stretch that starts at `stuck`, and gives the pieces that follow it.
fn get_past(walk: &mut Walk, stuck: Stuck) -> Result<(Mismatch, [usize; 2])> {
    let mut cause = stuck.obstacle.cause(walk.pair(stuck.pieces), &walk.rules);
    let mut from = stuck.pieces;
    let end = loop {
        match rejoin::search(walk, from)? {
            Search::Found(end) => break end,
            Search::MoveOn(next) => from = next,
        }
        walk.forget_before(from);
    };
    match &mut cause {
        &mut Cause::Position { mm } if walk.rules.mode == Mode::Moves => {
            cause = Cause::Moves { mm }
        }
        &mut Cause::Position { mm } if from == stuck.pieces => {
            cause = match widest_gap(walk, from, end) {
                Some(mm) => Cause::Position { mm },
                None => Cause::Route { mm },
            };
        }
        // One job has got to a command, and the other is still on its way there.
        Cause::Commands(commands @ ([Some(_), None] | [None, Some(_)]))
            if from == stuck.pieces && have_same_commands(walk, from, end) =>
        {
            let text = commands[0].take().or(commands[1].take());
            cause = match widest_gap(walk, from, end) {
                Some(mm) => Cause::Position { mm },
                None => Cause::Commands([text.clone(), text]),
            };
        }
        // A command that is put in or left out pushes the next one against it.
        Cause::Commands(commands) if from == stuck.pieces => {
            for side in 0..2 {
                if end[side] == from[side] && commands[1 - side].is_some() {
                    commands[side] = None;
                }
            }
        }
        _ => {}
    }
    Ok((Mismatch::at(stuck.places, cause), end))
}

fn have_same_commands(walk: &Walk, from: [usize; 2], end: [usize; 2]) -> bool {
    let [before, after] = [0, 1].map(|side| {
        (from[side]..end[side]).filter_map(move |n| walk.tracks[side][n].command_text())
    });
    before.eq(after)
}

/// How far the two stretches are from each other, unless they cover the same ground.
fn widest_gap(walk: &Walk, from: [usize; 2], end: [usize; 2]) -> Option<f64> {
    let stretches = [0, 1].map(|side| {
        let track = &walk.tracks[side];
        let mut segments: Vec<_> = (from[side]..=end[side])
            .map(|n| track[n].segment())
            .collect();
        if let Some(next) = segments.last_mut() {
            next.to = next.from;
        }
        segments
    });
    // The walk may have stopped part of the way along one piece. What is behind it agreed.
    let starts = [0, 1].map(|side| stretches[side][0]);
    let mut widest = None;
    for side in 0..2 {
        let index = SpatialIndex::numbered(stretches[1 - side].iter().copied());
        for (number, mut segment) in stretches[side].iter().copied().enumerate() {
            let other_start = starts[1 - side].from;
            if number == 0 && segment.distance_to(&other_start) <= walk.rules.reach_mm() {
                segment.from = other_start;
            }
            let farthest = index.farthest(&segment, widest.unwrap_or(walk.rules.reach_mm()));
            widest = farthest.map(|farthest| farthest.distance_mm).or(widest);
        }
    }
    widest
}
