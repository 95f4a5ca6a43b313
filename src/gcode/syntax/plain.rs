//! The fast path: nearly every line of a job is one move in plain numbers. Whatever is not goes
//! to the full grammar, so nothing here reports an error, and nothing allocates.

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
                    let (value, after) = decimal(after)?;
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

/// With at most 15 digits both operands of the division are exact, so the quotient is the nearest
/// `f64`, as from a full parser.
#[inline]
fn decimal(text: &[u8]) -> Option<(f64, &[u8])> {
    const TENS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    let (negative, text) = match text {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, text),
    };
    let (mantissa, rest) = digits(0, text);
    let whole = text.len() - rest.len();
    let (mantissa, places, rest) = match rest {
        [b'.', fraction @ ..] => {
            let (mantissa, rest) = digits(mantissa, fraction);
            (mantissa, fraction.len() - rest.len(), rest)
        }
        _ => (mantissa, 0, rest),
    };
    if whole > 8 || !(1..=15).contains(&(whole + places)) {
        return None;
    }
    let size = mantissa as f64 / TENS[places];
    Some((if negative { -size } else { size }, rest))
}

#[inline]
fn digits(mut value: i64, mut text: &[u8]) -> (i64, &[u8]) {
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        text = rest;
    }
    (value, text)
}
