//! One statement after another, from the start of a job to its end.

use super::machine::{Frame, Machine, Role};
use crate::base::problem::{Problem, Result};
use crate::base::text::first_of;
use crate::toolpath::layering::Layers;
use crate::toolpath::line::Line;
use crate::toolpath::program::arm::Doubt;
use crate::toolpath::program::dialect::Dialect;
use crate::toolpath::program::statement::{Numbered, Statement};
use crate::toolpath::program::value::{Value, joined};
use crate::toolpath::program::variables::Owner;
use crate::toolpath::read::{Interpreter, Notes};
use crate::toolpath::step::CommandRole;

impl<D: Dialect> Interpreter for Machine<D> {
    #[inline]
    fn layers(&mut self) -> &mut Layers {
        &mut self.cell.arm.layers
    }

    fn read_on(&mut self) -> Result<bool> {
        let read = match (self.stack.is_empty(), self.has_started) {
            (false, _) => self.step().map(|()| true),
            (true, false) => self.start().map(|()| true),
            (true, true) => self.finish().map(|()| false),
        };
        read.map_err(|problem| self.with_excerpt(problem))
    }

    fn conclude(&self) -> Result<()> {
        let arm = &self.cell.arm;
        arm.remarks.demand_switch(arm.options.deposition.as_ref())
    }

    fn notes(&self) -> Notes {
        let arm = &self.cell.arm;
        let tells_deposition = arm.options.deposition.is_some() || arm.remarks.has_welded;
        let others = || self.modules.iter().skip(1).filter(|it| it.is_used);
        let input = |it: &super::machine::Module| it.outline.input.clone();
        Notes {
            detected: vec![("format".to_owned(), D::HABITS.format.name().to_owned())],
            warnings: arm.remarks.warnings(),
            not_verified: arm.remarks.not_verified(tells_deposition),
            tells_deposition,
            called_files: others()
                .filter(|it| it.number.is_some())
                .map(input)
                .collect(),
            data_files: others()
                .filter(|it| it.number.is_none())
                .map(input)
                .collect(),
        }
    }
}

impl<D: Dialect> Machine<D> {
    /// Runs a statement, or ends a block or a routine.
    #[inline]
    pub(super) fn step(&mut self) -> Result<()> {
        let Some(activation) = self.stack.last_mut() else {
            return Ok(());
        };
        let module = activation.module;
        let done = match activation.frames.last_mut() {
            None => self.leave(None),
            Some(Frame::Text(cursor)) => {
                let tape = &mut self.modules[module].tape;
                let next = cursor.next::<D>(tape, self.may_repeat);
                // Passing over text is quicker by far than running it.
                self.work_bytes += std::mem::take(&mut tape.skipped_bytes) / 16;
                match next {
                    Ok(Some(Numbered {
                        line,
                        bytes,
                        statement: Statement::Again,
                    })) if let Some(pose) = cursor.pattern.pose => {
                        self.go_to_line(line);
                        let went = self
                            .spend(bytes)
                            .and_then(|()| self.cell.arm.go_again(pose));
                        went.map_err(|it| it.on_line(line))
                    }
                    Ok(Some(next)) => self.run(&next),
                    other => other.map(|_| drop(activation.frames.pop())),
                }
            }
            Some(Frame::Block { body, next, .. }) if *next < body.len() => {
                let (body, place) = (body.clone(), std::mem::replace(next, *next + 1));
                self.run(&body[place])
            }
            Some(Frame::Block { .. }) => self.end_round(),
        };
        done.map_err(|it| it.in_file(self.modules[module].outline.input.name()))
    }

    /// Until the routine that was last entered returns.
    pub(super) fn run_to_return(&mut self) -> Result<Option<Value>> {
        let (depth, lines) = (self.stack.len(), (self.line, self.cell.arm.line));
        while self.stack.len() >= depth {
            self.step()?;
        }
        (self.line, self.cell.arm.line) = lines;
        Ok(self.result.take())
    }

    #[inline]
    pub(super) fn go_to_line(&mut self, line: u64) {
        // What is within a one-line block has no line of its own.
        if line > 0 {
            self.line = line;
            if let Some(file) = self.modules[self.module()].number {
                self.cell.arm.line = Line::Of { file, number: line }.packed();
            }
        }
    }

    #[inline]
    pub(super) fn run(&mut self, next: &Numbered) -> Result<()> {
        self.go_to_line(next.line);
        let line = self.line;
        (self
            .spend(next.bytes)
            .and_then(|()| self.execute(&next.statement)))
        .map_err(|it| it.on_line(line))
    }

