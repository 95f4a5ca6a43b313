//! Works an expression out among the properties.

use std::rc::Rc;

use super::python::syntax::{Expr, Lambda};
use super::python::{Kind, Value, builtin, members, operators};
use super::scope::Scope;
use super::{Expander, fault, unsupported};
use crate::base::problem::{Problem, Result};

/// Where an expression's names come from.
#[derive(Clone)]
pub struct Context {
    scope: Scope,
    /// Of lambdas and comprehensions, the innermost last.
    variables: Vec<(Rc<str>, Value)>,
}

impl From<Scope> for Context {
    fn from(scope: Scope) -> Self {
        Self {
            scope,
            variables: Vec::new(),
        }
    }
}

impl Expander<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr, context: &Context) -> Result<Value> {
        self.nested(|this| this.step(expr, context))
    }

    fn step(&mut self, expr: &Expr, context: &Context) -> Result<Value> {
        let made = match expr {
            Expr::Constant(value) => return Ok(value.clone()),
            Expr::Name(name) => return self.variable(name, context),
            Expr::Member(owner, name) => {
                let owner = self.evaluate(owner, context)?;
                self.budget.spend(owner.breadth())?;
                return members::member(&owner, name);
            }
            Expr::Index(owner, index) => {
                let (owner, index) = (
                    self.evaluate(owner, context)?,
                    self.operand(index, context)?,
                );
                self.budget.spend(owner.breadth())?;
                return members::item(&owner, &index);
            }
            Expr::Choice {
                condition,
                then,
                otherwise,
            } => {
                let holds = self.evaluate(condition, context)?.is_true()?;
                return self.evaluate(if holds { then } else { otherwise }, context);
            }
            Expr::Logic {
                stops_at,
                left,
                right,
            } => {
                let left = self.evaluate(left, context)?;
                return match left.is_true()? == *stops_at {
                    true => Ok(left),
                    false => self.evaluate(right, context),
                };
            }
            Expr::Call {
                function,
                arguments,
                keywords,
            } => return self.call(function, arguments, keywords, context),
            Expr::Not(operand) => Value::Bool(!self.evaluate(operand, context)?.is_true()?),
            Expr::Sign(sign, operand) => {
                operators::signed(sign, &self.evaluate(operand, context)?)?
            }
            Expr::Arithmetic(sign, left, right) => operators::arithmetic(
                sign,
                &self.operand(left, context)?,
                &self.operand(right, context)?,
            )?,
            Expr::Comparison(first, others) => Value::Bool(self.chain(first, others, context)?),
            Expr::Slice(owner, ends) => {
                let (from, to) = (
                    self.evaluate(&ends[0], context)?,
                    self.evaluate(&ends[1], context)?,
                );
                members::slice(&self.operand(owner, context)?, &from, &to)?
            }
            Expr::Sequence(kind, items) => Value::sequence(*kind, self.operands(items, context)?),
            Expr::Comprehension {
                item,
                variable,
                source,
                condition,
            } => {
                let (mut inner, mut items) = (context.clone(), Vec::new());
                for value in self.operand(source, context)?.items()? {
                    inner.variables.push((variable.clone(), value));
                    if self.evaluate(condition, &inner)?.is_true()? {
                        items.push(self.operand(item, &inner)?);
                    }
                    inner.variables.pop();
                }
                Value::sequence(Kind::List, items)
            }
            // Python binds such a variable late, so a copy of it would not do.
            Expr::Lambda(_) if !context.variables.is_empty() => {
                return Err(unsupported("a lambda inside a lambda or a comprehension"));
            }
            Expr::Lambda(lambda) => Value::Lambda(lambda.clone(), context.scope),
        };
        self.budget.admit(made)
    }

    /// A value that is about to be read through.
    fn operand(&mut self, expr: &Expr, context: &Context) -> Result<Value> {
        let value = self.evaluate(expr, context)?;
        self.budget.spend(value.size())?;
        Ok(value)
    }

    fn operands(&mut self, exprs: &[Expr], context: &Context) -> Result<Vec<Value>> {
        exprs
            .iter()
            .map(|expr| self.operand(expr, context))
            .collect()
    }

    fn variable(&mut self, name: &str, context: &Context) -> Result<Value> {
        self.budget.spend(name.len() + context.variables.len())?;
        if let Some((_, value)) = context.variables.iter().rfind(|it| &*it.0 == name) {
            return Ok(value.clone());
        }
        self.lookup(name, context.scope)?.ok_or_else(|| {
            self.lacks_a_name = true;
            let seen = self.scopes.seen_from(context.scope);
            let mut known: Vec<_> = seen
                .flat_map(|(_, names)| names.properties.keys())
                .collect();
            known.sort();
            let problem = Problem::unknown("name", name, known).context("xacro");
            match builtin::in_module("python", name) {
                Some(_) => problem.help(format!("write `python.{name}`")),
                None => problem,
            }
        })
    }

    /// `a < b < c` is `a < b and b < c`.
    fn chain(&mut self, first: &Expr, others: &[(&str, Expr)], context: &Context) -> Result<bool> {
        let mut left = self.operand(first, context)?;
        for (sign, right) in others {
            let right = self.operand(right, context)?;
            if !operators::compare(sign, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn call(
        &mut self,
        function: &Expr,
        arguments: &[Expr],
        keywords: &[(Rc<str>, Expr)],
        context: &Context,
    ) -> Result<Value> {
        let (function, method) = match function {
            Expr::Member(owner, name) => match self.operand(owner, context)? {
                module @ Value::Builtin(_) => (members::member(&module, name)?, None),
                owner => (owner, Some(name)),
            },
            function => (self.evaluate(function, context)?, None),
        };
        let arguments = self.operands(arguments, context)?;
        let mut named = Vec::new();
        for (name, value) in keywords {
            named.push((Value::Text(name.clone()), self.operand(value, context)?));
        }
        let made = match (&function, method, &arguments[..]) {
            (Value::Builtin("dict"), None, _) => {
                let size = arguments.iter().map(Value::size).sum::<usize>() / 16 + named.len();
                self.budget.spend(size.saturating_mul(size))?;
                builtin::dict(&arguments, named)?
            }
            _ if !named.is_empty() => {
                return Err(unsupported("an argument by name, but for `dict`,"));
            }
            (owner, Some(name), _) => members::call(owner, name, &arguments)?,
            (Value::Lambda(lambda, scope), None, _) => {
                return self.apply(lambda, *scope, arguments);
            }
            (Value::Builtin("load_yaml"), None, [Value::Text(name)]) => {
                return self.load_yaml(name);
            }
            (Value::Builtin("dotify"), None, [dict @ Value::Dict(_)]) => return Ok(dict.clone()),
            (Value::Builtin("arg"), None, [Value::Text(name)]) => self.arg(name)?.as_str().into(),
            (Value::Builtin(name), None, _) => builtin::call(name, &arguments)?,
            (other, None, _) => return Err(fault(format!("{} cannot be called", other.kind()))),
        };
        self.budget.admit(made)
    }

    fn apply(&mut self, lambda: &Lambda, scope: Scope, arguments: Vec<Value>) -> Result<Value> {
        if arguments.len() != lambda.parameters.len() {
            let needed = crate::base::text::counted(lambda.parameters.len(), "argument");
            return Err(fault(format!("the lambda takes {needed}")));
        }
        let variables = lambda.parameters.iter().cloned().zip(arguments).collect();
        self.evaluate(&lambda.body, &Context { scope, variables })
    }
}
