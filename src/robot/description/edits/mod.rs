//! Every edit between two versions of a URDF, SRDF or xacro file.
//!
//! It compares the XML itself, not the robot that is read from it, so that what goldpath has no use
//! for is told too.

mod meaning;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::Hash;

use roxmltree::Node;

pub use self::meaning::{Measure, Subject};
use self::meaning::{identity, measure, place, subject};
use crate::base::text::{excerpts, shortened};
use crate::base::xml::Xml;

const MAX_VALUE_CHARACTERS: usize = 80;
const MAX_ELEMENT_CHARACTERS: usize = 240;

#[derive(Debug)]
pub struct Edit {
    pub subject: Subject,
    pub fate: Fate,
    /// In the unit of the fate's measure; else 0.
    pub size: f64,
    /// Where it is, what it was and what it is.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Added,
    Lost,
    Changed,
    ChangedBy(Measure),
    Reordered,
    /// The same numbers.
    Respelled,
}

/// `None` unless both are XML with a `<robot>` at the top. Empty if they differ only in layout.
pub fn between(old: &str, new: &str) -> Option<Vec<Edit>> {
    let sides = [&Xml::new(old).ok()?, &Xml::new(new).ok()?];
    let documents = [sides[0].document().ok()?, sides[1].document().ok()?];
    let roots = [&documents[0], &documents[1]].map(|it| it.root_element());
    if !roots.iter().all(|it| it.tag_name().name() == "robot") {
        return None;
    }
    let mut walk = Walk {
        sides,
        edits: Vec::new(),
    };
    walk.pair(roots);
    walk.asides(roots);
    Some(walk.edits)
}

struct Walk<'a> {
    sides: [&'a Xml; 2],
    edits: Vec<Edit>,
}

impl Walk<'_> {
    fn add(&mut self, subject: Subject, fate: Fate, size: f64, text: String) {
        self.edits.push(Edit {
            subject,
            fate,
            size,
            text,
        });
    }

    /// `line 7, joint elbow, limit`.
    fn at(&self, side: usize, node: Node) -> String {
        let approved = ["approved ", ""][side];
        let line = self.sides[side].line(node);
        format!("{approved}line {line}, {}", place(node))
    }

    fn pair(&mut self, nodes: [Node; 2]) {
        let [old, new] = nodes.map(values);
        let mut seen = BTreeSet::new();
        let names = new.iter().chain(&old).map(|it| it.0.as_str());
        let by_name = [&old, &new].map(|all| HashMap::<_, _>::from_iter(all.iter().cloned()));
        for name in names.filter(|it| seen.insert(*it)) {
            let values = [0, 1].map(|side| by_name[side].get(name).map(String::as_str));
            if values[0] != values[1] {
                self.value(nodes, name, values);
            }
        }
        self.children(nodes);
    }

    fn value(&mut self, nodes: [Node; 2], name: &str, values: [Option<&str>; 2]) {
        let shown = values.map(|it| match it {
            None => "(none)",
            Some("") => "(empty)",
            Some(text) => text,
        });
        let shown = excerpts(shown, MAX_VALUE_CHARACTERS).join(" → ");
        let (fate, size) = match measure(nodes, name, values) {
            Some((_, 0.0)) => (Fate::Respelled, 0.0),
            Some((measure, size)) => (Fate::ChangedBy(measure), size),
            None => (Fate::Changed, 0.0),
        };
        let text = format!("{}: {name} {shown}", self.at(1, nodes[1]));
        self.add(subject(nodes[1]), fate, size, text);
    }

    fn children(&mut self, nodes: [Node; 2]) {
        let sides = nodes.map(|it| Vec::from_iter(it.children().filter(Node::is_element)));
        let mut pairing = Pairing::new(sides[0].len(), sides[1].len());
        // Of several with one identity, such as a link's shapes, those that stayed go first.
        pairing.by(|side, at| (identity(sides[side][at]), source(sides[side][at])));
        pairing.by(|side, at| identity(sides[side][at]));
        for old in pairing.lost() {
            self.alone(0, sides[0][old]);
        }
        let mut last = None;
        let mut first_moved = None;
        for (&node, &old) in sides[1].iter().zip(&pairing.sources) {
            let Some(old) = old else {
                self.alone(1, node);
                continue;
            };
            self.pair([sides[0][old], node]);
            if let Some((_, passed)) = last.replace((old, node)).filter(|it| it.0 > old) {
                first_moved.get_or_insert((node, passed));
            }
        }
        if let Some((node, passed)) = first_moved {
            let (at, passed) = (self.at(1, node), place(passed));
            let text = format!("{at}: now after {passed}, the first change of order here");
            self.add(Subject::ELEMENTS, Fate::Reordered, 0.0, text);
        }
    }

    fn alone(&mut self, side: usize, node: Node) {
        let (fate, verb) = [(Fate::Lost, "lost"), (Fate::Added, "added")][side];
        let whole = shortened(&on_one_line(source(node)), MAX_ELEMENT_CHARACTERS);
        let text = format!("{}: {verb}: {whole}", self.at(side, node));
        self.add(subject(node), fate, 0.0, text);
        // With no origin, a frame lies on its parent's.
        for name in ["xyz", "rpy"] {
            let mut values = [None; 2];
            values[side] = node.attribute(name);
            if let Some((measure, size)) = measure([node; 2], name, values).filter(|it| it.1 > 0.0)
            {
                let text = format!("{}: {name} is {verb}", self.at(side, node));
                self.add(subject(node), Fate::ChangedBy(measure), size, text);
            }
        }
    }

    /// All that is outside the elements: comments, declarations and a document type.
    fn asides(&mut self, roots: [Node; 2]) {
        let sides = [0, 1].map(|side| {
            let xml = self.sides[side];
            let prolog = Some(&xml.text()[..roots[side].range().start]);
            let all = prolog.into_iter().chain(xml.asides()).map(on_one_line);
            Vec::from_iter(all.filter(|it| !it.is_empty()))
        });
        let mut pairing = Pairing::new(sides[0].len(), sides[1].len());
        pairing.by(|side, at| &sides[side][at]);
        let lost = pairing.lost().map(|at| (Fate::Lost, "lost", &sides[0][at]));
        let added = sides[1].iter().zip(&pairing.sources);
        let added = added.filter(|it| it.1.is_none());
        for (fate, verb, text) in lost.chain(added.map(|it| (Fate::Added, "added", it.0))) {
            let text = format!("{verb}: {}", shortened(text, MAX_ELEMENT_CHARACTERS));
            self.add(Subject::COMMENT, fate, 0.0, text);
        }
    }
}

