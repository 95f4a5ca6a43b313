//! A regression gate for slicers, frame transforms, IK solvers and collision models.
//!
//! Cases are YAML files, and the `goldpath` binary runs them. A Rust project can run them under
//! `cargo test` too, with [`test_cases`].

mod base;
mod case;
mod cli;
mod findings;
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub mod internals;
mod kinds;
mod mesh;
mod report;
mod robot;
mod runner;
mod snapshot;
mod sources;
#[cfg(test)]
mod testing;
mod toolpath;

use std::path::Path;
use std::process::ExitCode;

/// Runs each case of the project at `root` as a test of its own.
///
/// Call it from a test target that has `harness = false`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     goldpath::test_cases(env!("CARGO_MANIFEST_DIR"))
/// }
/// ```
pub fn test_cases(root: impl AsRef<Path>) -> ExitCode {
    cli::harness::main(root.as_ref())
}

/// The `goldpath` command, with this process's arguments.
pub fn main() -> ExitCode {
    cli::main()
}
