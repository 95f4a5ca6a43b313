//! The CI jobs that `init` writes, with their own scripts run in a real repository.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;

use crate::project::{GOLDPATH, Project, Ran};
use crate::signing::team::Team;

const GITHUB: &str = ".github/workflows/goldpath.yml";
const GITLAB: &str = ".gitlab-ci.yml";
const URL: &str = "https://example.com/goldpath.git";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const ROOT: &str = "tools/my gate";

fn yaml(project: &Project, file: &str) -> Value {
    serde_yaml::from_str(&project.read(file)).unwrap()
}

fn step(workflow: &Value, name: &str) -> Value {
    let mut steps = workflow["jobs"]["gate"]["steps"].as_array().unwrap().iter();
    steps.find(|step| step["name"] == name).unwrap()["run"].clone()
}

/// Runs it as a runner would: with the file's own `variables`, and those `given` by the host.
fn run(team: &Team, script: &Value, variables: &Value, given: &[(&str, &str)]) -> Ran {
    let mut shell = team.command("sh");
    let folders = [
        &team.home.path("bin"),
        Path::new(GOLDPATH).parent().unwrap(),
    ];
    let [stand_ins, own] = folders.map(Path::display);
    let path = format!("{stand_ins}:{own}:{}", std::env::var("PATH").unwrap());
    for (name, value) in variables.as_object().unwrap() {
        shell.env(name, value.as_str().unwrap());
    }
    shell.env("PATH", path).envs(given.iter().copied());
    Ran::of(shell.args(["-ec", script.as_str().unwrap()]))
}

/// An approved project in a subfolder, on a branch off `main`.
fn repository(host: &str) -> Option<Team> {
    let team = Team::around(Project::new())?;
    team.goldpath(&["init", ROOT, "--workflow", host, "--source", URL])
        .exits(0);
    team.goldpath(&["run", "--root", ROOT]).exits(1);
    team.goldpath(&["accept", "--all", "--root", ROOT]).exits(0);
    team.commit().git(&["remote", "add", "origin", "."]);
    team.git(&["checkout", "-qb", "work"]);
    Some(team)
}

