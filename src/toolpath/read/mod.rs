//! One folder for each language that a toolpath can be written in.

pub mod gcode;
