//! Homing, and the codes that shift the file's numbers against the axes.

use super::codes::Taker;
use super::state::Machine;
use crate::toolpath::read::gcode::dialect::Firmware;
use crate::toolpath::read::gcode::syntax::{Word, bit, spelled};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Notation, Process};
use crate::toolpath::step::Motion;

/// Bounds the memory. No control has this many.
const MAX_WORK_OFFSETS: u32 = 1000;

impl Machine {
    /// A printer's G28: the named axes, or all, go to zero and lose their shift.
    pub(super) fn home(&mut self, words: &[Word]) {
        let spelled = spelled(words);
        let named = [0, 1, 2].map(|axis| spelled.contains(['X', 'Y', 'Z'][axis]));
        let mut target = self.coordinates.position;
        for axis in (0..3).filter(|axis| named[*axis] || named == [false; 3]) {
            (target[axis], self.coordinates.shift[axis]) = (0.0, 0.0);
        }
        self.coordinates.add_up();
        // Its other arguments, and the axes that were at zero already, show in no move.
        self.command("G28".into(), spelled, Process);
        self.go(Motion::Home, target, 0.0);
    }

    /// A code that takes the loaded numbers for something other than a plain move.
    pub(super) fn take_axes(&mut self, taker: Taker, name: String, at: usize, words: &[Word]) {
        let mut named: Vec<(usize, f64)> = self
            .coordinates
            .named(&self.numbers, self.modes.mm_per_unit)
            .collect();
        let understood =
            self.coordinates.letter_bits | self.dialect.extrusion_letter.map_or(0, bit);
        let role = match taker {
            Taker::Return(_) | Taker::SetWorkOffset => Process,
            _ if self.numbers.given & !understood != 0 => Process,
            _ => Notation,
        };
        if taker == Taker::SetWorkOffset && matches!(self.numbers.get(b'L'), Some(2.0 | 20.0)) {
            match self.numbers.get(b'R') {
                Some(0.0) => _ = self.flow.cancel(Kind::Rotation),
                Some(_) => {
                    let doubt = self.doubt(Kind::Rotation, &name, at);
                    self.flow.start(doubt);
                }
                None => {}
            }
        }
        self.command(name, spelled(words), role);
        let c = &mut self.coordinates;
        match taker {
            Taker::Home => {}
            Taker::Return(index) => {
                let mut home = c.returns[index];
                let through = self.target(false);
                if !named.is_empty() {
                    let stored = std::mem::replace(&mut home, through);
                    named
                        .iter()
                        .for_each(|&(axis, _)| home[axis] = stored[axis]);
                }
                self.go(Motion::Rapid, through, 0.0);
                self.go(Motion::Home, home, 0.0);
            }
            Taker::StoreReturn(index) => c.returns[index] = c.position,
            Taker::SetWorkOffset => {
                // Other values of L set tools' offsets, which leave the tip where the numbers say.
                if let Some(form @ (2.0 | 20.0)) = self.numbers.get(b'L') {
                    let index = self
                        .numbers
                        .get(b'P')
                        .map_or(0, |index| index as u32)
                        .min(MAX_WORK_OFFSETS);
                    let work = c
                        .work_offsets
                        .entry(if index == 0 { c.selected } else { index })
                        .or_default();
                    for (axis, value) in named {
                        work[axis] = if form == 2.0 {
                            value
                        } else {
                            c.position[axis] - c.shift[axis] - c.local[axis] - value
                        };
                    }
                }
            }
            Taker::Shift => {
                let zeroes_all = self.numbers.given == 0
                    && matches!(
                        self.dialect.firmware,
                        Some(Firmware::Klipper | Firmware::Unnamed)
                    );
                if zeroes_all {
                    named = (0..3).map(|axis| (axis, 0.0)).collect();
                }
                named.iter().for_each(|&(axis, value)| {
                    c.shift[axis] += c.position[axis] - c.offset[axis] - value
                });
                let extruded = self
                    .dialect
                    .extrusion_letter
                    .and_then(|letter| self.numbers.get(letter));
                if let Some(extruded) = extruded.or(zeroes_all.then_some(0.0)) {
                    self.extruder.position = extruded * self.modes.mm_per_unit;
                }
            }
            Taker::ClearShift => (c.shift, c.suspended_shift) = Default::default(),
            Taker::SuspendShift => c.suspended_shift = std::mem::take(&mut c.shift),
            Taker::RestoreShift => c.shift = c.suspended_shift,
            Taker::LocalOffset => named
                .iter()
                .for_each(|&(axis, value)| c.local[axis] = value),
        }
        self.coordinates.add_up();
    }
}
