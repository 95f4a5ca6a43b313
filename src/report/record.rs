//! The verification record of one case: what the HTML and Markdown reports say, without their markup.
//!
//! All text in a record is [`printable`] and of a bounded size.

use super::upgrade::case_warnings;
use super::wording::{amount, cautions, check_verdict, commit, moment};
use super::written::Written;
use crate::base::problem::Problem;
use crate::base::text::{counted, printable, shell_words, shortened};
use crate::base::units::Unit;
use crate::findings::figure::Figure;
use crate::findings::{Check, Difference, Table};
use crate::runner::outcome::{Change, Outcome, Stamp, Status};

const LONGEST_LINE: usize = 1000;
const LONGEST_CELL: usize = 300;
const MAX_LINES: usize = 200;
const MAX_COLUMNS: usize = 24;
/// In one block, so that many long lines are cut sooner than many short ones.
const MAX_BYTES: usize = 24_000;

pub const VERSION: &str = concat!("goldpath ", env!("CARGO_PKG_VERSION"));

pub struct Section<'a> {
    pub title: &'static str,
    /// For looking things up, rather than for judging.
    pub is_background: bool,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Text(String),
    Written(Written),
    List(Vec<String>),
    /// A list of names, each with its sentence.
    Terms(Vec<(&'static str, String)>),
    Verbatim(Vec<String>),
    /// Lines that start with `-`, `+` or anything else.
    Diff(Vec<String>),
    Table(Table),
    /// With one mark for each row.
    Checks(Table, Vec<Mark>),
    Figures(&'a [Figure]),
}

#[derive(Clone, Copy)]
pub enum Mark {
    Holds,
    KnownFailure,
    Surprise,
}

impl Block<'_> {
    fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Terms(terms) => terms.is_empty(),
            Self::Written(text) => text.is_empty(),
            Self::List(lines) | Self::Verbatim(lines) | Self::Diff(lines) => lines.is_empty(),
            Self::Table(table) | Self::Checks(table, _) => table.rows.is_empty(),
            Self::Figures(figures) => figures.is_empty(),
        }
    }
}

pub fn of<'a>(outcome: &'a Outcome, stamp: Option<&Stamp>) -> Vec<Section<'a>> {
    let problem = outcome.problem.iter().map(problem).collect();
    let mut change: Vec<_> = outcome.change.iter().flat_map(change).collect();
    let mut results = results(outcome);
    if let Some(file) = &outcome.findings.lines_of {
        let note = Block::Text(line(&format!("Line numbers are those of `{file}`.")));
        if outcome.change.iter().any(|it| it.output.is_some()) {
            change.insert(0, note);
        } else if outcome.findings.checks.iter().any(|it| it.at.is_some()) {
            results.insert(1, note);
        }
    }
    let mut warnings = case_warnings(outcome, true);
    warnings.extend(cautions(outcome).into_iter().map(str::to_owned));
    let warnings = vec![Block::List(lines(warnings))];
    // The account of a branch runs nothing.
    let of_run = |blocks| {
        if outcome.fate.is_none() {
            blocks
        } else {
            Vec::new()
        }
    };
    let summary = outcome.body.iter().flat_map(|body| &body.summary);
    let summary = vec![Block::Verbatim(lines(summary))];
    let sections = [
        ("Goal", false, goal(outcome)),
        ("Problem", false, problem),
        ("What changed", false, change),
        ("Results", false, results),
        ("Warnings", false, warnings),
        ("Not verified", false, not_verified(outcome)),
        ("Limitations", false, written(&outcome.limitations)),
        ("Approval", false, approval(outcome)),
        ("Output", outcome.status != Status::New, summary),
        ("Configuration", true, configuration(outcome)),
        ("Procedure", true, of_run(procedure(outcome))),
        (
            "How to reproduce",
            true,
            of_run(reproduction(outcome, stamp)),
        ),
    ];
    let sections = sections.map(|(title, is_background, blocks)| Section {
        title,
        is_background,
        blocks: without_empty(blocks),
    });
    let sections = sections.into_iter();
    sections.filter(|it| !it.blocks.is_empty()).collect()
}

fn without_empty(mut blocks: Vec<Block>) -> Vec<Block> {
    blocks.retain(|block| !block.is_empty());
    blocks
}

fn written(text: &Option<String>) -> Vec<Block<'static>> {
    Vec::from_iter(text.as_deref().map(Written::new).map(Block::Written))
}

fn goal(outcome: &Outcome) -> Vec<Block<'static>> {
    let (None, None, Some(kind)) = (&outcome.description, &outcome.fate, outcome.kind) else {
        return written(&outcome.description);
    };
    let checks = match outcome.findings.checks.is_empty() {
        true => "",
        false if outcome.expected_failures.is_empty() => " meets its checks, and",
        false => " fails only the checks that it is known to, and",
    };
    let goal = format!("Show that this `{kind}` case{checks} is as it was approved.");
    vec![Block::Text(goal)]
}

