//! What is said of a difference.

use std::fmt::Write;

use super::*;
use crate::findings::Draw;
use crate::findings::figure::{Figure, Layers, POINT_BUDGET};
use crate::kinds::slice::difference::{Explained, compare};

/// A lopsided triangle in each of these layers, given by height and size, after `place` has moved it.
fn tower(layers: &[(f64, f64)], place: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    let mut text = "G21\nG90\nM83\nG1 X-5 Y-5 Z5 F600\n".to_owned();
    for (number, &(z, size)) in layers.iter().enumerate() {
        writeln!(text, ";LAYER:{number}").unwrap();
        let corners = [
            (1.0, 2.0, 0),
            (size, 3.0, 1),
            (4.0, 2.0 * size, 1),
            (1.0, 2.0, 1),
        ];
        for (x, y, e) in corners {
            let [x, y, z] = place([x, y, z]);
            writeln!(text, "G1 X{x:.4} Y{y:.4} Z{z:.4} E{e}").unwrap();
        }
    }
    text + "M84\n"
}

const LAYERS: [(f64, f64); 5] = [(1., 20.), (2., 19.), (3., 18.), (4., 17.), (5., 16.)];

fn plain() -> String {
    tower(&LAYERS, |point| point)
}

fn explain(before: &str, after: &str, mode: Mode) -> Box<Explained> {
    let (before, after) = (named("old", before), named("new", after));
    let rules = Rules::default().under(mode);
    let comparison = compare([&before, &after], &rules, Draw::Figures, None).unwrap();
    comparison.difference().expect("a difference")
}

#[track_caller]
fn says(found: &Explained, text: &str) {
    let lines = found.difference.lines().join("\n");
    assert!(lines.contains(text), "no `{text}` in: {lines}");
}

