//! Cuts a job into traces.
//!
//! Files differ in where they mark a layer's start, so a trace ends with its layer's last bead, and
//! what follows belongs to the next. The start code and the end code are traces of their own.

use std::sync::Arc;

use nalgebra::Vector3;
use rustc_hash::FxHashMap;

use super::{Event, Manner, Role, Said, Trace, Vertex};
use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::compare::piece::{Axes, Kind, Piece, position};
use crate::toolpath::compare::pieces::{Pieces, pieces};
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::compare::shape::Ledger;
use crate::toolpath::step::{CommandRole, Feature, Instruction, Loss};
use crate::toolpath::stream::{BATCH, Steps};

/// The most moves and commands in a trace. A longer layer comes in parts.
pub const MAX_STEPS: usize = 2_000_000;

/// Where a trace ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Until {
    FirstBead,
    /// By its place in the job's profile.
    LastBeadOf(usize),
    End,
}

pub struct Tracer {
    pieces: Pieces,
    batch: Vec<Piece>,
    rules: Rules,
    /// With no deposition to go by, every feed move shapes the part.
    is_cutting: bool,
    /// What `beads` and `shape` count off the beads.
    ledger: Option<Ledger>,
    trace: Trace,
    last_bead: usize,
    /// The next of `batch`, and whether it has been observed already, as it ended the last trace.
    next: (usize, bool),
    /// The place in the profile of the last move's run, and its layer.
    run: Option<(usize, u32)>,
    said: FxHashMap<String, Arc<Said>>,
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
            batch: Vec::new(),
            next: (0, false),
            run: None,
            said: FxHashMap::default(),
        }
    }

    pub fn into_ledger(self) -> Option<Ledger> {
        self.ledger.map(|ledger| ledger.close(&self.rules))
    }

    /// The next trace, of about `expected` moves, and whether it gets as far as `until`.
    pub fn next(&mut self, until: Until, expected: usize) -> Result<(Trace, bool)> {
        self.trace.vertices.reserve(expected.min(MAX_STEPS));
        self.said.clear();
        let (mut batch, mut is_whole) = (std::mem::take(&mut self.batch), true);
        loop {
            if self.next.0 == batch.len() {
                batch.clear();
                self.next.0 = 0;
                self.pieces.fill(&mut batch, BATCH)?;
            }
            let Some(piece) = batch.get(self.next.0) else {
                break;
            };
            if !std::mem::replace(&mut self.next.1, true) {
                self.observe(piece)?;
            }
            let role = self.role(piece);
            if self.trace.len() == 0 {
                self.push(piece, &piece.from, Role::Jump);
            }
            let is_over = match until {
                Until::FirstBead => role == Some(Role::Bead),
                Until::LastBeadOf(place) => self.run.is_some_and(|run| run.0 > place),
                Until::End => false,
            };
            if is_over || self.trace.len() + self.trace.commands.len() > MAX_STEPS {
                is_whole = is_over;
                break;
            }
            self.add(piece, role);
            self.next = (self.next.0 + 1, false);
        }
        self.batch = batch;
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
    fn observe(&mut self, piece: &Piece) -> Result<()> {
        if let Some(ledger) = &mut self.ledger {
            ledger.observe(piece, &self.rules)?;
        }
        let is_move = piece.is_motion() || matches!(piece.kind, Kind::Home);
        if is_move && self.run.is_none_or(|run| run.1 != piece.layer) {
            self.run = Some((self.run.map_or(0, |run| run.0 + 1), piece.layer));
        }
        Ok(())
    }

    /// `None` for what is no motion, or does nothing.
    #[inline]
    fn role(&self, piece: &Piece) -> Option<Role> {
        if piece.is_joint() {
            Some(Role::InPlace)
        } else if !piece.is_motion() {
            None
        } else if !piece.goes_somewhere() {
            (piece.e != 0.0 || piece.from != piece.to || piece.posture.is_some())
                .then_some(Role::InPlace)
        } else if piece.deposit || self.is_cutting && !piece.is_rapid() {
            Some(Role::Bead)
        } else {
            Some(Role::Travel)
        }
    }

    #[inline]
    fn add(&mut self, piece: &Piece, role: Option<Role>) {
        let (after, place) = (self.trace.len() - 1, Place::of(piece));
        match (role, &piece.kind) {
            (Some(role), _) => self.add_move(piece, role),
            (_, Kind::Command(command)) => self.add_command(place, command),
            (_, Kind::Home)
                if self
                    .trace
                    .commands
                    .last()
                    .is_some_and(|it| it.place == place) => {}
            (_, Kind::Home) => self.add_command(
                place,
                &Arc::new(Instruction {
                    name: "(homing)".into(),
                    arguments: String::new(),
                    role: CommandRole::Geometry,
                    sets: Vec::new(),
                    loses: Loss::Position,
                }),
            ),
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
            has_feed: piece.has_feed(&self.rules),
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
        self.trace.set_posture(piece.posture.as_ref());
    }

    fn add_command(&mut self, place: Place, command: &Arc<Instruction>) {
        let said = self.said.entry(command.text()).or_insert_with_key(|text| {
            let (text, command) = (text.clone(), command.clone());
            Arc::new(Said { text, command })
        });
        self.trace.commands.push(Event {
            after: self.trace.len() - 1,
            place,
            what: said.clone(),
        });
    }
}
