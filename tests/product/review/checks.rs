//! The checks at a review, which runs no command.

use super::{bundled_cases, review};
use crate::project::{Project, Ran};
use crate::square;

const IK: &str = "\
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260}
  targets: targets.csv
  joints: JOINTS
  checks: {joint_step: 20}
";

/// A source whose command prints `file`, and leaves a trace.
fn command(file: &str) -> String {
    format!("{{run: [sh, -c, 'touch ran; cat {file}']}}")
}

/// The lines about checks and about what is not verified, in their order.
fn verdicts(text: &str) -> Vec<&str> {
    let marks = [" holds", " fails as expected", "not verified: "];
    let is_verdict = |line: &&str| {
        let (_, after_name) = line.trim().split_at(line.trim().find(' ').unwrap_or(0));
        line.trim().starts_with(marks[2]) || marks.iter().any(|it| after_name.starts_with(it))
    };
    let own = text.lines().filter(|line| !line.starts_with("     "));
    own.filter(is_verdict).collect()
}

/// Runs the only case, and reviews it with no command. Gives what `run` said, and the review.
fn run_and_review(project: &Project) -> (String, Ran) {
    let run = project.goldpath(&["run"]);
    run.exits(1).says("1 new");
    std::fs::remove_file(project.path("ran")).unwrap();
    let ran = review(project, &[], "");
    assert!(!project.has("ran"), "{ran}");
    (run.stdout, ran)
}

#[track_caller]
fn assert_review_says_what_run_did(project: &Project) {
    let (run, ran) = run_and_review(project);
    assert!(!verdicts(&run).is_empty());
    assert_eq!(verdicts(&ran.stdout), verdicts(&run));
    ran.exits(0).matches_transcript();
}

fn ik() -> Project {
    let project = Project::new();
    project
        .write("cases/c.yaml", IK.replace("JOINTS", &command("joints.csv")))
        .write("targets.csv", "x,y,z\n1662.5,0,2105\n1662.5,0,2104.5\n")
        .write(
            "joints.csv",
            "j1,j2,j3,j4,j5,j6\n0,0,0,0,0,0\n0,0,0,0,0,5\n",
        );
    project
}

/// Model `b` has its hand 0.05 mm further out.
fn assembly(model: &str) -> Project {
    let scene = |reach| {
        format!(
            "units: {{length: mm, angle: deg}}\nobjects:\n- {{name: base}}
- {{name: arm, parent: base, joint: {{name: q, type: revolute}}}}
- {{name: hand, parent: arm, pose: {{xyz: [{reach}, 0, 0]}}}}\n"
        )
    };
    let case = format!(
        "units: {{length: mm, angle: deg}}
assembly:
  models: {{a: {{scene: a.yaml}}, b: {model}}}
  poses: {{zero: {{}}}}
  capsules:
    - {{name: ball, link: hand, center: [0, 0, 0], radius: 4}}
    - {{name: post, link: base, center: [0, 0, 0], radius: 6}}
  checks: {{frame_position: 0.1, clearance: 10}}\n"
    );
    let links =
        "link,x,y,z,qw,qx,qy,qz\nbase,0,0,0,1,0,0,0\narm,0,0,0,1,0,0,0\nhand,100.05,0,0,1,0,0,0\n";
    let project = Project::new();
    project
        .write("cases/c.yaml", case)
        .write("a.yaml", scene(100.0))
        .write("b.yaml", scene(100.05))
        .write("links.csv", links);
    project
}

#[test]
fn a_slicers_output() {
    let project = square::project();
    project.edit(square::CASE, square::GCODE, &command(square::GCODE));
    assert_review_says_what_run_did(&project);
}

#[test]
fn a_solvers_output() {
    assert_review_says_what_run_did(&ik());
}

#[test]
fn a_programs_poses() {
    let project = Project::new();
    let case = format!(
        "units: {{length: mm, angle: deg}}
fk:
  robot: {{builtin: abb-irb6700-200-260}}
  joints: [[0, 0, 0, 0, 0, 0]]
  against: {{poses: {}}}
  checks: {{position: 0.1}}\n",
        command("poses.csv")
    );
    project
        .write("cases/c.yaml", case)
        .write("poses.csv", "x,y,z\n1662.5,0.03,2105.04\n");
    assert_review_says_what_run_did(&project);
}

