//! How much a word extrudes, on the firmware that the file is for.

use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::dialect::{self, Dialect, Firmware};

impl Machine {
    /// How much the word `value` extrudes.
    #[inline]
    pub(super) fn extrude(&mut self, value: f64) -> Result<f64> {
        self.extruder.reads_relative = match self.extruder.is_relative_on_all() {
            Some(is_relative) => is_relative,
            None => self.is_relative_on_this_firmware()?,
        };
        Ok(self.extruder.advance(value * self.modes.mm_per_unit))
    }

    fn is_relative_on_this_firmware(&mut self) -> Result<bool> {
        if self.dialect.flavor_in_footer {
            let flavor = dialect::setting(&self.input, "; gcode_flavor =")?;
            self.take_flavor(&flavor.unwrap_or_default())?;
        }
        let firmware = self.dialect.firmware.unwrap_or(Firmware::Unnamed);
        let warning = match firmware {
            Firmware::Marlin => {
                "G90 has undone M83, as it does in Marlin, so extrusion is absolute; if the firmware is another, name it as the `dialect`"
            }
            Firmware::Unnamed => {
                "extrusion is read as relative after M83 and G90, though Marlin would not; if that is the firmware, name it as the `dialect`"
            }
            _ => "",
        };
        if self.extruder.by_m83
            && !warning.is_empty()
            && !std::mem::replace(&mut self.notes.has_warned_of_m83, true)
        {
            self.notes.warn(self.line, warning.into());
        }
        Ok(self.extruder.is_relative(firmware))
    }

    pub(super) fn take_flavor(&mut self, flavor: &str) -> Result<()> {
        let Dialect { name, firmware, .. } = Dialect::named(dialect::firmware_of_flavor(flavor))?;
        (
            self.dialect.name,
            self.dialect.firmware,
            self.dialect.flavor_in_footer,
        ) = (name, firmware, false);
        Ok(())
    }
}
