//! YAML with its quotes and tags, for a reader that must type scalars by another program's rules.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::node::{MAX_TEXT_BYTES, refuse_deep_brackets, syntax_problem};
use crate::base::problem::{Problem, Result};

pub enum Written {
    Null,
    Plain(String),
    /// Also a text of several lines.
    Quoted(String),
    /// `!tag scalar`, less the `!`.
    Tagged(String, String),
    List(Vec<Written>),
    Map(Vec<(Written, Written)>),
}

impl Written {
    /// Reads twice, since serde_yaml gives either a value's shape or a scalar's text.
    pub fn parse(text: &str) -> Result<Self> {
        refuse_deep_brackets(text)?;
        refuse_core_tags(text)?;
        let pass = |shape| {
            let spent = &Cell::new(0);
            Pass { text, spent, shape }
                .deserialize(serde_yaml::Deserializer::from_str(text))
                .map_err(|error| syntax_problem(&error, text))
        };
        let shape = pass(None)?;
        pass(Some(&shape))
    }
}

/// serde_yaml does not tell of these.
fn refuse_core_tags(text: &str) -> Result<()> {
    let is_tag = |rest: &str| rest.starts_with(|c: char| c.is_ascii_lowercase());
    let has_tag = |line: &str| {
        line.split('#')
            .next()
            .unwrap_or(line)
            .split("!!")
            .skip(1)
            .any(is_tag)
    };
    match text.lines().position(has_tag) {
        Some(index) => Err(Problem::new("a tag with `!!` is not read")
            .help("remove it")
            .on_line(index as u64 + 1)),
        None => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Pass<'a> {
    text: &'a str,
    spent: &'a Cell<usize>,
    /// What the first pass found here.
    shape: Option<&'a Written>,
}

impl<'a> Pass<'a> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.spent.set(self.spent.get() + bytes);
        match self.spent.get() > MAX_TEXT_BYTES {
            true => Err(E::custom("its aliases expand past the limit for YAML")),
            false => Ok(()),
        }
    }

    fn at(self, shape: Option<&'a Written>) -> Self {
        Self { shape, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Pass<'_> {
    type Value = Written;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Written, D::Error> {
        self.spend(size_of::<Written>())?;
        match self.shape {
            Some(Written::Plain(_)) => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

macro_rules! spelled_later {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, _: $type) -> Result<Written, E> {
            Ok(Written::Plain(String::new()))
        }
    )*};
}

impl<'de> Visitor<'de> for Pass<'_> {
    type Value = Written;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    spelled_later!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    spelled_later!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Written, E> {
        Ok(Written::Null)
    }

    fn visit_none<E>(self) -> Result<Written, E> {
        Ok(Written::Null)
    }

    fn visit_str<E: de::Error>(self, scalar: &str) -> Result<Written, E> {
        self.spend(scalar.len())?;
        Ok(Written::Quoted(scalar.to_owned()))
    }

    /// Such a scalar is a part of the text, where the byte before it tells whether it is in quotes.
    fn visit_borrowed_str<E: de::Error>(self, scalar: &'de str) -> Result<Written, E> {
        self.spend(scalar.len())?;
        let start = scalar
            .as_ptr()
            .addr()
            .wrapping_sub(self.text.as_ptr().addr());
        Ok(match self.text.as_bytes().get(start.wrapping_sub(1)) {
            Some(b'"' | b'\'') => Written::Quoted(scalar.to_owned()),
            _ => Written::Plain(scalar.to_owned()),
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Written, A::Error> {
        let (tag, value): (String, _) = tagged.variant()?;
        let scalar: String = value.newtype_variant()?;
        self.spend(tag.len() + scalar.len())?;
        Ok(Written::Tagged(tag, scalar))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Written, A::Error> {
        let shapes = match self.shape {
            Some(Written::List(shapes)) => &shapes[..],
            _ => &[],
        };
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.at(shapes.get(items.len())))? {
            items.push(item);
        }
        Ok(Written::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Written, A::Error> {
        let shapes = match self.shape {
            Some(Written::Map(shapes)) => &shapes[..],
            _ => &[],
        };
        let mut entries = Vec::new();
        loop {
            let shape = shapes.get(entries.len());
            let Some(key) = map.next_key_seed(self.at(shape.map(|it| &it.0)))? else {
                return Ok(Written::Map(entries));
            };
            entries.push((key, map.next_value_seed(self.at(shape.map(|it| &it.1)))?));
        }
    }
}
