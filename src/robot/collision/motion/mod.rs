//! The proved least clearance of bodies on a tree, over a motion in joint space.

#[cfg(test)]
mod tests;

use super::body::Body;
use super::speed::{self, Mover, Travel};
use super::sweep::{self, Pair};
use crate::base::bisect::{Least, blend};
use crate::robot::kinematics::{JointKind, Pose, Tree};

/// The least clearance of `pairs` on the straight line between two configurations.
/// Its `function` is an index into `pairs`; `None` if there are none.
pub fn least_clearance(
    tree: &Tree,
    pairs: &[[&Body; 2]],
    ends: [&[f64]; 2],
    limit: f64,
) -> Option<Least> {
    let poses = ends.map(|configuration| {
        let mut poses = Vec::new();
        tree.link_poses(configuration, &mut poses);
        poses
    });
    let bounded = |[still, moving]: &[&Body; 2]| {
        let movers = tree
            .way(still.link, moving.link)
            .filter_map(|(link, _)| mover(tree, link, ends, &poses));
        let axis = poses
            .each_ref()
            .map(|poses| moving.capsule.moved(&poses[moving.link]).axis);
        Pair {
            still: still.capsule.axis,
            radii: still.capsule.radius + moving.capsule.radius,
            bounds: speed::bounds(&movers.collect::<Vec<_>>(), &axis),
        }
    };
    let (mut now, mut configuration, mut root_from_link) = (f64::NAN, Vec::new(), Vec::new());
    let moving = |pair: usize, time: f64| {
        if time != now {
            now = time;
            configuration.clear();
            configuration.extend(blend(ends[0], ends[1], time));
            tree.link_poses(&configuration, &mut root_from_link);
        }
        let [still, moving] = pairs[pair];
        let still_from_moving = root_from_link[still.link].inv_mul(&root_from_link[moving.link]);
        moving.capsule.moved(&still_from_moving).axis
    };
    sweep::least_clearance(
        &pairs.iter().map(bounded).collect::<Vec<_>>(),
        moving,
        limit,
    )
}

fn mover(tree: &Tree, link: usize, ends: [&[f64]; 2], poses: &[Vec<Pose>; 2]) -> Option<Mover> {
    let joint = tree.links()[link].joint.as_ref()?;
    let change = joint.drive.value(ends[1]) - joint.drive.value(ends[0]);
    let travel = match joint.kind {
        _ if change == 0.0 => return None,
        JointKind::Fixed => return None,
        JointKind::Revolute => Travel::Turn(change),
        JointKind::Prismatic => Travel::Slide(change),
    };
    let anchor = poses
        .each_ref()
        .map(|poses| poses[link].translation.vector.into());
    Some(Mover { travel, anchor })
}
