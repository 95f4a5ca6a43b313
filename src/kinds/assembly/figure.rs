//! Pictures of what the checks measured: those that fail first, each where it is worst.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;

use nalgebra::Vector3;

use super::bodies::Bodies;
use super::comparison::{Comparison, LinkInPose};
use super::model::Variant;
use super::tally::{MAX_DETAILED, Scene, Tally, VariantResult};
use crate::base::text::{fixed, number};
use crate::findings;
use crate::findings::figure::{self, Figure, Measure, Skeleton};
use crate::robot::kinematics::Pose;

const MAX_FAILING: usize = 2 * MAX_DETAILED;

/// One variant.
pub struct Stage<'a> {
    pub variant: &'a Variant,
    pub models: &'a [Bodies<'a>],
    pub comparisons: &'a [Comparison<'a>],
}

/// `stages` and the results of each tally are by variant.
pub fn all(stages: &[Stage], tallies: &[Tally]) -> Vec<Figure> {
    let mut failures = Vec::new();
    for tally in tallies {
        let ranked = failing_worst_first(tally).into_iter().enumerate();
        failures.extend(ranked.map(|(rank, (variant, it))| (rank, variant, tally.name, it)));
    }
    failures.sort_by_key(|(rank, ..)| *rank);
    // Each check has its worst. Beyond that, one picture serves both checks of a variant's frames.
    let mut seen = HashSet::new();
    failures.retain(|(rank, variant, _, it)| {
        seen.insert((*variant, it.scene.as_ref().map(discriminant))) || *rank == 0
    });
    failures.truncate(MAX_FAILING);
    let failing = BTreeSet::from_iter(seen.into_iter().map(|(variant, _)| variant));
    let failures = failures.into_iter();
    let mut figures = Vec::from_iter(
        failures.filter_map(|(_, variant, check, result)| stages[variant].draw(check, result)),
    );

    let others = (0..stages.len()).filter(|variant| !failing.contains(variant));
    for variant in others.take(MAX_DETAILED.saturating_sub(failing.len())) {
        let gaps = tallies.iter().filter_map(|tally| {
            let result = tally.results[variant].as_ref()?;
            let is_gap = matches!(result.scene, Some(Scene::Gap { .. } | Scene::Motion { .. }));
            is_gap.then(|| stages[variant].draw(tally.name, result))?
        });
        let count = figures.len();
        figures.extend(gaps);
        if figures.len() == count {
            figures.push(Figure::Bodies(stages[variant].at_rest(0).0));
        }
    }
    figures
}

fn failing_worst_first(tally: &Tally) -> Vec<(usize, &VariantResult)> {
    let results = tally.results.iter().enumerate();
    let results = results.filter_map(|(variant, result)| Some((variant, result.as_ref()?)));
    let mut failing = Vec::from_iter(results.filter(|(_, it)| !it.passed && it.scene.is_some()));
    let mut ranked = Vec::new();
    // As the check finds its worst, so that the first picture is of the variant that it names.
    while !failing.is_empty() && ranked.len() < MAX_FAILING {
        let is_worse = |a: usize, b: usize| tally.limit.is_worse(failing[a].1, failing[b].1);
        let worst = (1..failing.len()).fold(0, |a, b| if is_worse(b, a) { b } else { a });
        ranked.push(failing.remove(worst));
    }
    ranked
}

