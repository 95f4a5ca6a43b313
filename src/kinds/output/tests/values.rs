//! The check `values`.

use super::{case, examined};
use crate::base::problem::Result;
use crate::findings::Findings;

const JSON: &str = r#"{"totalLayers": 5, "version": "1.10", "ok": true, "error": null, "origin": [0, 0, 1.5], "big": 9007199254740993,
"warnings": [], "segments": [{"speed": 10, "type": "wall"}, {"speed": 100, "type": "wall"}, {"type": "wall"}]}"#;
const CSV: &str = "# made today\nspeed;type;note\n10;wall;a,b\n100,5;wall;a,b\n";
const TEXT: &str = "layers: 5\nspeed 10 mm/s\nspeed 100 mm/s\n";

fn asserting(values: &str, text: &str) -> Result<Findings> {
    let format = if text.starts_with('{') {
        "json"
    } else if text == TEXT {
        "text"
    } else {
        "csv"
    };
    examined(
        &case(&format!(
            "format: {format}, checks: {{values: {{{values}}}}}"
        )),
        text,
        None,
    )
}

#[test]
fn what_holds() {
    for (values, text) in [
        (
            "totalLayers: 5.0, version: '1.10', ok: true, error: null",
            JSON,
        ),
        (
            "origin: [0, 0, 1.5], warnings: [], big: 9007199254740993",
            JSON,
        ),
        (
            "origin: {equals: [0, 0, 1.4], within: 0.1}, 'origin[2]': {min: 1.5}",
            JSON,
        ),
        (
            "origin: {min: 0, max: 1.5}, 'segments[]': {count: 3}, warnings: {count: 0}",
            JSON,
        ),
        (
            "'segments[].speed': {min: 10, max: 100}, '**.type': wall",
            JSON,
        ),
        (
            "speed: {min: 10, max: 100.5, count: 2}, type: wall, note: 'a,b'",
            CSV,
        ),
        (
            "1: {min: 0, count: 2}",
            "# x,y\n1,2\n# layer 2, infill\n3,4\n",
        ),
        (
            r"'layers: (\S+)': 5, 'speed (\S+)': {max: 100}, speed: {count: 2}",
            TEXT,
        ),
    ] {
        let check = asserting(values, text).unwrap().checks.remove(0);
        assert!(check.passed, "{values}: {}", check.message);
    }
}

#[test]
fn what_fails_and_how_it_is_told() {
    for (values, text, told) in [
        (
            "totalLayers: 6",
            JSON,
            "`totalLayers` is 5, not 6, at totalLayers (line 1)",
        ),
        ("totalLayers: '5'", JSON, "one is text and the other is not"),
        ("version: 1.10", JSON, "one is text and the other is not"),
        ("version: {min: 1}", JSON, "not a number"),
        ("big: 9007199254740992", JSON, "is 9007199254740993"),
        ("ok: 1", JSON, "is true, not 1"),
        ("error: 0", JSON, "is null, not 0"),
        ("error: {max: 1}", JSON, "is null, not a number"),
        ("totalLayers: null", JSON, "is 5, not null"),
        ("warnings: {max: 1}", JSON, "is [], not a number"),
        ("origin: [0, 0]", JSON, "not a list of 2 items"),
        ("origin: 0", JSON, "is [0, 0, 1.5], not 0"),
        (
            "origin: {equals: [0, 0, 1.3], within: 0.1}",
            JSON,
            "at origin[2]",
        ),
        ("'segments[]': {count: 2}", JSON, "has 3 values, not 2"),
        (
            "'segments[].speed': {min: 11, max: 50}",
            JSON,
            "is 100, above 50, at segments[1].speed (line 2); fails in 2 places",
        ),
        ("segments: {count: 1}", JSON, "has 3 values, not 1"),
        (
            "t: {max: 5}",
            r#"{"t": [6, null, 6000]}"#,
            "is 6000, above 5, at t[2] (line 1); is null, not a number, at t[1] (line 1); fails in 3 places",
        ),
        (
            "speed: {max: 100}",
            "a,speed,note\n1,2,x\n2,5000\n3,4,y\n",
            "is 5000, above 100",
        ),
        ("'*': {max: 5}", "+999.0,+1.0\n+1.0,-2.0\n", "is +999.0"),
        (
            "speed: {max: 5}",
            "name,speed,note\n#1,999\nb,2,c\n",
            "is 999",
        ),
        ("speed: {max: 100}", "speed\n10\n#N/A\n", "not a number"),
        ("version: 1.10", "version,a\n1.1,2\n", "is 1.1, not 1.10"),
        ("ok: false, totalLayers: 4", JSON, "2 of 2 assertions fail"),
        (
            "speed: {max: 100}",
            CSV,
            "is 100.5, above 100, at line 4, column speed",
        ),
        ("speed: {min: 0}", "speed,a\n1,2\n,3\n", "not a number"),
        ("speed: {min: 0}", "speed,a\n1,2\ninf,3\n", "not a number"),
        (
            r"'speed (\S+)': {min: 20}",
            TEXT,
            "is 10, below 20, at line 2",
        ),
    ] {
        let check = asserting(values, text).unwrap().checks.remove(0);
        assert!(
            !check.passed && check.message.contains(told),
            "{values}: {}",
            check.message
        );
    }
}

