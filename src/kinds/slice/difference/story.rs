//! The simple stories that can lie behind a difference. Each is a guess that is then put to the test,
//! by comparing the jobs again with it undone.

use nalgebra::{Matrix3, Vector3};

use super::evidence::Evidence;
use crate::base::problem::Result;
use crate::base::text::{counted, fixed, number};
use crate::kinds::slice::job::steps_of;
use crate::kinds::slice::places::{layer_runs, listed, vector};
use crate::toolpath::agree;
use crate::toolpath::mismatch::Cause;
use crate::toolpath::piece::chord_count;
use crate::toolpath::profile::Profile;
use crate::toolpath::rules::{Mode, Rules};
use crate::toolpath::step::{Motion, Move, Step};
use crate::toolpath::stream::Steps;

pub fn tell(evidence: &Evidence) -> Result<Option<String>> {
    for story in [one_aspect, only_cut, moved, layers, only_order] {
        if let Some(story) = story(evidence)? {
            return Ok(Some(story));
        }
    }
    Ok(None)
}

/// Both files have been read to their ends, so what can still go wrong is that `shape` refuses them.
fn holds(jobs: [Steps; 2], rules: &Rules) -> bool {
    matches!(agree(jobs, rules), Ok(Some(_)))
}

fn one_aspect(evidence: &Evidence) -> Result<Option<String>> {
    let mut rules = evidence.rules.clone();
    let (ignored, story) = match evidence.chief.cause {
        Cause::Feed { .. } => (&mut rules.ignore.feed, "only feeds differ"),
        Cause::Extrusion { .. } => (&mut rules.ignore.extrusion, "only extrusion differs"),
        Cause::Commands(_) => (&mut rules.ignore.commands, "only commands differ"),
        Cause::Rotary { .. } => (&mut rules.ignore.rotary, "only rotary axes differ"),
        _ => return Ok(None),
    };
    *ignored = true;
    Ok(holds(steps_of(evidence.jobs)?, &rules).then(|| story.to_owned()))
}

fn only_cut(evidence: &Evidence) -> Result<Option<String>> {
    let is_so = evidence.rules.mode == Mode::Moves
        && holds(steps_of(evidence.jobs)?, &evidence.rules.under(Mode::Path));
    Ok(is_so.then(|| "the same under `path`: one curve, cut into other moves".to_owned()))
}

fn only_order(evidence: &Evidence) -> Result<Option<String>> {
    let is_so = evidence.rules.mode != Mode::Shape
        && holds(steps_of(evidence.jobs)?, &evidence.rules.under(Mode::Shape));
    let story = "the same under `shape`: each layer gets the same beads";
    Ok(is_so.then(|| story.to_owned()))
}

fn layers(evidence: &Evidence) -> Result<Option<String>> {
    let mut parts = Vec::new();
    for (side, verb) in [(1, "added"), (0, "lost")] {
        let alone = evidence.surveyed().filter(|it| it.1[1 - side].is_none());
        let numbers = alone.filter_map(|(_, runs, _)| Some(runs[side]?.number));
        let numbers: Vec<u32> = numbers.filter(|number| *number > 0).collect();
        if !numbers.is_empty() {
            let (count, places) = (counted(numbers.len(), "layer"), layer_runs(numbers));
            let name = evidence.jobs[side].quoted();
            parts.push(format!("{count} {verb} ({} of {name})", listed(&places)));
        }
    }
    let rises = evidence.surveyed().filter_map(|(_, runs, _)| {
        let (before, after) = (runs[0]?, runs[1]?);
        (after.number > 0).then(|| after.z() - before.z())
    });
    let reach = evidence.rules.reach_mm();
    let rises: Vec<f64> = rises.skip_while(|mm| mm.abs() <= reach).collect();
    if let ([_], [rise, others @ ..]) = (parts.as_slice(), rises.as_slice())
        && others.iter().all(|other| (other - rise).abs() <= reach)
    {
        let (count, mm) = (counted(rises.len(), "layer"), fixed(*rise, 4));
        parts.push(format!("{count} moved by {mm} mm in Z"));
    }
    Ok((!parts.is_empty()).then(|| parts.join(" and ")))
}

