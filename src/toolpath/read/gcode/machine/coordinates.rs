//! Where the axes are, and what shifts the file's numbers against them.

use std::collections::BTreeMap;

use nalgebra::Point3;

use super::Machine;
use super::codes::Taker;
use crate::toolpath::read::gcode::dialect::{Dialect, Firmware};
use crate::toolpath::read::gcode::syntax::{Numbers, Word, bit, spelled};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Notation, Process};
use crate::toolpath::step::Motion;

/// X, Y, Z and the table in mm, then A, B and C in degrees.
pub type Axes = [f64; 7];
const LINEAR_AXES: usize = 4;

#[derive(Debug, Clone)]
pub struct Coordinates {
    pub position: Axes,
    /// Position less number: the sum of the three below.
    pub offset: Axes,
    work_offsets: BTreeMap<u32, Axes>,
    shift: Axes,
    local: Axes,
    selected: u32,
    suspended_shift: Axes,
    returns: [Axes; 2],
    /// `None` for an axis that the machine lacks, or extrudes with.
    letters: [Option<u8>; 7],
    /// The flags of `letters`.
    pub letter_bits: u32,
    pub z_sign: f64,
    base_offset_mm: f64,
}

impl Coordinates {
    pub fn new(dialect: &Dialect) -> Self {
        let z_sign = if dialect.negate_z { -1.0 } else { 1.0 };
        let axis = |letter| Some(letter).filter(|_| dialect.extrusion_letter != Some(letter));
        let letters = [
            axis(b'X'),
            axis(b'Y'),
            axis(b'Z'),
            dialect.table_axis,
            axis(b'A'),
            axis(b'B'),
            axis(b'C'),
        ];
        Self {
            // At a height of zero.
            position: [
                0.0,
                0.0,
                z_sign * dialect.base_offset_mm + 0.0,
                0.0,
                0.0,
                0.0,
                0.0,
            ],
            offset: Axes::default(),
            work_offsets: BTreeMap::new(),
            shift: Axes::default(),
            local: Axes::default(),
            selected: 1,
            suspended_shift: Axes::default(),
            returns: Default::default(),
            letters,
            letter_bits: letters
                .iter()
                .flatten()
                .fold(0, |all, letter| all | bit(*letter)),
            z_sign,
            base_offset_mm: dialect.base_offset_mm,
        }
    }

    /// Where the tool is against the part.
    #[inline]
    pub fn point(&self, [x, y, z, table, ..]: &Axes) -> Point3<f64> {
        Point3::new(*x, *y, self.z_sign * z - table - self.base_offset_mm + 0.0)
    }

    /// The axes that `numbers` name, with their values in mm or degrees.
    #[inline]
    fn named(&self, numbers: &Numbers, mm_per_unit: f64) -> impl Iterator<Item = (usize, f64)> {
        self.letters
            .iter()
            .enumerate()
            .filter_map(move |(axis, letter)| {
                let scale = if axis < LINEAR_AXES { mm_per_unit } else { 1.0 };
                Some((axis, numbers.get((*letter)?)? * scale))
            })
    }

    /// The position with each named axis at its value from `origin`.
    #[inline]
    pub fn target(&self, numbers: &Numbers, mm_per_unit: f64, origin: &Axes) -> Axes {
        let mut target = self.position;
        self.named(numbers, mm_per_unit)
            .for_each(|(axis, value)| target[axis] = origin[axis] + value);
        target
    }

    /// Whether the file has set this work offset.
    pub fn select(&mut self, index: u32) -> bool {
        self.selected = index;
        self.add_up();
        self.work_offsets.contains_key(&index)
    }

    fn add_up(&mut self) {
        let work = self
            .work_offsets
            .get(&self.selected)
            .copied()
            .unwrap_or_default();
        self.offset = std::array::from_fn(|axis| work[axis] + self.shift[axis] + self.local[axis]);
    }
}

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
                        .min(1000);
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
