//! A throw-away project, and the goldpath binary run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const GOLDPATH: &str = env!("CARGO_BIN_EXE_goldpath");

pub struct Project {
    folder: tempfile::TempDir,
}

/// A path in this repository.
pub fn bundled(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Project {
    /// Its path has a space and a letter beyond ASCII, as users' paths do.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("gold päth ")
            .tempdir()
            .unwrap();
        Self { folder }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
        self
    }

    pub fn copy(&self, from: impl AsRef<Path>, file: &str) -> &Self {
        self.write(file, fs::read(from).unwrap())
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// A file as if it had been printed, to hold against a transcript.
    pub fn file(&self, file: &str) -> Ran {
        Ran {
            code: Some(0),
            stdout: self.read(file),
            stderr: String::new(),
        }
    }

    pub fn has(&self, file: &str) -> bool {
        self.path(file).exists()
    }

    /// Replaces every `old`, which must be there.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = self.read(file);
        assert!(text.contains(old), "no `{old}` in {file}:\n{text}");
        self.write(file, text.replace(old, new))
    }

    /// `program`, set to run here as it would on a developer's machine.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).stdin(Stdio::null());
        for variable in [
            "CI",
            "GITHUB_ACTIONS",
            "NO_COLOR",
            "CLICOLOR_FORCE",
            "NEXTEST",
        ] {
            command.env_remove(variable);
        }
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("INSTA_")) {
            command.env_remove(name);
        }
        command
    }

    pub fn goldpath(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(GOLDPATH).args(args))
    }

    /// `goldpath run --format json` on a project with one case: that case's object.
    #[track_caller]
    pub fn run_case(&self) -> Value {
        let ran = self.goldpath(&["run", "--format", "json"]);
        let cases = ran.json()["cases"].take();
        assert_eq!(cases.as_array().map(Vec::len), Some(1), "{ran}");
        cases[0].clone()
    }

    /// Asserts the status of the only case, and gives its object.
    #[track_caller]
    pub fn expect(&self, status: &str) -> Value {
        let case = self.run_case();
        assert_eq!(case["status"], status, "{case:#}");
        case
    }

    /// Runs, accepts all, and sees that everything then passes.
    #[track_caller]
    pub fn approve(&self) -> &Self {
        self.goldpath(&["run"]).exits(1);
        self.goldpath(&["accept", "--all"]).exits(0);
        self.goldpath(&["run"]).exits(0);
        self
    }
}

/// The check called `name` in a case's JSON.
#[track_caller]
pub fn check<'a>(case: &'a Value, name: &str) -> &'a Value {
    let mut checks = case["checks"].as_array().unwrap().iter();
    checks
        .find(|check| check["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {case:#}"))
}

#[track_caller]
pub fn assert_value(case: &Value, name: &str, expected: f64, within: f64) {
    let value = check(case, name)["value"].as_f64().unwrap();
    assert!(
        (value - expected).abs() <= within,
        "{value} for {expected} in {case:#}"
    );
}

#[track_caller]
pub fn assert_says(text: &Value, what: &str) {
    assert!(text.to_string().contains(what), "no `{what}` in {text:#}");
}

/// Whether a case's JSON lists `what` as not verified.
pub fn leaves_open(case: &Value, what: &str) -> bool {
    let mut open = case["not_verified"].as_array().unwrap().iter();
    open.any(|line| line.as_str().unwrap().contains(what))
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// On either stream. For one fact, such as a number or the cause in a table of faults, and for
    /// output with another program's words or the noise of rounding. Else see `matches_transcript`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {:?}\n{}{}", self.code, self.stdout, self.stderr)
    }
}
