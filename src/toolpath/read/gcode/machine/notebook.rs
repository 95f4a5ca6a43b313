//! What is noted down while a file runs.

use crate::base::text;
use crate::base::units::MM_PER_INCH;

const MAX_WARNINGS: usize = 20;

#[derive(PartialEq)]
pub struct Warning {
    pub line: u64,
    pub text: String,
}

#[derive(Default)]
pub struct Notebook {
    pub warnings: Vec<Warning>,
    pub left_out: usize,
    /// In mm, each one that the tool was sent somewhere in.
    pub units: Vec<f64>,
    pub has_moves: bool,
    pub has_deposited: bool,
    pub has_deletable_lines: bool,
    /// Since firmwares last agreed on the mode of extrusion.
    pub has_disputed_m83: bool,
}

impl Notebook {
    pub fn warn(&mut self, line: u64, text: String) {
        let warning = Warning { line, text };
        if self.warnings.len() == MAX_WARNINGS {
            self.left_out += 1;
        } else if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Only for the first line that gives cause.
    pub fn warn_once(&mut self, line: u64, text: String) {
        if self.warnings.iter().all(|said| said.text != text) {
            self.warn(line, text);
        }
    }

    #[inline(always)]
    pub fn count_move(
        &mut self,
        mm_per_unit: f64,
        deposits: bool,
        shows_unit: impl FnOnce() -> bool,
    ) {
        self.has_moves = true;
        self.has_deposited |= deposits;
        if self.units.last() != Some(&mm_per_unit)
            && !self.units.contains(&mm_per_unit)
            && shows_unit()
        {
            self.units.push(mm_per_unit);
        }
    }
}

pub fn unit_name(mm_per_unit: f64) -> String {
    match mm_per_unit {
        1.0 => "mm".into(),
        MM_PER_INCH => "in".into(),
        other => format!("{} mm", text::number(other)),
    }
}
