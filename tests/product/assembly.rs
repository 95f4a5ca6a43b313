//! `assembly` cases.

mod bodies;
mod labels;
mod poses;

use crate::project::{Project, assert_value, bundled};
use crate::testing::program;

/// Two links of 1 m in a plane, on a base whose frame and elbow the test chooses.
fn scene(base: &str, elbow: &str) -> String {
    format!(
        "units: {{length: mm, angle: deg}}
objects:
  - {{name: base, pose: {{{base}}}}}
  - {{name: upper, parent: base, joint: {{name: q1, type: revolute}}}}
  - {{name: fore, parent: upper, pose: {{xyz: [1000, 0, 0], {elbow}}}, joint: {{name: q2, type: revolute}}}}
  - {{name: hand, parent: fore, pose: {{xyz: [1000, 0, 0]}}}}
"
    )
}

/// `keys` are the lines under `assembly`.
fn project(keys: &str) -> Project {
    let project = Project::new();
    let keys = keys.lines().map(|line| format!("  {}\n", line.trim()));
    let case =
        "units: {length: mm, angle: deg}\nassembly:\n".to_owned() + &keys.collect::<String>();
    project
        .write("cases/arm.yaml", case)
        .write("a.yaml", scene("", ""));
    project
}

const FRAMES: &str = "models: {a: {scene: a.yaml}, b: {scene: b.yaml}}
    poses: {zero: {}, random: {seed: 1, count: 4}}
    checks: {frame_position: 0.1, frame_orientation: 0.01}";

const POST: &str = "models: {a: {scene: a.yaml}}
    poses: {command: {q1: -90}, feedback: {q1: 30}}
    motions: in_order
    capsules: [{name: ball, link: hand, center: [0, 0, 0], radius: 4}, {name: post, link: base, from: [2015, 0, -99], to: [2015, 0, 99], radius: 1}]
    checks: {clearance: 10, swept_clearance: 9.999915}";

#[test]
fn a_world_is_told_from_a_chain() {
    let project = project(FRAMES);
    for (base, elbow, finding) in [
        (
            "",
            "rpy: [0, 0, -30]",
            "part at `fore`, a fault inside the chain",
        ),
        ("", "rpy: [0, 0, -30]", "bearing differs by -30 deg"),
        (
            "xyz: [0, 5, 0]",
            "",
            "whole world is shifted by (0, 5, 0) mm",
        ),
        (
            "rpy: [0, 0, 90]",
            "",
            "whole world is rotated by 90 deg about (0, 0, 1)",
        ),
        (
            "xyz: [0, 5, 0]",
            "rpy: [9, 0, 0]",
            "also a fault inside the chain, from `fore`",
        ),
    ] {
        project.write("b.yaml", scene(base, elbow));
        project.goldpath(&["run"]).exits(1).says(finding);
    }
    project.edit("cases/arm.yaml", "checks:", "align_bases: true\n  checks:");
    assert_value(&project.expect("failed"), "frame_orientation", 9.0, 1e-9);
    project
        .write("b.yaml", scene("xyz: [0, 5, 0], rpy: [1, 2, 3]", ""))
        .expect("new");
}

#[test]
fn names_are_mapped_and_strays_are_reported() {
    let project = project(FRAMES);
    let renamed = scene("", "").replace("hand", "/EE").replace("q2", "/J2");
    project
        .write("b.yaml", renamed)
        .edit("cases/arm.yaml", "b.yaml", "b.yaml, names: {/J2: q2}");
    let ran = project.goldpath(&["run", "--verbose"]);
    ran.matches_transcript();
    project.edit("cases/arm.yaml", "/J2: q2", "/J2: q2, /EE: hand");
    project.edit("b.yaml", "[1000, 0, 0]}}\n", "[1003, 4, 0]}}\n");
    assert_value(&project.expect("failed"), "frame_position", 5.0, 1e-9);
}

#[test]
fn a_shared_shoulder_does_not_answer_for_the_arm() {
    let project = project(FRAMES);
    let renamed = scene("", "rpy: [0, 0, 90]").replace("fore", "c_fore");
    project.write("b.yaml", renamed.replace("hand", "c_hand"));
    project.goldpath(&["run"]).exits(2).matches_transcript();
    let finger = "  - {name: finger, parent: hand, joint: {type: revolute}}\n";
    project
        .write("b.yaml", scene("", "") + finger)
        .expect("new");
    project.goldpath(&["run", "--verbose"]).matches_transcript();
}

