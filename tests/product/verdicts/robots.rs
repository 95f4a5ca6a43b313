//! Robots and tables on which a wrong output could pass, since a part of the input went unread.
//! Every number is worked out from the geometry of [`arm`].

mod bodies;
mod names;
mod targets;
mod xacro;

use serde_json::Value;

use crate::project::{Project, check};

const CASE: &str = "cases/case.yaml";
/// On the base, 550 mm along Y: the forearm runs through its centre if the shoulder is at 90°.
const BALL: &str =
    "<collision><origin xyz='0 0.55 0'/><geometry><sphere radius='0.05'/></geometry></collision>";

/// Three hinges about Z, at 0, 400 and 700 mm along X, and `tool0` at 800 mm. `upper` and `fore`
/// have rods of radius 30 mm, from 50 to 350 and from 450 to 650 mm.
fn arm(base_shapes: &str) -> String {
    let rod = |middle: f64, length: f64| {
        format!(
            "<collision><origin xyz='{middle} 0 0' rpy='0 1.5707963267948966 0'/>\
             <geometry><cylinder radius='0.03' length='{length}'/></geometry></collision>"
        )
    };
    let hinge = |name: &str, parent: &str, child: &str, x: f64| {
        format!(
            "<joint name='{name}' type='revolute'><parent link='{parent}'/><child link='{child}'/>\
             <origin xyz='{x} 0 0'/><axis xyz='0 0 1'/><limit lower='-3' upper='3'/></joint>"
        )
    };
    [
        format!("<robot><link name='base_link'>{base_shapes}</link>"),
        format!("<link name='upper'>{}</link>", rod(0.2, 0.3)),
        format!("<link name='fore'>{}</link>", rod(0.15, 0.2)),
        "<link name='hand'></link><link name='tool0'/>".to_owned(),
        hinge("shoulder", "base_link", "upper", 0.0),
        hinge("elbow", "upper", "fore", 0.4),
        hinge("wrist", "fore", "hand", 0.3),
        "<joint name='flange' type='fixed'><parent link='hand'/><child link='tool0'/>\
         <origin xyz='0.1 0 0'/></joint></robot>"
            .to_owned(),
    ]
    .join("\n")
}

/// `keys` are the lines under `kind`.
fn project(kind: &str, keys: &str) -> Project {
    let keys: String = keys
        .lines()
        .map(|it| format!("  {}\n", it.trim()))
        .collect();
    let project = Project::new();
    let case = format!("units: {{length: mm, angle: deg}}\n{kind}:\n{keys}");
    project.write(CASE, case).write("arm.urdf", arm(BALL));
    project
}

#[track_caller]
fn measures(project: &Project, status: &str, name: &str, expected: f64) -> Value {
    let case = project.expect(status);
    let found = check(&case, name)["value"].as_f64().unwrap();
    assert!((found - expected).abs() < 1e-5, "{name}: {case:#}");
    case
}

#[track_caller]
fn refuses(project: &Project, cause: &str) {
    let case = project.expect("error").to_string();
    assert!(case.contains(cause), "no `{cause}` in {case}");
}

fn warns(case: &Value, what: &str) -> bool {
    case["warnings"].to_string().contains(what)
}

#[test]
fn fk_tells_how_far_each_two_routes_are_apart() {
    let project = project(
        "fk",
        "robot: {urdf: arm.urdf}
        joints: [[0, 0, 0]]
        against: {formula: {x: 800.9, y: 0, z: 0}, poses: poses.csv}
        checks: {position: 1}",
    );
    project.write("poses.csv", "x,y,z\n799.3,0,0\n");
    let case = measures(&project, "new", "position", 0.9);
    assert!(warns(&case, "are 1.6 mm apart"), "{case:#}");
    project.goldpath(&["run", "-v"]).matches_transcript();
    project.write("poses.csv", "x,y,z\n800.2,0,0\n");
    assert!(!warns(&project.expect("new"), "apart"));
}

/// A slide along X from 0 to 4 m, then a hinge from -30° to 30°, both of which carry the tool's origin.
fn slide_and_hinge(joints: &str) -> Project {
    let project = project(
        "ik",
        "robot: {dh: {convention: standard, joints: [{name: slide, type: prismatic, limits: [0, 4000]}, {name: hinge, limits: [-30, 30]}]}}
        targets: targets.csv
        joints: joints.csv
        checks: {position: 10 m}",
    );
    project
        .write("targets.csv", "x,y,z\n0,0,0\n0,0,0\n")
        .write("joints.csv", joints);
    project
}

