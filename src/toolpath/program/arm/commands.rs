//! What a program does besides moving, as commands.

use super::Arm;
use crate::base::problem::{Problem, Result};
use crate::toolpath::posture::NO_AXES;
use crate::toolpath::program::options::evened;
use crate::toolpath::program::value::Value;
use crate::toolpath::step::{Command, CommandRole, Instruction, Loss, Setting, Step};

/// Upper case outside strings, as these languages mean the same in any.
fn in_one_case(text: &str) -> String {
    let mut is_quoted = false;
    let even = |sign: char| {
        is_quoted ^= sign == '"';
        if is_quoted {
            sign
        } else {
            sign.to_ascii_uppercase()
        }
    };
    text.trim_end().chars().map(even).collect()
}

impl Arm {
    fn push(&mut self, name: &str, arguments: &str, role: CommandRole, sets: Vec<Setting>) {
        self.remarks.command_bytes += arguments.len() as u64;
        let instruction = Instruction {
            name: name.to_ascii_uppercase().replace(' ', "_"),
            arguments: in_one_case(arguments),
            role,
            sets,
            loses: Loss::Nothing,
        };
        self.layers.push(Step::Command(Command {
            line: self.line,
            layer: 0,
            instruction: instruction.into(),
        }));
    }

    /// One that acts once.
    pub fn command(&mut self, name: &str, arguments: &str, role: CommandRole) {
        self.push(name, arguments, role, Vec::new());
    }

    /// One that leaves an output or a variable of the controller's at `value`.
    pub fn set(&mut self, name: &str, arguments: &str, place: &str, value: &Value) -> Result<()> {
        let level = match value {
            Value::Bool(flag) => Some(f64::from(*flag)),
            _ => value.as_number(),
        };
        if self.options.deposits_by(place) {
            let Some(level) = level.filter(|_| !place.ends_with("?]")) else {
                return Err(Problem::new(format!("`{place}` may switch the deposition, and is set to `{value}`, which is not known"))
                    .help("give a number that the controller holds under `values`"));
            };
            self.switch(level != 0.0);
        }
        self.remarks.note_output(place);
        let key = format!("output:{}", evened(place));
        let value = Some(in_one_case(&value.to_string()));
        self.push(
            name,
            arguments,
            CommandRole::Process,
            vec![Setting::Value { key, value }],
        );
        Ok(())
    }

    pub fn switch(&mut self, is_on: bool) {
        self.is_switched_on = is_on;
        self.remarks.has_switched = true;
    }

    /// A call that takes the tool to a place that is not known.
    pub fn leave(&mut self, name: &str, arguments: &str) {
        self.command(name, arguments, CommandRole::Unknown);
        self.moves += 1;
        let step = self.trail.leave(self.line, NO_AXES, NO_AXES, &self.setup);
        self.layers.push(step);
    }
}
