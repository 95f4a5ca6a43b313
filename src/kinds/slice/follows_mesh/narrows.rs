//! Places too narrow for a full wall on each side, where slicers each have their own ways.

use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Point, Segment, sides};

/// From this width on, in beads, no slicer moves its outer wall to fill the room.
const WIDE_BEADS: f64 = 3.0;
/// A slicer that varies its widths keeps to a number of beads for this much longer, to spare a
/// transition. That is allowed only where the widths are known.
const RELUCTANCE: f64 = 1.2;
/// Two sides face each other if the cosine between their normals is less: a wedge under 57°.
const FACING: f64 = -0.55;
/// Facets make a wall that is drawn one bead thick a little thinner.
const THIN_BEADS: f64 = 0.98;
const MAX_SAMPLES_A_SIDE: f64 = 20_000.0;

/// The width of the material, sampled along the contours wherever it is narrow.
#[derive(Debug)]
pub struct Narrows {
    widths: PlanarIndex<f64>,
    bead: f64,
    /// The length of contour, and one place, where the material is thinner than a bead.
    pub thin: Option<(f64, Point)>,
}

impl Narrows {
    /// `walled` says for each contour whether a wall fits anywhere along it.
    pub fn new(
        contours: &[Vec<Point>],
        walled: &[bool],
        edges: &PlanarIndex,
        bead: f64,
        are_measured: bool,
    ) -> Self {
        let reach = bead * WIDE_BEADS * if are_measured { RELUCTANCE } else { 1.0 };
        let spacing = bead / 4.0;
        let (mut widths, mut thin) = (Vec::new(), None);
        for (contour, &walled) in contours.iter().zip(walled) {
            let mut skipped = spacing;
            for side in sides(contour) {
                let length = side.length_mm();
                skipped += length;
                if skipped < spacing {
                    continue;
                }
                skipped = 0.0;
                if walled && length > 2.0 * spacing && !is_faced(&side, edges, reach) {
                    continue;
                }
                let samples = (length / spacing).ceil().clamp(1.0, MAX_SAMPLES_A_SIDE);
                for sample in 0..samples as usize {
                    let point = side.at((sample as f64 + 0.5) / samples);
                    let width = if walled {
                        width(point, &side, edges, reach)
                    } else {
                        Some(0.0)
                    };
                    widths.extend(width.map(|width| (Segment::at_point(point), width)));
                    if width.is_some_and(|width| width < bead * THIN_BEADS) {
                        thin.get_or_insert((0.0, point)).0 += (length / samples).max(spacing);
                    }
                }
            }
        }
        Self {
            widths: PlanarIndex::new(widths),
            bead,
            thin,
        }
    }

    /// The room around `point`, if it is narrow.
    pub fn at(&self, point: Point) -> Option<Room> {
        // Far enough that the middle of a rib's end sees the rib's sides.
        let reach = |width: f64| (self.bead * 1.1).max(width * 0.6);
        let mut room = Room {
            least: f64::INFINITY,
            most: 0.0,
            bead: self.bead,
        };
        self.widths.near(
            &Segment::at_point(point),
            reach(self.bead * WIDE_BEADS * RELUCTANCE),
            |sample, &width| {
                if (sample.from - point).norm() <= reach(width) {
                    (room.least, room.most) = (room.least.min(width), room.most.max(width));
                }
            },
        );
        room.least.is_finite().then_some(room)
    }
}

fn is_faced(side: &Segment, edges: &PlanarIndex, reach: f64) -> bool {
    let (inwards, mut faced) = (side.left(), false);
    edges.near(side, reach, |edge, ()| {
        faced = faced || edge.left().dot(&inwards) < FACING
    });
    faced
}

/// Straight across the material from `point`, if the far side faces this one.
fn width(point: Point, side: &Segment, edges: &PlanarIndex, reach: f64) -> Option<f64> {
    let inwards = side.left();
    let ray = Segment::new(point, point + inwards * reach);
    let mut first: Option<(f64, Segment)> = None;
    edges.near(&ray, 1e-9, |edge, ()| {
        let hit = ray
            .crossing(edge)
            .filter(|&t| edge != side && first.is_none_or(|f| t < f.0));
        first = hit.map(|t| (t, *edge)).or(first);
    });
    first
        .filter(|(_, edge)| edge.left().dot(&inwards) < FACING)
        .map(|(t, _)| t * reach)
}

/// The range of widths around a narrow place.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    least: f64,
    most: f64,
    bead: f64,
}

impl Room {
    pub fn is_thin(&self) -> bool {
        self.least < self.bead * THIN_BEADS
    }

    pub fn fits(&self, width: f64) -> bool {
        self.least >= width
    }

    fn fits_two_beads(&self) -> bool {
        self.fits(self.bead * 2.0)
    }

    /// Here two walls must merge into one, or turn back, and no rule says where.
    fn is_wedge(&self) -> bool {
        !self.fits_two_beads() && self.most - self.least > self.bead * 0.05
    }

    /// The deepest that a wall lies if it fills the room: as one of two equal beads, or else alone.
    fn deepest(&self) -> f64 {
        self.most / if self.fits_two_beads() { 4.0 } else { 2.0 }
    }

    /// Whether the walls of its two sides may overlap, or be one.
    pub fn is_tight(&self) -> bool {
        self.least < self.bead * 2.0 * RELUCTANCE
    }

    /// Half the widest bead that a wall there can be.
    pub fn widest_half(&self) -> f64 {
        self.most / if self.is_tight() { 2.0 } else { 4.0 }
    }

    /// The ranges of depth for such a wall, when its width is not known. One whose width `varies`
    /// passes between them.
    pub fn depths(&self, varies: bool) -> [[f64; 2]; 2] {
        let two = [self.least / 4.0, self.most / 4.0];
        let one = [self.deepest() * self.least / self.most, self.deepest()];
        match varies || self.is_wedge() {
            true => [[two[0].min(self.bead / 2.0), one[1].max(self.bead / 2.0)]; 2],
            false => [two, one],
        }
    }

    /// How far those places can be from the wall line; half as much again at a corner.
    pub fn leeway(&self) -> f64 {
        if self.is_thin() || self.is_wedge() {
            return self.bead;
        }
        1.5 * (self.deepest() - self.bead / 2.0).max(self.bead / 2.0 - self.least / 4.0)
    }
}
