//! One motion as ROS and people write it, and names that do not fit.

use super::*;

const ROS_2: &str = "header:\n  stamp:\n    sec: 7\n    nanosec: 0\n  frame_id: ''\njoint_names:\n- elbow\n- turn\n- shoulder\npoints:
- positions:\n  - 0.0\n  - 0.0\n  - 0.0\n  velocities:\n  - 0.0\n  - 0.0\n  - 0.0\n  accelerations: []\n  effort: []
  time_from_start:\n    sec: 0\n    nanosec: 0
- positions:\n  - 1.0e-05\n  - 1.0\n  - 0.0\n  velocities:\n  - 0.0\n  - 0.0\n  - 0.0\n  accelerations: []\n  effort: []
  time_from_start:\n    sec: 1\n    nanosec: 500000000\n---\n";
const ROS_1: &str = "goal: \n  trajectory: \n    joint_names: [elbow, turn, shoulder]\n    points: \n      - 
        positions: [0.0, 0.0, 0.0]\n        velocities: [0.0, 0.0, 0.0]\n        time_from_start: \n          secs: 0\n          nsecs:         0\n      - 
        positions: [0.0, 1.0, 0.0]\n        velocities: [0.0, 0.0, 0.0]\n        time_from_start: \n          secs: 1\n          nsecs: 500000000\n---\n";
const CHECKS: &str = "checks: {joint_speed: 100%}";

#[test]
fn every_spelling_gives_the_same_speed_whatever_the_cases_units() {
    let table = "t,turn (rad),shoulder,elbow,turn_vel,vel_shoulder,elbow_velocity (deg/s)\n0,0,0,0,0,0,0\n1.5,1,0,0,0,0,0\n";
    let crlf = format!("\u{feff}{}", ROS_2.replace('\n', "\r\n"));
    for plan in [
        ROS_2,
        ROS_1,
        &crlf,
        &message(&[[0.0; 3], [1.5, 1.0, 0.0]])
            .replace("time_from_start", "timeFromStart")
            .replace("nanosec", "nsec"),
        &ROS_2.repeat(2),
        &message(&[[0.0; 3], [1.5, 1.0, 0.0]]),
        table,
    ] {
        let case = project(plan, CHECKS)
            .edit(CASE, "angle: rad", "angle: deg")
            .expect("new");
        assert_value(&case, "joint_speed", 1f64.to_degrees(), 1e-6);
    }
}

#[test]
fn what_would_be_misread_is_refused() {
    for (plan, cause) in [
        (
            ROS_2.replace("- turn", "- turn_joint"),
            "unknown joint `turn_joint`",
        ),
        (ROS_2.replace("- turn", "- elbow"), "could both be `elbow`"),
        (ROS_2.replace("---", "- '...'\n---"), "--full-length"),
        (
            format!("{ROS_2}{}", ROS_2.replace("1.0\n", "2.0\n")),
            "2 different messages",
        ),
        (
            ROS_1.replacen("velocities: [0.0, 0.0, 0.0]", "velocities: []", 1),
            "at every point",
        ),
        (
            ROS_1.replace("velocities: [0.0, 0.0, 0.0]", "velocities: [0.0, 0.0]"),
            "none for `shoulder`",
        ),
        (message(&[[0.0, 0.0]]), "two points or more"),
        (
            ROS_1.replace("velocities: [", "velocities: [0.0, "),
            "more velocities than positions",
        ),
        (
            "time,turn,shoulder,elbow\n1.7e12,0,0,0\n1.8e12,0,0,0\n".to_owned(),
            "not in seconds",
        ),
        (
            "time,q1,q2,q3\n0,0,0,0\n1,1,0,0\n".to_owned(),
            "by name alone",
        ),
        (
            "turn,shoulder,elbow\n0,0,0\n1,0,0\n".to_owned(),
            "no column `time`",
        ),
    ] {
        assert_says(&project(plan, CHECKS).expect("error"), cause);
    }
}

#[test]
fn a_joint_that_is_left_out_stands_where_the_case_holds_it() {
    let project = project(
        "time,turn,elbow,load\n0,0,0,5\n1,1,0,5\n",
        "checks: {tool_speed: 1 m/s}",
    );
    assert_says(&project.expect("error"), "hold: {shoulder: 0}");
    let case = project
        .edit(CASE, "checks", "hold: {shoulder: -1}\n  checks")
        .expect("new");
    assert_value(&case, "tool_speed", 700.0 * 1f64.cos(), 1e-6);
    assert_says(&case["warnings"], "not read: load");
    assert_eq!(
        failing(
            &project
                .edit(CASE, "shoulder: -1", "'*': 1")
                .expect("failed")
        ),
        ["joint_limits"]
    );
    assert_says(
        &project.edit(CASE, "'*'", "turn").expect("error")["message"],
        "the output moves it",
    );
}

#[test]
fn a_mimic_joint_must_be_where_its_leader_puts_it() {
    let project = project(message(&[[0.0, 0.0], [1.0, 1.0]]), "");
    project
        .edit(
            "arm/arm.urdf",
            "<limit lower=\"-0.5\"",
            "<mimic joint=\"shoulder\"/><limit lower=\"-0.5\"",
        )
        .expect("new");
    assert_says(
        &project
            .edit("arm/arm.urdf", "joint=\"shoulder\"", "joint=\"turn\"")
            .expect("error")["message"],
        "puts it at 57.2958 deg",
    );
}
