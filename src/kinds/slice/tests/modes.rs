//! What each mode calls the same.

use std::f64::consts::TAU;
use std::fmt::Write;

use nalgebra::Point3;

use super::*;
use crate::testing::{Random, corpus};
use crate::toolpath::step::{AxisSet, Feature, Motion, Move, Step};
use crate::toolpath::stream::Steps;

#[test]
fn the_position_tolerance_is_a_distance_and_includes_its_limit() {
    check(&[
        (CORNER, "G1 X10.01 E1|G1 Y10 E1", ALWAYS),
        (CORNER, "G1 X10.0102 E1|G1 Y10 E1", NEVER),
        (CORNER, "G1 X10.007 Y-.007 E1|G1 X10 Y10 E1", ALWAYS),
        (CORNER, "G1 X10.008 Y-.008 E1|G1 X10 Y10 E1", NEVER),
        (LINE, "G1 X10 Z1.02 E1", NEVER),
    ]);
}

#[test]
fn a_curve_may_be_cut_anywhere_but_nothing_hides_between_vertices() {
    let spike = "G1 X5 E.5|G1 Y.1|G1 Y0|G1 X10 E.5";
    check(&[
        (LINE, "G1 X3 E.3|G1 X10 E.7", AS_PATH),
        ("G1 X6 E.6|G1 X10 E.4", "G1 X3 E.3|G1 X10 E.7", AS_PATH),
        (LINE, "G1 X5 Y.009 E.5|G1 X10 Y0 E.5", AS_PATH),
        (LINE, "G1 X5 Y.011 E.5|G1 X10 Y0 E.5", NEVER),
        (LINE, spike, AS_BEADS),
        (
            LINE,
            "G1 X5 E.5|G1 X5.001 Y.1 E.0001|G1 X5.002 Y0 E.0001|G1 X10 E.5",
            NEVER,
        ),
        (LINE, "G1 X6 E.6|G1 X5|G1 X6|G1 X10 E.4", AS_BEADS),
        (CORNER, "G1 X9.9 E.99|G1 X10 Y.1 E.02|G1 Y10 E.99", NEVER),
        (LINE, "G1 X10 E1|G1 X10|G1 F600", ALWAYS),
    ]);
}

#[test]
fn arcs_count_by_where_they_go() {
    let half = "G2 X10 I5 E2";
    // A chord of a circle of radius 5 mm stands 5 (1 - cos(angle / 2)) mm off it.
    let chords = |count: u32| {
        let chord = |n| {
            let (sin, cos) = (TAU / 2.0 * f64::from(n) / f64::from(count)).sin_cos();
            let (x, y, e) = (5.0 - 5.0 * cos, 5.0 * sin, 2.0 / f64::from(count));
            format!("G1 X{x:.5} Y{y:.5} E{e:.6}|")
        };
        (1..=count).map(chord).collect::<String>()
    };
    check(&[
        (half, "G3 X10 I5 E2", NEVER),
        (half, "G1 X10 E2", NEVER),
        (half, "G2 X10 I5 J.005 E2", ALWAYS),
        (half, "G2 X10 I5 J.05 E2", NEVER),
        (half, "G2 X5 Y5 I5 E1|G2 X10 Y0 J-5 E1", AS_PATH),
        (half, &chords(28), AS_PATH),
        (half, &chords(23), NEVER),
        ("G2 I5 E4", "G3 I5 E4", AS_BEADS),
        ("G2 I5 E4", "G2 I-5 E4", NEVER),
    ]);
}

#[test]
fn beads_and_shape_forgive_order_direction_seam_and_travel() {
    check(&[
        (SQUARE, "G1 Y10 E1|G1 X10 E1|G1 Y0 E1|G1 X0 E1", AS_BEADS),
        (
            SQUARE,
            "G1 X4|G1 X10 E.6|G1 Y10 E1|G1 X0 E1|G1 Y0 E1|G1 X4 E.4",
            AS_BEADS,
        ),
        (CORNER, "G1 X10 E1|G1 X50|G1 X10|G1 Y10 E1", AS_BEADS),
        (LINE, "G1 X10 E1|G1 Z5", AS_SHAPE),
    ]);
}

