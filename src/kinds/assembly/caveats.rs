//! What an assembly case leaves open, and what in it looks like a mistake.

use std::collections::{BTreeMap, BTreeSet};

use super::bodies::{Bodies, UnusedShape};
use super::clearance::Proximity;
use super::comparison::Comparison;
use super::keys::Assembly;
use super::labels::Labels;
use super::model::Variant;
use crate::case::bodies::Ruling;
use crate::findings::bodies::{UNSHAPED, amount, listed};
use crate::robot::collision::body::{self, Origin};

#[derive(Default)]
pub struct Caveats {
    pub not_verified: Remarks,
    pub warnings: Remarks,
}

impl Caveats {
    pub fn of_variants(&mut self, variants: &[Variant]) {
        let mut is_moved = BTreeMap::new();
        for variant in variants {
            for (index, joint) in variant.joints.iter().enumerate() {
                let moves = variant.poses.iter().any(|it| it.values[index] != 0.0);
                *is_moved.entry(&joint.name).or_insert(false) |= moves;
            }
        }
        let is_alike = |[a, b]: &[Variant; 2]| {
            let mut models = a.models.iter().zip(&b.models);
            models.all(|(a, b)| a.world_from_frame == b.world_from_frame)
        };
        let are_alike = variants.len() > 1 && variants.array_windows().all(is_alike);
        for variant in variants {
            let idle = is_moved.iter().filter(|it| !it.1).map(|it| it.0);
            self.not_verified
                .list(variant, "joints that are 0 in every pose", idle);
            let mechanisms = variant.models.iter().flat_map(|it| &it.mechanism);
            let joints = mechanisms.flat_map(|it| it.robot.tree.all_joints());
            let free = joints.filter(|it| it.is_free);
            let free: BTreeSet<_> = free.map(|it| &it.name).collect();
            self.not_verified.list(
                variant,
                "floating or planar joints, which stay at their origins",
                free,
            );
            if are_alike {
                let warning =
                    "all variants are alike: does a model use `{variant}` or `{modules}`?";
                self.warnings.add(variant, warning.to_owned());
            }
        }
    }

    pub fn of_limits(&mut self, variant: &Variant) {
        let trees = variant.mechanisms().map(|it| &it.1.robot.tree);
        let followers = trees.flat_map(|tree| {
            tree.all_joints()
                .filter(|it| tree.is_follower(it) && it.limits.is_some())
        });
        let names: BTreeSet<_> = followers.map(|it| &it.name).collect();
        self.not_verified
            .list(variant, "the limits of mimic joints", names);
    }

    pub fn of_frames(&mut self, variant: &Variant, comparisons: &[Comparison]) {
        let remark = match (variant.models.len(), comparisons.len()) {
            (1, _) => "whether the model matches the hardware",
            (_, 0) => {
                "whether the models agree, since no frame check is set; nor which matches the hardware"
            }
            _ => "which model matches the hardware: agreement between models does not show that",
        };
        self.not_verified.add(variant, remark.to_owned());
        for comparison in comparisons {
            if let Some(remark) = comparison.aligned_away() {
                self.not_verified.add(variant, remark);
            }
            let [(first, only_first), (other, only_other)] = comparison.unshared();
            for (model, rival, names) in [(first, other, only_first), (other, first, only_other)] {
                let what = format!(
                    "frames that `{}` has and `{}` lacks",
                    model.name, rival.name
                );
                self.not_verified.list(variant, &what, names);
            }
            for (side, model) in [first, other].into_iter().enumerate() {
                let what = format!("joints of `{}` that move no compared frame", model.name);
                self.not_verified
                    .list(variant, &what, comparison.unseen_joints(side));
            }
        }
        for model in &variant.models {
            let Some(mechanism) = &model.mechanism else {
                continue;
            };
            let lacking = listed(
                variant
                    .joints
                    .iter()
                    .map(|it| &it.name)
                    .filter(|it| !mechanism.has_joint(it)),
            );
            if !lacking.is_empty() {
                let warning = format!(
                    "`{}` lacks joints that another model has: {lacking}",
                    model.name
                );
                self.warnings.add(variant, warning);
            }
        }
    }

