//! The gap between two bodies, at rest and over a span of a motion.

use std::sync::Arc;

use nalgebra::{Point3, convert};

use super::body::{Body, joints_between};
use super::capsule::{Capsule, ROUNDING};
use super::convex::Frame;
use super::search::{self, InMotion};
use super::solid::Solid;
use super::speed::Bounds;
use crate::base::problem::{Problem, Result};
use crate::robot::kinematics::{JointKind, Pose, Tree};

/// Surfaces that are nearer than this touch, in mm.
pub const TOUCH: f64 = 1e-6;

#[derive(Debug, Clone)]
pub struct Pair {
    pub links: [usize; 2],
    solids: [Arc<Solid>; 2],
    /// The whole of both, if `solids` lack the region where they are attached.
    uncut: Option<[Arc<Solid>; 2]>,
    /// Two capsules whose overlap is measured. Any other is a gap of zero.
    is_signed: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Gap {
    pub mm: f64,
    /// On each body, in the frame that the links were given in.
    pub points: [Point3<f64>; 2],
    /// Which of the two, or a piece of it, lies wholly inside the other.
    pub inside: Option<usize>,
}

impl Pair {
    /// `signs` asks for the depth of an overlap, which only two capsules have.
    pub fn new(bodies: [&Body; 2], signs: bool) -> Self {
        Self {
            links: bodies.map(|it| it.link),
            solids: bodies.map(|it| it.solid.clone()),
            uncut: None,
            is_signed: signs && bodies.iter().all(|it| it.solid.capsule().is_some()),
        }
    }

    /// Without what is within `radius` of the joint between them. `None` if that is all of one.
    pub fn beyond_joint(self, tree: &Tree, radius: f64) -> Result<Option<Self>> {
        let moving =
            Vec::from_iter(joints_between(tree, self.links).map(|(link, it)| (link, it.kind)));
        let [(child, JointKind::Revolute)] = moving[..] else {
            let [a, b] = self.links.map(|it| &tree.links()[it].name);
            let message = format!("`within` needs one turning joint between `{a}` and `{b}`");
            return Err(Problem::new(message).help("without `within`, the whole pair is left out"));
        };
        let cut = |side: usize| {
            let joint = tree
                .chain(self.links[side], child, Pose::identity(), &[])
                .pose(&[]);
            self.solids[side]
                .without_ball(joint.translation.vector.into(), radius)
                .map(Arc::new)
        };
        Ok(cut(0).zip(cut(1)).map(|solids| Self {
            links: self.links,
            solids: solids.into(),
            uncut: Some(self.solids.each_ref().map(Solid::faceted)),
            is_signed: false,
        }))
    }

    /// The least gap that meets `limit`. An overlap that reads as zero must not.
    pub fn least_allowed(&self, limit: f64) -> f64 {
        if self.is_signed {
            limit - ROUNDING
        } else {
            (limit - ROUNDING).max(TOUCH)
        }
    }

    pub fn is_signed(&self) -> bool {
        self.is_signed
    }

    pub fn gap(&self, world_from_link: &[Pose]) -> Gap {
        self.gap_below(world_from_link, f64::INFINITY)
            .unwrap_or(Gap {
                mm: f64::NAN,
                points: [Point3::origin(); 2],
                inside: None,
            })
    }

    /// `None` if it is `below` or more, which is far quicker to find out.
    pub fn gap_below(&self, world_from_link: &[Pose], below: f64) -> Option<Gap> {
        if below <= 0.0 && !self.is_signed {
            return None;
        }
        let poses = self.links.map(|link| &world_from_link[link]);
        let [a, b] = &self.solids;
        let mut gap = if let (Some(a), Some(b)) = (a.capsule(), b.capsule()) {
            let (a, b) = (a.moved(poses[0]), b.moved(poses[1]));
            let mm = a.clearance(&b);
            if mm >= below.max(TOUCH) {
                return None;
            }
            Gap {
                mm,
                points: a.witnesses(&b),
                inside: None,
            }
        } else {
            let first_from_second = poses[0].inv_mul(poses[1]);
            let reach = below.max(TOUCH) + self.margins();
            let found =
                search::nearest([a.core(), b.core()], &self.frame(&first_from_second), reach);
            let apart = found.map(|it| {
                let [here, there] = it.points.map(|it| poses[0] * (a.link_from_form * it));
                let towards = (there - here).try_normalize(0.0).unwrap_or_default();
                let [of_a, of_b] = [a, b].map(|solid| towards * solid.margin().min(it.distance));
                Gap {
                    mm: it.distance - self.margins(),
                    points: [here + of_a, there - of_b],
                    inside: None,
                }
            });
            let swallowed = || {
                let (side, point) = self.swallowed(&first_from_second)?;
                Some(Gap {
                    mm: 0.0,
                    points: [poses[0] * point; 2],
                    inside: Some(side),
                })
            };
            apart
                .filter(|it| it.mm < TOUCH)
                .or_else(swallowed)
                .or(apart)?
        };
        if !self.is_signed && gap.mm < TOUCH {
            gap.mm = 0.0;
        }
        (gap.mm < below || gap.mm.is_nan()).then_some(gap)
    }

