//! The commands that are changed, added, gone or moved, over a whole job.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use nalgebra::Point3;

use super::trace::{Position, Said};
use super::worst::Worst;
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::compare::rules::Mode;
use crate::toolpath::compare::state::is_set_for_each_bead;
use crate::toolpath::step::{CommandRole, Setting};

/// So many may wait to be found in another layer. Beyond that they are added or gone.
const MAX_WAITING: usize = 20_000;
/// Further names are counted under the last.
const MAX_GROUPS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Changed,
    Gone,
    Added,
    Moved,
}

/// One use of a command.
#[derive(Debug, Clone)]
pub struct Use {
    pub said: Arc<Said>,
    pub at: Point3<f64>,
    /// In both jobs. In the other one, it is the place that matches.
    pub places: [Place; 2],
    pub position: Position,
}

#[derive(Debug, Clone)]
pub struct CommandChange {
    pub said: [Option<Arc<Said>>; 2],
    pub places: [Place; 2],
    /// Where the tool stands at each.
    pub at: [Point3<f64>; 2],
}

/// All that befell the commands of one name in one way.
#[derive(Default)]
pub struct Group {
    pub count: usize,
    pub worst: Worst<CommandChange>,
}

#[derive(Default)]
pub struct CommandChanges {
    groups: BTreeMap<(String, Fate), Group>,
    waiting: [Vec<Use>; 2],
    /// By their numbers in the second job.
    pub layers: BTreeSet<u32>,
}

impl CommandChanges {
    /// One use in each job, or in only one.
    pub fn add(&mut self, uses: [Option<&Use>; 2]) {
        let (fate, size, [a, b]) = match uses {
            [Some(a), Some(b)] if a.said.text == b.said.text => {
                (Fate::Moved, (a.at - b.at).norm(), [a, b])
            }
            [Some(a), Some(b)] => (Fate::Changed, unlikeness(&a.said, &b.said), [a, b]),
            [Some(a), None] => (Fate::Gone, 0.0, [a, a]),
            [None, Some(b)] => (Fate::Added, 0.0, [b, b]),
            [None, None] => return,
        };
        let places = [a.places[0], b.places[1]];
        // Another layer is farther than any place in the same one.
        let size = match fate {
            Fate::Moved => {
                size.atan() + a.position.pairs_before.abs_diff(b.position.pairs_before) as f64 * 2.0
            }
            _ => size,
        };
        self.layers.insert(places[1].layer);
        let group = self.group((b.said.command.name.clone(), fate));
        group.count += 1;
        group.worst.offer(size, || CommandChange {
            said: uses.map(|it| it.map(|it| it.said.clone())),
            places,
            at: [a.at, b.at],
        });
    }

    /// One that the other job lacks in this layer, and may have in another.
    pub fn add_unmatched(&mut self, side: usize, unmatched: Use) {
        self.waiting[side].push(unmatched);
    }

    fn group(&mut self, mut key: (String, Fate)) -> &mut Group {
        if self.groups.len() >= MAX_GROUPS && !self.groups.contains_key(&key) {
            key.0 = "…".to_owned();
        }
        self.groups.entry(key).or_default()
    }

    pub fn merge(&mut self, later: Self) {
        for (key, other) in later.groups {
            let group = self.group(key);
            group.count += other.count;
            group.worst.merge(other.worst);
        }
        self.layers.extend(later.layers);
        for (own, others) in self.waiting.iter_mut().zip(later.waiting) {
            own.extend(others);
        }
        if self.waiting.iter().any(|uses| uses.len() > MAX_WAITING) {
            self.settle();
        }
    }

    /// Those that wait have moved if the other job has them too.
    pub fn settle(&mut self) {
        let [before, after] = std::mem::take(&mut self.waiting);
        let mut by_text = HashMap::<&str, VecDeque<usize>>::new();
        for (index, it) in after.iter().enumerate() {
            by_text.entry(&it.said.text).or_default().push_back(index);
        }
        let mut is_added = vec![true; after.len()];
        for a in &before {
            let index = by_text.get_mut(&*a.said.text).and_then(VecDeque::pop_front);
            let b = index.map(|index| &after[index]);
            index.inspect(|index| is_added[*index] = false);
            // It stays at its place in the sequence when a layer is put in or left out there.
            let is_carried = b.is_some_and(|b| {
                let (a, b) = (a.position, b.position);
                let (early, late) = if a.pairs_before <= b.pairs_before {
                    (a, b)
                } else {
                    (b, a)
                };
                match late.pairs_before - early.pairs_before {
                    0 => a.is_by_lone_run || b.is_by_lone_run,
                    1 => late.is_by_lone_run && early.pairs_before == 0,
                    _ => false,
                }
            });
            if !is_carried {
                self.add([Some(a), b]);
            }
        }
        for (b, _) in after.iter().zip(is_added).filter(|it| it.1) {
            self.add([None, Some(b)]);
        }
    }

    pub fn count(&self) -> usize {
        self.groups.values().map(|group| group.count).sum()
    }

    /// Whether they are sure to show what a mode has against the commands. Where order does not
    /// count, many of them may only follow from it.
    pub fn tells_all(&self, mode: Mode) -> bool {
        !self.groups.is_empty() && (mode.keeps_order() || self.groups.len() <= 2)
    }

    /// The worst of each group, with its fate and how many there are. The gravest come first.
    pub fn gravest(&self) -> Vec<(Fate, usize, &CommandChange)> {
        let groups = self.groups.iter();
        let groups = groups
            .filter_map(|((_, fate), group)| Some((*fate, group.count, group.worst.sized()?)));
        let mut all: Vec<_> = groups.collect();
        all.sort_by(|a, b| {
            let rank = |it: &(Fate, usize, (f64, &CommandChange))| {
                (it.2.1.harmlessness(), it.0 == Fate::Moved, it.0)
            };
            rank(a).cmp(&rank(b)).then(b.2.0.total_cmp(&a.2.0))
        });
        all.into_iter()
            .map(|(fate, count, (_, change))| (fate, count, change))
            .collect()
    }
}

impl CommandChange {
    /// The later, where there are two.
    pub fn subject(&self) -> Option<&Said> {
        self.said.iter().flatten().next_back().map(|it| &**it)
    }

    fn harmlessness(&self) -> u8 {
        let Some(Said { command, .. }) = self.subject() else {
            return u8::MAX;
        };
        match command.role {
            CommandRole::Unmodelled | CommandRole::Geometry => 0,
            CommandRole::Hindrance | CommandRole::Unknown => 1,
            _ if command
                .sets
                .iter()
                .filter_map(Setting::key)
                .any(is_set_for_each_bead) =>
            {
                3
            }
            CommandRole::Process => 2,
            _ => 4,
        }
    }
}

/// The largest change of an argument, as a part of its larger value. Other than a number, it is 1.
fn unlikeness(a: &Said, b: &Said) -> f64 {
    let [a, b] = [a, b].map(|it| it.command.arguments.split_whitespace().collect::<Vec<_>>());
    let pairs = a.iter().zip(&b).filter(|(a, b)| a != b).map(|(a, b)| {
        let value = |word: &str| {
            word.trim_start_matches(|c: char| c.is_alphabetic() || "_=".contains(c))
                .parse::<f64>()
        };
        match (value(a), value(b)) {
            (Ok(a), Ok(b)) if a != b => (a - b).abs() / a.abs().max(b.abs()),
            _ => 1.0,
        }
    });
    pairs.fold(f64::from(a.len() != b.len()), f64::max)
}
