//! A throw-away git repository whose `main` is signed, and throw-away keys.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::ops::Deref;
use std::process::Command;

use crate::project::{GOLDPATH, Project, Ran};
use crate::testing::program;

pub const SIGNERS: &str = "snapshots/allowed_signers";
pub const NAMESPACE: &str = "goldpath-approval";

pub struct Team {
    project: Project,
    /// Keys, and whatever else is kept outside the repository.
    pub home: Project,
}

impl Deref for Team {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

pub fn case(name: &str) -> String {
    format!("tags: [fast]\noutput:\n  of: build/{name}.txt\n  tolerance: {{absolute: 0.01}}\n")
}

impl Team {
    /// `project` as a new repository, with no signers. `None` without git or OpenSSH.
    pub fn around(project: Project) -> Option<Self> {
        program("git").and(program("ssh-keygen"))?;
        let team = Self {
            project,
            home: Project::new(),
        };
        team.home.write(
            "gitconfig",
            "[user]\nname = test\nemail = test@example.com\n",
        );
        team.write(".gitignore", "*.snap.new\n");
        team.git(&["init", "-q", "-b", "main"]);
        Some(team)
    }

    /// The cases `a` and `b`, which have never run.
    pub fn unsigned() -> Option<Self> {
        let team = Self::around(Project::new())?;
        for (name, value) in [("a", 1), ("b", 2)] {
            team.write(&format!("cases/{name}.yaml"), case(name));
            team.output(name, value);
        }
        Some(team)
    }

    /// `a` and `b` signed by the key `first`, on `main`; the branch `work` is checked out.
    pub fn signed() -> Option<Self> {
        Some(Self::unsigned()?.with_signed_main())
    }

    pub fn with_signed_main(self) -> Self {
        self.write(SIGNERS, self.line("first", ""));
        self.accept("first").exits(0);
        self.commit().git(&["checkout", "-qb", "work"]);
        self
    }

    /// Knows none of this machine's keys, agents or git settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.project.command(program);
        for (name, _) in std::env::vars() {
            if name.starts_with("SSH_") || name.starts_with("GIT_") {
                command.env_remove(name);
            }
        }
        command
            .env("HOME", self.home.root())
            .env("TMPDIR", self.home.root())
            .env("GIT_CONFIG_GLOBAL", self.home.path("gitconfig"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("SSH_ASKPASS_REQUIRE", "never");
        command
    }

    #[track_caller]
    pub fn tool(&self, program: &str, args: &[&str]) -> String {
        let ran = Ran::of(self.command(program).args(args));
        ran.exits(0).stdout.trim().to_owned()
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.tool("git", args)
    }

    pub fn goldpath(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(GOLDPATH).args(args))
    }

    /// `goldpath review`, with `answers` typed.
    pub fn reviewer(&self, args: &[&str], answers: &str) -> Command {
        let answers = File::open(self.home.write("answers", answers).path("answers"));
        let mut command = self.command(GOLDPATH);
        command.arg("review").args(args).stdin(answers.unwrap());
        command
    }

    pub fn review(&self, args: &[&str], answers: &str) -> Ran {
        Ran::of(&mut self.reviewer(args, answers))
    }

