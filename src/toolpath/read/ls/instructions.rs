//! What a Fanuc's instructions do.

use std::sync::Arc;

use super::syntax::{self, WORDED};
use crate::base::problem::{Problem, Result};
use crate::base::units::MM_PER_INCH;
use crate::robot::kinematics::Pose;
use crate::toolpath::notation::Notation;
use crate::toolpath::posture::{AxisValues, Frame, NO_AXES, Way};
use crate::toolpath::program::arm::{Arm, Doubt, Goal, Manner, Speed, further};
use crate::toolpath::program::dialect::{
    Cell, Dialect, Effect, Given, Habits, Mark, labelled, plain,
};
use crate::toolpath::program::grammar::Parsed;
use crate::toolpath::program::memo::Memo;
use crate::toolpath::program::name::Name;
use crate::toolpath::program::statement::{Operator, Statement};
use crate::toolpath::program::value::{Point, Value, joined};
use crate::toolpath::read::Format;
use crate::toolpath::route::Route;
use crate::toolpath::step::CommandRole;

const INSTRUCTIONS: &[(Effect, &str)] = &[
    (Effect::Moves, "J L C"),
    (Effect::Steers, "Arc_Start Arc_End Weld_Start Weld_End"),
    (Effect::Computes, "RUN"),
    (Effect::Shows, "MESSAGE"),
    (
        Effect::Refused("moves along a curve that only the controller knows"),
        "A S",
    ),
    (
        Effect::Refused("lets a sensor change the path"),
        "Track Search Touch",
    ),
    (
        Effect::Refused("starts a program that may run at any time"),
        "MONITOR",
    ),
    (
        Effect::Refused("changes the moves that follow"),
        "$MNUFRAME* $MNUTOOL* $MCR.$GENOVERRIDE",
    ),
    (Effect::Stays, WORDED),
];

/// Of the work frame and of the tool: the number in use, and the array of their values.
static NUMBERS: [Name; 2] = [Name::of("UFRAME_NUM"), Name::of("UTOOL_NUM")];
const ARRAYS: [&str; 2] = ["UFRAME", "UTOOL"];
static OVERRIDE: Name = Name::of("OVERRIDE");
const HERE: &str = "LPOS";

#[derive(Default)]
pub struct Ls {
    names: [Option<(Value, Name)>; 2],
    frames: [Memo<Frame>; 2],
}

impl Dialect for Ls {
    const HABITS: Habits = Habits {
        format: Format::Ls,
        extensions: [&["ls"], &[]],
        own_data: None,
        main: None,
        is_script: false,
        has_loose_elements: true,
        ends: ["/END", "/END"],
        instructions: INSTRUCTIONS,
    };

    #[inline]
    fn code(line: &str) -> &str {
        syntax::code(line)
    }

    #[inline]
    fn mark(code: &str) -> Mark {
        syntax::mark(code)
    }

    #[inline]
    fn is_whole(text: &str, line: &str, _: &mut isize) -> bool {
        line.ends_with(';') || text.starts_with('/')
    }

