//! A command source: fills in its placeholders, runs it, and finds its result.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use super::child::{self, Failure};
use super::made::{Made, copy_file_into};
use super::programs::Programs;
use super::{Placeholders, Sources, fill, lone_file, no_scratch};
use crate::base::platform;
use crate::base::platform::cleanup::Temporary;
use crate::base::platform::cores::Pinned;
use crate::base::problem::{Problem, Result};
use crate::base::text::{shell_words, slashed};
use crate::case::placeholder::mentions;
use crate::case::source::Command;
use crate::snapshot::hash::Hash;

/// Each variable, and its folder under the new home.
const HOME_VARIABLES: [(&str, &str); 9] = [
    ("HOME", ""),
    ("USERPROFILE", ""),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_RUNTIME_DIR", ".run"),
    ("APPDATA", ".config"),
    ("LOCALAPPDATA", ".cache"),
];

/// Held by a command whose `output` is outside its own folder, where another could write over it.
static SHARED_OUTPUT: Mutex<()> = Mutex::new(());

/// Longer than a tick of the clock that stamps files.
const CLOCK_TICK: Duration = Duration::from_millis(20);

const MAX_NAMED_FILES: usize = 5;

/// Where a command finds its copies of what stages made.
const COPIES: &str = "inputs";

/// A command whose stages have run.
pub(super) struct Launch<'a> {
    pub command: &'a Command,
    pub extension: &'a str,
    /// By placeholder.
    pub given: BTreeMap<String, Given>,
}

pub(super) enum Given {
    Text(String),
    /// Each command gets a copy, so that none can alter it for the others.
    Shared(Arc<Made>),
}

impl Given {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Shared(made) => made.result.to_string_lossy().into_owned(),
        }
    }
}

