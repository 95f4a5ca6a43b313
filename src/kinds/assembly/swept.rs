//! `swept_clearance`: the gap between each two bodies, throughout each motion.

use super::clearance::Proximity;
use super::tally::{Limit, Scene, VariantResult};
use crate::base::bisect::{Least, Proof};
use crate::base::problem::{Problem, Result};
use crate::base::text::fixed;
use crate::findings::bodies::amount;
use crate::robot::collision::sweep::least_clearance;
use crate::robot::trajectory::Trajectory;

/// How closely the least clearance is found, in mm.
pub const PRECISION: f64 = 0.001;
/// The least clearance that a report promises to give this closely, in mm.
const PROMISED: f64 = 0.05;

/// Each of a variant's motions, swept.
pub struct Sweeps<'a> {
    proximity: &'a Proximity<'a>,
    limit: f64,
    motions: Vec<([usize; 2], Least)>,
}

impl<'a> Sweeps<'a> {
    pub fn new(proximity: &'a Proximity<'a>, limit: f64) -> Result<Self> {
        let (variant, bodies) = (proximity.variant, proximity.bodies);
        let mechanism = bodies.model.mechanism.as_ref().ok_or_else(|| {
            let name = &bodies.model.name;
            Problem::new(format!(
                "`swept_clearance` needs a robot, but `{name}` is a table of poses"
            ))
            .help("a table says nothing of what lies between its poses")
        })?;

        let swept = |&motion: &[usize; 2]| {
            let [from, to] = motion.map(|it| mechanism.configuration(&variant.poses[it]));
            let line = Trajectory::line(&from, &to);
            let swept = least_clearance(
                &mechanism.robot.tree,
                &bodies.measured,
                &line,
                limit,
                PRECISION,
            )?;
            Some((motion, swept.least))
        };
        let motions = variant.motions.iter().filter_map(swept).collect();
        Ok(Self {
            proximity,
            limit,
            motions,
        })
    }

    pub fn measure(&self) -> Option<VariantResult> {
        let all = self
            .motions
            .iter()
            .map(|(motion, least)| self.measure_one(*motion, least));
        Limit::AtLeast(self.limit).worst(all)
    }

    fn measure_one(&self, motion: [usize; 2], least: &Least) -> VariantResult {
        let (proximity, pair) = (self.proximity, least.function);
        let name = proximity.variant.motion_name(motion);
        let place = format!("{}% along {name}", fixed(least.time * 100.0, 2));
        let link_poses = proximity
            .variant
            .link_poses_along(motion, least.time)
            .unwrap_or_default();
        let found = format!(
            "{} at {place}",
            proximity.gap(pair, &link_poses, least.found)
        );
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
                proximity.variant.changing_joints(motion, least.time)
            );
        }
        VariantResult {
            passed,
            value: least.found,
            unit: "mm",
            at: format!("{} at {place}", proximity.pair_name(pair)),
            message: message + &proximity.label_lines(pair),
            places: if passed { Vec::new() } else { vec![name] },
            scene: Some(Scene::Motion {
                poses: motion,
                time: least.time,
                pair,
            }),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.motions.iter().map(|(motion, least)| {
            vec![
                self.proximity
                    .variant
                    .place(&self.proximity.variant.motion_name(*motion)),
                self.proximity.pair_name(least.function),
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
