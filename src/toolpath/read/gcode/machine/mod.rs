//! The modal state of a machine: words in, steps out. Units are converted here, once.

mod arc;
mod bead;
mod block;
mod codes;
mod command;
mod coordinates;
mod cycle;
mod extruder;
mod flow;
mod motion;
mod notes;

use std::collections::HashMap;

use self::bead::Bead;
use self::codes::{FeedMode, Mode};
use self::coordinates::Coordinates;
use self::cycle::CycleWords;
use self::extruder::Extruder;
use self::flow::Flow;
use self::notes::Notes;
use super::comments::{self, LayerMark, Remark};
use super::dialect::{Deposition, Dialect};
use super::layers::Layers;
use super::source;
use super::syntax::{self, Numbers, Parameters, Statement, bit};
use super::unmodelled::{Doubt, Judge, Kind, Waiver};
use crate::base::encoding::decode_line;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::toolpath::step::{Feature, Plane, Step};

pub struct Machine {
    dialect: Dialect,
    input: Input,
    pub has_fast_path: bool,
    line: u64,
    /// The last line that is in doubt.
    unmodelled_line: u64,
    /// The line as text, when the full grammar reads it.
    text: String,
    numbers: Numbers,
    bead: Bead,
    modes: Modes,
    coordinates: Coordinates,
    extruder: Extruder,
    cycle: CycleWords,
    parameters: Parameters,
    flow: Flow,
    /// The last value of each word that no move has a place for, such as S.
    loose_words: HashMap<String, String>,
    /// Klipper's `SAVE_GCODE_STATE`, by name.
    saved_states: HashMap<String, command::SavedState>,
    switched_on: bool,
    has_zero_speed: bool,
    feature: Feature,
    /// Of the current line, with the comment that it was worked out from.
    remark: (Remark, Vec<u8>),
    layers: Layers,
    judge: Judge,
    notes: Notes,
}

#[derive(Debug, Clone, Copy)]
struct Modes {
    motion: Option<Mode>,
    /// What G80 goes back to.
    motion_before_cycle: Option<Mode>,
    relative: bool,
    absolute_centres: bool,
    plane: Plane,
    mm_per_unit: f64,
    feed_mode: FeedMode,
    /// In mm/min or mm a revolution; in inverse time, as written.
    feed: f64,
    spindle_rpm: f64,
}

impl Machine {
    pub fn new(dialect: Dialect, input: &Input, waivers: &[Waiver]) -> Self {
        let is_guessed = matches!(dialect.deposition, Deposition::Feed { .. });
        Self {
            input: input.clone(),
            has_fast_path: true,
            line: 0,
            unmodelled_line: 0,
            text: String::new(),
            numbers: Numbers::default(),
            bead: Bead::default(),
            modes: Modes {
                motion: None,
                motion_before_cycle: None,
                relative: false,
                absolute_centres: false,
                plane: Plane::Xy,
                mm_per_unit: dialect.fixed_mm_per_unit.unwrap_or(1.0),
                feed_mode: FeedMode::PerMinute,
                feed: 0.0,
                spindle_rpm: 0.0,
            },
            coordinates: Coordinates::new(&dialect),
            extruder: Extruder::new(dialect.relative_extrusion),
            cycle: CycleWords::default(),
            parameters: Parameters::default(),
            flow: Flow::default(),
            loose_words: HashMap::new(),
            saved_states: HashMap::new(),
            switched_on: dialect.deposition
                == Deposition::Feed {
                    needs_spindle: false,
                },
            has_zero_speed: false,
            feature: Feature::Unknown,
            remark: Default::default(),
            layers: match dialect.layer_mark {
                Some(_) => Layers::by_marks(),
                None => Layers::by_height(dialect.start_code_lines),
            },
            judge: Judge::new(waivers, dialect.layer_mark.is_some() || !is_guessed),
            notes: Notes::default(),
            dialect,
        }
    }

    #[inline]
    pub fn read(&mut self, number: u64, line: &[u8]) -> Result<()> {
        self.line = number;
        self.bead.end();
        let result = match self.read_plain(line) {
            Some(result) => result,
            None => self.read_fully(line),
        };
        result.map_err(|problem| {
            let indent = line.len() - line.trim_ascii_start().len();
            problem
                .on_line(number)
                .at_column(indent as u64 + 1)
                .excerpt(source::excerpt(line))
        })
    }

    /// The next step whose layer is known. It stays until [`Self::take_step`].
    #[inline]
    pub fn next_step(&mut self) -> Result<Option<&Step>> {
        let Some((index, step)) = self.layers.front() else {
            return Ok(None);
        };
        while self.judge.waits_for(index) {
            let layer = match step {
                Step::Move(step) => step.layer,
                Step::Command(command) => command.layer,
            };
            if let Some((line, warning)) = self.judge.judge(layer > 0)? {
                self.notes.warn(line, warning);
            }
        }
        Ok(Some(step))
    }

