//! Axes and modes that are unknown until the file states them.

use super::*;

#[test]
fn the_move_after_whatever_may_displace_the_tool_counts() {
    for command in [
        "T1",
        "G29",
        "G30",
        "G28 Z|G1 Z1",
        "M206 X1",
        "M600",
        "PARK",
        "M9876",
        "G27",
    ] {
        let job = |way_back| format!("{LINE}|{command}|{way_back}|G1 X20 E1");
        check(&[
            (&job("G1 X10 Y0"), &job(""), NEVER),
            (&job("G1 X10 Y0"), &job("G1 X10"), NEVER),
            (&job("G1 X10 Y0"), &job("G0 X10 Y0"), AS_BEADS),
            (&job("G1 X10 Y0"), &job("G1 X10 Y0|G1 X10 Y0"), ALWAYS),
        ]);
    }
    for command in ["M104 S200", "M106", "G4 P1", "G10|G11", "M117 x", "G92 E0"] {
        let job = |way_back| format!("{LINE}|{command}|{way_back}|G1 X20 E1");
        check(&[(&job("G1 X10 Y0"), &job(""), ALWAYS)]);
    }
}

#[test]
fn a_relative_move_leaves_an_axis_unknown_and_a_bead_may_still_be_cut() {
    check(&[
        (
            "PARK|G1 X5|G1 Y5 E1",
            "PARK|G91|G1 X5|G90|M83|G1 Y5 E1",
            NEVER,
        ),
        ("G1 X5|G1 Y5 E1", "G91|G1 X5|G90|G21|M83|G1 Y5 E1", ALWAYS),
        ("PARK|G1 X10 E1", "PARK|G1 X4 E.4|G1 X10 E.6", AS_PATH),
    ]);
}

#[test]
fn an_ignored_command_loses_no_position() {
    let rules = ignoring("SNAP");
    check_under(&rules, &[(CORNER, "G1 X10 E1|SNAP|G1 Y10 E1", ALWAYS)]);
}

#[test]
fn a_control_loses_its_place_at_offsets_tools_and_machine_coordinates() {
    for command in [
        "G55",
        "T2 M6|M3",
        "G43 H2",
        "G53 G0 X9",
        "G28 X9|G0 X9 Y0",
        "#5221=3",
        "G10 L2 P1 X0",
    ] {
        let job = |way_back| format!("{command}|{way_back}|G1 Z-1|G1 Y3|G0 Z5");
        let expected = if command.starts_with("G28") {
            ALWAYS
        } else {
            NEVER
        };
        check_milling(&[(&job("G0 X9 Y0"), &job(""), expected)]);
    }
    check_milling(&[
        ("G53 G0 X9", "G53 G0 Y0", AS_BEADS),
        ("T2 M6", "T2", NEVER),
        ("G43 H1", "G43 H2", NEVER),
        ("G92 X0|G92.1", "G92 X0|G92 X9", NEVER),
    ]);
}

#[test]
fn modes_that_are_stated_after_a_macro_count() {
    let job =
        |start: &str| format!("{start}|;LAYER:0|G1 X0 Y0 Z1 F600|G1 X9 E1|").replace('|', "\n");
    for (a, b, expected) in [
        ("M82|START|G92 E0", "M82|START", AS_SHAPE),
        ("START|G90|M83", "G90|M83|START", AS_SHAPE),
        ("START|G21|M83", "START|M83", AS_SHAPE),
        ("START|G90|G21|M82|G92 E0", "START|G21|G90|M83|M83", ALWAYS),
        ("M82|G29|G92 E0|G90", "M82|G29", ALWAYS),
    ] {
        assert_eq!(
            verdicts(&job(a), &job(b), &Rules::default()),
            expected,
            "{a}  against  {b}"
        );
    }
    check_written(&[("{A}|PARK|G90|M83|{B}", "{A}|PARK|{B}", AS_SHAPE)]);
}

#[test]
fn a_macro_for_each_feature_raises_no_alarm_over_a_hop() {
    check_written(&[(
        "FOO|G1 Z2|G1 Z1|{A}|FOO|{B}",
        "FOO|{A}|FOO|G1 Z2|G1 Z1|{B}",
        AS_BEADS,
    )]);
}

#[test]
fn the_modes_and_the_place_of_a_command_count_where_it_goes_by_them() {
    check_written(&[
        ("{A}|G91|LIFT|G90|M83|{B}", "{A}|LIFT|G90|M83|{B}", AS_SHAPE),
        (
            "{A}|G91|G380 S2 Z9|G90|M83|{B}",
            "{A}|G380 S2 Z9|G90|M83|{B}",
            AS_SHAPE,
        ),
        ("{A}|G20|M206 Z1|G21|{B}", "{A}|M206 Z1|{B}", NEVER),
        ("{A}|G1 X5|M428|{B}", "{A}|G1 X15|M428|{B}", NEVER),
        (
            "G28|G91|G1 Z5|G92 Z0|G90|M83|{A}",
            "G28|G91|G1 Z2|G1 Z3|G92 Z0|G90|M83|{A}",
            AS_PATH,
        ),
        (
            "{A}|M221 S500|G1 E2|M221 S100|{B}",
            "{A}|G1 E2|M221 S500|M221 S100|{B}",
            NEVER,
        ),
    ]);
}
