//! What passes, what needs approval, and what can never be approved.

use std::io::Write;

use crate::project::{GOLDPATH, Project, Ran, check};
use crate::square::{self, CASE, GCODE, PENDING, SNAPSHOT, golden_of, shift};

#[test]
fn a_case_is_new_then_approved_then_guarded() {
    let project = square::project();
    project.goldpath(&["run"]).exits(1).matches_transcript();
    assert!(project.has(PENDING) && !project.has(SNAPSHOT));
    project.goldpath(&["list"]).exits(0).matches_transcript();
    project.goldpath(&["accept", "square"]).exits(0);
    assert!(!project.has(PENDING));
    project.goldpath(&["run", "--ci"]).exits(0);

    shift(&project, 0.05);
    project
        .goldpath(&["run", "--ci"])
        .exits(1)
        .matches_transcript();
    assert!(!project.has(PENDING));
    project.expect("changed");
    assert!(
        project
            .read(PENDING)
            .lines()
            .nth(2)
            .unwrap()
            .contains("0.05")
    );
    project.goldpath(&["reject", "square"]).exits(0);
    assert!(!project.has(PENDING));
    project.expect("changed");
}

#[test]
fn noise_and_a_new_date_pass_and_leave_the_snapshot_alone() {
    let project = square::approved();
    let before = project.read(SNAPSHOT);
    shift(&project, 0.009);
    project.expect("passed");
    assert_eq!(project.read(SNAPSHOT), before);
    assert_eq!(
        std::fs::read_dir(project.path("snapshots/goldens"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn small_drifts_do_not_add_up_even_across_an_approval() {
    let project = square::approved();
    shift(&project, 0.008);
    project
        .edit(CASE, "description:", "tags: [wall]\ndescription:")
        .approve();
    shift(&project, 0.016);
    project.expect("changed");
}

#[test]
fn comments_layout_description_and_line_ends_need_no_approval() {
    let project = square::approved();
    let restyled = "\u{feff}# restyled\r\nslice: {checks: {layer_height: '2 mm', layer_count: 3}, tolerance: 0.01 mm,\r\n  \
        compare: moves, gcode: build/square.gcode, stl: fixtures/box.stl}\r\n";
    project
        .write(CASE, restyled)
        .edit(GCODE, "\n", "\r\n")
        .edit(SNAPSHOT, "\n", "\r\n");
    project.expect("passed");
}

#[test]
fn an_edited_fixture_is_a_change() {
    let project = square::approved();
    let mut stl = std::fs::read(project.path("fixtures/box.stl")).unwrap();
    stl[3] ^= 1;
    let case = project.write("fixtures/box.stl", stl).expect("changed");
    assert_eq!(case["message"], "fixture fixtures/box.stl changed");
}

#[test]
fn every_way_to_loosen_a_case_is_a_change() {
    for (old, new, key) in [
        ("0.01 mm", "1 mm", "slice.tolerance"),
        ("    layer_count: 3\n", "", "slice.checks.layer_count"),
        ("compare: moves", "compare: shape", "slice.compare"),
        ("slice:", "golden: false\nslice:", "golden"),
    ] {
        let project = square::approved();
        let case = project.edit(CASE, old, new).expect("changed");
        assert!(case["message"].as_str().unwrap().contains(key), "{case:#}");
    }
}

#[test]
fn a_failing_check_offers_nothing_and_voids_what_was_pending() {
    let project = square::approved();
    shift(&project, 0.05);
    project.expect("changed");
    project.edit(GCODE, "Z6", "Z7");
    project
        .goldpath(&["accept", "square"])
        .exits(2)
        .matches_transcript();
    let case = project.expect("failed");
    assert_eq!(check(&case, "layer_height")["status"], "failed");
    assert!(!project.has(PENDING));
    project
        .goldpath(&["accept", "square"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn a_stale_pending_snapshot_goes_away_or_is_refused() {
    let project = square::approved();
    shift(&project, 0.05);
    project.expect("changed");
    project.edit(CASE, "0.01 mm", "0.02 mm");
    project
        .goldpath(&["accept", "--all"])
        .exits(2)
        .matches_transcript();
    project.edit(CASE, "0.02 mm", "0.01 mm");
    shift(&project, 0.0);
    project.expect("passed");
    assert!(!project.has(PENDING));
}

#[test]
fn exactly_the_expected_checks_must_fail_and_by_as_much() {
    let project = square::project();
    project.edit(CASE, "slice:", "expect_failure: [layer_height]\nslice:");
    assert!(
        project.expect("failed")["message"]
            .as_str()
            .unwrap()
            .contains("passes")
    );
    project
        .edit(CASE, "slice:", "golden: false\nslice:")
        .edit(GCODE, "Z6", "Z7")
        .approve();
    assert!(
        project
            .read(SNAPSHOT)
            .contains("known failures:\n  layer_height: ")
    );
    project.edit(GCODE, "Z7", "Z7.001").expect("passed");
    project.edit(GCODE, "Z7.001", "Z8").expect("changed");
    project
        .edit(CASE, "layer_count: 3", "layer_count: 4")
        .expect("failed");
    project
        .edit(CASE, "[layer_height]", "[envelope]")
        .expect("error");
}

#[test]
fn a_golden_that_is_edited_or_a_pointer_is_unapproved_and_stays_so() {
    let mut edited = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    edited
        .write_all(square::gcode("1 May", 0.001).as_bytes())
        .unwrap();
    for (content, cause) in [
        (edited.finish().unwrap(), "damaged"),
        (Vec::new(), "damaged"),
        (
            b"version https://git-lfs.github.com/spec/v1\n".to_vec(),
            "git lfs pull",
        ),
    ] {
        let project = square::approved();
        project.write(&golden_of(&project, SNAPSHOT), content);
        project
            .goldpath(&["run"])
            .exits(1)
            .says("unapproved")
            .says(cause);
        project.goldpath(&["accept", "--all"]);
        project.expect("unapproved");
    }
}

#[test]
fn a_missing_golden_is_unapproved_and_comes_back_only_from_the_same_bytes() {
    let project = square::approved();
    std::fs::remove_file(project.path(&golden_of(&project, SNAPSHOT))).unwrap();
    shift(&project, 0.001);
    project.expect("unapproved");
    project.expect("unapproved");
    project.write(GCODE, square::gcode("1 May", 0.0));
    project.goldpath(&["run", "--ci"]).exits(1);
    project.goldpath(&["run"]).exits(1).matches_transcript();
    project.expect("passed");
}

#[test]
fn a_harmless_summary_over_another_golden_is_refused() {
    let project = square::approved();
    shift(&project, 3.0);
    project.expect("changed");
    let hash =
        |snapshot| golden_of(&project, snapshot)["snapshots/goldens/".len()..][..64].to_owned();
    let forged = project
        .read(SNAPSHOT)
        .replace(&hash(SNAPSHOT), &hash(PENDING));
    project.write(PENDING, &forged);
    project
        .goldpath(&["accept", "square"])
        .exits(2)
        .matches_transcript();
    project.write(SNAPSHOT, &forged).expect("unapproved");
    shift(&project, 3.001);
    project.expect("unapproved");
}

#[test]
fn a_damaged_snapshot_is_unapproved_with_its_cause() {
    let project = square::approved();
    let whole = project.read(SNAPSHOT);
    let conflict = whole.replace("golden:", "<<<<<<< HEAD\n=======\n>>>>>>> other\ngolden:");
    for (text, cause) in [
        ("", "no insta header"),
        (&format!("\u{feff}{whole}"), "byte order mark"),
        (&whole[..whole.len() - 9], "damaged"),
        (&conflict, "merge conflict"),
    ] {
        project
            .write(SNAPSHOT, text)
            .goldpath(&["run"])
            .exits(1)
            .says("unapproved")
            .says(cause);
        assert_eq!(project.read(SNAPSHOT), text);
    }
    project.approve();
}

#[test]
fn no_insta_setting_changes_a_verdict() {
    let project = square::approved();
    let before = project.read(SNAPSHOT);
    shift(&project, 0.05);
    let config = "behavior:\n  force_pass: true\n  update: always\n  force_update: true\n";
    project
        .write(".config/insta.yaml", config)
        .write("insta.yaml", config);
    let variables = [
        ("INSTA_UPDATE", "always"),
        ("INSTA_FORCE_PASS", "1"),
        ("INSTA_FORCE_UPDATE", "1"),
        ("INSTA_CARGO_INSTA", "1"),
        ("INSTA_WORKSPACE_ROOT", "."),
        ("INSTA_PENDING_DIR", "elsewhere"),
    ];
    for ci in ["true", "false"] {
        Ran::of(
            project
                .command(GOLDPATH)
                .arg("run")
                .envs(variables)
                .env("CI", ci),
        )
        .exits(1);
        assert_eq!(project.has(PENDING), ci == "false");
        assert_eq!(project.read(SNAPSHOT), before);
    }
}

#[test]
fn a_case_that_would_verify_nothing_is_an_error() {
    let project = Project::new();
    project
        .write("out.txt", "x")
        .write("cases/a.yaml", "golden: false\noutput: {of: out.txt}");
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn an_output_case_has_a_tolerance_and_ignores_what_it_is_told_to() {
    let project = Project::new();
    project.write(
        "cases/a.yaml",
        "output: {of: out.json, tolerance: {absolute: 0.01}, ignore: [took]}",
    );
    project
        .write("out.json", r#"{"took": 3, "q": [1, 2]}"#)
        .approve();
    project
        .write("out.json", r#"{"q": [1.005, 2], "took": 9}"#)
        .expect("passed");
    project.write("out.json", r#"{"q": [1, 2.5], "took": 9}"#);
    project.goldpath(&["run"]).exits(1).matches_transcript();
}

#[test]
fn what_cannot_be_compared_is_an_error_unless_the_case_has_changed() {
    let project = square::project();
    project.edit(CASE, "moves", "shape").approve();
    project
        .write(GCODE, square::gcode("1 May", 0.0) + "G1 C360 E30\n")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();

    let project = Project::new();
    project
        .write("cases/a.yaml", "output: {of: out, format: text}")
        .write("out", "one")
        .approve();
    project
        .edit("cases/a.yaml", "text", "json")
        .write("out", "[1]")
        .goldpath(&["run"])
        .exits(1)
        .matches_transcript();
    project.approve();
}

#[test]
fn a_golden_that_cannot_be_stored_is_an_error() {
    let project = square::project();
    project.write("snapshots/goldens", "in the way");
    project.expect("error");
    assert!(!project.has(PENDING));
}
