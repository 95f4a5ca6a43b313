//! Refuses what the types of the keys cannot.

use super::allowed_commands::AllowedCommands;
use super::keys::Slice;
use super::part::Placement;
use crate::base::problem::{Problem, Result};
use crate::case::pose::Pose;
use crate::mesh::MAX_COORDINATE_MM;

const MAX_RUNS: u32 = 100;

pub fn validate(keys: &Slice) -> Result<()> {
    keys.rules()?;
    for source in keys.reference.iter().chain([&keys.gcode]) {
        source.options.resolve()?;
    }
    part(keys)?;
    reference(keys)?;
    checks(keys)
}

fn part(keys: &Slice) -> Result<()> {
    let (check, placement) = (keys.checks.follows_mesh.as_ref(), keys.placement.as_ref());
    let user = check.map(|it| ("follows_mesh", &it.key));
    let user = user.or(placement.map(|it| ("placement", &it.key)));
    if let (None, Some((name, key))) = (&keys.stl, user) {
        let problem = Problem::new(format!("`{name}` needs the part's mesh"));
        return Err(problem.help("add `stl: PATH` beside `gcode`").at_key(key));
    }
    if let Some(placement) = placement
        && let Placement::Map(Pose(pose)) = placement.value
        && pose.translation.vector.amax() > MAX_COORDINATE_MM
    {
        return Err(placement.problem("`placement` is beyond 10 km, the limit for a mesh"));
    }
    check.map_or(Ok(()), |check| check.validate(&check.key))
}

fn reference(keys: &Slice) -> Result<()> {
    if let Some(reference) = &keys.reference
        && !reference.is_command()
        && reference.origin == keys.gcode.origin
    {
        return Err(
            Problem::new("`reference` is the output itself, so it could never differ")
                .help("name another file, or remove `reference`")
                .at_key(&reference.key),
        );
    }
    Ok(())
}

fn checks(keys: &Slice) -> Result<()> {
    let checks = &keys.checks;
    if let Some(list) = &checks.allowed_commands {
        AllowedCommands::new(list, &*keys.gcode.options.resolve()?)?;
    }
    if let Some(count) = checks.layer_count.as_ref().filter(|count| count.value == 0) {
        return Err(count.problem("`layer_count` must be at least 1"));
    }
    if let Some(given) = checks
        .layer_height
        .as_ref()
        .filter(|it| it.heights().height.0 <= 0.0)
    {
        return Err(given.problem("`layer_height` must be above zero"));
    }
    if let Some(envelope) = &checks.envelope
        && let Some(axis) = (0..3).find(|axis| envelope.min[*axis] > envelope.max[*axis])
    {
        let name = ["X", "Y", "Z"][axis];
        return Err(envelope.problem(format!("`min` is above `max` in {name}")));
    }
    match &checks.repeatable {
        Some(runs) if !keys.gcode.is_command() => Err(runs
            .problem("`repeatable` needs a command, and `gcode` is a file")
            .help("write `gcode: {run: [PROGRAM, …]}`")),
        Some(runs) if !(2..=MAX_RUNS).contains(&runs.value) => {
            Err(runs.problem(format!("`repeatable` takes from 2 to {MAX_RUNS} runs")))
        }
        _ => Ok(()),
    }
}
