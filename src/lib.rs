//! A regression gate for slicers, frame transforms, IK solvers and collision models.

#![allow(dead_code)]

mod case;
mod collision;
mod formula;
mod gcode;
mod input;
mod kinematics;
mod mesh;
mod problem;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod toolpath;
mod units;
mod verify;
mod yaml;
