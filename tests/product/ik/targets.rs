//! Ways to write targets and joints, and the edges of the checks on them.

use super::*;

#[test]
fn the_direction_comes_from_bare_columns_or_from_an_orientation() {
    let case = |targets| project(targets, "1,2,3,0,0", "checks: {tool_axis: 1}");
    let at = |line| format!("waypoint 1, line {line}");
    fails(&case("1,2,3,1,0,0"), "tool_axis", 90.0, &at(1));
    fails(
        &case("x,y,z,roll,pitch,yaw\n1,2,3,180,30,0"),
        "tool_axis",
        30.0,
        &at(2),
    );
    for (targets, cause) in [
        ("1,2,3,180,0,0", "not a unit normal"),
        ("1,2,3,0,0,0.5", "not a unit normal"),
        ("1,2,3,4", "`x`"),
        ("u,v,w\n1,2,3", "`x`"),
    ] {
        case(targets).goldpath(&["run"]).exits(2).says(cause);
    }
}

#[test]
fn g_code_may_number_its_lines() {
    project("N10 G21\nN20 G90\nN30 G1 X1 Y2 Z3 F60", "1,2,3,0,0", "").expect("new");
}

#[test]
fn a_log_may_not_reorder_its_joints() {
    let row =
        |names| format!(r#"{{"name": [{names},"sz","tilt","spin"], "position": [1,1,3,0,0]}}"#);
    let log = |second| format!("[{}, {}]", row(r#""sx","sy""#), row(second));
    project("1,1,3\n1,1,3", &log(r#""sx","sy""#), "").expect("new");
    project("1,1,3\n1,1,3", &log(r#""sy","sx""#), "")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_joint_is_held_against_the_limit_that_it_is_past() {
    for tilt in [-120.0, 120.0] {
        let case = project("0,0,0", &format!("0,0,0,{tilt},0"), "").expect("failed");
        let limit = check(&case, "joint_limits")["limit"].as_f64().unwrap();
        assert!((limit - 2f64.to_degrees().copysign(tilt)).abs() < 1e-9);
    }
}

#[test]
fn a_step_may_reach_its_limit_and_no_more() {
    for (spin, status) in [("3", "new"), ("3.0001", "failed")] {
        let joints = format!("0,0,0,0,0\n0,0,0,0,{spin}");
        project("0,0,0\n0,0,0", &joints, "checks: {joint_step: 3 deg}").expect(status);
    }
}

#[test]
fn an_arm_of_seven_joints_is_singular_when_stretched() {
    let project = project(
        "0,0,0",
        "0,50,30,70,10,60,0",
        "checks: {position: 9 m, singularity: 5}",
    );
    // A ball joint at the shoulder and at the wrist, and an elbow.
    let table = "{d: 340, alpha: -90}, {alpha: 90}, {d: 400, alpha: 90}, {alpha: -90}, \
                     {d: 400, alpha: -90}, {alpha: 90}, {d: 126}";
    let robot = format!("dh: {{convention: standard, joints: [{table}]}}");
    project.edit(CASE, "urdf: gantry.urdf, tip: spin", &robot);
    project.expect("new");
    // With the elbow straight, no joint moves the wrist away from the shoulder.
    let mut row = "0,50,30,70,10,60,0";
    for stretched in [
        "0,50,30,0.5,10,60,0",
        "0,50,30,0,10,60,0",
        "20,35,-40,0,75,-50,5",
        "-60,80,10,0,-25,45,30",
        "15,-65,55,0,40,70,-20",
    ] {
        project
            .edit("joints.csv", row, stretched)
            .goldpath(&["run"])
            .exits(1)
            .says("deg from a singularity");
        row = stretched;
    }
}