    #[inline(always)]
    pub fn take_step(&mut self) -> Option<Step> {
        self.layers.pop()
    }

    /// There are no more lines.
    pub fn finish(&mut self) {
        self.layers.finish();
    }

    /// What can be said only once all steps are out.
    pub fn conclude(&self) -> Result<()> {
        if self.layers.count() == 0 {
            self.judge.excuse_nothing()?;
        }
        match (self.notes.has_moves(), self.line) {
            (true, _) => Ok(()),
            (false, 0) => Err(Problem::new("is empty: it has no moves")),
            (false, _) => Err(Problem::new(
                "has no moves: it is not G-code, or it ends before the job starts",
            )),
        }
    }

    /// `None` unless the line is a comment, or one move in plain numbers.
    #[inline]
    fn read_plain(&mut self, line: &[u8]) -> Option<Result<()>> {
        if !self.has_fast_path {
            return None;
        }
        let comment = self.numbers.read_plain(line, self.dialect.comment as u8)?;
        let letters = self.numbers.given & !bit(b'N');
        if letters == 0 {
            return Some(self.comment(comment.trim_ascii()));
        }
        let mode = match self.numbers.get(b'G') {
            Some(code) => Mode::of_move(code)?,
            None => self.modes.motion?,
        };
        if letters & !(bit(b'G') | self.letters_of(mode)?) != 0 || !self.flow.is_running() {
            return None;
        }
        self.take_remark(comment.trim_ascii());
        self.set_motion(mode);
        Some(self.travel(mode, false).map(|()| self.begin_bead(line)))
    }

    #[inline(never)]
    fn read_fully(&mut self, line: &[u8]) -> Result<()> {
        let text = decode_line(line);
        let parsed = syntax::parse(&text, &self.dialect.grammar(), &self.parameters);
        if let Ok(syntax::Line {
            statement: Statement::Block(words),
            comment,
            ..
        }) = &parsed
            && words.is_empty()
        {
            return self.comment(comment.as_bytes());
        }
        text.as_ref().clone_into(&mut self.text);
        if !self.flow.is_running() {
            self.keep_as_text(parsed.ok());
            return Ok(());
        }
        let parsed = parsed?;
        if parsed.deletable {
            self.notes.has_deletable_lines = true;
            if self.dialect.block_delete {
                self.keep_as_text(Some(parsed));
                return Ok(());
            }
        }
        self.take_remark(parsed.comment.as_bytes());
        match parsed.statement {
            Statement::Percent => self.flow.percent(self.notes.has_moves()),
            Statement::Block(words) => self.block(words, parsed.deletable)?,
            Statement::Named { name, rest } => self.named(name, rest, parsed.at)?,
        }
        Ok(())
    }

    /// A comment on a line of its own.
    fn comment(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if self.dialect.layer_mark.is_none() {
            self.dialect.layer_mark = LayerMark::of(text);
        }
        if self
            .dialect
            .layer_mark
            .as_ref()
            .is_some_and(|mark| mark.matches(text))
        {
            self.layers.mark();
        } else if let Some(feature) = comments::announced_feature(text) {
            self.feature = feature;
            self.layers.set_closed(feature == Feature::Custom);
        } else if comments::may_start_end_code(text) {
            self.layers.set_closed(true);
        } else if self.dialect.flavor_in_footer
            && let Some(flavor) = text.strip_prefix(b"gcode_flavor =")
        {
            self.take_flavor(decode_line(flavor).trim())?;
        }
        Ok(())
    }

    /// The comment at the end of a line. Most lines repeat the last one.
    #[inline]
    fn take_remark(&mut self, comment: &[u8]) {
        if self.remark.1.len() != comment.len() || !comment.is_empty() && self.remark.1 != comment {
            self.remark.0 = Remark::of(comment);
            comment.clone_into(&mut self.remark.1);
        }
    }

    fn set_motion(&mut self, mode: Mode) {
        if !matches!(mode, Mode::Cycle(_)) {
            self.modes.motion_before_cycle = Some(mode);
            self.cycle.leave();
        }
        self.modes.motion = Some(mode);
    }

    /// A problem at the byte `at` of the line.
    fn problem_at(&self, at: usize, message: String) -> Problem {
        Problem::new(message).at_column(syntax::column(&self.text, at))
    }

    /// Casts doubt on the next step.
    fn doubt(&mut self, kind: Kind, code: &str, at: usize) -> Doubt {
        let (column, excerpt) = (
            syntax::column(&self.text, at),
            source::excerpt(self.text.as_bytes()),
        );
        let doubt = Doubt {
            kind,
            code: code.to_owned(),
            line: self.line,
            column,
            excerpt,
        };
        self.unmodelled_line = self.line;
        self.judge.submit(self.layers.pushed(), &doubt);
        doubt
    }
}
