//! `goldpath prune`.

use std::time::{Duration, SystemTime};

use super::team::Team;
use crate::square::golden_of;

#[test]
fn only_what_nothing_uses_goes() {
    let team = or_skip!(Team::unsigned());
    team.accept_without_key();
    let [old, orphaned] =
        ["a", "b"].map(|name| golden_of(&team, &format!("snapshots/{name}.snap")));
    team.output("a", 5)
        .accept_without_key()
        .output("a", 6)
        .output("b", 7)
        .goldpath(&["run"]);
    team.remove("cases/b.yaml")
        .write("snapshots/notes.tmp", "")
        .write("snapshots/.goldpath-new.tmp", "");
    let litter = std::fs::File::create(team.path("snapshots/.goldpath-old.tmp")).unwrap();
    litter
        .set_modified(SystemTime::now() - Duration::from_secs(7200))
        .unwrap();
    // On Windows a file stays for as long as it is open.
    drop(litter);
    let unused = [
        &old,
        &orphaned,
        "snapshots/b.snap",
        "snapshots/b.snap.new",
        "snapshots/.goldpath-old.tmp",
    ];

    let shown = team.goldpath(&["prune", "--dry-run"]);
    shown.exits(0).matches_transcript();
    for file in unused {
        shown.says(file);
        assert!(team.has(file));
    }
    team.goldpath(&["prune"]).exits(0).matches_transcript();
    assert!(!unused.iter().any(|file| team.has(file)));
    for snapshot in ["snapshots/a.snap", "snapshots/a.snap.new"] {
        assert!(team.has(&golden_of(&team, snapshot)));
    }
    team.goldpath(&["prune"]).matches_transcript();
}

#[test]
fn what_cannot_be_read_keeps_its_files() {
    let team = or_skip!(Team::unsigned());
    team.accept_without_key().write("cases/a.yaml", "output: [");
    team.goldpath(&["prune"]).exits(0).matches_transcript();
    let golden = golden_of(&team, "snapshots/b.snap");
    team.edit("snapshots/b.snap", "golden:", "<<<<<<< HEAD");
    team.goldpath(&["prune"]).exits(2).matches_transcript();
    assert!(team.has(&golden));
}

#[test]
fn reviews_stay_while_a_chain_names_them() {
    let team = or_skip!(Team::signed());
    team.output("a", 5).accept("first").exits(0);
    let dropped = team.last_review("a");
    team.git(&["checkout", "."]);
    team.output("a", 6).output("b", 7).accept("first").exits(0);
    // Three goldens, and the two files of one review.
    team.goldpath(&["prune"])
        .exits(0)
        .says(&dropped)
        .matches_transcript();
    team.gate().exits(0);
}
