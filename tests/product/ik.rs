//! Most of these use a gantry with a wrist, whose joints for any target can be written down.

mod changes;
mod targets;
mod timing;

use std::fmt::Write;

use nalgebra::{Point3, Rotation3, Vector3};
use serde_json::Value;

use crate::project::{Project, bundled, check};
use crate::testing::{Random, corpus, program};

const CASE: &str = "cases/ik.yaml";
const IRB: &str = "{builtin: abb-irb6700-200-260, tool: {xyz: [0, 0, 150 mm]}}";

/// Slides along X, Y and Z put the flange at their values. `tilt` turns it about Y from pointing
/// down, and `spin` about its own Z. A turntable stands at X = 500 mm.
fn gantry() -> String {
    let mut text = "<robot><link name='base'/>".to_owned();
    for (name, kind, parent, axis, origin, range) in [
        ("turn", "revolute", "base", "0 0 1", "xyz='0.5 0 0'", 7.0),
        ("sx", "prismatic", "base", "1 0 0", "", 1000.0),
        ("sy", "prismatic", "sx", "0 1 0", "", 1000.0),
        ("sz", "prismatic", "sy", "0 0 1", "", 1000.0),
        (
            "tilt",
            "revolute",
            "sz",
            "0 -1 0",
            "rpy='3.141592653589793 0 0'",
            2.0,
        ),
        ("spin", "revolute", "tilt", "0 0 1", "", 7.0),
    ] {
        let joint = format!(
            "<parent link='{parent}'/><child link='{name}'/><axis xyz='{axis}'/><origin {origin}/>"
        );
        let limit = format!("<limit lower='-{range}' upper='{range}' velocity='1'/>");
        write!(
            text,
            "<link name='{name}'/><joint name='{name}' type='{kind}'>{joint}{limit}</joint>"
        )
        .unwrap();
    }
    text + "</robot>"
}

/// `keys` are further lines under `ik`; `joints` are rows of sx, sy, sz, tilt and spin.
fn project(targets: &str, joints: &str, keys: &str) -> Project {
    let project = Project::new();
    project
        .write("gantry.urdf", gantry())
        .write("targets", targets)
        .write("joints.csv", joints);
    let head = "units: {length: mm, angle: deg}\nik:\n  robot: {urdf: gantry.urdf, tip: spin}";
    project.write(
        CASE,
        format!("{head}\n  targets: targets\n  joints: joints.csv\n  {keys}\n"),
    );
    project
}

fn with_tool(project: &Project) -> &Project {
    project.edit(CASE, "tip: spin", "tip: spin, tool: {xyz: [0, 0, 100]}")
}

/// Asserts that `name` alone fails, with this value and at this place, and gives its message.
#[track_caller]
fn fails(project: &Project, name: &str, value: f64, at: &str) -> String {
    let case = project.expect("failed");
    let checks = case["checks"].as_array().unwrap().iter();
    let failed: Vec<&Value> = checks
        .filter(|it| it["status"] == "failed")
        .map(|it| &it["name"])
        .collect();
    assert_eq!(failed, [name], "{case:#}");
    let found = check(&case, name);
    assert!(
        (found["value"].as_f64().unwrap() - value).abs() < 1e-6 && found["at"] == at,
        "{found:#}"
    );
    found["message"].as_str().unwrap().to_owned()
}

const TARGETS: &str = "x,y,z\n10,20,5\n30,20,5\n30,60,8\n";
const JOINTS: &str = "10,20,5,0,0\n30,20,5,0,0\n30,60,8,0,0\n";
const GCODE: &str = "G21\nG90\nM83\nG28\nG1 X10 Y20 Z5 F600\nG1 E1\nG1 X30 E1\nG1 Y60 Z8 E1\n";

