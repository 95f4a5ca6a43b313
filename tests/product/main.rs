//! The binary, used as people use it: in folders of their own, with no Cargo project.

mod assembly;
mod bodies;
mod changes;
#[cfg(unix)]
#[path = "../../src/report/html/tests/chromium.rs"]
mod chromium;
#[cfg(unix)]
mod commands;
mod docs;
mod explanations;
#[cfg(unix)]
mod faults;
mod fixtures;
mod fk;
mod gate;
mod gcode;
#[cfg(unix)]
mod guides;
mod ik;
mod limits;
mod mesh;
#[cfg(unix)]
mod page;
mod pipelines;
mod prints;
mod programs;
mod project;
mod reports;
mod review;
mod scaffold;
mod sharing;
mod signing;
mod slice;
mod square;
mod suite;
#[cfg(unix)]
mod terminal;
#[allow(dead_code, reason = "shared with the unit tests, which use more of it")]
#[path = "../../src/testing.rs"]
mod testing;
mod trajectory;
mod transcript;
mod transform;
mod upgrade;
mod verdicts;
#[cfg(windows)]
mod windows;
#[cfg(unix)]
mod workflow;