fn figure(found: &Explained) -> &Layers {
    match &found.difference.figures[..] {
        [Figure::Layers(layers)] => layers,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_difference_has_its_layer_both_lines_its_size_and_the_text_around_it() {
    // The corner at (18, 3) is the outermost, so its distance from the old path is all of its move.
    let after = format!(
        "; a new first line\n{}",
        plain().replace("X18.0000", "X18.0500")
    );
    for mode in Mode::ALL {
        let found = explain(&plain(), &after, mode);
        says(&found, "layer 3, line 18 (line 17 of `old`)");
        says(&found, "0.05 mm");
        assert_eq!(
            (found.count, &found.places[..]),
            (1, &["layer 3".to_owned()][..])
        );
        let details = &found.difference.details;
        assert!(
            details.contains(&"-17 | G1 X18.0000 Y3.0000 Z3.0000 E1".to_owned()),
            "{details:?}"
        );
        assert!(details.contains(&"+18 | G1 X18.0500 Y3.0000 Z3.0000 E1".to_owned()));
        let totals = &found.difference.totals.as_ref().unwrap().rows[0];
        assert_eq!((&*totals[0], &*totals[4]), ("beads", "0.05"));
        let layer = &figure(&found).layers[2];
        assert_eq!(layer.worst_at, Some([18.05, 3.0]));
        assert_eq!(
            layer.drawing.as_ref().unwrap().before.deposit[0][1],
            [18.0, 3.0]
        );
    }
}

#[test]
fn the_worst_comes_first() {
    let after = plain()
        .replace("X19.0000", "X19.1000")
        .replace("X17.0000", "X17.5000");
    for mode in Mode::ALL {
        let found = explain(&plain(), &after, mode);
        assert_eq!((found.count, &*found.at), (2, "layer 4, line 22"));
        let rows = found.difference.tables[0].rows.iter();
        assert_eq!(rows.map(|row| &row[1]).collect::<Vec<_>>(), ["4", "2"]);
        assert!((found.deviation_mm.unwrap() - 0.5).abs() < 1e-4);
    }
}

#[test]
fn one_layer_more_or_less_is_one_finding() {
    let mut between = LAYERS.to_vec();
    between.insert(2, (2.5, 18.5));
    for mode in Mode::ALL {
        let found = explain(&plain(), &tower(&between, |point| point), mode);
        says(&found, "1 layer added (layer 3 of `new`)");
        assert_eq!(found.difference.sorts[0].value, Some(1.0));
        let found = explain(
            &plain(),
            &tower(&[&LAYERS[..1], &LAYERS[3..]].concat(), |it| it),
            mode,
        );
        says(&found, "2 layers lost (layers 2-3 of `old`)");
        assert_eq!(found.places[0], "layers 2-3");
        says(
            &explain(&plain(), &tower(&LAYERS[..4], |it| it), mode),
            "1 layer lost (layer 5",
        );
    }
}

#[test]
fn a_layer_that_lifts_the_rest_is_told_as_such() {
    let lifted = [
        (1., 20.),
        (2., 19.),
        (3., 19.),
        (4., 18.),
        (5., 17.),
        (6., 16.),
    ];
    let found = explain(&plain(), &tower(&lifted, |point| point), Mode::Path);
    says(
        &found,
        "1 layer added (layer 3 of `new`), 3 layers moved by 1 mm in Z",
    );
}

#[test]
fn a_part_that_has_moved_as_a_whole_is_told_as_such() {
    type Place = fn([f64; 3]) -> [f64; 3];
    let stories: [(Place, &str); 7] = [
        (
            |[x, y, z]| [x + 0.05, y - 3.0, z],
            "is shifted by (0.05, -3, 0) mm;",
        ),
        (|[x, y, z]| [x, y, z + 1.0], "is shifted by (0, 0, 1) mm;"),
        (|point| point.map(|mm| mm * 25.4), "is scaled by 25.4,"),
        (|point| point.map(|mm| mm / 25.4), "is scaled by 1/25.4,"),
        (
            |[x, y, z]| [x * 1.02, y * 1.02, z],
            "is scaled by 1.02 in X and Y;",
        ),
        (
            |[x, y, z]| [200.0 - x, y, z],
            "is mirrored in X and shifted by (200, 0, 0) mm;",
        ),
        (|[x, y, z]| [-y, x, z], "is turned by 90 deg about Z;"),
    ];
    for (place, story) in stories {
        for mode in Mode::ALL {
            says(&explain(&plain(), &tower(&LAYERS, place), mode), story);
        }
    }
}

#[test]
fn a_story_that_is_nearly_true_is_not_told() {
    let shifted = tower(&LAYERS, |[x, y, z]| [x + 1.0, y, z]).replace("X19.0000", "X18.5000");
    let faster = plain().replace("F600", "F900").replace("M84", "M85");
    for after in [shifted, faster] {
        let headline = explain(&plain(), &after, Mode::Path).difference.headline;
        assert!(
            !headline.contains("whole part") && !headline.contains("only feeds differ"),
            "{headline}"
        );
    }
}

#[test]
fn a_change_of_one_aspect_is_told_as_such() {
    let line = "M106 S9|G1 X10 E1";
    for (after, story, cause) in [
        (
            "M106 S9|G1 X10 E1 F660",
            "only feeds",
            "is 660 mm/min, not 600 (+10.0%)",
        ),
        (
            "M106 S9|G1 X10 E.9",
            "only extrusion",
            "is 0.09 per mm, not 0.1 (-10.0%)",
        ),
        (
            "M106 S8|G1 X10 E1",
            "only commands",
            "`M106 S8` instead of `M106 S9`",
        ),
        (
            "M104 S1|M106 S9|G1 X10 E1",
            "only commands",
            "`M104 S1` is added",
        ),
        ("G1 X10 E1", "only commands", "`M106 S9` is gone"),
        ("M106 S9|G1 X10 B2 E1", "only rotary", "2 deg off"),
        (
            "M106 S9|G1 X5 E.5|G1 X10 E.5",
            "the same under `path`",
            "1 move cut otherwise",
        ),
        (
            "M106 S9|G1 X10|G1 X0 E1",
            "the same under `beads`",
            "10 mm of beads run the other way",
        ),
    ] {
        let found = explain(&layer(line), &layer(after), Mode::Moves);
        says(&found, story);
        says(&found, cause);
    }
}

#[test]
fn text_and_figures_stay_bounded_when_everything_differs() {
    let job = |wobble: f64| {
        let mut text = "G21\nG90\nM83\nG1 F600\n".to_owned();
        for n in 0..80_000 {
            let (layer, along) = (n / 1000, n % 1000);
            if along == 0 {
                writeln!(text, ";LAYER:{layer}\nG1 X0 Y0 Z{}", layer + 1).unwrap();
            }
            let y = f64::from(along % 2) * wobble * if layer == 50 { 2.0 } else { 1.0 };
            writeln!(text, "G1 X{} Y{y} E.1", along + 1).unwrap();
        }
        text
    };
    let found = explain(&job(0.0), &job(0.1), Mode::Path);
    assert!(
        found.difference.details.len() < 20
            && found.difference.all_tables().all(|it| it.rows.len() <= 10)
    );
    assert_eq!(found.places, ["layers 1-80"]);
    let figure = figure(&found);
    let drawn = figure
        .layers
        .iter()
        .filter_map(|layer| layer.drawing.as_ref());
    let paths = drawn.flat_map(|drawing| [&drawing.before, &drawing.after]);
    let lines = paths.flat_map(|paths| paths.deposit.iter().chain(&paths.travel));
    let points: usize = lines.map(Vec::len).sum();
    assert!(
        (POINT_BUDGET * 9 / 10..=POINT_BUDGET).contains(&points),
        "{points}"
    );
    assert_eq!(figure.layers.len(), 80);
    assert!(figure.left_out.is_some());
    let worst = figure.layers[50].drawing.as_ref().unwrap();
    assert_eq!(worst.after.deposit[0].len(), 1001);
}

#[test]
fn a_gap_that_only_one_job_leaves_is_in_the_table_as_in_the_headline() {
    let square = |last: &str| layer(&format!("G1 X10 E1|G1 Y10 E1|G1 X0 E1|{last}"));
    let found = explain(&square("G1 Y.9 E.91"), &square("G1 Y0 E1"), Mode::Shape);
    says(&found, "is 0.45 mm from any bead");
    let row = &found.difference.totals.as_ref().unwrap().rows[0];
    assert_eq!(row.last().unwrap(), "0.45");
}

#[test]
fn a_rate_is_told_where_the_path_has_changed_too() {
    // No bead of one zigzag lies along any of the other, and their counts differ.
    let before = layer("G1 X10 Y10 E1|G1 X20 Y0 E1");
    for (after, cause) in [
        (
            "G1 X5 Y-5 E.5 F60|G1 X10 Y0 E.5|G1 X15 Y-5 E.5",
            "is 60 mm/min, not 600",
        ),
        (
            "G1 X5 Y-5 E.5|G1 X10 Y0 E.5 F6000|G1 X15 Y-5 E.5 F600",
            "is 6000 mm/min, not 600",
        ),
        (
            "G1 X5 Y-5 E.5|G1 X10 Y0 E1.5|G1 X15 Y-5 E.5",
            "(3 times higher)",
        ),
    ] {
        says(&explain(&before, &layer(after), Mode::Path), cause);
    }
}

#[test]
fn a_gist_is_given_only_where_nothing_else_differs() {
    let job = |start: &str, feeds: [u32; 2], e: f64| {
        let [outer, inner] = feeds;
        let moves = format!(
            ";TYPE:WALL-OUTER|G1 X10 E{e} F{outer}|G1 Y10 E{e}|;TYPE:WALL-INNER|G1 X0 E{e} F{inner}"
        );
        format!("{start}\n{}", layer(&moves))
    };
    let before = job("M104 S200", [1500; 2], 1.0);
    let faster = job("M104 S200", [1800, 1500], 1.0);
    for (after, gist) in [
        (faster.clone(), Some("outer walls 1500 → 1800 mm/min")),
        (job("M104 S200", [1500; 2], 1.05), Some("flow +5.0%")),
        (
            job("M104 S210", [1500; 2], 1.0),
            Some("`M104 S200` → `M104 S210`"),
        ),
        (
            job("M104 S200\nM106 S9", [1500; 2], 1.0),
            Some("`M106 S9` added to the start code, right after `M104 S200`"),
        ),
        (faster.replace("Y10 E1", "Y10 E1 F1500"), None),
        (faster.replace("Y10 E1", "Y10 E2"), None),
        (faster.replace("Y10 E1", "Y10.02 E1"), None),
        (faster.replace("G1 Y10", "M106 S9\nG1 Y10"), None),
    ] {
        let found = explain(&before, &after, Mode::Path).difference;
        assert_eq!(found.gist.as_deref(), gist, "{after}");
    }
}

#[test]
fn a_moved_seam_is_no_change_of_geometry() {
    let before = layer("G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y.1 E.99");
    let after = layer("G1 X10|G1 Y10 E1|G1 X0 E1|G1 Y0 E1|G1 X9.9 E.99");
    let found = explain(&before, &after, Mode::Path);
    let sorts = found.difference.sorts.iter().map(|sort| sort.name);
    assert_eq!(sorts.collect::<Vec<_>>(), ["travel", "order"]);
    says(&found, "the same under `beads`");
}
