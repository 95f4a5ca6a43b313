//! A word: a name, and its value.

use std::fmt;

use super::plain::bit;

#[derive(Debug, Clone, PartialEq)]
pub struct Word<'a> {
    /// The byte of the line at which it starts.
    pub at: usize,
    pub name: Name<'a>,
    pub value: Value<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Name<'a> {
    /// In upper case; or `@` and `^`, a polar distance and angle.
    Letter(u8),
    /// `X_R` in `X_R=90`, `SUPA`.
    Long(&'a str),
    /// `#1` in `#1=5`.
    Parameter(Parameter),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Missing,
    Number(f64),
    /// One number for each extruder that feeds a nozzle: their sum, and their text.
    List(f64, &'a str),
    /// What only the machine can work out, as written.
    Unknown(&'a str),
}

impl Word<'_> {
    pub fn letter(&self) -> Option<u8> {
        match self.name {
            Name::Letter(letter) => Some(letter),
            _ => None,
        }
    }

    pub fn is_any_of(&self, letters: &str) -> bool {
        self.letter()
            .is_some_and(|letter| letters.as_bytes().contains(&letter))
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Number(number) | Value::List(number, _) => Some(number),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Parameter {
    Numbered(u32),
    Named(String),
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered(number) => write!(f, "#{number}"),
            Self::Named(name) => write!(f, "#<{name}>"),
        }
    }
}

/// Removes and gives the words with these letters.
pub fn take<'a>(words: &mut Vec<Word<'a>>, letters: &str) -> Vec<Word<'a>> {
    words
        .extract_if(.., |word| word.is_any_of(letters))
        .collect()
}

pub fn letters_in(words: &[Word]) -> u32 {
    let letters = words.iter().filter_map(Word::letter);
    letters.fold(0, |all, letter| all | bit(letter))
}
