//! Keys that give a limit to each joint.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::robot::rate_limit;
use crate::base::problem::{Problem, Result};
use crate::base::units::Dimension;
use crate::base::yaml::{Amount, Angle, At, Length, NonNegative};
use crate::robot::kinematics::{ChainJoint, JointKind, Rate, Tolerance};

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum RateCheck {
    Scalar(Amount),
    Map(BTreeMap<String, Amount>),
}

/// An angle for joints that turn, a length for joints that slide, or both.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum PerJointKind {
    Scalar(Amount),
    Map(AngleAndLength),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct AngleAndLength {
    angle: Option<NonNegative<Angle>>,
    length: Option<NonNegative<Length>>,
}

impl RateCheck {
    pub fn speed_limits(&self, joints: &[ChainJoint]) -> Result<Vec<Option<f64>>> {
        self.limits(joints, Rate::Speed, |joint| joints[joint].speed_limit)
    }

    /// For each of `joints`. One that the key gives no limit keeps its `own`.
    pub fn limits(
        &self,
        joints: &[ChainJoint],
        rate: Rate,
        own: impl Fn(usize) -> Option<f64>,
    ) -> Result<Vec<Option<f64>>> {
        let names = || joints.iter().map(|joint| &joint.variable.name);
        if let Self::Map(named) = self
            && let Some((name, amount)) = named.iter().find(|it| !names().any(|name| name == it.0))
        {
            return Err(Problem::unknown("joint", name, names()).at_key(&amount.0.key));
        }
        let of_rate = [JointKind::Revolute, JointKind::Prismatic].map(|it| it.rate_dimension(rate));
        let limit = |(index, joint): (usize, &ChainJoint)| {
            let kind = joint.variable.kind;
            let given = match self {
                Self::Map(named) => named.get(&joint.variable.name),
                Self::Scalar(amount) => match amount.0.unit.map(|unit| unit.dimension) {
                    Some(Dimension::Ratio) if amount.0.number > 0.0 => {
                        let share = amount.resolve(Dimension::Ratio)?;
                        return Ok(own(index).map(|own| own * share));
                    }
                    Some(other)
                        if of_rate.contains(&other) && other != kind.rate_dimension(rate) =>
                    {
                        None
                    }
                    _ => Some(amount),
                },
            };
            Ok(given
                .map(|amount| rate_limit(amount, kind, rate))
                .transpose()?
                .or(own(index)))
        };
        joints.iter().enumerate().map(limit).collect()
    }
}

impl PerJointKind {
    /// For each of `joints`.
    pub fn limits(&self, joints: &[ChainJoint]) -> Result<Vec<Option<f64>>> {
        joints.iter().map(|it| self.of(it.variable.kind)).collect()
    }

    pub fn tolerance(&self, default: Tolerance) -> Result<Tolerance> {
        Ok(Tolerance {
            mm: self.of(JointKind::Prismatic)?.unwrap_or(default.mm),
            rad: self.of(JointKind::Revolute)?.unwrap_or(default.rad),
        })
    }

    /// A bare number is an angle.
    fn of(&self, kind: JointKind) -> Result<Option<f64>> {
        match self {
            Self::Map(both) if kind == JointKind::Prismatic => {
                Ok(both.length.map(NonNegative::get))
            }
            Self::Map(both) => Ok(both.angle.map(NonNegative::get)),
            Self::Scalar(one) if one.0.number < 0.0 => {
                Err(one.0.problem("this cannot be negative"))
            }
            Self::Scalar(one) => {
                let dimension = match one.0.unit.map(|unit| unit.dimension) {
                    Some(Dimension::Length) => Dimension::Length,
                    _ => Dimension::Angle,
                };
                Ok(Some(one.resolve(dimension)?).filter(|_| dimension == kind.dimension()))
            }
        }
    }
}

/// For checks that always run, and that a case may name all the same.
pub fn refuse_off(checks: [&Option<At<bool>>; 2]) -> Result<()> {
    match checks.into_iter().flatten().find(|it| !it.value) {
        Some(off) => Err(off
            .problem("this check always runs")
            .help("for a known fault, name it under `expect_failure`")),
        None => Ok(()),
    }
}
