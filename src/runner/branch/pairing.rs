//! Which snapshot of the branch stands for which of the base.

use std::collections::BTreeMap;

use crate::base::problem::Result;
use crate::snapshot::body::Body;

pub type Snapshots = BTreeMap<String, Result<Body>>;

/// The names in the base and in the branch. At least one is there.
pub type Pair<'a> = [Option<&'a str>; 2];

/// What shows that two snapshots are of one case, the strongest first.
const LIKENESSES: [fn(&Body) -> Option<String>; 3] = [
    |body| Some(body.to_string()),
    |body| Some(body.settings.join("\n")),
    |body| body.golden.map(|hash| hash.hex()),
];

/// Every name of either side once, in the order of the later names.
pub fn pairs([old, new]: [&Snapshots; 2]) -> Vec<Pair<'_>> {
    let only = |these: &Snapshots, name: &&str| !these.contains_key(*name);
    let mut gone = Vec::from_iter(old.keys().map(String::as_str).filter(|it| only(new, it)));
    let (mut added, kept): (Vec<_>, Vec<_>) =
        new.keys().map(String::as_str).partition(|it| only(old, it));
    let mut pairs = Vec::from_iter(kept.into_iter().map(|name| [Some(name); 2]));
    for (rank, likeness) in LIKENESSES.iter().enumerate() {
        let mut alike = BTreeMap::<String, [Vec<&str>; 2]>::new();
        for (side, (names, all)) in [(&gone, old), (&added, new)].into_iter().enumerate() {
            for name in names {
                if let Some(key) = all[*name].as_ref().ok().and_then(likeness) {
                    alike.entry(key).or_default()[side].push(name);
                }
            }
        }
        // Among equal snapshots any pairing says the same. Among others, a guess could mislead.
        let sure = alike
            .into_values()
            .filter(|it| rank == 0 || it.iter().all(|it| it.len() == 1));
        for (from, to) in sure.flat_map(|[from, to]| from.into_iter().zip(to)) {
            gone.retain(|name| *name != from);
            added.retain(|name| *name != to);
            pairs.push([Some(from), Some(to)]);
        }
    }
    pairs.extend(gone.into_iter().map(|name| [Some(name), None]));
    pairs.extend(added.into_iter().map(|name| [None, Some(name)]));
    pairs.sort_by_key(|[from, to]| to.or(*from));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::hash::Hash;

    fn snapshots(all: &[(&str, &str, &str)]) -> Snapshots {
        let body = |settings: &str, output: &str| Body {
            settings: vec![settings.to_owned()],
            golden: Some(Hash::of_bytes(output.as_bytes())),
            ..Body::default()
        };
        all.iter()
            .map(|it| (it.0.to_owned(), Ok(body(it.1, it.2))))
            .collect()
    }

    #[test]
    fn a_rename_is_found_by_the_whole_snapshot_its_settings_or_its_golden_and_never_guessed() {
        let old = snapshots(&[
            ("a", "1", "x"),
            ("b", "2", "y"),
            ("c", "3", "z"),
            ("d", "4", "v"),
            ("kept", "5", "w"),
        ]);
        let new = snapshots(&[
            ("kept", "6", "w"),
            ("p", "1", "x"),
            ("q", "2", "other"),
            ("r", "other", "z"),
            ("s", "7", "v"),
            ("t", "8", "v"),
            ("u", "5", "w"),
        ]);
        let found = pairs([&old, &new])
            .into_iter()
            .map(|it| it.map(|it| it.unwrap_or("")).join(">"));
        assert_eq!(
            Vec::from_iter(found),
            ["d>", "kept>kept", "a>p", "b>q", "c>r", ">s", ">t", ">u"]
        );
    }
}
