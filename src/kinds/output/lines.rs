//! Lines of text or rows of CSV, each in the one spelling that is compared.

use super::keys::OutputFormat;
use super::limits::{MAX_ENTRIES, too_many};
use crate::base::problem::Result;

#[derive(Debug)]
pub struct Lines {
    pub format: OutputFormat,
    /// Of CSV, less those that are ignored.
    pub columns: Vec<Column>,
    /// Of CSV: the first entry that may be data.
    pub after_header: usize,
    /// Of CSV: the rows of another width than the header, in order. They keep their ignored cells.
    pub ragged: Vec<usize>,
    /// Of CSV: for each cell of the header, its place in `columns` unless it is ignored.
    pub column_of_cell: Vec<Option<usize>>,
    /// Each entry's text and then its names, one after another.
    texts: String,
    entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Column {
    /// `None` if there is no header.
    pub name: Option<String>,
    /// As numbers, `1.10` and `1.1` would be the same.
    pub holds_names: bool,
}

#[derive(Debug)]
struct Entry {
    line: u32,
    start: u32,
    names_start: u32,
}

impl Lines {
    pub fn new(format: OutputFormat) -> Self {
        Self {
            format,
            columns: Vec::new(),
            after_header: 0,
            ragged: Vec::new(),
            column_of_cell: Vec::new(),
            texts: String::new(),
            entries: Vec::new(),
        }
    }

    /// `names` are a row's cells in the columns that hold names.
    pub fn push(&mut self, line: usize, text: &str, names: &[&str]) -> Result<()> {
        if self.entries.len() == MAX_ENTRIES {
            return Err(too_many(self.format));
        }
        self.entries.push(Entry {
            line: line as u32,
            start: self.texts.len() as u32,
            names_start: (self.texts.len() + text.len()) as u32,
        });
        self.texts += text;
        // No output holds a NUL.
        self.texts.extend(names.iter().flat_map(|it| [it, "\0"]));
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// One with no name goes by its number, from 1.
    pub fn column_name(&self, column: usize) -> String {
        let name = self.columns[column].name.clone();
        name.filter(|it| !it.is_empty())
            .unwrap_or_else(|| (column + 1).to_string())
    }

    /// `#1, 5` is, as is `#N/A` in the only column, and `# layer 1, 5` is not.
    pub fn is_data(&self, entry: usize) -> bool {
        let text = self.text(entry);
        let is_lone = !text.contains(',') && self.ragged.binary_search(&entry).is_ok();
        let is_comment = text == "#" || text.starts_with("# ") || text.starts_with('#') && is_lone;
        entry >= self.after_header && !is_comment
    }

    /// Each with its column. A short row lacks the last ones. `None` if there are too many to tell which is which.
    pub fn cells_by_column(&self, entry: usize) -> Option<Vec<(usize, &str)>> {
        let cells = self.cells(entry);
        if self.ragged.binary_search(&entry).is_err() {
            return Some(
                cells
                    .into_iter()
                    .take(self.columns.len())
                    .enumerate()
                    .collect(),
            );
        }
        let named = self.column_of_cell.iter().zip(&cells);
        let fits = cells
            .iter()
            .skip(self.column_of_cell.len())
            .all(|it| it.is_empty());
        fits.then(|| {
            named
                .filter_map(|(column, cell)| Some(((*column)?, *cell)))
                .collect()
        })
    }

    pub fn line(&self, entry: usize) -> usize {
        self.entries[entry].line as usize
    }

    pub fn text(&self, entry: usize) -> &str {
        let entry = &self.entries[entry];
        &self.texts[entry.start as usize..entry.names_start as usize]
    }

    /// Equal for two rows if all of their names are.
    pub fn names(&self, entry: usize) -> &str {
        let next = self.entries.get(entry + 1);
        let end = next.map_or(self.texts.len(), |it| it.start as usize);
        &self.texts[self.entries[entry].names_start as usize..end]
    }

    /// Of a row, in which a cell with a comma or a quote is a JSON string.
    pub fn cells(&self, entry: usize) -> Vec<&str> {
        let (text, mut cells) = (self.text(entry), Vec::with_capacity(self.columns.len()));
        let (mut start, mut is_quoted, mut is_escaped) = (0, false, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = is_quoted,
                b'"' => is_quoted = !is_quoted,
                b',' if !is_quoted => {
                    cells.push(&text[start..at]);
                    start = at + ", ".len();
                }
                _ => {}
            }
        }
        cells.push(&text[start..]);
        cells
    }
}
