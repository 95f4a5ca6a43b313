//! A table's columns, as what they say of each move.

use nalgebra::{Point3, Unit, Vector3};

use crate::base::problem::{Problem, Result};
use crate::base::table::{Bound, Columns, Layout, Mapping, Table, alike};
use crate::base::text::{printable, shortened};
use crate::base::units::Dimension;
use crate::robot::tables::{self, directions};
use crate::toolpath::line::Line;
use crate::toolpath::notation::{Notation, Written};
use crate::toolpath::posture::Attitude;
use crate::toolpath::route::Station;

/// What `columns` may name beside a pose.
const FIELDS: [&str; 18] = [
    "nx", "ny", "nz", "normal", "ax", "ay", "az", "axis", "feed", "speed", "layer", "kind", "e1",
    "e2", "e3", "e4", "e5", "e6",
];
/// The field that `deposition` names the column of.
const DEPOSIT: &str = "deposit";
const SPEEDS: [&str; 4] = ["feed", "speed", "../feed", "../speed"];

/// The column that says whether the move to a row deposits.
#[derive(Debug, Clone)]
pub struct Switch {
    pub column: String,
    /// Its values that do, and that do not. With only one list, all others do the opposite. With
    /// none, they are true and false.
    pub on: Vec<String>,
    pub off: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Unstated,
    Linear,
    Rapid,
    Ptp,
    Joint,
    Via,
    Arc,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// As a step has it.
    pub line: u64,
    pub kind: Kind,
    pub station: Station,
    /// NaN where there is none.
    pub feed_mm_s: f64,
    pub is_on: bool,
    pub starts_layer: bool,
    /// It is the first of one of several lists, such as a segment's points.
    pub starts_list: bool,
}

/// Each list but `points` is empty if the table has no such column.
pub struct Rows {
    lines: Vec<u64>,
    kinds: Vec<Kind>,
    points: Vec<Point3<f64>>,
    attitudes: Vec<Attitude>,
    external: [Vec<f64>; 6],
    feeds_mm_s: Vec<f64>,
    are_on: Vec<bool>,
    layers: Vec<f64>,
    list_starts: Vec<usize>,
    pub has_layers: bool,
    pub warnings: Vec<String>,
}

pub fn layout(given: &Layout, deposition: Option<&Switch>) -> Result<Layout> {
    given.expect_fields(&[&tables::POSE_FIELDS[..], &FIELDS].concat())?;
    let mut layout = given.clone();
    layout.inherits =
        Some(|key| directions::may_be_one(key) || alike(key, "speed") || alike(key, "feed"));
    let mapping = deposition.map(|it| Mapping {
        field: DEPOSIT.to_owned(),
        column: it.column.clone(),
    });
    match (&mut layout.columns, mapping) {
        (Columns::Mapped(mappings), Some(mapping)) => mappings.push(mapping),
        (Columns::AsWritten, Some(mapping)) => layout.columns = Columns::Mapped(vec![mapping]),
        _ => {}
    }
    Ok(layout)
}

impl Rows {
    pub fn of(table: &Table, deposition: Option<&Switch>) -> Result<Self> {
        let table = &table.with_empty_cells();
        let (kinds, points) = (kinds(table)?, tables::points(table, &[3, 6, 7])?);
        let is_placed = |row: usize| kinds.get(row) != Some(&Kind::Joint);
        if let Some(row) = (0..table.rows())
            .find(|row| is_placed(*row) && points[*row].iter().any(|it| it.is_nan()))
        {
            return Err(table.fault(row, Problem::new("this row lacks a coordinate")));
        }
        let numbers = |name: &str| -> Result<Vec<f64>> {
            Ok(table
                .find(&[name])?
                .map(|it| table.numbers(it))
                .transpose()?
                .unwrap_or_default()
                .to_vec())
        };
        let mut external = [const { Vec::new() }; 6];
        for (axis, values) in external.iter_mut().enumerate() {
            let name = format!("e{}", axis + 1);
            *values = match table.find(&[&name])?.filter(|it| it.has_unit()) {
                Some(column) => table
                    .quantities(&[(column, Dimension::Length)])
                    .or_else(|_| {
                        let radians = table.quantities(&[(column, Dimension::Angle)]);
                        radians.map(|it| it.into_iter().map(f64::to_degrees).collect())
                    })?,
                None => numbers(&name)?,
            };
        }
        let (layers, mut warnings) = (numbers("layer")?, Vec::new());
        Ok(Self {
            lines: (0..table.rows()).map_while(|row| table.line(row)).collect(),
            attitudes: attitudes(table, &mut warnings)?,
            feeds_mm_s: feeds(table)?,
            are_on: switches(table, deposition, is_placed)?,
            list_starts: table.list_starts().to_vec(),
            has_layers: !layers.is_empty(),
            kinds,
            points,
            external,
            layers,
            warnings,
        })
    }

    pub fn tells_speeds(&self) -> bool {
        !self.feeds_mm_s.is_empty()
    }

