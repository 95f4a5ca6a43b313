//! Faces between bodies, where each side has a wall of its own.

use crate::kinds::slice::printed::layer::Printed;
use crate::mesh::{Part, Section};
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Point, Segment};
use crate::toolpath::region::Region;

/// A face that is deeper in the section than this is no part of its outline.
const INSIDE_MM: f64 = 0.01;
const MAX_SAMPLES: f64 = 64.0;

/// Slits `section`, which is cut at `z`, between bodies that different tools print, and between
/// objects that the slicer has kept apart.
pub fn parted(section: Section, part: &Part, z: f64, layer: &Printed, bead_width: f64) -> Section {
    let has_one_tool = layer.beads.windows(2).all(|it| it[0].tool == it[1].tool);
    if has_one_tool && !part.has_several_objects() {
        return section;
    }
    let region = Region::new(section.contours.clone());
    let samples = |face: Segment| {
        let count = (face.length_mm() / bead_width)
            .ceil()
            .clamp(1.0, MAX_SAMPLES);
        (0..count as usize).map(move |index| face.at((index as f64 + 0.5) / count))
    };
    let inner = |&[from, to]: &[Point; 2]| {
        samples(Segment::new(from, to)).filter(|it| region.depth(*it) > INSIDE_MM)
    };
    let mut cuts = part.cuts(z);
    cuts.retain(|cut| inner(cut).next().is_some());
    if cuts.is_empty() {
        return section;
    }
    let walls = layer.outer_walls().map(|bead| (bead.path, bead.tool));
    let walls = PlanarIndex::new(walls.collect());
    cuts.retain(|cut| {
        let across = Segment::new(cut[0], cut[1]).left() * bead_width / 2.0;
        let tool_of_wall_at = |point: Point| {
            let (wall, tool) = walls.nearest_item(&point)?;
            let runs_along = wall.left().dot(&across).abs() > bead_width / 4.0;
            (runs_along && wall.distance(point) < bead_width / 2.0).then_some(tool)
        };
        inner(cut).any(
            |point| match [point + across, point - across].map(tool_of_wall_at) {
                [Some(left), Some(right)] => left != right || part.has_several_objects(),
                _ => false,
            },
        )
    });
    if cuts.is_empty() {
        section
    } else {
        section.parted(&cuts)
    }
}
