//! Where two models part, and whether their worlds or their chains are to blame.

use super::comparison::{Comparison, LinkInPose, bearing_difference};
use crate::base::text::fixed;
use crate::findings::robot::triple;
use crate::robot::kinematics::{Pose, PoseError};

/// A smaller turn is rounding, and so is the shift that it makes a metre away.
const MIN_TURN_RAD: f64 = 1e-9;
const MIN_SHIFT_MM: f64 = 1e-6;

pub fn explain(comparison: &Comparison) -> String {
    let Some(LinkInPose { link, pose }) = comparison.parting() else {
        return String::new();
    };
    let name = comparison.name(link);
    let start = format!("the models first part at `{name}`");
    let inside = || {
        let there = there(comparison, link, pose);
        format!("{start}, a fault inside the chain: {there}")
    };
    if !is_grounded(comparison, link) {
        return inside();
    }
    let [first, mut other] = comparison.link_poses(0, link);
    if !comparison.is_oriented() {
        other.rotation = first.rotation;
    }
    let other_from_first = other * first.inverse();
    let is_explained = |link: usize| {
        comparison.poses().all(|pose| {
            let [first, other] = comparison.link_poses(pose, link);
            let left_over = PoseError::between(&(other_from_first * first), &other);
            comparison.limit.admits(left_over)
        })
    };
    let moved = described(&other_from_first);
    match (link..comparison.shared.len()).find(|&link| !is_explained(link)) {
        None if link == 0 => format!(
            "{start}: the whole world is {moved}, and the chains agree; \
             if that is meant, set `align_bases: true`"
        ),
        None => format!("{start}: the whole robot is {moved} in the world, and the chains agree"),
        Some(0) => format!("{start}: {}", there(comparison, link, pose)),
        Some(later) if link == 0 => format!(
            "{start}: the world is {moved}, and there is also a fault inside the chain, from `{}`",
            comparison.name(later)
        ),
        Some(_) => inside(),
    }
}

/// Whether a link stands for the whole robot: the first, or a base that is fixed to the first.
fn is_grounded(comparison: &Comparison, link: usize) -> bool {
    let model = comparison.first;
    let is_fixed = model.mechanism.as_ref().is_some_and(|mechanism| {
        let (frame, _) = model.carrier(comparison.shared[link][0]);
        mechanism.parent_joint(frame).is_none()
    });
    link == 0 && !comparison.aligns_bases || link == 1 && is_fixed && comparison.shared.len() > 2
}

fn there(comparison: &Comparison, link: usize, pose: usize) -> String {
    let link_poses = comparison.link_poses(pose, link);
    let error = comparison.error(pose, link);
    let pose = &comparison.variant.poses[pose].name;
    let mut text = format!("in pose `{pose}` it is {} mm", fixed(error.mm, 4));
    if comparison.is_oriented() {
        let [turn, bearing] =
            [error.rad.to_degrees(), bearing_difference(&link_poses)].map(|it| fixed(it, 4));
        text += &format!(" and {turn} deg off, and its bearing differs by {bearing} deg");
    } else {
        text += " off";
    }
    let parents = [(comparison.first, 0), (comparison.other, 1)].map(|(model, side)| {
        let parent = model.frames[comparison.shared[link][side]].parent;
        parent.map(|parent| &model.frames[parent].name)
    });
    match parents {
        [Some(a), Some(b)] if a == b => format!("{text}; it hangs from `{a}` in both"),
        [Some(a), Some(b)] => {
            format!("{text}; it hangs from `{a}` in the first, `{b}` in the other")
        }
        _ => text,
    }
}

fn described(motion: &Pose) -> String {
    let shift = motion.translation.vector;
    let shifted = format!("shifted by {} mm", triple(&shift, 4));
    let turn = motion
        .rotation
        .axis_angle()
        .filter(|turn| turn.1 > MIN_TURN_RAD);
    let Some((axis, angle)) = turn else {
        return shifted;
    };
    let (angle, axis) = (fixed(angle.to_degrees(), 4), triple(&axis, 4));
    match shift.norm() > MIN_SHIFT_MM {
        true => format!("rotated by {angle} deg about {axis} and {shifted}"),
        false => format!("rotated by {angle} deg about {axis}"),
    }
}
