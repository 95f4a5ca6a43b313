//! Segments, halved again and again, with a hull around each half.

use std::ops::Range;

use nalgebra::Point;

use crate::toolpath::segment::Segment;

/// A shape around segments in `D` dimensions. The default one holds nothing.
///
/// The size of a leaf and the axis of a split set the order of visits, and so which of two equally
/// near places a message names.
pub trait Hull<const D: usize>: Copy + Default {
    const MAX_IN_LEAF: usize;

    fn of_segment(segment: &Segment<D>) -> Self;

    fn joined(&self, other: &Self) -> Self;

    fn split_axis<'a>(segments: impl ExactSizeIterator<Item = &'a Segment<D>>) -> usize;

    /// A test that is never false for a hull with anything within `reach_mm` of `segment`.
    fn reach_test(segment: &Segment<D>, reach_mm: f64) -> impl Fn(&Self) -> bool;

    /// The distance to `point`, or anything that rises with it.
    fn remoteness(segment: &Segment<D>, point: &Point<f64, D>) -> f64;

    /// No more than the remoteness of anything inside.
    fn min_remoteness(&self, point: &Point<f64, D>) -> f64;
}

/// Each segment carries a `T`.
#[derive(Debug)]
pub struct Index<const D: usize, H, T> {
    items: Vec<(Segment<D>, T)>,
    /// By node. The halves of node `n` are `2n + 1` and `2n + 2`.
    hulls: Vec<H>,
}

struct Branch {
    node: usize,
    items: Range<usize>,
}

struct Nearest {
    remoteness: f64,
    item: usize,
}

impl<const D: usize, H: Hull<D>, T> Index<D, H, T> {
    pub fn new(items: Vec<(Segment<D>, T)>) -> Self {
        let leaves = items.len().div_ceil(H::MAX_IN_LEAF).next_power_of_two();
        let hulls = vec![H::default(); 2 * leaves];
        let mut index = Self { items, hulls };
        index.build(index.root());
        index
    }

    pub fn items(&self) -> &[(Segment<D>, T)] {
        &self.items
    }

    /// Around all of them.
    pub fn bounds(&self) -> H {
        self.hulls[0]
    }

    /// Visits every item within `reach_mm` of `segment`, and a few more.
    pub fn near(
        &self,
        segment: &Segment<D>,
        reach_mm: f64,
        mut visit: impl FnMut(&Segment<D>, &T),
    ) {
        self.visit(self.root(), &H::reach_test(segment, reach_mm), &mut visit);
    }

    /// `None` if there are no items.
    pub fn nearest_item(&self, point: &Point<f64, D>) -> Option<&(Segment<D>, T)> {
        let mut best = Nearest {
            remoteness: f64::INFINITY,
            item: 0,
        };
        self.descend(self.root(), point, &mut best);
        self.items.get(best.item)
    }

    fn root(&self) -> Branch {
        let items = 0..self.items.len();
        Branch { node: 0, items }
    }

    /// `None` for a leaf.
    fn halves(Branch { node, items }: &Branch) -> Option<[Branch; 2]> {
        let middle = items.start.midpoint(items.end);
        let halves = [(1, items.start..middle), (2, middle..items.end)];
        let half = |(offset, items)| Branch {
            node: 2 * node + offset,
            items,
        };
        (items.len() > H::MAX_IN_LEAF).then(|| halves.map(half))
    }

    fn build(&mut self, branch: Branch) -> H {
        let items = &mut self.items[branch.items.clone()];
        let segments = items.iter().map(|(segment, _)| segment);
        let hull = match Self::halves(&branch) {
            None => segments.fold(H::default(), |hull, it| hull.joined(&H::of_segment(it))),
            Some([first, second]) => {
                let axis = H::split_axis(segments);
                let key = |(segment, _): &(Segment<D>, T)| segment.from[axis] + segment.to[axis];
                items.select_nth_unstable_by(first.items.len(), |a, b| key(a).total_cmp(&key(b)));
                self.build(first).joined(&self.build(second))
            }
        };
        self.hulls[branch.node] = hull;
        hull
    }

    fn visit(
        &self,
        branch: Branch,
        enters: &impl Fn(&H) -> bool,
        visit: &mut impl FnMut(&Segment<D>, &T),
    ) {
        if !enters(&self.hulls[branch.node]) {
            return;
        }
        let Some([first, second]) = Self::halves(&branch) else {
            let items = self.items[branch.items].iter();
            return items.for_each(|(segment, carried)| visit(segment, carried));
        };
        self.visit(first, enters, visit);
        self.visit(second, enters, visit);
    }

    fn descend(&self, branch: Branch, point: &Point<f64, D>, best: &mut Nearest) {
        let Some(halves) = Self::halves(&branch) else {
            for item in branch.items {
                let remoteness = H::remoteness(&self.items[item].0, point);
                if remoteness < best.remoteness {
                    *best = Nearest { remoteness, item };
                }
            }
            return;
        };
        let [a, b] = halves.map(|half| (self.hulls[half.node].min_remoteness(point), half));
        for (remoteness, half) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if remoteness < best.remoteness {
                self.descend(half, point, best);
            }
        }
    }
}
