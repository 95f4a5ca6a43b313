//! What an `output` case refuses, in any format.

use super::keys::OutputFormat;
use crate::base::problem::Problem;
use crate::base::text::counted;

/// So a place in an output fits 32 bits, even once it is decoded and its cells are quoted.
pub const MAX_OUTPUT_MIB: u64 = 128;
pub const MAX_ENTRIES: usize = 10_000_000;

pub fn too_many(format: OutputFormat) -> Problem {
    let many = counted(MAX_ENTRIES, format.noun());
    Problem::new(format!("more than {many}, the limit for an `output` case"))
}

pub fn not_a_number(word: &str, line: usize) -> Problem {
    Problem::new(format!("the output holds `{word}`"))
        .help("mend the program; if it is meant, set `format: text`")
        .on_line(line as u64)
}
