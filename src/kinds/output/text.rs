//! Text as one entry for each line.

use regex::Regex;

use super::keys::OutputFormat;
use super::lines::Lines;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{At, Text};

pub fn read(text: &str, ignore: &[At<Text>], ignored: &mut [usize]) -> Result<Lines> {
    let mut lines = Lines::new(OutputFormat::Text);
    let patterns = ignore
        .iter()
        .map(|it| regex(it, &it.key))
        .collect::<Result<Vec<_>>>()?;
    for (line, text) in (1..).zip(text.lines()) {
        match patterns.iter().position(|pattern| pattern.is_match(text)) {
            Some(index) => ignored[index] += 1,
            None => lines.push(line, text, &[])?,
        }
    }
    Ok(lines)
}

pub fn regex(text: &str, key: &KeyPath) -> Result<Regex> {
    Regex::new(text).map_err(|error| {
        let error = error.to_string();
        let cause = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        Problem::new(format!("`{text}` is not a regular expression: {cause}"))
            .at_key(key)
            .help("put a `\\` before each of `( ) [ ] { } * + ? .` that stands for itself")
    })
}
