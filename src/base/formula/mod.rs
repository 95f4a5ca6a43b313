//! The formula language: arithmetic over named values, parsed once and evaluated many times.

mod along;
mod condition;
#[cfg(test)]
mod condition_tests;
mod enclosure;
mod expr;
mod interval;
mod measure;
mod parser;
mod scope;
#[cfg(test)]
mod tests;

pub use self::condition::{Branch, Condition};
pub use self::expr::{Binary, Expr, Unary};
pub use self::scope::Scope;
