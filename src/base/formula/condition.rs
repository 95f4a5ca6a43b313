//! Conditions on joint values: inequalities between formulas, joined by `any` and `all`.

use super::measure::{self, Measure};
use super::parser::Parser;
use super::scope::CONSTANTS;
use super::{Binary, Expr, Scope};
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Units};

/// Sides this close are equal, but for rounding. In degrees or mm.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone)]
pub struct Condition {
    pub(super) root: Node,
    /// For each joint, the size of the unit that the formulas take it in.
    units: Vec<f64>,
    /// The joints that it names, as indices into those given to [`Self::parse`].
    pub joints: Vec<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Node {
    Inequality(Inequality),
    Any(Vec<Node>),
    All(Vec<Node>),
}

#[derive(Debug, Clone)]
pub(super) struct Inequality {
    text: String,
    /// The side that should be greater, less the other.
    pub slack: Expr,
    /// From the formula's unit to `unit`.
    pub scale: f64,
    unit: &'static str,
    /// Added to the slack: positive if the sides may be equal, else negative.
    pub grace: f64,
}

/// One inequality of a condition, at some values of the joints.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branch<'a> {
    /// How far from failing: the greatest of an `any`, the least of an `all`. NaN if undefined.
    pub slack: f64,
    /// `deg`, `mm` or none.
    pub unit: &'static str,
    pub text: &'a str,
    /// No less than zero exactly if the condition holds.
    pub margin: f64,
}

impl Condition {
    /// In the text each of `joints` is in `units`, as bare numbers are.
    pub fn parse(text: &str, joints: &[(&str, Dimension)], units: Units) -> Result<Self> {
        let angle = match units.angle {
            Some(unit) if unit.factor != 1.0 => Measure::Degrees,
            _ => Measure::Radians,
        };
        // The constants take the first slots. Folded into numbers, they could not be told from degrees.
        let named = CONSTANTS.iter().map(|it| (it.0, Measure::Radians));
        let named = named.chain(joints.iter().map(|&(name, dimension)| match dimension {
            Dimension::Length => (name, Measure::Length),
            _ => (name, angle),
        }));
        let mut scope = Scope::without_names(units);
        let (names, slots): (Vec<_>, Vec<_>) = named.unzip();
        // A joint hides a constant of its name.
        for slot in (CONSTANTS.len()..names.len()).chain(0..CONSTANTS.len()) {
            scope.define(names[slot], Expr::Slot(slot));
        }
        let mut grammar = Grammar {
            slots,
            angle,
            length_mm: units.length.map_or(1.0, |unit| unit.factor),
            used: Vec::new(),
        };
        let root = Parser::new(text, &scope).whole(|parser| grammar.either(parser))?;
        let mut used = grammar.used;
        used.sort_unstable();
        used.dedup();
        if used.is_empty() {
            return Err(Problem::new("the condition names no joint"));
        }
        let unit_of = |joint: usize| units.unit_for(joints[joint].1).map(|unit| unit.factor);
        if let Some(&joint) = used.iter().find(|&&joint| unit_of(joint).is_none()) {
            let message = format!("nothing says which unit `{}` is in here", joints[joint].0);
            return Err(Problem::new(message).help("set `units: {length: mm, angle: deg}`"));
        }
        let units = (0..joints.len()).map(|joint| unit_of(joint).unwrap_or(1.0));
        Ok(Self {
            root,
            units: units.collect(),
            joints: used,
        })
    }

    /// `values` has one for each joint given to [`Self::parse`], in mm or radians.
    pub fn deciding_branch(&self, values: &[f64]) -> Branch<'_> {
        self.root.deciding_branch(&self.slots(values))
    }

    pub(super) fn slots(&self, values: &[f64]) -> Vec<f64> {
        let joints = values
            .iter()
            .zip(&self.units)
            .map(|(value, unit)| value / unit);
        CONSTANTS.iter().map(|it| it.1).chain(joints).collect()
    }
}

impl Node {
    pub(super) fn deciding_branch(&self, slots: &[f64]) -> Branch<'_> {
        let (parts, sign) = match self {
            Self::Inequality(inequality) => return inequality.at(slots),
            Self::Any(parts) => (parts, 1.0),
            Self::All(parts) => (parts, -1.0),
        };
        // An undefined part does not hold, and leaves the others of an `any` to decide.
        let rank = |it: &Branch| sign * it.margin.max(f64::NEG_INFINITY);
        let others = parts[1..].iter().map(|part| part.deciding_branch(slots));
        others.fold(parts[0].deciding_branch(slots), |best, next| {
            if rank(&next) > rank(&best) {
                next
            } else {
                best
            }
        })
    }
}