#[test]
fn a_seam_takes_its_gap_along_but_the_gap_may_not_grow() {
    let open = "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y.9 E.91";
    let from_the_far_corner = |last: &str| format!("G1 X10 Y10|G1 X0 E1|G1 Y0 E1|G1 X10 E1|{last}");
    let round_a_corner = "G1 X10 Y.4|G1 Y10 E.96|G1 X0 E1|G1 Y0 E1|G1 X9.5 E.95";
    let more_in_the_gap = "G1 X10 Y10|G1 X0 E1|G1 Y.9 E.91|G1 Y0 E.2|G1 X10 E1|G1 Y9.1 E.91";
    check(&[
        (open, &from_the_far_corner("G1 Y9.1 E.91"), AS_BEADS),
        (open, round_a_corner, AS_BEADS),
        (open, &from_the_far_corner("G1 Y9 E.9"), NEVER),
        (open, &from_the_far_corner("G1 Y10 E1"), NEVER),
        (open, more_in_the_gap, NEVER),
        (
            open,
            "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y1.2 E.88|G1 X.1 Y.917 E.03",
            NEVER,
        ),
        (open, "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y.915 E.9085", NEVER),
        (
            "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y2.5 E.75",
            &from_the_far_corner("G1 Y7.5 E.75"),
            NEVER,
        ),
    ]);
}

#[test]
fn material_counts_in_every_mode() {
    check(&[
        (CORNER, "G1 X10 E1.009|G1 Y10 E1", ALWAYS),
        (CORNER, "G1 X10 E1.015|G1 Y10 E1", NEVER),
        (CORNER, "G1 X10 E1.1|G1 Y10 E.9", NEVER),
        (LINE, "G1 X5 E.6|G1 X10 E.4", NEVER),
        (CORNER, "G1 X10 E1|G1 Y10", NEVER),
        (LINE, "G1 X5 E.5|G1 X5.05|G1 X10 E.5", NEVER),
        (LINE, "G1 X10 E1|G1 X0 E1", NEVER),
        (LINE, "G1 X10 E.5|G1 X0 E.5", NEVER),
        (LINE, "G1 X10 E1|G1 X9.9 E.01", NEVER),
        (LINE, "G1 X5 E.5|G1 X5.001 E3|G1 X10 E.5", NEVER),
        (LINE, "G1 X10 E1|G1 X10.001 E3", NEVER),
        ("T0|G1 X10 E1", "T1|G1 X10 E1", NEVER),
    ]);
}

#[test]
fn a_change_of_flow_or_feed_shows_on_moves_shorter_than_the_tolerance() {
    let crawl = |e: f64, feed: u32| {
        let step = |n| format!("G1 X{:.3} E{e} F{feed}|", f64::from(n) * 0.005);
        (1..=400).map(step).collect::<String>()
    };
    check(&[
        (&crawl(0.0005, 600), "G1 X2 E.2", AS_PATH),
        (&crawl(0.0005, 600), &crawl(0.00055, 600), NEVER),
        (&crawl(0.0005, 600), &crawl(0.0005, 700), AS_SHAPE),
    ]);
}

#[test]
fn feeds_retractions_and_commands_count_where_order_does() {
    check(&[
        (LINE, "G1 X10 E1 F600.5", ALWAYS),
        (LINE, "G1 X10 E1 F601", AS_SHAPE),
        (LINE, "G1 X5 E.5|G1 X10 E.5 F700", AS_SHAPE),
        ("G1 X10 E1|G1 X20", "G1 X10 E1|G0 X20", AS_SHAPE),
        (CORNER, "G1 X10 E1|G1 E-1|G1 E1|G1 Y10 E1", AS_BEADS),
        ("G1 X10 E1|G1 E-1", "G1 X10 E1|G1 E-1.1", AS_SHAPE),
        ("G1 X10 E1|G1 E-1", "G1 X10 E1|G1 E-1 F900", AS_BEADS),
        ("G1 X10 E1|G1 E-1", "G1 X10 E1|G1 E-.3|G1 E-.7", AS_PATH),
        ("M104 S200|G1 X10 E1", "M104 S210|G1 X10 E1", AS_SHAPE),
        ("M106|G1 X10 E1", "G1 X10 E1|M106", AS_SHAPE),
        (
            "G1 X4 E.4|M106|G1 X10 E.6",
            "G1 X5 E.5|M106|G1 X10 E.5",
            AS_SHAPE,
        ),
        (LINE, "G1 X10 E1|M84", AS_SHAPE),
        (
            "M73 P1|G1 X10 E1",
            "M117 half way|G1 X10 E1|M73 P50",
            ALWAYS,
        ),
        (CORNER, "M82|G92 E5|G1 X10 E6|G1 Y10 E7", ALWAYS),
    ]);
}

