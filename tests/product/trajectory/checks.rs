//! Each check, against a formula or a real generator.

use super::*;

const RATES: [&str; 3] = ["joint_speed", "joint_acceleration", "joint_jerk"];

#[test]
fn ruckig_holds_its_own_limits_and_not_nine_tenths_of_them() {
    for name in ["ruckig_10ms.csv", "ruckig_16ms.csv"] {
        for columns in [4, 7, 10] {
            let cut = |line: &str| Vec::from_iter(line.split(',').take(columns)).join(",") + "\n";
            let checks = RATES.map(|it| format!("{it}: 100%")).join(", ");
            let project = project(
                String::from_iter(recorded(name).lines().map(cut)),
                &format!("limits: arm/joint_limits.yaml\nchecks: {{{checks}}}"),
            );
            project.expect("new");
            assert_eq!(
                failing(&project.edit(CASE, "100%", "90%").expect("failed")),
                RATES,
                "{name} {columns}"
            );
        }
    }
}

#[test]
fn the_motion_between_two_points_is_the_one_that_they_imply() {
    let checks = "checks: {joint_speed: 1.1 rad/s, tool_speed: 1 m/s}";
    for (plan, factor, status, named) in [
        (message(&[[0.0, 0.0], [1.0, 1.0]]), 1.0, "new", "straight"),
        (
            message(&[[0.0; 3], [1.0, 1.0, 0.0]]),
            1.5,
            "failed",
            "cubic",
        ),
        (
            message(&[[0.0; 4], [1.0, 1.0, 0.0, 0.0]]),
            1.875,
            "failed",
            "quintic",
        ),
    ] {
        let project = project(plan, checks);
        let case = project.expect(status);
        assert_value(&case, "joint_speed", f64::to_degrees(factor), 1e-6);
        assert_value(&case, "tool_speed", 700.0 * factor, 1e-6);
        assert_eq!(
            check(&case, "tool_speed")["status"],
            check(&case, "joint_speed")["status"]
        );
        assert_says(&check(&case, "timing")["message"], named);
        project
            .edit(CASE, "checks", "interpolation: straight\n  checks")
            .expect("new");
    }
    let bare = project(message(&[[0.0, 0.0], [1.0, 1.0]]), "interpolation: cubic");
    assert_says(&bare.expect("error")["message"], "state their velocities");
}

#[test]
fn an_overshoot_breaks_a_range_and_a_clearance_that_both_points_keep() {
    // Out at 1.6 rad/s and back in a second: 0.4 rad further than the points.
    let thrown = |from| message(&[[0.0, from, 1.6], [1.0, from, -1.6]]);
    let case = project(thrown(2.7), "").expect("failed");
    assert_value(&case, "joint_limits", 3.1f64.to_degrees(), 1e-6);
    assert_says(&case["warnings"], "not at rest");
    let keys = "srdf: arm/arm.srdf\nobstacles: [{name: post, sphere: 5, xyz: [600, 200, 350]}]\nchecks: {clearance: 0}";
    let project = project(thrown(0.0), keys);
    assert_eq!(failing(&project.expect("failed")), ["clearance"]);
    project
        .edit(CASE, "checks", "interpolation: straight\n  checks")
        .expect("new");
}

