//! YAML (and so JSON) into serde types, with quantities and with the line of every mistake. The
//! only module that knows serde_yaml.
//!
//! Types derive `Deserialize` and `JsonSchema` as usual, and get these rules:
//!
//! - An unknown key is an error, with the nearest valid one.
//! - Any mapping may hold `units`, which [`Length`], [`Angle`], [`Amount`] and [`At`] see.
//! - An enum whose variants are named `Null`, `Scalar`, `List` or `Map` is chosen by the value's shape; one
//!   renamed `Map:KEY` is chosen first for a mapping that has `KEY`. Mark it
//!   `#[schemars(untagged)]`.
//! - A field renamed `$rest` takes all other keys, as `#[serde(flatten)]` would. Mark it
//!   `#[schemars(flatten)]`.
//!
//! serde's own `flatten` and `untagged` buffer their input and lose all this: do not use them.

mod deserializer;
mod locate;
mod mistakes;
mod node;
#[cfg(test)]
mod tests;
mod values;
mod written;

use std::sync::Arc;

use serde::de::DeserializeOwned;

pub use self::deserializer::{Nulls, Reading};
use self::locate::Position;
pub use self::node::{Node, Scalar};
pub use self::values::*;
pub use self::written::Written;

use super::problem::{KeyPath, Problem, Result};

/// A file's text, kept to turn key paths into lines.
#[derive(Debug, Clone)]
pub struct Document {
    pub file: String,
    text: Arc<str>,
}

impl Document {
    pub fn new(file: &str, text: &str) -> Self {
        Self {
            file: file.to_owned(),
            text: text.into(),
        }
    }

    pub fn parse(&self) -> Result<Node> {
        node::parse(&self.text).map_err(|problem| self.place(problem))
    }

    /// Reads a data file, in which `null` stands for an absent value.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let value = Reading::new(Nulls::Absent).read(&self.parse()?);
        value.map_err(|problem| self.place(problem))
    }

    /// Where `key` is, or as much of it as the text has.
    pub fn position_of(&self, key: &KeyPath) -> Position {
        locate::position(&self.text, key).unwrap_or(Position { line: 1, column: 1 })
    }

    /// Gives a problem that names no other file its position in this one.
    pub fn place(&self, problem: Problem) -> Problem {
        if problem.file.as_ref().is_some_and(|file| *file != self.file) {
            return problem;
        }
        let mut problem = problem.in_file(&self.file);
        if let (None, Some(key)) = (problem.line, &problem.key) {
            let Position { line, column } = self.position_of(key);
            problem = problem.on_line(line).at_column(column);
        }
        let index = problem.line.map(|line| line.saturating_sub(1) as usize);
        match index.and_then(|index| self.text.lines().nth(index)) {
            Some(text) => problem.excerpt(text),
            None => problem,
        }
    }
}
