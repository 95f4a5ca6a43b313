//! `init`, `new`, `schema` and `completions`.

use crate::project::Project;

#[test]
fn init_writes_a_project_that_passes_once_accepted() {
    let project = Project::new();
    project.goldpath(&["init"]).exits(0);
    project
        .approve()
        .goldpath(&["run", "--ci"])
        .exits(0)
        .matches_transcript();
    assert!(!project.has("Cargo.toml") && !project.has(".github"));
    project.edit("fixtures/example/wall.gcode", "X-7 Y7", "X-7 Y8");
    project.edit("cases/example/arm.yaml", "a: 0.3", "a: 0.31");
    project.goldpath(&["run"]).exits(1).says("2 failed");
}

#[test]
fn init_overwrites_nothing_and_adds_nothing_twice() {
    let project = Project::new();
    project
        .write(".gitignore", "build/")
        .write("Cargo.toml", "mine")
        .write("fixtures/example/box.stl", "mine");
    for _ in 0..2 {
        project
            .goldpath(&["init", "--workflow", "--cargo-insta"])
            .exits(0)
            .matches_transcript();
    }
    assert_eq!(
        project.read(".gitignore"),
        "build/\n*.snap.new\n.goldpath-*.tmp\n"
    );
    assert_eq!(
        project.read("Cargo.toml") + &project.read("fixtures/example/box.stl"),
        "minemine"
    );
    assert!(
        project
            .read(".github/workflows/goldpath.yml")
            .contains("goldpath run --ci")
    );
}

#[test]
fn new_writes_one_case_below_cases_and_never_over_another() {
    let project = Project::new();
    project.write("cases/old.yml", "mine");
    project.goldpath(&["new", "slice", "walls/box"]).exits(0);
    project
        .goldpath(&["run", "walls"])
        .exits(2)
        .matches_transcript();
    for name in ["walls/box", "old", "../out", "/tmp/out", "a/../../out", ""] {
        project.goldpath(&["new", "output", name]).exits(2);
    }
    assert!(project.read("cases/walls/box.yaml").contains("slice:") && !project.has("out.yaml"));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new()
            .goldpath(&["completions", shell])
            .exits(0)
            .says("shard");
    }
}
