//! What counts as the same toolpath.

use super::step::Command;
use crate::base::problem::{Problem, Result};

/// From the strictest to the most forgiving.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Default)]
pub enum Mode {
    Moves,
    #[default]
    Path,
    Shape,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Moves, Self::Path, Self::Shape];

    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Path => "path",
            Self::Shape => "shape",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub position_mm: f64,
    /// A fraction of the larger value, as is `extrusion`.
    pub feed: f64,
    pub extrusion: f64,
    pub rotary_deg: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            position_mm: 0.01,
            feed: 0.001,
            extrusion: 0.01,
            rotary_deg: 0.01,
        }
    }
}

/// What a comparison leaves out, besides progress reports.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Ignore {
    pub feed: bool,
    pub extrusion: bool,
    pub rotary: bool,
    pub commands: bool,
    pub named_commands: Vec<String>,
}

impl Ignore {
    /// Lower case names an aspect and upper case a command, so that a slip is never taken for one.
    pub fn add(&mut self, word: &str) -> Result<()> {
        match word {
            "feed" => self.feed = true,
            "extrusion" => self.extrusion = true,
            "rotary" => self.rotary = true,
            "commands" => self.commands = true,
            _ => self.named_commands.push(command_name(word)?),
        }
        Ok(())
    }

    pub fn words(&self) -> Vec<&str> {
        let aspects = [
            (self.feed, "feed"),
            (self.extrusion, "extrusion"),
            (self.rotary, "rotary"),
            (self.commands, "commands"),
        ];
        let aspects = aspects
            .into_iter()
            .filter_map(|(is_ignored, word)| is_ignored.then_some(word));
        aspects
            .chain(self.named_commands.iter().map(String::as_str))
            .collect()
    }

    pub fn passes_over(&self, command: &Command) -> bool {
        !command.acts() || self.commands || self.named_commands.contains(&command.name)
    }
}

fn command_name(word: &str) -> Result<String> {
    let allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "_.".contains(c);
    if word.is_empty() || !word.chars().all(allowed) {
        return Err(Problem::new(format!("`{word}` cannot be ignored")).help(
            "use `feed`, `extrusion`, `rotary`, `commands`, or one command in upper case, \
             such as `M106`",
        ));
    }
    let (letter, number) = word.split_at(1);
    Ok(match number.parse::<u32>() {
        Ok(number) => format!("{letter}{number}"),
        Err(_) => word.to_owned(),
    })
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Rules {
    pub mode: Mode,
    pub tolerance: Tolerance,
    pub ignore: Ignore,
}

/// What arithmetic alone can add to a coordinate, so that a value right at its limit is within it.
pub const ROUNDING: f64 = 1e-9;

/// The coarsest that an arc is ever cut into chords, which is fine enough to look at.
pub const DRAWING_ERROR_MM: f64 = 0.01;

impl Rules {
    pub fn under(&self, mode: Mode) -> Self {
        Self {
            mode,
            ..self.clone()
        }
    }

    pub fn within(&self, position_mm: f64) -> Self {
        let mut rules = self.clone();
        rules.tolerance.position_mm = position_mm;
        rules
    }

    /// How far apart two points may be. Never zero.
    pub fn reach_mm(&self) -> f64 {
        self.tolerance.position_mm + ROUNDING
    }

    /// The length that stands for one degree, so that both tolerances are the same distance.
    pub fn mm_per_deg(&self) -> f64 {
        match self.ignore.rotary {
            true => 0.0,
            false => self.reach_mm() / (self.tolerance.rotary_deg + ROUNDING),
        }
    }

    /// How far a chord that stands for part of an arc may be from it.
    pub fn chord_error_mm(&self) -> f64 {
        (self.tolerance.position_mm / 50.0).clamp(1e-5, DRAWING_ERROR_MM)
    }
}
