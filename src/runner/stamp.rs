//! When a run took place, and on which commit: what a record needs to stand as a report.

use std::collections::BTreeSet;
use std::path::Path;

use super::approval::git::Git;
use super::outcome::{Commit, Outcome, Stamp};
use super::project::Project;
use crate::snapshot::store::State;

impl Stamp {
    /// `reports` are the files that this run writes, which are no change to what it verifies.
    pub fn now(project: &Project, outcomes: &[Outcome], reports: &[&Path]) -> Self {
        Self {
            time: jiff::Timestamp::now(),
            commit: commit(project, outcomes, reports),
        }
    }
}

fn commit(project: &Project, outcomes: &[Outcome], reports: &[&Path]) -> Option<Commit> {
    let git = Git(&project.root);
    let id = git.text(&["rev-parse", "--verify", "HEAD"]).ok()?;
    let top = git.text(&["rev-parse", "--show-toplevel"]).ok()?;
    let reports = BTreeSet::from_iter(reports.iter().flat_map(|it| it.canonicalize()));
    let is_report = |path: &str| {
        let real = Path::new(&top).join(path).canonicalize();
        real.is_ok_and(|it| reports.contains(&it))
    };
    let changed = ["diff", "--name-only", "--no-relative", "-z", "HEAD", "--"];
    let changed = git.text(&changed).ok()?;
    // Of the files that git does not track, only those count that an approval rests on.
    let untracked = git
        .text(&["ls-files", "--others", "--exclude-standard", "-z"])
        .ok()?;
    let untracked = BTreeSet::from_iter(untracked.split_terminator('\0'));
    let rests_on_untracked = |outcome: &Outcome| {
        let snapshot = project.store.shown(&outcome.name, State::Approved);
        let fixtures = outcome.body.iter().flat_map(|body| body.fixtures.keys());
        let of_case = project
            .entry(&outcome.name)
            .into_iter()
            .flat_map(|it| it.files());
        let mut files = fixtures
            .chain([&snapshot])
            .map(String::as_str)
            .chain(of_case);
        files.any(|file| {
            let folder = format!("{file}/");
            let next = untracked.range(folder.as_str()..).next();
            untracked.contains(file) || next.is_some_and(|it| it.starts_with(&folder))
        })
    };
    let is_exact =
        changed.split_terminator('\0').all(is_report) && !outcomes.iter().any(rests_on_untracked);
    Some(Commit { id, is_exact })
}
