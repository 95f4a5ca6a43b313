//! `goldpath review`, with and without signers.

use super::team::{Team, case};
#[cfg(unix)]
use crate::project::Ran;
use crate::square;

#[test]
fn new_cases_are_shown_whole_and_each_answer_is_carried_out() {
    let team = or_skip!(Team::unsigned());
    team.write(
        "cases/c.yaml",
        format!("provenance: \"by hand \\e[2J\"\n{}", case("a")),
    );
    team.review(&[], "").exits(0).matches_transcript();
    team.goldpath(&["run"]).exits(1);
    let ran = team.review(&[], "accept\nR\r\ns\n");
    ran.exits(0).matches_transcript();
    let states = [
        "a.snap",
        "a.snap.new",
        "b.snap",
        "b.snap.new",
        "c.snap",
        "c.snap.new",
    ];
    let states = states.map(|file| team.has(&format!("snapshots/{file}")));
    assert_eq!(states, [true, false, false, false, false, true]);
}

#[test]
fn enter_and_nonsense_choose_nothing() {
    let team = or_skip!(Team::unsigned());
    team.goldpath(&["run"]).exits(1);
    team.review(&[], "\n\ny\nall\n \n")
        .exits(0)
        .matches_transcript();
    assert!(team.has("snapshots/a.snap.new") && !team.has("snapshots/a.snap"));
}

#[test]
fn a_quit_or_the_end_of_input_signs_what_was_accepted() {
    for answers in ["a\nq\na\n", "a\n"] {
        let team = or_skip!(Team::signed());
        team.output("a", 5)
            .output("b", 6)
            .goldpath(&["run"])
            .exits(1);
        team.review(&["--key", &team.key("first")], answers)
            .exits(0)
            .matches_transcript();
        assert!(team.has("snapshots/b.snap.new"));
        team.gate().exits(1).matches_transcript();
    }
}

#[test]
fn the_change_is_worked_out_afresh() {
    let team = or_skip!(Team::around(square::approved()));
    square::shift(&team, 0.25);
    team.edit(square::CASE, "0.01 mm", "0.02 mm");
    team.copy(
        crate::project::bundled("fixtures/slice/funnel.stl"),
        "fixtures/box.stl",
    );
    team.goldpath(&["run"]).exits(1);
    let pending = team.read(square::PENDING);
    let description = pending
        .lines()
        .find(|line| line.starts_with("description"))
        .unwrap();
    team.edit(square::PENDING, description, "description: \"harmless\"");
    let ran = team.review(&[], "w\ns\n");
    ran.says("0.25 mm").matches_transcript();
    assert!(!ran.stdout.contains("harmless"));
    team.edit(square::CASE, "0.02 mm", "0.03 mm");
    team.review(&[], "a\n").exits(2).matches_transcript();
}

#[test]
fn with_signers_the_change_is_from_what_was_signed() {
    let team = or_skip!(Team::signed());
    team.edit("cases/a.yaml", "0.01", "0.5");
    team.accept_without_key()
        .output("a", 5)
        .remove("cases/b.yaml");
    team.goldpath(&["run"]).exits(1).matches_transcript();
    team.review(&["--key", &team.key("other")], "a\na\n")
        .exits(2)
        .matches_transcript();
    let ran = team.review(&["--key", &team.key("first")], "a\na\n");
    ran.exits(0).matches_transcript();
    team.gate().exits(0);
}

