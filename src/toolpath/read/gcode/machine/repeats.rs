//! A job sets its fan, its acceleration or its extruder thousands of times, in the same few words.
//! Such a line is worked out once.

use super::codes::Mode;
use super::state::{Machine, Repeat};
use crate::base::problem::Result;
use crate::toolpath::read::gcode::syntax::{Name, Value, Word, bits};
use crate::toolpath::step::Step;

const MAX_KEPT: usize = 256;
const MAX_LINE_BYTES: usize = 100;

impl Machine {
    /// A `line` that starts with M. The first time, it is read by `read`.
    #[inline(never)]
    pub(super) fn read_or_repeat(
        &mut self,
        line: &[u8],
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // Otherwise any line may set off a move or a remark.
        let is_quiet = self.flow.is_running()
            && !self.modes.relative
            && !self.parameters.has_unset_reads()
            && !matches!(
                self.modes.motion,
                Some(Mode::Cycle(_) | Mode::Unmodelled(..))
            );
        if !is_quiet {
            return read(self);
        }
        let context = (self.tool, self.dialect.firmware);
        if let Some(repeat) = self.repeats.get(line).filter(|it| it.context == context) {
            let (instruction, speed) = (repeat.instruction.clone(), repeat.speed);
            let word = speed.map(|speed| Word {
                at: 0,
                name: Name::Letter(b'S'),
                value: Value::Number(speed),
            });
            self.remember_speed(&instruction.name, word.as_slice());
            self.push_instruction(instruction);
            return Ok(());
        }
        let steps = self.layers.pushed();
        read(self)?;
        if let Some(Step::Command(command)) = self.layers.last()
            && self.layers.pushed() == steps + 1
            && self.self_contained_line == self.line
            && self.unmodelled_line != self.line
            && line.len() <= MAX_LINE_BYTES
            && self.numbers.read_plain(line, self.dialect.comment as u8).is_some()
            && self.numbers.given & !bits("MSPT") == 0
            // Or else a word has gone elsewhere, as the S of `M5 S100` does.
            && command.arguments.split_whitespace().count() + 1 == self.numbers.given.count_ones() as usize
        {
            if self.repeats.len() == MAX_KEPT {
                self.repeats.clear();
            }
            let repeat = Repeat {
                instruction: command.instruction.clone(),
                speed: self.numbers.get(b'S'),
                context,
            };
            self.repeats.insert(line.to_vec(), repeat);
        }
        Ok(())
    }
}
