//! Everyday work with signers. Each must leave the gate open.

use std::fs::File;

use super::team::{NAMESPACE, SIGNERS, Team, case};
use crate::project::Ran;

#[test]
fn a_signed_change_a_second_one_and_a_revert() {
    let team = or_skip!(Team::signed());
    for value in [5, 6, 1] {
        team.output("a", value)
            .accept("first")
            .exits(0)
            .matches_transcript();
        team.gate().exits(0).matches_transcript();
    }
    assert_eq!(
        team.read("snapshots/a.approvals")
            .matches("review:")
            .count(),
        4
    );
}

#[test]
fn branches_that_are_behind_merge_and_squash() {
    let team = or_skip!(Team::signed());
    team.switch("main")
        .output("b", 7)
        .write("cases/c.yaml", case("b"));
    team.accept("first").exits(0);
    team.commit().switch("work").gate().exits(0);
    for value in [5, 6] {
        team.output("a", value).accept("first").exits(0);
        team.gate().exits(0).matches_transcript();
    }
    team.switch("main")
        .git(&["merge", "-q", "--squash", "work"]);
    team.gate().exits(0).matches_transcript();
    team.goldpath(&["run", "--ci", "--base", "HEAD~1"]).exits(0);
    team.switch("work")
        .git(&["merge", "-q", "--no-edit", "main"]);
    team.gate().exits(0).matches_transcript();
}

#[test]
fn two_approvals_of_one_case_conflict_and_can_be_mended() {
    let team = or_skip!(Team::signed());
    team.switch("main").output("a", 7).accept("first").exits(0);
    team.commit()
        .switch("work")
        .output("a", 5)
        .accept("first")
        .exits(0);
    Ran::of(team.commit().command("git").args(["merge", "main"])).exits(1);
    team.git(&["checkout", "--ours", "build/a.txt", "snapshots/a.snap"]);
    team.gate().exits(1).matches_transcript();
    team.sign("first", &["a", "--base", "main"])
        .exits(0)
        .matches_transcript();
    team.gate().exits(0);
}

#[test]
fn replacing_a_key_and_a_branch_that_is_behind_that() {
    let team = or_skip!(Team::signed());
    team.switch("main")
        .write(SIGNERS, team.line("first", "") + &team.line("second", ""));
    team.commit().git(&["checkout", "-qb", "rotate"]);
    team.write(SIGNERS, team.line("second", ""));
    team.goldpath(&["run"]).exits(1).matches_transcript();
    team.sign("second", &["--all"])
        .exits(0)
        .matches_transcript();
    team.gate().exits(0);
    team.switch("main").git(&["merge", "-q", "rotate"]);
    team.gate().exits(0);

    team.switch("work").gate().exits(0);
    team.output("a", 5).accept("first").exits(0);
    team.gate().exits(1).matches_transcript();
}

#[test]
fn a_key_that_is_removed_takes_its_approvals_with_it() {
    let team = or_skip!(Team::signed());
    team.set_signers(&team.line("second", ""))
        .gate()
        .exits(1)
        .matches_transcript();
}

