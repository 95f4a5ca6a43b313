//! The CI job that `goldpath init --workflow` writes.

use std::fs;
use std::path::Path;

use crate::base::problem::{Problem, Result};
use crate::base::text::{printable, slashed};

const INSTALL: &str = include_str!("templates/install.sh");
const ROOT_KEY: &str = "GOLDPATH_ROOT:";
const NO_SOURCE: &str = "PUT-THE-URL-HERE";
/// The release workflow sets it to the wheel that it publishes.
const OWN_SOURCE: Option<&str> = option_env!("GOLDPATH_RELEASE_WHEEL");

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    GitHub,
    GitLab,
}

pub struct Workflow {
    /// From the project's folder.
    pub file: String,
    pub text: String,
    /// What the user must still do.
    pub steps: Vec<String>,
}

impl Host {
    pub fn named(name: &Path) -> Option<Self> {
        match name.to_str()?.to_ascii_lowercase().as_str() {
            "github" => Some(Self::GitHub),
            "gitlab" => Some(Self::GitLab),
            _ => None,
        }
    }

    /// `source` is [`pinned`], and the folder `project` exists.
    pub fn workflow(self, project: &Path, source: Option<&str>) -> Result<Workflow> {
        let folders = folders_below_top(project);
        let (root, up) = match folders.len() {
            0 => (".".to_owned(), String::new()),
            depth => (folders.join("/"), "../".repeat(depth)),
        };
        if root.contains('$') || printable(&root) != root {
            let problem = Problem::new(format!("a CI file cannot name the folder `{root}`"));
            return Err(problem.help("rename it, with no `$` or control character"));
        }
        let root = serde_json::Value::from(root).to_string();
        let name = ["goldpath".to_owned()].into_iter().chain(folders);
        let name = Vec::from_iter(name).join("-");
        let name = name.replace(|it: char| !it.is_alphanumeric(), "-");
        let (template, usual, own) = match self {
            Self::GitHub => (
                include_str!("templates/github.yml"),
                ".github/workflows/goldpath.yml",
                format!(".github/workflows/{name}-gate.yml"),
            ),
            Self::GitLab => (
                include_str!("templates/gitlab.yml"),
                ".gitlab-ci.yml",
                format!(".gitlab/{name}.yml"),
            ),
        };
        let is_taken = fs::read(project.join(&up).join(usual))
            .is_ok_and(|bytes| !gates(&String::from_utf8_lossy(&bytes), &root));
        let file = format!("{up}{}", if is_taken { &own } else { usual });

        let mut steps = Vec::new();
        let source = source.or(OWN_SOURCE).map(str::to_owned).unwrap_or_else(|| {
            steps.push(format!(
                "In {file}, replace {NO_SOURCE} with goldpath's git URL: see the comment there."
            ));
            at_this_release(NO_SOURCE)
        });
        if is_taken && self == Self::GitLab {
            steps.push(format!("In {up}{usual}, add `{own}` to `include`."));
        }
        let image = match is_wheel(&source) {
            true => "python:3-bookworm",
            false => "rust:1-bookworm",
        };
        let line = |line: &str| match line.strip_suffix("<install>") {
            Some(indent) => String::from_iter(INSTALL.lines().map(|it| format!("{indent}{it}\n"))),
            None if line.ends_with("<root>") => line.replace("<root>", &root) + "\n",
            None => {
                let line = line.replace("<name>", &name).replace("<image>", image);
                line.replace("<source>", &source) + "\n"
            }
        };
        let text = template.lines().map(line).collect();
        Ok(Workflow { file, text, steps })
    }
}

/// Reads `--source`. A git URL with no revision gets this release's tag.
pub fn pinned(source: &str) -> Result<String, &'static str> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-._~:/@#+%=".contains(it);
    let host = source
        .split_once("://")
        .and_then(|it| it.1.split('/').next());
    let login = host.and_then(|host| Some(host.split_once('@')?.0));
    if !source.chars().all(is_plain) || source.starts_with('-') {
        Err("write it as a URL, with `%20` for a space")
    } else if login.is_some_and(|login| login.contains(':')) {
        Err("it holds a password, which would be committed")
    } else if is_wheel(source) {
        Ok(source.to_owned())
    } else if host.is_none() {
        Err("give a git URL that starts with `https://` or `ssh://`, or a `.whl` file")
    } else if source.trim_end_matches('#').contains('#') {
        Ok(source.to_owned())
    } else {
        Ok(at_this_release(source.trim_end_matches('#')))
    }
}

/// Its hash may follow, as in `#sha256=…`.
fn is_wheel(source: &str) -> bool {
    source.ends_with(".whl") || source.contains(".whl#")
}

fn at_this_release(url: &str) -> String {
    format!("{url}#v{}", env!("CARGO_PKG_VERSION"))
}

/// From the top of the repository down to `project`. None outside a repository.
fn folders_below_top(project: &Path) -> Vec<String> {
    let project = project.canonicalize().unwrap_or_default();
    let top = project.ancestors().find(|it| it.join(".git").exists());
    let below = top.and_then(|top| project.strip_prefix(top).ok());
    let folders = below.into_iter().flatten();
    folders.map(|it| slashed(it.as_ref())).collect()
}

/// Whether a CI file runs the project at `root`, which is in quotes.
fn gates(text: &str, root: &str) -> bool {
    let named = text.lines().find_map(|it| it.trim().strip_prefix(ROOT_KEY));
    text.contains("goldpath run") && named.map_or("\".\"", str::trim) == root
}
