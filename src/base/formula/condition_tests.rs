use super::Condition;
use crate::base::bisect::{Least, Proof};
use crate::base::problem::Result;
use crate::base::units::{Dimension, Unit, Units};
use crate::testing::Random;

const JOINTS: [(&str, Dimension); 3] = [
    ("yaw", Dimension::Angle),
    ("pitch", Dimension::Angle),
    ("rail", Dimension::Length),
];

fn parse_in(angle: &str, text: &str) -> Result<Condition> {
    let units = Units {
        length: Unit::named("m"),
        angle: Unit::named(angle),
        ..Units::default()
    };
    Condition::parse(text, &JOINTS, units)
}

fn parse(text: &str) -> Condition {
    parse_in("deg", text).unwrap()
}

fn values([yaw, pitch]: [f64; 2]) -> [f64; 3] {
    [yaw.to_radians(), pitch.to_radians(), 250.0]
}

fn along(text: &str, start: [f64; 2], end: [f64; 2]) -> Least {
    let condition = parse(text);
    condition.least_along(&values(start), &values(end)).unwrap()
}

#[test]
fn slack_and_branch_are_those_that_decide() {
    let minimum = "pitch >= piecewise(abs(wrap(yaw)), [45, -12], [135, -20])";
    let folded = "abs(wrap(yaw - 180)) <= 93";
    let either = format!("any({folded}, all(pitch > 30, pitch < 60))");
    for (text, at, slack, unit, branch) in [
        (minimum, [-151.709, 1.195], 21.195, "deg", minimum),
        (minimum, [450.0, 0.0], 16.0, "deg", minimum),
        (&either, [-151.709, 0.0], 93.0 - 28.291, "deg", folded),
        (&either, [0.0, 55.0], 5.0, "deg", "pitch < 60"),
        (
            "-20 <= pitch <= 1 rad",
            [0.0, -25.0],
            -5.0,
            "deg",
            "-20 <= pitch",
        ),
        (
            "(yaw > 1 or yaw < -1) and (pitch) < 9",
            [-3.0, 0.0],
            2.0,
            "deg",
            "yaw < -1",
        ),
        (
            "pitch >= 40*sin(radians(30 deg))",
            [0.0, 0.0],
            -20.0,
            "deg",
            "pitch >= 40*sin(radians(30 deg))",
        ),
        ("rail < 0.3", [0.0, 0.0], 50.0, "mm", "rail < 0.3"),
        (
            "sin(radians(yaw)) > 0",
            [30.0, 0.0],
            0.5,
            "",
            "sin(radians(yaw)) > 0",
        ),
    ] {
        let condition = parse(text);
        let found = condition.deciding_branch(&values(at));
        assert!((found.slack - slack).abs() < 1e-9, "{text}: {found:?}");
        assert_eq!((found.unit, found.text), (unit, branch));
    }
    let in_radians = parse_in("rad", "abs(wrap(yaw - pi)) <= 93 deg").unwrap();
    assert!((in_radians.deciding_branch(&values([-151.709, 0.0])).slack - 64.709).abs() < 1e-9);
}

#[test]
fn equal_sides_meet_only_an_inequality_that_allows_it() {
    for angle in (-170..170).map(|tenths| f64::from(tenths) / 10.0) {
        let margin = |relation| {
            let condition = parse(&format!("pitch {relation} {angle}"));
            condition.deciding_branch(&values([0.0, angle])).margin
        };
        assert!(margin(">=") >= 0.0 && margin("<=") >= 0.0);
        assert!(margin(">") < 0.0 && margin("<") < 0.0);
    }
}

