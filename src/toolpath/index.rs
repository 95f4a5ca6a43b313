//! A tree over segments that finds those near a place, and how far one curve strays from another.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use nalgebra::Point3;

use super::segment::{Bounds, Segment};

const LEAF_SIZE: usize = 8;

/// Distances are found to this part of their size.
pub const ACCURACY: f64 = 1e-4;

/// Extents along X, Y, Z and both diagonals. A plain box around slanted infill would cover the part.
#[derive(Debug, Clone, Copy)]
struct Hull {
    low: [f64; 5],
    high: [f64; 5],
}

impl Hull {
    fn of_point(point: &Point3<f64>) -> Self {
        let (sum, difference) = (point.x + point.y, point.x - point.y);
        let (rising, falling) = (sum * FRAC_1_SQRT_2, difference * FRAC_1_SQRT_2);
        let low = [point.x, point.y, point.z, rising, falling];
        Self { low, high: low }
    }

    fn of_segment(segment: &Segment) -> Self {
        Self::of_point(&segment.from).joined(&Self::of_point(&segment.to))
    }

    fn joined(&self, other: &Self) -> Self {
        Self {
            low: std::array::from_fn(|i| self.low[i].min(other.low[i])),
            high: std::array::from_fn(|i| self.high[i].max(other.high[i])),
        }
    }

    /// No more than the distance between anything in the one and anything in the other.
    fn gap(&self, other: &Self) -> f64 {
        let [x, y, z, rising, falling] = std::array::from_fn(|i| {
            let gap = (self.low[i] - other.high[i]).max(other.low[i] - self.high[i]);
            gap.max(0.0).powi(2)
        });
        ((x + y).max(rising + falling) + z).sqrt()
    }
}

struct Node {
    hull: Hull,
    items: Range<usize>,
    /// The first child is the next node. Zero in a leaf.
    second_child: usize,
}

pub struct Index {
    /// Each with its place in the order given.
    items: Vec<(Segment, usize)>,
    nodes: Vec<Node>,
}

/// The point of a curve that is farthest from another curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Farthest {
    pub distance_mm: f64,
    pub point: Point3<f64>,
    /// Which of the indexed segments is nearest to it.
    pub nearest: usize,
}

impl Index {
    pub fn new(segments: impl IntoIterator<Item = Segment>) -> Self {
        let mut index = Self {
            items: segments.into_iter().zip(0..).collect(),
            nodes: Vec::new(),
        };
        if !index.items.is_empty() {
            index.build(0..index.items.len());
        }
        index
    }

    fn build(&mut self, range: Range<usize>) -> Hull {
        let (node, items) = (self.nodes.len(), &mut self.items[range.clone()]);
        let mut hull = Hull::of_segment(&items[0].0);
        self.nodes.push(Node {
            hull,
            items: range.clone(),
            second_child: 0,
        });
        if items.len() <= LEAF_SIZE {
            for (segment, _) in &items[1..] {
                hull = hull.joined(&Hull::of_segment(segment));
            }
        } else {
            let mut middles = Bounds::default();
            for (segment, _) in items.iter().step_by(items.len().div_ceil(32)) {
                middles.add(&segment.at(0.5));
            }
            let (axis, half) = (middles.size().imax(), items.len() / 2);
            let key = |segment: &Segment| segment.from[axis] + segment.to[axis];
            items.select_nth_unstable_by(half, |a, b| key(&a.0).total_cmp(&key(&b.0)));
            hull = self.build(range.start..range.start + half);
            self.nodes[node].second_child = self.nodes.len();
            hull = hull.joined(&self.build(range.start + half..range.end));
        }
        self.nodes[node].hull = hull;
        hull
    }

    /// Calls `visit` with every segment within `reach_mm` of `segment`, and with some others.
    pub fn near(&self, segment: &Segment, reach_mm: f64, mut visit: impl FnMut(usize)) {
        if !self.nodes.is_empty() {
            self.near_below(0, &Hull::of_segment(segment), reach_mm, &mut visit);
        }
    }

