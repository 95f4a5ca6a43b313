//! Text to [`Expr`], by recursive descent. Precedence is Python's, with `^` for `**` too.

use nom::Parser as _;
use nom::number::complete::recognize_float;

use super::{Binary, Expr, Scope, Unary};
use crate::base::problem::{Problem, Result};
use crate::base::text::counted;
use crate::base::units::{Dimension, Unit};

/// These two bound the depth of every recursion over a formula.
const MAX_TERMS: usize = 2000;
const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
enum Function {
    One(Unary),
    Two(Binary),
    /// Two or more arguments.
    Many(Binary),
    Times(f64),
    Wrap,
    Piecewise,
}

const FUNCTIONS: &[(&str, Function)] = &[
    ("sin", Function::One(Unary::Sin)),
    ("cos", Function::One(Unary::Cos)),
    ("tan", Function::One(Unary::Tan)),
    ("asin", Function::One(Unary::Asin)),
    ("acos", Function::One(Unary::Acos)),
    ("atan", Function::One(Unary::Atan)),
    ("atan2", Function::Two(Binary::Atan2)),
    ("sqrt", Function::One(Unary::Sqrt)),
    ("abs", Function::One(Unary::Abs)),
    ("exp", Function::One(Unary::Exp)),
    ("log", Function::One(Unary::Ln)),
    ("pow", Function::Two(Binary::Power)),
    ("hypot", Function::Many(Binary::Hypot)),
    ("min", Function::Many(Binary::Min)),
    ("max", Function::Many(Binary::Max)),
    ("radians", Function::Times(1f64.to_radians())),
    ("degrees", Function::Times(1f64.to_degrees())),
    ("wrap", Function::Wrap),
    ("piecewise", Function::Piecewise),
];

impl Scope {
    /// A problem shows the formula in its notes, and has no file or line.
    pub fn parse(&self, text: &str) -> Result<Expr> {
        Parser::new(text, self).whole(Parser::sum).map(Expr::folded)
    }
}

