//! Sends GitHub Actions its annotations.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::common::{Format, unless_closed_pipe};
use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;
use crate::report::github;
use crate::runner::outcome::Run;

/// On GitHub Actions, marks the lines of the cases that did not pass.
pub fn annotate(result: Result<(&Run, &Path), &Problem>, format: Format) -> Result<()> {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return Ok(());
    }
    let commands = match result {
        Ok((run, root)) => github::annotations(run, &folder_in_workspace(root).unwrap_or_default()),
        Err(problem) => github::trouble(problem),
    };
    // Not through `print`, which disarms commands. The runner reads both streams.
    let written = match format {
        Format::Human => io::stdout().write_all(commands.as_bytes()),
        Format::Json => io::stderr().write_all(commands.as_bytes()),
    };
    written.or_else(unless_closed_pipe)
}

/// From the top of the repository, which need not be the top of the workspace.
fn folder_in_workspace(root: &Path) -> Option<String> {
    let root = fs::canonicalize(root).ok()?;
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|it| fs::canonicalize(it).ok());
    let is_top = |it: &&Path| it.join(".git").is_dir() || Some(*it) == workspace.as_deref();
    let folder = slashed(root.strip_prefix(root.ancestors().find(is_top)?).ok()?);
    (!folder.is_empty()).then(|| format!("{folder}/"))
}