#[test]
fn rotary_axes_count_all_along_the_path() {
    let tilt = "G1 X10 B20 E1";
    check(&[
        (tilt, "G1 X10 B20.009 E1", ALWAYS),
        (tilt, "G1 X10 B20.1 E1", NEVER),
        (tilt, "G1 X5 B10 E.5|G1 X10 B20 E.5", AS_PATH),
        (tilt, "G1 X5 B15 E.5|G1 X10 B20 E.5", NEVER),
        ("G1 X10 E1|G1 C90", "G1 X10 E1|G1 C30|G1 C90", AS_PATH),
        ("G1 X10 E1|G1 C90", "G1 X10 E1|G1 C100|G1 C90", AS_BEADS),
    ]);
}

#[test]
fn a_flow_override_counts_in_every_mode() {
    check(&[(LINE, "M221 S95|G1 X10 E1", NEVER)]);
}

#[test]
fn shape_refuses_a_bead_that_is_laid_by_turning_alone() {
    let job = named("a", &layer("G1 X10 E1|G1 C360 E30"));
    let rules = Rules::default().under(Mode::Shape);
    let problem = agree(steps_of([&job, &job]).unwrap(), &rules).unwrap_err();
    assert!(problem.to_string().contains("only a rotary axis"));
}

#[test]
fn without_an_e_axis_shape_weighs_beads_by_time() {
    let rules = Rules::default();
    assert_eq!(verdicts(&timed(600, 100), &timed(900, 100), &rules), NEVER);
    assert_eq!(verdicts(&timed(600, 100), &timed(600, 150), &rules), NEVER);
    assert_eq!(
        verdicts(&timed(600, 100), &timed(900, 150), &rules),
        AS_SHAPE
    );
}

#[test]
fn what_is_ignored_does_not_count_and_the_rest_does() {
    let changes = [
        ("feed", "M106 S9|G1 X10 E1 F900"),
        ("extrusion", "M106 S9|G1 X10 E2"),
        ("rotary", "M106 S9|G1 X10 A5 E1"),
        ("M0106", "M106 S99|G1 X10 E1"),
    ];
    for (word, _) in changes {
        let rules = ignoring(word);
        for (changed, moves) in changes {
            let found = verdicts(&layer("M106 S9|G1 X10 E1"), &layer(moves), &rules);
            assert_eq!(found[..2], [word == changed; 2], "{word}, {changed}");
        }
    }
    assert!(Rules::default().ignore.add("feeds").is_err());
}

#[test]
fn nothing_is_never_the_same_as_nothing() {
    let error = |text: &str, mode| {
        let job = named("a", text);
        let agreement =
            steps_of([&job, &job]).and_then(|it| agree(it, &Rules::default().under(mode)));
        agreement.unwrap_err().to_string()
    };
    for mode in Mode::ALL {
        assert!(error("G21\nM104 S200\n", mode).contains("move"));
        assert!(error("G21\nG28\nG1 F600\nG1 E5\n", mode).contains("move"));
    }
    assert!(error(&layer("G1 X10"), Mode::Shape).contains("nothing to compare"));
}

