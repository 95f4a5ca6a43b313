//! A toolpath as a source: its format, and the keys of every format.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::gcode::GcodeOptions;
use super::program::ProgramOptions;
use super::source::Source;
use super::table::{ColumnKeys, TableOptions, UnitKey};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::units::Units;
use crate::base::yaml::{At, OneOrMore, Text};
use crate::toolpath::job::Job;
use crate::toolpath::program::options::{Deposition, Options};
use crate::toolpath::read::table::{self, Switch};
use crate::toolpath::read::{Format, Reading};

pub type Toolpath = Source<ToolpathOptions>;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct ToolpathOptions {
    /// Told from the content by default.
    pub format: Option<Format>,
    /// For a robot program or a table: what says that a move deposits.
    deposition: Option<At<DepositionKeys>>,
    /// For a table: where the rows are in a JSON document.
    at: Option<String>,
    /// For a table: the column that holds each field, or a name for each column in turn.
    columns: Option<ColumnKeys>,
    #[schemars(skip)]
    units: Option<BTreeMap<UnitKey, String>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    gcode: GcodeOptions<ProgramOptions>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
struct DepositionKeys {
    /// A program's output or variable, such as `doWeld` or `$OUT[3]`. A bare number is a digital output's.
    signal: Option<Text>,
    /// A program's external axis that rises as it deposits, from 1 to 6.
    axis: Option<At<usize>>,
    /// A table's column.
    column: Option<Text>,
    /// The calls that turn it on, or the values of `column` that deposit.
    on: Option<OneOrMore<Text>>,
    /// The calls that turn it off, or the values of `column` that do not deposit.
    off: Option<OneOrMore<Text>>,
}

impl ToolpathOptions {
    pub fn table(&self) -> TableOptions {
        TableOptions {
            at: self.at.clone(),
            columns: self.columns.clone(),
            units: self.units.clone(),
        }
    }

    pub fn has_deposition(&self) -> bool {
        self.deposition.is_some()
    }

    pub fn is_for_a_program(&self) -> bool {
        self.gcode.rest.given().iter().any(|it| it.1)
    }

    /// The one that is given, or that the keys are for.
    pub fn stated_format(&self) -> Option<Format> {
        let is_table = self.at.is_some() || self.columns.is_some();
        (self.format.or(is_table.then_some(Format::Table)))
            .or(self.gcode.has_dialect().then_some(Format::Gcode))
    }

    /// For a command's `{out}`.
    pub fn extension(&self) -> &'static str {
        match self.stated_format().unwrap_or(Format::Gcode) {
            Format::Table => self.table().extension(),
            format => format.extension(),
        }
    }

    /// `units` are those of the source.
    pub fn resolve(&self, units: Units) -> Result<Reading> {
        let (in_program, in_table) = self
            .deposition
            .as_ref()
            .map_or(Ok((None, None)), At::switches)?;
        Ok(Reading {
            gcode: self.gcode.resolve()?,
            program: Arc::new(Options {
                deposition: in_program,
                waives_syntax: self.gcode.waivers().1,
                ..self.gcode.rest.resolve()?
            }),
            table: table::Options {
                layout: self.table().layout(units),
                deposition: in_table,
            },
        })
    }

    /// Refuses a key that has no meaning for `format`.
    pub fn demand_fit(&self, format: Format, input: &Input) -> Result<()> {
        let keys = self.deposition.as_ref();
        let has_column = keys.is_some_and(|it| it.column.is_some());
        let is_of_program =
            keys.is_some_and(|it| !has_column || it.signal.is_some() || it.axis.is_some());
        let (of_gcode, of_program) = self.gcode.waivers();
        let mut misplaced = Vec::new();
        if format != Format::Gcode {
            misplaced.extend([("dialect", self.gcode.has_dialect()), ("waive", of_gcode)]);
        }
        if format != Format::Table {
            misplaced.extend([
                ("at", self.at.is_some()),
                ("columns", self.columns.is_some()),
                ("column", has_column),
            ]);
        }
        if !format.is_program() {
            misplaced.extend(self.gcode.rest.given());
            misplaced.extend([("waive: syntax", of_program), ("deposition", is_of_program)]);
        }
        let Some((key, _)) = misplaced.into_iter().find(|it| it.1) else {
            return Ok(());
        };
        let message = format!(
            "`{key}` does not apply to `{}`, which is read as {}",
            input.name(),
            format.title()
        );
        Err(Problem::new(message).help(match (key, format) {
            ("deposition", Format::Gcode) => "for G-code it goes under `dialect`".to_owned(),
            ("deposition", _) => {
                "name the table's column, as in `deposition: {column: type, off: [travel]}`"
                    .to_owned()
            }
            _ => format!("remove `{key}`, or set `format`"),
        }))
    }
}

impl<Options> Source<Options> {
    /// `input` is what this source gave, or once gave, and `keys` are among its options.
    pub fn job_by(&self, keys: &ToolpathOptions, name: &str, input: &Input) -> Result<Job> {
        let format = keys.stated_format().map_or_else(|| Format::of(input), Ok)?;
        keys.demand_fit(format, input)
            .map_err(|it| it.at_key(&self.key))?;
        Ok(Job::new(
            name,
            input,
            keys.resolve(self.units)?.language(format),
        ))
    }
}

impl Toolpath {
    pub fn job(&self, name: &str, input: &Input) -> Result<Job> {
        self.job_by(&self.options, name, input)
    }
}

impl At<DepositionKeys> {
    /// For a program, and for a table.
    fn switches(&self) -> Result<(Option<Deposition>, Option<Switch>)> {
        let [on, off] = [&self.on, &self.off]
            .map(|it| Vec::from_iter(it.iter().flat_map(|it| it.iter()).map(|it| it.0.clone())));
        let has_lists = self.column.is_none() && !(on.is_empty() && off.is_empty());
        let in_program = match (&self.signal, &self.axis, has_lists) {
            (Some(signal), None, false) => Some(Deposition::Signal(signal.0.clone())),
            (None, Some(axis), false) if (1..=6).contains(&axis.value) => {
                Some(Deposition::Axis(axis.value - 1))
            }
            (None, Some(axis), false) => {
                return Err(axis.problem("external axes count from 1 to 6"));
            }
            (None, None, true) if !on.is_empty() && !off.is_empty() => Some(Deposition::Calls {
                on: on.clone(),
                off: off.clone(),
            }),
            (None, None, false) if self.column.is_some() => None,
            _ => return Err(self.problem(
                "`deposition` takes one of `signal`, `axis` and `column`, or both `on` and `off`",
            )),
        };
        if let Some(both) = on.iter().find(|it| off.contains(it)) {
            return Err(self.problem(format!("`{both}` would turn deposition both on and off")));
        }
        Ok((
            in_program,
            self.column.as_ref().map(|it| Switch {
                column: it.0.clone(),
                on,
                off,
            }),
        ))
    }
}
