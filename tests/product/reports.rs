//! Report files and annotations.

use crate::project::{GOLDPATH, Project, Ran, bundled};
use crate::signing::team::Team;
use crate::square;

const ALL: [&str; 7] = [
    "run",
    "--html",
    "out/r.html",
    "--markdown",
    "out/r.md",
    "--junit",
    "out/r.xml",
];
const FILES: [&str; 3] = ["out/r.html", "out/r.md", "out/r.xml"];
const CASE: &str = "\
description: The box has five layers.
slice:
  gcode: box.gcode
  checks:
    layer_count: 5
";

fn approved_box() -> Project {
    let project = Project::new();
    project.copy(bundled("fixtures/slice/box_cura.gcode"), "box.gcode");
    project.write("cases/box.yaml", CASE).approve();
    project
}

fn run_all(project: &Project, more: &[&str]) -> Ran {
    project.goldpath(&[&ALL, more].concat())
}

fn on_github(project: &Project, args: &[&str]) -> Ran {
    let mut command = project.command(GOLDPATH);
    command.env("GITHUB_WORKSPACE", project.root());
    Ran::of(command.env("GITHUB_ACTIONS", "true").args(args))
}

#[track_caller]
fn assert_nothing_verified(project: &Project, files: &[&str], cause: &str) {
    for file in files {
        let report = project.read(file);
        let alarm = match file.ends_with(".xml") {
            true => "errors=\"1\"",
            false => "goldpath: nothing was verified",
        };
        assert!(
            report.contains(alarm) && report.contains(cause),
            "{file}: {report}"
        );
    }
}

#[test]
fn a_record_says_what_was_measured_and_how_to_do_it_again() {
    let project = approved_box();
    project.copy(bundled("fixtures/slice/box.stl"), "box.stl");
    project.edit("cases/box.yaml", "count: 5\n", "count: 6\n  stl: box.stl\n");
    run_all(&project, &[]).exits(1);
    let record = project.read("out/r.md");
    for part in [
        "# goldpath: failed",
        "| failed | box | layer_count: ",
        "### Goal\n\nThe box has five layers.",
        "| layer_count | fails | 5 layers | 6 layers |",
        "### Not verified",
        "slice.checks.layer_count: 6",
        "### Procedure",
        "command: goldpath run --verbose cases/box.yaml",
        concat!("version: goldpath ", env!("CARGO_PKG_VERSION")),
        "fixture: box.stl sha256:",
    ] {
        assert!(record.contains(part), "no {part} in {record}");
    }
    project
        .goldpath(&["run", "--verbose", "cases/box.yaml"])
        .exits(1);
    assert!(
        project
            .read("out/r.xml")
            .contains("<failure type=\"failed\"")
    );
    assert!(
        project
            .read("out/r.html")
            .contains("<figure class=\"layers\">")
    );
}

const WRITTEN: &str = r"description: |
  The wall is $w = 14\,\mathrm{mm}$ long,
  and <b>square</b>.

  - **three** layers
  - no infill
