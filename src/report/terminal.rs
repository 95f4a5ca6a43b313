//! Text for the terminal. Every piece of users' text goes through [`printable`].

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::upgrade::case_warnings;
use super::wording::{
    check_verdict, known_failures, measurement, moment, next_step, signing, tally, warnings,
};
use crate::base::text::{counted, printable, shortened};
use crate::findings::{Check, Difference, Table};
use crate::runner::outcome::{Outcome, Run, Status};

const INDENT: &str = "    ";
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const MAX_TABLE_ROWS: usize = 40;
const MAX_OPEN_POINTS: usize = 6;
const MAX_KNOWN_FAILURES: usize = 6;

/// Lines with colour codes; the stream drops them where they do not belong.
#[derive(Default)]
pub struct Page {
    pub text: String,
    indent: &'static str,
}

impl Page {
    pub fn indented() -> Self {
        Self {
            text: String::new(),
            indent: INDENT,
        }
    }

    fn styled(&mut self, style: Style, text: &str) {
        for line in text.lines() {
            let _ = writeln!(
                self.text,
                "{}{style}{}{style:#}",
                self.indent,
                printable(line)
            );
        }
    }

    pub fn line(&mut self, text: &str) {
        self.styled(Style::new(), text);
    }

    pub fn title(&mut self, text: &str) {
        self.styled(BOLD, text);
    }

    pub fn aside(&mut self, text: &str) {
        self.styled(DIM, text);
    }

    pub fn warning(&mut self, text: &str) {
        self.notice(&format!("warning: {text}"));
    }

    pub fn warnings(&mut self, texts: &[impl AsRef<str>]) {
        texts.iter().for_each(|text| self.warning(text.as_ref()));
    }

    pub fn not_verified(&mut self, points: &[String]) {
        for what in points {
            self.aside(&format!("not verified: {what}"));
        }
    }

    pub fn notice(&mut self, text: &str) {
        self.styled(YELLOW, text);
    }

    pub fn alarm(&mut self, text: &str) {
        self.styled(RED.bold(), text);
    }

    /// The first line about a case or a group, which is not indented.
    pub fn status(&mut self, status: Status, name: &str, message: &str) {
        self.labelled(status, status.name(), name, message);
    }

    fn labelled(&mut self, status: Status, label: &str, name: &str, message: &str) {
        let (style, name, message) = (style_of(status), printable(name), printable(message));
        let gap = if message.is_empty() { "" } else { "  " };
        let _ = writeln!(
            self.text,
            "{style}{label:<10}{style:#} {BOLD}{name}{BOLD:#}{gap}{message}"
        );
    }

    /// Ends a list that `--verbose` would give whole.
    pub fn left_out(&mut self, count: usize, noun: &str) {
        if count > 0 {
            let more = counted(count, noun);
            self.aside(&format!("… and {more}; `--verbose` lists all"));
        }
    }

    pub fn diff_lines(&mut self, lines: &[String]) {
        for line in lines {
            let style = match line.chars().next() {
                Some('-') => RED,
                Some('+') => GREEN,
                _ => Style::new(),
            };
            self.styled(style, line);
        }
    }

    /// All but its headline.
    pub fn difference(&mut self, difference: &Difference) {
        for sort in &difference.sorts {
            self.line(&sort.to_string());
        }
        difference.totals.iter().for_each(|table| self.table(table));
        self.diff_lines(&difference.details);
        difference.tables.iter().for_each(|table| self.table(table));
    }

    fn table(&mut self, table: &Table) {
        self.rows(table, MAX_TABLE_ROWS);
    }

    pub fn rows(&mut self, table: &Table, most: usize) {
        let rows = std::iter::once(&table.columns).chain(table.rows.iter().take(most));
        let rows: Vec<Vec<_>> = rows
            .map(|row| row.iter().map(|cell| printable(cell)).collect())
            .collect();
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        self.title(&table.title);
        let margin = if table.title.is_empty() { "" } else { "  " };
        for (index, row) in rows.iter().enumerate() {
            let cells: Vec<_> = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| cell.clone() + &" ".repeat(width - cell.chars().count()))
                .collect();
            self.styled(
                if index == 0 { DIM } else { Style::new() },
                format!("{margin}{}", cells.join("  ")).trim_end(),
            );
        }
        if table.rows.len() > most {
            self.aside(&format!(
                "{margin}… and {} more",
                counted(table.rows.len() - most, "row")
            ));
        }
    }

    pub fn verdict(&mut self, outcome: &Outcome, check: &Check) {
        let style = match (check.passed, outcome.expects_to_fail(check)) {
            (true, false) => GREEN,
            (false, true) => YELLOW,
            _ => RED,
        };
        let head = format!(
            "{} {}: {}",
            check.name,
            check_verdict(outcome, check),
            measurement(check)
        );
        self.styled(style, head.trim_end_matches([' ', ':']));
    }

    pub fn diagnosis(&mut self, outcome: &Outcome, check: &Check) {
        if check.passed && outcome.expects_to_fail(check) {
            let name = check.name;
            self.line(&format!(
                "  The known failure is gone: remove `{name}` from `expect_failure`."
            ));
        } else if !check.passed {
            check
                .message
                .lines()
                .for_each(|line| self.line(&format!("  {line}")));
        }
    }
}

