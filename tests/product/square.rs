//! A small `slice` project whose every number can be worked out by hand.

use crate::project::Project;

pub const CASE: &str = "cases/square.yaml";
pub const GCODE: &str = "build/square.gcode";
pub const SNAPSHOT: &str = "snapshots/square.snap";
pub const PENDING: &str = "snapshots/square.snap.new";

const CASE_TEXT: &str = "\
description: A square wall
slice:
  stl: fixtures/box.stl
  gcode: build/square.gcode
  compare: moves
  tolerance: 0.01 mm
  checks:
    layer_count: 3
    layer_height: 2 mm
";

/// Three layers, 2 mm apart, of the square from -7 to 7, moved by `shift_x`.
pub fn gcode(date: &str, shift_x: f64) -> String {
    let mut text = format!("; sliced on {date}\nG21\nG90\nM83\n");
    for layer in 0..3 {
        let z = 2 * (layer + 1);
        text += &format!(";LAYER:{layer}\nG0 X{:.4} Y7 Z{z} F6000\n", 7.0 + shift_x);
        for (x, y) in [(-7.0, 7), (-7.0, -7), (7.0, -7), (7.0, 7)] {
            text += &format!("G1 X{:.4} Y{y} E70 F3000\n", x + shift_x);
        }
    }
    text
}

pub fn project() -> Project {
    let project = Project::new();
    project
        .write(CASE, CASE_TEXT)
        .write(GCODE, gcode("1 May", 0.0))
        .copy(
            crate::project::bundled("fixtures/slice/box.stl"),
            "fixtures/box.stl",
        );
    project
}

pub fn approved() -> Project {
    let project = project();
    project.approve();
    project
}

pub fn shift(project: &Project, by_mm: f64) {
    project.write(GCODE, gcode("2 May", by_mm));
}

/// The path of the golden that `snapshot` names.
pub fn golden_of(project: &Project, snapshot: &str) -> String {
    let text = project.read(snapshot);
    let (_, hash) = text.trim().rsplit_once("sha256:").unwrap();
    format!("snapshots/goldens/{hash}.gz")
}
