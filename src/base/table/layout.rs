//! Where a table's rows are, and what its columns mean.

use super::cells::Cells;
use super::header::{alike, split_unit};
use crate::base::problem::{Problem, Result};
use crate::base::units::Units;

/// What a case says about a table.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// Where the rows are in a JSON document: `data.trajectory`, `segments[].points`.
    pub at: Option<String>,
    pub columns: Columns,
    /// The table's own `units`. A unit in a header must agree with them.
    pub units: Units,
    /// The `units` around it, for columns that have none by either means.
    pub outer_units: Units,
}

#[derive(Debug, Clone, Default)]
pub enum Columns {
    #[default]
    AsWritten,
    /// A name for each column in turn, in place of any header.
    Listed(Vec<String>),
    Mapped(Vec<Mapping>),
}

#[derive(Debug, Clone)]
pub struct Mapping {
    pub field: String,
    /// The column, or group of columns, that holds it. `[0]` is the first.
    pub column: String,
}

/// What a [`Mapping`] comes to in one table.
#[derive(Debug)]
pub(super) struct Place {
    pub field: String,
    pub index: usize,
}

impl Layout {
    /// Refuses a key of `columns` that is none of the `fields` that will be looked for.
    pub fn expect_fields<S: AsRef<str>>(&self, fields: &[S]) -> Result<()> {
        let Columns::Mapped(mappings) = &self.columns else {
            return Ok(());
        };
        let is_known = |name: &str| fields.iter().any(|field| alike(field.as_ref(), name));
        match mappings.iter().find(|it| !is_known(&it.field)) {
            Some(it) => Err(Problem::unknown("field", &it.field, fields).context("`columns`")),
            None => Ok(()),
        }
    }
}

pub(super) fn places(cells: &Cells, columns: &Columns) -> Result<Vec<Place>> {
    let Columns::Mapped(mappings) = columns else {
        return Ok(Vec::new());
    };
    let names = || cells.columns.iter().map(|column| column.name.as_str());
    let mut mapped = Vec::new();
    for Mapping { field, column } in mappings {
        let place = || {
            let index = column.strip_prefix('[')?.strip_suffix(']')?.parse().ok();
            index.filter(|&index| index < cells.width)
        };
        let stem = |name| split_unit(name).is_some_and(|it| alike(&it.0, column));
        let exact = names().position(|name| name == column).or_else(place);
        let index = exact.or_else(|| names().position(|name| alike(name, column) || stem(name)));
        if let Some(index) = index {
            mapped.push(Place {
                field: field.clone(),
                index,
            });
            continue;
        }
        let members = names().zip(0..).filter_map(|(name, index)| {
            let member = name.strip_prefix(column.as_str())?;
            member.starts_with(['[', '.']).then(|| Place {
                field: format!("{field}{member}"),
                index,
            })
        });
        let before = mapped.len();
        mapped.extend(members);
        if mapped.len() == before {
            return Err(Problem::unknown("column", column, names()).context("`columns`"));
        }
    }
    Ok(mapped)
}
