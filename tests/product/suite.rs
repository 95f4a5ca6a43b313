//! Many cases at once: finding, selecting and reporting them.

use crate::project::{GOLDPATH, Project, Ran};

fn suite(names: &[&str]) -> Project {
    let project = Project::new();
    project.write("out.txt", "hello");
    for name in names {
        project.write(&format!("cases/{name}.yaml"), "output: {of: out.txt}");
    }
    project
}

/// `name status` for each case of a run.
fn verdicts(project: &Project, args: &[&str]) -> Vec<String> {
    let report = project
        .goldpath(&[&["run", "--format", "json"], args].concat())
        .json();
    assert_eq!(report["format"], 1);
    let line =
        |case: &serde_json::Value| format!("{} {}", case["name"], case["status"]).replace('"', "");
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn cases_are_named_by_their_paths_and_found_from_below() {
    let project = suite(&["a/v1.2 é", "b"]);
    project
        .write("cases/c.yml", "output: {of: out.txt}")
        .write("cases/notes.md", "x")
        .write("cases/.#b.yaml", "[");
    project.approve();
    assert_eq!(
        verdicts(&project, &[]),
        ["a/v1.2 é passed", "b passed", "c passed"]
    );
    Ran::of(
        project
            .command(GOLDPATH)
            .arg("run")
            .current_dir(project.path("cases/a")),
    )
    .exits(0);
    let elsewhere = Project::new();
    elsewhere.goldpath(&["run"]).exits(2).matches_transcript();
    elsewhere
        .goldpath(&["run", "--root", project.root().to_str().unwrap()])
        .exits(0);
    project
        .write("cases/b.yml", "output: {of: out.txt}")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn all_bad_cases_are_reported_together_and_stop_no_other() {
    let project = suite(&["good"]);
    project
        .write(
            "cases/key.yaml",
            "slice:\n  gcode: a.gcode\n  tolerence: 1 mm\n",
        )
        .write(
            "cases/unit.yaml",
            "slice:\n  gcode: a.gcode\n  checks:\n    layer_height: 2\n",
        )
        .write(
            "cases/null.yaml",
            "slice:\n  gcode: a.gcode\n  checks:\n    layer_count:\n",
        )
        .write("cases/file.yaml", "tags: [a]\noutput:\n  of: out.text\n")
        .write("cases/both.yaml", "slice: {gcode: a}\noutput: {of: a}\n")
        .write("cases/empty.yaml", "# later\n");
    let ran = project.goldpath(&["run"]);
    ran.exits(2).matches_transcript();
    assert!(ran.stdout.lines().last().unwrap().starts_with("Next: "));
}

#[test]
fn selecting_nothing_is_an_error() {
    let project = suite(&["ik/a", "fk/a"]);
    project
        .write("cases/b.yaml", "tags: [slow]\noutput: {of: out.txt}")
        .approve();
    assert_eq!(verdicts(&project, &["ik/"]), ["ik/a passed"]);
    assert_eq!(verdicts(&project, &["*/a"]), ["fk/a passed", "ik/a passed"]);
    assert_eq!(verdicts(&project, &["cases/fk/a.yaml"]), ["fk/a passed"]);
    assert_eq!(verdicts(&project, &["--tag", "slow"]), ["b passed"]);
    for args in [
        &["zz"][..],
        &["ik", "zz"],
        &["--tag", "slwo"],
        &["ik", "--tag", "slow"],
        &["--shard", "3/2"],
        &["--jobs", "0"],
    ] {
        project.goldpath(&[&["run"], args].concat()).exits(2);
    }
    let empty = Project::new();
    empty
        .write("cases/README", "")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_missing_program_skips_a_case_but_never_passes_a_gate() {
    let project = suite(&["a"]);
    project.approve().write(
        "cases/b.yaml",
        "requires: [no-such-slicer]\noutput: {of: out.txt}",
    );
    project.goldpath(&["run"]).exits(0).matches_transcript();
    project.goldpath(&["run", "--ci"]).exits(2);
    Ran::of(project.command(GOLDPATH).arg("run").env("CI", "true")).exits(2);
    project
        .goldpath(&["run", "b"])
        .exits(2)
        .matches_transcript();
    let program = format!("no-such-slicer={GOLDPATH}");
    assert_eq!(verdicts(&project, &["b", "--program", &program]), ["b new"]);
}

#[test]
fn a_snapshot_without_a_case_is_unapproved_where_it_is_selected() {
    let project = suite(&["kept", "gone"]);
    project.approve();
    std::fs::remove_file(project.path("cases/gone.yaml")).unwrap();
    assert_eq!(verdicts(&project, &[]), ["gone unapproved", "kept passed"]);
    project.goldpath(&["run"]).exits(1).matches_transcript();
    project.goldpath(&["run", "kept"]).exits(0);
}

#[test]
fn shards_are_complete_disjoint_and_stable() {
    let project = suite(&["a", "b", "c", "d", "e", "f", "g", "h"]);
    project.approve();
    std::fs::remove_file(project.path("cases/h.yaml")).unwrap();
    let shards = |project: &Project| {
        ["1/3", "2/3", "3/3"].map(|shard| verdicts(project, &["--shard", shard]))
    };
    let before = shards(&project);
    let mut all = before.concat();
    all.sort();
    assert_eq!(all, verdicts(&project, &[]));
    // SHA-256 of "a" starts ca978112ca1bbdca, which is 1 modulo 3.
    assert!(before[1].contains(&"a passed".to_owned()));
    project.write("cases/0.yaml", "output: {of: out.txt}");
    let mut after = shards(&project);
    after
        .iter_mut()
        .for_each(|shard| shard.retain(|line| line != "0 new"));
    assert_eq!(after, before);
    project
        .goldpath(&["run", "--shard", "1/1000000"])
        .exits(0)
        .matches_transcript();
}

#[test]
fn each_cell_of_a_matrix_is_approved_on_its_own() {
    let project = Project::new();
    project
        .write("a.txt", "a")
        .write("b.txt", "b")
        .write("c.txt", "c");
    project
        .write(
            "cases/m.yaml",
            "matrix: {part: [a, b]}\noutput: {of: '{part}.txt'}",
        )
        .approve();
    project
        .edit("cases/m.yaml", "[a, b]", "[c, a, b]")
        .write("b.txt", "B");
    assert_eq!(
        verdicts(&project, &[]),
        ["m/a passed", "m/b changed", "m/c new"]
    );
    assert_eq!(
        verdicts(project.edit("cases/m.yaml", "c, a, b]", "a]"), &[]),
        ["m/a passed", "m/b unapproved"]
    );
    assert_eq!(
        verdicts(project.edit("cases/m.yaml", "a]", "a"), &[]),
        ["m error"]
    );
}

#[test]
fn no_colour_or_control_character_reaches_a_pipe() {
    let project = suite(&["a"]);
    project
        .approve()
        .write("out.txt", "\u{1b}[2J\u{7}wiped\u{202e}");
    let ran = project.goldpath(&["run"]);
    ran.exits(1).matches_transcript();
    assert!(!ran.stdout.contains(['\u{1b}', '\u{7}', '\u{202e}']));
    assert!(!project.read("snapshots/a.snap.new").contains('\u{1b}'));
}

#[test]
fn a_case_keeps_a_tag_until_its_loss_is_approved() {
    let project = Project::new();
    for name in ["a", "b"] {
        project.write(
            &format!("cases/{name}.yaml"),
            "tags: [fast]\noutput: {of: out.txt}\n",
        );
    }
    project.write("out.txt", "1\n").approve();
    project.edit("cases/a.yaml", "fast", "slow");
    project
        .goldpath(&["run", "--tag", "fast"])
        .exits(1)
        .says("1 changed");
    project.goldpath(&["accept", "a"]).exits(0);
    project
        .goldpath(&["run", "--tag", "fast"])
        .exits(0)
        .says("1 passed");
}
