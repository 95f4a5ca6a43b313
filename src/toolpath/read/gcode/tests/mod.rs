//! The reader as a whole: text in, steps out.

mod bytes;
mod corpus;
mod fast_paths;
mod firmwares;
mod linuxcnc;
mod printers;
mod refusals;
mod subroutines;

use super::{Description, Options, Waiver};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::toolpath::read::{Language, Reader};
use crate::toolpath::step::{Command, Move, Step};

/// All that a reader says about one file.
#[derive(Debug, PartialEq)]
struct Reading {
    moves: Vec<Move>,
    commands: Vec<Command>,
    detected: Vec<(String, String)>,
    warnings: Vec<String>,
}

fn drain(mut reader: Box<dyn Reader>) -> Result<Reading> {
    let (mut moves, mut commands) = (Vec::new(), Vec::new());
    reader.observe_all(|step| match step.clone() {
        Step::Move(step) => moves.push(step),
        Step::Command(command) => commands.push(command),
    })?;
    Ok(Reading {
        moves,
        commands,
        detected: reader.notes().detected,
        warnings: reader.notes().warnings,
    })
}

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Reading> {
    drain(options.open(&Input::from_bytes("job", bytes.as_ref()))?)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Reading {
    match read_with(bytes, &Options::default()) {
        Ok(reading) => reading,
        Err(problem) => panic!("{problem}"),
    }
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> Problem {
    read_with(bytes, &Options::default()).unwrap_err()
}

fn named(dialect: &str) -> Options {
    Options {
        dialect: Description::named(dialect).unwrap(),
        ..Options::default()
    }
}

fn waiving(name: &str) -> Options {
    Options {
        waivers: vec![Waiver::named(name).unwrap()],
        ..Options::default()
    }
}

fn ends(reading: &Reading) -> Vec<[f64; 3]> {
    reading.moves.iter().map(|step| step.to.into()).collect()
}

impl Reading {
    fn fact(&self, key: &str) -> &str {
        self.detected
            .iter()
            .find(|fact| fact.0 == key)
            .map_or("", |fact| &fact.1)
    }

    fn deposits(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().filter(|step| step.deposit)
    }

    /// The layers that deposit, in order.
    fn layers(&self) -> Vec<u32> {
        let mut layers: Vec<u32> = self.deposits().map(|step| step.layer).collect();
        layers.dedup();
        layers
    }

    /// The commands that a comparison would see.
    fn compared(&self) -> Vec<String> {
        let compared = self.commands.iter().filter(|command| command.acts());
        compared.map(|it| it.text()).collect()
    }
}
