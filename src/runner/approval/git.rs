//! Reads commits with the user's own `git`.

use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;

/// Git, run in a folder that paths are relative to.
pub struct Git<'a>(pub &'a Path);

/// An entry of a commit.
pub struct File {
    pub path: String,
    pub object: String,
    /// Not a link or a submodule.
    pub is_plain: bool,
    pub is_link: bool,
}

impl Git<'_> {
    fn run(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        self.run_as(Command::new("git"), args, input)
    }

    /// For what is not worth a download in a partial clone. `None` if git fails.
    pub fn offline(&self, args: &[&str], input: &str) -> Option<Vec<u8>> {
        let mut command = Command::new("git");
        command.env("GIT_NO_LAZY_FETCH", "1");
        self.run_as(command, args, input).ok()
    }

    fn run_as(&self, mut command: Command, args: &[&str], input: &str) -> Result<Vec<u8>> {
        // A hook's GIT_DIR would make this folder pass for the top of the repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        command
            .current_dir(self.0)
            .env("LC_ALL", "C")
            .args(["--no-replace-objects", "--literal-pathspecs"])
            .args(["-c", "core.warnAmbiguousRefs=true"])
            .args(args);
        let (stdin, stdout, stderr) = (Stdio::piped(), Stdio::piped(), Stdio::piped());
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn();
        let output = child.and_then(|mut child| {
            let stdin = child.stdin.take();
            std::thread::scope(|scope| {
                // If git stops reading, its exit status says why.
                scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
                child.wait_with_output()
            })
        });
        let output = output.map_err(|error| Problem::new(format!("cannot run git: {error}")))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        // Git only warns when a tag, which anyone may be able to push, has a branch's name.
        if output.status.success() && !complaint.contains("is ambiguous") {
            return Ok(output.stdout);
        }
        let problem = Problem::new(format!("`git {}` failed", args[0]));
        Err(complaint.lines().take(8).fold(problem, Problem::note))
    }

    pub fn text(&self, args: &[&str]) -> Result<String> {
        let output = self.run(args, "")?;
        Ok(String::from_utf8_lossy(&output)
            .trim_end_matches(['\n', '\r'])
            .to_owned())
    }

    /// What `commit` has at `path` and below it.
    pub fn files(&self, commit: &str, path: &str) -> Result<Vec<File>> {
        let file = |entry: &str| {
            let (fields, path) = entry.split_once('\t')?;
            Some(File {
                path: path.to_owned(),
                object: fields.rsplit(' ').next()?.to_owned(),
                is_plain: fields.starts_with("100"),
                is_link: fields.starts_with("120"),
            })
        };
        let listing = self.text(&["ls-tree", "-r", "-z", commit, "--", path])?;
        let files: Option<_> = listing.split_terminator('\0').map(file).collect();
        files.ok_or_else(|| Problem::new("cannot make sense of `git ls-tree`"))
    }

    /// A file of `commit` after git's filters, such as that of Git LFS.
    pub fn checked_out(&self, commit: &str, path: &str) -> Result<Vec<u8>> {
        let object = format!("{commit}:./{path}");
        self.run(&["cat-file", "--filters", &object], "")
    }

    /// The content of each of `files`, from one process.
    pub fn contents(&self, files: &[&File]) -> Result<Vec<Vec<u8>>> {
        let request: String = files
            .iter()
            .map(|file| format!("{}\n", file.object))
            .collect();
        let output = self.run(&["cat-file", "--batch=%(objectsize)"], &request)?;
        let mut rest = output.as_slice();
        let mut next = || {
            let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            let size = str::from_utf8(size).ok()?.trim().parse().ok()?;
            let (content, after) = after.split_at_checked(size)?;
            rest = after.get(1..)?;
            Some(content.to_vec())
        };
        let missing = |file: &File| Problem::new(format!("this clone lacks {}", file.path));
        files
            .iter()
            .map(|file| next().ok_or_else(|| missing(file)))
            .collect()
    }
}

/// Follows no link below `top`, since the branch under test decides where those lead.
pub fn path_below(top: &Path, file: &Path) -> Option<String> {
    let (top, mut plain) = (top.canonicalize().ok()?, PathBuf::new());
    for part in std::path::absolute(file).ok()?.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    let is_top = |folder: &&Path| folder.canonicalize().is_ok_and(|folder| folder == top);
    let folder = plain.ancestors().filter(is_top).last()?;
    plain.strip_prefix(folder).ok().map(slashed)
}
