//! A layer of one job, in 40 bytes a move.

pub mod tracer;

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};

use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::index::Path;
use crate::toolpath::posture::Posture;
use crate::toolpath::segment::Segment;
use crate::toolpath::step::{AxisSet, Feature, Instruction};

/// How many of the last manners a move may share.
const RECENT: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It shapes the part: a bead, a cut, or the plunge that drills a hole.
    Bead,
    Travel,
    /// It goes nowhere, as a retraction does.
    InPlace,
    /// The tool is somewhere else, as after homing.
    Jump,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Manner {
    pub role: Role,
    pub feature: Feature,
    pub feed_mm_min: f64,
    pub is_rapid: bool,
    /// As [`Piece::has_feed`](crate::toolpath::compare::piece::Piece::has_feed) has it.
    pub has_feed: bool,
    pub tool: u16,
    pub layer: u32,
    pub state: u64,
    plunges: bool,
}

impl Manner {
    /// In all but the number of its layer.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        let layer = other.layer;
        Self { layer, ..*self } == *other
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    to: Point3<f64>,
    e: f64,
    line: u32,
    manner: u32,
}

/// A command, and its text.
#[derive(Debug)]
pub struct Said {
    pub text: String,
    pub command: Arc<Instruction>,
}

pub struct Event<T> {
    /// The number of the move before it.
    pub after: usize,
    pub place: Place,
    pub what: T,
}

/// Moves are numbered from 1. Number 0 is a jump to where they start.
#[derive(Default)]
pub struct Trace {
    vertices: Vec<Vertex>,
    manners: Vec<Manner>,
    /// For each vertex, in degrees; or none, while all are zero.
    turns: Vec<Vector3<f64>>,
    /// For the vertices up to the last that has one.
    postures: Vec<Option<Arc<Posture>>>,
    pub commands: Vec<Event<Arc<Said>>>,
    /// Moves to a stated position from an unknown one.
    pub arrivals: Vec<Event<AxisSet>>,
    pub is_lifted: bool,
}

impl Trace {
    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    #[inline]
    pub fn segment(&self, number: usize) -> Segment {
        let from = self.vertices[number.saturating_sub(1)].to;
        Segment::new(from, self.vertices[number].to)
    }

    #[inline]
    pub fn manner(&self, number: usize) -> &Manner {
        &self.manners[self.vertices[number].manner as usize]
    }

    #[inline]
    pub fn role(&self, number: usize) -> Role {
        self.manner(number).role
    }

    /// As a layer does, and start and end code does not.
    pub fn ends_with_bead(&self) -> bool {
        self.role(self.len() - 1) == Role::Bead
    }

    /// Those from `first` on that have its manner.
    pub fn moves_alike(&self, first: usize) -> Range<usize> {
        let manner = self.vertices[first].manner;
        first
            ..first
                + self.vertices[first..]
                    .iter()
                    .take_while(|it| it.manner == manner)
                    .count()
    }

