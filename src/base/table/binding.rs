//! Which column holds which field.

use super::header::{alike, split_unit};
use super::layout::{Place, is_enclosing};
use super::{Bound, NameList, Table};
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, shortened};

/// Where a name is looked for, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    Mapped,
    Headers,
    /// `pose.position.x` is also `position.x` and `x`.
    Endings,
}

impl Table<'_> {
    fn find_among(&self, among: Among, name: &str) -> Result<Option<Bound>> {
        let header = |index: usize| self.names[index].as_str();
        let mut found = Vec::new();
        for Place { field, index } in &self.mapped {
            if alike(field, name) {
                let unit = split_unit(header(*index)).map(|it| it.1);
                return Ok(Some(Bound {
                    index: *index,
                    unit,
                }));
            }
        }
        let is_it = |text: &str| {
            let mut endings = text.match_indices('.').map(|(dot, _)| &text[dot..]);
            let by_ending = among == Among::Endings && !is_enclosing(text);
            is_enclosing(text) == is_enclosing(name)
                && (alike(text, name) || (by_ending && endings.any(|it| alike(it, name))))
        };
        // A column that `columns` gives to one field is no longer there for another.
        let is_free = |index: &usize| !self.mapped.iter().any(|it| it.index == *index);
        for index in
            (0..self.cells.columns.len()).filter(|it| among != Among::Mapped && is_free(it))
        {
            if is_it(header(index)) {
                found.push(Bound::plain(index));
            } else if let Some((_, unit)) = split_unit(header(index)).filter(|it| is_it(&it.0)) {
                found.push(Bound {
                    index,
                    unit: Some(unit),
                });
            }
        }
        if found.iter().any(|&it| self.name(it) == name) {
            found.retain(|&it| self.name(it) == name);
        }
        // `x (m/s2)` beside `x (m)` is that one's acceleration.
        if found.len() > 1 {
            found.retain(|it| !it.unit.is_some_and(|it| it.dimension.is_beyond_speed()));
        }
        if let [first, second, ..] = found[..] {
            let (first, second) = (self.name(first), self.name(second));
            let message = format!("columns `{first}` and `{second}` could both be `{name}`");
            let help = format!("say which with `columns: {{{name}: …}}`; `0` is the first column");
            return Err(Problem::new(message).help(help).in_file(self.file));
        }
        Ok(found.pop())
    }

    /// The column with the first of these names that there is.
    pub fn find(&self, names: &[&str]) -> Result<Option<Bound>> {
        let spellings: Vec<_> = names.iter().map(|name| vec![name.to_string()]).collect();
        Ok(self.find_all(&spellings)?.and_then(|mut found| found.pop()))
    }

    /// [`Self::find`], for a column that must be there.
    pub fn require(&self, names: &[&str]) -> Result<Bound> {
        let missing = || self.missing(names.first().copied().unwrap_or_default());
        self.find(names)?.ok_or_else(missing)
    }

    /// The columns of the first spelling that is there in full, such as `x, y, z` or else
    /// `position[0], position[1], position[2]`.
    pub fn find_all(&self, spellings: &[Vec<String>]) -> Result<Option<Vec<Bound>>> {
        let in_full = |among, spelling: &[String]| -> Result<Option<Vec<Bound>>> {
            spelling
                .iter()
                .map(|name| self.find_among(among, name))
                .collect()
        };
        let mut ambiguity = None;
        for among in [Among::Mapped, Among::Headers, Among::Endings] {
            for spelling in spellings {
                match in_full(among, spelling) {
                    Ok(None) => {}
                    // `x` may end both `position.x` and `normal.x`, which a later spelling settles.
                    Err(problem) if among == Among::Endings => ambiguity = Some(problem),
                    settled => return settled,
                }
            }
        }
        ambiguity.map_or(Ok(None), Err)
    }

    /// The columns of a vector: by `names`, or as members of one of `groups`, by the last letter of
    /// each name or by place. Having only some of `names` is a problem.
    pub fn find_vector(&self, names: &[&str], groups: &[&str]) -> Result<Option<Vec<Bound>>> {
        let mut spellings = vec![names.iter().map(|name| name.to_string()).collect()];
        for group in groups {
            let member = |name: &&str| format!("{group}.{}", name.chars().last().unwrap_or('_'));
            spellings.push(names.iter().map(member).collect());
            if self
                .find(&[&format!("{group}[{}]", names.len())])?
                .is_none()
            {
                spellings.push(
                    (0..names.len())
                        .map(|it| format!("{group}[{it}]"))
                        .collect(),
                );
            }
        }
        if let Some(found) = self.find_all(&spellings)? {
            return Ok(Some(found));
        }
        let has = |name| matches!(self.find_among(Among::Headers, name), Ok(Some(_)));
        match names.iter().find(|name| !has(name)) {
            Some(name) if names.iter().any(|name| has(name)) => Err(self.missing(name)),
            _ => Ok(None),
        }
    }

    pub fn name_lists(&self) -> &[NameList] {
        &self.cells.name_lists
    }

    /// Whether `columns` gives `field` a column.
    pub fn maps(&self, field: &str) -> bool {
        self.mapped.iter().any(|it| alike(&it.field, field))
    }

    /// This table, with only those fields of `columns` that `keep` accepts.
    pub fn with_mappings(&self, keep: impl Fn(&str) -> bool) -> Self {
        let mut table = self.clone();
        table.mapped.retain(|it| keep(&it.field));
        table
    }

    /// This table, with other names for `columns`. They keep their units.
    pub fn renamed(mut self, columns: &[Bound], names: &[String]) -> Self {
        for (&Bound { index, unit }, name) in columns.iter().zip(names) {
            self.names[index] = match unit {
                Some(unit) => format!("{name} ({})", unit.symbol),
                None => name.clone(),
            };
            for mapping in self
                .layout
                .mappings()
                .iter()
                .filter(|it| it.column == *name)
            {
                let field = mapping.field.clone();
                self.mapped.push(Place { field, index });
            }
        }
        self
    }

    /// The key with one of these names that stands beside the rows, and is no column.
    pub fn beside(&self, names: &[&str]) -> Option<&str> {
        let mut keys = self.cells.unpaired.iter().chain(&self.cells.singles);
        let key = keys.find(|key| names.iter().any(|name| alike(name, key)));
        key.map(String::as_str)
    }

    /// Refuses a list with one of these names that stands beside the rows, and is no column.
    pub fn refuse_unpaired(&self, names: &[&str]) -> Result<()> {
        let is_wanted = |key: &&String| names.iter().any(|name| alike(name, key));
        let Some(key) = self.cells.unpaired.iter().find(is_wanted) else {
            return Ok(());
        };
        let message = format!("`{key}` does not have one value for each row");
        let help = format!("give it {}", counted(self.rows(), "value"));
        Err(Problem::new(message).help(help).in_file(self.file))
    }

    pub fn missing(&self, field: &str) -> Problem {
        let problem = if self.is_named() {
            let names: Vec<_> = self.columns().map(|column| self.name(column)).collect();
            Problem::new(format!("has no column `{field}`"))
                .note(format!(
                    "its columns: {}",
                    shortened(&names.join(", "), 300)
                ))
                .help(format!(
                    "say which it is, as in `columns: {{{field}: NAME}}`"
                ))
        } else {
            let found = counted(self.width(), "column");
            Problem::new(format!(
                "has {found} and no header, so it is unclear which is `{field}`"
            ))
            .help(format!(
                "add a header, or name them in order: `columns: [{field}, …]`"
            ))
        };
        problem.in_file(self.file)
    }
}
