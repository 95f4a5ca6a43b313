//! The steps of one file in any language, each with its layer, streamed in constant memory.

use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::{first_of, printable};
use crate::toolpath::layering::Layers;
use crate::toolpath::step::Step;
use crate::toolpath::stream::{BATCH, Steps};

/// What a language writes to get a [`Reader`]: it runs a file, and hands over steps and layer marks.
pub trait Interpreter: Send + 'static {
    /// Where it hands them over.
    fn layers(&mut self) -> &mut Layers;

    /// Runs a little more of the file, such as one line. False at the end.
    fn read_on(&mut self) -> Result<bool>;

    /// May refuse a step now that its layer is known. `index` is what [`Layers::pushed`] was.
    fn admit(&mut self, _index: u64, _layer: u32) -> Result<()> {
        Ok(())
    }

    /// May refuse the file once all its steps are out.
    fn conclude(&self) -> Result<()> {
        Ok(())
    }

    fn notes(&self) -> Notes;
}

/// What there is to say about a file besides its steps.
#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// What was decided about it, by name, for the snapshot.
    pub detected: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// What it leaves open.
    pub not_verified: Vec<String>,
    /// False if nothing says which of its moves deposit.
    pub tells_deposition: bool,
    /// Beside it: those that it calls, in the order that lines count them, and those that hold its data.
    pub called_files: Vec<Input>,
    pub data_files: Vec<Input>,
}

impl Notes {
    pub fn other_files(&self) -> Vec<Input> {
        [&self.called_files[..], &self.data_files].concat()
    }

    /// Which file each number in a place stands for.
    pub fn legend(&self) -> Option<String> {
        const MAX_NAMED: usize = 12;
        let files = (1..).zip(&self.called_files);
        let names =
            files.map(|(number, it)| format!("{number} is `{}`", printable(it.file_name())));
        (!self.called_files.is_empty())
            .then(|| format!("called file {}", first_of(names, MAX_NAMED)))
    }
}

pub trait Reader: Send {
    /// `None` at the end, and after a problem.
    fn next_batch(&mut self) -> Option<Result<Vec<Step>>>;

    /// Whether any step so far has taken the tool somewhere.
    fn has_moved(&self) -> bool;

    /// Whole once the file is read to its end.
    fn notes(&self) -> Notes;
}

impl dyn Reader {
    pub fn observe_all(&mut self, mut observe: impl FnMut(&Step)) -> Result<()> {
        while let Some(batch) = self.next_batch() {
            batch?.iter().for_each(&mut observe);
        }
        Ok(())
    }

    pub fn steps(&mut self) -> impl Iterator<Item = Result<Step>> {
        std::iter::from_fn(|| self.next_batch()).flat_map(|batch| {
            let problem = batch.as_ref().err().cloned();
            batch.into_iter().flatten().map(Ok).chain(problem.map(Err))
        })
    }

    /// The steps, and after them the problem that `at_end` finds, if any.
    pub fn into_steps(
        mut self: Box<Self>,
        at_end: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> Steps {
        let mut at_end = Some(at_end);
        Steps::new(std::iter::from_fn(move || match self.next_batch() {
            Some(batch) => Some(batch.inspect_err(|_| at_end = None)),
            None => at_end.take()?(&*self).err().map(Err),
        }))
    }
}

pub struct Layered<I> {
    input: Input,
    interpreter: I,
    state: State,
    /// The next batch is so many of the settled steps.
    admitted: usize,
    has_moved: bool,
}

enum State {
    Reading,
    Draining,
    /// With the problem that is yet to follow the steps.
    Over(Option<Problem>),
}

impl<I: Interpreter> Layered<I> {
    pub fn new(input: &Input, interpreter: I) -> Self {
        Self {
            input: input.clone(),
            interpreter,
            state: State::Reading,
            admitted: 0,
            has_moved: false,
        }
    }

    fn fill(&mut self) -> Result<()> {
        loop {
            let (first, settled) = self.interpreter.layers().settled();
            if let Some(step) = settled.get(self.admitted) {
                self.has_moved = self.has_moved || goes_somewhere(step);
                let layer = step.layer();
                self.interpreter
                    .admit(first + self.admitted as u64, layer)?;
                self.admitted += 1;
            } else if matches!(self.state, State::Draining) {
                self.state = State::Over(None);
                return self.interpreter.conclude();
            } else if self.admitted >= BATCH {
                return Ok(());
            } else if !self.interpreter.read_on()? {
                self.state = State::Draining;
                self.interpreter.layers().finish();
            }
        }
    }
}

fn goes_somewhere(step: &Step) -> bool {
    matches!(step, Step::Move(step) if step.length_mm() > 0.0 || step.rotary_deg != [0.0; 3] || step.posture.as_ref().is_some_and(|it| it.is_placed()))
}

impl<I: Interpreter> Reader for Layered<I> {
    fn next_batch(&mut self) -> Option<Result<Vec<Step>>> {
        if matches!(self.state, State::Reading)
            && let Err(problem) = self.fill()
        {
            self.state = State::Over(Some(problem.in_file(self.input.name())));
        }
        match (std::mem::take(&mut self.admitted), &mut self.state) {
            (0, State::Over(problem)) => problem.take().map(Err),
            (count, _) => Some(Ok(self.interpreter.layers().take(count))),
        }
    }

    fn has_moved(&self) -> bool {
        self.has_moved
    }

    fn notes(&self) -> Notes {
        self.interpreter.notes()
    }
}
