//! `a.b`, `a[b]`, `a[b:c]` and `a.b(c)`.

use super::{Kind, Value, builtin};
use crate::base::problem::{Problem, Result};
use crate::robot::description::xacro::budget::allow_size;
use crate::robot::description::xacro::{fault, unsupported};

/// With a dot, these hide the keys of the same names.
const DICT_METHODS: &str =
    "clear copy fromkeys get items keys pop popitem setdefault update values";

pub fn member(owner: &Value, name: &str) -> Result<Value> {
    match owner {
        Value::Builtin(module) => builtin::in_module(module, name)
            .ok_or_else(|| unsupported(format!("`{module}.{name}`"))),
        Value::Dict(_) if !DICT_METHODS.split(' ').any(|method| method == name) => {
            item(owner, &name.into())
        }
        _ => Err(unsupported(format!("`.{name}` of {}", owner.kind()))),
    }
}

pub fn item(owner: &Value, index: &Value) -> Result<Value> {
    let pick = |items: &[Value]| {
        let index = index.integer().ok_or_else(|| index.unfit("as an index"))?;
        let from_start = if index < 0 {
            index + items.len() as i64
        } else {
            index
        };
        let found = usize::try_from(from_start)
            .ok()
            .and_then(|at| items.get(at).cloned());
        found.ok_or_else(|| fault(format!("there is no item {index} among {}", items.len())))
    };
    match owner {
        Value::Dict(dict) => match entry(&dict.entries, index)? {
            Some(value) => Ok(value.clone()),
            None => {
                let known = dict.entries.iter().filter_map(|entry| entry.0.text().ok());
                Err(Problem::unknown("key", &index.text()?, known).context("xacro"))
            }
        },
        Value::Sequence(Kind::List | Kind::Tuple, items) => pick(&items.entries),
        Value::Text(_) => pick(&owner.items()?),
        _ => Err(owner.unfit("before `[`")),
    }
}

fn entry<'a>(entries: &'a [(Value, Value)], key: &Value) -> Result<Option<&'a Value>> {
    let index = key.position_among(entries.iter().map(|entry| &entry.0))?;
    Ok(index.map(|index| &entries[index].1))
}

pub fn slice(owner: &Value, from: &Value, to: &Value) -> Result<Value> {
    let items = owner.items()?;
    let length = items.len() as i64;
    let place = |end: &Value, default: i64| match (end, end.integer()) {
        (Value::None, _) => Ok(default as usize),
        (_, Some(index @ 0..)) => Ok(index.min(length) as usize),
        (_, Some(index)) => Ok((index + length).max(0) as usize),
        _ => Err(end.unfit("as an index")),
    };
    let part = items
        .get(place(from, 0)?..place(to, length)?)
        .unwrap_or_default();
    match owner {
        Value::Text(_) => joined("", part),
        Value::Sequence(kind @ (Kind::List | Kind::Tuple), _) => {
            Ok(Value::sequence(*kind, part.to_vec()))
        }
        _ => Err(owner.unfit("before `[`")),
    }
}

pub fn call(owner: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
    let made = match owner {
        Value::Text(text) => of_text(text, name, arguments)?,
        Value::Dict(dict) => of_dict(&dict.entries, name, arguments)?,
        _ => None,
    };
    made.ok_or_else(|| unsupported(format!("this call of `.{name}` on {}", owner.kind())))
}

fn of_text(text: &str, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("lower", []) => text.to_lowercase().as_str().into(),
        ("upper", []) => text.to_uppercase().as_str().into(),
        ("strip", []) => text.trim().into(),
        ("strip", [Value::Text(set)]) => text.trim_matches(|c| set.contains(c)).into(),
        ("startswith", [Value::Text(start)]) => Value::Bool(text.starts_with(&**start)),
        ("endswith", [Value::Text(end)]) => Value::Bool(text.ends_with(&**end)),
        ("split", []) => texts(text.split_whitespace()),
        ("split", [Value::Text(between)]) if !between.is_empty() => texts(text.split(&**between)),
        ("join", [parts]) => joined(text, &parts.items()?)?,
        ("replace", [Value::Text(old), Value::Text(new)]) => {
            allow_size(text.matches(&**old).count().saturating_mul(new.len()))?;
            text.replace(&**old, new).as_str().into()
        }
        _ => return Ok(None),
    }))
}

fn of_dict(entries: &[(Value, Value)], name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    let view = |part: fn((Value, Value)) -> Value| {
        Value::sequence(Kind::View, entries.iter().cloned().map(part).collect())
    };
    Ok(Some(match (name, arguments) {
        ("get", [key]) => entry(entries, key)?.cloned().unwrap_or(Value::None),
        ("get", [key, default]) => entry(entries, key)?.unwrap_or(default).clone(),
        ("keys", []) => view(|entry| entry.0),
        ("values", []) => view(|entry| entry.1),
        ("items", []) => view(|entry| Value::sequence(Kind::Tuple, vec![entry.0, entry.1])),
        _ => return Ok(None),
    }))
}

pub fn texts<'a>(parts: impl Iterator<Item = &'a str>) -> Value {
    Value::sequence(Kind::List, parts.map(Value::from).collect())
}

fn joined(between: &str, parts: &[Value]) -> Result<Value> {
    allow_size(between.len().saturating_mul(parts.len()))?;
    let text = |part: &Value| match part {
        Value::Text(text) => Ok(text.clone()),
        other => Err(other.unfit("in `join`")),
    };
    let parts = parts.iter().map(text).collect::<Result<Vec<_>>>()?;
    Ok(parts.join(between).as_str().into())
}
