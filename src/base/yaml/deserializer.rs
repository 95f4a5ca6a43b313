//! A tree to serde types, carrying the key path and the enclosing units down.

use std::cell::RefCell;
use std::collections::HashSet;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::mistakes::{UNITS, check_units, mismatch, unknown_key};
use super::node::{Node, Scalar};
use super::values::{AMOUNT, AT, LITERAL, NAMED, encode_key, encode_units};
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::text::counted;
use crate::base::units::{Dimension, MAX_MAGNITUDE, Unit, Units};

const REST: &str = "$rest";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nulls {
    /// In a case, `layer_count:` with no value must not switch a check off unseen.
    Refused,
    Absent,
}

/// One reading of a tree.
pub struct Reading {
    nulls: Nulls,
    ordered: RefCell<HashSet<KeyPath>>,
    literals: RefCell<HashSet<KeyPath>>,
    amounts: RefCell<Vec<(KeyPath, &'static str)>>,
}

impl Reading {
    pub fn new(nulls: Nulls) -> Self {
        Self {
            nulls,
            ordered: RefCell::default(),
            literals: RefCell::default(),
            amounts: RefCell::default(),
        }
    }

    pub fn read<T: DeserializeOwned>(&self, node: &Node) -> Result<T> {
        let top = KeyPath::default();
        let value = Value {
            reading: self,
            node,
            key: top.clone(),
            units: Units::default(),
            taken: Vec::new(),
        };
        T::deserialize(value).map_err(|problem| problem.at_key(&top))
    }

    /// Whether the mapping at `key` was read as [`super::Named`], so that its order means something.
    pub fn is_ordered(&self, key: &KeyPath) -> bool {
        self.ordered.borrow().contains(key)
    }

    /// Whether the scalar at `key` was read as a [`super::Literal`], so that its quotes mean something.
    pub fn is_literal(&self, key: &KeyPath) -> bool {
        self.literals.borrow().contains(key)
    }

    /// Of a case: each number that has no unit of its own, with a key of `units` that may give it one.
    pub fn bare_amounts(&self) -> Vec<(KeyPath, &'static str)> {
        self.amounts.borrow().clone()
    }
}

#[derive(Clone)]
struct Value<'a> {
    reading: &'a Reading,
    node: &'a Node,
    key: KeyPath,
    units: Units,
    /// The keys of this mapping that an outer struct has, when this is its `$rest`.
    taken: Vec<&'static str>,
}

impl<'a> Value<'a> {
    fn child(&self, node: &'a Node, key: KeyPath, units: Units) -> Self {
        Self {
            reading: self.reading,
            node,
            key,
            units,
            taken: Vec::new(),
        }
    }

    fn mismatch(&self, wanted: &str) -> Problem {
        mismatch(self.node, &self.key, wanted)
    }

