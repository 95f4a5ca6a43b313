//! Solids on the links of a tree.

use std::sync::Arc;

use super::solid::Solid;
use crate::robot::kinematics::{Joint, JointKind, Link, Shape, Tree};

pub const MAX_BODIES: usize = 1000;

#[derive(Debug, Clone)]
pub struct Body {
    pub name: String,
    pub link: usize,
    pub solid: Arc<Solid>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A shape of the robot's own file.
    Model,
    /// A cylinder of that file, which has got round caps.
    Capped,
    /// One of the case's `capsules`.
    Capsule,
    /// One of its `obstacles`. What is said of a link is not said of an obstacle on it.
    Obstacle,
}

impl Body {
    pub fn new(name: &str, link: usize, solid: impl Into<Solid>, origin: Origin) -> Self {
        Self {
            name: name.to_owned(),
            link,
            solid: Arc::new(solid.into()),
            origin,
        }
    }

    pub fn is_from_model(&self) -> bool {
        matches!(self.origin, Origin::Model | Origin::Capped)
    }
}

/// Each has its own name, else its link's, with its number if there are several.
pub fn shape_names(link: &str, shapes: &[Shape]) -> Vec<String> {
    let name = |(number, shape): (usize, &Shape)| match (&shape.name, shapes.len()) {
        (Some(name), _) => name.clone(),
        (None, 1) => link.to_owned(),
        (None, _) => format!("{link}#{number}"),
    };
    (1..).zip(shapes).map(name).collect()
}

/// The indices of each two bodies that are on different links.
pub fn pairs(bodies: &[Body]) -> impl Iterator<Item = [usize; 2]> {
    let count = bodies.len();
    let all = (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]));
    all.filter(|&[a, b]| bodies[a].link != bodies[b].link)
}

/// The joints that can move one link against the other, each with the link that hangs by it.
pub fn joints_between(tree: &Tree, [a, b]: [usize; 2]) -> impl Iterator<Item = (usize, &Joint)> {
    let joints = tree
        .way(a, b)
        .filter_map(|(link, _)| Some((link, tree.links()[link].joint.as_ref()?)));
    joints.filter(|(_, joint)| joint.kind != JointKind::Fixed || joint.is_free)
}

pub fn are_rigid(tree: &Tree, links: [usize; 2]) -> bool {
    joints_between(tree, links).next().is_none()
}

/// The links that can be seen, and have no shape and no body.
pub fn unshaped(tree: &Tree, bodies: &[Body]) -> impl Iterator<Item = usize> {
    let links = tree.links().iter().enumerate();
    let is_bare = move |(index, link): &(usize, &Link)| {
        let has_body = bodies
            .iter()
            .any(|it| it.link == *index && it.origin != Origin::Obstacle);
        !link.details.visuals.is_empty() && link.shapes.is_empty() && !has_body
    };
    links.filter(is_bare).map(|it| it.0)
}