/// The whole part shifted, scaled, mirrored or turned.
fn moved(evidence: &Evidence) -> Result<Option<String>> {
    let is_cutting = !evidence.profiles.iter().any(Profile::deposits);
    let [before, after] = evidence
        .profiles
        .each_ref()
        .map(|profile| match is_cutting {
            true => profile.fed,
            false => profile.part(),
        });
    if before.is_empty() || after.is_empty() {
        return Ok(None);
    }
    let reach = evidence.rules.reach_mm();
    let ratio = after.size().xy().norm() / before.size().xy().norm();
    for (name, linear) in linear_maps(ratio) {
        let growth = linear.amax();
        // Rounding in the first job grows with it.
        let mut rules = evidence.rules.within(reach * growth.max(1.0));
        rules.mode = Mode::Shape;
        rules.ignore.extrusion = true;
        let shift = after.center().coords - linear * before.center().coords;
        let size_fits =
            (linear.abs() * before.size() - after.size()).amax() <= 2.0 * rules.reach_mm();
        let is_shifted = shift.norm() > rules.reach_mm();
        if !size_fits {
            continue;
        }
        let [before, after] = steps_of(evidence.jobs)?.map(|steps| part(steps, is_cutting));
        if holds([mapped(before, linear, shift, &rules), after], &rules) {
            let shifted = format!("shifted by {} mm", vector(&shift));
            return Ok(match (name.is_empty(), is_shifted) {
                (true, false) => mirrored_in_place(evidence)?,
                (true, true) => Some(format!("the whole part is {shifted}")),
                (false, false) => Some(format!("the whole part is {name}")),
                (false, true) => Some(format!("the whole part is {name} and {shifted}")),
            });
        }
    }
    Ok(None)
}

/// A symmetric part looks the same in a mirror, but its path does not.
fn mirrored_in_place(evidence: &Evidence) -> Result<Option<String>> {
    for (name, linear) in mirrors() {
        let [before, after] = steps_of(evidence.jobs)?;
        let rules = evidence.rules.under(Mode::Path);
        let before = mapped(before, linear, Vector3::zeros(), &rules);
        if holds([before, after], &rules) {
            return Ok(Some(format!("the whole job is {name}")));
        }
    }
    Ok(None)
}

fn planar(name: &str, [xx, xy, yx, yy]: [f64; 4]) -> (String, Matrix3<f64>) {
    let matrix = Matrix3::new(xx, xy, 0.0, yx, yy, 0.0, 0.0, 0.0, 1.0);
    (name.to_owned(), matrix)
}

fn mirrors() -> [(String, Matrix3<f64>); 3] {
    [
        planar("mirrored in X", [-1.0, 0.0, 0.0, 1.0]),
        planar("mirrored in Y", [1.0, 0.0, 0.0, -1.0]),
        planar("mirrored with X and Y swapped", [0.0, 1.0, 1.0, 0.0]),
    ]
}

/// The likeliest first. `ratio` is how much larger the part has become.
fn linear_maps(ratio: f64) -> Vec<(String, Matrix3<f64>)> {
    let mut maps = vec![(String::new(), Matrix3::identity())];
    maps.extend(mirrors());
    maps.extend([
        planar("turned by 90 deg about Z", [0.0, -1.0, 1.0, 0.0]),
        planar("turned by 180 deg about Z", [-1.0, 0.0, 0.0, -1.0]),
        planar("turned by -90 deg about Z", [0.0, 1.0, -1.0, 0.0]),
    ]);
    let scalings = [
        ("25.4, as if millimetres were read as inches", 25.4),
        ("1/25.4, as if inches were read as millimetres", 1.0 / 25.4),
        ("1000", 1000.0),
        ("1/1000", 0.001),
        (&number(ratio), ratio),
    ];
    for (name, factor) in scalings
        .into_iter()
        .filter(|(_, factor)| factor.is_normal())
    {
        maps.push((format!("scaled by {name}"), Matrix3::identity() * factor));
    }
    maps.push(planar(
        &format!("scaled by {} in X and Y", number(ratio)),
        [ratio, 0.0, 0.0, ratio],
    ));
    maps.retain(|(_, matrix)| matrix.iter().all(|entry| entry.is_finite()));
    maps
}

/// Makes beads of just the moves that shape the part. Start and end code stays where it is when a
/// part moves; a mill shapes its part with every feed move.
fn part(steps: Steps, is_cutting: bool) -> Steps {
    Box::new(steps.map(move |mut step| {
        if let Ok(Step::Move(step)) = &mut step {
            step.deposit = match is_cutting {
                true => matches!(step.motion, Motion::Linear | Motion::Arc(_)),
                false => step.deposit && step.layer > 0,
            };
        }
        step
    }))
}

/// Every point times `linear`, plus `shift`. Arcs become chords, which need no turning.
fn mapped(steps: Steps, linear: Matrix3<f64>, shift: Vector3<f64>, rules: &Rules) -> Steps {
    let error_mm = rules.chord_error_mm() / linear.amax();
    Box::new(steps.flat_map(move |step| {
        let count = match &step {
            Ok(Step::Move(step)) => chord_count(step, error_mm),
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
                ..*whole
            }))
        })
    }))
}
