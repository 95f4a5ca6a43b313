//! Random joint values that a Python user can reproduce.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

use super::Limits;

/// The most rows that a case may ask for.
pub const MAX_DRAWS: usize = 5_000_000;

/// NumPy's `default_rng(seed).uniform(lower, upper, (count, ranges.len()))`, row after row.
pub fn draw(seed: u64, count: usize, ranges: &[Limits]) -> Vec<f64> {
    let [a, b, c, d] = seed_sequence(seed).map(u128::from);
    let mut generator = Pcg64::new(a << 64 | b, c << 64 | d);
    let value = |range: &Limits| {
        let fraction = (generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        range.lower + (range.upper - range.lower) * fraction
    };
    (0..count).flat_map(|_| ranges).map(value).collect()
}

/// What NumPy's `SeedSequence(seed).generate_state(4, uint64)` gives. The constants are its own.
fn seed_sequence(seed: u64) -> [u64; 4] {
    let hasher = |mut constant: u32, multiplier: u32| {
        move |word: u32| {
            let word = word ^ constant;
            constant = constant.wrapping_mul(multiplier);
            fold(word.wrapping_mul(constant))
        }
    };
    let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
    let mut pool = [seed as u32, (seed >> 32) as u32, 0, 0].map(&mut hash);
    for from in 0..4 {
        for to in (0..4).filter(|&to| to != from) {
            let (kept, added) = (pool[to].wrapping_mul(0xca01_f9dd), hash(pool[from]));
            pool[to] = fold(kept.wrapping_sub(added.wrapping_mul(0x4973_f715)));
        }
    }
    let mut hash = hasher(0x8b51_f9dd, 0x58f3_8ded);
    [0, 2, 0, 2].map(|at| u64::from(hash(pool[at])) | u64::from(hash(pool[at + 1])) << 32)
}

fn fold(word: u32) -> u32 {
    word ^ (word >> 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Printed by NumPy 2.4 for `default_rng(seed).uniform([-1, 10], [2, 20], (2, 2))`.
    #[test]
    fn draws_are_numpys_bit_for_bit() {
        let ranges = [(-1.0, 2.0), (10.0, 20.0)].map(|(lower, upper)| Limits { lower, upper });
        for (seed, expected) in [
            (
                0,
                [
                    0.9108850619643629,
                    12.697867137638703,
                    -0.8770794281914159,
                    10.165276355285291,
                ],
            ),
            (
                20260430,
                [
                    0.7070133001039989,
                    18.532762017573884,
                    -0.15129484185705677,
                    18.316955090135465,
                ],
            ),
            (
                18446744073709551615,
                [
                    1.0400800368850796,
                    18.453117585624742,
                    -0.9777907552022198,
                    18.945681264391474,
                ],
            ),
        ] {
            assert_eq!(draw(seed, 2, &ranges), expected);
        }
    }
}