#[test]
fn the_judged_model_must_take_the_poses_and_the_capsules() {
    let keys = POST.replace("a.yaml}", "a.yaml}, collision: {scene: '{variant}.yaml'}");
    let project = project(&format!("{keys}\nvariants: {{a: [], b: []}}"));
    for (old, new, cause) in [
        (
            "q1",
            "J1",
            "b: the poses move joints that `collision` lacks: q1",
        ),
        ("hand", "paw", "b: `collision` has no link `hand`"),
    ] {
        project.write("b.yaml", scene("", "").replace(old, new));
        project.goldpath(&["run"]).exits(2).says(cause);
    }
}

#[test]
fn a_misspelt_column_does_not_leave_a_joint_at_rest() {
    let project = project(
        "models: {a: {scene: a.yaml, names: {q2: elbow}}}
        poses: log.csv
        rules: [{name: r, holds: elbow < 10}]",
    );
    for (column, code, words) in [
        ("elbwo", 2, "`elbow` has no column"),
        ("Elbow position", 2, "`elbow` has no column"),
        ("q2", 1, "slack of -20 deg"),
        ("volts", 1, "name no joint: volts"),
    ] {
        project.write("log.csv", format!("q1,{column}\n5,30\n"));
        project.goldpath(&["run"]).exits(code).says(words);
    }
}

#[test]
fn a_label_may_name_a_shape_that_is_no_capsule() {
    let project = project("models: {a: {urdf: a.urdf}}\nlabels: labels.csv");
    let urdf = "<robot name='a'><link name='base'/>
        <link name='arm'><collision name='shell'><geometry><box size='1 1 1'/></geometry></collision></link>
        <joint name='q' type='continuous'><parent link='base'/><child link='arm'/></joint></robot>";
    project
        .write("a.urdf", urdf)
        .write("labels.csv", "shape,joint,slot,motor,node\nshell,q,0,M,1\n")
        .expect("new");
}

#[test]
fn the_sweep_decides_a_hair_from_its_limit() {
    let project = project(POST);
    let case = project.expect("new");
    assert_value(&case, "swept_clearance", 10.0, 0.001);
    let apart = (2000f64.powi(2) + 2015f64.powi(2) - 2000.0 * 2015.0 * 3f64.sqrt()).sqrt();
    assert_value(&case, "clearance", apart - 5.0, 1e-9);
    let ran = project.goldpath(&["run", "--verbose"]);
    ran.matches_transcript();
    project
        .edit("cases/arm.yaml", "9.999915", "10.000085")
        .expect("failed");
}

#[test]
fn what_cannot_be_decided_fails_as_undecided() {
    let project = project(POST);
    project
        .edit("cases/arm.yaml", "2015, 0", "0, 0")
        .edit("cases/arm.yaml", "9.999915", "1995");
    project
        .goldpath(&["run"])
        .exits(1)
        .says("undecided against 1995 mm")
        .says("between 1994.9999");
}

#[test]
fn urdf_shapes_srdf_and_coverage() {
    let project = project(
        "models: {a: {urdf: a.urdf}}
        srdf: a.srdf
        checks: {clearance: 10, coverage: true}",
    );
    let link = |name, x, shape| {
        let collision = format!(
            "<origin xyz='{x} 0 0' rpy='0 1.5707963267948966 0'/><geometry><{shape}/></geometry>"
        );
        let joint = format!(
            "<joint name='to_{name}' type='continuous'><parent link='base'/><child link='{name}'/></joint>"
        );
        format!("<link name='{name}'><collision>{collision}</collision></link>{joint}")
    };
    let links = [
        link("rod", 0.0, "cylinder radius='0.01' length='0.2'"),
        link("ball", 0.2, "sphere radius='0.02'"),
        link("hub", 0.0, "sphere radius='0.03'"),
        link("lid", 0.0, "box size='1 1 1'"),
    ];
    project.write(
        "a.urdf",
        format!(
            "<robot name='a'><link name='base'/>{}</robot>",
            links.concat()
        ),
    );
    project.write(
        "a.srdf",
        "<robot><disable_collisions link1='hub' link2='rod'/></robot>",
    );
    let case = project.expect("failed");
    assert_value(&case, "clearance", 200.0 - 100.0 - 10.0 - 20.0, 1e-9);
    assert_value(&case, "coverage", 4.0, 0.0);
    project.goldpath(&["run"]).matches_transcript();
    let excused = "exclude: [{pair: [lid, '*'], reason: taken off}]\n  checks:";
    project.edit("cases/arm.yaml", "checks:", excused);
    assert_value(&project.expect("failed"), "coverage", 1.0, 0.0);
    let rule = "rules: [{name: r, holds: to_rod < 5, covers: [rod, hub]}]\n  checks:";
    project
        .edit("cases/arm.yaml", "checks:", rule)
        .expect("new");
    project.write("a.srdf", "<robot/>");
    assert_value(&project.expect("failed"), "clearance", -40.0, 1e-9);
}

