//! How far apart two trajectories have a joint, time for time.

use super::{Interpolation, Trajectory};

/// Between two times at which either has a point, curves are compared at this many.
const PLACES: usize = 16;

/// The worst of one stretch of time.
#[derive(Debug, Clone, Copy)]
pub struct Apart {
    /// When the stretch starts and ends.
    pub during: [f64; 2],
    pub time: f64,
    pub positions: [f64; 2],
    /// How much of their difference sampling explains.
    pub doubt: f64,
}

impl Apart {
    pub fn distance(&self) -> f64 {
        (self.positions[1] - self.positions[0]).abs()
    }

    pub fn certain(&self) -> f64 {
        self.distance() - self.doubt
    }
}

impl Trajectory {
    /// Before its first point and after its last, each stands still. Unless both `are_timed`, so that
    /// their times rise, a time is the number of a point.
    pub fn apart(&self, other: &Self, joint: usize, are_timed: bool) -> Vec<Apart> {
        let both = [self, other].map(|it| match are_timed {
            true => (it, it.times.clone()),
            false => (it, Vec::from_iter((1..=it.points()).map(|it| it as f64))),
        });
        let mut times = [&both[0].1[..], &both[1].1].concat();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let is_curved = self.interpolation.max(other.interpolation) != Interpolation::Straight;
        let places = if is_curved { PLACES } else { 1 };
        let worst = |&[start, end]: &[f64; 2]| {
            let mut steps = both.each_ref().map(|(it, times)| {
                let step = times
                    .partition_point(|&time| time <= start)
                    .clamp(1, it.points() - 1)
                    - 1;
                (
                    [times[step], times[step + 1]],
                    it.curve(step, joint),
                    it.sag(step, joint),
                )
            });
            // Two samplings of one motion agree in a step that both have.
            if !are_timed || steps[0].0 == steps[1].0 && self.interpolation == other.interpolation {
                steps.iter_mut().for_each(|it| it.2 = 0.0);
            }
            let at = |place: usize| {
                let time = start + (end - start) * place as f64 / places as f64;
                let [a, b] = steps.map(|([from, to], curve, sag)| {
                    let share = ((time - from) / (to - from)).clamp(0.0, 1.0);
                    (curve.at(share), 4.0 * share * (1.0 - share) * sag)
                });
                Apart {
                    during: [start, end],
                    time,
                    positions: [a.0, b.0],
                    doubt: a.1 + b.1,
                }
            };
            (1..=places)
                .map(at)
                .fold(at(0), |a, b| if b.certain() > a.certain() { b } else { a })
        };
        times.array_windows().map(worst).collect()
    }

    /// How far the motion that was sampled may be from the curve, in the middle of a step. The
    /// positions alone bound it, so that a wild velocity does not excuse itself.
    fn sag(&self, step: usize, joint: usize) -> f64 {
        if !self.is_sampled(step) {
            return 0.0;
        }
        let mean = |step: usize| {
            let [from, to] = [step, step + 1].map(|it| self.positions.row(it)[joint]);
            (to - from) / self.duration(step)
        };
        let neighbours = [
            step.checked_sub(1),
            Some(step + 1).filter(|it| self.steps().contains(it)),
        ];
        let changes = neighbours
            .into_iter()
            .flatten()
            .map(|it| (mean(it) - mean(step)).abs());
        let of_chord = changes.fold(0.0, f64::max) * self.duration(step) / 4.0;
        if self.interpolation == Interpolation::Straight {
            return of_chord;
        }
        // A curve misses only where the acceleration changes.
        let [low, high] = self.curve(step, joint).derivative().derivative().extremes();
        ((high.0 - low.0) / 16.0).min(of_chord / 2.0)
    }
}
