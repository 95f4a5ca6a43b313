//! Text as one entry for each line.

use regex::Regex;

use super::content::Content;
use crate::base::problem::Result;
use crate::base::yaml::{At, Text};

pub fn add_lines(content: &mut Content, text: &str, ignore: &[At<Text>]) -> Result<()> {
    let patterns = ignore
        .iter()
        .map(line_pattern)
        .collect::<Result<Vec<_>>>()?;
    for (line, text) in (1..).zip(text.lines()) {
        match patterns.iter().position(|pattern| pattern.is_match(text)) {
            Some(index) => content.ignored[index] += 1,
            None => content.push(line, text.to_owned())?,
        }
    }
    Ok(())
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