pub fn problem(problem: &Problem) -> Block<'static> {
    let rendered = super::problem::render(problem);
    Block::Verbatim(lines([anstream::adapter::strip_str(&rendered).to_string()]))
}

fn change(change: &Change) -> Vec<Block<'_>> {
    let mut blocks = vec![Block::Diff(lines(&change.lines))];
    blocks.extend(change.output.iter().flat_map(difference));
    blocks
}

/// All but its headline.
pub fn difference(difference: &Difference) -> Vec<Block<'_>> {
    let sorts = difference
        .sorts
        .iter()
        .map(|it| (it.name, line(&it.message)));
    let mut blocks = vec![Block::Terms(sorts.collect())];
    blocks.extend(tables(difference.totals.as_slice()));
    blocks.push(Block::Figures(&difference.figures));
    blocks.push(Block::Diff(lines(&difference.details)));
    blocks.extend(tables(&difference.tables));
    without_empty(blocks)
}

fn results(outcome: &Outcome) -> Vec<Block<'_>> {
    let findings = &outcome.findings;
    let row = |check: &Check| {
        vec![
            check.name.to_owned(),
            check_verdict(outcome, check).to_owned(),
            in_own_unit(check.value, outcome, check),
            in_own_unit(check.limit, outcome, check),
            check.at.clone().unwrap_or_default(),
            check.message.lines().next().unwrap_or_default().to_owned(),
        ]
    };
    let mark = |check: &Check| match (check.passed, outcome.expects_to_fail(check)) {
        (true, false) => Mark::Holds,
        (false, true) => Mark::KnownFailure,
        _ => Mark::Surprise,
    };
    let columns = [
        "check",
        "verdict",
        "measured",
        "acceptance limit",
        "where",
        "finding",
    ];
    let checks = Table {
        columns: columns.map(str::to_owned).to_vec(),
        rows: findings.checks.iter().map(row).collect(),
        ..Table::default()
    };
    let marks = findings.checks.iter().map(mark).collect();
    let mut blocks = vec![Block::Checks(table(&checks), marks)];
    for check in findings.checks.iter().filter(|check| !check.passed) {
        if check.message.lines().nth(1).is_some() || check.message.len() > LONGEST_CELL {
            let in_full = format!("{}: {}", check.name, check.message);
            blocks.push(Block::Verbatim(lines([in_full])));
        }
    }
    // The first table is the overview; many more would bury the pictures.
    let mut tables = tables(&findings.tables);
    blocks.extend(tables.next());
    blocks.push(Block::Figures(&findings.figures));
    blocks.extend(tables);
    blocks
}

/// In the unit that the case gives the limit in; then, if that is another, in that of the findings.
fn in_own_unit(value: Option<f64>, outcome: &Outcome, check: &Check) -> String {
    let usual = amount(value, check.unit);
    let (Some(value), Some(unit)) = (value, Unit::named(check.unit)) else {
        return usual;
    };
    let own = outcome.units.of_limit(check.name, check.limit, unit);
    let converted = value * unit.factor / own.factor;
    // Six digits also where it is tiny, as it soon is in metres.
    let rounded: f64 = format!("{converted:.5e}").parse().unwrap_or(converted);
    match rounded.abs() {
        _ if own == unit => usual,
        size if size > 0.0 && size < 1e-4 => format!("{rounded:e} {} ({usual})", own.symbol),
        _ => format!("{} ({usual})", amount(Some(rounded), own.symbol)),
    }
}

fn not_verified(outcome: &Outcome) -> Vec<Block<'static>> {
    let by_status = match outcome.status {
        Status::Skipped => Some("anything: the case did not run"),
        Status::Error => Some("anything: the case reached no verdict"),
        _ if outcome.fate.is_some() => None,
        Status::New | Status::Failed | Status::Unapproved => {
            Some("that the case and its output are as they were approved")
        }
        Status::Passed | Status::Changed => None,
    };
    let own = outcome.findings.not_verified.iter().map(String::as_str);
    vec![Block::List(lines(by_status.into_iter().chain(own)))]
}

fn approval(outcome: &Outcome) -> Vec<Block<'static>> {
    let sentence = outcome.approval.iter().map(|it| {
        let (by, time, key) = (&it.by, moment(it.time), &it.key);
        let reason = it.reason.as_ref().map(|reason| format!(": {reason}"));
        format!(
            "Last signed by {by}, {time}, with `{key}`{}",
            reason.unwrap_or_default()
        )
    });
    sentence.map(|text| Block::Text(line(&text))).collect()
}

