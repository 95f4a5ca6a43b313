//! `timing`: the times rise, and what the points state fits their positions.

use super::audit::MotionAudit;
use crate::base::text::{counted, fixed, number};
use crate::findings::Check;
use crate::robot::kinematics::Rate;
use crate::robot::series::Series;
use crate::robot::trajectory::Misfit;

impl MotionAudit<'_> {
    pub fn timing(&mut self) {
        let (trajectory, noun) = (self.motion.trajectory, self.motion.noun);
        let times = &trajectory.times;
        let is_early = |point: usize| match point {
            0 => times[0] < 0.0,
            _ => times[point] <= times[point - 1],
        };
        let mut faults = Series::of(times.len(), |point| f64::from(is_early(point)));
        let early = faults.at_most(0.0);
        // Each sort of fault, with the point at which it is worst.
        let mut told = Vec::new();
        if let Some(point) = (0..times.len()).find(|&it| is_early(it)) {
            let [before, own] = [times[point.max(1) - 1], times[point]].map(|it| fixed(it, 9));
            told.push((
                point,
                match point {
                    0 => format!("The time is {own} s, before the start,"),
                    _ => format!("The time does not rise, from {before} s to {own} s,"),
                },
            ));
        }
        let misfits = self.motion.given.iter().flat_map(|&joint| {
            let all = trajectory.misfits(joint, self.variable(joint).kind);
            all.into_iter().map(move |it| (joint, it))
        });
        let misfits = Vec::from_iter(misfits);
        misfits.iter().for_each(|(_, it)| faults.0[it.point] = 1.0);
        for rate in Rate::ALL {
            let size = |(joint, it): &&(usize, Misfit)| {
                self.variable(*joint).kind.shown(it.excess().abs())
            };
            let worst = misfits
                .iter()
                .filter(|it| it.1.rate == rate)
                .min_by(|a, b| size(b).total_cmp(&size(a)));
            told.extend(worst.map(|(joint, it)| (it.point, self.misfit(*joint, it))));
        }
        let (Some(rows), Some((first, _))) = (faults.at_most(0.0), told.first()) else {
            let fit = match (&trajectory.velocities, &trajectory.accelerations) {
                (None, None) => "",
                _ => ", and what they state fits their positions",
            };
            let (points, curve) = (counted(times.len(), noun), self.curve());
            let span = fixed(times[times.len() - 1] - times[0], 6);
            let message = format!(
                "The times of {points} rise over {span} s{fit}. Between them the joints follow {curve}."
            );
            return self
                .findings
                .checks
                .push(Check::at_most("timing", 0.0, 0.0, "points").saying(message));
        };
        let line = |(index, (point, what)): (usize, &(usize, String))| match index {
            0 => what.clone(),
            _ => format!("{what} at {}.", self.point(*point)),
        };
        let lines = told.iter().enumerate().map(line).collect();
        let own = |&joint: &usize| {
            let mut own = Series(vec![0.0; times.len()]);
            misfits
                .iter()
                .filter(|it| it.0 == joint)
                .for_each(|it| own.0[it.1.point] = 1.0);
            Some((joint, own.at_most(0.0)?))
        };
        let mut places = early.map_or(Vec::new(), |it| it.places(noun));
        places.extend(self.places(&Vec::from_iter(self.motion.given.iter().filter_map(own))));
        let check = Check {
            places,
            ..Check::at_most("timing", rows.failing as f64, 0.0, "points")
        };
        self.report(check, &rows, self.point(*first), 0.0, lines);
    }

    fn misfit(&self, joint: usize, misfit: &Misfit) -> String {
        let variable = self.variable(joint);
        let (name, unit) = (&variable.name, variable.kind.shown_rate_unit(misfit.rate));
        let [stated, before, after] = [misfit.stated, misfit.means[0], misfit.means[1]]
            .map(|it| number(variable.kind.shown(it)));
        let what = if misfit.rate == Rate::Speed {
            "a velocity"
        } else {
            "an acceleration"
        };
        format!(
            "{name} states {what} of {stated} {unit}, but averages {before} before and {after} after,"
        )
    }
}