/// Zigzags with hairpins, cut at random into pieces far shorter than the tolerance.
#[test]
fn fine_cuts_under_a_wide_tolerance_raise_no_false_alarm() {
    let mut random = Random(7);
    for trial in 0..30 {
        let corners: Vec<[f64; 2]> = (0..8)
            .map(|n| {
                [
                    random.between(3.0, 6.0) * f64::from(n % 2),
                    random.between(0.0, 2.0),
                ]
            })
            .collect();
        let mut cut = |longest: f64| {
            let (mut text, mut from) = (String::new(), [0.0; 2]);
            for to in &corners {
                let (length, mut t) = ((to[0] - from[0]).hypot(to[1] - from[1]), 0.0);
                while t < 1.0 {
                    let share = (random.between(0.01, longest) / length).min(1.0 - t);
                    t += share;
                    let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * t);
                    write!(text, "G1 X{x:.4} Y{y:.4} E{:.6}|", 0.05 * share * length).unwrap();
                }
                from = *to;
            }
            layer(&text)
        };
        let found = verdicts(&cut(0.1), &cut(0.3), &Rules::default().within(0.4));
        assert_eq!(found, AS_PATH, "trial {trial}");
    }
}

/// 1,000 layers of 1,000 beads each, one of which may be left out.
fn a_million_beads(missing: Option<u64>) -> Steps {
    let point = |n: u64| Point3::new((n % 1000) as f64, (n % 2) as f64, (n / 1000) as f64);
    Steps::of((1..=1_000_000).map(move |n| {
        let deposit = Some(n) != missing;
        Ok(Step::Move(Move {
            posture: None,
            line: n,
            motion: Motion::Linear,
            from: point(n - 1),
            to: point(n),
            rotary_deg: [0.0; 3],
            e: f64::from(deposit),
            feed_mm_min: 600.0,
            layer: 1 + (n / 1000) as u32,
            feature: Feature::Infill,
            deposit,
            plunges: false,
            named: AxisSet::ALL,
        }))
    }))
}

#[test]
fn one_missing_bead_in_a_million_is_found() {
    for (mode, missing) in [
        (Mode::Path, None),
        (Mode::Path, Some(987_654)),
        (Mode::Shape, Some(987_654)),
    ] {
        let jobs = [a_million_beads(None), a_million_beads(missing)];
        let agreement = agree(jobs, &Rules::default().under(mode)).unwrap();
        assert_eq!(agreement.is_some(), missing.is_none());
    }
}

#[test]
fn prusa_slicers_own_drift_is_one_path_in_other_moves() {
    let Some(folder) = corpus("drift") else {
        return;
    };
    // The corpus gives the widest gaps as 0.014 mm and 0.0001 mm.
    for (part, gap_mm) in [("nozzle", 0.013..0.015), ("wing", 0.0..0.001)] {
        let [a, b] = ["a", "b"].map(|run| {
            let bytes = std::fs::read(folder.join(format!("{part}_{run}.gcode.gz"))).unwrap();
            Job::new(
                run,
                &Input::from_bytes(run, bytes),
                Arc::new(Options::default()),
            )
        });
        let [moves, path, beads, shape] = Mode::ALL.map(|mode| {
            let rules = Rules::default().within(0.02).under(mode);
            agree(steps_of([&a, &b]).unwrap(), &rules).unwrap()
        });
        assert_eq!(moves, None);
        for within_mm in [path, beads, shape].map(|it| it.unwrap().within_mm) {
            assert!(gap_mm.contains(&within_mm), "{part}: {within_mm}");
        }
    }
}

#[test]
fn the_text_of_what_is_not_modelled_counts_in_every_mode() {
    let job = |start: &str, end: &str| format!("{start}\n{}{end}\n", layer(LINE));
    let before = job("M98 P1", "G1 Z#5023");
    let rules = Rules::default();
    let respelled = job("m98 p01\nM104 S200", "G1 Z#5023");
    assert_eq!(verdicts(&before, &respelled, &rules), AS_SHAPE);
    let changed = [
        job("M98 P2", "G1 Z#5023"),
        job("M98 P1", "G1 Z#5022"),
        job("M98 P1", ""),
    ];
    for after in &changed {
        assert_eq!(verdicts(&before, after, &rules), NEVER, "{after}");
    }
    assert_eq!(verdicts(&before, &changed[0], &ignoring("M98")), ALWAYS);
}
