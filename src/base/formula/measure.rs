//! What a part of a condition measures: it gives a slack its unit, and catches degrees that are
//! taken for radians.

use super::{Binary, Expr, Unary};
use crate::base::problem::{Problem, Result};
use crate::base::units::Dimension;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// In the scope's unit, if that is not the radian.
    Degrees,
    Radians,
    /// In the scope's unit.
    Length,
    /// A bare number, which goes with anything.
    Number,
    Unknown,
}

use Measure::{Degrees, Length, Number, Radians, Unknown};

/// What the sum of the two measures.
fn joined(a: Measure, b: Measure) -> Result<Measure> {
    match (a, b) {
        (Degrees, Radians) | (Radians, Degrees) => Err(mixed()),
        (Length, Degrees | Radians) | (Degrees | Radians, Length) => {
            Err(Problem::new("this compares or adds a length and an angle"))
        }
        (Number, other) | (other, Number) => Ok(other),
        _ if a == b => Ok(a),
        _ => Ok(Unknown),
    }
}

fn mixed() -> Problem {
    Problem::new("this mixes degrees and radians").help(
        "joints are in the case's degrees, while `pi` and trigonometry are in radians: \
         write `sin(radians(yaw))`, `degrees(atan(x))`, and `180` for `pi`",
    )
}

/// `angle` is what the scope's angles are in.
pub(super) fn of(expr: &Expr, slots: &[Measure], angle: Measure) -> Result<Measure> {
    let inner = |expr| of(expr, slots, angle);
    let measure = match expr {
        Expr::Number(_) => Number,
        Expr::Slot(slot) => slots[*slot],
        Expr::Wrap(operand, _) => joined(inner(operand)?, angle)?,
        Expr::Piecewise(x, _) => inner(x).and(Ok(Number))?,
        Expr::Unary(operator, operand) => match (operator, inner(operand)?) {
            (Unary::Quantity(Dimension::Length), _) => Length,
            (Unary::Quantity(_), _) => angle,
            (Unary::Negate | Unary::Abs, same) => same,
            (Unary::Sin | Unary::Cos | Unary::Tan, Degrees) => return Err(mixed()),
            (Unary::Asin | Unary::Acos | Unary::Atan, _) => Radians,
            _ => Unknown,
        },
        Expr::Binary(operator, left, right) => {
            let is = |factor: f64| **right == Expr::Number(factor);
            match (operator, inner(left)?, inner(right)?) {
                (Binary::Multiply, ..) if is(1f64.to_radians()) => Radians,
                (Binary::Multiply, ..) if is(1f64.to_degrees()) => Degrees,
                (Binary::Multiply | Binary::Divide, same, Number) => same,
                (Binary::Multiply, Number, same) => same,
                (Binary::Multiply | Binary::Divide | Binary::Power, ..) => Unknown,
                (Binary::Atan2, ..) => Radians,
                (_, a, b) => joined(a, b)?,
            }
        }
    };
    // Such as `sqrt(2)`.
    let is_number = measure == Unknown && expr.slots().is_empty();
    Ok(if is_number { Number } else { measure })
}