impl Sources<'_> {
    pub(super) fn launch(&self, launch: &Launch, programs: &Programs) -> Result<Made> {
        let (command, temporary) = (launch.command, Temporary::folder().map_err(no_scratch)?);
        // An `output` case knows a temporary path by such a numbered folder.
        let folder = temporary.path().join("1");
        let dir = folder.join("dir");
        fs::create_dir_all(&dir).map_err(no_scratch)?;
        let out = dir.join(format!("out.{}", launch.extension));
        let rewritten = self.copy_to_rewrite(launch, &dir)?;
        let with = placeholders(launch, rewritten.as_deref(), [&folder, &dir, &out])?;
        let exact_hash = |path: &PathBuf| {
            Hash::of(&lone_file("", path.clone()))
                .ok()
                .zip(fs::metadata(path).ok().map(|it| it.len()))
        };
        let before_rewriting = rewritten.as_ref().and_then(exact_hash);
        let argv = command.argv.iter().map(|word| fill(word, &with));
        let argv = argv.collect::<Result<Vec<_>>>()?;
        let mut process = self.process(command, &argv, &with, &dir, programs)?;
        let pattern = command
            .output
            .as_ref()
            .map(|output| self.pattern(output, &with))
            .transpose()?;
        let is_shared = command
            .output
            .as_ref()
            .is_some_and(|output| !mentions(output, "dir"));
        let _alone =
            is_shared.then(|| SHARED_OUTPUT.lock().unwrap_or_else(PoisonError::into_inner));
        let before = pattern
            .as_deref()
            .map(matches)
            .transpose()?
            .unwrap_or_default();
        if !before.is_empty() {
            std::thread::sleep(CLOCK_TICK);
        }

        let failure = |what: &str| explain(&argv, what, &folder);
        let _pinned = (command.cores.map(Pinned::to).transpose())
            .map_err(|error| failure(&format!("could not be held to its `cores`: {error}")))?;
        let ended = child::run(&mut process, &folder, command.timeout);
        if let Some(which) = self.altered_fixtures() {
            return Err(failure(&format!("altered {which}, or something else did while it ran")).help(
                "restore that from version control; a program that rewrites an input gets a copy with `in_place: NAME`",
            ));
        }
        ended.map_err(|cause| {
            let problem = failure(&cause.to_string());
            match cause {
                Failure::TimedOut(_) => problem.help("if it needs longer, raise `timeout`"),
                _ => problem,
            }
        })?;

        let (result, written_at, place) = match (rewritten, pattern.zip(command.output.as_ref())) {
            (Some(copy), _) => (copy.clone(), copy, "to the file of `in_place`"),
            (None, Some((pattern, written))) => {
                let found = the_new_match(&pattern, &before).map_err(|found| {
                    failure(&format!("exited with 0, but `{written}` matches {found}"))
                        .help("`output` must match one file, which this run wrote")
                })?;
                (keep(found.clone(), &folder)?, found, "to its `output`")
            }
            _ if command.names("out") => (out.clone(), out, "to {out}"),
            _ => (folder.join(child::STDOUT), out, "to standard output"),
        };
        if !fs::metadata(&result).is_ok_and(|data| data.is_file() && data.len() > 0) {
            return Err(failure(&format!("exited with 0, but wrote no output {place}")).help(
                "the result is the file at \"{out}\", the file that `output` matches, the input that `in_place` names, or else standard output",
            ));
        }
        // A result that is a link may lead to one of them.
        if !result.is_symlink() {
            let _ = fs::remove_dir_all(folder.join(COPIES));
        }
        Ok(Made {
            is_untouched: before_rewriting.is_some_and(|it| Some(it) == exact_hash(&result)),
            folder: temporary,
            result,
            written_at,
        })
    }

    /// The command's other inputs from the same folder are put beside it, as a KRL `.dat` must be.
    fn copy_to_rewrite(
        &self,
        Launch { command, given, .. }: &Launch,
        dir: &Path,
    ) -> Result<Option<PathBuf>> {
        let Some(name) = &command.in_place else {
            return Ok(None);
        };
        let unknown = || Problem::unknown("input", name, given.keys()).context("`in_place`");
        let input = given.get(name).ok_or_else(unknown)?;
        if !command.names(name) {
            return Err(Problem::new(format!(
                "the command is not told where `{name}` is, so it cannot rewrite it"
            ))
            .help(format!("add \"{{{name}}}\" to `run`")));
        }
        let file = match input {
            Given::Shared(made) => return made.copy_into(dir).map(Some).map_err(no_scratch),
            Given::Text(path) => {
                self.open(path).map_err(|it| it.context("`in_place`"))?;
                self.root.join(path)
            }
        };
        for other in command
            .inputs
            .keys()
            .map(|it| self.root.join(given[it].text()))
        {
            if other != file && other.parent() == file.parent() && other.is_file() {
                copy_file_into(&other, dir).map_err(no_scratch)?;
            }
        }
        copy_file_into(&file, dir).map(Some).map_err(no_scratch)
    }

    fn process(
        &self,
        command: &Command,
        argv: &[String],
        with: &Placeholders,
        dir: &Path,
        programs: &Programs,
    ) -> Result<process::Command> {
        let search_path = command.env.get("PATH").map(String::as_str);
        let program = programs.find(&argv[0], self.root, search_path);
        let mut process = process::Command::new(program.ok_or_else(|| self.no_program(&argv[0]))?);
        process.args(&argv[1..]).current_dir(self.root);
        if command.isolate_home {
            for (variable, subfolder) in HOME_VARIABLES {
                let path: PathBuf = dir.join(subfolder).components().collect();
                fs::create_dir_all(&path).map_err(no_scratch)?;
                process.env(variable, path);
            }
        }
        for (name, value) in &command.env {
            process.env(name, fill(value, with)?);
        }
        Ok(process)
    }

    fn pattern(&self, output: &str, with: &Placeholders) -> Result<String> {
        let literal = |text: &str| glob::Pattern::escape(&slashed(text.as_ref()));
        let escaped = with
            .iter()
            .map(|(name, value)| (name.clone(), literal(value)));
        let pattern = fill(output, &escaped.collect())?;
        Ok(
            match mentions(output, "dir") || Path::new(&pattern).is_absolute() {
                true => pattern,
                false => format!("{}/{pattern}", literal(&self.root.to_string_lossy())),
            },
        )
    }

    fn no_program(&self, name: &str) -> Problem {
        if self.root.join(name).is_file() {
            return Problem::new(format!("`{name}` cannot be run as a program")).help(format!(
                "name its interpreter, as in `[python3, {name}]`, or make it executable and write `./{name}`"
            ));
        }
        Problem::new(format!("the program `{name}` was not found")).help(match name.contains(' ') {
            true => "there is no shell: make each argument an item of the list".to_owned(),
            false => format!("install it, pass `--program {name}=PATH`, or add `requires: [{name}]` to skip the case"),
        })
    }
}

