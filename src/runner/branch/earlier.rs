//! The project as it was where the branch left its base: snapshots, cases and goldens, from git.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::encoding::decode;
use crate::base::input::Input;
use crate::base::platform::cleanup::Temporary;
use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;
use crate::base::yaml::Document;
use crate::case;
use crate::case::files::Files;
use crate::kinds::{Case, Kinds};
use crate::runner::approval::base::{case_name, fork, refuse_links};
use crate::runner::approval::git::{File, Git};
use crate::runner::comparison::APPROVED;
use crate::runner::project::{CASES, Project};
use crate::snapshot::atomic;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::goldens::LFS_POINTER;
use crate::snapshot::hash::Hash;
use crate::snapshot::signing::ledger::shown;
use crate::snapshot::signing::signers;
use crate::snapshot::store::{FOLDER, State, Store, body_of};

pub struct Earlier<'a> {
    project: &'a Project,
    /// As the user gave it.
    pub name: &'a str,
    pub commit: String,
    /// By path: all of `snapshots/` and `cases/`.
    files: BTreeMap<String, File>,
    /// By path, those of each case file that has been asked for.
    cases: Mutex<HashMap<String, Vec<Arc<Case>>>>,
    /// For the goldens that only git has.
    scratch: Temporary,
}

impl<'a> Earlier<'a> {
    pub fn read(project: &'a Project, name: &'a str) -> Result<Self> {
        let git = Git(&project.root);
        // Of several merge bases any will do, since all that differs from it is shown.
        let commit = fork(&git, name)?.1.into_iter().next().unwrap_or_default();
        let mut files = git.files(&commit, FOLDER)?;
        refuse_links(&files)?;
        files.extend(git.files(&commit, CASES)?);
        let scratch = Temporary::folder()
            .map_err(|error| Problem::new(format!("cannot make a temporary folder: {error}")))?;
        Ok(Self {
            project,
            name,
            commit,
            files: files.into_iter().map(|it| (it.path.clone(), it)).collect(),
            cases: Mutex::default(),
            scratch,
        })
    }

    fn git(&self) -> Git<'_> {
        Git(&self.project.root)
    }

    fn shown(&self, path: &str) -> String {
        format!("{}:{path}", self.name)
    }

    fn content(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let read = |file| Ok(self.git().contents(&[file])?.concat());
        self.files.get(path).map(read).transpose()
    }

    pub fn snapshots(&self) -> Result<BTreeMap<String, Result<Body>>> {
        let named = |file| Some((case_name(file, State::Approved.suffix())?, file));
        let (names, files): (Vec<_>, Vec<_>) = self.files.values().filter_map(named).unzip();
        let contents = self.git().contents(&files)?;
        let read = |((name, file), bytes): ((&str, &File), Vec<u8>)| {
            let body = decode(bytes).and_then(|text| body_of(&text));
            let body = body.map_err(|it| it.in_file(self.shown(&file.path)));
            (name.to_owned(), body)
        };
        Ok(names
            .into_iter()
            .zip(files)
            .zip(contents)
            .map(read)
            .collect())
    }

    pub fn had_other_signers(&self) -> Result<bool> {
        let path = shown(signers::FILE);
        let file = self.project.root.join(&path);
        // Of a link, git keeps where it leads.
        let target = file.read_link().map(|it| slashed(&it).into_bytes());
        let now = target.or_else(|_| std::fs::read(file)).ok();
        let lines = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Ok(self.content(&path)?.map(lines) != now.map(lines))
    }

    /// The case that `body`, the snapshot of `name`, was approved for.
    pub fn case(&self, name: &str, body: &Body) -> Option<Arc<Case>> {
        let own = format!("{CASES}/{name}/");
        let may_hold_it = |path: &&String| {
            let stem = path.rsplit_once('.').map(|(stem, _)| format!("{stem}/"));
            stem.is_some_and(|stem| own.starts_with(&stem))
        };
        let mut loaded = self.cases.lock().unwrap_or_else(PoisonError::into_inner);
        self.files.keys().filter(may_hold_it).find_map(|path| {
            let cases = loaded.entry(path.clone()).or_insert_with(|| {
                let cases = self
                    .document(path)
                    .and_then(|it| case::load::<Kinds>(&it, self));
                cases
                    .into_iter()
                    .flatten()
                    .flat_map(|it| it.case)
                    .map(Arc::new)
                    .collect()
            });
            cases
                .iter()
                .find(|case| clean_lines(&case.settings) == body.settings)
                .cloned()
        })
    }

    /// A golden is named by its content, so one that is still in the project will do.
    pub fn golden(&self, hash: Hash) -> Result<Input> {
        let own = &self.project.store.goldens;
        if own.verify(hash).is_ok() {
            return Ok(own.input(hash, APPROVED));
        }
        let path = own.shown(hash);
        let lost = || Problem::new("the golden was not committed with its snapshot");
        let mut bytes = self
            .content(&path)?
            .ok_or_else(|| lost().in_file(self.shown(&path)))?;
        if bytes.starts_with(LFS_POINTER) {
            let real = self.git().checked_out(&self.commit, &path).ok();
            bytes = real
                .filter(|it| !it.starts_with(LFS_POINTER))
                .ok_or_else(|| {
                    Problem::new("a Git LFS pointer is in the golden's place")
                        .help(format!(
                            "install Git LFS, and run `git lfs fetch origin {}`",
                            self.commit
                        ))
                        .in_file(self.shown(&path))
                })?;
        }
        let goldens = Store::new(self.scratch.path().to_owned(), &self.shown(FOLDER)).goldens;
        atomic::write(&goldens.path(hash), &bytes)
            .map_err(|error| atomic::unwritable("a temporary file", &error))?;
        goldens.verify(hash)?;
        Ok(goldens.input(hash, APPROVED))
    }
}

impl Files for Earlier<'_> {
    fn document(&self, path: &str) -> Result<Document> {
        let files = self.git().files(&self.commit, path)?;
        let file = files
            .first()
            .ok_or_else(|| Problem::new(format!("there is no {}", self.shown(path))))?;
        Ok(Document::new(
            &file.path,
            &decode(self.git().contents(&[file])?.concat())?,
        ))
    }

    fn below(&self, folder: &str, _: usize) -> Result<Vec<String>> {
        let folder = folder.trim_start_matches("./");
        let files = self.git().files(&self.commit, &format!("./{folder}"))?;
        Ok(files
            .iter()
            .filter_map(|it| it.path.strip_prefix(folder))
            .map(str::to_owned)
            .collect())
    }
}