    #[inline]
    fn execute(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Nothing | Statement::Heading(_) => Ok(()),
            Statement::Declare(all) => all.iter().try_for_each(|it| self.declare(it)),
            Statement::Assign(place, value) => {
                let value = self.evaluate(value)?;
                self.assign(place, value)
            }
            // KRL's declaration of another name for an output.
            Statement::Call(name, arguments) if name.is("SIGNAL") => {
                match self.modules[self.module()].is_used {
                    true => self.call(name, arguments).map(drop),
                    false => Ok(()),
                }
            }
            _ if self.role() == Role::Declaring => {
                Err(Problem::new("this stands outside every routine"))
            }
            Statement::Call(name, arguments) => self.call(name, arguments).map(drop),
            Statement::CallNamed(name, arguments) => match self.evaluate(name)? {
                Value::Text(name) => self.call(&(*name).into(), arguments).map(drop),
                other => Err(other.will_not_do("the name of the routine", "a text")),
            },
            Statement::Start(when, action) => self.start_in_background(when, action),
            Statement::Trigger {
                when,
                is_at_end,
                is_exact,
                action,
            } => {
                let switches = self.look_at_trigger(action)?;
                let when = joined(&self.evaluate_all(when)?, ", ").to_string();
                self.cell
                    .arm
                    .command("TRIGGER", &when, CommandRole::Process);
                if switches && !is_exact {
                    self.cell.arm.doubt(Doubt::Trigger, "");
                }
                let (line, bytes, statement) = (self.line, 1, (**action).clone());
                match is_at_end {
                    true => self.deferred.push(Numbered {
                        line,
                        bytes,
                        statement,
                    }),
                    false => self.execute(&statement)?,
                }
                Ok(())
            }
            Statement::Return(value) => {
                let value = value.as_ref().map(|it| self.evaluate(it)).transpose()?;
                self.leave(value)
            }
            Statement::End => {
                self.stack.iter_mut().for_each(|it| it.frames.clear());
                self.has_started = true;
                Ok(())
            }
            Statement::Block(block) => self.open_block(block),
            Statement::Unread(text) => {
                self.cell.arm.doubt(Doubt::Syntax, "");
                self.cell
                    .arm
                    .command("(not parsed)", text, CommandRole::Unknown);
                Ok(())
            }
            Statement::Leave | Statement::Jump => Err(jumps()),
            Statement::Open(..)
            | Statement::Otherwise(_)
            | Statement::Close(..)
            | Statement::Again => Err(Problem::new("a block cannot start or end here")),
        }
    }

    /// Once all outside the routines has run, the first routine does, unless that has moved the tool
    /// or called one.
    fn start(&mut self) -> Result<()> {
        self.has_started = true;
        let (outline, stated) = (
            &self.modules[0].outline,
            self.cell.arm.options.entry.clone(),
        );
        let has_run = self.cell.arm.moves > 0 || self.called.iter().any(|it| it.0 == 0);
        let main = || outline.routine(&D::HABITS.main?.into());
        let entry = match stated {
            Some(name) => outline.routine(&name).ok_or_else(|| {
                let known = outline.routines.iter().map(|it| &*it.name);
                Problem::unknown("routine", &name, known).context("`entry`")
            })?,
            None if has_run => return Ok(()),
            None => match main().or_else(|| outline.routine(&outline.routines.first()?.name)) {
                Some(entry) => entry,
                None => return Ok(()),
            },
        };
        let line = outline.routines[entry].body[0].first;
        self.enter_routine(0, entry, &[])
            .map_err(|it| it.on_line(line))
    }

    fn finish(&mut self) -> Result<()> {
        if let Some(line) = self.modules[0].outline.unended {
            self.cell.arm.remarks.doubt(Doubt::Syntax, line, "");
        }
        self.show_unread();
        let routines = &self.modules[0].outline.routines;
        let is_guess = self.cell.arm.options.entry.is_none()
            && (D::HABITS.main).is_some_and(|main| !routines.iter().any(|it| it.name.is(main)));
        let mut uncalled = Vec::new();
        for place in 0..routines.len() {
            let name = self.modules[0].outline.routines[place].name.clone();
            let is_hidden = self.modules[0].outline.routine(&name) != Some(place);
            if !self.called.contains(&(0, place)) && !is_hidden && self.may_move(0, place) {
                self.cell.arm.doubt(Doubt::Uncalled, &name);
                uncalled.push(format!("`{name}`"));
            }
        }
        match is_guess && !uncalled.is_empty() {
            true => Err(Problem::new(format!(
                "has no `main`, and its first routine never calls {}, so it is unclear which is the job",
                first_of(uncalled, 3)
            ))
            .help("name the routine to start with, as in `entry: Path_10`")),
            false => Ok(()),
        }
    }

    /// A shared number that the program never reads is there for another task, so it counts.
    fn show_unread(&mut self) {
        let variables = &self.cell.variables;
        let scopes = self.modules.iter().filter(|it| it.number.is_some());
        let all = scopes
            .flat_map(|it| &variables.files[it.scope])
            .chain(&variables.everywhere);
        let unread = all.filter(|(_, it)| it.owner == Owner::Shared && !it.is_read);
        let mut unread = Vec::from_iter(
            unread.map(|(name, it)| (name.to_uppercase(), format!("= {}", it.value))),
        );
        unread.sort();
        for (name, value) in unread {
            self.cell.arm.command(&name, &value, CommandRole::Process);
        }
    }
}

pub(super) fn jumps() -> Problem {
    Problem::new("this jumps, so moves could be left out or repeated unseen")
        .help("write the moves in the order that they run, or in a counted loop")
}
