//! One line of words: its modes first, then its commands, then its move.
//!
//! Each word ends up in a move or in a command, so that none escapes comparison.

use super::codes::{self, ALL, Meaning, Mode, Taker};
use super::state::Machine;
use crate::base::problem::{Problem, Result};
use crate::toolpath::read::gcode::syntax::{
    Name, Value, Word, bit, bits, spelled, spelled_number, take,
};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Notation, Process, Unmodelled};

/// Far beyond any machine, in the file's own unit.
const MAX_NUMBER: f64 = 1e8;

/// What the G codes of a line leave to be done.
#[derive(Default)]
struct Plan<'a> {
    motion: Option<(Mode, Word<'a>)>,
    taker: Option<(Taker, Word<'a>)>,
    in_machine_coordinates: bool,
}

fn letters_in(words: &[Word]) -> u32 {
    words
        .iter()
        .filter_map(Word::letter)
        .fold(0, |all, letter| all | bit(letter))
}

fn meaning_on_printer(word: &Word) -> Option<Meaning> {
    let code = word.number().filter(|_| word.is_any_of("G"))?;
    Some(codes::meaning(code, true, 0))
}

fn is_modelled_on_printer(word: &Word) -> bool {
    meaning_on_printer(word).is_some_and(|meaning| meaning != Meaning::Unknown)
}

/// On a printer all that follows M or T is its arguments: `M201 X1000`, `M104 T0 S200`.
fn is_one_command(words: &[Word]) -> bool {
    match (words[0].letter(), words[0].number()) {
        // Its G is green.
        (Some(b'M'), Some(150.0)) => true,
        (Some(b'M' | b'T'), _) => !words.iter().any(is_modelled_on_printer),
        // Prusa's toolchangers park with `P0 S1 L2`.
        (Some(b'P'), _) => letters_in(words) & bits("GXYZEIJ") == 0,
        _ => false,
    }
}

/// Whether M and T are arguments of a printer's G code: `G28 Z T300`, `G29 T`.
fn takes_m_and_t(words: &[Word]) -> bool {
    let takes_any = |first: &Word| {
        let meaning = meaning_on_printer(first);
        matches!(
            meaning,
            Some(Meaning::Unknown | Meaning::Still(ALL) | Meaning::Takes(Taker::Home))
        ) && first.number() != Some(4.0)
    };
    words
        .split_first()
        .is_some_and(|(first, rest)| takes_any(first) && !rest.iter().any(is_modelled_on_printer))
}

/// Whether a word that a move has no place for takes the tool off that move's path.
fn bends_move(word: &Word, is_printer: bool) -> bool {
    const CORNERS_AND_TURNS: [&str; 7] = [",R", ",C", "RND", "RNDM", "CHF", "CHR", "TURN"];
    let bends = match word.name {
        // A rounded corner; in RepRapFirmware, an offset from a stored point.
        Name::Letter(b'R') => true,
        // RepRapFirmware stops at an end switch, or drives a single motor.
        Name::Letter(b'H') => is_printer,
        Name::Long(name) => CORNERS_AND_TURNS
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name)),
        _ => false,
    };
    bends && (word.number() != Some(0.0) || is_printer && word.is_any_of("R"))
}

