//! Homing, and the codes that shift the file's numbers against the axes.

use super::codes::Taker;
use super::command::E_ORIGIN;
use super::coordinates::POLAR;
use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::dialect::Firmware;
use crate::toolpath::read::gcode::syntax::{Word, bit, spelled};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Geometry, Notation, Process, Unknown};
use crate::toolpath::step::{AxisSet, Loss, Motion, Setting};

/// Bounds the memory. No control has this many.
const MAX_WORK_OFFSETS: u32 = 1000;

impl Machine {
    /// A printer's G28: the named axes, or all, go to zero and lose their shift.
    pub(super) fn home(&mut self, words: &[Word]) {
        let spelled = spelled(words);
        let named = [0, 1, 2].map(|axis| spelled.contains(['X', 'Y', 'Z'][axis]));
        let mut target = self.coordinates.position;
        let homed: AxisSet = (0..3)
            .filter(|axis| named[*axis] || named == [false; 3])
            .collect();
        for axis in (0..3).filter(|axis| homed.has(*axis)) {
            (target[axis], self.coordinates.shift[axis]) = (0.0, 0.0);
        }
        self.coordinates.add_up();
        // Its other arguments, and the axes that were at zero already, show in no move.
        self.command("G28".into(), spelled, Unknown);
        self.go(Motion::Home, target, 0.0, homed);
        self.lose_position();
    }

    pub(super) fn select_work_offset(&mut self, index: u32, name: String) {
        let follows = self.coordinates.select(Some(index));
        if !self.coordinates.work_offsets.contains_key(&index) && self.notes.has_moves && index > 1
        {
            let warning = format!(
                "the file does not set the work offset {name}; moves are shown as if it were zero"
            );
            self.notes.warn_once(self.line, warning);
        }
        let chosen = Setting::Value {
            key: "work_system:".into(),
            value: Some(name.clone()),
        };
        let sets = vec![Setting::Clear("work_system:".into()), chosen];
        self.push_command(
            name,
            String::new(),
            Geometry,
            sets,
            if follows {
                Loss::Nothing
            } else {
                Loss::Position
            },
        );
    }

    /// A code that takes the loaded numbers for something other than a plain move.
    pub(super) fn take_axes(
        &mut self,
        taker: Taker,
        name: String,
        at: usize,
        words: &[Word],
    ) -> Result<()> {
        if self.numbers.given & POLAR != 0 {
            return Err(self.problem_at(at, format!("polar coordinates with {name}")));
        }
        let zeroes_all = taker == Taker::Shift
            && self.numbers.given == 0
            && matches!(
                self.firmware()?,
                Some(Firmware::Klipper | Firmware::Bambu | Firmware::Unnamed)
            );
        let mut named: Vec<(usize, f64)> = self
            .coordinates
            .named(&self.numbers, self.modes.mm_per_unit)
            .collect();
        if zeroes_all {
            named = (0..3).map(|axis| (axis, 0.0)).collect();
        }
        let axes: AxisSet = named.iter().map(|(axis, _)| *axis).collect();
        let is_blind = axes.within(self.coordinates.unknown) != AxisSet::NONE;
        let understood =
            self.coordinates.letter_bits | self.dialect.extrusion_letter.map_or(0, bit);
        // Where the file does not show how far the frame shifts, the moves cannot.
        let (role, loses) = match taker {
            Taker::Return(_) | Taker::StoreReturn(_) => (Process, Loss::Nothing),
            Taker::SetWorkOffset => (Geometry, Loss::Position),
            _ if self.numbers.given & !understood != 0 => (Geometry, Loss::Position),
            Taker::Shift if is_blind => (Geometry, Loss::Nothing),
            Taker::ClearShift | Taker::SuspendShift | Taker::RestoreShift
                if self.coordinates.has_blind_shift =>
            {
                (Geometry, Loss::Position)
            }
            _ => (Notation, Loss::Nothing),
        };
        let extruded = self
            .dialect
            .extrusion_letter
            .and_then(|letter| self.numbers.get(letter));
        let extruded = extruded
            .or(zeroes_all.then_some(0.0))
            .filter(|_| taker == Taker::Shift);
        let states_origin = role == Notation && extruded.is_some() && !self.notes.has_deposited;
        let sets = Vec::from_iter(states_origin.then_some(Setting::Stated(E_ORIGIN)));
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
        let is_by_place = taker == Taker::Shift && is_blind
            || taker == Taker::SetWorkOffset && matches!(self.numbers.get(b'L'), Some(10.0 | 11.0));
        let arguments = if is_by_place {
            self.with_place(spelled(words))
        } else {
            spelled(words)
        };
        self.push_command(name, arguments, role, sets, loses);
        let c = &mut self.coordinates;
        match taker {
            Taker::Home => {}
            Taker::Return(index) => {
                let mut home = c.returns[index];
                let (through, on_the_way) = self.target(None);
                if !named.is_empty() {
                    let stored = std::mem::replace(&mut home, through);
                    named
                        .iter()
                        .for_each(|&(axis, _)| home[axis] = stored[axis]);
                }
                self.go(Motion::Rapid, through, 0.0, on_the_way);
                let homed = if named.is_empty() { AxisSet::ALL } else { axes };
                self.go(Motion::Home, home, 0.0, homed);
                self.lose_position();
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
                        .entry(if index == 0 {
                            c.selected.unwrap_or(1)
                        } else {
                            index
                        })
                        .or_default();
                    for (axis, value) in named {
                        work[axis] = if form == 2.0 {
                            value
                        } else {
                            c.position[axis] - c.shift[axis] - value
                        };
                    }
                }
            }
            Taker::Shift => {
                c.has_blind_shift |= is_blind;
                c.unknown = c.unknown.without(axes);
                named.iter().for_each(|&(axis, value)| {
                    c.shift[axis] += c.position[axis] - c.offset[axis] - value
                });
                if let Some(extruded) = extruded {
                    self.extruder.count_from(extruded * self.modes.mm_per_unit);
                    self.e_numbers.reset();
                }
            }
            Taker::ClearShift => (c.shift, c.stored_shift, c.has_blind_shift) = Default::default(),
            Taker::SuspendShift => c.shift = Default::default(),
            Taker::RestoreShift => c.shift = c.stored_shift,
            // LinuxCNC keeps it in the same place as that of G92.
            Taker::LocalOffset => named
                .iter()
                .for_each(|&(axis, value)| c.shift[axis] = value),
        }
        let c = &mut self.coordinates;
        if matches!(taker, Taker::Shift | Taker::LocalOffset) {
            c.stored_shift = c.shift;
        }
        c.add_up();
        Ok(())
    }
}
