//! The names that xacro gives every expression.

use std::f64::consts::{E, PI, TAU};

use super::operators::{arithmetic, compare, real};
use super::value::spells_integer;
use super::{Kind, Value, members};
use crate::base::problem::Result;
use crate::robot::description::xacro::budget::allow_size;
use crate::robot::description::xacro::{fault, unsupported};

// These lists also hold what `call` refuses: a property's `default` and a parameter's `^` see every name.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf erfc \
    exp exp2 expm1 fabs factorial floor fmod frexp fsum gamma gcd hypot inf isclose isfinite isinf isnan isqrt lcm \
    ldexp lgamma log log10 log1p log2 modf nan nextafter perm pi pow prod radians remainder sin sinh sqrt tan tanh \
    tau trunc ulp";
const PYTHON: &str = "bool dict float int len list map max min range round sorted str";
const PYTHON_BY_PREFIX: &str = "abs all any sum tuple";
const XACRO: &str = "abs_filename dotify load_yaml";
const XACRO_BY_PREFIX: &str = "arg error fatal message print_location tokenize warning";

pub fn global(name: &str) -> Option<Value> {
    among(&[MATH, PYTHON, XACRO, "math python xacro"], name)
}

pub fn in_module(module: &str, name: &str) -> Option<Value> {
    match module {
        "math" => among(&[MATH], name),
        "python" => among(&[PYTHON, PYTHON_BY_PREFIX], name),
        "xacro" => among(&[XACRO, XACRO_BY_PREFIX], name),
        _ => None,
    }
}

fn among(lists: &[&'static str], name: &str) -> Option<Value> {
    let mut names = lists.iter().flat_map(|list| list.split(' '));
    Some(match names.find(|known| *known == name)? {
        "pi" => Value::Float(PI),
        "tau" => Value::Float(TAU),
        "e" => Value::Float(E),
        "inf" => Value::Float(f64::INFINITY),
        "nan" => Value::Float(f64::NAN),
        name => Value::Builtin(name),
    })
}

pub fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    let numbers: Option<Vec<f64>> = arguments.iter().map(Value::number).collect();
    if let Some(numbers) = &numbers
        && let Some(result) = math(name, numbers)
    {
        return real(name, numbers, result).map(Value::Float);
    }
    Ok(match (name, arguments, numbers.as_deref()) {
        ("int" | "trunc", _, Some([x])) => Value::whole(x.trunc())?,
        ("int", [digits @ Value::Text(text)], _) if spells_integer(text) => {
            Value::whole(digits.float()?)?
        }
        ("floor", _, Some([x])) => Value::whole(x.floor())?,
        ("ceil", _, Some([x])) => Value::whole(x.ceil())?,
        ("round", _, Some([x])) => Value::whole(x.round_ties_even())?,
        // Both languages round the exact binary value to decimal places.
        ("round", [Value::Float(x), Value::Int(places @ 0..400)], _) => {
            Value::Float(format!("{x:.*}", *places as usize).parse().unwrap_or(*x))
        }
        ("round", [whole @ Value::Int(_), Value::Int(0..)], _) => whole.clone(),
        ("abs", [Value::Float(x)], _) => Value::Float(x.abs()),
        ("abs", _, Some([x])) => Value::whole(x.abs())?,
        ("isnan", _, Some([x])) => Value::Bool(x.is_nan()),
        ("isinf", _, Some([x])) => Value::Bool(x.is_infinite()),
        ("isfinite", _, Some([x])) => Value::Bool(x.is_finite()),
        ("float", [value], _) => Value::Float(value.float()?),
        ("bool", [value], _) => Value::Bool(value.is_true()?),
        ("str", [value], _) => Value::Text(value.text()?),
        ("len", [value], _) => Value::Int(value.items()?.len() as i64),
        ("list", [], _) => Value::sequence(Kind::List, Vec::new()),
        ("list", [value], _) => Value::sequence(Kind::List, value.items()?),
        ("tuple", [value], _) => Value::sequence(Kind::Tuple, value.items()?),
        ("min" | "max", [values], _) => extreme(name, &values.items()?)?,
        ("min" | "max", values, _) => extreme(name, values)?,
        ("sum", [values], _) => values
            .items()?
            .iter()
            .try_fold(Value::Int(0), |sum, it| arithmetic("+", &sum, it))?,
        ("any" | "all", [values], _) => {
            let truths = values
                .items()?
                .iter()
                .map(Value::is_true)
                .collect::<Result<Vec<_>>>()?;
            Value::Bool(if name == "any" {
                truths.contains(&true)
            } else {
                !truths.contains(&false)
            })
        }
        ("range", [Value::Int(end)], _) => range(0, *end, 1)?,
        ("range", [Value::Int(start), Value::Int(end)], _) => range(*start, *end, 1)?,
        ("range", [Value::Int(start), Value::Int(end), Value::Int(step)], _) if *step != 0 => {
            range(*start, *end, *step)?
        }
        ("tokenize", [Value::Text(text)], _) => {
            members::texts(text.split([',', ';', ' ']).filter(|part| !part.is_empty()))
        }
        ("message" | "warning" | "error" | "print_location", ..) => "".into(),
        ("fatal", words, _) => {
            let words = words.iter().map(Value::text).collect::<Result<Vec<_>>>()?;
            return Err(fault(words.join(" ")));
        }
        _ => {
            let kinds: Vec<_> = arguments.iter().take(5).map(Value::kind).collect();
            return Err(unsupported(format!("`{name}({})`", kinds.join(", "))));
        }
    })
}