fn style_of(status: Status) -> Style {
    match status {
        Status::Passed => GREEN,
        Status::Skipped | Status::New | Status::Changed => YELLOW,
        Status::Unapproved | Status::Failed | Status::Error => RED,
    }
    .bold()
}

/// The errors that have been shown, each with its first case. Many cases may need one stage, or one shared file.
#[derive(Default)]
pub struct Told(HashMap<Cause, String>);

#[derive(PartialEq, Eq, Hash)]
enum Cause {
    Stage(usize),
    Place(String),
}

impl Told {
    /// [`outcome`], or one line if its error has been shown.
    pub fn outcome(&mut self, case: &Outcome, verbose: bool) -> String {
        let error = case
            .problem
            .as_ref()
            .filter(|_| case.status == Status::Error);
        let Some(problem) = error else {
            return outcome(case, verbose);
        };
        let cause = problem
            .stage
            .map_or_else(|| Cause::Place(problem.to_string()), Cause::Stage);
        let first = self.0.entry(cause).or_insert_with(|| case.name.clone());
        if *first == case.name {
            return outcome(case, verbose);
        }
        let mut page = Page::indented();
        let what = if problem.stage.is_some() {
            "it needs the stage that failed for"
        } else {
            "the same error as"
        };
        page.status(Status::Error, &case.name, &format!("{what} {first}"));
        page.text
    }
}

/// One line for a case that passed, unless `verbose`; the whole story for any other.
pub fn outcome(outcome: &Outcome, verbose: bool) -> String {
    let told_below = outcome.problem.is_some() || outcome.status == Status::Failed;
    let message = if told_below { "" } else { &outcome.message };
    let mut page = Page::indented();
    page.labelled(outcome.status, outcome.label(), &outcome.name, message);
    if let Some(problem) = &outcome.problem {
        for line in super::problem::render(problem).lines() {
            let _ = writeln!(page.text, "{INDENT}{line}");
        }
    }
    let findings = &outcome.findings;
    let in_full = verbose || outcome.status > Status::Skipped;
    if in_full && outcome.problem.is_none() {
        for check in &findings.checks {
            page.verdict(outcome, check);
            page.diagnosis(outcome, check);
        }
        if verbose || findings.checks.iter().any(|check| !check.passed) {
            findings.tables.iter().for_each(|table| page.table(table));
        }
        if let Some(change) = &outcome.change {
            if outcome.status == Status::Failed {
                page.title(&change.since_approval());
            }
            page.diff_lines(&change.lines);
            change.output.iter().for_each(|it| page.difference(it));
        }
        if let Some(approval) = &outcome.approval {
            page.aside(&format!(
                "last signed by {}, {}",
                approval.by,
                moment(approval.time)
            ));
        }
        page.not_verified(&findings.not_verified);
    }
    page.warnings(&case_warnings(outcome, verbose));
    page.text
}

/// What the passing cases leave open, the tally, and the next step.
pub fn ending(run: &Run, verbose: bool) -> String {
    let mut page = Page::default();
    let mut open = BTreeMap::<&str, usize>::new();
    let is_brief = |outcome: &&Outcome| outcome.status == Status::Passed && !verbose;
    for outcome in run.outcomes.iter().filter(is_brief) {
        for what in &outcome.findings.not_verified {
            *open.entry(what).or_default() += 1;
        }
    }
    let mut open: Vec<_> = open.into_iter().collect();
    open.sort_by_key(|(_, cases)| std::cmp::Reverse(*cases));
    page.text.push('\n');
    if !open.is_empty() {
        page.aside("Not verified by the cases that passed:");
    }
    for (what, cases) in open.iter().take(MAX_OPEN_POINTS) {
        page.aside(&format!(
            "  {} ({})",
            shortened(what, 160),
            counted(*cases, "case")
        ));
    }
    if open.len() > MAX_OPEN_POINTS {
        page.aside(&format!(
            "  … and {} more; `--verbose` lists all, case by case",
            open.len() - MAX_OPEN_POINTS
        ));
    }
    let known = known_failures(run);
    let most = if verbose {
        known.len()
    } else {
        MAX_KNOWN_FAILURES
    };
    if !known.is_empty() {
        page.notice("Known failures:");
    }
    for line in known.iter().take(most) {
        page.line(&format!("  {}", shortened(line, 160)));
    }
    page.left_out(known.len().saturating_sub(most), "more known failure");
    page.warnings(&warnings(run));
    page.aside(&signing(run));
    page.title(&format!(
        "{} ({:.1} s)",
        tally(run),
        run.duration.as_secs_f64()
    ));
    page.line(&next_step(run));
    page.text
}
