//! `slice` cases and `goldpath diff`.

use crate::project::{Project, bundled, check};
use crate::testing::program;

const GCODE: &str = "build/box.gcode";
const CASE: &str = "cases/box.yaml";

/// ORNL Slicer's box, in a case with these further keys under `slice`.
fn recorded_box(keys: &str) -> Project {
    let project = Project::new();
    project
        .copy(bundled("fixtures/slice/box_ornl.gcode"), GCODE)
        .copy(bundled("fixtures/slice/box_ornl.gcode"), "box.gcode")
        .copy(bundled("fixtures/slice/box.stl"), "box.stl")
        .write(
            CASE,
            format!("slice:\n  stl: box.stl\n  gcode: {GCODE}\n  {keys}\n"),
        );
    project
}

fn shift_by_x(project: &Project, mm: f64) {
    for side in [-7.0, 7.0] {
        project.edit(GCODE, &format!("X{side:.4}"), &format!("X{:.4}", side + mm));
    }
}

#[test]
fn noise_and_a_new_date_pass_and_leave_the_snapshot_alone() {
    for mode in ["moves", "path", "shape"] {
        let project = recorded_box(&format!("compare: {mode}"));
        let snapshot = project.approve().read("snapshots/box.snap");
        project.edit(GCODE, "Sliced on: 12/25/2026", "Sliced on: 01/02/2027");
        shift_by_x(&project, 0.008);
        project.expect("passed");
        assert_eq!(project.read("snapshots/box.snap"), snapshot);
    }
}

#[test]
fn a_small_shift_is_a_change_that_is_named() {
    let project = recorded_box("");
    shift_by_x(project.approve(), 0.05);
    let ran = project.goldpath(&["run"]);
    ran.exits(1)
        .says("shifted by (0.05, 0, 0) mm")
        .matches_transcript();
    let pending = project.read("snapshots/box.snap.new");
    assert!(pending.contains("shifted by (0.05, 0, 0) mm"), "{pending}");
}

#[test]
fn an_edited_stl_a_looser_tolerance_and_a_removed_check_are_changes() {
    let keys = "tolerance: 0.01 mm\n  checks: {layer_count: 5, layer_height: 2 mm}";
    let edits: [fn(&Project) -> &Project; 3] = [
        |project| project.copy(bundled("fixtures/slice/funnel.stl"), "box.stl"),
        |project| project.edit(CASE, "0.01 mm", "0.02 mm"),
        |project| project.edit(CASE, "layer_count: 5, ", ""),
    ];
    for edit in edits {
        edit(recorded_box(keys).approve()).expect("changed");
    }
}

#[test]
fn each_tolerance_and_ignore_reaches_the_comparison() {
    for (keys, old, new) in [
        ("tolerance: {feed: 5%}", "F3000", "F3100"),
        ("tolerance: {extrusion: 5%}", "E69.8463", "E72"),
        ("tolerance: {position: 0.01 in}", "X7.0000", "X7.2000"),
        ("tolerance: {rotary: 2 deg}", "F3000", "F3000 B1"),
        ("ignore: [M104, M109]", "S200", "S210"),
        ("ignore: feed", "F3000", "F1000"),
    ] {
        recorded_box(keys)
            .approve()
            .edit(GCODE, old, new)
            .expect("passed");
        recorded_box("")
            .approve()
            .edit(GCODE, old, new)
            .expect("changed");
    }
}

#[test]
fn every_check_can_fail_and_then_nothing_is_offered() {
    let project = recorded_box(
        "reference: box.gcode\n  units: {length: mm}\n  checks: {layer_count: 4, layer_height: 2.5, \
         envelope: {min: [-7, -7, 0], max: [7, 7, 13]}}",
    );
    shift_by_x(&project, 0.25);
    let case = project.expect("failed");
    let values = [
        ("reference", 0.25),
        ("layer_count", 5.0),
        ("layer_height", 2.0),
        ("envelope", 0.25),
    ];
    for (name, value) in values {
        assert_eq!(check(&case, name)["status"], "failed");
        assert!(
            (check(&case, name)["value"].as_f64().unwrap() - value).abs() < 1e-4,
            "{name}"
        );
    }
    assert!(!project.has("snapshots/box.snap.new"));
}

