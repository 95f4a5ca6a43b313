//! What a block, and all that it calls, could do if it ran.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use super::machine::{Callee, Machine};
use super::statements::jumps;
use crate::base::problem::{Problem, Result};
use crate::toolpath::program::cursor::Cursor;
use crate::toolpath::program::dialect::{Dialect, Effect, Given};
use crate::toolpath::program::name::Name;
use crate::toolpath::program::options::Meaning;
use crate::toolpath::program::statement::{Argument, Expr, Head, Statement};
use crate::toolpath::program::value::Value;

const MAX_TEXT_MIB: usize = 16;
/// Of blocks and calls together.
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Survey {
    /// The first of each, with its line.
    pub moves: Option<String>,
    pub steers: Option<String>,
    pub switches: Option<String>,
    /// Each says whether it is the same place wherever and whenever it is reached.
    pub assigned: Vec<(Expr, bool)>,
    /// It may end the routine that it is in, the program, or a loop around it.
    pub returns: bool,
    pub ends: bool,
    pub leaves_loop: bool,
    pub has_routines: bool,
    text: String,
    names: HashSet<Name>,
    seen: HashSet<(usize, usize)>,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Spot {
    module: usize,
    line: u64,
    depth: usize,
    is_called: bool,
    is_in_loop: bool,
}

impl Survey {
    /// Whether a loop with this condition changes what that rests on.
    pub fn counts_in(&self, condition: &Expr) -> bool {
        let mut counts = false;
        condition.visit(&mut |it| {
            counts |= matches!(it, Expr::Name(name) if self.assigned.iter().any(|it| it.0.root() == Some(name)));
        });
        counts
    }
}

impl<D: Dialect> Machine<D> {
    pub(super) fn survey(&mut self, statement: &Statement) -> Result<Survey> {
        let mut survey = Survey::default();
        self.look(statement, self.spot(self.module()), &mut survey)?;
        survey.text.insert_str(0, &statement.to_string());
        Ok(survey)
    }

    /// What cannot be looked through may.
    pub(super) fn may_move(&mut self, module: usize, place: usize) -> bool {
        let mut survey = Survey::default();
        let has_ended = self
            .look_into(module, place, self.spot(module), &mut survey)
            .is_ok();
        !has_ended && !D::HABITS.is_script || survey.moves.is_some()
    }

    fn spot(&self, module: usize) -> Spot {
        let (line, depth, is_called, is_in_loop) = (self.line, 0, false, false);
        Spot {
            module,
            line,
            depth,
            is_called,
            is_in_loop,
        }
    }

    /// With the values that it would start from, since the same text does otherwise with others.
    pub(super) fn text_of(&mut self, survey: &Survey) -> String {
        let mut known = BTreeSet::new();
        for name in &survey.names {
            let (stem, is_array) = (name.stem().to_uppercase(), name.ends_with("[]"));
            let name = Name::from(name.stem());
            let mut note = |own: &Name, value: &Value| {
                if !matches!(value, Value::Unknown(how) if own.is(how)) {
                    known.insert(format!("{stem}{} = {value}", &own[own.stem().len()..]));
                }
            };
            match is_array {
                true => self
                    .cell
                    .variables
                    .all_of(&name)
                    .for_each(|(own, it)| note(own, &it.value)),
                false => self
                    .cell
                    .variables
                    .find(&name)
                    .into_iter()
                    .for_each(|it| note(&name, &it.value)),
            }
        }
        let known = Vec::from_iter(known).join(", ");
        let with = if known.is_empty() { "" } else { "with " };
        format!("{}{with}{known}", survey.text)
    }

    /// A value that can be had without running anything.
    pub(super) fn peek(&mut self, expr: &Expr) -> Value {
        let mut has_call = false;
        expr.visit(&mut |it| has_call |= matches!(it, Expr::Call(..)));
        let value = (!has_call).then(|| self.evaluate(expr).ok());
        value.flatten().unwrap_or_else(|| Value::unknown(expr))
    }

    fn look(&mut self, statement: &Statement, spot: Spot, survey: &mut Survey) -> Result<()> {
        let mut within = Vec::new();
        match statement {
            Statement::Declare(all) => {
                within.extend(all.iter().flat_map(|it| &it.value));
                for declared in all.iter().filter(|_| D::HABITS.is_script) {
                    self.note_assignment(&Expr::Name(declared.name.clone()), spot, survey);
                }
            }
            Statement::Assign(place, value) => {
                within.extend([place, value]);
                self.note_assignment(place, spot, survey);
            }
            Statement::Call(name, arguments) => {
                within.extend(arguments.iter().map(|it| &it.value));
                self.look_at_call(name, arguments, spot, survey)?;
            }
            Statement::CallNamed(..) => drop(
                survey
                    .moves
                    .get_or_insert(format!("a call by name on line {}", spot.line)),
            ),
            Statement::Start(_, action) | Statement::Trigger { action, .. } => {
                self.look(action, spot, survey)?
            }
            Statement::Return(value) => {
                within.extend(value);
                survey.returns |= !spot.is_called;
            }
            Statement::End => survey.ends = true,
            Statement::Leave => survey.leaves_loop |= !spot.is_in_loop,
            Statement::Jump => return Err(jumps().on_line(spot.line)),
            Statement::Block(block) => {
                if let (Head::For(counter), true) = (&block.head, D::HABITS.has_loose_elements) {
                    survey
                        .assigned
                        .push((Expr::Name(counter.clone()), !spot.is_called));
                }
                let is_in_loop = spot.is_in_loop || !matches!(block.head, Head::If | Head::Choice);
                for (heads, body) in &block.branches {
                    within.extend(heads);
                    for next in body.iter() {
                        let (line, depth) = (
                            if next.line > 0 { next.line } else { spot.line },
                            spot.depth + 1,
                        );
                        self.spend(next.bytes)?;
                        self.look(
                            &next.statement,
                            Spot {
                                line,
                                depth,
                                is_in_loop,
                                ..spot
                            },
                            survey,
                        )?;
                    }
                }
            }
            _ => {}
        }
        let mut calls = Vec::new();
        for expr in within {
            expr.visit(&mut |part| match part {
                Expr::Name(name) => drop(survey.names.insert(name.clone())),
                Expr::Index(whole, _) if D::HABITS.has_loose_elements => {
                    survey.names.extend(whole.root().map(|it| it.element([])));
                }
                Expr::Call(name, arguments) => calls.push((name, arguments)),
                _ => {}
            });
        }
        (calls.into_iter())
            .try_for_each(|(name, arguments)| self.look_at_call(name, arguments, spot, survey))
    }

    fn note_assignment(&mut self, place: &Expr, spot: Spot, survey: &mut Survey) {
        let mut is_fixed = true;
        place.visit(&mut |it| {
            is_fixed &= !matches!(it, Expr::Index(_, indices) if indices.iter().any(|it| !matches!(it, Expr::Value(_))));
        });
        survey
            .assigned
            .push((place.clone(), is_fixed && !spot.is_called));
        let signal = match place.root() {
            Some(name) if !is_fixed => format!("{name}[?]"),
            _ => place.to_string(),
        };
        if self.cell.arm.options.deposits_by(&signal) {
            survey
                .switches
                .get_or_insert(format!("`{place}` on line {}", spot.line));
        }
    }

    fn look_at_call(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        spot: Spot,
        survey: &mut Survey,
    ) -> Result<()> {
        let file = self.modules[spot.module].outline.input.clone();
        let callee = self
            .callee(spot.module, name)
            .map_err(|it| it.on_line(spot.line).in_file(file.name()))?;
        let is_elsewhere = spot.module != self.module();
        let note = |first: &mut Option<String>| {
            let of = if is_elsewhere {
                format!(" of `{}`", file.file_name())
            } else {
                String::new()
            };
            first.get_or_insert(format!("`{name}` on line {}{of}", spot.line));
        };
        let mut switches = self.cell.arm.options.switch(name, None).is_some();
        let mut fills = false;
        match callee {
            Callee::Routine(module, place) => {
                fills = self.look_into(module, place, spot, survey)?
            }
            Callee::BuiltIn(Effect::Moves) => note(&mut survey.moves),
            Callee::BuiltIn(Effect::Steers) => note(&mut survey.steers),
            Callee::BuiltIn(Effect::Switches) => {
                let literally = |it: &Argument| Given {
                    label: it.label.clone(),
                    value: match &it.value {
                        Expr::Value(value) => value.clone(),
                        other => Value::unknown(other),
                    },
                };
                let output = D::output(name, &Vec::from_iter(arguments.iter().map(literally)));
                switches |= output.is_some_and(|it| self.cell.arm.options.deposits_by(&it.0));
            }
            Callee::BuiltIn(effect) => fills = effect == Effect::Fills,
            Callee::Stated(meaning) if matches!(*meaning, Meaning::Stays) => {}
            Callee::Stated(_) => note(&mut survey.moves),
        }
        if switches {
            note(&mut survey.switches);
        }
        for argument in arguments
            .iter()
            .filter(|it| fills && it.value.root().is_some())
        {
            self.note_assignment(&argument.value, spot, survey);
        }
        Ok(())
    }

    /// Whether the routine may write to what it is given.
    fn look_into(
        &mut self,
        module: usize,
        place: usize,
        spot: Spot,
        survey: &mut Survey,
    ) -> Result<bool> {
        if spot.depth > MAX_DEPTH || survey.text.len() > MAX_TEXT_MIB << 20 {
            return Err(Problem::new(format!(
                "a block calls more than {MAX_DEPTH} deep, or more than {MAX_TEXT_MIB} MiB of text, which is the limit"
            )));
        }
        survey.has_routines = true;
        self.called.insert((module, place));
        let is_new = survey.seen.insert((module, place));
        let mut cursor = Cursor::new(self.modules[module].outline.routines[place].body.clone());
        let (file, mut fills) = (self.modules[module].outline.input.clone(), false);
        let in_file = |problem: Problem| problem.in_file(file.name());
        while let Some(next) = cursor
            .next::<D>(&mut self.modules[module].tape, false)
            .map_err(in_file)?
        {
            self.spend(next.bytes)?;
            if let Statement::Heading(parameters) = &next.statement {
                fills = parameters.iter().any(|it| it.is_out);
            }
            if !is_new || survey.moves.is_some() {
                break;
            }
            let _ = write!(survey.text, "{}", next.statement);
            let (line, depth) = (next.line, spot.depth + 1);
            let spot = Spot {
                module,
                line,
                depth,
                is_called: true,
                is_in_loop: false,
            };
            self.look(&next.statement, spot, survey).map_err(in_file)?;
        }
        Ok(fills)
    }
}
