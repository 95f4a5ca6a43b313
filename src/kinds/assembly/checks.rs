//! Which checks run: a modular robot's frames, clearances, rules and labels, variant by variant.

use super::audit::Audit;
use super::bodies::Bodies;
use super::caveats::Caveats;
use super::clearance::Proximity;
use super::comparison::Comparison;
use super::coverage::Coverage;
use super::figure::{self, Stage};
use super::keys::Assembly;
use super::labels::Labels;
use super::load::LoadedAssembly;
use super::model::Variant;
use super::rules::Rules;
use super::swept::Sweeps;
use super::tally::{Limit, MAX_DETAILED, Tallies};
use super::wording::table;
use super::{agreement, clearance, coverage, frames, golden, labels, names, rules, swept, tally};
use crate::base::formula::Condition;
use crate::base::problem::{KeyPath, Problem, Result};

use crate::findings::{Draw, Findings, Table};
use crate::robot::kinematics::{Aspect, Tolerance};

pub fn run(
    case: &Assembly,
    loaded: &LoadedAssembly,
    draw: Draw,
) -> Result<(Findings, Vec<golden::Row>)> {
    let variants = loaded.variants.as_slice();
    let bodies_of = |variant| {
        let variant: &Variant = variant;
        (0..variant.models.len())
            .map(|model| Bodies::of(case, variant, model))
            .collect()
    };
    let models: Vec<Vec<Bodies>> = variants.iter().map(bodies_of).collect::<Result<_>>()?;
    names::check(case, variants, &models)?;
    let proximity = |(index, variant): (usize, _)| {
        let variant: &Variant = variant;
        Proximity::new(
            variant,
            &models[index][variant.collision_index()],
            loaded.labels.get(index),
        )
    };
    let proximities: Vec<_> = variants.iter().enumerate().map(proximity).collect();
    let mut checks = VariantChecks {
        case,
        variants,
        models: &models,
        proximities: &proximities,
        tallies: Tallies::default(),
        caveats: Caveats::default(),
        findings: Findings::default(),
    };
    checks.caveats.of_variants(variants);
    let comparisons = checks.frames()?;
    checks.clearances()?;
    checks.agreement();
    checks.rules_and_coverage()?;
    checks.labels(&loaded.labels);
    let audit = Audit {
        case,
        variants,
        models: &models,
        caveats: &mut checks.caveats,
        tallies: &mut checks.tallies,
        tables: &mut checks.findings.tables,
    };
    audit.run()?;
    if draw == Draw::Figures {
        checks.draw(&comparisons);
    }
    Ok((checks.finish()?, golden::rows(variants, &models)))
}

/// For `variants` that have nothing but link poses.
pub fn frames_alone(case: &Assembly, variants: &[Variant]) -> Result<Findings> {
    let mut checks = VariantChecks {
        case,
        variants,
        models: &[],
        proximities: &[],
        tallies: Tallies::default(),
        caveats: Caveats::default(),
        findings: Findings::default(),
    };
    checks.frames()?;
    checks.finish()
}

/// Every list here has an entry for each variant.
struct VariantChecks<'a> {
    case: &'a Assembly,
    variants: &'a [Variant],
    models: &'a [Vec<Bodies<'a>>],
    proximities: &'a [Proximity<'a>],
    tallies: Tallies,
    caveats: Caveats,
    findings: Findings,
}

