//! Which capsules are measured, and what is pinned of them.

use super::*;
use crate::project::leaves_open;

const CASE: &str = "cases/arm.yaml";

/// Balls of 10 mm, 100 mm apart.
const BALLS: &str = "<robot name='a'>
    <link name='base'><collision name='foot'><geometry><sphere radius='0.01'/></geometry></collision></link>
    <link name='arm'><collision name='shell'><origin xyz='0.1 0 0'/><geometry><sphere radius='0.01'/></geometry></collision></link>
    <joint name='q' type='continuous'><parent link='base'/><child link='arm'/></joint></robot>";

#[test]
fn a_capsule_replaces_only_its_namesake_on_its_own_link() {
    for (name, link, gap) in [
        ("shell", "arm", 289.0),
        ("cover", "arm", 80.0),
        ("shell", "base", 80.0),
    ] {
        let project = project(&format!(
            "models: {{a: {{urdf: a.urdf}}}}
            capsules: [{{name: {name}, link: {link}, center: [300, 0, 0], radius: 1}}]
            checks: {{clearance: 0}}"
        ));
        let case = project.write("a.urdf", BALLS).expect("new");
        assert_value(&case, "clearance", gap, 1e-9);
    }
}

#[test]
fn a_gap_may_be_just_its_limit() {
    for (limit, status) in [("80", "new"), ("80.000001", "failed")] {
        let keys = format!(
            "models: {{a: {{urdf: a.urdf}}}}\nchecks: {{clearance: {limit}, coverage: true}}"
        );
        project(&keys).write("a.urdf", BALLS).expect(status);
    }
}

#[test]
fn a_capsule_of_the_model_may_drift_within_the_tolerance() {
    let project = project("models: {a: {scene: {run: [cat, a.yaml]}}}");
    let capsule = "name: hand, capsules: [{center: [0, 0, 0], radius: 7}],";
    project.edit("a.yaml", "name: hand,", capsule).approve();
    project.edit("a.yaml", ": 7", ": 7.0009").expect("passed");
    project.edit("a.yaml", "7.0009", "7.0011").expect("changed");
}

#[test]
fn two_models_are_held_to_the_pose_in_which_they_differ_most() {
    let project = project(
        "models: {a: {scene: a.yaml}, b: {scene: a.yaml}}
        poses: {straight: {}, folded: {q2: 180}, half: {q2: 179}}
        capsules: [{name: post, link: base, center: [0, 0, 0], radius: 1, models: [a, b]}, \
        {name: low, link: hand, center: [0, 0, 0], radius: 1, models: a}, \
        {name: high, link: hand, center: [0, 0, 30], radius: 1, models: b}]
        checks: {clearance_agreement: 1, clearance: -5}",
    );
    let case = project.expect("failed");
    assert_value(&case, "clearance_agreement", 30.0, 1e-9);
    assert_value(&case, "clearance", -2.0, 1e-9);
}

#[test]
fn the_sweep_reports_the_nearest_of_its_motions() {
    let project = project(&POST.replace("{command:", "{far: {q1: -170}, command:"));
    assert_value(&project.expect("new"), "swept_clearance", 10.0, 0.001);
}

#[test]
fn a_known_collision_names_its_pair() {
    let project = project("models: {a: {urdf: a.urdf}}\nchecks: {clearance: 90}");
    project
        .write("a.urdf", BALLS)
        .edit(CASE, "assembly:", "expect_failure: clearance\nassembly:")
        .approve();
    let snapshot = project.read("snapshots/arm.snap");
    assert!(
        snapshot.contains("clearance: 80 mm; in foot – shell"),
        "{snapshot}"
    );
}

#[test]
fn a_link_is_excluded_by_either_of_its_names_and_then_listed() {
    for name in ["hand", "paw"] {
        let project = project(&format!(
            "models: {{a: {{scene: a.yaml, names: {{hand: paw}}}}}}
            capsules: [{{name: ball, link: paw, center: [0, 0, 0], radius: 1}}, {{name: post, link: base, center: [2000, 0, 0], radius: 1}}, {{name: cap, link: fore, center: [0, 0, 0], radius: 1}}]
            exclude: [[{name}, base]]
            checks: {{clearance: 0}}"
        ));
        let case = project.expect("new");
        assert!(
            leaves_open(&case, "not checked at all: ball – post"),
            "{case:#}"
        );
    }
}

#[test]
fn a_known_gap_may_move_by_a_few_tolerances() {
    // 0.001 mm for each end of each gap, and for a sweep its precision of 0.001 mm.
    for (check, limit, [near, far]) in [
        ("clearance", 5000, ["7.0019", "7.0021"]),
        ("swept_clearance", 5000, ["7.0029", "7.0051"]),
        ("clearance_agreement", 1, ["7.0039", "7.0041"]),
    ] {
        let project = project(&format!(
            "models: {{a: {{scene: {{run: [cat, a.yaml]}}}}, b: {{scene: b.yaml}}}}
            poses: {{p: {{}}, q: {{q1: 10}}}}
            motions: in_order
            capsules: [{{link: base, center: [1999, 0, 30], radius: 1, models: [a, b]}}]
            checks: {{{check}: {limit}}}"
        ));
        let with_ball = |file, radius: &str| {
            let ball = format!("name: hand, capsules: [{{center: [0, 0, 0], radius: {radius}}}],");
            project.write(file, scene("", "").replace("name: hand,", &ball))
        };
        let known = format!("golden: false\nexpect_failure: {check}\nassembly:");
        with_ball("b.yaml", "2");
        with_ball("a.yaml", "7")
            .edit(CASE, "assembly:", &known)
            .approve();
        with_ball("a.yaml", near).expect("passed");
        with_ball("a.yaml", far).expect("changed");
    }
}
