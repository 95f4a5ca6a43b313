//! What differs between an approved snapshot and a new one, in words.

use std::collections::BTreeSet;
use std::fmt;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, capture_diff_slices_deadline};

use super::fixtures::{Accounts, Version};
use super::outcome::{Change, LineChange, Section};
use crate::base::problem::Problem;
use crate::base::text::first_of;
use crate::findings::Difference;
use crate::snapshot::body::{Body, KnownFailure};

const MAX_NAMED: usize = 3;
/// Past it a diff is still true, only longer.
const MAX_DIFF_TIME: Duration = Duration::from_secs(1);

pub const WITHIN_TOLERANCE: &str = "the golden is replaced by one within the tolerance";

impl Change {
    /// All but the output. `noise` says how far the value of a known failure may move.
    pub fn between(
        old: &Body,
        new: &Body,
        noise: impl Fn(&str) -> f64,
        accounts: &Accounts,
    ) -> Self {
        let mut change = Self::default();
        change.add_lines("setting", &old.settings, &new.settings);
        change.alters_comparison = change.lines.iter().any(|it| is_about_comparison(it));
        change.add_lines("detected", &old.detected, &new.detected);
        change.add_fixtures(old, new, accounts);
        change.add_known_failures(&old.known_failures, &new.known_failures, noise);
        change.gains_golden = old.golden.is_none() && new.golden.is_some();
        match (old.golden, new.golden) {
            (Some(_), None) => change.headlines.push("the golden is dropped".to_owned()),
            (None, Some(_)) => change.headlines.push("a golden is added".to_owned()),
            _ => {}
        }
        change
    }

    pub fn add_output(&mut self, difference: Difference) {
        self.headlines.push(difference.headline.clone());
        if difference.drifts {
            let note = "more differs, which the case lets pass, and goes into the new golden too";
            self.lines.push(format!("  ({note})"));
        }
        self.output = Some(difference);
    }

    /// Two summaries of one golden.
    pub fn add_summary(&mut self, signed: &[String], now: &[String]) {
        let lines = line_changes(Section::Summary, signed, now);
        self.headlines.push(format!(
            "the golden reads otherwise than when it was signed, as it may after an upgrade: {}",
            first_of(lines.iter().map(ToString::to_string), MAX_NAMED)
        ));
        self.add_summary_lines(signed, now);
    }

    /// The same bytes can mean something else under other settings, as in other units.
    pub fn add_rereading(&mut self, approved: &[String], now: &[String]) {
        self.reads_otherwise = approved != now;
        if self.reads_otherwise {
            let headline =
                "the approved golden now reads otherwise, and is compared as it reads now";
            self.headlines.push(headline.to_owned());
            self.add_summary_lines(approved, now);
        }
    }

    pub fn add_summary_lines(&mut self, old: &[String], new: &[String]) {
        for line in line_changes(Section::Summary, old, new) {
            self.lines
                .extend(line.before.map(|text| format!("- {text}")));
            self.lines
                .extend(line.after.map(|text| format!("+ {text}")));
        }
    }

    pub fn keep_golden(&mut self) {
        let note =
            "the output is not the golden byte for byte, but is within the tolerance now set";
        self.lines.push(format!("  ({note}; the golden is kept)"));
    }

    fn add_lines(&mut self, noun: &str, old: &[String], new: &[String]) {
        if old == new {
            return;
        }
        let mut keys = Vec::new();
        for operation in diff(old, new) {
            for line in operation
                .iter_changes(old, new)
                .filter(|line| line.tag() != ChangeTag::Equal)
            {
                let text = line.value();
                self.lines.push(format!("{} {text}", line.tag()));
                let key = key_of(&text).to_owned();
                if !keys.contains(&key) {
                    keys.push(key);
                }
            }
        }
        self.add_headline(noun, &keys);
    }

    fn add_fixtures(&mut self, old: &Body, new: &Body, accounts: &Accounts) {
        let (mut unexplained, mut explained) = (Vec::new(), Vec::new());
        for sides in changed_fixtures(old, new) {
            let mut names = Vec::new();
            for (sign, side) in ['-', '+'].iter().zip(&sides) {
                let Some((path, hash)) = side else { continue };
                self.lines.push(format!("{sign} {path} {hash}"));
                names.push(path.clone());
            }
            names.dedup();
            let account = match sides {
                [Some(old), Some(new)] if old.1 != new.1 => accounts.of(&[old, new]),
                _ => Default::default(),
            };
            let lines = account.lines.iter();
            self.lines.extend(lines.map(|line| format!("  {line}")));
            match account.gist {
                Some(gist) => {
                    explained.push(format!("fixture {} changed: {gist}", names.join(" → ")));
                }
                None => unexplained.extend(names),
            }
        }
        self.add_headline("fixture", &unexplained);
        self.headlines.extend(explained);
    }

