//! The fast path: nearly every line of a job is one move in plain numbers. Whatever is not goes
//! to the full grammar, so nothing here reports an error, and nothing allocates.

use crate::base::decimal;

/// The flag of an upper-case letter in [`Numbers::given`].
pub const fn bit(letter: u8) -> u32 {
    1 << (letter & 31)
}

pub const fn bits(letters: &str) -> u32 {
    let (mut flags, mut index) = (0, 0);
    while index < letters.len() {
        flags |= bit(letters.as_bytes()[index]);
        index += 1;
    }
    flags
}

/// At most one number for each letter.
#[derive(Debug, Clone, Default)]
pub struct Numbers {
    pub given: u32,
    values: [f64; 32],
}

impl Numbers {
    #[inline]
    pub fn get(&self, letter: u8) -> Option<f64> {
        (self.given & bit(letter) != 0).then(|| self.values[usize::from(letter & 31)])
    }

    #[inline]
    pub fn set(&mut self, letter: u8, value: f64) {
        self.given |= bit(letter);
        self.values[usize::from(letter & 31)] = value;
    }

    /// Takes the numbers of a plain line and gives its comment. A plain line has upper-case words,
    /// each letter once, and perhaps a closing comment.
    #[inline]
    pub fn read_plain<'a>(&mut self, line: &'a [u8], comment_sign: u8) -> Option<&'a [u8]> {
        self.given = 0;
        let mut rest = line;
        while let [first, after @ ..] = rest {
            rest = match *first {
                b' ' => after,
                letter @ b'A'..=b'Z' if self.given & bit(letter) == 0 => {
                    let (value, after) = decimal::read(after)?;
                    // A line number is whole and comes first; `E-` may be an exponent.
                    let is_odd_line_number = || {
                        rest.len() != line.len()
                            || !rest[1..rest.len() - after.len()]
                                .iter()
                                .all(u8::is_ascii_digit)
                    };
                    if matches!(after, [b'E', b'-' | b'+', b'0', ..])
                        || letter == b'N' && is_odd_line_number()
                    {
                        return None;
                    }
                    self.set(letter, value);
                    after
                }
                b'(' => {
                    let text = after.trim_ascii_end().strip_suffix(b")")?;
                    return memchr::memchr2(b'(', b')', text).is_none().then_some(text);
                }
                sign if sign == b';' || sign == comment_sign => return Some(after),
                _ => return None,
            };
        }
        Some(&[])
    }
}