#[test]
fn a_programs_links() {
    assert_review_says_what_run_did(&assembly(&format!("{{poses: {}}}", command("links.csv"))));
}

#[test]
fn any_output() {
    let project = Project::new();
    let case = format!("output: {{of: {}}}\n", command("out.txt"));
    project.write("cases/c.yaml", case).write("out.txt", "1\n");
    assert_review_says_what_run_did(&project);
}

#[test]
fn a_check_that_needs_a_command_is_named_and_the_others_are_shown() {
    let slice = square::project();
    let keys = format!(
        "reference: {}\n  checks:\n    repeatable: 2",
        command(square::GCODE)
    );
    slice
        .edit(square::CASE, square::GCODE, &command(square::GCODE))
        .edit(square::CASE, "checks:", &keys);
    let (of_targets, unkept) = (ik(), ik());
    of_targets.edit("cases/c.yaml", "targets.csv", &command("targets.csv"));
    unkept.edit("cases/c.yaml", "ik:", "golden: false\nik:");
    let of_scene = assembly(&format!("{{scene: {}}}", command("b.yaml")));
    for project in [slice, of_targets, unkept, of_scene] {
        let (run, ran) = run_and_review(&project);
        let open = run.lines().filter(|line| line.contains("not verified: "));
        open.for_each(|line| _ = ran.says(line));
        ran.exits(0)
            .says("not worked out here")
            .matches_transcript();
    }
}

#[test]
fn a_known_failure_is_told_even_where_it_cannot_be_worked_out() {
    let project = ik();
    project.edit("targets.csv", "2104.5", "1893").edit(
        "cases/c.yaml",
        "ik:",
        "expect_failure: [position]\nik:",
    );
    assert_review_says_what_run_did(&project);
    project.edit("cases/c.yaml", "targets.csv", &command("targets.csv"));
    run_and_review(&project)
        .1
        .says("212 mm")
        .matches_transcript();
}

#[test]
fn a_snapshot_that_does_not_say_what_its_run_left_open_may_hide_more() {
    let project = ik();
    project.edit("cases/c.yaml", "ik:", "golden: false\nik:");
    project.goldpath(&["run"]).exits(1);
    project.edit("snapshots/c.snap.new", "not_verified:", "other:");
    review(&project, &[], "").says("not verified: perhaps more");
}

#[test]
fn every_bundled_case_reads_from_an_artifact_as_it_ran() {
    let project = bundled_cases();
    let run = project.goldpath(&["run", "--ci", "--pending-dir", "from-ci"]);
    std::fs::remove_file(project.path("fixtures/slice/box_cura.gcode")).unwrap();
    let ran = review(&project, &["--from", "from-ci"], &"m\ns\n".repeat(40));
    let screens = ran
        .exits(0)
        .stdout
        .split("\n\n")
        .filter(|it| it.contains("cases/"));
    let whole: Vec<_> = screens.filter(|it| !it.contains("    … ")).collect();
    assert!(whole.len() >= 13, "{ran}");
    assert_eq!(verdicts(&whole.join("\n")), verdicts(&run.stdout));
    assert!(!ran.stdout.contains("not worked out"), "{ran}");
}

/// The case asks for a fourth layer, and its snapshot is edited to agree.
#[test]
fn a_golden_that_fails_its_checks_cannot_be_approved() {
    let project = square::project();
    project.edit(square::CASE, square::GCODE, &command(square::GCODE));
    project.goldpath(&["run"]).exits(1);
    for file in [square::CASE, square::PENDING] {
        project.edit(file, "layer_count: 3", "layer_count: 4");
    }
    review(&project, &[], "a\n").exits(2).matches_transcript();
    project.goldpath(&["accept", "--all"]).exits(2);
    assert!(!project.has(square::SNAPSHOT));
}
