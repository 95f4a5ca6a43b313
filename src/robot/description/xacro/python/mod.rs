//! The part of Python 3 that robot descriptions use.

pub mod builtin;
pub mod members;
pub mod operators;
pub mod syntax;
mod tokens;
mod value;

pub use self::value::{Kind, Value};