/// A program that only says how it was called.
fn stand_in(team: &Team, name: &str) {
    let file = format!("bin/{name}");
    team.home.write(
        &file,
        format!("#!/bin/sh\nmkdir -p \"$GOLDPATH_HOME\"\necho {name} \"$@\"\n"),
    );
    std::fs::set_permissions(team.home.path(&file), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn the_github_job_gates_a_subfolder_from_the_top() {
    let Some(team) = repository("github") else {
        return;
    };
    assert!(!team.read(GITHUB).contains("vars.") && !team.has(&format!("{ROOT}/.github")));
    let workflow = yaml(&team, GITHUB);
    let script = step(&workflow, "Run the gate");
    let gate = |base| {
        run(
            &team,
            &script,
            &workflow["env"],
            &[("BASE", base), ("SHARD", "1/1")],
        )
    };
    gate("main").exits(0).says("2 passed");
    team.edit(
        &format!("{ROOT}/fixtures/example/wall.gcode"),
        "F3000",
        "F3100",
    );
    gate("main").exits(1).says("1 changed");
    assert!(team.has("goldpath-results/pending") && team.has("goldpath-results/report.md"));
}

#[test]
fn the_gitlab_job_finds_its_base_in_each_kind_of_pipeline() {
    let Some(team) = repository("gitlab") else {
        return;
    };
    let (file, main) = (yaml(&team, GITLAB), team.git(&["rev-parse", "main"]));
    let script = &file["goldpath-tools-my-gate"]["script"][0];
    let variables = &file[".goldpath-tools-my-gate"]["variables"];
    let zeros = "0".repeat(40);
    let gate = |target, before| {
        let given = [
            ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", target),
            ("CI_COMMIT_BEFORE_SHA", before),
        ];
        run(&team, script, variables, &given)
    };
    gate("main", &zeros).exits(0).says("2 passed");
    // Only a base shows that a case is gone.
    team.remove(&format!("{ROOT}/cases/example/arm.yaml"));
    team.remove(&format!("{ROOT}/snapshots/example/arm.snap"))
        .commit();
    gate("main", &zeros).says("example/arm");
    gate("", &main).says("example/arm");
    assert!(!gate("", &zeros).exits(0).stdout.contains("example/arm"));

    // A fork's own `main` may have lost the case too.
    let upstream = team.outside("upstream");
    team.git(&["clone", "-q", "--bare", ".", &format!("{upstream}.git")]);
    team.git(&["branch", "-f", "main"]);
    let given = [
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
        ("CI_MERGE_REQUEST_PROJECT_URL", &upstream),
    ];
    run(&team, script, variables, &given).says("example/arm");
}

#[test]
fn a_job_installs_the_pinned_source_and_keeps_it() {
    let Some(team) = repository("gitlab") else {
        return;
    };
    team.goldpath(&["init", ROOT, "--workflow", "--source", URL])
        .exits(0);
    stand_in(&team, "cargo");
    stand_in(&team, "python3");
    let pinned = format!("--git {URL} --rev v{VERSION} goldpath");
    let folder = team.path(".goldpath");
    let home = ("GOLDPATH_HOME", folder.to_str().unwrap());

    let workflow = yaml(&team, GITHUB);
    run(
        &team,
        &step(&workflow, "Install goldpath"),
        &workflow["env"],
        &[home],
    )
    .exits(0)
    .says(&pinned);

    let file = yaml(&team, GITLAB);
    let script = &file["goldpath-tools-my-gate-install"]["script"][0];
    let variables = &file[".goldpath-tools-my-gate"]["variables"];
    run(&team, script, variables, &[home])
        .exits(0)
        .says(&pinned);
    assert_eq!(run(&team, script, variables, &[home]).exits(0).stdout, "");
    let from = |source| {
        run(
            &team,
            script,
            variables,
            &[home, ("GOLDPATH_SOURCE", source)],
        )
    };
    for wheel in ["vendor/a.whl", "https://example.com/a.whl#sha256=0"] {
        from(wheel)
            .exits(0)
            .says("python3 -I -m pip install")
            .says(wheel);
    }
    from(URL).exits(2).says("set GOLDPATH_SOURCE");
}

#[test]
fn a_ci_file_that_is_taken_stays_and_the_job_goes_beside_it() {
    let Some(team) = repository("github") else {
        return;
    };
    let first = team.write(GITLAB, "mine: {script: [make]}\n").read(GITHUB);
    for _ in 0..2 {
        team.goldpath(&["init", "other", "--workflow"])
            .exits(0)
            .matches_transcript();
    }
    team.goldpath(&["init", "other", "--workflow", "gitlab", "--source", "a.whl"])
        .exits(0)
        .matches_transcript();
    assert_eq!(
        (team.read(GITHUB), team.read(GITLAB).as_str()),
        (first, "mine: {script: [make]}\n")
    );
    let beside = yaml(&team, ".github/workflows/goldpath-other-gate.yml");
    assert_eq!(beside["env"]["GOLDPATH_ROOT"], "other");
    assert!(
        team.read(".gitlab/goldpath-other.yml")
            .contains("\"a.whl\"")
    );
}

#[test]
fn a_folder_may_follow_the_bare_flag() {
    let project = Project::new();
    project.goldpath(&["init", "--workflow", "gate"]).exits(0);
    project
        .goldpath(&["init", "--ci", "--cargo-insta", "second"])
        .exits(0);
    assert!(project.has(&format!("gate/{GITHUB}")) && project.has(&format!("second/{GITHUB}")));
    project
        .goldpath(&["init", "third", "--workflow", "gitlub"])
        .exits(2)
        .says("gitlab");
    assert!(!project.has("third"));
}

#[test]
fn a_source_is_never_code_or_a_secret() {
    let project = Project::new();
    for source in [
        "https://a/${{ x }}",
        "https://a/\"",
        "https://me:word@a/b",
        "git@a:b.git",
        "goldpath",
        "-e.whl",
    ] {
        project
            .goldpath(&["init", "--workflow", &format!("--source={source}")])
            .exits(2);
    }
    assert!(!project.has(".github"));
    project
        .goldpath(&["init", "--workflow", "--source", "ssh://git@a/b#1234abc"])
        .exits(0);
    assert_eq!(
        yaml(&project, GITHUB)["env"]["GOLDPATH_SOURCE"],
        "ssh://git@a/b#1234abc"
    );
}

#[test]
fn a_base_that_a_force_push_removed_is_named_as_such() {
    let Some(team) = Team::signed() else { return };
    for id in ["1234567890".repeat(4), "0".repeat(40)] {
        team.goldpath(&["run", "--ci", "--base", &id])
            .exits(2)
            .matches_transcript();
    }
}
