//! CSV as one entry for each row, spelled one way whatever its separator and quotes.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::content::{Content, line_pattern, not_a_number};
use crate::base::problem::{Problem, Result};
use crate::base::yaml::{At, Text};

/// The rows in which a header and the separator are looked for.
const SAMPLE_ROWS: usize = 20;

/// With those whose cells are all empty, which is how pandas writes a row of NaN.
fn all_rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(separator);
    // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .filter(|row| row.len() > 1 || is_filled(row))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    all_rows(text, separator).filter(is_filled)
}

fn is_filled(row: &StringRecord) -> bool {
    !row.as_slice().trim().is_empty()
}

fn is_comment(row: &StringRecord) -> bool {
    row.as_slice().starts_with('#')
}

/// A comma comes last, as it may be the decimal mark beside another separator.
fn separator(text: &str) -> u8 {
    let splits_most = |&separator: &u8| {
        let widths: Vec<_> = rows(text, separator)
            .take(SAMPLE_ROWS)
            .map(|row| row.len())
            .collect();
        2 * widths.iter().filter(|&&width| width > 1).count() > widths.len()
    };
    [b'\t', b';'].into_iter().find(splits_most).unwrap_or(b',')
}

/// Two or more rows of one width, the first of them names. Prose with commas is text.
pub fn looks_like(text: &str) -> bool {
    let mut rows = rows(text, separator(text))
        .filter(|row| !is_comment(row))
        .peekable();
    let is_name =
        |cell: &str| cell.len() <= 40 && cell.split(' ').count() <= 3 && !cell.contains([':', '=']);
    rows.next().is_some_and(|header| {
        header.len() > 1
            && header.iter().all(is_name)
            && rows.peek().is_some()
            && rows.all(|row| row.len() == header.len())
    })
}

impl Content {
    /// An item of `ignore` that is a cell of the header drops its column; any other, rows. Plain
    /// words may be a misspelt column (`id` is in `rapid`), so they never drop a row of data.
    pub(super) fn add_csv(&mut self, text: &str, ignore: &[At<Text>]) -> Result<()> {
        let separator = separator(text);
        let sample: Vec<_> = rows(text, separator)
            .take(SAMPLE_ROWS)
            .filter(|row| !is_comment(row))
            .collect();
        let widest = sample.iter().map(StringRecord::len).max();
        let header = sample
            .into_iter()
            .find(|row| Some(row.len()) == widest)
            .unwrap_or_default();
        let item_of = |name: &str| ignore.iter().position(|item| item.0 == name);
        let columns: Vec<_> = header.iter().map(item_of).collect();
        let mut patterns = Vec::new();
        for (index, item) in ignore
            .iter()
            .enumerate()
            .filter(|(index, _)| !columns.contains(&Some(*index)))
        {
            let is_plain = item
                .chars()
                .all(|c| c.is_alphanumeric() || " _-".contains(c));
            patterns.push((index, line_pattern(item)?, is_plain));
        }
        let (mut has_digits, mut count) = (false, 0);
        for row in all_rows(text, separator) {
            let line = row
                .position()
                .map_or(0, |position| position.line() as usize);
            let written = row
                .iter()
                .collect::<Vec<_>>()
                .join(&char::from(separator).to_string());
            let is_data = row.len() == header.len() && !is_comment(&row);
            if let Some((index, ..)) = patterns.iter().find(|(_, pattern, is_plain)| {
                !(is_data && *is_plain) && pattern.is_match(&written)
            }) {
                self.ignored[*index] += 1;
                continue;
            }
            let mut cells = Vec::new();
            for (column, cell) in row.iter().enumerate() {
                // In a row of another width, cells are not under their names.
                match columns.get(column).filter(|_| row.len() == header.len()) {
                    Some(Some(index)) => self.ignored[*index] += 1,
                    _ if is_nan(cell) => {
                        return Err(not_a_number(cell, line));
                    }
                    _ => cells.push(spelled(cell, separator)),
                }
            }
            has_digits |= is_data
                && row
                    .iter()
                    .any(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c)));
            count += usize::from(is_data && is_filled(&row));
            self.push(line, cells.join(", "))?;
        }
        if count <= 1 && !has_digits && !self.entries.is_empty() {
            return Err(Problem::new("the output has a header and no rows"));
        }
        Ok(())
    }
}

/// As C libraries print it: `nan`, `-NaN`, `-nan(ind)`.
fn is_nan(cell: &str) -> bool {
    let word = cell.trim_start_matches(['-', '+']).split('(').next();
    word.is_some_and(|word| word.eq_ignore_ascii_case("nan"))
}

fn spelled(cell: &str, separator: u8) -> String {
    let with_point = cell.replacen(',', ".", 1);
    if separator == b';' && with_point.parse::<f64>().is_ok() {
        return with_point;
    }
    match cell.contains([',', '"', '\n']) {
        true => serde_json::Value::from(cell).to_string(),
        false => cell.to_owned(),
    }
}
