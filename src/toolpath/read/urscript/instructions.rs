//! What URScript's functions do.

use std::sync::Arc;

use super::syntax;
use crate::base::problem::{Problem, Result};
use crate::base::units::MM_PER_METRE;
use crate::robot::kinematics::Pose;
use crate::toolpath::notation::Notation;
use crate::toolpath::posture::{AxisValues, Frame, NO_AXES, Way};
use crate::toolpath::program::arm::{Arm, Goal, Manner, Speed};
use crate::toolpath::program::dialect::{
    Cell, Dialect, Effect, Given, Habits, Mark, calculate, labelled, plain,
};
use crate::toolpath::program::grammar::{Parsed, before_comment, brackets};
use crate::toolpath::program::name::Name;
use crate::toolpath::program::pattern::PlainMove;
use crate::toolpath::program::statement::Statement;
use crate::toolpath::program::value::{Point, Value};
use crate::toolpath::read::Format;
use crate::toolpath::route::Route;

const INSTRUCTIONS: &[(Effect, &str)] = &[
    (Effect::Moves, "movel movej movep movec"),
    (Effect::Steers, "set_tcp"),
    (
        Effect::Switches,
        "set_standard_digital_out set_digital_out set_configurable_digital_out set_tool_digital_out \
        set_standard_analog_out set_analog_out set_flag write_output_*",
    ),
    (
        Effect::Refused("streams motion to the robot"),
        "servoj servoc speedl speedj optimove*",
    ),
    (
        Effect::Refused("lets a force or a sensor change the path"),
        "force_mode freedrive_mode teach_mode screw_driving track_conveyor_* path_offset_enable path_offset_set",
    ),
    (Effect::Shows, "textmsg"),
    (
        Effect::Computes,
        "p pose_* interpolate_pose point_dist get_* read_* is_* str_* to_str to_num length random rotvec2rpy rpy2rotvec \
        norm sqrt pow floor ceil log d2r r2d sin cos tan asin acos atan atan2 binary_list_to_integer integer_to_binary_list",
    ),
    (
        Effect::Stays,
        "sleep sync popup pause stopl stopj kill join enter_critical exit_critical set_payload* set_target_payload set_gravity \
        set_tool_* set_safety_* set_analog_* set_standard_analog_input_domain set_standard_digital_input_action set_configurable_digital_input_action set_input_actions_to_default set_runstate_* \
        socket_* modbus_* rtde_set_watchdog rpc_factory end_force_mode end_freedrive_mode end_teach_mode zero_ftsensor \
        request_* powerdown reset_revolution_counter",
    ),
];

const HERE: &str = "get_actual_tcp_pose";

#[derive(Default)]
pub struct UrScript;

impl Dialect for UrScript {
    const HABITS: Habits = Habits {
        format: Format::Urscript,
        extensions: [&[], &[]],
        own_data: None,
        main: None,
        is_script: true,
        has_loose_elements: false,
        ends: ["end", ""],
        instructions: INSTRUCTIONS,
    };

    #[inline]
    fn code(line: &str) -> &str {
        // PolyScope labels its nodes so.
        Some(before_comment(line, b'#'))
            .filter(|it| !it.starts_with("$ "))
            .unwrap_or_default()
    }

    #[inline]
    fn mark(code: &str) -> Mark {
        syntax::mark(code)
    }

    #[inline]
    fn is_whole(_: &str, line: &str, open: &mut isize) -> bool {
        *open += brackets(line);
        *open <= 0
    }

