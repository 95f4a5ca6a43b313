//! `rules`: conditions on joint values, in each pose and throughout each motion.

use super::keys::RuleKeys;
use super::model::{NamedPose, Variant};
use super::tally::{Limit, VariantResult};
use super::wording::Cell;
use crate::base::bisect::{Proof, blend};
use crate::base::formula::{Branch, Condition};
use crate::base::problem::Result;
use crate::base::text::fixed;
use crate::findings::bodies::amount;
use crate::robot::kinematics::JointKind;

pub const COLUMNS: [&str; 4] = ["rule", "where", "slack", "deciding branch"];
/// With no more poses than this, each has its own row.
const FEW_POSES: usize = 6;
/// Of a slack. They cannot be ranked, so the worst in each is told.
const UNITS: [&str; 3] = ["deg", "mm", ""];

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
        self.values(condition, variant, &variant.poses[0]).is_some()
    }

    /// `None` if the variant lacks a joint that the condition names.
    fn values(
        &self,
        condition: &Condition,
        variant: &Variant,
        pose: &NamedPose,
    ) -> Option<Vec<f64>> {
        let mut values = vec![0.0; self.joints.len()];
        for &index in &condition.joints {
            let name = self.joints[index].0;
            values[index] = match variant.joints.iter().position(|it| it.name == name) {
                Some(driven) => pose.values[driven],
                None => {
                    let mechanism = variant.collision_model().mechanism.as_ref()?;
                    let mut joints = mechanism.moving_joints();
                    let follower = joints.find(|it| mechanism.names.common(&it.name) == name)?;
                    follower.drive.value(&mechanism.configuration(pose))
                }
            };
        }
        Some(values)
    }

    /// Adds the variant's rows to `rows`.
    pub fn measure(&self, variant: &Variant, rows: &mut Vec<Vec<Cell>>) -> Option<VariantResult> {
        let mut worsts = Vec::new();
        for (rule, condition) in &self.list {
            let values = variant
                .poses
                .iter()
                .map(|it| self.values(condition, variant, it));
            let Some(values) = values.collect::<Option<Vec<_>>>() else {
                continue;
            };
            let at_rest = variant.poses.iter().zip(&values).map(|(pose, values)| {
                let branch = condition.deciding_branch(values);
                Slack {
                    place: format!("in pose {}", pose.name),
                    proof: if branch.margin >= 0.0 {
                        Proof::Holds
                    } else {
                        Proof::Broken
                    },
                    floor: branch.slack,
                    branch,
                }
            });
            let moving = variant.motions.iter().filter_map(|&motion| {
                let [from, to] = motion.map(|pose| &values[pose]);
                let least = condition.least_along(from, to)?;
                let there: Vec<_> = blend(from, to, least.time).collect();
                let percent = fixed(least.time * 100.0, 2);
                Some(Slack {
                    place: format!("at {percent}% along {}", variant.motion_name(motion)),
                    branch: condition.deciding_branch(&there),
                    proof: least.proof,
                    floor: least.floor,
                })
            });
            let mut shown = |found: Vec<Slack>| {
                let worst = UNITS.map(|unit| worst_of(&found, unit));
                let is_shown = |index| found.len() <= FEW_POSES || worst.contains(&Some(index));
                let shown = found.iter().enumerate().filter(|it| is_shown(it.0));
                rows.extend(shown.map(|(_, it)| row(variant, &rule.name, it)));
                let worst = worst.into_iter().flatten();
                worsts.extend(worst.map(|worst| result(&rule.name, &found[worst])));
            };
            shown(at_rest.collect());
            shown(moving.collect());
        }
        let mut worst = Limit::AtLeast(0.0).worst(worsts.iter().cloned())?;
        for unit in UNITS.into_iter().filter(|&it| it != worst.unit) {
            let alike = worsts.iter().filter(|it| it.unit == unit).cloned();
            let other = Limit::AtLeast(0.0).worst(alike);
            if let Some(other) = other.filter(|it| it.passed == worst.passed) {
                worst.message += &format!("\n{}", other.message);
            }
        }
        Some(worst)
    }
}

/// Of one rule in a pose, or where it is least in a motion.
struct Slack<'a> {
    place: String,
    branch: Branch<'a>,
    proof: Proof,
    /// What it is proved not to go below.
    floor: f64,
}

fn worst_of(found: &[Slack], unit: &str) -> Option<usize> {
    let rank = |it: &Slack| {
        (
            it.proof == Proof::Holds,
            it.branch.margin.max(f64::NEG_INFINITY),
        )
    };
    let alike = (0..found.len()).filter(|&it| found[it].branch.unit == unit);
    alike.reduce(|worst, next| {
        if rank(&found[next]) < rank(&found[worst]) {
            next
        } else {
            worst
        }
    })
}

fn row(variant: &Variant, rule: &str, found: &Slack) -> Vec<Cell> {
    let slack = amount(found.branch.slack, found.branch.unit);
    let slack = match found.proof {
        Proof::Holds => Cell::Plain(slack),
        Proof::Undecided => Cell::Plain(slack + " UNDECIDED"),
        Proof::Broken => Cell::Failing(slack),
    };
    vec![
        variant.place(rule).into(),
        found.place.clone().into(),
        slack,
        found.branch.text.to_owned().into(),
    ]
}

fn result(rule: &str, found: &Slack) -> VariantResult {
    let (place, Branch { text, unit, .. }) = (&found.place, found.branch);
    let slack = amount(found.branch.slack, unit);
    let message = match found.proof {
        Proof::Holds => format!("rule `{rule}` has the least slack, {slack} {place}, by `{text}`"),
        Proof::Undecided => format!(
            "rule `{rule}` is undecided: its least slack is between {} and {slack}, which it has {place}",
            amount(found.floor, unit)
        ),
        Proof::Broken if found.branch.slack.is_nan() => {
            format!("rule `{rule}` is broken {place}: `{text}` has no value there")
        }
        Proof::Broken => {
            format!("rule `{rule}` is broken {place}: `{text}` has a slack of {slack}")
        }
    };
    let passed = found.proof == Proof::Holds;
    VariantResult {
        passed,
        value: found.branch.slack,
        unit,
        at: format!("{rule} {place}"),
        message,
        places: Vec::from_iter((!passed).then(|| rule.to_owned())),
        scene: None,
    }
}
