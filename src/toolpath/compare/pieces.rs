//! Cuts a job into pieces, less what the rules ignore, and keeps track of what is known.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Vector3;

use super::flow::FlowGauge;
use super::piece::{Axes, Kind, Piece};
use super::rules::{Mode, Rules};
use super::state::{State, hash_of};
use crate::base::problem::Result;
use crate::toolpath::step::{
    AxisSet, CommandRole, Course, Feature, Instruction, Loss, Motion, Move, Setting, Step,
};
use crate::toolpath::stream::{Steps, Stream};

pub fn pieces(steps: Steps, rules: &Rules) -> Pieces {
    let axes = match rules.ignore.rotary {
        true => AxisSet::LINEAR,
        false => AxisSet::ALL,
    };
    Pieces {
        batches: Some(steps.into_batches()),
        batch: Vec::new(),
        taken: 0,
        rules: rules.clone(),
        mm_per_deg: rules.mm_per_deg(),
        gauge: FlowGauge::new(rules),
        chords: None,
        at: Axes::zeros(),
        line: 0,
        layer: 0,
        tool: 0,
        spindle: 1.0,
        is_reversed: false,
        state: State::default(),
        axes,
        unknown: axes,
        lost_by: Some((0, Loss::Position)),
        restated: None,
        has_restated: false,
    }
}

pub struct Pieces {
    /// `None` after the end.
    batches: Option<Stream<Vec<Step>>>,
    batch: Vec<Step>,
    taken: usize,
    rules: Rules,
    mm_per_deg: f64,
    gauge: FlowGauge,
    chords: Option<Chords>,
    at: Axes,
    line: u64,
    layer: u32,
    tool: u16,
    spindle: f64,
    is_reversed: bool,
    pub state: State,
    /// Those that count.
    axes: AxisSet,
    /// Worked out here, and not by the reader, so that an ignored command has no part in it.
    unknown: AxisSet,
    lost_by: Option<(u16, Loss)>,
    /// Since a command that may have changed the modes, those that are stated again, and whether the
    /// next move is the first to rely on each.
    restated: Option<BTreeMap<&'static str, bool>>,
    /// Some are, so a command that names them comes before that move.
    has_restated: bool,
}

/// An arc that is being cut up.
struct Chords {
    course: Course,
    whole: Piece,
    count: u32,
    done: u32,
    /// Follows the last.
    arrival: Option<Piece>,
}

impl Pieces {
    /// Adds pieces until `out` has `count`, or up to two more. False if the job was over.
    ///
    /// A piece is built where it stays, since copying one costs more than comparing it.
    pub fn fill(&mut self, out: &mut Vec<Piece>, count: usize) -> Result<bool> {
        let (mut batch, first) = (std::mem::take(&mut self.batch), out.len());
        while out.len() < count {
            if self.chords.is_some() {
                self.add_chord(out);
            } else if let Some(step) = batch.get(self.taken) {
                self.taken += 1;
                match step {
                    Step::Move(step) => self.add_move(step, out),
                    Step::Command(command) => {
                        (self.line, self.layer) = (command.line, command.layer);
                        self.add_command(&command.instruction, out);
                    }
                }
            } else if let Some(mut batches) = self.batches.take() {
                if let Some(next) = batches.next() {
                    (batch, self.taken, self.batches) = (next?, 0, Some(batches));
                } else {
                    self.state.end();
                    out.push(self.standing(Kind::End));
                }
            } else {
                break;
            }
        }
        self.batch = batch;
        Ok(out.len() > first)
    }

    #[inline(always)]
    fn add_move(&mut self, step: &Move, out: &mut Vec<Piece>) {
        if self.has_restated {
            self.add_restatement(out);
        }
        let rotary = Vector3::from(step.rotary_deg) * self.mm_per_deg;
        let (from, to, at) = (step.from, step.to, self.at);
        (self.line, self.layer) = (step.line, step.layer);
        let length = step.length_mm();
        let e = self.material(step, length);
        let flow = self.gauge.measure(e, length, step.deposit);
        let resumes_after = self.lost_by.take_if(|_| step.deposit || step.plunges);
        let is_cut = matches!(step.motion, Motion::Arc(_)) && self.rules.mode != Mode::Moves;
        let to = Axes::new(to.x, to.y, to.z, rotary.x, rotary.y, rotary.z);
        out.push(Piece {
            kind: match step.motion {
                Motion::Rapid => Kind::Rapid,
                Motion::Home => Kind::Home,
                Motion::Arc(_) if !is_cut => Kind::Arc(Box::new(step.clone())),
                Motion::Linear | Motion::Arc(_) => Kind::Linear,
            },
            from: Axes::new(from.x, from.y, from.z, at.w, at.a, at.b),
            to,
            e,
            flow,
            feed_mm_min: step.feed_mm_min,
            feature: step.feature,
            deposit: step.deposit,
            plunges: step.plunges,
            named: step.named,
            resumes_after,
            posture: step.posture.clone(),
            line: step.line,
            layer: step.layer,
            tool: self.tool,
            unknown: self.unknown,
            state: self.state.print,
        });
        self.at = to;
        let fixed = self.unknown.within(step.named);
        let is_joint = step.posture.as_ref().is_some_and(|it| it.is_joint());
        if (fixed != AxisSet::NONE || is_cut || is_joint)
            && let Some(piece) = out.pop()
        {
            self.add_rare_move(step, piece, fixed, is_cut, out);
        }
    }

