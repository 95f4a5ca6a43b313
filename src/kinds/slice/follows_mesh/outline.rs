//! A section of the mesh, ready to be measured against.

use super::narrows::Narrows;
use super::wall_line::{self, Notch, notches_near};
use crate::mesh::Section;
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::planar::{Bounds, Point, Segment, sides};

/// Past this many, open chains are not paired up; one box holds them all.
const MAX_CHAINS: usize = 200;

#[derive(Debug)]
pub struct Outline {
    pub contours: Vec<Vec<Point>>,
    pub edges: PlanarIndex,
    /// Where the outer wall belongs. Each piece carries the index of its contour.
    pub wall_line: PlanarIndex<usize>,
    pub narrows: Narrows,
    pub half_bead: f64,
    notches: PlanarIndex<Notch>,
    /// Around the bodies whose section does not close.
    open: Vec<Bounds>,
}

impl Outline {
    pub fn new(section: Section, bead: f64) -> Self {
        let Section { contours, open } = section;
        let edges = contours.iter().flat_map(|contour| sides(contour));
        let edges = PlanarIndex::new(edges.map(|edge| (edge, ())).collect());
        let (wall_line, notches) = wall_line::trace(&contours, &edges, bead / 2.0);
        let mut walled = vec![false; contours.len()];
        wall_line
            .items()
            .iter()
            .for_each(|&(_, contour)| walled[contour] = true);
        Self {
            narrows: Narrows::new(&contours, &walled, &edges, bead),
            contours,
            edges,
            wall_line,
            half_bead: bead / 2.0,
            notches,
            open: open_bodies(&open),
        }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.contours.is_empty() && !self.is_open()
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
        let Some((distance, edge)) = self.edges.nearest(point) else {
            let to_open = self
                .open
                .iter()
                .map(|body| body.distance_squared(point).sqrt());
            return -to_open.fold(f64::INFINITY, f64::min);
        };
        let is_inside = match edge.foot(point) {
            0.0 | 1.0 => self.encloses(point),
            _ => edge.along().perp(&(point - edge.from)) > 0.0,
        };
        if is_inside { distance } else { -distance }
    }

    fn encloses(&self, point: Point) -> bool {
        let ray = Segment::new(point, Point::new(self.edges.bounds().max.x + 1.0, point.y));
        let mut is_inside = false;
        self.edges.near(&ray, 1e-9, |edge, ()| {
            let rises = edge.to.y > point.y;
            let is_ahead = (edge.along().perp(&(point - edge.from)) > 0.0) == rises;
            is_inside ^= (edge.from.y > point.y) != rises && is_ahead;
        });
        is_inside
    }

    /// How far a wall at `point` is from every place where a wall may be, other than the line.
    pub fn misplacement(&self, point: Point, width_varies: bool) -> f64 {
        let depth = self.depth(point);
        let mut least = (depth - self.half_bead).abs();
        if depth > self.half_bead {
            notches_near(&self.notches, point, self.half_bead, |notch| {
                least = least.min(notch.beyond_mitre(point, self.half_bead));
            });
        }
        let room = self.narrows.at(point);
        room.map_or(least, |room| {
            least.min(room.misplacement(depth, width_varies))
        })
    }

    /// How far from `point`, which is on the line, a right wall may pass.
    pub fn leeway(&self, point: Point) -> f64 {
        let mut most = self.narrows.at(point).map_or(0.0, |room| room.leeway());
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
