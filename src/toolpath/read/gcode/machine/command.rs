//! Modes, M and T codes, macros, and lines that do not run.

use super::codes::{Meaning, Mode};
use super::notebook::unit_name;
use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::dialect::Firmware;
use crate::toolpath::read::gcode::syntax::{
    self, Line, Statement, Value, Word, spelled, spelled_text,
};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Geometry, Notation};
use crate::toolpath::step::{AxisSet, Loss};

/// The name of a line that is kept as text, such as one after M30.
pub const NOT_RUN: &str = "(not run)";

/// It counts only before the first bead, since a job in absolute mode resets it all the time.
pub const E_ORIGIN: &str = "where E counts from";

impl Machine {
    pub(super) fn set_mode(&mut self, mode: Meaning, name: String) {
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
                return self.command(name, String::new(), Geometry);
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
        let ways: &[_] = match mode {
            Meaning::Unit(_) => &["the unit"],
            Meaning::Relative(_) => &["G90 or G91"],
            _ => &[],
        };
        self.state_modes(name, String::new(), ways);
    }

    /// An M or a T word.
    pub(super) fn m_code(&mut self, code: &Word, arguments: &[Word]) -> Result<()> {
        if code.value == Value::Missing {
            return Err(self.missing_number(code));
        }
        let name = code.spelled();
        self.remember_speed(&name, arguments);
        self.coded(name, spelled(arguments), code.at)
    }

    /// On a control, S is the spindle's wherever it stands.
    pub(super) fn remember_speed(&mut self, name: &str, arguments: &[Word]) {
        if self.dialect.firmware.is_none() || matches!(name, "M3" | "M4") {
            for word in arguments.iter().filter(|word| word.is_any_of("S")) {
                self.remember(word);
            }
        }
    }

    fn coded(&mut self, name: String, arguments: String, at: usize) -> Result<()> {
        let extrudes = self.dialect.firmware.is_some() || self.dialect.extrusion_letter.is_some();
        if extrudes && matches!(name.as_str(), "M82" | "M83") {
            self.extruder.set_by_own_mode(name == "M83");
            // Relative extrusion has no origin to lose.
            let has_origin = name == "M83" && !self.notes.has_deposited;
            let ways = &["M82 or M83", E_ORIGIN][..1 + usize::from(has_origin)];
            self.state_modes(name, arguments, ways);
            return Ok(());
        }
        let row = self.row(&name, &arguments);
        // A line that may be skipped may not be the end.
        if row.is_some_and(|row| row.stops) && self.optional_line != self.line {
            self.flow.end_program();
            self.note_shift_left();
        }
        self.listed(name, arguments, row, at)
    }

    /// A control keeps the shift of G92 or G52 for the next job.
    fn note_shift_left(&mut self) {
        let shifted = (0..7).filter(|axis| self.coordinates.shift[*axis] != 0.0);
        let axes: Vec<_> = AxisSet::from_iter(shifted).names().collect();
        if self.dialect.firmware.is_none() && !axes.is_empty() {
            self.command("(shift left)".into(), axes.join(" "), Geometry);
        }
    }

    /// A macro, a keyword, an O word, or a command that takes text.
    pub(super) fn named(&mut self, name: String, rest: &str, at: usize) -> Result<()> {
        if name == "O" && self.run_o_word(rest)? {
            self.command(name, spelled_text(rest), Notation);
            return Ok(());
        }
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
        let may_move = match is_m_code {
            false => {
                syntax::parts(&arguments).any(is_coordinate)
                    && self.row(&name, &arguments).is_none()
            }
            // It runs what follows quoted text on the line.
            true => {
                self.dialect.firmware == Some(Firmware::RepRap)
                    && arguments.starts_with(|c: char| {
                        c == '"' || c.is_ascii_uppercase() && arguments.contains('"')
                    })
                    && syntax::parts(&arguments)
                        .any(|it| it.starts_with(['G', 'M']) && it[1..].parse::<f64>().is_ok())
            }
        };
        if may_move {
            self.doubt(Kind::UnknownMotion, &name, at);
        } else if name.starts_with('@') {
            // It may be a polar move.
            self.push_command(name, arguments, Geometry, Vec::new(), Loss::Position);
            return Ok(());
        }
        self.coded(name, arguments, at)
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
        self.remark_on_line(NOT_RUN);
    }

    /// Has the text of the line compared, under the name `remark`.
    pub(super) fn remark_on_line(&mut self, remark: &str) {
        let text = spelled_text(&syntax::without_comments(&self.text));
        self.command(remark.into(), text, Geometry);
    }
}
