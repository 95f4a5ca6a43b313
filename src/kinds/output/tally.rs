//! All that differs between two outputs, counted by its sort, in bounded room.

use std::collections::HashMap;

use super::numbers::Pair;
use super::tolerance::NumberTolerance;

/// How many edits are kept to be shown.
const MAX_EDITS: usize = 8;
const MAX_FIELDS: usize = 1000;
const MAX_REPLACEMENTS: usize = 3;
const MAX_GIST_VALUE_BYTES: usize = 120;

/// What became of a line, a row, or a node of JSON. At least one side is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Edit {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub is_move: bool,
}

impl Edit {
    pub fn replaced(old: usize, new: usize) -> Self {
        Self {
            old: Some(old),
            new: Some(new),
            is_move: false,
        }
    }

    pub fn moved(old: usize, new: usize) -> Self {
        Self {
            is_move: true,
            ..Self::replaced(old, new)
        }
    }

    pub fn added(new: usize) -> Self {
        Self {
            new: Some(new),
            ..Self::default()
        }
    }

    pub fn lost(old: usize) -> Self {
        Self {
            old: Some(old),
            ..Self::default()
        }
    }
}

/// The largest of one sort, and the first of those that are as large.
#[derive(Debug, Clone, Default)]
pub struct Worst {
    pub count: usize,
    pub size: f64,
    pub edit: Edit,
    pub column: Option<usize>,
    /// What it was and what it is, where the edit has more in it than that.
    pub values: [String; 2],
}

impl Worst {
    fn add(&mut self, size: f64, edit: Edit, column: Option<usize>, values: [&str; 2]) {
        if self.count == 0 || size > self.size {
            (self.size, self.edit, self.column) = (size, edit, column);
            for (kept, value) in self.values.iter_mut().zip(values) {
                value.clone_into(kept);
            }
        }
        self.count += 1;
    }
}

/// Items that are added, lost or moved. The size of a run of neighbours is the values in it.
#[derive(Debug, Default)]
pub struct Runs {
    pub items: usize,
    pub values: usize,
    pub runs: usize,
    pub largest: Worst,
    /// The last run's first edit, its values, and the entry that would go on with it.
    open: Option<(Edit, usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub absolute: Worst,
    /// As a share of the approved number, and so not of those that were zero.
    pub relative: Worst,
    pub from_zero: usize,
    /// The numbers of each column, or of each JSON path less its indices.
    pub fields: HashMap<u64, Worst>,
    pub has_more_fields: bool,
    pub text: Worst,
    /// Such as a number that is now `null`.
    pub types: Worst,
    pub added: Runs,
    pub lost: Runs,
    pub moved: Runs,
    /// How the columns of CSV differ, in words.
    pub columns: Vec<String>,
    /// The first few.
    pub edits: Vec<Edit>,
    pub edit_count: usize,
    last: Option<Edit>,
}

impl Tally {
    /// Whether it is beyond the tolerance, and so counts.
    pub fn number(
        &mut self,
        pair: Pair,
        tolerance: NumberTolerance,
        (edit, column): (Edit, Option<usize>),
        field: Option<u64>,
    ) -> bool {
        let Some(by) = pair.excess(tolerance) else {
            return false;
        };
        // `min` makes what cannot be measured the worst.
        let (by, values) = (by.min(f64::INFINITY), [pair.approved, pair.new]);
        self.absolute.add(by, edit, column, values);
        match pair.approved.parse::<f64>().map(f64::abs) {
            Ok(0.0) | Err(_) => self.from_zero += 1,
            Ok(size) => (self.relative).add((by / size).min(f64::INFINITY), edit, column, values),
        }
        match field {
            Some(it) if self.fields.len() < MAX_FIELDS || self.fields.contains_key(&it) => {
                let worst = self.fields.entry(it).or_default();
                worst.add(by, edit, column, values);
            }
            Some(_) => self.has_more_fields = true,
            None => {}
        }
        self.keep(edit);
        true
    }