    fn add_known_failures(
        &mut self,
        old: &[KnownFailure],
        new: &[KnownFailure],
        noise: impl Fn(&str) -> f64,
    ) {
        let same = |a: &KnownFailure, b: &KnownFailure| a.agrees_with(b, noise(&a.check));
        let unmatched = |these: &[KnownFailure], those: &[KnownFailure]| -> Vec<String> {
            let alone = these
                .iter()
                .filter(|this| !those.iter().any(|that| same(this, that)));
            alone.map(ToString::to_string).collect()
        };
        self.add_lines("known failure", &unmatched(old, new), &unmatched(new, old));
    }

    fn add_headline(&mut self, noun: &str, names: &[String]) {
        let plural = if names.len() > 1 && noun != "detected" {
            "s"
        } else {
            ""
        };
        if !names.is_empty() {
            self.headlines.push(format!(
                "{noun}{plural} {} changed",
                first_of(names, MAX_NAMED)
            ));
        }
    }
}

/// Each as it was and as it is. If just one is gone and one is new, it has taken its place.
fn changed_fixtures(old: &Body, new: &Body) -> Vec<[Option<Version>; 2]> {
    let paths = BTreeSet::from_iter(old.fixtures.keys().chain(new.fixtures.keys()));
    let sides = |path: &String| [old, new].map(|it| Some((path.clone(), *it.fixtures.get(path)?)));
    let mut changed = Vec::from_iter(paths.into_iter().map(sides).filter(|[a, b]| a != b));
    let lacking =
        |side: usize| Vec::from_iter((0..changed.len()).filter(|&it| changed[it][side].is_none()));
    if let ([gone], [added]) = (&lacking(1)[..], &lacking(0)[..]) {
        changed[*gone][1] = changed[*added][1].take();
        changed.remove(*added);
    }
    changed
}

fn diff<T: Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let deadline = Instant::now() + MAX_DIFF_TIME;
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

/// Of a snapshot's `key: value`; else the whole line.
fn key_of(line: &str) -> &str {
    line.split_once(": ").map_or(line, |(key, _)| key)
}

/// Whether a line of settings has a key that says which output counts as the same.
fn is_about_comparison(line: &str) -> bool {
    // A long case has several settings on one line.
    let mut keys = line.split(' ').filter_map(|word| word.strip_suffix(':'));
    keys.any(|key| {
        let mut parts = key
            .split(['.', '[', '{'])
            .take_while(|part| *part != "checks");
        parts.any(|part| ["tolerance", "compare", "ignore"].contains(&part))
    })
}

/// The lines that differ, paired by their keys.
pub fn line_changes(section: Section, old: &[String], new: &[String]) -> Vec<LineChange> {
    let [old_keys, new_keys] = [old, new].map(|it| Vec::from_iter(it.iter().map(|it| key_of(it))));
    let mut changes = Vec::new();
    for (tag, before, after) in diff(&old_keys, &new_keys).iter().map(DiffOp::as_tag_tuple) {
        let (before, after) = (old[before].iter().map(Some), new[after].iter().map(Some));
        let pairs: Vec<_> = match tag {
            DiffTag::Equal => before.zip(after).filter(|(a, b)| a != b).collect(),
            _ => before
                .map(|it| (it, None))
                .chain(after.map(|it| (None, it)))
                .collect(),
        };
        changes.extend(pairs.into_iter().map(|(before, after)| LineChange {
            section,
            before: before.cloned(),
            after: after.cloned(),
        }));
    }
    changes
}

/// `layers: 3 -> 2`.
impl fmt::Display for LineChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [&self.before, &self.after].map(|line| line.as_deref().map(str::trim_start)) {
            [Some(before), Some(after)] => {
                let value = after.split_once(": ").map_or(after, |(_, value)| value);
                write!(f, "{before} -> {value}")
            }
            [Some(before), None] => write!(f, "no longer `{before}`"),
            [None, after] if self.section == Section::Golden => {
                f.write_str(after.unwrap_or_default())
            }
            [None, after] => write!(f, "now also `{}`", after.unwrap_or_default()),
        }
    }
}

pub fn incomparable(problem: &Problem) -> Difference {
    Difference {
        headline: "the output differs, and the approved golden cannot be read as the case now says"
            .to_owned(),
        details: problem
            .to_string()
            .lines()
            .map(|line| format!("  {line}"))
            .collect(),
        ..Difference::default()
    }
}
