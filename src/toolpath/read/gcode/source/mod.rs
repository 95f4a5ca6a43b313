//! Bytes → lines of text, through whatever container and encoding the content shows.

mod bgcode;
mod damage;
mod gzip;
mod lines;
mod meatpack;
mod sliced_3mf;

use std::io::{Cursor, Read};

pub use self::lines::Lines;
use super::foreign;
use crate::base::archive;
use crate::base::encoding::{Utf16, decode_line};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text;

/// A stored copy of a gzipped `.bgcode` has three.
const MAX_CONTAINERS: usize = 4;
/// Enough for the mark of any format that is told by its start.
const SNIFFED_BYTES: usize = 512;
const MAX_EXCERPT_CHARACTERS: usize = 240;

pub fn open(input: &Input) -> Result<Lines> {
    let refuse = |problem: Problem| problem.in_file(input.name());
    let mut reader = input.open()?;
    for _ in 0..=MAX_CONTAINERS {
        let mut start = Vec::with_capacity(SNIFFED_BYTES);
        let peeked = reader
            .by_ref()
            .take(SNIFFED_BYTES as u64)
            .read_to_end(&mut start);
        peeked.map_err(|error| input.unreadable(&error))?;
        reader = Box::new(Cursor::new(start.clone()).chain(reader));
        reader = if start.starts_with(gzip::MAGIC) {
            Box::new(gzip::Decoder::new(reader))
        } else if start.starts_with(bgcode::MAGIC) {
            Box::new(bgcode::Decoder::new(reader))
        } else if start.starts_with(archive::MAGIC) {
            Box::new(Cursor::new(
                sliced_3mf::unpack(input, reader).map_err(refuse)?,
            ))
        } else if let Some(utf16) = Utf16::detect(&start) {
            Box::new(utf16.to_utf8(reader))
        } else if let Some(problem) = foreign::binary_format(&start) {
            return Err(refuse(problem));
        } else {
            return Ok(Lines::new(input.name(), reader));
        };
    }
    let message = format!("is packed more than {MAX_CONTAINERS} times over, which is the limit");
    Err(refuse(Problem::new(message)))
}

/// As much of a line as a message or a diff can show.
pub fn excerpt(line: &[u8]) -> String {
    text::shortened(&decode_line(line), MAX_EXCERPT_CHARACTERS)
}

/// The numbered source lines within `radius` of `line`, long ones cut short.
pub fn lines_around(input: &Input, line: u64, radius: u64) -> Result<Vec<(u64, String)>> {
    let mut lines = open(input)?;
    let mut near = Vec::new();
    while let Some((number, text)) = lines.next()? {
        if number > line.saturating_add(radius) {
            break;
        }
        if number.abs_diff(line) <= radius {
            near.push((number, excerpt(text)));
        }
    }
    Ok(near)
}
