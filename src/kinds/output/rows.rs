//! What differs between two texts or two tables. Lines are aligned, and then told word by word.

use std::collections::HashMap;

use super::allowance::{Allowance, InEntry};
use super::keys::OutputFormat;
use super::lines::Lines;
use super::numbers::{Pair, amount, is_indented_alike, words};
use super::tally::{Edit, Replacements, Tally, can_say};
use crate::base::align::{Effort, Lists, Side, Sketch, Step, align};
use crate::base::text::{first_of, shortened};

const MAX_NAMED_COLUMNS: usize = 5;
const MAX_NAME_CHARACTERS: usize = 40;

pub struct Rows<'a> {
    sides: [&'a Lines; 2],
    /// For each side. The first decides.
    allowances: &'a [Allowance; 2],
    /// Where the headers differ: the columns that both have, as an index into each.
    shared_columns: Option<Vec<[usize; 2]>>,
}

impl<'a> Rows<'a> {
    pub fn new(old: &'a Lines, new: &'a Lines, allowances: &'a [Allowance; 2]) -> Self {
        Self {
            sides: [old, new],
            allowances,
            shared_columns: shared_columns(old, new),
        }
    }

    /// The verdict.
    pub fn are_same(&self) -> bool {
        let [old, new] = self.sides;
        old.len() == new.len() && (0..new.len()).all(|entry| self.is_same(entry, entry))
    }

    /// With the gist, if there is one.
    pub fn tally(&self) -> (Tally, Option<String>) {
        let (mut tally, mut replacements) = (Tally::default(), Replacements::new());
        tally.columns = self.column_changes();
        let [before, now] = self.sides;
        for step in align(self, &mut Effort::default()).steps() {
            let (edit, replacement) = match step {
                Step::Paired { old, new } if self.same(old, new) => continue,
                Step::Paired { old, new } => {
                    self.pair(old, new, &mut tally);
                    replacements.add(|| Some((before.text(old), Some(now.text(new)))));
                    continue;
                }
                Step::Lost(old) => (Edit::lost(old), Some((before.text(old), None))),
                Step::Added(new) => (Edit::added(new), None),
                Step::Moved { old, new } => (Edit::moved(old, new), None),
            };
            tally.item(edit, 1, 1);
            replacements.add(|| replacement);
        }
        let gist = replacements.gist(|&(old, new), count| self.phrase(old, new, count));
        (tally, gist.filter(|_| self.shared_columns.is_none()))
    }

    /// If the same line stays elsewhere, it matters which was replaced.
    fn phrase(&self, old: &str, new: Option<&str>, count: usize) -> Option<String> {
        let lines = self.sides[0];
        let uses = (0..lines.len()).filter(|&it| lines.text(it) == old).count();
        let which = if count > 1 { "every" } else { "the" };
        let fate = new.map_or("is lost".to_owned(), |new| format!("→ `{new}`"));
        let is_whole =
            uses == count && can_say(old) && new.is_none_or(|it| can_say(it) && it != old);
        is_whole.then(|| format!("{which} {} `{old}` {fate}", lines.format.noun()))
    }

    fn is_same(&self, old: usize, new: usize) -> bool {
        let [before, now] = self.sides;
        before.names(old) == now.names(new) && self.is_alike([before.text(old), now.text(new)], old)
    }

    /// Of the entry `old` or a cell of it, and its partner.
    fn is_alike(&self, texts: [&str; 2], old: usize) -> bool {
        texts[0] == texts[1] || {
            let allowance = self.allowance(Side::Old, old);
            let is_exact = allowance.is_exact();
            // With no tolerance, text is compared as it is spelled.
            !(is_exact && self.sides[0].format == OutputFormat::Text)
                && allowance.lets_pass(texts[0], texts[1], is_exact)
        }
    }

    fn allowance(&self, side: Side, entry: usize) -> InEntry<'a> {
        self.allowances[side as usize].in_entry(self.sides[side as usize], entry)
    }

    /// Of two entries that differ.
    fn pair(&self, old: usize, new: usize, tally: &mut Tally) {
        let ([before, now], edit) = (self.sides, Edit::replaced(old, new));
        let (texts, edits) = ([before.text(old), now.text(new)], tally.edit_count);
        let allowance = &self.allowance(Side::Old, old);
        if now.format == OutputFormat::Text {
            words_of(texts, allowance, (edit, None), tally);
        } else if let Some(cells) = self.cells(Side::Old, old).zip(self.cells(Side::New, new)) {
            for (index, texts) in cells.0.into_iter().zip(cells.1).enumerate() {
                let column = self
                    .shared_columns
                    .as_ref()
                    .map_or(index, |it| it[index][1]);
                match <[&str; 2]>::from(texts) {
                    [old, new] if old == new => {}
                    texts if now.columns[column].holds_names => {
                        tally.text(texts, edit, Some(column));
                    }
                    texts => words_of(texts, allowance, (edit, Some(column)), tally),
                }
            }
            if self.shared_columns.is_some() {
                return;
            }
        } else {
            words_of(texts, allowance, (edit, None), tally);
        }
        // Then it is in the spelling or the spaces.
        if tally.edit_count == edits {
            tally.text(texts, edit, None);
        }
    }

    /// Those of the columns that both have. `None` for a row of another width than the header.
    fn cells(&self, side: Side, entry: usize) -> Option<Vec<&'a str>> {
        let lines = self.sides[side as usize];
        let cells = Some(lines.cells(entry)).filter(|it| it.len() == lines.columns.len())?;
        match &self.shared_columns {
            Some(shared) => Some(shared.iter().map(|it| cells[it[side as usize]]).collect()),
            None => (self.sides[0].columns.len() == self.sides[1].columns.len()).then_some(cells),
        }
    }

    fn column_changes(&self) -> Vec<String> {
        let Some(shared) = &self.shared_columns else {
            return Vec::new();
        };
        let mut changes = Vec::new();
        for (side, fate) in [(1, "added"), (0, "lost")] {
            let mut columns = Vec::from_iter(self.sides[side].columns.iter().map(Some));
            shared.iter().for_each(|it| columns[it[side]] = None);
            let names = columns.into_iter().flatten().flat_map(|it| &it.name);
            let names = names.map(|it| format!("`{}`", shortened(it, MAX_NAME_CHARACTERS)));
            let names = first_of(names, MAX_NAMED_COLUMNS);
            changes.extend((!names.is_empty()).then(|| format!("{names} {fate}")));
        }
        changes.extend((!shared.is_sorted()).then(|| "in another order".to_owned()));
        changes
    }
}