#[test]
#[cfg(unix)]
fn shards_from_ci_are_reviewed_without_the_program() {
    let team = or_skip!(Team::signed());
    let slicer = format!("slicer={}", team.script("slicer", r#"echo "length $1""#));
    for name in ["a", "b", "c", "d"] {
        let case = format!("requires: slicer\noutput: {{of: {{run: [slicer, of-{name}]}}}}\n");
        team.write(&format!("cases/{name}.yaml"), case);
    }
    let folders = ["1", "2", "all"].map(|name| team.outside(name));
    for (shard, folder) in ["1/2", "2/2", "1/1"].iter().zip(&folders) {
        team.gate_with(&[
            "--program",
            &slicer,
            "--shard",
            shard,
            "--pending-dir",
            folder,
        ])
        .exits(1);
    }
    let key = team.key("first");
    team.review(&["--from", &team.outside("3")], "")
        .exits(2)
        .matches_transcript();
    team.home
        .edit("all/c.snap.new", "length of-c", "length of-x");
    team.review(&["--from", &folders[2]], "s\ns\ns\n")
        .exits(2)
        .matches_transcript();
    let from = ["--key", &key, "--from", &folders[0], &folders[1]];
    team.review(&[&from[..], &["--from", &folders[2]]].concat(), "s\ns\ns\n")
        .exits(2)
        .matches_transcript();
    team.review(&from, "a\na\na\na\n")
        .exits(0)
        .matches_transcript();
    team.gate_with(&["--program", &slicer])
        .exits(0)
        .matches_transcript();
}

#[test]
#[cfg(unix)]
fn the_picture_opens_and_the_question_is_asked_again() {
    let team = or_skip!(Team::around(square::approved()));
    square::shift(&team, 0.25);
    team.goldpath(&["run"]).exits(1);
    let review =
        |browser: &str, answers| Ran::of(team.reviewer(&[], answers).env("BROWSER", browser));
    review(&team.outside("missing"), "o\ns\n")
        .exits(0)
        .says("cannot start a browser")
        .says(".html");
    review(&team.script("browser", r#"cp "$1" "$HOME/seen""#), "o\na\n")
        .exits(0)
        .matches_transcript();
    let page = team.home.read("seen");
    assert!(page.contains("square") && page.contains("0.25 mm"));
}

#[test]
fn output_that_hides_behind_a_new_tolerance_is_told() {
    let (moved, unseen) = ("no longer the golden", "will pass unseen");
    let team = or_skip!(Team::unsigned());
    team.accept_without_key().edit("cases/a.yaml", "0.01", "10");
    team.edit("cases/b.yaml", "fast", "slow")
        .goldpath(&["run"])
        .exits(1);
    let ran = team.review(&["a"], "");
    assert!(!ran.says(unseen).matches_transcript().stdout.contains(moved));
    assert!(!team.review(&["b"], "").stdout.contains(unseen));
    team.output("a", 5)
        .review(&["a"], "")
        .says(moved)
        .matches_transcript();

    let folder = team.outside("pending");
    team.goldpath(&["run", "--ci", "--pending-dir", &folder])
        .exits(1);
    team.remove("build")
        .review(&["a", "--from", &folder], "")
        .matches_transcript();
}

#[test]
fn a_new_case_shows_its_checks_and_what_is_not_verified() {
    let team = or_skip!(Team::around(square::project()));
    team.goldpath(&["run"]).exits(1);
    team.review(&[], "").matches_transcript();
}

#[test]
fn the_artifact_of_the_workflow_is_taken_as_it_unpacks() {
    let team = or_skip!(Team::unsigned());
    team.home
        .write("results/report.md", "")
        .write("passed/report.md", "");
    let [results, passed, pending] =
        ["results", "passed", "results/pending"].map(|it| team.outside(it));
    team.review(&["--from", &results], "")
        .exits(2)
        .matches_transcript();
    team.goldpath(&["run", "--ci", "--pending-dir", &pending])
        .exits(1);
    team.review(&["--from", &results, &passed], "a\na\n")
        .exits(0)
        .matches_transcript();
    team.goldpath(&["run"]).exits(0);
}

#[test]
fn accept_and_reject_take_matrices_patterns_and_files_but_no_parts() {
    let team = or_skip!(Team::unsigned());
    team.write(
        "cases/set/grid.yaml",
        "matrix: {part: [a, b]}\noutput: {of: \"build/{part}.txt\"}\n",
    );
    team.goldpath(&["run"]).exits(1).matches_transcript();
    for part in ["set", "grid", "set/gri", "grid*", "?", ""] {
        team.goldpath(&["accept", part])
            .exits(2)
            .matches_transcript();
    }
    for whole in ["set/grid", "set/*", "./cases/set/grid.yaml"] {
        let ran = team.goldpath(&["reject", whole]);
        assert_eq!(ran.exits(0).stdout.matches("rejected").count(), 2);
        assert!(team.has("snapshots/a.snap.new"));
        team.goldpath(&["run"]).exits(1);
    }
    team.goldpath(&["accept", "set/grid", "cases/a.yaml"])
        .exits(0)
        .matches_transcript();
}
