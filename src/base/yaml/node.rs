//! Text to a tree of plain values, each scalar spelled as it was written.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::problem::{Problem, Result, Segment};

const MAX_VALUES: usize = 1_000_000;
pub const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Null,
    Scalar(String, Scalar),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// The type that YAML gives a scalar, as by its quotes. Only a [`super::Literal`] depends on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Text,
    NumberOrFlag,
}

impl Node {
    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Null => 0,
                Self::Scalar(text, _) => text.len(),
                Self::List(items) => items.iter().map(Self::size).sum(),
                Self::Map(entries) => entries.iter().map(|e| e.0.len() + e.1.size()).sum(),
            }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn child(&self, segment: &Segment) -> Option<&Self> {
        match (self, segment) {
            (Self::List(items), Segment::Index(index)) => items.get(*index),
            (_, Segment::Key(key)) => self.get(key),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => entries.iter().find(|entry| entry.0 == key).map(|e| &e.1),
            _ => None,
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        let index = entries.iter().position(|entry| entry.0 == key)?;
        Some(entries.remove(index).1)
    }

    /// Applies `<<` keys. A mapping's own keys win, then the earlier of several sources.
    fn merge(&mut self) -> Result<()> {
        match self {
            Self::List(items) => items.iter_mut().try_for_each(Self::merge)?,
            Self::Map(entries) => entries.iter_mut().try_for_each(|entry| entry.1.merge())?,
            Self::Null | Self::Scalar(..) => {}
        }
        let (Some(merged), Self::Map(entries)) = (self.remove("<<"), self) else {
            return Ok(());
        };
        let sources = match merged {
            Self::List(sources) => sources,
            source => vec![source],
        };
        let mut taken: HashSet<String> = entries.iter().map(|entry| entry.0.clone()).collect();
        for source in sources {
            let Self::Map(more) = source else {
                return Err(Problem::new("`<<` needs a mapping, or a list of mappings"));
            };
            entries.extend(more.into_iter().filter(|e| taken.insert(e.0.clone())));
        }
        Ok(())
    }
}

/// Reads twice, since serde_yaml gives either a value's shape or a scalar's text, and `0.10` in an
/// argv must stay `0.10`.
pub fn parse(text: &str) -> Result<Node> {
    refuse_deep_brackets(text)?;
    let budget = Budget::default();
    let shape = Shape {
        budget: &budget,
        depth: 0,
    };
    let mut node = shape
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .map_err(|error| syntax_problem(&error, text))?;
    if budget.numbers.get() {
        Spelling(&mut node)
            .deserialize(serde_yaml::Deserializer::from_str(text))
            .map_err(|error| syntax_problem(&error, text))?;
    }
    node.merge()?;
    Ok(node)
}

/// The YAML scanner takes quadratic time over nested brackets, before any limit of ours applies.
pub fn refuse_deep_brackets(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for (line, content) in (1..).zip(text.lines()) {
        for byte in content.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > 16 * MAX_DEPTH {
                return Err(Problem::new(too_deep()).on_line(line));
            }
        }
    }
    Ok(())
}

fn too_deep() -> String {
    format!("nested deeper than {MAX_DEPTH} levels, the limit for YAML")
}

/// serde_yaml gives the cause of an error only as text, even if we raised it, so it is matched here.
pub fn syntax_problem(error: &serde_yaml::Error, text: &str) -> Problem {
    let full = error.to_string();
    let message = match full.split_once(" at line ") {
        Some((cause, rest)) if rest.contains(", while ") => {
            format!("{cause}{}", &rest[rest.find(", while ").unwrap_or(0)..])
        }
        Some((cause, _)) => cause.to_owned(),
        None => full,
    };
    if message.contains("more than one document") {
        return Problem::new("holds more than one YAML document")
            .help("remove the second `---`; each case has a file of its own");
    }
    if message.contains("repetition limit") {
        return Problem::new("its aliases expand past the limit for YAML");
    }
    let Some(location) = error.location() else {
        return Problem::new(message);
    };
    let line = text.lines().nth(location.line() - 1).unwrap_or_default();
    let help = if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
        Some("resolve the merge conflict in this file")
    } else if line.trim_start_matches(' ').starts_with('\t') {
        Some("indent with spaces, not tabs")
    } else if message.contains("duplicate key") {
        Some("keep one of the two")
    } else if message.contains("flow") && line.contains('{') || message.contains("expected a key") {
        Some("put quotes around a value that holds `{`, `[`, `,` or `: `, as in \"{out}\"")
    } else if message.contains("did not find") || message.contains("not allowed") {
        Some("check the indentation, brackets and quotes here and on the line above")
    } else {
        None
    };
    let problem = Problem::new(message)
        .on_line(location.line() as u64)
        .at_column(location.column() as u64);
    help.into_iter().fold(problem, Problem::help)
}

#[derive(Default)]
struct Budget {
    values: Cell<usize>,
    bytes: Cell<usize>,
    /// Whether a scalar was seen whose spelling is still to be read.
    numbers: Cell<bool>,
}

#[derive(Clone, Copy)]
struct Shape<'a> {
    budget: &'a Budget,
    depth: usize,
}

impl Shape<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let Budget {
            values,
            bytes: total,
            ..
        } = self.budget;
        values.set(values.get() + 1);
        total.set(total.get() + bytes);
        if values.get() > MAX_VALUES || total.get() > MAX_TEXT_BYTES {
            return Err(E::custom(format_args!(
                "with its aliases expanded it is past the limit of {MAX_VALUES} values or 64 MiB"
            )));
        }
        if self.depth > MAX_DEPTH {
            return Err(E::custom(too_deep()));
        }
        Ok(())
    }

    fn deeper(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }

    fn spelled_later<E: de::Error>(self) -> Result<Node, E> {
        self.budget.numbers.set(true);
        Ok(Node::Scalar(String::new(), Scalar::NumberOrFlag))
    }
}

impl<'de> DeserializeSeed<'de> for Shape<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.spend(0)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! spelled_later {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: de::Error>(self, _: $type) -> Result<Node, E> {
            self.spelled_later()
        }
    )*};
}

impl<'de> Visitor<'de> for Shape<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with no `!tag`")
    }

    spelled_later!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    spelled_later!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.spend(text.len())?;
        Ok(Node::Scalar(text.to_owned(), Scalar::Text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.deeper())? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = map.next_key_seed(NewKey(&mut seen))? {
            self.spend(key.len())?;
            entries.push((key, map.next_value_seed(self.deeper())?));
        }
        Ok(Node::Map(entries))
    }
}

/// Refuses a duplicate while serde_yaml still knows its line.
struct NewKey<'a>(&'a mut HashSet<String>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        match self.0.insert(key.to_owned()) {
            true => Ok(key.to_owned()),
            false => Err(E::custom(format_args!("duplicate key `{key}`"))),
        }
    }
}

/// Fills in the text of each scalar of a tree whose shape is known.
struct Spelling<'a>(&'a mut Node);

impl<'de> DeserializeSeed<'de> for Spelling<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            Node::Scalar(..) => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Spelling<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the same value as before")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        if let Node::Scalar(spelling, _) = self.0 {
            text.clone_into(spelling);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Node::List(items) = self.0 {
            for item in items {
                list.next_element_seed(Spelling(item))?;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Node::Map(entries) = self.0 {
            for (_, value) in entries {
                map.next_key::<de::IgnoredAny>()?;
                map.next_value_seed(Spelling(value))?;
            }
        }
        Ok(())
    }
}
