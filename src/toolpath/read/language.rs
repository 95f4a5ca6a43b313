//! All that the rest of goldpath knows of a language.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::reader::Reader;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::toolpath::order::Order;
use crate::toolpath::step::{Command, Step};

/// Implemented by what a case can say about how to read the language, such as its dialect.
pub trait Language: Debug + Send + Sync {
    fn open(&self, input: &Input) -> Result<Box<dyn Reader>>;

    /// The lines within `radius` of `line`, long ones cut short.
    fn lines_around(&self, input: &Input, line: u64, radius: u64) -> Result<Vec<SourceLine>>;

    /// What the file's comments say of the settings that made it.
    fn settings(&self, input: &Input) -> Result<BTreeMap<String, String>>;

    /// One that allows nothing yet.
    fn allow_list(&self) -> Box<dyn AllowList>;

    /// What a command asks of the machine, as far as a check needs to know.
    fn orders(&self, command: &Command) -> Vec<Order>;

    /// The number that a command gives as its argument `name`.
    fn argument(&self, command: &Command, name: &str) -> Option<f64>;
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
