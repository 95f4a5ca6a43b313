//! Layers from the height of deposition, for files that do not mark them.

use std::f64::consts::PI;

use nalgebra::{Point2, Vector2};

use crate::toolpath::step::{Motion, Move};

/// A move with less in the plane goes straight up or down, and heads nowhere.
const MIN_HEADING: f64 = 1e-12;
/// Above the noise that comparisons allow by default, and below the thinnest layers in use.
pub const MIN_STEP_MM: f64 = 0.015;
/// A change of height below this is rounding.
const LEVEL_MM: f64 = 1e-4;
/// A path that has swung this far has gone round, though its last corner may be still to come.
const MIN_TURN_RAD: f64 = 1.6 * PI;
/// The part of a move over which its heading is taken, short enough to be an arc's tangent.
const TANGENT_SPAN: f64 = 1e-3;

/// How a depositing move stands to the layer so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rise {
    Same,
    /// Noise, or the start of a spiral.
    Undecided,
    /// A new layer, at a height reached without depositing.
    Jump,
    /// A new turn of a spiral, from the first undecided move on.
    Turn,
}

#[derive(Default)]
pub struct Heights {
    /// The height of the layer, or how far the spiral has come.
    height: Option<f64>,
    turn: Option<Turn>,
    /// The undecided moves, as the turn that they may prove to start.
    drifting: Option<Turn>,
    /// Slic3r restates the height before each turn. Where a file does, that is surer than geometry.
    is_restated: bool,
    goes_by_restating: bool,
}

impl Heights {
    /// Takes each move that does not deposit.
    pub fn observe_pause(&mut self, step: &Move) {
        self.is_restated |= step.from == step.to && step.e == 0.0;
    }

    /// Takes each move that deposits.
    pub fn observe(&mut self, step: &Move) -> Rise {
        let is_restated = std::mem::take(&mut self.is_restated);
        let is_near = |height: &f64| (step.from.z - height).abs() <= MIN_STEP_MM;
        let Some(height) = self.height.filter(is_near) else {
            let climbs = (step.to.z - step.from.z).abs() > MIN_STEP_MM;
            self.turn = climbs.then(|| Turn::starting(step, step.from.xy()));
            (self.height, self.drifting) = (Some(step.to.z), None);
            self.goes_by_restating = false;
            return Rise::Jump;
        };
        if let Some(turn) = &mut self.turn {
            self.height = Some(step.to.z);
            let next_start = match self.goes_by_restating {
                true => is_restated.then(|| step.from.xy()),
                false => turn.closes_at(step),
            };
            if let Some(start) = next_start {
                *turn = Turn::starting(step, start);
                return Rise::Turn;
            }
            turn.follow(step);
            if turn.has_levelled_out() {
                self.turn = None;
            }
            return Rise::Same;
        }
        if self.drifting.is_none() {
            self.goes_by_restating = is_restated;
        }
        let drift = (step.to.z - height).abs();
        if drift < LEVEL_MM {
            self.drifting = None;
            return Rise::Same;
        }
        match &mut self.drifting {
            Some(turn) => turn.follow(step),
            None => self.drifting = Some(Turn::starting(step, step.from.xy())),
        }
        if drift < MIN_STEP_MM {
            return Rise::Undecided;
        }
        (self.turn, self.height) = (self.drifting.take(), Some(step.to.z));
        Rise::Turn
    }
}

/// One turn of a spiral. It is over when the path has swung round and passes its start again.
struct Turn {
    start: Point2<f64>,
    heading: Vector2<f64>,
    swing_rad: f64,
    farthest_mm: f64,
    rise_mm: f64,
    length_mm: f64,
    /// Since the height last changed.
    level_mm: f64,
}

impl Turn {
    fn starting(step: &Move, start: Point2<f64>) -> Self {
        let mut turn = Self {
            start,
            heading: heading(step, 0.0),
            swing_rad: 0.0,
            farthest_mm: 0.0,
            rise_mm: 0.0,
            length_mm: 0.0,
            level_mm: 0.0,
        };
        turn.follow(step);
        turn
    }

    fn swing_into(&self, step: &Move) -> f64 {
        let next = heading(step, 0.0);
        self.swing_rad + self.heading.perp(&next).atan2(self.heading.dot(&next))
    }

    fn follow(&mut self, step: &Move) {
        let (length, rise) = (step.length_mm(), (step.to.z - step.from.z).abs());
        self.swing_rad = self.swing_into(step);
        if let Motion::Arc(arc) = step.motion {
            self.swing_rad += arc.sweep_rad;
        }
        self.heading = heading(step, 1.0 - TANGENT_SPAN);
        let away = |t| (step.point_at(t).xy() - self.start).norm();
        self.farthest_mm = self.farthest_mm.max(away(0.5)).max(away(1.0));
        self.rise_mm += rise;
        self.length_mm += length;
        self.level_mm = if rise < LEVEL_MM {
            self.level_mm + length
        } else {
            0.0
        };
    }

    /// Where the next turn starts, if it does so with `step`.
    fn closes_at(&self, step: &Move) -> Option<Point2<f64>> {
        let (from, ahead) = (
            step.from.xy(),
            heading(step, 0.0).try_normalize(MIN_HEADING)?,
        );
        let along = (self.start - from).dot(&ahead);
        let is_near = (self.start - from).norm() < self.farthest_mm / 2.0;
        (self.swing_into(step).abs() > MIN_TURN_RAD && is_near && along < step.length_mm() / 2.0)
            .then(|| from + ahead * along)
    }

    /// Rounding leaves short level stretches in a spiral; this one is too long for that.
    fn has_levelled_out(&self) -> bool {
        self.rise_mm * self.level_mm > MIN_STEP_MM * self.length_mm
    }
}

fn heading(step: &Move, t: f64) -> Vector2<f64> {
    (step.point_at(t + TANGENT_SPAN) - step.point_at(t)).xy()
}
