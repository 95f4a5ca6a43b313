//! A variant's models at one pose, as data for a picture.

use super::bodies::Bodies;
use super::clearance::Proximity;
use super::comparison::Comparison;
use super::model::NamedPose;
use crate::base::bisect::blend;
use crate::findings::figure::{self, Figure, Frame, NearestPair, Skeleton};
use crate::robot::kinematics::Pose;

/// Every model in one of the variant's poses.
pub fn at_rest(
    proximity: &Proximity,
    models: &[Bodies],
    comparisons: &[Comparison],
    pose: usize,
) -> Figure {
    let aligned = |index: usize, bodies: &Bodies| -> Vec<Pose> {
        let comparison = index.checked_sub(1).and_then(|it| comparisons.get(it));
        let alignment = comparison.map_or(Pose::identity(), |it| it.alignment(pose));
        (0..bodies.model.frames.len())
            .map(|frame| alignment * bodies.model.link_pose(pose, frame))
            .collect()
    };
    let link_poses: Vec<_> = models
        .iter()
        .enumerate()
        .map(|(index, it)| aligned(index, it))
        .collect();
    let variant = proximity.variant;
    Figure::Bodies(figure::Bodies {
        title: variant.place(&format!("pose {}", variant.poses[pose].name)),
        models: models
            .iter()
            .zip(&link_poses)
            .map(|(bodies, link_poses)| skeleton(bodies, link_poses))
            .collect(),
        nearest: nearest(proximity.bodies, &link_poses[variant.collision_index()]),
    })
}

/// The collision model, part of the way through a motion.
pub fn in_motion(proximity: &Proximity, motion: [usize; 2], time: f64) -> Option<Figure> {
    let (variant, bodies) = (proximity.variant, proximity.bodies);
    let mechanism = bodies.model.mechanism.as_ref()?;
    let [from, to] = motion.map(|pose| &variant.poses[pose].values);
    let pose = NamedPose {
        name: format!("{:.1}% along {}", time * 100.0, variant.motion_name(motion)),
        values: blend(from, to, time).collect(),
    };
    let mut link_poses = Vec::new();
    mechanism
        .robot
        .tree
        .link_poses(&mechanism.configuration(&pose), &mut link_poses);
    let world_from_root = link_poses[mechanism.robot.base].inverse();
    let link_poses: Vec<_> = link_poses.iter().map(|it| world_from_root * it).collect();
    Some(Figure::Bodies(figure::Bodies {
        title: variant.place(&pose.name),
        models: vec![skeleton(bodies, &link_poses)],
        nearest: nearest(bodies, &link_poses),
    }))
}

fn skeleton(bodies: &Bodies, link_poses: &[Pose]) -> Skeleton {
    let frames = bodies
        .model
        .frames
        .iter()
        .zip(link_poses)
        .map(|(frame, link_pose)| Frame {
            name: frame.name.clone(),
            origin: link_pose.translation.vector.into(),
            parent: frame.parent,
        });
    let capsules = bodies.list.iter().map(|body| {
        let [from, to] = body
            .capsule
            .moved(&link_poses[body.link])
            .axis
            .map(Into::into);
        figure::Capsule {
            name: body.name.clone(),
            from,
            to,
            radius: body.capsule.radius,
        }
    });
    Skeleton {
        name: bodies.model.name.clone(),
        frames: frames.collect(),
        capsules: capsules.collect(),
    }
}

fn nearest(bodies: &Bodies, link_poses: &[Pose]) -> Option<NearestPair> {
    let measured = bodies.pairs.iter().map(|pair| {
        let pair = pair.map(|body| &bodies.list[body]);
        let [a, b] = pair.map(|body| body.capsule.moved(&link_poses[body.link]));
        NearestPair {
            names: pair.map(|body| body.name.clone()),
            points: a.witnesses(&b).map(Into::into),
            clearance: a.clearance(&b),
        }
    });
    measured.min_by(|a, b| a.clearance.total_cmp(&b.clearance))
}
