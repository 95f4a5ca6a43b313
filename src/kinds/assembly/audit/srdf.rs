//! `srdf`: its names exist, its named poses are clear, and the pairs that it says never meet do not.

use std::f64::consts::PI;

use super::fault::{Fault, counting};
use super::joints::excursions;
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::bodies::{gap_between, listed};
use crate::findings::robot::joint_value;
use crate::kinds::assembly::bodies::Bodies;
use crate::kinds::assembly::caveats::Caveats;
use crate::kinds::assembly::keys::Sampling;
use crate::kinds::assembly::model::Variant;
use crate::kinds::assembly::tally::VariantResult;
use crate::robot::collision::body::{self, Origin};
use crate::robot::collision::pair::{self, Gap, Pair, TOUCH};
use crate::robot::description::srdf::{Mention, State};
use crate::robot::kinematics::{JointKind, Limits, Pose, Tree, random};

/// Two links that are said never to meet, with each two of their bodies.
type Never<'a> = (&'a [String; 2], Vec<Pair>);

/// The names that the judged model lacks in every variant that shares this SRDF.
pub fn stale<'a>(variant: &'a Variant, all: &[Variant]) -> Vec<&'a Mention> {
    let sharing = || {
        all.iter()
            .filter(|it| it.srdf == variant.srdf)
            .map(Variant::collision_model)
    };
    let has_joint = |name: &str| {
        sharing().any(|model| {
            model.mechanism.as_ref().is_none_or(|it| {
                let mut joints = it.robot.tree.all_joints();
                joints.any(|joint| joint.name == name || it.names.common(&joint.name) == name)
            })
        })
    };
    variant.srdf.stale(
        |name| sharing().any(|it| it.frame_called(name).is_some()),
        has_joint,
    )
}

pub fn measure(
    variant: &Variant,
    all: &[Variant],
    bodies: &Bodies,
    sampling: Sampling,
    caveats: &mut Caveats,
) -> Result<Option<VariantResult>> {
    let Some(tree) = bodies.tree() else {
        return Ok(None);
    };
    let unknown = |it: &Mention| Fault {
        place: format!("{} {}", it.sort, it.name),
        message: format!(
            "line {} names the {} `{}`, which the robot lacks",
            it.line, it.sort, it.name
        ),
    };
    let mut faults = Vec::from_iter(stale(variant, all).into_iter().map(unknown));
    for state in &variant.srdf.states {
        faults.extend(named_pose(state, tree, bodies)?);
    }
    if bodies.pairs.is_empty() {
        caveats.not_verified.list(
            variant,
            "whether named poses are clear, as no two bodies are checked",
            variant.srdf.states.iter().map(|it| &it.name),
        );
    }
    let (mut never, mut bare) = (Vec::new(), Vec::new());
    for disabled in variant.srdf.disabled.iter().filter(|it| {
        it.reason
            .as_ref()
            .is_some_and(|it| it.eq_ignore_ascii_case("never"))
    }) {
        let [Some(a), Some(b)] = disabled
            .links
            .each_ref()
            .map(|it| bodies.model.frame_called(it))
        else {
            continue;
        };
        if body::are_rigid(tree, [a, b]) {
            continue;
        }
        let on = |link| {
            (0..bodies.list.len()).filter(move |&it| {
                bodies.list[it].link == link && bodies.list[it].origin != Origin::Obstacle
            })
        };
        let pairs = Vec::from_iter(
            on(a).flat_map(|first| on(b).map(move |second| bodies.whole([first, second]))),
        );
        match pairs.is_empty() {
            true => bare.push(disabled.links.join(" – ")),
            false => never.push((&disabled.links, pairs)),
        }
    }
    caveats
        .not_verified
        .list(variant, "\"Never\" pairs with no two bodies", bare);
    faults.extend(meetings(tree, &never, sampling));
    let (pairs, poses) = (
        counted(never.len(), "\"Never\" pair"),
        counted(sampling.count, "random pose"),
    );
    if !never.is_empty() {
        let remark = format!(
            "that {pairs} never meet: {poses} with seed {} are a sample, and no proof",
            sampling.seed
        );
        caveats.not_verified.add(variant, remark);
    }
    let named = counted(variant.srdf.states.len(), "named pose");
    Ok(Some(counting(
        faults,
        format!(
            "every name exists, and there is no contact in {named}, nor of {pairs} in {poses}, which is no proof"
        ),
    )))
}