impl Machine {
    pub(super) fn block(&mut self, mut words: Vec<Word>, deletable: bool) -> Result<()> {
        let is_printer = self.dialect.firmware.is_some();
        if let Some(word) = words
            .iter()
            .find(|word| word.is_any_of("G") && word.value == Value::Missing)
        {
            // `G29 G` is an argument.
            if !is_printer || word.at == words[0].at {
                return Err(self.missing_number(word));
            }
        }
        if is_printer && is_one_command(&words) {
            return self.m_code(&words[0], &words[1..], deletable);
        }
        let is_assignment = |word: &mut Word| matches!(word.name, Name::Parameter(_));
        for word in words.extract_if(.., is_assignment).collect::<Vec<_>>() {
            self.command(word.spelled_name(), word.spelled_value(), Process);
            if let Name::Parameter(parameter) = &word.name {
                self.parameters.set(parameter.clone(), word.number())?;
            }
        }
        let takes_all = is_printer && takes_m_and_t(&words);
        let is_g = |word: &mut Word| word.is_any_of("G") && word.value != Value::Missing;
        let g_codes: Vec<Word> = words.extract_if(.., is_g).collect();
        let mut m_codes = take(&mut words, if takes_all { "" } else { "TM" });
        m_codes.sort_by_key(|word| word.is_any_of("M"));
        let plan = self.g_codes(g_codes, &mut words)?;

        let mode = plan
            .motion
            .as_ref()
            .map(|(mode, _)| *mode)
            .or(self.modes.motion);
        let axes = bits("XYZABC") | self.dialect.table_axis.map_or(0, bit);
        let centre = if matches!(mode, Some(Mode::Clockwise | Mode::Counterclockwise)) {
            bits("IJK")
        } else {
            0
        };
        let moves = plan.motion.is_some()
            || letters_in(&words) & (axes | centre) != 0
            || m_codes.is_empty();
        let wanted = match (&plan.taker, mode) {
            (Some(_), _) | (_, Some(Mode::Unmodelled(..))) => bits(ALL),
            _ if !moves => bit(b'F'),
            (_, Some(Mode::Cycle(_))) => bits("XYZABCFRQPLK"),
            (_, mode) => self.letters_of(mode.unwrap_or(Mode::Linear)).unwrap_or(0),
        };
        let homes = matches!(plan.taker, Some((Taker::Home, _)));
        let is_wanted = |word: &mut Word| match self.axis_letter(word) {
            Some(letter) => wanted & bit(letter) != 0,
            // `G28 XY`
            None => homes && word.value == Value::Missing,
        };
        let own: Vec<Word> = words.extract_if(.., is_wanted).collect();
        if centre != 0 {
            // Some posts write all three, whatever the plane.
            words.retain(|word| !word.is_any_of("IJK") || word.number() != Some(0.0));
        }
        if moves {
            self.doubt_loose_words(&words, plan.motion.is_some() || !own.is_empty())?;
        }

        let stops = |word: &mut Word| {
            word.is_any_of("M") && matches!(word.number(), Some(0.0 | 1.0 | 2.0 | 30.0 | 60.0))
        };
        let stops: Vec<Word> = m_codes.extract_if(.., stops).collect();
        let taker_of_rest = m_codes.iter().rposition(|word| word.is_any_of("M"));
        for (index, code) in m_codes.iter().enumerate() {
            let arguments = if Some(index) == taker_of_rest {
                std::mem::take(&mut words)
            } else {
                Vec::new()
            };
            self.m_code(code, &arguments, deletable)?;
        }
        words.iter().for_each(|word| self.loose_word(word));
        self.carry_out(plan, own)?;
        stops
            .iter()
            .try_for_each(|code| self.m_code(code, &[], deletable))
    }

    fn g_codes<'a>(&mut self, codes: Vec<Word<'a>>, words: &mut Vec<Word<'a>>) -> Result<Plan<'a>> {
        let (is_printer, letters) = (self.dialect.firmware.is_some(), letters_in(words));
        let meaning = |word: &Word| {
            word.number()
                .map_or(Meaning::Unmodelled(Kind::Variable), |code| {
                    codes::meaning(code, is_printer, letters)
                })
        };
        let names_motion = codes
            .iter()
            .any(|code| matches!(meaning(code), Meaning::Motion(_) | Meaning::Takes(_)));
        let mut plan = Plan::default();
        for code in codes {
            let (name, at) = (code.spelled(), code.at);
            let (role, arguments) = match meaning(&code) {
                Meaning::Motion(_) if plan.motion.is_some() => {
                    return Err(self.two_on_a_line(&code));
                }
                Meaning::Takes(_) if plan.taker.is_some() => return Err(self.two_on_a_line(&code)),
                Meaning::Motion(mode) => {
                    plan.motion = Some((mode, code));
                    continue;
                }
                Meaning::Takes(taker) => {
                    plan.taker = Some((taker, code));
                    continue;
                }
                Meaning::MachineCoordinates => {
                    plan.in_machine_coordinates = true;
                    (Process, "")
                }
                Meaning::WorkOffset(index) => {
                    if !self.coordinates.select(index) && self.notes.has_moves() && index > 1 {
                        let warning = format!(
                            "the file does not set the work offset {name}; it is taken as zero"
                        );
                        self.notes.warn_once(self.line, warning);
                    }
                    (Process, "")
                }
                Meaning::Still(_)
                    if name == "G4" && !names_motion && letters & bits("PXU") == 0 =>
                {
                    (Process, "FS")
                }
                // Beside a move it leaves the coordinates alone: `G4 P1 G1 X5`.
                Meaning::Still(ALL | "PXU") if names_motion => (Process, "P"),
                Meaning::Still(arguments) => (Process, arguments),
                Meaning::Starts(kind, arguments) => {
                    let doubt = self.doubt(kind, &name, at);
                    self.flow.start(doubt);
                    (Process, arguments)
                }
                Meaning::Cancels(kind) => (
                    if self.flow.cancel(kind) {
                        Unmodelled
                    } else {
                        Notation
                    },
                    "",
                ),
                Meaning::Unmodelled(kind) => {
                    self.doubt(kind, &name, at);
                    (Process, ALL)
                }
                Meaning::Unknown if names_motion => (Process, ""),
                Meaning::Unknown => {
                    if words
                        .iter()
                        .any(|word| word.is_any_of("XYZ") && word.value != Value::Missing)
                    {
                        self.doubt(Kind::UnknownMotion, &name, at);
                    }
                    (Process, ALL)
                }
                mode => (self.set_mode(mode, &name), ""),
            };
            let arguments = if arguments == ALL {
                std::mem::take(words)
            } else {
                take(words, arguments)
            };
            self.command(name, spelled(&arguments), role);
        }
        Ok(plan)
    }

