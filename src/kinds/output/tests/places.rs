//! Tolerances by path, column and pattern, and the rules of a `reference`.

use super::{case, change, examined};
use crate::testing::Random;

const PLAN: &str = r#"{"t": 1, "segments": [{"speed": 50, "points": [[1, 2], [3, 4]]}, {"speed": 60, "points": [[5, 6]]}]}"#;
const TABLE: &str = "id,x,q_w,q_x\n1,10.0,1.0,0.0\n2,20.0,1.0,0.0\n";
const SHORT: &str = "x,q,note\n1,0.5,start\n2,0.5\n";
const MOVE: &str = "MoveL [[7.00,7.00,2.00],[0.000000,1.000000,0.000000,0.000000]],v50;";

#[test]
fn the_nearest_tolerance_holds() {
    let quaternion = r"{absolute: 0.011, at: {'\],\[(.*?)\]': 1e-5}}";
    for (tolerance, approved, edit, is_same) in [
        (
            "{at: {'segments[].points': 0.01}}",
            PLAN,
            ("[5, 6]", "[5.01, 6]"),
            true,
        ),
        (
            "{at: {'segments[].points': 0.01}}",
            PLAN,
            ("[5, 6]", "[5.011, 6]"),
            false,
        ),
        (
            "{at: {'segments[].points': 0.01}}",
            PLAN,
            ("60", "60.001"),
            false,
        ),
        (
            "{absolute: 1, at: {'**.speed': 0}}",
            PLAN,
            ("60", "60.001"),
            false,
        ),
        (
            "{absolute: 1, at: {'**.speed': 0}}",
            PLAN,
            ("[5, 6]", "[6, 6]"),
            true,
        ),
        (
            "{relative: 50%, at: {'**.speed': 1}}",
            PLAN,
            ("60", "62"),
            false,
        ),
        (
            "{at: {'**.speed': {relative: 5%}}}",
            PLAN,
            ("60", "62"),
            true,
        ),
        (
            "{at: {segments: 0.1, 'segments[].speed': 5}}",
            PLAN,
            ("60", "65"),
            true,
        ),
        (
            "{at: {segments: 5, 'segments[].speed': 0.1}}",
            PLAN,
            ("60", "65"),
            false,
        ),
        ("{at: {'**': 5, segments: 0.1}}", PLAN, ("60", "65"), false),
        (
            "{at: {'segments[1]': 5, 'segments[]': 0.1}}",
            PLAN,
            ("60", "65"),
            true,
        ),
        (
            "{at: {'segments[1]': 5, 'segments[]': 0.1}}",
            PLAN,
            ("50", "55"),
            false,
        ),
        (
            "{at: {'*[].speed': 5, 'segments[].*': 0.1}}",
            PLAN,
            ("60", "65"),
            false,
        ),
        ("{at: {x: 0.1}}", TABLE, ("20.0", "20.1"), true),
        ("{at: {x: 0.1}}", TABLE, ("20.0,1.0", "20.1,1.01"), false),
        (
            "{absolute: 0.1, at: {'q_*': 1e-6}}",
            TABLE,
            ("20.0,1.0", "20.0,0.99"),
            false,
        ),
        (
            "{at: {'q_*': 1e-6, q_w: 0.1}}",
            TABLE,
            ("20.0,1.0", "20.0,0.99"),
            true,
        ),
        ("{at: {'*': 5}}", TABLE, ("2,20", "3,20"), false),
        (
            "{absolute: 1, at: {q: 1e-6}}, format: csv",
            SHORT,
            ("2,0.5", "2,0.9"),
            false,
        ),
        ("{at: {q: 1}}, format: csv", SHORT, ("2,0.5", "2,0.9"), true),
        (
            "{absolute: 1, at: {q: 1e-6}}, format: csv, ignore: x",
            SHORT,
            ("2,0.5", "2,0.9"),
            false,
        ),
        (
            "{at: {'a*': {relative: 1e-9}, '*x': 10}}",
            "ax,b\n1,2",
            ("1,", "9,"),
            false,
        ),
        (
            "{absolute: 1}, format: csv",
            "id,x,note\n7,1.5\n9,1.5,a",
            ("7,", "8,"),
            false,
        ),
        ("{at: {3d_len: 1}}", "3d_len,b\n1,2", ("1,", "2,"), true),
        (r"{at: {'S(\d+)': 10}}", "M104 S200", ("200", "210"), true),
        (r"{at: {'S(\d+)': 10}}", "M104 S200", ("200", "211"), false),
        ("{at: {'^G.*': 10}}", "G1 X1.5", ("G1", "G2"), false),
        (quaternion, MOVE, ("7.00,2", "7.01,2"), true),
        (quaternion, MOVE, ("[0.000000", "[0.010000"), false),
        (quaternion, MOVE, ("[0.000000", "[-1e-2"), false),
        (
            r"{at: {'^a.*': 5, 'y (\S+)': 0.1}}",
            "a x 1 y -2",
            ("x 1", "x 4"),
            true,
        ),
        (
            r"{at: {'^a.*': 5, 'y (\S+)': 0.1}}",
            "a x 1 y -2",
            ("-2", "-3"),
            false,
        ),
        (r"{at: {'^a.*': 5}}", "a 1\nb 1.0", ("1.0", "1.00"), false),
    ] {
        let (keys, new) = (
            format!("tolerance: {tolerance}"),
            approved.replacen(edit.0, edit.1, 1),
        );
        examined(&case(&keys), approved, None).unwrap();
        assert_eq!(
            change(&keys, approved, &new).is_none(),
            is_same,
            "{keys}: {new}"
        );
    }
}

