//! `trajectory` cases: a planner's timed joints, held against the robot's limits and surroundings.

mod checks;
mod difference;
pub mod keys;
mod plan;

use self::keys::Trajectory;
use self::plan::Plan;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw};
use crate::robot::description::limits::Dynamics;
use crate::robot::kinematics::Robot;
use crate::sources::{Placeholders, Sources, motion};

impl Kind for Trajectory {
    type Setup = (Robot, Dynamics);
    type Output = Plan;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        self.robot.format()?;
        self.tolerance()?;
        self.motion.validate(&self.checks.motion)?;
        self.checks.validate()
    }

    fn check_names(&self) -> Vec<&'static str> {
        let speed = ("joint_speed", self.checks.joint_speed.is_some());
        [
            those_set([("timing", true), ("joint_limits", true), speed]),
            self.checks.motion.names(),
        ]
        .concat()
    }

    fn set_up(&self, sources: &mut Sources) -> Result<Self::Setup> {
        motion::limited_robot(&self.robot, (&self.motion, &self.checks.motion), sources)
    }

    fn examine(
        &self,
        setup: &Self::Setup,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Plan>> {
        let keys = (&self.motion, &self.checks.motion);
        let surroundings = motion::surroundings((&self.robot, &setup.0), keys, sources)?;
        let golden = sources
            .output(
                &self.joints,
                self.joints.options.extension(),
                &Placeholders::new(),
            )?
            .input;
        let output = self.read(setup, &golden)?;
        let mut findings = checks::run(self, setup, &surroundings, &output, draw)?;
        findings.lines_of = (!output.lines.is_empty()).then(|| golden.name().to_owned());
        Ok(Examination {
            findings,
            golden,
            output,
        })
    }

    fn read(&self, (robot, _): &Self::Setup, golden: &Input) -> Result<Plan> {
        Plan::read(self, golden, &robot.tree).map_err(|it| it.at_key(&self.joints.key))
    }

    fn summarize(&self, (robot, _): &Self::Setup, output: &Plan) -> Result<Vec<String>> {
        Ok(output.summary(robot.tree.variables()))
    }

    fn compare(
        &self,
        (robot, _): &Self::Setup,
        plans: [&Plan; 2],
        _: &mut Sources,
        draw: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        let (both, tolerance) = (
            plans.map(|it| &it.trajectory),
            (self.tolerance()?, self.tolerance_s()),
        );
        Ok(difference::between(
            both,
            robot.tree.variables(),
            tolerance,
            draw,
        ))
    }
}
