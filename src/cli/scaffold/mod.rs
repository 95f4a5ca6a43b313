//! `goldpath init` and `goldpath new`. Neither overwrites anything.

mod workflow;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use self::workflow::Host;
use super::common::{Exit, RootArg, print};
use crate::base::problem::{Problem, Result};
use crate::base::text::{printable, shell_words};
use crate::case::KindKeys;
use crate::kinds::{self, Kinds};
use crate::runner::project::{CASES, Project};
use crate::snapshot::atomic::unwritable;

const EXAMPLE: [(&str, &str); 4] = [
    (
        "cases/example/wall.yaml",
        include_str!("templates/wall.yaml"),
    ),
    ("cases/example/arm.yaml", include_str!("templates/arm.yaml")),
    (
        "fixtures/example/wall.gcode",
        include_str!("templates/wall.gcode"),
    ),
    (
        "fixtures/example/box.stl",
        include_str!("templates/box.stl"),
    ),
];
const GIT_LINES: [(&str, &[&str]); 2] = [
    (".gitignore", &["*.snap.new", ".goldpath-*.tmp"]),
    (
        ".gitattributes",
        &["*.snap text eol=lf", "snapshots/goldens/** -text -diff"],
    ),
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldpath init\n  goldpath init --workflow --source https://example.com/goldpath.git\n  goldpath init --workflow gitlab --cargo-insta"
)]
pub struct InitArgs {
    /// Where the project goes [default: this folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    root: Option<PathBuf>,
    /// Also write a CI job that runs the gate, for `github` (the default) or `gitlab`
    #[arg(long, visible_alias = "ci", value_name = "HOST", num_args = 0..=1, default_missing_value = "github")]
    workflow: Option<PathBuf>,
    /// Where that job gets goldpath: a git URL, with `#TAG` or `#COMMIT` unless it is this release, or a wheel
    #[arg(long, value_name = "URL", requires = "workflow", value_parser = workflow::pinned)]
    source: Option<String>,
    /// Also write the stub Cargo.toml that `cargo insta review` needs
    #[arg(long)]
    cargo_insta: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath new slice walls/box\n  goldpath new ik torch")]
pub struct NewArgs {
    #[arg(value_parser = PossibleValuesParser::new(Kinds::NAMES))]
    kind: String,
    /// Its path below cases/, less the extension
    name: String,
    #[command(flatten)]
    root: RootArg,
}

impl InitArgs {
    /// A word after `--workflow` that names no host is the folder.
    fn host_and_folder(&self) -> Result<(Option<Host>, Option<PathBuf>)> {
        let folder = self.folder.clone().or(self.root.clone());
        let Some(word) = &self.workflow else {
            return Ok((None, folder));
        };
        match (Host::named(word), folder) {
            (Some(host), folder) => Ok((Some(host), folder)),
            (None, None) => Ok((Some(Host::GitHub), Some(word.clone()))),
            (None, Some(_)) => Err(Problem::unknown(
                "host",
                &word.to_string_lossy(),
                ["github", "gitlab"],
            )),
        }
    }
}

pub fn init(args: InitArgs) -> Result<Exit> {
    let (host, folder) = args.host_and_folder()?;
    let root = folder.as_deref().unwrap_or(Path::new("."));
    fs::create_dir_all(root).map_err(|error| unwritable(&root.to_string_lossy(), &error))?;
    let workflow = host
        .map(|host| host.workflow(root, args.source.as_deref()))
        .transpose()?;
    let has_cases = Project::open(Some(root)).is_ok_and(|project| !project.entries.is_empty());
    for (file, text) in EXAMPLE.into_iter().filter(|_| !has_cases) {
        offer(root, file, text)?;
    }
    let steps = match workflow {
        Some(workflow) if offer(root, &workflow.file, &workflow.text)? => workflow.steps,
        _ => Vec::new(),
    };
    if args.cargo_insta {
        offer(root, "Cargo.toml", include_str!("templates/manifest.toml"))?;
    }
    for (file, lines) in GIT_LINES {
        if append_missing(&root.join(file), lines).map_err(|error| unwritable(file, &error))? {
            print(&format!("added lines to {file}\n"))?;
        }
    }
    for step in steps {
        print(&format!("{step}\n"))?;
    }
    let enter = |folder: PathBuf| {
        format!(
            "`{}`, ",
            printable(&shell_words(["cd", &folder.to_string_lossy()]))
        )
    };
    print(&format!(
        "Next: {}`goldpath run`, then `goldpath review`.\n",
        folder.map(enter).unwrap_or_default()
    ))?;
    Ok(Exit::Success)
}

pub fn new(args: &NewArgs) -> Result<Exit> {
    let project = args.root.open()?;
    let name = case_name(&args.name)?;
    let text = kinds::template(&args.kind)?;
    let file = format!("{CASES}/{name}.yaml");
    if project.entry(&name).is_some() || !create(&project.root, &file, text)? {
        return Err(
            Problem::new(format!("there is a case `{name}` already")).help("choose another name")
        );
    }
    let run = shell_words(["goldpath", "run", &name]);
    print(&format!(
        "wrote {file}\nNext: put your own files and commands in it, then `{run}`.\n"
    ))?;
    Ok(Exit::Success)
}

/// A name that stays below `cases/`, and is a file name on every system.
fn case_name(given: &str) -> Result<String> {
    let name = given.replace('\\', "/");
    let name = name.strip_prefix("cases/").unwrap_or(&name);
    let name = name
        .strip_suffix(".yaml")
        .or(name.strip_suffix(".yml"))
        .unwrap_or(name);
    let is_fit = |part: &str| {
        !part.is_empty()
            && !part.starts_with(['.', '-'])
            && printable(part) == part
            && !part.contains(['<', '>', ':', '"', '|', '?', '*'])
    };
    match name.split('/').all(is_fit) {
        true => Ok(name.to_owned()),
        false => Err(
            Problem::new(format!("`{given}` cannot be the name of a case"))
                .help("use a path below cases/, such as `walls/box`"),
        ),
    }
}

/// [`create`], and says what came of it.
fn offer(root: &Path, file: &str, text: &str) -> Result<bool> {
    let is_written = create(root, file, text)?;
    let done = if is_written { "wrote" } else { "kept " };
    print(&format!("{done} {file}\n")).map(|()| is_written)
}

/// Whether the file was written; one that exists is left alone.
fn create(root: &Path, file: &str, text: &str) -> Result<bool> {
    let path = root.join(file);
    let failed = |error| unwritable(file, &error);
    fs::create_dir_all(path.parent().unwrap_or(root)).map_err(failed)?;
    match File::create_new(&path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        created => {
            let written = created.map_err(failed)?.write_all(text.as_bytes());
            written
                .inspect_err(|_| drop(fs::remove_file(&path)))
                .map(|()| true)
                .map_err(failed)
        }
    }
}

fn append_missing(path: &Path, lines: &[&str]) -> io::Result<bool> {
    let old = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        bytes => String::from_utf8_lossy(&bytes?).into_owned(),
    };
    let missing = lines
        .iter()
        .filter(|line| !old.lines().any(|old| old.trim() == **line));
    let added: String = missing.map(|line| format!("{line}\n")).collect();
    if !added.is_empty() {
        let gap = if old.is_empty() || old.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        write!(
            File::options().create(true).append(true).open(path)?,
            "{gap}{added}"
        )?;
    }
    Ok(!added.is_empty())
}
