//! A layer of one job, in 40 bytes a move.
//!
//! Files differ in where they mark a layer's start, so a trace ends with its layer's last bead, and
//! what follows belongs to the next. The start code and the end code are traces of their own.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};

use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::compare::piece::{Axes, Kind, Piece, position};
use crate::toolpath::compare::pieces::{Pieces, pieces};
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::compare::shape::Ledger;
use crate::toolpath::index::Path;
use crate::toolpath::segment::Segment;
use crate::toolpath::step::{AxisSet, Command, CommandRole, Feature, Loss};
use crate::toolpath::stream::Steps;

/// The most moves and commands in a trace. A longer layer comes in parts.
pub const MAX_STEPS: usize = 2_000_000;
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
    pub command: Command,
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
        }
        self.vertices.truncate(last + 1);
        self.turns.truncate(last + 1);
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

/// Where a trace ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Until {
    FirstBead,
    /// By its place in the job's profile.
    LastBeadOf(usize),
    End,
}

/// Cuts a job into traces.
pub struct Tracer {
    pieces: Pieces,
    rules: Rules,
    /// With no deposition to go by, every feed move shapes the part.
    is_cutting: bool,
    /// What `beads` and `shape` count off the beads.
    ledger: Option<Ledger>,
    trace: Trace,
    last_bead: usize,
    /// It ended the last trace.
    held: Option<Piece>,
    /// The place in the profile of the last move's run, and its layer.
    run: Option<(usize, u32)>,
    said: HashMap<String, Arc<Said>>,
}

impl Tracer {
    pub fn new(steps: Steps, rules: &Rules, is_cutting: bool) -> Self {
        let cutting = rules.for_state();
        Self {
            pieces: pieces(steps, &cutting),
            ledger: (!rules.mode.keeps_order()).then(Ledger::default),
            rules: cutting,
            is_cutting,
            trace: Trace::default(),
            last_bead: 0,
            held: None,
            run: None,
            said: HashMap::new(),
        }
    }

    pub fn into_ledger(self) -> Option<Ledger> {
        self.ledger.map(|ledger| ledger.close(&self.rules))
    }

    /// The next trace, of about `expected` moves, and whether it gets as far as `until`.
    pub fn next(&mut self, until: Until, expected: usize) -> Result<(Trace, bool)> {
        self.trace.vertices.reserve(expected.min(MAX_STEPS));
        self.said.clear();
        let mut is_whole = true;
        while let Some(piece) = self.next_piece()? {
            let role = self.role(&piece);
            if self.trace.len() == 0 {
                self.push(&piece, &piece.from, Role::Jump);
            }
            let is_over = match until {
                Until::FirstBead => role == Some(Role::Bead),
                Until::LastBeadOf(place) => self.run.is_some_and(|run| run.0 > place),
                Until::End => false,
            };
            if is_over || self.trace.len() + self.trace.commands.len() > MAX_STEPS {
                (self.held, is_whole) = (Some(piece), is_over);
                break;
            }
            self.add(piece, role);
        }
        let last = self.trace.len().saturating_sub(1);
        let mut rest = match until {
            Until::LastBeadOf(_) if is_whole => self.trace.split_after(self.last_bead),
            // The commands after the last move stay with it.
            _ => {
                let events = (
                    std::mem::take(&mut self.trace.commands),
                    std::mem::take(&mut self.trace.arrivals),
                );
                let rest = self.trace.split_after(last);
                (self.trace.commands, self.trace.arrivals) = events;
                rest
            }
        };
        std::mem::swap(&mut self.trace, &mut rest);
        self.last_bead = 0;
        rest.sort_plunges();
        Ok((rest, is_whole))
    }

