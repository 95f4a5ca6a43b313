//! The `$(…)` commands of xacro, and goldpath's own, which the copies of the files call.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use xacro_rs::extensions::ExtensionHandler;

use super::pitfalls::Scopes;
use super::rewrite::with_hooks;
use crate::kinematics::{Xml, urdf};
use crate::problem::{Problem, Result};
use crate::runner::sources::file_input;
use crate::text::slashed;

/// Macro calls and includes together.
const MAX_CALLS: usize = 20_000;
const MAX_VALUE_BYTES: usize = 65_536;

#[derive(Clone)]
pub struct Hooks(pub Rc<RefCell<Reached>>);

/// What an expansion has reached so far.
pub struct Reached {
    root: PathBuf,
    packages: BTreeMap<String, PathBuf>,
    /// A copy is this path with the index of its original for an extension.
    copies: PathBuf,
    pub files: Vec<PathBuf>,
    pub scopes: Scopes,
    calls: usize,
    /// Why a hook refused. The library would keep only its text.
    pub problem: Option<Problem>,
}

impl ExtensionHandler for Hooks {
    fn resolve(&self, command: &str, argument: &str) -> Result<Option<String>, Box<dyn Error>> {
        let mut reached = self.0.borrow_mut();
        let result = reached.resolve(command, argument.trim());
        reached.problem = result.as_ref().err().cloned();
        Ok(result?)
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Reached {
    pub fn new(root: PathBuf, packages: BTreeMap<String, PathBuf>, copies: PathBuf) -> Self {
        Self {
            root,
            packages,
            copies,
            files: Vec::new(),
            scopes: Scopes::default(),
            calls: 0,
            problem: None,
        }
    }

    fn resolve(&mut self, command: &str, argument: &str) -> Result<Option<String>> {
        let (first, rest) = argument.split_once(' ').unwrap_or((argument, ""));
        Ok(Some(match command {
            // Resolved when a file is read: the packages of meshes need not be there.
            "find" | "find-pkg-share" => format!("package://{argument}"),
            "cwd" => slashed(&self.root),
            "optenv" => rest.to_owned(),
            "env" => {
                return Err(Problem::new(format!(
                    "`$(env {first})` would make the robot depend on the machine"
                ))
                .help("use `$(arg …)`, and give the robot `args`"));
            }
            "goldpath_value" if argument.len() > MAX_VALUE_BYTES => {
                return Err(Problem::new(format!(
                    "a value grows past {MAX_VALUE_BYTES} bytes, the limit for xacro"
                )));
            }
            "goldpath_value" => argument.to_owned(),
            "goldpath_call" => self.count_call().map(|()| "false".to_owned())?,
            "goldpath_include" | "goldpath_optional" => {
                self.count_call()?;
                let path = self.locate(first, rest)?;
                let paths = match rest.contains(['*', '?', '[']) {
                    true => self.matching(&path),
                    false if command == "goldpath_optional" && !path.exists() => Vec::new(),
                    false => return self.copy_xacro(&path).map(|copy| Some(slashed(&copy))),
                };
                slashed(&self.include_all(&paths)?)
            }
            "goldpath_yaml" => {
                let path = self.locate(first, rest)?;
                slashed(&self.copy(&path, |_, text, _| Ok(text))?)
            }
            _ => return Ok(None),
        }))
    }

    fn count_call(&mut self) -> Result<()> {
        self.calls += 1;
        match self.calls > MAX_CALLS {
            true => Err(Problem::new(format!(
                "more than {MAX_CALLS} macro calls and includes, the limit for xacro"
            ))),
            false => Ok(()),
        }
    }

    /// `name` as the file with the index `from` means it.
    fn locate(&self, from: &str, name: &str) -> Result<PathBuf> {
        let name = name.strip_prefix("file://").unwrap_or(name);
        let Some(inside) = name.strip_prefix("package://") else {
            let from = from
                .parse()
                .ok()
                .and_then(|index: usize| self.files.get(index)?.parent());
            return Ok(from.unwrap_or(&self.root).join(name));
        };
        let (package, rest) = inside.split_once('/').unwrap_or((inside, ""));
        match self.packages.get(package) {
            Some(folder) => Ok(folder.join(rest.trim_start_matches('/'))),
            None if self.packages.is_empty() => {
                Err(Problem::new(format!("unknown package `{package}`"))
                    .help("give the robot `packages: [FOLDER]`, with a folder that holds it"))
            }
            None => Err(Problem::unknown("package", package, self.packages.keys())),
        }
    }

    fn matching(&self, pattern: &Path) -> Vec<PathBuf> {
        let root = glob::Pattern::escape(&slashed(&self.root));
        let inside = pattern
            .strip_prefix(&self.root)
            .map(|it| format!("{root}/{}", slashed(it)));
        let paths = glob::glob(&inside.unwrap_or_else(|_| slashed(pattern)));
        paths.into_iter().flatten().flatten().collect()
    }

    /// A file that includes each of `paths`.
    fn include_all(&mut self, paths: &[PathBuf]) -> Result<PathBuf> {
        let mut text = "<robot xmlns:xacro=\"http://www.ros.org/wiki/xacro\">".to_owned();
        for path in paths {
            let copy = self.copy_xacro(path)?;
            let name = copy.file_name().unwrap_or_default().display();
            text += &format!("<xacro:include filename=\"{name}\"/>");
        }
        write(
            self.copies.with_extension(format!("all{}", self.calls)),
            &(text + "</robot>"),
        )
    }

    pub fn copy_xacro(&mut self, path: &Path) -> Result<PathBuf> {
        self.copy(path, |reached, text, index| {
            let (xml, name) = (Xml::new(&text)?, reached.name_of(&reached.files[index]));
            reached.scopes.add(&xml, &name)?;
            with_hooks(&xml, index)
        })
    }

    fn copy(
        &mut self,
        path: &Path,
        edit: fn(&mut Self, String, usize) -> Result<String>,
    ) -> Result<PathBuf> {
        let path = without_dots(path);
        let known = self.files.iter().position(|file| *file == path);
        let index = known.unwrap_or(self.files.len());
        let copy = self.copies.with_extension(index.to_string());
        if known.is_some() {
            return Ok(copy);
        }
        let name = self.name_of(&path);
        if !path.is_file() {
            return Err(Problem::new(format!(
                "xacro needs `{name}`, and there is no such file"
            )));
        }
        let text = file_input(&name, path.clone()).read_text("a robot", urdf::MAX_MIB)?;
        self.files.push(path);
        write(
            copy,
            &edit(self, text, index).map_err(|problem| problem.in_file(name))?,
        )
    }

    fn name_of(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.root).unwrap_or(path))
    }

    pub fn name_of_copy(&self, copy: &Path) -> Option<String> {
        let index: usize = copy.extension()?.to_str()?.parse().ok()?;
        Some(self.name_of(self.files.get(index)?))
    }
}

fn write(path: PathBuf, text: &str) -> Result<PathBuf> {
    match fs::write(&path, text) {
        Ok(()) => Ok(path),
        Err(error) => Err(Problem::new(format!(
            "cannot write a temporary file: {error}"
        ))),
    }
}

/// `a/../b` as `b`, so that a file has one name. Leading `..`s of the project's root are kept.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if plain.file_name().is_some() && !plain.is_symlink() => {
                _ = plain.pop()
            }
            part => plain.push(part),
        }
    }
    plain
}
