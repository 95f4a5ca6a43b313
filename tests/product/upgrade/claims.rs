//! Edited snapshots, and ones that only claim to be old.

use super::*;

const SNAPSHOT: &str = "snapshots/output-json.snap";

/// Puts another golden under the approved summary, and calls the snapshot format 1.
fn forge(team: &Team) {
    team.edit("fixtures/plan.json", "12.5", "999");
    run(team, "output-json", &[], "changed");
    let forged = team
        .read(&format!("{SNAPSHOT}.new"))
        .replace("speed: 999", "speed: 12.5");
    let format = format!("format {}", format_of(&forged));
    team.write(SNAPSHOT, forged.replace(&format, "format 1"));
}

#[test]
fn an_edited_summary_in_a_current_snapshot_is_refused() {
    let Some(team) = unsigned(current_format()) else {
        return;
    };
    team.edit(SNAPSHOT, "layers: 5", "layers: 6");
    run(&team, "output-json", &[], "unapproved");
}

#[test]
fn a_signed_one_is_a_change_that_names_the_line() {
    let Some(team) = signed(current_format()) else {
        return;
    };
    as_if_stored(&team, "output-json", "layers: 5", "layers: 6");
    let message = run(&team, "output-json", &[], "changed")["message"].take();
    let headline = "the golden reads otherwise than when it was signed, as it may after an upgrade: | layers: 6 -> 5";
    assert_eq!(message, headline);
    team.review(&["--key", &team.key("me")], "a\n")
        .exits(0)
        .says(headline);
    run(&team, "output-json", &[], "passed");
}

#[test]
fn the_claim_gains_nothing_against_the_base() {
    for team in [1, current_format()].into_iter().filter_map(unsigned) {
        protect(&team);
        forge(&team);
        team.commit();
        let case = run(
            &team,
            "output-json",
            &["--ci", "--base", "main"],
            "unapproved",
        );
        assert_eq!(
            case["error"]["message"],
            "the snapshot is in an older format, reads otherwise now, and is not on main"
        );
    }
}

#[test]
fn nor_does_it_excuse_a_lost_pin_or_another_known_failure() {
    let Some(team) = unsigned(1) else { return };
    protect(&team);
    for (old, new) in [
        (&*line(&team, "ik", "fixtures/targets"), ""),
        ("joint_step: 90", "joint_step: 21"),
    ] {
        team.edit("snapshots/ik.snap", old, new);
        run(&team, "ik", &["--ci", "--base", "main"], "unapproved");
        team.git(&["checkout", "snapshots"]);
    }
}

#[test]
fn a_branch_that_the_old_release_approved_is_told_what_to_do() {
    let Some(team) = unsigned(1) else { return };
    protect(&team);
    team.edit(SNAPSHOT, "layers: 5", "layers: 6");
    let gate = || team.gate_with(&["cases/output-json.yaml"]);
    gate().matches_transcript();
    run(&team, "output-json", &["--base", "main"], "unapproved");
    team.review(&[], "a\n").exits(0);
    gate().exits(0);
}

#[test]
fn a_renamed_case_is_still_the_bases() {
    let Some(team) = unsigned(1) else { return };
    team.edit(SNAPSHOT, "layers: 5", "layers: 6");
    protect(&team);
    team.git(&["mv", SNAPSHOT, "snapshots/plan.snap"]);
    team.git(&["mv", "cases/output-json.yaml", "cases/plan.yaml"]);
    run(&team, "plan", &["--ci", "--base", "main"], "passed");
}

#[test]
fn the_claim_gains_nothing_against_signatures() {
    for team in [1, current_format()].into_iter().filter_map(signed) {
        add_signer(&team);
        forge(&team);
        assert_eq!(
            run(&team, "output-json", &[], "unapproved")["upgrade"],
            Value::Null
        );

        // The signer sees what really changed, and signs a true summary.
        team.sign("me", &["--all"]).exits(0).says("999");
        let snapshot = team.read(SNAPSHOT);
        assert!(snapshot.contains("speed: 999"), "{snapshot}");
        assert_eq!(format_of(&snapshot), current_format());
    }
}