/// A word that changed must not hide the numbers beside it.
fn words_of(texts: [&str; 2], allowance: &InEntry, at: (Edit, Option<usize>), tally: &mut Tally) {
    let [old, new] = texts.map(words);
    let is_alike =
        |(a, b): &(&&str, &&str)| a == b || Pair::of_words(a, b, allowance.letters(a)).is_some();
    let start = match old.len() == new.len() {
        true => old.len(),
        false => old.iter().zip(&new).take_while(is_alike).count(),
    };
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(is_alike).count();
    // Between the ends that are alike, numbers pair off in turn if there are as many.
    let [these, those] = [&old, &new].map(|all| {
        let parts = all[start..all.len() - end]
            .iter()
            .flat_map(|it| it.split(','));
        Vec::from_iter(parts.filter(|it| amount(it).is_some()))
    });
    let between = these
        .iter()
        .zip(&those)
        .filter(|_| these.len() == those.len());
    let mut is_reworded = old.len() != new.len() || !is_indented_alike(texts[0], texts[1]);
    let ends = old[old.len() - end..].iter().zip(&new[new.len() - end..]);
    for (a, b) in old.iter().zip(&new).take(start).chain(between).chain(ends) {
        match (a != b).then(|| Pair::of_words(a, b, allowance.letters(a))) {
            Some(Some(pair)) => {
                tally.number(
                    pair,
                    allowance.of(pair.approved),
                    at,
                    at.1.map(|it| it as u64),
                );
            }
            Some(None) => is_reworded = true,
            None => {}
        }
    }
    if is_reworded {
        tally.text(texts, at.0, at.1);
    }
}

/// `None` if cells pair off by their places: the names are the same or only renamed, or not known.
fn shared_columns(old: &Lines, new: &Lines) -> Option<Vec<[usize; 2]>> {
    fn places(lines: &Lines) -> Option<HashMap<&str, usize>> {
        let named = lines.columns.iter().enumerate();
        let places = named.map(|(place, column)| Some((column.name.as_deref()?, place)));
        (places.collect::<Option<HashMap<_, _>>>()).filter(|it| it.len() == lines.columns.len())
    }
    let (before, now) = (places(old)?, places(new)?);
    let both = now
        .iter()
        .filter_map(|(name, new)| Some([*before.get(name)?, *new]));
    let mut shared = Vec::from_iter(both);
    shared.sort_by_key(|it| it[1]);
    let is_in_place = before.len() == now.len() && shared.iter().all(|[old, new]| old == new);
    (!is_in_place && !shared.is_empty()).then_some(shared)
}

impl Lists for Rows<'_> {
    fn len(&self, side: Side) -> usize {
        self.sides[side as usize].len()
    }

    /// Under other columns, rows that are spelled alike may well differ.
    fn same(&self, old: usize, new: usize) -> bool {
        let Some(shared) = &self.shared_columns else {
            return self.is_same(old, new);
        };
        let Some((before, now)) = self.cells(Side::Old, old).zip(self.cells(Side::New, new)) else {
            return self.is_same(old, new);
        };
        (before.iter().zip(now).zip(shared)).all(|((&was, is), [_, column])| {
            match self.sides[1].columns[*column].holds_names {
                true => was == is,
                false => self.is_alike([was, is], old),
            }
        })
    }

    fn sketch(&self, side: Side, entry: usize) -> Sketch {
        let (lines, mut sketch) = (self.sides[side as usize], Sketch::default());
        let cells = (lines.format == OutputFormat::Csv).then(|| self.cells(side, entry));
        let allowance = self.allowance(side, entry);
        for word in cells.flatten().unwrap_or_else(|| words(lines.text(entry))) {
            match word.parse().ok().or_else(|| amount(word)) {
                Some(value) => {
                    let tolerance = allowance.of(word);
                    sketch.number(value, tolerance.absolute(), tolerance.relative());
                }
                None if word.len() == 1 && !word.starts_with(char::is_alphabetic) => {}
                None => sketch.word(word),
            }
        }
        sketch
    }
}
