//! A user's project: its root, its cases and its snapshots.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{MAX_CASE_MIB, OnDisk};
use super::fixtures::Accounts;
use crate::base::parallel;
use crate::base::problem::{Problem, Result};
use crate::base::yaml::Document;
use crate::case;
use crate::case::files::Files;
use crate::case::origins::Origins;
use crate::kinds::{Case, Kinds};
use crate::snapshot::signing::signers;
use crate::snapshot::store::{State, Store};
use crate::sources::programs::Programs;
use crate::sources::stages::Stages;
use crate::sources::{Launcher, Sources, file_input};

pub const CASES: &str = "cases";

pub struct Project {
    /// Absolute.
    pub root: PathBuf,
    /// Where the search for the root began. `None` if the user named it.
    pub sought_from: Option<PathBuf>,
    pub store: Store,
    pub(super) accounts: Accounts,
    stages: Stages,
    /// In the order of their names.
    pub entries: Vec<Entry>,
}

/// A case, or the reason why its file gives none.
pub struct Entry {
    pub name: String,
    pub document: Document,
    pub case: Result<Case>,
    origins: Option<Arc<Origins>>,
}

impl Entry {
    /// Gives a problem its position, in the case's file or one that it extends.
    pub fn place(&self, problem: Problem) -> Problem {
        match &self.origins {
            Some(origins) => origins.place(problem),
            None => self.document.place(problem),
        }
    }

    /// Its own, and those that it extends.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let shared = self.origins.iter().flat_map(|it| it.shared_files());
        [self.document.file.as_str()].into_iter().chain(shared)
    }
}

impl Project {
    /// Opens the project at `root`, else at the nearest folder upwards that holds `cases/`.
    pub fn open(root: Option<&Path>) -> Result<Self> {
        let start = std::path::absolute(root.unwrap_or(Path::new(".")))
            .map_err(|error| Problem::new(format!("cannot find the current folder: {error}")))?;
        let sought_from = root.is_none().then(|| start.clone());
        let mut candidates = start
            .ancestors()
            .take(if root.is_some() { 1 } else { usize::MAX });
        let Some(root) = candidates.find(|folder| folder.join(CASES).is_dir()) else {
            let above = if root.is_some() { "" } else { " or above it" };
            let message = format!("there is no {CASES}/ folder in {}{above}", start.display());
            return Err(Problem::new(message).help("run `goldpath init`, or pass `--root DIR`"));
        };
        let store = Store::of_project(root);
        store.demand_listable()?;
        let files = case_files(root)?;
        let mut loaded: Vec<_> = files.iter().map(|_| Vec::new()).collect();
        parallel::fill(&mut loaded, 32, |index| load(root, &files[index]));
        let mut entries: Vec<_> = loaded.into_iter().flatten().collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        refuse_shared_names(&mut entries);
        point_out_shared_files(&mut entries);
        let cases = entries.iter().flat_map(|entry| &entry.case);
        Ok(Self {
            stages: Stages::new(cases.flat_map(|case| case.outline.stages.clone())),
            root: root.to_owned(),
            sought_from,
            store,
            accounts: Accounts::new(root),
            entries,
        })
    }

    /// For one case, whose commands may run.
    pub fn sources<'a>(&'a self, programs: &'a Programs) -> Sources<'a> {
        let stages = &self.stages;
        Sources::new(&self.root, Some(Launcher { programs, stages }))
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        let index = self
            .entries
            .binary_search_by(|entry| entry.name.as_str().cmp(name));
        index.ok().map(|index| &self.entries[index])
    }

    /// Whether `name` belongs to no case. A file that cannot be read may hold a matrix, so the
    /// names below its own count as its cases.
    pub fn is_orphan(&self, name: &str) -> bool {
        let parent = name
            .rsplit_once('/')
            .and_then(|(parent, _)| self.entry(parent));
        self.entry(name).is_none() && parent.is_none_or(|parent| parent.case.is_ok())
    }

    pub fn orphans(&self, state: State) -> Vec<String> {
        let mut names = self.store.names(state);
        names.retain(|name| self.is_orphan(name));
        names
    }
}

/// Paths from the root.
fn case_files(root: &Path) -> Result<Vec<String>> {
    let is_yaml = |path: &String| {
        let extension = Path::new(path).extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
    };
    let files = OnDisk(root)
        .below(CASES, usize::MAX)?
        .into_iter()
        .filter(is_yaml);
    let mut files = Vec::from_iter(files.map(|file| format!("{CASES}/{file}")));
    files.sort();
    Ok(files)
}

fn load(root: &Path, file: &str) -> Vec<Entry> {
    let below = &file[CASES.len() + 1..];
    let name = below.rsplit_once('.').map_or(below, |(stem, _)| stem);
    let text = file_input(file, root.join(file)).read_text("a case", MAX_CASE_MIB);
    let document = Document::new(file, text.as_deref().unwrap_or_default());
    let entry = |label: Option<String>, case, origins| Entry {
        origins,
        name: label.map_or_else(|| name.to_owned(), |label| format!("{name}/{label}")),
        document: document.clone(),
        case,
    };
    if name.eq_ignore_ascii_case(signers::FILE) {
        let problem = Problem::new(format!("the name `{name}` is kept for the list of signers"));
        return vec![entry(
            None,
            Err(problem.help("rename the case").in_file(file)),
            None,
        )];
    }
    match text.and_then(|_| case::load::<Kinds>(&document, &OnDisk(root))) {
        Ok(cases) => cases
            .into_iter()
            .map(|one| entry(one.label, one.case, Some(one.origins)))
            .collect(),
        Err(problem) => vec![entry(None, Err(problem), None)],
    }
}

/// Every file below `cases/` is a case, which one that is only there to be extended cannot be.
fn point_out_shared_files(entries: &mut [Entry]) {
    let sound = entries.iter().filter(|it| it.case.is_ok());
    let shared =
        HashSet::<String>::from_iter(sound.flat_map(|it| it.files().skip(1)).map(str::to_owned));
    for entry in entries
        .iter_mut()
        .filter(|it| shared.contains(&it.document.file))
    {
        if let Err(problem) = &mut entry.case {
            *problem = problem.clone().help(format!(
                "other cases extend this file; if it is no case itself, move it out of {CASES}/"
            ));
        }
    }
}

/// Names that differ only in letter case would share a snapshot on Windows and macOS.
fn refuse_shared_names(entries: &mut [Entry]) {
    let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
    for name in entries.iter().map(|entry| entry.name.to_lowercase()) {
        shared.extend(seen.replace(name));
    }
    for entry in entries
        .iter_mut()
        .filter(|entry| shared.contains(&entry.name.to_lowercase()))
    {
        let problem = Problem::new(format!("another case is also named `{}`", entry.name));
        entry.case = Err(problem
            .help("rename one of them")
            .in_file(&entry.document.file));
    }
}
