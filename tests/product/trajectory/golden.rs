//! What counts as the same motion.

use super::*;

#[test]
fn other_samples_of_the_approved_motion_pass() {
    let project = project(recorded("ruckig_10ms.csv"), "");
    project
        .approve()
        .write(PLAN, recorded("ruckig_16ms.csv"))
        .expect("passed");
    let bumped = recorded("ruckig_16ms.csv").replace("\n1.600,", "\n1.6001,");
    assert_says(
        &project.write(PLAN, bumped).expect("changed")["message"],
        "turn moved by up to 0.0068",
    );
}

#[test]
fn another_path_speed_start_or_curve_is_a_change_of_its_true_size() {
    let project = project(message(&[[0.0, 0.0], [2.0, 1.0]]), "");
    project
        .approve()
        .write(PLAN, message(&[[0.0, 0.0], [0.5, 0.25], [2.0, 1.0]]))
        .expect("passed");
    for (plan, says) in [
        (
            message(&[[0.0, 0.0], [1.0, 0.6], [2.0, 1.0]]),
            "turn moved by up to 5.72958 deg at 1 s",
        ),
        (
            message(&[[0.0, 0.0], [1.0, 1.0]]),
            "it ends at 1 s, not at 2 s; turn moved by up to 28.6479 deg",
        ),
        (
            message(&[[0.0, 0.0], [2.0, 1.0], [3.0, 1.0]]),
            "it ends at 3 s, not at 2 s",
        ),
        (message(&[[0.5, 0.25], [2.0, 1.0]]), "it starts at 0.5 s"),
        (
            message(&[[0.0; 3], [2.0, 1.0, 0.0]]),
            "turn moved by up to 5.",
        ),
    ] {
        assert_says(&project.write(PLAN, plan).expect("changed"), says);
    }
}

#[test]
fn a_known_failure_of_timing_is_still_compared() {
    let project = project(message(&[[0.0, 0.0], [0.0, 1.0]]), "");
    project
        .edit(CASE, "units", "expect_failure: [timing]\nunits")
        .approve();
    assert_says(
        &project
            .write(PLAN, message(&[[0.0, 0.0], [0.0, 1.1]]))
            .expect("changed")["message"],
        "5.72958 deg at point 2",
    );
}

#[test]
fn a_velocity_that_bends_the_curve_is_a_change_between_samples_too() {
    let plan =
        |first: f64, second| message(&[[0.0, 0.0, first], [second, 0.0, 0.0], [second, 0.0, 0.0]]);
    for second in [0.02, 2.0] {
        let project = project(plan(0.0, second), "");
        project
            .edit(CASE, "units", "expect_failure: [timing]\nunits")
            .approve();
        assert_says(
            &project.write(PLAN, plan(1.0, second)).expect("changed")["message"],
            "turn moved by up to",
        );
    }
}
