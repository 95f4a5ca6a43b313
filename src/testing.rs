//! What tests share: seeded random numbers, the corpus, and programs that may be missing.

use std::io::Write;
use std::path::PathBuf;

/// A seeded generator (SplitMix64) for property tests.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.next() % end as u64) as usize
    }
}

/// A path in the corpus, or `None` after [`skip`]. With `GOLDPATH_NO_CORPUS`, that is never a failure.
pub fn corpus(path: &str) -> Option<PathBuf> {
    if std::env::var_os("GOLDPATH_NO_CORPUS").is_some() {
        return say_skipped("GOLDPATH_NO_CORPUS is set");
    }
    match std::env::var_os("GOLDPATH_CORPUS") {
        Some(folder) => Some(PathBuf::from(folder).join(path)),
        None => skip("GOLDPATH_CORPUS is not set"),
    }
}

/// An installed program, or `None` after [`skip`].
pub fn program(name: &str) -> Option<PathBuf> {
    let missing = || skip(&format!("{name} is not installed"));
    // As goldpath does, where Python has no other name.
    let python = || {
        which::which("python")
            .ok()
            .filter(|_| cfg!(windows) && name == "python3")
    };
    which::which(name).ok().or_else(python).or_else(missing)
}

/// Says that the current test is skipped, or fails it under `GOLDPATH_NO_SKIP`.
pub fn skip<T>(reason: &str) -> Option<T> {
    let forbidden = std::env::var_os("GOLDPATH_NO_SKIP").is_some();
    assert!(!forbidden, "GOLDPATH_NO_SKIP is set, but {reason}");
    say_skipped(reason)
}

fn say_skipped<T>(reason: &str) -> Option<T> {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Past the test runner's capture, so that a passing run shows it.
    let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {reason}");
    None
}