    #[inline]
    fn plain_move(code: &str) -> Option<PlainMove<'_>> {
        syntax::plain_move(code)
    }

    #[inline]
    fn statement(text: &str) -> Parsed<'_, Statement> {
        syntax::statement(text)
    }

    fn perform(
        &mut self,
        cell: &mut Cell,
        name: &Name,
        arguments: &[Given],
    ) -> Result<Option<Value>> {
        let (arm, mut given) = (&mut cell.arm, plain(arguments));
        let (first, second) = (given.next(), given.next());
        let poses = || Some((pose(first?)?, pose(second?)?));
        let found = match &**name {
            "movel" | "movej" | "movep" | "movec" => {
                return go(arm, name, arguments).map(|()| None);
            }
            "p" => {
                return first
                    .filter(|it| it.first_unknown().is_none())
                    .map(|it| it.array("a pose").map(point))
                    .transpose();
            }
            "set_tcp" => {
                let tool = arguments
                    .first()
                    .map(|it| &it.value)
                    .ok_or_else(|| Problem::new("`set_tcp` has no pose"))?;
                let frame = match pose(tool) {
                    None if tool.first_unknown().is_none() => {
                        return Err(tool.will_not_do("the tool", "a pose"));
                    }
                    known => known.map_or_else(|| arm.held_frame(tool), Frame::Known),
                };
                arm.use_tool(&frame);
                None
            }
            "pose_trans" => poses().map(|(a, b)| a * b),
            "pose_add" => poses().map(|(a, b)| {
                Pose::from_parts(a.translation * b.translation, a.rotation * b.rotation)
            }),
            "pose_inv" => first.and_then(pose).map(|it| it.inverse()),
            HERE | "get_target_tcp_pose" | "get_forward_kin" if arguments.is_empty() => {
                arm.here(HERE).and_then(|it| it.pose())
            }
            "get_inverse_kin" if let Some(at @ Value::Point(_)) = first => {
                return Ok(joints_for(at, arm, &arguments[1..]));
            }
            "rpy2rotvec" if let Some(Ok(angles)) = first.map(|it| it.array::<3>("")) => {
                let rotation = Notation::ROLL_PITCH_YAW
                    .of(angles.map(f64::to_degrees))
                    .rotation();
                return Ok(Some(Value::numbers(<[f64; 3]>::from(
                    rotation.scaled_axis(),
                ))));
            }
            "length" | "get_list_length" if let Some(Value::List(items)) = first => {
                return Ok(Some(Value::Number(items.len() as f64)));
            }
            _ if name.is_among("movel movej movep movec set_tcp") => {
                return Err(Problem::new(format!("`{name}` must be in lower case")));
            }
            _ => return Ok(calculate(name, arguments, 1.0)),
        };
        Ok(found.as_ref().map(Self::of_pose))
    }

    fn output(name: &Name, arguments: &[Given]) -> Option<(String, Value)> {
        let [port, level] = arguments else {
            return None;
        };
        let bank = ["set_standard_", "set_", "write_"]
            .iter()
            .find_map(|it| name.strip_prefix(it))?;
        let port = port
            .value
            .as_number()
            .map_or("?".to_owned(), |it| it.to_string());
        Some((format!("{bank}[{port}]"), level.value.clone()))
    }

    fn of_pose(pose: &Pose) -> Value {
        let (at, turn) = (
            pose.translation.vector / MM_PER_METRE,
            pose.rotation.scaled_axis(),
        );
        point([at.x, at.y, at.z, turn.x, turn.y, turn.z])
    }
}

#[inline]
fn point(values: AxisValues) -> Value {
    Value::Point(Arc::new(Point::new(values, Name::of(""))))
}

#[inline]
fn goal(value: &Value) -> Option<Goal> {
    let Value::Point(point) = value else {
        return None;
    };
    let [x, y, z, rx, ry, rz] = point.values;
    Some(Goal::new(
        [x, y, z].map(|it| it * MM_PER_METRE),
        Notation::ROTATION_VECTOR.of([rx, ry, rz]),
        NO_AXES,
    ))
}

fn pose(value: &Value) -> Option<Pose> {
    goal(value)?.pose()
}

fn tool_in_use(arm: &Arm) -> Value {
    Value::Text(format!("{:?}", arm.frames().0).into())
}

/// They are as good as their pose while the tool is the same. The joints that they are to be near
/// only pick a configuration, so a tenth of a radian will do.
fn joints_for(pose: &Value, arm: &Arm, others: &[Given]) -> Option<Value> {
    let near = others
        .first()
        .filter(|it| it.label.as_ref().is_none_or(|it| it.is("qnear")));
    let near = near.map_or(Value::symbol(""), |it| match it.value.array::<6>("") {
        Ok(joints) => Value::numbers(joints.map(|it| (it * 10.0).round() / 10.0)),
        Err(_) => it.value.clone(),
    });
    let has_own_tool = labelled(others, "tcp").is_some() || others.len() > 3;
    (!has_own_tool).then(|| {
        Value::record([
            ("pose", pose.clone()),
            ("tool", tool_in_use(arm)),
            ("near", near),
        ])
    })
}

