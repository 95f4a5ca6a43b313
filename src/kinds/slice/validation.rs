//! Refuses what the types of the keys cannot.

use super::allowed_commands::AllowedCommands;
use super::keys::Slice;
use super::part::{Over, Placement};
use crate::base::problem::{Problem, Result};
use crate::case::comparisons::{validate_reference, validate_runs};
use crate::case::pose::Pose;
use crate::mesh::MAX_COORDINATE_MM;
use crate::toolpath::read::{Format, Reading};

pub fn validate(keys: &Slice) -> Result<()> {
    let rules = keys.rules()?;
    if let Some(reference) = &keys.reference {
        reference.options.within(&rules)?;
        reference.options.rest.resolve(reference.units)?;
    }
    keys.gcode.options.resolve(keys.gcode.units)?;
    part(keys)?;
    filament(keys)?;
    validate_reference(keys.reference.as_ref(), &keys.gcode)?;
    checks(keys)
}

fn part(keys: &Slice) -> Result<()> {
    let (follows, fills) = (
        keys.checks.follows_mesh.as_ref(),
        keys.checks.fills_mesh.as_ref(),
    );
    if let Some(parts) = &keys.parts {
        if keys.stl.is_some() || keys.placement.is_some() {
            let problem =
                parts.problem("with `parts`, each part has its own `stl` and `placement`");
            return Err(problem.help("move them into the list"));
        } else if parts.is_empty() {
            return Err(parts.problem("the list is empty"));
        }
    }
    let users = [
        follows.map(|it| ("follows_mesh", &it.key)),
        fills.map(|it| ("fills_mesh", &it.key)),
        keys.placement.as_ref().map(|it| ("placement", &it.key)),
    ];
    if let Some((name, key)) = users
        .into_iter()
        .flatten()
        .find(|_| keys.parts().is_empty())
    {
        let problem = Problem::new(format!("`{name}` needs the part's mesh"));
        return Err(problem.help("add `stl: PATH` beside `gcode`").at_key(key));
    }
    for placement in keys.parts().into_iter().filter_map(|it| it.1) {
        let farthest = match placement.value {
            Placement::Map(Pose(pose)) => pose.translation.vector.amax(),
            Placement::Over(Over { center: [x, y], .. }) => x.0.abs().max(y.0.abs()),
            Placement::Scalar(_) => 0.0,
        };
        if farthest > MAX_COORDINATE_MM {
            return Err(placement.problem("`placement` is beyond 10 km, the limit for a mesh"));
        }
    }
    follows.map_or(Ok(()), |check| check.validate(&check.key))?;
    fills.map_or(Ok(()), |check| check.validate(&check.key))
}

fn filament(keys: &Slice) -> Result<()> {
    let checks = &keys.checks;
    let has_width = checks
        .follows_mesh
        .as_ref()
        .is_some_and(|it| it.bead_width.is_some());
    let or_width = ", or `bead_width` in `follows_mesh`";
    let users = [
        checks.machine.flow.as_ref().map(|it| ("flow", &it.key, "")),
        checks
            .follows_mesh
            .as_ref()
            .filter(|_| !has_width)
            .map(|it| ("follows_mesh", &it.key, or_width)),
        checks
            .fills_mesh
            .as_ref()
            .filter(|_| !has_width)
            .map(|it| ("fills_mesh", &it.key, or_width)),
    ];
    match users
        .into_iter()
        .flatten()
        .find(|_| keys.filament.is_none())
    {
        Some((name, key, or)) => Err(
            Problem::new(format!("`{name}` needs the size of the beads"))
                .help(format!("add `filament: 1.75 mm` beside `gcode`{or}"))
                .at_key(key),
        ),
        None => Ok(()),
    }
}

fn checks(keys: &Slice) -> Result<()> {
    let checks = &keys.checks;
    if let Some(list) = &checks.allowed_commands {
        let fits =
            |format| AllowedCommands::new(list, &*Reading::default().language(format)).map(drop);
        match keys.gcode.options.stated_format() {
            Some(format) => fits(format)?,
            None => fits(Format::Rapid).or_else(|_| fits(Format::Gcode))?,
        }
    }
    if let Some(count) = checks
        .layer_count
        .as_ref()
        .filter(|count| count.expected() == 0)
    {
        return Err(count.problem("`layer_count` must be at least 1"));
    }
    if let Some(given) = &checks.layer_height {
        match given.heights().range() {
            [least, _] if least <= 0.0 => {
                return Err(given.problem("`layer_height` must be above zero"));
            }
            [least, most] if least > most => {
                return Err(given
                    .problem("`layer_height` starts above its end")
                    .help("write the least first"));
            }
            _ => {}
        }
    }
    checks.machine.validate()?;
    validate_runs(checks.repeatable.as_ref(), &keys.gcode, "gcode")
}
