//! Whether a condition holds at every instant of a straight motion in joint space.

use super::condition::{Condition, Node};
use super::enclosure::{Encloser, Enclosure};
use crate::base::bisect::{self, Goal, Least, Objective};

impl Condition {
    /// How closely the least margin is found, in degrees or mm.
    pub const PRECISION: f64 = 0.0001;

    /// The least margin from `start` to `end`, which are as for [`Self::deciding_branch`].
    pub fn least_along(&self, start: &[f64], end: &[f64]) -> Option<Least> {
        let mut motion = Motion {
            root: &self.root,
            ends: [self.slots(start), self.slots(end)],
        };
        let goal = Goal {
            limit: 0.0,
            precision: Self::PRECISION,
            known: f64::INFINITY,
        };
        bisect::least(&mut motion, 1, goal)
    }
}

struct Motion<'a> {
    root: &'a Node,
    ends: [Vec<f64>; 2],
}

impl Motion<'_> {
    fn slots(&self, time: f64) -> impl Iterator<Item = f64> {
        bisect::blend(&self.ends[0], &self.ends[1], time)
    }
}

impl Objective for Motion<'_> {
    type Sample = ();

    fn sample(&mut self, _: usize, time: f64, _: f64) -> (f64, ()) {
        let slots: Vec<f64> = self.slots(time).collect();
        (self.root.deciding_branch(&slots).margin, ())
    }

    fn floor(&mut self, _: usize, [start, end]: [f64; 2], _: [&(); 2], _: f64) -> f64 {
        let ends = self.slots(start).zip(self.slots(end));
        let slots: Vec<_> = ends.map(|(from, to)| Enclosure::line(from, to)).collect();
        let mut encloser = Encloser {
            slots: &slots,
            sides: 0,
            seams: Vec::new(),
        };
        let mut lowest = f64::INFINITY;
        while encloser.sides < 1 << encloser.seams.len() {
            lowest = lowest.min(floor(self.root, &mut encloser));
            encloser.sides += 1;
        }
        lowest
    }
}

fn floor<'a>(node: &'a Node, encloser: &mut Encloser<'a>) -> f64 {
    match node {
        Node::Inequality(it) => match encloser.enclose(&it.slack) {
            Some(slack) => slack.range.low * it.scale + it.grace,
            None => f64::NEG_INFINITY,
        },
        Node::Any(parts) => {
            let floors = parts.iter().map(|part| floor(part, encloser));
            floors.fold(f64::NEG_INFINITY, f64::max)
        }
        Node::All(parts) => {
            let floors = parts.iter().map(|part| floor(part, encloser));
            floors.fold(f64::INFINITY, f64::min)
        }
    }
}
