//! Faults of several sorts and sizes at once: each sort has its own worst.

use serde_json::{Value, json};

use super::*;
use crate::testing::Random;

/// Pins the text, and holds the JSON's sorts against `expected`: a name, a value and a place each.
#[track_caller]
fn has_sorts(project: &Project, expected: &[(&str, f64, &str)]) {
    project.goldpath(&["run"]).exits(1).matches_transcript();
    let case = project.expect("changed");
    let sorts = case["change"]["output"]["sorts"].as_array().unwrap();
    assert_eq!(sorts.len(), expected.len(), "{sorts:#?}");
    for (sort, &(name, value, at)) in sorts.iter().zip(expected) {
        assert_eq!(
            [
                &sort["name"],
                sort.get("at")
                    .filter(|it| it.is_string())
                    .unwrap_or(&json!(""))
            ],
            [name, at]
        );
        assert!(
            (sort["value"].as_f64().unwrap() - value).abs() < 1e-6,
            "{sort}"
        );
    }
}

#[test]
fn one_inserted_item_of_a_json_list_is_one_finding() {
    let segment =
        |z: i32| json!({"type": "perimeter", "layer": z / 2, "points": [[7, 7, z], [-7, 7, z]]});
    let mut segments = Vec::from_iter((1..=20).map(|layer| segment(2 * layer)));
    let project = arm("output", "of: out.json");
    let write =
        |all: &[Value]| project.write("out.json", format!("{:#}", json!({"segments": all})));
    write(&segments).approve();
    segments.insert(
        1,
        json!({"type": "travel", "layer": 1, "points": [[0, 0, 5], [7, 7, 2]]}),
    );
    has_sorts(write(&segments), &[("added", 8.0, "segments[1] (line 19)")]);
}

#[test]
fn a_table_tells_its_rows_and_each_columns_worst() {
    let mut random = Random(14);
    let mut rows = Vec::from_iter((0..60).map(|it| [f64::from(it), random.below(900) as f64, 0.5]));
    let project = arm("output", "of: out.csv");
    project
        .write("out.csv", csv("step,x,width", &rows))
        .approve();
    rows[..30].iter_mut().for_each(|row| row[1] += 1.0);
    (rows[25][1], rows[40][2]) = (rows[25][1] + 299.0, 5.0);
    rows.remove(50);
    let expected = [
        ("lost", 1.0, "the approved line 52"),
        ("numbers", 300.0, "line 27, column x"),
    ];
    has_sorts(
        project.write("out.csv", csv("step,x,width", &rows)),
        &expected,
    );
}

#[test]
fn poses_tell_their_count_their_furthest_move_and_their_largest_turn() {
    let keys = "robot: {urdf: arm.urdf}, joints: log.csv, against: {poses: log.csv}, checks: {position: 1}";
    let project = arm("fk", keys);
    let write = |rows: &[[f64; 9]]| {
        project.write(
            "log.csv",
            csv("shoulder,elbow,wrist,x,y,z,roll,pitch,yaw", rows),
        )
    };
    let mut rows = vec![[0.0, 0.0, 0.0, 0.8, 0.0, 0.0, 0.0, 0.0, 0.0]; 6];
    write(&rows).approve();
    (rows[0][4], rows[3][5], rows[1][8], rows[4][6]) = (0.001, 0.25, 0.001, 0.5);
    let turn = ("orientation", 0.5f64.to_degrees(), "pose 5");
    has_sorts(
        write(&rows[..5]),
        &[("count", 1.0, ""), ("position", 250.0, "pose 4"), turn],
    );
}

fn solved() -> (Project, Vec<[f64; 5]>) {
    let keys = "robot: {urdf: arm.urdf}, targets: t.csv, joints: q.csv, checks: {position: 2}";
    let rows = Vec::from_iter((0..6).map(|it| [0.1, 0.2, 0.3, f64::from(it), 1.0]));
    let project = arm("ik", keys);
    project.write("t.csv", csv("x,y,z", [tool([0.1, 0.2, 0.3]); 6]));
    solve(&project, &rows).approve();
    (project, rows)
}

fn solve<'a>(project: &'a Project, rows: &[[f64; 5]]) -> &'a Project {
    project.write("q.csv", csv("shoulder,elbow,wrist,time,success", rows))
}

#[test]
fn a_solution_tells_its_flags_its_longest_delay_and_all_its_joints() {
    let (project, mut rows) = solved();
    (rows[1][3], rows[5][3], rows[2][4]) = (1.01, 65.0, 0.0);
    (rows[0][0], rows[1][0], rows[4][2]) = (0.101, 0.101, 1.3);
    let hinges = ("hinges", 1f64.to_degrees(), "wrist at waypoint 5");
    let expected = [
        ("flags", 1.0, "waypoint 3"),
        ("times", 60.0, "waypoint 6"),
        hinges,
    ];
    has_sorts(solve(&project, &rows), &expected);
}

#[test]
fn an_assembly_tells_moves_turns_and_lost_links() {
    let project = arm("assembly", "models: {a: {poses: links.csv}}");
    let write = |links: &[(usize, f64, f64)]| {
        let line = |(link, x, yaw): &(_, _, _)| format!("link{link},{x},0,0,0,0,{yaw}\n");
        let lines = String::from_iter(links.iter().map(line));
        project.write("links.csv", format!("link,x,y,z,roll,pitch,yaw\n{lines}"))
    };
    write(&Vec::from_iter((0..20).map(|link| (link, 0.0, 0.0)))).approve();
    let mut links = Vec::from_iter((1..21).map(|link| (link, 0.001, 0.0)));
    (links[14].1, links[17]) = (0.3, (18, 0.0, 1.0));
    let expected = [
        ("position", 300.0, "a: link15 in zero"),
        ("orientation", 1f64.to_degrees(), "a: link18 in zero"),
        ("lost", 1.0, "a: link0 in zero"),
        ("added", 1.0, "a: link20 in zero"),
    ];
    has_sorts(write(&links), &expected);
}
