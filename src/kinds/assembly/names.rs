//! A name that a variant lacks is passed over there. One that no variant has is a mistake.

use std::collections::BTreeSet;

use super::bodies::Bodies;
use super::keys::{Assembly, Expected, Poses};
use super::model::{Driven, Model, Variant};
use super::poses::PoseIndex;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::At;
use crate::case::bodies::{ANY, TOOL};
use crate::findings::bodies::listed;

type Known<'a> = BTreeSet<&'a str>;

fn expect(what: &str, name: &str, known: &Known, key: &KeyPath) -> Result<()> {
    match known.contains(name) {
        true => Ok(()),
        false => Err(Problem::unknown(what, name, known).at_key(key)),
    }
}

fn links<'a>(models: impl Iterator<Item = &'a Model>) -> Known<'a> {
    let frames = models.flat_map(|model| &model.frames);
    frames
        .flat_map(|it| [it.name.as_str(), &it.own_name])
        .collect()
}

pub fn check(case: &Assembly, variants: &[Variant], models: &[Vec<Bodies>]) -> Result<()> {
    check_maps(case, variants)?;
    check_poses(case, variants)?;
    for capsule in &case.capsules {
        let carriers = match &capsule.models {
            Some(names) => names.iter().map(|name| name.as_str()).collect(),
            None => vec![variants[0].collision_model().name.as_str()],
        };
        for carrier in carriers {
            let models = variants.iter().flat_map(|variant| &variant.models);
            let known = links(models.filter(|model| model.name == carrier));
            expect("link", &capsule.link, &known, &capsule.link.key)?;
            if case.checks.measure_volume() {
                let check = |variant| check_carrier(variant, carrier, &capsule.link);
                variants.iter().try_for_each(check)?;
            }
        }
    }
    let carriers = links(variants.iter().map(Variant::collision_model));
    for link in case
        .obstacles
        .iter()
        .flat_map(|it| &it.link)
        .filter(|it| it.value != TOOL)
    {
        expect("link", link, &carriers, &link.key)?;
    }
    if case.checks.measure_volume() {
        variants.iter().try_for_each(check_posed)?;
    }
    let mut known = links(variants.iter().flat_map(|variant| &variant.models));
    known.extend(
        models
            .iter()
            .flatten()
            .flat_map(|it| &it.list)
            .map(|it| it.name.as_str()),
    );
    let unused = models.iter().flatten().flat_map(|it| &it.unused);
    known.extend(unused.map(|it| it.name.as_str()));
    let mut expected = Vec::new();
    for expectation in &case.expect {
        match expectation.expected()? {
            Expected::Gap(pair) | Expected::Nearest(pair) => expected.push(pair),
            Expected::Moves { joint, link } => {
                let mechanisms = variants.iter().flat_map(Variant::mechanisms).map(|it| it.1);
                let joints = mechanisms.flat_map(|it| {
                    it.moving_joints()
                        .flat_map(|joint| [&joint.name, it.names.common(&joint.name)])
                });
                expect("joint", joint, &joints.collect(), &joint.key)?;
                expect(
                    "link",
                    link,
                    &links(variants.iter().flat_map(|it| &it.models)),
                    &link.key,
                )?;
            }
        }
    }
    let covered = case.rules.iter().flat_map(|rule| &rule.covers);
    let named = case
        .exclude
        .iter()
        .map(|it| it.pair())
        .chain(covered)
        .chain(expected)
        .flatten();
    for name in named.filter(|name| name.value != ANY) {
        expect(
            if case.is_exact() {
                "body or link"
            } else {
                "capsule or link"
            },
            name,
            &known,
            &name.key,
        )?;
    }
    Ok(())
}

/// A link that the variant has, but that one model has lost, would take its capsule with it.
fn check_carrier(variant: &Variant, carrier: &str, link: &At<String>) -> Result<()> {
    let having = variant.models.iter();
    let having: Vec<_> = having
        .filter(|it| it.frame_called(link).is_some())
        .collect();
    match having.first() {
        Some(other) if having.iter().all(|it| it.name != carrier) => {
            let (name, other) = (&link.value, &other.name);
            let message =
                format!("`{carrier}` has no link `{name}` for this capsule, though `{other}` has");
            Err(link.problem(variant.place(&message)))
        }
        _ => Ok(()),
    }
}

/// Poses that move a joint under another model's name would leave the judged model at rest.
fn check_posed(variant: &Variant) -> Result<()> {
    let judged = variant.collision_model();
    let Some(mechanism) = &judged.mechanism else {
        return Ok(());
    };
    let mechanisms = || variant.models.iter().flat_map(|it| &it.mechanism);
    let (mut missed, mut resting) = (Vec::new(), Vec::new());
    for (index, Driven { name, .. }) in variant.joints.iter().enumerate() {
        let is_moved = variant.poses.iter().any(|it| it.values[index] != 0.0);
        let owners = mechanisms().filter(|it| it.has_joint(name)).count();
        match (mechanism.has_joint(name), is_moved) {
            (false, true) => missed.push(name),
            (true, false) if owners == 1 => resting.push(name),
            _ => {}
        }
    }
    if missed.is_empty() || resting.is_empty() {
        return Ok(());
    }
    let (name, missed, resting) = (&judged.name, listed(missed), listed(resting));
    let message = format!("the poses move joints that `{name}` lacks: {missed}");
    Err(Problem::new(variant.place(&message))
        .note(format!(
            "clearances are judged on it, and no pose moves its own {resting}"
        ))
        .help("map its joints to those of the poses with `names`"))
}

fn check_maps(case: &Assembly, variants: &[Variant]) -> Result<()> {
    for (index, (_, keys)) in case.models.iter().enumerate() {
        let models = || variants.iter().map(|variant| &variant.models[index]);
        let mut known = links(models());
        let mechanisms = models().flat_map(|model| &model.mechanism);
        known.extend(
            mechanisms
                .flat_map(|it| it.moving_joints())
                .map(|it| it.name.as_str()),
        );
        // A table of link poses does not show its own names for the joints.
        let is_recorded = models().all(|model| model.mechanism.is_none());
        let is_joint = |name: &str| {
            variants
                .iter()
                .flat_map(|it| &it.joints)
                .any(|it| it.name == name)
        };
        for (own, common) in keys
            .names()
            .iter()
            .filter(|it| !(is_recorded && is_joint(it.1)))
        {
            expect("link or joint", own, &known, &common.key)?;
        }
    }
    Ok(())
}

fn check_poses(case: &Assembly, variants: &[Variant]) -> Result<()> {
    for variant in variants {
        let index = PoseIndex::new(&variant.poses);
        for name in case.side_by_side.iter().flatten() {
            index.find_at(name)?;
        }
    }
    let Some(Poses::Map(poses)) = case.poses.as_deref() else {
        return Ok(());
    };
    let joints = variants.iter().flat_map(|variant| &variant.joints);
    let known: Known = joints.map(|joint| joint.name.as_str()).collect();
    let models = variants.iter().flat_map(|variant| &variant.models);
    let mechanisms: Vec<_> = models.flat_map(|model| &model.mechanism).collect();
    let mut named = poses.named.iter().flat_map(|pose| &pose.1);
    let Some((name, amount)) = named.find(|it| !known.contains(it.0.as_str())) else {
        return Ok(());
    };
    match mechanisms.iter().any(|it| it.has_joint(name)) {
        true => Err(amount.0.problem(format!(
            "joint `{name}` follows another, so it takes no value"
        ))),
        false => expect("joint", name, &known, &amount.0.key),
    }
}
