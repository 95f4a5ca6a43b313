//! Cases that do not run, because they are skipped or lack the tag.

use super::team::{SIGNERS, Team, case};

const NEEDS: &str = "requires: no-such-program\n";

#[test]
fn a_case_that_is_skipped_as_it_was_signed_is_only_skipped() {
    let team = or_skip!(Team::unsigned());
    let program = or_skip!(crate::testing::program("git"));
    let copy = format!("tool{}", std::env::consts::EXE_SUFFIX);
    std::fs::copy(program, team.path(&copy)).unwrap();
    team.write(".git/info/exclude", &copy);
    team.write("cases/a.yaml", format!("requires: ./{copy}\n{}", case("a")));
    let team = team.with_signed_main();
    team.remove(&copy)
        .write("cases/c.yaml", case("a") + NEEDS)
        .goldpath(&["run", "--base", "main"])
        .exits(0)
        .says("2 skipped");
}

#[test]
fn a_case_that_the_base_has_unsigned_is_not_excused() {
    let team = or_skip!(Team::unsigned());
    team.accept_without_key()
        .write(SIGNERS, team.line("first", ""));
    team.commit().git(&["checkout", "-qb", "work"]);
    team.sign("first", &["b", "--base", "main"]).exits(0);
    for (text, args) in [
        (case("a") + NEEDS, &[][..]),
        (case("a").replace("fast", "slow"), &["--tag", "fast"]),
    ] {
        team.write("cases/a.yaml", text)
            .goldpath(&[&["run", "--base", "main"], args].concat())
            .exits(1)
            .matches_transcript();
    }
}

#[test]
fn an_edit_that_drops_no_tag_does_not_pull_a_case_into_a_run() {
    let team = or_skip!(Team::unsigned());
    team.write("cases/a.yaml", case("a").replace("fast", "slow"))
        .edit("cases/a.yaml", "a.txt", "fast.txt");
    team.output("fast", 1);
    let team = team.with_signed_main();
    team.write("cases/a.yaml", case("a").replace("fast", "slower"));
    team.gate_with(&["--tag", "fast"])
        .exits(0)
        .matches_transcript();
}
