//! A step as comparisons see it.

use std::sync::Arc;

use nalgebra::{Point3, Vector6};

use super::departure::{Departure, Stretches};
use super::rules::{ROUNDING, Rules};
use crate::toolpath::posture::Posture;
use crate::toolpath::segment::Segment;
use crate::toolpath::step::{AxisSet, Feature, Instruction, Loss, Move};

/// X, Y, Z, then A, B, C scaled by `Rules::mm_per_deg`.
pub type Axes = Vector6<f64>;

#[derive(Debug, Clone)]
pub struct Piece {
    pub kind: Kind,
    pub from: Axes,
    pub to: Axes,
    pub e: f64,
    /// Extrusion per mm around here.
    pub flow: f64,
    pub feed_mm_min: f64,
    pub line: u64,
    pub layer: u32,
    pub tool: u16,
    pub feature: Feature,
    pub deposit: bool,
    pub plunges: bool,
    /// As a move's. For an arrival, those of them that were unknown.
    pub named: AxisSet,
    /// The axes that are unknown where it starts.
    pub unknown: AxisSet,
    /// For the first bead or plunge since a command made them so: a hash of its name, and its loss.
    pub resumes_after: Option<(u16, Loss)>,
    /// The `State::print` of what the mode counts. Zero where order counts.
    pub state: u64,
    pub posture: Option<Arc<Posture>>,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Rapid,
    Linear,
    /// Only under `moves`. Otherwise an arc is cut into linear pieces.
    Arc(Box<Move>),
    Home,
    Command(Arc<Instruction>),
    /// Marks a move that names an unknown axis. It may go far though it seems to go nowhere, and
    /// cannot be left out or cut.
    Arrival {
        is_rapid: bool,
    },
    /// The last piece of every job.
    End,
}

impl Piece {
    pub fn at(&self, t: f64) -> Axes {
        self.from + (self.to - self.from) * t
    }

    /// Rotary axes included.
    pub fn length(&self) -> f64 {
        match &self.kind {
            Kind::Arc(arc) => arc.length_mm().max((self.to - self.from).norm()),
            _ => (self.to - self.from).norm(),
        }
    }

    pub fn segment(&self) -> Segment {
        Segment::new(position(&self.from), position(&self.to))
    }

    /// Through the rotary axes too.
    pub fn full_segment(&self) -> Segment<6> {
        Segment::new(self.from.into(), self.to.into())
    }

    /// One that goes nowhere, on the same line.
    pub fn standing_at(&self, at: Axes, kind: Kind) -> Self {
        Self {
            kind,
            from: at,
            to: at,
            e: 0.0,
            flow: 0.0,
            feed_mm_min: 0.0,
            feature: Feature::Unknown,
            deposit: false,
            plunges: false,
            named: AxisSet::NONE,
            resumes_after: None,
            posture: None,
            ..*self
        }
    }

    pub fn arrival(&self, named: AxisSet, at: Axes) -> Self {
        let is_rapid = self.is_rapid();
        Self {
            named,
            feed_mm_min: self.feed_mm_min,
            posture: self
                .posture
                .as_ref()
                .map(|it| it.part([f64::from(!self.deposit); 2])),
            ..self.standing_at(at, Kind::Arrival { is_rapid })
        }
    }

    pub fn command_text(&self) -> Option<String> {
        match &self.kind {
            Kind::Command(command) => Some(command.text()),
            _ => None,
        }
    }

    pub fn is_rapid(&self) -> bool {
        matches!(self.kind, Kind::Rapid | Kind::Arrival { is_rapid: true })
    }

    pub fn has_feed_of(&self, other: &Self, rules: &Rules) -> bool {
        let (own, others) = (self.feed_mm_min, other.feed_mm_min);
        let allowed = rules.tolerance.feed * own.max(others) + ROUNDING;
        rules.ignore.feed
            || self.is_rapid() == other.is_rapid() && (own - others).abs() <= allowed
            || !(self.has_feed(rules) && other.has_feed(rules))
    }

    /// Whether its feed says how fast it goes, in a way that can be held against another's.
    pub fn has_feed(&self, rules: &Rules) -> bool {
        self.posture.as_ref().is_none_or(|it| it.has_feed())
            && !(rules.is_across && self.is_rapid())
    }

    /// The first way in which these parts of two pieces differ in posture.
    #[inline]
    pub fn departure(
        pair: [&Self; 2],
        spans: [[f64; 2]; 2],
        has_start: bool,
        rules: &Rules,
    ) -> Option<Departure> {
        let postures = [pair[0].posture.as_deref()?, pair[1].posture.as_deref()?];
        let stretches = Stretches {
            postures,
            spans,
            has_start,
            at: position(&pair[1].at(spans[1][1])),
        };
        stretches.departures(rules).into_iter().next()
    }

    pub fn is_joint(&self) -> bool {
        self.posture.as_ref().is_some_and(|it| it.is_joint())
    }

    /// Whether X, Y or Z changes.
    pub fn goes_somewhere(&self) -> bool {
        position(&self.from) != position(&self.to)
    }

    /// Whether it is part of the curve, and so may be cut anywhere.
    pub fn is_motion(&self) -> bool {
        matches!(self.kind, Kind::Rapid | Kind::Linear | Kind::Arc(_))
    }
}

pub fn position(axes: &Axes) -> Point3<f64> {
    Point3::new(axes.x, axes.y, axes.z)
}
