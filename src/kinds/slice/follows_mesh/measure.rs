//! One layer against one section: no material lies outside it, and its boundary has material.

use super::fault::{Fault, Kind, keep_worst};
use super::outline::Outline;
use super::search::{PRECISION_MM, Probe, Search};
use super::widths::Widths;
use crate::kinds::slice::printed::layer::{Bead, Seam, length};
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Point, Segment};
use crate::toolpath::step::Feature;

/// A stroke whose flow varies by this factor is taken to vary in width.
const VARYING_FLOW: f64 = 1.05;
/// When a line moves sideways, a right-angled corner moves √2 times as far, and a sharper one more.
const AT_A_CORNER: f64 = 1.5;
/// In half beads, the deepest that a lone wall lies: down the middle of two beads, with a margin.
const DEEPEST_WALL: f64 = 2.1;

/// The worst of each direction, whether it is within the limit or not.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// From the beads to the mesh, and from the contours that have their wall to the beads.
    pub worst: Option<Fault>,
    /// For each contour that lacks some of its wall.
    pub bare: Vec<Fault>,
}

impl Measured {
    pub fn worst_of_all(&self) -> Option<Fault> {
        let mut worst = self.worst;
        self.bare
            .iter()
            .for_each(|&fault| keep_worst(&mut worst, fault));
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
    pub widths: Widths,
    pub within: f64,
    /// Whether a point of this layer has no part under it.
    pub is_in_air: &'a dyn Fn(Point) -> bool,
    /// The line of a bead that only leads in to the wall, from wherever the nozzle was.
    pub lead_in: Option<u64>,
}

/// What a bead's stroke says of it.
#[derive(Clone, Copy)]
struct Role {
    is_wall: bool,
    varies: bool,
    ends: [Point; 2],
}

/// The beads that are near enough to the boundary to serve as its wall, each with its reach.
type Walls = PlanarIndex<f64>;

impl Gauge<'_> {
    pub fn measure(&self, strokes: &[&[Bead]], seams: Vec<Seam>) -> Measured {
        let mut measured = Measured::default();
        let (mut search, mut walls) = (self.search(), Vec::new());
        for stroke in strokes {
            self.measure_stroke(stroke, &mut search, &mut walls, &mut measured.worst);
        }
        let longest_seam = seams.iter().map(|seam| seam.1).fold(0.0, f64::max);
        let (walls, seams) = (PlanarIndex::new(walls), PlanarIndex::new(seams));
        let is_in_seam = |point: Point| {
            let mut is_in_it = false;
            seams.near(&Segment::at_point(point), longest_seam, |seam, longest| {
                is_in_it |= (seam.from - point).norm() + (seam.to - point).norm() <= *longest;
            });
            is_in_it
        };
        let probe = |point, matters| self.cover_probe(point, matters, &walls, &is_in_seam);
        let mut contours = vec![(self.search(), None); self.outline.region.contours.len()];
        for &(piece, contour) in self.outline.wall_line.items() {
            let (search, worst) = &mut contours[contour];
            *worst = search.along(piece, &probe).or(*worst);
        }
        for (search, at) in contours.into_iter().filter(|it| it.1.is_some()) {
            let fault = Fault {
                at,
                ..Fault::new(Kind::Bare, search.worst)
            };
            match fault.exceeds(self.within) {
                true => measured.bare.push(fault),
                false => keep_worst(&mut measured.worst, fault),
            }
        }
        measured
    }

    fn search(&self) -> Search {
        Search {
            worst: 0.0,
            fine_step: (self.within / 8.0).clamp(PRECISION_MM, 0.02),
            coarse_step: self.outline.half_bead / 2.0,
        }
    }

