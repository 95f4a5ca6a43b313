//! The steps of one file, streamed in constant memory.

use super::Options;
use super::dialect::{self, Deposition, Dialect, Survey};
use super::layers::purge;
use super::machine::Machine;
use super::source::{self, Lines};
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::toolpath::step::Step;

/// How much of a file may be looked at before it is read.
const HEAD_BYTES: usize = 8 << 20;

/// Ends after the first problem.
pub struct Reader {
    input: Input,
    lines: Lines,
    machine: Machine,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Reading,
    Draining,
    Failed,
}

impl Reader {
    pub fn open(input: &Input, options: &Options) -> Result<Self> {
        let mut lines = source::open(input)?;
        let mut survey = Survey::new(&options.dialect);
        lines.preview(HEAD_BYTES, |number, line| survey.look(number, line))?;
        let detected = dialect::detect(survey, &options.dialect, input);
        let mut dialect = detected.map_err(|problem| problem.in_file(input.name()))?;
        if dialect.layer_mark.is_none() && dialect.deposition == Deposition::Extrusion {
            dialect.start_code_lines = last_purge_line(&mut lines, &dialect, input, options)?;
        }
        let machine = Machine::new(dialect, input, &options.waivers);
        Ok(Self {
            input: input.clone(),
            lines,
            machine,
            state: State::Reading,
        })
    }

    /// What was decided about the file, for the snapshot. Whole once the file is read to its end.
    pub fn detected(&self) -> Vec<(String, String)> {
        self.machine.detected()
    }

    /// Whole once the file is read to its end.
    pub fn warnings(&self) -> Vec<String> {
        self.machine.warnings()
    }

    /// The waivers that the file needed. Whole once the file is read to its end.
    pub fn waivers_used(&self) -> Vec<String> {
        self.machine.waivers_used()
    }

    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn without_fast_path(mut self) -> Self {
        self.machine.has_fast_path = false;
        self
    }

    /// Shows each step to `observe` where it lies, which is quicker than iterating.
    pub fn observe_all(&mut self, mut observe: impl FnMut(&Step)) -> Result<()> {
        while self.advance(&mut observe)? {
            self.machine.take_step();
            while let Some(step) = self.continue_bead() {
                observe(step);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn continue_bead(&mut self) -> Option<&Step> {
        let (length, step) = self.machine.continue_bead(self.lines.ahead())?;
        self.lines.skip(length);
        Some(step)
    }

    /// Reads until there is a step, and shows it. `false` at the end.
    #[inline]
    fn advance(&mut self, observe: impl FnOnce(&Step)) -> Result<bool> {
        if self.state == State::Failed {
            return Ok(false);
        }
        self.read_on(observe).map_err(|problem| {
            self.state = State::Failed;
            problem.in_file(self.input.name())
        })
    }

    #[inline]
    fn read_on(&mut self, observe: impl FnOnce(&Step)) -> Result<bool> {
        loop {
            if let Some(step) = self.machine.next_step()? {
                observe(step);
                return Ok(true);
            }
            if self.state == State::Draining {
                return self.machine.conclude().map(|()| false);
            }
            match self.lines.next()? {
                Some((number, line)) => self.machine.read(number, line)?,
                None => {
                    self.state = State::Draining;
                    self.machine.finish();
                }
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Step>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(Step::Move(step)) = self.continue_bead() {
            return Some(Ok(Step::Move(*step)));
        }
        match self.advance(|_| {}) {
            Ok(true) => self.machine.take_step().map(Ok),
            Ok(false) => None,
            Err(problem) => Some(Err(problem)),
        }
    }
}

/// Runs the head of a file that does not mark its layers, to see whether it starts with a purge.
fn last_purge_line(
    lines: &mut Lines,
    dialect: &Dialect,
    input: &Input,
    options: &Options,
) -> Result<u64> {
    let mut machine = Machine::new(dialect.clone(), input, &options.waivers);
    let mut deposits = Vec::new();
    let mut collect = |machine: &mut Machine| {
        // A problem is left for the real pass to report.
        while let Ok(Some(_)) = machine.next_step() {
            match machine.take_step() {
                Some(Step::Move(step)) if step.deposit && step.layer > 0 => deposits.push(step),
                _ => {}
            }
        }
        deposits.len() < purge::MOVES_NEEDED
    };
    lines.preview(HEAD_BYTES, |number, line| {
        machine.read(number, line).is_ok() && collect(&mut machine)
    })?;
    machine.finish();
    collect(&mut machine);
    Ok(purge::last_line(&deposits).unwrap_or(dialect.start_code_lines))
}
