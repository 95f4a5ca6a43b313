//! Tables, as an assembly's findings spell them.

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