/// The same numbers as JSON, CSV and text, against the plain rule.
#[test]
fn each_field_is_held_to_its_own_tolerance() {
    let mut random = Random(18);
    for _ in 0..300 {
        let limits = [0; 3].map(|_| random.below(4));
        let steps = Vec::from_iter(
            (0..3).map(|_| [0; 3].map(|_| random.below(5) * usize::from(random.below(4) == 0))),
        );
        let beyond = steps
            .iter()
            .flat_map(|row| row.iter().zip(limits))
            .filter(|it| *it.0 > it.1)
            .count();
        for (place, head, row) in [
            ("[].NAME", "", r#"{"a": A, "b": B, "c": C}"#),
            ("NAME", "a,b,c\n", "A,B,C"),
            (r"NAME=(\d+)", "", "a=A b=B c=C"),
        ] {
            let at = |name| place.replace("NAME", name);
            let keys = format!(
                "tolerance: {{absolute: {}, at: {{'{}': {}, '{}': {}}}}}",
                limits[2],
                at("a"),
                limits[0],
                at("b"),
                limits[1]
            );
            let [approved, new] = [0, 1].map(|moved| {
                let line = |(index, steps): (usize, &[usize; 3])| {
                    let values = steps
                        .iter()
                        .map(|step| (100 * (index + 1) + moved * step).to_string());
                    values
                        .zip(["A", "B", "C"])
                        .fold(row.to_owned(), |row, (value, mark)| {
                            row.replace(mark, &value)
                        })
                        + "\n"
                };
                head.to_owned() + &String::from_iter(steps.iter().enumerate().map(line))
            });
            let told = change(&keys, &approved, &new).unwrap_or_else(|| "0 numbers".to_owned());
            assert!(
                told.starts_with(&format!("{beyond} number")),
                "{keys}\n{new}\n{told}"
            );
        }
    }
}

#[test]
fn a_place_with_no_number_is_refused() {
    for (keys, text, cause) in [
        (
            "tolerance: {at: {'segments[].point': 1}}",
            PLAN,
            "did you mean `segments[].points`?",
        ),
        (
            "tolerance: {at: {t: 1}}, ignore: t",
            PLAN,
            "`t` matches no number",
        ),
        (
            "tolerance: {at: {a: 1}}",
            r#"{"a": "1", "b": 2}"#,
            "compared exactly",
        ),
        ("tolerance: {at: {id: 1}}", TABLE, "compared exactly"),
        ("tolerance: {at: {qw: 1}}", TABLE, "did you mean `q_w`?"),
        (
            "tolerance: {at: {'S.*': 1}}",
            "M104 S200",
            "matches no number",
        ),
        ("tolerance: {at: {MoveL: 1}}", MOVE, "regular expression"),
        (
            "tolerance: {at: {'[': 1}}",
            MOVE,
            "is not a regular expression",
        ),
        ("tolerance: {at: {x: {relative: 1}}}", TABLE, "100% or more"),
    ] {
        let problem = examined(&case(keys), text, None).unwrap_err();
        assert!(
            problem.to_string().contains(cause) && problem.key.is_some(),
            "{keys}: {problem}"
        );
    }
}

#[test]
fn a_reference_has_the_rules_of_the_case_unless_it_has_its_own() {
    let reference = PLAN.replace("60", "61").replace(r#""t": 1"#, r#""t": 9"#);
    for (keys, holds) in [
        ("reference: r", false),
        ("reference: r, tolerance: 1, ignore: t", true),
        ("reference: {file: r, tolerance: 1}, ignore: t", true),
        (
            "reference: {file: r, tolerance: 0.5}, tolerance: 1, ignore: t",
            false,
        ),
        (
            "reference: {file: r, ignore: []}, tolerance: 1, ignore: t",
            false,
        ),
        ("reference: {file: r, ignore: [t, '**.speed']}", true),
    ] {
        let findings = examined(&case(keys), PLAN, Some(&reference)).unwrap();
        assert_eq!(
            (findings.checks[0].name, findings.checks[0].passed),
            ("reference", holds),
            "{keys}"
        );
    }
    let findings = examined(&case("reference: r"), PLAN, Some(&reference)).unwrap();
    assert_eq!(findings.checks[0].value, Some(8.0));
}

#[test]
fn a_known_failure_of_reference_pins_how_far_off_it_is() {
    let case = case("reference: r, tolerance: {absolute: 1e-6, at: {seconds: 100}}");
    let pinned = |x, name| {
        let text = |x, name| format!(r#"{{"x": {x}, "name": "{name}", "seconds": 3}}"#);
        let check = examined(&case, &text(x, name), Some(&text(1, "a")))
            .unwrap()
            .checks
            .remove(0);
        assert_eq!(check.noise, 1e-6);
        (check.value, check.places)
    };
    assert_ne!(pinned(2, "a"), pinned(50, "a"));
    assert_ne!(pinned(2, "b"), pinned(50, "b"));
}
