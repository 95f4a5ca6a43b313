//! Known failures, and what a failed case says.

use crate::project::Project;
use crate::square;

/// With its joints at zero the flange is at Z = 2105 mm, so 212 mm above the target.
fn with_known_failure() -> Project {
    let case = "\
expect_failure: [position]
units: {length: mm, angle: deg}
ik:
  robot: {builtin: abb-irb6700-200-260}
  targets: t.csv
  joints: q.csv
  tolerance: 0.1
";
    let project = Project::new();
    project
        .write("cases/c.yaml", case)
        .write("t.csv", "x,y,z\n1662.5,0,1893\n")
        .write("q.csv", "j1,j2,j3,j4,j5,j6\n0,0,0,0,0,0\n")
        .approve();
    project
}

#[test]
fn every_total_counts_them() {
    let project = with_known_failure();
    let ran = project.goldpath(&["run", "--markdown", "r.md", "--html", "r.html"]);
    ran.exits(0).matches_transcript();
    let markdown = project.read("r.md");
    let (summary, _) = markdown.split_once("<!-- end of summary -->").unwrap();
    for report in [summary, &project.read("r.html")] {
        assert!(
            report.contains("1 case: 1 passed; 1 known failure"),
            "{report}"
        );
        assert!(
            report.contains("c: position 212 mm (limit 2 mm)"),
            "{report}"
        );
    }
    project.write("cases/d.yaml", project.read("cases/c.yaml"));
    let report = project.goldpath(&["run", "--format", "json"]).json();
    assert_eq!(report["known_failures"], 2);
}

#[test]
fn one_that_now_holds_is_to_be_removed() {
    let project = with_known_failure();
    project.edit("t.csv", "1893", "2104");
    project.goldpath(&["run"]).exits(1).matches_transcript();

    let other = project
        .read("cases/c.yaml")
        .replace("expect_failure: [position]\n", "");
    project.write("cases/d.yaml", other + "  checks: {position: 0.5}\n");
    let report = project.goldpath(&["run", "--format", "json"]).json();
    assert_eq!(
        report["next"],
        "Next: mend the program or the case. A failed check cannot be approved. \
         Also, `position` in c now holds: remove it from `expect_failure`."
    );
}

#[test]
fn a_failed_case_shows_what_changed_and_offers_nothing() {
    let project = square::approved();
    square::shift(&project, 0.25);
    project.edit(square::CASE, "layer_count: 3", "layer_count: 4");
    let ran = project.goldpath(&["run", "--markdown", "r.md"]);
    ran.exits(1).says("0.25 mm").matches_transcript();
    assert!(project.read("r.md").contains("What changed"));
    let case = project.expect("failed");
    assert!(case["change"]["output"]["message"].is_string() && case["pending"] == false);
    assert!(!project.has(square::PENDING));
}
