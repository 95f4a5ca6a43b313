//! The positions after `/POS`.

use std::sync::Arc;

use nom::Parser;
use nom::bytes::complete::take_until;
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, preceded};

use crate::toolpath::posture::NO_AXES;
use crate::toolpath::program::grammar::{Parsed, fail, number, sign, skip, word};
use crate::toolpath::program::name::Name;
use crate::toolpath::program::statement::{Declaration, Expr, Reach, Statement};
use crate::toolpath::program::value::{Point, Value};

/// After `P[`.
pub fn point(text: &str) -> Parsed<'_, Statement> {
    let comment = opt(preceded(sign(':'), take_until("]")));
    let (mut text, (index, _, (), ())) = (number, comment, sign(']'), sign('{')).parse(text)?;
    let mut point = Point::new(NO_AXES, Name::of(""));
    let (mut is_of_robot, mut externals) = (true, 0);
    while !skip(text).starts_with('}') {
        let (rest, key) = cut(word).parse(text)?;
        let rest = skip(rest)
            .strip_prefix([':', '='])
            .map_or_else(|| fail(rest), |it| Ok((it, ())))?
            .0;
        let mut upper = [0; 2];
        (upper.iter_mut().zip(key.bytes()))
            .for_each(|(upper, byte)| *upper = byte.to_ascii_uppercase());
        text = match (&upper, key.len()) {
            (b"GP", 3) => {
                is_of_robot = key.ends_with('1');
                // Axes are counted through the groups, so any but the usual must show.
                if !key.ends_with(['1', '2']) {
                    point.configuration = format!("{} {key}", point.configuration).as_str().into();
                }
                rest
            }
            // `F` stands for the one in use.
            ([b'U', which @ (b'F' | b'T')], 2) => {
                let (rest, found) = number(rest)
                    .map(|it| (it.0, Some(it.1 as u32)))
                    .or_else(|_| word(rest).map(|it| (it.0, None)))?;
                if is_of_robot {
                    point.frames[usize::from(*which == b'T')] = found;
                }
                rest
            }
            (b"CO", 6) => {
                let (rest, quoted) =
                    delimited(sign('\''), take_until("'"), sign('\'')).parse(rest)?;
                let mut evened = [0; 24];
                let signs = quoted.bytes().filter(|it| it.is_ascii_graphic());
                let length = evened
                    .iter_mut()
                    .zip(signs)
                    .map(|(place, byte)| *place = byte)
                    .count();
                point.configuration = str::from_utf8(&evened[..length]).unwrap_or_default().into();
                rest
            }
            ([letter, digit], 1 | 2) => {
                let (place, units): (_, &[&str]) = match (letter, digit, is_of_robot) {
                    (b'X'..=b'Z', 0, true) => {
                        (point.values.get_mut(usize::from(letter - b'X')), &["mm"])
                    }
                    (b'W', 0, true) => (point.values.get_mut(3), &["deg"]),
                    (b'P', 0, true) => (point.values.get_mut(4), &["deg"]),
                    (b'R', 0, true) => (point.values.get_mut(5), &["deg"]),
                    (b'J', b'1'..=b'6', true) => {
                        point.is_joint = true;
                        (
                            point.values.get_mut(usize::from(digit - b'1')),
                            &["deg", "mm"],
                        )
                    }
                    (b'J' | b'E', b'1'..=b'9', _) => {
                        externals = if is_of_robot && *letter == b'E' {
                            usize::from(digit - b'0')
                        } else {
                            externals + 1
                        };
                        (point.external.get_mut(externals - 1), &["deg", "mm"])
                    }
                    _ => (None, &[]),
                };
                let (after, (value, unit)) = cut((number, word)).parse(rest)?;
                match place.filter(|it| {
                    it.is_nan() && units.iter().any(|it| it.eq_ignore_ascii_case(unit))
                }) {
                    Some(place) => *place = value,
                    None => return fail(text),
                }
                after
            }
            _ => return fail(text),
        };
        text = skip(text).strip_prefix(',').unwrap_or(text);
    }
    let (rest, _) = (sign('}'), sign(';')).parse(text)?;
    let (name, value) = (
        Name::of("P").element([index as i64]),
        Expr::Value(Value::Point(Arc::new(point))),
    );
    Ok((
        rest,
        Statement::Declare(vec![Declaration::new(name, Some(value), Reach::Here)]),
    ))
}
