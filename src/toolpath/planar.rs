//! What only segments and boxes in the plane can do.

use nalgebra::{Point2, Vector2};

use super::segment;

pub type Point = Point2<f64>;
pub type Segment = segment::Segment<2>;
pub type Bounds = segment::Bounds<2>;

impl Segment {
    /// The unit normal on its left, which is the side of the material.
    pub fn left(&self) -> Vector2<f64> {
        let along = self.along().try_normalize(0.0).unwrap_or_default();
        Vector2::new(-along.y, along.x)
    }

    pub fn distance(&self, point: Point) -> f64 {
        (point - self.at(self.foot(point))).norm()
    }

    /// From 0 to 1: where `other` crosses it.
    pub fn crossing(&self, other: &Self) -> Option<f64> {
        let (between, turn) = (other.from - self.from, self.along().perp(&other.along()));
        let (t, u) = (
            between.perp(&other.along()) / turn,
            between.perp(&self.along()) / turn,
        );
        ((0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&u)).then_some(t)
    }

    pub fn gap(&self, other: &Self) -> f64 {
        if self.crossing(other).is_some() {
            return 0.0;
        }
        let mine = other.distance(self.from).min(other.distance(self.to));
        mine.min(self.distance(other.from))
            .min(self.distance(other.to))
    }
}

impl Bounds {
    pub fn holds(&self, other: &Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    pub fn distance_squared(&self, point: Point) -> f64 {
        (self.min - point)
            .sup(&(point - self.max))
            .sup(&Vector2::zeros())
            .norm_squared()
    }
}

/// The sides of a closed contour.
pub fn sides(contour: &[Point]) -> impl Iterator<Item = Segment> + Clone {
    let next = contour.iter().cycle().skip(1);
    contour
        .iter()
        .zip(next)
        .map(|(&from, &to)| Segment::new(from, to))
}
