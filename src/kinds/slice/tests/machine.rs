//! The checks of the machine. Each row is a job, with `|` for the end of a line, and its verdict.

use super::examined;

/// Beads from line 6 on lie at Z = 0.2.
const PRINT: &str = "G21|M83|M109 S210|;LAYER:0|G1 X0 Y0 Z0.2 F1200";
/// The cutter is 2 mm deep after line 6.
const MILL: &str = "G21 G90 G17|T1 M6|M3 S9000|G0 Z5|G0 X0 Y0|G1 Z-2 F200";

/// `Some` is a failure: its value, and its line.
#[track_caller]
fn check(start: &str, keys: &str, rows: &[(&str, Option<(f64, u64)>)]) {
    for (moves, expected) in rows {
        let job = format!("{start}|{moves}|");
        let check = examined(&job, keys).unwrap().checks.remove(0);
        let is_right = expected.map_or(check.passed, |(value, line)| {
            let is_there = check
                .at
                .as_ref()
                .is_some_and(|it| it.ends_with(&format!("line {line}")));
            !check.passed && is_there && (check.value.unwrap() - value).abs() < 1e-3
        });
        assert!(is_right, "{moves}: {check:#?}");
    }
}

#[track_caller]
fn says(job: &str, keys: &str, text: &str) {
    let findings = examined(&format!("{job}|"), keys).unwrap();
    let all = [
        vec![findings.checks[0].message.clone()],
        findings.not_verified,
    ]
    .concat();
    assert!(all.iter().any(|line| line.contains(text)), "{all:#?}");
}

#[test]
fn beads_and_travel_each_keep_to_their_speeds() {
    let keys = "feed: {beads: [5 mm/s, 100 mm/s], travel: [10 mm/s, 18000 mm/min]}";
    check(
        PRINT,
        keys,
        &[
            ("G1 X9 E1 F6000|G1 X0 F18000|G1 X9 E1 F300|G1 E-1 F60", None),
            ("G1 X9 E1 F6060|G1 X0 E1 F12000", Some((200.0, 7))),
            ("G1 X9 E1 F20", Some((1.0 / 3.0, 6))),
            ("G1 X9 E1|G0 X0 F24000", Some((400.0, 7))),
            ("G1 X9 E1|G1 Z1 F60", Some((1.0, 7))),
            ("M220 S600|G1 X9 E1", Some((120.0, 7))),
            (
                "M220 S600|M220 B|M220 S100|G1 X9 E1|M220 R|G1 X0 E1",
                Some((120.0, 11)),
            ),
        ],
    );
    check(
        MILL,
        "feed: {beads: [1 mm/s, 20 mm/s], travel: [0, 1 mm/s]}",
        &[
            ("G1 X9 F1200|G0 Z5", None),
            ("G1 Z-4 F3000|G1 X9 F600", Some((50.0, 7))),
        ],
    );
}

#[test]
fn flow_is_volume_over_time() {
    // At 20 mm/s, 1 of E over 10 mm is 2 mm³ in half a second.
    check(
        PRINT,
        "flow: 4 mm3/s",
        &[
            ("G1 X10 E1", None),
            ("G1 X10 E1|G1 X0 E1.1", Some((4.4, 7))),
            ("G1 X10 E1 F2400", Some((8.0, 6))),
            ("M221 S150|G1 X10 E1", Some((6.0, 7))),
            ("G1 X10 E1|G1 X10.001 E0.00015|G1 X20 E0.9", None),
            ("G1 X10 E1|G1 X10.098 E0.98|G1 X20 E0.9", Some((392.0, 7))),
            ("G1 X10 E1|G1 E-2|G1 X0 E3", None),
            ("M221 T1 S150|G1 X10 E1|T1|G1 X0 E1", Some((6.0, 9))),
            // A changer loads over its tower. In the part, only one bead undoes a retraction.
            (
                ";TYPE:Wipe tower|G1 E-90|G1 E20|G1 X9 E60|G1 X0 E10|G1 X10 E1",
                None,
            ),
            ("G1 E-90|G1 X10 E1|G1 X0 E2", Some((8.0, 8))),
        ],
    );
}

