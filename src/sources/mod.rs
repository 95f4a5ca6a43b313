//! Turns a case's sources into bytes, and keeps the list of what it pinned on the way.

mod child;
mod command;
pub mod folder;
mod inputs;
pub mod lack;
mod launch;
mod made;
pub mod meshes;
pub mod motion;
mod packages;
mod pins;
pub mod programs;
mod review;
pub mod robot;
pub mod stages;
mod watch;
mod xacro;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use self::lack::{Lack, Review};
use self::made::Share;
use self::meshes::MeshNotes;
use self::programs::Programs;
use self::stages::Stages;
use self::watch::Watch;
use self::xacro::SettingsUsed;
use crate::base::input::Input;
use crate::base::platform::cleanup::Temporary;
use crate::base::problem::{KeyPath, Problem, Result, did_you_mean};
use crate::base::text::{printable, slashed};
use crate::case::placeholder::substitute;
use crate::case::source::{Origin, Source};
use crate::snapshot::format::Format;
use crate::snapshot::goldens::MAX_OUTPUT_GIB;
use crate::snapshot::hash::Hash;

/// Values for `{name}` in a source's path or command, beside `{out}`, `{dir}` and its `inputs`.
pub type Placeholders = BTreeMap<String, String>;

/// A source's content. It lasts as long as the [`Sources`] that made it.
#[derive(Debug, Clone)]
pub struct Resolved {
    pub input: Input,
    /// For handing to a command: absolute, or relative to the project root.
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Fixture,
    Output,
    /// The output once more, from a run of its own of every stage.
    Repeat,
}

/// What it takes to run a command.
#[derive(Clone, Copy)]
pub struct Launcher<'a> {
    pub programs: &'a Programs,
    pub stages: &'a Stages,
}

/// The result of one of the case's sources.
struct Kept {
    share: Share,
    role: Role,
    /// Other cases may read it too.
    is_shared: bool,
}

/// One case's access to files and programs.
pub struct Sources<'a> {
    root: &'a Path,
    /// `None` where no command may run.
    launcher: Option<Launcher<'a>>,
    fixtures: BTreeMap<String, Hash>,
    /// Those of them that were found by a search, each with the first format to pin such a file.
    searched: BTreeMap<String, Format>,
    /// What was read and no hash pins: outputs, and fixtures that a command made.
    unpinned: Vec<Input>,
    /// Stands in for every output.
    replay: Option<Result<Input>>,
    review: Option<Review>,
    /// The argv of each command that ran, as written.
    commands: Vec<Vec<String>>,
    /// By its key and placeholders, each fixture that has been asked for.
    resolved: HashMap<(KeyPath, Placeholders), Resolved>,
    watch: Watch,
    /// Until the first command runs: files that the case names, and files or folders known as its fixtures.
    guarded: (&'a [String], Vec<String>),
    made: Vec<Kept>,
    pub warnings: BTreeSet<String>,
    pub xacro: SettingsUsed,
    pub meshes: MeshNotes,
    scratch: Option<Temporary>,
    folders_made: usize,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path, launcher: Option<Launcher<'a>>) -> Self {
        Self {
            root,
            launcher,
            watch: Watch::default(),
            guarded: Default::default(),
            made: Vec::new(),
            warnings: BTreeSet::new(),
            fixtures: BTreeMap::new(),
            searched: BTreeMap::new(),
            unpinned: Vec::new(),
            replay: None,
            review: None,
            commands: Vec::new(),
            resolved: HashMap::new(),
            xacro: SettingsUsed::default(),
            meshes: MeshNotes::default(),
            scratch: None,
            folders_made: 0,
        }
    }

    /// No command may alter one of these paths, if it turns out to be a fixture.
    pub fn guarding(self, named: &'a [String], pinned: Vec<String>) -> Self {
        Self {
            guarded: (named, pinned),
            ..self
        }
    }

    /// New sources like these, in which the output is `golden` and no program under test runs.
    pub fn replaying(&self, golden: Option<&Input>) -> Self {
        let golden = golden
            .cloned()
            .ok_or_else(|| Problem::new("the output was not kept"));
        Self {
            replay: Some(golden),
            review: self.review.as_ref().map(|_| Review::default()),
            ..Self::new(self.root, self.launcher)
        }
    }

    pub fn root(&self) -> &'a Path {
        self.root
    }

    pub fn fixtures(&self) -> &BTreeMap<String, Hash> {
        &self.fixtures
    }

    pub fn searched_since(&self, fixture: &str) -> Option<Format> {
        self.searched.get(fixture).copied()
    }

    pub fn unpinned(&self) -> &[Input] {
        &self.unpinned
    }

    pub fn commands(&self) -> &[Vec<String>] {
        &self.commands
    }

    /// A fixture: a file is pinned by hash, a command by its `inputs` and run once. `extension` names `{out}`.
    pub fn fixture<O>(
        &mut self,
        source: &Source<O>,
        extension: &str,
        with: &Placeholders,
    ) -> Result<Resolved> {
        let request = (source.key.clone(), with.clone());
        if let Some(known) = self.resolved.get(&request) {
            return Ok(known.clone());
        }
        let resolved = self.resolve(source, Role::Fixture, extension, with)?;
        self.resolved.insert(request, resolved.clone());
        Ok(resolved)
    }

    /// The output under test, which is not pinned.
    pub fn output<O>(
        &mut self,
        source: &Source<O>,
        extension: &str,
        with: &Placeholders,
    ) -> Result<Resolved> {
        self.resolve(source, Role::Output, extension, with)
    }

    /// For `repeatable`: its command and all of its stages run afresh.
    pub fn output_again<O>(
        &mut self,
        source: &Source<O>,
        extension: &str,
        with: &Placeholders,
    ) -> Result<Input> {
        Ok(self.resolve(source, Role::Repeat, extension, with)?.input)
    }

    fn resolve<O>(
        &mut self,
        source: &Source<O>,
        role: Role,
        extension: &str,
        with: &Placeholders,
    ) -> Result<Resolved> {
        let replay = self.replay.clone().filter(|_| role != Role::Fixture);
        match &replay {
            Some(Ok(_)) => {}
            Some(Err(_)) => self.refuse(Lack::Output),
            None if source.is_command() => self.refuse(Lack::Command(source.key.clone())),
            None => {}
        }
        let resolved = match (&source.origin, role, replay) {
            (origin, _, Some(golden)) => self.stand_in(golden?, origin, with),
            (Origin::File(path), Role::Fixture, _) => fill(path, with).and_then(|it| self.pin(it)),
            (Origin::File(path), ..) => fill(path, with).and_then(|it| self.open(it)),
            (Origin::Command(command), ..) => self.run(command, role, extension, with),
        };
        let resolved = resolved.map_err(|problem| problem.at_key(&source.key))?;
        if role != Role::Fixture || source.is_command() {
            self.unpinned.push(resolved.input.clone());
        }
        Ok(resolved)
    }

    /// A command is not run, but what it would have read is pinned all the same. A review has the
    /// snapshot's own list, and may lack a placeholder.
    fn stand_in(&mut self, input: Input, origin: &Origin, with: &Placeholders) -> Result<Resolved> {
        if let (Origin::Command(command), None) = (origin, &self.review) {
            self.pin_inputs(command, with)?;
        }
        let path = String::new();
        Ok(Resolved { input, path })
    }

    /// Writes a file for a command to read, such as `{targets}`, and gives its path.
    pub fn scratch_file(&mut self, name: &str, bytes: &[u8]) -> Result<String> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(Temporary::folder().map_err(no_scratch)?),
        };
        self.folders_made += 1;
        let folder = scratch.path().join(self.folders_made.to_string());
        fs::create_dir(&folder).map_err(no_scratch)?;
        let path = folder.join(name);
        fs::write(&path, bytes).map_err(no_scratch)?;
        Ok(path.to_string_lossy().into_owned())
    }

    /// The same on every machine, for a path in the project.
    fn name_of(&self, path: &Path) -> String {
        let relative = path.strip_prefix(self.root).unwrap_or(path).components();
        let path: PathBuf = relative
            .filter(|part| *part != std::path::Component::CurDir)
            .collect();
        let name = printable(&slashed(&path));
        if name.is_empty() {
            ".".to_owned()
        } else {
            name
        }
    }

    /// Not pinned.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Resolved> {
        let (name, full) = (self.name_of(path.as_ref()), self.root.join(&path));
        match fs::metadata(&full) {
            Ok(data) if data.len() > MAX_OUTPUT_GIB << 30 => Err(Problem::new(format!(
                "`{name}` is larger than {MAX_OUTPUT_GIB} GiB, the limit for a file"
            ))),
            Ok(data) if data.is_file() => Ok(Resolved {
                input: file_input(&name, full),
                path: path.as_ref().to_string_lossy().into_owned(),
            }),
            Ok(_) => Err(Problem::new(format!("`{name}` is not a file"))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(not_found(
                &name,
                &full,
                "paths start at the project root, the folder that holds cases/",
            )),
            Err(error) => Err(Problem::new(format!("`{name}` cannot be read: {error}"))),
        }
    }
}

