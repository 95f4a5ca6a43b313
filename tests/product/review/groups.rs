//! Cases that changed alike.

use serde_json::{Value, json};

use super::review;
use crate::project::{GOLDPATH, Project, Ran};
use crate::signing::team::Team;
use crate::square;
#[cfg(unix)]
use crate::terminal::Terminal;

const CASE: &str =
    "slice:\n  gcode: build/NAME.gcode\n  stl: fixtures/box.stl\n  checks: {layer_count: 3}\n";

/// The cases `p000`, `p001`… each a square in a place of its own, with one mesh between them.
fn parts(count: usize) -> Project {
    let project = square::project();
    std::fs::remove_file(project.path(square::CASE)).unwrap();
    for index in 0..count {
        let name = format!("p{index:03}");
        project
            .write(&format!("cases/{name}.yaml"), CASE.replace("NAME", &name))
            .write(
                &format!("build/{name}.gcode"),
                square::gcode("1 May", index as f64),
            );
    }
    project
}

fn replace_mesh(project: &Project) {
    project.copy(
        crate::project::bundled("fixtures/slice/funnel.stl"),
        "fixtures/box.stl",
    );
}

/// The names in each group.
fn groups(project: &Project) -> Value {
    let report = project.goldpath(&["run", "--format", "json"]).json();
    let groups = report["groups"].as_array().unwrap().iter();
    groups.map(|group| group["cases"].clone()).collect()
}

fn pending(project: &Project) -> Vec<String> {
    let files = std::fs::read_dir(project.path("snapshots"))
        .unwrap()
        .flatten();
    let name = |file: std::fs::DirEntry| {
        Some(
            file.file_name()
                .to_str()?
                .strip_suffix(".snap.new")?
                .to_owned(),
        )
    };
    let mut names: Vec<_> = files.filter_map(name).collect();
    names.sort();
    names
}

#[test]
fn a_case_with_a_further_difference_is_asked_about_alone() {
    let project = parts(7);
    project.approve();
    replace_mesh(&project);
    project
        .edit(
            "cases/p001.yaml",
            "count: 3",
            "count: 3, layer_height: 2 mm",
        )
        .edit("build/p002.gcode", "X9.0000 Y-7", "X9.5000 Y-7")
        .edit("build/p003.gcode", "M83\n", "M83\nM104 S260\n")
        .edit(
            "build/p004.gcode",
            ";LAYER:2\nG0 X11.0000 Y7 Z6 F6000\n",
            "",
        );
    assert_eq!(groups(&project), json!([["p000", "p005", "p006"]]));
    review(&project, &["--groups"], "a\nq\n").exits(0);
    assert_eq!(pending(&project), ["p001", "p002", "p003"]);
}

#[test]
fn jobs_whose_walls_are_faster_form_a_group_unless_anything_else_differs() {
    let job = |size: usize, feed: u32| {
        let layer = |z| {
            format!(
                ";LAYER:{z}\nG0 X0 Y0 Z{z} F6000\n;TYPE:WALL-OUTER\nG1 X{size} E1 F{feed}\n\
                 G1 Y{size} E1\nG1 X0 Y0 E1.4\n;TYPE:FILL\nG1 X5 Y2 E0.5 F3000\n"
            )
        };
        format!("G21\nG90\nM83\nM104 S200\n{}{}", layer(1), layer(2))
    };
    let further = [
        ("X5 Y2", "X5 Y2.05"),
        ("E1\nG1 X0", "E1 F1790\nG1 X0"),
        ("F3000", "F3100"),
        ("F6000", "F5000"),
        ("E0.5", "E0.55"),
        ("S200", "S201"),
        (";TYPE:FILL", "G0 Z9 F6000\nG0 Z1\n;TYPE:FILL"),
    ];
    let (project, count) = (Project::new(), 3 + further.len());
    for n in 0..count {
        project
            .write(
                &format!("cases/p{n}.yaml"),
                format!("slice: {{gcode: {n}.gcode}}"),
            )
            .write(&format!("{n}.gcode"), job(10 + n, 1500));
    }
    project.approve();
    for n in 0..count {
        let (old, new) = further.get(n.wrapping_sub(3)).unwrap_or(&("", ""));
        project.write(
            &format!("{n}.gcode"),
            job(10 + n, 1800).replacen(old, new, 1),
        );
    }
    assert_eq!(groups(&project), json!([["p0", "p1", "p2"]]));
    review(&project, &["--groups"], "a\nq\n")
        .says("outer walls 1500 → 1800 mm/min, nothing else")
        .matches_transcript();
    assert_eq!(pending(&project).len(), further.len());
}

