//! Whether a fixture still has the content that was pinned.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::folder;
use crate::base::input::Input;
use crate::base::platform;
use crate::base::problem::{Problem, Result};
use crate::snapshot::hash::Hash;

/// Some file systems keep times no finer, so a file that is this new may change and keep its stamp.
const COARSEST_TICK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Watch {
    files: BTreeMap<PathBuf, Seen>,
    folders: BTreeSet<PathBuf>,
    /// Files that may turn out to be fixtures, as they were before the first command.
    ahead: BTreeMap<PathBuf, Seen>,
    first_command: Option<SystemTime>,
}

struct Seen {
    input: Input,
    hash: Hash,
    /// While it stays the same, the file need not be read again.
    stamp: Option<(u64, SystemTime)>,
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let data = fs::metadata(path).ok()?;
    Some((data.len(), platform::last_change(&data)?))
}

impl Seen {
    fn now(path: &Path, input: &Input) -> Result<Self> {
        let is_settled = |time: SystemTime| time.elapsed().is_ok_and(|age| age > COARSEST_TICK);
        let stamp = stamp(path).filter(|it| platform::STAMPS_EVERY_WRITE && is_settled(it.1));
        Ok(Self {
            stamp,
            hash: Hash::of(input)?,
            input: input.clone(),
        })
    }

    fn is_altered(&self, path: &Path) -> bool {
        (self.stamp.is_none() || stamp(path) != self.stamp)
            && Hash::of(&self.input) != Ok(self.hash)
    }
}

impl Watch {
    /// The hash that `input`, the file at `path`, had when it was first seen.
    pub fn file(&mut self, path: PathBuf, input: &Input) -> Result<Hash> {
        if let Some(seen) = self.files.get(&path) {
            return Ok(seen.hash);
        }
        let seen = match self.ahead.remove(&path) {
            Some(seen) if seen.is_altered(&path) => {
                return Err(Problem::new(format!(
                    "the fixture `{}` was altered while a command ran",
                    input.name()
                ))
                .help("restore it from version control, and have the command write elsewhere"));
            }
            Some(seen) => seen,
            None => Seen::now(&path, input)?,
        };
        Ok(self.files.entry(path).or_insert(seen).hash)
    }

    pub fn ahead(&mut self, path: PathBuf, input: &Input) {
        if !self.files.contains_key(&path)
            && !self.ahead.contains_key(&path)
            && let Ok(seen) = Seen::now(&path, input)
        {
            self.ahead.insert(path, seen);
        }
    }

    pub fn start(&mut self) {
        self.first_command.get_or_insert_with(SystemTime::now);
    }

    /// Whether a file that has not been seen is younger than the first command. What it held before is not known.
    pub fn is_newly_written(&self, path: &Path) -> bool {
        let is_seen = self.files.contains_key(path) || self.ahead.contains_key(path);
        let start = self.first_command.filter(|_| !is_seen);
        start.is_some_and(|start| {
            stamp(path).is_some_and(|it| (start..SystemTime::now()).contains(&it.1))
        })
    }

    /// Once each of its files is watched.
    pub fn folder(&mut self, path: PathBuf) {
        self.folders.insert(path);
    }

    /// The files that are changed or gone, and those that are new in a folder.
    pub fn altered(&self) -> Vec<PathBuf> {
        let changed = self
            .files
            .iter()
            .filter(|it| it.1.is_altered(it.0))
            .map(|it| it.0.clone());
        let listed = (self.folders.iter())
            .flat_map(|it| folder::files(it).unwrap_or_else(|_| vec![it.clone()]));
        changed
            .chain(listed.filter(|it| !self.files.contains_key(it)))
            .collect()
    }
}
