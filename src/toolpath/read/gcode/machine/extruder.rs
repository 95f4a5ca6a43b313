//! The extruder's axis, whose mode each firmware works out in its own way.

use super::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::dialect::{self, Dialect, Firmware};

#[derive(Debug, Clone, Copy)]
pub struct Extruder {
    /// As the file counts it, in mm.
    pub position: f64,
    /// Whether its last move was backwards.
    pub is_retracted: bool,
    by_m83: bool,
    by_g91: bool,
    /// Whether G90 or G91 came after M82 or M83.
    distance_mode_is_later: bool,
    /// What those came to for the last word.
    reads_relative: bool,
}

impl Extruder {
    pub fn new(relative: bool) -> Self {
        Self {
            position: 0.0,
            is_retracted: false,
            by_m83: relative,
            by_g91: false,
            distance_mode_is_later: false,
            reads_relative: relative,
        }
    }

    pub fn set_by_own_mode(&mut self, relative: bool) {
        (self.by_m83, self.distance_mode_is_later) = (relative, false);
    }

    pub fn set_by_distance_mode(&mut self, relative: bool) {
        (self.by_g91, self.distance_mode_is_later) = (relative, true);
    }

    /// How much a word of `value_mm` extrudes, in the mode of the last word.
    #[inline]
    pub fn advance(&mut self, value_mm: f64) -> f64 {
        if self.reads_relative {
            self.position += value_mm;
            return value_mm;
        }
        value_mm - std::mem::replace(&mut self.position, value_mm)
    }

    fn is_relative(&self, firmware: Firmware) -> bool {
        match firmware {
            Firmware::Marlin if self.distance_mode_is_later => self.by_g91,
            Firmware::Unnamed if self.distance_mode_is_later => self.by_g91 || self.by_m83,
            Firmware::Klipper => self.by_g91 || self.by_m83,
            _ => self.by_m83,
        }
    }
}

impl Machine {
    /// How much the word `value` extrudes.
    #[inline]
    pub(super) fn extrude(&mut self, value: f64) -> Result<f64> {
        let Extruder {
            by_m83,
            by_g91,
            distance_mode_is_later,
            ..
        } = self.extruder;
        let all_agree = by_m83 == by_g91 || by_m83 && !distance_mode_is_later;
        self.extruder.reads_relative = if all_agree {
            by_m83
        } else {
            self.is_relative_on_this_firmware()?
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
