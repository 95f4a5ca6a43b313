//! The configurations that a case writes out or draws, and how other routes get them.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::keys::{DrawRange, Draws, JointRow};
use crate::base::problem::{Problem, Result};
use crate::base::text::counted;
use crate::base::units::{MAX_MAGNITUDE, Units};
use crate::base::yaml::{Amount, At};
use crate::case::robot::limits;
use crate::robot::kinematics::{
    Chain, ChainJoint, Configurations, JointKind, Limits, Pose, random,
};
use crate::robot::tables::{Csv, size_of};

const MAX_DRAWN_VALUES: usize = 100_000_000;

fn names(joints: &[ChainJoint]) -> Vec<&str> {
    joints.iter().map(|it| it.variable.name.as_str()).collect()
}

fn check_names<T>(
    given: &BTreeMap<String, T>,
    joints: &[ChainJoint],
    first: fn(&T) -> &Amount,
) -> Result<()> {
    let names = names(joints);
    match given.iter().find(|it| !names.contains(&it.0.as_str())) {
        Some((name, value)) => {
            Err(Problem::unknown("joint", name, names).at_key(&first(value).0.key))
        }
        None => Ok(()),
    }
}

pub fn written(rows: &[At<JointRow>], joints: &[ChainJoint]) -> Result<Configurations> {
    let mut values = Vec::new();
    for row in rows {
        let amounts: Vec<_> = match &row.value {
            JointRow::List(amounts) if amounts.len() == joints.len() => {
                amounts.iter().map(Some).collect()
            }
            JointRow::List(amounts) => {
                let (found, needed) = (
                    counted(amounts.len(), "value"),
                    counted(joints.len(), "joint"),
                );
                return Err(row
                    .problem(format!("this row has {found}, but the robot has {needed}"))
                    .note(names(joints).join(", ")));
            }
            JointRow::Map(named) => {
                check_names(named, joints, |amount| amount)?;
                joints
                    .iter()
                    .map(|joint| named.get(&joint.variable.name))
                    .collect()
            }
        };
        for (amount, joint) in amounts.into_iter().zip(joints) {
            values.push(amount.map_or(Ok(0.0), |it| it.resolve(joint.variable.kind.dimension()))?);
        }
    }
    Ok(Configurations {
        values,
        joints: joints.len(),
    })
}

pub fn drawn(draws: &Draws, joints: &[ChainJoint]) -> Result<Configurations> {
    if let Some(DrawRange::Map(named)) = &draws.range {
        check_names(named, joints, |ends| &ends[0])?;
    }
    if draws.count.value * joints.len() > MAX_DRAWN_VALUES {
        return Err(draws.count.problem(format!(
            "more than {MAX_DRAWN_VALUES} values, the limit for random joints"
        )));
    }
    let range = |ChainJoint { variable, .. }: &ChainJoint| {
        let given = match &draws.range {
            Some(DrawRange::List(ends)) => Some(&**ends),
            Some(DrawRange::Map(named)) => named.get(&variable.name),
            None => None,
        };
        let by_name = format!("`range: {{{}: [LOW, HIGH]}}`", variable.name);
        match (
            given,
            variable
                .limits
                .filter(|it| it.upper - it.lower < MAX_MAGNITUDE),
        ) {
            (Some(ends), _) => limits(ends, variable.kind).map_err(|problem| {
                match is_for_another_kind(ends, variable.kind) {
                    true => problem.help(format!(
                        "with joints of both kinds, give ranges by name: {by_name}"
                    )),
                    false => problem,
                }
            }),
            (None, Some(limits)) => Ok(limits),
            (None, None) if variable.kind == JointKind::Revolute => Ok(Limits {
                lower: -PI,
                upper: PI,
            }),
            (None, None) => Err(Problem::new(format!(
                "`{}` slides and has no limits to draw between",
                variable.name
            ))
            .help(format!("add {by_name}"))),
        }
    };
    let ranges = joints.iter().map(range).collect::<Result<Vec<_>>>()?;
    // CAD exporters write limits of 0 to 0, and one pose shows no wrong axis.
    if ranges.iter().all(|range| range.lower == range.upper) {
        return Err(Problem::new(
            "every joint's range is one value, so the draws would move nothing",
        )
        .help("give a `range`, or mend the robot's limits"));
    }
    Ok(Configurations {
        values: random::draw(draws.seed, draws.count.value, &ranges),
        joints: joints.len(),
    })
}

/// Whether the first end that a joint of `kind` cannot take has a unit of another dimension.
fn is_for_another_kind(ends: &[Amount; 2], kind: JointKind) -> bool {
    let refused = ends
        .iter()
        .find(|end| end.resolve(kind.dimension()).is_err());
    refused
        .and_then(|end| end.0.unit)
        .is_some_and(|unit| unit.dimension != kind.dimension())
}

/// The file behind `{joints}`.
pub fn csv(configurations: &Configurations, joints: &[ChainJoint], units: Units) -> String {
    let mut csv = Csv::new(&names(joints));
    for row in configurations.rows() {
        csv.row(
            row.iter()
                .zip(joints)
                .map(|(value, joint)| value / size_of(units, joint.variable.kind.dimension())),
        );
    }
    csv.0
}

/// The poses of a second robot. Its joints pair off with `joints` by name if all can, else in order.
pub fn poses_of(
    other: &Chain,
    joints: &[ChainJoint],
    configurations: &Configurations,
) -> Result<Vec<Pose>> {
    let (ours, theirs) = (names(joints), names(other.joints()));
    let by_name = theirs
        .iter()
        .map(|name| ours.iter().position(|it| it == name));
    let places: Vec<_> = by_name
        .collect::<Option<_>>()
        .unwrap_or_else(|| (0..theirs.len()).collect());
    let is_same_kind =
        |(&place, joint): (&usize, &ChainJoint)| joints[place].variable.kind == joint.variable.kind;
    if ours.len() != theirs.len() || !places.iter().zip(other.joints()).all(is_same_kind) {
        let listed = |joints: &[ChainJoint]| {
            let joints = joints
                .iter()
                .map(|it| format!("{} ({})", it.variable.name, it.variable.kind.shown_unit()));
            joints.collect::<Vec<_>>().join(", ")
        };
        return Err(Problem::new("the two robots do not have the same joints")
            .note(format!("first: {}", listed(joints)))
            .note(format!("second: {}", listed(other.joints())))
            .help("give each the `base` and `tip` that span the same part of the arm"));
    }
    let mut values = Vec::new();
    let pose = |row: &[f64]| {
        values.clear();
        values.extend(places.iter().map(|&place| row[place]));
        other.pose(&values)
    };
    Ok(configurations.rows().map(pose).collect())
}
