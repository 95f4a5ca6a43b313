//! Tokens to a tree, with Python's precedence.

use std::rc::Rc;

use super::tokens::{self, Token, unexpected};
use super::{Kind, Value};
use crate::base::problem::{Problem, Result};
use crate::robot::description::xacro::unsupported;

const MAX_DEPTH: usize = 200;
const KEYWORDS: [&str; 9] = [
    "and", "or", "not", "in", "is", "if", "else", "for", "lambda",
];

pub enum Expr {
    Constant(Value),
    Name(Rc<str>),
    Member(Box<Expr>, Rc<str>),
    Index(Box<Expr>, Box<Expr>),
    /// An end that is left out is `None`.
    Slice(Box<Expr>, Box<[Expr; 2]>),
    Call {
        function: Box<Expr>,
        arguments: Vec<Expr>,
        keywords: Vec<(Rc<str>, Expr)>,
    },
    Sign(&'static str, Box<Expr>),
    Arithmetic(&'static str, Box<Expr>, Box<Expr>),
    Comparison(Box<Expr>, Vec<(&'static str, Expr)>),
    Not(Box<Expr>),
    /// `or` stops at a true value, `and` at a false one.
    Logic {
        stops_at: bool,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Choice {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Sequence(Kind, Vec<Expr>),
    Comprehension {
        item: Box<Expr>,
        variable: Rc<str>,
        source: Box<Expr>,
        condition: Box<Expr>,
    },
    Lambda(Rc<Lambda>),
}

pub struct Lambda {
    pub parameters: Vec<Rc<str>>,
    pub body: Expr,
}

pub fn parse(code: &str) -> Result<Expr> {
    let tokens = tokens::split(code)?;
    let mut parser = Parser {
        rest: &tokens,
        depth: 0,
    };
    let first = parser.expression()?;
    parser.tuple_or(first, "")
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Empty past the end.
    fn peek(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| token.text)
    }

    fn skip(&mut self) {
        self.rest = self.rest.get(1..).unwrap_or_default();
    }

    fn take_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let found = choices.iter().find(|choice| **choice == self.peek(0))?;
        self.skip();
        Some(found)
    }

    fn take(&mut self, text: &'static str) -> bool {
        self.take_any(&[text]).is_some()
    }

    fn expect(&mut self, text: &'static str) -> Result<()> {
        self.take(text)
            .then_some(())
            .ok_or_else(|| self.unexpected())
    }

    fn unexpected(&self) -> Problem {
        unexpected(self.peek(0))
    }

    fn name(&mut self) -> Result<Rc<str>> {
        let word = self.peek(0);
        if !word.starts_with(|c: char| c.is_alphabetic() || c == '_') || KEYWORDS.contains(&word) {
            return Err(self.unexpected());
        }
        self.skip();
        Ok(word.into())
    }

    fn nested(&mut self, part: fn(&mut Self) -> Result<Expr>) -> Result<Box<Expr>> {
        if self.depth == MAX_DEPTH {
            return Err(unsupported(format!(
                "an expression nested {MAX_DEPTH} deep"
            )));
        }
        self.depth += 1;
        let expr = part(self);
        self.depth -= 1;
        expr.map(Box::new)
    }

    fn expression(&mut self) -> Result<Expr> {
        if self.take("lambda") {
            let mut parameters = Vec::new();
            self.each_until(":", |this| this.name().map(|name| parameters.push(name)))?;
            let body = *self.nested(Self::expression)?;
            return Ok(Expr::Lambda(Rc::new(Lambda { parameters, body })));
        }
        let then = self.nested(Self::either)?;
        if !self.take("if") {
            return Ok(*then);
        }
        let condition = self.nested(Self::either)?;
        self.expect("else")?;
        let otherwise = self.nested(Self::expression)?;
        Ok(Expr::Choice {
            condition,
            then,
            otherwise,
        })
    }

    /// Items with commas between them, and perhaps one after.
    fn each_until(
        &mut self,
        end: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.take(end) {
            item(self)?;
            if !self.take(",") {
                return self.expect(end);
            }
        }
        Ok(())
    }

    fn items_after(&mut self, first: Expr, end: &'static str) -> Result<Vec<Expr>> {
        let mut items = vec![first];
        match self.take(",") {
            true => self.each_until(end, |this| this.expression().map(|item| items.push(item)))?,
            false => self.expect(end)?,
        }
        Ok(items)
    }

    fn tuple_or(&mut self, first: Expr, end: &'static str) -> Result<Expr> {
        match self.take(end) {
            true => Ok(first),
            false => Ok(Expr::Sequence(Kind::Tuple, self.items_after(first, end)?)),
        }
    }

    /// Operators of one precedence, from the left.
    fn series(
        &mut self,
        signs: &[&'static str],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut expr = operand(self)?;
        while let Some(sign) = self.take_any(signs) {
            let (left, right) = (Box::new(expr), Box::new(operand(self)?));
            expr = match sign {
                "or" | "and" => Expr::Logic {
                    stops_at: sign == "or",
                    left,
                    right,
                },
                _ => Expr::Arithmetic(sign, left, right),
            };
        }
        Ok(expr)
    }

    fn either(&mut self) -> Result<Expr> {
        self.series(&["or"], |this| this.series(&["and"], Self::negation))
    }

    fn negation(&mut self) -> Result<Expr> {
        if self.take("not") {
            return Ok(Expr::Not(self.nested(Self::negation)?));
        }
        let (first, mut others) = (self.sum()?, Vec::new());
        while let Some(sign) = self.take_any(&["==", "!=", "<", "<=", ">", ">=", "in", "not", "is"])
        {
            let sign = match sign {
                "not" => self.expect("in").map(|()| "not in")?,
                "is" if self.take("not") => "is not",
                sign => sign,
            };
            others.push((sign, self.sum()?));
        }
        Ok(match others.is_empty() {
            true => first,
            false => Expr::Comparison(Box::new(first), others),
        })
    }

    fn sum(&mut self) -> Result<Expr> {
        self.series(&["+", "-"], |this| {
            this.series(&["*", "/", "//", "%"], Self::factor)
        })
    }

    /// `-a**-b` is `-(a**(-b))`.
    fn factor(&mut self) -> Result<Expr> {
        if let Some(sign) = self.take_any(&["+", "-"]) {
            return Ok(Expr::Sign(sign, self.nested(Self::factor)?));
        }
        let mut expr = self.atom()?;
        while let Some(sign) = self.take_any(&[".", "[", "("]) {
            expr = match sign {
                "." => Expr::Member(Box::new(expr), self.name()?),
                "[" => self.subscript(Box::new(expr))?,
                _ => self.call(Box::new(expr))?,
            };
        }
        Ok(match self.take("**") {
            true => Expr::Arithmetic("**", Box::new(expr), self.nested(Self::factor)?),
            false => expr,
        })
    }

    fn subscript(&mut self, owner: Box<Expr>) -> Result<Expr> {
        let unless_at = |this: &mut Self, sign| match this.peek(0) == sign {
            true => Ok(Expr::Constant(Value::None)),
            false => this.expression(),
        };
        let first = unless_at(self, ":")?;
        let expr = match self.take(":") {
            true => Expr::Slice(owner, Box::new([first, unless_at(self, "]")?])),
            false => Expr::Index(owner, Box::new(first)),
        };
        self.expect("]").map(|()| expr)
    }

    fn call(&mut self, function: Box<Expr>) -> Result<Expr> {
        let (mut arguments, mut keywords) = (Vec::new(), Vec::new());
        self.each_until(")", |this| {
            if this.peek(1) != "=" {
                return this.expression().map(|argument| arguments.push(argument));
            }
            let name = this.name()?;
            this.skip();
            this.expression().map(|value| keywords.push((name, value)))
        })?;
        Ok(Expr::Call {
            function,
            arguments,
            keywords,
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        if let Some(value) = self.rest.first().and_then(|token| token.literal.clone()) {
            self.skip();
            return Ok(Expr::Constant(value));
        }
        match self.take_any(&["(", "["]) {
            None => Ok(Expr::Name(self.name()?)),
            Some("(") if self.take(")") => Ok(Expr::Sequence(Kind::Tuple, Vec::new())),
            Some("(") => self
                .expression()
                .and_then(|first| self.tuple_or(first, ")")),
            Some(_) if self.take("]") => Ok(Expr::Sequence(Kind::List, Vec::new())),
            Some(_) => self.list(),
        }
    }

    fn list(&mut self) -> Result<Expr> {
        let first = self.expression()?;
        if !self.take("for") {
            return Ok(Expr::Sequence(Kind::List, self.items_after(first, "]")?));
        }
        let variable = self.name()?;
        self.expect("in")?;
        let source = self.nested(Self::either)?;
        let condition = match self.take("if") {
            true => self.nested(Self::either)?,
            false => Box::new(Expr::Constant(Value::Bool(true))),
        };
        self.expect("]")?;
        Ok(Expr::Comprehension {
            item: Box::new(first),
            variable,
            source,
            condition,
        })
    }
}