    fn scalar(&self, wanted: &str) -> Result<&'a str> {
        match self.node {
            Node::Scalar(text, _) => Ok(text),
            _ => Err(self.mismatch(wanted)),
        }
    }

    fn parsed<T: std::str::FromStr>(&self, wanted: &str) -> Result<T> {
        let text = self.scalar(wanted)?.trim();
        text.parse().map_err(|_| self.mismatch(wanted))
    }

    fn entries(&self) -> Result<&'a [(String, Node)]> {
        match self.node {
            Node::Map(entries) => Ok(entries),
            _ => Err(self.mismatch("a mapping")),
        }
    }

    /// The units in force inside this value.
    fn inner_units(&self) -> Result<Units> {
        let Some(own) = self.node.get(UNITS) else {
            return Ok(self.units);
        };
        let unit = |name: &str, dimension| {
            let key = self.key.key(UNITS).key(name);
            let read = |node| {
                let text = self.child(node, key.clone(), self.units).scalar("a unit")?;
                Unit::of(dimension, text)
            };
            let unit = own.get(name).map(read).transpose();
            unit.map_err(|problem| problem.at_key(&key))
        };
        let own = Units {
            length: unit("length", Dimension::Length)?,
            angle: unit("angle", Dimension::Angle)?,
            time: unit("time", Dimension::Time)?,
            speed: unit("speed", Dimension::Speed)?,
        };
        Ok(own.within(self.units))
    }

    /// `unit_keys` are those of `units` that it may depend on, with spaces between them.
    fn note_amount(&self, unit_keys: &'static str) {
        let is_bare = |it: &str| it.trim().parse().is_ok_and(|number: f64| number != 0.0);
        if self.reading.nulls == Nulls::Refused && self.node.text().is_some_and(is_bare) {
            let noted = unit_keys
                .split_whitespace()
                .map(|it| (self.key.clone(), it));
            self.reading.amounts.borrow_mut().extend(noted);
        }
    }

    /// The variant of an enum that is chosen by shape, if `variants` are those of one.
    fn variant_by_shape(&self, variants: &[&'static str]) -> Option<Result<&'static str>> {
        let shapes = [
            ("Scalar", "a single value"),
            ("List", "a list"),
            ("Map", "a mapping"),
        ];
        let has = |shape: &str| variants.iter().any(|v| v.split(':').next() == Some(shape));
        let wanted: Vec<_> = shapes.iter().filter(|s| has(s.0)).map(|s| s.1).collect();
        if wanted.is_empty() {
            return None;
        }
        let keys = variants
            .iter()
            .filter_map(|v| Some((*v, v.strip_prefix("Map:")?)));
        let shape = match self.node {
            Node::Null => "Null",
            Node::Scalar(..) => "Scalar",
            Node::List(_) => "List",
            Node::Map(_) => "Map",
        };
        let by_key = keys.clone().find(|(_, key)| self.node.get(key).is_some());
        let chosen = by_key.map(|(variant, _)| variant);
        let chosen = chosen.or_else(|| variants.iter().copied().find(|v| *v == shape));
        Some(chosen.ok_or_else(|| match self.node {
            Node::Map(_) if has("Map") => {
                let keys: Vec<_> = keys.map(|(_, key)| key).collect();
                Problem::new(format!("needs one of the keys {}", keys.join(", ")))
            }
            _ => self.mismatch(&wanted.join(" or ")),
        }))
    }
}

/// Hands out values, and marks a problem in one with its key.
struct Values<'a, I> {
    entries: I,
    value: Option<Value<'a>>,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, Value<'a>)>> de::MapAccess<'de> for Values<'a, I> {
    type Error = Problem;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some((name, value)) = self.entries.next() else {
            return Ok(None);
        };
        let key = seed.deserialize(name.into_deserializer());
        let key = key.map_err(|problem: Problem| problem.at_key(&value.key));
        self.value = Some(value);
        key.map(Some)
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let value = self.value.take();
        read_marked(
            seed,
            value.ok_or_else(|| Problem::new("a value with no key"))?,
        )
    }
}

impl<'de, 'a, I: Iterator<Item = Value<'a>>> de::SeqAccess<'de> for Values<'a, I> {
    type Error = Problem;

    fn next_element_seed<T>(&mut self, seed: T) -> Result<Option<T::Value>>
    where
        T: de::DeserializeSeed<'de>,
    {
        let item = self.entries.next();
        item.map(|value| read_marked(seed, value)).transpose()
    }
}

fn values<'a, I>(entries: I) -> Values<'a, I> {
    Values {
        entries,
        value: None,
    }
}

fn read_marked<'de, S: de::DeserializeSeed<'de>>(seed: S, value: Value) -> Result<S::Value> {
    let key = value.key.clone();
    seed.deserialize(value)
        .map_err(|problem| problem.at_key(&key))
}

/// What [`super::At`] reads: the key path, the units, then the value itself.
struct Placed<'a> {
    context: std::array::IntoIter<Vec<String>, 2>,
    value: Option<Value<'a>>,
}

impl<'de> de::SeqAccess<'de> for Placed<'_> {
    type Error = Problem;

    fn next_element_seed<T>(&mut self, seed: T) -> Result<Option<T::Value>>
    where
        T: de::DeserializeSeed<'de>,
    {
        match self.context.next() {
            Some(words) => seed
                .deserialize(SeqDeserializer::new(words.into_iter()))
                .map(Some),
            None => self.value.take().map(|v| seed.deserialize(v)).transpose(),
        }
    }
}

