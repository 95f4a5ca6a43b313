//! Subroutines, loops, branches and the end of the program. None is followed: a loop's or a
//! branch's lines are read once, and a subroutine's are kept as text.

use super::Machine;
use crate::toolpath::read::gcode::syntax::{spelled_text, without_comments};
use crate::toolpath::read::gcode::unmodelled::{Doubt, Kind};
use crate::toolpath::step::CommandRole::{Notation, Unmodelled};

/// Deeper nesting adds nothing: the outer ones already put every move in doubt.
const MAX_IN_FORCE: usize = 64;

#[derive(Default)]
pub struct Flow {
    /// What was started and bears on every move until it is cancelled.
    in_force: Vec<Doubt>,
    in_definition: bool,
    ended: bool,
    /// After a jump, an M30 may be one that is jumped over.
    has_jumped: bool,
}

impl Flow {
    #[inline]
    pub fn is_running(&self) -> bool {
        !self.ended && !self.in_definition
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    #[inline]
    pub fn in_force(&self) -> &[Doubt] {
        &self.in_force
    }

    pub fn start(&mut self, doubt: Doubt) {
        let nests = matches!(doubt.kind, Kind::Loop | Kind::Branch);
        self.in_force
            .retain(|other| nests || other.kind != doubt.kind);
        if self.in_force.len() < MAX_IN_FORCE {
            self.in_force.push(doubt);
        }
    }

    /// Whether one of this kind was in force.
    pub fn cancel(&mut self, kind: Kind) -> bool {
        let innermost = self.in_force.iter().rposition(|doubt| doubt.kind == kind);
        innermost.map(|index| self.in_force.remove(index)).is_some()
    }

    pub fn end_program(&mut self) {
        self.ended =
            !self.has_jumped && !self.in_force.iter().any(|doubt| doubt.kind == Kind::Branch);
    }

    pub fn percent(&mut self, has_moved: bool) {
        self.ended |= has_moved;
    }

    pub fn o_word_in_text(&mut self, rest: &str) {
        self.in_definition &= o_keyword(rest) != "ENDSUB";
    }
}

/// `SUB` in `100 sub` and `<name> sub`.
fn o_keyword(rest: &str) -> String {
    let after_label = match rest.split_once('>') {
        Some((_, after)) if rest.starts_with('<') => after,
        _ => rest.trim_start_matches(|character: char| character.is_ascii_digit()),
    };
    leading_letters(after_label.trim_start()).to_ascii_uppercase()
}

fn leading_letters(text: &str) -> &str {
    text.split(|character: char| !character.is_ascii_alphabetic() && character != '_')
        .next()
        .unwrap_or(text)
}

/// What a keyword does to the lines after it.
enum Scope {
    Opens,
    Closes,
    Stands,
}

fn scope(keyword: &str, rest: &str, is_printer: bool) -> Option<(Kind, Scope)> {
    let rest = rest.to_ascii_uppercase();
    // RepRapFirmware's blocks go by indentation, and Fanuc's IF takes one line.
    let opens = if is_printer || rest.contains("GOTO") || rest.contains("THEN") {
        Scope::Stands
    } else {
        Scope::Opens
    };
    let frame = if rest.is_empty() {
        Scope::Closes
    } else {
        Scope::Opens
    };
    Some(match keyword {
        "CALL" | "EXTCALL" | "PCALL" | "MCALL" | "GOSUB" | "SUB" | "RET" | "RETURN" | "PROC" => {
            (Kind::Subroutine, Scope::Stands)
        }
        "WHILE" | "DO" | "REPEAT" | "FOR" | "LOOP" => (Kind::Loop, opens),
        "END" | "ENDWHILE" | "ENDREPEAT" | "ENDFOR" | "ENDLOOP" | "UNTIL" | "NEXT" => {
            (Kind::Loop, Scope::Closes)
        }
        "BREAK" | "CONTINUE" => (Kind::Loop, Scope::Stands),
        "IF" => (Kind::Branch, opens),
        "ENDIF" => (Kind::Branch, Scope::Closes),
        "ELSE" | "ELSEIF" | "ELIF" | "GOTO" | "GOTOF" | "GOTOB" => (Kind::Branch, Scope::Stands),
        "ROT" | "AROT" => (Kind::Rotation, frame),
        "TRANS" | "ATRANS" | "SCALE" | "ASCALE" | "MIRROR" | "AMIRROR" => (Kind::Transform, frame),
        // CYCLE832 only sets a tolerance.
        "CYCLE" | "POCKET" | "HOLES" if !rest.starts_with("832") => (Kind::Cycle, Scope::Stands),
        _ => return None,
    })
}

impl Machine {
    /// Deals with the line if it is an O word or starts with a keyword.
    pub(super) fn control_flow(&mut self, name: &str, rest: &str, at: usize) -> bool {
        let is_o_word = name == "O";
        let keyword = if is_o_word {
            o_keyword(rest)
        } else {
            leading_letters(name).to_owned()
        };
        let after = format!(
            "{}{}",
            name.get(keyword.len()..).unwrap_or(""),
            without_comments(rest).trim()
        );
        let is_indented = self.dialect.firmware.is_some() && !is_o_word;
        let Some((kind, scope)) = scope(&keyword, &after, is_indented) else {
            if is_o_word {
                // The program's number or name.
                self.command(name.into(), spelled_text(&without_comments(rest)), Notation);
            }
            return is_o_word;
        };
        // `o1 while […]` also closes `o1 do`.
        let closes_do = keyword == "WHILE"
            && is_o_word
            && self
                .flow
                .in_force
                .last()
                .is_some_and(|doubt| doubt.code == "DO");
        match scope {
            _ if closes_do => _ = self.flow.cancel(kind),
            Scope::Closes => _ = self.flow.cancel(kind),
            Scope::Stands => _ = self.doubt(kind, &keyword, at),
            Scope::Opens => {
                let doubt = self.doubt(kind, &keyword, at);
                self.flow.start(doubt);
            }
        }
        self.flow.in_definition = keyword == "SUB" && is_o_word;
        self.flow.has_jumped |=
            keyword.starts_with("GOTO") || after.to_ascii_uppercase().contains("GOTO");
        self.command(name.into(), spelled_text(rest), Unmodelled);
        true
    }
}