#[test]
fn outputs_that_changed_alike_are_one_entry_in_every_report() {
    let project = Project::new();
    project.write(
        "cases/job.yaml",
        "matrix: {n: [a, b, c, d, e]}\noutput: {of: \"{n}.json\"}\n",
    );
    let write = |name: &str, speed: u32, fan: u32| {
        let text = json!({"part": name, "speed": speed, "fan": fan}).to_string();
        project.write(&format!("{name}.json"), text);
    };
    ["a", "b", "c", "d", "e"]
        .into_iter()
        .for_each(|name| write(name, 1500, 0));
    project.approve();
    for (name, speed, fan) in [
        ("a", 1800, 0),
        ("b", 1800, 1),
        ("c", 1800, 0),
        ("d", 18000, 0),
        ("e", 1800, 0),
    ] {
        write(name, speed, fan);
    }
    assert_eq!(groups(&project), json!([["job/a", "job/c", "job/e"]]));
    project
        .goldpath(&["run", "--markdown", "r.md"])
        .exits(1)
        .matches_transcript();
    let markdown = project.read("r.md");
    let (before_records, _) = markdown.split_once("## job/a").unwrap();
    let (_, from_totals) = before_records.split_once("**5 cases").unwrap();
    Ran {
        code: Some(1),
        stdout: from_totals.to_owned(),
        stderr: String::new(),
    }
    .matches_transcript();
    review(&project, &["--groups"], "a\nq\n")
        .exits(0)
        .matches_transcript();
    project.goldpath(&["run"]).says("3 passed, 2 changed");
}

#[test]
fn what_a_case_lets_pass_is_a_further_difference() {
    let project = parts(4);
    for name in ["p002", "p003"] {
        project.edit(
            &format!("cases/{name}.yaml"),
            "  checks",
            "  tolerance: 1 mm\n  checks",
        );
    }
    let case = "matrix: {n: [a, b, c]}\noutput: {of: '{n}.json', tolerance: {relative: 10%}}";
    project.write("cases/job.yaml", case);
    let write = |name: &str, version: &str, reach: u32| {
        let text = json!({"version": version, "reach": reach}).to_string();
        project.write(&format!("{name}.json"), text);
    };
    ["a", "b", "c"]
        .into_iter()
        .for_each(|name| write(name, "1", 1000));
    project.approve();
    for (name, reach) in [("a", 1000), ("b", 1000), ("c", 1099)] {
        write(name, "2", reach);
    }
    for file in (0..4).map(|n| format!("build/p00{n}.gcode")) {
        project.write(&file, project.read(&file).replace("F3000", "F3300"));
    }
    project.edit("build/p003.gcode", "X10.0000 Y-7", "X10.4000 Y-7");
    assert_eq!(
        groups(&project),
        json!([["p000", "p001", "p002"], ["job/a", "job/b"]])
    );
    for name in ["p003", "job/c"] {
        project
            .goldpath(&["run", name])
            .says("more differs, which the case lets pass");
    }
}

#[test]
fn a_command_in_another_place_of_the_start_code_is_another_change() {
    let project = parts(3);
    let edit = |n: u32, old, new| project.edit(&format!("build/p00{n}.gcode"), old, new);
    for n in 0..3 {
        edit(n, "M83\n", "M83\nM104 S200\n");
    }
    project.approve();
    edit(0, "M104", "M104 S0\nM104");
    edit(1, "M104", "M104 S0\nM104");
    edit(2, "S200", "S200\nM104 S0");
    assert_eq!(groups(&project), json!([["p000", "p001"]]));
}

