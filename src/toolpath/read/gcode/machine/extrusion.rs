//! How much a word extrudes, on the firmware that the file is for.

use super::state::Machine;
use crate::base::problem::{Problem, Result};
use crate::toolpath::read::gcode::dialect::{EModeSource, Firmware};
use crate::toolpath::step::CommandRole::Geometry;

impl Machine {
    /// How much the word `value` extrudes, on a move that goes `across` so far in X and Y.
    #[inline(always)]
    pub(super) fn extrude(&mut self, value: f64, across: impl FnOnce() -> f64) -> Result<f64> {
        let is_relative = match self.extruder.is_relative_on_all() {
            Some(is_relative) => {
                self.notes.has_disputed_m83 = false;
                is_relative
            }
            None => self.is_relative_on_this_firmware()?,
        };
        if is_relative != self.extruder.reads_relative {
            self.change_e_mode(is_relative)?;
        }
        if !self.e_numbers.are_enough {
            self.note_unstated_mode();
            self.e_numbers
                .observe(is_relative, value, across(), self.line);
        }
        Ok(self.extruder.advance(value * self.modes.mm_per_unit))
    }

    /// Or a file that has lost its M83 would be the same as before.
    fn note_unstated_mode(&mut self) {
        if self.dialect.e_mode_source == EModeSource::Numbers {
            self.dialect.e_mode_source = EModeSource::Default;
            self.command("(no M83)".into(), String::new(), Geometry);
        }
    }

    #[cold]
    fn change_e_mode(&mut self, is_relative: bool) -> Result<()> {
        if self.extruder.added != 0.0 && self.firmware()? == Some(Firmware::RepRap) {
            self.extruder.added = 0.0;
        }
        self.extruder.count_from(self.extruder.position());
        (self.extruder.reads_relative, self.e_numbers.are_enough) = (is_relative, false);
        Ok(())
    }

    fn is_relative_on_this_firmware(&mut self) -> Result<bool> {
        let firmware = self.firmware()?.unwrap_or(Firmware::Unnamed);
        if self.extruder.by_m83 && !std::mem::replace(&mut self.notes.has_disputed_m83, true) {
            match firmware {
                Firmware::Marlin => self.notes.warn_once(self.line, "G90 has undone M83, as it does in Marlin, so extrusion is absolute; if the firmware is another, name it as the `dialect`".into()),
                Firmware::Unnamed | Firmware::Prusa => self.dispute("(G90 after M83)", "extrusion is read as relative after M83 and G90, though Marlin would not; if that is the firmware, name it as the `dialect`"),
                _ => {}
            }
        }
        Ok(self.extruder.is_relative(firmware))
    }

    pub(super) fn check_e_numbers(&self) -> Result<()> {
        for (is_relative, read, looks) in [
            (false, "absolute", "relative"),
            (true, "relative", "absolute"),
        ] {
            let is_vouched_for = self.dialect.e_mode_source == EModeSource::Case
                && self.dialect.relative_extrusion == is_relative;
            if let Some(line) = self
                .e_numbers
                .contradiction(is_relative)
                .filter(|_| !is_vouched_for)
            {
                let message =
                    format!("extrusion is {read} from here on, but its numbers look {looks}");
                let help = format!(
                    "look for a lost M82 or M83, or a G90 after M83, which only some firmwares allow: name yours as the `dialect`. If the numbers are right, say `dialect: {{relative_extrusion: {is_relative}}}`"
                );
                return Err(Problem::new(message).help(help).on_line(line));
            }
        }
        Ok(())
    }
}
