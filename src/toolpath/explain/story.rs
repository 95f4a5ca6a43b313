//! A part that has moved as a whole. It is a guess that is then put to the test, by comparing the
//! jobs again with it undone.

use nalgebra::{Matrix3, Point3, Vector3};

use super::differences::Aspect;
use super::divergence::Divergence;
use super::linear_map::{LinearMap, Mirror};
use super::proof::{has_small_layers, holds};
use super::trace::Trace;
use super::trace::tracer::{Tracer, Until};
use crate::base::problem::Result;
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::index::{Curve, Grid, Path};
use crate::toolpath::job::{for_both, steps_of};
use crate::toolpath::step::{Motion, Move, Step};
use crate::toolpath::stream::Steps;

/// So many beads of the first layer try a guess out, before all are asked. One in ten may fall
/// into the gap at a seam.
const SAMPLES: usize = 100;
const MISSES: usize = 10;

#[derive(Debug, Clone, PartialEq)]
pub enum Story {
    /// By at least one of the two; the map comes first.
    PartMoved {
        map: Option<LinearMap>,
        shift: Option<Vector3<f64>>,
    },
    /// The start and end code too.
    JobMirrored(Mirror),
}

/// The whole part shifted, scaled, mirrored or turned.
pub fn tell(divergence: &Divergence) -> Result<Option<Story>> {
    let (counts, heights) = (divergence.heights.counts, &divergence.heights);
    let moved = divergence
        .layers(Aspect::Geometry)
        .len()
        .max(heights.risen.len());
    if counts[0] != counts[1] || !has_small_layers(divergence) {
        return Ok(None);
    }
    if 2 * moved <= counts[0] && heights.blocks == 0 {
        let is_reordered = divergence.whole().order.breaks > 0;
        return if is_reordered {
            mirrored_in_place(divergence)
        } else {
            Ok(None)
        };
    }
    let is_cutting = !divergence.profiles.iter().any(|profile| profile.deposits());
    let [before, after] = divergence
        .profiles
        .each_ref()
        .map(|profile| match is_cutting {
            true => profile.fed,
            false => profile.part(),
        });
    if before.is_empty() || after.is_empty() {
        return Ok(None);
    }
    let reach = divergence.rules.reach_mm();
    let ratio = after.size().xy().norm() / before.size().xy().norm();
    let maps = LinearMap::candidates(ratio).into_iter().map(Some);
    let first_layers = first_layers(divergence, is_cutting)?;
    for map in [None].into_iter().chain(maps) {
        let linear = map.map_or(Matrix3::identity(), LinearMap::matrix);
        let growth = linear.amax();
        // Rounding in the first job grows with it.
        let mut rules = divergence.rules.within(reach * growth.max(1.0));
        rules.mode = Mode::Shape;
        rules.ignore.extrusion = true;
        let shift = after.center().coords - linear * before.center().coords;
        let size_fits =
            (linear.abs() * before.size() - after.size()).amax() <= 2.0 * rules.reach_mm();
        let place = |point: Point3<f64>| linear * point + shift;
        if !size_fits || !seem_alike(&first_layers, place, rules.reach_mm()) {
            continue;
        }
        let [before, after] = steps_of(divergence.jobs)?.map(|steps| part(steps, is_cutting));
        if holds([mapped(before, linear, shift, &rules), after], &rules) {
            let shift = (shift.norm() > rules.reach_mm()).then_some(shift);
            return match (map, shift) {
                (None, None) => mirrored_in_place(divergence),
                _ => Ok(Some(Story::PartMoved { map, shift })),
            };
        }
    }
    Ok(None)
}

fn first_layers(divergence: &Divergence, is_cutting: bool) -> Result<[Trace; 2]> {
    for_both(|side| {
        let mut runs = divergence.profiles[side].runs.iter();
        let first = runs.position(|run| is_cutting || run.number > 0 && run.deposits());
        let mut tracer = Tracer::new(divergence.jobs[side].steps()?, divergence.rules, is_cutting);
        if let Some(previous) = first.and_then(|first| first.checked_sub(1)) {
            tracer.next(Until::LastBeadOf(previous), 0)?;
        }
        Ok(tracer.next(Until::LastBeadOf(first.unwrap_or(0)), 0)?.0)
    })
}

fn seem_alike(
    layers: &[Trace; 2],
    place: impl Fn(Point3<f64>) -> Point3<f64>,
    reach_mm: f64,
) -> bool {
    let [before, after] = layers.each_ref().map(|it| it.select(0..it.len(), true));
    let (grid, stride) = (Grid::new(after), before.places() / SAMPLES + 1);
    let samples = before
        .segments()
        .step_by(stride)
        .map(|(_, bead)| place(bead.at(0.4)));
    let is_missed = |point: &Point3<f64>| {
        let near = grid.close_to(point, None, reach_mm);
        near.is_none_or(|near| near.segment.distance_to(point) > reach_mm)
    };
    samples.filter(is_missed).nth(MISSES).is_none()
}

/// A symmetric part looks the same in a mirror, but its path does not.
fn mirrored_in_place(divergence: &Divergence) -> Result<Option<Story>> {
    for mirror in Mirror::ALL {
        let linear = LinearMap::Mirror(mirror).matrix();
        let [before, after] = steps_of(divergence.jobs)?;
        let rules = divergence.rules.under(Mode::Path);
        let before = mapped(before, linear, Vector3::zeros(), &rules);
        if holds([before, after], &rules) {
            return Ok(Some(Story::JobMirrored(mirror)));
        }
    }
    Ok(None)
}

/// Makes beads of just the moves that shape the part. Start and end code stays where it is when a
/// part moves; a mill shapes its part with every feed move.
fn part(steps: Steps, is_cutting: bool) -> Steps {
    steps.edited(move |step| {
        if let Step::Move(step) = step {
            step.deposit = match is_cutting {
                true => matches!(step.motion, Motion::Linear | Motion::Arc(_)),
                false => step.deposit && step.layer > 0,
            };
        }
        true
    })
}

/// Every point times `linear`, plus `shift`. Arcs become chords, which need no turning.
fn mapped(steps: Steps, linear: Matrix3<f64>, shift: Vector3<f64>, rules: &Rules) -> Steps {
    let error_mm = rules.chord_error_mm() / linear.amax();
    let chords = steps.flat_map(move |step| {
        let count = match &step {
            Ok(Step::Move(step)) => step.chord_count(error_mm),
            _ => 1,
        };
        (0..count).map(move |chord| {
            let Ok(Step::Move(whole)) = &step else {
                return step.clone();
            };
            let point = |n: u32| linear * whole.point_at(f64::from(n) / f64::from(count)) + shift;
            Ok(Step::Move(Move {
                motion: match whole.motion {
                    Motion::Arc(_) => Motion::Linear,
                    motion => motion,
                },
                from: point(chord),
                to: point(chord + 1),
                e: whole.e / f64::from(count),
                posture: (whole.posture.as_ref())
                    .map(|it| it.part([chord, chord + 1].map(|n| f64::from(n) / f64::from(count)))),
                ..*whole
            }))
        })
    });
    Steps::of(chords)
}
