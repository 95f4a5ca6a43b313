//! A fixed-size likeness of an item of a list. It guides the alignment, and proves nothing.

use std::hash::{DefaultHasher, Hasher};

/// An item's parts are summed into this many lanes, in turn.
const LANES: usize = 16;
/// In tolerances. Few numbers are so near a cell's edge that noise takes them over it.
const CELL: f64 = 8.0;
/// Keeps round numbers off those edges.
const CELL_START: f64 = 0.381_966;
/// The least that a pair costs if it differs at all. The most is 1.
pub const MIN_DISTANCE: f64 = 0.5;
/// The share of a lane's cost that depends on how far apart its numbers are.
const NEARNESS: f64 = 0.1;

#[derive(Clone, Default)]
pub struct Sketch {
    sums: [f64; LANES],
    slacks: [f32; LANES],
    parts: usize,
    key: u64,
}

impl Sketch {
    /// What shapes an item and is none of its values, such as the key of a JSON member.
    pub fn mark(&mut self, text: &str) {
        self.mix(hash(text));
    }

    pub fn word(&mut self, text: &str) {
        let hash = hash(text);
        self.mix(hash);
        self.add((hash >> 40) as f64, 0.0);
    }

    /// It equals those within `absolute` of it, or within `relative` times its size.
    pub fn number(&mut self, value: f64, absolute: f64, relative: f64) {
        if !value.is_finite() {
            return self.word("");
        }
        let share = relative * value.abs();
        let in_cells = |tolerances: f64| (tolerances / CELL + CELL_START).floor();
        let cell = if share > absolute {
            self.mix(u64::from(value < 0.0));
            in_cells(value.abs().ln() / relative)
        } else if absolute > 0.0 {
            in_cells(value / absolute)
        } else {
            value
        };
        // Adding zero makes -0 into 0.
        self.mix((cell + 0.0).to_bits());
        self.add(value, absolute.max(share));
    }

    /// Items that are the same nearly always share it.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// 0 if they seem the same; else from [`MIN_DISTANCE`] to 1.
    pub fn distance(&self, other: &Self) -> f64 {
        let lanes = self.parts.max(other.parts).min(LANES);
        let mut cost = 0.0;
        for lane in 0..lanes {
            let (a, b) = (self.sums[lane], other.sums[lane]);
            if (a - b).abs() > f64::from(self.slacks[lane]) {
                let apart = ((a - b).abs() / (a.abs() + b.abs())).min(1.0);
                cost += 1.0 - NEARNESS + NEARNESS * apart;
            }
        }
        match cost == 0.0 && self.parts == other.parts {
            true => 0.0,
            false => MIN_DISTANCE + (1.0 - MIN_DISTANCE) * cost / lanes as f64,
        }
    }

    fn add(&mut self, value: f64, slack: f64) {
        self.sums[self.parts % LANES] += value;
        self.slacks[self.parts % LANES] += slack as f32;
        self.parts += 1;
    }

    fn mix(&mut self, bits: u64) {
        let product = u128::from(self.key ^ bits ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
        self.key = product as u64 ^ (product >> 64) as u64;
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}
