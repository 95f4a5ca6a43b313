//! An output → its content, in the format that the case, the file's name or the text gives.

use regex::Regex;

use super::content::{Content, Entries};
use super::keys::{Output, OutputFormat};
use super::limits::MAX_OUTPUT_MIB;
use super::{csv, json, text};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::case::source::Origin;

pub fn read(input: &Input, case: &Output) -> Result<Content> {
    let text = input.read_text("an `output` case", MAX_OUTPUT_MIB)?;
    parse(text, case).map_err(|problem| match problem.key {
        Some(_) => problem,
        None => problem.in_file(input.name()),
    })
}

pub fn parse(text: String, case: &Output) -> Result<Content> {
    if text.trim().is_empty() {
        return Err(Problem::new("the output is empty"));
    }
    let (text, extension) = (without_scratch_paths(text), extension(case));
    let is_lines = ["jsonl", "ndjson"].contains(&extension.as_str());
    let format = case.format.unwrap_or_else(|| format_of(&extension, &text));
    let (ignore, mut ignored) = (&case.ignore, vec![0; case.ignore.len()]);
    let entries = match format {
        OutputFormat::Text => Entries::Lines(text::read(&text, ignore, &mut ignored)?),
        OutputFormat::Json => Entries::Json(json::read(text, ignore, &mut ignored, is_lines)?),
        OutputFormat::Csv => Entries::Lines(csv::read(&text, ignore, &mut ignored)?),
    };
    let content = Content {
        format,
        entries,
        ignored,
    };
    match case.ignore.first() {
        Some(first) if content.texts().all(|it| it.trim().is_empty()) => {
            Err(first.problem("`ignore` leaves nothing of the output to compare"))
        }
        None if content.len() == 0 => Err(Problem::new("the output has no rows")),
        _ => Ok(content),
    }
}

fn format_of(extension: &str, text: &str) -> OutputFormat {
    match extension {
        "json" | "jsonl" | "ndjson" => OutputFormat::Json,
        "csv" | "tsv" => OutputFormat::Csv,
        _ if json::looks_like(text) => OutputFormat::Json,
        _ if csv::looks_like(text) => OutputFormat::Csv,
        _ => OutputFormat::Text,
    }
}

fn extension(case: &Output) -> String {
    match &case.of.origin {
        Origin::File(path) => path.rsplit('.').next().unwrap_or_default().to_lowercase(),
        Origin::Command(_) => String::new(),
    }
}

/// A command's own folders differ on every run, and a program may print where it wrote.
fn without_scratch_paths(text: String) -> String {
    const FOLDER: &str =
        r"(\b[A-Za-z]:)?[/\\][[:word:]/\\.~-]*goldpath-[[:alnum:]]{6}[/\\]+[0-9]+[/\\]+";
    match text.contains("goldpath-").then(|| Regex::new(FOLDER)) {
        Some(Ok(folder)) => folder.replace_all(&text, "TEMPORARY/").into_owned(),
        _ => text,
    }
}