impl<'a> VariantChecks<'a> {
    fn show(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.findings.tables.push(table);
        }
    }

    /// Both ends of a distance may each move by the snapshot's tolerance.
    fn noise(&self, aspect: Aspect) -> f64 {
        2.0 * self.case.tolerance().shown(aspect)
    }

    /// A few variants to go into: those that fail so far, or else the first.
    fn detailed(&self) -> Vec<usize> {
        let fails = |index: usize| {
            self.tallies
                .0
                .iter()
                .any(|it| it.results[index].as_ref().is_some_and(|it| !it.passed))
        };
        let mut order: Vec<_> = (0..self.variants.len()).collect();
        order.sort_by_key(|&index| !fails(index));
        order.truncate(MAX_DETAILED);
        order.sort_unstable();
        order
    }

    fn frames(&mut self) -> Result<Vec<Vec<Comparison<'a>>>> {
        let (checks, aligns) = (&self.case.checks, self.case.align_bases);
        let mm = checks.frame_position.map(|it| it.get());
        let rad = checks.frame_orientation.map(|it| it.get());
        let limit = Tolerance {
            mm: mm.unwrap_or(f64::INFINITY),
            rad: rad.unwrap_or(f64::INFINITY),
        };
        let mut all = Vec::new();
        for variant in self.variants {
            let others = variant.models[1..].iter().filter(|_| mm.or(rad).is_some());
            let comparisons = others.map(|other| Comparison::new(variant, other, limit, aligns));
            let comparisons = comparisons.collect::<Result<Vec<_>>>()?;
            self.caveats.of_frames(variant, &comparisons);
            all.push(comparisons);
        }
        for (name, aspect, given) in [
            ("frame_position", Aspect::Position, mm),
            ("frame_orientation", Aspect::Orientation, rad),
        ] {
            if given.is_some() {
                let results = all.iter().map(|it| frames::measure(it, aspect));
                let limit = Limit::AtMost(limit.shown(aspect));
                self.tallies.add(name, limit, self.noise(aspect), results);
            }
        }
        for comparison in self.detailed().into_iter().flat_map(|index| &all[index]) {
            self.show(frames::listing(comparison));
        }
        Ok(all)
    }

    fn clearances(&mut self) -> Result<()> {
        let (case, proximities) = (self.case, self.proximities);
        for (proximity, models) in proximities.iter().zip(self.models) {
            self.caveats.of_clearance(case, proximity, models);
        }
        if let Some(limit) = case.checks.clearance_mm() {
            let results = proximities.iter().map(|proximity| proximity.measure(limit));
            self.tallies.add(
                "clearance",
                Limit::AtLeast(limit),
                self.noise(Aspect::Position),
                results,
            );
        }
        if case.checks.measure_volume() {
            self.show(clearance::nearest_pairs(proximities));
        }
        for names in &case.side_by_side {
            self.show(clearance::side_by_side(
                proximities,
                names.each_ref().map(|it| it.as_str()),
            ));
        }
        if case.side_by_side.is_empty() {
            self.show(clearance::side_by_side(
                proximities,
                ["command", "feedback"],
            ));
        }
        let Some(limit) = case.checks.swept_clearance.as_ref().map(|it| it.value.0) else {
            return Ok(());
        };
        let sweeps = proximities
            .iter()
            .map(|proximity| Sweeps::new(proximity, limit));
        let sweeps = sweeps.collect::<Result<Vec<_>>>()?;
        let noise = self.noise(Aspect::Position) + swept::PRECISION;
        self.tallies.add(
            "swept_clearance",
            Limit::AtLeast(limit),
            noise,
            sweeps.iter().map(Sweeps::measure),
        );
        self.show(table(
            "Motions",
            &swept::COLUMNS,
            sweeps.iter().flat_map(Sweeps::rows).collect(),
        ));
        Ok(())
    }

    fn agreement(&mut self) {
        // Every gap between meshes in every pose is too much work for a table that nobody asked for.
        if self.case.is_exact() && self.case.checks.clearance_agreement.is_none() {
            return;
        }
        let found = self.variants.iter().zip(self.models);
        let found: Vec<_> = found
            .map(|(variant, models)| agreement::compare(variant, models))
            .collect();
        let limit = self.case.checks.clearance_agreement.map(|it| it.get());
        if let Some(limit) = limit {
            for (variant, models) in self.variants.iter().zip(self.models) {
                self.caveats.of_agreement(variant, models);
            }
            let results = found.iter().map(|found| agreement::measure(found, limit));
            // Each of the two gaps has its own.
            let noise = 2.0 * self.noise(Aspect::Position);
            self.tallies
                .add("clearance_agreement", Limit::AtMost(limit), noise, results);
        }
        self.show(agreement::listing(
            self.variants,
            &found,
            limit.unwrap_or(agreement::NOTABLE),
        ));
    }

    fn rules_and_coverage(&mut self) -> Result<()> {
        let (case, variants) = (self.case, self.variants);
        let rules = Rules::parse(&case.rules, variants)?;
        if !rules.list.is_empty() {
            let mut rows = Vec::new();
            let results = variants
                .iter()
                .map(|variant| rules.measure(variant, &mut rows));
            self.tallies
                .add("rules", Limit::AtLeast(0.0), Condition::PRECISION, results);
            self.show(table("Rules", &rules::COLUMNS, rows));
        }
        for variant in variants {
            for (rule, _) in rules
                .list
                .iter()
                .filter(|it| !rules.applies(&it.1, variant))
            {
                let remark = format!("rule `{}`, where one of its joints is absent", *rule.name);
                self.caveats.not_verified.add(variant, remark);
            }
        }
        if !case.checks.measure_volume() {
            return Ok(());
        }
        let all: Vec<_> = self
            .proximities
            .iter()
            .map(|it| Coverage::of(it.variant, it.bodies, &rules))
            .collect();
        if case.checks.coverage {
            self.tallies.add(
                "coverage",
                Limit::AtMost(0.0),
                0.0,
                all.iter().map(Coverage::measure),
            );
        }
        self.show(coverage::listing(variants, &all));
        self.findings.not_verified.extend(coverage::remarks(&all));
        Ok(())
    }

    fn labels(&mut self, tables: &[Labels]) {
        if tables.is_empty() {
            return;
        }
        let results = labels::measure(self.variants, tables, self.models);
        self.tallies.add("labels", Limit::AtMost(0.0), 0.0, results);
        for (variant, labels) in self.variants.iter().zip(tables) {
            self.caveats.of_labels(variant, labels);
        }
        self.caveats.of_slots(self.variants, tables);
    }

    fn draw(&mut self, comparisons: &[Vec<Comparison>]) {
        let stage = |index: usize| Stage {
            variant: &self.variants[index],
            models: &self.models[index],
            comparisons: &comparisons[index],
        };
        let stages = Vec::from_iter((0..self.variants.len()).map(stage));
        self.findings.figures = figure::all(&stages, &self.tallies.0);
    }

    fn finish(self) -> Result<Findings> {
        let (mut findings, variants) = (self.findings, self.variants);
        let mut not_verified: Vec<_> = self.caveats.not_verified.lines(variants.len()).collect();
        for tally in &self.tallies.0 {
            findings.checks.push(
                tally
                    .check(variants)
                    .ok_or_else(|| nothing_measured(tally.name, self.case, self.proximities))?,
            );
            not_verified.extend(tally.passed_over(variants));
        }
        findings.not_verified.splice(0..0, not_verified);
        findings
            .warnings
            .extend(self.caveats.warnings.lines(variants.len()));
        if variants.len() > 1 && !self.tallies.0.is_empty() {
            findings
                .tables
                .insert(0, tally::overview(variants, &self.tallies.0));
        }
        Ok(findings)
    }
}

