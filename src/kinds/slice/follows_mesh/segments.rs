//! Line segments in the plane, and boxes around them.

use nalgebra::{Point2, Vector2};

pub type Point = Point2<f64>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    pub fn at_point(point: Point) -> Self {
        Self::new(point, point)
    }

    pub fn along(&self) -> Vector2<f64> {
        self.to - self.from
    }

    pub fn length(&self) -> f64 {
        self.along().norm()
    }

    /// The unit normal on its left, which is the side of the material.
    pub fn left(&self) -> Vector2<f64> {
        let along = self.along().try_normalize(0.0).unwrap_or_default();
        Vector2::new(-along.y, along.x)
    }

    pub fn at(&self, t: f64) -> Point {
        self.from + self.along() * t
    }

    /// From 0 to 1: where it comes nearest to `point`.
    pub fn foot(&self, point: Point) -> f64 {
        let square = self.along().norm_squared();
        if square == 0.0 {
            return 0.0;
        }
        ((point - self.from).dot(&self.along()) / square).clamp(0.0, 1.0)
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// With no points, it is infinitely far from everything.
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let far = Point::new(f64::INFINITY, f64::INFINITY);
        points.into_iter().fold(
            Self {
                min: far,
                max: -far,
            },
            |bounds, point| Self {
                min: bounds.min.inf(&point),
                max: bounds.max.sup(&point),
            },
        )
    }

    pub fn around(segments: impl IntoIterator<Item = Segment>) -> Self {
        Self::of(
            segments
                .into_iter()
                .flat_map(|segment| [segment.from, segment.to]),
        )
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    pub fn distance_squared(&self, point: Point) -> f64 {
        (self.min - point)
            .sup(&(point - self.max))
            .sup(&Vector2::zeros())
            .norm_squared()
    }

    /// Never false for a segment within `reach`; sometimes true for one a little further off.
    pub fn may_reach(&self, segment: &Segment, left: Vector2<f64>, reach: f64) -> bool {
        let (low, high) = (segment.from.inf(&segment.to), segment.from.sup(&segment.to));
        let apart = (self.min - high)
            .sup(&(low - self.max))
            .sup(&Vector2::zeros());
        let half = (self.max - self.min) / 2.0;
        let aside = (self.min + half - segment.from).dot(&left).abs() - half.dot(&left.abs());
        apart.norm_squared() <= reach * reach && aside <= reach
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