limitations: |
  1. One slicer only.
  2. See ![this](http://example.com/a.png).
";

#[test]
fn a_record_stands_as_a_verification_report() {
    let project = square::project();
    project.edit(square::CASE, "description: A square wall\n", WRITTEN);
    project.edit(square::CASE, "height: 2 mm", "height: 0.2 cm");
    project.write("cases/plain.yaml", "output: {of: o.txt}\n");
    project.write("o.txt", "1\n").approve();
    let Some(team) = Team::around(project) else {
        return;
    };
    team.commit().goldpath(&ALL).exits(0);
    team.file("out/r.md").matches_transcript();
    let page = team.read("out/r.html");
    assert!(
        page.contains("<li><strong>three</strong> layers</li>") && page.contains("&lt;b&gt;square")
    );

    // A report that is kept in git changes nothing that it is about.
    let commit = || {
        team.goldpath(&ALL);
        let record = team.read("out/r.md");
        let line = record.lines().find_map(|it| it.strip_prefix("commit: "));
        line.unwrap()
            .replace(&team.git(&["rev-parse", "HEAD"]), "HEAD")
    };
    team.commit().write("notes.txt", "");
    assert_eq!(commit(), "HEAD");
    team.write("o.txt", "2\n");
    assert_eq!(commit(), "HEAD, with changes that are not committed");
    team.commit()
        .write("cases/more.yaml", "output: {of: o.txt}\n");
    assert_eq!(commit(), "HEAD, with changes that are not committed");
    let case = "output: {of: {run: [git, --version], inputs: {it: parts}}}";
    team.write("cases/more.yaml", case).write("parts/a", "1");
    team.commit().write("parts/b", "2");
    assert_eq!(commit(), "HEAD, with changes that are not committed");
}

#[test]
fn a_limit_is_given_in_the_unit_that_the_case_gives_it_in() {
    let project = Project::new();
    let case = "units: {length: m, angle: deg}
fk:
  robot: {dh: {convention: standard, joints: [{a: 1}]}}
  joints: [[0]]
  against: {formula: {x: 1.0127, y: 0, z: 0, rpy: [0, 0, 0]}}
  checks: {position: 0.25 in, orientation: 1.2345e-7 rad}
";
    project.write("cases/a.yaml", case);
    project.write("cases/b.yaml", case.replace("0.25 in", "0.02"));
    run_all(&project, &[]).exits(1);
    let record = project.read("out/r.md");
    for row in [
        "| position | fails | 0.5 in (12.7 mm) | 0.25 in (6.35 mm) |",
        "| position | holds | 0.0127 m (12.7 mm) | 0.02 m (20 mm) |",
        "| 1.2345e-7 rad (7.07e-6 deg) |",
    ] {
        assert!(record.contains(row), "no {row} in {record}");
    }
}

#[test]
fn limitations_are_approved_with_the_case_and_a_description_is_not() {
    let project = approved_box();
    project.edit("cases/box.yaml", "five layers", "five *even* layers");
    project.expect("passed");
    project.edit(
        "cases/box.yaml",
        "slice:",
        "limitations: Only Cura.\nslice:",
    );
    let case = project.expect("changed");
    assert_eq!(case["message"], "setting limitations changed");
}

#[test]
fn a_run_that_verifies_nothing_leaves_no_green_report() {
    let project = approved_box();
    for (args, cause) in [
        (["nothing", "like-it"], "no case matches"),
        (["--root", "missing"], "missing"),
        (["--shard", "9/4"], "did not start"),
    ] {
        run_all(&project, &[]).exits(0);
        assert!(project.read("out/r.md").contains("# goldpath: passed"));
        run_all(&project, &args).exits(2);
        assert_nothing_verified(&project, &FILES, cause);
    }
    project.write(
        "cases/box.yaml",
        format!("requires: [no-such-slicer]\n{CASE}"),
    );
    run_all(&project, &[]).exits(2);
    assert_nothing_verified(&project, &FILES, "no-such-slicer");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_leaves_no_green_report() {
    let project = approved_box();
    run_all(&project, &[]).exits(0);
    let killer = "gcode: {run: [sh, -c, 'kill -KILL $PPID']}";
    project.edit("cases/box.yaml", "gcode: box.gcode", killer);
    assert_eq!(run_all(&project, &[]).code, None);
    assert_nothing_verified(&project, &FILES, "was stopped");
}

#[test]
fn a_report_that_cannot_be_written_is_an_error_and_destroys_nothing() {
    let project = approved_box();
    for (file, cause) in [
        ("cases", "it is a folder"),
        (
            "box.gcode/r.xml",
            "cannot write the --junit report to box.gcode/r.xml",
        ),
        ("cases/box.yaml", "holds something else"),
        ("out/../out/r.md", "--markdown and --junit both name"),
    ] {
        run_all(&project, &[]).exits(0);
        project
            .goldpath(&[&ALL[..6], &[file]].concat())
            .exits(2)
            .says(cause);
        assert_nothing_verified(&project, &FILES[..1], cause);
    }
    project
        .goldpath(&["diff", "--html", "box.gcode", "box.gcode"])
        .exits(2);
    project.expect("passed");
}

#[test]
fn diff_draws_both_files_and_replaces_its_page() {
    let project = Project::new();
    project.copy(bundled("fixtures/slice/box_cura.gcode"), "a.gcode");
    project.copy(bundled("fixtures/slice/box_prusa.gcode"), "b.gcode");
    let diff = |other| project.goldpath(&["diff", "a.gcode", other, "--html", "d.html"]);
    diff("b.gcode").exits(1);
    let page = project.read("d.html");
    assert!(
        page.contains("goldpath: different") && page.contains(r#""names":["a.gcode","b.gcode"]"#)
    );
    assert!(page.contains("Line numbers are those of <code>b.gcode</code>."));
    diff("a.gcode").exits(0);
    assert!(project.read("d.html").contains("goldpath: the same"));
    diff("missing.gcode").exits(2);
    assert_nothing_verified(&project, &["d.html"], "missing.gcode");
}

#[test]
fn annotations_are_on_the_line_of_the_check_and_leave_json_whole() {
    let project = Project::new();
    project.copy(bundled("fixtures/slice/box_cura.gcode"), "gate/box.gcode");
    project.write("gate/cases/box.yaml", CASE.replace('5', "6"));
    let annotation = "::error file=gate/cases/box.yaml,line=5,title=failed%3A box::layer_count";
    on_github(&project, &["run", "--root", "gate"])
        .exits(1)
        .matches_transcript();
    let ran = on_github(&project, &["run", "--root", "gate", "--format", "json"]);
    assert_eq!(ran.says(annotation).json()["cases"][0]["status"], "failed");
    let elsewhere = project.goldpath(&["run", "--root", "gate"]);
    assert!(!elsewhere.stdout.contains("::error"), "{elsewhere}");
}

#[test]
fn users_text_starts_no_workflow_command() {
    let project = Project::new();
    project.write("out.txt", "::notice::a\n##[notice]b\n");
    let case = "provenance: \"x\\n::notice::c\"\noutput: {of: out.txt}\n";
    project.write("cases/##[notice]d.yaml", case).approve();
    project.write("out.txt", "::notice::a\n##[notice]b\n::notice::e\n");
    project.write("cases/bad.yaml", "\"\\n::notice::f ##[notice]g\": 1\n");
    let mut texts = Vec::new();
    for args in [
        &ALL[..],
        &["run", "--format", "json"],
        &["list"],
        &["run", "##[notice]h"],
    ] {
        let ran = on_github(&project, args);
        assert!(ran.to_string().contains("notice"), "{ran}");
        texts.extend([ran.stdout, ran.stderr]);
    }
    texts.extend(FILES.map(|file| project.read(file)));
    for line in texts.iter().flat_map(|text| text.lines()) {
        let is_obeyed = line.trim_start().starts_with("::notice") || line.contains("##[");
        assert!(!is_obeyed, "{line}");
    }
}
