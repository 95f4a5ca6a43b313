//! The files beside a program: those that it calls, and those that hold its data.

use std::path::Path;

use super::machine::{Machine, Module, Role};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::toolpath::line::{MAX_FILES, MAX_LINES};
use crate::toolpath::program::cursor::Tape;
use crate::toolpath::program::dialect::Dialect;
use crate::toolpath::program::name::Name;
use crate::toolpath::program::outline::Outline;
use crate::toolpath::program::variables::Scope;
use crate::toolpath::read::lines::Lines;

fn stem(input: &Input) -> &str {
    let stem = Path::new(input.file_name()).file_stem();
    stem.and_then(|it| it.to_str()).unwrap_or_default()
}

fn one_of<T>(mut found: Vec<(T, Input)>, name: &Name) -> Result<Option<T>> {
    if let [(_, first), (_, second), ..] = found.as_slice() {
        let (first, second) = (first.file_name(), second.file_name());
        return Err(
            Problem::new(format!("`{name}` is both in `{first}` and in `{second}`"))
                .help("keep the files of each job in a folder of their own"),
        );
    }
    Ok(found.pop().map(|it| it.0))
}

impl<D: Dialect> Machine<D> {
    pub(super) fn outline(&self, input: &Input) -> Result<Outline> {
        let outline = Outline::scan::<D>(input, self.cell.arm.options.waives_syntax, false)?;
        outline.ok_or_else(|| Problem::new("cannot be read").in_file(input.name()))
    }

