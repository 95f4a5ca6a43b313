//! Every pose, motion and variant counts, not only the first.

use super::*;
use crate::project::leaves_open;

const CASE: &str = "cases/arm.yaml";

#[test]
fn a_rule_is_judged_by_its_worst_pose() {
    for (values, status, slack) in [
        ([30, 0, 5], "failed", -20.0),
        ([0, 30, 5], "failed", -20.0),
        ([0, 12, 30], "failed", -20.0),
        ([0, 8, 5], "new", 2.0),
    ] {
        let [a, b, c] = values;
        let project = project(&format!(
            "models: {{a: {{scene: a.yaml}}}}
            poses: {{a: {{q2: {a}}}, b: {{q2: {b}}}, c: {{q2: {c}}}}}
            rules: [{{name: loose, holds: q2 < 50}}, {{name: tight, holds: q2 < 10}}]"
        ));
        assert_value(&project.expect(status), "rules", slack, 1e-9);
    }
}

#[test]
fn a_rule_is_judged_by_its_worst_motion() {
    let project = project(
        "models: {a: {scene: a.yaml}}
        poses: {a: {q2: 40}, b: {q2: 20}, c: {q2: -20}}
        motions: in_order
        rules: [{name: r, holds: 'any(q2 > 5, q2 < -5)'}]",
    );
    assert_value(&project.expect("failed"), "rules", -5.0, 1e-3);
}

#[test]
fn a_rule_sees_a_follower_and_is_listed_where_its_joint_is_absent() {
    let project = project(
        "models: {a: {urdf: '{variant}.urdf'}}
        variants: {short: [], long: []}
        poses: {p: {q1: 20}}
        rules: [{name: r, holds: q2 < 10}]",
    );
    let joint = |name, parent, more| {
        let links = format!("<parent link='{parent}'/><child link='{name}'/>");
        format!("<link name='{name}'/><joint name='{name}' type='continuous'>{links}{more}</joint>")
    };
    let robot = |joints: &str| format!("<robot><link name='base'/>{joints}</robot>");
    let (leader, follower) = (
        joint("q1", "base", ""),
        joint("q2", "q1", "<mimic joint='q1' multiplier='2'/>"),
    );
    project
        .write("short.urdf", robot(&leader))
        .write("long.urdf", robot(&(leader + &follower)));
    let case = project.expect("failed");
    assert_value(&case, "rules", 10.0 - 2.0 * 20.0, 1e-9);
    assert!(leaves_open(&case, "one of its joints is absent (in short)"));
    assert!(leaves_open(
        &case,
        "`rules` had nothing to measure in short"
    ));
}

#[test]
fn random_poses_keep_to_their_range_and_differ() {
    let project = project(
        "models: {a: {scene: a.yaml}}
        poses: {random: {seed: 1, count: 200, range: [10, 20]}}
        rules: [{name: r, holds: 'all(q1 > 10, q1 < 20)'}]",
    );
    // Of 200 draws, one is within 0.5 of an end but for a chance of 0.9^200.
    assert_value(&project.expect("new"), "rules", 0.25, 0.25);
}

#[test]
fn tables_alone_take_their_joints_from_the_poses() {
    for poses in ["{p: {rail: 0, q: 30}, r: {rail: 0.3 m, q: 0}}", "log.csv"] {
        let limit = if poses == "log.csv" {
            "rail < 100"
        } else {
            "rail < 100 mm"
        };
        let project = project(&format!(
            "models: {{a: {{poses: a.csv}}}}
            poses: {poses}
            rules: [{{name: r, holds: 'all({limit}, q < 40)'}}]"
        ));
        project
            .write("a.csv", "link,x,y,z\nhand,0,0,0\nhand,1,0,0\n")
            .write("log.csv", "time,rail,q\n0,0,30\n1,300,0\n");
        assert_value(&project.expect("failed"), "rules", -200.0, 1e-9);
    }
}

#[test]
fn a_variant_takes_its_own_rows_of_a_table() {
    let project = project(
        "models: {a: {scene: a.yaml}, b: {poses: {file: b.csv, columns: {variant: build}}}}
        variants: {good: [], bad: []}
        checks: {frame_position: 1}",
    );
    project.write(
        "b.csv",
        "build,link,x,y,z\ngood,hand,2000,0,0\nbad,hand,2007,0,0\n",
    );
    let ran = project.goldpath(&["run"]);
    ran.exits(1).matches_transcript();
    project
        .edit(CASE, "variant: build", "varaint: build")
        .expect("error");
}

#[test]
fn models_that_share_too_little_are_not_compared() {
    let project =
        project("models: {a: {scene: a.yaml}, b: {poses: b.csv}}\nchecks: {frame_position: 1}");
    let strangers = "upper,0,0,0\nu,0,0,0\nv,0,0,0\nw,0,0,0";
    for (rows, cause) in [
        ("base,0,0,0", "no moving link"),
        (strangers, "not compared"),
    ] {
        project
            .write("b.csv", format!("link,x,y,z\n{rows}"))
            .goldpath(&["run"])
            .exits(2)
            .says(cause);
    }
    project
        .write("b.csv", "link,x,y,z\nhand,2000,0,0")
        .edit(CASE, "frame_position", "frame_orientation")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_tool_is_a_frame_and_carries_capsules() {
    let project = project(
        "models: {a: {scene: a.yaml, tool: {xyz: [100, 0, 0]}}, b: {poses: b.csv}}
        capsules: [{link: tool, center: [0, 0, 0], radius: 1}, {link: base, center: [0, 0, 0], radius: 2}]
        checks: {frame_position: 1, clearance: 0}",
    );
    let case = project
        .write("b.csv", "link,x,y,z\nhand,2000,0,0\ntool,2103,0,0")
        .expect("failed");
    assert_value(&case, "frame_position", 3.0, 1e-9);
    assert_value(&case, "clearance", 2097.0, 1e-9);
}

#[test]
fn a_known_failure_may_move_by_twice_the_tolerance() {
    // The tolerance is 0.001 mm and 0.001 deg by default.
    for (name, pose) in [
        ("frame_position", "SIZE,0,0,0"),
        ("frame_orientation", "0,SIZE,0,0"),
    ] {
        let project = project(&format!(
            "models: {{a: {{scene: a.yaml}}, b: {{poses: b.csv}}}}\nchecks: {{{name}: 1}}"
        ));
        let table = format!("link,x,y,z,roll,pitch,yaw\nhand,2000,0,{pose}");
        let moved = |size| project.write("b.csv", table.replace("SIZE", size));
        let expected = format!("golden: false\nexpect_failure: {name}\nassembly:");
        moved("5").edit(CASE, "assembly:", &expected).approve();
        moved("5.0019").expect("passed");
        moved("5.0021").expect("changed");
    }
}

#[test]
fn a_misspelt_column_is_found_in_any_variant() {
    let project = project(
        "models: {a: {scene: '{variant}.yaml'}}
        variants: {a: [], b: []}
        poses: log.csv",
    );
    project.write("b.yaml", scene("", "").replace("q2", "elbow"));
    for (column, status) in [("elbow", "new"), ("elbwo", "error")] {
        project
            .write("log.csv", format!("q1,q2,{column}\n5,30,30\n"))
            .expect(status);
    }
}