    fn near_below(&self, at: usize, hull: &Hull, reach_mm: f64, visit: &mut impl FnMut(usize)) {
        let node = &self.nodes[at];
        if node.hull.gap(hull) > reach_mm {
            return;
        }
        if node.second_child == 0 {
            let items = &self.items[node.items.clone()];
            return items.iter().for_each(|(_, number)| visit(*number));
        }
        self.near_below(at + 1, hull, reach_mm, visit);
        self.near_below(node.second_child, hull, reach_mm, visit);
    }

    /// The distance to the nearest item, and its place in `items`.
    fn nearest(&self, point: &Point3<f64>) -> (f64, usize) {
        let mut best = (f64::INFINITY, 0);
        self.nearest_below(0, point, &Hull::of_point(point), &mut best);
        best
    }

    fn nearest_below(&self, at: usize, point: &Point3<f64>, hull: &Hull, best: &mut (f64, usize)) {
        let node = &self.nodes[at];
        if node.second_child == 0 {
            for item in node.items.clone() {
                let distance = self.items[item].0.distance_to(point);
                if distance < best.0 {
                    *best = (distance, item);
                }
            }
            return;
        }
        let mut children = [at + 1, node.second_child].map(|n| (self.nodes[n].hull.gap(hull), n));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (gap, child) in children {
            if gap < best.0 {
                self.nearest_below(child, point, hull, best);
            }
        }
    }

    /// The point of `segment` that is farthest from all indexed segments, if that is more than
    /// `beyond_mm`. `None` too if nothing is indexed.
    pub fn farthest(&self, segment: &Segment, beyond_mm: f64) -> Option<Farthest> {
        self.nodes.first()?;
        let mut search = FarthestSearch {
            index: self,
            limit_mm: beyond_mm,
            found: None,
        };
        let ends = [segment.from, segment.to].map(|point| search.probe(point));
        search.between(ends, 48);
        search.found
    }
}

struct FarthestSearch<'a> {
    index: &'a Index,
    limit_mm: f64,
    found: Option<Farthest>,
}

/// A point, and the indexed segment nearest to it.
type Probe<'a> = (Point3<f64>, &'a Segment);

impl<'a> FarthestSearch<'a> {
    fn probe(&mut self, point: Point3<f64>) -> Probe<'a> {
        let (distance_mm, item) = self.index.nearest(&point);
        let (segment, nearest) = &self.index.items[item];
        if distance_mm > self.limit_mm {
            self.limit_mm = distance_mm;
            self.found = Some(Farthest {
                distance_mm,
                point,
                nearest: *nearest,
            });
        }
        (point, segment)
    }

    /// The distance to one segment is convex along a line, so its values at the ends bound it.
    fn between(&mut self, [start, end]: [Probe<'a>; 2], depth: u32) {
        let bound = start.1.distance_to(&end.0).min(end.1.distance_to(&start.0));
        if bound <= self.limit_mm * (1.0 + ACCURACY) + 1e-9 || depth == 0 {
            return;
        }
        let middle = self.probe(nalgebra::center(&start.0, &end.0));
        self.between([start, middle], depth - 1);
        self.between([middle, end], depth - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    fn random_segment(random: &mut Random) -> Segment {
        let mut point = || [50.0, 50.0, 1.0].map(|size| random.between(-size, size));
        let (from, towards) = (Point3::from(point()), Point3::from(point()));
        let to = from + (towards - from) * 0.2;
        Segment { from, to }
    }

    #[test]
    fn the_tree_agrees_with_trying_everything() {
        let mut random = Random(1);
        let segments: Vec<_> = (0..200).map(|_| random_segment(&mut random)).collect();
        let index = Index::new(segments.iter().copied());
        for _ in 0..50 {
            let query = random_segment(&mut random);
            let mut visited = Vec::new();
            index.near(&query, 1.0, |number| visited.push(number));
            let mut sampled: f64 = 0.0;
            for point in (0..=500).map(|n| query.at(f64::from(n) / 500.0)) {
                let distances = segments.iter().map(|segment| segment.distance_to(&point));
                for (number, distance) in distances.clone().enumerate() {
                    assert!(distance > 1.0 || visited.contains(&number));
                }
                sampled = sampled.max(distances.fold(f64::INFINITY, f64::min));
            }
            let found = index.farthest(&query, 0.0).unwrap().distance_mm;
            assert!(found >= sampled * 0.999 && found <= sampled + 0.03);
        }
    }
}