pub(super) struct Parser<'a> {
    text: &'a str,
    /// What is left, with no leading space.
    pub(super) rest: &'a str,
    scope: &'a Scope,
    terms: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, scope: &'a Scope) -> Self {
        let text = text.trim();
        Self {
            text,
            rest: text,
            scope,
            terms: 0,
            nesting: 0,
        }
    }

    /// Reads all of the text by `rule`, and points at the place where that fails.
    pub(super) fn whole<T>(mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = rule(&mut self).and_then(|parsed| match self.rest.chars().next() {
            None => Ok(parsed),
            Some(')') => Err(Problem::new("this `)` closes nothing")),
            Some(_) => Err(self.expected("an operator")),
        });
        result.map_err(|problem| self.pointed(problem))
    }

    fn pointed(&self, problem: Problem) -> Problem {
        const SHOWN: usize = 40;
        let before = &self.text[..self.text.len() - self.rest.len()];
        let count = before.chars().count();
        let shown = before.chars().skip(count.saturating_sub(SHOWN));
        let shown = shown.chain(self.rest.chars().take(SHOWN));
        let shown: String = shown
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        problem.note(shown).note(" ".repeat(count.min(SHOWN)) + "^")
    }

    pub(super) fn expected(&self, what: &str) -> Problem {
        let Some(next) = self.rest.chars().next() else {
            return Problem::new(format!("the formula ends where {what} is needed"));
        };
        let problem = Problem::new(format!("found `{next}` where {what} is needed"));
        match next.is_alphanumeric() || next == '(' {
            true => problem.help("write each `*`, as in `2*cos(q1)`"),
            false => problem,
        }
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest.starts_with(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<()> {
        match self.eat(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    /// The word that comes next, perhaps empty. It is not consumed.
    pub(super) fn word(&self) -> &'a str {
        let ends = |c: char| !(c.is_alphanumeric() || "_.°".contains(c));
        &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())]
    }

    /// Runs `rule` one level down. Every cycle in the grammar must pass through here.
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let message = format!("more than {MAX_TERMS} terms, the limit for a formula");
            return Err(Problem::new(message).help("name some of its parts under `let`"));
        }
        if self.nesting == MAX_NESTING {
            let message = format!("nested more than {MAX_NESTING} deep, the limit for a formula");
            return Err(Problem::new(message));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    pub(super) fn sum(&mut self) -> Result<Expr> {
        use Binary::{Add, Subtract};
        self.chain(
            &[("+", Add), ("-", Subtract), ("−", Subtract)],
            Self::product,
        )
    }

    fn product(&mut self) -> Result<Expr> {
        use Binary::{Divide, Multiply};
        self.chain(
            &[("*", Multiply), ("·", Multiply), ("/", Divide)],
            Self::signed,
        )
    }

    fn chain(
        &mut self,
        operators: &[(&str, Binary)],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|it| self.eat(it.0)) {
            left = Expr::binary(operator, left, operand(self)?);
        }
        Ok(left)
    }

    /// `-2^2` is −4, `2^-1` is a half, and `2^3^2` is 512.
    fn signed(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            if parser.eat("-") || parser.eat("−") {
                return Ok(Expr::unary(Unary::Negate, parser.signed()?));
            }
            if parser.eat("+") {
                return parser.signed();
            }
            let base = parser.atom()?;
            match parser.eat("^") || parser.eat("**") {
                true => Ok(Expr::binary(Binary::Power, base, parser.signed()?)),
                false => Ok(base),
            }
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        if self.eat("(") {
            let inner = self.sum()?;
            self.expect(")")?;
            return Ok(inner);
        }
        match self.rest.chars().next() {
            Some('0'..='9' | '.') => self.number(),
            Some(quote @ ('`' | '\'' | '"')) => {
                let unclosed = || Problem::new("this quote is never closed");
                let (name, _) = self.rest[1..].split_once(quote).ok_or_else(unclosed)?;
                let meaning = self.scope.meaning(name)?;
                self.advance(name.len() + 2);
                Ok(meaning)
            }
            _ if self.word().is_empty() => Err(self.expected("a number or a name")),
            _ => self.named(),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let digits = recognize_float::<_, ()>.parse(self.rest).ok();
        let digits = digits.map(|(_, digits)| digits).unwrap_or_default();
        let Some(number) = digits.parse().ok().filter(|it: &f64| it.is_finite()) else {
            return Err(Problem::new("this is not a number"));
        };
        self.advance(digits.len());
        let word = self.word();
        let is_geometric = |it: &Unit| matches!(it.dimension, Dimension::Length | Dimension::Angle);
        // `2m` could be a product that lacks its `*`.
        let unit = Unit::named(word).filter(|it| is_geometric(it) && !self.scope.defines(word));
        let Some(unit) = unit else {
            return Ok(Expr::Number(number));
        };
        self.advance(word.len());
        let own = self.scope.units.unit_for(unit.dimension);
        let number = Expr::Number(number * (unit.factor / own.map_or(1.0, |own| own.factor)));
        Ok(Expr::unary(Unary::Quantity(unit.dimension), number))
    }

    /// The rest of a call of `piecewise`.
    fn points(&mut self) -> Result<Vec<[f64; 2]>> {
        let help = "write `piecewise(yaw, [0, -20], [90, -12])`";
        let mut points: Vec<[f64; 2]> = Vec::new();
        while self.eat(",") {
            self.expect("[").map_err(|problem| problem.help(help))?;
            let x = self.sum()?;
            self.expect(",")?;
            let (Expr::Number(x), Expr::Number(y)) = (x.folded(), self.sum()?.folded()) else {
                return Err(Problem::new("the points of `piecewise` must be numbers").help(help));
            };
            if !(x + y).is_finite() || points.last().is_some_and(|last| last[0] >= x) {
                return Err(Problem::new("each point must lie beyond the one before it"));
            }
            points.push([x, y]);
            self.expect("]")?;
        }
        if points.len() < 2 {
            return Err(Problem::new("`piecewise` needs two or more points").help(help));
        }
        self.expect(")")?;
        Ok(points)
    }

    fn named(&mut self) -> Result<Expr> {
        let word = self.word();
        // Formulas are often pasted from Python.
        let mut modules = ["np.", "numpy.", "math."].iter();
        let name = modules.find_map(|it| word.strip_prefix(it)).unwrap_or(word);
        if !self.rest[word.len()..].trim_start().starts_with('(') {
            let meaning = self.scope.meaning(name)?;
            self.advance(word.len());
            return Ok(meaning);
        }
        let short = name.replacen("arc", "a", 1);
        let Some(&(_, function)) = FUNCTIONS.iter().find(|it| it.0 == short) else {
            return Err(match self.scope.defines(name) {
                true => Problem::new(format!("`{name}` is not a function"))
                    .help(format!("to multiply, write `{name}*(…)`")),
                false => Problem::unknown("function", name, FUNCTIONS.iter().map(|it| it.0)),
            });
        };
        let start = self.rest;
        self.advance(word.len());
        self.expect("(")?;
        let first = self.sum()?;
        if let Function::Piecewise = function {
            return Ok(Expr::Piecewise(Box::new(first), self.points()?));
        }
        let mut others = Vec::new();
        while self.eat(",") {
            others.push(self.sum()?);
        }
        self.expect(")")?;
        let needed = match (function, others.len()) {
            (Function::One(operator), 0) => return Ok(Expr::unary(operator, first)),
            (Function::Times(factor), 0) => {
                return Ok(Expr::binary(Binary::Multiply, first, Expr::Number(factor)));
            }
            (Function::Two(operator), 1) | (Function::Many(operator), 1..) => {
                let join = |left, right| Expr::binary(operator, left, right);
                return Ok(others.into_iter().fold(first, join));
            }
            (Function::Wrap, 0) => {
                let unit = self.scope.units.angle.map_or(1.0, |unit| unit.factor);
                return Ok(Expr::Wrap(Box::new(first), std::f64::consts::TAU / unit));
            }
            (Function::One(_) | Function::Times(_) | Function::Wrap, _) => "1",
            (Function::Two(_), _) => "2",
            (Function::Many(_) | Function::Piecewise, _) => "2 or more",
        };
        self.rest = start;
        let given = counted(others.len() + 1, "argument");
        Err(Problem::new(format!(
            "`{name}` is given {given}, but takes {needed}"
        )))
    }
}