    #[inline(never)]
    fn add_rare_move(
        &mut self,
        step: &Move,
        piece: Piece,
        fixed: AxisSet,
        is_cut: bool,
        out: &mut Vec<Piece>,
    ) {
        self.unknown = match piece.is_joint() {
            true => self.axes,
            false => self.unknown.without(fixed),
        };
        self.at = if is_cut { piece.from } else { piece.to };
        // A bead relies on where it starts, so it may still be cut anywhere.
        let arrival_at = if step.deposit { piece.from } else { piece.to };
        // A turn within a bead shows as such, and has its own tolerance.
        let turned = (3..6).filter(|axis| step.deposit && piece.from[*axis] != piece.to[*axis]);
        let fixed = fixed.without(turned.map(|axis| axis + 1).collect());
        let mut arrival = (fixed != AxisSet::NONE).then(|| piece.arrival(fixed, arrival_at));
        out.extend(arrival.take_if(|_| step.deposit));
        if is_cut {
            self.chords = Some(Chords {
                course: step.course(),
                count: step.chord_count(self.rules.chord_error_mm()),
                whole: piece,
                done: 0,
                arrival,
            });
        } else {
            out.extend([piece].into_iter().chain(arrival));
        }
    }

    /// `shape` sees neither feeds nor spindles. Where a machine has no E axis, those set the flow:
    /// it lays material in proportion to time and to the speed of its screw.
    fn material(&self, step: &Move, length_mm: f64) -> f64 {
        if self.rules.ignore.extrusion || self.rules.is_across {
            return 0.0;
        }
        let timed = self.rules.mode == Mode::Shape && step.deposit && step.e == 0.0;
        if !timed {
            return step.e;
        }
        let seconds_per_mm = match self.rules.ignore.feed || step.feed_mm_min <= 0.0 {
            true => 1.0,
            false => 60.0 / step.feed_mm_min,
        };
        let sign = if self.is_reversed { -1.0 } else { 1.0 };
        sign * length_mm * seconds_per_mm * self.spindle
    }

    fn add_command(&mut self, command: &Arc<Instruction>, out: &mut Vec<Piece>) {
        let is_passed_over = self.rules.ignore.passes_over(command);
        if command.loses != Loss::Nothing && !(is_passed_over && command.acts()) {
            self.unknown = self.axes;
            self.lost_by = Some((hash_of(&command.name) as u16, command.loses));
            if command.loses == Loss::PositionAndModes {
                (self.restated, self.has_restated) = (Some(BTreeMap::new()), false);
            }
        }
        if let Some(restated) = &mut self.restated {
            for setting in &command.sets {
                if let Setting::Stated(way) = setting {
                    self.has_restated |= *restated.entry(way).or_insert(true);
                }
            }
        }
        if is_passed_over {
            return;
        }
        for setting in &command.sets {
            match *setting {
                Setting::Tool(tool) => self.tool = tool,
                Setting::SpindleSpeed(speed) => self.spindle = speed,
                Setting::SpindleReversed(is_reversed) => self.is_reversed = is_reversed,
                _ => {}
            }
        }
        self.state.apply(command, self.tool, self.rules.mode);
        out.push(self.standing(Kind::Command(command.clone())));
    }

    /// Modes that are stated after a macro count, though they seem to change nothing.
    #[cold]
    fn add_restatement(&mut self, out: &mut Vec<Piece>) {
        self.has_restated = false;
        let ways = self.restated.iter_mut().flatten();
        let ways: Vec<_> = ways
            .filter_map(|(way, is_new)| std::mem::take(is_new).then_some(*way))
            .collect();
        let command = Arc::new(Instruction {
            name: "(stated after a macro)".into(),
            arguments: ways.join(", "),
            role: CommandRole::Process,
            sets: Vec::new(),
            loses: Loss::Nothing,
        });
        self.add_command(&command, out);
    }

    fn add_chord(&mut self, out: &mut Vec<Piece>) {
        let Some(chords) = &mut self.chords else {
            return;
        };
        chords.done += 1;
        let span = [chords.done - 1, chords.done].map(|it| f64::from(it) / f64::from(chords.count));
        let (whole, is_last) = (&mut chords.whole, chords.done >= chords.count);
        let to = match is_last {
            true => whole.to,
            false => {
                let (point, turn) = (chords.course.at(span[1]), whole.at(span[1]));
                Axes::new(point.x, point.y, point.z, turn.w, turn.a, turn.b)
            }
        };
        out.push(Piece {
            kind: Kind::Linear,
            from: std::mem::replace(&mut self.at, to),
            to,
            e: whole.e / f64::from(chords.count),
            resumes_after: whole.resumes_after.take(),
            posture: whole.posture.as_ref().map(|it| it.part(span)),
            ..*whole
        });
        if is_last {
            out.extend(self.chords.take().and_then(|it| it.arrival));
        }
    }

    fn standing(&self, kind: Kind) -> Piece {
        Piece {
            kind,
            from: self.at,
            to: self.at,
            e: 0.0,
            flow: 0.0,
            feed_mm_min: 0.0,
            line: self.line,
            layer: self.layer,
            tool: self.tool,
            feature: Feature::Unknown,
            deposit: false,
            plunges: false,
            named: AxisSet::NONE,
            unknown: self.unknown,
            resumes_after: None,
            state: self.state.print,
            posture: None,
        }
    }
}
