//! The two functions that are timed on their own.

use super::mm_and_degrees;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::xml::Xml;
use crate::robot::description::urdf;
use crate::robot::kinematics::{Chain, Pose, Robot};
use crate::toolpath::read::{Format, Reading};
use crate::toolpath::step::Step;

pub struct Toolpath(Input);

impl Toolpath {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Input::from_bytes("job", bytes))
    }

    /// Needs every move to be read and interpreted.
    pub fn length_mm(&self) -> Result<f64> {
        let mut length_mm = 0.0;
        let mut reading = Reading::default();
        reading.table.layout.outer_units = mm_and_degrees();
        let language = reading.language(Format::of(&self.0)?);
        let mut reader = language.open(&self.0)?;
        reader.observe_all(&mut |step| {
            if let Step::Move(step) = step {
                length_mm += step.length_mm();
            }
        })?;
        Ok(length_mm)
    }
}

pub struct Arm(Chain);

impl Arm {
    pub fn new(urdf: &str, tip: &str) -> Result<Self> {
        let mut robot = Robot::new(urdf::read(&Xml::new(urdf)?)?);
        robot.named_tip = Some(robot.tree.find_link(tip)?);
        robot.chain().map(Self)
    }

    pub fn pose(&self, joints: &[f64]) -> Pose {
        self.0.pose(joints)
    }
}

/// The position, then the rotation matrix column by column.
pub fn metres_and_columns(pose: &Pose) -> Vec<f64> {
    let (position, rotation) = (
        pose.translation.vector / 1000.0,
        pose.rotation.to_rotation_matrix(),
    );
    [position.as_slice(), rotation.matrix().as_slice()].concat()
}