#[test]
fn labels_are_held_against_parentage_and_each_other() {
    let project = project(&format!("{POST}\nlabels: labels.csv"));
    let good =
        "Shape;Joint;Slot;Motor;CAN node\nupper;q1;9;UNIT_3 PITCH;5\nhand;q2;13;UNIT_1 PITCH;0x1\n";
    project.write("labels.csv", good).expect("new");
    for (old, new, fault) in [
        ("hand;q2", "base;q2", "`base` hangs from no joint"),
        (
            "upper;q1",
            "fore;q1",
            "`fore` hangs from `q2` in `a`, but is labelled `q1`",
        ),
        (";13;", ";9;", "share slot 9"),
        ("0x1", "5", "share CAN node 5"),
        ("UNIT_1", "UNIT_3", "share motor"),
        ("hand", "hnad", "no model has a shape `hnad`"),
        (
            "0x1\n",
            "1\nfore;q2;12;UNIT_1 PITCH;1\n",
            "both slot 13 and slot 12",
        ),
    ] {
        project.write("labels.csv", good.replace(old, new));
        project.goldpath(&["run"]).exits(1).says(fault);
    }
    project
        .write("labels.csv", good)
        .edit("cases/arm.yaml", "9.999915", "11");
    project.goldpath(&["run"]).matches_transcript();
}

