//! Reads JSON into a tree, less what the case ignores.

pub mod compare;
pub mod pattern;
pub mod tree;

use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use self::pattern::{Step, matches, pattern};
use self::tree::{Node, Tree};
use super::keys::OutputFormat;
use super::limits::{MAX_ENTRIES, not_a_number, too_many};
use super::numbers::offset_in;
use crate::base::json::cause;
use crate::base::problem::{Problem, Result, Segment};
use crate::base::yaml::{At, Text};

const MAX_DEPTH: usize = 100;

/// Python's `NaN` counts, so that it is refused by name rather than taken for text.
pub fn looks_like(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '['])
        && values
            .find_map(Result::err)
            .is_none_or(|error| non_finite_at(text, &error).is_some())
}

fn non_finite_at(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    let line = text.lines().nth(error.line().checked_sub(1)?)?;
    let rest = line.get(error.column().checked_sub(1)?..)?;
    ["NaN", "Infinity"]
        .into_iter()
        .find(|word| rest.starts_with(word))
}

fn invalid(text: &str, error: &serde_json::Error) -> Problem {
    if let Some(word) = non_finite_at(text, error) {
        return not_a_number(word, error.line());
    }
    Problem::new(format!("not valid JSON: {}", cause(text, error)))
        .on_line(error.line() as u64)
        .at_column(error.column() as u64)
}

/// Several values in a row, as in JSON Lines, are the items of one list. `ignored` counts how often
/// each item of `ignore` applies.
pub fn read(
    text: String,
    ignore: &[At<Text>],
    ignored: &mut [usize],
    is_lines: bool,
) -> Result<Tree> {
    let values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    let values: Vec<_> = values
        .collect::<Result<_, _>>()
        .map_err(|error| invalid(&text, &error))?;
    let mut walk = Walk {
        text: &text,
        patterns: ignore.iter().map(|item| pattern(item)).collect(),
        ignored,
        path: Vec::new(),
        nodes: Vec::new(),
        values: 0,
    };
    match values.as_slice() {
        [only] if !is_lines => walk.value(0, only.get())?,
        several => {
            walk.nodes.push(Node::LINES);
            for (index, item) in several.iter().enumerate() {
                walk.child(Segment::Index(index), index, item.get())?;
            }
            walk.nodes[0].extent = walk.nodes.len() as u32;
        }
    }
    let (nodes, values) = (walk.nodes, walk.values);
    Ok(Tree::new(text, nodes, values))
}

struct Walk<'a> {
    text: &'a str,
    patterns: Vec<Vec<Step>>,
    ignored: &'a mut [usize],
    path: Vec<Segment>,
    nodes: Vec<Node>,
    values: usize,
}

/// Each `raw` is a slice of `text`.
impl<'a> Walk<'a> {
    fn offset(&self, raw: &str) -> usize {
        offset_in(self.text, raw)
    }

    fn problem(&self, raw: &str, message: String) -> Problem {
        Problem::new(message).on_line(tree::line_at(self.text, self.offset(raw)) as u64)
    }

    fn invalid(&self, raw: &str, error: &serde_json::Error) -> Problem {
        self.problem(raw, format!("not valid JSON: {error}"))
    }

    fn string(&self, raw: &str) -> Result<String> {
        serde_json::from_str(raw).map_err(|error| self.invalid(raw, &error))
    }

    fn value(&mut self, label: usize, raw: &'a str) -> Result<()> {
        if self.path.len() > MAX_DEPTH {
            let message = format!("nested deeper than {MAX_DEPTH} levels, the limit for JSON");
            return Err(self.problem(raw, message));
        }
        let (node, before) = (self.nodes.len(), self.values);
        self.nodes.push(Node {
            start: self.offset(raw) as u32,
            label: label as u32,
            extent: raw.len() as u32,
        });
        if raw.starts_with(['{', '[']) {
            let mut reader = serde_json::Deserializer::from_str(raw);
            let walked = reader.deserialize_any(Children(self));
            walked.map_err(|error| self.invalid(raw, &error))??;
            self.nodes[node].extent = (self.nodes.len() - node) as u32;
        } else if raw.starts_with('"') && raw.contains('\\') {
            self.string(raw)?;
        }
        // A container is a value only if nothing in it is; at the top, only if nothing was ignored.
        let all_ignored = node == 0 && self.ignored.iter().any(|&count| count > 0);
        self.values += usize::from(self.values == before && !all_ignored);
        match self.values > MAX_ENTRIES {
            true => Err(too_many(OutputFormat::Json)),
            false => Ok(()),
        }
    }

    fn child(&mut self, segment: Segment, label: usize, raw: &'a str) -> Result<()> {
        self.path.push(segment);
        let mut patterns = self.patterns.iter();
        match patterns.position(|pattern| matches(pattern, &self.path)) {
            Some(index) => self.ignored[index] += 1,
            None => self.value(label, raw)?,
        }
        self.path.pop();
        Ok(())
    }

    fn members(&mut self, written: Vec<(&'a RawValue, &'a RawValue)>) -> Result<()> {
        let member = |(key, value): (&RawValue, &'a RawValue)| {
            Ok((self.string(key.get())?, self.offset(key.get()), value.get()))
        };
        let mut members: Vec<_> = written.into_iter().map(member).collect::<Result<_>>()?;
        // Stable, so a key that is there twice keeps both of its values, in order.
        members.sort_by(|a, b| a.0.cmp(&b.0));
        let mut members = members.into_iter();
        members.try_for_each(|(key, label, raw)| self.child(Segment::Key(key), label, raw))
    }
}

/// Walks a container's children.
struct Children<'w, 'a>(&'w mut Walk<'a>);

impl<'a> Visitor<'a> for Children<'_, 'a> {
    type Value = Result<()>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Result<()>, A::Error> {
        let (mut index, mut walked) = (0, Ok(()));
        while let Some(item) = items.next_element::<&RawValue>()? {
            walked = walked.and_then(|()| self.0.child(Segment::Index(index), index, item.get()));
            index += 1;
        }
        Ok(walked)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Result<()>, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = map.next_entry()? {
            members.push(member);
        }
        Ok(self.0.members(members))
    }
}
