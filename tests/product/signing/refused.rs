//! What someone without a signer's key might try. Each must leave the gate closed.

use super::team::{NAMESPACE, SIGNERS, Team, case};
use crate::square;

#[test]
fn accepting_without_a_key() {
    let team = or_skip!(Team::signed());
    team.gate().exits(0);
    team.output("a", 5).goldpath(&["run"]).exits(1);
    team.goldpath(&["accept", "a"]).matches_transcript();
    team.gate().exits(1).matches_transcript();
    team.goldpath(&["run"]).exits(1).matches_transcript();
    team.goldpath(&["list"]).matches_transcript();

    team.output("a", 1).write("cases/c.yaml", case("a"));
    team.accept_without_key()
        .gate()
        .exits(1)
        .matches_transcript();
}

#[test]
fn editing_a_slice_case_its_fixture_or_its_snapshot() {
    let team = or_skip!(Team::around(square::project())).with_signed_main();
    team.gate().exits(0);
    let edits: [&dyn Fn(); 5] = [
        &|| _ = team.edit(square::CASE, "0.01 mm", "5 mm"),
        &|| _ = team.edit(square::CASE, "slice:", "golden: false\nslice:"),
        &|| {
            team.edit(
                square::CASE,
                "slice:",
                "expect_failure: layer_count\nslice:",
            );
            team.edit(square::CASE, "layer_count: 3", "layer_count: 4");
        },
        &|| {
            _ = team.copy(
                crate::project::bundled("fixtures/slice/funnel.stl"),
                "fixtures/box.stl",
            )
        },
        &|| square::shift(&team, 1.0),
    ];
    for edit in edits {
        team.git(&["reset", "-q", "--hard", "main"]);
        edit();
        team.gate().exits(1).matches_transcript();
        team.accept_without_key()
            .gate()
            .exits(1)
            .matches_transcript();
    }
}

#[test]
fn editing_the_snapshot_its_signed_copy_and_its_review() {
    let team = or_skip!(Team::signed());
    team.edit("cases/a.yaml", "0.01", "0.5")
        .edit("snapshots/a.snap", "0.01", "0.5");
    team.gate().exits(1).matches_transcript();
    team.edit("snapshots/a.approvals", "0.01", "0.5");
    team.gate().exits(1).matches_transcript();
    team.edit(
        &format!("{}.txt", team.last_review("a")),
        "time: 2",
        "time: 1",
    );
    team.gate().exits(1).matches_transcript();
}

#[test]
fn a_signature_from_another_review() {
    let team = or_skip!(Team::signed());
    let old = team.read(&format!("{}.sig", team.last_review("a")));
    team.output("a", 5).accept("first").exits(0);
    team.write(&format!("{}.sig", team.last_review("a")), old);
    team.gate().exits(1).matches_transcript();
}

#[test]
fn editing_the_golden_or_putting_a_harmless_summary_over_another() {
    let team = or_skip!(Team::signed());
    let golden = |name: &str| square::golden_of(&team, &format!("snapshots/{name}.snap"));
    let (of_a, of_b) = (golden("a"), golden("b"));
    team.output("a", 2).copy(team.path(&of_b), &of_a);
    team.gate().exits(1).matches_transcript();

    team.git(&["checkout", "main", "--", "snapshots"]);
    let hash = |path: &str| path[path.len() - 67..path.len() - 3].to_owned();
    team.edit("snapshots/a.snap", &hash(&of_a), &hash(&of_b));
    team.gate().exits(1).matches_transcript();
    team.sign("first", &["a"]).exits(2).matches_transcript();
}

#[test]
fn hiding_a_case_behind_requires_or_a_tag() {
    let team = or_skip!(Team::signed());
    team.output("a", 5).edit(
        "cases/a.yaml",
        "output:",
        "requires: no-such-program\noutput:",
    );
    team.gate().exits(1).matches_transcript();
    team.goldpath(&["run"]).exits(1);

    team.write("cases/a.yaml", case("a").replace("fast", "slow"));
    team.gate_with(&["--tag", "fast"])
        .exits(1)
        .matches_transcript();
    team.accept_without_key()
        .gate_with(&["--tag", "fast"])
        .exits(1);
    team.remove("snapshots/a.approvals")
        .gate_with(&["--tag", "fast"])
        .exits(1)
        .matches_transcript();
    team.sign("first", &["a", "--base", "main"]).exits(0);
    team.gate_with(&["--tag", "fast"])
        .exits(0)
        .matches_transcript();
}

#[test]
fn an_unlisted_key() {
    let team = or_skip!(Team::signed());
    team.output("a", 5)
        .accept("other")
        .exits(2)
        .matches_transcript();
    // With no public half at hand it is found out after signing, and still nothing is written.
    std::fs::remove_file(team.outside("other.pub")).unwrap();
    team.accept("other").exits(2).matches_transcript();
    assert_eq!(
        team.git(&[
            "status",
            "--porcelain",
            "snapshots/a.*",
            "snapshots/reviews"
        ]),
        ""
    );
    team.accept("first").exits(0);
    team.resign("a", "other", NAMESPACE, |text| text);
    team.gate().exits(1).matches_transcript();
}

