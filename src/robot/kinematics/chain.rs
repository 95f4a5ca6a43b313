//! The way from one link of a tree to another, prepared for many poses.

use nalgebra::{Quaternion, UnitQuaternion, Vector3, Vector6};

use super::pose::z_onto;
use super::{Drive, Joint, JointKind, Pose, Tree, Variable};

/// A configuration of a chain holds one value for each of [`Self::joints`].
#[derive(Debug, Clone)]
pub struct Chain {
    steps: Vec<Step>,
    /// From the last joint to the tool.
    last: Pose,
    joints: Vec<ChainJoint>,
}

/// A variable of the tree that the chain takes a value for.
#[derive(Debug, Clone)]
pub struct ChainJoint {
    pub variable: Variable,
    pub speed_limit: Option<f64>,
    /// The joint's real position, which its limits apply to. Only coupling makes it differ from
    /// the value given.
    pub position: Drive,
}

/// Fixed joints are multiplied out, and frames turned so that every joint moves about or along Z.
#[derive(Debug, Clone)]
struct Step {
    before: Pose,
    slides: bool,
    drive: Drive,
}

impl Tree {
    /// The links whose joints lie between two links, in the order they are met. Each has -1 if its
    /// joint is passed from child to parent, and else 1.
    pub fn way(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, f64)> {
        let [mut up, mut down] = [from, to].map(|link| self.ancestry(link).collect::<Vec<_>>());
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        let up = up.into_iter().map(|link| (link, -1.0));
        up.chain(down.into_iter().rev().map(|link| (link, 1.0)))
    }

    pub(super) fn joints_between(&self, from: usize, to: usize) -> Vec<(&Joint, f64)> {
        let joint = |(link, sign): (usize, _)| Some((self.links[link].joint.as_ref()?, sign));
        self.way(from, to).filter_map(joint).collect()
    }

    /// The variables that move any of `links` against `base`, in the tree's order.
    pub fn variables_moving(&self, base: usize, links: &[usize]) -> Vec<usize> {
        let joints = links
            .iter()
            .flat_map(|&link| self.joints_between(base, link));
        let terms = joints.flat_map(|(joint, _)| &joint.drive.terms);
        let mut variables: Vec<_> = terms.map(|term| term.0).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// `variables` are those that a configuration will hold; any other is at zero.
    pub fn chain(
        &self,
        base: usize,
        tip: usize,
        tip_from_tool: Pose,
        variables: &[usize],
    ) -> Chain {
        let renumbered = |drive: &Drive, sign: f64| {
            let term = |&(variable, factor): &(usize, f64)| {
                Some((
                    variables.iter().position(|&it| it == variable)?,
                    sign * factor,
                ))
            };
            Drive {
                terms: drive.terms.iter().filter_map(term).collect(),
                offset: sign * drive.offset,
            }
        };
        let (mut steps, mut pending) = (Vec::new(), Pose::identity());
        for (joint, sign) in self.joints_between(base, tip) {
            if sign > 0.0 {
                pending *= joint.parent_from_joint;
            }
            if joint.kind != JointKind::Fixed {
                let joint_from_step = z_onto(&joint.axis);
                steps.push(Step {
                    before: pending * joint_from_step,
                    slides: joint.kind == JointKind::Prismatic,
                    drive: renumbered(&joint.drive, sign),
                });
                pending = Pose::identity() * joint_from_step.inverse();
            }
            if sign < 0.0 {
                pending *= joint.parent_from_joint.inverse();
            }
        }
        let joints = variables.iter().filter_map(|&index| {
            let variable = self.variables[index].clone();
            let joint = self.links[variable.link].joint.as_ref()?;
            Some(ChainJoint {
                variable,
                speed_limit: joint.speed_limit,
                position: renumbered(&joint.drive, 1.0),
            })
        });
        Chain {
            steps,
            last: pending * tip_from_tool,
            joints: joints.collect(),
        }
    }
}

impl Chain {
    pub fn joints(&self) -> &[ChainJoint] {
        &self.joints
    }

    /// The same chain, with a frame that is fixed to its base for a base.
    pub fn seen_from(mut self, base_from_frame: &Pose) -> Self {
        let first = self
            .steps
            .first_mut()
            .map_or(&mut self.last, |step| &mut step.before);
        *first = base_from_frame.inv_mul(first);
        self
    }

    /// The tool in the base's frame.
    pub fn pose(&self, configuration: &[f64]) -> Pose {
        self.walk(configuration, |_, _| {})
    }

    /// [`Self::pose`], and for each joint how fast it moves the tool: first its point, then its
    /// rotation, both in the base's frame.
    pub fn jacobian(&self, configuration: &[f64], columns: &mut Vec<Vector6<f64>>) -> Pose {
        columns.clear();
        columns.resize(self.joints.len(), Vector6::zeros());
        let pose = self.walk(configuration, |step, base_from_joint| {
            let axis = base_from_joint.rotation * Vector3::z();
            let (linear, angular) = match step.slides {
                true => (axis, Vector3::zeros()),
                false => (base_from_joint.translation.vector.cross(&axis), axis),
            };
            let twist = Vector6::new(
                linear.x, linear.y, linear.z, angular.x, angular.y, angular.z,
            );
            for &(joint, factor) in &step.drive.terms {
                columns[joint] += twist * factor;
            }
        });
        // So far the velocity is that of the point at the base's origin.
        for column in columns {
            let at_tool = column.xyz() + column.fixed_rows::<3>(3).cross(&pose.translation.vector);
            column.fixed_rows_mut::<3>(0).copy_from(&at_tool);
        }
        pose
    }

    fn walk(&self, configuration: &[f64], mut visit: impl FnMut(&Step, &Pose)) -> Pose {
        let mut pose = Pose::identity();
        for step in &self.steps {
            pose *= step.before;
            visit(step, &pose);
            let value = step.drive.value(configuration);
            if step.slides {
                pose.translation.vector += pose.rotation * Vector3::new(0.0, 0.0, value);
            } else {
                // The product with a turn about Z, less the terms that are zero.
                let (sin, cos) = (value / 2.0).sin_cos();
                let [i, j, k, w] = pose.rotation.coords.into();
                let turned = Quaternion::new(
                    w * cos - k * sin,
                    i * cos + j * sin,
                    j * cos - i * sin,
                    k * cos + w * sin,
                );
                pose.rotation = UnitQuaternion::new_unchecked(turned);
            }
        }
        pose * self.last
    }
}
