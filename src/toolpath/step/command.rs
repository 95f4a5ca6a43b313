//! Commands, and what they do to a machine's state.

use std::sync::Arc;

/// A step that is not a move: a temperature, a fan, a tool, a dwell, a macro.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub line: u64,
    pub layer: u32,
    /// Shared between its uses.
    pub instruction: Arc<Instruction>,
}

impl std::ops::Deref for Command {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        &self.instruction
    }
}

/// A command, wherever it stands.
#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    /// As [`Command::spelled_name`] gives it: `M104`, `T1`, `PRINT_START`. A word that no command or
    /// move has a place for is one too: `S`, `#100=`, `A_P=`. So is a remark of the reader's, in
    /// parentheses: `(not run)`. Outside `read`, only ever compared.
    pub name: String,
    /// The rest, spelled one way: two commands that mean the same have equal arguments.
    pub arguments: String,
    pub role: CommandRole,
    pub sets: Vec<Setting>,
    pub loses: Loss,
}

/// What is unknown after a command, until the file states it again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Nothing,
    /// It may move the tool or shift the frame.
    Position,
    /// It runs other code, which may also change how numbers are read.
    PositionAndModes,
}

/// A part of the machine's state, which holds for the moves that follow.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Tool(u16),
    /// Of a spindle or an extruder's screw, in the file's own unit.
    SpindleSpeed(f64),
    SpindleReversed(bool),
    /// A key starts with the name of what is set: `fan:0:S`. `None` unsets it.
    Value {
        key: String,
        value: Option<String>,
    },
    /// A way of reading numbers is stated, such as the unit. The moves show which.
    Stated(&'static str),
    /// Unsets all keys that start so.
    Clear(String),
}

impl Setting {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Value { key, .. } | Self::Clear(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandRole {
    /// Its effect rests on all that is in force: a subroutine that is not run, a save, a condition.
    /// It counts in every mode.
    Unmodelled,
    /// Shifts, scales or ends the job, or changes the tool. It counts in every mode. If it sets
    /// nothing, its uses add up.
    Geometry,
    /// What it sets spoils a bead and is harmless between beads, as when the motors are off.
    /// If it sets nothing, its uses add up.
    Hindrance,
    /// Sets temperatures, fans and the like. If it sets nothing it acts once, as a dwell does.
    Process,
    /// What it does cannot be followed: a macro, a pause, a trip to clean the nozzle.
    Unknown,
    /// Known to have no bearing on the part: reports, beeps, lights.
    Report,
    /// Progress, time estimates and display text.
    Progress,
    /// Only says how to read the moves (G21, G90, M83, G92), so the moves already show its effect.
    Notation,
}

impl Command {
    /// A name that a user gives, as every language must spell it: upper case, no leading zeros.
    pub fn spelled_name(word: &str) -> Option<String> {
        let allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "_.$".contains(c);
        if word.is_empty() || !word.chars().all(allowed) {
            return None;
        }
        let (letter, number) = word.split_at(1);
        Some(match number.parse::<u32>() {
            Ok(number) => format!("{letter}{number}"),
            Err(_) => word.to_owned(),
        })
    }
}

impl Instruction {
    /// Whether it does something that the moves do not show.
    pub fn acts(&self) -> bool {
        !matches!(self.role, CommandRole::Progress | CommandRole::Notation)
    }

    /// The name and the arguments.
    pub fn text(&self) -> String {
        let mut text = [&self.name, " ", &self.arguments].concat();
        text.truncate(text.trim_end().len());
        text
    }
}
