//! Rows from CSV, TSV, JSON, JSON Lines and ROS messages, as people and their programs really write them.

mod binding;
mod cells;
mod csv;
mod header;
mod json;
mod layout;
mod records;
mod ros;
mod source;
#[cfg(test)]
mod tests;

use self::cells::Cells;
pub use self::cells::NameList;
pub use self::header::alike;
pub use self::layout::{Columns, ENCLOSING, Layout, Mapping};
use self::layout::{Place, is_enclosing};
use self::source::Content;
pub use self::source::MAX_MIB;

use super::input::Input;
use super::problem::{Problem, Result};
use super::text::{counted, shortened};
use super::units::{Dimension, Unit, Units};

/// Of a cell, in a message.
const MAX_SHOWN_CHARACTERS: usize = 40;

/// A column of a [`Table`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bound {
    index: usize,
    /// As its header gives it.
    unit: Option<Unit>,
}

impl Bound {
    fn plain(index: usize) -> Self {
        Self { index, unit: None }
    }

    /// Whether it is the same column, whatever its unit.
    pub fn is(self, other: Self) -> bool {
        self.index == other.index
    }

    pub fn unit(self) -> Option<Unit> {
        self.unit
    }

    pub fn has_unit(self) -> bool {
        self.unit.is_some()
    }
}

/// At least one row.
#[derive(Debug, Clone)]
pub struct Table<'a> {
    file: &'a str,
    layout: &'a Layout,
    cells: &'a Cells,
    /// Of each of the columns of `cells`.
    names: Vec<String>,
    mapped: Vec<Place>,
    outer_units: Units,
    /// Whether an empty cell reads as NaN, and is no fault.
    has_empty_cells: bool,
}

/// Reads a table and hands it to `take`. Where a JSON document holds several lists and `at` names
/// none, the rows are the only list that `take` accepts.
pub fn read<T>(input: &Input, layout: &Layout, take: impl Fn(&Table) -> Result<T>) -> Result<T> {
    let take = |cells| take(&Table::new(input.name(), layout, &named(cells, layout)?)?);
    let result = source::read(input, layout).and_then(|content| match (content, &layout.at) {
        (Content::Text(text), _) if ros::is_message(&text) => {
            // The lines of the JSON are not those of the file.
            json::read(&ros::as_json(input.name(), &text)?, layout, take)
                .map_err(Problem::without_line)
        }
        (Content::Text(text), _) if json::is_json(&text) => json::read(&text, layout, take),
        (_, Some(_)) => Err(Problem::new("is not JSON, so `at` does not apply to it")),
        (Content::Text(text), None) => {
            let cells = csv::read(&text, layout)?;
            drop(text);
            take(cells)
        }
        (Content::Delimited(cells), None) => take(cells),
    });
    result.map_err(|problem| problem.in_file(input.name()))
}

fn named(mut cells: Cells, layout: &Layout) -> Result<Cells> {
    if cells.rows == 0 {
        return Err(Problem::new("has no rows"));
    }
    if let Columns::Listed(names) = &layout.columns {
        if names.len() != cells.width {
            let (found, listed) = (counted(cells.width, "column"), names.len());
            let message = format!("has {found}, but `columns` lists {listed}");
            let help = "list them all; any name will do for the unused";
            return Err(Problem::new(message).help(help));
        }
        cells.rename(names);
        cells.name_lists.clear();
    }
    Ok(cells)
}

impl<'a> Table<'a> {
    fn new(file: &'a str, layout: &'a Layout, cells: &'a Cells) -> Result<Self> {
        Ok(Self {
            file,
            layout,
            cells,
            names: cells.columns.iter().map(|it| it.name.clone()).collect(),
            mapped: layout::places(cells, layout.mappings())?,
            outer_units: layout.outer_units,
            has_empty_cells: false,
        })
    }

