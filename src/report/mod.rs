//! Results as people and programs read them. Each format escapes users' text for itself.

pub mod html;
pub mod json;
pub mod problem;
pub mod progress;
pub mod submission;
pub mod terminal;
pub mod wording;