    #[inline]
    fn statement(text: &str) -> Parsed<'_, Statement> {
        syntax::statement(text)
    }

    fn fault(text: &str) -> Option<String> {
        syntax::fault(text)
    }

    fn perform(
        &mut self,
        cell: &mut Cell,
        name: &Name,
        arguments: &[Given],
    ) -> Result<Option<Value>> {
        let text = || joined(arguments, " ").to_string();
        match name.len() {
            1 => self.go(cell, name, arguments)?,
            // A task beside this one cannot move what this one moves.
            _ if name.is("RUN") => {
                cell.arm.command(name, &text(), CommandRole::Unknown);
                cell.arm.doubt(Doubt::Task, &text());
            }
            _ => weld(
                &mut cell.arm,
                name.is_among("Arc_Start Weld_Start"),
                &text(),
            )?,
        }
        Ok(None)
    }

    fn predefined(_: &mut Arm, name: &Name) -> Option<Value> {
        match () {
            () if name.is_among("ON OFF") => Some(Value::Bool(name.is("ON"))),
            // So that its numbers can be set one by one.
            () if name.matches("PR[*") => Some(point(NO_AXES, name)),
            () => None,
        }
    }

    fn whereabouts(&mut self, cell: &mut Cell, name: &Name) -> Option<Value> {
        if !name.is(HERE) {
            return None;
        }
        let here = self
            .use_frames(cell)
            .ok()
            .and_then(|()| cell.arm.here(HERE)?.pose());
        Some(here.map_or(Value::unknown(HERE), |it| Self::of_pose(&it)))
    }

    fn of_pose(pose: &Pose) -> Value {
        let ((w, p, r), at) = (pose.rotation.euler_angles(), pose.translation);
        point(
            [
                at.x,
                at.y,
                at.z,
                w.to_degrees(),
                p.to_degrees(),
                r.to_degrees(),
            ],
            "",
        )
    }

    /// Positions are added number by number. `LPOS-LPOS` is how a register is cleared.
    fn operate(operator: Operator, operands: &[Value]) -> Option<Value> {
        let sign = match (operator, operands) {
            (Operator::Minus, [Value::Unknown(a), Value::Unknown(b)]) if &**a == HERE && a == b => {
                return Some(point([0.0; 6], ""));
            }
            (Operator::Minus, [_, _]) => -1.0,
            (Operator::Plus, [_, _]) => 1.0,
            _ => return None,
        };
        let (a, b) = known(&operands[0])
            .zip(known(&operands[1]))
            .filter(|(a, b)| a.is_joint == b.is_joint)?;
        let sum = |a: AxisValues, b: AxisValues| {
            std::array::from_fn(|it| a[it] + if b[it].is_nan() { 0.0 } else { sign * b[it] })
        };
        let (values, external) = (sum(a.values, b.values), sum(a.external, b.external));
        Some(Value::Point(Arc::new(Point {
            values,
            external,
            ..a.clone()
        })))
    }

    /// A register is in whichever frames are in use.
    fn assigned(&mut self, cell: &mut Cell, place: &str) {
        let register = Some(Name::from(place)).filter(|it| it.matches("PR[*"));
        if let Some(Value::Point(point)) = register
            .and_then(|it| cell.variables.find(&it))
            .map(|it| &mut it.value)
        {
            Arc::make_mut(point).frames = [None; 2];
        }
    }

    fn is_shown_by_moves(place: &str) -> bool {
        Name::from(place).is_among("PR[* UFRAME* UTOOL* OFFSET TOOL_OFFSET OVERRIDE")
    }

    fn use_frames(&mut self, cell: &mut Cell) -> Result<()> {
        self.use_frames_of(cell, [None; 2])
    }
}

fn point(values: [f64; 6], configuration: &str) -> Value {
    Value::Point(Arc::new(Point::new(values, configuration.into())))
}

/// One of which all six numbers are known.
#[inline]
fn known(value: &Value) -> Option<&Point> {
    match value {
        Value::Point(point) if point.values.iter().all(|it| !it.is_nan()) => Some(point),
        _ => None,
    }
}

#[inline]
fn goal(value: &Value) -> Option<Goal> {
    let Point {
        values: [x, y, z, w, p, r],
        external,
        ..
    } = *known(value).filter(|it| !it.is_joint)?;
    Some(Goal::new(
        [x, y, z],
        Notation::ROLL_PITCH_YAW.of([w, p, r]),
        external,
    ))
}

/// A register that the program has not filled goes by its name.
fn as_held(value: &Value) -> Value {
    match value {
        Value::Point(point) if point.values.iter().all(|it| it.is_nan()) => {
            Value::unknown(&point.configuration)
        }
        Value::Point(_) if known(value).is_none() => Value::unknown(value),
        _ => value.clone(),
    }
}

fn weld(arm: &mut Arm, is_lit: bool, data: &str) -> Result<()> {
    (arm.is_welding, arm.remarks.has_welded) = (is_lit, true);
    let level = if is_lit {
        Value::Symbol(data.into())
    } else {
        Value::Bool(false)
    };
    arm.set(
        if is_lit { "Arc_Start" } else { "Arc_End" },
        data,
        "the arc",
        &level,
    )
}