    /// This table, in which an empty cell reads as NaN.
    pub fn with_empty_cells(&self) -> Self {
        Self {
            has_empty_cells: true,
            ..self.clone()
        }
    }

    /// This table, with other units for the columns that have none of their own.
    pub fn with_outer_units(&self, outer_units: Units) -> Self {
        Self {
            outer_units,
            ..self.clone()
        }
    }

    /// The first row of each list of a JSON document that holds rows.
    pub fn list_starts(&self) -> &[usize] {
        &self.cells.list_starts
    }

    /// Whether its header or the case gives a column a unit.
    pub fn has_unit(&self, column: Bound, dimension: Dimension) -> bool {
        column.has_unit()
            || self
                .layout
                .units
                .within(self.outer_units)
                .unit_for(dimension)
                .is_some()
    }

    /// As [`Self::flags`] reads one.
    pub fn flag(&self, column: Bound, row: usize) -> Option<bool> {
        self.cells.columns[column.index].flag(row)
    }

    pub fn rows(&self) -> usize {
        self.cells.rows
    }

    /// How many columns a row has.
    pub fn width(&self) -> usize {
        self.cells.width
    }

    /// Whether the columns have names, or only places.
    pub fn is_named(&self) -> bool {
        self.cells.named
    }

    /// Whether nothing but their places tells the columns apart.
    pub fn is_bare(&self) -> bool {
        !self.is_named() && self.mapped.iter().all(|it| it.index >= self.width())
    }

    /// What the case says about the columns.
    pub fn chosen(&self) -> &Columns {
        &self.layout.columns
    }

    /// All of them in order. One with no name is called `[0]`, `[1]` and so on.
    pub fn columns(&self) -> impl Iterator<Item = Bound> + use<> {
        (0..self.width()).map(Bound::plain)
    }

    /// The columns that the rows have from the objects around them.
    pub fn inherited(&self) -> impl Iterator<Item = Bound> {
        let beside = (self.width()..self.names.len()).map(Bound::plain);
        beside.filter(|&it| is_enclosing(self.name(it)))
    }

    pub fn name(&self, column: Bound) -> &str {
        &self.names[column.index]
    }

    /// The line in the file, where rows are lines.
    pub fn line(&self, row: usize) -> Option<u64> {
        self.cells.lines.get(row).map(|&line| line.into())
    }

    /// Places `problem` at a row.
    pub fn fault(&self, row: usize, problem: Problem) -> Problem {
        match self.line(row) {
            Some(line) => problem.on_line(line),
            None => problem.context(format!("row {}", row + 1)),
        }
        .in_file(self.file)
    }

    /// `None` for text, and for an empty cell.
    pub fn number(&self, column: Bound, row: usize) -> Option<f64> {
        Some(self.cells.columns[column.index].numbers[row]).filter(|it| !it.is_nan())
    }

    /// A cell as text; empty if there is none. See [`Layout::holds_names`].
    pub fn text(&self, column: Bound, row: usize) -> String {
        self.cells.columns[column.index].text(row)
    }

    fn shown(&self, column: Bound, row: usize) -> String {
        shortened(&self.text(column, row), MAX_SHOWN_CHARACTERS)
    }

    /// Finite numbers as they are written.
    pub fn numbers(&self, column: Bound) -> Result<&[f64]> {
        self.numbers_but(column, |_| false)
    }

