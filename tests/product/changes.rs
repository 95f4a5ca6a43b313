//! `goldpath changes`: what a second person sees of a branch's approvals.

use serde_json::{Value, json};

use crate::project::{Project, Ran};
use crate::signing::team::Team;
use crate::square;

const CHANGES: [&str; 3] = ["changes", "--base", "main"];

/// `project`, approved on `main`; the branch `work` is checked out.
fn branch_of(project: Project) -> Option<Team> {
    let team = Team::around(project)?;
    team.approve();
    team.commit().git(&["checkout", "-qb", "work"]);
    Some(team)
}

/// As a careful author would leave it: without the goldens that only `main` needs.
fn approve(team: &Team) {
    team.goldpath(&["prune", "--yes"]).exits(0);
    team.approve().goldpath(&["prune", "--yes"]).exits(0);
    team.commit();
}

fn changes(team: &Team, more: &[&str]) -> Ran {
    team.goldpath(&[&CHANGES, more].concat())
}

#[track_caller]
fn only_case(team: &Team, code: i32) -> Value {
    let report = changes(team, &["--format", "json"]).exits(code).json();
    assert_eq!(report["cases"].as_array().unwrap().len(), 1, "{report:#}");
    report["cases"][0].clone()
}

fn numbers(names: &[&str]) -> Project {
    let project = Project::new();
    for (value, name) in names.iter().enumerate() {
        project.write(&format!("{name}.txt"), format!("{value}\n"));
        project.write(
            &format!("cases/{name}.yaml"),
            format!("output: {{of: {name}.txt}}\n"),
        );
    }
    project
}

#[test]
fn a_changed_toolpath_is_told_as_the_run_told_it_and_drawn() {
    let Some(team) = branch_of(square::project()) else {
        return;
    };
    changes(&team, &[]).exits(0).matches_transcript();
    square::shift(&team, 0.5);
    let at_run = team.expect("changed");
    // What is only pending is not approved.
    changes(&team, &[]).exits(0).says("no change");
    let old_golden = square::golden_of(&team, square::SNAPSHOT);
    approve(&team);
    team.remove(square::GCODE);
    assert!(!team.has(&old_golden));

    assert_eq!(only_case(&team, 0)["change"], at_run["change"]);
    changes(&team, &["--html", "c.html"])
        .exits(0)
        .says("0.5 mm");
    let page = team.read("c.html");
    assert!(page.contains("goldpath: approved on this branch"));
    assert!(page.contains(r#""names":["approved","new"]"#));
}

#[test]
fn every_sort_of_change_is_listed_and_what_main_did_since_is_not() {
    let project = numbers(&[
        "changed",
        "gone",
        "loose",
        "moved",
        "same",
        "unapproved",
        "later",
    ]);
    project.write("in.txt", "7\n");
    let case = "output: {of: {run: [git, hash-object, same.txt], inputs: {a: in.txt}}}\n";
    project.write("cases/fixture.yaml", case);
    let Some(team) = branch_of(project) else {
        return;
    };
    team.switch("main").write("later.txt", "99\n");
    approve(&team);
    team.switch("work")
        .remove("cases/gone.yaml")
        .remove("cases/moved.yaml");
    team.write("cases/sub/moved.yaml", "output: {of: moved.txt}\n")
        .write("cases/fresh.yaml", "output: {of: fresh.txt}\n")
        .write("fresh.txt", "12\n")
        .write("changed.txt", "0.25\n")
        .write("in.txt", "8\n")
        .edit("cases/loose.yaml", "}", ", tolerance: {absolute: 5}}");
    approve(&team);
    team.remove("snapshots/unapproved.snap");
    team.write("snapshots/allowed_signers", "");

    changes(&team, &["--markdown", "c.md"])
        .exits(0)
        .matches_transcript();
    team.file("c.md").matches_transcript();
    let report = changes(&team, &["--format", "json"]).json();
    let cases = report["cases"].as_array().unwrap().iter();
    let listed = cases.map(|it| json!([it["name"], it["status"], it["renamed_from"]]));
    let expected = json!([
        ["changed", "changed", null],
        ["fixture", "changed", null],
        ["fresh", "new", null],
        ["gone", "removed", null],
        ["loose", "changed", null],
        ["sub/moved", "renamed", "moved"],
        ["unapproved", "removed", null],
    ]);
    assert_eq!(Value::from_iter(listed), expected);
    assert_eq!(
        json!([report["format"], report["unchanged"]]),
        json!([1, 2])
    );
    changes(&team, &["sub/", "--format", "json"])
        .exits(0)
        .matches_transcript();
    changes(&team, &["nothing"])
        .exits(2)
        .says("no approved case matches `nothing`");
}

#[test]
fn a_looser_tolerance_does_not_hide_what_was_approved_with_it() {
    let Some(team) = branch_of(square::project()) else {
        return;
    };
    square::shift(&team, 0.5);
    approve(&team);
    team.edit(square::CASE, "0.01 mm", "1 mm");
    // Whether the new tolerance is approved or not.
    for _ in 0..2 {
        let case = only_case(&team, 0);
        let message = case["change"]["output"]["message"].as_str().unwrap();
        assert!(
            message.starts_with("by the settings of main") && message.contains("0.5 mm"),
            "{case:#}"
        );
        team.goldpath(&["run"]);
        team.goldpath(&["accept", "--all"]);
    }
}

#[test]
fn an_edited_snapshot_is_shown_for_what_it_is() {
    let Some(team) = branch_of(square::project()) else {
        return;
    };
    team.edit(square::SNAPSHOT, "layers: 3", "layers: 4");
    changes(&team, &[]).exits(0).matches_transcript();
    team.write(square::SNAPSHOT, "nonsense");
    assert_eq!(only_case(&team, 2)["status"], "error");
}

#[test]
fn no_command_of_a_case_runs_and_alike_cases_form_a_group() {
    let project = square::project();
    let command = |file: &str| format!("{{run: [sh, -c, 'touch ran; cat {file}']}}");
    let (stl, gcode) = ("fixtures/box.stl", square::GCODE);
    project
        .edit(square::CASE, stl, &command(stl))
        .edit(square::CASE, gcode, &command(gcode));
    for name in ["a", "b", "c"] {
        project.write(
            &format!("cases/{name}.yaml"),
            format!("output: {{of: {}}}\n", command("n")),
        );
    }
    project.write("n", "1\n");
    let Some(team) = branch_of(project) else {
        return;
    };
    square::shift(&team, 0.5);
    for name in ["a", "b", "c"] {
        team.edit(
            &format!("cases/{name}.yaml"),
            "output",
            "tags: slow\noutput",
        );
    }
    approve(&team);
    team.remove("ran");
    let ran = changes(&team, &["--html", "c.html"]);
    ran.exits(0)
        .says("0.5 mm")
        .says("3 cases: setting tags changed, nothing else");
    assert!(!team.has("ran") && team.read("c.html").contains("<figure class=\"layers\">"));
}

#[test]
fn a_known_failure_is_counted_though_its_check_needs_a_command() {
    let Some(team) = branch_of(numbers(&["a"])) else {
        return;
    };
    let case = "units: {length: mm, angle: deg}
expect_failure: position
fk:
  robot: {dh: {convention: standard, joints: [{a: 100}]}}
  joints: [[0]]
  against: {poses: {run: [git, show, 'HEAD:poses.csv']}}
  checks: {position: 1}
golden: false
";
    team.write("cases/arm.yaml", case)
        .write("poses.csv", "x,y,z\n150,0,0\n");
    approve(team.commit());
    changes(&team, &["--markdown", "r.md"]).says("1 new, with 1 known failure");
    assert!(team.read("r.md").contains("- arm: position: 50 mm"));
}

#[test]
fn a_base_that_cannot_be_read_says_why() {
    let Some(team) = branch_of(numbers(&["a"])) else {
        return;
    };
    team.goldpath(&["changes", "--base", "mian", "--html", "c.html"])
        .exits(2)
        .matches_transcript();
    assert!(
        team.read("c.html")
            .contains("goldpath: nothing was verified")
    );

    team.commit().switch("main").commit().switch("work");
    let clone = team.outside("clone");
    team.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        "--no-local",
        ".",
        &clone,
    ]);
    team.goldpath(&["changes", "--root", &clone, "--base", "origin/main"])
        .exits(2)
        .matches_transcript();

    let plain = numbers(&["a"]);
    let mut command = plain.command(crate::project::GOLDPATH);
    command.env("GIT_CEILING_DIRECTORIES", plain.root().parent().unwrap());
    let ran = Ran::of(command.args(CHANGES).args(["--format", "json"]));
    assert_eq!(
        ran.exits(2).says("not in a git repository").json()["cases"],
        json!([])
    );
}