fn placeholders(
    launch: &Launch,
    rewritten: Option<&Path>,
    [folder, dir, out]: [&Path; 3],
) -> Result<Placeholders> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut all =
        Placeholders::from([("dir".to_owned(), text(dir)), ("out".to_owned(), text(out))]);
    for (name, given) in &launch.given {
        let value = match (given, rewritten) {
            (_, Some(copy)) if launch.command.in_place.as_ref() == Some(name) => text(copy),
            (Given::Shared(made), _) => {
                let own = folder.join(COPIES).join(all.len().to_string());
                text(&made.copy_into(&own).map_err(no_scratch)?)
            }
            (Given::Text(value), _) => value.clone(),
        };
        all.insert(name.clone(), value);
    }
    Ok(all)
}

#[derive(PartialEq)]
struct Stamped {
    path: PathBuf,
    changed: Option<SystemTime>,
}

fn matches(pattern: &str) -> Result<Vec<Stamped>> {
    let paths = glob::glob(pattern)
        .map_err(|error| Problem::new(format!("`output` is not a pattern: {}", error.msg)))?;
    let stamped = |path: PathBuf| {
        let data = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let changed = platform::last_change(&data);
        Some(Stamped { path, changed })
    };
    Ok(paths.flatten().filter_map(stamped).collect())
}

/// A file left by an earlier run must not pass for this one's result.
fn the_new_match(pattern: &str, before: &[Stamped]) -> Result<PathBuf, String> {
    let name = |found: &Stamped| {
        found
            .path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    };
    match matches(pattern).unwrap_or_default().as_slice() {
        [] => Err("no file".to_owned()),
        [found] if before.contains(found) => {
            Err(format!("only {}, which it did not write", name(found)))
        }
        [found] => Ok(found.path.clone()),
        several => {
            let names: Vec<_> = several.iter().take(MAX_NAMED_FILES).map(name).collect();
            Err(format!("{} files: {}", several.len(), names.join(", ")))
        }
    }
}

/// A result outside the command's own folder is copied, as the next run would write over it.
fn keep(result: PathBuf, folder: &Path) -> Result<PathBuf> {
    if result.starts_with(folder) {
        return Ok(result);
    }
    let copy = folder
        .join("result")
        .with_extension(result.extension().unwrap_or_default());
    fs::copy(result, &copy).map_err(no_scratch)?;
    Ok(copy)
}

fn explain(argv: &[String], what: &str, folder: &Path) -> Problem {
    let problem = Problem::new(format!("`{}` {what}", argv[0]));
    let problem = problem.note(format!("command: {}", shell_words(argv)));
    let streams = [
        (child::STDERR, "standard error"),
        (child::STDOUT, "standard output"),
    ];
    let mut tails = streams
        .iter()
        .map(|(file, title)| (title, child::tail(&folder.join(file))));
    let Some((title, lines)) = tails.find(|(_, lines)| !lines.is_empty()) else {
        return problem;
    };
    let problem = problem.note(format!("the end of its {title}:"));
    lines
        .iter()
        .fold(problem, |problem, line| problem.note(format!("  {line}")))
}
