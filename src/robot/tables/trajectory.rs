//! A timed trajectory, whose joints are found by their names and by nothing else.

use super::joints::refuse_shared;
use super::members::{Members, members};
use super::rates::rates;
use super::times::{TIME_NAMES, times_from_start};
use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Table, alike};
use crate::base::text::number;
use crate::base::units::{Unit, Units};
use crate::robot::kinematics::{Configurations, Joint, JointKind, Rate, Tree, Variable};
use crate::robot::trajectory::Trajectory;

/// How far a follower may be from where its leader puts it, in mm or degrees.
const FOLLOWER_SLACK: f64 = 0.01;

pub struct TimedJoints {
    /// Of the variables in `given`.
    pub trajectory: Trajectory,
    pub given: Vec<usize>,
    /// Each point's line, where points are lines.
    pub lines: Vec<u64>,
    /// The columns that say nothing that is known.
    pub unread: Vec<String>,
}

pub fn timed_joints(table: &Table, tree: &Tree) -> Result<TimedJoints> {
    let names = Vec::from_iter(tree.variables().iter().map(|it| it.name.clone()));
    let members = members(table, &names)?;
    let is_stamp = |column| {
        let mut key = table.name(column).split('.');
        key.any(|it| alike(it, "time_from_start") || alike(it, "stamp"))
    };
    let is_message = members.is_some() && table.columns().any(is_stamp);
    // A ROS message has these units, whatever the case around it is written in.
    let si = Units {
        length: Unit::named("m"),
        angle: Unit::named("rad"),
        time: Unit::named("s"),
        speed: None,
    };
    let table = &if is_message {
        table.with_outer_units(si)
    } else {
        table.clone()
    };
    let named = members.as_ref().map_or(table, |it| &it.table);
    let (mut given, mut columns) = (Vec::new(), Vec::new());
    for (variable, name) in names.iter().enumerate() {
        let column = named.find(&[name, &format!("{name}_pos"), &format!("{name}_position")])?;
        given.extend(column.map(|_| variable));
        columns.extend(column);
    }
    let followers = members
        .as_ref()
        .map_or(Ok(Vec::new()), |it| followers(it, &columns, tree))?;
    if given.is_empty() {
        let first = names
            .first()
            .ok_or_else(|| Problem::new("the robot has no joint that moves"))?;
        return Err(table.missing(first).note(format!(
            "joints are found by name alone: {}",
            names.join(", ")
        )));
    }
    refuse_shared(
        named,
        columns
            .iter()
            .copied()
            .zip(given.iter().map(|&it| &names[it])),
    )?;
    let joints: Vec<&Variable> = given.iter().map(|&it| &tree.variables()[it]).collect();
    let dimensions = columns
        .iter()
        .zip(&joints)
        .map(|(&column, it)| (column, it.kind.dimension()));
    let positions = Configurations {
        values: table.quantities(&Vec::from_iter(dimensions))?,
        joints: joints.len(),
    };
    let times = times_from_start(table)?.ok_or_else(|| table.missing(TIME_NAMES[0]))?;
    if times.len() < 2 {
        return Err(Problem::new("a trajectory needs two points or more")
            .help("let it start with where the robot is"));
    }
    for (column, joint) in followers {
        demand_following(table, column, joint, &given, &positions)?;
    }
    let mut trajectory = Trajectory::straight(times, positions);
    let mut read = columns.clone();
    for (rate, stated) in [
        (Rate::Speed, &mut trajectory.velocities),
        (Rate::Acceleration, &mut trajectory.accelerations),
    ] {
        if let Some((rates, columns)) = rates(table, &joints, &columns, rate)? {
            *stated = Some(rates);
            read.extend(columns);
        }
    }
    read.extend(table.find(&TIME_NAMES)?);
    trajectory.interpolation = trajectory.implied();
    let is_unread = |column: &Bound| {
        let name = table.name(*column);
        !is_message
            && !read.iter().any(|it| it.is(*column))
            && !["sec", "secs"].iter().any(|it| name.ends_with(it))
    };
    Ok(TimedJoints {
        trajectory,
        given,
        lines: (0..table.rows()).map_while(|row| table.line(row)).collect(),
        unread: table
            .columns()
            .filter(is_unread)
            .map(|it| table.name(it).to_owned())
            .collect(),
    })
}

/// The members that are not `bound` to a variable. Each must be a joint that follows one.
fn followers<'a>(
    members: &Members,
    bound: &[Bound],
    tree: &'a Tree,
) -> Result<Vec<(Bound, &'a Joint)>> {
    let joints = || tree.all_joints().filter(|it| it.kind != JointKind::Fixed);
    let follower = |&column: &Bound| {
        let name = members.table.name(column);
        let unknown = || {
            Problem::unknown("joint", name, joints().map(|it| &it.name))
                .context(format!("`{}`", members.key))
        };
        joints()
            .find(|it| alike(&it.name, name))
            .map(|it| (column, it))
            .ok_or_else(unknown)
    };
    let unbound = members
        .columns
        .iter()
        .filter(|column| !bound.iter().any(|it| it.is(**column)));
    unbound.map(follower).collect()
}

fn demand_following(
    table: &Table,
    column: Bound,
    joint: &Joint,
    given: &[usize],
    positions: &Configurations,
) -> Result<()> {
    let stated = table.quantities(&[(column, joint.kind.dimension())])?;
    for (row, (stated, values)) in stated.into_iter().zip(positions.rows()).enumerate() {
        let share = |&(variable, factor): &(usize, f64)| {
            Some(factor * values[given.iter().position(|&it| it == variable)?])
        };
        let led = joint
            .drive
            .terms
            .iter()
            .map(share)
            .sum::<Option<f64>>()
            .map(|it| it + joint.drive.offset);
        let cause = match led {
            Some(led) if joint.kind.shown(stated - led).abs() <= FOLLOWER_SLACK => continue,
            Some(led) => format!(
                "which puts it at {} {}",
                number(joint.kind.shown(led)),
                joint.kind.shown_unit()
            ),
            None => "which is not given".to_owned(),
        };
        return Err(table.fault(
            row,
            Problem::new(format!("joint `{}` follows another, {cause}", joint.name)),
        ));
    }
    Ok(())
}
