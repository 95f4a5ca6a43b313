//! Arithmetic and comparisons.

use super::{Kind, Value};
use crate::base::problem::{Problem, Result};
use crate::robot::description::xacro::budget::allow_size;
use crate::robot::description::xacro::{fault, unsupported};

pub fn signed(sign: &str, value: &Value) -> Result<Value> {
    match value.number() {
        Some(_) => arithmetic("*", &Value::Int(if sign == "-" { -1 } else { 1 }), value),
        None => Err(value.unfit(&format!("after `{sign}`"))),
    }
}

pub fn arithmetic(sign: &str, left: &Value, right: &Value) -> Result<Value> {
    let (Some(a), Some(b)) = (left.number(), right.number()) else {
        return on_collections(sign, left, right);
    };
    let divides = matches!(sign, "/" | "//" | "%") && b == 0.0;
    if divides || (sign == "**" && a == 0.0 && b < 0.0) {
        return Err(fault("division by zero"));
    }
    let result = match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => remainder(a, b),
        "//" => floored_quotient(a, b),
        _ => real("**", &[a, b], a.powf(b))?,
    };
    match (sign, left.integer(), right.integer()) {
        ("//", Some(a), Some(b)) => Ok(Value::Int((a * b.signum()).div_euclid(b.abs()))),
        ("+" | "-" | "*" | "%", Some(_), Some(_)) | ("**", Some(_), Some(0..)) => {
            Value::whole(result.round())
        }
        _ => Ok(Value::Float(result)),
    }
}

/// Python raises an error where C gives NaN or infinity.
pub fn real(function: &str, arguments: &[f64], result: f64) -> Result<f64> {
    let is_new_nan = result.is_nan() && !arguments.iter().any(|it| it.is_nan());
    let is_new_infinity = result.is_infinite() && arguments.iter().all(|it| it.is_finite());
    match is_new_nan || is_new_infinity {
        true => Err(fault(format!(
            "`{function}` has no real value for {arguments:?}"
        ))),
        false => Ok(result),
    }
}

/// It has the sign of the divisor.
fn remainder(a: f64, b: f64) -> f64 {
    match a % b {
        0.0 => 0.0_f64.copysign(b),
        rest if (rest < 0.0) != (b < 0.0) => rest + b,
        rest => rest,
    }
}

/// Goes with [`remainder`]: `1 // 0.1` is 9, though `1 / 0.1` rounds to 10.
fn floored_quotient(a: f64, b: f64) -> f64 {
    let rest = a % b;
    let is_rounded_up = rest != 0.0 && (rest < 0.0) != (b < 0.0);
    let quotient = ((a - rest) / b).round() - f64::from(u8::from(is_rounded_up));
    if quotient == 0.0 {
        quotient.copysign(a / b)
    } else {
        quotient
    }
}

fn on_collections(sign: &str, left: &Value, right: &Value) -> Result<Value> {
    let (repeated, count) = match (sign, left, right) {
        ("+", Value::Text(a), Value::Text(b)) => return Ok(format!("{a}{b}").as_str().into()),
        ("+", Value::Sequence(kind, a), Value::Sequence(other, b))
            if kind == other && *kind != Kind::View =>
        {
            return Ok(Value::sequence(
                *kind,
                [&a.entries[..], &b.entries].concat(),
            ));
        }
        ("*", repeated, Value::Int(count)) | ("*", Value::Int(count), repeated) => {
            (repeated, usize::try_from(*count).unwrap_or(0))
        }
        _ => return Err(mismatch(sign, left, right)),
    };
    match repeated {
        Value::Text(text) => {
            allow_size(text.len().saturating_mul(count))?;
            Ok(text.repeat(count).as_str().into())
        }
        Value::Sequence(kind @ (Kind::List | Kind::Tuple), items) => {
            let length = items.entries.len().saturating_mul(count);
            allow_size(length)?;
            Ok(Value::sequence(
                *kind,
                items.entries.iter().cycle().take(length).cloned().collect(),
            ))
        }
        _ => Err(mismatch(sign, left, right)),
    }
}

pub fn compare(sign: &str, left: &Value, right: &Value) -> Result<bool> {
    let order = match (sign, left, right) {
        ("==", ..) => return left.equals(right),
        ("!=", ..) => return left.equals(right).map(|holds| !holds),
        ("not in", ..) => return compare("in", left, right).map(|holds| !holds),
        ("is not", ..) => return compare("is", left, right).map(|holds| !holds),
        ("in", Value::Text(part), Value::Text(whole)) => return Ok(whole.contains(&**part)),
        ("in", _, Value::Sequence(..) | Value::Dict(_)) => {
            return Ok(left.position_among(&right.items()?)?.is_some());
        }
        ("is", _, Value::None) => return Ok(matches!(left, Value::None)),
        ("is", _, Value::Bool(b)) => return Ok(matches!(left, Value::Bool(a) if a == b)),
        ("in" | "is", ..) => return Err(mismatch(sign, left, right)),
        (_, Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => {
            let (a, b) = left
                .number()
                .zip(right.number())
                .ok_or_else(|| mismatch(sign, left, right))?;
            a.partial_cmp(&b)
        }
    };
    Ok(order.is_some_and(|order| match sign {
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    }))
}

fn mismatch(sign: &str, left: &Value, right: &Value) -> Problem {
    unsupported(format!(
        "`{sign}` between {} and {}",
        left.kind(),
        right.kind()
    ))
}
