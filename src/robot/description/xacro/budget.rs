//! Xacro is a programming language, so time, memory and stack each need a limit.

use super::Expander;
use super::python::Value;
use crate::base::problem::{Problem, Result};

pub const MAX_VALUE_BYTES: usize = 65_536;
const MAX_CALLS: usize = 20_000;
const MAX_DEPTH: usize = 500;
const MAX_WORK_MIB: usize = 128;
/// What an element or one step of an expression counts as.
const STEP_BYTES: usize = 32;

#[derive(Default)]
pub struct Budget {
    calls: usize,
    depth: usize,
    /// In bytes read or made.
    work: usize,
}

impl Budget {
    pub fn count_call(&mut self) -> Result<()> {
        self.calls += 1;
        match self.calls > MAX_CALLS {
            true => Err(past(format!(
                "more than {MAX_CALLS} macro calls and includes"
            ))),
            false => Ok(()),
        }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.work = self.work.saturating_add(bytes);
        match self.work > MAX_WORK_MIB << 20 {
            true => Err(past(format!(
                "the expansion works through more than {MAX_WORK_MIB} MiB"
            ))),
            false => Ok(()),
        }
    }

    /// Every value that is made from others passes here.
    pub fn admit(&mut self, value: Value) -> Result<Value> {
        allow_size(value.size())?;
        self.spend(value.size())?;
        Ok(value)
    }
}

/// For asking before a value is built, where it could be far larger than its parts.
pub fn allow_size(bytes: usize) -> Result<()> {
    match bytes > MAX_VALUE_BYTES {
        true => Err(past(format!("a value grows past {MAX_VALUE_BYTES} bytes"))),
        false => Ok(()),
    }
}

fn past(what: String) -> Problem {
    Problem::new(format!("{what}, the limit for xacro"))
}

impl Expander<'_> {
    /// Every recursion passes here.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.budget.depth == MAX_DEPTH {
            return Err(past(format!(
                "macros, elements and expressions nest more than {MAX_DEPTH} deep"
            )));
        }
        self.budget.spend(STEP_BYTES)?;
        self.budget.depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        result
    }
}
