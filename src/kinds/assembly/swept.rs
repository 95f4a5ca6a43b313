//! `swept_clearance`: the gap between each two capsules, throughout each motion.

use super::clearance::Survey;
use super::model::Mechanism;
use super::tally::{Limit, Measured};
use super::wording::amount;
use crate::base::bisect::{Least, Proof, blend};
use crate::base::problem::{Problem, Result};
use crate::base::text::fixed;
use crate::robot::collision::capsule::Capsule;
use crate::robot::collision::speed::{self, Mover, Travel};
use crate::robot::collision::sweep::{self, Pair};
use crate::robot::kinematics::{JointKind, Pose, Tree};

/// The least clearance that a report promises to give this closely, in mm.
const PROMISED: f64 = 0.05;

/// A capsule in the frame of a link.
pub type Mounted = (usize, Capsule);

/// The least clearance of `pairs` on the straight line between two configurations.
pub fn sweep(tree: &Tree, pairs: &[[Mounted; 2]], ends: [&[f64]; 2], limit: f64) -> Option<Least> {
    let poses = ends.map(|configuration| {
        let mut poses = Vec::new();
        tree.link_poses(configuration, &mut poses);
        poses
    });
    let bounded = |&[(watcher, still), (carrier, moving)]: &[Mounted; 2]| {
        let movers = tree
            .way(watcher, carrier)
            .filter_map(|(link, _)| mover(tree, link, ends, &poses));
        let axis = poses
            .each_ref()
            .map(|poses| moving.moved(&poses[carrier]).axis);
        Pair {
            still: still.axis,
            radii: still.radius + moving.radius,
            bounds: speed::bounds(&movers.collect::<Vec<_>>(), &axis),
        }
    };
    let (mut now, mut configuration, mut root_from_link) = (f64::NAN, Vec::new(), Vec::new());
    let moving = |pair: usize, time: f64| {
        if time != now {
            now = time;
            configuration.clear();
            configuration.extend(blend(ends[0], ends[1], time));
            tree.link_poses(&configuration, &mut root_from_link);
        }
        let [(watcher, _), (carrier, capsule)] = pairs[pair];
        capsule
            .moved(&root_from_link[watcher].inv_mul(&root_from_link[carrier]))
            .axis
    };
    sweep::least_clearance(
        &pairs.iter().map(bounded).collect::<Vec<_>>(),
        moving,
        limit,
    )
}

fn mover(tree: &Tree, link: usize, ends: [&[f64]; 2], poses: &[Vec<Pose>; 2]) -> Option<Mover> {
    let joint = tree.links()[link].joint.as_ref()?;
    let change = joint.drive.value(ends[1]) - joint.drive.value(ends[0]);
    let travel = match joint.kind {
        _ if change == 0.0 => return None,
        JointKind::Fixed => return None,
        JointKind::Revolute => Travel::Turn(change),
        JointKind::Prismatic => Travel::Slide(change),
    };
    let anchor = poses
        .each_ref()
        .map(|poses| poses[link].translation.vector.into());
    Some(Mover { travel, anchor })
}

/// Each of a variant's motions, swept.
pub struct Sweeps<'a> {
    survey: &'a Survey<'a>,
    limit: f64,
    pub motions: Vec<([usize; 2], Least)>,
}

impl<'a> Sweeps<'a> {
    pub fn new(survey: &'a Survey<'a>, limit: f64) -> Result<Self> {
        let (variant, bodies) = (survey.variant, survey.bodies);
        let mechanism: &Mechanism = bodies.model.mechanism.as_ref().ok_or_else(|| {
            let name = &bodies.model.name;
            Problem::new(format!(
                "`swept_clearance` needs a robot, but `{name}` is a table of poses"
            ))
            .help("a table says nothing of what lies between its poses")
        })?;
        let mounted = |body: usize| (bodies.list[body].link, bodies.list[body].capsule);
        let pairs: Vec<_> = bodies.pairs.iter().map(|pair| pair.map(mounted)).collect();
        let swept = |&motion: &[usize; 2]| {
            let [from, to] = motion.map(|it| mechanism.configuration(&variant.postures[it]));
            Some((
                motion,
                sweep(&mechanism.robot.tree, &pairs, [&from, &to], limit)?,
            ))
        };
        let motions = variant.motions.iter().filter_map(swept).collect();
        Ok(Self {
            survey,
            limit,
            motions,
        })
    }

    pub fn measure(&self) -> Option<Measured> {
        let all = self
            .motions
            .iter()
            .map(|(motion, least)| self.measure_one(*motion, least));
        Limit::AtLeast(self.limit).worst(all)
    }

    fn measure_one(&self, motion: [usize; 2], least: &Least) -> Measured {
        let (survey, pair) = (self.survey, least.function);
        let name = survey.variant.motion_name(motion);
        let place = format!("{}% along {name}", fixed(least.time * 100.0, 2));
        let found = format!("{} at {place}", survey.gap(pair, least.found));
        let [floor, ceiling] = [least.floor, least.found].map(|it| fixed(it, 12));
        let bounds = format!("the least clearance is between {floor} and {ceiling} mm");
        let mut message = match least.proof {
            Proof::Undecided => {
                let limit = amount(self.limit, "mm");
                format!("undecided against {limit}: {bounds}\nthe nearest that was seen: {found}")
            }
            _ if least.found - least.floor > PROMISED => format!("{found}; {bounds}"),
            _ => found,
        };
        let passed = least.proof == Proof::Holds;
        if !passed {
            message += &format!(
                "\nthere {}",
                survey.variant.changing_joints(motion, least.time)
            );
        }
        Measured {
            passed,
            value: least.found,
            unit: "mm",
            at: format!("{} at {place}", survey.pair_name(pair)),
            message: message + &survey.label_lines(pair),
            places: if passed { Vec::new() } else { vec![name] },
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.motions.iter().map(|(motion, least)| {
            vec![
                self.survey
                    .variant
                    .place(&self.survey.variant.motion_name(*motion)),
                self.survey.pair_name(least.function),
                fixed(least.found, 6),
                fixed(least.floor, 6),
                format!("{}%", fixed(least.time * 100.0, 2)),
            ]
        })
    }
}

pub const COLUMNS: [&str; 5] = [
    "motion",
    "nearest pair",
    "least (mm)",
    "proved floor (mm)",
    "at",
];

#[cfg(test)]
#[path = "swept_tests.rs"]
mod tests;
