//! The checks of a model against itself, its other files, and what was recorded of the robot.

mod enclosure;
mod expect;
mod fault;
mod inertia;
mod joints;
mod srdf;

use super::bodies::Bodies;
use super::caveats::Caveats;
use super::keys::Assembly;
use super::model::Variant;
use super::tally::{Limit, Tallies};
use super::wording::table;
use crate::base::problem::Result;
use crate::findings::Table;
use crate::findings::bodies::stale_names;
use crate::robot::kinematics::Aspect;

pub struct Audit<'a> {
    pub case: &'a Assembly,
    pub variants: &'a [Variant],
    /// For each variant, the bodies of each of its models.
    pub models: &'a [Vec<Bodies<'a>>],
    pub caveats: &'a mut Caveats,
    pub tallies: &'a mut Tallies,
    pub tables: &'a mut Vec<Table>,
}

impl Audit<'_> {
    pub fn run(mut self) -> Result<()> {
        self.of_bodies()?;
        self.of_joints_and_masses();
        Ok(())
    }

    fn of_bodies(&mut self) -> Result<()> {
        let (case, variants, none) = (self.case, self.variants, Limit::AtMost(0.0));
        let judged = Vec::from_iter(
            variants
                .iter()
                .zip(self.models)
                .map(|(it, models)| &models[it.collision_index()]),
        );
        for (variant, bodies) in variants.iter().zip(&judged) {
            if case.measures_bodies() {
                self.caveats.of_shapes(case, variant, bodies);
            }
            if case.checks.srdf().is_none()
                && let Some(warning) = stale_names(&srdf::stale(variant, variants))
            {
                self.caveats.warnings.add(variant, warning);
            }
        }
        if !case.expect.is_empty() {
            let mut rows = Vec::new();
            self.tallies.add(
                "expect",
                none,
                0.0,
                expect::measure(&case.expect, variants, &judged, &mut rows)?,
            );
            self.tables
                .push(table("Expectations", &expect::COLUMNS, rows));
        }
        if let Some(limit) = case.checks.enclosure.map(|it| it.get()) {
            let mut rows = Vec::new();
            let measure = |(variant, models): (_, &Vec<_>)| {
                enclosure::measure(variant, models, limit, &mut rows, self.caveats)
            };
            let results = Vec::from_iter(variants.iter().zip(self.models).map(measure));
            self.tallies.add(
                "enclosure",
                Limit::AtMost(limit),
                2.0 * case.tolerance().shown(Aspect::Position),
                results,
            );
            self.tables.push(table(
                "Capsules and their shapes",
                &enclosure::COLUMNS,
                rows,
            ));
        }
        if let Some(sampling) = case.checks.srdf() {
            let measure = |(variant, bodies): (_, &&Bodies)| {
                srdf::measure(variant, variants, bodies, sampling, self.caveats)
            };
            let results: Vec<_> = variants
                .iter()
                .zip(&judged)
                .map(measure)
                .collect::<Result<_>>()?;
            self.tallies.add("srdf", none, 0.0, results);
        }
        Ok(())
    }

    fn of_joints_and_masses(&mut self) {
        let (case, variants, none) = (self.case, self.variants, Limit::AtMost(0.0));
        let poses = variants.iter().map(joints::within_limits);
        if case.checks.joint_limits {
            self.tallies.add(
                "joint_limits",
                none,
                case.tolerance().shown(Aspect::Orientation),
                poses,
            );
            variants.iter().for_each(|it| self.caveats.of_limits(it));
        } else if case.poses.is_some() {
            for (variant, outside) in variants
                .iter()
                .zip(poses)
                .filter_map(|(a, b)| Some((a, b.filter(|it| !it.passed)?)))
            {
                let warning = format!(
                    "{}; the check `joint_limits: true` would fail on that",
                    outside.message
                );
                self.caveats.warnings.add(variant, warning);
            }
        }
        if case.checks.limit_agreement {
            let results = Vec::from_iter(
                variants
                    .iter()
                    .map(|it| joints::agreement(case, it, self.caveats)),
            );
            self.tallies.add("limit_agreement", none, 0.0, results);
        }
        if case.checks.inertia {
            let results =
                Vec::from_iter(variants.iter().map(|it| inertia::measure(it, self.caveats)));
            self.tallies.add("inertia", none, 0.0, results);
        }
    }
}
