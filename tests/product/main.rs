//! The binary, used as people use it: in folders of their own, with no Cargo project.

#![allow(dead_code)]

#[cfg(unix)]
mod assembly;
mod commands;
mod docs;
#[cfg(unix)]
mod faults;
mod fk;
mod gate;
mod gcode;
mod ik;
mod mesh;
mod project;
mod reports;
mod scaffold;
mod signing;
mod slice;
mod square;
mod suite;
#[cfg(unix)]
mod terminal;
#[path = "../../src/testing.rs"]
mod testing;
