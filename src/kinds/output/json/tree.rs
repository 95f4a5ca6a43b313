//! JSON as its own text and 12 bytes for each value, with keys in sorted order.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use crate::base::problem::Segment;

#[derive(Debug)]
pub struct Tree {
    text: String,
    /// Depth first. The top is 0.
    nodes: Vec<Node>,
    /// How many have no child.
    pub values: usize,
}

#[derive(Debug)]
pub struct Node {
    /// In the text.
    pub start: u32,
    /// Its index in a list, or where its key starts in the text.
    pub label: u32,
    /// The nodes of a container, itself included; else the bytes of the value.
    pub extent: u32,
}

impl Node {
    /// The list that JSON Lines make, which is not in the text.
    pub const LINES: Self = Self {
        start: u32::MAX,
        label: 0,
        extent: 1,
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Object,
    List,
    String,
    Number,
    Boolean,
    Null,
}

#[derive(Debug, PartialEq)]
pub enum Label<'a> {
    Key(Cow<'a, str>),
    Index(u32),
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count()
}

impl Tree {
    pub fn new(text: String, nodes: Vec<Node>, values: usize) -> Self {
        Self {
            text,
            nodes,
            values,
        }
    }

    pub fn type_of(&self, node: usize) -> Type {
        match self.text.as_bytes().get(self.nodes[node].start as usize) {
            Some(b'{') => Type::Object,
            Some(b'[') | None => Type::List,
            Some(b'"') => Type::String,
            Some(b't' | b'f') => Type::Boolean,
            Some(b'n') => Type::Null,
            Some(_) => Type::Number,
        }
    }

    pub fn is_container(&self, node: usize) -> bool {
        matches!(self.type_of(node), Type::Object | Type::List)
    }

    /// It and all that is in it.
    pub fn span(&self, node: usize) -> Range<usize> {
        match self.is_container(node) {
            true => node..node + self.nodes[node].extent as usize,
            false => node..node + 1,
        }
    }

    pub fn values_in(&self, node: usize) -> usize {
        self.span(node)
            .filter(|&it| self.span(it).len() == 1)
            .count()
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.span(node).end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&it| within(self.span(it).end))
    }

    /// Of an object's member.
    pub fn key(&self, node: usize) -> Cow<'_, str> {
        let rest = &self.text[self.nodes[node].label as usize..];
        match rest.bytes().skip(1).position(|it| b"\"\\".contains(&it)) {
            Some(length) if rest.as_bytes()[length + 1] == b'"' => rest[1..=length].into(),
            _ => decoded(rest).into(),
        }
    }

    fn label(&self, parent: usize, node: usize) -> Label<'_> {
        match self.type_of(parent) {
            Type::Object => Label::Key(self.key(node)),
            _ => Label::Index(self.nodes[node].label),
        }
    }

    /// Numbers are as they were written, strings in one spelling, and containers empty.
    pub fn value(&self, node: usize) -> Cow<'_, str> {
        let Node { start, extent, .. } = self.nodes[node];
        let raw = || &self.text[start as usize..][..extent as usize];
        match self.type_of(node) {
            Type::Object => "{}".into(),
            Type::List => "[]".into(),
            Type::String if raw().contains('\\') => quoted(&decoded(raw())).into(),
            _ => raw().into(),
        }
    }

    /// On one line. It stops some way past `most` bytes.
    pub fn write(&self, node: usize, most: usize, text: &mut String) {
        let value = self.value(node);
        if !self.is_container(node) {
            return text.push_str(&value);
        }
        text.push_str(&value[..1]);
        for (index, child) in self.children(node).enumerate() {
            if text.len() > most {
                return;
            }
            text.push_str(if index > 0 { ", " } else { "" });
            if let Label::Key(key) = self.label(node, child) {
                text.push_str(&(quoted(&key) + ": "));
            }
            self.write(child, most, text);
        }
        text.push_str(&value[1..]);
    }

    pub fn line(&self, node: usize) -> usize {
        let start = self.nodes[node].start as usize;
        line_at(&self.text, if start < self.text.len() { start } else { 0 })
    }

    /// From the top to `node`.
    pub fn labels(&self, node: usize) -> Vec<Label<'_>> {
        let (mut labels, mut parent) = (Vec::new(), 0);
        while let Some(child) = self.children(parent).take_while(|&it| it <= node).last() {
            labels.push(self.label(parent, child));
            parent = child;
        }
        labels
    }

    /// Depth first, each with its path.
    pub fn each_node(&self, mut visit: impl FnMut(&[Segment], usize)) {
        self.each_below(0, &mut Vec::new(), &mut visit);
    }

    fn each_below(
        &self,
        node: usize,
        path: &mut Vec<Segment>,
        visit: &mut impl FnMut(&[Segment], usize),
    ) {
        visit(path, node);
        for child in self.children(node) {
            path.push(match self.label(node, child) {
                Label::Key(key) => Segment::Key(key.into()),
                Label::Index(index) => Segment::Index(index as usize),
            });
            self.each_below(child, path, visit);
            path.pop();
        }
    }

    pub fn leaves(&self) -> Leaves<'_> {
        Leaves {
            tree: self,
            next: 0,
            left: self.values,
            open: Vec::new(),
            labels: Vec::new(),
            kept: 0,
        }
    }

    /// Each value as `path: value`.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        let mut leaves = self.leaves();
        std::iter::from_fn(move || {
            let value = self.value(leaves.advance()?);
            Some(format!("{}: {value}", path(&leaves.labels, true)))
        })
    }
}

/// Walks the nodes that have no child, and keeps the path to each.
pub struct Leaves<'a> {
    tree: &'a Tree,
    next: usize,
    left: usize,
    /// The containers around `next`.
    open: Vec<usize>,
    pub labels: Vec<Label<'a>>,
    /// How many of `labels` the leaf before had too.
    pub kept: usize,
}

impl Leaves<'_> {
    pub fn advance(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let tree = self.tree;
        while self
            .open
            .pop_if(|it| tree.span(*it).end <= self.next)
            .is_some()
        {}
        self.kept = self.open.len().saturating_sub(1);
        self.labels.truncate(self.kept);
        loop {
            let node = self.next;
            self.next += 1;
            self.labels
                .extend(self.open.last().map(|&parent| tree.label(parent, node)));
            if tree.span(node).len() == 1 {
                return Some(node);
            }
            self.open.push(node);
        }
    }
}

/// A path that no other is spelled like; or without its indices, as `ignore` would have it.
pub fn path(labels: &[Label], has_indices: bool) -> String {
    let is_plain = |key: &str| {
        let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"_-".contains(&it);
        !key.is_empty() && key.bytes().all(is_plain)
    };
    let mut text = String::from(if labels.is_empty() { "." } else { "" });
    for (position, label) in labels.iter().enumerate() {
        let dot = if position == 0 { "" } else { "." };
        // Writing to a string cannot fail.
        let _ = match label {
            Label::Key(key) if is_plain(key) => write!(text, "{dot}{key}"),
            Label::Key(key) => write!(text, "{dot}{}", quoted(key)),
            Label::Index(index) if has_indices => write!(text, "[{index}]"),
            Label::Index(_) => write!(text, "[]"),
        };
    }
    text
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The string that `text` starts with, which was valid when it was read.
fn decoded(text: &str) -> String {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    strings.next().and_then(Result::ok).unwrap_or_default()
}
