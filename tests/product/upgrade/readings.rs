//! Honest snapshots of a release that read things otherwise.

use serde_json::json;

use super::*;

const GATE: &[&str] = &["--ci", "--base", "main"];

/// `ik`, from a release that counted, detected and measured otherwise, and pinned no targets.
fn misread(team: &Team) {
    as_if_stored(team, "ik", "waypoints: 3", "waypoints: 4");
    as_if_stored(team, "ik", "tip: tool0", "tip: fore");
    as_if_stored(team, "ik", "joint_step: 90", "joint_step: 45");
    as_if_stored(team, "ik", &line(team, "ik", "fixtures/targets"), "");
}

#[test]
fn another_reading_passes_and_is_reported() {
    for team in [signed(1), unsigned(1)].into_iter().flatten() {
        misread(&team);
        protect(&team);
        let before = files(&team.path("snapshots"));
        // The second time, the output is not the golden byte for byte.
        for zero in ["0,0\n", "0.0,0\n"] {
            team.edit("fixtures/joints.csv", "\n0,0\n", &format!("\n{zero}"));
            run(&team, "ik", &[], "passed");
            let upgrade = run(&team, "ik", GATE, "passed")["upgrade"].take();
            let lines = upgrade["lines"].as_array().unwrap();
            for (section, before, after) in [
                ("summary", "waypoints: 4", "waypoints: 3"),
                ("detected", "tip: fore", "tip: tool0"),
                ("known failures", "joint_step: 45 deg", "joint_step: 90 deg"),
            ] {
                let starts =
                    |text: &Value, start| text.as_str().is_some_and(|it| it.starts_with(start));
                let is_it = |it: &Value| {
                    it["section"] == section
                        && starts(&it["before"], before)
                        && starts(&it["after"], after)
                };
                assert!(lines.iter().any(is_it), "{upgrade:#}");
            }
            assert_eq!(upgrade["never_pinned"], json!(["fixtures/targets.gcode"]));
        }
        assert!(files(&team.path("snapshots")) == before);
    }
}

#[test]
fn every_report_tells_of_it() {
    let Some(team) = unsigned(1) else { return };
    misread(&team);
    let files = ["r.md", "r.html", "r.xml"];
    let ran = team.goldpath(&[
        "run",
        "cases/ik.yaml",
        "--markdown",
        files[0],
        "--html",
        files[1],
        "--junit",
        files[2],
    ]);
    ran.exits(0).says("waypoints: 4 -> 3");
    for text in files.map(|it| team.read(it)).iter().chain([&ran.stdout]) {
        assert!(
            text.contains("waypoints: 4") && text.contains("never pinned"),
            "{text}"
        );
    }
}

#[test]
fn the_next_approval_brings_it_up_to_date() {
    let Some(team) = signed(1) else { return };
    misread(&team);
    protect(&team);
    team.edit("cases/ik.yaml", "position: 0.001", "position: 0.002");
    team.accept("me").exits(0);
    assert_eq!(run(&team, "ik", GATE, "passed")["upgrade"], Value::Null);
    team.edit("fixtures/targets.gcode", "F600", "F700");
    run(&team, "ik", GATE, "changed");
}

#[test]
fn starting_to_sign_takes_one_step() {
    let Some(team) = unsigned(1) else { return };
    misread(&team);
    add_signer(&team);
    let case = run(&team, "ik", &[], "unapproved");
    assert_eq!(case["error"]["message"], "the snapshot is not signed");
    team.sign("me", &["ik"]).exits(0).says("waypoints: 3");
    assert_eq!(run(&team, "ik", &[], "passed")["upgrade"], Value::Null);
}

#[test]
fn a_change_within_the_tolerance_is_not_put_down_to_the_upgrade() {
    let Some(team) = unsigned(1) else { return };
    as_if_stored(&team, "marlin-p", "layers: 1", "layers: 2");
    run(&team, "marlin-p", &[], "passed");
    team.edit(
        "fixtures/marlin-p.gcode",
        ";FLAVOR:Marlin",
        ";FLAVOR:RepRap",
    );
    let case = run(&team, "marlin-p", &[], "changed");
    assert!(
        case["message"]
            .as_str()
            .unwrap()
            .contains("detected dialect"),
        "{case:#}"
    );
}