    /// Its size is the characters between what both start and end with.
    pub fn text(&mut self, values: [&str; 2], edit: Edit, column: Option<usize>) {
        let [old, new] = values.map(str::chars);
        let start = old
            .clone()
            .zip(new.clone())
            .take_while(|it| it.0 == it.1)
            .count();
        let ends = old.clone().rev().zip(new.clone().rev());
        let end = ends.take_while(|it| it.0 == it.1).count();
        let (old, new) = (old.count(), new.count());
        let size = old.max(new) - old.min(new).min(start + end);
        self.text.add(size as f64, edit, column, values);
        self.keep(edit);
    }

    /// `values` is how many the larger side holds.
    pub fn retyped(&mut self, edit: Edit, values: usize) {
        self.types.add(values as f64, edit, None, ["", ""]);
        self.keep(edit);
    }

    /// An item that is added, lost or moved, which holds `values` and fills `entries`.
    pub fn item(&mut self, edit: Edit, values: usize, entries: usize) {
        let runs = match edit {
            Edit { is_move: true, .. } => &mut self.moved,
            Edit { old: None, .. } => &mut self.added,
            _ => &mut self.lost,
        };
        let start = edit.new.or(edit.old).unwrap_or_default();
        let open = runs.open.filter(|it| it.2 == start);
        let (first, before, _) = open.unwrap_or((edit, 0, 0));
        runs.open = Some((first, before + values, start + entries));
        runs.largest
            .add((before + values) as f64, first, None, ["", ""]);
        runs.items += 1;
        runs.values += values;
        runs.runs += usize::from(open.is_none());
        self.keep(edit);
    }

    /// The worst of each sort, where it is not among the first few.
    pub fn later_worsts(&self) -> Vec<Edit> {
        let runs = [&self.added, &self.lost, &self.moved].map(|it| &it.largest);
        let others = [&self.absolute, &self.relative, &self.types, &self.text];
        let mut edits = Vec::new();
        for Worst { count, edit, .. } in runs.into_iter().chain(others) {
            if *count > 0 && !self.edits.contains(edit) && !edits.contains(edit) {
                edits.push(*edit);
            }
        }
        edits
    }

    fn keep(&mut self, edit: Edit) {
        if self.last.replace(edit) != Some(edit) {
            self.edit_count += 1;
            self.edits
                .extend((self.edits.len() < MAX_EDITS).then_some(edit));
        }
    }
}

/// The replacements that a change is made of, while they are few and short enough to say in full.
pub struct Replacements<T>(Option<Vec<(T, usize)>>);

impl<T: PartialEq> Replacements<T> {
    pub fn new() -> Self {
        Self(Some(Vec::new()))
    }

    /// `None` for one that cannot be said.
    pub fn add(&mut self, replacement: impl FnOnce() -> Option<T>) {
        self.0 = self.0.take().and_then(|mut all| {
            let replacement = replacement()?;
            match all.iter_mut().find(|it| it.0 == replacement) {
                Some(known) => known.1 += 1,
                None => all.push((replacement, 1)),
            }
            (all.len() <= MAX_REPLACEMENTS).then_some(all)
        });
    }

    /// `phrase` gets each with how often it was made.
    pub fn gist(&self, phrase: impl Fn(&T, usize) -> Option<String>) -> Option<String> {
        let phrases = self
            .0
            .as_ref()?
            .iter()
            .map(|(it, count)| phrase(it, *count));
        let mut phrases: Vec<_> = phrases.collect::<Option<_>>()?;
        phrases.sort();
        (!phrases.is_empty()).then(|| phrases.join("; "))
    }
}

/// Whether a gist may hold it. A backtick could make two gists read alike.
pub fn can_say(text: &str) -> bool {
    text.len() <= MAX_GIST_VALUE_BYTES && !text.contains('`')
}
