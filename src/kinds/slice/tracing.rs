//! A job's moves as lines on paper. It streams, and holds no more than it will draw.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use nalgebra::{Point2, Point3};

use crate::base::problem::Result;
use crate::findings::figure::{POINT_BUDGET, Paths};
use crate::toolpath::job::Job;
use crate::toolpath::segment::Segment;
use crate::toolpath::step::{DRAWING_ERROR_MM, Move, Step};

/// A fifth of the budget: a cropped layer has two points a stroke, in two jobs, and a section.
pub const MAX_CROPPED: usize = POINT_BUDGET / 5;

/// How much of a run of moves to draw.
#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    /// What is nearest to a point, or else the start.
    Cropped(Option<Point3<f64>>),
}

/// The paths of the `wanted` places in the job's `Profile::runs`, which must rise.
pub fn trace(job: &Job, wanted: &[(usize, Extent)]) -> Result<Vec<Paths>> {
    let mut traced = Vec::new();
    let (mut place, mut layer, mut strokes) = (0, None, Strokes::default());
    for step in job.steps()? {
        let Step::Move(step) = step? else {
            continue;
        };
        if layer.replace(step.layer).is_some_and(|it| it != step.layer) {
            if wanted.get(traced.len()).is_some_and(|it| it.0 == place) {
                traced.push(std::mem::take(&mut strokes).paths());
            }
            place += 1;
        }
        match wanted.get(traced.len()) {
            Some(&(next, extent)) if next == place => strokes.add(&step, extent),
            Some(_) => {}
            None => return Ok(traced),
        }
    }
    traced.push(strokes.paths());
    Ok(traced)
}

/// A straight part of a move.
struct Stroke {
    /// From the point of a cropped layer; else zero.
    distance_mm: f64,
    order: usize,
    ends: [[f64; 2]; 2],
    deposit: bool,
    feed_mm_min: f64,
    flow: f64,
}

/// The first to be left out is on top.
#[derive(Default)]
struct Strokes {
    kept: BinaryHeap<Stroke>,
    count: usize,
}

impl Strokes {
    fn add(&mut self, step: &Move, extent: Extent) {
        let flow = step.e / step.length_mm();
        for [from, to] in step.chords(DRAWING_ERROR_MM) {
            let stroke = Stroke {
                distance_mm: match extent {
                    Extent::Cropped(Some(focus)) => Segment::new(from, to).distance_to(&focus),
                    _ => 0.0,
                },
                order: self.count,
                ends: [flat(&from), flat(&to)],
                deposit: step.deposit,
                feed_mm_min: step.feed_mm_min,
                flow,
            };
            self.count += 1;
            if stroke.ends[0] == stroke.ends[1] {
                continue;
            }
            if matches!(extent, Extent::Whole) || self.kept.len() < MAX_CROPPED {
                self.kept.push(stroke);
            } else if let Some(mut last) = self.kept.peek_mut().filter(|last| stroke < **last) {
                *last = stroke;
            }
        }
    }

    fn paths(self) -> Paths {
        let (mut strokes, mut paths) = (self.kept.into_vec(), Paths::default());
        strokes.sort_unstable_by_key(|stroke| stroke.order);
        for stroke in strokes {
            let (lines, feeds) = match stroke.deposit {
                true => (&mut paths.deposit, &mut paths.deposit_feeds_mm_min),
                false => (&mut paths.travel, &mut paths.travel_feeds_mm_min),
            };
            let [from, to] = stroke.ends;
            match lines.last_mut() {
                Some(line) if line.last() == Some(&from) => line.push(to),
                _ => lines.push(vec![from, to]),
            }
            feeds.push(stroke.feed_mm_min);
            paths.flows.extend(stroke.deposit.then_some(stroke.flow));
        }
        paths
    }
}

impl Ord for Stroke {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_distance = self.distance_mm.total_cmp(&other.distance_mm);
        by_distance.then(self.order.cmp(&other.order))
    }
}

impl PartialOrd for Stroke {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Stroke {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Stroke {}

/// Seen from above.
pub fn flat(point: &Point3<f64>) -> [f64; 2] {
    rounded(point.xy())
}

/// To a tenth of a micrometre.
pub fn rounded(point: Point2<f64>) -> [f64; 2] {
    [point.x, point.y].map(|mm| (mm * 1e4).round() / 1e4)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::base::input::Input;
    use crate::toolpath::read::gcode::Options;

    fn job(text: &str) -> Job {
        let text = format!("G21\nG90\nM83\n;LAYER:0\nG1 X0 Y0 Z0.2 F9000\n{text}");
        let input = Input::from_bytes("a", text);
        Job::new("a", &input, Arc::new(Options::default()))
    }

    fn first_layer(job: &Job) -> usize {
        let profile = job.profile().unwrap();
        profile.runs.iter().position(|it| it.number == 1).unwrap()
    }

    #[test]
    fn each_stroke_has_its_feed_and_each_bead_its_flow() {
        let job = job("G1 X10 E1 F600\nG1 E-2\nG1 Y5 F3000\nG1 E2\nG1 X6 Y8 E2 F1200\n");
        let paths = &trace(&job, &[(first_layer(&job), Extent::Whole)]).unwrap()[0];
        let beads = [[[0., 0.], [10., 0.]], [[10., 5.], [6., 8.]]];
        assert_eq!(paths.deposit, beads);
        assert_eq!(paths.deposit_feeds_mm_min, [600.0, 1200.0]);
        assert_eq!(paths.flows, [0.1, 0.4]);
        assert_eq!(paths.travel_feeds_mm_min, [3000.0]);
    }

    #[test]
    fn a_cropped_layer_is_what_lies_around_its_fault_however_late_that_comes() {
        let moves = (1..=300_000).map(|x| format!("G1 X{x} E1\n"));
        let job = job(&moves.collect::<String>());
        let extent = Extent::Cropped(Some(Point3::new(280_000.0, 0.0, 0.2)));
        let paths = &trace(&job, &[(first_layer(&job), extent)]).unwrap()[0];
        let ([line], half) = (&paths.deposit[..], MAX_CROPPED as f64 / 2.0) else {
            panic!("{} lines", paths.deposit.len())
        };
        assert_eq!(line[0], [280_000.0 - half, 0.0]);
        assert_eq!(line[1..].last(), Some(&[280_000.0 + half, 0.0]));
    }
}