fn math(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("sinh", [x]) => x.sinh(),
        ("cosh", [x]) => x.cosh(),
        ("tanh", [x]) => x.tanh(),
        ("radians", [x]) => x.to_radians(),
        ("degrees", [x]) => x.to_degrees(),
        ("sqrt", [x]) => x.sqrt(),
        ("exp", [x]) => x.exp(),
        ("log", [x]) => x.ln(),
        ("log", [x, base]) if *base > 0.0 => x.ln() / base.ln(),
        ("log2", [x]) => x.log2(),
        ("log10", [x]) => x.log10(),
        ("pow", [x, y]) => x.powf(*y),
        ("hypot", [x, y]) => x.hypot(*y),
        ("fabs", [x]) => x.abs(),
        ("fmod", [x, y]) => x % y,
        ("copysign", [x, y]) => x.copysign(*y),
        _ => return None,
    })
}

/// The first of several equal ones.
fn extreme(name: &str, values: &[Value]) -> Result<Value> {
    let (first, others) = values
        .split_first()
        .ok_or_else(|| fault(format!("`{name}` of nothing")))?;
    let sign = if name == "min" { "<" } else { ">" };
    let best = others.iter().try_fold(first, |best, value| {
        compare(sign, value, best).map(|is_better| if is_better { value } else { best })
    });
    best.cloned()
}

fn range(start: i64, end: i64, step: i64) -> Result<Value> {
    let count = (((end - start) * step.signum()).max(0) + step.abs() - 1) / step.abs();
    allow_size(usize::try_from(count).unwrap_or(usize::MAX))?;
    let items = (0..count).map(|index| Value::Int(start + index * step));
    Ok(Value::sequence(Kind::View, items.collect()))
}

pub fn dict(arguments: &[Value], named: Vec<(Value, Value)>) -> Result<Value> {
    let pair = |pair: &Value| match &pair.items()?[..] {
        [key, value] => Ok((key.clone(), value.clone())),
        _ => Err(fault("`dict` needs pairs")),
    };
    let mut entries = match arguments {
        [] => Vec::new(),
        [Value::Dict(dict)] => dict.entries.clone(),
        [pairs] => pairs.items()?.iter().map(pair).collect::<Result<_>>()?,
        _ => return Err(fault("`dict` takes one list of pairs")),
    };
    entries.extend(named);
    Value::dict(entries)
}
