//! Splits delimited text into records. Unlike a CSV library it also splits at runs of blanks, and
//! keeps comments, since NumPy writes its header as one.

use std::borrow::Cow;

use crate::base::decimal;

/// Stands for any run of blanks.
pub(super) const BLANKS: u8 = b' ';

#[derive(Debug, Clone, Default)]
pub(super) struct Record<'a> {
    pub line: u32,
    pub is_comment: bool,
    /// Trimmed and unquoted. The last is not empty.
    pub cells: Vec<Cow<'a, str>>,
}

pub(super) struct Records<'a> {
    rest: &'a str,
    delimiter: u8,
    /// Of the next record.
    pub line: u32,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            rest: text,
            delimiter,
            line: 1,
        }
    }

    /// Fills `record` with the next one that has a cell, if there is one.
    pub fn next_into(&mut self, record: &mut Record<'a>) -> bool {
        /// More than any table may have, so that a longer line is refused and not stored.
        const MAX_CELLS: usize = 5000;
        record.cells.clear();
        while record.cells.is_empty() && !self.rest.is_empty() {
            record.line = self.line;
            record.is_comment = self
                .rest
                .strip_prefix('#')
                .is_some_and(|it| !is_error_code(it));
            if record.is_comment {
                self.rest = self.rest.trim_start_matches('#');
            }
            loop {
                let (cell, is_last) = self.cell();
                if record.cells.len() < MAX_CELLS {
                    record.cells.push(cell);
                }
                if is_last {
                    break;
                }
            }
            self.line = self.line.saturating_add(1);
            while record.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        !record.cells.is_empty()
    }

    /// The fast path. If the next line is just as many plain decimals as `row` holds, they go into
    /// `row`, each with its text, and the line's number is given.
    #[inline]
    pub fn next_plain(&mut self, row: &mut [(f64, &'a [u8])]) -> Option<u32> {
        let (mut rest, last) = (self.rest.as_bytes(), row.len().checked_sub(1)?);
        for (index, cell) in row.iter_mut().enumerate() {
            let text = rest.strip_prefix(b" ").unwrap_or(rest);
            let (number, after) = decimal::read(text)?;
            *cell = (number, &text[..text.len() - after.len()]);
            rest = after.strip_prefix(&[if index == last { b'\n' } else { self.delimiter }])?;
        }
        self.rest = &self.rest[self.rest.len() - rest.len()..];
        let line = self.line;
        self.line = line.saturating_add(1);
        Some(line)
    }

    fn cell(&mut self) -> (Cow<'a, str>, bool) {
        let delimiter = self.delimiter;
        let is_blank = |byte: &u8| *byte == b' ' || (*byte == b'\t' && delimiter != b'\t');
        self.rest = &self.rest[self.rest.bytes().take_while(is_blank).count()..];
        let quoted = self.quoted();
        let bytes = self.rest.as_bytes();
        let end = match delimiter {
            BLANKS => memchr::memchr3(b' ', b'\t', b'\n', bytes),
            _ => memchr::memchr2(delimiter, b'\n', bytes),
        };
        let plain = self.rest[..end.unwrap_or(bytes.len())].trim();
        self.rest = end.map_or("", |end| &self.rest[end + 1..]);
        let cell = match quoted {
            None => Cow::Borrowed(plain),
            Some(quoted) if plain.is_empty() => quoted,
            Some(quoted) => Cow::Owned(format!("\"{quoted}\"{plain}")),
        };
        (cell, end.is_none_or(|end| bytes[end] == b'\n'))
    }

    /// Takes a part in quotes from the start. A quote that is never closed is plain text.
    fn quoted(&mut self) -> Option<Cow<'a, str>> {
        let inside = self.rest.strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while let Some(after) = inside[end..].strip_prefix("\"\"") {
            end += 2 + after.find('"')?;
        }
        let content = &inside[..end];
        self.rest = &inside[end + 1..];
        self.line = self
            .line
            .saturating_add(content.matches('\n').count() as u32);
        Some(match content.contains('"') {
            true => Cow::Owned(content.trim().replace("\"\"", "\"")),
            false => Cow::Borrowed(content.trim()),
        })
    }
}

/// Whether what follows a `#` makes it a spreadsheet's `#N/A`, `#DIV/0!` or `#WERT!`.
fn is_error_code(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_uppercase() || "/0¡¿".contains(c));
    let code = &text[..text.len() - rest.len()];
    ["N/A", "N/D", "NV"].contains(&code) || (code.len() > 2 && rest.starts_with(['!', '?']))
}