    /// Holds all of the second body that is measured, in its link's frame.
    pub(super) fn reach(&self) -> Capsule {
        self.solids[1].reach()
    }

    /// The same pair, with the larger body first. A floor is the tighter the smaller the other.
    pub(super) fn larger_first(&self) -> Self {
        let mut pair = self.clone();
        if self.solids[1].reach().radius > self.solids[0].reach().radius {
            pair.links.reverse();
            pair.solids.reverse();
            pair.uncut.iter_mut().for_each(|it| it.reverse());
        }
        pair
    }

    /// A gap that is kept from one pose of the links to another. One above `enough` may be missed.
    pub(super) fn floor(&self, ends: [&[Pose]; 2], mut bounds: Bounds, enough: f64) -> f64 {
        bounds.axis = (ends[0][self.links[0]] * self.solids[0].link_from_form)
            .inverse_transform_vector(&bounds.axis);
        let ends = ends.map(|poses| poses[self.links[0]].inv_mul(&poses[self.links[1]]));
        let motion = InMotion {
            first_from_second: ends.each_ref().map(|it| self.frame(it)),
            bounds,
        };
        // Adding the margins and taking them off again must not fall short.
        let reach = enough + self.margins() + ROUNDING / 2.0;
        let floor =
            motion.floor(self.solids.each_ref().map(|it| it.core()), reach) - self.margins();
        match self.is_signed || floor >= TOUCH && self.swallowed(&ends[0]).is_none() {
            true => floor,
            false => 0.0,
        }
    }

    fn margins(&self) -> f64 {
        self.solids[0].margin() + self.solids[1].margin()
    }

    /// From the second form to the first, given that of their links.
    fn frame(&self, first_from_second: &Pose) -> Frame {
        let [a, b] = self.solids.each_ref().map(|it| &it.link_from_form);
        convert(a.inv_mul(first_from_second) * b)
    }

    /// Which side is inside the other, and a point of it in the first link's frame.
    fn swallowed(&self, first_from_second: &Pose) -> Option<(usize, Point3<f64>)> {
        let ([a, b], [all_a, all_b]) = (&self.solids, self.uncut.as_ref().unwrap_or(&self.solids));
        let second = all_a.swallows(b, first_from_second).map(|it| (1, it));
        second.or_else(|| {
            Some((
                0,
                first_from_second * all_b.swallows(a, &first_from_second.inverse())?,
            ))
        })
    }
}

/// Which of `pairs` has the least gap, and that gap, if it is less than `below`.
pub fn nearest(pairs: &[Pair], world_from_link: &[Pose], below: f64) -> Option<(usize, Gap)> {
    // Once a near pair is measured, the others are soon seen to be further.
    let roughly = |pair: &Pair| {
        let [a, b] = [0, 1].map(|side| {
            pair.solids[side]
                .reach()
                .moved(&world_from_link[pair.links[side]])
        });
        a.clearance(&b)
    };
    let mut order = Vec::from_iter(pairs.iter().map(roughly).enumerate());
    order.sort_by(|a, b| a.1.total_cmp(&b.1));
    order
        .into_iter()
        .fold(None, |least: Option<(usize, Gap)>, (index, _)| {
            let below = least.map_or(below, |it| it.1.mm);
            pairs[index]
                .gap_below(world_from_link, below)
                .map(|gap| (index, gap))
                .or(least)
        })
}