#[test]
fn each_check_fails_alone_and_says_where() {
    let all = "checks: {tool_axis: 1, joint_step: {angle: 95, length: 50}, midpoint: 1, joint_speed: 100%, singularity: 10}";
    project(GCODE, JOINTS, all).expect("new");
    let second = |row: &str, keys| project(GCODE, &JOINTS.replace("30,20,5,0,0", row), keys);
    let at = "waypoint 2, line 7";
    let message = fails(&second("33,24,5,0,0", all), "position", 5.0, at);
    assert!(
        message.contains("1 of 3 waypoints")
            && message.contains("(33, 24, 5) mm")
            && !message.contains("constant"),
        "{message}"
    );
    fails(&second("30,20,5,3,0", all), "tool_axis", 3.0, at);
    fails(&second("30,20,5,0,100", all), "joint_step", 100.0, at);
    let message = fails(&second("30,20,5,-120,0", ""), "joint_limits", -120.0, at);
    assert!(
        message.contains("tilt is at -120 deg, outside its limits of -114.592 to 114.592 deg"),
        "{message}"
    );
    // 20 mm at 600 mm/min take 2 s.
    fails(
        &second("30,20,5,0,90", "checks: {joint_speed: {spin: 40 deg/s}}"),
        "joint_speed",
        45.0,
        at,
    );
    fails(
        &second("30,20,5,0,90", "checks: {joint_speed: 50%}"),
        "joint_speed",
        45.0,
        at,
    );
    fails(
        &second(
            "30,20,5,0,90",
            "checks: {orientation: {within: 1, rpy: [180, 0, 0]}}",
        ),
        "orientation",
        90.0,
        at,
    );
    fails(
        &project(GCODE, "10,20,5,0,0\n30,20,5,0,0", ""),
        "count",
        2.0,
        "waypoint 3, line 8",
    );
}

#[test]
fn a_swing_between_two_good_waypoints_is_found() {
    // Tilting by ±60° about the point of a 100 mm tool, the flange goes straight and the point dips by 50 mm.
    let side = 100.0 * 60f64.to_radians().sin();
    let joints = format!("{side},0,50,60,0\n{},0,50,-60,0", -side);
    fails(
        with_tool(&project("0,0,0\n0,0,0", &joints, "checks: {midpoint: 1}")),
        "midpoint",
        50.0,
        "waypoint 2, line 2",
    );
}

