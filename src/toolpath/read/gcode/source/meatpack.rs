//! MeatPack: the fifteen commonest characters of G-code, two to a byte.

use std::io;

use super::damaged;

const SIGNAL: u8 = 0xFF;
/// In place of a character: it follows as a whole byte.
const WHOLE: u8 = 0xF;

pub fn unpack(mut packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(2 * packed.len());
    let mut alphabet = *b"0123456789. \nGX";
    let mut packing = false;
    while let [byte, rest @ ..] = packed {
        if let [SIGNAL, SIGNAL, command, rest @ ..] = packed {
            match command {
                251 => packing = true,
                249 | 250 => packing = false,
                // With spaces left out, their place goes to E.
                247 => alphabet[11] = b'E',
                246 => alphabet[11] = b' ',
                _ => {}
            }
            packed = rest;
            continue;
        }
        packed = rest;
        if !packing {
            text.push(*byte);
            continue;
        }
        for half in [byte & 0xF, byte >> 4] {
            let character = match half {
                WHOLE => *packed
                    .split_off_first()
                    .ok_or_else(|| damaged("its MeatPack data is cut off"))?,
                _ => alphabet[usize::from(half)],
            };
            text.push(character);
            // A line starts on a whole byte; what is left of this one is padding.
            if character == b'\n' {
                break;
            }
        }
    }
    Ok(text)
}
