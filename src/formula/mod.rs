//! The formula language: arithmetic over named values, parsed once and evaluated many times.

mod expr;
mod parser;
mod scope;
#[cfg(test)]
mod tests;

pub use expr::{Binary, Expr, Unary};
pub use scope::Scope;
