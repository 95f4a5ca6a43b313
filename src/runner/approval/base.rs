//! What `--base REF` knows: the signers at the ref, and the approvals where this branch left it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::git::{File, Git, path_below};
use super::list::{List, read_from_tree};
use super::root::demand_same_project;
use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result};
use crate::runner::project::Project;
use crate::snapshot::hash::Hash;
use crate::snapshot::signing::chain::Chain;
use crate::snapshot::signing::hash_of;
use crate::snapshot::signing::ledger::{CHAIN_SUFFIX, shown, shown_chain};
use crate::snapshot::signing::signers::{self, Signers};
use crate::snapshot::store::{FOLDER, State, body_of};

const FETCH: &str = "fetch the branch with its history (on GitHub Actions, `fetch-depth: 0`), \
                     and name it as this clone does, such as `origin/main`";

pub struct Base {
    /// As the user gave it.
    pub name: String,
    tip: String,
    merge_bases: Vec<String>,
    /// The signed changes to the list of signers, as the ref has them now.
    pub list_chain: Result<Chain>,
    /// Each case at the merge base. One that was not signed has an empty chain.
    pub chains: BTreeMap<String, Result<Chain>>,
    /// The cases that the ref has signed again since the merge base.
    pub superseded: BTreeSet<String>,
}

pub fn case_name<'a>(file: &'a File, suffix: &str) -> Option<&'a str> {
    file.path
        .strip_prefix(FOLDER)?
        .strip_prefix('/')?
        .strip_suffix(suffix)
}

/// The commit that `name` is, and its merge bases with HEAD. There are several of those after
/// branches have been merged into each other.
pub fn fork(git: &Git, name: &str) -> Result<(String, Vec<String>)> {
    let commit = format!("{name}^{{commit}}");
    let tip = git.text(&["rev-parse", "--verify", "--end-of-options", &commit]);
    let is_shallow = git.text(&["rev-parse", "--is-shallow-repository"]);
    let is_shallow = is_shallow.map_err(|problem| {
        problem.context("the project is not in a git repository that can be read")
    })? == "true";
    let tip = tip.map_err(|problem| match is_commit_id(name) && !is_shallow {
        true => lost_commit(name),
        false => problem
            .context("it names no one commit of this clone")
            .help(FETCH),
    })?;
    match git.text(&["merge-base", "--all", &tip, "HEAD"]) {
        Ok(commits) if !is_shallow || commits == tip => {
            Ok((tip, commits.lines().map(str::to_owned).collect()))
        }
        // What it finds in a part of the history may be too old.
        _ if is_shallow => Err(Problem::new("the clone is shallow").help(FETCH)),
        _ => Err(Problem::new("it has no history in common with HEAD").help(FETCH)),
    }
}

fn is_commit_id(name: &str) -> bool {
    matches!(name.len(), 40 | 64) && name.bytes().all(|it| it.is_ascii_hexdigit())
}

/// CI names what a branch was before a push by its id, which is all zeros for a new branch.
fn lost_commit(id: &str) -> Problem {
    match id.bytes().all(|it| it == b'0') {
        true => Problem::new("it stands for no commit, as before a branch's first push")
            .help("name the protected branch, such as `origin/main`, or `HEAD` for its own first push"),
        false => Problem::new("this clone lacks that commit: a force push may have removed it")
            .note("so nothing shows that the approvals in it were kept")
            .help(format!("to hold them against it all the same, run `git fetch origin {id}` first; the next ordinary push has a base again")),
    }
}

/// Among the `files` of `snapshots/` in a commit, where they would hide cases.
pub fn refuse_links(files: &[File]) -> Result<()> {
    let hides_cases = |file: &&File| !file.is_plain && file.path != shown(signers::FILE);
    match files.iter().find(hides_cases) {
        Some(file) => Err(
            Problem::new(format!("{} is a link or a submodule there", file.path))
                .help("keep snapshots as plain files in the repository"),
        ),
        None => Ok(()),
    }
}

impl Base {
    pub fn read(project: &Project, name: &str) -> Result<Self> {
        demand_same_project(project, name)?;
        Self::read_with(&Git(&project.root), name)
            .map_err(|problem| problem.context(format!("cannot read the base `{name}`")))
    }

    fn read_with(git: &Git, name: &str) -> Result<Self> {
        let (tip, merge_bases) = fork(git, name)?;
        let mut base = Self {
            name: name.to_owned(),
            tip,
            merge_bases: Vec::new(),
            list_chain: Ok(Chain::default()),
            chains: BTreeMap::new(),
            superseded: BTreeSet::new(),
        };
        let mut inherited = BTreeSet::new();
        for commit in merge_bases {
            let files = git.files(&commit, FOLDER)?;
            base.inherit(git, &files)?;
            inherited.extend(files.into_iter().map(|file| file.object));
            base.merge_bases.push(commit);
        }
        for file in git.files(&base.tip, FOLDER)? {
            let name = case_name(&file, CHAIN_SUFFIX).filter(|_| !inherited.contains(&file.object));
            base.superseded.extend(name.map(str::to_owned));
        }
        let path = shown_chain(signers::FILE);
        if let Some(text) = text_at(git, &base.tip, &path, decode).transpose() {
            base.list_chain = text
                .and_then(|text| Chain::parse(&text))
                .map_err(|problem| problem.in_file(format!("{name}:{path}")));
        }
        Ok(base)
    }