#[test]
fn a_known_failure_that_really_grows_is_a_change() {
    let Some(team) = unsigned(1) else { return };
    let loose = "fk:\n  tolerance: {position: 0.5}\n";
    team.edit("cases/fk-poses.yaml", "fk:\n", loose);
    as_if_stored(
        &team,
        "fk-poses",
        "  units.angle",
        "  fk.tolerance.position: 0.5\n  units.angle",
    );
    as_if_stored(&team, "fk-poses", "position: 2 mm", "position: 7 mm");
    run(&team, "fk-poses", &[], "passed");
    team.edit("fixtures/poses.csv", "0,702,0", "0,705,0");
    let lines = run(&team, "fk-poses", &[], "changed")["change"]["lines"].to_string();
    assert!(
        lines.contains("- position: 2 mm") && lines.contains("+ position: 5 mm"),
        "{lines}"
    );
}

/// Approves `case` on each of `outputs` in turn, and calls the last snapshot format 1.
fn approved_in_turn(case: &str, outputs: &[&str]) -> Option<Team> {
    let team = unsigned(1)?;
    team.write("cases/a.yaml", case);
    for output in outputs {
        team.write("out", output).goldpath(&["run", "cases/a.yaml"]);
        team.goldpath(&["accept", "a"]).exits(0);
    }
    as_if_stored(
        &team,
        "a",
        &format!("format {}", current_format()),
        "format 1",
    );
    Some(team)
}

/// The second output compares as the same, so the snapshot has its failure beside the first's golden.
#[test]
fn a_known_failure_that_returns_to_the_goldens_is_a_change() {
    let in_more_places = (
        "expect_failure: position\nunits: {length: mm, angle: deg}\nfk:\n  \
         robot: {urdf: fixtures/planar.urdf.xacro}\n  joints: [[0, 0], [90, 0]]\n  \
         against: {poses: out}\n  tolerance: 0.5\n  checks: {position: 0.1}",
        ["x,y,z\n700.4,0,0\n0,702,0\n", "x,y,z\n700,0,0\n0,702.1,0\n"],
    );
    let by_more = (
        "expect_failure: envelope\nunits: {length: mm}\nslice:\n  gcode: out\n  compare: shape\n  \
         checks: {envelope: {min: [0, 0, 0], max: [20, 20, 20]}}",
        [
            "G1 X0 Y0 Z1 F600\nG1 X10 E1\nG0 X90\nG0 X10 Y5\nG1 X0 E2\n",
            "G1 X0 Y0 Z1 F600\nG1 X10 E1\nG0 X21\nG0 X10 Y5\nG1 X0 E2\n",
        ],
    );
    let within_a_wide_tolerance = (
        "expect_failure: arcs\nunits: {length: mm}\nslice:\n  gcode: out\n  \
         tolerance: {position: 0.5}\n  checks: {arcs: 0.005}",
        [
            "G1 X0 Y0 Z1 F600\nG2 X20.04 I10 E1\n",
            "G1 X0 Y0 Z1 F600\nG2 X20.02 I10 E1\n",
        ],
    );
    for (case, [worse, better]) in [in_more_places, by_more, within_a_wide_tolerance] {
        let Some(team) = approved_in_turn(case, &[worse, better]) else {
            return;
        };
        assert_eq!(run(&team, "a", &[], "passed")["upgrade"], Value::Null);
        team.write("out", worse);
        run(&team, "a", &[], "changed");

        team.write("out", better);
        add_signer(&team);
        team.sign("me", &["a"]).exits(0);
        run(&team, "a", &[], "passed");
    }
}

#[test]
fn the_golden_of_a_command_with_inputs_is_read_again() {
    let case = "expect_failure: layer_count\nslice:\n  checks: {layer_count: 3}\n  \
                gcode: {run: [git, config, -f, out, job.code], inputs: {ini: fixtures/plan.json}}";
    let job = |stamp| format!("[job]\ncode = \"G1 X0 Y0 Z1 F600\\nG1 X10 E1 ; {stamp}\"\n");
    let Some(team) = approved_in_turn(case, &[&job("Monday")]) else {
        return;
    };
    as_if_stored(&team, "a", "layer_count: 1 layers", "layer_count: 2 layers");
    team.write("out", job("Tuesday"));
    run(&team, "a", &[], "passed");
    add_signer(&team);
    team.sign("me", &["a"]).exits(0);
    run(&team, "a", &[], "passed");
}