#[test]
fn an_expired_key_even_with_a_false_time() {
    let team = or_skip!(Team::signed());
    let list = team.line("first", "") + &team.line("old", r#"valid-before="20200101Z""#);
    team.set_signers(&list)
        .output("a", 5)
        .accept("old")
        .exits(2)
        .matches_transcript();
    team.accept("first").exits(0);
    team.resign("a", "old", NAMESPACE, |text| text);
    team.goldpath(&["run"]).exits(1).matches_transcript();
    team.resign("a", "old", NAMESPACE, |text| {
        text.replace("time: 20", "time: 19")
    });
    team.gate().exits(1).matches_transcript();
    team.goldpath(&["run", "--ci"]).exits(1);
    team.goldpath(&["run", "--signers", SIGNERS]).exits(1);
}

#[test]
fn a_signature_that_was_made_for_git() {
    let team = or_skip!(Team::signed());
    team.resign("a", "first", "git", |text| text);
    team.gate().exits(1).matches_transcript();
}

#[test]
fn adding_a_key_to_the_signers_or_deleting_them() {
    let team = or_skip!(Team::signed());
    team.write(SIGNERS, team.line("first", "") + &team.line("other", ""));
    team.output("a", 5).accept("other").exits(0);
    team.gate().exits(1).matches_transcript();
    team.gate_with(&["--signers", SIGNERS])
        .exits(1)
        .matches_transcript();

    team.git(&["reset", "-q", "--hard", "main"]);
    team.remove(SIGNERS).output("a", 5).accept_without_key();
    team.goldpath(&["run"]).exits(0).matches_transcript();
    team.gate().exits(1).matches_transcript();
}

#[test]
fn getting_a_signer_to_build_on_a_false_approval() {
    let team = or_skip!(Team::signed());
    team.write(SIGNERS, team.line("first", "") + &team.line("other", ""));
    team.edit("cases/a.yaml", "0.01", "0.5");
    team.accept("other").exits(0);
    team.output("a", 5).accept("first").exits(0);
    team.gate().exits(1).matches_transcript();
    team.sign("first", &["--all", "--base", "main"])
        .exits(0)
        .matches_transcript();
    team.gate().exits(0);
}

#[test]
fn copying_the_signature_of_another_case() {
    let team = or_skip!(Team::signed());
    team.write("cases/c.yaml", case("a"));
    team.copy(team.path("snapshots/a.snap"), "snapshots/c.snap");
    team.copy(team.path("snapshots/a.approvals"), "snapshots/c.approvals");
    team.gate().exits(1).matches_transcript();

    // `a` and `b` share one review.
    team.git(&["reset", "-q", "--hard", "main"]);
    team.write("cases/b.yaml", case("a"));
    team.copy(team.path("snapshots/a.snap"), "snapshots/b.snap");
    team.copy(team.path("snapshots/a.approvals"), "snapshots/b.approvals");
    team.gate().exits(1).matches_transcript();
}

#[test]
fn deleting_or_renaming_a_case() {
    let team = or_skip!(Team::signed());
    team.remove("cases/a.yaml")
        .gate()
        .exits(1)
        .matches_transcript();
    team.goldpath(&["prune"]).exits(0).matches_transcript();
    team.gate().exits(1).matches_transcript();
    team.remove("snapshots/a.approvals")
        .gate()
        .exits(1)
        .matches_transcript();
    for selection in [&["--tag", "fast"][..], &["cases/a.yaml", "cases/b.yaml"]] {
        team.gate_with(selection).exits(1).matches_transcript();
    }
    let shard = |part| team.gate_with(&["--shard", part]).code;
    assert_eq!(shard("1/2").max(shard("2/2")), Some(1));

    team.git(&["reset", "-q", "--hard", "main"]);
    for file in ["cases/a.yaml", "snapshots/a.snap", "snapshots/a.approvals"] {
        team.git(&["mv", file, &file.replace("/a.", "/c.")]);
    }
    team.gate().exits(1).matches_transcript();
}

#[test]
fn deleting_a_whole_folder() {
    let team = or_skip!(Team::signed());
    team.remove("snapshots").gate().exits(1);
    team.accept_without_key()
        .gate()
        .exits(1)
        .matches_transcript();
    team.remove("cases/a.yaml")
        .remove("cases/b.yaml")
        .remove("snapshots");
    team.gate().exits(1).matches_transcript();
    team.remove("cases").gate().exits(2);
}

#[test]
fn restoring_an_older_signed_state() {
    let team = or_skip!(Team::signed());
    let older = team.git(&["rev-parse", "HEAD"]);
    team.switch("main").output("a", 5).accept("first").exits(0);
    let newer = team.commit().last_review("a");
    team.switch("work").git(&["merge", "-q", "main"]);
    team.git(&["checkout", &older, "--", "."]);
    team.gate().exits(1).matches_transcript();

    // Nor can the old review be put after the new one.
    let id = |review: &str| format!("review: sha256:{}\n", &review[review.len() - 64..]);
    let first = id(&team.last_review("a"));
    team.edit(
        "snapshots/a.approvals",
        &first,
        &format!("{first}{}{first}", id(&newer)),
    );
    team.gate().exits(1).matches_transcript();
}

#[test]
fn bringing_back_a_retired_case() {
    let team = or_skip!(Team::signed());
    let older = team.git(&["rev-parse", "HEAD"]);
    team.switch("main")
        .remove("cases/a.yaml")
        .sign("first", &["a"])
        .exits(0);
    team.commit().switch("work").git(&["merge", "-q", "main"]);
    team.remove("snapshots/a.approvals")
        .gate()
        .exits(1)
        .matches_transcript();
    team.git(&["checkout", &older, "--", "."]);
    team.gate().exits(1).matches_transcript();
    team.git(&["checkout", "main", "--", "snapshots/a.approvals"]);
    team.gate().exits(1).matches_transcript();
}
