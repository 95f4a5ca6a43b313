//! The robot and the build plate.

use super::keys::Ik;
use crate::base::problem::Result;
use crate::robot::kinematics::{Chain, Pose, Robot};
use crate::sources::{Placeholders, Sources, robot};

pub struct Workcell {
    pub robot: Robot,
    /// Gives the tool in the plate's frame.
    pub chain: Chain,
    /// `None` if the plate moves.
    pub base_from_plate: Option<Pose>,
}

impl Workcell {
    pub fn load(case: &Ik, sources: &mut Sources) -> Result<Self> {
        let robot = robot::load(&case.robot, sources, &Placeholders::new())?;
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
        })
    }
}
