//! UTF-16 → UTF-8, streaming.

use std::io;

use encoding_rs::Encoding;

use super::{Decode, read_up_to};
use crate::base::input::Reader;

const PIECE: usize = 32 << 10;

pub struct Decoder {
    bytes: Reader,
    decoder: encoding_rs::Decoder,
}

impl Decoder {
    pub fn new(bytes: Reader, encoding: &'static Encoding) -> Self {
        Self {
            bytes,
            decoder: encoding.new_decoder_with_bom_removal(),
        }
    }
}

impl Decode for Decoder {
    fn decode_into(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let piece = read_up_to(&mut self.bytes, PIECE)?;
        let more = piece.len() == PIECE;
        // Two bytes give at most three, so the whole piece always fits.
        let mut decoded = String::with_capacity(2 * piece.len() + 16);
        let _ = self.decoder.decode_to_string(&piece, &mut decoded, !more);
        text.extend_from_slice(decoded.as_bytes());
        Ok(more)
    }
}
