//! A `snapshots/` folder: `NAME.snap` approved, `NAME.snap.new` pending, both in insta's format.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::atomic::{self, unwritable};
use super::body::{Body, damaged};
use super::goldens::{self, Goldens};
use crate::base::problem::{Problem, Result};
use crate::base::text::{printable, slashed};

pub const FOLDER: &str = "snapshots";
const MAX_SNAPSHOT_MIB: u64 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Approved,
    Pending,
}

impl State {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Approved => ".snap",
            Self::Pending => ".snap.new",
        }
    }
}

/// What stands above a pending snapshot. Anyone can edit it, so it may warn but never reassure.
pub struct Header<'a> {
    /// The case's file.
    pub source: &'a str,
    /// Tells `cargo insta review` what changed.
    pub description: &'a str,
    pub caveats: Caveats,
}

/// What a run knew and a review may not find out. Anyone can edit these, so they may add a warning,
/// and their absence shows nothing.
#[derive(Default)]
pub struct Caveats {
    /// The output is not the golden, and only within the tolerance of it.
    pub keeps_golden: bool,
    pub not_verified: Vec<String>,
    /// What differs from the approved golden and does not count.
    pub passed_over: Vec<String>,
}

const KEEPS_GOLDEN: (&str, &str) = ("golden", "kept");
const NOT_VERIFIED: &str = "not_verified";
const PASSED_OVER: &str = "passed_over";

/// Names come from paths below `cases/` or this folder, never from inside a file, so no name leads
/// out of it.
pub struct Store {
    folder: PathBuf,
    /// The folder as messages name it.
    shown: String,
    pub goldens: Goldens,
}

impl Store {
    pub fn of_project(root: &Path) -> Self {
        Self::new(root.join(FOLDER), FOLDER)
    }

