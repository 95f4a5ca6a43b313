//! Ways in for this repository's benchmarks and fuzzers. No part of the public interface.

pub mod bench;
pub mod fuzz;
