//! One folder for each language that a toolpath can be written in. Each implements [`Language`].

mod language;
mod reader;

pub use self::language::{AllowList, Language, SourceLine};
pub use self::reader::{Interpreter, Layered, Notes, Reader};

pub mod gcode;