    fn measure_stroke(
        &self,
        stroke: &[Bead],
        search: &mut Search,
        walls: &mut Vec<(Segment, f64)>,
        worst: &mut Option<Fault>,
    ) {
        let (outline, widths) = (self.outline, &self.widths);
        let is_named_wall = |bead: &Bead| bead.feature == Feature::OuterWall;
        let is_further_in = stroke.iter().any(is_named_wall) && self.is_further_perimeter(stroke);
        let unnamed_wall = self.unnamed_wall(stroke);
        let varies = width_varies(stroke);
        let ends = [stroke[0].path.from, stroke[stroke.len() - 1].path.to];
        let mut is_inside = false;
        for (index, bead) in stroke.iter().enumerate() {
            let (path, feature) = (bead.path, bead.feature);
            let is_wall = is_named_wall(bead) && !is_further_in || unnamed_wall.contains(&index);
            let is_wall = is_wall && self.lead_in != Some(bead.line);
            let needed = widths.own(bead) + widths.inset;
            let near = outline.half_bead
                * if bead.may_be_outer_wall() {
                    DEEPEST_WALL
                } else {
                    AT_A_CORNER
                };
            let clearance = match is_wall {
                true => 0.0,
                false => outline.region.edges.clearance(&path, near.max(needed)),
            };
            if clearance < near {
                walls.push((path, widths.reach(bead)));
            }
            is_inside = clearance > 0.0 && (is_inside || outline.depth(path.from) > 0.0);
            if is_inside && needed - clearance <= search.worst + PRECISION_MM {
                continue;
            }
            let probe = |point, matters| {
                self.edge_probe(
                    bead,
                    point,
                    matters,
                    Role {
                        is_wall,
                        varies,
                        ends,
                    },
                )
            };
            if let Some(point) = search.along(path, &probe) {
                let depth = outline.depth(point);
                let width = widths.beads.are_measured.then(|| 2.0 * widths.own(bead));
                let kind = match is_wall {
                    true => Kind::OffLine { depth, width },
                    false => Kind::SticksOut { depth, feature },
                };
                *worst = Some(Fault::of(bead, point, kind, search.worst));
            }
        }
    }

    /// Some slicers give the outer wall's name to the loops inside it too, each a bead further in.
    fn is_further_perimeter(&self, stroke: &[Bead]) -> bool {
        let Widths {
            half, inset, sides, ..
        } = self.widths;
        let depth = |bead: &Bead| self.outline.depth(bead.path.at(0.5)) - inset;
        if stroke.iter().any(|bead| depth(bead) < 2.0 * half) {
            return false;
        }
        let spacing = 2.0 * half - sides;
        let off =
            |bead: &&Bead| ((depth(bead) - half + spacing / 2.0) % spacing - spacing / 2.0).abs();
        length(stroke.iter().filter(|bead| off(bead) <= self.within)) > length(stroke) / 2.0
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
        let is_on_line = |&index: &usize| {
            let middle = Segment::at_point(stroke[index].path.at(0.5));
            self.outline
                .wall_line
                .clearance(&middle, 2.0 * self.within + PRECISION_MM)
                <= self.within
        };
        let on_line: Vec<usize> = (0..stroke.len()).filter(is_on_line).collect();
        let is_wall = length(on_line.iter().map(|&index| &stroke[index])) > length(stroke) / 2.0;
        match (on_line.first(), on_line.last()) {
            (Some(&first), Some(&last)) if is_wall => first..last + 1,
            _ => 0..0,
        }
    }

