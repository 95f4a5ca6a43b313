//! `load_yaml`. ROS reads YAML 1.1, in which `on` is true and `1e3` is a text.

use std::f64::consts::PI;

use super::python::{Kind, Value};
use super::scope::Scopes;
use super::{Expander, fault, no_such_file, unsupported};
use crate::base::problem::Result;
use crate::base::yaml::Written;

const MAX_MIB: u64 = 4;
const UNITS: [(&str, f64); 6] = [
    ("radians", 1.0),
    ("degrees", PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("foot", 0.3048),
    ("inches", 0.0254),
];

impl Expander<'_> {
    pub(super) fn load_yaml(&mut self, name: &str) -> Result<Value> {
        let path = self.locate(name)?;
        if let Some(value) = self.loaded.get(&path) {
            return Ok(value.clone());
        }
        let input = self.files.open(&path)?.ok_or_else(|| no_such_file(name))?;
        let value = Written::parse(&input.read_text("YAML in xacro", MAX_MIB)?)
            .and_then(|written| self.value_of(&written))
            .map_err(|problem| problem.in_file(input.name()))?;
        self.loaded.insert(path, value.clone());
        Ok(value)
    }

    fn value_of(&mut self, written: &Written) -> Result<Value> {
        Ok(match written {
            Written::Null => Value::None,
            Written::Plain(text) => plain(text),
            Written::Quoted(text) => text.as_str().into(),
            Written::Tagged(tag, code) => {
                let unit = UNITS.iter().find(|unit| unit.0 == tag);
                let (_, factor) = unit.ok_or_else(|| unsupported(format!("the tag `!{tag}`")))?;
                Value::Float(self.expression(code, Scopes::EMPTY)?.float()? * factor)
            }
            Written::List(items) => {
                let items = items.iter().map(|item| self.value_of(item));
                Value::sequence(Kind::List, items.collect::<Result<_>>()?)
            }
            Written::Map(entries) => self.dict_of(entries)?,
        })
    }

    /// A mapping's own keys win over those of `<<`, and there the earlier source wins.
    fn dict_of(&mut self, entries: &[(Written, Written)]) -> Result<Value> {
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            let value = self.value_of(value)?;
            if !matches!(key, Written::Plain(key) if key == "<<") {
                own.push((self.value_of(key)?, value));
                continue;
            }
            let sources = match value {
                Value::Sequence(..) => value.items()?,
                source => vec![source],
            };
            for source in sources.iter().rev() {
                let Value::Dict(source) = source else {
                    return Err(fault("`<<` needs a mapping, or a list of mappings"));
                };
                merged.extend(source.entries.iter().cloned());
            }
        }
        merged.append(&mut own);
        self.budget
            .spend(merged.len().saturating_mul(merged.len()))?;
        Value::dict(merged)
    }
}

fn plain(text: &str) -> Value {
    let lower = text.to_ascii_lowercase();
    let is_word = text.get(1..) == lower.get(1..) || text == text.to_ascii_uppercase();
    match lower.as_str() {
        "yes" | "true" | "on" if is_word => Value::Bool(true),
        "no" | "false" | "off" if is_word => Value::Bool(false),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let starts_with_digit = unsigned.starts_with(|c: char| c.is_ascii_digit());
    if let Ok(float) = text.parse::<f64>() {
        if is_digits(unsigned) && (unsigned == "0" || !unsigned.starts_with('0')) {
            return Some(Value::whole(float).unwrap_or(Value::Unread));
        }
        if !is_digits(unsigned) {
            let has_bare_exponent = text
                .split_once(['e', 'E'])
                .is_some_and(|it| is_digits(it.1));
            let is_float =
                text.contains('.') && !has_bare_exponent && (starts_with_digit || text == unsigned);
            return is_float.then_some(Value::Float(float));
        }
    }
    match unsigned {
        ".inf" | ".Inf" | ".INF" => text.replace('.', "").parse().ok().map(Value::Float),
        ".nan" | ".NaN" | ".NAN" if text == unsigned => Some(Value::Float(f64::NAN)),
        _ => is_rare_number(unsigned).then_some(Value::Unread),
    }
}

/// Octal, binary, hexadecimal, base 60, digits in groups, or a date.
fn is_rare_number(text: &str) -> bool {
    let is_made_of = |signs: &str| {
        text.chars()
            .all(|c| c.is_ascii_digit() || signs.contains(c))
    };
    let is_date = text
        .get(..4)
        .is_some_and(|year| year.parse::<u16>().is_ok())
        && text[4..].starts_with('-');
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && (is_made_of("")
            || (is_made_of("_:.eE+-") && text.contains(['_', ':']))
            || (is_made_of("-:.+ TtZ") && is_date)
            || text.starts_with("0x")
            || text.starts_with("0b"))
}
