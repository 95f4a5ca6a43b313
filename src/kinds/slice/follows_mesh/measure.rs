//! One layer against one section, in both directions.

use super::fault::{Fault, Kind, keep_worst};
use super::keys::FollowsMesh;
use super::outline::Outline;
use super::printed::{Bead, length};
use super::search::{PRECISION_MM, Probe, Search};
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Point, Segment};
use crate::toolpath::step::Feature;

/// A stroke whose flow varies by this factor is taken to vary in width.
const VARYING_FLOW: f64 = 1.05;

/// The worst of each direction, whether it is within the limit or not.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// From the beads to the mesh, and from the contours that have their wall to the beads.
    pub worst: Option<Fault>,
    /// The contours that lack some of their wall, by index, in order.
    pub bare: Vec<(usize, Fault)>,
}

impl Measured {
    pub fn worst_of_all(&self) -> Option<Fault> {
        let mut worst = self.worst;
        self.bare
            .iter()
            .for_each(|&(_, fault)| keep_worst(&mut worst, fault));
        worst
    }

    pub fn mm(&self) -> f64 {
        self.worst_of_all().map_or(0.0, |fault| fault.mm)
    }
}

#[derive(Clone, Copy)]
pub struct Gauge<'a> {
    pub outline: &'a Outline,
    /// A smoothed spiral passes from the wall line of this section to that of `outline`.
    pub below: Option<&'a Outline>,
    pub keys: &'a FollowsMesh,
}

