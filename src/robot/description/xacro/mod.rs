//! Expands xacro as ROS's own program does. What is not implemented is refused, never approximated:
//! a misread expression would be another robot. The crate xacro-rs holds every value as a text or a
//! float, and so gets `-7 % 3`, `round(0.5)` and `a < b < c` wrong without a word.

mod budget;
mod data;
mod detect;
mod directives;
mod element;
mod evaluate;
mod macros;
mod python;
mod scope;
mod substitute;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread;

use self::budget::Budget;
pub use self::detect::{is_xacro, needs_expansion};
use self::element::Element;
use self::python::Value;
use self::scope::Scopes;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::xml::Xml;

/// Enough for the deepest nesting that [`Budget`] allows.
const STACK_BYTES: usize = 64 << 20;

/// What a case may give to a xacro file, by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Argument,
    Environment,
}

/// All that an expansion may reach.
pub trait Files: Send {
    /// What `name` means while the file `from` is being expanded.
    fn locate(&self, name: &str, from: &Path) -> Result<PathBuf>;
    /// In order of name.
    fn matching(&self, pattern: &Path) -> Result<Vec<PathBuf>>;
    /// `None` if there is no such file.
    fn open(&mut self, path: &Path) -> Result<Option<Input>>;
    /// For `$(cwd)`.
    fn root(&self) -> &Path;
    /// What the case gives, if anything.
    fn given(&mut self, _: Setting, _name: &str) -> Option<String> {
        None
    }
}

/// What `parse` makes of the expansion of the xacro file `input`, which is at `path`.
pub fn read<T: Send>(
    input: &Input,
    path: &Path,
    files: &mut dyn Files,
    parse: fn(&Xml) -> Result<T>,
) -> Result<T> {
    with_expansion(input, path, files, |robot| {
        let (text, places) = robot.to_xml();
        Xml::new(&text)
            .and_then(|xml| parse(&xml))
            .map_err(|problem| {
                let placeless = Problem::new(format!("after xacro: {}", problem.message));
                let placeless = problem.help.iter().fold(placeless, Problem::help);
                let index = problem.line.and_then(|line| line.checked_sub(1));
                match index.and_then(|index| places.get(index as usize)) {
                    Some(place) => place.blame(placeless),
                    None => placeless,
                }
            })
    })
}

fn with_expansion<T: Send>(
    input: &Input,
    path: &Path,
    files: &mut dyn Files,
    then: impl FnOnce(Element) -> Result<T> + Send,
) -> Result<T> {
    let work = move || {
        let mut expander = Expander {
            files,
            defaults: HashMap::new(),
            open_files: vec![path.to_owned()],
            included: HashMap::new(),
            loaded: HashMap::new(),
            scopes: Scopes::new(),
            budget: Budget::default(),
            lacks_a_name: false,
        };
        let robot = Element::read(input)?;
        let expanded = expander.expand(&robot, Scopes::GLOBAL);
        then(expanded.map_err(|problem| robot.place.blame(problem))?)
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, work);
        let worker =
            worker.map_err(|error| Problem::new(format!("cannot start xacro: {error}")))?;
        (worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

struct Expander<'a> {
    files: &'a mut dyn Files,
    /// Of the arguments that the case does not give.
    defaults: HashMap<String, String>,
    /// The chain of includes. A relative name starts at the last, even in a macro of another file.
    open_files: Vec<PathBuf>,
    included: HashMap<PathBuf, Rc<Element>>,
    loaded: HashMap<PathBuf, Value>,
    scopes: Scopes,
    budget: Budget,
    /// Set with the problem of an unknown name, which like any other ends the expansion.
    lacks_a_name: bool,
}

impl Expander<'_> {
    fn locate(&self, name: &str) -> Result<PathBuf> {
        let from = self.open_files.last().map_or(Path::new(""), |it| it);
        self.files.locate(name, from)
    }
}

/// A mistake in the file.
fn fault(message: impl std::fmt::Display) -> Problem {
    Problem::new(format!("xacro: {message}"))
}

/// Something that ROS may well take.
fn unsupported(what: impl std::fmt::Display) -> Problem {
    fault(format!("{what} is not supported"))
        .help("if ROS's xacro takes this file, use `urdf: {run: [xacro, FILE]}`")
}

fn no_such_file(name: &str) -> Problem {
    Problem::new(format!("xacro needs `{name}`, and there is no such file"))
}
