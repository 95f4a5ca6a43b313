//! The robot and the build plate.

use super::keys::Ik;
use crate::base::problem::Result;
use crate::robot::description::limits::Dynamics;
use crate::robot::kinematics::{Chain, Pose, Robot};
use crate::sources::{Sources, motion};

pub struct Workcell {
    pub robot: Robot,
    pub dynamics: Dynamics,
    /// Gives the tool in the plate's frame.
    pub chain: Chain,
    /// `None` if the plate moves.
    pub base_from_plate: Option<Pose>,
}

impl Workcell {
    /// The checks of joints see only those that take a value.
    pub fn unchecked_followers(&self) -> Option<String> {
        let Robot { tree, base, .. } = &self.robot;
        let way = tree.way(*base, self.robot.tip().ok()?);
        let joints = way.filter_map(|(link, _)| tree.links()[link].joint.as_ref());
        let followers = joints.filter(|it| tree.is_follower(it));
        let names = Vec::from_iter(followers.map(|it| it.name.as_str())).join(", ");
        (!names.is_empty())
            .then(|| format!("the own limits of joints that follow another: {names}"))
    }

    pub fn load(case: &Ik, sources: &mut Sources) -> Result<Self> {
        let (robot, dynamics) =
            motion::limited_robot(&case.robot, (&case.motion, &case.checks.motion), sources)?;
        let holder = match case.placement.as_ref().and_then(|it| it.link.as_ref()) {
            Some(name) => robot
                .tree
                .find_link(name)
                .map_err(|it| it.at_key(&name.key))?,
            None => robot.base,
        };
        let holder_from_plate = case.holder_from_plate()?;
        let chain = robot
            .chain_from(holder)
            .map_err(|it| it.at_key(&case.robot.key))?;
        let stands_still = robot
            .tree
            .variables_moving(robot.base, &[holder])
            .is_empty();
        Ok(Self {
            chain: chain.seen_from(&holder_from_plate),
            base_from_plate: stands_still.then(|| {
                robot
                    .tree
                    .chain(robot.base, holder, holder_from_plate, &[])
                    .pose(&[])
            }),
            robot,
            dynamics,
        })
    }
}
