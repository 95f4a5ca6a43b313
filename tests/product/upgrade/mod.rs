//! What earlier releases stored, and what later ones will. See `tests/stored/README.md`.

mod claims;
mod readings;
mod stored;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::project::{Project, bundled};
use crate::signing::team::{NAMESPACE, SIGNERS, Team};

/// Every file below `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), fs::read(entry.path()).unwrap())
    };
    entries
        .filter(|it| it.file_type().is_file())
        .map(read)
        .collect()
}

/// The format that this build writes.
fn current_format() -> u32 {
    let project = Project::new();
    project
        .write("cases/a.yaml", "output: {of: cases/a.yaml}")
        .expect("new");
    format_of(&project.read("snapshots/a.snap.new"))
}

fn format_of(snapshot: &str) -> u32 {
    let (_, rest) = snapshot.split_once("goldpath snapshot, format ").unwrap();
    rest.lines().next().unwrap().parse().unwrap()
}

/// The status that the old snapshots of each case in `outgrown.txt` get.
fn outgrown() -> BTreeMap<String, String> {
    let text = fs::read_to_string(bundled("tests/stored/outgrown.txt")).unwrap();
    let lines = text.lines().filter(|it| !it.starts_with('#'));
    let entry = |line: &str| match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
        [name, status, _] => (name.to_owned(), status.to_owned()),
        _ => panic!("`{line}` needs a name, a status and a reason"),
    };
    lines.map(entry).collect()
}

/// The project as `format` stored it, without the cases that came later. `None` without git or OpenSSH.
fn stored(format: u32) -> Option<Team> {
    let team = Team::around(Project::new())?;
    team.write(".gitattributes", "* -text\n");
    for (name, bytes) in files(&bundled(&format!("tests/stored/format-{format}"))) {
        team.write(&format!("snapshots/{name}"), bytes);
    }
    for (name, bytes) in files(&bundled("tests/stored/project")) {
        let case = name
            .strip_prefix("cases/")
            .and_then(|it| it.strip_suffix(".yaml"));
        if case.is_none_or(|case| team.has(&format!("snapshots/{case}.snap"))) {
            team.write(&name, bytes);
        }
    }
    Some(team)
}

/// The part of it that this build can still approve.
fn signed(format: u32) -> Option<Team> {
    let team = stored(format)?;
    for name in outgrown().keys() {
        if team.has(&format!("cases/{name}.yaml")) {
            team.remove(&format!("cases/{name}.yaml"))
                .remove(&format!("snapshots/{name}.snap"))
                .remove(&format!("snapshots/{name}.approvals"));
        }
    }
    Some(team)
}

fn unsigned(format: u32) -> Option<Team> {
    signed(format).map(without_signers)
}

/// A release without signers stores the same snapshots and goldens, and nothing else.
fn without_signers(team: Team) -> Team {
    for name in files(&team.path("snapshots")).keys() {
        if !name.ends_with(".snap") && !name.ends_with(".gz") {
            team.remove(&format!("snapshots/{name}"));
        }
    }
    team
}

/// Makes the tree the protected branch, and leaves it for the branch `work`.
fn protect(team: &Team) {
    team.commit().git(&["checkout", "-qb", "work"]);
}

/// One case's object in the JSON report, which must have `status`.
#[track_caller]
fn run(team: &Team, name: &str, args: &[&str], status: &str) -> Value {
    let file = format!("cases/{name}.yaml");
    let ran = team.goldpath(&[&["run", &file, "--format", "json"], args].concat());
    let case = ran.json()["cases"][0].take();
    assert_eq!(case["status"], status, "{case:#}");
    case
}

/// Plays a release that wrote `new` where the real one wrote `old`. With signers, `me` signs it.
fn as_if_stored(team: &Team, name: &str, old: &str, new: &str) {
    let file = format!("snapshots/{name}.snap");
    let hash = || {
        let digest = Sha256::digest(team.read(&file).split_once("\n---\n").unwrap().1);
        String::from_iter(digest.iter().map(|byte| format!("{byte:02x}")))
    };
    let before = hash();
    team.edit(&file, old, new);
    if team.has(SIGNERS) {
        add_signer(team);
        team.edit(&format!("snapshots/{name}.approvals"), old, new);
        team.resign(name, "me", NAMESPACE, |review| {
            review.replace(&before, &hash())
        });
    }
}

fn add_signer(team: &Team) {
    let list = team.has(SIGNERS).then(|| team.read(SIGNERS));
    team.write(SIGNERS, list.unwrap_or_default() + &team.line("me", ""));
}

/// The line of a snapshot that starts with `start`, with its indent and its end.
fn line(team: &Team, name: &str, start: &str) -> String {
    let snapshot = team.read(&format!("snapshots/{name}.snap"));
    let mut lines = snapshot.split_inclusive('\n');
    lines
        .find(|it| it.trim_start().starts_with(start))
        .unwrap()
        .to_owned()
}
