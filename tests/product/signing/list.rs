//! Changes to the list of signers itself.

use super::team::{NAMESPACE, SIGNERS, Team, case};

const CHAIN: &str = "snapshots/allowed_signers.approvals";

fn add_key(team: &Team, name: &str) {
    team.write(SIGNERS, team.read(SIGNERS) + &team.line(name, ""));
}

#[test]
fn only_adding_a_key_or_deleting_the_list_closes_the_gate() {
    let team = or_skip!(Team::signed());
    add_key(&team, "other");
    for args in [
        &[][..],
        &["b"],
        &["--tag", "fast"],
        &["--shard", "2/2"],
        &["--signers", SIGNERS],
    ] {
        team.gate_with(args).exits(1).matches_transcript();
    }
    team.goldpath(&["run", "--ci"]).exits(0);
    team.sign("other", &["--all"]).exits(2).matches_transcript();
    team.sign("first", &["--all"]).exits(0);
    team.resign("allowed_signers", "other", NAMESPACE, |text| text);
    team.gate().exits(1).matches_transcript();

    team.git(&["reset", "-q", "--hard", "main"]);
    team.remove(SIGNERS).gate().exits(1).matches_transcript();
    team.write(SIGNERS, team.line("first", "").replace('\n', "\r\n"));
    team.gate().exits(0);
    team.write("cases/allowed_signers.yaml", case("a"));
    team.gate().exits(2).matches_transcript();
}

#[test]
fn a_signed_change_passes_and_covers_no_other() {
    let team = or_skip!(Team::signed());
    add_key(&team, "second");
    team.output("a", 5).accept_without_key().commit();
    team.sign("first", &["--all"]).exits(0).matches_transcript();
    assert_eq!(team.last_review("a"), team.last_review("allowed_signers"));
    team.goldpath(&["prune"]).exits(0);
    team.gate().exits(0).matches_transcript();
    add_key(&team, "third");
    team.gate().exits(1).matches_transcript();
    team.sign("first", &["allowed_signers", "--base", "main"])
        .exits(0);
    team.gate().exits(0);
    team.switch("main")
        .git(&["merge", "-q", "--squash", "work"]);
    team.gate().exits(0);
    team.goldpath(&["run", "--ci", "--base", "HEAD~1"]).exits(0);
    team.sign("first", &["--all"]).matches_transcript();
}

#[test]
fn the_old_key_signs_its_own_removal() {
    for args in [
        &["--all"][..],
        &["allowed_signers"],
        &["--all", "--base", "main"],
    ] {
        let team = or_skip!(Team::signed());
        team.write(SIGNERS, team.line("second", ""));
        team.commit();
        team.sign("first", args).exits(0).matches_transcript();
        team.gate().exits(0);
    }
}

#[test]
fn an_older_list_cannot_be_brought_back() {
    let team = or_skip!(Team::signed());
    add_key(&team, "stolen");
    team.sign("first", &["--all"]).exits(0);
    team.gate().exits(0);
    team.switch("main")
        .git(&["merge", "-q", "--squash", "work"]);
    // Under the usual message, and in the same second, this would be the very commit of `work`.
    team.git(&["commit", "-qm", "squashed"]);
    team.write(SIGNERS, team.line("first", ""));
    team.gate().exits(0);
    team.sign("first", &["--all"]).matches_transcript();
    // The branch that was merged once, and a new one with its files.
    team.switch("work").gate().exits(1).matches_transcript();
    team.git(&["checkout", "-qb", "again", "main"]);
    team.git(&["checkout", "work", "--", "snapshots"]);
    team.gate().exits(1).matches_transcript();
    let chain = team.read(CHAIN);
    let link = chain.lines().nth(1).unwrap();
    team.edit(CHAIN, link, &format!("{link}\n{link}"));
    team.gate().exits(1).matches_transcript();
    // Nor can the record that the signature was used be dropped first.
    team.git(&["reset", "-q", "--hard", "main"]);
    team.remove(CHAIN).gate().exits(1).matches_transcript();
}
