//! What is said of a change or a failure.

mod diagnoses;
mod fixtures;
mod headlines;
mod planted;
mod slices;
mod sorts;

use crate::project::Project;

const CASE: &str = "cases/arm.yaml";
const FORMULA: &str = "{formula: {x: 0.4*cos(q1)+0.3*cos(q1+q2)+0.1*cos(q1+q2+q3), \
    y: 0.4*sin(q1)+0.3*sin(q1+q2)+0.1*sin(q1+q2+q3), z: 0}}";

/// Three hinges about Z, with links of 400, 300 and 100 mm.
const ARM: &str = r#"<robot name="toy">
  <link name="base_link"/>
  <link name="upper">
    <inertial><mass value="2"/></inertial>
    <collision><geometry><cylinder radius="0.03" length="0.3"/></geometry></collision>
  </link>
  <link name="fore"/>
  <link name="hand"/>
  <link name="tool0"/>
  <joint name="shoulder" type="revolute">
    <parent link="base_link"/><child link="upper"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" velocity="2" effort="10"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/><child link="fore"/><origin xyz="0.4 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" velocity="2" effort="10"/>
  </joint>
  <joint name="wrist" type="revolute">
    <parent link="fore"/><child link="hand"/><origin xyz="0.3 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" velocity="2" effort="10"/>
  </joint>
  <joint name="flange" type="fixed">
    <parent link="hand"/><child link="tool0"/><origin xyz="0.1 0 0"/>
  </joint>
</robot>
"#;

/// `keys` are those under `kind`.
fn arm(kind: &str, keys: &str) -> Project {
    let project = Project::new();
    let case = format!("units: {{length: m, angle: rad}}\n{kind}: {{{keys}}}\n");
    project.write("arm.urdf", ARM).write(CASE, case);
    project
}

/// Where `ARM` puts its tool, in metres.
fn tool([a, b, c]: [f64; 3]) -> [f64; 3] {
    let along = |part: fn(f64) -> f64| 0.4 * part(a) + 0.3 * part(a + b) + 0.1 * part(a + b + c);
    [along(f64::cos), along(f64::sin), 0.0]
}

fn csv<Row: AsRef<[f64]>>(header: &str, rows: impl IntoIterator<Item = Row>) -> String {
    let line = |row: Row| Vec::from_iter(row.as_ref().iter().map(f64::to_string)).join(",") + "\n";
    format!(
        "{header}\n{}",
        String::from_iter(rows.into_iter().map(line))
    )
}
