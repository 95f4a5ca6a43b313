//! `output` cases. Text, JSON and CSV each become a list of entries, which are compared in order.

use std::borrow::Cow;

use regex::Regex;

use super::keys::{Output, OutputFormat};
use super::{csv, json};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, shortened};
use crate::base::yaml::{At, Text};
use crate::case::source::Origin;
use crate::findings::Findings;

const MAX_OUTPUT_MIB: u64 = 128;
pub const MAX_ENTRIES: usize = 10_000_000;
const SHOWN_ENTRIES: usize = 60;
const SHOWN_CHARACTERS: usize = 160;

/// A line of text, a row of CSV, or one JSON value as `path: value`.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub line: usize,
    pub text: String,
}

/// An output, less what the case ignores.
#[derive(Debug)]
pub struct Content {
    pub format: OutputFormat,
    pub entries: Vec<Entry>,
    /// For each item of `ignore`, how often it applied.
    pub ignored: Vec<usize>,
}

fn extension(case: &Output) -> String {
    match &case.of.origin {
        Origin::File(path) => path.rsplit('.').next().unwrap_or_default().to_lowercase(),
        Origin::Command(_) => String::new(),
    }
}

/// A command's own folders differ on every run, and a program may print where it wrote.
fn without_scratch_paths(text: &str) -> Cow<'_, str> {
    const FOLDER: &str =
        r"(\b[A-Za-z]:)?[/\\][[:word:]/\\.~-]*goldpath-[[:alnum:]]{6}[/\\]+[0-9]+[/\\]+";
    match text.contains("goldpath-").then(|| Regex::new(FOLDER)) {
        Some(Ok(folder)) => folder.replace_all(text, "TEMPORARY/"),
        _ => text.into(),
    }
}

impl Content {
    pub fn read(input: &Input, case: &Output) -> Result<Self> {
        let text = input.read_text("an `output` case", MAX_OUTPUT_MIB)?;
        Self::parse(&text, case).map_err(|problem| match problem.key {
            Some(_) => problem,
            None => problem.in_file(input.name()),
        })
    }

    pub fn parse(text: &str, case: &Output) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Problem::new("the output is empty"));
        }
        let (text, extension) = (&*without_scratch_paths(text), extension(case));
        let is_lines = ["jsonl", "ndjson"].contains(&extension.as_str());
        let format = case.format.unwrap_or_else(|| match extension.as_str() {
            "json" | "jsonl" | "ndjson" => OutputFormat::Json,
            "csv" | "tsv" => OutputFormat::Csv,
            _ if json::looks_like(text) => OutputFormat::Json,
            _ if csv::looks_like(text) => OutputFormat::Csv,
            _ => OutputFormat::Text,
        });
        let ignored = vec![0; case.ignore.len()];
        let mut content = Self {
            format,
            entries: Vec::new(),
            ignored,
        };
        match format {
            OutputFormat::Text => content.add_text(text, &case.ignore)?,
            OutputFormat::Json => content.add_json(text, &case.ignore, is_lines)?,
            OutputFormat::Csv => content.add_csv(text, &case.ignore)?,
        }
        match case.ignore.first() {
            Some(first)
                if content
                    .entries
                    .iter()
                    .all(|entry| entry.text.trim().is_empty()) =>
            {
                Err(first.problem("`ignore` leaves nothing of the output to compare"))
            }
            None if content.entries.is_empty() => Err(Problem::new("the output has no rows")),
            _ => Ok(content),
        }
    }

    fn add_text(&mut self, text: &str, ignore: &[At<Text>]) -> Result<()> {
        let patterns = ignore
            .iter()
            .map(line_pattern)
            .collect::<Result<Vec<_>>>()?;
        for (line, text) in (1..).zip(text.lines()) {
            match patterns.iter().position(|pattern| pattern.is_match(text)) {
                Some(index) => self.ignored[index] += 1,
                None => self.push(line, text.to_owned())?,
            }
        }
        Ok(())
    }

    pub fn push(&mut self, line: usize, text: String) -> Result<()> {
        if self.entries.len() == MAX_ENTRIES {
            let many = counted(MAX_ENTRIES, self.noun());
            return Err(Problem::new(format!(
                "more than {many}, the limit for an `output` case"
            )));
        }
        self.entries.push(Entry { line, text });
        Ok(())
    }

    pub fn format_name(&self) -> &'static str {
        match self.format {
            OutputFormat::Text => "text",
            OutputFormat::Json => "json",
            OutputFormat::Csv => "csv",
        }
    }

    pub fn noun(&self) -> &'static str {
        match self.format {
            OutputFormat::Text => "line",
            OutputFormat::Json => "value",
            OutputFormat::Csv => "row",
        }
    }

    pub fn summary(&self) -> Vec<String> {
        let count = self.entries.len();
        let mut lines = vec![format!(
            "{}, {}",
            self.format_name(),
            counted(count, self.noun())
        )];
        let shown = self.entries.iter().take(SHOWN_ENTRIES);
        lines.extend(shown.map(|entry| format!("| {}", shortened(&entry.text, SHOWN_CHARACTERS))));
        if count > SHOWN_ENTRIES {
            lines.push(format!("and {} more", count - SHOWN_ENTRIES));
        }
        lines
    }

    pub fn findings(&self, case: &Output) -> Findings {
        let mut findings = Findings::default();
        findings
            .detected
            .push(("format".to_owned(), self.format_name().to_owned()));
        let unchecked =
            "whether the output is right: an `output` case only shows that it is the same";
        findings.not_verified.push(unchecked.to_owned());
        let meaning = match self.format {
            OutputFormat::Text => "in text it is a regular expression for lines",
            OutputFormat::Json => {
                "in JSON it is a path from the top, and `**.NAME` matches at any depth"
            }
            OutputFormat::Csv => "in CSV it is a column's name, or a regular expression for rows",
        };
        for (item, &count) in case.ignore.iter().zip(&self.ignored) {
            let item: &str = item;
            match count {
                0 => findings
                    .warnings
                    .push(format!("`{item}` in `ignore` matches nothing; {meaning}")),
                _ => findings
                    .not_verified
                    .push(format!("`{item}`, ignored in {}", counted(count, "place"))),
            }
        }
        findings
    }
}

pub fn line_pattern(item: &At<Text>) -> Result<Regex> {
    Regex::new(item).map_err(|error| {
        let error = error.to_string();
        let cause = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        item.problem(format!("`{}` is not a regular expression: {cause}", item.0))
            .help("put a `\\` before each of `( ) [ ] { } * + ? .` that stands for itself")
    })
}

pub fn not_a_number(word: &str, line: usize) -> Problem {
    Problem::new(format!("the output holds `{word}`"))
        .help("mend the program; if it is meant, set `format: text`")
        .on_line(line as u64)
}