#[test]
fn a_retraction_adds_up_until_the_next_bead() {
    let around = |moves| format!("G1 X9 E1|{moves}|G1 Y9 E1");
    check(
        PRINT,
        "retraction: 2",
        &[
            (&around("G1 E-2|G1 E2|G1 E-2|G1 E2"), None),
            (&around("G1 X5 E-1.5|G1 E-1|G1 E2"), Some((2.5, 8))),
            (&around("G1 E-1|G1 E7"), Some((7.0, 8))),
            (&around("G1 E1.5|G1 X5|G1 E1.5"), Some((3.0, 9))),
            (&around("M207 S3|G10|G11"), Some((3.0, 8))),
            (&around("M207 S1|M208 S4|G10|G11"), Some((5.0, 9))),
            (&around("M207 S1|M208 X200 S4|G10|G11"), None),
            (&around("G1 Z1 E50"), Some((50.0, 7))),
            (&around("G1 E-9|T1|G1 E2"), Some((9.0, 7))),
        ],
    );
    check(
        PRINT,
        "retraction: {max: 2, tool_change: 90}",
        &[
            (
                &around("G1 E-80|;TYPE:Wipe tower|G1 X5 E5|T1|G1 E80|;TYPE:FILL"),
                None,
            ),
            (&around("G1 E-80|T1|G1 E95"), Some((95.0, 9))),
            (&around("G1 E-80|T0|G1 E2"), Some((80.0, 7))),
            (&around("T1|G1 X0 E1|G1 E-3"), Some((3.0, 9))),
        ],
    );
    says(
        &format!("{PRINT}|{}", around("G10|G11")),
        "retraction: 2",
        "how far the firmware",
    );
    says(
        &format!("M83|G1 E9 F60|{PRINT}|G1 X9 E1"),
        "retraction: 2",
        "may move 9 mm",
    );
}

#[test]
fn no_bead_is_laid_before_the_wait() {
    let keys = "temperature: {nozzle: [150, 280], bed: [0, 110]}";
    check(
        "M83|G1 X0 Y0 Z0.2 F1200",
        keys,
        &[
            (
                "M140 S60|M109 S210|G1 X9 E1|M104 S250|G1 X0 E1|M104 S0|M140 S0",
                None,
            ),
            ("M109 S190|M104 S200|G1 X9 E1", None),
            ("M104 S210|G1 X9 E1", Some((0.0, 4))),
            ("M109 R170|M104 S215|G1 X9 E1", Some((170.0, 5))),
            ("M109 S210|G1 X9 E1|M104 S0|G1 X0 E1", Some((0.0, 6))),
            (
                "M109 S210|G1 X9 E1|M104 S160|M104 S210|G1 X0 E1",
                Some((160.0, 7)),
            ),
            ("M109 S210|G1 X9 E1|M104 S300", Some((300.0, 5))),
            ("M109 S21|G1 X9 E1", Some((21.0, 3))),
            ("M190 S600|M109 S210|G1 X9 E1", Some((600.0, 3))),
            ("M109 P200|G1 X9 E1", None),
            ("M109 S210|G1 X9 E1|M140 S{bed}", Some((0.0, 5))),
            ("M109 S210|G1 X9 E1|M104 Snan", Some((0.0, 5))),
            ("M109 T1 S210|T1|G1 X9 E1", None),
            ("M109 T0 S210|M104 T1 S210|T1|G1 X9 E1", Some((0.0, 6))),
            ("G10 P0 S210 R170|M116|G1 X9 E1", None),
            ("M568 P0 S210 R17|M116|G1 X9 E1", Some((17.0, 3))),
            (
                "SET_HEATER_TEMPERATURE HEATER=extruder TARGET=210|TEMPERATURE_WAIT SENSOR=extruder MINIMUM=205|G1 X9 E1",
                None,
            ),
            (
                "SET_HEATER_TEMPERATURE HEATER=heater_bed TARGET=200|M109 S210|G1 X9 E1",
                Some((200.0, 3)),
            ),
        ],
    );
    check(
        "M83|M109 T0 S210|M109 T1 S210|G1 Z0.2 F600|G1 X9 E1|M104 S170|T1|G1 X0 E1|T0",
        keys,
        &[
            ("M109 S210|G1 X9 E1", None),
            ("M109 S170|G1 X9 E1", None),
            ("G1 X9 E1", Some((170.0, 10))),
            ("M104 S210|G1 X9 E1", Some((170.0, 11))),
        ],
    );
    let changer = "M83|M109 S210|G1 Z0.2 F600|G1 X9 E1|T1|G1 X0 E1";
    says(changer, keys, "write `shared_nozzle: true`");
    check(changer, "temperature: {shared_nozzle: true}", &[("", None)]);
}

