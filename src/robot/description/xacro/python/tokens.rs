//! Splits an expression into words, signs and literals.

use super::Value;
use super::value::spells_integer;
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;
use crate::robot::description::xacro::unsupported;

/// The longer first.
const SIGNS: [&str; 21] = [
    "**", "//", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "(", ")", "[", "]", ",",
    ":", ".", "=",
];

pub struct Token<'a> {
    /// As written, so a text has its quotes and is never taken for a word or a sign.
    pub text: &'a str,
    pub literal: Option<Value>,
}

pub fn split(code: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), code.trim());
    while !rest.is_empty() {
        let (length, literal) = first(rest).ok_or_else(|| unexpected(rest))?;
        tokens.push(Token {
            text: &rest[..length],
            literal,
        });
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub fn unexpected(text: &str) -> Problem {
    match text {
        "" => unsupported("an expression that ends here"),
        text => unsupported(format!("the syntax at `{}`", shortened(text, 30))),
    }
}

fn first(code: &str) -> Option<(usize, Option<Value>)> {
    if code.starts_with(['\'', '"']) {
        return quoted(code).map(|(length, text)| (length, Some(text)));
    }
    if code
        .strip_prefix('.')
        .unwrap_or(code)
        .starts_with(|c: char| c.is_ascii_digit())
    {
        return number(code).map(|(length, number)| (length, Some(number)));
    }
    let word = code
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    Some(match word {
        "" => (
            SIGNS.iter().find(|sign| code.starts_with(**sign))?.len(),
            None,
        ),
        "None" => (word.len(), Some(Value::None)),
        "True" | "False" => (word.len(), Some(Value::Bool(word == "True"))),
        _ => (word.len(), None),
    })
}

fn number(code: &str) -> Option<(usize, Value)> {
    let mut previous = ' ';
    let length = code.find(|c: char| {
        let is_exponent_sign = "+-".contains(c) && "eE".contains(previous);
        previous = c;
        !(c.is_alphanumeric() || "._".contains(c) || is_exponent_sign)
    });
    let text = &code[..length.unwrap_or(code.len())];
    let number: f64 = text.parse().ok()?;
    let value = match spells_integer(text) {
        true if text.starts_with('0') && number != 0.0 => return None,
        true => Value::whole(number).ok()?,
        false => Value::Float(number),
    };
    Some((text.len(), value))
}

fn quoted(code: &str) -> Option<(usize, Value)> {
    let mut characters = code.char_indices();
    let (quote, mut text) = (characters.next()?.1, String::new());
    loop {
        text.push(match characters.next()? {
            (at, character) if character == quote => return Some((at + 1, text.as_str().into())),
            (_, '\\') => match characters.next()?.1 {
                'n' => '\n',
                't' => '\t',
                escaped @ ('\\' | '\'' | '"') => escaped,
                _ => return None,
            },
            (_, character) => character,
        });
    }
}
