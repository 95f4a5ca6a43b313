//! One pass over a JSON document, which keeps only the cells.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Write};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::route::Turn;
use crate::base::problem::Problem;
use crate::base::table::cells::{Cells, Column};

/// Keys under which ROS and pandas name the members of each row's list.
const MEMBER_NAMES: [&str; 4] = ["joint_names", "jointNames", "names", "columns"];
/// The one list of vectors that may stand beside the rows. Any other could be taken for the rows.
const NORMALS: &str = "normals";
const MAX_BESIDE: usize = 256;
const MAX_NAME: usize = 1000;

#[derive(Default)]
pub(super) struct Walk {
    cells: Cells,
    /// Whether the route led anywhere.
    pub arrived: bool,
    /// Flat lists that were passed on the way, such as flags with one entry a row.
    beside: Vec<Column>,
    /// The column's name, so far, of the value being read.
    name: String,
    index_of: HashMap<String, usize>,
    /// The column that is likely next, since rows are mostly alike.
    expected: usize,
    /// Of the list at the route's end: how many `null`s are not yet known to be rows or cells, and
    /// whether it has turned out to be one row itself.
    nulls: usize,
    is_flat: bool,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    /// With these turns still to take.
    OnRoute(&'a [Turn]),
    /// A member of the list at the route's end, and whether rows have come before it.
    Member {
        index: usize,
        after_rows: bool,
    },
    InRow,
    Beside,
    InBeside,
}

enum Scalar<'a> {
    Null,
    Number(f64),
    Text(&'a str),
}

/// Reads one value, and tells whether it was a row.
struct Step<'a>(&'a mut Walk, Place<'a>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

fn refused<E: de::Error>(problem: Problem) -> E {
    E::custom(&problem.message)
}

fn push(column: &mut Column, scalar: Scalar) {
    match scalar {
        Scalar::Null => column.push_text(""),
        Scalar::Number(number) => column.push_number(number),
        Scalar::Text(text) => column.push_written(text),
    }
}

impl Walk {
    pub fn document<'de, D: Deserializer<'de>>(
        &mut self,
        route: &[Turn],
        source: D,
    ) -> Result<(), D::Error> {
        Step(self, Place::OnRoute(route))
            .deserialize(source)
            .map(drop)
    }

    pub fn into_cells(self) -> Cells {
        let mut cells = self.cells;
        let is_place = |column: &Column| column.name.starts_with('[') && !column.name.contains('.');
        cells.named = !cells.columns.iter().all(is_place);
        for column in self.beside {
            let count = column.numbers.len();
            if MEMBER_NAMES.contains(&column.name.as_str()) {
                cells.member_names = (0..count).map(|row| column.text(row)).collect();
            } else if column.name == NORMALS && count > 0 {
                // If they do not pair off with the rows, they are empty, which a reader refuses.
                let fits = count == 3 * cells.rows;
                cells.columns.extend((0..3).map(|axis| {
                    let mut part = Column::named(&format!("{NORMALS}[{axis}]"));
                    let value = |row| {
                        if fits {
                            column.numbers[3 * row + axis]
                        } else {
                            f64::NAN
                        }
                    };
                    part.numbers = (0..cells.rows).map(value).collect();
                    part
                }));
            } else if count == cells.rows {
                cells.columns.push(column);
            }
        }
        if !cells.named && cells.member_names.len() == cells.width {
            let names = std::mem::take(&mut cells.member_names);
            cells.rename(&names);
        }
        cells
    }

    /// The longest of the flat lists, as a table.
    pub fn into_columns(mut self) -> Option<Cells> {
        let rows = self
            .beside
            .iter()
            .map(|column| column.numbers.len())
            .max()?;
        self.beside.retain(|column| column.numbers.len() == rows);
        Some(Cells {
            width: self.beside.len(),
            columns: self.beside,
            rows,
            named: true,
            ..Cells::default()
        })
    }

    fn cell<E: de::Error>(&mut self, scalar: Scalar) -> Result<(), E> {
        let expected = self.cells.columns.get(self.expected);
        let index = match expected.is_some_and(|column| column.name == self.name) {
            true => self.expected,
            false => match self.index_of.get(&self.name) {
                Some(&index) => index,
                None if self.name.len() > MAX_NAME => {
                    return Err(E::custom(format!(
                        "a key is longer than {MAX_NAME} bytes, the limit for a column's name"
                    )));
                }
                None => {
                    let index = self.cells.add_column(&self.name).map_err(refused)?;
                    self.index_of.insert(self.name.clone(), index);
                    index
                }
            },
        };
        self.expected = index + 1;
        let column = &mut self.cells.columns[index];
        if column.numbers.len() > self.cells.rows {
            return Err(E::custom(format!("`{}` comes twice in one row", self.name)));
        }
        push(column, scalar);
        Ok(())
    }

    fn name_member(&mut self, length: usize, index: usize) {
        self.name.truncate(length);
        match char::from_digit(index.min(10) as u32, 10) {
            Some(digit) => self.name.extend(['[', digit, ']']),
            None => drop(write!(self.name, "[{index}]")),
        }
    }

    fn end_row<E: de::Error>(&mut self) -> Result<(), E> {
        self.expected = 0;
        self.name.clear();
        self.cells.end_row().map_err(refused)
    }