#[test]
fn a_start_macro_heats_only_if_the_case_says_so() {
    let bead = "G1 X0 Y0 Z0.2 F1200|G1 X9 E1";
    let started = |arguments| format!("PRINT_START {arguments}|{bead}");
    says(
        &format!("M83|{}", started("")),
        "temperature: {}",
        "write `heated_by: PRINT_START`",
    );
    check(
        "M83",
        "temperature: {heated_by: print_start}",
        &[
            (&started("EXTRUDER=240"), None),
            (&started("|M104 S200"), None),
            (&started("|M104 S0"), Some((0.0, 5))),
            (bead, Some((0.0, 3))),
        ],
    );
    let keys = "temperature: {nozzle: [150, 280], bed: [0, 110], heated_by: {macro: PRINT_START, nozzle: EXTRUDER, bed: BED}}";
    check(
        "M83",
        keys,
        &[
            (&started("EXTRUDER=240 BED=60"), None),
            (&started("EXTRUDER=60 BED=240"), Some((240.0, 2))),
            (&started("BED=60"), Some((0.0, 2))),
            (&started("EXTRUDER=240 BED=[bed]"), Some((0.0, 2))),
        ],
    );
}

#[test]
fn the_beads_of_the_layers_lie_over_the_bed() {
    let purged = "M83|G1 X0 Y-3 Z0.2 F1200|G1 X60 E9|;LAYER:0|G1 X0 Y0";
    check(
        purged,
        "bed: {min: [0, 0], max: [20, 10]}",
        &[
            ("G1 X20 E1|G1 X50|G1 X20|G1 Y10 E1", None),
            ("G1 Y-2|G1 X9 Y1 E1", Some((2.0, 7))),
            ("G3 X10 I5 E1", Some((5.0, 6))),
        ],
    );
    check(
        purged,
        "bed: {center: [0, 0], radius: 10}",
        &[("G1 X6 Y8 E1", None), ("G1 X9 Y12 E1", Some((5.0, 6)))],
    );
    let notched =
        "bed: {outline: [[0, 0], [0, 10], [4, 10], [4, 2], [6, 2], [6, 10], [10, 10], [10, 0]]}";
    check(
        purged,
        notched,
        &[
            ("G1 X10 Y1 E1", None),
            ("G1 X1 Y8|G1 X9 E1", Some((1.0, 7))),
        ],
    );
}

#[test]
fn no_move_passes_through_the_print() {
    // A wall along X, 0.6 mm high, with the tip on its end after line 12.
    let wall = format!("{PRINT}|G1 X20 E1|;LAYER:1|G1 Z0.4|G1 X0 E1|;LAYER:2|G1 Z0.6|G1 X20 E1");
    check(
        &wall,
        "clear_travel: true",
        &[
            ("G1 X0|G1 Y5|G1 X20 E1", None),
            ("G1 Y5|G1 Z0.2|G1 X0|G1 X-5|G1 Y-5", None),
            ("G1 X10 Y5|G1 Z0.2|G1 Y-5", Some((0.4, 15))),
            ("G1 Z0.1", Some((0.5, 13))),
            ("G53 G0 Z0", None),
            ("G1 Z0.4|G1 X0|G1 Z0.6|G1 Y5 E1", Some((0.2, 13))),
            // A scarf seam, and a second object beside the first or through it.
            ("G1 Z0.4|G1 Y5 Z0.6 E1", None),
            ("G1 X10 Y5|;LAYER:0|G1 Z0.2|G1 Y15 E1", None),
            ("G1 X10 Y5|;LAYER:0|G1 Z0.2|G1 Y-5 E1", Some((0.4, 16))),
        ],
    );
    says(
        &format!("{wall}|G28|G1 X10"),
        "clear_travel: true",
        "after homing, from line 14",
    );
}

#[test]
fn the_spindle_turns_during_every_feed_move() {
    check(
        MILL,
        "spindle: true",
        &[
            ("G1 X30|G0 Z5|M5|G0 X0", None),
            ("M5|G1 X30|G1 Y10", Some((40.0, 8))),
            ("S0|G1 X30", Some((30.0, 8))),
            ("G0 Z5|T2 M6|G1 Z0", Some((5.0, 9))),
            ("G0 Z5|T2 M6|M4|G1 Z0", None),
            ("M5|G1 A90", Some((0.0, 8))),
            ("G0 Z5|M5|M29 S500|G84 X9 Z-9 R1|X20|G80", None),
            ("G0 Z5|M5|M29 S500|G84 X9 Z-9 R1|G80|G1 X0", Some((9.0, 12))),
        ],
    );
    check(
        "G21|G0 X0 Y0 Z0",
        "spindle: true",
        &[
            ("G1 X9 F100", Some((9.0, 3))),
            ("M3|G1 X9 F100", Some((9.0, 4))),
        ],
    );
}