#[test]
fn a_golden_in_lfs_is_fetched_through_gits_filter_or_else_named() {
    let Some(team) = branch_of(numbers(&["a"])) else {
        return;
    };
    let golden = square::golden_of(&team, "snapshots/a.snap");
    team.home.copy(team.path(&golden), "object");
    team.switch("main")
        .write(&golden, "version https://git-lfs.github.com/spec/v1\n");
    team.commit().git(&["checkout", "-qB", "work"]);
    team.copy(team.home.path("object"), &golden)
        .write("a.txt", "5\n");
    approve(&team);
    changes(&team, &[]).exits(2).matches_transcript();

    // As Git LFS does, with one object.
    team.write(".gitattributes", "*.gz filter=lfs\n");
    team.git(&["config", "filter.lfs.smudge", "cat \"$HOME/object\""]);
    assert_eq!(only_case(&team, 0)["status"], "changed");

    let golden = square::golden_of(&team, "snapshots/a.snap");
    team.write(&golden, "version https://git-lfs.github.com/spec/v1\n");
    changes(&team, &[]).exits(2).says("run `git lfs pull`");
}

#[test]
fn a_tolerance_that_a_branch_loosens_in_a_shared_file_hides_nothing() {
    let project = Project::new();
    project
        .write("jobs/a.txt", "1\n")
        .write("shared.yaml", "output: {tolerance: 0.1}")
        .write(
            "cases/all.yaml",
            "extends: shared.yaml\nfor_each: {job: jobs/*.txt}\noutput: {of: '{job}'}",
        );
    let Some(team) = branch_of(project) else {
        return;
    };
    team.write("jobs/a.txt", "4\n").approve();
    team.edit("shared.yaml", "0.1", "5");
    approve(&team);
    changes(&team, &[])
        .exits(0)
        .says("by the settings of main, 1 number changed by 3");
}
