//! Arcs away from the origin, from odd angles and of many turns.

use std::f64::consts::{PI, TAU};

use nalgebra::Point3;

use super::*;
use crate::toolpath::segment::Bounds;
use crate::toolpath::step::{Motion, Move, Step};

/// On the circle of radius 5 about (20, 30).
const START: &str = "G1 X23 Y34";

fn last_move(moves: &str) -> Move {
    let steps = named("a", &layer(&format!("{START}|{moves}"))).steps();
    match steps.unwrap().last() {
        Some(Ok(Step::Move(step))) => step,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_helix_is_as_long_as_its_unrolled_line() {
    let length = last_move("G3 I-3 J-4 Z11 E1").length_mm();
    assert!((length - f64::hypot(5.0 * TAU, 10.0)).abs() < 1e-9);
}

#[test]
fn an_arc_bulges_only_where_it_passes_an_axis() {
    for (arc, min, max) in [
        ("G3 X17 Y34 I-3 J-4", [17.0, 34.0], [20.0, 35.0]),
        ("G2 X23 Y26 I-3 J-4", [23.0, 26.0], [25.0, 30.0]),
        ("G2 X24 Y33 I-3 J-4", [24.0, 33.0], [24.0, 33.0]),
    ] {
        let bounds = Bounds::reached_by(&last_move(arc));
        let [min, max] = [min, max].map(|[x, y]| Point3::new(x, y, 1.0));
        let error = (bounds.min - min).norm() + (bounds.max - max).norm();
        assert!(error < 1e-9, "{arc}: {bounds:?}");
    }
}

#[test]
fn a_spiral_reaches_farthest_on_its_widest_turn() {
    // Two and a half turns. The angles are those of the passes along +X, +Y, -X and -Y.
    for (end_radius, passes) in [(6.0, [4.0, 4.5, 5.0, 3.5]), (4.0, [2.0, 0.5, 1.0, 1.5])] {
        let mut step = last_move("G3 I-3 J-4");
        step.to = Point3::new(20.0 - 0.6 * end_radius, 30.0 - 0.8 * end_radius, 1.0);
        let Motion::Arc(arc) = &mut step.motion else {
            panic!("{step:?}")
        };
        arc.sweep_rad = 5.0 * PI;
        let Bounds { min, max } = Bounds::reached_by(&step);
        let reaches = [max.x - 20.0, max.y - 30.0, 20.0 - min.x, 30.0 - min.y];
        for (reach, half_turns) in reaches.into_iter().zip(passes) {
            let share = (half_turns * PI - f64::atan2(4.0, 3.0)) / (5.0 * PI);
            let radius = 5.0 + (end_radius - 5.0) * share;
            assert!((reach - radius).abs() < 1e-9, "{reaches:?}");
        }
    }
}

#[test]
fn helices_that_touch_once_a_turn_differ() {
    for turns in [7, 8, 9] {
        let helix = |radius: f64| format!("G2 I{radius} Z9 P{turns} E30");
        check(&[(&helix(0.2), &helix(0.21), NEVER)]);
    }
}

#[test]
fn an_arc_far_from_the_origin_is_followed_as_closely() {
    // A chord of 4 mm stands 0.417 mm off a circle of radius 5 mm.
    let from = "G1 X-2 Y-4.5826|G1 X2 E.4";
    let arc = "G1 X-2 Y-4.5826|G3 X2 I2 J4.5826 E.4";
    let moved = |moves: &str| moves.replace("Y-4.5826", "Y300");
    for (tolerance, expected) in [(0.40, false), (0.43, true)] {
        let rules = Rules::default().within(tolerance);
        for [a, b] in [[from, arc].map(str::to_owned), [from, arc].map(moved)] {
            assert_eq!(verdicts(&layer(&a), &layer(&b), &rules)[1], expected, "{b}");
        }
    }
}

#[test]
fn a_wide_arc_may_be_cut_anywhere() {
    // The cut is atan(4 / 3) along, which is 0.29517 of the half turn.
    let cut = "G2 X80 Y160 I200 E2.9517|G2 X400 Y0 I120 J-160 E7.0483";
    check(&[("G2 X400 I200 E10", cut, AS_PATH)]);
}

#[test]
fn the_feed_counts_on_a_circle_that_ends_where_it_starts() {
    check(&[("G1 X10 E1|G2 I5", "G1 X10 E1|G2 I5 F700", AS_SHAPE)]);
}