    pub fn commit(&self) -> &Self {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "change", "--allow-empty"]);
        self
    }

    pub fn switch(&self, branch: &str) -> &Self {
        self.git(&["checkout", "-q", branch]);
        self
    }

    pub fn remove(&self, file: &str) -> &Self {
        let path = self.path(file);
        fs::remove_file(&path)
            .or_else(|_| fs::remove_dir_all(&path))
            .unwrap();
        self
    }

    pub fn outside(&self, file: &str) -> String {
        self.home.path(file).to_str().unwrap().to_owned()
    }

    /// The path of the key `name`, which is made on first use.
    pub fn key(&self, name: &str) -> String {
        match self.home.has(name) {
            true => self.outside(name),
            false => self.new_key(name, &["-t", "ed25519", "-N", ""]),
        }
    }

    pub fn new_key(&self, name: &str, options: &[&str]) -> String {
        let path = self.outside(name);
        self.tool(
            "ssh-keygen",
            &[&["-q", "-C", "test", "-f", &path], options].concat(),
        );
        path
    }

    /// The line of a list of signers for the key `name`.
    pub fn line(&self, name: &str, options: &str) -> String {
        self.key(name);
        format!(
            "{name}@example.com {options} {}",
            self.home.read(&format!("{name}.pub"))
        )
    }

    /// Commits a list of signers to `main`, and merges that into `work`.
    pub fn set_signers(&self, list: &str) -> &Self {
        self.switch("main").write(SIGNERS, list);
        self.commit()
            .switch("work")
            .git(&["merge", "-q", "--no-edit", "main"]);
        self
    }

    pub fn output(&self, name: &str, value: u32) -> &Self {
        self.write(&format!("build/{name}.txt"), format!("length {value}\n"));
        self
    }

    /// Runs, then accepts and signs all that is pending.
    pub fn accept(&self, key: &str) -> Ran {
        self.goldpath(&["run"]).exits(1);
        self.goldpath(&["accept", "--all", "--key", &self.key(key)])
    }

    /// What anyone who can write to the repository can do.
    pub fn accept_without_key(&self) -> &Self {
        self.goldpath(&["run"]);
        self.goldpath(&["accept", "--all"]).exits(0);
        self
    }

    pub fn sign(&self, key: &str, args: &[&str]) -> Ran {
        self.goldpath(&[&["sign", "--key", &self.key(key)], args].concat())
    }

    /// Commits everything, and runs as CI would.
    pub fn gate(&self) -> Ran {
        self.gate_with(&[])
    }

    pub fn gate_with(&self, args: &[&str]) -> Ran {
        self.commit()
            .goldpath(&[&["run", "--ci", "--base", "main"], args].concat())
    }

    /// The last review of the case `name`, less its extension.
    pub fn last_review(&self, name: &str) -> String {
        let chain = self.read(&format!("snapshots/{name}.approvals"));
        let id = chain
            .lines()
            .filter_map(|line| line.strip_prefix("review: sha256:"))
            .next_back();
        format!("snapshots/reviews/{}", id.unwrap())
    }

    /// Edits the last review of `name` and signs it with `ssh-keygen` alone, past goldpath's refusals.
    pub fn resign(&self, name: &str, key: &str, namespace: &str, edit: impl Fn(String) -> String) {
        use sha2::{Digest, Sha256};
        let old = self.last_review(name);
        let text = edit(self.read(&format!("{old}.txt")));
        let id: String = Sha256::digest(&text)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let new = format!("snapshots/reviews/{id}");
        self.write(&format!("{new}.txt"), text);
        self.tool(
            "ssh-keygen",
            &[
                "-Y",
                "sign",
                "-n",
                namespace,
                "-f",
                &self.key(key),
                &format!("{new}.txt"),
            ],
        );
        fs::rename(
            self.path(&format!("{new}.txt.sig")),
            self.path(&format!("{new}.sig")),
        )
        .unwrap();
        for chain in fs::read_dir(self.path("snapshots")).unwrap().flatten() {
            if chain.path().extension() == Some("approvals".as_ref()) {
                let text = fs::read_to_string(chain.path()).unwrap();
                fs::write(chain.path(), text.replace(&old[old.len() - 64..], &id)).unwrap();
            }
        }
    }
}

#[cfg(unix)]
impl Team {
    /// Makes a shell script outside the repository, and gives its path.
    pub fn script(&self, name: &str, text: &str) -> String {
        // Written by a child: a file that this process has open for writing may be inherited by
        // another test's child, and then cannot be run.
        let (path, text) = (self.outside(name), format!("#!/bin/sh\n{text}"));
        self.tool(
            "sh",
            &[
                "-c",
                r#"printf '%s\n' "$1" > "$0" && chmod +x "$0""#,
                &path,
                &text,
            ],
        );
        path
    }
}
