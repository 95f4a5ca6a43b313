//! Where the axes are, and what shifts the file's numbers against them.

use std::collections::BTreeMap;

use nalgebra::Point3;

use crate::toolpath::read::gcode::dialect::Dialect;
use crate::toolpath::read::gcode::syntax::{Numbers, bit, bits};
use crate::toolpath::step::AxisSet;

/// X, Y, Z and the table in mm, then A, B and C in degrees.
pub type Axes = [f64; 7];
const LINEAR_AXES: usize = 4;
pub const POLAR: u32 = bits("@^");

#[derive(Debug, Clone)]
pub struct Coordinates {
    pub position: Axes,
    /// Position less number: the sum of the work offset and the shift.
    pub offset: Axes,
    pub work_offsets: BTreeMap<u32, Axes>,
    /// By G92 or G52.
    pub shift: Axes,
    /// A shift may be left from before the file, or was set at an unknown place.
    pub has_blind_shift: bool,
    /// Where `position` is only where they were last seen.
    pub unknown: AxisSet,
    /// `None` until the file chooses, and read as the first.
    pub selected: Option<u32>,
    pub stored_shift: Axes,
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
        let is_polar = !dialect.has_regions
            && (dialect.firmware.is_none() || dialect.extrusion_letter.is_none());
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
            has_blind_shift: true,
            unknown: AxisSet::ALL,
            selected: None,
            stored_shift: Axes::default(),
            returns: Default::default(),
            letters,
            letter_bits: letters
                .iter()
                .flatten()
                .fold(if is_polar { POLAR } else { 0 }, |all, letter| {
                    all | bit(*letter)
                }),
            z_sign,
            base_offset_mm: dialect.base_offset_mm,
        }
    }

    /// Where the tool is against the part.
    #[inline]
    pub fn point(&self, [x, y, z, table, ..]: &Axes) -> Point3<f64> {
        Point3::new(*x, *y, self.z_sign * z - table - self.base_offset_mm + 0.0)
    }

    /// What `numbers` give for an axis, in mm or degrees.
    #[inline(always)]
    fn value(&self, axis: usize, numbers: &Numbers, mm_per_unit: f64) -> Option<f64> {
        let scale = if axis < LINEAR_AXES { mm_per_unit } else { 1.0 };
        Some(numbers.get(self.letters[axis]?)? * scale)
    }

    /// The axes that `numbers` name, with their values.
    pub fn named(&self, numbers: &Numbers, mm_per_unit: f64) -> impl Iterator<Item = (usize, f64)> {
        (0..self.letters.len())
            .filter_map(move |axis| Some((axis, self.value(axis, numbers, mm_per_unit)?)))
    }

    /// The position with each named axis at its value from `origin`, and those axes.
    #[inline(always)]
    pub fn target(&self, numbers: &Numbers, mm_per_unit: f64, origin: &Axes) -> (Axes, AxisSet) {
        let mut named = AxisSet::NONE;
        let target = std::array::from_fn(|axis| match self.value(axis, numbers, mm_per_unit) {
            Some(value) => {
                named = named.with(axis);
                origin[axis] + value
            }
            None => self.position[axis],
        });
        (target, named)
    }

    /// X and Y by `@` and `^` about the work's origin. Relative ones add to the present distance and angle.
    #[cold]
    pub fn polar_target(&self, numbers: &Numbers, mm_per_unit: f64, is_relative: bool) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| self.position[axis] - self.offset[axis]);
        let part = |given: Option<f64>, present: f64| match given {
            Some(value) if !is_relative => value,
            _ => present + given.unwrap_or(0.0),
        };
        let distance = part(numbers.get(b'@').map(|it| it * mm_per_unit), x.hypot(y));
        let (sin, cos) = part(numbers.get(b'^').map(f64::to_radians), y.atan2(x)).sin_cos();
        [
            self.offset[0] + distance * cos,
            self.offset[1] + distance * sin,
        ]
    }

    /// Whether the tool's place in the new frame follows from that in the old.
    pub fn select(&mut self, index: Option<u32>) -> bool {
        let is_set =
            |index: Option<u32>| index.is_some_and(|it| self.work_offsets.contains_key(&it));
        let follows = index == self.selected || is_set(index) && is_set(self.selected);
        self.selected = index;
        self.add_up();
        follows
    }

    pub fn add_up(&mut self) {
        let work = self
            .work_offsets
            .get(&self.selected.unwrap_or(1))
            .copied()
            .unwrap_or_default();
        self.offset = std::array::from_fn(|axis| work[axis] + self.shift[axis]);
    }
}