#[test]
fn without_a_golden_nothing_shows_that_the_upgrade_is_the_cause() {
    let Some(team) = unsigned(1) else { return };
    team.edit("cases/fk-poses.yaml", "fk:\n", "golden: false\nfk:\n");
    team.goldpath(&["run", "cases/fk-poses.yaml"]);
    team.goldpath(&["accept", "fk-poses"]).exits(0);
    as_if_stored(
        &team,
        "fk-poses",
        &format!("format {}", current_format()),
        "format 1",
    );
    run(&team, "fk-poses", &[], "passed");
    team.edit("fixtures/poses.csv", "0,702,0", "0,705,0");
    run(&team, "fk-poses", &[], "changed");
}

#[test]
fn a_file_that_a_pattern_newly_matches_is_a_change() {
    let Some(team) = unsigned(1) else { return };
    team.write("fixtures/parts/more.xacro", "<robot/>");
    let case = run(&team, "fk-formula", &[], "changed");
    assert_eq!(case["message"], "fixture fixtures/parts/more.xacro changed");
}

#[test]
fn a_golden_that_goldpath_works_out_may_be_another_now() {
    let Some(team) = unsigned(1) else { return };
    let hash = |name| line(&team, name, "sha256:");
    as_if_stored(&team, "fk-formula", &hash("fk-formula"), &hash("fk-poses"));
    let case = run(&team, "fk-formula", &[], "passed");
    assert_eq!(case["upgrade"]["lines"][0]["section"], "golden");
    add_signer(&team);
    team.sign("me", &["fk-formula"]).exits(0);
    assert_eq!(
        run(&team, "fk-formula", &[], "passed")["upgrade"],
        Value::Null
    );
}

/// `ik`, from a release whose `position` failed on these joints.
fn with_false_alarm(team: &Team) {
    team.edit(
        "cases/ik.yaml",
        "failure: joint_step",
        "failure: [joint_step, position]",
    );
    as_if_stored(
        team,
        "ik",
        "failure: joint_step",
        "failure: [joint_step, position]",
    );
    as_if_stored(
        team,
        "ik",
        "known failures:\n",
        "known failures:\n  position: 3 mm\n",
    );
}

#[test]
fn a_false_alarm_that_is_mended_needs_no_edit_until_something_changes() {
    let Some(team) = signed(1) else { return };
    with_false_alarm(&team);
    let warnings = run(&team, "ik", &[], "passed")["warnings"].to_string();
    assert!(warnings.contains("`position` now holds"), "{warnings}");
    team.edit(
        "fixtures/joints.csv",
        "\n0,90\n",
        "\n73.73979529168804,-90\n",
    );
    let case = run(&team, "ik", &[], "failed");
    assert!(
        case["change"]["output"].is_object() && case["pending"] == false,
        "{case:#}"
    );
}

#[test]
fn a_mended_false_alarm_is_not_signed_into_a_failing_case() {
    let Some(team) = unsigned(1) else { return };
    with_false_alarm(&team);
    add_signer(&team);
    team.sign("me", &["ik"]).matches_transcript();
}

#[test]
fn a_check_that_now_fails_and_an_input_that_is_now_refused_stop_the_case() {
    let Some(team) = unsigned(1) else { return };
    team.edit("cases/ik.yaml", "expect_failure: joint_step\n", "");
    as_if_stored(&team, "ik", "  expect_failure: joint_step\n", "");
    let known = format!("known failures:\n{}\n", line(&team, "ik", "joint_step: 90"));
    as_if_stored(&team, "ik", &known, "");
    run(&team, "ik", &[], "failed");

    // G-code, as if it had once been read as JSON.
    let hash = |name| line(&team, name, "sha256:");
    as_if_stored(
        &team,
        "output-json",
        &hash("output-json"),
        &hash("marlin-p"),
    );
    let mended = team.read("fixtures/plan.json");
    team.copy(team.path("fixtures/marlin-p.gcode"), "fixtures/plan.json");
    run(&team, "output-json", &[], "error");
    team.write("fixtures/plan.json", mended);
    run(&team, "output-json", &[], "changed");
    team.goldpath(&["accept", "output-json"]).exits(0);
    run(&team, "output-json", &[], "passed");
}
