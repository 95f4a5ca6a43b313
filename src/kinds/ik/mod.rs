//! `ik` cases: a solver's joints, held against its targets by forward kinematics.

pub mod checks;
mod joints;
pub mod keys;
mod singularity;
pub mod solution;
pub mod targets;
mod tool;

use std::path::Path;

use self::checks::{Checks, PerKind, Subject, examine, speed_limits};
use self::keys::{Ik, TargetFormat};
use self::solution::{Needs, Solution};
use self::targets::{Selection, Targets, looks_like_gcode};
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::table;
use crate::findings::arm::tables;
use crate::findings::{Difference, Draw, Findings};
use crate::robot::kinematics::{Chain, Pose, Robot};
use crate::sources::robot;
use crate::sources::{Placeholders, Sources};
use crate::toolpath::read::gcode;

/// The robot and the plate.
pub struct Cell {
    robot: Robot,
    /// Gives the tool in the plate's frame.
    chain: Chain,
    /// `None` if the plate moves.
    base_from_plate: Option<Pose>,
}

impl Kind for Ik {
    type Setup = Cell;
    type Output = Solution;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_keys(key)
    }

    fn set_up(&self, sources: &mut Sources) -> Result<Cell> {
        cell(self, sources)
    }

    fn examine(
        &self,
        cell: &Cell,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Solution>> {
        let checks = checks(self, &cell.chain)?;
        let (targets, reading) =
            targets(self, sources).map_err(|it| it.at_key(&self.targets.key))?;
        let with = files_for_solver(self, cell, &targets, sources)?;
        let output = sources
            .output(&self.joints, self.joints.options.extension(), &with)?
            .input;
        let solution = read_solution(self, &output, &cell.chain)?;
        let subject = Subject {
            chain: &cell.chain,
            base_from_plate: cell.base_from_plate,
            tool_mm: cell.robot.tool_offset_mm(),
            targets: &targets,
            solution: &solution,
            tolerance: tolerance(self)?,
            draw,
        };
        let mut findings = examine(&subject, &checks)?;
        findings.detected = [robot::detected(&cell.robot, &cell.chain)?, reading.detected].concat();
        findings.warnings.extend(reading.warnings);
        findings.not_verified.extend(reading.not_verified);
        Ok(Examination {
            findings,
            golden: output,
            output: solution,
        })
    }

    fn read(&self, cell: &Cell, golden: &Input) -> Result<Solution> {
        read_solution(self, golden, &cell.chain)
    }

    fn summarize(&self, cell: &Cell, output: &Solution) -> Result<Vec<String>> {
        Ok(output.summary(cell.chain.joints()))
    }

    fn compare(
        &self,
        cell: &Cell,
        [approved, new]: [&Solution; 2],
        _: &mut Sources,
        draw: Draw,
    ) -> Result<Option<Difference>> {
        Ok(new.difference_from(approved, cell.chain.joints(), tolerance(self)?, draw))
    }
}

fn cell(case: &Ik, sources: &mut Sources) -> Result<Cell> {
    let robot = robot::load(&case.robot, sources, &Placeholders::new())?;
    let holder = match case.placement.as_ref().and_then(|it| it.link.as_ref()) {
        Some(name) => robot
            .tree
            .find_link(name)
            .map_err(|it| it.at_key(&name.key))?,
        None => robot.base,
    };
    let holder_from_plate = case.holder_from_plate()?;
    let chain = robot
        .chain_from(holder)
        .map_err(|it| it.at_key(&case.robot.key))?;
    let stands_still = robot
        .tree
        .variables_moving(robot.base, &[holder])
        .is_empty();
    Ok(Cell {
        chain: chain.seen_from(&holder_from_plate),
        base_from_plate: stands_still.then(|| {
            robot
                .tree
                .chain(robot.base, holder, holder_from_plate, &[])
                .pose(&[])
        }),
        robot,
    })
}

fn tolerance(case: &Ik) -> Result<PerKind<f64>> {
    case.tolerance()
        .map(|(angle, length)| PerKind { angle, length })
}