#[test]
fn a_key_that_expires_keeps_what_was_merged_in_time() {
    let team = or_skip!(Team::signed());
    team.switch("main").resign("a", "first", NAMESPACE, |text| {
        text.replace("time: 20", "time: 19")
    });
    let list = team.line("first", r#"valid-before="20200101""#) + &team.line("second", "");
    team.set_signers(&list)
        .output("a", 5)
        .accept("second")
        .exits(0);
    team.gate().exits(0);
    team.goldpath(&["run"]).exits(0).matches_transcript();
    team.goldpath(&["run", "--ci"])
        .exits(1)
        .matches_transcript();
    team.sign("second", &["--all"])
        .exits(0)
        .matches_transcript();
    team.goldpath(&["run", "--ci"]).exits(0);
}

#[test]
fn a_signer_overrules_a_newcomer() {
    let team = or_skip!(Team::signed());
    team.write(SIGNERS, team.line("other", "") + &team.line("first", ""));
    team.output("a", 5).accept("other").exits(0);
    team.git(&["checkout", SIGNERS]);
    team.sign("first", &["--all"]).exits(0).matches_transcript();
    team.gate().exits(0);
}

#[test]
fn sign_shows_all_that_changed_since_the_last_signature() {
    let team = or_skip!(Team::signed());
    team.edit("cases/a.yaml", "0.01", "0.5");
    team.accept_without_key()
        .output("a", 5)
        .goldpath(&["run"])
        .exits(1);
    // As `cargo insta review` accepts.
    std::fs::rename(
        team.path("snapshots/a.snap.new"),
        team.path("snapshots/a.snap"),
    )
    .unwrap();
    team.goldpath(&["prune"]).exits(0);
    team.gate().exits(1);
    team.goldpath(&["sign", "a"]).exits(2).matches_transcript();
    team.sign("first", &["b"]).exits(2);
    let ran = team.sign("first", &["a", "--reason", "longer\nwall"]);
    ran.exits(0).matches_transcript();
    let report = team.gate_with(&["--format", "json"]).exits(0).json();
    let approval = &report["cases"][0]["approval"];
    assert_eq!(
        (&approval["by"], &approval["reason"]),
        (&"first@example.com".into(), &"longer wall".into())
    );
    let listed = team.tool("ssh-keygen", &["-lf", &team.key("first")]);
    assert!(listed.contains(approval["key"].as_str().unwrap()));
    let day = &approval["time"].as_str().unwrap()[..10];
    team.goldpath(&["list", "a"]).says(day).matches_transcript();
}

#[test]
fn a_signed_rename_and_a_case_that_comes_back() {
    let team = or_skip!(Team::signed());
    team.git(&["mv", "cases/a.yaml", "cases/c.yaml"]);
    team.accept("first").exits(0);
    team.sign("first", &["a", "--reason", "renamed"])
        .exits(0)
        .matches_transcript();
    assert!(!team.has("snapshots/a.snap"));
    team.gate().exits(0).matches_transcript();
    team.goldpath(&["list", "--retired"]).matches_transcript();
    team.write("cases/a.yaml", case("a"));
    team.accept("first").exits(0);
    team.gate().exits(0).matches_transcript();
}

#[test]
fn a_project_starts_to_sign() {
    let team = or_skip!(Team::unsigned());
    team.accept_without_key()
        .goldpath(&["run"])
        .exits(0)
        .matches_transcript();
    assert!(!team.has("snapshots/reviews"));
    team.goldpath(&["sign", "--all"])
        .exits(2)
        .matches_transcript();
    team.write(SIGNERS, team.line("first", ""));
    team.commit().git(&["checkout", "-qb", "work"]);
    team.gate().exits(1).matches_transcript();
    team.remove("cases/b.yaml").remove("snapshots/b.snap");
    team.sign("first", &["--all"]).exits(0);
    team.gate().exits(1).matches_transcript();
    team.sign("first", &["--all", "--base", "main"]).exits(0);
    team.gate().exits(0);
}

#[test]
fn a_checkout_with_windows_line_ends() {
    let team = or_skip!(Team::signed());
    team.git(&["config", "core.autocrlf", "true"]);
    team.remove("snapshots").git(&["checkout", "."]);
    assert!(
        team.read(&format!("{}.txt", team.last_review("a")))
            .contains("\r\n")
    );
    team.gate().exits(0);
    team.output("a", 5).accept("first").exits(0);
    team.gate().exits(0);
}

#[test]
fn openssh_accepts_the_signature() {
    let team = or_skip!(Team::signed());
    let review = team.last_review("a");
    assert_eq!(review, team.last_review("b"));
    let signature = format!("{review}.sig");
    let mut verify = team.command("ssh-keygen");
    verify.args([
        "-Y",
        "verify",
        "-f",
        SIGNERS,
        "-I",
        "first@example.com",
        "-n",
        NAMESPACE,
        "-s",
        &signature,
    ]);
    Ran::of(verify.stdin(File::open(team.path(&format!("{review}.txt"))).unwrap()))
        .exits(0)
        .says("Good");
}

#[test]
#[cfg(target_os = "linux")]
fn the_recipe_in_the_manual_works() {
    let team = or_skip!(Team::signed());
    let manual = std::fs::read_to_string(crate::project::bundled("docs/approval.md")).unwrap();
    let recipe = manual
        .split("```sh\n")
        .find(|block| block.starts_with("name="))
        .unwrap();
    let recipe = recipe
        .split("```")
        .next()
        .unwrap()
        .replace("slice/box", "a");
    let follow = || Ran::of(team.command("sh").args(["-ec", &recipe]));
    follow().exits(0).says("Good");
    team.edit("snapshots/a.snap", "0.01", "0.5");
    follow().exits(1);
}
