//! An SRDF file: the pairs of links that it takes out of collision checking, and its named poses.

use std::collections::HashSet;

use roxmltree::Node;

use crate::base::problem::{Problem, Result};
use crate::base::xml::Xml;
use crate::robot::kinematics::Tree;

pub const MAX_MIB: u64 = 16;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Srdf {
    pub disabled: Vec<Disabled>,
    /// Links that are checked against nothing but what `enabled` names.
    pub disabled_links: Vec<String>,
    pub enabled: Vec<[String; 2]>,
    pub states: Vec<State>,
    /// Every use of a name, but of the groups and virtual joints that the file itself defines.
    mentions: Vec<Mention>,
}

/// A `<group_state>`.
#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub name: String,
    pub group: String,
    /// In metres and radians; `None` for what is not one number.
    values: Vec<(String, Option<f64>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    /// `link`, `joint` or `group`.
    pub sort: &'static str,
    pub name: String,
    pub line: u64,
}

impl State {
    /// Where those variables of `tree` really stand that it names. `find` looks one up.
    pub fn values(
        &self,
        tree: &Tree,
        find: impl Fn(&str) -> Option<usize>,
    ) -> Result<Vec<(usize, f64)>> {
        let known = self.values.iter().filter_map(|it| Some((find(&it.0)?, it)));
        let converted = |(variable, (name, value)): (usize, &(String, Option<f64>))| match value {
            None => Err(Problem::new(format!(
                "the SRDF's pose `{}` does not give `{name}` one number",
                self.name
            ))),
            Some(value) => Ok((variable, value * tree.variables()[variable].kind.si_unit())),
        };
        known.map(converted).collect()
    }
}

fn state(element: Node) -> State {
    let text = |node: Node, name| node.attribute(name).unwrap_or_default().to_owned();
    let joints = element
        .children()
        .filter(|it| it.tag_name().name() == "joint");
    let value = |joint| {
        (
            text(joint, "name"),
            text(joint, "value")
                .trim()
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite()),
        )
    };
    State {
        name: text(element, "name"),
        group: text(element, "group"),
        values: joints.map(value).collect(),
    }
}

fn mentions(root: Node, xml: &Xml) -> Vec<Mention> {
    let (mut used, mut defined) = (Vec::new(), Vec::new());
    for element in root.descendants() {
        for attribute in element.attributes() {
            let name = attribute.value();
            let sort = match (element.tag_name().name(), attribute.name()) {
                ("virtual_joint", "name") => {
                    defined.push(("joint", name));
                    continue;
                }
                ("group", "name") if element.parent() == Some(root) => {
                    defined.push(("group", name));
                    continue;
                }
                ("link", "name")
                | (
                    _,
                    "link" | "link1" | "link2" | "base_link" | "tip_link" | "parent_link"
                    | "child_link",
                ) => "link",
                ("joint" | "passive_joint", "name") => "joint",
                ("group", "name") | (_, "group" | "parent_group") => "group",
                _ => continue,
            };
            used.push(Mention {
                sort,
                name: name.to_owned(),
                line: xml.line(element),
            });
        }
    }
    used.retain(|it| !it.name.is_empty() && !defined.contains(&(it.sort, &it.name)));
    used
}

#[derive(Debug, Clone, PartialEq)]
pub struct Disabled {
    pub links: [String; 2],
    pub reason: Option<String>,
}

impl Srdf {
    /// A problem has the line; the caller adds the file.
    pub fn read(xml: &Xml) -> Result<Self> {
        let document = xml.document()?;
        let root = document.root_element();
        if !root.has_tag_name("robot") {
            return Err(Problem::new("is not an SRDF file, whose root is `<robot>`"));
        }
        let mut srdf = Self {
            mentions: mentions(root, xml),
            ..Self::default()
        };
        for element in root.children() {
            let tag = element.tag_name().name();
            let attribute = |name: &str| {
                element.attribute(name).map(str::to_owned).ok_or_else(|| {
                    Problem::new(format!("`<{tag}>` has no `{name}`")).on_line(xml.line(element))
                })
            };
            let links = || Ok::<_, Problem>([attribute("link1")?, attribute("link2")?]);
            match tag {
                "disable_collisions" => {
                    let reason = element.attribute("reason").map(str::trim);
                    srdf.disabled.push(Disabled {
                        links: links()?,
                        reason: reason.filter(|it| !it.is_empty()).map(str::to_owned),
                    });
                }
                "disable_default_collisions" => srdf.disabled_links.push(attribute("link")?),
                "enable_collisions" => srdf.enabled.push(links()?),
                "group_state" => srdf.states.push(state(element)),
                _ => {}
            }
        }
        Ok(srdf)
    }

    /// The first use of each name that the robot lacks.
    pub fn stale(
        &self,
        has_link: impl Fn(&str) -> bool,
        has_joint: impl Fn(&str) -> bool,
    ) -> Vec<&Mention> {
        let mut seen = HashSet::new();
        let is_stale = |it: &&Mention| match it.sort {
            "link" => !has_link(&it.name),
            "joint" => !has_joint(&it.name),
            _ => true,
        };
        let stale = self.mentions.iter().filter(is_stale);
        stale
            .filter(|it| seen.insert((it.sort, &it.name)))
            .collect()
    }

    /// If the pair is not to be checked: the reason given, if any.
    pub fn exclusion(&self, [a, b]: [&str; 2]) -> Option<Option<&str>> {
        let is_it = |links: &[String; 2]| *links == [a, b] || *links == [b, a];
        if let Some(disabled) = self.disabled.iter().find(|it| is_it(&it.links)) {
            return Some(disabled.reason.as_deref());
        }
        let by_default = self.disabled_links.iter().any(|it| it == a || it == b);
        (by_default && !self.enabled.iter().any(is_it)).then_some(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Srdf> {
        Srdf::read(&Xml::new(text)?)
    }

    #[test]
    fn real_files_give_their_pairs() {
        let Some(folder) = crate::testing::corpus("robots") else {
            return;
        };
        for name in ["panda.srdf", "fanuc_m10ia.srdf"] {
            let text = std::fs::read_to_string(folder.join(name)).unwrap();
            let expected = text.matches("<disable_collisions").count();
            assert_eq!(parse(&text).unwrap().disabled.len(), expected);
        }
    }

    #[test]
    fn a_default_gives_way_to_an_enabled_pair() {
        let text = r#"<robot><disable_default_collisions link="a"/>
            <enable_collisions link1="b" link2="a"/>
            <disable_collisions link1="b" link2="c" reason="Adjacent"/></robot>"#;
        let srdf = parse(text).unwrap();
        assert_eq!(srdf.exclusion(["a", "b"]), None);
        assert_eq!(srdf.exclusion(["c", "a"]), Some(None));
        assert_eq!(srdf.exclusion(["c", "b"]), Some(Some("Adjacent")));
        let problem = parse("<robot>\n<disable_collisions link1='a'/></robot>").unwrap_err();
        assert_eq!(problem.line, Some(2));
    }

    #[test]
    fn a_link_that_is_disabled_takes_no_other_pair_with_it() {
        let xml = Xml::new("<robot><disable_default_collisions link='a'/></robot>");
        let srdf = Srdf::read(&xml.unwrap()).unwrap();
        let excluded =
            [["a", "b"], ["b", "a"], ["b", "c"]].map(|pair| srdf.exclusion(pair).is_some());
        assert_eq!(excluded, [true, true, false]);
    }
}
