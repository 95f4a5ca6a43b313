//! A part of the plane, and how deep in it a point is.

use super::index::PlanarIndex;
use super::planar::{Point, Segment, sides};

#[derive(Debug)]
pub struct Region {
    /// The region is on the left of each.
    pub contours: Vec<Vec<Point>>,
    pub edges: PlanarIndex,
}

impl Region {
    pub fn new(contours: Vec<Vec<Point>>) -> Self {
        let edges = contours.iter().flat_map(|contour| sides(contour));
        let edges = PlanarIndex::new(edges.map(|edge| (edge, ())).collect());
        Self { contours, edges }
    }

    /// Of one contour, whichever way it runs.
    pub fn inside(mut contour: Vec<Point>) -> Self {
        if area(&contour) < 0.0 {
            contour.reverse();
        }
        Self::new(vec![contour])
    }

    /// The distance to the edge: positive inside, negative outside.
    pub fn depth(&self, point: Point) -> f64 {
        let Some((distance, edge)) = self.edges.nearest(point) else {
            return f64::NEG_INFINITY;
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
}

/// Negative if it runs clockwise.
pub fn area(contour: &[Point]) -> f64 {
    sides(contour)
        .map(|side| side.from.coords.perp(&side.to.coords) / 2.0)
        .sum()
}
