//! `transform` cases. Every result here comes from a formula in this file.

use serde_json::Value;

use crate::project::{Project, assert_says, assert_value, check, leaves_open};
use crate::testing::{Random, program};

type Point = [f64; 3];

const CASE: &str = "cases/a.yaml";
/// A quarter turn about Z takes (x, y, z) to (-y, x, z).
const TURNED: &str = "{xyz: [1800, 40, 500], rpy: [0, 0, 90]}";
const SCENE: &str = "{scene: {build_plate: [1800, 500, 300], robot: [100, 0, 0]}}";

fn points() -> Vec<Point> {
    let mut random = Random(18);
    Vec::from_iter((0..12).map(|_| [0; 3].map(|_| random.between(-300.0, 300.0))))
}

fn placed([x, y, z]: Point) -> Point {
    [1800.0 - y, 40.0 + x, 500.0 + z]
}

fn table(header: &str, rows: impl IntoIterator<Item = impl AsRef<[f64]>>) -> String {
    let line =
        |row: &[f64]| Vec::from_iter(row.iter().map(|it| format!("{it:.6}"))).join(",") + "\n";
    format!("{header}\n") + &String::from_iter(rows.into_iter().map(|it| line(it.as_ref())))
}

fn project(placement: &str, change: impl Fn(Point) -> Point) -> Project {
    let project = Project::new();
    let case = format!(
        "units: {{length: mm, angle: deg}}\ntransform:\n  points: points.csv\n  placement: {placement}\n  result: result.csv\n"
    );
    project
        .write(CASE, case)
        .write("points.csv", table("x,y,z", points()))
        .write(
            "result.csv",
            table("x,y,z", points().into_iter().map(change)),
        );
    project
}

fn add(project: &Project, keys: &str) {
    project.write(CASE, project.read(CASE) + "  " + keys + "\n");
}

fn diagnosis(case: &Value, name: &str) -> Vec<String> {
    check(case, name)["message"]
        .as_str()
        .unwrap()
        .lines()
        .skip(1)
        .map(String::from)
        .collect()
}

#[test]
fn a_right_change_of_frame_passes_and_a_moved_one_is_changed_or_failed() {
    project(SCENE, |[x, y, z]| [1700.0 + x, y - 300.0, 500.0 + z]).approve();
    let project = project(TURNED, placed);
    add(&project, "checks: {position: 1}");
    project.approve();
    for (by, code) in [(0.0005, 0), (0.5, 1), (1.5, 1)] {
        let moved = points()
            .into_iter()
            .map(placed)
            .map(|[x, y, z]| [x, y, z + by]);
        project.write("result.csv", table("x,y,z", moved));
        assert_value(&project.run_case(), "position", by, 2e-6);
        project.goldpath(&["run"]).exits(code);
    }
    project.goldpath(&["run"]).matches_transcript();
}

