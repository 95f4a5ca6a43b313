//! Gives each step its layer, whatever the language: a reader only hands over steps and marks.

mod heights;
mod purge;
mod queue;

pub use self::purge::FirstBeads;
pub use self::queue::Layers;
