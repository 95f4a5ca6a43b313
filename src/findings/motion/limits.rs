//! The joints' ranges, speeds, accelerations and jerks, between the points too.

use super::audit::MotionAudit;
use crate::base::problem::Result;
use crate::base::text::{counted, fixed, number};
use crate::base::yaml::At;
use crate::case::joints::RateCheck;
use crate::findings::bodies::listed;
use crate::findings::robot::joint_value;
use crate::findings::series::nothing_measured;
use crate::findings::{Check, Draw};
use crate::robot::kinematics::{Limits, Rate};
use crate::robot::series::Series;
use crate::robot::trajectory::{Evidence, Peak};
use crate::robot::waypoints::{FULL_PERCENT, ROUNDING};

/// In percent. A generator that rides its limit passes it in the last digits.
const SLACK: f64 = 1e-6;
/// So many points are likely to be samples.
const MANY: usize = 10;
const MAX_JOINT_CHARTS: usize = 16;
/// A chart of a joint has about this many values, or else one for each point.
const DRAWN: usize = 1000;

/// Where a joint is furthest outside its limits, or else nearest to them, on the way to a point.
#[derive(Clone, Copy)]
struct Excursion {
    /// In degrees or mm; negative inside the limits.
    excess: f64,
    joint: usize,
    position: f64,
    limits: Limits,
    time: f64,
}