#[test]
fn the_least_gap_is_found_between_the_points_and_drawn() {
    // The forearm ends 700 mm out, 40 mm square.
    let keys = "srdf: arm/arm.srdf\nobstacles: [{name: post, cylinder: [5, 900], xyz: [720, 0, 450]}]\nchecks: {clearance: 10}";
    let project = project(message(&[[0.0, -1.0], [1.0, 0.7], [2.0, 1.0]]), keys);
    assert_value(
        &project.expect("new"),
        "clearance",
        715.0 - 700f64.hypot(20.0),
        0.01,
    );
    project.goldpath(&["run", "--html", "page.html"]);
    assert!(
        project
            .read("page.html")
            .contains(r#""capsules":[[0,"forearm"],[0,"post"]]"#)
    );
    let case = project
        .edit(CASE, "srdf: arm/arm.srdf", "")
        .expect("failed");
    assert_says(&check(&case, "clearance")["message"], "neighbours");
}

#[test]
fn a_reversal_needs_its_acceleration_whether_it_is_stated_or_not() {
    let rows = Vec::from_iter(
        (0..=10).map(|it| [f64::from(it) * 0.01, 0.05 - f64::from(it - 5).abs() * 0.01]),
    );
    let case = project(
        message(&rows),
        "checks: {joint_acceleration: {turn: 190 rad/s2}}",
    )
    .expect("failed");
    assert_value(&case, "joint_acceleration", 200f64.to_degrees(), 1e-3);
    assert!(leaves_open(&case, "no limit: shoulder, elbow"));
    assert_says(
        &project(message(&rows), "checks: {joint_acceleration: 100%}").expect("error")["message"],
        "a limit from `limits`",
    );
}

#[test]
fn times_must_rise_and_velocities_fit() {
    for (plan, says) in [
        (
            message(&[[0.0, 0.0], [1.0, 0.1], [1.0, 0.1], [2.0, 0.2]]),
            "does not rise",
        ),
        (
            message(&[[0.0, 0.0], [0.0, 0.1], [0.0, 0.2]]),
            "does not rise",
        ),
        (
            message(&[[0.0; 3], [1.0, 0.1, 1.9], [2.0, 0.2, 1.9], [3.0, 0.3, 0.0]]),
            "a velocity of 108.862 deg/s",
        ),
    ] {
        let case = project(plan, "checks: {joint_speed: 100%}").expect("failed");
        assert_eq!(failing(&case), ["timing"]);
        assert_says(&check(&case, "timing")["message"], says);
    }
    assert_says(
        &project("", "checks: {timing: false}").expect("error")["message"],
        "always runs",
    );
}

#[test]
fn the_ends_are_held_against_values_or_a_named_pose() {
    for (checks, status, says) in [
        (
            "starts_at: pick, ends_at: place",
            "new",
            "turn is at 51.566 deg",
        ),
        ("starts_at: place", "failed", "103.132 deg from"),
        ("ends_at: [0.9, -0.3, 1.21]", "failed", "elbow is at"),
        (
            "ends_at: {pose: place, elbow: 1.21, within: 0.02}",
            "new",
            "0.572958 deg from",
        ),
        (
            "ends_at: {turn: 0.9}",
            "new",
            "does not name: shoulder, elbow",
        ),
        ("ends_at: home", "error", "unknown pose"),
        ("ends_at: [0.9]", "error", "1 value for the joints"),
    ] {
        assert_says(
            &project(
                recorded("ruckig_16ms.csv"),
                &format!("srdf: arm/arm.srdf\nchecks: {{{checks}}}"),
            )
            .expect(status),
            says,
        );
    }
}

#[test]
fn moveits_limits_come_before_the_urdfs() {
    let project = project(
        message(&[[0.0, 0.0], [1.0, 2.5]]),
        "limits: limits.yaml\nchecks: {joint_speed: 100%}",
    );
    for (entry, status, says) in [
        (
            "has_acceleration_limits: false, max_acceleration: 0",
            "failed",
            "125% of its limit",
        ),
        (
            "has_velocity_limits: true, max_velocity: 2.5",
            "new",
            "100% of its limit",
        ),
        (
            "has_velocity_limits: false, max_velocity: 1",
            "new",
            "no limit: turn",
        ),
        (
            "max_velocity: 9, max_position: 2",
            "failed",
            "outside its limits of -171.887 to 114.592",
        ),
        (
            "has_velocity_limits: yes, max_velocity: !degrees  90",
            "failed",
            "159.15% of its limit",
        ),
        (
            "max_velocity: 9, has_jerk_limits: false, max_jerk: .nan",
            "new",
            "27.78% of its limit",
        ),
        ("max_velocty: 9", "error", "max_velocity"),
        ("has_jerk_limits: true", "error", "needs a `max_jerk`"),
        ("max_velocity: fast", "error", "not a number"),
    ] {
        let file = format!(
            "/**:\n  ros__parameters:\n    joint_limits:\n      turn: {{{entry}}}\n      finger: {{}}\n"
        );
        let case = project.write("limits.yaml", file).expect(status);
        assert_says(&case, says);
        assert_says(
            &case,
            if status == "error" {
                r#""line":4"#
            } else {
                "robot lacks: finger"
            },
        );
    }
}

#[test]
fn a_held_joint_that_coupling_moves_has_its_speed_checked() {
    let project = project(
        "time,shoulder\n0,0\n0.5,-0.5\n",
        "hold: {'*': 0}\nchecks: {joint_speed: 100%}",
    );
    let case = project
        .edit(
            CASE,
            "packages",
            "coupling: {elbow: {shoulder: -3}}, packages",
        )
        .expect("failed");
    assert_eq!(
        check(&case, "joint_speed")["places"],
        json!(["elbow point 2"])
    );
}

#[test]
fn the_tool_is_as_fast_as_the_curve_through_samples_but_not_as_their_rounding() {
    let halting =
        Vec::from_iter((0..9).map(|it| [f64::from(it) * 0.02, f64::from(it) * 0.02, 0.0]));
    let case = project(message(&halting), "checks: {tool_speed: 900 mm/s}").expect("failed");
    assert_value(&case, "tool_speed", 1.5 * 700.0, 1e-3);
    // Both ends of this step are in nearly one place.
    let wrapped = project(
        message(&[[0.0, -3.0], [0.04, 3.0]]),
        "checks: {tool_speed: 10 m/s}",
    );
    assert_value(
        &wrapped.expect("failed"),
        "tool_speed",
        6.0 * 700.0 / 0.04,
        1e-3,
    );
    let rows = (0..200).map(|it| {
        format!(
            "{:.3},{:.2},0,0\n",
            f64::from(it) * 0.004,
            f64::from(it) * 0.004 * 19.3
        )
    });
    let table = format!(
        "time,turn (deg),shoulder,elbow\n{}",
        String::from_iter(rows)
    );
    let project = project(table, "checks: {tool_speed: 237 mm/s}");
    project.expect("new");
    project.edit(CASE, "237", "230").expect("failed");
}

#[test]
fn a_jump_that_only_the_interpolation_makes_is_listed() {
    let trapezoid = message(&[
        [0.0; 3],
        [0.5, 0.25, 1.0],
        [2.0, 1.75, 1.0],
        [2.5, 2.0, 0.0],
    ]);
    let case = project(trapezoid, "checks: {joint_jerk: 5 rad/s3}").expect("new");
    assert!(leaves_open(&case, "where a cubic's acceleration jumps"));
}