fn nothing_measured(check: &str, case: &Assembly, proximities: &[Proximity]) -> Problem {
    let assembly = KeyPath::default().key("assembly");
    let in_checks = assembly.key("checks").key(check);
    let (key, needed) = match check {
        "labels" => (
            assembly.key(check),
            "a row that names a joint of a robot in `models`",
        ),
        "clearance_agreement" => (in_checks, "two models with capsules on the same two links"),
        "enclosure" => (
            in_checks,
            "a link with a capsule, and with a mesh, a box or a visual",
        ),
        "joint_limits" => (in_checks, "a joint that has limits"),
        "limit_agreement" => (in_checks, "two models with limits for one joint"),
        "inertia" => (in_checks, "a URDF with an `<inertial>`"),
        "srdf" => (in_checks, "a model with joints"),
        _ if proximities
            .iter()
            .flat_map(|it| &it.bodies.unused)
            .any(|it| it.needs_exact) =>
        {
            (
                in_checks,
                "`bodies: exact`, without which meshes and boxes are not read",
            )
        }
        _ if case.is_exact() => (
            in_checks,
            "two bodies that a joint moves against each other, and that are not excluded",
        ),
        _ => (
            in_checks,
            "two capsules on different links that are not excluded",
        ),
    };
    let problem = Problem::new(format!("`{check}` has nothing to measure"));
    problem.help(format!("it needs {needed}")).at_key(&key)
}
