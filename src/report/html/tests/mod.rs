#[cfg(unix)]
mod browser;
#[cfg(unix)]
#[allow(
    dead_code,
    reason = "shared with the product tests, which use more of it"
)]
mod chromium;

use super::budget::FigureSieve;
use super::*;
use crate::findings::figure::{Chart, Figure, Layer, LayerDrawing, Layers, POINT_BUDGET, Series};
use crate::findings::{Findings, Table};
use crate::testing::Random;

const MAX_BYTES: usize = 5_000_000;

fn case(name: &str, status: Status, figures: Vec<Figure>) -> Outcome {
    Outcome {
        name: name.to_owned(),
        status,
        findings: Findings {
            figures,
            ..Findings::default()
        },
        ..Outcome::default()
    }
}

/// As many points as a figure may have, scattered over two metres so that they pack badly.
fn large_figure(layer_count: usize, worst: usize) -> Figure {
    let mut random = Random(5);
    let layer = |place: usize| {
        let point = |_| [0; 2].map(|_| random.between(0.0, 2000.0));
        let mut drawing = LayerDrawing::default();
        drawing.after.deposit = vec![(0..POINT_BUDGET / layer_count).map(point).collect()];
        Layer {
            number: place as u32 + 1,
            z: place as f64 / 3.0,
            deviation: Some(1.0 / 3.0),
            worst_at: Some([1000.0 / 3.0; 2]),
            urgency: f64::from(place == worst),
            drawing: Some(drawing),
            ..Layer::default()
        }
    };
    Figure::Layers(Layers {
        layers: (0..layer_count).map(layer).collect(),
        ..Layers::default()
    })
}

fn figures_in(page: &str) -> Vec<serde_json::Value> {
    let starts = page.split("<script type=\"application/json\">").skip(1);
    let data = starts.map(|rest| rest.split_once("</script>").unwrap().0);
    data.map(|json| json.parse().unwrap()).collect()
}

fn drawn_layers(figure: &serde_json::Value) -> Vec<u64> {
    let rows = figure["layers"].as_array().unwrap().iter();
    let drawn = rows.filter(|row| !row[4].is_null());
    drawn.map(|row| row[0].as_u64().unwrap()).collect()
}

#[test]
fn a_huge_suite_keeps_the_worst_in_full_and_says_what_is_left_out() {
    let large = || vec![large_figure(100, 76)];
    let small = (0..9000).map(|index| Outcome {
        message: "<a long message> ".repeat(10),
        ..case(&format!("small/{index}"), Status::Passed, Vec::new())
    });
    let changed = (0..12).map(|_| case("changed", Status::Changed, large()));
    let worst = case("worst", Status::Failed, large());
    let page = page(&Run::of(small.chain(changed).chain([worst])));

    assert!(page.len() < MAX_BYTES, "{}", page.len());
    assert!(page.split_once("<h2>").unwrap().1.starts_with("worst<"));
    let figures = figures_in(&page);
    assert_eq!(drawn_layers(&figures[0]).len(), 100);
    assert!(figures.iter().all(|it| drawn_layers(it).contains(&77)));
    let note = figures.last().unwrap()["left_out"].as_str().unwrap();
    assert!(note.contains("only the worst"), "{note}");
    let rows = page.matches("<div class=\"case head").count();
    let unlisted = 9013 - rows - page.matches("<details class=\"case").count();
    let notice = format!(
        "the pictures of {} cases; the details of {rows} cases; all about the last {unlisted} cases",
        13 - figures.len()
    );
    assert!(page.contains(&notice), "{notice}");
}

#[test]
fn one_case_is_bounded_whatever_it_holds() {
    let spike = |index: usize| [index as f64, f64::from(index == 54_321)];
    let chart = Chart {
        series: vec![Series {
            name: "error".to_owned(),
            points: (0..100_000).map(spike).collect(),
        }],
        ..Chart::default()
    };
    let figures = vec![large_figure(60_000, 41_000), Figure::Chart(chart)];
    let mut outcome = case("tall", Status::Failed, figures);
    outcome.findings.warnings = vec!["&".repeat(5000); 1000];
    outcome.findings.tables = vec![Table {
        rows: vec![vec!["cell".to_owned(); 30]; 5000],
        ..Table::default()
    }];
    let page = page(&Run::of([outcome]));

    assert!(page.len() < MAX_BYTES / 4, "{}", page.len());
    for note in [
        "5000 of 60000 layers",
        "of 5000 rows",
        "of 30 columns",
        "lines more",
    ] {
        assert!(page.contains(note), "{note}");
    }
    let figures = figures_in(&page);
    let start = figures[0]["start"].as_u64().unwrap() as usize;
    assert_eq!(figures[0]["layers"][start][0], 41_001);
    assert!(figures[1].to_string().contains("[54321.0,1.0]"));
}

#[test]
fn a_run_keeps_only_the_figures_that_may_reach_the_page() {
    let mut sieve = FigureSieve::default();
    let figure = large_figure(1, 0);
    let mut sifted = |status| {
        let mut outcome = case("a", status, vec![figure.clone()]);
        sieve.sift(&mut outcome);
        assert_eq!(outcome.figures_dropped, outcome.findings.figures.is_empty());
        outcome
    };
    let dropped: Vec<_> = (0..20)
        .map(|_| sifted(Status::Changed).figures_dropped)
        .collect();
    assert!(!dropped[0] && dropped[19]);
    assert!(!sifted(Status::Failed).figures_dropped);
    assert!(page(&Run::of([sifted(Status::Passed)])).contains("the pictures of 1 case."));
}