    #[inline]
    fn next_piece(&mut self) -> Result<Option<Piece>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let Some(piece) = self.pieces.next().transpose()? else {
            return Ok(None);
        };
        if let Some(ledger) = &mut self.ledger {
            ledger.observe(&piece, &self.rules)?;
        }
        let is_move = piece.is_motion() || matches!(piece.kind, Kind::Home);
        if is_move && self.run.is_none_or(|run| run.1 != piece.layer) {
            self.run = Some((self.run.map_or(0, |run| run.0 + 1), piece.layer));
        }
        Ok(Some(piece))
    }

    /// `None` for what is no motion, or does nothing.
    #[inline]
    fn role(&self, piece: &Piece) -> Option<Role> {
        if !piece.is_motion() {
            None
        } else if !piece.goes_somewhere() {
            (piece.e != 0.0 || piece.from != piece.to).then_some(Role::InPlace)
        } else if piece.deposit || self.is_cutting && !piece.is_rapid() {
            Some(Role::Bead)
        } else {
            Some(Role::Travel)
        }
    }

    #[inline]
    fn add(&mut self, piece: Piece, role: Option<Role>) {
        let (after, place) = (self.trace.len() - 1, Place::of(&piece));
        match (role, piece.kind.clone()) {
            (Some(role), _) => self.add_move(&piece, role),
            (_, Kind::Command(command)) => self.add_command(*command),
            (_, Kind::Home)
                if self
                    .trace
                    .commands
                    .last()
                    .is_some_and(|it| it.place == place) => {}
            (_, Kind::Home) => self.add_command(Command {
                line: piece.line,
                layer: piece.layer,
                name: "(homing)".into(),
                arguments: String::new(),
                role: CommandRole::Geometry,
                sets: Vec::new(),
                loses: Loss::Position,
            }),
            (_, Kind::Arrival { .. }) => {
                let what = piece.named;
                self.trace.arrivals.push(Event { after, place, what });
            }
            _ => {}
        }
    }

    #[inline]
    fn add_move(&mut self, piece: &Piece, role: Role) {
        let last = self.trace.len() - 1;
        if self.trace.vertices[last].to != position(&piece.from) {
            self.push(piece, &piece.from, Role::Jump);
        } else if role == Role::InPlace && self.goes_on_with(last, piece) {
            return self.trace.vertices[last].e += piece.e;
        }
        self.push(piece, &piece.to, role);
        if role == Role::Bead {
            self.last_bead = self.trace.len() - 1;
        }
    }

    /// Whether one retraction, or its undoing, is written as two.
    fn goes_on_with(&self, last: usize, piece: &Piece) -> bool {
        let (trace, manner) = (&self.trace, self.trace.manner(last));
        (manner.role, manner.feed_mm_min) == (Role::InPlace, piece.feed_mm_min)
            && piece.from == piece.to
            && trace.e(last) * piece.e > 0.0
            && trace.commands.last().is_none_or(|it| it.after < last)
    }

    #[inline]
    fn push(&mut self, piece: &Piece, to: &Axes, role: Role) {
        let vertex = Vertex {
            to: position(to),
            e: if role == Role::Jump { 0.0 } else { piece.e },
            line: piece.line.try_into().unwrap_or(u32::MAX),
            manner: 0,
        };
        let manner = Manner {
            role,
            feature: match (role, piece.deposit) {
                (Role::Bead, true) => piece.feature,
                (Role::Bead, false) => Feature::Unknown,
                _ => Feature::Travel,
            },
            feed_mm_min: piece.feed_mm_min,
            is_rapid: piece.is_rapid(),
            tool: piece.tool,
            layer: piece.layer,
            state: piece.state,
            plunges: piece.plunges && role == Role::Travel,
        };
        let mut turn = Vector3::new(to.w, to.a, to.b);
        if turn != Vector3::zeros() {
            turn /= self.rules.mm_per_deg();
        }
        self.trace.push(vertex, manner, turn);
    }

    fn add_command(&mut self, command: Command) {
        let (line, layer) = (command.line, command.layer);
        let said = self.said.entry(command.text()).or_insert_with_key(|text| {
            let text = text.clone();
            Arc::new(Said { text, command })
        });
        self.trace.commands.push(Event {
            after: self.trace.len() - 1,
            place: Place { line, layer },
            what: said.clone(),
        });
    }
}
