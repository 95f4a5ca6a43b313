//! The binary, used as people use it: in folders of their own, with no Cargo project.

#![allow(dead_code)]

mod project;
#[path = "../../src/testing.rs"]
mod testing;
