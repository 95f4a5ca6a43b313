//! MeatPack: the fifteen commonest characters of G-code, two to a byte.

use std::io;

use super::damage::damaged;

const SIGNAL: u8 = 0xFF;
/// In place of a character: it follows as a whole byte.
const WHOLE: u8 = 0xF;
/// Where the alphabet has its space.
const SPACE: usize = 11;

// What may follow two signals, by MeatPack's own names.
const ENABLE_PACKING: u8 = 251;
const DISABLE_PACKING: u8 = 250;
const RESET_ALL: u8 = 249;
const ENABLE_NO_SPACES: u8 = 247;
const DISABLE_NO_SPACES: u8 = 246;

pub fn unpack(mut packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(2 * packed.len());
    let mut alphabet = *b"0123456789. \nGX";
    let mut packing = false;
    while let [byte, rest @ ..] = packed {
        if let [SIGNAL, SIGNAL, command, rest @ ..] = packed {
            match *command {
                ENABLE_PACKING => packing = true,
                RESET_ALL | DISABLE_PACKING => packing = false,
                // With spaces left out, their place goes to E.
                ENABLE_NO_SPACES => alphabet[SPACE] = b'E',
                DISABLE_NO_SPACES => alphabet[SPACE] = b' ',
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
