//! A tree that finds the segments near a place.

use super::segments::{Bounds, Point, Segment};

const LEAF: usize = 4;

/// Segments that each carry a `T`, halved again and again along their longer side.
#[derive(Debug)]
pub struct Tree<T = ()> {
    items: Vec<(Segment, T)>,
    /// The halves of node `n` are `2n + 1` and `2n + 2`.
    nodes: Vec<Bounds>,
}

/// A node, and the range of items below it.
type Branch = (usize, usize, usize);

fn halves((node, start, end): Branch) -> Option<[Branch; 2]> {
    let middle = start.midpoint(end);
    (end - start > LEAF).then_some([(2 * node + 1, start, middle), (2 * node + 2, middle, end)])
}

impl<T> Tree<T> {
    pub fn new(items: Vec<(Segment, T)>) -> Self {
        let nodes = vec![Bounds::of([]); items.len().div_ceil(LEAF).next_power_of_two() * 2];
        let mut tree = Self { items, nodes };
        tree.build(tree.root());
        tree
    }

    fn root(&self) -> Branch {
        (0, 0, self.items.len())
    }

    fn build(&mut self, branch @ (node, start, end): Branch) {
        let items = &mut self.items[start..end];
        let bounds = Bounds::around(items.iter().map(|item| item.0));
        self.nodes[node] = bounds;
        if let Some([first, second]) = halves(branch) {
            let axis = (bounds.max - bounds.min).imax();
            let middle = |item: &(Segment, T)| item.0.from[axis] + item.0.to[axis];
            items.select_nth_unstable_by(first.2 - start, |a, b| middle(a).total_cmp(&middle(b)));
            self.build(first);
            self.build(second);
        }
    }

    pub fn items(&self) -> &[(Segment, T)] {
        &self.items
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0]
    }

    /// The distance to the nearest segment, and that segment.
    pub fn nearest(&self, point: Point) -> Option<(f64, Segment)> {
        let mut best = (f64::INFINITY, None);
        self.descend(self.root(), point, &mut best);
        Some((best.0.sqrt(), best.1?))
    }

    fn descend(&self, branch: Branch, point: Point, best: &mut (f64, Option<Segment>)) {
        let Some(halves) = halves(branch) else {
            for (segment, _) in &self.items[branch.1..branch.2] {
                let square = (point - segment.at(segment.foot(point))).norm_squared();
                if square < best.0 {
                    *best = (square, Some(*segment));
                }
            }
            return;
        };
        let [a, b] = halves.map(|half| (self.nodes[half.0].distance_squared(point), half));
        for (square, half) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if square < best.0 {
                self.descend(half, point, best);
            }
        }
    }

    /// Visits every item within `reach` of `segment`, and a few more.
    pub fn near(&self, segment: &Segment, reach: f64, mut visit: impl FnMut(&Segment, &T)) {
        let left = segment.left();
        self.visit(
            self.root(),
            &|bounds| bounds.may_reach(segment, left, reach),
            &mut visit,
        );
    }

    fn visit(
        &self,
        branch: Branch,
        enter: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(&Segment, &T),
    ) {
        if !enter(&self.nodes[branch.0]) {
            return;
        }
        match halves(branch) {
            Some(halves) => halves
                .into_iter()
                .for_each(|half| self.visit(half, enter, visit)),
            None => self.items[branch.1..branch.2]
                .iter()
                .for_each(|item| visit(&item.0, &item.1)),
        }
    }

    /// The least distance from `segment`, or `reach` if nothing is nearer.
    pub fn clearance(&self, segment: &Segment, reach: f64) -> f64 {
        let mut least = reach;
        self.near(segment, reach, |other, _| {
            least = least.min(segment.gap(other))
        });
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn the_tree_agrees_with_trying_every_segment() {
        let mut random = Random(3);
        let mut segment = || {
            let [x, y, dx, dy] = [50.0, 50.0, 5.0, 5.0].map(|size| random.between(-size, size));
            Segment::new(Point::new(x, y), Point::new(x + dx, y + dy))
        };
        for count in 0..150 {
            let all: Vec<_> = (0..count).map(|_| (segment(), ())).collect();
            let (tree, query) = (Tree::new(all.clone()), segment());
            let nearest = all
                .iter()
                .map(|item| item.0.distance(query.from))
                .reduce(f64::min);
            assert_eq!(tree.nearest(query.from).map(|found| found.0), nearest);
            let clearance = all
                .iter()
                .map(|item| query.gap(&item.0))
                .fold(9.0, f64::min);
            assert_eq!(tree.clearance(&query, 9.0), clearance);
        }
    }
}
