//! Jobs just either side of what each mode forgives.

use super::*;

/// From X = 0 to 2 mm, in moves of half the tolerance.
fn crawl(words: impl Fn(u32) -> &'static str) -> String {
    let step = |n| format!("G1 X{:.3} {}|", f64::from(n) * 0.005, words(n));
    (1..=400).map(step).collect()
}

#[test]
fn a_wipe_retracts_within_the_tolerance_of_extrusion() {
    let wipe = "G1 X10 E1|G1 X5 E-1";
    check(&[
        (wipe, "G1 X10 E1|G1 X5 E-1.009", ALWAYS),
        (wipe, "G1 X10 E1|G1 X5 E-1.02", AS_SHAPE),
        (wipe, "G1 X10 E1|G1 X8 E-.4|G1 X5 E-.6", AS_PATH),
    ]);
}

#[test]
fn a_retraction_may_be_cut_anywhere() {
    check(&[(
        "G1 X10 E1|G1 E-.4|G1 E-1.6|G1 E-3",
        "G1 X10 E1|G1 E-1|G1 E-.5|G1 E-3.5",
        AS_PATH,
    )]);
}

#[test]
fn the_feed_may_differ_for_a_tolerance_at_a_time() {
    let hurried = |mm: f64| {
        let spurt = |x: f64| format!("G1 X{x} F600|G1 X{} F700|", x + mm);
        format!(
            "G1 Y1 E1|{}G1 X10 F600",
            [2.0, 4.0, 6.0].map(spurt).concat()
        )
    };
    let steady = "G1 Y1 E1|G1 X10";
    let mostly_faster = crawl(|n| {
        if n % 3 == 0 {
            "E.0005 F600"
        } else {
            "E.0005 F700"
        }
    });
    check(&[
        (steady, &hurried(0.009), AS_PATH),
        (steady, &hurried(0.011), AS_SHAPE),
        (
            &hurried(0.009).replace("F700", "F600"),
            &hurried(0.009),
            AS_PATH,
        ),
        ("G1 X2 E.2", &mostly_faster, AS_SHAPE),
    ]);
}

#[test]
fn moves_counts_a_move_that_is_shorter_than_the_tolerance() {
    check(&[("G1 X10 E1|G1 X20", "G1 X10 E1|G1 X10.005|G1 X20", AS_PATH)]);
}

#[test]
fn a_missing_bead_counts_even_if_extrusion_is_ignored() {
    let gap = |to: &str| format!("G1 X5 E.5|G1 X{to}|G1 X10 E.5");
    check_under(
        &ignoring("extrusion"),
        &[
            (CORNER, "G1 X10 E1|G1 Y10", NEVER),
            (LINE, &gap("5.03"), NEVER),
            (LINE, &gap("5.009"), AS_PATH),
        ],
    );
}

#[test]
fn ignoring_feeds_or_commands_leaves_the_path() {
    check_under(
        &ignoring("feed"),
        &[("G1 X10 E1|G1 X20", "G1 X10 E1|G0 X20", AS_PATH)],
    );
    check_under(
        &ignoring("commands"),
        &[
            (LINE, "M104 S200|G1 X10 E1|M84", ALWAYS),
            (LINE, "M104 S200|G1 X11 E1", NEVER),
        ],
    );
    let found = verdicts(&timed(600, 100), &timed(900, 100), &ignoring("feed"));
    assert_eq!(found, ALWAYS);
}

#[test]
fn the_tool_counts_on_moves_shorter_than_the_tolerance() {
    let beads = crawl(|_| "E.0005");
    check(&[(&format!("T0|{beads}"), &format!("T1|{beads}"), NEVER)]);
}

#[test]
fn a_bead_that_slants_away_counts_where_it_leaves_the_tolerance() {
    check(&[
        (LINE, "G1 Y-.009|G1 X10 Y.009 E1", AS_PATH),
        (LINE, "G1 X10 Y.012 E1", NEVER),
        // 0.008 mm up and 0.008 mm aside is 0.0113 mm off.
        (LINE, "G1 Z1.008|G1 X10 Y.008 E1", NEVER),
        (LINE, "G1 Z1.011|G1 X10 Y.001 E1", NEVER),
        (LINE, "G1 Y.012|G1 X10 Y0 E1", NEVER),
        (LINE, "G1 Y-.012|G1 X10 Y.012 E1", NEVER),
        (LINE, "G1 X10 Y.012|G1 X0 Y.004 E1", NEVER),
        (LINE, "G1 X10 Y.004|G1 X0 Y.012 E1", NEVER),
    ]);
}

#[test]
fn no_stretch_of_bead_answers_for_two() {
    let in_three = "G1 X7|G1 X10 E.3|G1 X0|G1 X3 E.3|G1 X7|G1 X3 E.4";
    check(&[
        (LINE, in_three, AS_BEADS),
        (LINE, &format!("{in_three}|G1 X1|G1 X2 E.1"), NEVER),
        (LINE, &format!("{in_three}|G1 X4|G1 X5 E.1"), NEVER),
        (LINE, &format!("{in_three}|G1 X9|G1 X8 E.1"), NEVER),
        (LINE, "G1 X6 E.6|G1 X4|G1 X10 E.6", NEVER),
        (LINE, "G1 X6 E.6|G1 X10|G1 X4 E.6", NEVER),
        (
            "G1 X10 E1|G1 X0 E1",
            "G1 X3 E.3|G1 X10 E.7|G1 X6 E.4|G1 X0 E.6",
            AS_PATH,
        ),
    ]);
}