impl Ls {
    /// Those in use, which a position must have been `taught` with.
    #[inline]
    fn use_frames_of(
        &mut self,
        Cell { arm, variables }: &mut Cell,
        taught: [Option<u32>; 2],
    ) -> Result<()> {
        for which in 0..2 {
            let taught = taught[which].map(|it| Value::Number(it.into()));
            let number = match (variables.held(&NUMBERS[which]), taught) {
                (Some(set), Some(taught)) if set.as_number().is_some() && *set != taught => {
                    let name = &NUMBERS[which];
                    return Err(Problem::new(format!(
                        "this position has the number {taught} where `{name}` is {set}, so the controller would stop"
                    )));
                }
                (_, Some(taught)) => taught,
                (Some(set), None) => set.clone(),
                // The last position showed which is in use.
                (None, None) if self.names[which].is_some() => continue,
                (None, None) => Value::unknown(&NUMBERS[which]),
            };
            self.names[which].take_if(|it| it.0 != number);
            let (_, name) = self.names[which].get_or_insert_with(|| {
                (
                    number.clone(),
                    format!("{}[{number}]", ARRAYS[which]).as_str().into(),
                )
            });
            let unset = Value::Symbol(name.clone());
            let value = variables.held(name).unwrap_or(&unset);
            let frame = || match goal(value).and_then(|it| it.pose()) {
                None if name.ends_with("[0]") => Ok(Frame::Known(Pose::identity())),
                known => Ok(known.map_or_else(|| arm.held_frame(&as_held(value)), Frame::Known)),
            };
            match (self.frames[which].if_new(&[value], frame)?, which) {
                (Some(frame), 0) => arm.use_work(frame),
                (Some(frame), _) => arm.use_tool(frame),
                (None, _) => {}
            }
        }
        Ok(())
    }

    fn go(&mut self, cell: &mut Cell, kind: &Name, arguments: &[Given]) -> Result<()> {
        let (is_ptp, mut given) = (kind.is("J"), plain(arguments));
        let via = kind.is("C").then(|| given.next()).flatten();
        let (Some(target), Some(speed), Some(unit), Some(zone)) =
            (given.next(), given.next(), given.next(), given.next())
        else {
            return Err(Problem::new(
                "this move lacks a position, a speed or a zone",
            ));
        };
        for value in via.into_iter().chain([target]) {
            if let Value::Unknown(name) = value
                && name.starts_with("P[")
                && name.ends_with(']')
                && !name.contains(['R', ' '])
            {
                return Err(Problem::new(format!("`{name}` is not among the positions after `/POS`"))
                    .help("a controller takes positions only from there; what follows a colon in `P[…]` is a comment"));
            }
            self.use_frames_of(cell, known(value).map_or([None; 2], |it| it.frames))?;
        }
        let Cell { arm, variables } = cell;
        if let Some(percent) = variables.held(&OVERRIDE) {
            arm.speed_percent = percent.clone();
        }
        const UNITS: [(&str, f64); 3] = [
            ("mm/sec", 1.0),
            ("cm/min", 10.0 / 60.0),
            ("inch/min", MM_PER_INCH / 60.0),
        ];
        let factor = UNITS.iter().find(|it| unit.is_symbol(it.0)).map(|it| it.1);
        let is_pace = matches!(unit, Value::Symbol(it) if it.is_empty() || it.is_among(if is_ptp { "% sec msec" } else { "deg/sec sec msec" }));
        if !is_pace && (factor.is_none() || is_ptp) {
            return Err(Problem::new(format!(
                "`{unit}` is no unit of speed for this move"
            )));
        }
        if matches!(zone, Value::Symbol(it) if !it.is_among("FINE CNT* CR* CD*")) {
            return Err(zone.will_not_do("this move's zone", "`FINE` or one such as `CNT50`"));
        }
        let mut others = other_options(arm, arguments)?;
        if !is_ptp && known(target).is_some_and(|it| it.is_joint) {
            others.push(Value::symbol("straight"));
        }
        let (pace, configuration) = (
            [speed, unit],
            Value::Symbol(known(target).map_or(Name::of(""), |it| it.configuration.clone())),
        );
        let manner = Manner {
            speed: match speed.as_number().zip(factor) {
                Some((speed, factor)) => Speed::MmPerS(speed * factor),
                None => Speed::Pace(&pace[..1 + usize::from(!unit.is_symbol(""))]),
            },
            zone: &[zone],
            configuration: &[&configuration],
            options: &Vec::from_iter(&others),
        };
        let is_shifted = ["Offset", "Tool_Offset", "INC"]
            .iter()
            .any(|it| labelled(arguments, it).is_some());
        match (known(target), via) {
            (Some(point), None) if point.is_joint && !is_shifted => {
                arm.go_to_joints(point.values, point.external, &manner)?
            }
            (None, _) if is_ptp && !is_shifted => arm.go_to_unknown(&as_held(target), &manner)?,
            (_, via) => {
                let route = match via {
                    Some(via) => Route::Arc(shifted(arm, via, arguments)?, None),
                    None => Route::Line(if is_ptp { Way::Ptp } else { Way::Path }),
                };
                let goal = shifted(arm, target, arguments)?;
                arm.go(route, &goal, &manner)?;
            }
        }
        for (label, is_lit) in [("Arc_Start", true), ("Arc_End", false)] {
            labelled(arguments, label)
                .map_or(Ok(()), |data| weld(arm, is_lit, &data.to_string()))?;
        }
        Ok(())
    }
}

