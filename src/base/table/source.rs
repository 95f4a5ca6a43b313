//! A table's file. Large delimited text is read a piece at a time, as holding it whole takes longer
//! than parsing it.

use std::io::Read;

use super::cells::Cells;
use super::csv::{Rows, SAMPLED_BYTES};
use super::json::is_json;
use super::layout::Layout;
use super::ros::is_message;
use crate::base::encoding::{Utf16, decode};
use crate::base::input::{Input, Reader};
use crate::base::problem::Result;

pub const MAX_MIB: u64 = 2048;
/// Holds the sample, even if half of it is CRs.
const HEAD_BYTES: u64 = 2 * SAMPLED_BYTES as u64;
const PIECE_BYTES: u64 = 64 << 10;

pub(super) enum Content {
    Text(String),
    Delimited(Cells),
}

pub(super) fn read(input: &Input, layout: &Layout) -> Result<Content> {
    let (mut reader, mut head) = (input.open()?, Vec::new());
    let read = reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
    if (read.map_err(|error| input.unreadable(&error))? as u64) < HEAD_BYTES {
        return decode(head).map(Content::Text);
    }
    match in_pieces(head, reader, layout) {
        Some(cells) => Ok(Content::Delimited(cells)),
        None => input.read_text("a table", MAX_MIB).map(Content::Text),
    }
}

/// `None` if there is a fault, or if a later piece might change how an earlier one reads: a quote may
/// close, and a byte beyond ASCII may show another encoding.
fn in_pieces(mut head: Vec<u8>, reader: Reader, layout: &Layout) -> Option<Cells> {
    let mut reader = reader.take((MAX_MIB << 20) - HEAD_BYTES + 1);
    let mut piece = split_off_last_line(&mut head).filter(|_| Utf16::detect(&head).is_none())?;
    let head = decode(head).ok()?;
    if head.len() < SAMPLED_BYTES || is_json(&head) || is_message(&head) {
        return None;
    }
    let mut rows = Rows::like(&head, layout).ok()?;
    rows.add(&head).ok()?;
    loop {
        piece.reserve(PIECE_BYTES as usize);
        let read = reader.by_ref().take(PIECE_BYTES).read_to_end(&mut piece);
        let next = match read.ok()? as u64 {
            PIECE_BYTES => Some(split_off_last_line(&mut piece)?),
            _ => None,
        };
        if !piece.is_ascii() || memchr::memchr2(b'"', 0, &piece).is_some() {
            return None;
        }
        rows.add(&decode(piece).ok()?).ok()?;
        match next {
            Some(next) => piece = next,
            None => return (reader.limit() > 0).then_some(rows.cells),
        }
    }
}

fn split_off_last_line(bytes: &mut Vec<u8>) -> Option<Vec<u8>> {
    Some(bytes.split_off(memchr::memrchr(b'\n', bytes)? + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: u32 = 60_000;

    /// A little longer than the head.
    fn table(line_end: &str, last_line: &str) -> Input {
        let padding = "a".repeat(150);
        let rows = (1..=ROWS).map(|row| format!("{row}.5,{padding}{line_end}"));
        let rows: String = rows.collect();
        let text = format!("\"x\",größe{line_end}{rows}{line_end}{last_line}");
        Input::from_bytes("t", text)
    }

    #[test]
    fn no_row_is_lost_or_cut_between_pieces() {
        for (line_end, last_line) in [("\n", "7,b"), ("\r\n", "7,b\r\n")] {
            let Ok(Content::Delimited(cells)) =
                read(&table(line_end, last_line), &Layout::default())
            else {
                panic!("it was not read in pieces");
            };
            let numbers = (1..=ROWS).map(|row| f64::from(row) + 0.5).chain([7.0]);
            assert!(cells.columns[0].numbers.iter().copied().eq(numbers));
            let lines = (2..=ROWS + 1).chain([ROWS + 3]);
            assert!(cells.lines.into_iter().eq(lines));
            assert_eq!(cells.columns[1].name, "größe");
        }
    }

    #[test]
    fn what_pieces_cannot_settle_is_read_whole() {
        for last_line in ["7,\"b\"", "7,é", "7,8,9"] {
            let content = read(&table("\n", last_line), &Layout::default());
            assert!(matches!(content, Ok(Content::Text(text)) if text.ends_with(last_line)));
        }
    }
}
