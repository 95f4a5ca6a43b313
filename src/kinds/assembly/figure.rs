//! A variant's models at one pose, as data for a picture.

use super::bodies::Bodies;
use super::clearance::Survey;
use super::frames::Comparison;
use super::model::Posture;
use crate::base::bisect::blend;
use crate::findings::figure::{self, Figure, Frame, NearestPair, Skeleton};
use crate::robot::kinematics::Pose;

/// Every model in one of the variant's postures.
pub fn at_rest(
    survey: &Survey,
    models: &[Bodies],
    comparisons: &[Comparison],
    posture: usize,
) -> Figure {
    let aligned = |index: usize, bodies: &Bodies| -> Vec<Pose> {
        let comparison = index.checked_sub(1).and_then(|it| comparisons.get(it));
        let alignment = comparison.map_or(Pose::identity(), |it| it.alignment(posture));
        (0..bodies.model.frames.len())
            .map(|frame| alignment * bodies.model.pose(posture, frame))
            .collect()
    };
    let poses: Vec<_> = models
        .iter()
        .enumerate()
        .map(|(index, it)| aligned(index, it))
        .collect();
    let variant = survey.variant;
    Figure::Bodies(figure::Bodies {
        title: variant.place(&format!("pose {}", variant.postures[posture].name)),
        models: models
            .iter()
            .zip(&poses)
            .map(|(bodies, poses)| skeleton(bodies, poses))
            .collect(),
        nearest: nearest(survey.bodies, &poses[variant.collision_index()]),
    })
}

/// The collision model, part of the way through a motion.
pub fn in_motion(survey: &Survey, motion: [usize; 2], time: f64) -> Option<Figure> {
    let (variant, bodies) = (survey.variant, survey.bodies);
    let mechanism = bodies.model.mechanism.as_ref()?;
    let [from, to] = motion.map(|posture| &variant.postures[posture].values);
    let posture = Posture {
        name: format!("{:.1}% along {}", time * 100.0, variant.motion_name(motion)),
        values: blend(from, to, time).collect(),
    };
    let mut poses = Vec::new();
    mechanism
        .robot
        .tree
        .link_poses(&mechanism.configuration(&posture), &mut poses);
    let world_from_root = poses[mechanism.robot.base].inverse();
    let poses: Vec<_> = poses.iter().map(|pose| world_from_root * pose).collect();
    Some(Figure::Bodies(figure::Bodies {
        title: variant.place(&posture.name),
        models: vec![skeleton(bodies, &poses)],
        nearest: nearest(bodies, &poses),
    }))
}

fn skeleton(bodies: &Bodies, poses: &[Pose]) -> Skeleton {
    let frames = bodies
        .model
        .frames
        .iter()
        .zip(poses)
        .map(|(frame, pose)| Frame {
            name: frame.name.clone(),
            origin: pose.translation.vector.into(),
            parent: frame.parent,
        });
    let capsules = bodies.list.iter().map(|body| {
        let [from, to] = body.capsule.moved(&poses[body.link]).axis.map(Into::into);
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

fn nearest(bodies: &Bodies, poses: &[Pose]) -> Option<NearestPair> {
    let measured = bodies.pairs.iter().map(|pair| {
        let pair = pair.map(|body| &bodies.list[body]);
        let [a, b] = pair.map(|body| body.capsule.moved(&poses[body.link]));
        NearestPair {
            names: pair.map(|body| body.name.clone()),
            points: a.witnesses(&b).map(Into::into),
            clearance: a.clearance(&b),
        }
    });
    measured.min_by(|a, b| a.clearance.total_cmp(&b.clearance))
}
