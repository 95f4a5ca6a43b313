//! A planted mistake is named, and none is named that does not explain every row.

use std::f64::consts::PI;

use super::*;
use crate::project::check;
use crate::testing::Random;

type Triple = [f64; 3];

/// A controller's log, with the joints as it gives them and its tool's position.
fn logged(rows: impl IntoIterator<Item = [Triple; 2]>) -> Project {
    let keys = "robot: {urdf: arm.urdf}, joints: log.csv, against: {poses: log.csv}";
    let project = arm("fk", keys);
    let rows = rows.into_iter().map(|it| it.concat());
    project.write("log.csv", csv("shoulder,elbow,wrist,x,y,z", rows));
    project
}

fn postures() -> impl Iterator<Item = Triple> {
    let mut random = Random(14);
    (0..8).map(move |_| [(); 3].map(|()| random.between(-1.5, 1.5)))
}

/// The lines that follow the four which every failure of `position` has.
fn diagnosis(project: &Project) -> String {
    let case = project.expect("failed");
    let message = check(&case, "position")["message"].as_str().unwrap();
    Vec::from_iter(message.lines().skip(4)).join("\n")
}

fn turned(angle: f64) -> impl Fn(Triple) -> [Triple; 2] {
    move |[a, b, c]| [[a, b, c], tool([a - angle, b, c])]
}

fn coupled(factor: f64) -> impl Fn(Triple) -> [Triple; 2] {
    move |[a, b, c]| [[a, b, c], tool([a, b + factor * a, c])]
}

#[test]
fn a_turned_base_is_named_with_its_angle() {
    let project = logged(postures().map(turned(PI)));
    project.goldpath(&["run"]).exits(1).matches_transcript();
    for degrees in [90.0, -90.0, 30.0, 91.0, -137.5, 0.25f64] {
        let found = diagnosis(&logged(postures().map(turned(degrees.to_radians()))));
        let expected = format!("after a turn of {degrees} deg about Z");
        assert!(
            found.contains(&expected) && !found.contains('\n'),
            "{found}"
        );
    }
}

#[test]
fn a_forgotten_coupling_is_named_and_the_advice_mends_the_case() {
    let project = logged(postures().map(coupled(-1.0)));
    project.goldpath(&["run"]).exits(1).matches_transcript();
    for factor in [-1.0, 1.0, 0.5, -0.0125, 2.0] {
        let project = logged(postures().map(coupled(factor)));
        let advice = format!("coupling: {{elbow: {{shoulder: {factor}}}}}");
        let found = diagnosis(&project);
        assert!(found.contains(&advice) && !found.contains('\n'), "{found}");
        project.edit(CASE, "arm.urdf", &format!("arm.urdf, {advice}"));
        project.expect("new");
        let mistaken = format!("shoulder: {}}}", -factor);
        project.edit(CASE, &format!("shoulder: {factor}}}"), &mistaken);
        let expected = format!("{} times shoulder added to elbow: check", 2.0 * factor);
        assert!(diagnosis(&project).contains(&expected), "{factor}");
    }
}

#[test]
fn a_mirror_is_offered_beside_the_joint_that_would_do_the_same() {
    let angles = [-5.0, 2.0, 7.0, 11.0f64];
    // With these joints the flange is 1462.5 mm from the first axis.
    let target = |it: f64| [1462.5 * it.cos(), -1462.5 * it.sin(), 1905.0];
    let project = Project::new();
    let keys = "robot: {builtin: abb-irb6700-200-260}, targets: t.csv, joints: q.csv";
    let joints = angles.map(|it| [it, 0.0, 0.0, 0.0, 90.0, 0.0]);
    project
        .write(
            CASE,
            format!("units: {{length: mm, angle: deg}}\nik: {{{keys}}}"),
        )
        .write(
            "t.csv",
            csv("x,y,z", angles.map(f64::to_radians).map(target)),
        )
        .write("q.csv", csv("j1,j2,j3,j4,j5,j6", joints));
    project.goldpath(&["run"]).exits(1).matches_transcript();
}

#[test]
fn one_row_against_a_diagnosis_rules_it_out() {
    let mirrored = |joints| {
        let [x, y, z] = tool(joints);
        [joints, [-x, y, z]]
    };
    let mistakes: [&dyn Fn(Triple) -> [Triple; 2]; 5] = [
        &turned(PI),
        &turned(0.5),
        &coupled(-1.0),
        &coupled(0.3),
        &mirrored,
    ];
    for (index, mistake) in mistakes.into_iter().enumerate() {
        let mut rows = Vec::from_iter(postures().map(mistake));
        assert_ne!(diagnosis(&logged(rows.clone())), "", "{index}");
        rows[index][1][2] += 0.1;
        assert_eq!(diagnosis(&logged(rows)), "", "{index}");
    }
}

#[test]
fn a_diagnosis_that_leaves_an_error_says_how_much() {
    let mut rows = Vec::from_iter(postures().map(turned(PI)));
    rows[3][1][2] += 0.005;
    let found = diagnosis(&logged(rows));
    assert!(
        found.contains("half turn about Z") && found.contains("leaves up to 5 mm"),
        "{found}"
    );
}
