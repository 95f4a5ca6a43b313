//! Whether a file uses xacro, and whether that matters.

use roxmltree::Node;

use crate::base::xml::Xml;

/// Whatever these expand to stays inside them, and no joint or pose rests on them.
const UNREAD: [&str; 7] = [
    "visual",
    "material",
    "inertial",
    "mesh",
    "gazebo",
    "transmission",
    "ros2_control",
];

pub fn is_xacro(xml: &Xml) -> bool {
    let text = xml.text();
    text.contains("<xacro:")
        || (text.contains("xmlns:xacro") && text.contains("${"))
        || (text.contains("$(") && needs_expansion(xml))
}

/// False for a plain file in which some xacro was left behind, but only inside [`UNREAD`].
pub fn needs_expansion(xml: &Xml) -> bool {
    let is_left_to_do = |node: &Node| {
        let is_computed = |text: &str| text.contains("${") || text.contains("$(");
        xml.text()[node.range()].starts_with("<xacro:")
            || node.attributes().any(|it| is_computed(it.value()))
    };
    let is_unread = |node: Node| {
        UNREAD.contains(&node.tag_name().name()) && !xml.text()[node.range()].starts_with("<xacro:")
    };
    let Ok(document) = xml.document() else {
        return true;
    };
    let elements = document.descendants().filter(Node::is_element);
    let mut left = elements.filter(is_left_to_do);
    left.any(|node| !node.ancestors().any(is_unread))
}
