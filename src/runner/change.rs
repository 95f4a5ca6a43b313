//! What differs between an approved snapshot and a new one, in words.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline};

use super::outcome::Change;
use crate::base::problem::Problem;
use crate::base::text::first_of;
use crate::findings::Difference;
use crate::snapshot::body::{Body, KnownFailure};

const NAMED: usize = 3;

impl Change {
    /// All but the output. `noise` says how far the value of a known failure may move.
    pub fn between(old: &Body, new: &Body, noise: impl Fn(&str) -> f64) -> Self {
        let mut change = Self::default();
        change.add_lines("setting", &old.settings, &new.settings);
        change.add_lines("detected", &old.detected, &new.detected);
        change.add_fixtures(old, new);
        change.add_known_failures(&old.known_failures, &new.known_failures, noise);
        match (old.golden, new.golden) {
            (Some(_), None) => change.headlines.push("the golden is dropped".to_owned()),
            (None, Some(_)) => change.headlines.push("a golden is added".to_owned()),
            _ => {}
        }
        change
    }

    pub fn add_output(&mut self, difference: Difference) {
        self.headlines.push(difference.headline.clone());
        self.output = Some(difference);
    }

    fn add_lines(&mut self, noun: &str, old: &[String], new: &[String]) {
        if old == new {
            return;
        }
        let deadline = Instant::now() + Duration::from_secs(1);
        let mut keys = Vec::new();
        for operation in capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline)) {
            for line in operation
                .iter_changes(old, new)
                .filter(|line| line.tag() != ChangeTag::Equal)
            {
                let text = line.value();
                self.lines.push(format!("{} {text}", line.tag()));
                let key = text
                    .split_once(": ")
                    .map_or(&*text, |(key, _)| key)
                    .to_owned();
                if !keys.contains(&key) {
                    keys.push(key);
                }
            }
        }
        self.add_headline(noun, &keys);
    }

    fn add_fixtures(&mut self, old: &Body, new: &Body) {
        let mut changed = Vec::new();
        for path in old
            .fixtures
            .keys()
            .chain(new.fixtures.keys())
            .collect::<BTreeSet<_>>()
        {
            let sides = [('-', old.fixtures.get(path)), ('+', new.fixtures.get(path))];
            if sides[0].1 != sides[1].1 {
                let line = |(sign, hash): &(char, Option<_>)| {
                    hash.map(|hash| format!("{sign} {path} {hash}"))
                };
                self.lines.extend(sides.iter().filter_map(line));
                changed.push(path.clone());
            }
        }
        self.add_headline("fixture", &changed);
    }

    fn add_known_failures(
        &mut self,
        old: &[KnownFailure],
        new: &[KnownFailure],
        noise: impl Fn(&str) -> f64,
    ) {
        let same = |a: &KnownFailure, b: &KnownFailure| {
            let near = match (a.value, b.value) {
                (Some(x), Some(y)) => {
                    x == y
                        || (x - y).abs()
                            <= noise(&a.check) + KnownFailure::ROUNDING * x.abs().min(y.abs())
                }
                (x, y) => x == y,
            };
            near && (&a.check, &a.unit, &a.places) == (&b.check, &b.unit, &b.places)
        };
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
            self.headlines
                .push(format!("{noun}{plural} {} changed", first_of(names, NAMED)));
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
