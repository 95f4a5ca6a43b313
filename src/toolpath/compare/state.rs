//! What commands have left in force, as one number that a bead can carry.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::rules::Mode;
use crate::toolpath::step::{CommandRole, Instruction, Setting};

/// No machine has this many settings. Further ones add up, as if they had no name.
const MAX_ENTRIES: usize = 10_000;

/// Keys that no setting has, since those start with a name.
const HISTORY: &str = " history";
const HINDRANCES: &str = " hindrances";
const LAST_UNKNOWN: &str = " last unknown";

/// Whether slicers set this for each bead, so that between beads it depends on their order.
pub fn is_set_for_each_bead(key: &str) -> bool {
    let is_it = |name: &&str| {
        key.strip_prefix(*name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
    };
    ["object", "acceleration", "jerk", "retraction"]
        .iter()
        .any(is_it)
}

#[derive(Debug, Clone, Default)]
pub struct State {
    entries: BTreeMap<String, Entry>,
    /// The sum of the entries' hashes. Equal for equal states, however they came about.
    pub print: u64,
    /// Of the entries that last.
    lasting_print: u64,
    /// Of those that slicers set for each bead.
    passing_print: u64,
    /// How often in a row the last unknown command has come.
    repeats: u64,
}

#[derive(Debug, Clone)]
struct Entry {
    hash: u64,
    /// The command that set it.
    said: Arc<Instruction>,
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Whether each use counts, and its place among the others.
fn adds_up(command: &Instruction) -> bool {
    is_lasting(command) && command.sets.is_empty()
}

/// Whether what it sets counts even where no bead follows.
fn is_lasting(command: &Instruction) -> bool {
    matches!(
        command.role,
        CommandRole::Geometry | CommandRole::Unmodelled
    )
}

impl State {
    /// Takes in what `mode` counts of a command that comes while `tool` is in use.
    pub fn apply(&mut self, command: &Arc<Instruction>, tool: u16, mode: Mode) {
        use CommandRole::*;
        let text = || command.text();
        match (command.role, mode) {
            (Unmodelled | Geometry | Hindrance, Mode::Beads | Mode::Shape)
            | (Process | Unknown, Mode::Beads) => {}
            _ => return,
        }
        if adds_up(command) || self.entries.len() >= MAX_ENTRIES {
            let before = match command.role {
                Unmodelled => self.steady_print(),
                _ => self.lasting_print,
            };
            return self.set(HISTORY, Some(hash_of((before, tool, text()))), command);
        }
        if command.role == Hindrance && command.sets.is_empty() {
            let before = self.entries.get(HINDRANCES).map(|entry| entry.hash);
            self.set(HINDRANCES, Some(hash_of((before, text()))), command);
        }
        if command.role == Unknown {
            // It may set something, or end what the one before it began, or be a toggle.
            let last = self.entries.get(LAST_UNKNOWN);
            let is_repeated = last.is_some_and(|last| last.said.text() == text());
            self.repeats = if is_repeated { self.repeats + 1 } else { 0 };
            self.set(LAST_UNKNOWN, Some(hash_of((text(), self.repeats))), command);
            let value = (!command.arguments.is_empty()).then(|| hash_of(&command.arguments));
            self.set(&command.name, value, command);
        }
        for setting in &command.sets {
            match setting {
                Setting::Value { key, value } => {
                    self.set(key, value.as_ref().map(hash_of), command)
                }
                Setting::Clear(start) => {
                    let later = self.entries.range(start.clone()..).map(|(key, _)| key);
                    let keys: Vec<_> = later
                        .take_while(|key| key.starts_with(start))
                        .cloned()
                        .collect();
                    keys.iter().for_each(|key| self.set(key, None, command));
                }
                _ => {}
            }
        }
    }

    fn set(&mut self, key: &str, value: Option<u64>, command: &Arc<Instruction>) {
        let new = value.map(|value| Entry {
            hash: hash_of((key, value)),
            said: command.clone(),
        });
        if let Some(new) = &new {
            self.add_to_prints(key, new.hash, is_lasting(command));
        }
        let old = match (new, self.entries.get_mut(key)) {
            (Some(new), Some(old)) => Some(std::mem::replace(old, new)),
            (Some(new), None) => self.entries.insert(key.to_owned(), new),
            (None, Some(_)) => self.entries.remove(key),
            (None, None) => None,
        };
        if let Some(old) = old {
            self.add_to_prints(key, old.hash.wrapping_neg(), is_lasting(&old.said));
        }
    }

    fn add_to_prints(&mut self, key: &str, hash: u64, lasts: bool) {
        for (print, has_it) in [
            (&mut self.print, true),
            (&mut self.lasting_print, lasts),
            (&mut self.passing_print, is_set_for_each_bead(key)),
        ] {
            *print = print.wrapping_add(hash * u64::from(has_it));
        }
    }

    /// Of all but what slicers set for each bead.
    pub fn steady_print(&self) -> u64 {
        self.print.wrapping_sub(self.passing_print)
    }

    /// Keeps only what counts once the job is over.
    pub fn end(&mut self) {
        self.entries.retain(|_, entry| is_lasting(&entry.said));
        self.print = self.lasting_print;
    }

    /// The commands that set what differs, in pairs. Both may be the same, if what came before differs.
    pub fn differences(states: [&Self; 2]) -> Vec<[Option<String>; 2]> {
        let mut keys: Vec<&String> = states.iter().flat_map(|it| it.entries.keys()).collect();
        // Settings first: the rest only echoes them.
        keys.sort_by_key(|key| (key.starts_with(' '), *key));
        let mut pairs = Vec::new();
        for key in keys {
            let [a, b] = states.map(|state| state.entries.get(key));
            let pair = [a, b].map(|entry| entry.map(|it| it.said.text()));
            let is_echo = key.starts_with(' ') && pair[0] == pair[1] && !pairs.is_empty();
            if a.map(|it| it.hash) != b.map(|it| it.hash) && !is_echo && !pairs.contains(&pair) {
                pairs.push(pair);
            }
        }
        pairs
    }
}