    fn inherit(&mut self, git: &Git, files: &[File]) -> Result<()> {
        refuse_links(files)?;
        for name in files
            .iter()
            .filter_map(|file| case_name(file, State::Approved.suffix()))
        {
            self.chains
                .entry(name.to_owned())
                .or_insert_with(|| Ok(Chain::default()));
        }
        let (names, files): (Vec<_>, Vec<_>) = files
            .iter()
            .filter_map(|file| Some((case_name(file, CHAIN_SUFFIX)?, file)))
            .unzip();
        for (name, bytes) in names.into_iter().zip(git.contents(&files)?) {
            let chain = decode(bytes)
                .and_then(|text| Chain::parse(&text))
                .map_err(|problem| problem.in_file(format!("{}:{}", self.name, shown_chain(name))));
            let length = |chain: &Result<Chain>| {
                chain
                    .as_ref()
                    .map_or(usize::MAX, |chain| chain.reviews.len())
            };
            if self
                .chains
                .get(name)
                .is_none_or(|known| length(known) < length(&chain))
            {
                self.chains.insert(name.to_owned(), chain);
            }
        }
        Ok(())
    }

    /// The hash of each approved snapshot that the ref or a merge base has.
    pub fn snapshots(&self, root: &Path) -> Result<BTreeSet<Hash>> {
        let (git, mut files) = (Git(root), BTreeMap::new());
        for commit in BTreeSet::from_iter(self.merge_bases.iter().chain([&self.tip])) {
            let all = git.files(commit, FOLDER)?.into_iter();
            let approved = all.filter(|it| case_name(it, State::Approved.suffix()).is_some());
            files.extend(approved.map(|file| (file.object.clone(), file)));
        }
        let hash = |bytes| Some(hash_of(&body_of(&decode(bytes).ok()?).ok()?));
        let contents = git.contents(&Vec::from_iter(files.values()))?;
        Ok(contents.into_iter().filter_map(hash).collect())
    }

    /// The project's own list, as the ref has it. `None` only if nothing hints that the project is
    /// meant to be signed.
    pub fn signers(&self, root: &Path) -> Result<Option<(Signers, List)>> {
        let (git, path) = (Git(root), shown(signers::FILE));
        match self.signers_at(&git, &path)? {
            None if root.join(&path).symlink_metadata().is_ok() || self.shows_signing(&git)? => {
                Err(self.lacks(&path))
            }
            signers => Ok(signers),
        }
    }

    /// Whether this project has signatures, or the branch has moved or replaced a project that had.
    fn shows_signing(&self, git: &Git) -> Result<bool> {
        let marks = |commit: &str| -> Result<BTreeSet<String>> {
            let listing =
                git.text(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit])?;
            let list = shown(signers::FILE);
            let is_mark = |path: &&str| {
                path.ends_with(&list) || path.ends_with(CHAIN_SUFFIX) && path.contains(FOLDER)
            };
            Ok(listing
                .split('\0')
                .filter(is_mark)
                .map(str::to_owned)
                .collect())
        };
        let is_signed = |chain: &Result<Chain>| *chain != Ok(Chain::default());
        Ok(self.chains.values().any(is_signed) || !marks(&self.tip)?.is_subset(&marks("HEAD")?))
    }

    /// `file` as the ref has it. `None` if it is no part of the repository, so that the branch
    /// under test cannot have written it.
    pub fn signers_in(&self, root: &Path, file: &Path) -> Result<Option<(Signers, List)>> {
        let top = PathBuf::from(Git(root).text(&["rev-parse", "--show-toplevel"])?);
        let Some(path) = path_below(&top, file) else {
            return Ok(None);
        };
        let git = Git(&top);
        match self.signers_at(&git, &path)? {
            None if git.text(&["ls-files", "--others", "--", &path])?.is_empty() => {
                Err(self.lacks(&path))
            }
            signers => Ok(signers),
        }
    }

    fn signers_at(&self, git: &Git, path: &str) -> Result<Option<(Signers, List)>> {
        let source = format!("{}:{path}", self.name);
        let files = git.files(&self.tip, path)?;
        let Some(file) = files.iter().find(|file| file.path == path) else {
            return Ok(None);
        };
        if !file.is_plain {
            return Err(Problem::new("the list of signers is a link")
                .help("name the file that it leads to with `--signers FILE`")
                .in_file(source));
        }
        let text = signers::text_of(&git.contents(&[file])?.concat());
        let earlier = self.merge_bases.iter();
        let list = List {
            path: path.to_owned(),
            at_ref: text.map_err(|problem| problem.in_file(&source))?,
            at_merge_bases: earlier
                .map(|commit| text_at(git, commit, path, |bytes| signers::text_of(&bytes)))
                .collect::<Result<_>>()?,
            in_tree: read_from_tree(git.0, path),
        };
        Ok(Some((Signers::parse(&source, &list.at_ref)?, list)))
    }

    fn lacks(&self, path: &str) -> Problem {
        Problem::new(format!("the base `{}` has no {path}, so no one may approve", self.name))
            .help("commit the list to that branch first, or pass `--signers` a file from outside the repository")
    }
}

fn text_at(
    git: &Git,
    commit: &str,
    path: &str,
    decode: fn(Vec<u8>) -> Result<String>,
) -> Result<Option<String>> {
    let files = git.files(commit, path)?;
    let file = files.iter().find(|file| file.path == path && file.is_plain);
    file.map(|file| decode(git.contents(&[file])?.concat()))
        .transpose()
}