    /// Each `null` among rows is a row with no values.
    fn end_null_rows<E: de::Error>(&mut self) -> Result<(), E> {
        (0..std::mem::take(&mut self.nulls)).try_for_each(|_| self.end_row())
    }
}

const MIXED: &str = "this list holds both rows and plain values";

impl Step<'_> {
    fn scalar<E: de::Error>(self, scalar: Scalar) -> Result<bool, E> {
        let Step(walk, place) = self;
        match (place, scalar) {
            (Place::InRow, scalar) => walk.cell(scalar)?,
            (Place::Member { .. }, Scalar::Null) => walk.nulls += 1,
            (
                Place::Member {
                    after_rows: true, ..
                },
                _,
            ) => return Err(E::custom(MIXED)),
            (Place::Member { index, .. }, scalar) => {
                walk.is_flat = true;
                walk.name_member(0, index);
                walk.cell(scalar)?;
            }
            (Place::OnRoute([]), Scalar::Null) => walk.end_row()?,
            (Place::OnRoute([]), _) => {
                return Err(E::custom("`at` leads to a plain value, not to rows"));
            }
            (Place::InBeside, scalar) => walk.beside.last_mut().map_or((), |it| push(it, scalar)),
            (Place::OnRoute(_) | Place::Beside, _) => {}
        }
        Ok(false)
    }

    fn row<E: de::Error>(self, read: impl FnOnce(Step) -> Result<bool, E>) -> Result<bool, E> {
        let walk = self.0;
        if walk.is_flat {
            return Err(E::custom(MIXED));
        }
        walk.arrived = true;
        walk.end_null_rows()?;
        walk.name.clear();
        read(Step(walk, Place::InRow))?;
        walk.end_row().map(|()| true)
    }
}

impl<'de> DeserializeSeed<'de> for Step<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<bool, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Step<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<bool, A::Error> {
        if let Place::Member { .. } = self.1 {
            return self.row(|step| step.visit_seq(list));
        }
        let Step(walk, place) = self;
        match place {
            Place::OnRoute([]) => {
                walk.arrived = true;
                let (mut index, mut after_rows) = (0, false);
                while let Some(is_row) =
                    list.next_element_seed(Step(walk, Place::Member { index, after_rows }))?
                {
                    after_rows |= is_row;
                    index += 1;
                }
                if std::mem::take(&mut walk.is_flat) {
                    walk.nulls = 1;
                }
                walk.end_null_rows()?;
            }
            Place::OnRoute([Turn::Each, rest @ ..]) => {
                while list
                    .next_element_seed(Step(walk, Place::OnRoute(rest)))?
                    .is_some()
                {}
            }
            Place::OnRoute([Turn::Index(index), rest @ ..]) => {
                let mut skipped = 0;
                while skipped < *index && list.next_element::<IgnoredAny>()?.is_some() {
                    skipped += 1;
                }
                list.next_element_seed(Step(walk, Place::OnRoute(rest)))?;
            }
            Place::InRow => {
                let length = walk.name.len();
                for index in 0.. {
                    walk.name_member(length, index);
                    if list.next_element_seed(Step(walk, Place::InRow))?.is_none() {
                        break;
                    }
                }
                return Ok(false);
            }
            Place::Beside => {
                // A list that comes again, once for each segment, goes on where it ended.
                let known = walk.beside.iter().position(|it| it.name == walk.name);
                let column = known.map(|index| walk.beside.remove(index));
                if walk.beside.len() < MAX_BESIDE {
                    walk.beside
                        .push(column.unwrap_or_else(|| Column::named(&walk.name)));
                    while list
                        .next_element_seed(Step(walk, Place::InBeside))?
                        .is_some()
                    {}
                }
            }
            Place::InBeside if walk.beside.last().is_some_and(|it| it.name == NORMALS) => {
                while list.next_element_seed(Step(walk, place))?.is_some() {}
            }
            _ => {}
        }
        IgnoredAny.visit_seq(list).map(|_| false)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<bool, A::Error> {
        if let Place::Member { .. } | Place::OnRoute([]) = self.1 {
            return self.row(|step| step.visit_map(object));
        }
        let Step(walk, place) = self;
        let length = walk.name.len();
        while let Some(Key(key)) = object.next_key()? {
            let next = match place {
                Place::InRow => {
                    walk.name.truncate(length);
                    walk.name.extend([if length == 0 { "" } else { "." }, &key]);
                    Place::InRow
                }
                Place::OnRoute([Turn::Key(wanted), rest @ ..]) if *wanted == key => {
                    Place::OnRoute(rest)
                }
                Place::OnRoute(_) => {
                    walk.name.replace_range(.., &key);
                    Place::Beside
                }
                _ => {
                    object.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            object.next_value_seed(Step(walk, next))?;
        }
        Ok(false)
    }

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        self.scalar(Scalar::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<bool, E> {
        self.scalar(Scalar::Text(if flag { "true" } else { "false" }))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<bool, E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<bool, E> {
        self.scalar(Scalar::Number(number as f64))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<bool, E> {
        self.scalar(Scalar::Number(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<bool, E> {
        self.scalar(Scalar::Text(text))
    }
}
