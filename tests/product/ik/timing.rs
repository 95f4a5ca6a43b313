//! How long each step takes, as `joint_speed` sees it.

use super::*;

/// `spin` turns by 90 deg in the second step.
const TURN: &str = "0,0,0,0,0\n10,0,0,0,0\n40,40,0,0,90";
const SLOW: &str = "checks: {joint_speed: {spin: 1 deg/s}}";

#[test]
fn a_feed_in_a_table_is_in_mm_a_minute_unless_it_has_a_unit() {
    // The second step is 50 mm long, and so takes 5 s.
    for (header, feed) in [("feed", 600), ("feed (mm/s)", 10)] {
        let targets = format!("x,y,z,{header}\n0,0,0,1\n10,0,0,1\n40,40,0,{feed}");
        fails(
            &project(&targets, TURN, SLOW),
            "joint_speed",
            18.0,
            "waypoint 3, line 4",
        );
    }
}

#[test]
fn a_feed_in_a_table_takes_the_cases_unit_of_speed() {
    // 50 mm at 10 mm/s take 5 s, and not the 5 min that would pass.
    let project = project("x,y,z,feed\n0,0,0,1\n10,0,0,1\n40,40,0,10", TURN, SLOW);
    project.edit(CASE, "length: mm", "length: mm, speed: mm/s");
    fails(&project, "joint_speed", 18.0, "waypoint 3, line 4");
}

#[test]
fn a_move_that_is_cut_shares_its_time_and_one_that_is_left_out_passes_it_on() {
    let gcode = "G21\nG90\nM83\nG1 X10 E1 F600\nG1 X30\nG1 X40 E1\n";
    for (keys, joints, speed, at) in [
        (
            "only: deposit",
            "10,0,0,0,0\n40,0,0,0,90",
            30.0,
            "waypoint 2, line 6",
        ),
        (
            "max_step: 10",
            "10,0,0,0,0\n20,0,0,0,90\n30,0,0,0,90\n40,0,0,0,90",
            90.0,
            "waypoint 2, line 5",
        ),
    ] {
        let project = project(gcode, joints, SLOW);
        let refined = format!("targets: {{file: targets, {keys}}}");
        fails(
            project.edit(CASE, "targets: targets", &refined),
            "joint_speed",
            speed,
            at,
        );
    }
}

#[test]
fn in_no_time_a_joint_may_only_stand_still() {
    let targets = "x,y,z,time\n0,0,0,0\n0,0,0,1\n0,0,0,1";
    for (spin, status) in [("0", "new"), ("0.00005", "new"), ("0.001", "failed")] {
        let joints = format!("0,0,0,0,0\n0,0,0,0,0\n0,0,0,0,{spin}");
        project(targets, &joints, "checks: {joint_speed: 100%}").expect(status);
    }
}

#[test]
fn a_speed_limit_must_name_a_joint_and_be_above_zero() {
    for limit in ["{spni: 1 deg/s}", "0%", "-50%"] {
        project(GCODE, JOINTS, &format!("checks: {{joint_speed: {limit}}}")).expect("error");
    }
}

#[test]
fn a_solver_gets_the_time_from_the_start() {
    let project = project("x,y,z,time\n10,20,5,7\n30,20,5,9\n30,60,8,12", JOINTS, "");
    let solver = r#"{run: [sh, -c, 'cp "$0" given.csv; cat joints.csv', "{targets}"]}"#;
    project
        .edit(CASE, "joints.csv", solver)
        .edit(CASE, "angle: deg", "angle: deg, time: ms")
        .expect("new");
    let given = project.read("given.csv");
    let time = |line: &str| line.rsplit(',').next()?.parse::<f64>().ok();
    let times: Vec<_> = given.lines().filter_map(time).map(f64::round).collect();
    assert_eq!(times, [0.0, 2.0, 5.0], "{given}");
}
