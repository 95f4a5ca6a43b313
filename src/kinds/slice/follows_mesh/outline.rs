//! A section of the mesh, ready to be measured against.

use nalgebra::Vector2;

use super::narrows::Narrows;
use super::wall_line::{self, Notch, notches_near};
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Bounds, Point, Segment};
use crate::toolpath::region::Region;

/// In beads. A loop that is less across would be a dot, which slicers leave out.
const SMALLEST_LOOP: f64 = 0.75;
/// Slicers simplify a section, and so mitre a tip that is up to this wide as one corner.
const BLUNT_TIP_MM: f64 = 0.06;
/// Past this many, open chains are not paired up; one box holds them all.
const MAX_CHAINS: usize = 200;

#[derive(Debug)]
pub struct Outline {
    pub region: Region,
    /// Where the outer wall belongs. Each piece carries the index of its contour.
    pub wall_line: PlanarIndex<usize>,
    pub narrows: Narrows,
    pub half_bead: f64,
    notches: PlanarIndex<Notch>,
    /// Around the bodies whose section does not close.
    open: Vec<Bounds>,
}

impl Outline {
    /// `open` are the chains of the section that do not close. Beads that `are_measured` need
    /// not all be `bead` wide.
    pub fn new(region: Region, open: &[Vec<Point>], bead: f64, are_measured: bool) -> Self {
        let Region { contours, edges } = &region;
        let details = match are_measured {
            true => [SMALLEST_LOOP * bead, BLUNT_TIP_MM],
            false => [0.0; 2],
        };
        let (wall_line, notches) = wall_line::trace(contours, edges, bead / 2.0, details);
        let mut walled = vec![false; contours.len()];
        wall_line
            .items()
            .iter()
            .for_each(|&(_, contour)| walled[contour] = true);
        Self {
            narrows: Narrows::new(contours, &walled, edges, bead, are_measured),
            region,
            wall_line,
            half_bead: bead / 2.0,
            notches,
            open: open_bodies(open),
        }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.region.contours.is_empty() && !self.is_open()
    }

    /// Whether `point` is near a body of which nothing can be said.
    pub fn is_in_doubt(&self, point: Point) -> bool {
        let is_near = |body: &Bounds| body.distance_squared(point) <= self.half_bead.powi(2);
        self.open.iter().any(is_near)
    }

    /// Whether a wall can be asked for anywhere.
    pub fn needs_wall(&self) -> bool {
        let mut pieces = self.wall_line.items().iter();
        pieces.any(|(piece, _)| !self.is_in_doubt(piece.from) || !self.is_in_doubt(piece.to))
    }

    /// The distance to the edge of the material: positive inside, negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        if !self.region.contours.is_empty() {
            return self.region.depth(point);
        }
        let to_open = self
            .open
            .iter()
            .map(|body| body.distance_squared(point).sqrt());
        -to_open.fold(f64::INFINITY, f64::min)
    }

    /// From the nearest edge to `point`, of length 1.
    pub fn inwards(&self, point: Point) -> Vector2<f64> {
        let away = |(_, edge): (f64, Segment)| point - edge.at(edge.foot(point));
        let away = self.region.edges.nearest(point).map(away);
        away.and_then(|it| it.try_normalize(0.0))
            .unwrap_or_default()
    }

    /// How far `point` is from lying at one of `depths`. Only a wall can be too deep. If its width
    /// `is_known`, a bead that is too shallow is off by as much as its material is outside.
    pub fn misplacement(
        &self,
        point: Point,
        depths: [[f64; 2]; 3],
        is_wall: bool,
        is_known: bool,
    ) -> f64 {
        let depth = self.depth(point);
        let off = |[least, most]: [f64; 2]| {
            let mut too_deep = if is_wall { depth - most } else { 0.0 };
            if too_deep > 0.0 {
                notches_near(&self.notches, point, most, |notch| {
                    too_deep = too_deep.min(notch.beyond_mitre(point, most));
                });
            }
            let too_shallow = match is_known && 0.0 < depth && depth < least {
                true => self.overshoot(point, least),
                false => least - depth,
            };
            too_deep.max(too_shallow).max(0.0)
        };
        let different = depths.chunk_by(|a, b| a == b);
        different
            .map(|same| off(same[0]))
            .fold(f64::INFINITY, f64::min)
    }

    /// How far outside the section a bead gets, on the way from its middle to its edge. At the tip
    /// of a notch that is less than how far it overlaps the tip.
    fn overshoot(&self, middle: Point, reach: f64) -> f64 {
        let Some((distance, edge)) = self.region.edges.nearest(middle) else {
            return reach;
        };
        let foot = edge.at(edge.foot(middle));
        let beyond = (foot - middle) * ((reach - distance) / distance);
        let outside = [0.5, 1.0].map(|share| -self.region.depth(foot + beyond * share));
        outside[0].max(outside[1])
    }

    /// How far beyond `point`, which is on the line, a wall passes if it mitres the corner there.
    pub fn mitre_beyond(&self, point: Point) -> f64 {
        let mut most = 0.0_f64;
        notches_near(&self.notches, point, self.half_bead, |notch| {
            if notch.beyond_mitre(point, self.half_bead) < 1e-3 {
                most = most.max(notch.mitre(self.half_bead) - self.half_bead);
            }
        });
        most
    }
}

/// Follows each chain by the nearest start of another, as if the gaps were closed.
fn open_bodies(chains: &[Vec<Point>]) -> Vec<Bounds> {
    if chains.len() > MAX_CHAINS {
        return vec![Bounds::of(chains.iter().flatten().copied())];
    }
    let mut unused: Vec<&Vec<Point>> = chains.iter().collect();
    let mut bodies = Vec::new();
    while let Some(first) = unused.pop() {
        let mut points = first.clone();
        while let Some(&end) = points.last() {
            let gap = |chain: &[Point]| (chain[0] - end).norm();
            let next = (0..unused.len()).min_by(|&a, &b| gap(unused[a]).total_cmp(&gap(unused[b])));
            match next.filter(|&next| gap(unused[next]) < gap(first)) {
                Some(next) => points.extend(unused.swap_remove(next)),
                None => break,
            }
        }
        bodies.push(Bounds::of(points));
    }
    bodies
}
