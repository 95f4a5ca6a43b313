//! The way to the rows in a JSON document: `data.trajectory`, `segments[].points`, `runs[0]`.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::problem::{Problem, Result};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Turn {
    Key(String),
    Index(usize),
    Each,
}

pub(super) fn parse(at: &str) -> Result<Vec<Turn>> {
    let malformed = || {
        Problem::new(format!("`at: {at}` is not a path"))
            .help("write it like `data.trajectory` or `segments[].points`")
    };
    let mut turns = Vec::new();
    for part in at.trim().trim_start_matches('$').split('.') {
        let mut pieces = part.split('[');
        let key = pieces.next().filter(|key| !key.is_empty());
        turns.extend(key.map(|key| Turn::Key(key.to_owned())));
        for piece in pieces {
            turns.push(match piece.strip_suffix(']').ok_or_else(malformed)? {
                "" | "*" => Turn::Each,
                index => Turn::Index(index.parse().map_err(|_| malformed())?),
            });
        }
    }
    Ok(turns)
}

pub(super) fn spell(turns: &[Turn]) -> String {
    let spelled = turns.iter().map(|turn| match turn {
        Turn::Key(key) => format!(".{key}"),
        Turn::Index(index) => format!("[{index}]"),
        Turn::Each => "[]".to_owned(),
    });
    spelled
        .collect::<String>()
        .trim_start_matches('.')
        .to_owned()
}

/// Finds the lists that hold lists or objects.
#[derive(Default)]
pub(super) struct ListFinder {
    here: Vec<Turn>,
    pub lists: Vec<Vec<Turn>>,
}

impl ListFinder {
    const MAX_LISTS: usize = 16;

    fn note_container(&mut self) {
        if let [list @ .., Turn::Each] = &self.here[..]
            && self.lists.len() < Self::MAX_LISTS
            && !self.lists.iter().any(|known| known == list)
        {
            self.lists.push(list.to_vec());
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut ListFinder {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut ListFinder {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.note_container();
        self.here.push(Turn::Each);
        while list.next_element_seed(&mut *self)?.is_some() {}
        self.here.pop();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        self.note_container();
        while let Some(key) = object.next_key()? {
            self.here.push(Turn::Key(key));
            object.next_value_seed(&mut *self)?;
            self.here.pop();
        }
        Ok(())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}