#[test]
fn below_the_height_a_rapid_only_rises() {
    check(
        MILL,
        "rapids_above: 0.5",
        &[
            ("G1 X9|G0 Z0|G0 Z0.5|G0 X0", None),
            ("G0 X9", Some((-2.0, 7))),
            ("G0 X9 Z5", Some((-2.0, 7))),
            ("G0 Z5|G0 X9|G0 Z-1", Some((-1.0, 9))),
            ("G0 Z5|G0 Z-1.9|G1 Z-4|G0 Z5", None),
            ("G0 Z5|G0 Z-2.5", Some((-2.5, 8))),
            ("G0 Z5|G83 X9 Z-9 R1 Q2|G80", None),
            ("G0 Z5|G53 G0 Z0|G0 X9|G0 Z5", None),
            ("G0 Z5|G0 X9|/G0 Z-1", Some((-1.0, 9))),
            ("G91|G0 X9", Some((-2.0, 8))),
            ("G0 A90", Some((-2.0, 7))),
            ("G91 G28 X0 Y0", Some((-2.0, 7))),
            ("G91 G28 Z0|G28 X0 Y0", None),
            ("G53 G0 X0 Y0", Some((-2.0, 7))),
            ("G53 G0 Z0|G53 G0 X5 Y5 Z-1", None),
        ],
    );
    says(
        "G21|G0 X9 Y9|G0 Z5|G1 Z0 F60",
        "rapids_above: 1",
        "before the file gives Z, first at line 2",
    );
}

#[test]
fn an_arc_has_one_radius_and_is_no_circle_by_rounding() {
    let shut = "G2 X0 Y0 I3 J-4";
    check(
        MILL,
        "arcs: 0.005",
        &[
            ("G1 X9", None),
            ("G3 X0 Y-4 I0 J-2.0015", None),
            ("G3 X0 Y-4 I0 J-2.006", Some((0.012, 7))),
            ("G2 X0.004 Y0.003 I3 J-4", None),
            (shut, Some((10.0, 7))),
            ("G3 X0.004 Y0.003 I3 J-4", Some((10.0, 7))),
            ("G3 X0.016 Y0.012 Z-2.01 I3 J-4", Some((10.0, 7))),
            ("G2 X0 Y0 I5 J0|G2 I3 J-4|G2 X0 Y0 Z-3 I3 J-4", None),
        ],
    );
    check(
        MILL,
        "arcs: {radii: 0.005, full_circles: true}",
        &[(shut, None)],
    );
    check(
        MILL,
        "arcs: {radii: 0.005, full_circles: false}",
        &[("G2 I5", Some((10.0, 7)))],
    );
}

#[test]
fn what_the_case_does_not_check_is_one_line() {
    let line = |job: &str, keys| examined(job, keys).unwrap().not_verified.join("\n");
    assert_eq!(
        line(
            &format!("{PRINT}|G1 X9 E1|"),
            "flow: 9 mm3/s, clear_travel: true"
        ),
        "what these checks would find: follows_mesh, fills_mesh, envelope, feed, retraction, temperature, bed"
    );
}

#[test]
fn keys_that_could_never_fail_or_hold_are_refused() {
    for (keys, cause) in [
        ("feed: {}", "needs `beads` or `travel`"),
        ("feed: {beads: [9 mm/s, 1 mm/s]}", "starts above its end"),
        ("feed: {beads: [1, 9]}", "no unit"),
        ("flow: 15 mm/s", "a flow is needed"),
        ("temperature: {nozzle: [280, 150]}", "starts above its end"),
        ("temperature: {nozzle: [.nan, 150]}", "nan"),
        ("bed: {min: [9, 0], max: [0, 9]}", "above `max` in X"),
        ("bed: {outline: [[0, 0], [1, 1]]}", "three corners"),
        ("fills_mesh: {}", "needs `top`"),
        ("retraction: 2", "nothing to measure"),
    ] {
        let message = examined(&format!("{MILL}|G1 X9|"), keys)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{keys}: {message}");
    }
}
