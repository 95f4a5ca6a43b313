//! Changes of a toolpath that are easy to tell badly.

use serde_json::Value;

use crate::project::{Project, Ran, bundled, leaves_open};

fn project_of(jobs: [&str; 2]) -> Project {
    let project = Project::new();
    for (job, name) in jobs.into_iter().zip(["old", "new"]) {
        project.copy(
            bundled(&format!("tests/product/explanations/jobs/{job}.gcode")),
            name,
        );
    }
    project
}

fn diff(project: &Project, flags: &[&str]) -> Ran {
    project.goldpath(&[&["diff", "old", "new"], flags].concat())
}

fn sorts(project: &Project) -> Vec<Value> {
    let mut json = diff(project, &["--format", "json"]).exits(1).json();
    serde_json::from_value(json["sorts"].take()).unwrap()
}

fn names(sorts: &[Value]) -> Vec<&str> {
    sorts
        .iter()
        .map(|sort| sort["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_z_hop_does_not_hide_the_feed() {
    let project = project_of(["feed-hidden-a", "feed-hidden-b"]);
    diff(&project, &[])
        .says("every bead's feed 60 times lower")
        .matches_transcript();
    assert_eq!(names(&sorts(&project)), ["feed", "travel"]);
    diff(&project, &["--compare", "beads"]).matches_transcript();
    project.write("cases/a.yaml", "slice: {gcode: new, reference: old}");
    project.goldpath(&["run"]).matches_transcript();
}

#[test]
fn a_label_is_no_bead() {
    let project = project_of(["feature-table-a", "feature-table-b"]);
    diff(&project, &[])
        .says("only feeds differ")
        .matches_transcript();
}

#[test]
fn a_moved_command_is_not_gone() {
    let project = project_of(["moved-is-gone-a", "moved-is-gone-b"]);
    diff(&project, &[])
        .says("`M107` has moved")
        .matches_transcript();
}

#[test]
fn a_third_perimeter_doubles_the_inner_wall() {
    let project = project_of(["two-perimeters", "three-perimeters"]);
    // The slicer's own count of the filament, in each file's comments, is 379.09 and 406.11 mm.
    diff(&project, &[])
        .says("379.09 → 406.11")
        .says("perimeters 2 → 3")
        .matches_transcript();
}

#[test]
fn another_layer_height_is_told_first() {
    let project = project_of(["three-perimeters", "thinner-layers"]);
    diff(&project, &[])
        .says("\nthe layer height went from 0.2 to 0.15 mm")
        .matches_transcript();
}

#[test]
fn a_small_change_does_not_hide_the_large_one_after_it() {
    let job = |feeds: [u32; 2]| {
        let [first, second] = feeds;
        format!(
            "G21\nG90\nM83\n;LAYER:0\nG0 X0 Y0 Z1 F900\nG1 X9 E1 F{first}\nG1 Y9 E1 F{second}\n"
        )
    };
    let project = Project::new();
    project
        .write("old", job([900, 900]))
        .write("new", job([910, 9000]));
    diff(&project, &[])
        .says("10 times higher")
        .matches_transcript();
}

#[test]
fn feeds_that_nothing_checks_are_not_verified() {
    let project = project_of(["feed-hidden-a", "feed-hidden-a"]);
    project.write(
        "cases/a.yaml",
        "slice: {gcode: new, checks: {layer_count: 3}}",
    );
    assert!(leaves_open(&project.run_case(), " feed,"));
    let checked = "slice: {gcode: new, checks: {feed: {beads: [0 mm/s, 50 mm/s]}}}";
    project.write("cases/a.yaml", checked);
    assert!(!leaves_open(&project.run_case(), " feed,"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_layer_of_a_million_moves_is_explained_in_little_memory() {
    use std::fmt::Write;

    use crate::project::GOLDPATH;

    let job = |bump: f64| {
        let mut text = "G21\nG90\nM83\n;LAYER:0\nG0 X0 Y0 Z1 F900\n".to_owned();
        for n in 0..1_000_000 {
            let (row, along) = (n / 1000, n % 1000);
            let x = if row % 2 == 0 {
                along + 1
            } else {
                1000 - along
            };
            let y = f64::from(row) + if n == 500_500 { bump } else { 0.0 };
            writeln!(text, "G1 X{x} Y{y} E1").unwrap();
        }
        text
    };
    let project = Project::new();
    project.write("old", job(0.0)).write("new", job(0.05));
    let capped = "ulimit -d 163840; exec \"$0\" diff old new";
    Ran::of(project.command("sh").args(["-c", capped, GOLDPATH]))
        .exits(1)
        .says("beads up to 0.05 mm off");
}
