//! The same checks as keys of an `ik` case.

use super::*;

/// The tool goes round at 700 mm, through these angles.
fn solver(plan: String, angles: [f64; 3], keys: &str) -> Project {
    let project = project(plan, &format!("targets: targets.csv\n{keys}"));
    let rows = angles.map(|it| format!("{},{},350\n", 700.0 * it.cos(), 700.0 * it.sin()));
    project
        .write("targets.csv", format!("x,y,z\n{}", rows.concat()))
        .edit(CASE, "trajectory:", "ik:");
    project
}

#[test]
fn stated_velocities_get_a_warning_and_under_timing_a_failure() {
    let plan = message(&[[0.0; 3], [1.0, 0.1, 5.0], [2.0, 0.2, 0.0]]);
    let project = solver(plan, [0.0, 0.1, 0.2], "checks: {joint_speed: 100%}");
    assert_says(
        &project.expect("new")["warnings"],
        "a velocity of 286.479 deg/s for turn",
    );
    assert_eq!(
        failing(
            &project
                .edit(CASE, "100%", "100%, timing: true")
                .expect("failed")
        ),
        ["timing", "joint_speed"]
    );
}

#[test]
fn acceleration_and_clearance_are_judged_between_the_waypoints() {
    let keys = "limits: arm/joint_limits.yaml\nsrdf: arm/arm.srdf\nobstacles: [{name: post, sphere: 5, xyz: [600, 0, 350]}]
        checks: {joint_acceleration: 100%, clearance: 0}";
    let project = solver(
        message(&[[0.0, -0.5], [0.5, 0.5], [1.0, -0.5]]),
        [-0.5, 0.5, -0.5],
        keys,
    );
    let case = project.expect("failed");
    assert_eq!(failing(&case), ["joint_acceleration", "clearance"]);
    assert_value(&case, "joint_acceleration", 8f64.to_degrees(), 1e-6);
}

#[test]
fn stated_velocities_are_part_of_the_golden_where_a_check_reads_them() {
    let plan = |velocity| message(&[[0.0; 3], [1.0, 0.1, velocity], [2.0, 0.2, 0.0]]);
    for (checks, status) in [("checks: {timing: true}", "changed"), ("", "passed")] {
        solver(plan(0.1), [0.0, 0.1, 0.2], checks)
            .approve()
            .write(PLAN, plan(0.15))
            .expect(status);
    }
}

#[test]
fn a_ros_message_in_yaml_is_a_table() {
    let points = [0, 1, 2].map(|it| {
        format!("- positions: [0.{it}, 0, 0]\n  time_from_start: {{sec: {it}, nanosec: 0}}\n")
    });
    let project = solver(
        format!(
            "joint_names: [turn, shoulder, elbow]\npoints:\n{}",
            points.concat()
        ),
        [0.0, 0.1, 0.2],
        "checks: {joint_speed: 100%}",
    );
    assert_value(
        &project.expect("new"),
        "joint_speed",
        0.1f64.to_degrees(),
        1e-9,
    );
}

#[test]
fn a_move_in_json_is_named_by_its_row() {
    let angles = [-0.5, 0.5, -0.5_f64];
    let moves =
        angles.map(|it| json!({"x": 700.0 * it.cos(), "y": 700.0 * it.sin(), "z": 350, "weld": 1}));
    let plan = message(&[[0.0, -0.5], [0.5, 0.5], [1.0, -0.5]]);
    let keys = "limits: arm/joint_limits.yaml\nchecks: {joint_acceleration: 100%}";
    let targets = "{file: moves.json, deposition: {column: weld}}";
    let case = solver(plan, angles, keys)
        .write("moves.json", json!(moves).to_string())
        .edit(CASE, "targets.csv", targets)
        .expect("failed");
    assert_says(check(&case, "joint_acceleration"), "(waypoint 2, row 2)");
}