#[test]
fn recorded_link_poses_change_only_beyond_the_tolerance() {
    let project = project(
        "models: {a: {scene: a.yaml}, b: {poses: b.csv}}
        poses: {file: log.csv, units: {angle: rad}}
        checks: {frame_position: 1}",
    );
    project.write("log.csv", "time,q2\n0,0\n1,1.5707963267948966\n");
    project
        .write("b.csv", "link,x,y,z\nhand,2000,0,0\nhand,1000,1000,0\n")
        .approve();
    project.edit("b.csv", "2000", "2000.0009").expect("passed");
    project
        .edit("b.csv", "2000.0009", "2000.0011")
        .expect("changed");
    project.goldpath(&["run"]).matches_transcript();
    project.edit("b.csv", "hand,1000,1000,0\n", "");
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn a_program_gets_the_joints_and_an_exported_capsule_is_pinned() {
    if program("python3").is_none() {
        return;
    }
    let project = project(
        "models: {a: {scene: {run: [python3, -c, \"print(open('a.yaml').read())\"]}}, b: {poses: {run: [python3, b.py, '{joints}'], units: {length: m, angle: rad}}, names: {J: q1}}}
        poses: {random: {seed: 3, count: 5}}
        checks: {frame_position: 1e-6, frame_orientation: 1e-6}",
    );
    let script = "import csv, sys\nfrom math import cos, sin\nprint('pose,link,x,y,z,qw,qx,qy,qz')
for row in csv.DictReader(open(sys.argv[1])):
    a, b = float(row['J']), float(row['q2'])
    print(row['pose'], 'fore', cos(a), sin(a), 0, cos((a + b) / 2), 0, 0, sin((a + b) / 2), sep=',')\n";
    project.edit(
        "a.yaml",
        "name: hand,",
        "name: hand, capsules: [{center: [0, 0, 0], radius: 7}],",
    );
    project.write("b.py", script).approve();
    project.edit("a.yaml", "radius: 7", "radius: 6");
    project
        .goldpath(&["run"])
        .exits(1)
        .says("radius 7 mm → 6 mm");
    project.edit("b.py", "a + b", "a - b").expect("failed");
}

#[test]
fn reparenting_fails_in_exactly_the_five_short_variants() {
    if program("python3").is_none() {
        return;
    }
    let project = Project::new();
    for file in [
        "cases/assembly/reparented.yaml",
        "fixtures/assembly/export_scene.py",
    ] {
        project.copy(bundled(file), file);
    }
    let ran = project.goldpath(&["run", "--verbose"]);
    ran.says("fails in 5 of 6 variants: U1, U1-U2, U1-U3, U1-U4, U1-U5\n");
    ran.says("first part at `U1_yaw`")
        .says("bearing differs by -89.9985 deg");
}

#[test]
fn what_would_measure_nothing_is_an_error() {
    for (case, old, new, cause) in [
        (POST, "q1: 30", "q3: 30", "unknown joint `q3`"),
        (POST, "link: hand", "link: hnd", "did you mean `hand`"),
        (
            POST,
            "link: hand",
            "link: base",
            "`clearance` has nothing to measure",
        ),
        (POST, "motions: in_order", "exclude: []", "needs `motions`"),
        (POST, "in_order", "[[command]]", "two poses or more"),
        (
            POST,
            "in_order",
            "[[command, feedbak]]",
            "did you mean `feedback`",
        ),
        (
            POST,
            "checks:",
            "exclude: [[ball, pots]]\nchecks:",
            "unknown capsule or link `pots`",
        ),
        (
            POST,
            "checks:",
            "exclude: [[hand, post]]\nchecks:",
            "nothing to measure",
        ),
        (
            POST,
            "checks:",
            "variants: all\nchecks:",
            "needs a `library`",
        ),
        (
            POST,
            "checks:",
            "rules: [{name: r, holds: q9 > 0}]\nchecks:",
            "unknown name `q9`",
        ),
        (POST, "name: post", "name: ball", "two capsules are named"),
        (FRAMES, ", b: {scene: b.yaml}", "", "needs a second model"),
        (
            FRAMES,
            "b.yaml",
            "a.yaml, names: {upper: x, fore: y, hand: z}",
            "no moving link",
        ),
        (
            FRAMES,
            "b.yaml",
            "a.yaml, names: {uper: x}",
            "did you mean `upper`",
        ),
        (FRAMES, "count: 4", "count: 0", "`count` must be"),
    ] {
        let project = project(&case.replace(old, new));
        project.write("b.yaml", scene("", ""));
        project
            .goldpath(&["run"])
            .exits(2)
            .says(cause)
            .says("arm.yaml:");
    }
}

#[test]
fn a_scene_is_a_robot_for_ik_too() {
    let project = Project::new();
    let case = "units: {length: mm, angle: deg}
ik:
  robot: {scene: a.yaml}
  targets: targets.csv
  joints: joints.csv
  checks: {position: 1e-9}";
    project
        .write("cases/arm.yaml", case)
        .write("a.yaml", scene("", ""))
        .write("targets.csv", "x,y,z\n2000,0,0\n1000,1000,0\n")
        .write("joints.csv", "q1,q2\n0,0\n0,90\n")
        .expect("new");
    project.edit("joints.csv", "90", "-90");
    assert_value(&project.expect("failed"), "position", 2000.0, 1e-9);
}

#[test]
fn a_scene_is_a_robot_for_fk_too() {
    let project = Project::new();
    let case = "units: {length: mm, angle: deg}
fk:
  robot: {scene: a.yaml}
  joints: {random: {seed: 1, count: 5, range: [-180, 180]}}
  against: {formula: {x: 1000*(cos(q1) + cos(q1+q2)), y: 1000*(sin(q1) + sin(q1+q2)), z: 0}}
  checks: {position: 1e-9}";
    project.write("cases/arm.yaml", case);
    project.write("a.yaml", scene("", "")).expect("new");
    project
        .write("a.yaml", scene("xyz: [0, 0, 1]", ""))
        .expect("failed");
}

#[test]
fn a_source_is_loaded_once_unless_it_names_the_variant() {
    if program("python3").is_none() {
        return;
    }
    let project = project(
        "models: {a: {scene: {run: [python3, cat.py, a.yaml]}}, b: {scene: {run: [python3, cat.py, '{variant}.yaml']}}}
        variants: {good: [], bad: []}
        poses: {run: [python3, cat.py, poses.csv]}
        labels: {run: [python3, cat.py, labels.csv]}
        checks: {frame_orientation: 0.01}",
    );
    let script =
        "import sys\nprint(sys.argv[1], file=open('log', 'a'))\nprint(open(sys.argv[1]).read())";
    project
        .write("cat.py", script)
        .write("good.yaml", scene("", ""))
        .write("bad.yaml", scene("", "rpy: [0, 0, 30]"))
        .write("poses.csv", "q1,q2\n10,20\n")
        .write(
            "labels.csv",
            "shape,joint,slot,motor,node\nupper,q1,0,m,1\n",
        );
    let ran = project.goldpath(&["run", "--html", "page.html"]);
    ran.exits(1).says("fails in 1 of 2 variants: bad");
    assert_eq!(
        Vec::from_iter(project.read("log").lines()),
        ["a.yaml", "good.yaml", "poses.csv", "labels.csv", "bad.yaml"]
    );
    let page = project.read("page.html");
    assert!(page.contains("<td>bad<td class=\"failed\">30 deg FAILS<td>"));
}
