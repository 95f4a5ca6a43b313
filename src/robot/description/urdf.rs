//! URDF, which is in metres and radians.

use std::collections::HashMap;

use roxmltree::Node;

use super::xml::Xml;
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;
use crate::base::units::{MAX_MAGNITUDE, MM_PER_METRE};
use crate::robot::kinematics::{
    Geometry, JointKind, JointSpec, Limits, Mimic, Pose, Shape, Tree, TreeBuilder, pose_from_rpy,
};

pub const MAX_MIB: u64 = 64;

/// The caller adds the file to a problem.
pub fn read(xml: &Xml) -> Result<Tree> {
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
        let shapes = link
            .children("collision")
            .map(shape)
            .collect::<Result<_>>()?;
        builder.link(link.required("name")?, shapes, Some(link.line()));
    }
    let named = |element: Element| {
        let name = element.required("name")?;
        joint(element, name).map_err(|problem| problem.context(format!("joint `{name}`")))
    };
    let joints: Vec<_> = robot.children("joint").map(named).collect::<Result<_>>()?;
    let scales: HashMap<_, _> = joints
        .iter()
        .map(|it| (it.name.clone(), scale(it.kind)))
        .collect();
    for mut joint in joints {
        // A slide may mimic a hinge, and then the multiplier is in metres a radian.
        for (leader, factor) in joint.mimic.iter_mut().flat_map(|mimic| &mut mimic.terms) {
            *factor *= scale(joint.kind) / scales.get(leader).unwrap_or(&1.0);
        }
        builder.joint(joint);
    }
    builder.build()
}

fn scale(kind: JointKind) -> f64 {
    if kind == JointKind::Prismatic {
        MM_PER_METRE
    } else {
        1.0
    }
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
    let axis = element
        .only("axis")?
        .map(|axis| axis.numbers("xyz"))
        .transpose()?;
    joint.axis = axis.flatten().unwrap_or([1.0, 0.0, 0.0]).into();
    if let Some(limit) = element.only("limit")? {
        let value = |name| limit.number(name, 0.0).map(|value| value * scale(kind));
        if type_name != "continuous" {
            joint.limits = Some(Limits {
                lower: value("lower")?,
                upper: value("upper")?,
            });
        }
        joint.speed_limit = Some(value("velocity")?).filter(|&speed| speed > 0.0);
    }
    if let Some(mimic) = element.only("mimic")? {
        joint.mimic = Some(Mimic {
            terms: vec![(
                mimic.required("joint")?.to_owned(),
                mimic.number("multiplier", 1.0)?,
            )],
            offset: mimic.number("offset", 0.0)? * scale(kind),
        });
    }
    Ok(joint)
}

fn origin(owner: Element) -> Result<Pose> {
    let Some(origin) = owner.only("origin")? else {
        return Ok(Pose::identity());
    };
    // URDF 1.1 has this, and passing over it would turn the link without a word.
    if origin.node.has_attribute("quat_xyzw") {
        return Err(origin
            .fault("`quat_xyzw` is not read".to_owned())
            .help("write `rpy`"));
    }
    let xyz: [f64; 3] = origin.numbers("xyz")?.unwrap_or_default();
    Ok(pose_from_rpy(
        xyz.map(|m| m * MM_PER_METRE),
        origin.numbers("rpy")?.unwrap_or_default(),
    ))
}

fn shape(collision: Element) -> Result<Shape> {
    let forms = collision
        .children("geometry")
        .flat_map(|it| it.node.children());
    let form = forms
        .filter(Node::is_element)
        .map(|node| Element { node, ..collision })
        .next();
    let size = |form: Element, name| match form.numbers(name)? {
        Some([size]) if size >= 0.0 => Ok(size * MM_PER_METRE),
        _ => Err(form.fault(format!(
            "`<{}>` needs a `{name}` of zero or more",
            form.tag()
        ))),
    };
    let geometry = match form.map(|form| (form, form.tag())) {
        Some((form, "sphere")) => Geometry::Sphere {
            radius: size(form, "radius")?,
        },
        Some((form, "cylinder")) => Geometry::Cylinder {
            radius: size(form, "radius")?,
            length: size(form, "length")?,
        },
        Some((form, "capsule")) => Geometry::Capsule {
            radius: size(form, "radius")?,
            length: size(form, "length")?,
        },
        Some((_, other)) => Geometry::Other(other.to_owned()),
        None => Geometry::Other("empty".to_owned()),
    };
    let name = collision.node.attribute("name").map(str::to_owned);
    Ok(Shape {
        name,
        link_from_shape: origin(collision)?,
        geometry,
    })
}

#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    xml: &'a Xml,
}

impl<'a> Element<'a> {
    fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    fn line(self) -> u64 {
        self.xml.line(self.node)
    }

    fn fault(self, message: String) -> Problem {
        Problem::new(message).on_line(self.line())
    }

    /// Not those of an extension, such as `<drake:joint>`.
    fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        let namespace = self.node.tag_name().namespace();
        let nodes = self
            .node
            .children()
            .filter(move |it| it.tag_name().namespace() == namespace);
        nodes
            .map(move |node| Self { node, ..self })
            .filter(move |it| it.tag() == tag)
    }

    /// Repeats that agree are harmless. Of others, each tool takes a different one.
    fn only(self, tag: &'static str) -> Result<Option<Self>> {
        let mut children = self.children(tag);
        let first = children.next();
        let differs = |other: &Self| {
            first.is_some_and(|it| !it.node.attributes().eq(other.node.attributes()))
        };
        match children.find(differs) {
            Some(second) => Err(second.fault(format!("there is a second, different `<{tag}>`"))),
            None => Ok(first),
        }
    }

    fn required(self, name: &str) -> Result<&'a str> {
        let missing = || self.fault(format!("`<{}>` has no `{name}`", self.tag()));
        self.node
            .attribute(name)
            .filter(|it| !it.is_empty())
            .ok_or_else(missing)
    }

    fn numbers<const N: usize>(self, name: &str) -> Result<Option<[f64; N]>> {
        let Some(text) = self.node.attribute(name) else {
            return Ok(None);
        };
        // Only a limit may be infinite.
        let is_usable =
            |it: &f64| it.abs() <= MAX_MAGNITUDE || (self.tag() == "limit" && !it.is_nan());
        let numbers = text
            .split_whitespace()
            .map(|it| it.parse().ok().filter(is_usable));
        let numbers = numbers.collect::<Option<Vec<f64>>>();
        numbers
            .and_then(|it| it.try_into().ok())
            .map(Some)
            .ok_or_else(|| {
                let needed = if N == 1 { "a number" } else { "three numbers" };
                let problem = self.fault(format!(
                    "`{name}=\"{}\"` is not {needed}",
                    shortened(text, 60)
                ));
                match text.contains(',') {
                    true => problem.help("use decimal points, and blanks between numbers"),
                    false => problem,
                }
            })
    }

    fn number(self, name: &str, default: f64) -> Result<f64> {
        Ok(self.numbers(name)?.map_or(default, |[number]| number))
    }
}
