//! What does not move the tool: modes, M codes and macros.

use super::codes::{Meaning, Mode};
use super::notebook::unit_name;
use super::state::{Machine, SavedState};
use crate::base::problem::Result;
use crate::toolpath::read::gcode::syntax::{
    self, Line, Statement, Value, Word, spelled, spelled_text,
};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{self, Notation, Process, Progress, Unmodelled};
use crate::toolpath::step::{Command, Motion, Step};

/// The name for a line that does not run where it stands, such as one after M30.
pub const NOT_RUN: &str = "(not run)";

const PROGRESS: [&str; 8] = [
    "M73",
    "M74",
    "M117",
    "M530",
    "M531",
    "M532",
    "SET_PRINT_STATS_INFO",
    "SET_DISPLAY_TEXT",
];
/// Of each: loose words, and saved states. More are still compared, but not remembered.
const MAX_REMEMBERED: usize = 1000;

impl Machine {
    /// Sets a mode, and says whether the moves will show its effect.
    pub(super) fn set_mode(&mut self, mode: Meaning, name: &str) -> CommandRole {
        match mode {
            Meaning::Unit(unit)
                if self
                    .dialect
                    .fixed_mm_per_unit
                    .is_some_and(|fixed| fixed != unit) =>
            {
                let warning = format!(
                    "{name} is passed over: the dialect's numbers are in {}",
                    unit_name(self.modes.mm_per_unit)
                );
                self.notes.warn_once(self.line, warning);
                return Process;
            }
            Meaning::Unit(unit) => self.modes.mm_per_unit = unit,
            Meaning::Plane(plane) => self.modes.plane = plane,
            Meaning::Relative(relative) => {
                self.modes.relative = relative;
                self.extruder.set_by_distance_mode(relative);
            }
            Meaning::AbsoluteCentres(absolute) => self.modes.absolute_centres = absolute,
            Meaning::Feed(mode) if mode != self.modes.feed_mode => {
                (self.modes.feed_mode, self.modes.feed) = (mode, 0.0)
            }
            Meaning::RetractToStart(to_start) => self.cycle.retracts_to_start = to_start,
            Meaning::CancelCycle => {
                self.modes.motion = self
                    .modes
                    .motion_before_cycle
                    .filter(|mode| !matches!(mode, Mode::Unmodelled(..)));
                self.cycle.leave();
            }
            _ => {}
        }
        Notation
    }

    /// An M or a T word. `deletable` lines may not run, so they do not end the program.
    pub(super) fn m_code(
        &mut self,
        code: &Word,
        arguments: &[Word],
        deletable: bool,
    ) -> Result<()> {
        if code.value == Value::Missing {
            return Err(self.missing_number(code));
        }
        let name = code.spelled();
        if self.dialect.firmware.is_none() || matches!(name.as_str(), "M3" | "M4") {
            arguments
                .iter()
                .filter(|word| word.is_any_of("S"))
                .for_each(|word| _ = self.remember(word));
        }
        if self.dialect.firmware.is_none() && !deletable && matches!(name.as_str(), "M2" | "M30") {
            self.flow.end_program();
        }
        self.coded(name, spelled(arguments), code.at);
        Ok(())
    }

    fn coded(&mut self, name: String, arguments: String, at: usize) {
        let (is_printer, mut role) = (self.dialect.firmware.is_some(), Process);
        match name.as_str() {
            "M82" | "M83" if is_printer || self.dialect.extrusion_letter.is_some() => {
                self.extruder.set_by_own_mode(name == "M83");
                role = Notation;
            }
            "M97" | "M98" | "M99" | "M198" => _ = self.doubt(Kind::Subroutine, &name, at),
            "M32" if is_printer => _ = self.doubt(Kind::Subroutine, &name, at),
            "M808" if is_printer && arguments.is_empty() => _ = self.flow.cancel(Kind::Loop),
            "M808" if is_printer => {
                let doubt = self.doubt(Kind::Loop, &name, at);
                self.flow.start(doubt);
            }
            name if is_printer && PROGRESS.contains(&name) => role = Progress,
            _ => {}
        }
        self.command(name, arguments, role);
    }

