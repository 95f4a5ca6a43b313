use super::series::Series;
use super::{tables, wording};
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::table::{self, Layout};
use crate::base::units::Unit;
use crate::findings::figure::Figure;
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
        table.quantities(&tables::joint_columns(table, &joints.each_ref())?)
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

#[test]
fn a_series_knows_its_runs_and_passes_nothing_unmeasured() {
    let standing = Series(vec![3.0, 5.0, 1.0, f64::NAN, 5.0, 2.0])
        .against(2.0)
        .unwrap();
    assert_eq!((standing.row, standing.value), (1, 5.0));
    assert_eq!(standing.share("row"), "3 of 5 rows");
    assert_eq!(standing.places("row"), ["rows 1-2", "row 5"]);
    assert!(Series(vec![f64::NAN]).against(2.0).is_none());
}

#[test]
fn thinning_keeps_single_peaks() {
    let mut series = Series(vec![1.0; 100_000]);
    (series.0[54_320], series.0[54_321]) = (9.0, -4.0);
    let Figure::Chart(chart) = series.chart("error", "row", "mm", vec![2.0]) else {
        panic!("not a chart")
    };
    let points = &chart.series[0].points;
    assert!(
        points.len() <= 1200
            && points.contains(&[54_321.0, 9.0])
            && points.contains(&[54_322.0, -4.0])
    );
}

#[test]
fn a_listing_is_short_and_has_both_ends() {
    let lines = wording::listing(vec!["n".into(), "v".into()], 1000, |_| {
        vec![wording::places(-1e-9, 2)]
    });
    assert_eq!(
        (lines.len(), &*lines[1], &*lines[12]),
        (13, "1     0.00", "1000  0.00")
    );
}
