//! `rules`: conditions on joint values, in each pose and throughout each motion.

use super::keys::RuleKeys;
use super::model::{Posture, Variant};
use super::tally::{Limit, Measured};
use super::wording::{Cell, amount};
use crate::base::bisect::{Proof, blend};
use crate::base::formula::{Branch, Condition};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::robot::kinematics::JointKind;

pub const COLUMNS: [&str; 4] = ["rule", "where", "slack", "deciding branch"];
/// With no more poses than this, each has its own row.
const FEW_POSES: usize = 6;

pub struct Rules<'a> {
    /// Of every variant, followers included.
    joints: Vec<(&'a str, JointKind)>,
    pub list: Vec<(&'a RuleKeys, Condition)>,
}

impl<'a> Rules<'a> {
    pub fn parse(keys: &'a [RuleKeys], variants: &'a [Variant]) -> Result<Self> {
        let mut joints = Vec::new();
        for variant in variants {
            let driven = variant.joints.iter().map(|it| (it.name.as_str(), it.kind));
            let mechanisms = variant.collision_model().mechanism.iter();
            let all = mechanisms.flat_map(|it| {
                it.moving_joints()
                    .map(|joint| (it.names.common(&joint.name), joint.kind))
            });
            for joint in driven.chain(all) {
                if !joints.contains(&joint) {
                    joints.push(joint);
                }
            }
        }
        let named: Vec<_> = joints.iter().map(|it| (it.0, it.1.dimension())).collect();
        let mut rules = Self {
            joints,
            list: Vec::new(),
        };
        for rule in keys {
            let condition = Condition::parse(&rule.holds, &named, rule.holds.units);
            let condition = condition.map_err(|problem| problem.at_key(&rule.holds.key))?;
            if !variants
                .iter()
                .any(|variant| rules.applies(&condition, variant))
            {
                return Err(rule
                    .holds
                    .problem("no variant has all the joints of this rule"));
            }
            rules.list.push((rule, condition));
        }
        Ok(rules)
    }

    pub fn applies(&self, condition: &Condition, variant: &Variant) -> bool {
        self.values(condition, variant, &variant.postures[0])
            .is_some()
    }

    /// `None` if the variant lacks a joint that the condition names.
    fn values(
        &self,
        condition: &Condition,
        variant: &Variant,
        posture: &Posture,
    ) -> Option<Vec<f64>> {
        let mut values = vec![0.0; self.joints.len()];
        for &index in &condition.joints {
            let name = self.joints[index].0;
            values[index] = match variant.joints.iter().position(|it| it.name == name) {
                Some(driven) => posture.values[driven],
                None => {
                    let mechanism = variant.collision_model().mechanism.as_ref()?;
                    let mut joints = mechanism.moving_joints();
                    let follower = joints.find(|it| mechanism.names.common(&it.name) == name)?;
                    follower.drive.value(&mechanism.configuration(posture))
                }
            };
        }
        Some(values)
    }

    /// Adds the variant's rows to `rows`.
    pub fn measure(&self, variant: &Variant, rows: &mut Vec<Vec<Cell>>) -> Option<Measured> {
        let mut worsts = Vec::new();
        for (rule, condition) in &self.list {
            let values = variant
                .postures
                .iter()
                .map(|it| self.values(condition, variant, it));
            let Some(values) = values.collect::<Option<Vec<_>>>() else {
                continue;
            };
            let at_rest = variant
                .postures
                .iter()
                .zip(&values)
                .map(|(posture, values)| {
                    let standing = condition.deciding_branch(values);
                    (
                        format!("in pose {}", posture.name),
                        standing,
                        standing.margin >= 0.0,
                        None,
                    )
                });
            let moving = variant.motions.iter().filter_map(|&motion| {
                let [from, to] = motion.map(|posture| &values[posture]);
                let least = condition.least_along(from, to)?;
                let standing =
                    condition.deciding_branch(&blend(from, to, least.time).collect::<Vec<_>>());
                let percent = fixed(least.time * 100.0, 2);
                let place = format!("at {percent}% along {}", variant.motion_name(motion));
                let doubt = (least.proof == Proof::Undecided).then_some(least.floor);
                Some((place, standing, least.proof == Proof::Holds, doubt))
            });
            let mut shown = |found: Vec<Finding>| {
                let worst = worst_of(&found);
                let is_shown = |index: usize| found.len() <= FEW_POSES || Some(index) == worst;
                let shown = found.iter().enumerate().filter(|it| is_shown(it.0));
                rows.extend(shown.map(|(_, it)| row(variant, &rule.name, it)));
                worsts.extend(worst.map(|worst| measured(&rule.name, &found[worst])));
            };
            shown(at_rest.collect());
            shown(moving.collect());
        }
        Limit::AtLeast(0.0).worst(worsts)
    }
}

/// Where, how the rule stands there, whether it holds, and the proved floor if that is undecided.
type Finding<'a> = (String, Branch<'a>, bool, Option<f64>);

fn worst_of(found: &[Finding]) -> Option<usize> {
    let rank = |it: &Finding| (it.2, it.1.margin.max(f64::NEG_INFINITY));
    (0..found.len()).reduce(|worst, next| {
        if rank(&found[next]) < rank(&found[worst]) {
            next
        } else {
            worst
        }
    })
}

fn row(variant: &Variant, rule: &str, (place, standing, holds, doubt): &Finding) -> Vec<Cell> {
    let slack = amount(standing.slack, standing.unit);
    let slack = match (holds, doubt) {
        (true, _) => Cell::Plain(slack),
        (false, Some(_)) => Cell::Plain(slack + " UNDECIDED"),
        (false, None) => Cell::Failing(slack),
    };
    vec![
        variant.place(rule).into(),
        place.clone().into(),
        slack,
        standing.text.to_owned().into(),
    ]
}

fn measured(rule: &str, (place, standing, holds, doubt): &Finding) -> Measured {
    let (branch, slack) = (standing.text, amount(standing.slack, standing.unit));
    let message = match (holds, doubt) {
        (true, _) => format!("rule `{rule}` has the least slack, {slack} {place}, by `{branch}`"),
        (false, Some(floor)) => format!(
            "rule `{rule}` is undecided: its least slack is between {} and {slack}, which it has {place}",
            amount(*floor, standing.unit)
        ),
        _ if standing.slack.is_nan() => {
            format!("rule `{rule}` is broken {place}: `{branch}` has no value there")
        }
        _ => format!("rule `{rule}` is broken {place}: `{branch}` has a slack of {slack}"),
    };
    Measured {
        passed: *holds,
        value: standing.slack,
        unit: standing.unit,
        at: format!("{rule} {place}"),
        message,
        places: if *holds {
            Vec::new()
        } else {
            vec![rule.to_owned()]
        },
    }
}
