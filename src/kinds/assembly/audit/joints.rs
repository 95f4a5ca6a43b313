//! `joint_limits`: the poses are within the limits. `limit_agreement`: the models have the same.

use super::fault::{Fault, counting};
use crate::base::text::{counted, fixed, number};
use crate::findings::robot::joint_value;
use crate::kinds::assembly::caveats::Caveats;
use crate::kinds::assembly::keys::{Assembly, ModelKeys};
use crate::kinds::assembly::model::{Mechanism, Model, Variant};
use crate::kinds::assembly::tally::{Limit, VariantResult};
use crate::robot::kinematics::{Joint, JointKind, Rate, Tree};
use crate::robot::waypoints::ROUNDING;

/// In degrees or mm: a limit in radians often has three decimals.
const POSITION_SLACK: f64 = 0.05;
/// Of a speed or an effort.
const SHARE_SLACK: f64 = 0.001;

/// The joints of a configuration that are outside their limits: by how many degrees or mm, and in words.
pub fn excursions<'a>(
    tree: &'a Tree,
    configuration: &'a [f64],
) -> impl Iterator<Item = (&'a Joint, f64, String)> {
    tree.variables().iter().filter_map(move |variable| {
        let (joint, limits) = (
            tree.links()[variable.link].joint.as_ref()?,
            variable.limits?,
        );
        let (kind, value) = (joint.kind, joint.drive.value(configuration));
        let excess = kind.shown(limits.excess(value));
        (excess > ROUNDING).then(|| {
            let (value, lower, upper) = (
                joint_value(kind, value),
                fixed(kind.shown(limits.lower), 3),
                joint_value(kind, limits.upper),
            );
            (
                joint,
                excess,
                format!(
                    "{} is at {value}, outside its limits of {lower} to {upper}",
                    joint.name
                ),
            )
        })
    })
}

/// `None` if no joint has limits.
pub fn within_limits(variant: &Variant) -> Option<VariantResult> {
    let (mut worst, mut limited) = (Vec::new(), 0);
    for (model, mechanism) in variant.mechanisms() {
        let tree = &mechanism.robot.tree;
        limited += tree
            .variables()
            .iter()
            .filter(|it| it.limits.is_some())
            .count();
        for pose in &variant.poses {
            let (configuration, name) = (mechanism.configuration(pose), &pose.name);
            let outside = excursions(tree, &configuration).map(|(joint, excess, words)| {
                let place = format!("{} in pose {name}", variant.in_model(model, &joint.name));
                VariantResult {
                    value: excess,
                    unit: joint.kind.shown_unit(),
                    at: place.clone(),
                    message: format!("in pose `{name}`, {}", variant.in_model(model, &words)),
                    places: vec![place],
                    ..VariantResult::default()
                }
            });
            worst.extend(outside);
        }
    }
    let count = worst.len();
    let worst = Limit::AtMost(0.0).worst(worst).map(|it| match count {
        1 => it,
        _ => VariantResult {
            message: format!("{} (the worst of {count})", it.message),
            ..it
        },
    });
    worst.or((limited > 0).then(|| VariantResult {
        passed: true,
        unit: "deg",
        message: format!(
            "every joint is within its limits in {}",
            counted(variant.poses.len(), "pose")
        ),
        ..VariantResult::default()
    }))
}

pub fn agreement(
    case: &Assembly,
    variant: &Variant,
    caveats: &mut Caveats,
) -> Option<VariantResult> {
    // Other formats cannot state every limit, so to lack one says nothing there.
    let is_urdf = |model: &Model| {
        let keys = case.models.iter().find(|it| it.0 == model.name);
        keys.is_some_and(|it| matches!(&it.1.value, ModelKeys::Map(it) if it.robot.urdf.is_some()))
    };
    let models = Vec::from_iter(variant.mechanisms());
    let (mut faults, mut compared, mut unstated) = (Vec::new(), 0, Vec::new());
    for (index, &(other, theirs)) in models.iter().enumerate() {
        for joint in theirs.moving_joints() {
            let name = theirs.names.common(&joint.name);
            let twin = |&(model, ours): &(_, &'_ Mechanism)| {
                Some((
                    model,
                    limits(
                        ours.moving_joints()
                            .find(|it| ours.names.common(&it.name) == name)?,
                    ),
                ))
            };
            let earlier = Vec::from_iter(models[..index].iter().filter_map(twin));
            for (which, (what, theirs, unit)) in limits(joint).into_iter().enumerate() {
                let stating = earlier
                    .iter()
                    .find(|it| it.1[which].1.is_some() || is_urdf(it.0));
                let Some((first, ours)) =
                    stating.or(earlier.first()).map(|it| (it.0, it.1[which].1))
                else {
                    continue;
                };
                let place = format!("{what} of {name}");
                let agrees = match (ours, theirs) {
                    (None, None) => continue,
                    (Some(a), Some(b)) if which < 2 => (a - b).abs() <= POSITION_SLACK,
                    (Some(a), Some(b)) => (a - b).abs() <= SHARE_SLACK * a.max(b),
                    (None, _) if is_urdf(first) => false,
                    (_, None) if is_urdf(other) => false,
                    _ => {
                        unstated.push(place);
                        continue;
                    }
                };
                compared += 1;
                let [ours, theirs] = [ours, theirs]
                    .map(|it| it.map_or("none".to_owned(), |it| format!("{} {unit}", number(it))));
                let message = format!(
                    "the {place} is {ours} in `{}` and {theirs} in `{}`",
                    first.name, other.name
                );
                faults.extend((!agrees).then_some(Fault { place, message }));
            }
        }
    }
    caveats
        .not_verified
        .list(variant, "limits that only one model states", unstated);
    (compared > 0).then(|| {
        counting(
            faults,
            format!("the models agree on {}", counted(compared, "limit")),
        )
    })
}

/// As they are shown: the two ends, then the speed and the effort.
fn limits(joint: &Joint) -> [(&'static str, Option<f64>, &'static str); 4] {
    let kind = joint.kind;
    let shown = |value: Option<f64>| value.filter(|it| it.is_finite()).map(|it| kind.shown(it));
    [
        (
            "lower limit",
            shown(joint.limits.map(|it| it.lower)),
            kind.shown_unit(),
        ),
        (
            "upper limit",
            shown(joint.limits.map(|it| it.upper)),
            kind.shown_unit(),
        ),
        (
            "speed limit",
            shown(joint.speed_limit),
            kind.shown_rate_unit(Rate::Speed),
        ),
        (
            "effort limit",
            joint.effort_limit.filter(|it| it.is_finite()),
            if kind == JointKind::Prismatic {
                "N"
            } else {
                "N·m"
            },
        ),
    ]
}
