//! What a branch has approved: its snapshots against those of the merge base. No command of a case
//! runs, and all that is said of an output is worked out from the goldens.

mod account;
mod earlier;
mod pairing;

use std::sync::Mutex;

use self::account::Account;
use self::earlier::Earlier;
use self::pairing::{Pair, Snapshots, pairs};
use super::outcome::{Outcome, Run};
use super::project::Project;
use super::selection::Item;
use crate::base::parallel;
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::snapshot::store::State;

pub struct Branch {
    /// As the user gave it.
    pub base: String,
    pub merge_base: String,
    /// With an outcome for each approval that differs.
    pub run: Run,
    pub unchanged: usize,
    /// The list of signers is not that of the merge base.
    pub has_other_signers: bool,
}

impl Branch {
    /// `filters` are as for a run. `sift` sees each outcome as soon as it is there.
    pub fn since(
        project: &Project,
        base: &str,
        filters: &[String],
        draw: Draw,
        sift: impl FnMut(&mut Outcome) + Send,
    ) -> Result<Self> {
        let unreadable = |it: Problem| it.context(format!("cannot read the base `{base}`"));
        let earlier = Earlier::read(project, base).map_err(unreadable)?;
        let (old, new) = (earlier.snapshots().map_err(unreadable)?, approved(project));
        let mut pairs = selected(project, pairs([&old, &new]), filters)?;
        let count = pairs.len();
        pairs.retain(|&[from, to]| {
            from != to || to.is_some_and(|name| new[name].is_err() || old[name] != new[name])
        });
        let (mut outcomes, sift) = (vec![Outcome::default(); pairs.len()], Mutex::new(sift));
        parallel::fill(&mut outcomes, 1, |index| {
            let [from, to] = pairs[index];
            let account = Account {
                project,
                earlier: &earlier,
                draw,
            };
            let mut outcome =
                account.of(from.map(|it| (it, &old[it])), to.map(|it| (it, &new[it])));
            if let Ok(mut sift) = sift.lock() {
                sift(&mut outcome);
            }
            outcome
        });
        Ok(Self {
            base: base.to_owned(),
            has_other_signers: earlier.had_other_signers().map_err(unreadable)?,
            merge_base: earlier.commit,
            unchanged: count - outcomes.len(),
            run: Run {
                outcomes,
                ..Run::default()
            },
        })
    }
}

fn approved(project: &Project) -> Snapshots {
    let read = |name: String| {
        let body = project.store.read(&name, State::Approved).transpose()?;
        Some((name, body))
    };
    let names = project.store.names(State::Approved);
    names.into_iter().filter_map(read).collect()
}

fn selected<'a>(
    project: &Project,
    mut pairs: Vec<Pair<'a>>,
    filters: &[String],
) -> Result<Vec<Pair<'a>>> {
    let item = |name: &str| Item::named(project, name);
    let matches =
        |pair: &Pair, filter: &str| pair.iter().flatten().any(|name| item(name).matches(filter));
    if let Some(filter) = filters
        .iter()
        .find(|it| !pairs.iter().any(|pair| matches(pair, it)))
    {
        return Err(Problem::new(format!(
            "no approved case matches `{filter}`, here or in the base"
        )));
    }
    pairs.retain(|pair| filters.is_empty() || filters.iter().any(|it| matches(pair, it)));
    Ok(pairs)
}
