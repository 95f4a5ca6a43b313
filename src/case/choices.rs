//! What an axis of `matrix` or `for_each` offers, and what each choice calls its case.

use std::collections::HashMap;

use super::files::{self, Files};
use crate::base::problem::{Problem, Result};
use crate::base::units::Quantity;
use crate::base::yaml::{Node, Scalar};

pub struct Choice {
    pub label: String,
    /// Its key, if the axis is a mapping.
    pub name: Option<String>,
    pub value: Node,
    /// Of a file: what `{name.stem}` and the like stand for.
    pub parts: Option<Node>,
}

pub fn value_choices(values: &Node) -> Result<Vec<Choice>> {
    let choice = |label: Option<String>, name: Option<&String>, value: &Node| {
        Some(Choice {
            label: label?,
            name: name.cloned(),
            value: value.clone(),
            parts: None,
        })
    };
    let choices: Option<Vec<_>> = match values {
        Node::Map(named) => named
            .iter()
            .map(|(name, it)| choice(label(name), Some(name), it))
            .collect(),
        Node::List(values) => values
            .iter()
            .map(|it| choice(own_label(it), None, it))
            .collect(),
        Node::Null | Node::Scalar(..) => None,
    };
    choices
        .filter(|choices| !choices.is_empty())
        .ok_or_else(|| {
            Problem::new("a matrix maps each name to its values")
                .help("write `matrix: {part: [box, funnel], layer: {fine: 1 mm, coarse: 2 mm}}`")
        })
}

pub fn file_choices(patterns: &Node, files: &dyn Files) -> Result<Vec<Choice>> {
    let patterns = files::paths_in(patterns).ok_or_else(|| {
        Problem::new("`for_each` maps each name to a pattern of files, or a list of them")
            .help("write `for_each: {part: \"fixtures/parts/*.stl\"}`")
    })?;
    let (mut choices, mut paths) = (Vec::new(), HashMap::new());
    for pattern in patterns {
        for found in files::matching(pattern, files)? {
            let label = label(found.name()).unwrap_or_else(|| "_".to_owned());
            match paths.insert(label.to_lowercase(), found.path.clone()) {
                Some(other) if other == found.path => continue,
                Some(other) => {
                    let message = format!(
                        "`{other}` and `{}` would both make the case `{label}`",
                        found.path
                    );
                    return Err(Problem::new(message)
                        .help("rename one, or give each pattern a case file of its own"));
                }
                None => {}
            }
            let text = |text: &str| Node::Scalar(text.to_owned(), Scalar::Text);
            let parts = [("stem", found.stem()), ("folder", found.folder())];
            let parts = parts.map(|(name, part)| (name.to_owned(), text(part)));
            choices.push(Choice {
                label,
                name: None,
                value: text(&found.path),
                parts: Some(Node::Map(parts.into())),
            });
        }
    }
    Ok(choices)
}

/// A value names its case; a path does so by its file's stem.
fn own_label(value: &Node) -> Option<String> {
    let text = value.text()?;
    let name = match text.rsplit_once('/') {
        // Not `10 mm/s`.
        Some((_, file)) if Quantity::parse(text).is_err() => {
            file.rsplit_once('.').map_or(file, |(stem, _)| stem)
        }
        _ => text,
    };
    label(name)
}

/// `text` as part of a file name on any system.
fn label(text: &str) -> Option<String> {
    let safe = |c: char| {
        if c.is_alphanumeric() || "-+.".contains(c) {
            c
        } else {
            '_'
        }
    };
    let label: String = text.chars().filter(|c| *c != ' ').map(safe).collect();
    Some(label.trim_matches('.').to_owned()).filter(|label| !label.is_empty())
}
