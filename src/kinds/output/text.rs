//! Text as one entry for each line.

use regex::Regex;

use super::keys::OutputFormat;
use super::lines::Lines;
use crate::base::problem::Result;
use crate::base::yaml::{At, Text};

pub fn read(text: &str, ignore: &[At<Text>], ignored: &mut [usize]) -> Result<Lines> {
    let mut lines = Lines::new(OutputFormat::Text);
    let patterns = ignore
        .iter()
        .map(line_pattern)
        .collect::<Result<Vec<_>>>()?;
    for (line, text) in (1..).zip(text.lines()) {
        match patterns.iter().position(|pattern| pattern.is_match(text)) {
            Some(index) => ignored[index] += 1,
            None => lines.push(line, text, &[])?,
        }
    }
    Ok(lines)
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
