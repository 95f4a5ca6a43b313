//! The checks that a solver's joints share with a trajectory.

use super::keys::Ik;
use super::solution::Solution;
use super::workcell::Workcell;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, number};
use crate::findings::motion::{Motion, MotionAudit, completed, idle_keys};
use crate::findings::waypoints::{ROW, WaypointChecks};
use crate::findings::{Draw, Findings};
use crate::robot::kinematics::Rate;
use crate::robot::trajectory::Trajectory;
use crate::robot::waypoints::Waypoints;
use crate::sources::motion::Surroundings;

/// Those of them that need times.
pub const TIMED: [&str; 3] = ["joint_acceleration", "joint_jerk", "tool_speed"];

pub struct SolvedMotion<'a> {
    pub case: &'a Ik,
    pub cell: &'a Workcell,
    pub surroundings: &'a Surroundings,
    pub solution: &'a Solution,
}

impl SolvedMotion<'_> {
    pub fn waypoint_checks<'a>(
        &'a self,
        lines: &'a [u64],
        remark: &'a dyn Fn(usize) -> Option<String>,
        draw: Draw,
    ) -> Result<WaypointChecks<'a>> {
        Ok(WaypointChecks {
            waypoints: Waypoints {
                chain: &self.cell.chain,
                configurations: &self.solution.configurations,
            },
            tolerance: self.case.tolerance()?,
            draw,
            lines,
            remark,
            findings: Findings::default(),
        })
    }

    /// `durations` are the seconds to arrive at each row, or NaN, as far as they are known.
    pub fn run(
        &self,
        durations: &[f64],
        lines: &[u64],
        draw: Draw,
        findings: &mut Findings,
    ) -> Result<()> {
        let (case, cell, solution) = (self.case, self.cell, self.solution);
        let checks = &case.checks;
        let is_timing = checks.timing();
        findings
            .warnings
            .extend(idle_keys(&case.motion, &checks.motion, &cell.dynamics));
        if !is_timing {
            findings.warnings.extend(self.stated_too_fast()?);
        }
        if !checks.judge_motion() {
            return Ok(());
        }
        let (tree, configurations) = (&cell.robot.tree, &solution.configurations);
        let given = cell
            .chain
            .joints()
            .iter()
            .filter_map(|it| tree.variable_index(&it.variable.name));
        let given = Vec::from_iter(given);
        let mut time = 0.0;
        let arrival = |row: usize| {
            time += durations
                .get(row)
                .filter(|it| row > 0 && it.is_finite())
                .unwrap_or(&0.0);
            time
        };
        let [velocities, accelerations] = solution.rates.clone();
        let partial = Trajectory {
            velocities,
            accelerations,
            ..Trajectory::straight(
                (0..configurations.len()).map(arrival).collect(),
                configurations.clone(),
            )
        };
        let carriers = Vec::from_iter(self.surroundings.bodies.iter().map(|it| it.link));
        let moving = tree.variables_moving(cell.robot.base, &carriers);
        let trajectory = completed(&partial, &given, tree, &case.motion, |it| {
            moving.contains(&it)
        })
        .map_err(|it| it.at_key(&case.joints.key))?;
        let motion = Motion {
            keys: &case.motion,
            checks: &checks.motion,
            robot: &cell.robot,
            dynamics: &cell.dynamics,
            surroundings: self.surroundings,
            trajectory: &trajectory,
            given: &given,
            tolerance: case.tolerance()?,
            noun: ROW,
            lines,
        };
        let names = checks.motion.names();
        let judged = match names.iter().any(|it| TIMED.contains(it)) {
            true => trajectory.timed_runs(),
            false => trajectory.known_runs(),
        };
        let passed_over =
            trajectory.steps().len() - judged.iter().map(|it| it.len()).sum::<usize>();
        if passed_over > 0 && !names.is_empty() {
            let steps = counted(passed_over, "step");
            findings.not_verified.push(format!(
                "the motion in {steps} with no joints, or with no time or feed"
            ));
        }
        let mut audit = MotionAudit::new(&motion, draw, findings);
        if is_timing {
            if solution.durations.is_none() {
                let problem =
                    Problem::new("the check `timing` needs times, and the solver gives none");
                return Err(problem.help("add a `time` column").at_key(&case.joints.key));
            }
            audit.timing();
            audit.joint_limits();
            checks
                .joint_speed
                .iter()
                .try_for_each(|key| audit.rate(Rate::Speed, key))?;
        }
        audit.optional()
    }

    /// By itself, `joint_speed` looks only at how far the joints move.
    fn stated_too_fast(&self) -> Result<Option<String>> {
        let (Some(key), [Some(velocities), _]) =
            (&self.case.checks.joint_speed, &self.solution.rates)
        else {
            return Ok(None);
        };
        let joints = self.cell.chain.joints();
        let stated = joints
            .iter()
            .zip(key.speed_limits(joints)?)
            .filter_map(|(joint, limit)| {
                let speeds = velocities.rows().map(|row| joint.position.rate(row).abs());
                Some((&joint.variable, speeds.fold(0.0, f64::max), limit?))
            });
        let beyond = stated.filter(|it| it.1 > it.2 * (1.0 + 1e-6));
        Ok(beyond.max_by(|a, b| (a.1 / a.2).total_cmp(&(b.1 / b.2))).map(|(joint, speed, limit)| {
            let ([speed, limit], unit) = ([speed, limit].map(|it| number(joint.kind.shown(it))), joint.kind.shown_rate_unit(Rate::Speed));
            format!(
                "the waypoints state a velocity of {speed} {unit} for {}, whose limit is {limit} {unit}; with `timing: true`, `joint_speed` would fail on that",
                joint.name
            )
        }))
    }
}
