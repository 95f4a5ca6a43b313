//! What a printer makes of several commands on one line.

use super::codes::{self, Meaning, Taker};
use super::command::NOT_RUN;
use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::dialect::Firmware;
use crate::toolpath::read::gcode::syntax::{Word, letters_in, spelled};
use crate::toolpath::step::CommandRole::Geometry;

fn meaning(word: &Word) -> Option<Meaning> {
    let code = word.number().filter(|_| word.is_any_of("G"))?;
    codes::meaning(code, true, 0)
}

fn is_code(word: &Word) -> bool {
    word.is_any_of("GM") && word.number().is_some()
}

impl Machine {
    pub(super) fn run_words(&mut self, mut words: Vec<Word>) -> Result<()> {
        if self.dialect.firmware.is_none() {
            return self.block(words);
        }
        // G53 goes with the move that follows it.
        let first =
            usize::from(words.len() > 1 && meaning(&words[0]) == Some(Meaning::MachineCoordinates));
        let second = (first + 1..words.len()).find(|at| is_code(&words[*at]));
        let firmware = match second.filter(|_| words[first].is_any_of("GMT")) {
            Some(_) => self.strict_firmware()?,
            None => None,
        };
        match (firmware, second) {
            (Some(Firmware::RepRap), Some(second)) => {
                let rest = words.split_off(second);
                self.one_command(words, true)?;
                self.run_words(rest)
            }
            (Some(firmware), Some(second)) if firmware.runs_one_command_a_line() => {
                let lost: Vec<Word> = match meaning(&words[first]) {
                    None | Some(Meaning::Takes(Taker::Home)) => {
                        if words[second..].iter().any(|it| meaning(it).is_some())
                            && !is_light(&words)
                        {
                            self.warn_of_second_command();
                        }
                        return self.one_command(words, true);
                    }
                    // A second move is refused there, as two lines that have run together.
                    Some(Meaning::Motion(_) | Meaning::Takes(_)) => {
                        let is_lost = |it: &mut Word| {
                            is_code(it) && !matches!(meaning(it), Some(Meaning::Motion(_)))
                        };
                        words.extract_if(second.., is_lost).collect()
                    }
                    Some(_) => words.split_off(second),
                };
                self.one_command(words, true)?;
                self.warn_of_second_command();
                self.command(NOT_RUN.into(), spelled(&lost), Geometry);
                Ok(())
            }
            _ => {
                let is_alone =
                    is_light(&words) || !words[1..].iter().any(|it| meaning(it).is_some());
                let moves_late = |it: &Word| matches!(meaning(it), Some(Meaning::Motion(_)));
                if firmware.is_some()
                    && !is_alone
                    && self.dialect.extrusion_letter.is_some()
                    && words[first + 1..].iter().any(moves_late)
                {
                    self.dispute("(second command)", "a move after another command on its line is read as a move, though Marlin and Klipper would not run it; if that is the firmware, name it as the `dialect`");
                }
                self.one_command(words, is_alone)
            }
        }
    }

    fn warn_of_second_command(&mut self) {
        let text =
            "the firmware runs only the first command of a line; the rest is compared as text";
        self.notes.warn_once(self.line, text.into());
    }

    /// If the first word `is_alone`, any other G, M or T is its argument: `M104 T0 S200`, `G29 T`.
    fn one_command(&mut self, words: Vec<Word>, is_alone: bool) -> Result<()> {
        let (first, rest) = (&words[0], &words[1..]);
        match (first.letter(), first.number()) {
            _ if !is_alone => self.block(words),
            (Some(b'M' | b'T'), _) => self.m_code(first, rest),
            // Prusa's toolchangers park with `P0 S1 L2`.
            (Some(b'P'), _) if !rest.iter().any(|it| it.is_any_of("GXYZEIJ")) => {
                self.m_code(first, rest)
            }
            (Some(b'G'), Some(code)) => match self.g_meaning(code, letters_in(rest)) {
                Meaning::Takes(Taker::Home) => {
                    self.home(rest);
                    Ok(())
                }
                Meaning::Listed => self.g_command(first, rest),
                _ => self.block(words),
            },
            _ => self.block(words),
        }
    }
}

/// The G of M150 is green.
fn is_light(words: &[Word]) -> bool {
    words[0].is_any_of("M") && words[0].number() == Some(150.0)
}
