//! CSV as one entry for each row, spelled one way whatever its separator and quotes.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord, Trim};
use regex::Regex;

use super::json::tree::quoted;
use super::keys::OutputFormat;
use super::limits::not_a_number;
use super::lines::{Column, Lines};
use super::numbers::amount;
use super::text::regex;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::{At, Text};

/// The rows in which a header and the separator are looked for.
const SAMPLE_ROWS: usize = 20;
/// A cell past either is prose, not a column's name.
const MAX_NAME_BYTES: usize = 40;
const MAX_NAME_WORDS: usize = 3;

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
    let is_name = |cell: &str| {
        cell.len() <= MAX_NAME_BYTES
            && cell.split(' ').count() <= MAX_NAME_WORDS
            && !cell.contains([':', '='])
    };
    rows.next().is_some_and(|header| {
        header.len() > 1
            && header.iter().all(is_name)
            && rows.peek().is_some()
            && rows.all(|row| row.len() == header.len())
    })
}

/// The first of the widest rows near the top.
fn header(text: &str, separator: u8) -> StringRecord {
    let sample = rows(text, separator).take(SAMPLE_ROWS);
    let sample = sample.filter(|row| !is_comment(row));
    sample
        .min_by_key(|row| Reverse(row.len()))
        .unwrap_or_default()
}

/// An item of `ignore` that names no column.
struct RowPattern {
    item: usize,
    regex: Regex,
    /// Plain words may be a misspelt column (`id` is in `rapid`), so they never drop a row of data.
    may_drop_data: bool,
}

/// `columns` has, for each column, the item of `ignore` that drops it.
fn row_patterns(ignore: &[At<Text>], columns: &[Option<usize>]) -> Result<Vec<RowPattern>> {
    let is_plain = |c: char| c.is_alphanumeric() || " _-".contains(c);
    let pattern = |item: usize| {
        Ok(RowPattern {
            item,
            regex: regex(&ignore[item], &ignore[item].key)?,
            may_drop_data: !ignore[item].chars().all(is_plain),
        })
    };
    let items = (0..ignore.len()).filter(|item| !columns.contains(&Some(*item)));
    items.map(pattern).collect()
}

/// An item of `ignore` that is a cell of the header drops its column; any other, rows.
pub fn read(text: &str, ignore: &[At<Text>], ignored: &mut [usize]) -> Result<Lines> {
    let mut lines = Lines::new(OutputFormat::Csv);
    let separator = separator(text);
    let header = header(text, separator);
    let item_of = |name: &str| ignore.iter().position(|item| item.0 == name);
    let columns: Vec<_> = header.iter().map(item_of).collect();
    let patterns = row_patterns(ignore, &columns)?;
    let holds_names: Vec<_> = header.iter().map(heads_names).collect();
    let has_header = !header.iter().any(|it| {
        starts_like_a_number(it.trim_start_matches('+'))
            && amount(&spelled(it, separator)).is_some()
    });
    let (mut has_digits, mut count) = (false, 0);
    for row in all_rows(text, separator) {
        let line = row
            .position()
            .map_or(0, |position| position.line() as usize);
        let written =
            LazyCell::new(|| Vec::from_iter(&row).join(&char::from(separator).to_string()));
        let is_data = row.len() == header.len() && !is_comment(&row);
        let drops =
            |it: &&RowPattern| (it.may_drop_data || !is_data) && it.regex.is_match(&written);
        if let Some(pattern) = patterns.iter().find(drops) {
            ignored[pattern.item] += 1;
            continue;
        }
        let (mut cells, mut names) = (Vec::new(), Vec::new());
        for (column, cell) in row.iter().enumerate() {
            // In a row of another width, cells are not under their names.
            match columns.get(column).filter(|_| row.len() == header.len()) {
                Some(Some(item)) => ignored[*item] += 1,
                _ if is_nan(cell) => return Err(not_a_number(cell, line)),
                _ => {
                    let is_short =
                        lines.after_header > 0 && row.len() < header.len() && !is_comment(&row);
                    names.extend(((is_data || is_short) && holds_names[column]).then_some(cell));
                    cells.push(spelled(cell, separator));
                }
            }
        }
        has_digits |= is_data && row.iter().any(starts_like_a_number);
        count += usize::from(is_data && is_filled(&row));
        lines
            .ragged
            .extend((row.len() != header.len()).then_some(lines.len()));
        lines.push(line, &cells.join(", "), &names)?;
        if has_header && row.position() == header.position() {
            lines.after_header = lines.len();
        }
    }
    if count <= 1 && !has_digits && lines.len() > 0 {
        return Err(Problem::new("the output has a header and no rows"));
    }
    let mut places = 0..;
    lines.column_of_cell = Vec::from_iter(
        columns
            .iter()
            .map(|it| it.map_or_else(|| places.next(), |_| None)),
    );
    let kept = header.iter().zip(&columns).filter(|it| it.1.is_none());
    lines.columns = Vec::from_iter(kept.map(|(name, _)| Column {
        name: has_header.then(|| name.to_owned()),
        holds_names: heads_names(name),
    }));
    Ok(lines)
}

/// As `id`, `part_name` or `Firmware version` do.
fn heads_names(header: &str) -> bool {
    let last = header.rsplit(['_', ' ', '.', '-']).next().unwrap_or(header);
    let words = ["id", "name", "label", "version", "revision", "variant"];
    words.iter().any(|it| it.eq_ignore_ascii_case(last))
}

fn starts_like_a_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c))
}

/// As C libraries print it: `nan`, `-NaN`, `-nan(ind)`.
fn is_nan(cell: &str) -> bool {
    let word = cell.trim_start_matches(['-', '+']).split('(').next();
    word.is_some_and(|word| word.eq_ignore_ascii_case("nan"))
}

fn spelled(cell: &str, separator: u8) -> Cow<'_, str> {
    if !cell.contains([',', '"', '\n']) {
        return cell.into();
    }
    let with_point = cell.replacen(',', ".", 1);
    match separator == b';' && with_point.parse::<f64>().is_ok() {
        true => with_point.into(),
        false => quoted(cell).into(),
    }
}
