//! What the elements of URDF and SRDF are about, and how to measure a change of their numbers.

use nalgebra::{UnitQuaternion, Vector3};
use roxmltree::Node;

use crate::base::text::shortened;
use crate::base::units::MM_PER_METRE;
use crate::robot::kinematics::{angle_between, angle_between_vectors};

const MAX_NAME_CHARACTERS: usize = 60;

/// What an edit is of, in the singular and the plural. They are ordered as they are told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject(usize, pub [&'static str; 2]);

impl Subject {
    const OTHER: Self = Self(SUBJECTS.len(), ["other element", "other elements"]);
    pub const ELEMENTS: Self = Self(
        SUBJECTS.len() + 1,
        ["list of elements", "lists of elements"],
    );
    pub const COMMENT: Self = Self(SUBJECTS.len() + 2, ["comment", "comments"]);
}

/// Each with the tags that start it, and whether all that is inside them is of it too.
const SUBJECTS: [(&[&str], [&str; 2], bool); 14] = [
    (
        &["joint", "virtual_joint", "passive_joint"],
        ["joint", "joints"],
        false,
    ),
    (&["link"], ["link", "links"], false),
    (&["origin"], ["origin", "origins"], true),
    (&["axis"], ["axis", "axes"], true),
    (&["limit", "safety_controller"], ["limit", "limits"], true),
    (
        &["collision"],
        ["collision shape", "collision shapes"],
        true,
    ),
    (
        &["disable_collisions"],
        ["disabled pair", "disabled pairs"],
        true,
    ),
    (
        &["disable_default_collisions", "enable_collisions"],
        ["collision rule", "collision rules"],
        true,
    ),
    (&["inertial"], ["inertia", "inertias"], true),
    (&["group", "end_effector"], ["group", "groups"], true),
    (&["group_state"], ["group state", "group states"], true),
    (&["property", "arg"], ["property", "properties"], true),
    (
        &["transmission", "ros2_control", "gazebo"],
        ["control setting", "control settings"],
        true,
    ),
    (&["visual", "material"], ["visual", "visuals"], true),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Mm,
    Degrees,
    /// The larger of two amounts over the smaller, less 1.
    Ratio,
    /// In the file's own unit, where there is no ratio: to or from zero, or across it.
    Amount,
}

/// From the outermost element below `<robot>` to `node`.
fn way<'a, 'b>(node: Node<'a, 'b>) -> Vec<Node<'a, 'b>> {
    let is_below_top = |it: &Node| it.parent_element().is_some();
    let mut way = Vec::from_iter(node.ancestors().take_while(is_below_top));
    way.reverse();
    way
}

pub fn subject(node: Node) -> Subject {
    let mut subject = Subject::OTHER;
    for tag in way(node).iter().map(|it| it.tag_name().name()) {
        if let Some(index) = SUBJECTS.iter().position(|it| it.0.contains(&tag)) {
            let (_, nouns, holds_all) = SUBJECTS[index];
            subject = Subject(index, nouns);
            if holds_all {
                break;
            }
        }
    }
    subject
}

/// The tag as it is written, and the names that tell an element from others with that tag.
pub fn identity<'a>(node: Node<'a, '_>) -> (&'a str, Vec<&'a str>) {
    let written = &node.document().input_text()[node.range()][1..];
    let mut parts = written.split(|it: char| it.is_whitespace() || "/>".contains(it));
    let keys: &[&str] = match node.tag_name().name() {
        "robot" => &[],
        "disable_collisions" | "enable_collisions" => &["link1", "link2"],
        "disable_default_collisions" => &["link"],
        "gazebo" => &["reference"],
        _ => &["name"],
    };
    let mut names = Vec::from_iter(keys.iter().filter_map(|key| node.attribute(*key)));
    names.sort_unstable();
    (parts.next().unwrap_or_default(), names)
}

/// `link upper, collision, geometry, box`.
pub fn place(node: Node) -> String {
    let step = |node: &Node| {
        let (tag, names) = identity(*node);
        let step = format!("{tag} {}", names.join(" and "));
        shortened(step.trim_end(), tag.len() + MAX_NAME_CHARACTERS)
    };
    match way(node).as_slice() {
        [] => step(&node),
        way => Vec::from_iter(way.iter().map(step)).join(", "),
    }
}

/// How far the attribute `name` moved, and 0 only if it is the same. `None` if that cannot be told.
pub fn measure(nodes: [Node; 2], name: &str, values: [Option<&str>; 2]) -> Option<(Measure, f64)> {
    let tag = nodes[1].tag_name().name();
    let is_pose = tag == "origin" && ["xyz", "rpy"].contains(&name);
    let [old, new] = values.map(|it| numbers(it.or(is_pose.then_some("0 0 0"))?));
    let (old, new) = old.zip(new).filter(|it| it.0.len() == it.1.len())?;
    if old == new {
        return Some((Measure::Ratio, 0.0));
    }
    let pairs = || old.iter().zip(&new).filter(|it| it.0 != it.1);
    let most = pairs().map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    let vectors = (old.len() == 3).then(|| [&old, &new].map(|it| Vector3::from_row_slice(it)));
    let measured = match (tag, name) {
        ("origin", "xyz") => vectors.map(|[a, b]| (Measure::Mm, (a - b).norm() * MM_PER_METRE)),
        ("origin", "rpy") => vectors.map(|vectors| {
            let [a, b] = vectors.map(|it| UnitQuaternion::from_euler_angles(it.x, it.y, it.z));
            (Measure::Degrees, angle_between(&a, &b).to_degrees())
        }),
        ("axis", "xyz") => {
            vectors.map(|[a, b]| (Measure::Degrees, angle_between_vectors(&a, &b).to_degrees()))
        }
        ("box" | "cylinder" | "sphere" | "capsule", "size" | "radius" | "length") => {
            Some((Measure::Mm, most * MM_PER_METRE))
        }
        ("limit", "lower" | "upper") | (_, "soft_lower_limit" | "soft_upper_limit") => {
            match nodes.map(|it| it.parent()?.attribute("type")) {
                [Some("prismatic"), Some("prismatic")] => Some((Measure::Mm, most * MM_PER_METRE)),
                [Some("revolute"), Some("revolute")] => Some((Measure::Degrees, most.to_degrees())),
                _ => None,
            }
        }
        _ if pairs().any(|(a, b)| a * b <= 0.0) => Some((Measure::Amount, most)),
        _ => {
            let ratios = pairs().map(|(a, b)| (a / b).max(b / a) - 1.0);
            Some((Measure::Ratio, ratios.fold(0.0, f64::max)))
        }
    };
    measured.filter(|it| it.1 > 0.0 && it.1.is_finite())
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    // Beyond this an f64 cannot tell whole numbers apart.
    let number = |word: &str| word.parse().ok().filter(|it: &f64| it.abs() < 1e15);
    let all: Option<Vec<_>> = text.split_whitespace().map(number).collect();
    all.filter(|it| !it.is_empty())
}
