use super::joint_columns;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::table::{self, Layout};
use crate::base::units::Unit;
use crate::robot::kinematics::{JointKind, Variable};

fn joint_values(names: [&str; 2], text: &str) -> Result<Vec<f64>> {
    let joints = names.map(|name| Variable {
        name: name.to_owned(),
        kind: JointKind::Revolute,
        limits: None,
        link: 0,
    });
    let mut layout = Layout::default();
    layout.outer_units.angle = Unit::named("rad");
    table::read(&Input::from_bytes("t", text), &layout, |table| {
        table.quantities(&joint_columns(table, &joints.each_ref())?)
    })
}

#[test]
fn joints_bind_by_name_then_by_number_then_by_place() {
    for text in [
        "time,Elbow,shoulder\n9,2,1",
        "q2,q1\n2,1",
        "q1,q0\n2,1",
        "J1 (rad);J2 (rad);speed\n1;2;9",
        "1,2",
        r#"[{"solution":[1,2],"position":[7,8,9]}]"#,
        r#"[{"joints":{"elbow":2,"shoulder":1}}]"#,
        r#"{"joint_names":["elbow","grip","shoulder"],"points":[{"positions":[2,9,1],"velocities":[0,0,0]}]}"#,
        r#"[{"name":["elbow","shoulder"],"position":[2,1]}]"#,
    ] {
        assert_eq!(
            joint_values(["shoulder", "elbow"], text).unwrap(),
            [1.0, 2.0],
            "{text}"
        );
    }
}

#[test]
fn doubtful_joint_columns_are_refused() {
    for (text, cause) in [
        ("9,1,2", "3 columns and no header"),
        ("q1,q2,q3\n1,2,3", "has no column `rail`"),
        ("rail,other\n1,2", "has no column `joint_1`"),
        (
            "joint_1,joint_2\n1,2",
            "`joint_1` by its name, but `rail` by its number",
        ),
    ] {
        let message = joint_values(["rail", "joint_1"], text)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
