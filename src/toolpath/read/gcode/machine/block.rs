//! One line of words: its modes first, then its commands, then its move.
//!
//! Each word ends up in a move or in a command, so that none escapes comparison.

use super::codes::{self, ALL, Meaning, Mode, Taker};
use super::coordinates::{Axes, POLAR};
use super::listed::refusal;
use super::state::Machine;
use crate::base::problem::{Problem, Result};
use crate::toolpath::read::gcode::commands::Effect;
use crate::toolpath::read::gcode::syntax::{
    Name, Value, Word, bit, bits, letters_in, spelled, spelled_number, take,
};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::{Geometry, Notation, Process};
use crate::toolpath::step::Loss;

/// Far beyond any machine, in the file's own unit.
const MAX_NUMBER: f64 = 1e8;

/// What the G codes of a line leave to be done.
#[derive(Default)]
struct Plan<'a> {
    motion: Option<(Mode, Word<'a>)>,
    taker: Option<(Taker, Word<'a>)>,
    in_machine_coordinates: bool,
    /// What the move's numbers count from, where that is not the work's origin.
    origin: Option<Axes>,
}

impl Machine {
    pub(super) fn block(&mut self, mut words: Vec<Word>) -> Result<()> {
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
        let is_assignment = |word: &mut Word| matches!(word.name, Name::Parameter(_));
        for word in words.extract_if(.., is_assignment).collect::<Vec<_>>() {
            if let Name::Parameter(parameter) = &word.name {
                self.assign(parameter, &word)?;
            }
        }
        // LinuxCNC saves and restores before it sets the modes of the line.
        let is_saving = |word: &mut Word| {
            !is_printer && word.is_any_of("M") && matches!(word.number(), Some(70.0..=73.0))
        };
        if words.iter().any(|word| word.is_any_of("G")) {
            for code in words.extract_if(.., is_saving).collect::<Vec<_>>() {
                self.m_code(&code, &[])?;
            }
        }
        let is_g = |word: &mut Word| word.is_any_of("G") && word.value != Value::Missing;
        let g_codes: Vec<Word> = words.extract_if(.., is_g).collect();
        let mut m_codes = take(&mut words, "TM");
        m_codes.sort_by_key(|word| (word.is_any_of("M"), word.number() != Some(6.0)));
        let mut plan = self.g_codes(g_codes, &mut words)?;

        let mode = plan
            .motion
            .as_ref()
            .map(|(mode, _)| *mode)
            .or(self.modes.motion);
        let polar = if self.dialect.is_polar { POLAR } else { 0 };
        let axes = polar | bits("XYZABC") | self.dialect.table_axis.map_or(0, bit);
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
            (_, Some(Mode::Cycle(_))) => bits("XYZABCFRQPLK@^"),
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
        if matches!(mode, Some(Mode::Rapid | Mode::Linear)) && plan.origin.is_none() {
            plan.origin = self.restore_point(&mut words);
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
                // On a control, S beside a code that has no use for it is the spindle's.
                let is_plain =
                    !is_printer && matches!(code.number(), Some(5.0..=9.0 | 98.0 | 99.0));
                let speed = take(&mut words, if is_plain { "S" } else { "" });
                std::mem::replace(&mut words, speed)
            } else {
                Vec::new()
            };
            self.m_code(code, &arguments)?;
        }
        words.iter().for_each(|word| self.loose_word(word));
        self.carry_out(plan, own)?;
        stops.iter().try_for_each(|code| self.m_code(code, &[]))
    }

    /// `letters` are the others on the line.
    pub(super) fn g_meaning(&self, code: f64, letters: u32) -> Meaning {
        codes::meaning(code, self.dialect.firmware.is_some(), letters).unwrap_or_else(|| {
            let has = |key: &str| key.len() == 1 && letters & bits(key) != 0;
            let name = format!("G{}", spelled_number(code));
            let row = self.dialect.commands().find(&name, &has);
            let modal = row.filter(|row| row.effect == Effect::Draws && !row.has("once"));
            match modal.and_then(|row| refusal(&row)) {
                Some(kind) => Meaning::Motion(Mode::Unmodelled(kind, code)),
                None => Meaning::Listed,
            }
        })
    }

    /// A G code that is not worked out, with all its arguments.
    pub(super) fn g_command(&mut self, code: &Word, arguments: &[Word]) -> Result<()> {
        let (name, text) = (code.spelled(), spelled(arguments));
        let row = self.row(&name, &text);
        let is_housekeeping = self.dialect.firmware.is_some();
        let has_axes = |word: &Word| word.is_any_of("XYZ") && word.value != Value::Missing;
        if code.number().is_none() {
            self.doubt(Kind::Variable, &name, code.at);
        } else if row.is_none_or(|row| row.effect == Effect::Moves && !is_housekeeping)
            && arguments.iter().any(has_axes)
        {
            self.doubt(Kind::UnknownMotion, &name, code.at);
        }
        self.listed(name, text, row, code.at)
    }

    /// The letters that are the arguments of such a code. Beside a move it leaves the coordinates
    /// alone: `G4 P1 G1 X5`.
    fn arguments_of(&self, code: &Word, words: &[Word], is_beside_move: bool) -> &'static str {
        let row = self.row(&code.spelled(), &spelled(words));
        let takes_all = row.is_none_or(|row| {
            let is_refused = row.is_refused() && !row.has("off");
            let by_default = is_refused || row.effect == Effect::Moves || row.is_printers;
            row.takes == "all" || row.takes.is_empty() && by_default
        });
        match row {
            _ if code.number() == Some(4.0) && is_beside_move => "P",
            _ if code.number() == Some(4.0) && letters_in(words) & bits("PXU") == 0 => "FS",
            Some(row) if !takes_all => row.takes,
            Some(row) if row.is_refused() => ALL,
            Some(row) if is_beside_move && row.effect != Effect::Moves => "P",
            _ if is_beside_move && code.number().is_some() => "",
            _ => ALL,
        }
    }

    fn g_codes<'a>(&mut self, codes: Vec<Word<'a>>, words: &mut Vec<Word<'a>>) -> Result<Plan<'a>> {
        let letters = letters_in(words);
        let meaning = |code: &Word| {
            code.number()
                .map_or(Meaning::Listed, |it| self.g_meaning(it, letters))
        };
        let meanings: Vec<Meaning> = codes.iter().map(meaning).collect();
        let names_motion = meanings
            .iter()
            .any(|it| matches!(it, Meaning::Motion(_) | Meaning::Takes(_)));
        let mut plan = Plan::default();
        for (code, meaning) in codes.into_iter().zip(meanings) {
            if meaning != Meaning::Listed {
                self.check_firmware_has(&code.spelled());
            }
            match meaning {
                Meaning::Motion(_) if plan.motion.is_some() => {
                    return Err(self.two_on_a_line(&code));
                }
                Meaning::Takes(_) if plan.taker.is_some() => return Err(self.two_on_a_line(&code)),
                Meaning::Motion(mode) => plan.motion = Some((mode, code)),
                Meaning::Takes(taker) => plan.taker = Some((taker, code)),
                Meaning::MachineCoordinates => {
                    (plan.in_machine_coordinates, plan.origin) = (true, Some(Axes::default()));
                    self.push_command(
                        code.spelled(),
                        String::new(),
                        Process,
                        Vec::new(),
                        Loss::Position,
                    );
                }
                Meaning::WorkOffset(index) => self.select_work_offset(index, code.spelled()),
                Meaning::Listed => {
                    let arguments = match self.arguments_of(&code, words, names_motion) {
                        ALL => std::mem::take(words),
                        letters => take(words, letters),
                    };
                    self.g_command(&code, &arguments)?;
                }
                mode => self.set_mode(mode, code.spelled()),
            }
        }
        Ok(plan)
    }

    fn carry_out(&mut self, plan: Plan, mut own: Vec<Word>) -> Result<()> {
        if let Some((mode, _)) = plan.motion {
            self.set_motion(mode);
        }
        // No move will show that this code was written.
        if let Some((_, code)) = plan.motion.as_ref().filter(|_| plan.taker.is_some()) {
            self.command(code.spelled(), String::new(), Notation);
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
            self.command(name(), spelled(&own), Geometry);
            return Ok(());
        }
        match (
            plan.taker.as_ref().map(|(taker, _)| *taker),
            self.modes.motion,
        ) {
            (Some(Taker::Home), _) => self.home(&own),
            (Some(taker), _) => {
                self.load(&own)?;
                self.take_axes(taker, name(), at, &own)?;
            }
            (None, Some(Mode::Unmodelled(kind, number)))
                if code.is_some() || letters_in(&own) & !bits("FS") != 0 =>
            {
                let name = format!("G{}", spelled_number(number));
                self.doubt(kind, &name, at);
                self.command(name, spelled(&own), Geometry);
            }
            (None, mode) => {
                self.load(&own)?;
                self.check_feed()?;
                self.check_polar(at, plan.origin.is_some())?;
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
                    Some(mode) => {
                        self.note_oddities(&own, code.is_none())?;
                        if plan.in_machine_coordinates && mode != Mode::Rapid {
                            self.remark_on_line("(in machine coordinates)");
                        }
                        self.travel(mode, plan.origin.as_ref())?;
                        if plan.in_machine_coordinates {
                            self.lose_position_by("G53");
                        }
                    }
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

    fn two_on_a_line(&self, word: &Word) -> Problem {
        let problem = self.problem_at(
            word.at,
            format!("`{}` is the second of its kind on the line", word.spelled()),
        );
        problem.help("two lines may have run together")
    }
}
