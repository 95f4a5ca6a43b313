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
struct Group {
    count: usize,
    /// By each of the two `sizes`.
    worsts: [Worst<(CommandChange, [f64; 2])>; 2],
}

/// What befell the commands of one name.
pub struct Told<'a> {
    pub fate: Fate,
    pub count: usize,
    pub worst: &'a CommandChange,
    /// One that is far worse by the other measure, as `S0` is beside `S300`.
    pub other: Option<&'a CommandChange>,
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
        let (fate, [a, b]) = match uses {
            [Some(a), Some(b)] if a.said.text == b.said.text => (Fate::Moved, [a, b]),
            [Some(a), Some(b)] => (Fate::Changed, [a, b]),
            [Some(a), None] => (Fate::Gone, [a, a]),
            [None, Some(b)] => (Fate::Added, [b, b]),
            [None, None] => return,
        };
        let (places, sizes) = ([a.places[0], b.places[1]], sizes(fate, [a, b]));
        self.layers.insert(places[1].layer);
        let group = self.group((b.said.command.name.clone(), fate));
        group.count += 1;
        let change = || CommandChange {
            said: uses.map(|it| it.map(|it| it.said.clone())),
            places,
            at: [a.at, b.at],
        };
        for (worst, size) in group.worsts.iter_mut().zip(sizes) {
            worst.offer(size, || (change(), sizes));
        }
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
            for (own, other) in group.worsts.iter_mut().zip(other.worsts) {
                own.merge(other);
            }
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

    /// The gravest come first.
    pub fn gravest(&self) -> Vec<Told<'_>> {
        let told = self.groups.iter().filter_map(|(&(_, fate), group)| {
            let [(worst, sizes), other] = [group.worsts[0].get()?, group.worsts[1].get()?];
            let other = (other.1[1] > 2.0 * sizes[1]).then_some(&other.0);
            let count = group.count;
            Some((
                Told {
                    fate,
                    count,
                    worst,
                    other,
                },
                // Changes of different commands compare only in proportion.
                sizes[usize::from(fate == Fate::Changed)],
            ))
        });
        let mut all = Vec::from_iter(told);
        let rank = |it: &Told| (it.worst.harmlessness(), it.fate);
        all.sort_by(|a, b| rank(&a.0).cmp(&rank(&b.0)).then(b.1.total_cmp(&a.1)));
        all.into_iter().map(|it| it.0).collect()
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

/// Two measures, since neither alone finds the worst. For a changed command they are the largest
/// change of an argument, and that as a part of its larger value. For one that is added or gone,
/// how large its arguments are, and how small.
fn sizes(fate: Fate, [a, b]: [&Use; 2]) -> [f64; 2] {
    /// More than any part can be.
    const NO_NUMBER: f64 = 3.0;
    let value = |word: &str| {
        let digits = word.trim_start_matches(|c: char| c.is_alphabetic() || "_=".contains(c));
        digits.parse::<f64>().ok()
    };
    let [before, after] = [a, b].map(|it| it.said.command.arguments.split_whitespace());
    match fate {
        // Another layer is farther than any place in the same one.
        Fate::Moved => {
            let layers = a.position.pairs_before.abs_diff(b.position.pairs_before);
            [(a.at - b.at).norm().atan() + 2.0 * layers as f64; 2]
        }
        Fate::Added | Fate::Gone => {
            let most = before.filter_map(value).map(f64::abs).fold(0.0, f64::max);
            [most, 1.0 / (1.0 + most)]
        }
        Fate::Changed => {
            let is_uneven = before.clone().count() != after.clone().count();
            let pairs = before.zip(after).filter(|(a, b)| a != b);
            let sizes = pairs.map(|(a, b)| match value(a).zip(value(b)) {
                Some((a, b)) if a != b => [(a - b).abs(), (a - b).abs() / a.abs().max(b.abs())],
                _ => [0.0, NO_NUMBER],
            });
            let least = [0.0, NO_NUMBER * f64::from(is_uneven)];
            sizes.fold(least, |a, b| [a[0].max(b[0]), a[1].max(b[1])])
        }
    }
}