impl<'de> IntoDeserializer<'de, Problem> for Value<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! whole_numbers {
    ($wanted:literal: $($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.parsed($wanted)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Value<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node {
            Node::Null => visitor.visit_unit(),
            Node::Scalar(text, _) => visitor.visit_str(text),
            Node::List(_) => self.deserialize_seq(visitor),
            Node::Map(_) => self.deserialize_map(visitor),
        }
    }

    whole_numbers!("a whole number": deserialize_i32 visit_i32, deserialize_i64 visit_i64);
    whole_numbers!("a whole number, 0 or more": deserialize_u8 visit_u8, deserialize_u16 visit_u16,
        deserialize_u32 visit_u32, deserialize_u64 visit_u64, deserialize_u128 visit_u128);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.scalar("true or false")?.to_lowercase().as_str() {
            "true" | "yes" => visitor.visit_bool(true),
            "false" | "no" => visitor.visit_bool(false),
            _ => Err(self.mismatch("true or false")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.parsed::<f64>("a plain number")? {
            number if number.abs() <= MAX_MAGNITUDE => visitor.visit_f64(number),
            number if number.is_finite() => Err(Problem::new(format!("`{number:e}` is too large"))),
            _ => Err(self.mismatch("a finite number")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.scalar("a single value")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.node, self.reading.nulls) {
            (Node::Null, Nulls::Absent) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V>(self, name: &'static str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        let unit_keys = name.strip_prefix(AMOUNT).inspect(|it| self.note_amount(it));
        match unit_keys.map_or(name, |_| AT) {
            LITERAL => {
                self.reading.literals.borrow_mut().insert(self.key.clone());
                match self.node {
                    Node::Null => visitor.visit_unit(),
                    Node::Scalar(text, Scalar::NumberOrFlag) => {
                        visitor.visit_bytes(text.as_bytes())
                    }
                    _ => self.deserialize_str(visitor),
                }
            }
            AT => visitor.visit_seq(Placed {
                context: [encode_key(&self.key), encode_units(self.inner_units()?)].into_iter(),
                value: Some(self),
            }),
            NAMED => {
                self.reading.ordered.borrow_mut().insert(self.key.clone());
                self.deserialize_map(visitor)
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Node::List(items) = self.node else {
            return Err(self.mismatch("a list"));
        };
        let item = |(index, node)| self.child(node, self.key.index(index), self.units);
        visitor.visit_seq(values(items.iter().enumerate().map(item)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.node {
            Node::List(items) if items.len() != length => {
                let (wanted, found) = (counted(length, "value"), items.len());
                Err(Problem::new(format!("expected {wanted}, found {found}")))
            }
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_tuple_struct<V>(self, _: &str, length: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let units = self.inner_units()?;
        let mut entries = Vec::new();
        for (name, node) in self.entries()? {
            if name == UNITS && matches!(node, Node::Map(_)) {
                check_units(node, &self.key)?;
            } else if !self.taken.contains(&name.as_str()) {
                entries.push((name.as_str(), self.child(node, self.key.key(name), units)));
            }
        }
        visitor.visit_map(values(entries.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let units = self.inner_units()?;
        let has_rest = fields.contains(&REST);
        let mut entries = Vec::new();
        for (name, node) in self.entries()? {
            let name = name.as_str();
            if self.taken.contains(&name) {
                continue;
            } else if fields.contains(&name) && name != REST {
                entries.push((name, self.child(node, self.key.key(name), units)));
            } else if has_rest {
                continue;
            } else if name == UNITS {
                check_units(node, &self.key)?;
            } else {
                let known = fields.iter().chain(&self.taken).copied();
                return Err(
                    unknown_key(name, known.filter(|it| *it != REST)).at_key(&self.key.key(name))
                );
            }
        }
        if has_rest {
            let mut rest = self.clone();
            rest.taken
                .extend(fields.iter().filter(|field| **field != REST));
            entries.insert(0, (REST, rest));
        }
        visitor.visit_map(values(entries.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let (variant, value) = match (self.variant_by_shape(variants), self.node) {
            (Some(variant), _) => (variant?, self),
            (None, Node::Map(entries)) if entries.len() == 1 => {
                let (name, node) = &entries[0];
                (
                    name.as_str(),
                    self.child(node, self.key.key(name), self.units),
                )
            }
            (None, _) => {
                let word = self.scalar(&format!("one of {}", variants.join(", ")))?;
                return visitor.visit_enum(word.into_deserializer());
            }
        };
        let entry = MapDeserializer::new(std::iter::once((variant, value)));
        visitor.visit_enum(MapAccessDeserializer::new(entry))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 f32 char bytes byte_buf unit unit_struct identifier ignored_any
    }
}
