//! The page in headless Chromium, worked by `probe.js`.

use std::process::Command;

use serde_json::{Value, json};

use super::*;
use crate::findings::figure::{Bodies, Capsule, Frame, NearestPair, Skeleton};

const MARKUP: &str = "</script><!--<script><img src=x>\"'&amp;";

/// What the probe found, or `None` without Chromium.
fn probe(page: &str) -> Option<Value> {
    let chromium = crate::testing::program("chromium")?;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("page.html");
    let data = figures_in(page)[0].to_string().replace('<', "");
    let probe = include_str!("probe.js");
    let script = format!("<script>const FIRST_FIGURE = {data};\n{probe}</script></body>");
    std::fs::write(&file, page.replace("</body>", &script)).unwrap();
    let user = Command::new("id").arg("-u").output();
    let is_root = user.is_ok_and(|it| it.stdout.trim_ascii() == b"0");
    let output = Command::new(chromium)
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .args(["--window-size=1200,900", "--dump-dom"])
        .arg(file)
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let Some((_, rest)) = dom.split_once("<xmp>") else {
        panic!("{}", String::from_utf8_lossy(&output.stderr));
    };
    Some(rest.split_once("</xmp>").unwrap().0.parse().unwrap())
}

/// Three layers of one square, of which the second has a corner moved by 2 mm.
fn layers() -> Figure {
    let square = |x: f64| {
        vec![vec![
            [-5.0, -5.0],
            [x, -5.0],
            [5.0, 5.0001],
            [-5.0, 5.0],
            [-5.0, -5.0],
        ]]
    };
    let layer = |number: u32| {
        let moved = if number == 2 { 2.0 } else { 0.0 };
        let mut drawing = LayerDrawing::default();
        (drawing.before.deposit, drawing.after.deposit) = (square(5.0), square(5.0 + moved));
        Layer {
            number,
            z: number.into(),
            deviation: Some(moved),
            worst_at: Some([5.0 + moved, -5.0]),
            urgency: moved,
            drawing: Some(drawing),
        }
    };
    Figure::Layers(Layers {
        title: MARKUP.to_owned(),
        before_name: "approved".to_owned(),
        after_name: MARKUP.to_owned(),
        limit: Some(0.01),
        layers: (1..=3).map(layer).collect(),
        left_out: None,
    })
}

fn chart() -> Figure {
    Figure::Chart(Chart {
        series: vec![Series {
            name: MARKUP.to_owned(),
            points: vec![[1.0, 0.0], [2.0, 3.0], [3.0, f64::NAN], [4.0, 1.0]],
        }],
        limits: vec![2.0, f64::INFINITY],
        ..Chart::default()
    })
}

fn bodies() -> Figure {
    let model = |z: f64| Skeleton {
        name: MARKUP.to_owned(),
        frames: vec![
            Frame::default(),
            Frame {
                name: "tip".to_owned(),
                origin: [200.0, z, z],
                parent: Some(0),
            },
        ],
        capsules: vec![Capsule {
            name: format!("at {z}"),
            to: [200.0, z, z],
            radius: 20.0,
            ..Capsule::default()
        }],
    };
    Figure::Bodies(Bodies {
        title: String::new(),
        models: vec![model(0.0), model(100.0)],
        nearest: Some(NearestPair {
            names: ["at 0", "at 100"].map(str::to_owned),
            clearance: -40.0,
            ..NearestPair::default()
        }),
    })
}

#[test]
fn the_page_draws_filters_and_obeys_keys() {
    let empty = [
        Figure::Layers(Layers::default()),
        Figure::Chart(Chart::default()),
        Figure::Bodies(Bodies::default()),
    ];
    let hostile = Outcome {
        message: format!("`{MARKUP}`"),
        file: MARKUP.to_owned(),
        description: Some(MARKUP.to_owned()),
        problem: Some(Problem::new(MARKUP)),
        ..case(MARKUP, Status::Passed, empty.to_vec())
    };
    let run = Run::of([
        hostile,
        case("robot", Status::Changed, vec![chart(), bodies()]),
        case("square", Status::Failed, vec![layers()]),
    ]);
    let Some(found) = probe(&page(&run)) else {
        return;
    };
    let expected = json!({
        "names": ["square", "robot", MARKUP],
        "unpacked": [-5, -5, 7, -5, 5, 5.0001, -5, 5, -5, -5],
        "at first": ["Layer 2", "before after both bad"],
        "a layer up": ["Layer 3", "both"],
        "back at the worst": ["Layer 2", "before after both bad"],
        "zoomed into the empty middle": ["Layer 2", ""],
        "fitted": ["Layer 2", "before after both bad"],
        "panned away": ["Layer 2", ""],
        "dark": ["Layer 2", "before after both bad"],
        "themes differ": true,
        "open after j": ["robot"],
        "chart": "after bad",
        "bodies": ["before after bad", "before after bad"],
        "filtered by text": ["robot"],
        "filtered by status": ["square"],
        "faults": [],
    });
    assert_eq!(found, expected, "{found:#}");
}
