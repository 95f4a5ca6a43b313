//! The check `allowed_commands`: a job uses only what its machine knows.

use std::collections::BTreeMap;

use crate::base::text::counted;
use crate::findings::Check;
use crate::toolpath::read::gcode::Code;
use crate::toolpath::step::{Motion, Step};

/// How many different commands a failure counts and pins, and how many of them its message names.
const MAX_KEPT: usize = 10_000;
const MAX_NAMED: usize = 20;

pub struct AllowedCommands<'a> {
    allowed: &'a [Code],
    /// Whether each of G0 to G3 is.
    allowed_moves: [bool; 4],
    /// The line of the last G28 or drilling cycle, whose moves are not G0 and G1 as written.
    expanded_line: u64,
    uses: usize,
    /// By name: the first line, and how often.
    refused: BTreeMap<String, (u64, usize)>,
}

const MOVES: [&str; 4] = ["G0", "G1", "G2", "G3"];

impl<'a> AllowedCommands<'a> {
    pub fn new(allowed: &'a [Code]) -> Self {
        let allowed_moves = MOVES.map(|name| allowed.iter().any(|code| code.matches(name, "")));
        Self {
            allowed,
            allowed_moves,
            expanded_line: 0,
            uses: 0,
            refused: BTreeMap::new(),
        }
    }

    pub fn observe(&mut self, step: &Step) {
        match step {
            Step::Command(command) if command.is_code() => {
                let (name, line) = (command.name.as_str(), command.line);
                if matches!(
                    name.strip_prefix('G').map(str::parse),
                    Some(Ok(28 | 30 | 73 | 74 | 81..=89))
                ) {
                    self.expanded_line = line;
                }
                if !self
                    .allowed
                    .iter()
                    .any(|code| code.matches(name, &command.arguments))
                {
                    self.refuse(name, line);
                }
            }
            Step::Move(step) if step.line != self.expanded_line => {
                let code = match step.motion {
                    Motion::Rapid => 0,
                    Motion::Linear => 1,
                    Motion::Arc(arc) => 2 + usize::from(arc.sweep_rad > 0.0),
                    Motion::Home => return,
                };
                if !self.allowed_moves[code] {
                    self.refuse(MOVES[code], step.line);
                }
            }
            _ => {}
        }
    }

    fn refuse(&mut self, name: &str, line: u64) {
        self.uses += 1;
        if let Some((_, count)) = self.refused.get_mut(name) {
            *count += 1;
        } else if self.refused.len() < MAX_KEPT {
            self.refused.insert(name.to_owned(), (line, 1));
        }
    }

    pub fn check(self) -> Check {
        // Its value counts names, not uses, so that a known failure does not move with every arc.
        let check = Check::at_most(
            "allowed_commands",
            self.refused.len() as f64,
            0.0,
            "commands",
        );
        let Some(first) = self.refused.values().map(|(line, _)| line).min() else {
            return check.saying("every command is on the list");
        };
        let entry = |(name, (line, count)): (&String, &(u64, usize))| match count {
            1 => format!("{name} (line {line})"),
            _ => format!("{name} ({count} times from line {line})"),
        };
        let named = || self.refused.iter().take(MAX_NAMED);
        let mut entries: Vec<String> = named().map(entry).collect();
        let unnamed = self.uses - named().map(|(_, (_, count))| count).sum::<usize>();
        if unnamed > 0 {
            entries.push(counted(unnamed, "more use"));
        }
        let check = check
            .at(format!("line {first}"))
            .saying(format!("not on the list: {}", entries.join(", ")));
        check.failing_in(self.refused.into_keys().collect(), 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolpath::step::{Command, CommandRole};

    #[test]
    fn commands_that_the_message_leaves_out_still_count() {
        let mut allowed = AllowedCommands::new(&[]);
        for line in 1..=25 {
            allowed.observe(&Step::Command(Command {
                line,
                layer: 0,
                name: format!("M{line}"),
                arguments: String::new(),
                role: CommandRole::Process,
            }));
        }
        let check = allowed.check();
        assert_eq!((check.value, check.places.len()), (Some(25.0), 25));
        assert!(check.message.ends_with(", 5 more uses"));
    }
}
