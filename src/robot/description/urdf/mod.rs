//! URDF, which is in metres and radians.

mod element;
mod link;

use std::collections::HashMap;

use self::element::{Element, origin};
use self::link::{collisions, details};
use crate::base::problem::{Problem, Result};
use crate::base::xml::Xml;
use crate::robot::kinematics::{
    JointKind, JointSpec, Limits, LinkDetails, Mimic, Shape, Tree, TreeBuilder,
};

pub const MAX_MIB: u64 = 64;

/// The caller adds the file to a problem.
pub fn read(xml: &Xml) -> Result<Tree> {
    tree(xml, |link| Ok((collisions(link)?, details(link))))
}

/// For a case that needs no shapes, and so must not be stopped by a fault in one.
pub fn read_without_shapes(xml: &Xml) -> Result<Tree> {
    tree(xml, |_| Ok(Default::default()))
}

fn tree(xml: &Xml, volumes: fn(Element) -> Result<(Vec<Shape>, LinkDetails)>) -> Result<Tree> {
    let document = xml.document()?;
    let robot = Element {
        node: document.root_element(),
        xml,
    };
    if robot.tag() != "robot" {
        return Err(robot.fault(format!(
            "the top element is `<{}>`, where URDF has `<robot>`",
            robot.tag()
        )));
    }
    let mut builder = TreeBuilder::default();
    for link in robot.children("link") {
        let (name, (shapes, details)) = (link.required("name")?, volumes(link)?);
        builder.detailed_link(name, shapes, details, Some(link.line()));
    }
    let named = |element: Element| {
        let name = element.required("name")?;
        joint(element, name).map_err(|problem| problem.context(format!("joint `{name}`")))
    };
    let joints: Vec<_> = robot.children("joint").map(named).collect::<Result<_>>()?;
    let scales: HashMap<_, _> = joints
        .iter()
        .map(|it| (it.name.clone(), it.kind.si_unit()))
        .collect();
    for mut joint in joints {
        // A slide may mimic a hinge, and then the multiplier is in metres a radian.
        for (leader, factor) in joint.mimic.iter_mut().flat_map(|mimic| &mut mimic.terms) {
            *factor *= joint.kind.si_unit() / scales.get(leader).unwrap_or(&1.0);
        }
        builder.joint(joint);
    }
    builder.build()
}

fn joint(element: Element, name: &str) -> Result<JointSpec> {
    let type_name = element.required("type")?;
    let kind = match type_name {
        "revolute" | "continuous" => JointKind::Revolute,
        "prismatic" => JointKind::Prismatic,
        "fixed" | "floating" | "planar" => JointKind::Fixed,
        other => {
            let known = ["revolute", "continuous", "prismatic", "fixed"];
            return Err(Problem::unknown("type", other, known).on_line(element.line()));
        }
    };
    let link = |tag| {
        let missing = || element.fault(format!("it has no `<{tag}>`"));
        element.only(tag)?.ok_or_else(missing)?.required("link")
    };
    let mut joint = JointSpec::new(name, kind, link("parent")?, link("child")?);
    joint.line = Some(element.line());
    joint.is_free = matches!(type_name, "floating" | "planar");
    joint.parent_from_joint = origin(element)?;
    if kind == JointKind::Fixed {
        return Ok(joint);
    }
    element.refuse_slips(&["axis", "limit", "mimic"])?;
    let axis = element
        .only("axis")?
        .map(|axis| axis.numbers("xyz"))
        .transpose()?;
    joint.axis = axis.flatten().unwrap_or([1.0, 0.0, 0.0]).into();
    if let Some(limit) = element.only("limit")? {
        let value = |name| limit.number(name, 0.0).map(|value| value * kind.si_unit());
        if type_name != "continuous" {
            joint.limits = Some(Limits {
                lower: value("lower")?,
                upper: value("upper")?,
            });
        }
        joint.speed_limit = Some(value("velocity")?).filter(|&speed| speed > 0.0);
        joint.effort_limit = limit
            .number("effort", 0.0)
            .ok()
            .filter(|&effort| effort > 0.0);
    }
    if let Some(mimic) = element.only("mimic")? {
        joint.mimic = Some(Mimic {
            terms: vec![(
                mimic.required("joint")?.to_owned(),
                mimic.number("multiplier", 1.0)?,
            )],
            offset: mimic.number("offset", 0.0)? * kind.si_unit(),
        });
    }
    Ok(joint)
}
