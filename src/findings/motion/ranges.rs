//! `joint_limits`: the joints' ranges, between the points too.

use super::audit::{MotionAudit, also};
use crate::base::text::fixed;
use crate::findings::robot::joint_value;
use crate::findings::waypoints::{MAX_JOINT_CHARTS, no_limits};
use crate::findings::{Check, Draw};
use crate::robot::kinematics::Limits;
use crate::robot::series::Series;
use crate::robot::waypoints::ROUNDING;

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
        let ranges = Vec::from_iter(joints.clone().map(|it| self.variable(it).range()));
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
        let unlimited = self.moving.iter().filter(|&&it| ranges[it].is_none());
        self.leave_open(
            "the range of joints that have no limit",
            Vec::from_iter(unlimited.map(|&it| &self.variable(it).name)),
        );
        let Some((rows, (point, worst))) = rows.zip(worst) else {
            return self.findings.checks.push(no_limits());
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
        let own = |joint: usize| {
            let excess = |point| Some(self.excursion(joint, ranges[joint]?, point)?.excess);
            let excesses = Series::of(all.len(), |it| excess(it).unwrap_or(f64::NAN));
            Some((joint, excesses.beyond(ROUNDING)?))
        };
        let outside = Vec::from_iter(joints.filter(|_| !passed).filter_map(own));
        let others = outside
            .iter()
            .filter(|it| it.0 != worst.joint)
            .map(|(joint, rows)| {
                let variable = self.variable(*joint);
                format!(
                    "{} (by {} {})",
                    variable.name,
                    fixed(rows.value, 3),
                    variable.kind.shown_unit()
                )
            });
        lines.extend(also(others));
        let check = Check::measured(
            "joint_limits",
            passed,
            kind.shown(worst.position),
            kind.shown(worst.limits.nearest(worst.position)),
            kind.shown_unit(),
        )
        .at(&variable.name);
        let noise = kind.shown(self.motion.tolerance.of(kind));
        let check = Check {
            places: self.places(&outside),
            ..check
        };
        self.report(check, &rows, self.when(worst.time, point), noise, lines);
    }

    fn excursion(&self, joint: usize, limits: Limits, point: usize) -> Option<Excursion> {
        let at = |position: f64, time| Excursion {
            excess: self.variable(joint).kind.shown(limits.excess(position)),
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
