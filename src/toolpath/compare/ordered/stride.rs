//! One stride along two curves at once.
//!
//! Two points walk forward, one on each curve. A stride ends at a vertex of one curve or of both, so
//! both points move in straight lines. If they are within the tolerance before and after it, they
//! are so all the way: nothing can hide between vertices.

use nalgebra::Point3;

use crate::toolpath::compare::departure::Stretches;
use crate::toolpath::compare::flow::Balance;
use crate::toolpath::compare::mismatch::{Cause, StepKind};
use crate::toolpath::compare::piece::{Axes, Kind, Piece, position};
use crate::toolpath::compare::rules::{Mode, ROUNDING, Rules};
use crate::toolpath::posture::Posture;
use crate::toolpath::step::{AxisSet, Motion, Move};

/// The gap between two arcs is as smooth as they are: a sample every 0.1 rad is good to 0.2%.
const SAMPLES_PER_RAD: f64 = 10.0;
/// A short arc's gap may still peak between its ends.
const MIN_SAMPLES: f64 = 8.0;
/// Only a helix of thousands of turns reaches it.
const MAX_SAMPLES: f64 = 1e6;

/// Where the two points are.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stance {
    pub pieces: [usize; 2],
    /// How much of each piece is behind.
    pub done: [f64; 2],
    /// The square of the widest gap so far.
    pub widest_squared: f64,
    extrusion: Balance,
    /// How far feed or deposition have disagreed of late. They may change a tolerance apart.
    slip_mm: f64,
}

