//! All that the rest of goldpath knows of a language.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::format::Format;
use super::reader::Reader;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Step};

/// Implemented by what a case can say about how to read the language, such as its dialect.
pub trait Language: Debug + Send + Sync {
    fn format(&self) -> Format;

    fn open(&self, input: &Input) -> Result<Box<dyn Reader>>;

    /// The lines within `radius` of `line`, long ones cut short.
    fn lines_around(&self, input: &Input, line: u64, radius: u64) -> Result<Vec<SourceLine>>;

    /// What the file's comments say of the settings that made it.
    fn settings(&self, _input: &Input) -> Result<BTreeMap<String, String>> {
        Ok(BTreeMap::new())
    }

    /// One that allows nothing yet.
    fn allow_list(&self) -> Box<dyn AllowList> {
        Box::<NamedCommands>::default()
    }

    /// What a command asks of the machine, as far as a check needs to know.
    fn orders(&self, _command: &Command) -> Vec<Order> {
        Vec::new()
    }

    /// The number that a command gives as its argument `name`.
    fn argument(&self, _command: &Command, _name: &str) -> Option<f64> {
        None
    }
}

pub struct SourceLine {
    /// As in a step's `line`.
    pub number: u64,
    pub text: String,
}

/// The commands that a machine knows.
pub trait AllowList {
    /// `pattern` is a command as a file spells it, or stands for several.
    fn allow(&mut self, pattern: &str) -> Result<()>;

    /// Is shown every step in order, and then `None`. It tells `unlisted` the line and the name of
    /// each use of a command that is not allowed, then or later.
    fn observe(&mut self, step: Option<&Step>, unlisted: &mut dyn FnMut(u64, &str));
}

/// By their names, of which any may end in `*`. Moves are always allowed.
#[derive(Default)]
struct NamedCommands(Vec<String>);

impl AllowList for NamedCommands {
    fn allow(&mut self, pattern: &str) -> Result<()> {
        let pattern = pattern.to_ascii_uppercase();
        let no_name = || Problem::new(format!("`{pattern}` is not the name of a command"));
        Command::spelled_name(pattern.trim_end_matches('*')).ok_or_else(no_name)?;
        self.0.push(pattern);
        Ok(())
    }

    fn observe(&mut self, step: Option<&Step>, unlisted: &mut dyn FnMut(u64, &str)) {
        let Some(Step::Command(command)) = step else {
            return;
        };
        let name = &command.name;
        let allows = |it: &String| {
            it.strip_suffix('*')
                .map_or(it == name, |start| name.starts_with(start))
        };
        if !self.0.iter().any(allows) {
            unlisted(command.line, name);
        }
    }
}
