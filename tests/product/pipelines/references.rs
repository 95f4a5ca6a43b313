//! A `reference` with rules of its own.

use crate::project::{Project, assert_says, check, leaves_open};
use crate::square::gcode;

const MARKS: &str =
    "sed 's/^;LAYER.*/&\\\nEXCLUDE_OBJECT_START NAME=a\\\nEXCLUDE_OBJECT_END NAME=a/' \"$1\"";

fn post_processing(script: &str, own: &str, shared: &str) -> Project {
    let project = Project::new();
    let case = format!(
        "units: {{length: mm}}\nslice:\n  gcode: {{run: [sh, post.sh, '{{job}}'], inputs: {{job: job.gcode}}}}\n  \
         reference: {{file: job.gcode, {own}}}\n  {shared}"
    );
    project
        .write("job.gcode", gcode("", 0.0))
        .write("post.sh", script)
        .write("cases/a.yaml", case);
    project
}

#[test]
fn what_only_the_reference_ignores_still_counts_against_the_golden() {
    let project = post_processing(MARKS, "ignore: ['EXCLUDE_OBJECT_*']", "");
    assert!(leaves_open(
        &project.approve().expect("passed"),
        "against `reference`, changes of EXCLUDE_OBJECT_*"
    ));
    let case = project.write("post.sh", "cat \"$1\"").expect("changed");
    assert_says(&case["message"], "EXCLUDE_OBJECT_START");
}

#[test]
fn each_rule_is_the_references_own_or_else_the_cases() {
    let (moved, slower) = ("sed s/X7.0000/X7.05/ \"$1\"", "sed s/F3000/F2900/ \"$1\"");
    for (script, own, shared, holds) in [
        (MARKS, "", "", false),
        (MARKS, "", "ignore: EXCLUDE_*", true),
        (MARKS, "ignore: []", "ignore: EXCLUDE_*", false),
        (MARKS, "ignore: '*_START'", "", false),
        (MARKS, "ignore: ['*_START', 'EXCLUDE_OBJECT_???']", "", true),
        (MARKS, "ignore: EXCLUDE_OBJECT", "", false),
        (moved, "tolerance: 0.1", "", true),
        (moved, "tolerance: 0.04", "tolerance: 0.1", false),
        (moved, "tolerance: {feed: 5%}", "tolerance: 0.1", true),
        (slower, "tolerance: {feed: 5%}", "", true),
        (slower, "compare: shape", "", true),
        (slower, "compare: beads", "compare: shape", false),
    ] {
        let case = post_processing(script, own, shared).run_case();
        assert_eq!(
            check(&case, "reference")["status"] == "passed",
            holds,
            "{own} {shared}: {case:#}"
        );
    }
    for pattern in ["'*'", "exclude_*", "'M[12]'"] {
        let case = post_processing(MARKS, &format!("ignore: {pattern}"), "").expect("error");
        assert_says(&case["message"], "cannot be ignored");
    }
}

#[test]
fn an_output_is_told_against_its_reference_and_its_values() {
    let project = Project::new();
    let plan = |layers, speed| {
        format!(
            "{{\"totalLayers\": {layers},\n\"segments\": [{{\"speed\": 50, \"points\": [1, 2]}},\n{{\"speed\": {speed}, \"points\": [3, 4.005]}}]}}"
        )
    };
    project.write("plan.json", plan(5, 60)).write("right.json", plan(5, 60).replace("4.005", "4")).write(
        "cases/a.yaml",
        "output:\n  of: {run: [cat, plan.json]}\n  reference: right.json\n  tolerance: {absolute: 1e-9, at: {'segments[].points': 0.01}}\n  \
         checks:\n    values: {totalLayers: 5, 'segments[].speed': {min: 10, max: 100}}\n    repeatable: 2",
    );
    project.approve().write("plan.json", plan(4, 120));
    project.goldpath(&["run"]).exits(1).matches_transcript();
    // Quotes give a value its type, so they are no layout here.
    project.write("plan.json", plan(5, 60)).edit(
        "cases/a.yaml",
        "totalLayers: 5",
        "totalLayers: '5'",
    );
    assert_says(
        &project.expect("failed")["message"],
        "setting output.checks.values.totalLayers changed",
    );
    project.edit("cases/a.yaml", "totalLayers", "layers");
    project.goldpath(&["run"]).exits(2).matches_transcript();
}
