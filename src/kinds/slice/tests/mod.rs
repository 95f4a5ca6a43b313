//! Toolpaths from G-code text to verdict.

mod arcs;
mod checks;
mod edges;
mod explanation;
mod machine;
mod material;
mod modes;
mod mutants;
mod mutation;
mod tampering;
mod unknowns;

use std::path::Path;
use std::sync::Arc;

use super::keys::Slice;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::yaml::Document;
use crate::findings::{Draw, Findings};
use crate::mesh::Part;
use crate::toolpath::compare::agree;
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::job::{Job, steps_of};
use crate::toolpath::read::gcode::Options;

const ALWAYS: [bool; 4] = [true; 4];
const AS_PATH: [bool; 4] = [false, true, true, true];
const AS_BEADS: [bool; 4] = [false, false, true, true];
const AS_SHAPE: [bool; 4] = [false, false, false, true];
const NEVER: [bool; 4] = [false; 4];

const LINE: &str = "G1 X10 E1";
const CORNER: &str = "G1 X10 E1|G1 Y10 E1";
const SQUARE: &str = "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y0 E1";

fn named(name: &str, text: &str) -> Job {
    Job::new(
        name,
        &Input::from_bytes(name, text),
        Arc::new(Options::default()),
    )
}

/// Runs `checks` on a job whose filament has a cross-section of 2 mm².
fn examined(job: &str, checks: &str) -> Result<Findings> {
    examined_on(None, job, checks)
}

fn examined_on(part: Option<&Part>, job: &str, checks: &str) -> Result<Findings> {
    examined_with(part, job, (8.0 / std::f64::consts::PI).sqrt(), checks)
}

fn examined_with(part: Option<&Part>, job: &str, diameter: f64, checks: &str) -> Result<Findings> {
    let case = format!(
        "{{units: {{length: mm}}, stl: a, gcode: a, filament: {diameter}, checks: {{{checks}}}}}"
    );
    let keys: Slice = Document::new("a.yaml", &case).read()?;
    super::validation::validate(&keys)?;
    let inputs = super::checks::Inputs {
        output: named("a", &job.replace('|', "\n")),
        part,
        reference: None,
        runs: Vec::new(),
    };
    super::checks::run(&keys, &Rules::default(), &inputs, Draw::Nothing)
}

/// One layer with relative extrusion. `|` ends a line.
fn layer(moves: &str) -> String {
    let moves = moves.replace('|', "\n");
    format!("G21\nG90\nM83\n;LAYER:0\nG1 X0 Y0 Z1 A0 B0 C0 F600\n{moves}\n")
}

/// A bead with no E axis, from a screw that turns at this speed.
fn timed(feed: u32, screw: u32) -> String {
    let header = ";G-Code Syntax: Marlin\n;BEGINNING LAYER: 1\nG1 Z2 F600 ;TRAVEL";
    format!("{header}\nM3 S{screw}\nG1 X10 F{feed} ;PERIMETER\n")
}

fn ignoring(word: &str) -> Rules {
    let mut rules = Rules::default();
    rules.ignore.add(word).unwrap();
    rules
}

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/slice");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// Whether two jobs agree under each mode. Their order must not matter.
#[track_caller]
fn verdicts(a: &str, b: &str, rules: &Rules) -> [bool; 4] {
    let (a, b) = (named("a", a), named("b", b));
    let [forward, backward] = [[&a, &b], [&b, &a]].map(|jobs| {
        Mode::ALL.map(|mode| {
            let agreement = agree(steps_of(jobs).unwrap(), &rules.under(mode));
            agreement.unwrap().is_some()
        })
    });
    assert_eq!(forward, backward, "the order of the jobs matters");
    forward
}

#[track_caller]
fn check_under(rules: &Rules, cases: &[(&str, &str, [bool; 4])]) {
    let wrong = cases.iter().filter_map(|(a, b, expected)| {
        let found = verdicts(&layer(a), &layer(b), rules);
        (found != *expected).then(|| format!("{a}  against  {b}: {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[track_caller]
fn check(cases: &[(&str, &str, [bool; 4])]) {
    check_under(&Rules::default(), cases);
}
