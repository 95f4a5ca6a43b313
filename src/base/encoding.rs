//! Bytes → text. `encoding_rs` decodes; all that is ours is to choose the encoding where no byte
//! order mark does.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::problem::{Problem, Result};

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy)]
pub struct Utf16(&'static Encoding);

impl Utf16 {
    /// Told by a BOM, or by the zero bytes of ASCII.
    pub fn detect(start: &[u8]) -> Option<Self> {
        match start {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(Self(UTF_16LE)),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(Self(UTF_16BE)),
            _ => None,
        }
    }

    pub fn to_utf8(self, bytes: impl Read) -> impl Read {
        let mut builder = DecodeReaderBytesBuilder::new();
        // Unbuffered, the decoder cuts its last character short in a read of one or two bytes.
        BufReader::new(builder.encoding(Some(self.0)).build(bytes))
    }
}

/// A whole file: UTF-8, UTF-16 or else Windows-1252, with no BOM and every line ended by `\n`.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match Utf16::detect(&bytes) {
        Some(Utf16(encoding)) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(Problem::new("is a binary file, where text is needed"));
    }
    if text.starts_with(BOM) {
        text = text.trim_start_matches(BOM).to_owned();
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

/// One line of a stream, which cannot wait for the rest to settle its encoding: UTF-8, or else
/// Windows-1252.
pub fn decode_line(line: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(line) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
    }
}

#[inline]
pub fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix(BOM.as_bytes()).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn every_saved_form_decodes_alike() {
        let clean = "a: 90°\nb: 2\n";
        for saved in [
            "\u{feff}a: 90°\r\nb: 2\r\n".into(),
            "a: 90°\rb: 2\r".into(),
            b"a: 90\xb0\nb: 2\n".to_vec(),
            utf16(&format!("{BOM}{clean}"), u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
        ] {
            assert_eq!(decode(saved).unwrap(), clean);
        }
        assert!(decode(b"\x89PNG\0\0\0".to_vec()).is_err());
    }

    #[test]
    fn a_stream_reads_as_the_whole_file_does_even_if_it_is_cut_off() {
        let text = "G1 X1 ; 90° 𝄞\n".repeat(1000);
        for saved in [
            utf16(&format!("{BOM}{text}"), u16::to_be_bytes),
            utf16(&text, u16::to_le_bytes),
        ] {
            for lost in 0..8 {
                let saved = &saved[..saved.len() - lost];
                let mut stream = Utf16::detect(saved).unwrap().to_utf8(saved);
                let (mut read, mut byte) = (Vec::new(), [0]);
                while stream.read(&mut byte).unwrap() == 1 {
                    read.extend(byte);
                }
                assert!(read == decode(saved.to_vec()).unwrap().as_bytes());
            }
        }
    }
}
