//! Lines ended by LF, CRLF or CR, lent from one buffer.

use std::io::{self, Cursor, Read};

use crate::base::encoding::{Utf16, decode_line, without_bom};
use crate::base::input::{Input, Reader};
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;

const MAX_EXCERPT_CHARACTERS: usize = 240;
const MAX_LINE_MIB: usize = 16;
/// Reads grow from the one to the other, so that a small file needs no large buffer.
const MIN_READ_BYTES: usize = 8 << 10;
const MAX_READ_BYTES: usize = 64 << 10;

pub struct Lines {
    name: String,
    reader: Reader,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is yet to be lent.
    start: usize,
    end: usize,
    exhausted: bool,
    after_cr: bool,
    number: u64,
    /// Whether the buffer must keep the file's first byte, for [`Self::preview`].
    keeps_head: bool,
}

impl Lines {
    pub fn new(name: &str, reader: Reader) -> Self {
        Self {
            name: name.to_owned(),
            reader,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            exhausted: false,
            after_cr: false,
            number: 0,
            keeps_head: false,
        }
    }

    /// Of a file that is not packed.
    pub fn of_text(input: &Input) -> Result<Self> {
        let (mut reader, mut start) = (input.open()?, Vec::new());
        let read = reader.by_ref().take(4).read_to_end(&mut start);
        read.map_err(|error| input.unreadable(&error))?;
        let (utf16, whole) = (Utf16::detect(&start), Cursor::new(start).chain(reader));
        Ok(match utf16 {
            Some(utf16) => Self::new(input.name(), Box::new(utf16.to_utf8(whole))),
            None => Self::new(input.name(), Box::new(whole)),
        })
    }

    /// That of the last line.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Those within `radius` of `line`, with their numbers, long ones cut short.
    pub fn around(mut self, line: u64, radius: u64) -> Result<Vec<(u64, String)>> {
        let mut near = Vec::new();
        while let Some((number, text)) = self.next()?
            && number <= line.saturating_add(radius)
        {
            if number.abs_diff(line) <= radius {
                near.push((number, excerpt(text)));
            }
        }
        Ok(near)
    }

    /// Shows `look` the first lines until it returns false or `max_bytes` have passed, and then
    /// starts over. Only for use before [`Self::next`].
    pub fn preview(
        &mut self,
        max_bytes: usize,
        mut look: impl FnMut(u64, &[u8]) -> bool,
    ) -> Result<()> {
        self.keeps_head = true;
        while self.start < max_bytes
            && let Some((number, line)) = self.next()?
            && look(number, line)
        {}
        (self.keeps_head, self.after_cr, self.start, self.number) = (false, false, 0, 0);
        Ok(())
    }

    /// The next line and its 1-based number.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(u64, &[u8])>> {
        let mut searched = 0;
        let (from, to) = loop {
            self.finish_line_end();
            let (from, rest) = (self.start, &self.buffer[self.start..self.end]);
            if let Some(found) = memchr::memchr3(b'\n', b'\r', 0, &rest[searched..]) {
                let length = searched + found;
                match rest[length] {
                    0 => return Err(self.zero_byte(length)),
                    end => self.after_cr = end == b'\r',
                }
                self.start += length + 1;
                break (from, from + length);
            }
            searched = rest.len();
            if !self.exhausted {
                self.fill()?;
            } else if searched == 0 {
                return Ok(None);
            } else {
                self.start = self.end;
                break (from, self.end);
            }
        };
        self.number += 1;
        let line = &self.buffer[from..to];
        // On any line, since files get joined.
        Ok(Some((self.number, without_bom(line))))
    }

    /// Takes the LF of a CRLF.
    #[inline]
    fn finish_line_end(&mut self) {
        if self.after_cr && self.start < self.end {
            self.after_cr = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
    }

    #[cold]
    fn fill(&mut self) -> Result<()> {
        if self.end - self.start > MAX_LINE_MIB << 20 {
            let message = format!("longer than {MAX_LINE_MIB} MiB, the limit for a line");
            return Err(self.placed(Problem::new(message)));
        }
        if !self.keeps_head && self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let end = self.end + self.buffer.len().clamp(MIN_READ_BYTES, MAX_READ_BYTES);
        if self.buffer.len() < end {
            self.buffer.resize(end, 0);
        }
        match self.reader.read(&mut self.buffer[self.end..end]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                return Err(Problem::new(format!("cannot be read: {error}")).in_file(&self.name));
            }
        }
        Ok(())
    }

    #[cold]
    fn zero_byte(&self, offset: usize) -> Problem {
        let problem = Problem::new("a zero byte: the file is damaged, or is not text");
        self.placed(problem.at_column(offset as u64 + 1))
    }

    fn placed(&self, problem: Problem) -> Problem {
        problem.in_file(&self.name).on_line(self.number + 1)
    }
}

/// As much of a line as a message or a diff can show.
pub fn excerpt(line: &[u8]) -> String {
    shortened(&decode_line(line), MAX_EXCERPT_CHARACTERS)
}
