//! `ik` cases: a solver's joints, held against its targets by forward kinematics.

mod checks;
mod difference;
pub mod keys;
mod motion;
mod solution;
mod targets;
mod tool;
mod without_targets;
mod workcell;

use std::path::Path;

use self::keys::Ik;
use self::motion::SolvedMotion;
use self::solution::Solution;
use self::targets::{Targets, looks_like_gcode};
use self::workcell::Workcell;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::table::{self, Layout};
use crate::findings::{Difference, Draw, Findings};
use crate::robot::kinematics::{Chain, Pose};
use crate::robot::tables::{self, directions};
use crate::sources::motion::surroundings;
use crate::sources::{Placeholders, Sources, robot};
use crate::toolpath::read::Format;

impl Kind for Ik {
    type Setup = Workcell;
    type Output = Solution;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        self.robot.format()?;
        self.holder_from_plate()?;
        self.tolerance()?;
        self.targets.options.validate()?;
        self.motion.validate(&self.checks.motion)?;
        self.checks.validate()
    }

    fn check_names(&self) -> Vec<&'static str> {
        let keys = &self.checks;
        let own = those_set([
            ("position", true),
            ("joint_limits", true),
            ("count", true),
            ("tool_axis", keys.tool_axis.is_some()),
            ("orientation", keys.orientation.is_some()),
            ("joint_step", keys.joint_step.is_some()),
            ("midpoint", keys.midpoint.is_some()),
            ("joint_speed", keys.joint_speed.is_some()),
            ("singularity", keys.singularity.is_some()),
            ("reachable", keys.reachable),
            ("timing", keys.timing()),
        ]);
        [own, keys.motion.names()].concat()
    }

    fn set_up(&self, sources: &mut Sources) -> Result<Workcell> {
        Workcell::load(self, sources)
    }

    fn examine(
        &self,
        cell: &Workcell,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Solution>> {
        self.checks.validate_for(cell.chain.joints())?;
        let keys = (&self.motion, &self.checks.motion);
        let surroundings = &surroundings((&self.robot, &cell.robot), keys, sources)?;
        if sources.forgoes(&self.targets, &without_targets::FORGONE) {
            let extension = self.joints.options.extension();
            let golden = sources.output(&self.joints, extension, &Placeholders::new())?;
            let solution = read_solution(self, &golden.input, &cell.chain)?;
            let motion = SolvedMotion {
                case: self,
                cell,
                surroundings,
                solution: &solution,
            };
            return Ok(Examination {
                findings: without_targets::run(&motion, sources, draw)?,
                golden: golden.input,
                output: solution,
            });
        }
        let (targets, reading) =
            targets(self, sources).map_err(|it| it.at_key(&self.targets.key))?;
        let with = files_for_solver(self, cell, &targets, sources)?;
        let output = sources
            .output(&self.joints, self.joints.options.extension(), &with)?
            .input;
        let solution = read_solution(self, &output, &cell.chain)?;
        let motion = SolvedMotion {
            case: self,
            cell,
            surroundings,
            solution: &solution,
        };
        let mut findings = checks::run(&motion, &targets, draw)?;
        findings.detected = [
            robot::detected(&cell.robot, &cell.chain)?,
            reading.detected,
            findings.detected,
        ]
        .concat();
        findings.lines_of = reading.lines_of;
        findings.warnings.extend(reading.warnings);
        findings.warnings.extend(targets.warnings);
        findings.warnings.extend_from_slice(&solution.warnings);
        findings.not_verified.extend(cell.unchecked_followers());
        findings.not_verified.extend(reading.not_verified);
        Ok(Examination {
            findings,
            golden: output,
            output: solution,
        })
    }

    fn read(&self, cell: &Workcell, golden: &Input) -> Result<Solution> {
        read_solution(self, golden, &cell.chain)
    }

    fn summarize(&self, cell: &Workcell, output: &Solution) -> Result<Vec<String>> {
        Ok(output.summary(cell.chain.joints()))
    }

    fn compare(
        &self,
        cell: &Workcell,
        [approved, new]: [&Solution; 2],
        _: &mut Sources,
        draw: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        let (joints, tolerance) = (cell.chain.joints(), self.tolerance()?);
        Ok(difference::between(
            [approved, new],
            joints,
            tolerance,
            self.checks.judge_motion(),
            draw,
        ))
    }
}