impl Stance {
    pub fn before(pieces: [usize; 2]) -> Self {
        Self {
            pieces,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stride {
    /// To the end of both pieces.
    Both,
    /// To the end of this side's piece, and to the nearest point of the other's.
    One(usize),
}

pub const STRIDES: [Stride; 3] = [Stride::Both, Stride::One(0), Stride::One(1)];

/// Why a stride cannot be taken. Plain data, since most are tried in vain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    Kinds,
    Apart {
        mm: f64,
    },
    Turned {
        deg: f64,
    },
    /// On these parts of the two pieces.
    Posture {
        spans: [[f64; 2]; 2],
    },
    Deposit,
    Feed,
    Extrusion {
        e: [f64; 2],
    },
}

impl Stride {
    pub fn take(self, from: &Stance, pair: [&Piece; 2], rules: &Rules) -> Result<Stance, Obstacle> {
        let mut to = *from;
        match self {
            Self::Both => {
                if !alike(pair, rules.mode) {
                    return Err(Obstacle::Kinds);
                }
                to.widen(within_reach(&pair[0].to, &pair[1].to, rules)?);
                if matches!(pair[0].kind, Kind::Arrival { .. })
                    && !pair[0].has_feed_of(pair[1], rules)
                {
                    return Err(Obstacle::Feed);
                }
                if let [Kind::Arc(a), Kind::Arc(b)] = pair.map(|piece| &piece.kind) {
                    to.widen(arcs_within_reach(a, b, rules)?);
                }
                to.done = [1.0; 2];
            }
            Self::One(side) => {
                let (own, other) = (pair[side], pair[1 - side]);
                let is_idle = || own.length() <= ROUNDING && own.e == 0.0;
                if !own.is_motion() || (rules.mode == Mode::Moves && !is_idle()) {
                    return Err(Obstacle::Kinds);
                }
                if other.is_motion() && rules.mode != Mode::Moves {
                    let e_left = own.e * (1.0 - from.done[side]);
                    to.done[1 - side] = nearest(other, from.done[1 - side], own, e_left);
                }
                to.widen(within_reach(&own.to, &other.at(to.done[1 - side]), rules)?);
                to.done[side] = 1.0;
            }
        }
        let shares = [0, 1].map(|side| to.done[side] - from.done[side]);
        to.weigh(pair, shares, rules)?;
        let spans = [0, 1].map(|side| [from.done[side], to.done[side]]);
        if pair.iter().any(|it| it.posture.is_some()) {
            keep_posture(pair, spans, rules)?;
        }
        for side in 0..2 {
            if self != Self::One(1 - side) {
                to.pieces[side] += 1;
                to.done[side] = 0.0;
            }
        }
        Ok(to)
    }
}

impl Stance {
    fn widen(&mut self, squared: f64) {
        self.widest_squared = self.widest_squared.max(squared);
    }

    /// Compares what happens along these `shares` of the two pieces.
    fn weigh(
        &mut self,
        pair: [&Piece; 2],
        shares: [f64; 2],
        rules: &Rules,
    ) -> Result<(), Obstacle> {
        let [a, b] = pair;
        let e = [a.e * shares[0], b.e * shares[1]];
        let (same_deposit, same_feed) = (a.deposit == b.deposit, a.has_feed_of(b, rules));
        if !(same_deposit && same_feed) || self.slip_mm > 0.0 {
            let length = (a.length() * shares[0]).max(b.length() * shares[1]);
            // The feed of a retraction on the spot is that of the filament.
            let fed = length.max(e[0].abs().min(e[1].abs()));
            let allowed = match rules.mode {
                Mode::Moves => ROUNDING,
                _ => rules.reach_mm(),
            };
            self.slip_mm = match (same_deposit, same_feed) {
                (true, true) => (self.slip_mm - length).max(0.0),
                (false, true) => self.slip_mm + length,
                (_, false) => self.slip_mm + fed,
            };
            if self.slip_mm > allowed {
                return Err(match (a.is_motion() && b.is_motion(), same_deposit) {
                    (false, _) => Obstacle::Kinds,
                    (true, false) => Obstacle::Deposit,
                    (true, true) => Obstacle::Feed,
                });
            }
        }
        match self.extrusion.add(e, a.flow.max(b.flow), rules) {
            true => Ok(()),
            false if a.is_motion() && b.is_motion() => Err(Obstacle::Extrusion { e }),
            false => Err(Obstacle::Kinds),
        }
    }
}

#[inline(never)]
fn keep_posture(pair: [&Piece; 2], spans: [[f64; 2]; 2], rules: &Rules) -> Result<(), Obstacle> {
    // A command has no posture to hold a turn on the spot against.
    let turns_alone = |side: usize| {
        pair[1 - side].posture.is_none()
            && pair[side]
                .posture
                .as_ref()
                .is_some_and(|it| turns(it, spans[side], rules))
    };
    if turns_alone(0) || turns_alone(1) {
        return Err(Obstacle::Kinds);
    }
    // A move that has no length to weigh its feed by still takes its time.
    let turns_on_the_spot = |side: usize| {
        let posture = pair[side].posture.as_ref();
        pair[side].length() <= rules.reach_mm()
            && posture.is_some_and(|it| turns(it, spans[side], rules))
    };
    match Piece::departure(pair, spans, false, rules) {
        Some(_) => Err(Obstacle::Posture { spans }),
        None if !pair[0].has_feed_of(pair[1], rules) && (0..2).all(turns_on_the_spot) => {
            Err(Obstacle::Feed)
        }
        None => Ok(()),
    }
}

/// Whether a part of a move ends in another posture than it starts in.
fn turns(posture: &Posture, span: [f64; 2], rules: &Rules) -> bool {
    let stretches = Stretches {
        postures: [posture; 2],
        spans: span.map(|t| [t; 2]),
        has_start: false,
        at: Point3::origin(),
    };
    !stretches.departures(rules).is_empty()
}

fn alike([a, b]: [&Piece; 2], mode: Mode) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Command(a), Kind::Command(b)) => a.name == b.name && a.arguments == b.arguments,
        (Kind::Arrival { .. }, Kind::Arrival { .. }) => a.named == b.named,
        (Kind::Rapid, Kind::Linear) | (Kind::Linear, Kind::Rapid) => mode != Mode::Moves,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// Gives the square of the gap.
fn within_reach(a: &Axes, b: &Axes, rules: &Rules) -> Result<f64, Obstacle> {
    let (gap, reach) = (a - b, rules.reach_mm());
    let squared = position(&gap).coords.norm_squared();
    let turn = gap.w.abs().max(gap.a.abs()).max(gap.b.abs());
    match (squared <= reach * reach, turn <= reach) {
        (true, true) => Ok(squared),
        (false, _) => Err(Obstacle::Apart { mm: squared.sqrt() }),
        (true, false) => Err(Obstacle::Turned {
            deg: turn / rules.mm_per_deg(),
        }),
    }
}

fn arcs_within_reach(a: &Move, b: &Move, rules: &Rules) -> Result<f64, Obstacle> {
    if a.motion == b.motion && a.from == b.from && a.to == b.to && a.posture.is_none() {
        return Ok(0.0);
    }
    let sweep = |step: &Move| match step.motion {
        Motion::Arc(arc) => arc.sweep_rad.abs(),
        _ => 0.0,
    };
    let samples = (sweep(a).max(sweep(b)) * SAMPLES_PER_RAD).clamp(MIN_SAMPLES, MAX_SAMPLES) as u32;
    let fractions = (1..samples).map(|n| f64::from(n) / f64::from(samples));
    let gaps = fractions.map(|t| (a.point_at(t) - b.point_at(t)).norm());
    match gaps.fold(0.0, f64::max) {
        mm if mm <= rules.reach_mm() => Ok(mm * mm),
        mm => Err(Obstacle::Apart { mm }),
    }
}

/// How far along `piece`, and no less than `done`, the end of `target` is.
fn nearest(piece: &Piece, done: f64, target: &Piece, e_left: f64) -> f64 {
    let along = piece.to - piece.from;
    let squared = along.norm_squared();
    let t = if squared > 0.0 {
        (target.to - piece.from).dot(&along) / squared
    } else if piece.e != 0.0 && target.from == target.to {
        done + e_left / piece.e
    } else {
        turned_share(piece, target).unwrap_or(done)
    };
    t.max(done).min(1.0)
}

/// How much of a turn on the spot takes the tool as far as `target` does.
fn turned_share(piece: &Piece, target: &Piece) -> Option<f64> {
    let [from, to] = piece.posture.as_ref()?.attitudes;
    let whole = from.angle_to(to).filter(|it| *it > 0.0)?;
    Some(from.angle_to(target.posture.as_ref()?.attitude_at(1.0))? / whole)
}

impl Obstacle {
    /// Of all that block the way from one stance, the highest says the most: by kind, then the nearest miss.
    pub fn rank(self) -> (u8, f64) {
        match self {
            Self::Kinds => (0, 0.0),
            Self::Apart { mm } => (1, -mm),
            Self::Turned { deg } => (2, -deg),
            Self::Posture { .. } => (2, 0.0),
            Self::Extrusion { .. } => (3, 0.0),
            Self::Feed => (4, 0.0),
            Self::Deposit => (5, 0.0),
        }
    }