fn checks(case: &Ik, chain: &Chain) -> Result<Checks> {
    let given = &case.checks;
    let is_unlimited = chain.joints().iter().all(|it| it.variable.limits.is_none());
    if let Some(check) = given.joint_limits.as_ref().filter(|_| is_unlimited) {
        return Err(check.problem(
            "the check `joint_limits` would measure nothing: no joint of the robot has limits",
        ));
    }
    let step = given
        .joint_step
        .as_ref()
        .map(|it| it.resolve())
        .transpose()?;
    Ok(Checks {
        position: case.position_limit_mm(),
        tool_axis: given.tool_axis.map(|it| it.get()),
        orientation: given
            .orientation
            .as_ref()
            .map(|it| it.resolve())
            .transpose()?,
        joint_step: step.map(|(angle, length)| PerKind { angle, length }),
        midpoint: given.midpoint.map(|it| it.get()),
        joint_speed: given
            .joint_speed
            .as_ref()
            .map(|it| speed_limits(it, chain.joints()))
            .transpose()?,
        singularity: given.singularity.map(|it| it.get()),
        reachable: given.reachable,
    })
}

/// With what reading them brought up.
fn targets(case: &Ik, sources: &mut Sources) -> Result<(Targets, Findings)> {
    let (source, keys) = (&case.targets, &case.targets.options);
    let table_keys = keys.table();
    let is_table =
        keys.format == Some(TargetFormat::Table) || keys.key_for(TargetFormat::Table).is_some();
    let extension = if is_table {
        table_keys.extension()
    } else {
        "gcode"
    };
    let input = sources
        .fixture(source, extension, &Placeholders::new())?
        .input;
    let format = keys.format.map_or_else(|| format_of(&input), Ok)?;
    let (other, noun) = match format {
        TargetFormat::Gcode => (TargetFormat::Table, "G-code"),
        TargetFormat::Table => (TargetFormat::Gcode, "a table"),
    };
    if let Some(key) = keys.key_for(other) {
        return Err(Problem::new(format!(
            "`{key}` does not apply to `{}`, which is read as {noun}",
            input.name()
        ))
        .help(format!("remove `{key}`, or set `format`")));
    }
    if format == TargetFormat::Table {
        let layout = table_keys.layout(source.units);
        layout.expect_fields(&[&tables::POSE_FIELDS[..], &targets::FIELDS].concat())?;
        let targets = table::read(&input, &layout, |table| {
            Targets::from_table(
                table,
                case.checks.joint_speed.is_some(),
                case.checks.tool_axis.is_some(),
            )
        })?;
        return Ok((targets, Findings::default()));
    }
    let selection = Selection {
        only_deposit: keys.only.is_some(),
        max_step_mm: keys.max_step.as_ref().map(|it| it.value.0),
    };
    let mut reader = gcode::Reader::open(&input, &keys.gcode.resolve()?)?;
    let targets =
        Targets::from_steps(&mut reader, selection).map_err(|it| it.in_file(input.name()))?;
    let waived = reader.waivers_used().into_iter();
    let waived = waived.map(|waiver| format!("where `{waiver}` takes the tool (`waive`)"));
    let reading = Findings {
        detected: reader.detected(),
        warnings: reader.warnings(),
        not_verified: waived.collect(),
        ..Findings::default()
    };
    Ok((targets, reading))
}

fn format_of(input: &Input) -> Result<TargetFormat> {
    let extension = Path::new(input.name()).extension().unwrap_or_default();
    let is = |known: &[&str]| known.iter().any(|it| extension.eq_ignore_ascii_case(it));
    let is_gcode = !is(&["csv", "tsv", "json", "jsonl"])
        && (is(&["gcode", "nc", "ngc"]) || looks_like_gcode(input)?);
    Ok(if is_gcode {
        TargetFormat::Gcode
    } else {
        TargetFormat::Table
    })
}

fn files_for_solver(
    case: &Ik,
    cell: &Cell,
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
    let mut fields = tables::joint_fields(&tables::variables(chain.joints()));
    fields.extend(solution::FIELDS.map(String::from));
    let needs = Needs {
        flags: case.checks.reachable,
        times: case.checks.joint_speed.is_some(),
    };
    let layout = case.joints.layout();
    layout
        .expect_fields(&fields)
        .and_then(|()| {
            table::read(input, &layout, |table| {
                Solution::read(table, chain.joints(), needs)
            })
        })
        .map_err(|it| it.at_key(&case.joints.key))
}
