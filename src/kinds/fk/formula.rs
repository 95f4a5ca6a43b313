//! Poses from a closed-form formula.

use nalgebra::{Point3, UnitQuaternion};

use super::keys::PoseFormula;
use super::poses::Poses;
use crate::base::formula::{Expr, Scope};
use crate::base::problem::Result;
use crate::base::units::{MAX_MAGNITUDE, Units};
use crate::base::yaml::{At, Text};
use crate::findings::robot::configuration;
use crate::robot::kinematics::{ChainJoint, Configurations, JointKind};
use crate::robot::tables::rotation_from_wxyz;

pub fn poses(
    formula: &At<PoseFormula>,
    joints: &[ChainJoint],
    configurations: &Configurations,
) -> Result<Poses> {
    let unit = formula.units.length.ok_or_else(|| {
        formula
            .problem("the formula's lengths have no unit")
            .help("set `units: {length: m}` on it or on the case")
    })?;
    let parts = compile(formula, joints)?;
    let pose_start = joints.len() + formula.names.as_ref().map_or(0, |names| names.len());
    let (mut points, mut rotations, mut slots) = (Vec::new(), Vec::new(), Vec::new());
    for (row, values) in configurations.rows().enumerate() {
        let place = || {
            format!(
                "at configuration {}: {}",
                row + 1,
                configuration(joints, values)
            )
        };
        slots.clear();
        slots.extend(
            joints
                .iter()
                .zip(values)
                .map(|(joint, value)| match joint.variable.kind {
                    JointKind::Prismatic => value / unit.factor,
                    _ => *value,
                }),
        );
        for (text, expr) in &parts {
            match expr.value(&slots) {
                value if value.abs() <= MAX_MAGNITUDE => slots.push(value),
                value => {
                    return Err(text
                        .problem(format!("the formula gives {value:e}"))
                        .note(place()));
                }
            }
        }
        let (position, rotation) = slots[pose_start..].split_at(3);
        points.push(Point3::from_slice(position) * unit.factor);
        match *rotation {
            [roll, pitch, yaw] => {
                rotations.push(UnitQuaternion::from_euler_angles(roll, pitch, yaw))
            }
            [w, x, y, z] => rotations.push(
                rotation_from_wxyz([w, x, y, z])
                    .map_err(|it| it.at_key(&formula.key).note(place()))?,
            ),
            _ => {}
        }
    }
    Ok(Poses {
        points,
        rotations: Some(rotations).filter(|it| !it.is_empty()),
    })
}

/// Each part fills the next slot after the joints: those of `let`, then x, y, z and the rotation.
fn compile<'a>(
    formula: &'a At<PoseFormula>,
    joints: &[ChainJoint],
) -> Result<Vec<(&'a At<Text>, Expr)>> {
    let mut scope = Scope::new(Units {
        length: formula.units.length,
        ..Units::default()
    });
    for (slot, joint) in joints.iter().enumerate() {
        scope.define(&joint.variable.name, Expr::Slot(slot));
    }
    // A joint that is itself called `q1` has that name already, and keeps it.
    for slot in 0..joints.len() {
        scope.define(&format!("q{}", slot + 1), Expr::Slot(slot));
    }
    let parse = |scope: &Scope, text: &'a At<Text>| match scope.parse(text) {
        Ok(expr) => Ok((text, expr)),
        Err(problem) => Err(problem.at_key(&text.key)),
    };
    let mut parts = Vec::new();
    for (name, text) in formula.names.iter().flat_map(|names| names.iter()) {
        if scope.defines(name) {
            return Err(text.problem(format!("`{name}` has a meaning already")));
        }
        parts.push(parse(&scope, text)?);
        scope.define(name, Expr::Slot(joints.len() + parts.len() - 1));
    }
    let rotation = formula
        .rpy
        .iter()
        .flatten()
        .chain(formula.wxyz.iter().flatten());
    for text in [&formula.x, &formula.y, &formula.z]
        .into_iter()
        .chain(rotation)
    {
        parts.push(parse(&scope, text)?);
    }
    Ok(parts)
}