fn link_poses(tree: &Tree, configuration: &[f64]) -> Vec<Pose> {
    let mut poses = Vec::new();
    tree.link_poses(configuration, &mut poses);
    poses
}

/// As in MoveIt, a joint that it does not name is at zero, or else half way between its limits.
fn named_pose(state: &State, tree: &Tree, bodies: &Bodies) -> Result<Vec<Fault>> {
    let rest = |limits: Limits| {
        if (limits.lower..=limits.upper).contains(&0.0) {
            0.0
        } else {
            limits.lower.midpoint(limits.upper)
        }
    };
    let mut configuration = Vec::from_iter(
        tree.variables()
            .iter()
            .map(|it| it.limits.map_or(0.0, rest)),
    );
    let is_called = |own: &str, name: &str| {
        bodies
            .model
            .mechanism
            .as_ref()
            .is_some_and(|it| it.is_called(own, name))
    };
    let find = |name: &str| {
        tree.variable_index(name).or_else(|| {
            tree.variables()
                .iter()
                .position(|it| is_called(&it.name, name))
        })
    };
    for (variable, value) in state.values(tree, find)? {
        configuration[variable] = value;
    }
    let configuration = tree.configuration_for(configuration);
    let mut causes = Vec::from_iter(excursions(tree, &configuration).map(|it| it.2));
    let is_met = |(index, gap): &(usize, Gap)| gap.mm < bodies.measured[*index].least_allowed(0.0);
    if let Some((index, gap)) =
        pair::nearest(&bodies.measured, &link_poses(tree, &configuration), TOUCH).filter(is_met)
    {
        causes.push(gap_between(
            bodies.names(index),
            &bodies.measured[index],
            &gap,
            gap.mm,
        ));
    }
    let fault = |cause| Fault {
        place: format!("pose {}", state.name),
        message: format!("in the pose `{}` of `{}`, {cause}", state.name, state.group),
    };
    Ok(causes.into_iter().map(fault).collect())
}

fn meetings(tree: &Tree, never: &[Never], Sampling { seed, count }: Sampling) -> Vec<Fault> {
    let range = |limits: Option<Limits>, kind| {
        let reach = if kind == JointKind::Revolute { PI } else { 0.0 };
        let limits = limits.filter(|it| (it.upper - it.lower).is_finite());
        limits.unwrap_or(Limits {
            lower: -reach,
            upper: reach,
        })
    };
    let ranges = Vec::from_iter(tree.variables().iter().map(|it| range(it.limits, it.kind)));
    let values = random::draw(seed, if never.is_empty() { 0 } else { count }, &ranges);
    let mut met = vec![(0, None); never.len()];
    for configuration in values.chunks_exact(ranges.len().max(1)) {
        let poses = link_poses(tree, &tree.configuration_for(configuration.to_vec()));
        for ((_, pairs), (times, first)) in never.iter().zip(&mut met) {
            if pairs
                .iter()
                .any(|it| it.gap_below(&poses, it.least_allowed(0.0)).is_some())
            {
                *times += 1;
                first.get_or_insert(configuration);
            }
        }
    }
    let fault = |(([a, b], pairs), (times, first)): (&Never, (usize, Option<&[f64]>))| {
        let (first, [from, to]) = (first?, pairs[0].links);
        let joints = tree
            .variables_moving(from, &[to])
            .into_iter()
            .map(|it| (&tree.variables()[it], first[it]));
        let joints =
            listed(joints.map(|(joint, value)| {
                format!("{} {}", joint.name, joint_value(joint.kind, value))
            }));
        Some(Fault {
            place: format!("{a} – {b}"),
            message: format!(
                "`{a}` and `{b}` are marked \"Never\", but meet in {times} of {count} random poses, as at {joints}"
            ),
        })
    };
    never.iter().zip(met).filter_map(fault).collect()
}
