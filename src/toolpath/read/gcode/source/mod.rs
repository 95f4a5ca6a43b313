//! Bytes → lines of text, through whatever container and encoding the content shows.

mod bgcode;
mod gzip;
mod lines;
mod meatpack;

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::WINDOWS_1252;

pub use self::lines::Lines;
use super::foreign;
use crate::base::input::{Input, Reader};
use crate::base::problem::{Problem, Result};
use crate::base::text;

/// A stored copy of a gzipped `.bgcode` has three.
const MAX_CONTAINERS: usize = 4;

pub fn open(input: &Input) -> Result<Lines> {
    let refuse = |problem: Problem| problem.in_file(input.name());
    let mut reader = input.open()?;
    for _ in 0..=MAX_CONTAINERS {
        let mut start = Vec::with_capacity(512);
        let peeked = reader.by_ref().take(512).read_to_end(&mut start);
        peeked.map_err(|error| input.unreadable(&error))?;
        reader = Box::new(Cursor::new(start.clone()).chain(reader));
        reader = if start.starts_with(gzip::MAGIC) {
            Box::new(gzip::Decoder::new(reader))
        } else if start.starts_with(bgcode::MAGIC) {
            Box::new(Chunks::new(bgcode::Decoder::new(reader)))
        } else if let Some(encoding) = text::utf16_encoding(&start) {
            Box::new(io::BufReader::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .build(reader),
            ))
        } else if let Some(problem) = foreign::binary_format(&start) {
            return Err(refuse(problem));
        } else {
            return Ok(Lines::new(input.name(), reader));
        };
    }
    let message = format!("is packed more than {MAX_CONTAINERS} times over, which is the limit");
    Err(refuse(Problem::new(message)))
}

/// One line as text: UTF-8, or else Windows-1252.
pub fn decoded(line: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(line) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
    }
}

/// As much of a line as a message or a diff can show.
pub fn excerpt(line: &[u8]) -> String {
    text::shortened(&decoded(line), 240)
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

fn damaged(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}

/// A decoder that works a piece at a time.
trait Decode {
    /// Appends the next piece, which may be empty. False once there is no more to come.
    fn decode_into(&mut self, text: &mut Vec<u8>) -> io::Result<bool>;
}

struct Chunks<D> {
    decoder: D,
    chunk: Cursor<Vec<u8>>,
    more: bool,
}

impl<D> Chunks<D> {
    fn new(decoder: D) -> Self {
        Self {
            decoder,
            chunk: Cursor::default(),
            more: true,
        }
    }
}

impl<D: Decode> Read for Chunks<D> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.more && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk.get_mut().clear();
            self.chunk.set_position(0);
            self.more = self.decoder.decode_into(self.chunk.get_mut())?;
        }
        self.chunk.read(into)
    }
}

/// Up to `count` bytes; fewer only at the end.
fn read_up_to(reader: &mut Reader, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