impl Stage<'_> {
    fn draw(&self, check: &str, result: &VariantResult) -> Option<Figure> {
        let collision = self.variant.collision_index();
        let size = format!("{} {}", number(rounded(result.value)), result.unit);
        let (mut figure, measure) = match result.scene.as_ref()? {
            &Scene::Frames { comparison, at } => {
                let measure = frames(self.comparisons.get(comparison)?, at, &size);
                (self.at_rest(at.pose).0, measure)
            }
            &Scene::Gap { pose, pair } => {
                let (figure, link_poses) = self.at_rest(pose);
                let gap = self.models[collision].gap(pose, pair).mm;
                let label = format!("{} mm", number(rounded(gap)));
                (
                    figure,
                    Measure {
                        label,
                        ..self.gap(collision, pair, &link_poses[collision])
                    },
                )
            }
            &Scene::Motion { poses, time, pair } => {
                let (figure, link_poses) = self.in_motion(poses, time)?;
                let mut measure = self.gap(collision, pair, &link_poses);
                measure.capsules.iter_mut().for_each(|it| it.0 = 0);
                (
                    figure,
                    Measure {
                        label: size,
                        ..measure
                    },
                )
            }
            Scene::Disagreement {
                pose,
                models,
                links,
            } => {
                let (figure, link_poses) = self.at_rest(*pose);
                let gap = |model: usize| {
                    let pair = nearest_pair(&self.models[model], *pose, links)?;
                    Some(self.gap(model, pair, &link_poses[model]))
                };
                let (first, mut other) = (gap(models[0])?, gap(models[1])?);
                other.capsules.extend(first.capsules);
                other.label = format!("differs by {size}");
                (figure, other)
            }
        };
        let verdict = if result.passed { "holds" } else { "fails" };
        figure.title = format!("`{check}` {verdict} · {}", figure.title);
        figure.measure = Some(Measure {
            fails: !result.passed,
            message: result.message.lines().next().unwrap_or_default().to_owned(),
            ..measure
        });
        Some(Figure::Bodies(figure))
    }

    /// Every model in one of the variant's poses, and where each has its links.
    fn at_rest(&self, pose: usize) -> (figure::Bodies, Vec<Vec<Pose>>) {
        let aligned = |(index, bodies): (usize, &Bodies)| -> Vec<Pose> {
            let comparison = index.checked_sub(1).and_then(|it| self.comparisons.get(it));
            let alignment = comparison.map_or(Pose::identity(), |it| it.alignment(pose));
            (0..bodies.model.frames.len())
                .map(|frame| alignment * bodies.model.link_pose(pose, frame))
                .collect()
        };
        let link_poses: Vec<_> = self.models.iter().enumerate().map(aligned).collect();
        let models = self.models.iter().zip(&link_poses);
        let name = &self.variant.poses[pose].name;
        let figure = figure::Bodies {
            title: self.variant.place(&format!("pose {name}")),
            models: models.map(|(it, poses)| skeleton(it, poses)).collect(),
            measure: None,
        };
        (figure, link_poses)
    }

    /// The collision model alone, part of the way through a motion.
    fn in_motion(&self, motion: [usize; 2], time: f64) -> Option<(figure::Bodies, Vec<Pose>)> {
        let (variant, bodies) = (self.variant, &self.models[self.variant.collision_index()]);
        let link_poses = variant.link_poses_along(motion, time)?;
        let name = format!(
            "{}% along {}",
            fixed(time * 100.0, 2),
            variant.motion_name(motion)
        );
        let figure = figure::Bodies {
            title: variant.place(&name),
            models: vec![skeleton(bodies, &link_poses)],
            measure: None,
        };
        Some((figure, link_poses))
    }

    fn gap(&self, model: usize, pair: usize, link_poses: &[Pose]) -> Measure {
        let bodies = &self.models[model];
        Measure {
            points: bodies.measured[pair].gap(link_poses).points.map(Into::into),
            capsules: bodies
                .names(pair)
                .map(|name| (model, name.to_owned()))
                .into(),
            ..Measure::default()
        }
    }
}

/// Capsules that just touch do not overlap by a rounding error.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

fn frames(comparison: &Comparison, at: LinkInPose, size: &str) -> Measure {
    let poses = comparison.link_poses(at.pose, at.link);
    let axes = |pose: Pose| {
        [Vector3::x(), Vector3::y(), Vector3::z()].map(|axis| (pose.rotation * axis).into())
    };
    Measure {
        points: poses.map(|pose| pose.translation.vector.into()),
        label: format!("{}: {size}", comparison.name(at.link)),
        axes: comparison.is_oriented().then(|| poses.map(axes)),
        ..Measure::default()
    }
}

/// Of the pairs whose bodies are on these two links.
fn nearest_pair(bodies: &Bodies, pose: usize, links: &[String; 2]) -> Option<usize> {
    let is_on_one =
        |body: &usize| links.contains(&bodies.model.frames[bodies.list[*body].link].name);
    let clearances = bodies.clearances(pose);
    let pairs = (0..bodies.pairs.len()).filter(|pair| bodies.pairs[*pair].iter().all(is_on_one));
    pairs.min_by(|a, b| clearances[*a].total_cmp(&clearances[*b]))
}

fn skeleton(bodies: &Bodies, link_poses: &[Pose]) -> Skeleton {
    let frames = bodies
        .model
        .frames
        .iter()
        .map(|it| (it.name.as_str(), it.parent));
    findings::bodies::skeleton(&bodies.model.name, frames, &bodies.list, link_poses)
}
