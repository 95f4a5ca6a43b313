use std::f64::consts::PI;

use super::*;
use crate::base::problem::Result;
use crate::base::units::{Unit, Units};

/// With q1 = 3 and `/arm/j-2` = 4, and lengths in metres.
fn value(text: &str) -> Result<f64> {
    let mut scope = Scope::new(Units {
        length: Unit::named("m"),
        ..Units::default()
    });
    scope.define("q1", Expr::Slot(0));
    scope.define("/arm/j-2", Expr::Slot(1));
    Ok(scope.parse(text)?.value(&[3.0, 4.0]))
}

#[test]
fn formulas_mean_what_they_do_on_paper() {
    for (text, expected) in [
        ("-2^2", -4.0),
        ("-q1**2", -9.0),
        ("2^3^2", 512.0),
        ("2^-1", 0.5),
        ("1 - 2 - q1", -4.0),
        ("12 / q1 / 2", 2.0),
        ("1 + 2*q1", 7.0),
        ("(1 + 2) * −q1", -9.0),
        ("hypot(q1, '/arm/j-2')", 5.0),
        ("sqrt(q1^2 + 16)", 5.0),
        ("atan2(q1, -q1)", 0.75 * PI),
        ("np.cos(np.pi) + np.arctan(1)", PI / 4.0 - 1.0),
        ("sin(30 deg) + cos(60°) + tan(radians(45))", 2.0),
        ("asin(1) + acos(0)", PI),
        ("250 mm + .5 + 1e-2", 0.76),
        ("max(1, q1, 2) - min(abs(-5), 7)", -2.0),
        ("log(exp(2))", 2.0),
    ] {
        assert!((value(text).unwrap() - expected).abs() < 1e-14, "{text}");
    }
}

#[test]
fn nothing_hides_an_undefined_part() {
    for text in ["max(0, sqrt(-q1))", "sqrt(-q1)^0", "min(acos(q1), 1)"] {
        assert!(value(text).unwrap().is_nan(), "{text}");
    }
}

#[test]
fn a_bad_formula_gets_its_cause() {
    let (deep, long) = ("(".repeat(100_000), "q1+".repeat(100_000));
    for (text, cause) in [
        ("", "ends where a number"),
        ("2 q1", "write each `*`"),
        ("q1(2)", "not a function"),
        ("1 + q2", "unknown name `q2`\n1 + q2\n    ^"),
        ("coss(1)", "did you mean `cos`"),
        ("atan2(1)", "takes 2"),
        ("(1", "`)` is needed"),
        ("1)", "closes nothing"),
        ("0,5", "found `,`"),
        ("1e999", "not a number"),
        ("'q1", "never closed"),
        (&deep, "nested more than"),
        (&long, "more than 2000 terms"),
    ] {
        let message = value(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
