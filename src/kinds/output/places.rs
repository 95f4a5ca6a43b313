//! What a key of `at` or `values` names: a path in JSON, a column of CSV, or a regular expression in text.

use std::collections::BTreeSet;

use regex::{Match, Regex};

use super::content::{Content, Entries};
use super::json::tree::path;
use super::keys::OutputFormat;
use super::lines::Lines;
use crate::base::problem::Problem;
use crate::base::text::matches_stars;

/// So many of an output's paths are held against a misspelt one.
const MAX_OFFERED: usize = 1000;

/// The column of that very name, or else those that it matches with `*`.
pub fn columns_named(name: &str, lines: &Lines) -> Vec<usize> {
    let those = |is_it: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..lines.columns.len()).filter(|&it| is_it(&lines.column_name(it))))
    };
    let exact = those(&|it| it == name);
    if exact.is_empty() {
        those(&|it| matches_stars(name, it))
    } else {
        exact
    }
}

/// In one line: what the groups of `regex` hold, or with no group all that it matches.
pub fn spans_named<'a>(regex: &Regex, line: &'a str) -> Vec<Match<'a>> {
    let mut spans = Vec::new();
    for found in regex.captures_iter(line) {
        spans.extend(found.iter().skip(usize::from(found.len() > 1)).flatten());
    }
    spans
}

pub fn names_nothing(place: &str, nothing: &str, content: &Content) -> Problem {
    let mut known = BTreeSet::new();
    let meaning = match &content.entries {
        Entries::Json(tree) => {
            let mut leaves = tree.leaves();
            while known.len() < MAX_OFFERED && leaves.advance().is_some() {
                known.extend(
                    (1..=leaves.labels.len()).map(|depth| path(&leaves.labels[..depth], false)),
                );
            }
            "in JSON it is a path from the top, such as `rows[].x` or `**.x`"
        }
        Entries::Lines(lines) if content.format == OutputFormat::Csv => {
            known.extend((0..lines.columns.len()).map(|it| lines.column_name(it)));
            match lines.columns.iter().any(|it| it.name.is_some()) {
                true => "in CSV it is a column's name",
                false => {
                    "the first of the widest rows at the top has a number, so it is no header, and columns go by their numbers"
                }
            }
        }
        Entries::Lines(_) => "in text it is a regular expression, which is sought in each line",
    };
    let problem = Problem::new(format!("`{place}` matches {nothing}"));
    match Problem::unknown("place", place, &known).help.clone() {
        _ if known.contains(place) => {
            problem.help("what is there is text, a name or an id, and those are compared exactly")
        }
        Some(nearest) => problem.help(format!("{meaning}; {nearest}")),
        None => problem.help(meaning),
    }
}