    fn numbers_but(&self, column: Bound, excused: impl Fn(usize) -> bool) -> Result<&[f64]> {
        self.cells.check_decimal_marks(column.index)?;
        let numbers = &self.cells.columns[column.index].numbers;
        let mut rows = numbers.iter().enumerate();
        let excused =
            |row| excused(row) || self.has_empty_cells && self.text(column, row).is_empty();
        let Some((row, _)) = rows.find(|(row, number)| number.is_nan() && !excused(*row)) else {
            return Ok(numbers);
        };
        let (name, text) = (self.name(column), self.shown(column, row));
        let mut problem = Problem::new(match text.as_str() {
            "" => format!("column `{name}` has no value"),
            _ => format!("`{text}` in column `{name}` is not a usable number"),
        });
        if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            problem = problem.help("write plain numbers: no digit groups, and units in the header");
        }
        Err(self.fault(row, problem))
    }

    /// `true`, `yes`, `ok` or 1, and their opposites.
    pub fn flags(&self, column: Bound) -> Result<Vec<bool>> {
        let name = &self.cells.columns[column.index].name;
        let flag = |row| {
            self.flag(column, row).ok_or_else(|| {
                let text = self.shown(column, row);
                let message = format!("`{text}` in column `{name}` is neither true nor false");
                self.fault(row, Problem::new(message))
            })
        };
        (0..self.rows()).map(flag).collect()
    }

    /// The values of these columns in mm, radians or seconds, row after row.
    pub fn quantities(&self, columns: &[(Bound, Dimension)]) -> Result<Vec<f64>> {
        self.quantities_but(columns, |_| false)
    }

    /// [`Self::quantities`], but a row that is `excused` may lack values, which are then NaN.
    pub fn quantities_but(
        &self,
        columns: &[(Bound, Dimension)],
        excused: impl Fn(usize) -> bool,
    ) -> Result<Vec<f64>> {
        let mut scaled = Vec::new();
        for &(column, dimension) in columns {
            let numbers = self.numbers_but(column, &excused)?;
            scaled.push((numbers, self.factor(column, dimension, numbers)?));
        }
        let mut values = Vec::with_capacity(self.rows() * columns.len());
        for row in 0..self.rows() {
            values.extend(scaled.iter().map(|(numbers, factor)| numbers[row] * factor));
        }
        Ok(values)
    }

    /// A derivative of the column `of`, in that one's unit and in seconds unless its header says.
    /// `dimensions` are those of the two.
    pub fn rates(&self, column: Bound, of: Bound, dimensions: [Dimension; 2]) -> Result<Vec<f64>> {
        let numbers = self.numbers(column)?;
        let factor = match column.unit {
            Some(_) => self.factor(column, dimensions[1], numbers)?,
            None => self.factor(of, dimensions[0], numbers)?,
        };
        Ok(numbers.iter().map(|it| it * factor).collect())
    }

    fn factor(&self, column: Bound, dimension: Dimension, numbers: &[f64]) -> Result<f64> {
        let name = self.name(column);
        let own = self.layout.units.unit_for(dimension);
        // Motoman's `joint_1_s` is not in seconds.
        let header = column
            .unit
            .filter(|_| dimension == Dimension::Time || !name.ends_with("_s"));
        if let (Some(header), Some(own)) = (header, own)
            && header != own
        {
            let (header, own) = (header.symbol, own.symbol);
            let message =
                format!("column `{name}` says {header}, but the table's `units` say {own}");
            return Err(Problem::new(message).in_file(self.file));
        }
        let key = match dimension {
            Dimension::Length => "length",
            Dimension::Angle => "angle",
            Dimension::Speed => "speed",
            _ => "time",
        };
        let symbols = || dimension.symbols().take(2).collect::<Vec<_>>().join(" or ");
        let outer = self.outer_units.unit_for(dimension);
        let problem = match header.or(own).or(outer) {
            Some(unit) if unit.dimension == dimension => return Ok(unit.factor),
            Some(unit) => {
                let (found, needed) = (unit.symbol, symbols());
                Problem::new(format!(
                    "column `{name}` says {found}, where a unit such as {needed} is needed"
                ))
            }
            None if numbers
                .iter()
                .all(|&number| number == 0.0 || self.has_empty_cells && number.is_nan()) =>
            {
                return Ok(1.0);
            }
            None => Problem::new(format!("column `{name}` has no unit")).help(format!(
                "set `units: {{{key}: …}}` ({}) on the table or on the case",
                symbols()
            )),
        };
        Err(problem.in_file(self.file))
    }
}
