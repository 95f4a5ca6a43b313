//! G-code: bytes → lines (`source`) → words (`syntax`) → steps (`machine`) → layers (`layers`).
//! What differs between machines is data (`dialect`).

mod comments;
mod dialect;
mod foreign;
mod layers;
mod machine;
mod reader;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod unmodelled;

pub use self::dialect::{Code, Description, Dialect};
pub use self::reader::Reader;
pub use self::source::lines_around;
pub use self::unmodelled::Waiver;

/// How to read a file, where the case says so.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub dialect: Description,
    pub waivers: Vec<Waiver>,
}