impl Inequality {
    fn at(&self, slots: &[f64]) -> Branch<'_> {
        let slack = Some(self.slack.value(slots) * self.scale).filter(|it| it.is_finite());
        let slack = slack.unwrap_or(f64::NAN);
        Branch {
            slack,
            unit: self.unit,
            text: &self.text,
            margin: slack + self.grace,
        }
    }
}

struct Grammar {
    slots: Vec<Measure>,
    angle: Measure,
    length_mm: f64,
    used: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Relation {
    Below,
    AtMost,
    AtLeast,
    Above,
}

/// `<=` comes before `<`, which is its start.
const RELATIONS: [(&str, Relation); 6] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("≤", Relation::AtMost),
    ("≥", Relation::AtLeast),
    ("<", Relation::Below),
    (">", Relation::Above),
];

impl Grammar {
    fn either(&mut self, parser: &mut Parser) -> Result<Node> {
        let mut parts = vec![self.both(parser)?];
        while parser.word() == "or" && parser.eat("or") {
            parts.push(self.both(parser)?);
        }
        Ok(Node::Any(parts))
    }

    fn both(&mut self, parser: &mut Parser) -> Result<Node> {
        let mut parts = vec![parser.nested(|parser| self.part(parser))?];
        while parser.word() == "and" && parser.eat("and") {
            parts.push(parser.nested(|parser| self.part(parser))?);
        }
        Ok(Node::All(parts))
    }

    fn part(&mut self, parser: &mut Parser) -> Result<Node> {
        let word = parser.word();
        if matches!(word, "any" | "all") {
            parser.expect(word)?;
        } else if !opens_a_condition(parser.rest) {
            return self.inequalities(parser);
        }
        parser.expect("(")?;
        let mut parts = vec![self.either(parser)?];
        while !word.is_empty() && parser.eat(",") {
            parts.push(self.either(parser)?);
        }
        parser.expect(")")?;
        Ok(match word {
            "any" => Node::Any(parts),
            _ => Node::All(parts),
        })
    }

    /// One, or a chain such as `-20 <= pitch <= 60`.
    fn inequalities(&mut self, parser: &mut Parser) -> Result<Node> {
        let mut start = parser.rest;
        let mut left = parser.sum()?;
        let mut parts = Vec::new();
        while let Some(&(_, relation)) = RELATIONS.iter().find(|it| parser.eat(it.0)) {
            let next_start = parser.rest;
            let right = parser.sum()?;
            let [greater, lesser] = match relation {
                Relation::Below | Relation::AtMost => [right.clone(), left],
                Relation::Above | Relation::AtLeast => [left, right.clone()],
            };
            let may_equal = matches!(relation, Relation::AtMost | Relation::AtLeast);
            let text = &start[..start.len() - parser.rest.len()];
            let slack = Expr::binary(Binary::Subtract, greater, lesser);
            parts.push(Node::Inequality(self.inequality(text, slack, may_equal)?));
            (start, left) = (next_start, right);
        }
        if parts.is_empty() {
            return Err(parser.expected("`<`, `<=`, `>` or `>=`"));
        }
        Ok(Node::All(parts))
    }

    fn inequality(&mut self, text: &str, slack: Expr, may_equal: bool) -> Result<Inequality> {
        let joints = slack
            .slots()
            .into_iter()
            .filter_map(|slot| slot.checked_sub(CONSTANTS.len()));
        self.used.extend(joints);
        let (scale, unit) = match measure::of(&slack, &self.slots, self.angle)? {
            Measure::Degrees => (1.0, "deg"),
            Measure::Radians => (1f64.to_degrees(), "deg"),
            Measure::Length => (self.length_mm, "mm"),
            Measure::Number | Measure::Unknown => (1.0, ""),
        };
        Ok(Inequality {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            slack: slack.folded(),
            scale,
            unit,
            grace: if may_equal { ROUNDING } else { -ROUNDING },
        })
    }
}

/// Whether `text` starts with brackets around an inequality, and not around a sum.
fn opens_a_condition(text: &str) -> bool {
    let mut depth = 0;
    for character in text.chars() {
        match character {
            '(' => depth += 1,
            _ if depth == 0 => break,
            ')' if depth == 1 => break,
            ')' => depth -= 1,
            '<' | '>' | '≤' | '≥' => return true,
            _ => {}
        }
    }
    false
}