#[test]
fn the_same_bytes_that_mean_something_else_are_a_change_of_their_own() {
    let Some(team) = Team::around(Project::new()) else {
        return;
    };
    // Both reach (√3, 0, 0), with the elbow on either side.
    let case = "units: {length: m, angle: deg}
matrix: {n: [a, b]}
ik:
  robot: {dh: {convention: standard, joints: [{a: 1}, {a: 1}]}}
  targets: targets.csv
  joints: {file: joints.json, at: up}
  checks: {position: 1 mm}
description: '{n}'
";
    team.write("cases/arm.yaml", case)
        .write("targets.csv", "x,y,z\n1.73205,0,0\n")
        .write("joints.json", r#"{"up": [[30, -60]], "down": [[-30, 60]]}"#)
        .approve();
    team.commit().git(&["checkout", "-qb", "work"]);
    team.edit("cases/arm.yaml", "at: up", "at: down");
    assert_eq!(groups(&team), json!([]));
    let is_told = |ran: Ran| {
        ran.says("the approved golden now reads otherwise")
            .says("60.000 to 60.000 deg");
    };
    is_told(team.goldpath(&["run"]));
    is_told(review(&team, &[], "q\n"));
    team.approve();
    is_told(team.commit().goldpath(&["changes", "--base", "main"]));
}

#[test]
fn a_group_can_be_opened_and_its_rest_answered_at_once() {
    let project = parts(4);
    project.approve();
    replace_mesh(&project);
    project.goldpath(&["run"]).exits(1).matches_transcript();
    let ran = review(&project, &["--groups"], "c\ns\ng\na\n");
    ran.exits(0).matches_transcript();
    assert_eq!(pending(&project), ["p000"]);
    project.goldpath(&["run"]).says("3 passed, 1 changed");
}

#[test]
fn a_piped_answer_is_for_one_case_unless_groups_are_asked_for() {
    let project = parts(3);
    project.approve();
    replace_mesh(&project);
    project.goldpath(&["run"]).exits(1);
    review(&project, &[], "a\n").exits(0).matches_transcript();
    assert_eq!(pending(&project), ["p001", "p002"]);
    review(&project, &["--groups"], "r\n").says("0 accepted, 2 rejected");
    assert!(pending(&project).is_empty());
    project.goldpath(&["run"]).says("1 passed, 2 changed");
}

#[test]
fn a_new_tolerance_never_says_nothing_else() {
    let project = parts(4);
    project.approve();
    for index in 0..4 {
        project.edit(
            &format!("cases/p00{index}.yaml"),
            "  checks",
            "  tolerance: 1 mm\n  checks",
        );
    }
    for index in [2, 3] {
        project.write(
            &format!("build/p00{index}.gcode"),
            square::gcode("", index as f64 + 0.5),
        );
    }
    let run = project.goldpath(&["run"]);
    let ran = review(&project, &["--groups"], "s\ns\n");
    for ran in [run, ran] {
        assert!(!ran.matches_transcript().stdout.contains("nothing else"));
    }
}

#[test]
fn a_command_that_shape_passes_over_is_a_further_difference() {
    let project = parts(3);
    for name in ["p000", "p001", "p002"] {
        project.edit(
            &format!("cases/{name}.yaml"),
            "  checks",
            "  compare: shape\n  checks",
        );
    }
    project.approve();
    replace_mesh(&project);
    for name in ["p000", "p001", "p002"] {
        project.edit(&format!("build/{name}.gcode"), "1 May", "2 May");
    }
    project.edit("build/p001.gcode", "M83\n", "M83\nM4711\n");
    assert_eq!(groups(&project), json!([["p000", "p002"]]));
    let ran = review(&project, &["--groups"], "a\n");
    ran.says("M4711").matches_transcript();
    assert_eq!(pending(&project), ["p001"]);
}

#[test]
fn sign_and_the_annotations_tell_a_group_once() {
    let Some(team) = Team::around(parts(3)) else {
        return;
    };
    let team = team.with_signed_main();
    replace_mesh(&team);
    let mut on_github = team.command(GOLDPATH);
    on_github
        .arg("run")
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", team.root());
    assert_eq!(
        Ran::of(&mut on_github)
            .matches_transcript()
            .stdout
            .matches("::error")
            .count(),
        1
    );
    team.accept_without_key();
    team.sign("first", &["--all"]).exits(0).matches_transcript();
    team.gate().exits(0);
}

#[cfg(unix)]
#[test]
fn five_hundred_cases_take_one_answer_and_one_signature() {
    let Some(team) = Team::around(parts(501)) else {
        return;
    };
    let team = team.with_signed_main();
    replace_mesh(&team);
    team.edit("build/p250.gcode", "M83\n", "M83\nM104 S260\n");
    let ran = team.goldpath(&["run", "--markdown", &team.outside("r.md")]);
    ran.exits(1).matches_transcript();

    let mut command = team.command(GOLDPATH);
    command
        .args(["review", "--key", &team.key("first")])
        .env("NO_COLOR", "1");
    let mut terminal = Terminal::of_size(command, 40, 80);
    let shown = terminal.read_until("[q]uit > ");
    let (_, group) = shown.split_once("[1/2] 500 cases").expect(&shown);
    assert!(group.lines().count() <= 40, "{group}");
    terminal.press("a\n");
    terminal.read_until("[2/2] p250");
    terminal.press("s\n");
    terminal.read_until("Signed 500 cases as first@example.com");

    team.gate()
        .exits(1)
        .says("501 cases: 500 passed, 1 changed");
    assert_eq!(team.last_review("p000"), team.last_review("p500"));
    assert_ne!(team.last_review("p000"), team.last_review("p250"));
}
