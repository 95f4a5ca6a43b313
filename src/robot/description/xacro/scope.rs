//! Properties, blocks and macros by name. A macro sees those of its caller.

use std::collections::HashMap;
use std::rc::Rc;

use super::element::{Element, Place};
use super::macros::Macro;
use super::python::{Value, builtin};
use super::{Expander, fault};
use crate::base::problem::Result;

#[derive(Clone, Copy, PartialEq)]
pub struct Scope(usize);

#[derive(Clone)]
pub enum Property {
    Known(Value),
    /// Worked out at its first use, in the scope that holds it.
    Lazy(Rc<str>, Place),
    BeingWorkedOut,
}

#[derive(Default)]
pub struct Names {
    pub caller: Option<Scope>,
    pub properties: HashMap<String, Property>,
    /// By `*name` or `**name`.
    pub blocks: HashMap<String, Rc<Element>>,
    pub macros: HashMap<String, Rc<Macro>>,
}

/// A scope outlives its macro call, as a lambda may still need it.
pub struct Scopes(Vec<Names>);

impl Scopes {
    pub const GLOBAL: Scope = Scope(0);
    /// Sees only the built-in names.
    pub const EMPTY: Scope = Scope(1);

    pub fn new() -> Self {
        Self(vec![Names::default(), Names::default()])
    }

    pub fn add(&mut self, caller: Scope) -> Scope {
        self.0.push(Names {
            caller: Some(caller),
            ..Names::default()
        });
        Scope(self.0.len() - 1)
    }

    pub fn names(&mut self, scope: Scope) -> &mut Names {
        &mut self.0[scope.0]
    }

    /// From `scope` outwards.
    pub fn seen_from(&self, scope: Scope) -> impl Iterator<Item = (Scope, &Names)> {
        std::iter::successors(Some(scope), |it| self.0[it.0].caller).map(|it| (it, &self.0[it.0]))
    }

    pub fn set(&mut self, scope: Scope, name: &str, property: Property) {
        self.names(scope)
            .properties
            .insert(name.to_owned(), property);
    }

    pub fn find(&self, scope: Scope, name: &str) -> Option<(Scope, Property)> {
        self.seen_from(scope)
            .find_map(|(owner, names)| Some((owner, names.properties.get(name)?.clone())))
    }

    pub fn remove(&mut self, scope: Scope, name: &str) {
        while let Some((owner, _)) = self.find(scope, name) {
            self.names(owner).properties.remove(name);
        }
    }
}

impl Expander<'_> {
    /// A property, or else a built-in name.
    pub(super) fn lookup(&mut self, name: &str, scope: Scope) -> Result<Option<Value>> {
        match self.scopes.find(scope, name) {
            None => Ok(builtin::global(name)),
            Some((_, Property::Known(value))) => Ok(Some(value)),
            Some((_, Property::BeingWorkedOut)) => {
                Err(fault(format!("the property `{name}` needs itself"))
                    .help("to build on an earlier value, give the property `lazy_eval=\"false\"`"))
            }
            Some((owner, Property::Lazy(text, place))) => {
                self.scopes.set(owner, name, Property::BeingWorkedOut);
                let value = self.substitute(&text, owner).and_then(Value::retyped);
                let value = value.map_err(|problem| place.blame(problem))?;
                self.scopes.set(owner, name, Property::Known(value.clone()));
                Ok(Some(value))
            }
        }
    }
}