#[test]
fn targets_may_bring_normals_orientations_and_times() {
    let targets =
        "x,y,z,nx,ny,nz,roll,pitch,yaw,time\n0,0,0,0,0,1,180,0,0,1\n0,0,0,2,0,2,180,45,0,1.5";
    let project = project(
        targets,
        "0,0,0,0,0\n0,0,0,45,0",
        "checks: {tool_axis: 1e-9, orientation: 1e-9, joint_speed: 90 deg/s}",
    );
    project.expect("new");
    fails(
        project.edit("targets", "1.5", "1.25"),
        "joint_speed",
        180.0,
        "waypoint 2, line 3",
    );
    project
        .edit("targets", "1.25", "0.5")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_simple_error_is_named() {
    let placed = "placement: {xyz: [100, 0, 0], rpy: [0, 0, 90]}";
    for (joints, keys, diagnosis) in [
        (
            "10,23,9,0,0\n30,23,9,0,90\n30,63,12,20,0",
            "",
            "constant offset of (0, 3, 4) mm in the base frame.",
        ),
        (
            "80,13,5,0,0\n80,33,5,0,90\n40,33,8,20,0",
            placed,
            "constant offset of (0, 3, 0) mm in the base frame.",
        ),
        (
            "17,20,5,0,0\n30,13,5,0,90\n23,60,8,0,180",
            "",
            "constant offset of (7, 0, 0) mm in the tool frame.",
        ),
        (
            ".01,.02,.005,0,0\n.03,.02,.005,0,0\n.03,.06,.008,0,0",
            "",
            "divided by 1000",
        ),
        (
            "254,508,127,0,0\n762,508,127,0,0\n762,1524,203.2,0,0",
            "",
            "times 25.4",
        ),
        (
            "10,5,-20,0,0\n30,5,-20,0,0\n30,8,-60,0,0",
            "",
            "Y and Z swapped",
        ),
        (
            "10,-20,5,0,0\n30,-20,5,0,0\n30,-60,8,0,0",
            "",
            "sign of sy reversed",
        ),
        (JOINTS, placed, "placement was left out"),
    ] {
        project(TARGETS, joints, keys)
            .goldpath(&["run"])
            .exits(1)
            .says(diagnosis);
    }
    with_tool(&project(TARGETS, JOINTS, ""))
        .goldpath(&["run"])
        .says("(0, 0, 100) mm in the tool frame: the tool was left out");
}

fn funnel(keys: &str) -> Project {
    let project = Project::new();
    project.copy(bundled("fixtures/ik/funnel_targets_mm.csv"), "targets.csv");
    project.copy(bundled("fixtures/ik/funnel_joints_rad.csv"), "joints.csv");
    let placement = "{scene: {build_plate: [1.8 m, 0.5 m, 0]}}";
    project.write(CASE, format!("units: {{length: mm, angle: rad}}\nik:\n  robot: {IRB}\n  targets: targets.csv\n  placement: {placement}\n  {keys}"));
    project
}

#[test]
fn radians_read_as_degrees_are_named() {
    let project = funnel("joints: joints.csv\n  checks: {position: 0.001}");
    project.expect("new");
    project
        .edit(CASE, "angle: rad", "angle: deg")
        .goldpath(&["run"])
        .exits(1)
        .matches_transcript();
}

#[test]
fn wrist_elbow_and_shoulder_singularities_are_found() {
    let margin = |rows: &str| {
        let project = funnel(
            "joints: {file: joints.csv, units: {angle: deg}}\n  checks: {singularity: 5 deg}",
        );
        let case = project.write("joints.csv", rows).run_case();
        let found = check(&case, "singularity");
        let value = found["value"].as_f64().unwrap();
        assert_eq!(found["status"] == "failed", value < 5.0);
        value
    };
    assert!(margin("0,20,10,0,60,0") > 15.0);
    assert!((1.0..=2.0).contains(&margin("0,20,10,0,2,0")));
    assert_eq!(margin("0,20,10,0,30,0\n0,20,10,0,-30,0"), 0.0);
    let stretched = -f64::atan2(1142.5, 200.0).to_degrees();
    assert!(margin(&format!("0,20,{stretched},0,60,0")) < 1e-4);
    // With the forearm upright, the wrist is over the first axis if 1125 sin q2 + 320 = 200.
    let lean = f64::asin(-120.0 / 1125.0).to_degrees();
    assert!(margin(&format!("0,{lean},{},0,60,0", -90.0 - lean)) < 1e-4);
}

#[test]
fn any_placement_comes_back_to_the_plate() {
    let mut random = Random(7);
    for round in 0..10 {
        let mut triple = |size: f64| [(); 3].map(|()| random.between(-size, size));
        let [(xyz, rpy), (robot_xyz, robot_rpy)] = [(); 2].map(|()| (triple(900.0), triple(180.0)));
        let turn = |[r, p, y]: [f64; 3]| {
            Rotation3::from_euler_angles(r.to_radians(), p.to_radians(), y.to_radians())
        };
        let point = Point3::from(triple(200.0));
        let plate = format!("{{xyz: {xyz:?}, rpy: {rpy:?}}}");
        let (placement, in_base) = if round % 2 == 0 {
            (plate, turn(rpy) * point.coords + Vector3::from(xyz))
        } else {
            let in_scene =
                turn(rpy) * Vector3::new(point.x, point.z, -point.y) + Vector3::from(xyz);
            let d = turn(robot_rpy).inverse() * (in_scene - Vector3::from(robot_xyz));
            let robot = format!("{{xyz: {robot_xyz:?}, rpy: {robot_rpy:?}}}");
            (
                format!("{{scene: {{build_plate: {plate}, robot: {robot}}}}}"),
                Vector3::new(d.x, -d.z, d.y),
            )
        };
        let targets = format!("{},{},{}", point.x, point.y, point.z);
        let joints = format!("{},{},{},0,0", in_base.x, in_base.y, in_base.z);
        project(
            &targets,
            &joints,
            &format!("placement: {placement}\n  checks: {{position: 1e-9}}"),
        )
        .expect("new");
    }
}

#[test]
fn a_plate_turns_with_its_positioner() {
    let joints = "sx,sy,sz,tilt,spin,turn\n510,0,30,0,0,0\n500,10,30,0,0,90";
    let project = project(
        "10,0,0\n10,0,0",
        joints,
        "placement: {link: turn, xyz: [0, 0, 30]}\n  checks: {position: 1e-9}",
    );
    project.expect("new");
    fails(
        project.edit("joints.csv", ",90", ",-90"),
        "position",
        20.0,
        "waypoint 2, line 2",
    );
    project.edit(
        CASE,
        "joints.csv",
        r#"{run: [solver, "{targets_in_base}"]}"#,
    );
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn gcode_targets_can_be_refined() {
    let refined = |gcode, joints, keys: &str| {
        let project = project(gcode, joints, "checks: {position: 1e-9}");
        project
            .edit(
                CASE,
                "targets: targets",
                &format!("targets: {{file: targets, {keys}}}"),
            )
            .expect("new");
    };
    refined(GCODE, "30,20,5,0,0\n30,60,8,0,0", "only: deposit");
    let inches = "254,0,0,0,0";
    refined("G90\nG1 X10 F60\n", inches, "dialect: {units: in}");
    let circle = "G21\nG90\nG1 X10 F600\nG3 I-10 J0\n";
    refined(
        circle,
        "10,0,0,0,0\n0,10,0,0,0\n-10,0,0,0,0\n0,-10,0,0,0\n10,0,0,0,0",
        "max_step: 16",
    );
}

#[test]
fn a_bare_solver_gets_targets_in_the_base_frame() {
    let Some(_) = program("python3") else { return };
    let project = project(
        TARGETS,
        "",
        "placement: {xyz: [100, 0, 7], rpy: [0, 0, 30]}\n  checks: {position: 1e-9}",
    );
    project.write("ik.py", "import csv, sys\nfor r in csv.DictReader(open(sys.argv[1])): print(r['x'], r['y'], r['z'], 0, 0)");
    project
        .edit(
            CASE,
            "joints.csv",
            r#"{run: [python3, ik.py, "{targets_in_base}"], units: {length: m}}"#,
        )
        .approve();
    project
        .edit(CASE, "_in_base", "")
        .goldpath(&["run"])
        .exits(1)
        .matches_transcript();
}

#[test]
fn a_solver_may_give_up_only_under_the_check_that_says_so() {
    let result =
        r#"{"q": [[10,20,5,0,0], null, [30,60,8,0,0]], "reachability": [true, false, true]}"#;
    let project = project(TARGETS, result, "checks: {reachable: true}");
    fails(&project, "reachable", 1.0, "waypoint 2, line 3");
    project
        .edit("joints.csv", "false", "true")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
    project
        .write("joints.csv", JOINTS)
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
    project
        .write("joints.csv", result)
        .edit(CASE, "true", "false")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn noise_is_no_change_but_another_solution_is() {
    let project = project(TARGETS, JOINTS, "");
    project.approve();
    project
        .edit("joints.csv", "8,0,0", "8.001,0,0.0005")
        .expect("passed");
    let case = project.edit("joints.csv", "0.0005", "90").expect("changed");
    assert!(
        case["message"]
            .as_str()
            .unwrap()
            .contains("spin moved by up to 90 deg at waypoint 3"),
        "{case}"
    );
}

#[test]
fn what_cannot_be_judged_is_an_error() {
    for (targets, joints, keys, cause) in [
        ("G21\nG28\n", JOINTS, "", "no moves"),
        ("x,y,z\n", JOINTS, "", "no rows"),
        (TARGETS, "10,20,5,0,nan", "", "joints.csv:1"),
        (TARGETS, "1,10,20,5,0,0", "", "6 columns and no header"),
        (
            TARGETS,
            JOINTS,
            "checks: {orientation: 1}",
            "measured nothing",
        ),
        (
            TARGETS,
            JOINTS,
            "checks: {joint_speed: 100%}",
            "measured nothing",
        ),
        (
            "10,20,5",
            "10,20,5,0,0",
            "checks: {midpoint: 1}",
            "measured nothing",
        ),
        (TARGETS, JOINTS, "checks: {count: false}", "always runs"),
        (
            TARGETS,
            JOINTS,
            "placement: {link: trun}",
            "did you mean `turn`",
        ),
    ] {
        project(targets, joints, keys)
            .goldpath(&["run"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_real_result_that_claims_success_is_shown_wrong() {
    let Some(folder) = corpus("ik") else { return };
    let project = Project::new();
    project
        .copy(folder.join("ik_request.json"), "t.json")
        .copy(folder.join("ik_result.json"), "j.json");
    let keys = "targets: t.json, joints: j.json, checks: {tool_axis: 1 deg, reachable: true}";
    project.write(
        CASE,
        format!("units: {{length: m, angle: rad}}\nik: {{robot: {IRB}, {keys}}}"),
    );
    let case = project.expect("failed");
    let message = |name| check(&case, name)["message"].as_str().unwrap();
    assert!((211.0..213.5).contains(&check(&case, "position")["value"].as_f64().unwrap()));
    assert!(message("tool_axis").contains("horizontal"));
    assert!(
        message("joint_limits").starts_with("joint_5")
            && message("joint_limits").contains("5 of 5")
    );
    assert_eq!(check(&case, "reachable")["status"], "passed");
    for file in ["toolpath.json", "waypoints.json"] {
        let case = project.copy(folder.join(file), "t.json").expect("failed");
        assert_eq!(check(&case, "count")["limit"], 3.0);
    }
}

#[test]
fn the_html_report_charts_the_error_and_the_joints() {
    let project = project(TARGETS, &JOINTS.replace("30,20,5,0", "30,20,5,-120"), "");
    project.goldpath(&["run", "--html", "report.html"]).exits(1);
    let page = project.read("report.html");
    assert!(page.contains("position error") && page.contains("\"spin\""));
}

#[test]
fn a_direction_in_the_targets_is_never_passed_over() {
    let case = |targets| project(targets, "1,2,3,0,0", "checks: {tool_axis: 1}");
    let beside = case(r#"{"points": [[1,2,3]], "normals": [[1,0,1]]}"#);
    beside.edit(
        CASE,
        "targets: targets",
        "targets: {file: targets, at: points}",
    );
    fails(&beside, "tool_axis", 45.0, "waypoint 1");
    beside
        .edit("targets", "[1,0,1]", "[1,0,1],[0,0,1]")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
    fails(
        &case(r#"[{"p": [1,2,3], "n": [1,0,1]}]"#),
        "tool_axis",
        45.0,
        "waypoint 1",
    );
    for targets in [
        "X,Y,Z,I,J,K\n1,2,3,1,0,0",
        "X,Y,Z,A,B,C\n1,2,3,0,30,180",
        r#"[{"position": [1,2,3], "quaternion": [0,0.6,0,0.8]}]"#,
    ] {
        let project = case(targets);
        project.goldpath(&["run"]).exits(2).matches_transcript();
        project
            .edit(
                CASE,
                "targets: targets",
                "targets: {file: targets, columns: {}}",
            )
            .expect("new");
    }
}

#[test]
fn the_solvers_own_times_come_before_the_feed() {
    for joints in [
        r#"{"q": [[0,0,0,0,0], [0,0,1,0,45]], "timestamps": [0.75, 1.25]}"#,
        r#"{"points": [{"positions": [0,0,0,0,0], "time_from_start": {"sec": 0, "nanosec": 750000000}},
            {"positions": [0,0,1,0,45], "time_from_start": {"sec": 1, "nanosec": 250000000}}]}"#,
    ] {
        let project = project(
            "x,y,z,feed\n0,0,0,1\n0,0,1,1",
            joints,
            "checks: {joint_speed: 100%}",
        );
        fails(&project, "joint_speed", 90.0, "waypoint 2, line 3");
    }
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for code in ["#N/A", "#DIV/0!", "#WERT!", "#NAME?"] {
        let targets = format!("{TARGETS}{code},1,1\n");
        project(&targets, JOINTS, "")
            .goldpath(&["run"])
            .exits(2)
            .says("targets:5")
            .says(code);
    }
    project(&TARGETS.replace("x,y,z", "#X,Y,Z\n#NOTE"), JOINTS, "").expect("new");
}

#[test]
fn a_joint_named_after_its_s_axis_is_not_in_seconds() {
    let project = project(TARGETS, &format!("joint_1_s,sy,sz,tilt,spin\n{JOINTS}"), "");
    project
        .edit(
            CASE,
            "joints.csv",
            "{file: joints.csv, columns: {sx: joint_1_s}}",
        )
        .expect("new");
}

#[test]
fn limits_that_the_robot_lacks_are_reported() {
    let project = project("10,0,0", "0", "");
    let robot = "dh: {convention: standard, joints: [{a: 10}]}";
    let case = project
        .edit(CASE, "urdf: gantry.urdf, tip: spin", robot)
        .expect("new");
    assert_eq!(
        check(&case, "joint_limits")["message"],
        "No joint of the robot has limits."
    );
    project
        .edit(
            CASE,
            "joints.csv",
            "joints.csv\n  checks: {joint_limits: true}",
        )
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_short_arm_is_singular_when_stretched() {
    let arm = |joints: &str, row| {
        let project = project("0,0,0", row, "checks: {position: 1 m, singularity: 5}");
        let robot = format!("dh: {{convention: standard, joints: [{joints}]}}");
        project.edit(CASE, "urdf: gantry.urdf, tip: spin", &robot);
        check(&project.run_case(), "singularity")["value"]
            .as_f64()
            .unwrap()
    };
    let two = "{a: 100}, {a: 100}";
    assert!(arm(two, "10,0") < 1e-4);
    // Bent square, the elbow runs at 2 rad/s for a reach of 141 mm a second.
    assert!((arm(two, "10,90") - 30.0).abs() < 1e-6);
    assert!(arm(&format!("{{alpha: 90}}, {two}"), "10,20,0") < 1e-4);
    assert!(arm(&format!("{two}, {{a: 50}}"), "10,90,20") > 5.0);
}
