//! Walks two jobs side by side for as long as they agree.
//!
//! Where pieces are shorter than the tolerance, several strides are possible and only some lead on.
//! The walk takes the first, and backs up when it is stuck, so that such a choice is no false alarm.

use std::collections::{HashSet, VecDeque};

use super::stride::{Obstacle, STRIDES, Stance, Stride};
use super::track::Track;
use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::{Agreement, Place};
use crate::toolpath::compare::piece::{Kind, Piece};
use crate::toolpath::compare::rules::Rules;

/// How many strides can be taken back, at the least.
const HISTORY: usize = 1024;

/// How many dead ends are tried before the farthest counts as a difference.
const MAX_DEAD_ENDS: usize = 20_000;

pub struct Walk {
    pub tracks: [Track; 2],
    pub rules: Rules,
}

/// The farthest that a walk got, and what stopped it.
#[derive(Debug, Clone, Copy)]
pub struct Stuck {
    pub pieces: [usize; 2],
    pub obstacle: Obstacle,
    pub places: [Place; 2],
}

pub enum Outcome {
    Agreed(Agreement),
    Stuck(Stuck),
}

impl Walk {
    /// Walks from the start of these pieces to the end of both jobs, if it can.
    pub fn run(&mut self, pieces: [usize; 2]) -> Result<Outcome> {
        let progress = |pieces: [usize; 2]| pieces[0] + pieces[1];
        let mut history: VecDeque<(Stance, usize)> = VecDeque::new();
        let mut dead_ends = HashSet::new();
        let mut farthest: Option<Stuck> = None;
        let (mut stance, mut first_untried) = (Stance::before(pieces), 0);
        loop {
            self.load(stance.pieces)?;
            let pair = self.pair(stance.pieces);
            if at_end(pair) {
                let within_mm = stance.widest_squared.sqrt();
                return Ok(Outcome::Agreed(Agreement {
                    within_mm,
                    passed_over: Vec::new(),
                }));
            }
            let open = (first_untried..STRIDES.len()).find_map(|choice| {
                let next = STRIDES[choice].take(&stance, pair, &self.rules).ok()?;
                (farthest.is_none() || !dead_ends.contains(&key(&next))).then_some((next, choice))
            });
            if let Some((next, choice)) = open {
                history.push_back((stance, choice + 1));
                (stance, first_untried) = (next, 0);
                if history.len() == 2 * HISTORY {
                    history.drain(..HISTORY);
                    let kept = history[0].0.pieces;
                    if farthest.is_some_and(|stuck| progress(stuck.pieces) < progress(next.pieces))
                    {
                        (farthest, dead_ends) = (None, HashSet::new());
                    }
                    let needed = farthest.map_or(kept, |stuck| stuck.pieces);
                    self.forget_before([0, 1].map(|side| kept[side].min(needed[side])));
                }
                continue;
            }
            let stuck = match farthest {
                Some(stuck) if progress(stuck.pieces) >= progress(stance.pieces) => stuck,
                _ => self.stuck_at(&stance),
            };
            farthest = Some(stuck);
            dead_ends.insert(key(&stance));
            match history.pop_back() {
                Some(earlier) if dead_ends.len() < MAX_DEAD_ENDS => {
                    (stance, first_untried) = earlier;
                }
                _ => return Ok(Outcome::Stuck(stuck)),
            }
        }
    }

    /// Whether the jobs agree from these pieces on for a few moves, or to their ends.
    pub fn agrees_briefly(&mut self, pieces: [usize; 2]) -> Result<bool> {
        const MOVES: usize = 3;
        const MAX_STRIDES: usize = 64;
        let (mut stance, mut moves) = (Stance::before(pieces), 0);
        for _ in 0..MAX_STRIDES {
            self.load(stance.pieces)?;
            let pair = self.pair(stance.pieces);
            if moves == MOVES || at_end(pair) {
                break;
            }
            let take = |stride: &Stride| stride.take(&stance, pair, &self.rules).ok();
            let Some(next) = STRIDES.iter().find_map(take) else {
                return Ok(false);
            };
            let left = |side: usize| pair[side].length() * (1.0 - stance.done[side]);
            moves += usize::from(left(0).min(left(1)) > self.rules.reach_mm());
            stance = next;
        }
        Ok(true)
    }

    pub fn pair(&self, pieces: [usize; 2]) -> [&Piece; 2] {
        [&self.tracks[0][pieces[0]], &self.tracks[1][pieces[1]]]
    }

    pub fn forget_before(&mut self, pieces: [usize; 2]) {
        for (track, number) in self.tracks.iter_mut().zip(pieces) {
            track.forget_before(number);
        }
    }

    /// No stride passes the end of a job, so these pieces exist.
    fn load(&mut self, pieces: [usize; 2]) -> Result<()> {
        for (track, number) in self.tracks.iter_mut().zip(pieces) {
            track.load(number)?;
        }
        Ok(())
    }

    fn stuck_at(&self, stance: &Stance) -> Stuck {
        let pair = self.pair(stance.pieces);
        let obstacles = STRIDES.map(|stride| stride.take(stance, pair, &self.rules).err());
        let obstacle = obstacles.into_iter().flatten().reduce(|best, other| {
            if other.rank() > best.rank() {
                other
            } else {
                best
            }
        });
        let obstacle = obstacle.unwrap_or(Obstacle::Kinds);
        // Where one piece runs on past a corner, its counterpart is the piece before that corner.
        let places = [0, 1].map(|side| {
            let (done, other) = (stance.done[1 - side], pair[1 - side]);
            let overruns = matches!(obstacle, Obstacle::Apart { .. })
                && done > 0.0
                && other.length() * (1.0 - done) < pair[side].length();
            let earlier = self.tracks[side].before(stance.pieces[side]);
            Place::of(earlier.filter(|_| overruns).unwrap_or(pair[side]))
        });
        Stuck {
            pieces: stance.pieces,
            obstacle,
            places,
        }
    }
}

fn at_end(pair: [&Piece; 2]) -> bool {
    pair.iter().all(|piece| matches!(piece.kind, Kind::End))
}

fn key(stance: &Stance) -> ([usize; 2], [bool; 2]) {
    (stance.pieces, stance.done.map(|done| done > 0.0))
}
