//! Where the axes are, and what shifts the file's numbers against them.

use std::collections::BTreeMap;

use nalgebra::Point3;

use crate::toolpath::read::gcode::dialect::Dialect;
use crate::toolpath::read::gcode::syntax::{Numbers, bit};

/// X, Y, Z and the table in mm, then A, B and C in degrees.
pub type Axes = [f64; 7];
const LINEAR_AXES: usize = 4;

#[derive(Debug, Clone)]
pub struct Coordinates {
    pub position: Axes,
    /// Position less number: the sum of the three below.
    pub offset: Axes,
    pub work_offsets: BTreeMap<u32, Axes>,
    pub shift: Axes,
    pub local: Axes,
    pub selected: u32,
    pub suspended_shift: Axes,
    pub returns: [Axes; 2],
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
    pub fn named(&self, numbers: &Numbers, mm_per_unit: f64) -> impl Iterator<Item = (usize, f64)> {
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

    pub fn add_up(&mut self) {
        let work = self
            .work_offsets
            .get(&self.selected)
            .copied()
            .unwrap_or_default();
        self.offset = std::array::from_fn(|axis| work[axis] + self.shift[axis] + self.local[axis]);
    }
}
