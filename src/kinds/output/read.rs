//! An output → its content, in the format that the case, the file's name or the text gives.

use regex::Regex;

use super::content::{Content, Entries};
use super::keys::{Output, OutputFormat};
use super::limits::MAX_OUTPUT_MIB;
use super::{csv, json, text};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::{At, Text};
use crate::case::source::Origin;

/// How one source is read.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub origin: &'a Origin,
    pub format: Option<OutputFormat>,
    pub ignore: &'a [At<Text>],
}

impl<'a> Reader<'a> {
    /// For the output under test.
    pub fn of(case: &'a Output) -> Self {
        Self {
            origin: &case.of.origin,
            format: case.format,
            ignore: case.ignore(),
        }
    }

    pub fn read(self, input: &Input) -> Result<Content> {
        let text = input.read_text("an `output` case", MAX_OUTPUT_MIB)?;
        parse(text, self).map_err(|problem| match problem.key {
            Some(_) => problem,
            None => problem.in_file(input.name()),
        })
    }
}

fn parse(
    text: String,
    Reader {
        origin,
        format,
        ignore,
    }: Reader,
) -> Result<Content> {
    if text.trim().is_empty() {
        return Err(Problem::new("the output is empty"));
    }
    let (text, extension) = (without_scratch_paths(text), extension(origin));
    let is_lines = ["jsonl", "ndjson"].contains(&extension.as_str());
    let format = format.unwrap_or_else(|| format_of(&extension, &text));
    let mut ignored = vec![0; ignore.len()];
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
    match ignore.first() {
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

fn extension(origin: &Origin) -> String {
    match origin {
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
