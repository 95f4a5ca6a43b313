//! The files in `snapshots/` that nothing uses.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::project::Project;
use crate::base::problem::Result;
use crate::snapshot::signing::ledger::{self, CHAIN_SUFFIX, Ledger, review_files};
use crate::snapshot::store::{State, Store};

const LONGEST_WRITE: Duration = Duration::from_secs(3600);

pub struct Unused {
    pub path: PathBuf,
    pub shown: String,
    pub why: &'static str,
}

/// Snapshots come first, so that an interrupted removal leaves none without its golden. Chains
/// always stay: without its retirement, a case's old approval could be brought back.
pub fn unused(project: &Project) -> Result<Vec<Unused>> {
    // A file that cannot be read might use any golden.
    find(project).map_err(|problem| problem.context("cannot tell what is in use"))
}

fn find(project: &Project) -> Result<Vec<Unused>> {
    let (store, ledger) = (&project.store, Ledger::of(&project.store));
    let (mut unused, mut goldens) = (Vec::new(), BTreeSet::new());
    for state in [State::Approved, State::Pending] {
        // By real path: a case may reach its snapshot through a link, or in other letter case.
        let real = |name: &str| store.path(name, state).canonicalize().ok();
        let reached: BTreeSet<_> = project
            .entries
            .iter()
            .filter_map(|entry| real(&entry.name))
            .collect();
        for name in store.names(state) {
            match project.is_orphan(&name)
                && real(&name).is_none_or(|path| !reached.contains(&path))
            {
                true => unused.push(Unused {
                    path: store.path(&name, state),
                    shown: store.shown(&name, state),
                    why: "it has no case",
                }),
                false => goldens.extend(store.read(&name, state)?.and_then(|body| body.golden)),
            }
        }
    }
    let mut reviews = ledger.review_ids();
    for name in store.names_ending_in(CHAIN_SUFFIX) {
        let chain = ledger.chain(&name)?;
        goldens.extend(chain.signed.and_then(|body| body.golden));
        for id in &chain.reviews {
            reviews.remove(id);
        }
    }
    let stored = store.goldens.hashes().into_iter();
    unused.extend(
        stored
            .filter(|hash| !goldens.contains(hash))
            .map(|hash| Unused {
                path: store.goldens.path(hash),
                shown: store.goldens.shown(hash),
                why: "no snapshot uses it",
            }),
    );
    unused.extend(
        reviews
            .into_iter()
            .flat_map(review_files)
            .map(|file| Unused {
                path: store.folder().join(&file),
                shown: ledger::shown(&file),
                why: "no case's approvals name it",
            }),
    );
    unused.extend(
        store
            .names_ending_in(".tmp")
            .iter()
            .filter_map(|name| abandoned(store, name)),
    );
    Ok(unused)
}

/// What a write that was killed left behind. A newer one may belong to a run that is going on.
fn abandoned(store: &Store, name: &str) -> Option<Unused> {
    let file = format!("{name}.tmp");
    let path = store.folder().join(&file);
    let is_ours = path.file_name()?.to_str()?.starts_with(".goldpath-");
    let age = path.metadata().ok()?.modified().ok()?.elapsed().ok()?;
    (is_ours && age > LONGEST_WRITE).then(|| Unused {
        path,
        shown: ledger::shown(&file),
        why: "left by an interrupted write",
    })
}
