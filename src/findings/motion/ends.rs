//! `starts_at` and `ends_at`: where the joints are at the first point, and at the last.

use super::audit::MotionAudit;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, number};
use crate::base::yaml::{Amount, At};
use crate::case::motion::{EndCheck, EndPose};
use crate::findings::Check;
use crate::findings::bodies::listed;
use crate::findings::robot::joint_value;
use crate::findings::series::nothing_measured;
use crate::robot::kinematics::{Rate, Variable};

/// In mm/s or deg/s.
const AT_REST: f64 = 0.01;

impl MotionAudit<'_> {
    pub(super) fn warn_of_moving_ends(&mut self) {
        let Some(velocities) = &self.motion.trajectory.velocities else {
            return;
        };
        for (end, point) in [("first", 0), ("last", velocities.len() - 1)] {
            let moving =
                velocities
                    .row(point)
                    .iter()
                    .enumerate()
                    .filter_map(|(joint, &velocity)| {
                        let Variable { name, kind, .. } = self.variable(joint);
                        let (speed, unit) =
                            (kind.shown(velocity), kind.shown_rate_unit(Rate::Speed));
                        (speed.abs() > AT_REST)
                            .then(|| format!("{name} at {} {unit}", number(speed)))
                    });
            let (moving, noun) = (listed(moving), self.motion.noun);
            self.findings.warnings.extend(
                (!moving.is_empty()).then(|| format!("the {end} {noun} is not at rest: {moving}")),
            );
        }
    }

    pub(super) fn end(
        &mut self,
        name: &'static str,
        key: &At<EndCheck>,
        point: usize,
    ) -> Result<()> {
        let expected = self
            .expected(key, point)
            .map_err(|it| it.at_key(&key.key))?;
        let tolerance = match &key.value {
            EndCheck::Map(pose) if let Some(within) = &pose.within => {
                within.tolerance(self.motion.tolerance)?
            }
            _ => self.motion.tolerance,
        };
        let positions = self.motion.trajectory.positions.row(point);
        // What is not known is furthest off.
        let off =
            |&(joint, value): &(usize, f64)| (positions[joint] - value).abs().min(f64::INFINITY);
        let share = |it: &(usize, f64)| off(it) / tolerance.of(self.variable(it.0).kind).max(1e-12);
        let worst = expected.iter().min_by(|a, b| share(b).total_cmp(&share(a)));
        let worst =
            worst.ok_or_else(|| nothing_measured(name, "a joint's value").at_key(&key.key))?;
        let (variable, kind) = (self.variable(worst.0), self.variable(worst.0).kind);
        let astray = expected.iter().filter(|it| share(it) > 1.0);
        let astray = Vec::from_iter(astray.map(|it| self.variable(it.0).name.clone()));
        let [value, limit] = [off(worst), tolerance.of(kind)].map(|it| kind.shown(it));
        let mut message = format!(
            "{} is at {}, {} {} from {}, at {}.",
            variable.name,
            joint_value(kind, positions[worst.0]),
            number(value),
            kind.shown_unit(),
            joint_value(kind, worst.1),
            self.point(point),
        );
        if astray.len() > 1 {
            message += &format!(
                "\n{} are off: {}.",
                counted(astray.len(), "joint"),
                listed(&astray)
            );
        }
        let check = Check::measured(name, astray.is_empty(), value, limit, kind.shown_unit());
        let noise = kind.shown(self.motion.tolerance.of(kind));
        self.findings.checks.push(
            check
                .at(&variable.name)
                .saying(message)
                .failing_in(astray, noise),
        );
        let unnamed = self
            .motion
            .given
            .iter()
            .filter(|joint| expected.iter().all(|it| it.0 != **joint));
        let unnamed = Vec::from_iter(unnamed.map(|&it| &self.variable(it).name));
        self.leave_open(&format!("the joints that `{name}` does not name"), unnamed);
        Ok(())
    }

    /// Variables, with their values.
    fn expected(&self, key: &EndCheck, point: usize) -> Result<Vec<(usize, f64)>> {
        let given = self.motion.given;
        let value = |joint: usize, amount: &Amount| {
            Ok((
                joint,
                amount.resolve(self.variable(joint).kind.dimension())?,
            ))
        };
        match key {
            EndCheck::Scalar(name) => self.named_pose(name, point),
            EndCheck::List(values) if values.len() == given.len() => given
                .iter()
                .zip(values)
                .map(|(&joint, it)| value(joint, it))
                .collect(),
            EndCheck::List(values) => {
                let names = listed(given.iter().map(|&it| &self.variable(it).name));
                Err(Problem::new(format!(
                    "there are {} for the joints {names}",
                    counted(values.len(), "value")
                )))
            }
            EndCheck::Map(keys) => {
                let EndPose { pose, joints, .. } = &**keys;
                let mut all = pose
                    .as_ref()
                    .map_or(Ok(Vec::new()), |it| self.named_pose(it, point))?;
                for (name, amount) in joints {
                    let joint = self
                        .motion
                        .robot
                        .tree
                        .find_variable(name)
                        .map_err(|it| it.at_key(&amount.0.key))?;
                    all.retain(|it| it.0 != joint);
                    all.push(value(joint, amount)?);
                }
                Ok(all)
            }
        }
    }

    /// Several groups may each have a pose of this name. An SRDF says where the joints really stand.
    fn named_pose(&self, name: &str, point: usize) -> Result<Vec<(usize, f64)>> {
        let (states, tree) = (
            &self.motion.surroundings.srdf.states,
            &self.motion.robot.tree,
        );
        let named = states.iter().filter(|it| it.name == name);
        let all: Vec<_> = named
            .map(|it| it.values(tree, |name| tree.variable_index(name)))
            .collect::<Result<_>>()?;
        match (all.is_empty(), &self.motion.keys.srdf) {
            (false, _) => {}
            (true, None) => {
                return Err(
                    Problem::new("a named pose needs an `srdf`").help("or give the joints' values")
                );
            }
            (true, Some(_)) => {
                return Err(Problem::unknown(
                    "pose",
                    name,
                    states.iter().map(|it| &it.name),
                ));
            }
        }
        let (all, mut real) = (all.concat(), self.real.positions.row(point).to_vec());
        all.iter().for_each(|&(joint, value)| real[joint] = value);
        let values = tree.configuration_for(real);
        Ok(all
            .iter()
            .map(|&(joint, _)| (joint, values[joint]))
            .collect())
    }
}
