//! The links that two models share, and how far apart they have them.

use nalgebra::{Vector2, Vector3};

use super::model::{Model, NamedPose, Variant};
use crate::base::problem::{Problem, Result};
use crate::findings::bodies::listed;
use crate::robot::kinematics::{Pose, PoseError, Tolerance};

/// A unit axis that looks shorter than this from above is within about 6° of upright.
const MIN_HEADING_LENGTH: f64 = 0.1;

/// One of a comparison's shared links, in one of the variant's poses.
#[derive(Clone, Copy, Default)]
pub struct LinkInPose {
    pub link: usize,
    pub pose: usize,
}

/// One model against the first, in one variant.
pub struct Comparison<'a> {
    pub variant: &'a Variant,
    pub first: &'a Model,
    pub other: &'a Model,
    /// The index in each of every frame that both have, from the base outwards.
    pub shared: Vec<[usize; 2]>,
    /// Infinite for what is not checked.
    pub limit: Tolerance,
    pub aligns_bases: bool,
    /// From the other model's world to the first's, if it is the same in every pose.
    one_alignment: Option<Pose>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        variant: &'a Variant,
        other: &'a Model,
        limit: Tolerance,
        aligns_bases: bool,
    ) -> Result<Self> {
        let first = &variant.models[0];
        let both = first
            .named_frames()
            .filter_map(|(index, frame)| Some([index, other.frame_index(&frame.name)?]));
        let mut shared: Vec<_> = both.collect();
        if first.mechanism.is_none() && other.mechanism.is_some() {
            shared.sort_by_key(|pair| pair[1]);
        }
        let comparison = Self {
            variant,
            first,
            other,
            shared,
            limit,
            aligns_bases,
            one_alignment: None,
        };
        comparison
            .checked()
            .map(|it| Self {
                one_alignment: it.alignment_for_all_poses(),
                ..it
            })
            .map_err(|problem| match variant.name.as_str() {
                "" => problem,
                name => problem.context(format!("variant `{name}`")),
            })
    }

    fn checked(self) -> Result<Self> {
        let models = [self.first, self.other];
        // A shared base alone would agree whatever the arms do.
        let shares_too_little = |side: usize| match &models[side].mechanism {
            Some(it) if it.moving_joints().next().is_some() => {
                let moves = |pair: &[usize; 2]| it.parent_joint(models[side].carrier(pair[side]).0);
                !self.shared.iter().any(|pair| moves(pair).is_some())
            }
            _ => self.shared.len() <= usize::from(self.aligns_bases),
        };
        if shares_too_little(0) || shares_too_little(1) {
            let [a, b] = models.map(|model| &model.name);
            let message = format!("`{a}` and `{b}` have no moving link of the same name");
            return Err(Problem::new(message).help("map one's names to the other's with `names`"));
        }
        // Nor may a shared shoulder answer for two arms whose names do not meet.
        let unshared = self.unshared();
        let is_adrift = |side: usize| match models[side].mechanism {
            Some(_) => !self.unseen_joints(side).is_empty(),
            None => unshared[side].1.len() > self.shared.len(),
        };
        if is_adrift(0) && is_adrift(1) {
            let [a, b] = models.map(|model| &model.name);
            let [only_a, only_b] = unshared.map(|it| listed(it.1));
            let message = format!("`{a}` and `{b}` each have a moving part that is not compared");
            return Err(Problem::new(message)
                .note(format!("only `{a}` has {only_a}; only `{b}` has {only_b}"))
                .help("map one's names to the other's with `names`"));
        }
        let needs_orientation = self.limit.rad.is_finite() || self.aligns_bases;
        match models
            .iter()
            .find(|model| needs_orientation && !model.is_oriented)
        {
            Some(model) => Err(model.lacks_orientation()),
            None => Ok(self),
        }
    }

    /// The joints of the first model (0) or the other (1) that move no shared frame.
    pub fn unseen_joints(&self, side: usize) -> Vec<&'a str> {
        let model = [self.first, self.other][side];
        let carriers = self.shared.iter().map(|pair| model.carrier(pair[side]).0);
        let mechanism = model.mechanism.as_ref();
        mechanism.map_or(Vec::new(), |it| it.joints_moving_none(carriers))
    }

    pub fn is_oriented(&self) -> bool {
        self.first.is_oriented && self.other.is_oriented
    }

    pub fn name(&self, link: usize) -> &str {
        &self.first.frames[self.shared[link][0]].name
    }

    /// To align a link anew in each pose would hide every fault of the joints that move it. So
    /// that is done only for a model's own base, before which it has nothing to get wrong.
    fn alignment_for_all_poses(&self) -> Option<Pose> {
        let [a, b] = self.shared[0];
        if !self.aligns_bases {
            return Some(Pose::identity());
        } else if self.first.is_base(a) || self.other.is_base(b) {
            return None;
        }
        let is_zero = |it: &NamedPose| it.values.iter().all(|&value| value == 0.0);
        Some(match (self.first.at_zero(a), self.other.at_zero(b)) {
            (Some(first), Some(other)) => first * other.inverse(),
            _ => self.alignment_in(self.variant.poses.iter().position(is_zero).unwrap_or(0)),
        })
    }

    fn alignment_in(&self, pose: usize) -> Pose {
        let [a, b] = self.shared[0];
        self.first.link_pose(pose, a) * self.other.link_pose(pose, b).inverse()
    }

    /// From the other model's world to the first's.
    pub fn alignment(&self, pose: usize) -> Pose {
        self.one_alignment
            .unwrap_or_else(|| self.alignment_in(pose))
    }

    /// What `align_bases` takes for a difference of worlds, though it may be a fault.
    pub fn aligned_away(&self) -> Option<String> {
        let ([a, b], name) = (self.shared[0], self.name(0));
        let moves = self.first.moves(a) || self.other.moves(b);
        match self.one_alignment {
            _ if !self.aligns_bases => None,
            None if moves => Some(format!(
                "how `{name}` moves: it is one model's base, so `align_bases` aligns it in every pose"
            )),
            Some(_) if moves => Some(format!(
                "where `{name}` starts, and the zero of what moves it: `align_bases` has no shared base to align"
            )),
            _ => None,
        }
    }

    /// Where each of the two models has one of `shared`.
    pub fn link_poses(&self, pose: usize, link: usize) -> [Pose; 2] {
        let [a, b] = self.shared[link];
        [
            *self.first.link_pose(pose, a),
            self.alignment(pose) * self.other.link_pose(pose, b),
        ]
    }

    pub fn error(&self, pose: usize, link: usize) -> PoseError {
        let [a, b] = self.link_poses(pose, link);
        PoseError::between(&a, &b)
    }

    pub fn poses(&self) -> std::ops::Range<usize> {
        0..self.variant.poses.len()
    }

    /// The first link that is beyond the limit, and the first pose in which it is.
    pub fn parting(&self) -> Option<LinkInPose> {
        (0..self.shared.len()).find_map(|link| {
            let is_apart = |&pose: &usize| !self.limit.admits(self.error(pose, link));
            let pose = self.poses().find(is_apart)?;
            Some(LinkInPose { link, pose })
        })
    }

    /// For each of the two models, the frames that the other lacks.
    pub fn unshared(&self) -> [(&'a Model, Vec<&'a str>); 2] {
        [(self.first, self.other), (self.other, self.first)].map(|(model, rival)| {
            let names = model.named_frames().map(|(_, frame)| frame.name.as_str());
            (
                model,
                names.filter(|it| rival.frame_index(it).is_none()).collect(),
            )
        })
    }
}

/// From the first frame's heading to the second's, anticlockwise from above, in degrees.
///
/// The heading is that of the X axis; of Y, then Z, where it is nearly upright.
pub fn bearing_difference(poses: &[Pose; 2]) -> f64 {
    let from_above = |axis: Vector3<f64>| poses.map(|pose| (pose.rotation * axis).xy());
    let is_level =
        |headings: &[Vector2<f64>; 2]| headings.iter().all(|it| it.norm() > MIN_HEADING_LENGTH);
    let mut axes = [Vector3::x(), Vector3::y()].into_iter().map(from_above);
    let [a, b] = axes
        .find(is_level)
        .unwrap_or_else(|| from_above(Vector3::z()));
    a.perp(&b).atan2(a.dot(&b)).to_degrees()
}
