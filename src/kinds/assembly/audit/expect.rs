//! `expect`: gaps and joints, against what the user's software recorded or an operator saw.

use super::fault::{Fault, counting};
use crate::base::problem::{Problem, Result};
use crate::base::text::counted;
use crate::base::yaml::At;
use crate::case::bodies::PairOfNames;
use crate::findings::bodies::{amount, gap_between};
use crate::kinds::assembly::bodies::Bodies;
use crate::kinds::assembly::keys::{Expectation, Expected};
use crate::kinds::assembly::model::Variant;
use crate::kinds::assembly::poses::PoseIndex;
use crate::kinds::assembly::tally::{Scene, VariantResult};
use crate::kinds::assembly::wording::Cell;
use crate::robot::collision::body;
use crate::robot::collision::pair::{self, Pair};

pub const COLUMNS: [&str; 3] = ["what", "expected", "found"];

/// One expectation, in one variant.
struct Finding {
    what: String,
    expected: String,
    found: String,
    holds: bool,
    scene: Option<Scene>,
}

/// `judged` has the bodies of each variant's collision model.
pub fn measure(
    all: &[At<Expectation>],
    variants: &[Variant],
    judged: &[&Bodies],
    rows: &mut Vec<Vec<Cell>>,
) -> Result<Vec<Option<VariantResult>>> {
    let mut findings = Vec::from_iter(variants.iter().map(|_| Vec::new()));
    let indices = Vec::from_iter(variants.iter().map(|it| PoseIndex::new(&it.poses)));
    for keys in all {
        if let Some(name) = keys
            .variant
            .as_ref()
            .filter(|name| variants.iter().all(|it| it.name != name.value))
        {
            return Err(
                Problem::unknown("variant", name, variants.iter().map(|it| &it.name))
                    .at_key(&name.key),
            );
        }
        let mut is_used = false;
        for (index, variant) in variants.iter().enumerate() {
            if keys
                .variant
                .as_ref()
                .is_some_and(|it| it.value != variant.name)
            {
                continue;
            }
            let pose = || match (&keys.pose, variant.poses.len()) {
                (Some(name), _) => indices[index].find_at(name),
                (None, 1) => Ok(0),
                (None, _) => Err(keys.problem("there are several poses, so this needs a `pose`")),
            };
            let finding = match keys.expected()? {
                Expected::Gap(names) => gap(keys, names, (variant, pose()?), judged[index], false),
                Expected::Nearest(names) => {
                    gap(keys, names, (variant, pose()?), judged[index], true)
                }
                Expected::Moves { joint, link } => moves(variant, joint, link),
            };
            is_used |= finding.is_some();
            findings[index].extend(finding);
        }
        if !is_used {
            let help = match keys.expected()? {
                Expected::Moves { .. } => {
                    "a model with joints must have both the joint and the link"
                }
                _ => {
                    "each name must have a body, on different links; boxes and meshes need `bodies: exact`"
                }
            };
            return Err(keys
                .problem("this expectation has nothing to measure")
                .help(help));
        }
    }
    let result = |(variant, mut findings): (&Variant, Vec<Finding>)| {
        findings.sort_by_key(|it| it.holds);
        rows.extend(findings.iter().map(|it| {
            let found = if it.holds { Cell::Plain } else { Cell::Failing }(it.found.clone());
            vec![
                variant.place(&it.what).into(),
                it.expected.clone().into(),
                found,
            ]
        }));
        let fault = |it: &Finding| Fault {
            place: it.what.clone(),
            message: format!("{}: expected {}, but {}", it.what, it.expected, it.found),
        };
        let faults = findings.iter().filter(|it| !it.holds).map(fault).collect();
        let scope = format!("{} met", counted(findings.len(), "expectation"));
        Some(VariantResult {
            scene: findings
                .first()
                .filter(|it| !it.holds)
                .and_then(|it| it.scene.clone()),
            ..counting(faults, scope)
        })
        .filter(|_| !findings.is_empty())
    };
    Ok(variants.iter().zip(findings).map(result).collect())
}

fn gap(
    keys: &Expectation,
    names: &PairOfNames,
    (variant, pose): (&Variant, usize),
    bodies: &Bodies,
    is_nearest: bool,
) -> Option<Finding> {
    let poses = bodies.model.link_poses(pose);
    let mut named = Vec::from_iter(
        body::pairs(&bodies.list).filter(|it| bodies.is_pair(it.map(|it| bodies.party(it)), names)),
    );
    let checked = |pair: &[usize; 2]| bodies.pairs.binary_search(pair).ok();
    if is_nearest && named.iter().any(|it| checked(it).is_some()) {
        named.retain(|it| checked(it).is_some());
    }
    let measured = |pair: &[usize; 2]| match checked(pair) {
        Some(index) if is_nearest => bodies.measured[index].clone(),
        _ => bodies.whole(*pair),
    };
    let pairs: Vec<Pair> = named.iter().map(measured).collect();
    let (own, gap) = pair::nearest(&pairs, poses, f64::INFINITY)?;
    let ([a, b], within) = (names.each_ref().map(|it| it.as_str()), keys.within_mm());
    let mut finding = Finding {
        what: format!("{a} – {b} in pose {}", variant.poses[pose].name),
        expected: Vec::from_iter(
            [
                is_nearest.then(|| "the nearest pair".to_owned()),
                keys.clearance
                    .map(|it| format!("{} ± {}", amount(it.0, ""), amount(within, "mm"))),
            ]
            .into_iter()
            .flatten(),
        )
        .join(", at "),
        found: gap_between(
            named[own].map(|it| bodies.list[it].name.as_str()),
            &pairs[own],
            &gap,
            gap.mm,
        ),
        holds: keys
            .clearance
            .is_none_or(|it| (gap.mm - it.0).abs() <= within + 1e-9),
        scene: checked(&named[own]).map(|pair| Scene::Gap { pose, pair }),
    };
    let nearest = is_nearest
        .then(|| pair::nearest(&bodies.measured, poses, gap.mm - within))
        .flatten();
    if let Some((pair, nearer)) = nearest {
        let nearer = gap_between(
            bodies.names(pair),
            &bodies.measured[pair],
            &nearer,
            nearer.mm,
        );
        finding.found = format!("{nearer}, where {}", finding.found);
        (finding.holds, finding.scene) = (false, Some(Scene::Gap { pose, pair }));
    } else if is_nearest && named.iter().all(|it| checked(it).is_none()) {
        (finding.holds, finding.found) = (false, "the pair is excluded".to_owned());
    }
    Some(finding)
}

/// In every model that has both, `link` must hang by `joint` or by a follower of it, with no other
/// moving joint between.
fn moves(variant: &Variant, joint: &str, link: &str) -> Option<Finding> {
    let in_models = variant.mechanisms().filter_map(|(model, mechanism)| {
        let (link, _) = model.carrier(model.frame_called(link)?);
        mechanism
            .moving_joints()
            .find(|it| mechanism.is_called(&it.name, joint))?;
        let nearest = mechanism.parent_joint(link);
        let holds = nearest.is_some_and(|it| mechanism.drives(joint, it));
        let found = nearest.map_or("no joint moves it".to_owned(), |it| {
            format!("it hangs by `{}`", mechanism.names.common(&it.name))
        });
        Some((holds, variant.in_model(model, &found)))
    });
    let (holds, found) = in_models.min_by_key(|it| it.0)?;
    Some(Finding {
        what: link.to_owned(),
        expected: format!("to hang by `{joint}`"),
        found,
        holds,
        scene: None,
    })
}
