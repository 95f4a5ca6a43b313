//! `trajectory` cases, and the same checks of a solver's joints, on the arm of `fixtures/cell`.

mod checks;
mod golden;
mod ik;
mod reading;

use serde_json::{Value, json};

use crate::project::{Project, assert_says, assert_value, bundled, check, leaves_open};

const CASE: &str = "cases/plan.yaml";
const PLAN: &str = "plan";

/// `keys` are those of the trajectory, one a line.
fn project(plan: impl AsRef<[u8]>, keys: &str) -> Project {
    let project = Project::new();
    for entry in walkdir::WalkDir::new(bundled("fixtures/cell/arm"))
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file())
    {
        project.copy(
            entry.path(),
            entry
                .path()
                .strip_prefix(bundled("fixtures/cell"))
                .unwrap()
                .to_str()
                .unwrap(),
        );
    }
    let keys = format!("robot: {{urdf: arm/arm.urdf, packages: [.]}}\njoints: plan\n{keys}");
    let keys: String = keys
        .lines()
        .map(|it| format!("  {}\n", it.trim()))
        .collect();
    project.write(PLAN, plan).write(
        CASE,
        format!("units: {{length: mm, angle: rad}}\ntrajectory:\n{keys}"),
    );
    project
}

/// Only `turn` moves. Each row has a time, a position, and perhaps a velocity and an acceleration.
fn message<const N: usize>(rows: &[[f64; N]]) -> String {
    let point = |row: &[f64; N]| {
        let mut point = json!({"time_from_start": {"sec": row[0].floor(), "nanosec": (row[0].fract() * 1e9).round()}});
        for (key, value) in ["positions", "velocities", "accelerations"]
            .into_iter()
            .zip(&row[1..])
        {
            point[key] = json!([0, value, 0]);
        }
        point
    };
    json!({"joint_names": ["elbow", "turn", "shoulder"], "points": Vec::from_iter(rows.iter().map(point))}).to_string()
}

fn recorded(name: &str) -> String {
    std::fs::read_to_string(bundled("fixtures/cell").join(name)).unwrap()
}

fn failing(case: &Value) -> Vec<&str> {
    let checks = case["checks"].as_array().unwrap().iter();
    checks
        .filter(|it| it["status"] != "passed")
        .map(|it| it["name"].as_str().unwrap())
        .collect()
}