    pub fn new(folder: PathBuf, shown: &str) -> Self {
        let name = goldens::FOLDER;
        Self {
            goldens: Goldens::new(folder.join(name), format!("{shown}/{name}")),
            folder,
            shown: shown.to_owned(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, name: &str, state: State) -> PathBuf {
        self.folder.join(format!("{name}{}", state.suffix()))
    }

    pub fn shown(&self, name: &str, state: State) -> String {
        format!("{}/{name}{}", self.shown, state.suffix())
    }

    /// A folder that cannot be listed would hide snapshots from the gate, and the goldens that they
    /// use from `prune`.
    pub fn demand_listable(&self) -> Result<()> {
        let entries = WalkDir::new(&self.folder).follow_links(true).into_iter();
        let hides = |error: &walkdir::Error| error.path().is_none_or(Path::is_dir);
        match entries.filter_map(Result::err).find(hides) {
            Some(error) => Err(Problem::new(format!("cannot list the snapshots: {error}"))),
            None => Ok(()),
        }
    }

    /// The names that have a snapshot in `state`, in order.
    pub fn names(&self, state: State) -> Vec<String> {
        self.names_ending_in(state.suffix())
    }

    pub fn names_ending_in(&self, suffix: &str) -> Vec<String> {
        let name = |entry: walkdir::DirEntry| {
            let path = slashed(entry.path().strip_prefix(&self.folder).ok()?);
            Some(path.strip_suffix(suffix)?.to_owned())
        };
        let entries = WalkDir::new(&self.folder)
            .follow_links(true)
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let mut names: Vec<_> = files.filter_map(name).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str, state: State) -> Result<Option<Body>> {
        read_file(&self.path(name, state))
            .map_err(|problem| problem.in_file(self.shown(name, state)))
    }

    pub fn write_pending(&self, name: &str, header: &Header, body: &Body) -> Result<()> {
        let joined = |text: &str| Vec::from_iter(text.lines().map(printable)).join("\n");
        let (description, caveats) = (joined(header.description), &header.caveats);
        let lists = [
            (NOT_VERIFIED, &caveats.not_verified),
            (PASSED_OVER, &caveats.passed_over),
        ];
        let lists = lists.map(|(key, lines)| (key, joined(&lines.join("\n"))));
        let mut fields = vec![("source", header.source), ("description", &description)];
        fields.extend(caveats.keeps_golden.then_some(KEEPS_GOLDEN));
        let lists = lists.iter().filter(|(_, text)| !text.is_empty());
        fields.extend(lists.map(|(key, text)| (*key, text.as_str())));
        self.write(name, State::Pending, &fields, body)
    }

    pub fn caveats(&self, name: &str, state: State) -> Caveats {
        let text = std::fs::read_to_string(self.path(name, state)).unwrap_or_default();
        let value = |key: &str| {
            let mut header = text.lines().skip(1).take_while(|line| *line != "---");
            let value = header.find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
            value
                .and_then(|it| serde_json::from_str::<String>(it).ok())
                .unwrap_or_default()
        };
        let list = |key| value(key).lines().map(str::to_owned).collect();
        Caveats {
            keeps_golden: value(KEEPS_GOLDEN.0) == KEEPS_GOLDEN.1,
            not_verified: list(NOT_VERIFIED),
            passed_over: list(PASSED_OVER),
        }
    }

    /// The only write of an approved snapshot. It writes the `body` that the reviewer saw, whatever
    /// the pending file has become since.
    pub fn approve(&self, name: &str, source: &str, body: &Body) -> Result<()> {
        self.write(name, State::Approved, &[("source", source)], body)
    }

    pub fn remove(&self, name: &str, state: State) -> Result<()> {
        atomic::remove(&self.path(name, state))
            .map_err(|error| unwritable(&self.shown(name, state), &error))
    }

    fn write(&self, name: &str, state: State, header: &[(&str, &str)], body: &Body) -> Result<()> {
        let text = format!(
            "---\n{}---\n{body}\n",
            header.iter().map(field).collect::<String>()
        );
        atomic::write(&self.path(name, state), text.as_bytes())
            .map_err(|error| unwritable(&self.shown(name, state), &error))
    }
}

/// A JSON string is a YAML string.
fn field((key, text): &(&str, &str)) -> String {
    format!("{key}: {}\n", serde_json::Value::from(*text))
}

/// The body of a snapshot that is in no file, such as one in a commit.
pub fn body_of(text: &str) -> Result<Body> {
    let parts = text.split_once("\n---\n");
    let (_, body) = parts.ok_or_else(|| damaged("it has no insta header"))?;
    Body::parse(body.trim())
}

/// insta reads the file, so that goldpath judges the text that `cargo insta review` shows.
fn read_file(path: &Path) -> Result<Option<Body>> {
    let limit = MAX_SNAPSHOT_MIB << 20;
    let mut bytes = Vec::with_capacity(8 << 10);
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => {
            return Err(Problem::new(format!(
                "the snapshot cannot be read: {error}"
            )));
        }
        Ok(size) if size as u64 > limit => {
            return Err(damaged(&format!(
                "it is past the limit of {MAX_SNAPSHOT_MIB} MiB"
            )));
        }
        Ok(_) => check_header(&String::from_utf8_lossy(&bytes))?,
    }
    let snapshot = insta::Snapshot::from_file(path).map_err(|error| damaged(&error.to_string()))?;
    let text = snapshot
        .as_text()
        .ok_or_else(|| damaged("it is not text"))?;
    Body::parse(&text.to_string()).map(Some)
}

/// Refuses what insta would take for an empty snapshot, and headers that neither tool writes.
fn check_header(text: &str) -> Result<()> {
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    if let Some(index) = text.lines().position(is_marker) {
        return Err(Problem::new("the snapshot holds a merge conflict")
            .help("take either side whole (`git checkout --ours FILE`), then run and review again")
            .on_line(index as u64 + 1));
    }
    if text.starts_with('\u{feff}') {
        return Err(damaged("an editor put a byte order mark at its start"));
    }
    let mut lines = text.lines().map(str::trim_end);
    if lines.next() != Some("---") {
        return Err(damaged("it has no insta header"));
    }
    // Plain `key: text` lines only: insta's YAML reader has no limit on aliases or nesting.
    let is_plain = |line: &str| {
        let (key, value) = line.split_once(": ").unwrap_or_default();
        let is_key = !key.is_empty() && key.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        let is_string = value.starts_with('"') && serde_json::from_str::<String>(value).is_ok();
        is_key
            && (is_string
                || !value
                    .trim_start()
                    .starts_with(['[', '{', '&', '*', '!', '\t']))
    };
    match lines.take_while(|line| *line != "---").all(is_plain) {
        true => Ok(()),
        false => Err(damaged(
            "its header is not one that goldpath or insta writes",
        )),
    }
}
