//! What a run pins beside the joints, and how far a known failure may move.

use super::*;
use crate::project::leaves_open;

#[test]
fn the_solvers_times_and_flags_are_pinned() {
    let result = |times: &str, flag: bool| {
        let joints = "[[10,20,5,0,0], [30,20,5,0,0], [30,60,8,0,0]]";
        format!(r#"{{"q": {joints}, {times} "success": [true, {flag}, true]}}"#)
    };
    let project = project(TARGETS, &result(r#""time": [0, 2, 5],"#, true), "");
    project.approve();
    for (times, flag, status) in [
        (r#""time": [0, 2, 5.0009],"#, true, "passed"),
        (r#""time": [0, 2, 5.0011],"#, true, "changed"),
        ("", true, "changed"),
        (r#""time": [0, 2, 5],"#, false, "changed"),
    ] {
        project
            .write("joints.csv", result(times, flag))
            .expect(status);
    }
}

#[test]
fn a_known_failure_may_move_as_far_as_the_tolerance_explains() {
    // By default a joint may move by 0.001 deg or 0.01 mm.
    for (name, limit, [known, near, far]) in [
        (
            "position",
            "2",
            ["35,20,5,0,0", "35.009,20,5,0,0", "35.05,20,5,0,0"],
        ),
        (
            "tool_axis",
            "1",
            ["30,20,5,3,0", "30,20,5,3.0009,0", "30,20,5,3.01,0"],
        ),
        (
            "joint_limits",
            "true",
            ["30,20,5,120,0", "30,20,5,120.0009,0", "30,20,5,120.002,0"],
        ),
        (
            "joint_step",
            "5 deg",
            ["30,20,5,0,9", "30,20,5,0,9.0018", "30,20,5,0,9.003"],
        ),
        (
            "joint_speed",
            "1 deg/s",
            ["30,20,5,0,9", "30,20,5,0,9.0018", "30,20,5,0,9.003"],
        ),
    ] {
        let joints = |row| JOINTS.replace("30,20,5,0,0", row);
        let project = project(
            GCODE,
            &joints(known),
            &format!("checks: {{{name}: {limit}}}"),
        );
        let expected = format!("golden: false\nexpect_failure: {name}\nik:");
        project.edit(CASE, "ik:", &expected).approve();
        project.write("joints.csv", joints(near)).expect("passed");
        project.write("joints.csv", joints(far)).expect("changed");
    }
}

#[test]
fn a_known_swing_may_not_grow() {
    // The point of a 100 mm tool dips by 100 (1 - cos tilt) mm.
    let joints = |dip: f64| {
        let tilt = (1.0 - dip / 100.0).acos();
        let (x, z, degrees) = (100.0 * tilt.sin(), 100.0 - dip, tilt.to_degrees());
        format!("{x},0,{z},{degrees},0\n-{x},0,{z},-{degrees},0")
    };
    let project = project("0,0,0\n0,0,0", &joints(50.0), "checks: {midpoint: 1}");
    with_tool(&project)
        .edit(CASE, "ik:", "golden: false\nexpect_failure: midpoint\nik:")
        .approve();
    project.write("joints.csv", joints(50.02)).expect("passed");
    project.write("joints.csv", joints(50.1)).expect("changed");
}

#[test]
fn what_no_check_covers_is_listed() {
    for (targets, checks, what, is_open) in [
        (GCODE, "", "which way the tool points", true),
        (GCODE, "tool_axis: 1", "which way the tool points", false),
        (GCODE, "", "between waypoints", true),
        (GCODE, "midpoint: 1", "between waypoints", false),
        (GCODE, "joint_step: 9 deg", "the steps of sx, sy, sz,", true),
        (GCODE, "joint_speed: 100%", "no time or feed", false),
        (
            &GCODE.replace(" F600", "").replace("Z8", "Z8 F600"),
            "joint_speed: 100%",
            "1 step with no time",
            true,
        ),
        (GCODE, "", "A, B and C", false),
        (&GCODE.replace("X30", "X30 B9"), "", "A, B and C", true),
    ] {
        let case = project(targets, JOINTS, &format!("checks: {{{checks}}}")).expect("new");
        assert_eq!(leaves_open(&case, what), is_open, "{what}: {case:#}");
    }
}
