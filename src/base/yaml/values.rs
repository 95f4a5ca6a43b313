//! Field types that know their place and their units.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::problem::{KeyPath, Problem, Result, Segment};
use crate::base::units::{Dimension, Quantity, Unit, Units};

/// Names by which the deserializer knows these types.
pub(super) const AT: &str = "$At";
pub(super) const NAMED: &str = "$Named";
pub(super) const LITERAL: &str = "$Literal";
/// The keys of `units` that the amount may depend on follow it.
pub(super) const AMOUNT: &str = "$Amount";

/// A value with its key, so that a problem found later can point at it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct At<T> {
    pub value: T,
    pub key: KeyPath,
    /// What bare numbers mean here.
    pub units: Units,
}

impl<T> At<T> {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).at_key(&self.key)
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

// serde passes only plain data to a visitor, so the place travels as words.
pub(super) fn encode_key(key: &KeyPath) -> Vec<String> {
    let word = |segment: &Segment| match segment {
        Segment::Key(name) => format!(".{name}"),
        Segment::Index(index) => index.to_string(),
    };
    key.0.iter().map(word).collect()
}

fn decode_key(words: &[String]) -> KeyPath {
    let segment = |word: &String| match word.strip_prefix('.') {
        Some(name) => Segment::Key(name.to_owned()),
        None => Segment::Index(word.parse().unwrap_or_default()),
    };
    KeyPath(words.iter().map(segment).collect())
}

pub(super) fn encode_units(units: Units) -> Vec<String> {
    let set = [units.length, units.angle, units.time, units.speed]
        .into_iter()
        .flatten();
    set.map(|unit| unit.symbol.to_owned()).collect()
}

fn decode_units(words: &[String]) -> Units {
    let find = |dimension| {
        let mut units = words.iter().filter_map(|word| Unit::named(word));
        units.find(|unit| unit.dimension == dimension)
    };
    Units {
        length: find(Dimension::Length),
        angle: find(Dimension::Angle),
        time: find(Dimension::Time),
        speed: find(Dimension::Speed),
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, AT)
    }
}

impl<'de, T: Deserialize<'de>> At<T> {
    fn read<D: Deserializer<'de>>(deserializer: D, name: &'static str) -> Result<Self, D::Error> {
        struct Parts<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Parts<T> {
            type Value = At<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value read through the yaml module")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<At<T>, A::Error> {
                let key = decode_key(&parts.next_element::<Vec<_>>()?.unwrap_or_default());
                let units = decode_units(&parts.next_element::<Vec<_>>()?.unwrap_or_default());
                let value = parts.next_element()?;
                let value = value.ok_or_else(|| de::Error::invalid_length(2, &self))?;
                Ok(At { value, key, units })
            }
        }

        deserializer.deserialize_newtype_struct(name, Parts(PhantomData))
    }
}

/// A mapping whose order means something, so that reordering it is a change of settings. Use a
/// `BTreeMap` where it does not.
#[derive(Debug, Clone, PartialEq)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Named<T> {
    type Target = [(String, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a mapping")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Named)
            }
        }

        deserializer.deserialize_newtype_struct(NAMED, Entries(PhantomData))
    }
}

/// One value or a list of them.
#[derive(Debug, Clone, PartialEq, serde::Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum OneOrMore<T> {
    Scalar(T),
    List(Vec<T>),
}

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<T> Deref for OneOrMore<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Scalar(one) => std::slice::from_ref(one),
            Self::List(more) => more,
        }
    }
}

/// Any scalar, as it was written. Unlike `String`, its schema admits numbers too.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Default, serde::Deserialize)]
pub struct Text(pub String);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A quantity whose dimension is known only later, such as the value of a joint.
#[derive(Debug, Clone, PartialEq)]
pub struct Amount(pub At<Quantity>);

impl Amount {
    /// In mm, radians, seconds and so on.
    pub fn resolve(&self, dimension: Dimension) -> Result<f64> {
        let At { value, key, units } = &self.0;
        value
            .resolve(dimension, *units)
            .map_err(|problem| problem.at_key(key))
    }