/// Those that are only compared.
#[inline]
fn other_options(arm: &Arm, arguments: &[Given]) -> Result<Vec<Value>> {
    let labels = arguments.iter().filter_map(|it| it.label.as_ref());
    let others = labels.filter(|it| !it.is_among("Offset Tool_Offset INC Arc_Start Arc_End"));
    let admit = |option: &Name| {
        let upper = option.to_ascii_uppercase();
        let place = upper
            .rsplit(',')
            .next()
            .and_then(|it| it.split_once('['))
            .map(|(bank, rest)| {
                format!(
                    "{bank}[{}]",
                    rest.split([':', ']']).next().unwrap_or_default()
                )
            });
        if ["SKIP", "VOFFSET", "SEARCH", "CALL"]
            .iter()
            .any(|it| upper.contains(it))
            || place.is_some_and(|it| arm.options.deposits_by(&it))
        {
            return Err(Problem::new(format!(
                "`{option}` may change this move or its deposition on the way, which goldpath cannot follow"
            )));
        }
        Ok(Value::Symbol(option.clone()))
    };
    others.map(admit).collect()
}

#[inline]
fn shifted(arm: &mut Arm, target: &Value, arguments: &[Given]) -> Result<Goal> {
    let of =
        |value: &Value, what| goal(value).ok_or_else(|| as_held(value).will_not_do(what, "a pose"));
    let mut goal = of(target, "this move's target")?;
    let slide = |by: Goal| match by.written.is_some_and(|it| it.numbers == [0.0; 4]) {
        true => Ok(by.position.coords),
        false => Err(Problem::new(
            "this offset turns the tool, and how that is done rests on the controller's settings",
        )),
    };
    if labelled(arguments, "INC").is_some() {
        let unknown = || {
            Problem::new("this move goes on from where the tool is, which is not known here")
                .help(format!("at the start, give `{HERE}` under `frames`"))
        };
        let here = arm.here(HERE).ok_or_else(unknown)?;
        let external = further(here.external, goal.external)?;
        goal = Goal {
            position: here.position + slide(goal)?,
            external,
            ..here
        };
    }
    if let Some(offset) = labelled(arguments, "Offset") {
        goal.position += slide(of(offset, "this move's offset")?)?;
    }
    if let Some((offset, pose)) = labelled(arguments, "Tool_Offset").zip(goal.pose()) {
        goal = goal.moved_to(pose * of(offset, "this move's offset")?.pose().unwrap_or_default());
    }
    Ok(goal)
}