    fn carry_out(&mut self, plan: Plan, mut own: Vec<Word>) -> Result<()> {
        if let Some((mode, _)) = plan.motion {
            self.set_motion(mode);
        }
        let code = plan
            .taker
            .as_ref()
            .map(|(_, code)| code)
            .or(plan.motion.as_ref().map(|(_, code)| code));
        let at = code.or(own.first()).map_or(0, |word| word.at);
        let name = || code.map_or("G".into(), Word::spelled);
        if let Some(unknown) = own
            .iter()
            .find(|word| matches!(word.value, Value::Unknown(_)))
        {
            self.doubt(Kind::Variable, &unknown.spelled(), unknown.at);
            self.command(name(), spelled(&own), Process);
            return Ok(());
        }
        match (
            plan.taker.as_ref().map(|(taker, _)| *taker),
            self.modes.motion,
        ) {
            (Some(Taker::Home), _) => self.home(&own),
            (Some(taker), _) => {
                self.load(&own)?;
                self.take_axes(taker, name(), at, &own);
            }
            (None, Some(Mode::Unmodelled(kind, number)))
                if code.is_some() || letters_in(&own) & !bits("FS") != 0 =>
            {
                let name = format!("G{}", spelled_number(number));
                self.doubt(kind, &name, at);
                self.command(name, spelled(&own), Process);
            }
            (None, mode) => {
                self.load(&own)?;
                match mode {
                    Some(Mode::Cycle(cycle)) => self.drill(cycle, &own)?,
                    None if self.numbers.given & !bit(b'F') != 0 => {
                        let problem = self
                            .problem_at(at, "coordinates with no G0, G1, G2 or G3 in force".into());
                        return Err(problem
                            .help("the start of the line may be lost, or the file is not G-code"));
                    }
                    None => self.take_feed(),
                    Some(Mode::Unmodelled(..)) => {
                        self.take_feed();
                        take(&mut own, "S")
                            .iter()
                            .for_each(|word| self.loose_word(word));
                    }
                    Some(mode) => self.travel(mode, plan.in_machine_coordinates)?,
                }
            }
        }
        Ok(())
    }

    /// The letter of a word, counting a robot's `X_R=`, `Y_R=` and `Z_R=` as A, B and C, and
    /// Siemens' `CR=` as R.
    fn axis_letter(&self, word: &Word) -> Option<u8> {
        match word.name {
            Name::Long("X_R") => Some(b'A'),
            Name::Long("Y_R") => Some(b'B'),
            Name::Long("Z_R") => Some(b'C'),
            Name::Long("CR") => Some(b'R'),
            _ => word.letter(),
        }
    }

    /// Puts the words where the fast path would have.
    fn load(&mut self, words: &[Word]) -> Result<()> {
        self.numbers.given = 0;
        for word in words {
            let (Some(letter), Some(number)) = (self.axis_letter(word), word.number()) else {
                return Err(self.missing_number(word));
            };
            if self.numbers.given & bit(letter) != 0 {
                return Err(self.two_on_a_line(word));
            }
            if number.abs() >= MAX_NUMBER {
                return Err(self.problem_at(
                    word.at,
                    format!("`{}` is too large for any machine", word.spelled_name()),
                ));
            }
            self.numbers.set(letter, number);
        }
        Ok(())
    }

    /// Refuses, or casts doubt on, the words of a line that its move has no place for.
    fn doubt_loose_words(&mut self, words: &[Word], has_move: bool) -> Result<()> {
        for word in words {
            let (name, is_missing) = (word.spelled_name(), word.value == Value::Missing);
            match word.name {
                Name::Letter(_) if is_missing => return Err(self.missing_number(word)),
                Name::Long(_)
                    if is_missing && has_move && name.starts_with(['X', 'Y', 'Z', 'E', 'F']) =>
                {
                    return Err(self.problem_at(
                        word.at,
                        format!("`{}` is not followed by a number", &name[..1]),
                    ));
                }
                Name::Long(_) if is_missing && has_move && !name.starts_with('@') => {
                    _ = self.doubt(Kind::UnknownMotion, &name, word.at)
                }
                _ if has_move && bends_move(word, self.dialect.firmware.is_some()) => {
                    _ = self.doubt(Kind::UnknownMotion, &word.spelled(), word.at)
                }
                Name::Letter(b'U' | b'V' | b'W') => _ = self.doubt(Kind::ExtraAxis, &name, word.at),
                Name::Letter(b'L') if !has_move => _ = self.doubt(Kind::Subroutine, &name, word.at),
                Name::Letter(b'E')
                    if has_move
                        && self.dialect.firmware.is_some()
                        && self.dialect.extrusion_letter.is_none() =>
                {
                    let problem = self
                        .problem_at(word.at, "an extrusion, after a long start with none".into());
                    return Err(
                        problem.help("say `dialect: {extrusion_letter: E}` on the G-code source")
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn two_on_a_line(&self, word: &Word) -> Problem {
        let problem = self.problem_at(
            word.at,
            format!("`{}` is the second of its kind on the line", word.spelled()),
        );
        problem.help("two lines may have run together")
    }
}
