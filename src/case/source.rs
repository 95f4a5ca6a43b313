//! Where data comes from: a path, `{file: PATH}`, or a command.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};

use super::placeholder::mentions;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::units::Units;
use crate::base::yaml::{At, Text, Time};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// `Options` are the keys that its format adds, such as `dialect` or `columns`.
#[derive(Debug, Clone)]
pub struct Source<Options = NoOptions> {
    pub origin: Origin,
    pub options: Options,
    /// The source's own `units`, with the gaps filled from those around it.
    pub units: Units,
    pub key: KeyPath,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct NoOptions {}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    /// Relative to the project root.
    File(String),
    Command(Command),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    /// Never empty.
    pub argv: Vec<String>,
    /// One that is a command is a stage.
    pub inputs: BTreeMap<String, Source>,
    pub in_place: Option<String>,
    pub output: Option<String>,
    pub extension: Option<String>,
    pub env: BTreeMap<String, String>,
    pub timeout: Duration,
    pub isolate_home: bool,
    pub cores: Option<usize>,
}

/// Wherever they are written.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin
    }
}

impl<Options> Source<Options> {
    pub fn is_same_file<Other>(&self, other: &Source<Other>) -> bool {
        fn parts(path: &str) -> impl Iterator<Item = Component<'_>> {
            Path::new(path)
                .components()
                .filter(|it| *it != Component::CurDir)
        }
        matches!((&self.origin, &other.origin), (Origin::File(a), Origin::File(b)) if parts(a).eq(parts(b)))
    }

    pub fn is_command(&self) -> bool {
        matches!(self.origin, Origin::Command(_))
    }

    /// Whether it is, or one of its stages.
    pub fn is_on_one_core(&self) -> bool {
        matches!(&self.origin, Origin::Command(command)
            if command.cores == Some(1) || command.inputs.values().any(Source::is_on_one_core))
    }

    /// Whether `{placeholder}` appears in it.
    pub fn uses(&self, placeholder: &str) -> bool {
        match &self.origin {
            Origin::File(path) => mentions(path, placeholder),
            Origin::Command(command) => command.uses(placeholder),
        }
    }
}

impl Command {
    /// Also in its inputs and stages.
    pub fn uses(&self, placeholder: &str) -> bool {
        self.names(placeholder) || self.inputs.values().any(|it| it.uses(placeholder))
    }

    /// Whether `{placeholder}` is in its own arguments, `env` or `output`.
    pub fn names(&self, placeholder: &str) -> bool {
        let mut texts = self
            .argv
            .iter()
            .chain(&self.output)
            .chain(self.env.values());
        texts.any(|text| mentions(text, placeholder))
    }

    /// Outside its own folder, where another command could write over it.
    pub fn has_common_output(&self) -> bool {
        self.output.as_ref().is_some_and(|it| !mentions(it, "dir"))
    }

    fn validate(&self) -> Result<()> {
        let is_extension = |it: &String| {
            !it.is_empty()
                && it.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
                && !it.starts_with('.')
        };
        if !self.extension.iter().all(is_extension) {
            return Err(
                Problem::new("`extension` is the end of a file's name, less the dot")
                    .help("write it as `extension: stl`"),
            );
        }
        let Some(name) = &self.in_place else {
            return Ok(());
        };
        if self.output.is_some() || self.names("out") {
            let other = if self.output.is_some() {
                "`output`"
            } else {
                "`{out}`"
            };
            return Err(Problem::new(format!(
                "with `in_place` the result is the rewritten `{name}`, so {other} would not be read"
            ))
            .help("remove one of the two"));
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum Written<Options> {
    /// A path, relative to the project root.
    Scalar(String),
    Map(Keys<Options>),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct Keys<Options> {
    /// A path, relative to the project root.
    file: Option<String>,
    /// A program and its arguments; no shell. Its result is the file at `{out}`, or else its
    /// standard output.
    run: Option<Vec<Text>>,
    /// More fixtures, pinned by hash, or stages: commands whose result it needs. Each name is a placeholder.
    inputs: Option<BTreeMap<String, Source>>,
    /// For a program that rewrites a file: the name of that input. It gets a copy, which is the result.
    in_place: Option<String>,
    /// Of `{out}`, for a program that goes by it. By default that of the format; `gcode` for a stage.
    extension: Option<String>,
    /// For a program that picks its own file name: a pattern that matches one file.
    output: Option<String>,
    /// More environment variables.
    env: Option<BTreeMap<String, Text>>,
    /// 10 min by default.
    timeout: Option<Time>,
    /// Gives the command its own empty HOME and XDG folders.
    isolate_home: Option<bool>,
    /// On Linux, pins the command to this many cores. With 1, most slicers repeat themselves.
    cores: Option<usize>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    options: Options,
}

impl<Options> Keys<Options> {
    fn split(self) -> Result<(Origin, Options)> {
        let for_commands = [
            ("inputs", self.inputs.is_some()),
            ("in_place", self.in_place.is_some()),
            ("extension", self.extension.is_some()),
            ("output", self.output.is_some()),
            ("env", self.env.is_some()),
            ("timeout", self.timeout.is_some()),
            ("isolate_home", self.isolate_home.is_some()),
            ("cores", self.cores.is_some()),
        ];
        let argv = match (self.file, self.run, for_commands.iter().find(|key| key.1)) {
            (Some(path), None, None) => return Ok((Origin::File(path), self.options)),
            (Some(_), None, Some((key, _))) => {
                let problem = Problem::new(format!("`{key}` belongs to a command, not a `file`"));
                return Err(problem.help(format!("remove `{key}`, or use `run`")));
            }
            (None, Some(argv), _) if !argv.is_empty() => argv,
            (None, Some(_), _) => return Err(Problem::new("`run` names no program")),
            _ => {
                return Err(Problem::new("a source has exactly one of `file` and `run`")
                    .help("write a path, `{file: PATH}` or `{run: [PROGRAM, …]}`"));
            }
        };
        let timeout = match self.timeout {
            None => DEFAULT_TIMEOUT,
            Some(Time(seconds)) => Duration::try_from_secs_f64(seconds)
                .ok()
                .filter(|timeout| !timeout.is_zero())
                .ok_or_else(|| Problem::new("`timeout` must be a time above zero"))?,
        };
        if self.cores == Some(0) {
            return Err(Problem::new("`cores` must be at least 1"));
        }
        let env = self.env.unwrap_or_default().into_iter();
        let command = Command {
            argv: argv.into_iter().map(|text| text.0).collect(),
            inputs: self.inputs.unwrap_or_default(),
            in_place: self.in_place,
            output: self.output,
            extension: self.extension,
            env: env.map(|(name, value)| (name, value.0)).collect(),
            timeout,
            isolate_home: self.isolate_home.unwrap_or(false),
            cores: self.cores,
        };
        command.validate()?;
        Ok((Origin::Command(command), self.options))
    }
}

impl<'de, Options: Deserialize<'de> + Default> Deserialize<'de> for Source<Options> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let At { value, key, units } = At::<Written<Options>>::deserialize(deserializer)?;
        let (origin, options) = match value {
            Written::Scalar(path) => (Origin::File(path), Options::default()),
            Written::Map(keys) => keys.split().map_err(de::Error::custom)?,
        };
        Ok(Self {
            origin,
            options,
            units,
            key,
        })
    }
}

impl<Options: JsonSchema> JsonSchema for Source<Options> {
    fn schema_name() -> Cow<'static, str> {
        format!("SourceWith{}", Options::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("Source<{}>", Options::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::<Options>::json_schema(generator)
    }
}