#[test]
fn mistakes_in_a_case_are_named_with_their_line() {
    for (keys, cause) in [
        ("compare: paths", "did you mean `path`"),
        ("tolerance: 0.01", "no unit"),
        ("tolerance: {feed: 0.1}", "no unit"),
        ("tolerance: -1 mm", "negative"),
        ("ignore: [feeds]", "`feeds` cannot be ignored"),
        ("reference: build/box.gcode", "the output itself"),
        ("checks: {repeatable: 2}", "needs a command"),
        ("checks: {layer_count: 0}", "at least 1"),
        ("checks: {layer_height: 0}", "above zero"),
        (
            "checks: {envelope: {min: [0, 1 mm, 0], max: [0, 0, 0]}}",
            "above `max` in Y",
        ),
    ] {
        let ran = recorded_box(keys).goldpath(&["run"]);
        ran.exits(2).says(cause).says("box.yaml:4");
    }
}

#[test]
fn output_with_no_moves_is_an_error() {
    let project = recorded_box("");
    project
        .approve()
        .write(GCODE, "; sliced nothing\nG21\nM104 S0\n");
    project.goldpath(&["run"]).exits(2).matches_transcript();
    project.goldpath(&["diff", GCODE, GCODE]).exits(2);
}

#[test]
fn diff_tells_the_same_from_different_from_trouble() {
    let project = recorded_box("");
    let diff = |more: &[&str]| project.goldpath(&[&["diff", "box.gcode", GCODE], more].concat());
    diff(&[]).exits(0).matches_transcript();
    project.edit(GCODE, "Y7.0000 Z6.0000", "Y7.0000 Z6.0500");
    diff(&[]).exits(1).says("0.05 mm").matches_transcript();
    diff(&["--tolerance", "0.06mm", "--compare", "moves"]).exits(0);
    let report = diff(&["--format", "json", "--compare", "shape"])
        .exits(1)
        .json();
    assert_eq!(
        (&report["status"], &report["places"][0]),
        (&"different".into(), &"layer 3".into())
    );
    assert!((report["value"].as_f64().unwrap() - 0.05).abs() < 1e-9);
    diff(&["--tolerance", "0.06"]).exits(2).matches_transcript();
    let missing = project.goldpath(&["diff", "box.gcode", "gone.gcode", "--format", "json"]);
    assert_eq!(
        missing.exits(2).says("gone.gcode").json()["status"],
        "error"
    );
}

#[test]
fn a_live_cura_engine_is_gated_against_its_golden() {
    if program("CuraEngine").is_none() {
        return;
    }
    let project = Project::new();
    // The settings are not among the `inputs`, so only the golden can show that they have changed.
    let case = r#"
slice:
  stl: funnel.stl
  gcode: {run: [CuraEngine, slice, -j, cura.def.json, -l, "{stl}", -o, "{out}"]}
  checks: {layer_count: 20, repeatable: 2}
"#;
    let settings = bundled("fixtures/slice/cura.def.json");
    project
        .write(CASE, case)
        .copy(bundled("fixtures/slice/funnel.stl"), "funnel.stl")
        .copy(&settings, "cura.def.json")
        .approve();
    for (setting, old, new, story) in [
        ("speed_wall_0", "50", "55", "only feeds differ"),
        (
            "wall_0_material_flow",
            "100",
            "103",
            "only extrusion differs",
        ),
        ("xy_offset", "0", "0.05", "mm off"),
    ] {
        let entry = |value| format!(r#""{setting}": {{"default_value": {value}}}"#);
        project.copy(&settings, "cura.def.json");
        project.edit("cura.def.json", &entry(old), &entry(new));
        project
            .goldpath(&["run"])
            .exits(1)
            .says("changed")
            .says(story);
    }
}

#[test]
fn a_command_that_drifts_is_not_repeatable() {
    if program("python3").is_none() {
        return;
    }
    let project = Project::new();
    let script = "import os\nfirst = not os.path.exists('ran')\nopen('ran', 'w')\n\
                  print('G21\\nM83\\nG1 Z1 F600\\nG1 X' + ('10' if first else '10.03') + ' E1')\n";
    let case = "slice: {gcode: {run: [python3, drift.py]}, checks: {repeatable: 3}}";
    let case = project
        .write("drift.py", script)
        .write(CASE, case)
        .expect("failed");
    assert_eq!(check(&case, "repeatable")["value"], 0.03);
}