impl Gauge<'_> {
    pub fn measure(&self, strokes: &[&[Bead]], seams: &[Segment]) -> Measured {
        let mut measured = Measured::default();
        let mut search = self.search();
        let mut walls = Vec::new();
        for stroke in strokes {
            self.measure_stroke(stroke, &mut search, &mut walls, &mut measured.worst);
        }
        let walls = PlanarIndex::new(walls);
        let seams = PlanarIndex::new(seams.iter().map(|&seam| (seam, ())).collect());
        for (contour, fault) in self.contour_faults(&walls, &seams).into_iter().enumerate() {
            match fault {
                Some(fault) if fault.exceeds(self.keys.within_mm()) => {
                    measured.bare.push((contour, fault))
                }
                Some(fault) => keep_worst(&mut measured.worst, fault),
                None => {}
            }
        }
        measured
    }

    fn search(&self) -> Search {
        let fine_step = (self.keys.within_mm() / 8.0).clamp(PRECISION_MM, 0.02);
        Search {
            worst: 0.0,
            fine_step,
            coarse_step: self.outline.half_bead / 2.0,
        }
    }

    /// Also collects the beads that are near enough to the edge to serve as its wall.
    fn measure_stroke(
        &self,
        stroke: &[Bead],
        search: &mut Search,
        walls: &mut Vec<(Segment, ())>,
        worst: &mut Option<Fault>,
    ) {
        let outline = self.outline;
        let is_named_wall = |bead: &Bead| bead.feature == Feature::OuterWall;
        let is_further_in = stroke.iter().any(is_named_wall) && self.is_further_perimeter(stroke);
        let unnamed_wall = self.unnamed_wall(stroke);
        let width_varies = width_varies(stroke);
        let mut is_inside = false;
        for (index, bead) in stroke.iter().enumerate() {
            let (path, feature) = (bead.path, bead.feature);
            let is_wall = is_named_wall(bead) && !is_further_in || unnamed_wall.contains(&index);
            let found = if is_wall {
                is_inside = false;
                walls.push((path, ()));
                search.along(path, &|point, matters| {
                    self.wall_probe(point, matters, width_varies)
                })
            } else {
                let reach = outline.half_bead * if bead.may_be_outer_wall() { 2.1 } else { 1.5 };
                let clearance = outline.edges.clearance(&path, reach);
                if clearance < reach {
                    walls.push((path, ()));
                }
                // These are narrower than a wall by their nature.
                let needed = match feature {
                    Feature::GapFill | Feature::Ironing => 0.0,
                    _ => outline.half_bead,
                };
                is_inside = clearance > 0.0 && (is_inside || outline.depth(path.from) > 0.0);
                if is_inside && needed - clearance <= search.worst + PRECISION_MM {
                    continue;
                }
                search.along(path, &|point, matters| {
                    self.inside_probe(point, needed, matters, width_varies)
                })
            };
            if let Some(point) = found {
                let depth = outline.depth(point);
                let kind = if is_wall {
                    Kind::OffLine { depth }
                } else {
                    Kind::SticksOut { depth, feature }
                };
                *worst = Some(Fault {
                    kind,
                    mm: search.worst,
                    at: Some(point),
                    line: Some(bead.line),
                });
            }
        }
    }

    /// Some slicers give the outer wall's name to the loops inside it too, each a bead further in.
    fn is_further_perimeter(&self, stroke: &[Bead]) -> bool {
        let half_bead = self.outline.half_bead;
        let depth = |bead: &Bead| self.outline.depth(bead.path.at(0.5));
        if stroke.iter().any(|bead| depth(bead) < 2.0 * half_bead) {
            return false;
        }
        let off = |bead: &&Bead| (depth(bead) % (2.0 * half_bead) - half_bead).abs();
        length(
            stroke
                .iter()
                .filter(|bead| off(bead) <= self.keys.within_mm()),
        ) > length(stroke) / 2.0
    }

    /// A stroke with no name is an outer wall if most of it is on the line: from where it joins
    /// the line to where it leaves it for good.
    fn unnamed_wall(&self, stroke: &[Bead]) -> std::ops::Range<usize> {
        if !stroke
            .iter()
            .any(|bead| matches!(bead.feature, Feature::Unknown | Feature::Wall))
        {
            return 0..0;
        }
        let is_on_line = |bead: &Bead| {
            let nearest = self.outline.wall_line.nearest(bead.path.at(0.5));
            nearest.is_some_and(|(distance, _)| distance <= self.keys.within_mm())
        };
        let on_line: Vec<usize> = (0..stroke.len())
            .filter(|&i| is_on_line(&stroke[i]))
            .collect();
        let is_wall = length(on_line.iter().map(|&index| &stroke[index])) > length(stroke) / 2.0;
        match (on_line.first(), on_line.last()) {
            (Some(&first), Some(&last)) if is_wall => first..last + 1,
            _ => 0..0,
        }
    }

    fn wall_probe(&self, point: Point, matters: f64, width_varies: bool) -> Probe {
        let outline = self.outline;
        let nearest = outline.wall_line.nearest(point);
        let (distance, witness) = nearest.map_or((f64::INFINITY, None), |(d, w)| (d, Some(w)));
        if distance <= matters {
            return Probe {
                error: distance,
                witness,
                excused: false,
            };
        }
        if outline.is_in_doubt(point) {
            return Probe::EXCUSED;
        }
        let mut error = outline.misplacement(point, width_varies);
        if let Some(below) = self.below {
            let sides = [outline, below].map(|section| section.depth(point) - section.half_bead);
            let is_between = sides[0] * sides[1] <= 0.0;
            error = if is_between {
                0.0
            } else {
                error.min(below.misplacement(point, width_varies))
            };
        }
        Probe {
            error,
            witness,
            excused: error < distance - PRECISION_MM,
        }
    }

    fn inside_probe(&self, point: Point, needed: f64, matters: f64, width_varies: bool) -> Probe {
        let error = needed - self.outline.depth(point);
        if error <= 0.0 {
            return Probe {
                error,
                witness: None,
                excused: false,
            };
        }
        let as_wall = self.wall_probe(point, matters, width_varies);
        Probe {
            error: error.min(as_wall.error),
            ..as_wall
        }
    }

    /// For each contour, the point of its wall line that is furthest from a wall.
    fn contour_faults(&self, walls: &PlanarIndex, seams: &PlanarIndex) -> Vec<Option<Fault>> {
        let mut faults = vec![None; self.outline.contours.len()];
        let mut searches = vec![self.search(); faults.len()];
        let probe = |point, matters| self.cover_probe(point, matters, walls, seams);
        for &(piece, contour) in self.outline.wall_line.items() {
            if let Some(point) = searches[contour].along(piece, &probe) {
                let mm = searches[contour].worst;
                faults[contour] = Some(Fault {
                    kind: Kind::Bare,
                    mm,
                    at: Some(point),
                    line: None,
                });
            }
        }
        faults
    }

    fn cover_probe(
        &self,
        point: Point,
        matters: f64,
        walls: &PlanarIndex,
        seams: &PlanarIndex,
    ) -> Probe {
        let (within, seam_gap) = (self.keys.within_mm(), self.keys.seam_gap_mm());
        let Some((distance, witness)) = walls.nearest(point) else {
            // With no wall in the layer, no distance can be given; it is at least a bead.
            let error = (2.0 * self.outline.half_bead).max(2.0 * within);
            let is_in_doubt = self.outline.is_in_doubt(point);
            return Probe {
                error: if is_in_doubt { 0.0 } else { error },
                ..Probe::EXCUSED
            };
        };
        if distance <= matters {
            return Probe {
                error: distance,
                witness: Some(witness),
                excused: false,
            };
        }
        let mut is_in_seam = false;
        seams.near(&Segment::at_point(point), seam_gap, |seam, ()| {
            is_in_seam |= (seam.from - point).norm() + (seam.to - point).norm() <= seam_gap;
        });
        if is_in_seam || self.outline.is_in_doubt(point) {
            return Probe::EXCUSED;
        }
        // A corner stands off the line below by more than its sides do.
        let to_below = self.below.and_then(|below| below.wall_line.nearest(point));
        let leeway = self.outline.leeway(point) + to_below.map_or(0.0, |found| 1.5 * found.0);
        let error = (distance - leeway).max(0.0);
        Probe {
            error,
            witness: Some(witness),
            excused: leeway > PRECISION_MM,
        }
    }
}

/// Short beads are left out: rounding alone makes their flow vary.
fn width_varies(stroke: &[Bead]) -> bool {
    let long = stroke
        .iter()
        .filter(|bead| bead.flow * bead.path.length_mm() > 0.002);
    let range = |[low, high]: [f64; 2], bead: &Bead| [low.min(bead.flow), high.max(bead.flow)];
    let [low, high] = long.fold([f64::INFINITY, 0.0], range);
    high > low * VARYING_FLOW
}
