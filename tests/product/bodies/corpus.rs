//! Public robots, against the gaps that coal measured.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;
use crate::testing::corpus;

fn rows(file: PathBuf) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(file)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn find(folder: &Path, extension: &str) -> PathBuf {
    let mut files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .map(|it| it.into_path());
    files
        .find(|it| it.extension().is_some_and(|it| it == extension))
        .unwrap()
}

#[test]
fn every_gap_is_coals_but_where_a_body_lies_inside_another() {
    let Some(folder) = corpus("bodies") else {
        return;
    };
    for (name, pairs) in [
        ("panda", 44),
        ("hyq", 94),
        ("solo", 70),
        ("open_manipulator_x", 11),
    ] {
        let (folder, project) = (folder.join(name), Project::new());
        let number = |text: &String| text.parse::<f64>().unwrap();
        let (mut poses, mut expect) = (serde_json::Map::new(), Vec::new());
        for (file, key) in [("clearance.csv", "nearest"), ("pairs.csv", "pair")] {
            for row in rows(folder.join(file)) {
                let (pair, gap) = ([&row["link_a"], &row["link_b"]], number(&row["distance_m"]));
                expect.push(
                    json!({key: pair, "pose": row["pose"], "clearance": gap, "within": 1e-6}),
                );
                let joints = row
                    .iter()
                    .filter(|it| ["joint", "_H", "_K"].iter().any(|part| it.0.contains(part)));
                let joints: BTreeMap<_, _> = joints.map(|it| (it.0, number(it.1))).collect();
                poses.entry(&row["pose"]).or_insert(json!(joints));
            }
        }
        let packages = [folder.clone(), folder.join("open_manipulator")]
            .into_iter()
            .filter(|it| it.exists());
        let robot = json!({"urdf": find(&folder, "urdf"), "packages": Vec::from_iter(packages)});
        let assembly = json!({"models": {"robot": robot}, "srdf": find(&folder, "srdf"), "bodies": "exact",
            "poses": poses, "expect": expect, "checks": {"clearance": 0}});
        project.write(
            CASE,
            json!({"units": {"length": "m", "angle": "rad"}, "assembly": assembly}).to_string(),
        );
        let case = project.expect("failed");
        assert_says(
            &check(&case, "clearance")["message"],
            &format!("of {pairs} pairs too near"),
        );
        let found = check(&case, "expect");
        let inside = found["message"]
            .as_str()
            .unwrap()
            .matches("lies inside")
            .count();
        assert_eq!(found["value"], json!(inside as f64), "{found:#}");
    }
}
