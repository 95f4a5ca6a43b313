//! `labels`: shape → parent joint → wire slot → motor → CAN node, against the real parentage.

use std::collections::HashMap;
use std::fmt;

use super::bodies::Bodies;
use super::model::{Variant, variant_called};
use super::tally::{MAX_DETAILED, VariantResult};
use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::base::text::counted;
use crate::robot::kinematics::Shape;

#[derive(Debug, Clone)]
pub struct Label {
    /// A link or a capsule. Empty for a joint that carries none.
    shape: String,
    joint: String,
    slot: u32,
    motor: String,
    node: u32,
    /// The only one that it is for.
    variant: Option<String>,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            joint,
            slot,
            motor,
            node,
            ..
        } = self;
        if !self.shape.is_empty() {
            write!(f, "{} → ", self.shape)?;
        }
        write!(f, "{joint} → slot {slot} → {motor} → CAN node {node}")
    }
}

impl Label {
    pub fn brief(&self) -> String {
        format!("{} (slot {}, node {})", self.motor, self.slot, self.node)
    }

    /// What belongs to one joint alone, in every variant.
    fn wiring(&self) -> [String; 3] {
        let Self {
            slot, motor, node, ..
        } = self;
        [
            format!("slot {slot}"),
            format!("motor `{motor}`"),
            format!("CAN node {node}"),
        ]
    }
}

/// The rows of a table, or of one variant.
#[derive(Debug, Clone)]
pub struct Labels(Vec<Label>);

impl Labels {
    /// What `columns` may name.
    pub const FIELDS: [&str; 6] = ["shape", "joint", "slot", "motor", "node", "variant"];

    /// A row's `variant` must be one of `variants`.
    pub fn read(table: &Table, variants: &[&str]) -> Result<Self> {
        let shape = table.require(&["shape", "link", "body"])?;
        let joint = table.require(&["joint", "parent_joint"])?;
        let slot = table.require(&["slot", "wire_slot"])?;
        let motor = table.require(&["motor", "motor_identity", "identity"])?;
        let node = table.require(&["node", "can_node", "node_id", "can_id"])?;
        let only_in = table.find(&["variant"])?;
        let mut labels = Vec::new();
        for row in 0..table.rows() {
            let text = |column: Bound| table.text(column, row).trim().to_owned();
            let refusal = |column, what: &str| {
                let message = format!(
                    "`{}` in column `{}` is not {what}",
                    text(column),
                    table.name(column)
                );
                table.fault(row, Problem::new(message))
            };
            let name = |column| {
                Some(text(column))
                    .filter(|it| !it.is_empty())
                    .ok_or_else(|| refusal(column, "a name"))
            };
            let count = |column| {
                whole(table, column, row).ok_or_else(|| refusal(column, "a whole number from 0 up"))
            };
            let variant = |name: String| {
                let unknown = || table.fault(row, Problem::unknown("variant", &name, variants));
                variant_called(&name, variants)
                    .map(str::to_owned)
                    .ok_or_else(unknown)
            };
            let only_in = only_in.map(text).filter(|name| !name.is_empty());
            labels.push(Label {
                shape: text(shape),
                joint: name(joint)?,
                slot: count(slot)?,
                motor: name(motor)?,
                node: count(node)?,
                variant: only_in.map(variant).transpose()?,
            });
        }
        Ok(Self(labels))
    }

    pub fn of_variant(&self, name: &str) -> Self {
        let applies = |label: &&Label| label.variant.as_ref().is_none_or(|it| it == name);
        Self(self.0.iter().filter(applies).cloned().collect())
    }

    /// The label of the body itself, or of its link, or of the joint that moves it.
    pub fn of_body(&self, bodies: &Bodies, body: usize) -> Option<&Label> {
        let party = bodies.party(body);
        let own = self.0.iter().find(|it| it.shape == party.name);
        let on_link = |it: &&Label| bodies.model.frame_called(&it.shape) == Some(party.link);
        own.or_else(|| self.0.iter().find(on_link)).or_else(|| {
            let mechanism = bodies.model.mechanism.as_ref()?;
            let joint = mechanism.parent_joint(party.link)?;
            self.0
                .iter()
                .find(|it| mechanism.is_called(&joint.name, &it.joint))
        })
    }

    pub fn unlabelled<'a>(&self, variant: &'a Variant) -> Vec<&'a str> {
        let is_labelled = |name: &str| {
            self.0
                .iter()
                .any(|it| common_name(variant, &it.joint) == name)
        };
        let names = variant.joints.iter().map(|joint| joint.name.as_str());
        names.filter(|name| !is_labelled(name)).collect()
    }

    pub fn lowest_slot(&self) -> Option<u32> {
        self.0.iter().map(|label| label.slot).min()
    }
}

