//! The position of a key. serde_yaml tells positions only in errors, so this raises one there.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::base::problem::{KeyPath, Segment};

const FOUND: &str = "the sought place";

/// Both count from 1.
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// A key that came from a `<<` or a matrix is not in the text; its nearest parent is.
pub fn position(text: &str, key: &KeyPath) -> Option<Position> {
    (0..=key.0.len()).rev().find_map(|length| {
        let search = Seek(&key.0[..length]);
        let error = search
            .deserialize(serde_yaml::Deserializer::from_str(text))
            .err()?;
        let location = error
            .location()
            .filter(|_| error.to_string().contains(FOUND))?;
        Some(Position {
            line: location.line() as u64,
            column: location.column() as u64,
        })
    })
}

struct Seek<'a>(&'a [Segment]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    /// Any scalar ends the search with an error that holds this text.
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_empty() { FOUND } else { "more" })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let [Segment::Index(index), rest @ ..] = self.0 else {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        };
        for _ in 0..*index {
            if list.next_element::<IgnoredAny>()?.is_none() {
                return Ok(());
            }
        }
        list.next_element_seed(Seek(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let [Segment::Key(name), rest @ ..] = self.0 else {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        };
        let last = rest.is_empty();
        while let Some(matches) = map.next_key_seed(IsKey { name, last })? {
            if matches {
                return map.next_value_seed(Seek(rest));
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

struct IsKey<'a> {
    name: &'a str,
    last: bool,
}

impl<'de> DeserializeSeed<'de> for IsKey<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for IsKey<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        match key == self.name {
            true if self.last => Err(E::custom(FOUND)),
            matches => Ok(matches),
        }
    }
}
