//! One element of a URDF, and the slips in it that would leave a default behind.

use roxmltree::Node;

use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;
use crate::base::units::{MAX_MAGNITUDE, MM_PER_METRE};
use crate::base::xml::Xml;
use crate::robot::kinematics::{Pose, pose_from_rpy};

/// Of the elements that numbers are read from.
const ATTRIBUTES: [&str; 15] = [
    "xyz",
    "rpy",
    "lower",
    "upper",
    "velocity",
    "effort",
    "acceleration",
    "deceleration",
    "jerk",
    "joint",
    "multiplier",
    "offset",
    "radius",
    "length",
    "name",
];

pub fn origin(owner: Element) -> Result<Pose> {
    owner.refuse_slips(&["origin"])?;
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

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub xml: &'a Xml,
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn line(self) -> u64 {
        self.xml.line(self.node)
    }

    pub fn fault(self, message: String) -> Problem {
        Problem::new(message).on_line(self.line())
    }

    /// Not those of an extension, such as `<drake:joint>`.
    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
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
    pub fn only(self, tag: &'static str) -> Result<Option<Self>> {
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

    /// A child whose tag is one letter from one of `tags` would be passed over, and leave a default.
    pub fn refuse_slips(self, tags: &[&'static str]) -> Result<()> {
        let namespace = self.node.tag_name().namespace();
        let own = |it: &Node| it.is_element() && it.tag_name().namespace() == namespace;
        for node in self.node.children().filter(own) {
            let child = Self { node, ..self };
            let written = child.tag().to_lowercase();
            let is_meant = |&&tag: &&&'static str| {
                let is_needed = tag == "collision" || self.children(tag).next().is_none();
                child.tag() != tag && strsim::osa_distance(&written, tag) <= 1 && is_needed
            };
            if let Some(tag) = tags.iter().find(is_meant) {
                let problem = child.fault(format!("unknown element `<{}>`", child.tag()));
                return Err(problem.help(format!("did you mean `<{tag}>`?")));
            }
        }
        Ok(())
    }

    /// An unknown attribute may hold what the absent `name` should, which then must not be a default.
    fn refuse_stand_in(self, name: &str) -> Result<()> {
        let is_zero = |text: &str| text.split_whitespace().all(|it| it.parse() == Ok(0.0));
        let unknown = self.node.attributes().find(|it| {
            it.namespace().is_none() && !ATTRIBUTES.contains(&it.name()) && !is_zero(it.value())
        });
        unknown.map_or(Ok(()), |it| {
            let (tag, other) = (self.tag(), it.name());
            let problem = self.fault(format!(
                "`<{tag}>` has the unknown `{other}`, and no `{name}`"
            ));
            Err(problem.help(format!("write `{name}`, or remove `{other}`")))
        })
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        let missing = || self.fault(format!("`<{}>` has no `{name}`", self.tag()));
        self.node
            .attribute(name)
            .filter(|it| !it.is_empty())
            .ok_or_else(missing)
    }

    pub fn numbers<const N: usize>(self, name: &str) -> Result<Option<[f64; N]>> {
        let Some(text) = self.node.attribute(name) else {
            return self.refuse_stand_in(name).map(|()| None);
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

    pub fn number(self, name: &str, default: f64) -> Result<f64> {
        Ok(self.numbers(name)?.map_or(default, |[number]| number))
    }
}