fn configuration(outcome: &Outcome) -> Vec<Block<'static>> {
    let Some(body) = &outcome.body else {
        return Vec::new();
    };
    let detected = body.detected.iter().map(|it| format!("(detected) {it}"));
    let settings = body.settings.iter().cloned();
    vec![Block::Verbatim(lines(settings.chain(detected)))]
}

/// What was done in this run, which may be less than the case asks for.
fn procedure(outcome: &Outcome) -> Vec<Block<'static>> {
    let commands = outcome.commands.iter();
    let mut steps: Vec<_> = commands
        .map(|argv| format!("Ran `{}`.", shell_words(argv)))
        .collect();
    let checks = outcome.findings.checks.iter();
    let names: Vec<_> = checks.map(|check| format!("`{}`", check.name)).collect();
    if !names.is_empty() {
        steps.push(format!("Checked {}.", names.join(", ")));
    }
    if let (Status::Passed | Status::Changed, Some(body)) = (outcome.status, &outcome.body) {
        let what = match body.golden {
            Some(_) => "settings, fixtures and output",
            None => "settings and fixtures",
        };
        steps.push(format!("Compared the {what} with the approved snapshot."));
    }
    vec![Block::List(lines(steps))]
}

fn reproduction(outcome: &Outcome, stamp: Option<&Stamp>) -> Vec<Block<'static>> {
    // A name is matched as a part of names; the path of a case's own file is not.
    let has_own_file = outcome.file.rsplit_once('.').map(|(stem, _)| stem)
        == Some(&format!("cases/{}", outcome.name));
    let mut command = vec!["goldpath", "run", "--verbose"];
    match has_own_file {
        true => command.push(&outcome.file),
        false if outcome.name.starts_with('-') => command.extend(["--", &outcome.name]),
        false => command.push(&outcome.name),
    }
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let mut facts = vec![
        format!("command: {}", shell_words(command)),
        format!("version: {VERSION}, {system} {processor}"),
    ];
    if let Some(stamp) = stamp {
        facts.push(format!("date: {}", moment(stamp.time)));
        facts.push(format!("commit: {}", commit(stamp)));
    }
    let provenance = outcome.provenance.iter();
    facts.extend(provenance.map(|text| format!("provenance: {}", text.trim_end())));
    if let Some(body) = &outcome.body {
        let seeds = body.settings.iter().filter(|it| it.contains(".seed: "));
        facts.extend(seeds.cloned());
        facts.extend(body.golden.map(|hash| format!("golden: {hash}")));
        let fixtures = body.fixtures.iter();
        facts.extend(fixtures.map(|(path, hash)| format!("fixture: {path} {hash}")));
    }
    vec![Block::Verbatim(lines(facts))]
}

pub fn line(text: &str) -> String {
    shortened(&printable(text), LONGEST_LINE)
}

/// A name or a message in a list of many.
pub fn cell(text: &str) -> String {
    shortened(&printable(text), LONGEST_CELL)
}

fn lines<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> Vec<String> {
    let texts: Vec<S> = texts.into_iter().collect();
    let all = || texts.iter().flat_map(|text| text.as_ref().lines());
    let mut kept = first_few(all().map(line), String::len);
    let more = all().count() - kept.len();
    kept.extend((more > 0).then(|| format!("… and {} more", counted(more, "line"))));
    kept
}

fn tables(tables: &[Table]) -> impl Iterator<Item = Block<'_>> {
    tables.iter().map(|it| Block::Table(table(it)))
}

/// Every row of the result has as many cells as there are columns.
fn table(table: &Table) -> Table {
    let widest = table.rows.iter().chain([&table.columns]).map(Vec::len);
    let widest = widest.max().unwrap_or(0);
    let cells = |row: &Vec<String>| -> Vec<String> {
        let text = |column| {
            row.get(column)
                .map_or_else(String::new, |it: &String| cell(it))
        };
        (0..widest.min(MAX_COLUMNS)).map(text).collect()
    };
    let size = |row: &Vec<String>| row.iter().map(String::len).sum();
    let rows = first_few(table.rows.iter().map(cells), size);
    let mut title = cell(&table.title);
    if rows.len() < table.rows.len() {
        title += &format!(" (the first {} of {} rows)", rows.len(), table.rows.len());
    }
    if widest > MAX_COLUMNS {
        title += &format!(" (the first {MAX_COLUMNS} of {widest} columns)");
    }
    Table {
        title,
        columns: cells(&table.columns),
        rows,
        failing: table.failing.clone(),
    }
}

fn first_few<T>(items: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> Vec<T> {
    let mut bytes = 0;
    let has_room = |item: &T| {
        let had_room = bytes < MAX_BYTES;
        bytes += size(item);
        had_room
    };
    items.take(MAX_LINES).take_while(has_room).collect()
}
