//! `follows_mesh`, `stl` and `placement`, from a case file to its verdict.

use serde_json::Value;

use crate::project::{Project, bundled, check};
use crate::testing::{corpus, program};

const CHECK: &str = "  checks: {follows_mesh: {bead_width: 6 mm, within: 0.05 mm}}\n";

/// `keys` are lines under `slice`.
fn write_case(project: &Project, keys: &str) {
    project.write(
        "cases/a.yaml",
        format!("golden: false\nslice:\n{keys}{CHECK}"),
    );
}

fn frame(job: &str, keys: &str) -> Project {
    let project = Project::new();
    project.copy(bundled("fixtures/mesh/frame.stl"), "frame.stl");
    project.copy(
        bundled(&format!("fixtures/mesh/frame_{job}.gcode")),
        "job.gcode",
    );
    write_case(&project, &format!("  gcode: job.gcode\n{keys}"));
    project
}

fn value(case: &Value) -> f64 {
    check(case, "follows_mesh")["value"].as_f64().unwrap()
}

#[test]
fn a_fault_is_reported_with_its_size_and_place() {
    let case = frame("spike", "  stl: frame.stl\n").expect("failed");
    assert!((value(&case) - 0.5).abs() < 1e-6);
    assert_eq!(
        check(&case, "follows_mesh")["at"],
        "layer 2, line 20, at (0, 27.5, 4)"
    );
}

#[test]
fn the_placement_is_what_the_case_says() {
    let placed = |placement| {
        frame(
            "right",
            &format!("  stl: frame.stl\n  placement: {placement}\n"),
        )
    };
    for right in [
        "on_bed",
        "as_is",
        "{rpy: [0, 0, 90 deg]}",
        "{xyz: [0, 0, 1 cm], rpy: [180 deg, 0, 0]}",
    ] {
        placed(right).expect("new");
    }
    placed("centered")
        .goldpath(&["run"])
        .exits(1)
        .says("shifted by (0, 0, 5) mm")
        .matches_transcript();
    placed("{xyz: [1 mm, 0, 0]}")
        .goldpath(&["run"])
        .exits(1)
        .says("shifted by (-1, 0, 0) mm")
        .matches_transcript();
    placed("centred")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn only_its_own_units_scale_an_stl() {
    frame("right", "  units: {length: m}\n  stl: frame.stl\n").expect("new");
    frame("right", "  units: {length: m}\n  stl: {file: frame.stl}\n").expect("new");
    let in_cm = frame("right", "  stl: {file: frame.stl, units: {length: cm}}\n");
    in_cm
        .goldpath(&["run"])
        .exits(1)
        .says("about 10 times the size")
        .matches_transcript();
}

#[test]
fn a_missing_or_damaged_mesh_is_an_error() {
    frame("right", "")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
    let project = frame("right", "  stl: frame.stl\n");
    let whole = std::fs::read(project.path("frame.stl")).unwrap();
    project.write("frame.stl", &whole[..900]);
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn the_html_report_draws_the_section() {
    let project = frame("no_hole", "  stl: frame.stl\n");
    project.goldpath(&["run", "--html", "report.html"]).exits(1);
    assert!(project.read("report.html").contains("Toolpath and mesh"));
}

#[test]
fn ornl_boxes_follow_the_mesh_in_every_form() {
    let Some(folder) = corpus("ornl") else { return };
    let project = Project::new();
    project.copy(folder.join("box.stl"), "box.stl");
    write_case(&project, "  stl: box.stl\n  gcode: job.gcode\n");
    for entry in std::fs::read_dir(folder.join("box")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if name.starts_with("gkn") {
            continue;
        }
        let bead = if name.contains("_regions") {
            "bead_width: 1 mm"
        } else {
            "bead_width: 6 mm"
        };
        write_case(&project, "  stl: box.stl\n  gcode: job.gcode\n");
        project
            .edit("cases/a.yaml", "bead_width: 6 mm", bead)
            .copy(&path, "job.gcode");
        let case = project.run_case();
        assert!(
            case["status"] == "new" && value(&case) < 0.005,
            "{name}: {case:#}"
        );
    }
}

#[test]
fn ornl_follows_the_nozzle_but_zigzags_on_the_wing_mould() {
    let Some(parts) = corpus("parts") else { return };
    let judged = |part: &str, status: &str| {
        let project = Project::new();
        project.copy(parts.join(format!("{part}.stl")), "part.stl");
        project.copy(
            parts.join(format!("{part}_ornl_50mm_layers.gcode")),
            "job.gcode",
        );
        write_case(
            &project,
            "  stl: part.stl\n  placement: as_is\n  gcode: job.gcode\n",
        );
        value(&project.expect(status))
    };
    assert!(judged("nozzle", "new") < 0.01);
    // The corner of a square around a point that should have had a circle.
    assert!((judged("wing_mold", "failed") - 3.0 * (2f64.sqrt() - 1.0)).abs() < 0.01);
}

#[test]
fn prusa_slicer_follows_the_funnel_with_all_its_features() {
    if program("prusa-slicer").is_none() {
        return;
    }
    let project = Project::new();
    project.copy(bundled("fixtures/slice/funnel.stl"), "funnel.stl");
    project.copy(bundled("fixtures/slice/prusa.ini"), "prusa.ini");
    let slicer =
        "prusa-slicer, --export-gcode, --dont-arrange, --load, prusa.ini, -o, '{out}', '{stl}'";
    let features = "--raft-layers=2, --skirts=2, --fill-density=30%, --top-solid-layers=2";
    let gcode = format!("{{run: [{slicer}, {features}], isolate_home: true}}");
    write_case(&project, &format!("  stl: funnel.stl\n  gcode: {gcode}\n"));
    project.expect("new");
}
