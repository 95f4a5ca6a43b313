use crate::project::{Project, bundled, check, leaves_open};
use crate::testing::{corpus, program};

const CASE: &str = "cases/arm.yaml";
const FORMULA: &str = r#"formula: {x: "cos(q1) + cos(q1+q2) + 0.5*cos(q1+q2+q3)", y: "sin(q1) + sin(q1+q2) + 0.5*sin(q1+q2+q3)", z: 0}"#;
const DRAWS: &str = "{random: {seed: 20260430, count: 5}}";

fn planar(joints: &str, against: &str, more: &str) -> Project {
    let project = Project::new();
    project.copy(bundled("fixtures/robots/planar_3link.urdf"), "arm.urdf");
    project.copy(
        bundled("fixtures/robots/planar_3link_samples.csv"),
        "samples.csv",
    );
    let case = format!(
        "units: {{length: m, angle: rad}}\nfk:\n  robot: {{urdf: arm.urdf, tool: {{xyz: [0.5, 0, 0]}}}}\n  \
         joints: {joints}\n  against: {{{against}}}\n  {more}\n"
    );
    project.write(CASE, case);
    project
}

#[test]
fn each_route_can_fail_alone() {
    let against = format!(
        "{FORMULA}, poses: samples.csv, robot: {{urdf: other.urdf, tool: {{xyz: [500 mm, 0, 0]}}}}"
    );
    for (file, old, new, route) in [
        (CASE, "z: 0", "z: 0.002", "`against.formula`"),
        ("samples.csv", ",0.0\n", ",0.002\n", "`against.poses`"),
        ("other.urdf", "1.0 0 0", "1.0 0 0.001", "`against.robot`"),
    ] {
        let project = planar(DRAWS, &against, "checks: {position: 1e-10 m}");
        project
            .write("other.urdf", project.read("arm.urdf"))
            .expect("new");
        let case = project.edit(file, old, new).expect("failed");
        let position = check(&case, "position");
        assert!((position["value"].as_f64().unwrap() - 2.0).abs() < 1e-9);
        let message = position["message"].as_str().unwrap();
        assert!(
            message.contains(route)
                && message.contains("2 mm, in Z")
                && message.contains("constant offset"),
            "{message}"
        );
    }
}

#[test]
fn a_tiny_turn_is_measured() {
    let against = FORMULA.replace("z: 0", "z: 0, rpy: [0, 0, q1+q2+q3 + 1e-10]");
    let case = planar(DRAWS, &against, "checks: {orientation: 1e-11 rad}").expect("failed");
    let found = check(&case, "orientation")["value"]
        .as_f64()
        .unwrap()
        .to_radians();
    assert!((found - 1e-10).abs() < 1e-14, "{found}");
}

#[test]
fn the_table_without_offsets_is_far_off_at_zero() {
    let project = Project::new();
    project.copy(bundled("cases/fk/irb6700_without_offsets.yaml"), CASE);
    project.copy(
        bundled("fixtures/robots/irb6700.urdf"),
        "fixtures/robots/irb6700.urdf",
    );
    let found = check(&project.expect("new"), "position")["value"]
        .as_f64()
        .unwrap();
    assert!((found - f64::hypot(1662.5 - 1645.0, 2105.0 + 562.5)).abs() < 1e-9);
}

