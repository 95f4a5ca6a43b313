//! Checks on a series of joint values, for any kind of case that has one.

use super::robot::{configuration, joint_value};
use super::series::nothing_measured;
use super::{Check, Draw, Findings};
use crate::base::problem::Result;
use crate::base::text::{counted, fixed, number};
use crate::robot::kinematics::{Rate, Tolerance};
use crate::robot::series::{Series, WorstRow};
use crate::robot::waypoints::{Excursion, FULL_PERCENT, Jump, LimitUse, MIN_DURATION_S, Waypoints};
use crate::toolpath::line::Line;

pub const ROW: &str = "waypoint";
pub const MAX_JOINT_CHARTS: usize = 16;

/// Each check adds to `findings`. Limits are in mm, radians and seconds.
pub struct WaypointChecks<'a> {
    pub waypoints: Waypoints<'a>,
    /// How far a joint may move without being a change. The noise of each check follows from it.
    pub tolerance: Tolerance,
    pub draw: Draw,
    /// Each waypoint's line in its file, as far as they are known.
    pub lines: &'a [u64],
    /// A sentence on a check's worst waypoint, such as where the tool is.
    pub remark: &'a dyn Fn(usize) -> Option<String>,
    pub findings: Findings,
}

impl WaypointChecks<'_> {
    pub fn joint_limits(&mut self) {
        let waypoints = self.waypoints;
        self.leave_open_for("range", |joint| waypoints.variable(joint).range().is_none());
        let Some(furthest) = waypoints.worst_excursion() else {
            return self.findings.checks.push(no_limits());
        };
        let passed = furthest.worst.failing == 0;
        let joints = (0..waypoints.joints().len()).filter(|_| !passed);
        let all = joints.filter_map(|joint| waypoints.excursion_of(joint));
        let (mut lines, mut places) = (vec![self.excursion(&furthest)], Vec::new());
        for own in all.filter(|it| it.worst.failing > 0) {
            let name = &waypoints.variable(own.joint).name;
            places.extend(
                own.worst
                    .places(ROW)
                    .iter()
                    .map(|place| format!("{name} {place}")),
            );
            if own.joint != furthest.joint {
                lines.push(format!(
                    "Also, {}",
                    self.located(&self.excursion(&own), &own.worst)
                ));
            }
        }
        let kind = waypoints.variable(furthest.joint).kind;
        let nearest = furthest.limits.nearest(furthest.position);
        let [value, limit] = [furthest.position, nearest].map(|it| kind.shown(it));
        let check = Check::measured("joint_limits", passed, value, limit, kind.shown_unit());
        let check = self.completed(check, &furthest.worst, lines);
        self.findings
            .checks
            .push(check.failing_in(places, self.noise_of(furthest.joint)));
    }

    fn excursion(&self, excursion: &Excursion) -> String {
        let variable = self.waypoints.variable(excursion.joint);
        let (name, kind) = (&variable.name, variable.kind);
        format!(
            "{name} is at {}, {} its limits of {} to {},",
            joint_value(kind, excursion.position),
            if excursion.worst.failing > 0 {
                "outside"
            } else {
                "inside"
            },
            fixed(kind.shown(excursion.limits.lower), 3),
            joint_value(kind, excursion.limits.upper),
        )
    }

    /// With a limit, or none, for each joint.
    pub fn joint_step(&mut self, limits: &[Option<f64>]) -> Result<()> {
        self.leave_open_for("steps", |joint| limits[joint].is_none());
        let needs = "two waypoints in a row, and an angle for joints that turn or a length for joints that slide";
        let used = self
            .waypoints
            .steps(limits)
            .ok_or_else(|| nothing_measured("joint_step", needs))?;
        let variable = self.waypoints.variable(used.joint);
        let step = joint_value(variable.kind, used.value);
        let mut lines = vec![format!("{} moves by {step} to arrive", variable.name)];
        lines.extend(self.jump_into(used.worst.row));
        let check = self.limit_check("joint_step", &used, variable.kind.shown_unit());
        self.report(check, &used.worst, self.step_noise_of(used.joint), lines);
        let title = "largest joint step, as a share of its limit";
        self.chart(&used.percentages, title, "%", FULL_PERCENT);
        Ok(())
    }

    /// `durations` are the seconds to arrive at each row, or NaN, as far as they are known.
    pub fn joint_speed(&mut self, limits: &[Option<f64>], durations: &[f64]) -> Result<()> {
        let waypoints = self.waypoints;
        let duration = |row: usize| durations.get(row).copied().unwrap_or(f64::NAN);
        self.leave_open_for("speed", |joint| limits[joint].is_none());
        let steps = 1..waypoints.configurations.len();
        let untimed = steps.filter(|&row| duration(row).is_nan()).count();
        if untimed > 0 {
            let steps = counted(untimed, "step");
            self.leave_open(format!("joint speeds in {steps} with no time or feed"));
        }
        let needs = "a speed limit, and two waypoints in a row with a `time` column or a feed";
        let used = waypoints
            .speeds(limits, duration)
            .ok_or_else(|| nothing_measured("joint_speed", needs))?;
        let (variable, row) = (waypoints.variable(used.joint), used.worst.row);
        let (name, kind, unit) = (
            &variable.name,
            variable.kind,
            variable.kind.shown_rate_unit(Rate::Speed),
        );
        let mut lines = vec![format!(
            "{name} moves by {} in {} s, against its limit of {} {unit}, to arrive",
            joint_value(kind, waypoints.step(used.joint, row)),
            number(duration(row)),
            number(kind.shown(used.limit)),
        )];
        lines.extend(self.jump_into(row));
        let noise = self.step_noise_of(used.joint) / duration(row).max(MIN_DURATION_S);
        let check = self.limit_check("joint_speed", &used, unit);
        self.report(check, &used.worst, noise, lines);
        let title = "highest joint speed, as a share of its limit";
        self.chart(&used.percentages, title, "%", FULL_PERCENT);
        Ok(())
    }

    fn limit_check(&self, name: &'static str, used: &LimitUse, unit: &'static str) -> Check {
        let kind = self.waypoints.variable(used.joint).kind;
        let [value, limit] = [used.value, used.limit].map(|it| kind.shown(it));
        Check::measured(name, used.worst.failing == 0, value, limit, unit)
    }

    pub fn singularity(&mut self, limit_rad: f64) -> Result<()> {
        let (waypoints, limit) = (self.waypoints, limit_rad.to_degrees());
        let margins = waypoints.singularity_margins();
        let worst = margins
            .degrees
            .at_least(limit)
            .ok_or_else(|| nothing_measured("singularity", "a waypoint"))?;
        let headline = match margins.first_crossing == Some(worst.row) {
            true => "The arm passes through a singularity to arrive".to_owned(),
            false => format!("The arm is {} deg from a singularity", number(worst.value)),
        };
        let joints = configuration(waypoints.joints(), waypoints.configurations.row(worst.row));
        let lines = vec![headline, format!("Its joints are {joints}.")];
        let check = Check::at_least("singularity", worst.value, limit, "deg");
        self.report(check, &worst, self.noise_deg(), lines);
        if self.draw == Draw::Figures {
            let (title, limits) = ("margin to a singularity", vec![limit, f64::INFINITY]);
            let chart = margins.degrees.chart(title, ROW, "deg", limits);
            self.findings.figures.push(chart);
        }
        Ok(())
    }

    /// Says so if the step into `row` is a jump to another solution.
    pub fn jump_into(&self, row: usize) -> Option<String> {
        let name = |joint| &self.waypoints.variable(joint).name;
        Some(match self.waypoints.jump_into(row)? {
            Jump::WristFlip(joints) => {
                let [first, second] = joints.map(name);
                format!("{first} and {second} each turn by about 180 deg, as in a wrist flip.")
            }
            Jump::WrappedAngle(joint) => format!(
                "{} turns by about 360 deg: its angle was wrapped, where it should run on.",
                name(joint)
            ),
        })
    }

    pub fn draw_joints(&mut self) {
        if self.draw == Draw::Nothing {
            return;
        }
        let waypoints = self.waypoints;
        for joint in 0..waypoints.joints().len().min(MAX_JOINT_CHARTS) {
            let variable = waypoints.variable(joint);
            let kind = variable.kind;
            let values = waypoints.series(|row| kind.shown(waypoints.position(joint, row)));
            let limits = variable.limits.iter().flat_map(|it| [it.lower, it.upper]);
            let limits = limits.map(|it| kind.shown(it)).collect();
            let chart = values.chart(&variable.name, ROW, kind.shown_unit(), limits);
            self.findings.figures.push(chart);
        }
    }

    pub fn chart(&mut self, series: &Series, title: &str, unit: &str, limit: f64) {
        if self.draw == Draw::Figures {
            let chart = series.chart(title, ROW, unit, vec![limit]);
            self.findings.figures.push(chart);
        }
    }

    /// Adds `check`, with the worst waypoint and how many fail. `lines` start with what is worst.
    pub fn report(&mut self, check: Check, worst: &WorstRow, noise: f64, lines: Vec<String>) {
        let check = self.completed(check, worst, lines);
        self.findings
            .checks
            .push(check.failing_in(worst.places(ROW), noise));
    }

    fn completed(&self, check: Check, worst: &WorstRow, lines: Vec<String>) -> Check {
        let mut rest = lines.into_iter();
        let headline = rest.next().map(|what| self.located(&what, worst));
        let lines = headline
            .into_iter()
            .chain((self.remark)(worst.row))
            .chain(rest);
        check
            .at(self.place(worst.row))
            .saying(lines.collect::<Vec<_>>().join("\n"))
    }

    fn located(&self, what: &str, worst: &WorstRow) -> String {
        let (place, share) = (self.place(worst.row), worst.where_it_fails(ROW));
        format!("{what} at {place}{share}.")
    }

    pub fn place(&self, row: usize) -> String {
        match self.lines.get(row) {
            Some(line) => format!("{ROW} {}, {}", row + 1, Line::from(*line)),
            None => format!("{ROW} {}", row + 1),
        }
    }

    pub fn leave_open(&mut self, what: impl Into<String>) {
        self.findings.not_verified.push(what.into());
    }

    fn leave_open_for(&mut self, what: &str, lacks_limit: impl Fn(usize) -> bool) {
        let lacking = (0..self.waypoints.joints().len()).filter(|&joint| lacks_limit(joint));
        let names: Vec<_> = lacking
            .map(|joint| self.waypoints.variable(joint).name.as_str())
            .collect();
        if !names.is_empty() {
            let names = names.join(", ");
            self.leave_open(format!(
                "the {what} of {names}, for which there is no limit"
            ));
        }
    }

    /// How far the tool can turn while every joint stays within the tolerance.
    pub fn noise_deg(&self) -> f64 {
        (self.tolerance.rad * self.waypoints.joints().len() as f64).to_degrees()
    }

    fn noise_of(&self, joint: usize) -> f64 {
        let kind = self.waypoints.variable(joint).kind;
        kind.shown(self.tolerance.of(kind))
    }

    /// Both ends of a step may move.
    fn step_noise_of(&self, joint: usize) -> f64 {
        2.0 * self.noise_of(joint)
    }
}

/// `joint_limits`, which always runs, where it has nothing to measure.
pub fn no_limits() -> Check {
    let check = Check {
        name: "joint_limits",
        passed: true,
        ..Check::default()
    };
    check.saying("No joint of the robot has limits.")
}
