//! Checks of the joints themselves: their limits, steps and speeds.

use super::checks::{Audit, PerKind, ROW};
use super::keys::SpeedCheck;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, fixed, number};
use crate::base::units::Dimension;
use crate::case::robot::speed;
use crate::findings::arm::series::{Series, Standing};
use crate::findings::arm::wording::joint_value;
use crate::findings::{Check, Draw};
use crate::robot::kinematics::{ChainJoint, JointKind, Limits};

/// In degrees or mm. A value that was clamped to a limit and then printed may be past it by this.
const ROUNDING: f64 = 1e-4;
/// A joint that turns this near to a half or a whole turn has jumped to another solution.
const JUMP_SLACK_DEG: f64 = 30.0;

/// The limit of each joint, as the check `joint_speed` gives them.
pub fn speed_limits(check: &SpeedCheck, joints: &[ChainJoint]) -> Result<Vec<Option<f64>>> {
    let names = || joints.iter().map(|joint| &joint.variable.name);
    if let SpeedCheck::Map(named) = check
        && let Some((name, amount)) = named.iter().find(|it| !names().any(|name| name == it.0))
    {
        return Err(Problem::unknown("joint", name, names()).at_key(&amount.0.key));
    }
    let limit = |joint: &ChainJoint| {
        let kind = joint.variable.kind;
        let given = match check {
            SpeedCheck::Map(named) => named.get(&joint.variable.name),
            SpeedCheck::Scalar(amount) => match amount.0.unit.map(|unit| unit.dimension) {
                Some(Dimension::Ratio) if amount.0.number > 0.0 => {
                    let share = amount.resolve(Dimension::Ratio)?;
                    return Ok(joint.speed_limit.map(|own| own * share));
                }
                Some(other @ (Dimension::Speed | Dimension::AngularSpeed))
                    if other != kind.speed_dimension() =>
                {
                    None
                }
                _ => Some(amount),
            },
        };
        Ok(given
            .map(|amount| speed(amount, kind))
            .transpose()?
            .or(joint.speed_limit))
    };
    joints.iter().map(limit).collect()
}

