//! An output as it is compared: lines of text, rows of CSV, or the values of JSON.

use super::json::tree::Tree;
use super::keys::OutputFormat;
use super::lines::Lines;
use crate::base::text::{counted, shortened};

const MAX_SHOWN_ENTRIES: usize = 60;
const MAX_SHOWN_CHARACTERS: usize = 160;

/// An output, less what the case ignores.
#[derive(Debug)]
pub struct Content {
    pub format: OutputFormat,
    pub entries: Entries,
    /// For each item of `ignore`, how often it applied.
    pub ignored: Vec<usize>,
}

#[derive(Debug)]
pub enum Entries {
    Lines(Lines),
    Json(Tree),
}

impl Content {
    pub fn len(&self) -> usize {
        match &self.entries {
            Entries::Lines(lines) => lines.len(),
            Entries::Json(tree) => tree.values,
        }
    }

    /// Each line, each row, or each JSON value as `path: value`.
    pub fn texts(&self) -> Box<dyn Iterator<Item = String> + '_> {
        match &self.entries {
            Entries::Lines(lines) => Box::new((0..lines.len()).map(|it| lines.text(it).to_owned())),
            Entries::Json(tree) => Box::new(tree.entries()),
        }
    }

    pub fn summary(&self) -> Vec<String> {
        let count = self.len();
        let mut lines = vec![format!(
            "{}, {}",
            self.format.name(),
            counted(count, self.format.noun())
        )];
        let shown = self.texts().take(MAX_SHOWN_ENTRIES);
        lines.extend(shown.map(|text| format!("| {}", shortened(&text, MAX_SHOWN_CHARACTERS))));
        if count > MAX_SHOWN_ENTRIES {
            lines.push(format!("and {} more", count - MAX_SHOWN_ENTRIES));
        }
        lines
    }
}
