//! The checks, each in a job that passes and in jobs that do not.

use std::fmt::Write;

use super::*;
use crate::base::yaml::Length;
use crate::findings::Check;
use crate::kinds::slice::drawing::Sketch;
use crate::kinds::slice::keys::{Height, Heights, LayerCount, LayerHeight};
use crate::kinds::slice::layers::{layer_count, layer_height};
use crate::kinds::slice::repeatable::repeatable;
use crate::kinds::slice::summary::summarize;

/// A bead at each height, with a hop after it. A last layer only travels.
fn stack(heights: &[f64]) -> String {
    let mut text = "G21\nG90\nM83\nG1 Z.3 F600\nG1 Y50 E5\n".to_owned();
    for (number, z) in heights.iter().enumerate() {
        writeln!(
            text,
            ";LAYER:{number}\nG1 X0 Y0 Z{z}\nG1 X10 E1\nG1 Z{}",
            z + 0.7
        )
        .unwrap();
    }
    text + &format!(";LAYER:{}\nG1 Z99\n", heights.len())
}

fn height(heights: &[f64], first_mm: Option<f64>) -> Check {
    let expected = Heights {
        height: Height::Scalar(Length(2.0)),
        first: first_mm.map(Length),
        within: None,
    };
    let profile = named("a", &stack(heights)).profile().unwrap();
    layer_height(&profile, &expected, 0.01).unwrap()
}

#[test]
fn only_layers_that_deposit_are_counted() {
    let profile = named("a", &stack(&[2.0, 4.0, 6.0])).profile().unwrap();
    let passes =
        [2, 3, 4].map(|expected| layer_count(&profile, LayerCount::Scalar(expected)).passed);
    assert_eq!(passes, [false, true, false]);
    assert_eq!(
        layer_count(&profile, LayerCount::Scalar(5)).value,
        Some(3.0)
    );
}

#[test]
fn each_layer_must_be_one_height_above_the_last() {
    assert!(height(&[2.0, 4.0, 6.01], Some(2.0)).passed);
    let check = height(&[2.0, 4.0, 5.5, 7.0, 9.0, 14.0], None);
    assert_eq!((check.passed, check.value), (false, Some(5.0)));
    assert_eq!(check.places, ["layers 3-4", "layer 6"]);
    for heights in [
        &[2.0, 4.0, 4.0][..],
        &[2.0, 4.0, 2.0],
        &[6.0, 4.0, 2.0],
        &[2.0, 4.0, 6.0, 3.0, 5.0],
        &[2.0, 2.0, 4.0],
        &[1.0],
    ] {
        assert!(!height(heights, None).passed, "{heights:?}");
    }
    assert!(
        height(&[2.0, 4.0, 6.0, 2.0, 4.0], None).passed,
        "two objects in turn"
    );
}

#[test]
fn the_first_layer_is_judged_only_when_its_height_is_given() {
    let passes = [None, Some(3.0), Some(2.0)].map(|first| height(&[3.0, 5.0], first).passed);
    assert_eq!(passes, [true, true, false]);
}

#[test]
fn a_job_that_deposits_nothing_has_no_layer_height() {
    let expected = LayerHeight::Scalar(Length(1.0)).heights();
    let profile = named("a", &layer("G1 X10")).profile().unwrap();
    assert!(layer_height(&profile, &expected, 0.01).is_err());
}

fn envelope(text: &str, min: [f64; 3], max: [f64; 3]) -> Check {
    let [min, max] = [min, max].map(|corner| format!("{corner:?}"));
    examined(text, &format!("envelope: {{min: {min}, max: {max}}}"))
        .unwrap()
        .checks
        .remove(0)
}

#[test]
fn the_envelope_holds_travel_and_the_bulge_of_arcs() {
    for (moves, outside_mm) in [
        ("G1 X10 Y4 E1", 0.0),
        ("G0 X12|G0 X5", 2.0),
        ("G1 Z-.5", 0.5),
        ("G2 X10 I5 E1", 1.0),
        ("G2 X10 I5", 1.0),
        ("G3 X10 I5 E1", 5.0),
        ("G2 X1 Y3 I5 E1", 0.0),
        ("G1 X8 Y2|G2 I2 E1", 2.0),
    ] {
        let check = envelope(&layer(moves), [0.0; 3], [10.0, 4.0, 1.0]);
        assert!(
            (check.value.unwrap() - outside_mm).abs() < 1e-9,
            "{moves}: {check:?}"
        );
        assert_eq!(check.passed, outside_mm == 0.0);
    }
}

