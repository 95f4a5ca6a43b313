//! Which cases a run is about.

use std::str::FromStr;

use super::approval::Approvals;
use super::project::{CASES, Entry, Project};
use crate::base::problem::{Problem, Result};
use crate::snapshot::hash::Hash;
use crate::snapshot::signing::signers;
use crate::snapshot::store::{State, Store};

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Parts of names, patterns with `*`, or paths of case files. One must match.
    pub filters: Vec<String>,
    /// One must be on the case.
    pub tags: Vec<String>,
    pub shard: Option<Shard>,
}

/// Part `index` (from 1) of `count`. A case's part depends on its name alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| Some((index.parse().ok()?, count.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N with K from 1 to N, as in 2/4"),
        }
    }
}

impl Shard {
    fn holds(self, name: &str) -> bool {
        let Hash(bytes) = Hash::of_bytes(name.as_bytes());
        u64::from_be_bytes(std::array::from_fn(|index| bytes[index])) % self.count == self.index - 1
    }
}

/// One thing to reach a verdict on.
#[derive(Clone)]
pub enum Item<'a> {
    Case(&'a Entry),
    /// A name that was approved and has no case.
    Orphan(String),
    /// The list of signers, with the reason why it must not be merged.
    Signers(Problem),
}

impl<'a> Item<'a> {
    pub fn named(project: &'a Project, name: &str) -> Self {
        let entry = project.entry(name);
        entry.map_or_else(|| Self::Orphan(name.to_owned()), Self::Case)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Case(entry) => &entry.name,
            Self::Orphan(name) => name,
            Self::Signers(_) => signers::FILE,
        }
    }

    pub(super) fn matches(&self, filter: &str) -> bool {
        let path = filter.replace('\\', "/");
        let path = path.trim_start_matches("./");
        let name = self.name();
        let filter = path
            .strip_prefix(CASES)
            .and_then(|rest| rest.strip_prefix('/'));
        let filter = filter.filter(|_| !name.contains(path)).unwrap_or(path);
        matches!(self, Self::Case(entry) if entry.document.file == path)
            || matches!(self, Self::Orphan(_) if may_have_come_from(name, path))
            || name.contains(filter)
            || glob::Pattern::new(filter).is_ok_and(|pattern| pattern.matches(name))
    }

    /// The tags of a case or an orphan that cannot be read are unknown, so it might have any.
    fn may_have(&self, tag: &str, store: &Store) -> bool {
        let had_it = || {
            let body = store.read(self.name(), State::Approved);
            body.map(|body| {
                body.is_some_and(|it| it.settings.iter().any(|line| pins_tag(line, tag)))
            })
        };
        match self {
            // Until that is approved, a case does not get out of a run by losing the tag.
            Self::Case(Entry { case: Ok(case), .. }) => {
                case.tags.iter().any(|own| own == tag) || had_it() == Ok(true)
            }
            Self::Case(_) | Self::Signers(_) => true,
            Self::Orphan(_) => had_it().unwrap_or(true),
        }
    }

    fn may_have_lost(&self, tag: &str, approvals: Option<&Approvals>) -> bool {
        approvals.is_some_and(|approvals| match self {
            Self::Case(Entry {
                name,
                case: Ok(case),
                ..
            }) => approvals.may_have_lost(name, case, tag),
            _ => true,
        })
    }
}

/// Whether this line of a snapshot's settings gives the case `tag`, bare or in quotes.
fn pins_tag(line: &str, tag: &str) -> bool {
    line.strip_prefix("tags: ").is_some_and(|tags| {
        let mut bare = tags.trim_matches(['[', ']']).split(", ");
        bare.any(|own| own == tag) || tags.contains(&serde_json::Value::from(tag).to_string())
    })
}

/// Whether the case file at `path` would give `name`, as itself or as a cell of its matrix.
fn may_have_come_from(name: &str, path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    format!("{CASES}/{name}/").starts_with(&format!("{stem}/"))
}

impl Selection {
    /// The selected cases and orphans, in order. A filter or tag that matches nothing is an error,
    /// even beside one that does; an empty shard is not. An unsigned change to the signers is
    /// part of every selection.
    pub fn apply<'a>(
        &self,
        project: &'a Project,
        approvals: Option<&Approvals>,
    ) -> Result<Vec<Item<'a>>> {
        let orphans =
            approvals.map_or_else(|| project.orphans(State::Approved), |all| all.gone(project));
        let orphans = orphans.into_iter().map(Item::Orphan);
        let mut items: Vec<_> = project
            .entries
            .iter()
            .map(Item::Case)
            .chain(orphans)
            .collect();
        if items.is_empty() {
            return Err(Problem::new(format!("there are no cases in {CASES}/"))
                .help("add one with `goldpath new KIND NAME`"));
        }
        let unmatched = |filter: &&String| !items.iter().any(|item| item.matches(filter));
        if let Some(filter) = self.filters.iter().find(unmatched) {
            let nearest = Problem::unknown("case", filter, items.iter().map(Item::name));
            let problem = Problem::new(format!("no case matches `{filter}`"));
            return Err(nearest.help.iter().fold(problem, Problem::help));
        }
        let unused = |tag: &&String| !items.iter().any(|item| item.may_have(tag, &project.store));
        if let Some(tag) = self.tags.iter().find(unused) {
            let cases = project.entries.iter().flat_map(|entry| &entry.case);
            let known: std::collections::BTreeSet<_> = cases.flat_map(|case| &case.tags).collect();
            return Err(Problem::unknown("tag", tag, known));
        }
        items.retain(|item| {
            (self.filters.is_empty() || self.filters.iter().any(|filter| item.matches(filter)))
                && (self.tags.is_empty()
                    || self.tags.iter().any(|tag| {
                        item.may_have(tag, &project.store) || item.may_have_lost(tag, approvals)
                    }))
        });
        if items.is_empty() {
            return Err(Problem::new(
                "no case matches both the filters and the tags",
            ));
        }
        items.retain(|item| self.shard.is_none_or(|shard| shard.holds(item.name())));
        items.extend(approvals.and_then(Approvals::list_fault).map(Item::Signers));
        items.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(items)
    }
}
