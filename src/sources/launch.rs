//! A command that is ready to run, and its own copies of what it must not alter.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::made::{Share, copy_file_into};
use super::{Placeholders, Sources, lone_file, no_scratch};
use crate::base::problem::{Problem, Result};
use crate::case::source::Command;
use crate::snapshot::hash::Hash;

/// Where a command finds its copies of what stages made.
pub(super) const COPIES: &str = "inputs";

type Copies = BTreeMap<String, PathBuf>;

/// A command whose stages have run.
pub(super) struct Launch<'a> {
    pub command: &'a Command,
    pub extension: &'a str,
    /// By placeholder.
    pub given: BTreeMap<String, Given>,
}

pub(super) enum Given {
    Text(String),
    /// Each command gets a copy, so that none can alter it for the others.
    Shared(Share),
}

impl Given {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Shared(share) => share
                .made
                .result
                .join(&share.name)
                .to_string_lossy()
                .into_owned(),
        }
    }
}

impl Sources<'_> {
    /// By placeholder: the input of `in_place`, and those that differ from it only in their extension, as a KRL `.dat` does.
    pub(super) fn copies_to_rewrite(
        &self,
        Launch { command, given, .. }: &Launch,
        dir: &Path,
    ) -> Result<Copies> {
        let Some(name) = &command.in_place else {
            return Ok(Copies::new());
        };
        let input = given.get(name).ok_or_else(|| {
            let problem = Problem::new(format!("`in_place` names `{name}`, which is no input"));
            let known = Problem::unknown("input", name, given.keys()).help.clone();
            problem.help(known.unwrap_or_else(|| format!("add `inputs: {{{name}: PATH}}`")))
        })?;
        if !command.names(name) {
            return Err(Problem::new(format!(
                "the command is not told where `{name}` is, so it cannot rewrite it"
            ))
            .help(format!("add \"{{{name}}}\" to `run`")));
        }
        let file = match input {
            Given::Shared(share) => {
                return Ok([(name.clone(), share.copy_into(dir).map_err(no_scratch)?)].into());
            }
            Given::Text(path) => {
                self.open(path).map_err(|it| it.context("`in_place`"))?;
                self.root.join(path)
            }
        };
        let mut copies = Copies::new();
        for name in BTreeSet::from_iter(command.inputs.keys().chain([name])) {
            let path = self.root.join(given[name].text());
            if path.with_extension("") == file.with_extension("") && path.is_file() {
                copies.insert(
                    name.clone(),
                    copy_file_into(&path, dir).map_err(no_scratch)?,
                );
            }
        }
        Ok(copies)
    }
}

/// With its length, since a hash passes over line ends.
pub(super) fn content_of(path: &Path) -> Option<(Hash, u64)> {
    let hash = Hash::of(&lone_file("", path.to_owned())).ok()?;
    Some((hash, fs::metadata(path).ok()?.len()))
}

pub(super) fn placeholders(
    launch: &Launch,
    copies: &Copies,
    [folder, dir, out]: [&Path; 3],
) -> Result<Placeholders> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut all =
        Placeholders::from([("dir".to_owned(), text(dir)), ("out".to_owned(), text(out))]);
    for (name, given) in &launch.given {
        let value = match (given, copies.get(name)) {
            (_, Some(copy)) => text(copy),
            (Given::Shared(share), _) => {
                let own = folder.join(COPIES).join(all.len().to_string());
                text(&share.copy_into(&own).map_err(no_scratch)?)
            }
            (Given::Text(value), _) => value.clone(),
        };
        all.insert(name.clone(), value);
    }
    Ok(all)
}