#[test]
fn joint_limits_rank_a_slide_and_a_hinge_by_their_ranges() {
    // 20 mm are 0.5% of the slide's range, and 6° are 10% of the hinge's.
    let case = measures(
        &slide_and_hinge("4020,0\n9,36\n"),
        "failed",
        "joint_limits",
        36.0,
    );
    let message = check(&case, "joint_limits")["message"].to_string();
    assert!(message.contains("Also, slide is at 4020 mm"), "{message}");
    // 10 mm are 0.25%, and 3° are 5%.
    measures(
        &slide_and_hinge("3990,0\n2000,27\n"),
        "new",
        "joint_limits",
        3990.0,
    );
    measures(
        &slide_and_hinge("4000.1,0\n9,30\n"),
        "failed",
        "joint_limits",
        4000.1,
    );
}

#[test]
fn a_change_names_the_furthest_slide_and_the_furthest_hinge() {
    let project = slide_and_hinge("100,0\n100,0\n");
    project.approve().write("joints.csv", "130,0\n100,25\n");
    let ran = project.goldpath(&["run"]);
    ran.says("hinge moved by up to 25 deg at waypoint 2");
    ran.says("slide moved by up to 30 mm at waypoint 1");
}

#[test]
fn a_limit_on_one_side_is_a_limit() {
    for (limit, inside, outside) in [
        ("lower='-inf' upper='1'", -9.0, 1.5),
        ("lower='1' upper='inf'", 9.0, 0.5),
    ] {
        let project = project(
            "ik",
            "robot: {urdf: arm.urdf, tip: upper}
            targets: targets.csv
            joints: {file: joints.csv, units: {angle: rad}}",
        );
        project
            .edit("arm.urdf", "lower='-3' upper='3'", limit)
            .write("targets.csv", "x,y,z\n0,0,0\n");
        for (status, value) in [("new", inside), ("failed", outside)] {
            project.write("joints.csv", format!("shoulder\n{value}\n"));
            measures(&project, status, "joint_limits", f64::to_degrees(value));
        }
    }
}

#[test]
fn rules_tell_the_worst_slack_of_each_unit() {
    let project = project(
        "assembly",
        "models: {a: {dh: {convention: standard, joints: [{name: slide, type: prismatic}, {name: hinge}]}}}
        poses: {p: {slide: 130, hinge: 50}}
        rules: [{name: turn, holds: hinge <= 30}, {name: reach, holds: slide <= 100}]",
    );
    let case = measures(&project, "failed", "rules", -20.0);
    let message = check(&case, "rules")["message"].to_string();
    assert!(
        message.contains("-20 deg") && message.contains("-30 mm"),
        "{message}"
    );
    project.edit(CASE, "hinge: 50", "hinge: 29");
    measures(&project, "failed", "rules", -30.0);
}

#[test]
fn a_change_of_an_assembly_names_its_largest_turn() {
    let project = project("assembly", "models: {a: {poses: links.csv}}");
    let links = "link,x,y,z,roll,pitch,yaw\na,0,0,0,0,0,0\nb,9,0,0,0,0,0\n";
    project.write("links.csv", links).approve();
    project.edit(
        "links.csv",
        "a,0,0,0,0,0,0\nb,9,",
        "a,0,0,0,0,0,90\nb,9.01,",
    );
    project
        .goldpath(&["run"])
        .says("turned by up to 90 deg (a: a in zero)");
}

#[test]
fn a_slip_in_a_urdf_leaves_no_default_behind() {
    for (right, wrong, cause) in [
        (
            "<origin xyz='0.4",
            "<orgin xyz='0.4",
            "did you mean `<origin>`",
        ),
        (
            "<origin xyz='0.4",
            "<origin xzy='0.4",
            "the unknown `xzy`, and no `xyz`",
        ),
        (
            "<origin xyz='0.1 0 0'",
            "<origin xyz='0.1 0 0' quat='0 0 1 0'",
            "no `rpy`",
        ),
        ("<limit ", "<limits ", "did you mean `<limit>`"),
        ("lower=", "min=", "the unknown `min`, and no `lower`"),
        ("collision>", "Collision>", "did you mean `<collision>`"),
    ] {
        let project = project("assembly", "models: {a: {urdf: arm.urdf}}");
        refuses(project.edit("arm.urdf", right, wrong), cause);
    }
    let project = project("assembly", "models: {a: {urdf: arm.urdf}}");
    project.edit(
        "arm.urdf",
        "<axis ",
        "<dynamics damping='1'/><axis rpy='0 0 0' note='' ",
    );
    project.edit("arm.urdf", "xyz='0.4 0 0'", "xyz='0.4 0 0' ryp='0 0 0'");
    project.expect("new");
}

#[test]
fn a_slip_in_a_shape_does_not_stop_a_case_that_needs_none() {
    let keys =
        "robot: {urdf: arm.urdf}\njoints: [[0, 0, 0]]\nagainst: {formula: {x: 800, y: 0, z: 0}}";
    let project = project("fk", keys);
    project
        .edit("arm.urdf", "collision>", "colision>")
        .expect("new");
}
