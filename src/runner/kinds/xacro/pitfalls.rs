//! Refuses what the library would silently expand to another robot than ROS's xacro does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::Node;

use crate::kinematics::Xml;
use crate::problem::{Problem, Result};

/// Nothing inside these moves a link or a collision shape.
const UNREAD: [&str; 5] = [
    "inertial",
    "visual",
    "gazebo",
    "transmission",
    "ros2_control",
];
const RUN_XACRO: &str = "let ROS expand the file, with `urdf: {run: [xacro, FILE]}`";

/// The properties and macros of the files read so far.
#[derive(Default)]
pub struct Scopes {
    properties: Vec<Property>,
    macros: Vec<Macro>,
}

/// One that is worked out only when it is used.
struct Property {
    name: String,
    uses: BTreeSet<String>,
    /// The macros that can see it; `None` for all.
    seen_by: Option<BTreeSet<String>>,
}

struct Macro {
    name: String,
    /// Its parameters and its own properties.
    locals: BTreeSet<String>,
    uses: BTreeSet<String>,
    file: String,
    line: u64,
}

/// What stands in each `${…}`.
pub fn expressions(text: &str) -> impl Iterator<Item = &str> {
    text.split("${")
        .skip(1)
        .filter_map(|rest| rest.split('}').next())
}

/// The names in the expressions of `text`, outside quotes.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    expressions(text)
        .flat_map(|expression| expression.split(['\'', '"']).step_by(2))
        .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

fn is(node: &Node, tag: &str) -> bool {
    node.tag_name().name() == tag && node.tag_name().namespace().is_some()
}

fn values<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
    let is_read = !node
        .ancestors()
        .any(|it| UNREAD.contains(&it.tag_name().name()));
    node.attributes()
        .filter(move |_| is_read)
        .map(|it| it.value())
}

/// The library reads `-a**2` as `(-a)**2`.
fn negates_a_power(expression: &str) -> bool {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(^|[-+*/(,\[<>=]|\b(if|else))\s*-\s*[\w.]*(\([^()]*\)|\[[^\]]*\])*\s*\*\*")
            .ok()
    });
    expression.contains("**") && PATTERN.as_ref().is_some_and(|it| it.is_match(expression))
}

impl Scopes {
    pub fn add(&mut self, xml: &Xml, file: &str) -> Result<()> {
        for node in xml.document()?.descendants().filter(Node::is_element) {
            let refuse = |message: String, help| {
                Err(Problem::new(message).help(help).on_line(xml.line(node)))
            };
            if is(&node, "include") && node.has_attribute("ns") {
                return refuse(
                    "xacro: an include with `ns` is not supported".to_owned(),
                    RUN_XACRO,
                );
            }
            if let Some(text) = values(node)
                .flat_map(expressions)
                .find(|it| negates_a_power(it))
            {
                let message =
                    format!("xacro: a minus before a power, as in `{text}`, is not supported");
                return refuse(message, "add brackets: `-(a**2)`");
            }
            let name = node.attribute("name").unwrap_or_default().to_owned();
            if is(&node, "macro") {
                let uses = node.descendants().skip(1).flat_map(values).flat_map(names);
                self.macros.push(Macro {
                    name,
                    locals: locals(node),
                    uses: uses.map(String::from).collect(),
                    file: file.to_owned(),
                    line: xml.line(node),
                });
            } else if is(&node, "property") && !node.has_attribute("scope") && !is_eager(node) {
                let calls = |owner: Node| {
                    owner
                        .descendants()
                        .map(|it| it.tag_name().name().to_owned())
                        .collect()
                };
                self.properties.push(Property {
                    name,
                    uses: node
                        .attribute("value")
                        .into_iter()
                        .flat_map(names)
                        .map(String::from)
                        .collect(),
                    seen_by: node.ancestors().find(|it| is(it, "macro")).map(calls),
                });
            }
        }
        Ok(())
    }

    /// ROS works a property out where it is defined, and the library where it is used. They differ
    /// if a macro that uses it has a name of its own for something that the property needs.
    pub fn check(&self) -> Result<()> {
        for Macro {
            name,
            locals,
            uses,
            file,
            line,
        } in &self.macros
        {
            let mut seen: BTreeSet<_> = uses.difference(locals).collect();
            let mut open: Vec<_> = seen.iter().copied().collect();
            while let Some(used) = open.pop() {
                let is_it = |it: &&Property| {
                    it.name == *used && it.seen_by.as_ref().is_none_or(|all| all.contains(name))
                };
                for needed in self.properties.iter().filter(is_it).flat_map(|it| &it.uses) {
                    if locals.contains(needed) {
                        let message = format!(
                            "xacro: the macro `{name}` has its own `{needed}`, and uses the property `{used}`, which needs the outer one"
                        );
                        let help = format!("rename one `{needed}`, or {RUN_XACRO}");
                        return Err(Problem::new(message)
                            .help(help)
                            .on_line(*line)
                            .in_file(file));
                    }
                    if seen.insert(needed) {
                        open.push(needed);
                    }
                }
            }
        }
        Ok(())
    }
}

pub fn is_eager(property: Node) -> bool {
    matches!(
        property.attribute("lazy_eval"),
        Some("false" | "False" | "0")
    )
}

fn locals(definition: Node) -> BTreeSet<String> {
    let parameters = definition
        .attribute("params")
        .unwrap_or_default()
        .split_whitespace();
    // With `^`, a parameter stands for the outer property of its name.
    let parameters = parameters
        .filter(|it| !it.contains('^'))
        .filter_map(|it| it.split([':', '=']).next());
    let properties = definition
        .descendants()
        .filter(|it| is(it, "property") && !it.has_attribute("scope"));
    parameters
        .chain(properties.filter_map(|it| it.attribute("name")))
        .map(String::from)
        .collect()
}
