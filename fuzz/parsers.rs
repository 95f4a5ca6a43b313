//! Fuzzes the parser that `GOLDPATH_FUZZ` names. `fuzz/run` sets it and gives the seeds.

#![no_main]

use std::sync::LazyLock;

use goldpath::internals::fuzz::{TARGETS, Target, feed};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("GOLDPATH_FUZZ").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.0 == name);
    target.expect("GOLDPATH_FUZZ names no parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    feed(*TARGET, bytes);
});
