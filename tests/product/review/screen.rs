//! Each question fits the terminal.

use super::{bundled_cases, review};
use crate::project::{GOLDPATH, Project};
use crate::square;
use crate::terminal::Terminal;

const PROMPT_END: &str = "[q]uit > ";

fn at_a_terminal(project: &Project, rows: u16, columns: u16) -> Terminal {
    let mut command = project.command(GOLDPATH);
    command.arg("review").env("NO_COLOR", "1");
    Terminal::of_size(command, rows, columns)
}

/// From the line with `title` on.
fn rows_from(title: &str, shown: &str, columns: u16) -> usize {
    let lines = shown[shown.rfind(title).expect(shown)..].lines();
    let rows = |line: &str| line.chars().count().div_ceil(columns.into()).max(1);
    lines.map(rows).sum()
}

#[test]
fn every_bundled_case_fits_with_its_name_and_its_failures() {
    let project = bundled_cases();
    let report = project.goldpath(&["run", "--format", "json"]).json();
    let cases = report["cases"].as_array().unwrap();
    for (rows, columns) in [(40, 80), (24, 100)] {
        let mut terminal = at_a_terminal(&project, rows, columns);
        for (case, place) in cases.iter().zip(1..) {
            let shown = terminal.read_until(PROMPT_END);
            let name = case["name"].as_str().unwrap();
            let title = format!("[{place}/{}] {name}: new", cases.len());
            assert!(rows_from(&title, &shown, columns) <= rows.into(), "{shown}");
            let checks = case["checks"].as_array().unwrap().iter();
            for check in checks.filter(|it| it["status"] == "failed") {
                let name = check["name"].as_str().unwrap();
                assert!(
                    shown.contains(&format!("{name} fails as expected")),
                    "{shown}"
                );
            }
            terminal.press("s\n");
        }
        terminal.read_until("still waiting");
    }
}

#[test]
fn what_is_cut_is_counted_and_comes_on_request() {
    let project = square::project();
    let lines: String = (1..=60).map(|it| format!("  Line {it}.\n")).collect();
    project.edit(square::CASE, "A square wall\n", &format!("|\n{lines}"));
    project.goldpath(&["run"]).exits(1);
    review(&project, &[], "m\na\n")
        .exits(0)
        .matches_transcript();
    assert!(project.has(square::SNAPSHOT));
}