/// Which old item each new one is.
struct Pairing {
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    fn new(old: usize, new: usize) -> Self {
        Self {
            sources: vec![None; new],
            is_taken: vec![false; old],
        }
    }

    /// Pairs off, in turn, those that are still alone and share a key.
    fn by<K: Eq + Hash>(&mut self, key: impl Fn(usize, usize) -> K) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for old in self.lost() {
            waiting.entry(key(0, old)).or_default().push_back(old);
        }
        for (new, source) in self.sources.iter_mut().enumerate() {
            if source.is_none() {
                *source = waiting.get_mut(&key(1, new)).and_then(VecDeque::pop_front);
                source.iter().for_each(|&old| self.is_taken[old] = true);
            }
        }
    }

    fn lost(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|&old| !self.is_taken[old])
    }
}

/// All that an element holds but for its children: attributes, new namespaces and text.
fn values(node: Node) -> Vec<(String, String)> {
    let text = node.document().input_text();
    let attributes = node.attributes();
    let attributes =
        attributes.map(|it| (text[it.range_qname()].to_owned(), it.value().to_owned()));
    let inherited = |prefix| node.parent()?.lookup_namespace_uri(prefix);
    let declared = node.namespaces();
    let declared = declared.filter(|it| inherited(it.name()) != Some(it.uri()));
    let declared = declared.map(|it| {
        let name = it
            .name()
            .map_or("xmlns".to_owned(), |it| format!("xmlns:{it}"));
        (name, it.uri().to_owned())
    });
    let words = node.children().filter(Node::is_text);
    let words = on_one_line(&String::from_iter(words.filter_map(|it| it.text())));
    // No attribute has a space in its name.
    let words = (!words.is_empty()).then(|| ("its text".to_owned(), words));
    attributes.chain(declared).chain(words).collect()
}

fn source<'a>(node: Node<'_, 'a>) -> &'a str {
    &node.document().input_text()[node.range()]
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