fn go(arm: &mut Arm, name: &str, arguments: &[Given]) -> Result<()> {
    static PATH_DEFAULTS: [Value; 2] = [Value::Number(1.2), Value::Number(0.25)];
    static JOINT_DEFAULTS: [Value; 2] = [Value::Number(1.4), Value::Number(1.05)];
    static ZERO: Value = Value::Number(0.0);
    let parameters: &[&str] = match name {
        "movel" => &["pose", "a", "v", "t", "r"],
        "movej" => &["q", "a", "v", "t", "r"],
        "movep" => &["pose", "a", "v", "r"],
        _ => &["pose_via", "pose_to", "a", "v", "r", "mode"],
    };
    let (is_ptp, is_arc) = (name == "movej", name == "movec");
    let [mut a, mut v] = if is_ptp {
        JOINT_DEFAULTS.each_ref()
    } else {
        PATH_DEFAULTS.each_ref()
    };
    let (mut targets, mut t, mut r, mut mode) = ([None; 2], &ZERO, &ZERO, &ZERO);
    for (place, Given { label, value }) in arguments.iter().enumerate() {
        let parameter = match label {
            Some(label) => parameters.iter().find(|it| **it == &**label),
            None => parameters.get(place),
        };
        match parameter.copied() {
            Some("a") => a = value,
            Some("v") => v = value,
            Some("t") => t = value,
            Some("r") => r = value,
            Some("mode") => mode = value,
            Some(target) => targets[usize::from(target != "pose_via")] = Some(value),
            None => {
                return Err(Problem::new(format!(
                    "`{name}` takes only `{}`",
                    parameters.join("`, `")
                )));
            }
        }
    }
    let ([via, Some(target)], true) = (targets, targets[0].is_some() == is_arc) else {
        return Err(Problem::new(format!("`{name}` lacks a target")));
    };
    if *mode != ZERO {
        return Err(Problem::new(
            "in this mode the tool turns with the arc, which goldpath cannot follow",
        ));
    }
    let near = target.field("near");
    let target = match (target.field("pose"), target.field("tool")) {
        (Some(pose), Some(tool)) if *tool == tool_in_use(arm) => pose,
        (Some(_), _) => {
            return Err(Problem::new(
                "these joints were worked out for another tool, so their pose is not known",
            ));
        }
        _ => target,
    };
    let (timed, of_joints) = ([t, &Value::symbol("s")], [v, &Value::symbol("rad/s")]);
    let manner = Manner {
        speed: match v.as_number() {
            _ if *t != ZERO => Speed::Pace(&timed),
            _ if is_ptp => Speed::Pace(&of_joints),
            Some(speed) => Speed::MmPerS(speed * MM_PER_METRE),
            None => Speed::Pace(&of_joints[..1]),
        },
        zone: &[r, &Value::symbol("m")],
        configuration: near.as_slice(),
        options: &[
            &Value::symbol(if name == "movep" { "movep, a" } else { "a" }),
            a,
        ],
    };
    let goal = |target: &Value| {
        goal(target).ok_or_else(|| target.will_not_do("this move's target", "a pose"))
    };
    match (target, via) {
        (Value::Unknown(_), _) if is_ptp => arm.go_to_unknown(target, &manner),
        (Value::List(_), None) => {
            let joints: AxisValues = target.array("this move's joint values")?;
            let word = Value::symbol("straight");
            let straight = [manner.options, &[&word]].concat();
            let options = if is_ptp { manner.options } else { &straight };
            arm.go_to_joints(
                joints.map(f64::to_degrees),
                NO_AXES,
                &Manner { options, ..manner },
            )
        }
        (_, Some(via)) => arm.go(
            Route::Arc(goal(via)?.as_via(), None),
            &goal(target)?,
            &manner,
        ),
        (_, None) => arm.go(
            Route::Line(if is_ptp { Way::Ptp } else { Way::Path }),
            &goal(target)?,
            &manner,
        ),
    }
}
