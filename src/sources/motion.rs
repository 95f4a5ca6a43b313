//! Loads what a motion is held against: limits, an SRDF and bodies.

use super::meshes::MeshFinder;
use super::{Placeholders, Sources, robot};
use crate::base::problem::Result;
use crate::base::yaml::At;
use crate::case::motion::{MotionChecks, MotionKeys};
use crate::case::robot::Robot as RobotKeys;
use crate::robot::collision::body::{self, Body, MAX_BODIES, Origin};
use crate::robot::description::limits::{self, Dynamics};
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::{Pose, Robot};

/// The robot, with the limits of the case's file. It has shapes if a check needs them.
pub fn limited_robot(
    robot: &At<RobotKeys>,
    (keys, checks): (&MotionKeys, &MotionChecks),
    sources: &mut Sources,
) -> Result<(Robot, Dynamics)> {
    let with = Placeholders::new();
    let mut robot = match checks.clearance {
        Some(_) => robot::load_with_shapes(robot, sources, &with)?,
        None => robot::load(robot, sources, &with)?,
    };
    let Some(source) = &keys.limits else {
        return Ok((robot, Dynamics::default()));
    };
    let input = sources.fixture(source, "yaml", &with)?.input;
    let text = input.read_text("a file of limits", limits::MAX_MIB)?;
    let dynamics = limits::apply(input.name(), &text, &mut robot.tree)?;
    Ok((robot, dynamics))
}

#[derive(Default)]
pub struct Surroundings {
    pub srdf: Srdf,
    /// The robot's own, then the obstacles. Empty unless a check needs them.
    pub bodies: Vec<Body>,
}

pub fn surroundings(
    (robot_keys, robot): (&At<RobotKeys>, &Robot),
    (keys, checks): (&MotionKeys, &MotionChecks),
    sources: &mut Sources,
) -> Result<Surroundings> {
    let (with, mut loaded) = (Placeholders::new(), Surroundings::default());
    if let Some(source) = &keys.srdf {
        let file = sources.fixture(source, "srdf", &with)?;
        loaded.srdf = robot::read_srdf(&file, Some(robot_keys), sources, &with)?;
    }
    let Some(check) = &checks.clearance else {
        return Ok(loaded);
    };
    let finder = MeshFinder::new(robot_keys, sources, &with)?;
    for (index, link) in robot.tree.links().iter().enumerate() {
        let solids = finder.solids(link, &link.shapes, sources)?;
        let named = body::shape_names(&link.name, &link.shapes)
            .into_iter()
            .zip(solids);
        loaded
            .bodies
            .extend(named.map(|(name, solid)| Body::new(&name, index, solid, Origin::Model)));
    }
    for obstacle in &keys.obstacles {
        obstacle.demand_own_name(&loaded.bodies, |link| &robot.tree.links()[link].name)?;
        let (link, link_from_frame) = match (obstacle.on_base_or_tool(robot)?, &obstacle.link) {
            (None, Some(name)) => (
                robot
                    .tree
                    .find_link(name)
                    .map_err(|it| it.at_key(&name.key))?,
                Pose::identity(),
            ),
            (carrier, _) => carrier.unwrap_or_default(),
        };
        let solid = sources.obstacle(obstacle, &with)?.moved(&link_from_frame);
        loaded
            .bodies
            .push(Body::new(&obstacle.name, link, solid, Origin::Obstacle));
    }
    match loaded.bodies.len() > MAX_BODIES {
        true => Err(check.problem(format!(
            "more than {MAX_BODIES} bodies, the limit for a model"
        ))),
        false => Ok(loaded),
    }
}