#[test]
fn each_classic_mistake_is_named() {
    type Mistake = (&'static str, fn(Point) -> Point, &'static [&'static str]);
    let mistakes: [Mistake; 18] = [
        (
            TURNED,
            |[x, y, z]| [1800.0 + x, 40.0 + z, 500.0 + y],
            &[
                "Y and Z swapped: (x, z, y), which is left-handed, and the placement's turn was left out",
            ],
        ),
        (
            TURNED,
            |[x, y, z]| [40.0 - y, x - 1800.0, z - 500.0],
            &["subtracted before the turn"],
        ),
        (
            TURNED,
            |it| placed(it).map(|it| (it / 20.0).round() / 50.0),
            &["1000 times too small", "That leaves"],
        ),
        (
            TURNED,
            |it| placed(it).map(|it| it / 1000.0),
            &["1000 times too small"],
        ),
        (
            TURNED,
            |it| placed(it.map(|it| it * 25.4)),
            &["inches", "is right"],
        ),
        (
            TURNED,
            |it| placed(it).map(|it| it * 1.01),
            &["1.01 times too large"],
        ),
        (
            TURNED,
            |[x, y, z]| [-y, x, z],
            &["(1800, 40, 500) mm was left out"],
        ),
        (
            TURNED,
            |[x, y, z]| [1.8 - y, 0.04 + x, 0.5 + z],
            &["is added 1000 times too small"],
        ),
        (
            TURNED,
            |[x, y, z]| [1800.0 + x, 40.0 + y, 500.0 + z],
            &["turn was left out"],
        ),
        (
            TURNED,
            |[x, y, z]| [y - 40.0, 1800.0 - x, z - 500.0],
            &["inverse of the placement"],
        ),
        (
            TURNED,
            |[x, y, z]| [-y - 40.0, x + 1800.0, z + 500.0],
            &["before the turn"],
        ),
        (
            TURNED,
            |[x, y, z]| placed([x, -y, z]),
            &["taken with Y mirrored"],
        ),
        (TURNED, |[x, y, z]| placed([z, y, x]), &["X and Z swapped"]),
        (
            TURNED,
            |[x, y, z]| placed([x, y, z + 0.2]),
            &["constant offset of (0, 0, 0.2) mm"],
        ),
        (
            TURNED,
            |[x, y, z]| placed([0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y, z]),
            &["36.8699 deg about (0, 0, 1)"],
        ),
        (
            SCENE,
            |[x, y, z]| [1800.0 + x, y - 300.0, 500.0 + z],
            &["lacks the robot's own place"],
        ),
        (
            SCENE,
            |[x, y, z]| [1700.0 + x, 500.0 + z, 300.0 - y].map(|it| it / 1000.0),
            &["1000 times too small", "from Z-up to Y-up"],
        ),
        (TURNED, |[x, y, z]| placed([x, y, 2.0 * z]), &[]),
    ];
    for (placement, change, expected) in mistakes {
        let told = diagnosis(&project(placement, change).expect("failed"), "position");
        let is_told = told.len() == expected.len()
            && told
                .iter()
                .zip(expected)
                .all(|(line, it)| line.contains(it));
        assert!(is_told, "{expected:?}: {told:#?}");
    }
}

#[test]
fn one_stray_point_and_a_lost_row_fail_with_no_diagnosis() {
    let stray = points()[7];
    let case = project(TURNED, |it| if it == stray { it } else { placed(it) }).expect("failed");
    assert_eq!(check(&case, "position")["at"], "point 8");
    assert_eq!(diagnosis(&case, "position"), [""; 0]);
    let project = project(TURNED, placed);
    project.write(
        "result.csv",
        table("x,y,z", points().into_iter().take(11).map(placed)),
    );
    assert_says(
        &project.expect("failed")["message"],
        "count: the result has 11 rows for 12 points",
    );
}

#[test]
fn normals_turn_and_neither_move_nor_scale() {
    let normals = [[0.0, 0.0, 1.0], [0.6, 0.0, 0.8], [0.0, -1.0, 0.0]];
    let with_normals = |point: fn(Point) -> Point, normal: fn(Point) -> Point| {
        let rows = points().into_iter().zip(normals.into_iter().cycle());
        table(
            "x,y,z,nx,ny,nz",
            rows.map(|it| [point(it.0), normal(it.1)].concat()),
        )
    };
    let project = project(TURNED, placed);
    project.write("points.csv", with_normals(|it| it, |it| it));
    assert!(leaves_open(&project.expect("new"), "normals"));
    project
        .write("result.csv", with_normals(placed, |[x, y, z]| [-y, x, z]))
        .approve();
    type Mistake = (fn(Point) -> Point, f64, &'static str);
    let mistakes: [Mistake; 2] = [
        (|it| it, 90.0, "turn was left out"),
        (|[x, y, z]| [y, -x, -z], 180.0, "reversed"),
    ];
    for (normal, degrees, told) in mistakes {
        let case = project
            .write("result.csv", with_normals(placed, normal))
            .expect("failed");
        assert_value(&case, "normal", degrees, 1e-6);
        assert_says(&check(&case, "normal")["message"], told);
    }
    type Slip = (fn(Point) -> Point, &'static str);
    let slips: [Slip; 3] = [
        (
            |[x, y, z]| [-y, x, z].map(|it| it / 1000.0),
            "1000 times too small",
        ),
        (placed, "as if they were points"),
        (
            |it| {
                placed(it)
                    .map(|part| part / placed(it).iter().map(|it| it * it).sum::<f64>().sqrt())
            },
            "as if they were points",
        ),
    ];
    for (normal, told) in slips {
        let case = project
            .write("result.csv", with_normals(placed, normal))
            .expect("failed");
        assert_says(&check(&case, "normal")["message"], told);
    }
    add(&project, "checks: {normal: 0.1}");
    project.write(
        "result.csv",
        table("x,y,z", points().into_iter().map(placed)),
    );
    assert_says(&project.expect("error")["message"], "measured nothing");
}

#[test]
fn the_way_back_must_give_the_points_again() {
    let Some(_) = program("awk") else { return };
    let project = project(TURNED, placed);
    add(
        &project,
        "inverse: {run: [awk, '-F,', -v, 'OFMT=%.9f', -f, back.awk, '{points}']}",
    );
    project
        .write(
            "back.awk",
            "BEGIN { OFS = \",\" } NR == 1 { print; next } { print $2 - 40, 1800 - $1, $3 - 500 }",
        )
        .approve();
    let case = project.edit("back.awk", "500", "497").expect("failed");
    assert_value(&case, "round_trip", 3.0, 1e-5);
    assert_eq!(check(&case, "position")["status"], "passed");
    project.edit("back.awk", "497 }", "500 } NR == 5 { exit }");
    assert_says(
        &project.expect("failed")["message"],
        "4 rows came back for 12 points",
    );
}

/// NumPy 2.4 gives 0.5118216247002567 as the first of `default_rng(1).random()`.
#[test]
fn points_are_handed_over_in_their_own_unit() {
    let project = Project::new();
    for (units, handed) in [
        ("", "11.8216247002"),
        ("units: {length: m}, ", "0.0118216247002"),
    ] {
        let points = format!("{{{units}random: {{seed: 1, count: 3, range: [-500 mm, 500 mm]}}}}");
        let result = "{run: [sh, -c, 'tee seen.csv < \"$0\"', '{points}'], units: {length: m}}";
        project.write(
            CASE,
            format!("transform: {{points: {points}, result: {result}}}"),
        );
        project.expect(if units.is_empty() { "failed" } else { "new" });
        assert!(
            project
                .read("seen.csv")
                .starts_with(&format!("x,y,z\n{handed}"))
        );
    }
}

#[test]
fn a_toolpath_gives_the_ends_of_its_moves_and_one_layer_leaves_the_height_open() {
    let project = project(TURNED, placed);
    let ends = [[0.0, 0.0, 2.0], [10.0, 0.0, 2.0], [10.0, 5.0, 2.0]];
    project
        .edit(CASE, "points.csv", "job.gcode")
        .write(
            "job.gcode",
            "G21\nG28\nG1 X0 Y0 Z2 F600\nG1 X10 E1\nG1 E0\nG1 Y5 E2\n",
        )
        .write("result.csv", table("x,y,z", ends.map(placed)));
    assert!(leaves_open(&project.expect("new"), "off the plane"));
}

#[test]
fn mistakes_in_the_case_are_named() {
    let project = Project::new();
    project.write("r.csv", "x,y,z\n1,2,3\n");
    for (name, points, more) in [
        ("count", "{random: {seed: 1, count: 0}}", ""),
        ("inverse", "r.csv", "inverse: r.csv"),
        (
            "range",
            "{random: {seed: 1, count: 5, range: [1 m, 1 m]}}",
            "",
        ),
        ("round_trip", "r.csv", "checks: {round_trip: 1 mm}"),
        ("unit", "{random: {seed: 1, count: 1}}", ""),
    ] {
        project.write(
            &format!("cases/{name}.yaml"),
            format!("transform:\n  points: {points}\n  result: r.csv\n  {more}"),
        );
    }
    project.goldpath(&["run"]).exits(2).matches_transcript();
}

#[test]
fn the_length_of_a_normal_counts_wherever_it_is_written() {
    let project = Project::new();
    let case =
        "units: {length: mm}\ntransform:\n  points: p.csv\n  result: {file: r.json, at: points}\n";
    project
        .write(CASE, case)
        .write("p.csv", "x,y,z\n1,2,3\n")
        .write("r.json", r#"{"normal": [0, 0, 1], "points": [[1, 2, 3]]}"#);
    project.approve().edit("r.json", "0, 1]", "0, 1000]");
    assert_says(
        &project.expect("changed")["message"],
        "1 of 1 normal changed in length, by up to 99900 %",
    );
    add(&project, "checks: {normal: 1 deg}");
    assert_says(
        &project.expect("failed")["message"],
        "has the length 1000, not 1",
    );
    project
        .write(
            CASE,
            project.read(CASE) + "expect_failure: normal\ngolden: false",
        )
        .approve();
    project.edit("r.json", "1000", "2000").expect("changed");
}

#[test]
fn the_inverse_gets_the_unit_of_the_results_header_and_is_diagnosed_on_its_own() {
    let project = project(TURNED, placed);
    let metres = points()
        .into_iter()
        .map(|it| placed(it).map(|it| it / 1000.0));
    add(
        &project,
        "inverse: {run: [sh, -c, 'tee seen.csv < \"$0\"', '{points}'], units: {length: m}}",
    );
    let case = project
        .write("result.csv", table("x_m,y_m,z_m", metres))
        .expect("failed");
    assert!(project.read("seen.csv").starts_with("x,y,z\n1.67"));
    let told = diagnosis(&case, "round_trip");
    assert!(
        told.len() == 3
            && told[1].contains("turn was left out")
            && told[2].contains("was left out"),
        "{told:?}"
    );
}

#[test]
fn a_mistake_of_units_does_not_hide_a_second_one() {
    let project = project(TURNED, |it| {
        placed(it.map(|it| it * 1.05)).map(|it| it / 1000.0)
    });
    add(&project, "checks: {position: 0.1}");
    let told = diagnosis(&project.expect("failed"), "position");
    assert!(told.last().unwrap().starts_with("That leaves"), "{told:?}");
}