    /// A macro, a keyword, an O word, or a command that takes text.
    pub(super) fn named(&mut self, name: String, rest: &str, at: usize) -> Result<()> {
        if self.control_flow(&name, rest, at) {
            return Ok(());
        }
        let arguments = spelled_text(rest);
        let is_coordinate = |part: &str| {
            part.starts_with(['X', 'Y', 'Z'])
                && part[1..]
                    .trim_start_matches('-')
                    .starts_with(|c: char| c.is_ascii_digit() || c == '.')
        };
        let is_m_code = name
            .strip_prefix('M')
            .is_some_and(|number| number.parse::<f64>().is_ok());
        if !is_m_code && arguments.split(' ').any(is_coordinate) {
            self.doubt(Kind::UnknownMotion, &name, at);
        }
        let state = || {
            arguments
                .split(' ')
                .find(|part| part.starts_with("NAME="))
                .unwrap_or("NAME=default")
                .to_owned()
        };
        match name.as_str() {
            "SAVE_GCODE_STATE" if self.saved_states.len() < MAX_REMEMBERED => {
                self.saved_states.insert(
                    state(),
                    SavedState(self.modes, self.extruder, self.coordinates.clone()),
                );
            }
            "RESTORE_GCODE_STATE" => {
                if let Some(SavedState(modes, extruder, saved)) = self.saved_states.get(&state()) {
                    let (here, there) = (self.coordinates.position, saved.position);
                    (self.modes, self.extruder, self.coordinates) =
                        (*modes, *extruder, saved.clone());
                    self.coordinates.position = here;
                    if arguments.split(' ').any(|part| part == "MOVE=1") {
                        self.go(Motion::Linear, there, 0.0);
                    }
                }
            }
            _ => {}
        }
        self.coded(name, arguments, at);
        Ok(())
    }

    /// A word that belongs to no command and has no place in a move, such as S on a G1. It counts
    /// as modal, so it is reported when it changes.
    pub(super) fn loose_word(&mut self, word: &Word) {
        let is_modal = word.is_any_of("S") || word.spelled_name().ends_with('=');
        if !is_modal || self.remember(word) || self.unmodelled_line == self.line {
            self.command(word.spelled_name(), word.spelled_value(), Process);
        }
    }

    /// Whether the word's value is new.
    fn remember(&mut self, word: &Word) -> bool {
        if word.is_any_of("S") {
            self.has_zero_speed = word.number() == Some(0.0);
            self.modes.spindle_rpm = word.number().unwrap_or(0.0);
        }
        if self.loose_words.len() > MAX_REMEMBERED {
            self.loose_words.clear();
        }
        let value = word.spelled_value();
        self.loose_words.insert(word.spelled_name(), value.clone()) != Some(value)
    }

    /// A line that does not run where it stands: in a subroutine, deleted, or after the end.
    pub(super) fn keep_as_text(&mut self, parsed: Option<Line>) {
        match parsed {
            Some(Line {
                statement: Statement::Percent,
                ..
            }) => return,
            Some(Line {
                statement: Statement::Named { name, rest },
                ..
            }) if name == "O" => self.flow.o_word_in_text(rest),
            _ => {}
        }
        if self.flow.has_ended() {
            self.notes.warn_once(
                self.line,
                "code after the end of the program does not run; only its text is compared".into(),
            );
        }
        let text = syntax::without_comments(&self.text);
        let arguments = spelled_text(&text);
        self.layers.push(Step::Command(Command {
            line: self.line,
            layer: 0,
            name: NOT_RUN.into(),
            arguments,
            role: Unmodelled,
            sets: None,
        }));
    }
}
