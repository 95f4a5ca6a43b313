//! Plain decimals, which are nearly all the numbers in G-code, tables and summaries. Read and written
//! as the standard library does, only several times as fast.

use std::fmt;

/// The number at the start of `text`, and what follows it. `None` if there is none, or if it has more
/// than 8 digits before the point or 15 in all.
///
/// With so few digits both operands of the division are exact, so the quotient is the nearest
/// `f64`, as from a full parser.
#[inline(always)]
pub fn read(text: &[u8]) -> Option<(f64, &[u8])> {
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

#[inline(always)]
fn digits(mut value: i64, mut text: &[u8]) -> (i64, &[u8]) {
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        text = rest;
    }
    (value, text)
}

/// A number with so many places, as `{:.N}` gives it, but with no negative zero.
#[derive(Debug, Clone, Copy)]
pub struct Places(pub f64, pub usize);

impl Places {
    /// The size in units of the last place, if that can be had exactly from whole numbers.
    fn units(self) -> Option<u64> {
        let Self(value, places) = self;
        if value == 0.0 {
            return Some(0);
        }
        if !(1e-20..1e9).contains(&value.abs()) {
            return None;
        }
        let bits = value.abs().to_bits();
        let (mantissa, shift) = ((bits % (1 << 52)) | 1 << 52, 1075 - (bits >> 52));
        let scaled = u128::from(mantissa) * 10u128.pow(places as u32);
        // A tie goes to the even one.
        let below_half = (1 << (shift - 1)) - 1;
        Some(((scaled + below_half + (scaled >> shift) % 2) >> shift) as u64)
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(value, places) = *self;
        let Some(units) = (places < 10).then(|| self.units()).flatten() else {
            let text = format!("{value:.places$}");
            let is_zero = |digits: &&str| digits.trim_matches(['0', '.']).is_empty();
            return f.write_str(text.strip_prefix('-').filter(is_zero).unwrap_or(&text));
        };
        let mut text = [b'-'; 24];
        let (mut start, mut rest, mut digits) = (text.len(), units, 0);
        while rest > 0 || digits <= places {
            if digits == places && places > 0 {
                start -= 1;
                text[start] = b'.';
            }
            start -= 1;
            text[start] = b'0' + (rest % 10) as u8;
            (rest, digits) = (rest / 10, digits + 1);
        }
        start -= usize::from(value < 0.0 && units > 0);
        f.write_str(str::from_utf8(&text[start..]).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn it_writes_what_the_standard_library_writes() {
        let mut random = Random(8);
        let special = [0.0, -0.0, 999_999_999.999_999_9, f64::NAN, f64::INFINITY];
        for round in 0..100_000 {
            let size = 10f64.powi(random.below(36) as i32 - 24);
            let tie = random.below(4096) as f64 / 256.0 - 8.0;
            let values = [random.between(-size, size), tie, special[round % 5]];
            let (value, places) = (values[round % 3], random.below(12));
            let mut expected = format!("{value:.places$}");
            if expected.parse() == Ok(0.0) {
                expected = expected.replace('-', "");
            }
            assert_eq!(Places(value, places).to_string(), expected, "{value:e}");
        }
    }

    #[test]
    fn it_reads_what_the_standard_library_reads() {
        let (mut random, mut taken) = (Random(7), 0);
        for _ in 0..100_000 {
            let (size, places) = (10f64.powi(random.below(11) as i32), random.below(17));
            let text = format!("{:.places$}", random.between(-size, size));
            if let Some((number, rest)) = read(format!("{text},").as_bytes()) {
                let expected: f64 = text.parse().unwrap();
                assert_eq!((number.to_bits(), rest), (expected.to_bits(), &b","[..]));
                taken += 1;
            }
        }
        assert!(taken > 40_000);
        for text in ["", "-", ".", "-.", "+1", "123456789"] {
            assert_eq!(read(text.as_bytes()), None);
        }
    }
}
