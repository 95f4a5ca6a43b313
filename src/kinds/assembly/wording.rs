//! Tables, amounts and lists, as an assembly's findings spell them.

use crate::base::text::{first_of, fixed, number};
use crate::findings::{CellIndex, Table};

pub enum Cell {
    Plain(String),
    Failing(String),
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Plain(text)
    }
}

/// Keeps a bounded number of rows, and says so.
pub fn table(title: &str, columns: &[&str], mut rows: Vec<Vec<impl Into<Cell>>>) -> Table {
    const MAX_ROWS: usize = 100;
    let title = match rows.len() {
        ..=MAX_ROWS => title.to_owned(),
        all => format!("{title} (the first {MAX_ROWS} of {all})"),
    };
    rows.truncate(MAX_ROWS);
    let mut table = Table {
        title,
        columns: columns.iter().map(|&it| it.to_owned()).collect(),
        ..Table::default()
    };
    for (row, cells) in rows.into_iter().enumerate() {
        let text = |(column, cell)| match cell {
            Cell::Plain(text) => text,
            Cell::Failing(text) => {
                table.failing.insert(CellIndex { row, column });
                text + " FAILS"
            }
        };
        let cells = cells.into_iter().map(Into::into).enumerate();
        table.rows.push(cells.map(text).collect());
    }
    table
}

/// Six decimals show 10.000085 mm against 10 mm; rounding noise shows as 0.
pub fn amount(value: f64, unit: &str) -> String {
    const ROUNDING: f64 = 1e-9;
    /// Six decimals would leave a smaller value fewer than three digits.
    const MIN_FIXED: f64 = 1e-4;
    let text = match value.abs() {
        ROUNDING..MIN_FIXED => number(value),
        _ => fixed(value, 6),
    };
    format!("{text} {unit}").trim_end().to_owned()
}

pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MAX_NAMES: usize = 12;
    first_of(names, MAX_NAMES)
}