    pub fn of_clearance(&mut self, case: &Assembly, proximity: &Proximity, models: &[Bodies]) {
        let (variant, bodies, checks) = (proximity.variant, proximity.bodies, &case.checks);
        let remarks: &[&str] = match (&checks.clearance, &checks.swept_clearance) {
            (None, None) => {
                return self.not_verified.add(
                    variant,
                    "clearances, since no check asks for them".to_owned(),
                );
            }
            (_, None) => &["the clearance between poses: `swept_clearance` proves that"],
            (None, _) => &["the clearance in poses that are on no motion", STRAIGHT],
            _ => &[STRAIGHT],
        };
        let surfaces = (!case.is_exact()).then_some(&SURFACES);
        for remark in surfaces.into_iter().chain(remarks) {
            self.not_verified.add(variant, (*remark).to_owned());
        }
        let unused = bodies
            .unused
            .iter()
            .map(|it| format!("{} on {}", it.what, bodies.model.frames[it.link].name));
        self.not_verified
            .list(variant, "shapes that are not used", unused);
        if let Some(mechanism) = &bodies.model.mechanism {
            let idle = mechanism.joints_moving_none(bodies.list.iter().map(|body| body.link));
            let noun = if case.is_exact() { "body" } else { "capsule" };
            self.not_verified
                .list(variant, &format!("joints that move no {noun}"), idle);
        }
        let is_cut = |pair: &usize| {
            matches!(
                bodies.ruling(bodies.pairs[*pair].map(|it| bodies.party(it))),
                Ruling::Beyond(_)
            )
        };
        let cut = (0..bodies.pairs.len())
            .filter(|_| case.exclude.iter().any(|it| it.within().is_some()))
            .filter(is_cut);
        self.not_verified.list(
            variant,
            "the region around the joint of",
            cut.map(|it| proximity.pair_name(it)),
        );
        self.not_verified.list(
            variant,
            "the gaps of capsules that are only held against their shapes",
            bodies.stand_ins.iter().map(|it| &it.name),
        );
        let cylinders = bodies
            .list
            .iter()
            .filter(|body| body.origin == Origin::Capped);
        self.not_verified.list(
            variant,
            "the flat ends of cylinders, which are capped and so longer",
            cylinders.map(|it| &it.name),
        );
        let Some(limit) = checks.clearance_mm() else {
            return;
        };
        for rival in models
            .iter()
            .filter(|it| it.model.name != bodies.model.name)
        {
            let rival = Proximity::new(variant, rival, None);
            if let Some(it) = rival
                .approaches
                .first()
                .filter(|it| rival.is_short(it, limit))
            {
                let (judged, name) = (&bodies.model.name, &rival.bodies.model.name);
                let (pair, gap) = (rival.pair_name(it.pair), amount(it.clearance, "mm"));
                self.warnings.add(
                    variant,
                    format!(
                        "`clearance` judges `{judged}`, but in `{name}` {pair} is down to {gap}"
                    ),
                );
            }
        }
    }

    /// What makes a gap other than the user may take it for.
    pub fn of_shapes(&mut self, case: &Assembly, variant: &Variant, judged: &Bodies) {
        let is_enclosed = |it: &UnusedShape| it.is_stood_for && case.checks.enclosure.is_some();
        let unused = judged
            .unused
            .iter()
            .filter(|it| it.needs_exact && !is_enclosed(it));
        let unused =
            unused.map(|it| format!("{} on {}", it.what, judged.model.frames[it.link].name));
        self.warnings
            .list(variant, "shapes that only `bodies: exact` measures", unused);
        let unshaped = judged
            .tree()
            .filter(|_| case.is_exact())
            .into_iter()
            .flat_map(|it| body::unshaped(it, &judged.list));
        self.not_verified.list(
            variant,
            UNSHAPED,
            unshaped.map(|it| &judged.model.frames[it].name),
        );
        let names = case.obstacles.iter().map(|it| &it.name.value);
        self.warnings.list(
            variant,
            "obstacles that are left out, as their link is missing",
            names.filter(|name| judged.list.iter().all(|it| it.name != **name)),
        );
        for (model, mechanism) in variant.mechanisms() {
            let astray = mechanism
                .volumes
                .astray
                .iter()
                .map(|it| variant.in_model(model, it));
            self.warnings.list(
                variant,
                "collision shapes that are far from their visuals",
                astray,
            );
        }
    }

    /// A gap that only one model measures has nothing to agree with.
    pub fn of_agreement(&mut self, variant: &Variant, models: &[Bodies]) {
        let links = |bodies: &Bodies| -> BTreeSet<String> {
            let links = bodies
                .pairs
                .iter()
                .flatten()
                .map(|&it| bodies.list[it].link);
            links
                .map(|it| bodies.model.frames[it].name.clone())
                .collect()
        };
        let all: BTreeSet<_> = models.iter().flat_map(links).collect();
        for bodies in models {
            let name = &bodies.model.name;
            let what = format!("whether the gaps agree at links where `{name}` has no capsule");
            self.not_verified
                .list(variant, &what, all.difference(&links(bodies)));
        }
    }

    pub fn of_labels(&mut self, variant: &Variant, labels: &Labels) {
        let unlabelled = labels.unlabelled(variant);
        self.not_verified
            .list(variant, "joints with no label", unlabelled);
        self.not_verified.add(
            variant,
            "whether the motors are wired as the labels say".to_owned(),
        );
    }

    /// Slots that count from 1 would drive each motor with its neighbour's value.
    pub fn of_slots(&mut self, variants: &[Variant], tables: &[Labels]) {
        let is_whole = variants
            .iter()
            .zip(tables)
            .all(|(variant, it)| it.unlabelled(variant).is_empty());
        if is_whole && tables.iter().filter_map(Labels::lowest_slot).min() == Some(1) {
            for variant in variants {
                self.warnings.add(
                    variant,
                    "no label has slot 0, but slots count from 0".to_owned(),
                );
            }
        }
    }
}

const SURFACES: &str = "gaps between real surfaces: a capsule gap is not a surface gap";
const STRAIGHT: &str = "motions other than straight lines in joint space between the poses given";

/// Remarks that hold in some of the variants, each made once.
#[derive(Default)]
pub struct Remarks(Vec<(String, Vec<String>)>);

impl Remarks {
    pub fn add(&mut self, variant: &Variant, remark: String) {
        match self.0.iter_mut().find(|it| it.0 == remark) {
            Some((_, variants)) => variants.push(variant.name.clone()),
            None => self.0.push((remark, vec![variant.name.clone()])),
        }
    }

    /// Nothing if there are no `names`.
    pub fn list(
        &mut self,
        variant: &Variant,
        what: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let names = listed(names);
        if !names.is_empty() {
            self.add(variant, format!("{what}: {names}"));
        }
    }

    pub fn lines(self, variants: usize) -> impl Iterator<Item = String> {
        self.0
            .into_iter()
            .map(move |(remark, names)| match names.len() < variants {
                true => format!("{remark} (in {})", listed(names)),
                false => remark,
            })
    }
}