    pub fn cause(self, pair: [&Piece; 2], rules: &Rules) -> Cause {
        let commands = pair.map(Piece::command_text);
        let steps = pair.map(StepKind::of);
        let one_curve = pair.iter().all(|piece| piece.is_motion());
        let arrivals = pair.map(|piece| match piece.kind {
            Kind::Arrival { .. } => piece.named,
            _ => AxisSet::NONE,
        });
        // One job has arrived, and the other is on its way to another place.
        let overruns = |side: usize| {
            pair[side].is_motion()
                && pair[side].unknown.within(pair[side].named) == arrivals[1 - side]
        };
        match self {
            _ if commands.iter().any(Option::is_some) => Cause::Commands(commands),
            Self::Apart { mm } if arrivals[0] != arrivals[1] && (overruns(0) || overruns(1)) => {
                Cause::Position { mm }
            }
            _ if arrivals[0] != arrivals[1] => Cause::Arrival(arrivals),
            _ if steps[0] != steps[1] && !one_curve => Cause::Steps(steps),
            Self::Kinds => Cause::Steps(steps),
            Self::Feed if steps[0] != steps[1] => Cause::Steps(steps),
            Self::Apart { mm } => Cause::Position { mm },
            Self::Turned { deg } => Cause::Rotary { deg },
            Self::Posture { spans } => Piece::departure(pair, spans, false, rules)
                .map_or(Cause::Steps(steps), Cause::Posture),
            Self::Deposit => Cause::Deposit {
                side: usize::from(pair[1].deposit),
            },
            Self::Feed => Cause::Feed {
                mm_min: pair.map(|piece| piece.feed_mm_min),
            },
            Self::Extrusion { e } => Cause::Extrusion { e },
        }
    }
}
