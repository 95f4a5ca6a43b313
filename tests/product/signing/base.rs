//! Finding the base and its signers, in repositories of every shape.

use super::team::{SIGNERS, Team};

#[test]
fn a_base_that_cannot_be_read_is_an_error() {
    let team = or_skip!(Team::signed());
    for name in [
        "--base=nowhere",
        "--base=",
        "--base=--all",
        "--base=main:cases",
    ] {
        team.goldpath(&["run", name])
            .exits(2)
            .says("cannot read the base");
    }
    team.git(&["tag", "main"]);
    team.gate().exits(2).says("ambiguous");
    team.git(&["tag", "-d", "main"]);
    team.git(&["checkout", "-q", "--orphan", "unrelated"]);
    team.write("more", "");
    team.gate().exits(2).matches_transcript();
}

#[test]
fn a_shallow_clone_is_an_error_unless_it_reaches_the_base() {
    let team = or_skip!(Team::signed());
    team.commit().commit();
    let (origin, clone) = (team.root().to_str().unwrap(), team.outside("clone"));
    team.git(&["clone", "-q", "--no-local", "--depth=1", origin, &clone]);
    let gate = || team.goldpath(&["run", "--ci", "--root", &clone, "--base", "main"]);
    gate().exits(2).says("fetch-depth: 0");
    team.git(&[
        "-C",
        &clone,
        "fetch",
        "-q",
        "--depth=1",
        "origin",
        "main:main",
    ]);
    gate().exits(2).matches_transcript();
    team.git(&["-C", &clone, "fetch", "-q", "--deepen=2"]);
    gate().exits(0);
}

#[test]
fn a_base_without_signers_serves_only_a_project_that_does_not_sign() {
    let team = or_skip!(Team::unsigned());
    team.accept_without_key()
        .commit()
        .git(&["checkout", "-qb", "work"]);
    team.gate().exits(0).matches_transcript();
    team.write(SIGNERS, team.line("other", ""));
    team.sign("other", &["--all"]).exits(0);
    team.gate().exits(2).matches_transcript();
    team.gate_with(&["--signers", SIGNERS]).exits(2);
}

#[test]
fn signers_that_only_ci_has() {
    let team = or_skip!(Team::unsigned());
    team.accept("first").exits(0);
    team.commit().git(&["checkout", "-qb", "work"]);
    team.home.write("list", team.line("first", ""));
    let signers = ["--signers", &team.outside("list")];
    team.gate_with(&signers).exits(0);
    team.gate().exits(2);
    team.write("untracked", team.line("first", ""));
    team.goldpath(&["run", "--base", "main", "--signers", "untracked"])
        .exits(0);
    team.output("a", 5).accept("other").exits(0);
    team.gate_with(&signers).exits(1).matches_transcript();
    team.gate_with(&["--signers", &team.outside("missing")])
        .exits(2);
}

