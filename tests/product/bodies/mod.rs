//! Real bodies in an assembly, and the rest of its audit.

mod audit;
mod corpus;
mod gaps;
mod meshes;

use crate::project::{Project, assert_says, assert_value, check};

const CASE: &str = "cases/arm.yaml";
const URDF: &str = "arm.urdf";

/// Three links in the XY plane. The shoulder is at the origin, and the elbow 400 mm along X.
fn arm([base, upper, fore]: [&str; 3]) -> String {
    let limit = "<axis xyz='0 0 1'/><limit lower='-3' upper='3' velocity='2' effort='10'/>";
    format!(
        "<robot name='toy'>\n<link name='base'>{base}</link>\n<link name='upper'>{upper}</link>\n<link name='fore'>{fore}</link>
        <joint name='shoulder' type='revolute'><parent link='base'/><child link='upper'/>{limit}</joint>
        <joint name='elbow' type='revolute'><parent link='upper'/><child link='fore'/><origin xyz='0.4 0 0'/>{limit}</joint></robot>"
    )
}

fn shape(xyz: &str, geometry: &str) -> String {
    format!("<collision><origin xyz='{xyz}'/><geometry><{geometry}/></geometry></collision>")
}

/// Bars 40 mm square, of which each reaches 20 mm past its joints.
fn bars() -> String {
    let [upper, fore] = [("0.2 0 0", 0.44), ("0.15 0 0", 0.34)]
        .map(|(xyz, length)| shape(xyz, &format!("box size='{length} 0.04 0.04'")));
    arm(["", &upper, &fore])
}

/// From the origin to `size` along each axis.
fn cube(size: f64) -> String {
    let corners = (0..8).map(|it| {
        [1, 2, 4]
            .map(|bit| (size * f64::from(it & bit != 0)).to_string())
            .join(" ")
    });
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    corners.map(|it| format!("v {it}\n")).collect::<String>() + faces
}

/// `keys` are those of the assembly, one a line.
fn project(urdf: &str, keys: &str) -> Project {
    let models = if keys.contains("models:") {
        ""
    } else {
        "models: {robot: {urdf: arm.urdf}}\n"
    };
    let keys: String = format!("{models}{keys}")
        .lines()
        .map(|it| format!("  {}\n", it.trim()))
        .collect();
    let project = Project::new();
    project.write(URDF, urdf).write(
        CASE,
        format!("units: {{length: mm, angle: deg}}\nassembly:\n{keys}"),
    );
    project
}