#[test]
fn dh_offsets_slides_and_coupling_follow_their_formula() {
    let project = Project::new();
    project.write(CASE, r#"
units: {length: mm, angle: deg}
fk:
  robot:
    dh:
      convention: modified
      joints:
        - {name: shoulder, d: 100, offset: 90, limits: [-80, 80]}
        - {name: elbow, a: 300}
        - {name: quill, type: prismatic, a: 200, alpha: 180, offset: 20}
    coupling: {elbow: {shoulder: -1}}
  joints: [[10, 20, 30], {elbow: -1 rad, quill: 0.1 m}]
  against:
    formula: {x: "-300*sin(q1) - 200*sin(q2)", y: "300*cos(q1) + 0.2 m*cos(elbow)", z: 80 - quill, rpy: [pi, 0, q2 + 90 deg]}
  checks: {position: 1e-9, orientation: 1e-9}
"#);
    project.expect("new");
}

#[test]
fn noise_is_no_change_but_a_drift_is() {
    let project = planar(
        "samples.csv",
        "poses: samples.csv",
        "checks: {position: 1 mm}",
    );
    project.approve();
    project
        .edit("samples.csv", ",0.0\n", ",1e-12\n")
        .expect("passed");
    let case = project
        .edit("samples.csv", ",1e-12\n", ",1e-5\n")
        .expect("changed");
    assert!(
        case["message"]
            .as_str()
            .unwrap()
            .contains("5 of 5 poses moved, by up to 0.01 mm"),
        "{case}"
    );
}

#[test]
fn a_users_program_gets_the_joints_in_its_own_units() {
    let Some(_) = program("python3") else { return };
    let project = planar(
        DRAWS,
        r#"poses: {run: [python3, fk.py, "{joints}"], units: {angle: deg, length: mm}}"#,
        "",
    );
    project.write(
        "fk.py",
        r#"
import csv, math, sys
print("x,y,z")
for row in csv.DictReader(open(sys.argv[1])):
    x = y = angle = 0
    for name, length in [("joint_1", 1000), ("joint_2", 1000), ("joint_3", 500)]:
        angle += math.radians(float(row[name]))
        x, y = x + length * math.cos(angle), y + length * math.sin(angle)
    print(x, y, 0, sep=",")
"#,
    );
    project.approve();
    project
        .edit("fk.py", "math.radians", "")
        .goldpath(&["run"])
        .exits(1)
        .matches_transcript();
}

#[test]
fn what_cannot_be_judged_is_an_error() {
    for (joints, against, more, cause) in [
        ("[]", FORMULA, "", "no rows"),
        (
            "[[1, 2]]",
            FORMULA,
            "",
            "2 values, but the robot has 3 joints",
        ),
        ("[{joint1: 1}]", FORMULA, "", "did you mean `joint_1`"),
        (
            "{random: {seed: 1, count: 0}}",
            FORMULA,
            "",
            "`count` must be",
        ),
        (DRAWS, "", "", "nothing to compare"),
        (
            DRAWS,
            "formula: {x: sqrt(-9 + q1), y: 0, z: 0}",
            "",
            "gives NaN",
        ),
        (DRAWS, "formula: {x: q4, y: 0, z: 0}", "", "arm.yaml:5"),
        (
            DRAWS,
            FORMULA,
            "checks: {orientation: 1 deg}",
            "measured nothing",
        ),
        (
            "[[0, 0, 0]]",
            "poses: samples.csv",
            "",
            "5 rows for 1 configuration",
        ),
        (
            DRAWS,
            "robot: {builtin: abb-irb6700-200-260}",
            "",
            "not have the same joints",
        ),
        (
            DRAWS,
            "robot: {urdf: arm.urdf, tip: base_link}",
            "",
            "no joint moves",
        ),
    ] {
        planar(joints, against, more)
            .goldpath(&["run"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_corpus_file_serves_as_joints_and_poses() {
    let Some(folder) = corpus("robots") else {
        return;
    };
    let project = Project::new();
    project.copy(folder.join("irb2400_external_positioner.urdf"), "r.urdf");
    project.copy(folder.join("irb2400_external_positioner.csv"), "r.csv");
    project.write(
        CASE,
        "units: {length: m, angle: rad}\nfk: {robot: {urdf: r.urdf, base: positioner_tool0}, \
        joints: r.csv, against: {poses: r.csv}, checks: {position: 1e-12, orientation: 1e-11}}",
    );
    project.approve();
    project.copy(folder.join("broken/pr2_drake.urdf"), "r.urdf");
    project
        .goldpath(&["run"])
        .exits(2)
        .says("r.urdf:112")
        .says("unknown parent link `world`");
}

#[test]
fn draws_that_move_nothing_are_refused() {
    let case = "units: {length: mm, angle: deg}
fk:
  robot: {dh: {convention: standard, joints: [{a: 10, limits: [0, 0]}]}}
  joints: {random: {seed: 1, count: 100}}
  against: {formula: {x: 10, y: 0, z: 0}}";
    Project::new()
        .write("cases/still.yaml", case)
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_quaternion_counts_in_a_formula_and_in_bare_columns() {
    // At zero the arm lies along X. This is a turn about Z whose half has a sine of 0.6.
    let formula = FORMULA.replace("z: 0", "z: 0, wxyz: [0.8, 0, 0, 0.6]");
    for against in [&formula, "poses: bare.csv"] {
        let project = planar("[[0, 0, 0]]", against, "checks: {orientation: 1 deg}");
        let case = project
            .write("bare.csv", "2.5,0,0,0.8,0,0,0.6")
            .expect("failed");
        let found = check(&case, "orientation")["value"].as_f64().unwrap();
        assert!((found - 2.0 * 0.6f64.asin().to_degrees()).abs() < 1e-9);
    }
}

#[test]
fn an_unchecked_orientation_and_a_joint_that_never_moves_are_listed() {
    let case = planar("[[0, 1, 2], [1, 1, 3]]", FORMULA, "").expect("new");
    assert!(leaves_open(&case, "no `orientation` check"));
    assert!(leaves_open(&case, "any motion of joint_2:"));
    assert!(!leaves_open(&case, "which gives none"));
}