#[test]
fn beads_on_one_line_pair_off_by_tool_and_by_flow() {
    check(&[
        (
            "T0|G1 X10 E1|T1|G1 X0 E1",
            "T1|G1 X4 E.4|G1 X10 E.6|T0|G1 X7 E.3|G1 X0 E.7",
            AS_BEADS,
        ),
        (
            "T0|G1 X10 E1|T1|G1 X0 E1",
            "T1|G1 X10 E1|T0|G1 X0 E1",
            AS_BEADS,
        ),
        (
            "G1 X10 E1|G1 X0 E2",
            "G1 X4 E.8|G1 X10 E1.2|G1 X7 E.3|G1 X0 E.7",
            AS_BEADS,
        ),
        ("G1 X10 E1|G1 X0 E2", "G1 X10 E2|G1 X0 E1", AS_BEADS),
    ]);
}

#[test]
fn slivers_add_up_only_where_they_are_close_together() {
    let dotted = crawl(|n| if n % 3 == 1 { "E.0005" } else { "" });
    let nicked = "G1 X2 E.2|G1 X2.009|G1 X4 E.2|G1 X4.009|G1 X6 E.2|G1 X6.009|G1 X10 E.4";
    check(&[
        (&crawl(|_| "E.0005"), &dotted, NEVER),
        ("G1 X2 E.2", &dotted, NEVER),
        (LINE, "G1 X10 E1|G1 X10.001 E.05", NEVER),
        (LINE, nicked, AS_PATH),
    ]);
}

#[test]
fn a_seam_may_slide_along_its_loop_and_nowhere_else() {
    let open = "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y.9 E.91";
    let slid = |start: &str, e: f64| {
        format!("G1 {start}|G1 X0 Y0 E{e}|G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y1.4 E.86")
    };
    let beside = "|G1 X20 Y0|G1 X30 E1|G1 Y10 E1|G1 X20 E1|G1 Y.9 E.91";
    let turned = "|G1 X30 Y10|G1 X20 E1|G1 Y0 E1|G1 X30 E1|G1 Y9.1 E.91";
    check(&[
        (open, &slid("Y.5", 0.05), AS_BEADS),
        (open, &slid("Y.5", 0.052), AS_BEADS),
        (open, &slid("Y.5", 0.06), NEVER),
        (open, &slid("X.1 Y.5", 0.05), NEVER),
        (
            &(open.to_owned() + beside),
            &(slid("Y.5", 0.05) + turned),
            AS_BEADS,
        ),
    ]);
}

#[test]
fn an_agreement_gives_the_widest_gap() {
    for (a, b) in [
        (CORNER, "G1 X10.006 E1|G1 X10 Y10 E1"),
        // The far side of a circle moves twice as far as its centre.
        ("G2 I5 E4", "G2 I5.003 E4"),
    ] {
        let jobs = [a, b].map(|moves| named("a", &layer(moves)));
        for mode in Mode::ALL {
            let rules = Rules::default().under(mode);
            let agreement = agree(steps_of(jobs.each_ref()).unwrap(), &rules).unwrap();
            let found = agreement.unwrap().within_mm;
            assert!((found - 0.006).abs() < 5e-4, "{b}, {mode:?}: {found}");
        }
    }
}

#[test]
fn a_gap_excuses_only_its_own_loops_bead_and_no_more_than_is_lacking() {
    let open = "G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y.9 E.91";
    let through = |filling: &str, end: f64| {
        format!(
            "G1 X10 Y10|G1 X0 E1|G1 Y.9 E.91|{filling}|G1 X10 E1|G1 Y{end} E{}",
            end / 10.0
        )
    };
    let backwards = "G1 Y.9|G1 Y10 E.91|G1 X10 E1|G1 Y0 E1|G1 X0 E1";
    check(&[
        (open, &through("G1 Y0 E.09", 9.1), AS_BEADS),
        (
            open,
            &through("G1 X-.72 Y.45 E.085|G1 X0 Y0 E.085", 8.3),
            NEVER,
        ),
        (open, &through("G1 Y0 E.15", 8.5), NEVER),
        (open, &format!("G1 Y.45|G1 Y.48 E.003|G1 Y0|{open}"), NEVER),
        (open, &format!("G1 Y.5 E.05|G1 Y0 E.05|{open}"), NEVER),
        (
            open,
            "G1 X.03 Y.5|G1 X0 Y0 E.05|G1 X10 E1|G1 Y10 E1|G1 X0 E1|G1 Y1.4 E.86",
            NEVER,
        ),
        (
            backwards,
            "G1 Y1.4|G1 Y10 E.86|G1 X10 E1|G1 Y0 E1|G1 X0 E1|G1 X.03 Y.5 E.05",
            NEVER,
        ),
    ]);
}