#[test]
fn a_hair_past_either_face_of_the_envelope_is_outside() {
    for (x, passes) in [(9.99, false), (10.0, true), (50.0, true), (50.01, false)] {
        let text = layer(&format!("G1 X{x} Y20")).replace("X0 Y0 ", "");
        let check = envelope(&text, [10.0, 10.0, 0.5], [50.0; 3]);
        assert_eq!([check.passed, check.places.is_empty()], [passes; 2], "{x}");
    }
}

#[test]
fn where_the_machine_homes_is_not_held_against_the_envelope() {
    let layer = |moves| layer(moves).replace("X0 Y0 ", "");
    let text = layer("G1 X20 Y20|G1 X30 E1|G28 X|G1 Z5");
    assert!(envelope(&text, [10.0, 10.0, 0.5], [50.0; 3]).passed);
    let to_zero = layer("G1 X0|G1 X20 Y20|G1 X30 E1");
    assert!(!envelope(&to_zero, [10.0, 10.0, 0.5], [50.0; 3]).passed);
    let from_home = layer("G1 X20 Y20 E1");
    assert!(!envelope(&from_home, [10.0, 10.0, 0.5], [50.0; 3]).passed);
}

#[test]
fn repeatable_names_the_least_tolerance_of_each_mode() {
    let check = |later: &str| {
        let runs = ["G1 X10 E1", "G1 X10 E1", later].map(|moves| named("run", &layer(moves)));
        repeatable(&runs, &Rules::default(), false).unwrap()
    };
    let same = check("G1 X10 E1");
    assert_eq!((same.passed, same.value), (true, Some(0.0)));
    assert_eq!(same.message, "3 runs agree under `moves` at 0 mm");

    let bent = check("G1 X5 Y.0135 E.5|G1 X10 Y0 E.5");
    assert_eq!((bent.passed, bent.value), (false, Some(0.014)));
    assert!(
        bent.message.contains("agree under `path` at 0.014 mm and"),
        "{}",
        bent.message
    );

    let reversed = check("G1 X10|G1 X0 E1");
    assert_eq!((reversed.passed, reversed.value), (false, None));
    assert!(
        reversed
            .message
            .contains("they agree under `beads` at 0 mm")
    );
    assert!(check("G1 X50 E1").message.contains("under no mode"));
}

#[test]
fn the_summary_of_the_box_is_its_geometry() {
    let summary = summarize(&named("box", &fixture("box_ornl.gcode")).profile().unwrap());
    // Five squares of 14 mm, each side of which extrudes 69.8463.
    for line in [
        "layers: 5",
        "deposited: 280.000 mm, E 1396.926",
        "extent of beads: (-7.000, -7.000, 2.000) to (7.000, 7.000, 10.000) mm",
        "layer 3: Z 6.000 mm, 56.000 mm, E 279.385",
    ] {
        assert!(
            summary.iter().any(|own| own == line),
            "{line} in {summary:#?}"
        );
    }
}

#[test]
fn a_summary_is_short_for_any_job() {
    for count in [1, 12, 13, 14, 5000] {
        let heights: Vec<f64> = (1..=count).map(f64::from).collect();
        let summary = summarize(&named("a", &stack(&heights)).profile().unwrap());
        assert!(summary.len() <= 80);
        assert!(
            summary
                .iter()
                .any(|line| line.starts_with(&format!("layer {count}:")))
        );
    }
}

#[test]
fn a_passing_job_is_drawn_over_the_section_at_each_mid_height() {
    let job = named("a", &stack(&[2.0, 4.0]));
    let sections = |z: f64| vec![vec![[z, z]]];
    let profile = job.profile().unwrap();
    let figure = Sketch::of(&job, &profile, Some(&sections))
        .draw("", None)
        .unwrap();
    for (layer, middle) in figure.layers[1..].iter().zip([1.0, 3.0]) {
        let drawing = layer.drawing.as_ref().unwrap();
        assert_eq!(drawing.section, [[[middle, middle]]]);
        assert_eq!(drawing.after.deposit, [[[0.0, 0.0], [10.0, 0.0]]]);
    }
    assert_eq!((figure.layers.len(), figure.left_out), (3, None));
}
