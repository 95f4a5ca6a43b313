//! One file, run line by line.

use super::dialect::{self, Clues, Deposition, Description, Dialect};
use super::machine::Machine;
use super::source::{self, Lines};
use super::unmodelled::Waiver;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::toolpath::layering::{FirstBeads, Layers};
use crate::toolpath::read::{Interpreter, Notes};

/// How much of a file may be looked at before it is read.
const MAX_HEAD_BYTES: usize = 8 << 20;

pub struct Program {
    lines: Lines,
    machine: Machine,
}

impl Program {
    pub fn open(input: &Input, description: &Description, waivers: &[Waiver]) -> Result<Self> {
        let mut lines = source::open(input)?;
        let mut clues = Clues::new(description);
        lines.preview(MAX_HEAD_BYTES, |number, line| clues.look(number, line))?;
        let detected = dialect::detect(clues, description, input);
        let mut dialect = detected.map_err(|problem| problem.in_file(input.name()))?;
        if may_hide_a_purge(&dialect) {
            let head = first_beads(&mut lines, Machine::new(dialect.clone(), input, waivers))?;
            dialect.start_code_lines = head.last_purge_line().unwrap_or(dialect.start_code_lines);
        }
        let machine = Machine::new(dialect, input, waivers);
        Ok(Self { lines, machine })
    }

    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn without_fast_path(mut self) -> Self {
        self.machine.has_fast_path = false;
        self
    }
}

impl Interpreter for Program {
    #[inline(always)]
    fn layers(&mut self) -> &mut Layers {
        &mut self.machine.layers
    }

    #[inline]
    fn read_on(&mut self) -> Result<bool> {
        if let Some(listing) = self.machine.listing() {
            return self.machine.read_listed(&listing);
        }
        match self.lines.next()? {
            Some((number, line)) => self.machine.read(number, line).map(|()| true),
            None => Ok(false),
        }
    }

    #[inline]
    fn admit(&mut self, index: u64, layer: u32) -> Result<()> {
        self.machine.admit(index, layer)
    }

    fn conclude(&self) -> Result<()> {
        self.machine.conclude()
    }

    fn notes(&self) -> Notes {
        self.machine.notes()
    }
}

/// In a printer's file that does not mark its layers, a purge line looks like the first of them.
fn may_hide_a_purge(dialect: &Dialect) -> bool {
    dialect.layer_mark.is_none() && dialect.deposition == Deposition::Extrusion
}

/// Runs the head of the file on a spare machine. A problem is left for the real pass to report.
fn first_beads(lines: &mut Lines, mut machine: Machine) -> Result<FirstBeads> {
    let mut beads = FirstBeads::default();
    let mut gather = |machine: &mut Machine| {
        let Machine { layers, doubts, .. } = machine;
        beads.take_from(layers, |index, layer| {
            doubts.decide(index, layer, |_, _| {}).is_ok()
        });
        !beads.are_enough()
    };
    lines.preview(MAX_HEAD_BYTES, |number, line| {
        machine.read(number, line).is_ok() && gather(&mut machine)
    })?;
    machine.layers.finish();
    gather(&mut machine);
    Ok(beads)
}