    fn read<'de, D: Deserializer<'de>>(
        deserializer: D,
        name: &'static str,
    ) -> Result<Self, D::Error> {
        let At { value, key, units } = At::<String>::read(deserializer, name)?;
        let value = Quantity::parse(&value).map_err(de::Error::custom)?;
        Ok(Self(At { value, key, units }))
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, "$Amount length angle speed")
    }
}

/// A value as JSON would have it: `5` is a number, and `"5"` is text.
#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    Null,
    Text(String),
    /// As it was written.
    NumberOrFlag(String),
}

impl Literal {
    /// A key of its schema, which says that `null` is a value here.
    pub const MARK: &str = LITERAL;
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Typed;

        impl Visitor<'_> for Typed {
            type Value = Literal;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a single value")
            }

            fn visit_unit<E>(self) -> Result<Literal, E> {
                Ok(Literal::Null)
            }

            fn visit_str<E>(self, text: &str) -> Result<Literal, E> {
                Ok(Literal::Text(text.to_owned()))
            }

            fn visit_bytes<E>(self, text: &[u8]) -> Result<Literal, E> {
                Ok(Literal::NumberOrFlag(String::from_utf8_lossy(text).into()))
            }
        }

        deserializer.deserialize_newtype_struct(LITERAL, Typed)
    }
}

/// Gives a type the schema of another, or a literal one.
macro_rules! inline_schema {
    ($type:ty $(where $parameter:ident)?, |$generator:ident| $schema:expr) => {
        impl$(<$parameter: JsonSchema>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                let name = String::from(stringify!($type));
                $(let name = name + &$parameter::schema_name();)?
                name.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

// Not a reference, which `flatten` could not merge with the keys beside it.
inline_schema!(At<T> where T, |generator| T::json_schema(generator));
inline_schema!(Named<T> where T, |generator| {
    generator.subschema_for::<std::collections::BTreeMap<String, T>>()
});
inline_schema!(
    Text,
    |_generator| json_schema!({"type": ["string", "number", "boolean"]})
);
inline_schema!(
    Literal,
    |_generator| json_schema!({"type": ["string", "number", "boolean", "null"], Literal::MARK: true})
);
inline_schema!(
    Amount,
    |_generator| json_schema!({"type": ["string", "number"]})
);

macro_rules! quantities {
    ($($(#[$doc:meta])* $name:ident: $dimension:ident, $unit_key:literal, $example:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Default)]
        pub struct $name(pub f64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let amount = Amount::read(deserializer, concat!("$Amount ", $unit_key))?;
                let value = amount.resolve(Dimension::$dimension);
                value.map(Self).map_err(de::Error::custom)
            }
        }

        impl From<$name> for f64 {
            fn from(quantity: $name) -> f64 {
                quantity.0
            }
        }

        inline_schema!($name, |_generator| {
            json_schema!({"type": ["string", "number"], "examples": [$example]})
        });
    )*};
}

quantities! {
    /// In mm.
    Length: Length, "length", "2 mm";
    /// In radians.
    Angle: Angle, "angle", "90 deg";
    /// In seconds.
    Time: Time, "time", "10 min";
    /// A fraction: `1%` is 0.01.
    Ratio: Ratio, "", "1%";
    /// In mm/s.
    Speed: Speed, "speed", "60 mm/s";
    /// In mm³/s.
    Flow: Flow, "", "15 mm3/s";
}

/// A tolerance, a radius or another number that cannot be below zero.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Default)]
pub struct NonNegative<T>(pub T);

impl<T: Into<f64>> NonNegative<T> {
    pub fn get(self) -> f64 {
        self.0.into()
    }
}

impl<'de, T: Deserialize<'de> + Into<f64> + Copy> Deserialize<'de> for NonNegative<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match T::deserialize(deserializer)? {
            value if value.into() >= 0.0 => Ok(Self(value)),
            _ => Err(de::Error::custom("this cannot be negative")),
        }
    }
}

inline_schema!(NonNegative<T> where T, |generator| generator.subschema_for::<T>());