impl MotionAudit<'_> {
    pub fn joint_limits(&mut self) {
        let joints = 0..self.chain.joints().len();
        let range = |joint| {
            self.variable(joint)
                .limits
                .filter(|it| it.lower.is_finite() || it.upper.is_finite())
        };
        let ranges = Vec::from_iter(joints.clone().map(range));
        let rank = |it: &Excursion| {
            let span = self
                .variable(it.joint)
                .kind
                .shown(it.limits.upper - it.limits.lower);
            (
                it.excess > ROUNDING,
                it.excess / span.clamp(ROUNDING, 1000.0),
            )
        };
        let worse = |a: Excursion, b: Excursion| if rank(&b) > rank(&a) { b } else { a };
        let furthest = |point| {
            joints
                .clone()
                .filter_map(|it| self.excursion(it, ranges[it]?, point))
                .reduce(worse)
        };
        let all = Vec::from_iter((0..self.real.points()).map(furthest));
        let rows = Series::of(all.len(), |point| {
            all[point].map_or(f64::NAN, |it| it.excess)
        })
        .at_most(ROUNDING);
        let numbered = all
            .iter()
            .enumerate()
            .filter_map(|(point, it)| Some((point, (*it)?)));
        let worst = numbered.reduce(|a, b| if rank(&b.1) > rank(&a.1) { b } else { a });
        let unlimited = self.motion.given.iter().filter(|&&it| ranges[it].is_none());
        self.leave_open(
            "the range of joints that have no limit",
            Vec::from_iter(unlimited.map(|&it| &self.variable(it).name)),
        );
        let Some((rows, (point, worst))) = rows.zip(worst) else {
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
        let (variable, Limits { lower, upper }) = (self.variable(worst.joint), worst.limits);
        let (kind, passed) = (variable.kind, rows.failing == 0);
        let mut lines = vec![format!(
            "{} reaches {}, {} its limits of {} to {},",
            variable.name,
            joint_value(kind, worst.position),
            if passed { "inside" } else { "outside" },
            fixed(kind.shown(lower), 3),
            joint_value(kind, upper),
        )];
        if !passed && worst.time != self.real.times[point] {
            lines.push(format!("It overshoots on {}.", self.curve()));
        }
        let outside = joints.filter(|&joint| {
            let fails = |point| {
                ranges[joint]
                    .and_then(|it| self.excursion(joint, it, point))
                    .is_some_and(|it| it.excess > ROUNDING)
            };
            joint != worst.joint && rows.failing_runs.iter().cloned().flatten().any(fails)
        });
        lines.extend(also(outside.map(|it| self.variable(it).name.clone())));
        let nearest = if lower - worst.position > worst.position - upper {
            lower
        } else {
            upper
        };
        let check = Check::measured(
            "joint_limits",
            passed,
            kind.shown(worst.position),
            kind.shown(nearest),
            kind.shown_unit(),
        )
        .at(&variable.name);
        let noise = kind.shown(self.motion.tolerance.of(kind));
        self.report(check, &rows, self.when(worst.time, point), noise, lines);
    }

    fn excursion(&self, joint: usize, limits: Limits, point: usize) -> Option<Excursion> {
        let at = |position: f64, time| Excursion {
            excess: self
                .variable(joint)
                .kind
                .shown((limits.lower - position).max(position - limits.upper)),
            joint,
            position,
            limits,
            time,
        };
        let own = at(
            self.real.positions.row(point)[joint],
            self.real.times[point],
        );
        let extremes = point.checked_sub(1).into_iter().flat_map(|step| {
            let within = self
                .real
                .extremes(step, joint)
                .into_iter()
                .filter(|it| it.1 > 0.0 && it.1 < 1.0);
            within.map(move |(position, share)| at(position, self.real.time(step, share)))
        });
        Some(extremes.fold(own, |a, b| if b.excess > a.excess { b } else { a }))
            .filter(|it| !it.excess.is_nan())
    }

    pub fn rate(&mut self, rate: Rate, key: &At<RateCheck>) -> Result<()> {
        let (name, noun) = [
            ("joint_speed", "speed"),
            ("joint_acceleration", "acceleration"),
            ("joint_jerk", "jerk"),
        ][rate as usize];
        let (joints, given) = (self.chain.joints(), self.motion.given);
        let own = |joint: usize| match rate {
            Rate::Speed => joints[joint].speed_limit,
            _ => self.motion.dynamics.limits.get(joint)?[rate as usize - 1],
        };
        let limits = key.limits(joints, rate, own)?;
        if self.lacks_times(name) {
            return Ok(());
        }
        // For each point, the joint that uses most of its limit on the way there.
        let mut used: Vec<Option<(f64, usize, Peak, f64)>> = vec![None; self.real.points()];
        let mut beyond = Vec::new();
        for (joint, limit) in given.iter().filter_map(|&it| Some((it, limits[it]?))) {
            let peaks = self.real.peaks(joint, self.variable(joint).kind, rate);
            let mut most = 0.0;
            for (used, peak) in used.iter_mut().zip(peaks) {
                let Some(peak) = peak else { continue };
                let percent = FULL_PERCENT * peak.certain() / limit;
                most = percent.max(most);
                if used.is_none_or(|it| percent > it.0) {
                    *used = Some((percent, joint, peak, limit));
                }
            }
            beyond.extend((most > FULL_PERCENT + SLACK).then_some((joint, most)));
        }
        let percentages = Series::of(used.len(), |point| used[point].map_or(f64::NAN, |it| it.0));
        let worst = percentages.at_most(FULL_PERCENT + SLACK);
        let Some((rows, (_, joint, peak, limit))) =
            worst.and_then(|it| used[it.row].map(|used| (it, used)))
        else {
            let needs = format!(
                "a limit from `limits` or from the check itself, and {} in time",
                counted(rate.order() + 1, "point")
            );
            return Err(nothing_measured(name, &needs).at_key(&key.key));
        };
        let (variable, unit) = (
            self.variable(joint),
            self.variable(joint).kind.shown_rate_unit(rate),
        );
        let [value, shown_limit] = [peak.value, limit].map(|it| variable.kind.shown(it));
        let mut lines = vec![
            format!(
                "The {noun} of {} is {} {unit}, {}% of its limit,",
                variable.name,
                number(value),
                fixed(FULL_PERCENT * peak.value / limit, 2)
            ),
            match peak.evidence {
                Evidence::Stated => format!("The {} states it.", self.motion.noun),
                Evidence::Curve if self.real.points() < MANY => {
                    format!("That is on {}.", self.curve())
                }
                Evidence::Curve => format!(
                    "That is on {}. If the {}s only sample a motion, `sampled_below` can say so.",
                    self.curve(),
                    self.motion.noun
                ),
                Evidence::Points => {
                    format!("No motion through the {}s has less.", self.motion.noun)
                }
            },
        ];
        beyond.retain(|it| it.0 != joint);
        lines.extend(also(beyond.iter().map(|it| {
            format!("{} ({}%)", self.variable(it.0).name, fixed(it.1, 2))
        })));
        if rows.failing == 0 {
            self.leave_ringing_open(rate, noun, &limits);
        }
        let step = self.real.duration(rows.row.max(1) - 1);
        let noise = variable.kind.shown(self.motion.tolerance.of(variable.kind))
            * (2.0 / step).powi(rate.order() as i32);
        let check =
            Check::measured(name, rows.failing == 0, value, shown_limit, unit).at(&variable.name);
        self.report(
            check,
            &rows,
            self.when(peak.time, rows.row),
            noise.min(value / 20.0),
            lines,
        );
        let unlimited = given.iter().filter(|&&it| limits[it].is_none());
        self.leave_open(
            &format!("the {noun} of joints that have no limit"),
            Vec::from_iter(unlimited.map(|&it| &self.variable(it).name)),
        );
        if rate == Rate::Acceleration {
            self.leave_open(
                "`max_deceleration`, which is not told from acceleration",
                &self.motion.dynamics.decelerating,
            );
        }
        let (title, times) = (
            format!("highest joint {noun}, as a share of its limit"),
            &self.motion.trajectory.times,
        );
        self.chart(
            &percentages,
            |point| times[point],
            [&title, "%"],
            vec![FULL_PERCENT],
        );
        Ok(())
    }

    /// Between samples the curve is not judged, so where it is beyond a limit that is said.
    fn leave_ringing_open(&mut self, rate: Rate, noun: &str, limits: &[Option<f64>]) {
        let mut most = (FULL_PERCENT + 1.0, None);
        for (joint, limit) in self
            .motion
            .given
            .iter()
            .filter_map(|&it| Some((it, limits[it]?)))
        {
            let variable = self.variable(joint);
            let peaks = self
                .real
                .steps()
                .filter_map(|it| self.real.peak_of_curve(it, joint, variable.kind, rate));
            for percent in peaks.map(|it| FULL_PERCENT * it.certain() / limit) {
                if percent > most.0 {
                    most = (percent, Some(&variable.name));
                }
            }
        }
        if let (percent, Some(name)) = most {
            let (curve, percent) = (self.curve(), fixed(percent, 0));
            self.findings.not_verified.push(format!(
                "the {noun} on {curve} between samples, which rings up to {percent}% of the limit of {name} (`sampled_below: 0` judges it)"
            ));
        }
    }

    pub fn draw_joints(&mut self) {
        let steps = self.real.steps().len();
        let parts = (DRAWN / steps.max(1)).max(1);
        let place = |index: usize| {
            let step = (index / parts).min(steps - 1);
            (step, (index - step * parts) as f64 / parts as f64)
        };
        let drawn = if self.draw == Draw::Figures && steps > 0 {
            MAX_JOINT_CHARTS
        } else {
            0
        };
        for &joint in self.motion.given.iter().take(drawn) {
            let (variable, trajectory) = (self.variable(joint), self.motion.trajectory);
            let kind = variable.kind;
            let position = |(step, share)| kind.shown(self.real.position(step, joint, share));
            let values = Series::of(steps * parts + 1, |index| position(place(index)));
            let limits = variable.limits.iter().flat_map(|it| [it.lower, it.upper]);
            let time = |index| trajectory.time(place(index).0, place(index).1);
            self.chart(
                &values,
                time,
                [&variable.name, kind.shown_unit()],
                limits.map(|it| kind.shown(it)).collect(),
            );
        }
    }
}

fn also(joints: impl Iterator<Item = String>) -> Option<String> {
    let joints = listed(joints);
    (!joints.is_empty()).then(|| format!("Also beyond a limit: {joints}."))
}