#[test]
fn a_project_in_a_subfolder() {
    let team = or_skip!(Team::signed());
    team.switch("main").write("cell 1/.keep", "");
    team.git(&["mv", "cases", "build", "snapshots", "cell 1"]);
    team.commit().git(&["checkout", "-qB", "work"]);
    team.gate_with(&["--root", "cell 1"])
        .exits(0)
        .matches_transcript();
    for file in ["cases/a.yaml", "snapshots/a.snap", "snapshots/a.approvals"] {
        team.remove(&format!("cell 1/{file}"));
    }
    team.gate_with(&["--root", "cell 1"])
        .exits(1)
        .matches_transcript();
    team.git(&["mv", "cell 1", "cell 2"]);
    team.gate_with(&["--root", "cell 2"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn every_merge_base_counts() {
    for (changed, other) in [("a", "b"), ("b", "a")] {
        let team = or_skip!(Team::signed());
        let start = team.git(&["rev-parse", "HEAD"]);
        for name in ["a", "b"] {
            team.git(&["checkout", "-qb", name, &start]);
            team.output(name, 5).accept("first").exits(0);
            team.commit();
        }
        for (branch, message) in [("main", "-mone"), ("work", "-manother")] {
            team.switch(branch)
                .git(&["merge", "-q", "--no-ff", message, changed, other]);
        }
        team.gate().exits(0);
        team.git(&["checkout", &start, "--", &format!("*/{changed}.*")]);
        team.gate().exits(1).matches_transcript();
    }
}

#[test]
fn a_project_that_is_swapped_for_a_submodule() {
    let team = or_skip!(Team::signed());
    team.switch("main").write("cell/.keep", "");
    team.git(&["mv", "cases", "build", "snapshots", "cell"]);
    team.commit().git(&["checkout", "-qB", "work"]);
    team.git(&["rm", "-qr", "cell"]);
    let other = or_skip!(Team::signed());
    let source = other.switch("main").root().to_str().unwrap();
    team.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        source,
        "cell",
    ]);
    team.gate_with(&["--root", "cell"])
        .exits(2)
        .matches_transcript();
    // Once the protected branch has it so, the submodule's own history counts.
    team.git(&["branch", "-f", "main"]);
    team.gate_with(&["--root", "cell"]).exits(0);
}

#[test]
fn without_signers_a_case_that_is_gone_is_named() {
    let team = or_skip!(Team::unsigned());
    team.edit("cases/b.yaml", "[fast]", "[faster, \"a, b\"]");
    team.accept_without_key()
        .commit()
        .git(&["checkout", "-qb", "work"]);
    assert!(!team.gate().exits(0).stdout.contains("warning"));
    team.remove("cases/b.yaml");
    for tag in ["faster", "a, b"] {
        team.goldpath(&["run", "--tag", tag])
            .exits(1)
            .matches_transcript();
    }
    team.goldpath(&["run", "--tag", "fast"]).exits(0);

    let (warning, page) = (
        "1 case gone since the merge base: b",
        team.outside("page.md"),
    );
    team.remove("snapshots/b.snap");
    team.gate_with(&["--markdown", &page])
        .exits(0)
        .matches_transcript();
    assert!(team.home.read("page.md").contains(warning));
    let report = team.gate_with(&["--format", "json"]).json();
    assert_eq!(
        (&report["gone"][0], &report["warnings"][0]),
        (&"b".into(), &warning.into())
    );
}

#[test]
fn a_shallow_clone_serves_only_if_the_branch_has_the_tip_of_the_base() {
    let team = or_skip!(Team::signed());
    team.switch("main").commit();
    team.git(&["checkout", "-qB", "work"]);
    team.commit();
    let gate_in = |folder: &str| {
        let (origin, clone) = (team.root().to_str().unwrap(), team.outside(folder));
        let options = ["--no-local", "--no-single-branch", "--depth=2", "-bwork"];
        team.git(&[&["clone", "-q", origin, &clone][..], &options].concat());
        team.git(&["-C", &clone, "branch", "main", "origin/main"]);
        team.goldpath(&["run", "--ci", "--root", &clone, "--base", "main"])
    };
    gate_in("ahead").exits(0);
    team.switch("main").write("more", "");
    team.commit();
    gate_in("behind").exits(2).matches_transcript();
}

#[test]
fn a_project_that_moves_does_not_leave_its_signing_behind() {
    // Either is a sign that the project was meant to be signed.
    for is_list_kept in [true, false] {
        let team = or_skip!(Team::unsigned());
        match is_list_kept {
            true => {
                _ = team
                    .accept_without_key()
                    .write(SIGNERS, team.line("first", ""))
            }
            false => _ = team.accept("first").exits(0),
        }
        team.commit().git(&["checkout", "-qb", "work"]);
        team.remove("snapshots").accept_without_key().commit();
        team.write("cell/.keep", "");
        team.git(&["mv", "cases", "build", "snapshots", "cell"]);
        team.gate_with(&["--root", "cell"])
            .exits(2)
            .matches_transcript();
    }
}

#[test]
#[cfg(unix)]
fn snapshots_behind_a_link_in_the_base_are_an_error() {
    let team = or_skip!(Team::signed());
    team.switch("main");
    std::os::unix::fs::symlink("../elsewhere", team.path("snapshots/more")).unwrap();
    team.commit().git(&["checkout", "-qB", "work"]);
    team.remove("snapshots/more")
        .gate()
        .exits(2)
        .matches_transcript();
}
