//! The page in Chromium, with figures that are made by hand.

use serde_json::json;

use super::chromium::Chromium;
use super::*;
use crate::findings::Sort;
use crate::findings::figure::{Bodies, Capsule, Colouring, Frame, Measure, Outline, Skeleton};

const MARKUP: &str = "</script><!--<script><img src=x>\"'&amp;";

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
            ..Layer::default()
        }
    };
    Figure::Layers(Layers {
        title: MARKUP.to_owned(),
        before_name: "approved".to_owned(),
        after_name: MARKUP.to_owned(),
        limit: Some(0.01),
        layers: (1..=3).map(layer).collect(),
        ..Layers::default()
    })
}

fn chart() -> Figure {
    Figure::Chart(Chart {
        series: vec![Series {
            name: MARKUP.to_owned(),
            points: vec![[1.0, 0.0], [2.0, 3.0], [3.0, f64::NAN], [4.0, 1.0]],
        }],
        limits: [None, Some(2.0)],
        ..Chart::default()
    })
}

fn bodies() -> Figure {
    let model = |z: f64| Skeleton {
        name: MARKUP.to_owned(),
        solids: Vec::new(),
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
        measure: Some(Measure {
            fails: true,
            capsules: vec![(0, "at 0".to_owned())],
            message: MARKUP.to_owned(),
            ..Measure::default()
        }),
    })
}

#[test]
fn a_body_that_is_no_capsule_is_drawn_by_its_outline() {
    let Some(mut browser) = Chromium::start(1200) else {
        return;
    };
    for (picked, colours) in [("table", "bad"), ("other", "")] {
        let outline = vec![vec![[0.0, 0.0], [900.0, 0.0], [900.0, 600.0]]];
        let solids = vec![Outline {
            name: "table".to_owned(),
            views: [(); 3].map(|()| outline.clone()),
        }];
        // The two points are out of sight, so only the outline can be red.
        let measure = Measure {
            fails: true,
            points: [[1e6; 3]; 2],
            capsules: vec![(0, picked.to_owned())],
            ..Measure::default()
        };
        let figure = Bodies {
            title: String::new(),
            models: vec![Skeleton {
                solids,
                ..Skeleton::default()
            }],
            measure: Some(measure),
        };
        browser.open(
            &page(&Run::of([case(
                "cell",
                Status::Failed,
                vec![Figure::Bodies(figure)],
            )])),
            "",
        );
        assert_eq!(browser.eval("coloursOn(one('canvas'), ['bad'])"), colours);
    }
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
    let Some(mut browser) = Chromium::start(1200) else {
        return;
    };
    let page = page(&run);
    browser.open(&page, "");
    assert_eq!(
        browser.eval("names('.case')"),
        json!(["square", "robot", MARKUP])
    );
    let packed = &figures_in(&page)[0]["layers"][1][4][1];
    let unpacked = browser.eval(&format!("[...unpackLines({packed})[0]]"));
    assert_eq!(unpacked, json!([-5, -5, 7, -5, 5, 5.0001, -5, 5, -5, -5]));

    let ground = "getComputedStyle(document.body).backgroundColor";
    let look = "[one('.reading b').textContent, coloursOn(one('canvas'), ['before', 'after', 'both', 'bad'])]";
    let (light, all) = (browser.eval(ground), "before after both bad");
    browser.click("one('#theme')");
    assert_ne!(browser.eval(ground), light);
    browser.click("one('canvas')");
    assert_eq!(browser.eval(look), json!(["Layer 2", all]));
    for (keys, layer, colours) in [
        ("] ]", "Layer 3", "both"),
        ("w", "Layer 2", all),
        (&["ArrowLeft"; 30].join(" "), "Layer 2", ""),
        ("0", "Layer 2", all),
    ] {
        browser.press(keys);
        assert_eq!(browser.eval(look), json!([layer, colours]), "{keys}");
    }

    browser.press("j");
    assert_eq!(browser.eval("names('.case[open]')"), json!(["robot"]));
    let colours = browser.eval("shown('canvas').map((canvas) => coloursOn(canvas))");
    assert_eq!(
        colours,
        json!(["after bad", "before after bad", "before after bad"])
    );
    browser.press("j");

    let (search, left) = ("one('#filter input')", "names('.case:not([hidden])')");
    browser.eval(&format!(
        "Object.assign({search}, {{value: 'ROB'}}).oninput()"
    ));
    assert_eq!(browser.eval(left), json!(["robot"]));
    browser.eval(&format!("{search}.value = ''"));
    browser.click("one('#filter .failed')");
    assert_eq!(browser.eval(left), json!(["square"]));
    // A figure that failed or was never built, or markup that came from a case.
    let faults = browser.eval("all('.notice, img, main script').map((it) => it.outerHTML)");
    assert_eq!(faults, json!([]));
}

#[test]
fn a_group_folds_its_cases_until_one_is_asked_for() {
    let Some(mut browser) = Chromium::start(1200) else {
        return;
    };
    let members = (0..3).map(crate::runner::group::tests::faster);
    let page = page(&Run::of(members.chain([case(
        "odd",
        Status::Changed,
        Vec::new(),
    )])));
    let heads = "texts('.head h2')";
    let whole = json!(["3 cases", "parts/000", "parts/001", "parts/002", "odd"]);
    browser.open(&page, "");
    assert_eq!(browser.eval(heads), json!(["3 cases", "odd"]));
    browser.click("one('.members > summary')");
    assert_eq!(browser.eval(heads), whole);

    browser.open(&page, "#parts/001");
    assert_eq!(
        browser.eval("texts('.case[open] h2')"),
        json!(["parts/001"])
    );

    browser.open(&page, "");
    for (text, left) in [
        ("odd", json!(["odd"])),
        ("parts/002", json!(["3 cases", "parts/002"])),
        ("", whole),
    ] {
        browser.eval(&format!(
            "Object.assign(one('#filter input'), {{value: '{text}'}}).oninput()"
        ));
        assert_eq!(browser.eval(heads), left, "{text}");
    }
}

#[test]
fn a_difference_has_its_sorts_then_its_totals_and_opens_in_its_colouring() {
    let Figure::Layers(mut figure) = layers() else {
        panic!("not layers")
    };
    figure.colouring = Colouring::Feed;
    for (layer, feed) in figure.layers.iter_mut().zip([600.0, 600.0, 60.0]) {
        let drawing = layer.drawing.as_mut().unwrap();
        drawing.before.deposit_feeds_mm_min = vec![600.0; 4];
        drawing.after.deposit_feeds_mm_min = vec![600.0, feed, 600.0, 600.0];
    }
    let sort = |name| Sort {
        name,
        message: MARKUP.to_owned(),
        ..Sort::default()
    };
    let difference = Difference {
        sorts: vec![sort("geometry"), sort("feed")],
        totals: Some(Table {
            rows: vec![vec!["wall".to_owned()]],
            ..Table::default()
        }),
        details: vec!["a place".to_owned()],
        figures: vec![Figure::Layers(figure)],
        ..Difference::default()
    };
    let Some(mut browser) = Chromium::start(1200) else {
        return;
    };
    browser.open(&comparison("", "headline", Some(&difference)), "");
    let told = browser.eval("texts('.sheet > p, dt, dd, td, .reading b, .rates .reading, pre')");
    let largest = "Largest change of feed: 600 mm/min → 60 mm/min (-90%)";
    let expected = [
        "headline", "geometry", MARKUP, "feed", MARKUP, "wall", largest, "Layer 3", "a place",
    ];
    assert_eq!(told, json!(expected));
}
