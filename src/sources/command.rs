//! A command source: fills in its placeholders, runs it, and finds its result.

use std::fs;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use super::child::{self, Failure};
use super::launch::{COPIES, Launch, content_of, placeholders};
use super::made::{Made, RUN};
use super::programs::Programs;
use super::{Placeholders, Sources, fill, no_scratch};
use crate::base::platform;
use crate::base::platform::cleanup::Temporary;
use crate::base::platform::cores::Pinned;
use crate::base::problem::{Problem, Result};
use crate::base::text::{shell_words, slashed};
use crate::case::placeholder::mentions;
use crate::case::source::Command;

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

impl Sources<'_> {
    pub(super) fn launch(&self, launch: &Launch, programs: &Programs) -> Result<Made> {
        let (command, temporary) = (launch.command, Temporary::folder().map_err(no_scratch)?);
        let folder = temporary.path().join(RUN);
        let dir = folder.join("dir");
        fs::create_dir_all(&dir).map_err(no_scratch)?;
        let out = dir.join(format!("out.{}", launch.extension));
        let copies = self.copies_to_rewrite(launch, &dir)?;
        let with = placeholders(launch, &copies, [&folder, &dir, &out])?;
        let rewritten = command
            .in_place
            .as_ref()
            .and_then(|it| copies.get(it))
            .cloned();
        let contents = || Vec::from_iter(copies.values().map(|it| content_of(it)));
        let before_rewriting = contents();
        let argv = command.argv.iter().map(|word| fill(word, &with));
        let argv = argv.collect::<Result<Vec<_>>>()?;
        let mut process = self.process(command, &argv, &with, &dir, programs)?;
        let pattern = command
            .output
            .as_ref()
            .map(|output| self.pattern(output, &with))
            .transpose()?;
        let _alone = (command.has_common_output())
            .then(|| SHARED_OUTPUT.lock().unwrap_or_else(PoisonError::into_inner));
        let before = pattern
            .as_deref()
            .map(earlier_matches)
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
        // The result may be one of them, or a link to one.
        if !result.is_symlink() && !result.starts_with(folder.join(COPIES)) {
            let _ = fs::remove_dir_all(folder.join(COPIES));
        }
        Ok(Made {
            is_untouched: !copies.is_empty() && before_rewriting == contents(),
            folder: temporary,
            result,
            written_at,
        })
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

fn earlier_matches(pattern: &str) -> Result<Vec<Stamped>> {
    for found in matches(pattern)? {
        platform::mark_as_old(&found.path);
    }
    matches(pattern)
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
