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
    #[inline(never)]
    pub fn read_plain<'a>(&mut self, line: &'a [u8], comment_sign: u8) -> Option<&'a [u8]> {
        let (mut rest, mut given) = (without_line_number(line), 0);
        let comment = loop {
            rest = match rest {
                [letter @ b'A'..=b'Z', after @ ..] if given & bit(*letter) == 0 => {
                    let (value, after) =
                        decimal::read(after.strip_prefix(b" ").map_or(after, after_spaces))?;
                    self.values[usize::from(letter & 31)] = value;
                    given |= bit(*letter);
                    match after {
                        [b' ', next @ ..] => next,
                        // It may be an exponent.
                        [b'E', b'-' | b'+', b'0', ..] => return None,
                        _ => after,
                    }
                }
                [] => break rest,
                [b' ', after @ ..] => after,
                [b'(', after @ ..] => {
                    let text = after.trim_ascii_end().strip_suffix(b")")?;
                    break memchr::memchr2(b'(', b')', text)
                        .is_none()
                        .then_some(text)?
                        .trim_ascii();
                }
                [sign, after @ ..] if *sign == b';' || *sign == comment_sign => {
                    break after.trim_ascii();
                }
                _ => return None,
            };
        };
        self.given = given;
        Some(comment)
    }
}

fn without_line_number(line: &[u8]) -> &[u8] {
    match line {
        [b'N', b'0'..=b'9', rest @ ..] => {
            &rest[rest.iter().take_while(|it| it.is_ascii_digit()).count()..]
        }
        _ => line,
    }
}

fn after_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|it| **it == b' ').count()..]
}