/// With what reading them brought up.
fn targets(case: &Ik, sources: &mut Sources) -> Result<(Targets, Findings)> {
    let (source, keys) = (&case.targets, &case.targets.options);
    let reading = &keys.toolpath;
    let fixture = sources.fixture(source, reading.extension(), &Placeholders::new())?;
    let input = &fixture.input;
    let format = reading.format.map_or_else(|| format_of(input), Ok)?;
    // With `deposition` a table's rows are moves. Without, each is a target.
    let is_of_rows = format == Format::Table && !reading.has_deposition();
    if let Some(key) = keys.key_for_moves().filter(|_| is_of_rows) {
        return Err(Problem::new(format!(
            "`{key}` does not apply to `{}`, which is read as a table",
            input.name()
        ))
        .help(format!(
            "remove `{key}`, or set `format`, or add `deposition`"
        )));
    }
    if !is_of_rows || reading.is_for_a_program() {
        reading.demand_fit(format, input)?;
    }
    let named = Findings {
        lines_of: Some(input.name().to_owned()),
        ..Findings::default()
    };
    if is_of_rows {
        let layout = Layout {
            inherits: Some(directions::may_be_one),
            ..reading.table().layout(source.units)
        };
        layout.expect_fields(&[&tables::POSE_FIELDS[..], &targets::FIELDS].concat())?;
        let targets = table::read(input, &layout, |table| {
            Targets::from_table(table, &case.checks)
        })?;
        return Ok((targets, named));
    }
    let mut reader = reading
        .resolve(source.units)?
        .language(format)
        .open(input)?;
    let targets =
        Targets::from_steps(reader.steps(), keys).map_err(|it| it.in_file(input.name()))?;
    let notes = reader.notes();
    sources.pin_beside(source, &fixture, &notes.other_files())?;
    let reading = Findings {
        not_verified: notes.not_verified,
        detected: notes.detected,
        warnings: notes.warnings,
        ..named
    };
    Ok((targets, reading))
}

fn format_of(input: &Input) -> Result<Format> {
    let extension = Path::new(input.name()).extension().unwrap_or_default();
    let is = |known: &[&str]| known.iter().any(|it| extension.eq_ignore_ascii_case(it));
    if is(&["csv", "tsv", "json", "jsonl"]) {
        return Ok(Format::Table);
    }
    Ok(match Format::of(input)? {
        format if format.is_program() => format,
        _ if is(&["gcode", "nc", "ngc"]) || looks_like_gcode(input)? => Format::Gcode,
        _ => Format::Table,
    })
}

fn files_for_solver(
    case: &Ik,
    cell: &Workcell,
    targets: &Targets,
    sources: &mut Sources,
) -> Result<Placeholders> {
    let mut with = Placeholders::new();
    for (name, frame_from_plate) in [
        ("targets", Some(Pose::identity())),
        ("targets_in_base", cell.base_from_plate),
    ] {
        // One that is not used is still offered for a misspelling.
        let mut path = String::new();
        if case.joints.uses(name) {
            let frame_from_plate = frame_from_plate.ok_or_else(|| {
                Problem::new(
                    "the plate moves, so the targets have no fixed place in the base frame",
                )
                .help("use \"{targets}\"")
                .at_key(&case.joints.key)
            })?;
            let csv = targets.csv(&frame_from_plate, case.joints.units);
            path = sources.scratch_file(&format!("{name}.csv"), csv.as_bytes())?;
        }
        with.insert(name.to_owned(), path);
    }
    Ok(with)
}

fn read_solution(case: &Ik, input: &Input, chain: &Chain) -> Result<Solution> {
    let variables = tables::variables(chain.joints());
    let mut fields = tables::joint_fields(&variables);
    fields.extend(solution::FIELDS.map(String::from));
    fields.extend(tables::rate_fields(&variables));
    let layout = Layout {
        headers: fields.clone(),
        ..case.joints.layout()
    };
    layout
        .expect_fields(&fields)
        .and_then(|()| {
            table::read(input, &layout, |table| {
                Solution::read(table, chain.joints(), &case.checks)
            })
        })
        .map_err(|it| it.at_key(&case.joints.key))
}