#[test]
fn what_could_never_fail_is_refused() {
    for (values, text, cause) in [
        ("totalLayer: 5", JSON, "did you mean `totalLayers`?"),
        ("'warnings[]': {max: 1}", JSON, "matches nothing"),
        ("sped: 5", CSV, "did you mean `speed`?"),
        ("'walls: (.*)': 5", TEXT, "matches nothing"),
        ("layers: 5", TEXT, "no group"),
        ("", JSON, "asserts nothing"),
        ("ok: {}", JSON, "asserts nothing"),
        ("warning: {count: 0}", JSON, "matches nothing"),
        ("ok: {min: 2, max: 1}", JSON, "above `max`"),
        ("ok: {min: 2, within: 1}", JSON, "needs `equals`"),
        ("ok: 0x10", JSON, "plain decimal"),
    ] {
        let problem = asserting(values, text).unwrap_err();
        assert!(
            problem.to_string().contains(cause) && problem.key.is_some(),
            "{values}: {problem}"
        );
    }
}

#[test]
fn items_that_lack_the_value_are_listed() {
    let open = asserting("'segments[].speed': {min: 10}", JSON)
        .unwrap()
        .not_verified;
    assert_eq!(open[1], "`segments[].speed` in 1 of 3 items, which lack it");
}

#[test]
fn neither_ignore_nor_the_tolerance_excuses_a_value() {
    for (keys, text) in [
        (
            "ignore: segments, checks: {values: {'segments[].speed': {max: 99}}}",
            JSON,
        ),
        ("ignore: speed, checks: {values: {speed: {max: 99}}}", CSV),
        (
            "ignore: t1, checks: {values: {'t*': {max: 4}}}",
            "t0,t1\n1,100\n",
        ),
        (
            r"ignore: speed, checks: {values: {'speed (\S+)': {max: 99}}}",
            TEXT,
        ),
        ("tolerance: 2, checks: {values: {totalLayers: 4}}", JSON),
    ] {
        assert!(
            !examined(&case(keys), text, None).unwrap().checks[0].passed,
            "{keys}"
        );
    }
}

#[test]
fn a_row_with_a_cell_too_many_fails() {
    let text = format!("a,speed\n{}2,9,000\n", "1,2\n".repeat(20));
    let check = asserting("speed: {max: 100}", &text)
        .unwrap()
        .checks
        .remove(0);
    assert!(
        !check.passed
            && check
                .message
                .contains("more cells than the header, at line 22")
    );
}
