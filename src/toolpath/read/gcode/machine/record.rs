//! Hands over a command as a step.

use std::sync::Arc;

use super::state::Machine;
use crate::base::text;
use crate::toolpath::read::gcode::dialect::{Code, Deposition};
use crate::toolpath::read::gcode::syntax::Arguments;
use crate::toolpath::step::CommandRole::{self, Geometry, Notation, Unmodelled};
use crate::toolpath::step::{AxisSet, Command, Instruction, Loss, Setting, Step};

impl Machine {
    pub(super) fn command(&mut self, name: String, arguments: String, role: CommandRole) {
        self.push_command(name, arguments, role, Vec::new(), Loss::Nothing);
    }

    /// A command that only says how numbers are read, in each of these `ways`.
    pub(super) fn state_modes(&mut self, name: String, arguments: String, ways: &[&'static str]) {
        let sets = ways.iter().copied().map(Setting::Stated).collect();
        self.push_command(name, arguments, Notation, sets, Loss::Nothing);
    }

    pub(super) fn push_command(
        &mut self,
        name: String,
        arguments: String,
        role: CommandRole,
        sets: Vec<Setting>,
        loses: Loss,
    ) {
        let mut command = Instruction {
            name,
            arguments,
            role,
            sets,
            loses,
        };
        if self.unmodelled_line == self.line && command.acts() && command.sets.is_empty() {
            (command.role, command.loses) = (Unmodelled, Loss::PositionAndModes);
        }
        if command.loses != Loss::Nothing {
            self.add_modes(&mut command);
            self.coordinates.unknown = AxisSet::ALL;
        }
        self.push_instruction(command.into());
    }

    pub(super) fn push_instruction(&mut self, instruction: Arc<Instruction>) {
        let Instruction {
            name, arguments, ..
        } = &*instruction;
        let is_any = |codes: &[Code]| codes.iter().any(|code| code.matches(name, arguments));
        self.switched_on = match (&self.dialect.deposition, name.as_str()) {
            (Deposition::Switched { on, off }, _) => {
                !is_any(off) && (self.switched_on || is_any(on))
            }
            (_, "M3" | "M4") => true,
            (_, "M5") => false,
            _ => self.switched_on,
        };
        self.layers.push(Step::Command(Command {
            line: self.line,
            layer: 0,
            instruction,
        }));
    }

    /// The modes in which a command reads its numbers, or runs a macro, show in no move.
    fn add_modes(&self, command: &mut Instruction) {
        let arguments = Arguments::of(&command.arguments);
        let has = |key| arguments.number(key).is_some();
        let has_axes = ["X", "Y", "Z"].into_iter().any(has);
        let is_macro = command.loses == Loss::PositionAndModes;
        let is_in_inches = self.modes.mm_per_unit != self.dialect.fixed_mm_per_unit.unwrap_or(1.0);
        for (code, counts) in [
            (
                " (under G91)",
                self.modes.relative && (has_axes || is_macro),
            ),
            (" (under G20)", is_in_inches && has_axes),
            (" (under M83)", self.extruder.by_m83 && is_macro && has("E")),
        ] {
            if counts && command.acts() {
                command.arguments = format!("{}{code}", command.arguments).trim_start().into();
            }
        }
    }

    /// For a command whose effect goes by where the tool is, in the axes that it names or else in all.
    pub(super) fn with_place(&self, arguments: String) -> String {
        let given = Arguments::of(&arguments);
        let named = ["X", "Y", "Z"].map(|key| given.get(key).is_some());
        let axes = (0..3).filter(|axis| named[*axis] || named == [false; 3]);
        let place: Vec<_> = axes
            .map(|axis| text::fixed(self.coordinates.position[axis], 2))
            .collect();
        match place.iter().all(|it| it == "0") {
            true => arguments,
            false => format!("{arguments} (at {})", place.join(", "))
                .trim_start()
                .into(),
        }
    }

    /// After a move to a place that the file gives only in the machine's own frame, or not at all.
    pub(super) fn lose_position(&mut self) {
        self.lose_position_by("");
    }

    pub(super) fn lose_position_by(&mut self, code: &str) {
        self.push_command(
            "(unknown place)".into(),
            code.into(),
            Notation,
            Vec::new(),
            Loss::Position,
        );
    }

    /// For what a machine may not do as it is read here: it gets a warning, and counts in every mode.
    #[cold]
    pub(super) fn dispute(&mut self, name: &str, warning: &str) {
        self.notes.warn_once(self.line, warning.into());
        self.command(name.into(), String::new(), Geometry);
    }
}