/// Decimal, as a spreadsheet may write it, or hexadecimal, as CAN tools do.
fn whole(table: &Table, column: Bound, row: usize) -> Option<u32> {
    let number = table.number(column, row);
    let text = number.map_or_else(|| table.text(column, row), |it| it.to_string());
    let text = text.trim();
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn common_name<'a>(variant: &'a Variant, name: &'a str) -> &'a str {
    let mut mechanisms = variant.models.iter().flat_map(|model| &model.mechanism);
    mechanisms
        .find_map(|it| it.names.0.get(name))
        .map_or(name, String::as_str)
}

/// What a variant has of what a label names.
#[derive(Clone, Copy, Default)]
struct Presence {
    shape: bool,
    joint: bool,
}

/// Holds one label against every model that has a tree.
fn parentage(label: &Label, models: &[Bodies], faults: &mut Vec<String>) -> Presence {
    let mut presence = Presence::default();
    let Label { shape, joint, .. } = label;
    for bodies in models {
        let (model, Some(mechanism)) = (bodies.model, &bodies.model.mechanism) else {
            continue;
        };
        presence.joint |= mechanism
            .moving_joints()
            .any(|it| mechanism.is_called(&it.name, joint));
        let as_body = || {
            bodies
                .list
                .iter()
                .find(|body| body.name == *shape)
                .map(|it| it.link)
        };
        let as_unused_shape = || {
            let is_it = |it: &Shape| it.name.as_ref() == Some(shape);
            let mut links = mechanism.robot.tree.links().iter();
            links.position(|link| link.shapes.iter().any(is_it))
        };
        let Some(link) = model
            .frame_called(shape)
            .map(|it| model.carrier(it).0)
            .or_else(as_body)
            .or_else(as_unused_shape)
        else {
            continue;
        };
        presence.shape = true;
        let real = match mechanism.parent_joint(link) {
            Some(real) if mechanism.drives(joint, real) => continue,
            Some(real) => format!("`{}`", real.name),
            None => "no joint".to_owned(),
        };
        faults.push(format!(
            "`{shape}` hangs from {real} in `{}`, but is labelled `{joint}`",
            model.name
        ));
    }
    presence
}

/// `tables` and `models` have an entry for each of `variants`.
pub fn measure(
    variants: &[Variant],
    tables: &[Labels],
    models: &[Vec<Bodies>],
) -> Vec<Option<VariantResult>> {
    let mut faults = vec![Vec::new(); variants.len()];
    let mut anywhere: HashMap<(&str, &str), Presence> = HashMap::new();
    let mut present: Vec<Vec<(&str, &Label)>> = vec![Vec::new(); variants.len()];
    for (index, variant) in variants.iter().enumerate() {
        for label in &tables[index].0 {
            let here = parentage(label, &models[index], &mut faults[index]);
            let seen = anywhere.entry((&label.shape, &label.joint)).or_default();
            (seen.shape, seen.joint) = (seen.shape || here.shape, seen.joint || here.joint);
            if here.shape || here.joint {
                present[index].push((common_name(variant, &label.joint), label));
            }
        }
    }
    // The fullest variant says where each joint belongs.
    let mut order: Vec<usize> = (0..variants.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(present[index].len()));
    let mut wiring: HashMap<&str, (usize, &Label)> = HashMap::new();
    for &index in &order {
        let faults = &mut faults[index];
        for Label { shape, joint, .. } in &tables[index].0 {
            match anywhere[&(shape.as_str(), joint.as_str())] {
                Presence { joint: false, .. } => {
                    faults.push(format!("no model has a joint `{joint}`"))
                }
                Presence { shape: false, .. } if !shape.is_empty() => {
                    faults.push(format!("no model has a shape `{shape}`"))
                }
                _ => {}
            }
        }
        let mut owners: HashMap<String, &str> = HashMap::new();
        for &(joint, label) in &present[index] {
            let (home, first) = *wiring.entry(joint).or_insert((index, label));
            for (here, there) in label.wiring().into_iter().zip(first.wiring()) {
                if here != there && home == index {
                    faults.push(format!("`{joint}` has both {there} and {here}"));
                } else if here != there {
                    faults.push(format!(
                        "`{joint}` shifts to {here}, from {there} in {}",
                        variants[home].name
                    ));
                }
                let owner = *owners.entry(here.clone()).or_insert(joint);
                if owner != joint {
                    faults.push(format!("`{owner}` and `{joint}` share {here}"));
                }
            }
        }
    }
    let result = |(faults, present): (Vec<String>, &Vec<_>)| {
        let message = match faults.len() {
            0 if present.is_empty() => return None,
            0 => format!("{} true to the models", counted(present.len(), "label")),
            all if all <= MAX_DETAILED => faults.join("\n"),
            all => format!(
                "{}\nand {} more",
                faults[..MAX_DETAILED].join("\n"),
                all - MAX_DETAILED
            ),
        };
        Some(VariantResult {
            passed: faults.is_empty(),
            value: faults.len() as f64,
            unit: "faults",
            message,
            ..VariantResult::default()
        })
    };
    faults.into_iter().zip(&present).map(result).collect()
}
