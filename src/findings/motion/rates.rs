//! `joint_speed`, `joint_acceleration` and `joint_jerk`.

use super::audit::{MotionAudit, also};
use crate::base::problem::Result;
use crate::base::text::{counted, fixed, number};
use crate::base::yaml::At;
use crate::case::joints::RateCheck;
use crate::findings::Check;
use crate::findings::series::nothing_measured;
use crate::robot::kinematics::Rate;
use crate::robot::series::Series;
use crate::robot::trajectory::{Evidence, Interpolation, Peak};
use crate::robot::waypoints::FULL_PERCENT;

/// A generator that rides its limit passes it in the last digits.
const MAX_PERCENT: f64 = FULL_PERCENT + 1e-6;
/// So many points are likely to be samples.
const MANY: usize = 10;

/// The joint that uses most of its limit on the way to one point.
#[derive(Clone, Copy)]
struct Use {
    /// As far as it is certain.
    percent: f64,
    joint: usize,
    peak: Peak,
    limit: f64,
}

/// The check's name, and what it measures.
fn words(rate: Rate) -> (&'static str, &'static str) {
    match rate {
        Rate::Speed => ("joint_speed", "speed"),
        Rate::Acceleration => ("joint_acceleration", "acceleration"),
        Rate::Jerk => ("joint_jerk", "jerk"),
    }
}

impl MotionAudit<'_> {
    pub fn rate(&mut self, rate: Rate, key: &At<RateCheck>) -> Result<()> {
        let ((name, noun), joints) = (words(rate), self.chain.joints());
        let own = |joint: usize| match rate {
            Rate::Speed => joints[joint].speed_limit,
            _ => self.motion.dynamics.limits.get(joint)?[rate as usize - 1],
        };
        let limits = key.limits(joints, rate, own)?;
        if self.lacks_times(name) {
            return Ok(());
        }
        let limited = Vec::from_iter(self.moving.iter().filter_map(|&it| Some((it, limits[it]?))));
        let (mut used, mut beyond) = (vec![None::<Use>; self.real.points()], Vec::new());
        for &(joint, limit) in &limited {
            let peaks = self.real.peaks(joint, self.variable(joint).kind, rate);
            let own = Series::of(peaks.len(), |it| {
                peaks[it].map_or(f64::NAN, |it| FULL_PERCENT * it.certain() / limit)
            });
            for ((used, peak), &percent) in used.iter_mut().zip(peaks).zip(&own.0) {
                if let Some(peak) = peak.filter(|_| used.is_none_or(|it| percent > it.percent)) {
                    *used = Some(Use {
                        percent,
                        joint,
                        peak,
                        limit,
                    });
                }
            }
            beyond.extend(own.beyond(MAX_PERCENT).map(|it| (joint, it)));
        }
        let percentages = Series::of(used.len(), |point| {
            used[point].map_or(f64::NAN, |it| it.percent)
        });
        let Some((worst, rows)) = percentages
            .at_most(MAX_PERCENT)
            .and_then(|it| Some((used[it.row]?, it)))
        else {
            let needs = format!(
                "a limit from `limits` or from the check itself, and {} in time",
                counted(rate.order() + 1, "point")
            );
            return Err(nothing_measured(name, &needs).at_key(&key.key));
        };
        let (variable, step) = (self.variable(worst.joint), rows.row.max(1) - 1);
        let (kind, unit) = (variable.kind, variable.kind.shown_rate_unit(rate));
        let [value, limit] = [worst.peak.value, worst.limit].map(|it| kind.shown(it));
        let mut lines = vec![
            format!(
                "The {noun} of {} is {} {unit}, {}% of its limit,",
                variable.name,
                number(value),
                fixed(FULL_PERCENT * value / limit, 2)
            ),
            self.evidence(worst.peak.evidence, step),
        ];
        let others = beyond.iter().filter(|it| it.0 != worst.joint);
        lines.extend(also(others.map(|it| {
            format!("{} ({}%)", self.variable(it.0).name, fixed(it.1.value, 2))
        })));
        let noise = kind.shown(self.motion.tolerance.of(kind))
            * (2.0 / self.real.duration(step)).powi(rate.order() as i32);
        let check = Check {
            places: self.places(&beyond),
            ..Check::measured(name, rows.failing == 0, value, limit, unit)
        };
        self.report(
            check.at(&variable.name),
            &rows,
            self.when(worst.peak.time, rows.row),
            noise.min(value / 20.0),
            lines,
        );
        if rows.failing == 0 {
            self.leave_ringing_open(rate, &limited);
        }
        self.leave_corners_open(rate);
        let unlimited = self.moving.iter().filter(|&&it| limits[it].is_none());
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

    fn evidence(&self, evidence: Evidence, step: usize) -> String {
        let (noun, curve) = (self.motion.noun, self.curve());
        match evidence {
            Evidence::Stated => format!("The {noun} states it."),
            Evidence::Points => format!("No motion through the {noun}s has less."),
            Evidence::Curve if self.real.points() < MANY || self.real.is_sampled(step) => {
                format!("That is on {curve}.")
            }
            Evidence::Curve => format!(
                "That is on {curve}. If the {noun}s only sample a motion, `sampled_below` can say so."
            ),
        }
    }

    /// Between samples the curve is not judged, so where it is beyond a limit that is said.
    fn leave_ringing_open(&mut self, rate: Rate, limited: &[(usize, f64)]) {
        let mut most = (FULL_PERCENT + 1.0, None);
        for &(joint, limit) in limited {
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
            let (noun, curve, percent) = (words(rate).1, self.curve(), fixed(percent, 0));
            self.findings.not_verified.push(format!(
                "the {noun} on {curve} between samples, which rings up to {percent}% of the limit of {name} (`sampled_below: 0` judges it)"
            ));
        }
    }

    /// Where a lower rate jumps, this one has no bound.
    fn leave_corners_open(&mut self, rate: Rate) {
        let (jumping, corners) = match (self.real.interpolation, rate) {
            (Interpolation::Straight, Rate::Acceleration | Rate::Jerk) => {
                ("speed", "a straight line's")
            }
            (Interpolation::Cubic, Rate::Jerk) => ("acceleration", "a cubic's"),
            _ => return,
        };
        let (noun, points) = (words(rate).1, self.motion.noun);
        self.findings.not_verified.push(match self.real.steps().all(|it| self.real.is_sampled(it)) {
            true => format!("the {noun} of starting and stopping, which the {points}s do not state"),
            false => format!("the {noun} at the {points}s, where {corners} {jumping} jumps: only the least that a smooth motion needs is judged"),
        });
    }
}