#[test]
fn doubtful_conditions_are_refused() {
    for (text, cause) in [
        ("pitch", "`<`"),
        ("pitch == 3", "`<`"),
        ("1 < 2", "names no joint"),
        ("pich > 3", "did you mean `pitch`"),
        ("sin(yaw) > 0", "mixes degrees and radians"),
        ("abs(yaw - pi) < 93", "mixes degrees and radians"),
        ("pitch > atan(rail)", "mixes degrees and radians"),
        ("pitch > rail", "a length and an angle"),
        ("pitch < 5 mm", "a length and an angle"),
        ("pitch >= 40*sin(30 deg)", "mixes degrees and radians"),
        ("pitch > asin(0.5)", "mixes degrees and radians"),
        ("pitch > radians(30)", "mixes degrees and radians"),
        (
            "pitch > piecewise(yaw, [9, 1], [0, 2])",
            "beyond the one before",
        ),
        ("pitch > piecewise(yaw, 0, 1)", "piecewise(yaw, [0"),
        ("any()", "a number or a name"),
        (&"any(".repeat(999), "the limit"),
    ] {
        let message = parse_in("deg", text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    let message = parse_in("", "pitch > 3").unwrap_err().to_string();
    assert!(message.contains("which unit `pitch`"), "{message}");
}

#[test]
fn a_joint_hides_a_constant_of_its_name() {
    let units = Units {
        angle: Unit::named("deg"),
        ..Units::default()
    };
    let condition = Condition::parse("tau < 30", &[("tau", Dimension::Angle)], units).unwrap();
    assert!((condition.deciding_branch(&[50f64.to_radians()]).slack + 20.0).abs() < 1e-9);
}

#[test]
fn a_breach_too_narrow_for_sampling_is_found() {
    let least = along("abs(yaw - 33.3) > 1e-6", [-170.0, 0.0], [170.0, 0.0]);
    assert_eq!(least.proof, Proof::Broken);
    assert!((least.time - 203.3 / 340.0).abs() < 1e-8);
    let gap = along("sqrt(abs(yaw - 33.3) - 1e-6) >= 0", [0.0, 0.0], [99.0, 0.0]);
    assert_eq!(gap.proof, Proof::Broken);
    let pole = along("1 / (yaw - 33.3)^2 > 0", [0.0, 0.0], [99.0, 0.0]);
    assert_ne!(pole.proof, Proof::Holds);
}

#[test]
fn what_holds_is_proved_across_seams_and_along_limits() {
    for (text, start, end, slack) in [
        ("abs(wrap(yaw)) >= 87", [100.0, 0.0], [250.0, 0.0], 13.0),
        (
            "wrap(yaw) > 87 or wrap(yaw) < -87",
            [100.0, 0.0],
            [250.0, 0.0],
            13.0,
        ),
        ("abs(wrap(yaw)) <= 180", [0.0, 0.0], [900.0, 0.0], 0.0),
        ("yaw - pitch >= 10", [10.0, 0.0], [100.0, 90.0], 0.0),
        ("pitch >= -20", [0.0, -20.0], [90.0, -20.0], 0.0),
        ("yaw < 50 or pitch > 40", [0.0, 0.0], [90.0, 90.0], 5.0),
    ] {
        let least = along(text, start, end);
        assert_eq!(least.proof, Proof::Holds, "{text}");
        assert!(
            (least.found - slack).abs() <= Condition::PRECISION,
            "{text}"
        );
    }
}

fn random_formula(random: &mut Random, depth: usize) -> String {
    const SHAPES: [&str; 22] = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "-(A)",
        "(A)^2",
        "(A)^3",
        "(A)^(B)",
        "abs(A)",
        "sqrt(A)",
        "exp(A)",
        "log(A)",
        "sin(A)",
        "cos(A)",
        "tan(A)",
        "(asin(A) + acos(B))",
        "atan(A)",
        "atan2(A, B)",
        "hypot(A, B)",
        "min(A, max(B, yaw))",
        "wrap(3 * A)",
        "piecewise(A, [-1, 2], [0, -1], [0.1, 3], [2, 0])",
    ];
    if depth == 0 {
        return ["yaw", "pitch", "0.7"][random.below(3)].to_owned();
    }
    SHAPES[random.below(SHAPES.len())]
        .replace('A', &random_formula(random, depth - 1))
        .replace('B', &random_formula(random, depth - 1))
}

#[test]
fn no_sample_lies_below_the_proved_floor() {
    let mut random = Random(11);
    let mut held = 0;
    for round in 0..300 {
        let formula = random_formula(&mut random, 1 + round % 3);
        let condition = parse_in("rad", &format!("min({formula}, 9) + yaw / 9 > -1")).unwrap();
        let [start, end] = [(); 2].map(|()| [(); 3].map(|()| random.between(-2.0, 2.0)));
        let least = condition.least_along(&start, &end).unwrap();
        held += usize::from(least.proof == Proof::Holds);
        for step in (0..=500).filter(|_| !least.found.is_nan()) {
            let at: Vec<f64> =
                crate::base::bisect::blend(&start, &end, f64::from(step) / 500.0).collect();
            let margin = condition.deciding_branch(&at).margin;
            let unbounded = least.floor == f64::NEG_INFINITY;
            assert!(unbounded || margin >= least.floor - 1e-9, "{formula}");
        }
    }
    assert!(held > 50, "{held}");
}
