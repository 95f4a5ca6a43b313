//! One toolpath file, and how to read it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::common_ground::CommonGround;
use super::profile::Profile;
use super::read::{Format, Language, Notes, Reader, SourceLine};
use super::step::Step;
use super::stream::Steps;
use crate::base::input::Input;
use crate::base::parallel;
use crate::base::problem::{Problem, Result};

/// Its steps are streamed each time. What is small is kept, and shared between clones.
#[derive(Debug, Clone)]
pub struct Job {
    /// What messages call it: `approved`, `new`, `reference`, or a file's name.
    pub name: String,
    input: Input,
    language: Arc<dyn Language>,
    notes: Arc<OnceLock<Notes>>,
    profile: Arc<OnceLock<Arc<Profile>>>,
}

impl Job {
    pub fn new(name: &str, input: &Input, language: Arc<dyn Language>) -> Self {
        Self {
            name: name.to_owned(),
            input: input.clone(),
            language,
            notes: Arc::default(),
            profile: Arc::default(),
        }
    }

    pub fn named(&self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self.clone()
        }
    }

    /// As far as another format could say the same.
    pub fn on_common_ground(&self, keeps_deposition: bool) -> Result<Self> {
        let reach = self.profile()?.reach;
        let axes =
            (0..3).filter(|axis| reach.min[*axis] != 0.0 || reach.max[*axis] != 0.0 || *axis < 2);
        let language = CommonGround {
            language: self.language.clone(),
            keeps_deposition,
            axes: axes.collect(),
        };
        Ok(Self::new(&self.name, &self.input, Arc::new(language)))
    }

    /// Reads the file to its end, unless that has been done.
    pub fn notes(&self) -> Result<Notes> {
        match self.notes.get() {
            Some(notes) => Ok(notes.clone()),
            None => self.read(|_| {}).map(|(_, notes)| notes),
        }
    }

    pub fn format(&self) -> Format {
        self.language.format()
    }

    pub fn language(&self) -> &dyn Language {
        &*self.language
    }

    pub fn steps(&self) -> Result<Steps> {
        let (reader, job) = (self.language.open(&self.input)?, self.clone());
        Ok(reader.into_steps(move |reader| job.conclude(reader).map(drop)))
    }

    /// Shows every step to `observe`, and gathers the profile on the way.
    pub fn read(&self, mut observe: impl FnMut(&Step)) -> Result<(Arc<Profile>, Notes)> {
        let (mut reader, mut profile) = (self.language.open(&self.input)?, Profile::default());
        reader.observe_all(|step| {
            profile.add(step);
            observe(step);
        })?;
        let notes = self.conclude(&*reader)?;
        Ok((self.profile.get_or_init(|| profile.into()).clone(), notes))
    }

    /// Shows every step to `observe`, of a job that has been read before.
    pub fn observe(&self, observe: &mut dyn FnMut(&Step)) -> Result<()> {
        self.language.open(&self.input)?.observe_all(observe)
    }

    pub fn profile(&self) -> Result<Arc<Profile>> {
        match self.profile.get() {
            Some(profile) => Ok(profile.clone()),
            None => self.read(|_| {}).map(|(profile, _)| profile),
        }
    }

    pub fn lines_around(&self, line: u64, radius: u64) -> Result<Vec<SourceLine>> {
        self.language.lines_around(&self.input, line, radius)
    }

    pub fn settings(&self) -> Result<BTreeMap<String, String>> {
        self.language.settings(&self.input)
    }

    /// The reader's, each with the job's name, once the file has been read to its end.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let warnings = self.notes.get().into_iter().flat_map(|it| &it.warnings);
        warnings.map(|warning| format!("{}: {warning}", self.name))
    }

    /// A job with no move is refused, since two such jobs would agree about nothing.
    fn conclude(&self, reader: &dyn Reader) -> Result<Notes> {
        let notes = reader.notes();
        self.notes.get_or_init(|| notes.clone());
        match reader.has_moved() {
            true => Ok(notes),
            false => Err(Problem::new("holds no moves")
                .in_file(self.input.name())
                .help("check that the slicer finished, and that this is the file it wrote")),
        }
    }
}

pub fn steps_of(jobs: [&Job; 2]) -> Result<[Steps; 2]> {
    Ok([jobs[0].steps()?, jobs[1].steps()?])
}

/// Does the same `work` for both jobs at once.
pub fn for_both<T: Send>(work: impl Fn(usize) -> Result<T> + Sync) -> Result<[T; 2]> {
    let (before, after) = parallel::both(|| work(0), || work(1));
    Ok([before?, after?])
}