    pub fn select(&self, moves: Range<usize>, is_of_beads: bool) -> Selection<'_> {
        Selection {
            trace: self,
            moves,
            is_of_beads,
        }
    }

    #[inline]
    pub fn e(&self, number: usize) -> f64 {
        self.vertices[number].e
    }

    pub fn place(&self, number: usize) -> Place {
        Place {
            line: self.vertices[number].line.into(),
            layer: self.manner(number).layer,
        }
    }

    #[inline]
    pub fn posture(&self, number: usize) -> Option<&Posture> {
        self.postures.get(number)?.as_deref()
    }

    /// Of the last move.
    fn set_posture(&mut self, posture: Option<&Arc<Posture>>) {
        if let Some(posture) = posture {
            self.postures.resize(self.len() - 1, None);
            self.postures.push(Some(posture.clone()));
        }
    }

    pub fn has_turned(&self) -> bool {
        !self.turns.is_empty()
    }

    /// The rotary axes, a fraction `t` of the way along a move.
    pub fn turn_deg(&self, number: usize, t: f64) -> Vector3<f64> {
        match self.has_turned() {
            true => self.turns[number.saturating_sub(1)].lerp(&self.turns[number], t),
            false => Vector3::zeros(),
        }
    }

    /// Lifts what is still on the last layer's level by the first height, and the rest by the second.
    pub fn lift(&mut self, [last_mm, own_mm]: [f64; 2]) {
        self.is_lifted = true;
        let level = self.vertices[0].to.z;
        // The first layer may be reached in the start code already.
        let last_mm = if self.vertices.last().is_some_and(|it| it.to.z == level) {
            own_mm
        } else {
            last_mm
        };
        let is_before =
            |it: &&Vertex| it.to.z == level && self.manners[it.manner as usize].role != Role::Bead;
        let count = self.vertices.iter().take_while(is_before).count();
        for (number, vertex) in self.vertices.iter_mut().enumerate() {
            vertex.to.z += if number < count { last_mm } else { own_mm };
        }
    }

    /// One with no moves, at the start of this.
    pub fn emptied(&self) -> Self {
        let mut empty = Self::default();
        empty.push(self.vertices[0], *self.manner(0), self.turn_deg(0, 1.0));
        empty
    }

    #[inline]
    fn push(&mut self, mut vertex: Vertex, manner: Manner, turn_deg: Vector3<f64>) {
        let known = self
            .manners
            .iter()
            .rev()
            .take(RECENT)
            .position(|it| *it == manner);
        if known.is_none() {
            self.manners.push(manner);
        }
        vertex.manner = (self.manners.len() - 1 - known.unwrap_or(0)) as u32;
        if self.has_turned() || turn_deg != Vector3::zeros() {
            self.turns.resize(self.len(), Vector3::zeros());
            self.turns.push(turn_deg);
        }
        self.vertices.push(vertex);
    }

    /// Takes away all that follows move `last`.
    fn split_after(&mut self, last: usize) -> Self {
        let mut rest = Self {
            commands: later_events(&mut self.commands, last),
            arrivals: later_events(&mut self.arrivals, last),
            ..Self::default()
        };
        for number in last..self.len() {
            let mut manner = *self.manner(number);
            if number == last {
                manner.role = Role::Jump;
            }
            rest.push(self.vertices[number], manner, self.turn_deg(number, 1.0));
            rest.set_posture(self.postures.get(number).and_then(Option::as_ref));
        }
        self.vertices.truncate(last + 1);
        self.turns.truncate(last + 1);
        self.postures.truncate(last + 1);
        rest
    }

    /// A plunge that only reaches a cut is the way to it, wherever its seam is. Others make holes.
    fn sort_plunges(&mut self) {
        if !self.manners.iter().any(|manner| manner.plunges) {
            return;
        }
        let mut leads_to_cut = false;
        for number in (1..self.len()).rev() {
            let manner = *self.manner(number);
            if !manner.plunges {
                leads_to_cut = manner.role == Role::Bead;
            } else if !leads_to_cut {
                self.vertices[number].manner = self.manners.len() as u32;
                let (role, feature) = (Role::Bead, Feature::Unknown);
                self.manners.push(Manner {
                    role,
                    feature,
                    ..manner
                });
            }
        }
    }
}

fn later_events<T>(events: &mut Vec<Event<T>>, last: usize) -> Vec<Event<T>> {
    let mut later = events.split_off(events.partition_point(|it| it.after < last));
    later.iter_mut().for_each(|it| it.after -= last);
    later
}

/// Of some moves, the beads, or else the travel and what is done in place. Numbered from the first.
pub struct Selection<'a> {
    trace: &'a Trace,
    moves: Range<usize>,
    is_of_beads: bool,
}

impl Path for Selection<'_> {
    fn places(&self) -> usize {
        self.moves.len()
    }

    #[inline]
    fn segment(&self, number: usize) -> Option<Segment> {
        let number = Some(self.moves.start + number).filter(|it| *it < self.moves.end)?;
        let role = self.trace.role(number);
        let is_in = role != Role::Jump && (role == Role::Bead) == self.is_of_beads;
        is_in.then(|| self.trace.segment(number))
    }
}

/// Where two traces stand in their jobs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    /// How many that both jobs have came before.
    pub pairs_before: usize,
    /// Only one job has this layer, which is told as such.
    pub is_lone: bool,
    /// Only one job has this run, or the one before.
    pub is_by_lone_run: bool,
    /// Somewhere in the jobs.
    pub has_lone_layers: bool,
}