    pub fn tells_deposition(&self) -> bool {
        !self.are_on.is_empty()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<Row> {
        let (position, attitude) = (
            *self.points.get(row)?,
            self.attitudes
                .get(row)
                .copied()
                .unwrap_or(Attitude::Unknown),
        );
        let of = |values: &Vec<f64>| values.get(row).copied().unwrap_or(f64::NAN);
        let written = attitude.rotation().map(|q| Written {
            notation: Notation::WXYZ,
            numbers: [q.w, q.i, q.j, q.k],
        });
        Some(Row {
            line: self
                .lines
                .get(row)
                .copied()
                .unwrap_or(Line::Row(row as u64 + 1).packed()),
            kind: self.kinds.get(row).copied().unwrap_or(Kind::Unstated),
            station: Station {
                position,
                attitude,
                external: self.external.each_ref().map(of),
                written,
            },
            feed_mm_s: of(&self.feeds_mm_s),
            is_on: self.are_on.get(row) == Some(&true),
            starts_layer: of(&self.layers).is_finite()
                && (row == 0 || self.layers[row - 1] != self.layers[row]),
            starts_list: row > 0 && self.list_starts.binary_search(&row).is_ok(),
        })
    }
}

/// A column of this name that has none of these words is about something else.
fn kinds(table: &Table) -> Result<Vec<Kind>> {
    const WORDS: [(&str, Kind); 8] = [
        ("lin", Kind::Linear),
        ("linear", Kind::Linear),
        ("rapid", Kind::Rapid),
        ("ptp", Kind::Ptp),
        ("joint", Kind::Joint),
        ("home", Kind::Joint),
        ("via", Kind::Via),
        ("arc", Kind::Arc),
    ];
    let Some(column) = table.find(&["kind"])? else {
        return Ok(Vec::new());
    };
    let kind = |row| {
        let text = table.text(column, row);
        WORDS
            .iter()
            .find(|it| it.0.eq_ignore_ascii_case(&text))
            .map(|it| it.1)
    };
    if !table.maps("kind") && (0..table.rows()).all(|row| kind(row).is_none()) {
        return Ok(Vec::new());
    }
    let unknown = |row| {
        table.fault(
            row,
            Problem::unknown(
                "kind of move",
                &shown(table, column, row),
                WORDS.map(|it| it.0),
            ),
        )
    };
    (0..table.rows())
        .map(|row| kind(row).ok_or_else(|| unknown(row)))
        .collect()
}

fn shown(table: &Table, column: Bound, row: usize) -> String {
    printable(&shortened(&table.text(column, row), 40))
}

/// The tool points against a normal. A row may have none.
fn attitudes(table: &Table, warnings: &mut Vec<String>) -> Result<Vec<Attitude>> {
    if let Some(rotations) = tables::rotations(table)? {
        return Ok(rotations
            .into_iter()
            .map(|it| {
                if it.w.is_nan() {
                    Attitude::Unknown
                } else {
                    Attitude::Full(it)
                }
            })
            .collect());
    }
    let along = |vectors: Vec<Vector3<f64>>, sign: f64| {
        let axis = |it: Vector3<f64>| {
            if it.x.is_nan() {
                Attitude::Unknown
            } else {
                Attitude::Axis(Unit::new_unchecked(it * sign))
            }
        };
        Ok(vectors.into_iter().map(axis).collect())
    };
    if let Some(axes) = tables::tool_axes(table)? {
        return along(axes, 1.0);
    } else if let Some(normals) = tables::normals(table)?
        .map_or_else(|| tables::inherited_normals(table), |it| Ok(Some(it)))?
    {
        return along(normals, -1.0);
    }
    let help = "say so in `columns`: `nx` to `nz` for a normal, which the tool points against; `ax` to `az` for the tool's own axis; `qw` to `qz`; or `roll`, `pitch` and `yaw`";
    let is_chosen = table.maps("x")
        || table.maps("position[0]")
        || matches!(table.chosen(), Columns::Listed(_));
    match directions::refuse_unread(table) {
        Err(problem) if is_chosen => {
            warnings.push(format!("{}, so they are not read", problem.message))
        }
        other => other.map_err(|it| it.help(help))?,
    }
    Ok(Vec::new())
}

fn feeds(table: &Table) -> Result<Vec<f64>> {
    let Some(column) = table.find(&SPEEDS)? else {
        return table.refuse_unpaired(&SPEEDS).map(|()| Vec::new());
    };
    let is_feed = alike(table.name(column).trim_start_matches("../"), "feed");
    let speeds = tables::speeds(table, column, is_feed)?;
    match speeds.iter().position(|it| *it < 0.0) {
        Some(row) => Err(table.fault(row, Problem::new("the speed is below zero"))),
        None => Ok(speeds),
    }
}

fn switches(
    table: &Table,
    stated: Option<&Switch>,
    is_placed: impl Fn(usize) -> bool,
) -> Result<Vec<bool>> {
    let column = match stated {
        Some(stated) => Some(table.require(&[DEPOSIT, &stated.column])?),
        None => table.find(&[DEPOSIT, "on"])?.filter(|it| {
            (0..table.rows()).any(|row| is_placed(row) && !table.text(*it, row).is_empty())
        }),
    };
    let Some(column) = column else {
        return Ok(Vec::new());
    };
    let (on, off) = stated.map_or((&[][..], &[][..]), |it| (&it.on, &it.off));
    let is_on = |row: usize| {
        let number = table.number(column, row);
        let found = match (on, off) {
            ([], []) => number
                .map(|it| it != 0.0)
                .or_else(|| table.flag(column, row)),
            _ => {
                let text = table.text(column, row);
                let is_it = |it: &String| {
                    it.eq_ignore_ascii_case(&text) || number.is_some() && it.parse().ok() == number
                };
                match (on.iter().any(is_it), off.iter().any(is_it)) {
                    (true, _) => Some(true),
                    (_, true) => Some(false),
                    _ => (on.is_empty() != off.is_empty() && !text.is_empty())
                        .then_some(on.is_empty()),
                }
            }
        };
        found.or((!is_placed(row)).then_some(false)).ok_or_else(|| {
            let message = format!(
                "`{}` in column `{}` does not say whether this deposits",
                shown(table, column, row),
                table.name(column)
            );
            table.fault(
                row,
                Problem::new(message)
                    .help("list the values under `deposition`, as in `off: [travel]`"),
            )
        })
    };
    (0..table.rows()).map(is_on).collect()
}
