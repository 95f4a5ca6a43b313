//! XML elements that remember where they were written, before expansion and after.

use std::rc::Rc;

use roxmltree::Node;

use super::fault;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::xml::Xml;
use crate::robot::description::urdf;

#[derive(Clone)]
pub struct Place {
    file: Rc<str>,
    line: u64,
}

impl Place {
    /// Leaves a problem that has a file alone.
    pub fn blame(&self, problem: Problem) -> Problem {
        match problem.file.is_some() {
            true => problem,
            false => problem.in_file(&*self.file).on_line(self.line),
        }
    }
}

/// Names keep their prefix, since ROS goes by `xacro:` and not by what it is bound to.
#[derive(Clone)]
pub struct Element {
    pub tag: Rc<str>,
    pub attributes: Vec<(Rc<str>, Rc<str>)>,
    pub children: Vec<Child>,
    pub place: Place,
}

#[derive(Clone)]
pub enum Child {
    Element(Rc<Element>),
    /// URDF reads no text, but an expression in one may fail, or fix a lazy property's value.
    Text(Rc<str>),
}

impl Element {
    pub fn read(input: &Input) -> Result<Self> {
        let text = input.read_text("a robot", urdf::MAX_MIB)?;
        let file = input.name().into();
        Xml::new(&text)
            .and_then(|xml| Ok(Self::of(xml.document()?.root_element(), &xml, &file)))
            .map_err(|problem| problem.in_file(input.name()))
    }

    fn of(node: Node, xml: &Xml, file: &Rc<str>) -> Self {
        let name_at = |start: usize| -> Rc<str> {
            let is_end = |c: char| c.is_ascii_whitespace() || "/>=".contains(c);
            xml.text()[start..]
                .split(is_end)
                .next()
                .unwrap_or_default()
                .into()
        };
        let child = |child: Node| {
            if child.is_element() {
                return Some(Child::Element(Rc::new(Self::of(child, xml, file))));
            }
            let end = child
                .next_sibling()
                .map_or(node.range().end, |next| next.range().start);
            let is_verbatim = xml
                .text()
                .get(child.range().start..end)?
                .contains("<![CDATA[");
            let text = child
                .text()
                .filter(|text| text.contains('$') && !is_verbatim)?;
            Some(Child::Text(text.into()))
        };
        Self {
            tag: name_at(node.range().start + 1),
            attributes: node
                .attributes()
                .map(|it| (name_at(it.range().start), it.value().into()))
                .collect(),
            children: node.children().filter_map(child).collect(),
            place: Place {
                file: file.clone(),
                line: xml.line(node),
            },
        }
    }

    /// With no attributes and no children.
    pub fn emptied(&self) -> Self {
        Self {
            tag: self.tag.clone(),
            attributes: Vec::new(),
            children: Vec::new(),
            place: self.place.clone(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|it| &*it.0 == name);
        found.map(|it| &*it.1)
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name)
            .ok_or_else(|| fault(format!("`<{}>` needs `{name}`", self.tag)))
    }

    pub fn remove(&mut self, name: &str) {
        self.attributes.retain(|it| &*it.0 != name);
    }

    pub fn elements(&self) -> impl Iterator<Item = &Rc<Self>> {
        self.children.iter().filter_map(|child| match child {
            Child::Element(element) => Some(element),
            Child::Text(_) => None,
        })
    }

    /// One element a line, and the place of each line.
    pub fn to_xml(&self) -> (String, Vec<Place>) {
        let (mut text, mut places) = (String::new(), Vec::new());
        self.write(&mut text, &mut places);
        (text, places)
    }

    fn write(&self, text: &mut String, places: &mut Vec<Place>) {
        places.push(self.place.clone());
        text.extend(["<", &self.tag]);
        for (name, value) in &self.attributes {
            text.extend([" ", name, "=\""]);
            for character in value.chars() {
                match character {
                    '<' | '&' | '"' | '\t' | '\n' | '\r' => {
                        *text += &format!("&#{};", u32::from(character))
                    }
                    _ => text.push(character),
                }
            }
            text.push('"');
        }
        *text += ">\n";
        for child in self.elements() {
            child.write(text, places);
        }
        text.extend(["</", &self.tag, ">"]);
    }
}
