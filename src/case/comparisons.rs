//! What `repeatable` and `reference` ask of a case, in any kind that has them.

use super::source::Source;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::At;

const MAX_RUNS: u32 = 100;

/// `key` is that of `output`, as the manual calls it.
pub fn validate_runs<O>(runs: Option<&At<u32>>, output: &Source<O>, key: &str) -> Result<()> {
    match runs {
        Some(runs) if !output.is_command() => Err(runs
            .problem(format!(
                "`repeatable` needs a command, and `{key}` is a file"
            ))
            .help(format!("write `{key}: {{run: [PROGRAM, …]}}`"))),
        Some(runs) if !(2..=MAX_RUNS).contains(&runs.value) => {
            Err(runs.problem(format!("`repeatable` takes from 2 to {MAX_RUNS} runs")))
        }
        _ => Ok(()),
    }
}

pub fn validate_reference<R, O>(reference: Option<&Source<R>>, output: &Source<O>) -> Result<()> {
    match reference.filter(|it| it.is_same_file(output)) {
        Some(reference) => Err(Problem::new(
            "`reference` is the output itself, so it could never differ",
        )
        .help("name another file, or remove `reference`")
        .at_key(&reference.key)),
        None => Ok(()),
    }
}
