//! Macros: their parameters, and calls.

use std::rc::Rc;

use super::element::Element;
use super::python::Value;
use super::scope::{Property, Scope};
use super::{Expander, fault};
use crate::base::problem::{Problem, Result};

pub struct Macro {
    parameters: Vec<Parameter>,
    body: Rc<Element>,
}

struct Parameter {
    /// With its stars, if it is a block.
    name: String,
    /// `^`: the caller's property of this name comes before the default.
    inherits: bool,
    default: String,
}

impl Expander<'_> {
    pub(super) fn define_macro(&mut self, element: &Rc<Element>, scope: Scope) -> Result<()> {
        let name = element.required("name")?;
        let name = name.strip_prefix("xacro:").unwrap_or(name).to_owned();
        let mut rest = element.get("params").unwrap_or_default().trim();
        let mut parameters = Vec::new();
        while !rest.is_empty() {
            self.budget.spend(rest.len() + size_of::<Parameter>())?;
            let (parameter, after) = first_parameter(rest)?;
            parameters.push(parameter);
            rest = after.trim_start();
        }
        self.budget.spend(name.len())?;
        let body = element.clone();
        self.scopes
            .names(scope)
            .macros
            .insert(name, Rc::new(Macro { parameters, body }));
        Ok(())
    }

    pub(super) fn call_macro(
        &mut self,
        name: &str,
        call: &Element,
        caller: Scope,
        parent: &mut Element,
    ) -> Result<()> {
        self.budget.count_call()?;
        let seen = || {
            self.scopes
                .seen_from(caller)
                .map(|(_, names)| &names.macros)
        };
        let called = seen()
            .find_map(|macros| macros.get(name).cloned())
            .ok_or_else(|| {
                let mut known: Vec<_> = seen().flat_map(|macros| macros.keys()).collect();
                known.sort();
                Problem::unknown("macro", name, known).context("xacro")
            })?;
        let scope = self.scopes.add(caller);
        self.bind(&called, call, caller, scope)?;
        let body = &called.body;
        self.add_content(body, scope, parent)
            .map_err(|problem| body.place.blame(problem))
    }

    /// Arguments and defaults alike are worked out in the caller's scope, so neither sees another parameter.
    fn bind(&mut self, called: &Macro, call: &Element, caller: Scope, scope: Scope) -> Result<()> {
        let mut open: Vec<_> = called.parameters.iter().collect();
        for (name, text) in &call.attributes {
            let index = open
                .iter()
                .position(|it| it.name == **name)
                .ok_or_else(|| {
                    let known = called.parameters.iter().map(|it| &it.name);
                    Problem::unknown("parameter", name, known).context("xacro")
                })?;
            open.remove(index);
            let value = self.substitute(text, caller)?.retyped()?;
            self.scopes.set(scope, name, Property::Known(value));
        }
        let mut content = call.emptied();
        self.expand_children(call, caller, &mut content)?;
        let mut blocks = content.elements();
        for parameter in open {
            let name = &parameter.name;
            let missing = || fault(format!("`<{}>` needs `{name}`", call.tag));
            if name.starts_with('*') {
                let block = blocks.next().ok_or_else(missing)?.clone();
                self.scopes.names(scope).blocks.insert(name.clone(), block);
            } else {
                let value = self.default_of(parameter, caller)?.ok_or_else(missing)?;
                self.scopes
                    .set(scope, name, Property::Known(value.retyped()?));
            }
        }
        match blocks.next() {
            Some(block) => Err(fault(format!(
                "`<{}>` has no parameter for the block `<{}>`",
                call.tag, block.tag
            ))),
            None => Ok(()),
        }
    }

    fn default_of(&mut self, parameter: &Parameter, caller: Scope) -> Result<Option<Value>> {
        if parameter.inherits
            && let Some(value) = self.lookup(&parameter.name, caller)?
        {
            return Ok(Some(value));
        }
        let default = Some(&parameter.default).filter(|text| !text.is_empty());
        default.map(|text| self.substitute(text, caller)).transpose().map_err(|problem| {
            match self.lacks_a_name && problem.file.is_none() {
                true => problem.help("a default sees the caller's properties, and not the macro's other parameters"),
                false => problem,
            }
        })
    }
}

/// `name`, `name:=default`, `name:=^` or `name:=^|default`, and what follows it.
fn first_parameter(text: &str) -> Result<(Parameter, &str)> {
    let name_end = text.find(|c: char| c.is_whitespace() || c == ':' || c == '=');
    let (name, rest) = text.split_at(name_end.unwrap_or(text.len()));
    let mut parameter = Parameter {
        name: name.to_owned(),
        inherits: false,
        default: String::new(),
    };
    let malformed = || {
        let text = crate::base::text::shortened(text, 60);
        fault(format!("cannot read the parameter at `{text}`"))
            .help("write `name` or `name:=default`, and close every quote")
    };
    let assigned = [":=", "="]
        .iter()
        .find_map(|sign| rest.trim_start().strip_prefix(sign));
    let mut rest = match assigned {
        _ if name.is_empty() => return Err(malformed()),
        Some(rest) => rest.trim_start(),
        None => return Ok((parameter, rest)),
    };
    if let Some(after) = rest.strip_prefix("^|").or(rest.strip_prefix('^')) {
        (parameter.inherits, rest) = (true, after);
    }
    let (default, rest) = rest.split_at(default_length(rest).ok_or_else(malformed)?);
    parameter.default = default.to_owned();
    Ok((parameter, rest))
}

/// A default ends at a space, unless that is in quotes, or in a `${…}` or `$(…)` that it starts with.
fn default_length(text: &str) -> Option<usize> {
    let is_end = |at: &usize| text[*at..].chars().next().is_none_or(char::is_whitespace);
    for (open, close) in [("${", '}'), ("$(", ')')] {
        let mut ends = text.match_indices(close).map(|(at, _)| at + 1);
        if text.starts_with(open)
            && let Some(end) = ends.find(is_end)
        {
            return Some(end);
        }
    }
    let mut quote = None;
    for (at, character) in text.char_indices() {
        match quote {
            None if character.is_whitespace() => return Some(at),
            None if character == '\'' || character == '"' => quote = Some(character),
            Some(open) if open == character => quote = None,
            _ => {}
        }
    }
    quote.is_none().then_some(text.len())
}