impl<'a> Audit<'a> {
    fn joints(&self) -> &'a [ChainJoint] {
        self.subject.chain.joints()
    }

    fn position_of(&self, joint: usize, row: usize) -> f64 {
        self.joints()[joint]
            .position
            .value(self.solution.configurations.row(row))
    }

    fn step_of(&self, joint: usize, row: usize) -> f64 {
        row.checked_sub(1).map_or(f64::NAN, |before| {
            (self.position_of(joint, row) - self.position_of(joint, before)).abs()
        })
    }

    /// The highest `score` of any joint in each row.
    fn scores(&self, score: &impl Fn(usize, usize) -> f64) -> Series {
        Series::of(self.poses.len(), |row| {
            (0..self.joints().len())
                .map(|joint| score(joint, row))
                .fold(f64::NAN, f64::max)
        })
    }

    /// The joint that has the worst row's score.
    fn culprit(&self, standing: &Standing, score: &impl Fn(usize, usize) -> f64) -> usize {
        (0..self.joints().len())
            .find(|&joint| score(joint, standing.row) == standing.value)
            .unwrap_or(0)
    }

    fn leave_open_for(&mut self, what: &str, lacks: impl Fn(usize) -> bool) {
        let lacking = self.joints().iter().enumerate().filter(|it| lacks(it.0));
        let names: Vec<_> = lacking.map(|it| it.1.variable.name.as_str()).collect();
        if !names.is_empty() {
            self.leave_open(format!(
                "the {what} of {}, for which there is no limit",
                names.join(", ")
            ));
        }
    }

    fn noise_of(&self, kind: JointKind) -> f64 {
        kind.shown(self.tolerance.of(kind))
    }

    pub(super) fn joint_limits(&mut self) {
        let joints = self.joints();
        let limits = |joint: usize| {
            joints[joint]
                .variable
                .limits
                .filter(|it| it.lower.is_finite() || it.upper.is_finite())
        };
        self.leave_open_for("range", |joint| limits(joint).is_none());
        let excess = |joint: usize, row| {
            let value = self.position_of(joint, row);
            limits(joint).map_or(f64::NAN, |it| {
                joints[joint]
                    .variable
                    .kind
                    .shown((it.lower - value).max(value - it.upper))
            })
        };
        let Some(standing) = self.scores(&excess).against(ROUNDING) else {
            let check = Check {
                name: "joint_limits",
                passed: true,
                ..Check::default()
            };
            return self
                .findings
                .checks
                .push(check.saying("No joint of the robot has limits."));
        };
        let describe = |joint: usize, row| {
            let (variable, value) = (&joints[joint].variable, self.position_of(joint, row));
            let Limits { lower, upper } = limits(joint)?;
            let (kind, name) = (variable.kind, &variable.name);
            let side = if excess(joint, row) > ROUNDING {
                "outside"
            } else {
                "inside"
            };
            let range = format!(
                "{} to {}",
                fixed(kind.shown(lower), 3),
                joint_value(kind, upper)
            );
            let nearest = if lower - value > value - upper {
                lower
            } else {
                upper
            };
            let check = Check::measured(
                "joint_limits",
                standing.failing == 0,
                kind.shown(value),
                kind.shown(nearest),
                kind.shown_unit(),
            );
            Some((
                check,
                format!(
                    "{name} is at {}, {side} its limits of {range},",
                    joint_value(kind, value)
                ),
            ))
        };
        let worst = self.culprit(&standing, &excess);
        let Some((check, line)) = describe(worst, standing.row) else {
            return;
        };
        let (mut lines, mut places) = (vec![line], Vec::new());
        for joint in (0..joints.len()).filter(|_| standing.failing > 0) {
            let own = Series::of(self.poses.len(), |row| excess(joint, row)).against(ROUNDING);
            let Some(own) = own.filter(|it| it.failing > 0) else {
                continue;
            };
            places.extend(
                own.places(ROW)
                    .iter()
                    .map(|place| format!("{} {place}", joints[joint].variable.name)),
            );
            let other = describe(joint, own.row).filter(|_| joint != worst);
            lines.extend(other.map(|it| {
                format!(
                    "Also, {} at {}; this fails at {}.",
                    it.1,
                    self.place(own.row),
                    own.share(ROW)
                )
            }));
        }
        self.report(
            check,
            &standing,
            self.noise_of(joints[worst].variable.kind),
            lines,
        );
        if let Some(check) = self.findings.checks.last_mut() {
            check.places = places;
        }
    }

    pub(super) fn joint_step(&mut self, limits: PerKind<Option<f64>>) -> Result<()> {
        let joints = self.joints();
        let limit = |joint: usize| limits.of(joints[joint].variable.kind);
        self.leave_open_for("steps", |joint| limit(joint).is_none());
        let share = |joint, row| {
            limit(joint).map_or(f64::NAN, |limit| share_of(self.step_of(joint, row), limit))
        };
        let needs = "two waypoints in a row, and an angle for joints that turn or a length for joints that slide";
        let shares = self.scores(&share);
        let standing = shares.judged(100.0, "joint_step", needs)?;
        let joint = self.culprit(&standing, &share);
        let (step, limit) = (
            self.step_of(joint, standing.row),
            limit(joint).unwrap_or_default(),
        );
        let (name, kind) = (&joints[joint].variable.name, joints[joint].variable.kind);
        let mut lines = vec![format!(
            "{name} moves by {} to arrive",
            joint_value(kind, step)
        )];
        lines.extend(self.jump_into(standing.row));
        let check = Check::measured(
            "joint_step",
            standing.failing == 0,
            kind.shown(step),
            kind.shown(limit),
            kind.shown_unit(),
        );
        self.report(check, &standing, 2.0 * self.noise_of(kind), lines);
        self.chart(
            &shares,
            "largest joint step, as a share of its limit",
            "%",
            100.0,
        );
        Ok(())
    }

    pub(super) fn joint_speed(&mut self, limits: &[Option<f64>]) -> Result<()> {
        let (subject, joints) = (self.subject, self.joints());
        let durations = subject
            .solution
            .durations
            .as_ref()
            .unwrap_or(&subject.targets.durations);
        let duration = |row: usize| durations.get(row).copied().unwrap_or(f64::NAN);
        self.leave_open_for("speed", |joint| limits[joint].is_none());
        let untimed = (1..self.poses.len())
            .filter(|&row| duration(row).is_nan())
            .count();
        if untimed > 0 {
            self.leave_open(format!(
                "joint speeds in {} with no time or feed",
                counted(untimed, "step")
            ));
        }
        // A step in no time at all is too fast for any limit, yet must stay a number.
        let speed = |joint: usize, row| match self.step_of(joint, row) {
            step if duration(row) == 0.0 && joints[joint].variable.kind.shown(step) <= ROUNDING => {
                0.0
            }
            step if duration(row) == 0.0 => step / 1e-9,
            step => step / duration(row),
        };
        let share = |joint: usize, row| {
            limits[joint].map_or(f64::NAN, |limit| share_of(speed(joint, row), limit))
        };
        let needs = "a speed limit, and two waypoints in a row with a `time` column or a feed";
        let shares = self.scores(&share);
        let standing = shares.judged(100.0, "joint_speed", needs)?;
        let (joint, row) = (self.culprit(&standing, &share), standing.row);
        let (name, kind) = (&joints[joint].variable.name, joints[joint].variable.kind);
        let (value, limit) = (
            kind.shown(speed(joint, row)),
            kind.shown(limits[joint].unwrap_or_default()),
        );
        let unit = if kind == JointKind::Prismatic {
            "mm/s"
        } else {
            "deg/s"
        };
        let (step, seconds) = (
            joint_value(kind, self.step_of(joint, row)),
            number(duration(row)),
        );
        let mut lines = vec![format!(
            "{name} moves by {step} in {seconds} s, against its limit of {} {unit}, to arrive",
            number(limit)
        )];
        lines.extend(self.jump_into(row));
        let noise = 2.0 * self.noise_of(kind) / duration(row).max(1e-9);
        self.report(
            Check::measured("joint_speed", standing.failing == 0, value, limit, unit),
            &standing,
            noise,
            lines,
        );
        self.chart(
            &shares,
            "highest joint speed, as a share of its limit",
            "%",
            100.0,
        );
        Ok(())
    }

    /// Says so if the step into `row` is a jump to another solution.
    pub(super) fn jump_into(&self, row: usize) -> Option<String> {
        let turning = |degrees: f64| -> Vec<&str> {
            let is_it = |(joint, it): &(usize, &ChainJoint)| {
                it.variable.kind == JointKind::Revolute
                    && (self.step_of(*joint, row).to_degrees() - degrees).abs() < JUMP_SLACK_DEG
            };
            self.joints()
                .iter()
                .enumerate()
                .filter(is_it)
                .map(|it| it.1.variable.name.as_str())
                .collect()
        };
        match (&turning(180.0)[..], &turning(360.0)[..]) {
            ([.., first, second], _) => Some(format!(
                "{first} and {second} each turn by about 180 deg, as in a wrist flip."
            )),
            (_, [name, ..]) => Some(format!(
                "{name} turns by about 360 deg: its angle was wrapped, where it should run on."
            )),
            _ => None,
        }
    }

    pub(super) fn draw_joints(&mut self) {
        const MAX_CHARTS: usize = 16;
        for (joint, ChainJoint { variable, .. }) in
            self.joints().iter().enumerate().take(MAX_CHARTS)
        {
            if self.draw == Draw::Figures {
                let kind = variable.kind;
                let values = Series::of(self.poses.len(), |row| {
                    kind.shown(self.position_of(joint, row))
                });
                let limits = variable
                    .limits
                    .iter()
                    .flat_map(|it| [it.lower, it.upper])
                    .map(|it| kind.shown(it));
                self.findings.figures.push(values.chart(
                    &variable.name,
                    ROW,
                    kind.shown_unit(),
                    limits.collect(),
                ));
            }
        }
    }
}

/// In percent. Rounding in a change of unit does not tip a value that is just at its limit.
fn share_of(value: f64, limit: f64) -> f64 {
    100.0 * value / (limit * (1.0 + 1e-12)).max(f64::MIN_POSITIVE)
}
