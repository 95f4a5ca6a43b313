//! The velocities and accelerations that stand beside a table's joint values.

use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table};
use crate::robot::kinematics::{Configurations, Rate, Variable};

/// What a column has before or after its joint's name, and what a list is called.
fn words(rate: Rate) -> &'static [&'static str] {
    match rate {
        Rate::Speed => &["vel", "velocities", "velocity", "v", "qd", "dq"],
        _ => &[
            "acc",
            "accelerations",
            "acceleration",
            "accel",
            "a",
            "qdd",
            "ddq",
        ],
    }
}

/// What `columns` may name for them.
pub fn rate_fields(joints: &[&Variable]) -> Vec<String> {
    let own = joints
        .iter()
        .flat_map(|it| ["vel", "acc"].map(|word| format!("{}_{word}", it.name)));
    own.chain(["velocities", "accelerations"].map(String::from))
        .collect()
}

/// With the columns that hold them. `positions` has the column of each of `joints`.
pub fn rates(
    table: &Table,
    joints: &[&Variable],
    positions: &[Bound],
    rate: Rate,
) -> Result<Option<(Configurations, Vec<Bound>)>> {
    let (mut found, mut is_listed) = (Vec::new(), false);
    for (joint, &position) in joints.iter().zip(positions) {
        let header = table.name(position);
        let member = header.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        let member = member.filter(|it| it.1.parse::<usize>().is_ok());
        is_listed |= member.is_some();
        let spellings = words(rate).iter().flat_map(|word| match member {
            Some((_, index)) => vec![format!("{word}[{index}]")],
            None => [&joint.name, header]
                .map(|it| [format!("{it}_{word}"), format!("{word}_{it}")])
                .concat(),
        });
        let spellings = Vec::from_iter(spellings);
        let column = table.find(&Vec::from_iter(spellings.iter().map(String::as_str)))?;
        found.push(column.filter(|column| !positions.iter().any(|it| it.is(*column))));
    }
    let noun = words(rate)[1];
    let Some(columns) = found.iter().copied().collect::<Option<Vec<_>>>() else {
        let lacking = found
            .iter()
            .position(Option::is_none)
            .map_or("", |it| &joints[it].name);
        return match found.iter().any(Option::is_some) {
            true => Err(
                Problem::new(format!("there are {noun}, but none for `{lacking}`"))
                    .help("give them for every joint, or for none"),
            ),
            false => Ok(None),
        };
    };
    let length = |member: Bound| {
        let list = table.name(member).rsplit_once('[').map(|it| it.0);
        table
            .columns()
            .filter(|&it| table.name(it).rsplit_once('[').map(|it| it.0) == list)
            .count()
    };
    if is_listed && length(columns[0]) > length(positions[0]) {
        return Err(Problem::new(format!(
            "there are more {noun} than positions"
        )));
    }
    let mut scaled = Vec::new();
    for ((joint, &position), &column) in joints.iter().zip(positions).zip(&columns) {
        let dimensions = [joint.kind.dimension(), joint.kind.rate_dimension(rate)];
        scaled.push(table.rates(column, position, dimensions).map_err(
            |problem| match problem.help {
                Some(_) => problem,
                None => problem.help(format!("give {noun} at every point, or at none")),
            },
        )?);
    }
    let values = (0..table.rows()).flat_map(|row| scaled.iter().map(move |it| it[row]));
    let rates = Configurations {
        values: values.collect(),
        joints: joints.len(),
    };
    Ok(Some((rates, columns)))
}
