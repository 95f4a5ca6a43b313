//! Layers from the height of deposition, for files that do not mark them.

use std::f64::consts::PI;

use nalgebra::{Point2, Vector2};

use crate::toolpath::step::{Course, Motion, Move};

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
            self.turn = climbs.then(|| Turn::starting(&Stroke::of(step), step.from.xy()));
            (self.height, self.drifting) = (Some(step.to.z), None);
            self.goes_by_restating = false;
            return Rise::Jump;
        };
        if let Some(turn) = &mut self.turn {
            self.height = Some(step.to.z);
            let stroke = Stroke::of(step);
            let swing_rad = turn.swing_into(&stroke);
            let next_start = match self.goes_by_restating {
                true => is_restated.then(|| step.from.xy()),
                false => turn.closes_at(&stroke, swing_rad),
            };
            if let Some(start) = next_start {
                *turn = Turn::starting(&stroke, start);
                return Rise::Turn;
            }
            turn.follow(&stroke, swing_rad);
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
            Some(turn) => {
                let stroke = Stroke::of(step);
                turn.follow(&stroke, turn.swing_into(&stroke));
            }
            None => self.drifting = Some(Turn::starting(&Stroke::of(step), step.from.xy())),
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
    fn starting(stroke: &Stroke, start: Point2<f64>) -> Self {
        let mut turn = Self {
            start,
            heading: stroke.headings[0],
            swing_rad: 0.0,
            farthest_mm: 0.0,
            rise_mm: 0.0,
            length_mm: 0.0,
            level_mm: 0.0,
        };
        turn.follow(stroke, turn.swing_into(stroke));
        turn
    }

    fn swing_into(&self, stroke: &Stroke) -> f64 {
        let next = &stroke.headings[0];
        self.swing_rad + self.heading.perp(next).atan2(self.heading.dot(next))
    }

    /// `swing_rad` is [`Self::swing_into`] the stroke.
    fn follow(&mut self, stroke: &Stroke, swing_rad: f64) {
        let (length, rise) = (stroke.length_mm, stroke.rise_mm);
        (self.swing_rad, self.heading) = (swing_rad + stroke.sweep_rad, stroke.headings[1]);
        let [middle, end] = stroke.passes.map(|point| (point - self.start).norm());
        self.farthest_mm = self.farthest_mm.max(middle).max(end);
        self.rise_mm += rise;
        self.length_mm += length;
        self.level_mm = if rise < LEVEL_MM {
            self.level_mm + length
        } else {
            0.0
        };
    }

    /// Where the next turn starts, if it does so with `stroke`.
    fn closes_at(&self, stroke: &Stroke, swing_rad: f64) -> Option<Point2<f64>> {
        let to_start = self.start - stroke.from;
        if swing_rad.abs() <= MIN_TURN_RAD || to_start.norm() >= self.farthest_mm / 2.0 {
            return None;
        }
        let ahead = stroke.headings[0].try_normalize(MIN_HEADING)?;
        let along = to_start.dot(&ahead);
        (along < stroke.length_mm / 2.0).then(|| stroke.from + ahead * along)
    }

    /// Rounding leaves short level stretches in a spiral; this one is too long for that.
    fn has_levelled_out(&self) -> bool {
        self.rise_mm * self.level_mm > MIN_STEP_MM * self.length_mm
    }
}

/// A move as seen from above.
struct Stroke {
    from: Point2<f64>,
    /// Its middle and its end.
    passes: [Point2<f64>; 2],
    /// At its start and at its end.
    headings: [Vector2<f64>; 2],
    sweep_rad: f64,
    length_mm: f64,
    rise_mm: f64,
}

impl Stroke {
    #[inline(always)]
    fn of(step: &Move) -> Self {
        let course = step.course();
        Self {
            from: step.from.xy(),
            passes: [course.at(0.5).xy(), course.at(1.0).xy()],
            headings: [heading(&course, 0.0), heading(&course, 1.0 - TANGENT_SPAN)],
            sweep_rad: match step.motion {
                Motion::Arc(arc) => arc.sweep_rad,
                _ => 0.0,
            },
            length_mm: step.length_mm(),
            rise_mm: (step.to.z - step.from.z).abs(),
        }
    }
}

#[inline(always)]
fn heading(course: &Course, t: f64) -> Vector2<f64> {
    (course.at(t + TANGENT_SPAN) - course.at(t)).xy()
}
