//! Prusa's binary G-code, version 1, a block at a time. Sizes and codes are from libbgcode's
//! `doc/specifications.md`.
//!
//! The text is laid out as libbgcode's converter does it, so that line numbers agree with its.

use std::io::{self, Cursor, Read, Write};

use flate2::Crc;
use flate2::read::ZlibDecoder;

use super::damage::damaged;
use super::meatpack;
use crate::base::input::Reader;

pub const MAGIC: &[u8] = b"GCDE";

/// PrusaSlicer writes blocks of 64 KiB.
const MAX_BLOCK_MIB: usize = 16;

const FILE_METADATA: usize = 0;
const GCODE: usize = 1;
const PRINTER_METADATA: usize = 3;
const THUMBNAIL: usize = 5;

pub struct Decoder {
    bytes: Reader,
    /// `None` until the file's header is read.
    has_checksums: Option<bool>,
    in_gcode: bool,
    /// Settings and statistics, which come first in the binary form and last in the text.
    footer: Vec<u8>,
    /// The text of the latest block.
    text: Cursor<Vec<u8>>,
    has_more: bool,
}

struct Block {
    kind: usize,
    encoding: usize,
    data: Vec<u8>,
}

impl Decoder {
    pub fn new(bytes: Reader) -> Self {
        Self {
            bytes,
            has_checksums: None,
            in_gcode: false,
            footer: Vec::new(),
            text: Cursor::default(),
            has_more: true,
        }
    }

    fn take(&mut self, count: usize, checksum: &mut Crc) -> io::Result<Vec<u8>> {
        let bytes = read_up_to(&mut self.bytes, count)?;
        if bytes.len() < count {
            return Err(cut_off());
        }
        checksum.update(&bytes);
        Ok(bytes)
    }

    fn has_checksums(&mut self) -> io::Result<bool> {
        if let Some(known) = self.has_checksums {
            return Ok(known);
        }
        let header = self.take(10, &mut Crc::new())?;
        match (little_endian(&header[4..8]), little_endian(&header[8..])) {
            (1, checksum @ 0..=1) => Ok(*self.has_checksums.insert(checksum == 1)),
            (1, other) => Err(unknown("checksum type", other)),
            (other, _) => Err(unknown("version", other)),
        }
    }

    fn next_block(&mut self) -> io::Result<Option<Block>> {
        let has_checksums = self.has_checksums()?;
        let mut checksum = Crc::new();
        let header = read_up_to(&mut self.bytes, 8)?;
        match header.len() {
            0 => return Ok(None),
            8 => checksum.update(&header),
            _ => return Err(cut_off()),
        }
        let [kind, compression, size] =
            [0..2, 2..4, 4..8].map(|field| little_endian(&header[field]));
        let stored = match compression {
            0 => size,
            _ => little_endian(&self.take(4, &mut checksum)?),
        };
        if kind > THUMBNAIL {
            return Err(unknown("block type", kind));
        }
        if size.max(stored) > MAX_BLOCK_MIB << 20 {
            let message =
                format!("a block is larger than {MAX_BLOCK_MIB} MiB, the limit for binary G-code");
            return Err(damaged(message));
        }
        let parameters = self.take(if kind == THUMBNAIL { 6 } else { 2 }, &mut checksum)?;
        let data = self.take(stored, &mut checksum)?;
        if has_checksums && self.take(4, &mut Crc::new())? != checksum.sum().to_le_bytes() {
            return Err(damaged(
                "its binary G-code is damaged: a block's checksum does not match",
            ));
        }
        let (encoding, data) = (
            little_endian(&parameters[..2]),
            decompress(data, compression, size)?,
        );
        Ok(Some(Block {
            kind,
            encoding,
            data,
        }))
    }

    /// Appends the text of the next block, which may be empty. False once there is no more to come.
    fn decode_into(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let Some(Block {
            kind,
            encoding,
            data,
        }) = self.next_block()?
        else {
            text.push(b'\n');
            text.append(&mut self.footer);
            return Ok(false);
        };
        match kind {
            GCODE => {
                if !std::mem::replace(&mut self.in_gcode, true) {
                    text.push(b'\n');
                }
                let gcode = match encoding {
                    0 => data,
                    1 | 2 => meatpack::unpack(&data)?,
                    other => return Err(unknown("encoding", other)),
                };
                let lines = gcode.split_inclusive(|byte| *byte == b'\n');
                let says_something = |line: &&[u8]| !matches!(line.trim_ascii(), b"" | b";");
                text.extend(lines.filter(says_something).flatten());
            }
            FILE_METADATA => {
                let metadata = String::from_utf8_lossy(&data);
                let producer = metadata
                    .lines()
                    .find_map(|line| line.strip_prefix("Producer="));
                write!(
                    text,
                    "; generated by {}\n\n\n",
                    producer.unwrap_or("an unknown program")
                )?;
            }
            THUMBNAIL => {
                // Base64 in rows of 78, and five lines around them.
                let rows = (data.len().div_ceil(3) * 4).div_ceil(78);
                text.extend(b";\n".repeat(rows + 5));
            }
            PRINTER_METADATA => write_settings(&data, text)?,
            _ if self.footer.len() < MAX_BLOCK_MIB << 20 => {
                write_settings(&data, &mut self.footer)?
            }
            _ => {}
        }
        Ok(true)
    }
}

impl Read for Decoder {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.has_more && self.text.position() == self.text.get_ref().len() as u64 {
            let mut text = std::mem::take(&mut self.text).into_inner();
            text.clear();
            self.has_more = self.decode_into(&mut text)?;
            self.text = Cursor::new(text);
        }
        self.text.read(into)
    }
}

/// Up to `count` bytes; fewer only at the end.
fn read_up_to(reader: &mut Reader, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn write_settings(metadata: &[u8], text: &mut Vec<u8>) -> io::Result<()> {
    let metadata = String::from_utf8_lossy(metadata);
    for line in metadata.split(['\n', '\r']).filter(|line| !line.is_empty()) {
        writeln!(text, "; {}", line.replacen('=', " = ", 1))?;
    }
    Ok(())
}

fn decompress(data: Vec<u8>, compression: usize, size: usize) -> io::Result<Vec<u8>> {
    let shrunk = |window_bits| {
        // The decoder wants room to spare.
        let mut room = vec![0; size + 1];
        let config = heatshrink::Config::new(window_bits, 4).ok()?;
        Some(heatshrink::decode(&data, &mut room, &config).ok()?.to_vec())
    };
    let unpacked = match compression {
        0 => return Ok(data),
        1 => {
            let mut unpacked = Vec::new();
            let mut decoder = ZlibDecoder::new(data.as_slice()).take(size as u64 + 1);
            decoder.read_to_end(&mut unpacked).ok().map(|_| unpacked)
        }
        2 => shrunk(11),
        3 => shrunk(12),
        other => return Err(unknown("compression", other)),
    };
    let whole = unpacked.filter(|unpacked| unpacked.len() == size);
    whole.ok_or_else(|| damaged("its binary G-code is damaged: a block does not unpack"))
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .rev()
        .fold(0, |value, byte| value << 8 | usize::from(*byte))
}

fn cut_off() -> io::Error {
    damaged("its binary G-code is cut off")
}

fn unknown(what: &str, value: usize) -> io::Error {
    damaged(format!("its binary G-code has the unknown {what} {value}"))
}
