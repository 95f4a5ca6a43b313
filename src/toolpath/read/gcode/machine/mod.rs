//! The modal state of a machine: words in, steps out. Units are converted here, once.
//!
//! `state` holds the machine, made of parts that do not know it. The other files are its methods,
//! and calls go one way: `replay`, `line`, `repeats`, `splitting`, `block`, each kind of code,
//! `motion`, `record`, `state`.

mod arc;
mod block;
mod codes;
mod command;
mod coordinates;
mod cycle;
mod extruder;
mod extrusion;
mod flow;
mod jumps;
mod keywords;
mod line;
mod listed;
mod modes;
mod motion;
mod notebook;
mod notes;
mod oddities;
mod offsets;
mod record;
mod repeats;
mod replay;
mod saved;
mod script;
mod splitting;
mod state;
mod words;

pub use self::state::Machine;
