//! SHA-256 of content, with the line ends of text normalised.

use std::fmt;
use std::io::{self, Read, Write};

use sha2::{Digest, Sha256};

use crate::base::input::Input;
use crate::base::problem::Result;

/// As in git, content is text if there is no zero byte this near its start.
const SNIFFED_BYTES: usize = 8000;
const CHUNK_BYTES: u64 = 32 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    /// Of exactly these bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn of(input: &Input) -> Result<Self> {
        Self::while_copying(input.open()?, io::sink()).map_err(|error| input.unreadable(&error))
    }

    /// Hashes `content`, and passes its own bytes on to `copy`.
    pub fn while_copying(mut content: impl Read, mut copy: impl Write) -> io::Result<Self> {
        let mut digest = Sha256::new();
        let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
        let mut read = |chunk: &mut _| content.by_ref().take(CHUNK_BYTES).read_to_end(chunk);
        read(&mut chunk)?;
        let is_text = memchr::memchr(0, &chunk[..chunk.len().min(SNIFFED_BYTES)]).is_none();
        let mut after_return = false;
        while !chunk.is_empty() {
            copy.write_all(&chunk)?;
            if is_text {
                update_normalised(&mut digest, &chunk, after_return);
                after_return = chunk.last() == Some(&b'\r');
            } else {
                digest.update(&chunk);
            }
            if (chunk.len() as u64) < CHUNK_BYTES {
                break;
            }
            chunk.clear();
            read(&mut chunk)?;
        }
        Ok(Self(digest.finalize().into()))
    }

    pub fn hex(&self) -> String {
        let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
        self.0
            .iter()
            .flat_map(|byte| [digit(byte >> 4), digit(byte & 15)])
            .collect()
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        if hex.len() != 64 || !hex.bytes().all(is_digit) {
            return None;
        }
        let mut bytes = [0; 32];
        for (index, byte) in bytes.iter_mut().enumerate() {
            *byte = u8::from_str_radix(&hex[2 * index..][..2], 16).ok()?;
        }
        Some(Self(bytes))
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_hex(text.strip_prefix("sha256:")?)
    }

    pub fn short(&self) -> String {
        self.hex()[..12].to_owned()
    }
}

/// Feeds `chunk` with each CRLF or CR as LF.
fn update_normalised(digest: &mut Sha256, chunk: &[u8], after_return: bool) {
    let past_newline = |at: usize| at + usize::from(chunk.get(at) == Some(&b'\n'));
    let mut start = if after_return { past_newline(0) } else { 0 };
    for position in memchr::memchr_iter(b'\r', chunk) {
        digest.update(&chunk[start..position]);
        digest.update(b"\n");
        start = past_newline(position + 1);
    }
    digest.update(&chunk[start..]);
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.hex())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(bytes: &[u8]) -> Hash {
        Hash::of(&Input::from_bytes("a", bytes)).unwrap()
    }

    #[test]
    fn it_is_sha_256() {
        // FIPS 180-2, appendix B.1.
        let expected = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(hash(b"abc").to_string(), expected);
        assert_eq!(Hash::parse(expected), Some(hash(b"abc")));
    }

    #[test]
    fn line_ends_count_only_in_binary_content() {
        for padding in CHUNK_BYTES as usize - 3..CHUNK_BYTES as usize + 2 {
            let text = |end: &str| format!("{}{end}{end}b{end}", "a".repeat(padding));
            let plain = Hash::of_bytes(text("\n").as_bytes());
            assert_eq!(hash(text("\r\n").as_bytes()), plain);
            assert_eq!(hash(text("\r").as_bytes()), plain);
        }
        let with_zero = |at, end| hash(format!("{}\0{end}", "a".repeat(at)).as_bytes());
        assert_ne!(with_zero(7999, "\r\n"), with_zero(7999, "\n"));
        assert_eq!(with_zero(8000, "\r\n"), with_zero(8000, "\n"));
    }

    #[test]
    fn a_hash_is_never_a_path() {
        assert_eq!(
            Hash::parse(&format!("sha256:../../{}", "a".repeat(58))),
            None
        );
    }
}