    /// Those with one of these extensions that are not yet read.
    fn beside(&self, extensions: &[&str]) -> Vec<Input> {
        let mut all = self.modules[0].outline.input.beside();
        all.retain(|input| {
            let extension = Path::new(input.file_name()).extension().unwrap_or_default();
            extensions
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it))
                && !self
                    .modules
                    .iter()
                    .any(|it| it.is_used && it.outline.input.file_name() == input.file_name())
        });
        all
    }

    fn add(
        &mut self,
        outline: Outline,
        scope: Option<usize>,
        number: Option<usize>,
        is_used: bool,
    ) -> usize {
        let files = &mut self.cell.variables.files;
        let scope = scope.unwrap_or_else(|| {
            files.push(Scope::default());
            files.len() - 1
        });
        self.size_bytes += outline.bytes + 32 * outline.lines;
        let tape = Tape {
            input: outline.input.clone(),
            is_lenient: self.cell.arm.options.waives_syntax,
            parked: None,
            skipped_bytes: 0,
        };
        self.modules.push(Module {
            outline,
            tape,
            scope,
            number,
            is_used,
        });
        self.modules.len() - 1
    }

    fn declare_all(&mut self, module: usize) -> Result<()> {
        self.enter(
            module,
            Role::Declaring,
            self.modules[module].outline.top.clone(),
        )?;
        self.run_to_return().map(drop)
    }

    /// With the file of data that goes with it.
    pub(super) fn add_program(&mut self, outline: Outline) -> Result<usize> {
        let number = self.modules.iter().filter(|it| it.number.is_some()).count();
        if number > MAX_FILES || number > 0 && outline.lines > MAX_LINES {
            return Err(Problem::new(format!(
                "more than {MAX_FILES} files are called, or one of more than {MAX_LINES} lines, which is the limit"
            )));
        }
        let first = outline.routines.first().map(|it| it.name.to_string());
        let stems = [Some(stem(&outline.input).to_owned()), first];
        let module = self.add(outline, None, Some(number), true);
        let beside = D::HABITS
            .own_data
            .map(|it| self.beside(&[it]))
            .unwrap_or_default();
        let named = |name: &String| beside.iter().find(|it| stem(it).eq_ignore_ascii_case(name));
        if let Some(input) = stems.iter().flatten().find_map(named) {
            let data = self.add(
                self.outline(input)?,
                Some(self.modules[module].scope),
                None,
                true,
            );
            self.declare_all(data)?;
        }
        Ok(module)
    }

    /// In a file that has been read, in one of that name, or else in any. `file:routine` names both.
    pub(super) fn find_routine(&mut self, name: &Name) -> Result<Option<(usize, usize)>> {
        let (file, routine) = match name.split_once(':') {
            Some((file, routine)) => (Some(file), Name::from(routine)),
            None => (None, name.clone()),
        };
        let place_in = |outline: &Outline| {
            let is_meant = file.is_none_or(|it| stem(&outline.input).eq_ignore_ascii_case(it));
            let place = outline.routine(&routine).filter(|_| is_meant)?;
            (file.is_some()
                || place == 0 && D::HABITS.own_data.is_some()
                || !outline.routines[place].is_local)
                .then_some(place)
        };
        let mut read = self.modules.iter().enumerate();
        if let Some(found) = read.find_map(|(module, it)| Some((module, place_in(&it.outline)?))) {
            return Ok(Some(found));
        }
        let beside = self.beside(D::HABITS.extensions[0]).into_iter();
        let (named, others): (Vec<_>, Vec<_>) =
            beside.partition(|it| stem(it).eq_ignore_ascii_case(file.unwrap_or(name)));
        let mut outlines = named
            .iter()
            .map(|it| self.outline(it))
            .collect::<Result<Vec<_>>>()?;
        if !outlines.iter().any(|it| place_in(it).is_some()) {
            // What cannot be read is not this program's.
            let readable = others.iter().filter_map(|it| self.outline(it).ok());
            outlines = readable.filter(|it| place_in(it).is_some()).collect();
        }
        let with_input = |it: Outline| {
            let (place, input) = (place_in(&it)?, it.input.clone());
            Some(((it, place), input))
        };
        let Some((outline, place)) =
            one_of(outlines.into_iter().filter_map(with_input).collect(), name)?
        else {
            return Ok(None);
        };
        let module = self.add_program(outline)?;
        self.declare_all(module)?;
        Ok(Some((module, place)))
    }

    /// Whether a file of nothing but data declares `name`. All that it shares is then known.
    pub(super) fn find_data(&mut self, name: &Name) -> Result<bool> {
        if name.starts_with('$') || !self.modules[self.module()].is_used {
            return Ok(false);
        }
        if !std::mem::replace(&mut self.has_sought_data, true) {
            self.look_at_data();
        }
        let (array, files) = (Name::from(name.stem()), &mut self.cell.variables.files);
        let unused = self.modules.iter().enumerate().filter(|it| !it.1.is_used);
        let found = unused.filter(|(_, it)| files[it.scope].contains_key(&array));
        let Some(module) = one_of(
            found
                .map(|(place, it)| (place, it.outline.input.clone()))
                .collect(),
            name,
        )?
        else {
            return Ok(false);
        };
        self.modules[module].is_used = true;
        for (name, mut variable) in std::mem::take(&mut files[self.modules[module].scope]) {
            // It serves other programs too.
            variable.is_read = true;
            self.cell
                .variables
                .everywhere
                .entry(name)
                .or_insert(variable);
        }
        Ok(self.cell.variables.find(name).is_some())
    }

    fn look_at_data(&mut self) {
        let (depth, lines) = (self.stack.len(), (self.line, self.cell.arm.line));
        for input in self.beside(D::HABITS.extensions[1]) {
            let Ok(Some(outline)) = Outline::scan::<D>(&input, false, true) else {
                continue;
            };
            let module = self.add(outline, None, None, false);
            // What cannot be read is not this program's, and what it lacks stays unknown.
            if self.declare_all(module).is_err() {
                while self.stack.len() > depth && self.leave(None).is_ok() {}
                self.cell.variables.files[self.modules[module].scope].clear();
            }
        }
        (self.line, self.cell.arm.line) = lines;
    }

    /// With the text of its line, which is in the job's own file if it names none.
    pub(super) fn with_excerpt(&self, problem: Problem) -> Problem {
        let mut inputs = self.modules.iter().map(|it| &it.outline.input);
        let input = inputs.find(|it| problem.file.as_deref().is_none_or(|name| name == it.name()));
        let line = input.zip(problem.line).and_then(|(input, line)| {
            Lines::of_text(input)
                .and_then(|it| it.around(line, 0))
                .ok()?
                .pop()
        });
        match line {
            Some((_, text)) => problem.excerpt(text),
            None => problem,
        }
    }
}