pub fn file_input(name: &str, path: PathBuf) -> Input {
    placed(lone_file(name, path.clone()), &path)
}

fn lone_file(name: &str, path: PathBuf) -> Input {
    Input::new(name, move || Ok(Box::new(File::open(&path)?)))
}

/// As if it were at `path`, so that a program finds the files that it calls.
fn placed(input: Input, path: &Path) -> Input {
    let name = |path: &Path| printable(&path.file_name().unwrap_or_default().to_string_lossy());
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    input.in_folder(&name(path), move || {
        let paths = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        let files = paths.filter(|it| it.is_file());
        files.map(|it| lone_file(&name(&it), it)).collect()
    })
}

/// `hint` is for a file that has no sibling of a like name.
fn not_found(name: &str, path: &Path, hint: &str) -> Problem {
    let siblings = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    let siblings = siblings.into_iter().flatten().flatten().take(1000);
    let siblings = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let help = match did_you_mean(&file_name, &siblings.collect::<Vec<_>>()) {
        _ if path.is_symlink() => "it is a link that leads nowhere".to_owned(),
        _ if name.contains('\\') => "write paths with `/`, on Windows too".to_owned(),
        Some(nearest) => nearest,
        None => hint.to_owned(),
    };
    Problem::new(format!("there is no file `{name}`")).help(help)
}

pub fn no_scratch(error: io::Error) -> Problem {
    Problem::new(format!("cannot write a temporary file: {error}"))
        .help("free some space, or point TMPDIR (TMP on Windows) at a writable folder")
}

/// An unknown `{name}` is a mistake, except in text with spaces, which may be a script; there only
/// one that is a slip of one letter is.
fn fill(text: &str, with: &Placeholders) -> Result<String> {
    let is_slip = |name: &str| {
        with.keys()
            .any(|known| known.len() > 2 && strsim::damerau_levenshtein(name, known) == 1)
    };
    substitute(text, |name| match with.get(name) {
        None if !text.contains(char::is_whitespace) || is_slip(name) => {
            let known = with.keys().map(|name| format!("{{{name}}}"));
            Err(Problem::unknown(
                "placeholder",
                &format!("{{{name}}}"),
                known,
            ))
        }
        value => Ok(value.cloned()),
    })
}
