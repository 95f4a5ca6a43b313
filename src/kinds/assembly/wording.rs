//! Tables, amounts and lists, as an assembly's findings spell them.

use crate::base::text::{first_of, fixed, number};
use crate::findings::Table;

/// Keeps a bounded number of rows, and says so.
pub fn table(title: &str, columns: &[&str], mut rows: Vec<Vec<String>>) -> Table {
    const MAX_ROWS: usize = 100;
    let title = match rows.len() {
        ..=MAX_ROWS => title.to_owned(),
        all => format!("{title} (the first {MAX_ROWS} of {all})"),
    };
    rows.truncate(MAX_ROWS);
    Table {
        title,
        columns: columns.iter().map(|&it| it.to_owned()).collect(),
        rows,
    }
}

/// Six decimals show 10.000085 mm against 10 mm; rounding noise shows as 0.
pub fn amount(value: f64, unit: &str) -> String {
    let text = match value.abs() {
        1e-9..1e-4 => number(value),
        _ => fixed(value, 6),
    };
    format!("{text} {unit}").trim_end().to_owned()
}

pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    first_of(names, 12)
}