    /// How far the edge of `bead` is outside the section or, for an outer wall, short of its boundary.
    fn edge_probe(&self, bead: &Bead, point: Point, matters: f64, role: Role) -> Probe {
        let Role {
            is_wall,
            varies,
            ends,
        } = role;
        let (outline, widths) = (self.outline, &self.widths);
        let own = widths.own(bead);
        if !is_wall && let error @ ..=0.0 = own + widths.inset - outline.depth(point) {
            return Probe {
                error,
                witness: None,
                excused: false,
            };
        }
        let wider = (own - widths.half).max(0.0);
        let nearest = outline.wall_line.nearest(point);
        let witness = nearest.map(|(_, piece)| (piece, wider));
        let plain = nearest.map_or(f64::INFINITY, |(distance, _)| distance + wider);
        if plain <= matters {
            return Probe {
                error: plain,
                witness,
                excused: false,
            };
        }
        if outline.is_in_doubt(point) {
            return Probe::EXCUSED;
        }
        let off = |outline: &Outline, own| {
            outline.misplacement(
                point,
                widths.depths(own, outline.narrows.at(point), varies),
                is_wall,
                widths.beads.are_measured,
            )
        };
        let mut error = off(outline, own);
        if error > matters && wider > 0.0 && (self.is_in_air)(point) {
            error = error.min(off(outline, own.min(widths.beads.radius(bead.flow))));
        }
        let is_at_end =
            || ends.iter().any(|end| (end - point).norm() < own) && outline.depth(point) < own;
        if error > matters && widths.beads.are_measured && is_at_end() {
            // A stroke ends square, so it may run right up to the boundary.
            let sides = [-own, 0.0, own].map(|by| -outline.depth(point + bead.path.left() * by));
            error = error.min(sides.into_iter().fold(0.0, f64::max));
        }
        if let Some(below) = self.below {
            let sides = [outline, below].map(|section| section.depth(point) - section.half_bead);
            let is_between = sides[0] * sides[1] <= 0.0;
            error = error.min(if is_between { wider } else { off(below, own) });
        }
        Probe {
            error,
            witness,
            excused: error < plain - wider - PRECISION_MM,
        }
    }

    /// How far the boundary beside `point`, which is on the wall line, is from material. A bead ends
    /// square, so a gap counts in full.
    fn cover_probe(
        &self,
        point: Point,
        matters: f64,
        walls: &Walls,
        is_in_seam: &dyn Fn(Point) -> bool,
    ) -> Probe {
        let (outline, Widths { half, inset, .. }) = (self.outline, self.widths);
        let Some(&(nearest, reach)) = walls.nearest_item(&point) else {
            // With no wall in the layer, no distance can be given; it is at least a bead.
            let error = 2.0 * outline.half_bead.max(self.within);
            return Probe {
                error: if outline.is_in_doubt(point) {
                    0.0
                } else {
                    error
                },
                ..Probe::EXCUSED
            };
        };
        let (distance, narrower) = (nearest.distance(point), (half - reach).max(0.0));
        let witness = Some((nearest, narrower));
        if distance + narrower <= matters {
            return Probe {
                error: distance + narrower,
                witness,
                excused: false,
            };
        }
        if is_in_seam(point) || outline.is_in_doubt(point) {
            return Probe::EXCUSED;
        }
        let room = outline.narrows.at(point);
        let in_room = room.map_or(0.0, |room| room.leeway() + AT_A_CORNER * inset);
        let to_below = self.below.and_then(|below| below.wall_line.nearest(point));
        let to_below = to_below.map_or(0.0, |found| AT_A_CORNER * found.0);
        let leeway = outline.mitre_beyond(point).max(in_room);
        // The leeway of a narrow room may reach the wall of its far side, whose material ends short.
        let has_room = room.is_some_and(|room| room.fits(2.0 * half));
        let inwards = (has_room && self.widths.beads.are_measured).then(|| outline.inwards(point));
        let mut error = f64::INFINITY;
        walls.near(
            &Segment::at_point(point),
            distance + narrower + leeway + PRECISION_MM,
            |wall, &reach| {
                let foot = wall.at(wall.foot(point));
                let by_width = AT_A_CORNER * (reach.min(2.0 * half) - half).abs();
                let wider = (reach - half).max(0.0);
                let behind = inwards.map_or(0.0, |it| (foot - point).dot(&it) - wider);
                let gap = ((foot - point).norm() - leeway.max(by_width)).max(behind) - to_below;
                // Where two walls overlap, a slicer may give one of them less flow.
                let is_starved =
                    reach < half && room.is_none_or(|it| !it.is_tight()) && gap < error;
                let short = is_starved.then(|| half.min(outline.depth(foot) - inset) - reach);
                error = error.min(gap.max(short.unwrap_or(0.0)).max(0.0));
            },
        );
        Probe {
            error,
            witness,
            excused: error < distance - PRECISION_MM,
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
