//! What differs between machines, as data.

mod builtin;
mod clues;
mod detection;
mod e_numbers;
mod firmware;

pub use self::clues::Clues;
pub use self::detection::{detect, setting};
pub use self::e_numbers::ENumbers;
pub use self::firmware::Firmware;
use self::firmware::firmware_of_flavor;
use super::commands::{Commands, Table};
use super::comments::LayerMark;
use super::syntax::{self, Grammar, Parameters, Statement};
use crate::base::problem::{Problem, Result};
use crate::base::units::Unit;

#[derive(Debug, Clone, PartialEq)]
pub struct Dialect {
    pub name: &'static str,
    /// `None` for an RS274 control, where G28, G10 and M30 mean other things than on a printer.
    pub firmware: Option<Firmware>,
    /// A control's own table of commands, if it is named.
    pub control: &'static [Table],
    pub comment: char,
    pub keywords: &'static [(&'static str, f64)],
    /// The unit that the generator is known to write, whatever G20 and G21 say.
    pub fixed_mm_per_unit: Option<f64>,
    /// Where F is not in the unit of length per minute.
    pub feed_unit: Option<Unit>,
    pub extrusion_letter: Option<u8>,
    /// Until the file says otherwise.
    pub relative_extrusion: bool,
    /// Where that comes from.
    pub e_mode_source: EModeSource,
    pub deposition: Deposition,
    pub layer_mark: Option<LayerMark>,
    /// The height is ±Z − table − base offset.
    pub negate_z: bool,
    pub table_axis: Option<u8>,
    pub base_offset_mm: f64,
    pub block_delete: bool,
    /// From ORNL Slicer, whose moves with a region are always absolute.
    pub has_regions: bool,
    /// The firmware is named by a `gcode_flavor` further on.
    pub flavor_in_footer: bool,
    /// The head of the file has subroutines, loops or branches.
    pub has_control_flow: bool,
    /// It has M862, and the case names no firmware.
    has_prusa_checks: bool,
    /// The head of the file has a polar angle, or the case names LinuxCNC.
    pub is_polar: bool,
    /// Deposition up to this line makes no layer.
    pub start_code_lines: u64,
    /// What detection had to assume, for the snapshot and for a warning.
    pub facts: Vec<(&'static str, String)>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EModeSource {
    /// The firmware or the slicer starts so.
    Default,
    /// The file never says, and its numbers allow only one mode.
    Numbers,
    Case,
}

/// Which moves lay material.
#[derive(Debug, Clone, PartialEq)]
pub enum Deposition {
    /// Those that extrude.
    Extrusion,
    /// Those whose comment names a region; with no comment, those between M3 and M5.
    Regions,
    /// Feed moves between two codes.
    Switched { on: Vec<Code>, off: Vec<Code> },
    /// For want of any sign, feed moves in X or Y; between M3 or M4 and M5, if the file has those.
    Feed { needs_spindle: bool },
}

/// A command to look out for: `M3`, `M64 P8`, `EXTRUDER(0)`, or `T*` for all that start alike.
#[derive(Debug, Clone, PartialEq)]
pub struct Code {
    pub name: String,
    pub arguments: String,
}

impl Code {
    pub fn parse(text: &str) -> Result<Self> {
        let grammar = Grammar {
            comment: ';',
            free_text: true,
            keywords: &[],
            is_polar: false,
        };
        if text.len() > 1 && text.ends_with('*') {
            return Ok(Self {
                name: text.to_ascii_uppercase(),
                arguments: String::new(),
            });
        }
        let code = match syntax::parse(text, &grammar, &Parameters::default())
            .map(|line| line.statement)
        {
            Ok(Statement::Named { name, rest }) => Some((name, syntax::spelled_text(rest))),
            Ok(Statement::Block(words)) => words
                .split_first()
                .map(|(first, rest)| (first.spelled(), syntax::spelled(rest))),
            _ => None,
        };
        let not_one = || {
            Problem::new(format!("`{text}` is not a command"))
                .help("write it as in the file, such as `M3` or `M64 P8`")
        };
        code.map(|(name, arguments)| Self { name, arguments })
            .ok_or_else(not_one)
    }

    /// The command may have more arguments than the code.
    pub fn matches(&self, name: &str, arguments: &str) -> bool {
        let has = |wanted| arguments.split(' ').any(|argument| argument == wanted);
        let is_named = match self.name.strip_suffix('*') {
            // `T*` stands for `T1` and `Tx`, not for `TURN_OFF_HEATERS`.
            Some(letter @ ("G" | "M" | "T")) => name
                .strip_prefix(letter)
                .is_some_and(|rest| rest.len() < 2 || rest.parse::<f64>().is_ok()),
            Some(start) => name.starts_with(start),
            None => self.name == name,
        };
        is_named && self.arguments.split_whitespace().all(has)
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {}", self.name, self.arguments).trim_end())
    }
}

/// What a case says about a machine. The rest is detected.
#[derive(Debug, Clone, Default)]
pub struct Description {
    pub base: Option<Dialect>,
    pub mm_per_unit: Option<f64>,
    pub feed_unit: Option<Unit>,
    pub extrusion_letter: Option<u8>,
    pub relative_extrusion: Option<bool>,
    pub deposition: Option<Deposition>,
    pub layer_comment: Option<String>,
    pub comment: Option<char>,
    pub negate_z: Option<bool>,
    pub table_axis: Option<u8>,
    pub block_delete: bool,
}

impl Description {
    pub fn named(name: &str) -> Result<Self> {
        Ok(Self {
            base: Some(Dialect::named(name)?),
            ..Self::default()
        })
    }
}

impl Dialect {
    pub fn grammar(&self) -> Grammar {
        Grammar {
            comment: self.comment,
            free_text: self.firmware.is_some(),
            keywords: self.keywords,
            is_polar: self.is_polar,
        }
    }

    pub fn take_flavor(&mut self, flavor: &str) -> Result<()> {
        let Self { name, firmware, .. } = Self::named(firmware_of_flavor(flavor))?;
        (self.name, self.firmware, self.flavor_in_footer) = (name, firmware, false);
        self.tell_prusa_from_marlin();
        Ok(())
    }

    /// Slicers name Marlin for both.
    fn tell_prusa_from_marlin(&mut self) {
        if self.has_prusa_checks && self.firmware == Some(Firmware::Marlin) {
            self.firmware = Some(Firmware::Prusa);
        }
    }

    pub fn commands(&self) -> Commands {
        Commands {
            own: self.firmware.map_or(self.control, Firmware::tables),
            is_printer: self.firmware.is_some(),
            has_builders_codes: self.firmware.is_none() && self.has_regions,
        }
    }

    /// The firmware whose ways with odd lines apply. ORNL Slicer's printers only resemble one.
    pub fn strict_firmware(&self) -> Option<Firmware> {
        self.firmware.filter(|_| !self.has_regions)
    }
}
