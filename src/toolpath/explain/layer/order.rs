//! Whether the beads that both layers have are laid in the same order and direction.

use super::pair::Pair;
use super::partners::{Partners, Share};
use crate::toolpath::explain::differences::Order;
use crate::toolpath::explain::trace::Role;

/// A move of the second layer, and a fraction of the way along it.
type Spot = (u32, f32);

/// Beads that follow each other in both layers, in the order of the first.
#[derive(Default)]
pub struct Runs(Vec<Run>);

struct Run {
    /// Its first move in the first layer.
    first: u32,
    /// Where it starts and ends, as the first layer goes.
    ends: [Spot; 2],
    is_backwards: bool,
    length_mm: f32,
}

impl Run {
    /// Where the second layer starts on it.
    fn entry(&self) -> Spot {
        self.ends[usize::from(self.is_backwards)]
    }
}

impl Runs {
    #[inline]
    pub fn add(&mut self, pair: &Pair, share: &Share) {
        let [a, b] = share.moves;
        if pair.traces[0].role(a) != Role::Bead {
            return;
        }
        let (ends, is_backwards) = (
            share.spans[1].map(|t| (b as u32, t as f32)),
            share.is_backwards(),
        );
        let length_mm = match is_backwards {
            true => (pair.traces[0].segment(a).length_mm() * share.part(0)) as f32,
            false => 0.0,
        };
        if let Some(run) = self
            .0
            .last_mut()
            .filter(|run| run.is_backwards == is_backwards)
        {
            let ((last, t), (next, u)) = (run.ends[1], ends[0]);
            let goes_on = match is_backwards {
                false => next == last + 1 || next == last && ends[1].1.midpoint(u) > t,
                true => next + 1 == last || next == last && ends[1].1.midpoint(u) < t,
            };
            if goes_on {
                (run.ends[1], run.length_mm) = (ends[1], run.length_mm + length_mm);
                return;
            }
        }
        self.0.push(Run {
            first: a as u32,
            ends,
            is_backwards,
            length_mm,
        });
    }

    /// Where beads have moved, some lie along part of another, which says nothing of their order.
    pub fn drop_chance_ones(&mut self, pair: &Pair, partners: &Partners) {
        self.0.retain(|run| {
            let [from, to] = run.ends.map(|it| it.0 as usize);
            let is_whole = |side, number| partners.bare_mm(pair, side, number) == 0.0;
            from.abs_diff(to) > 1 || is_whole(0, run.first as usize) && is_whole(1, from)
        });
    }

    pub fn order(&self, pair: &Pair) -> Order {
        let (runs, mut order) = (&self.0, Order::default());
        let mut in_second: Vec<usize> = (0..runs.len()).collect();
        in_second.sort_by(|a, b| {
            let (a, b) = (runs[*a].entry(), runs[*b].entry());
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let point = |(number, t): Spot| pair.traces[1].segment(number as usize).at(t.into());
        // Each run of the second layer is held against the one with which the first goes on.
        let mut expected = 0;
        for index in in_second {
            let (run, wanted) = (&runs[index], runs.get(expected));
            if index != expected || run.is_backwards {
                let wanted = wanted.unwrap_or(run);
                let at = point(run.entry());
                order.breaks += 1;
                order.backwards_mm += f64::from(run.length_mm);
                order.worst.offer((at - point(wanted.ends[0])).norm(), || {
                    let mut site = pair.site_of(1, run.entry().0 as usize, wanted.first as usize);
                    site.at = at;
                    site
                });
            }
            expected = index + 1;
        }
        order
    }
}
