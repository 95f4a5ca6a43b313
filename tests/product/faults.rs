//! Kills, full disks, read-only checkouts and closed pipes: nothing that was approved is lost.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::project::{GOLDPATH, Project, Ran};
use crate::square::{self, PENDING, SNAPSHOT, shift};
use crate::testing;

const SHIFT_MM: f64 = 0.05;

/// Whether the shifted output is the approved one. Either it or the first must be, whole.
fn shifted_is_approved(project: &Project) -> bool {
    let passes = |by_mm| {
        shift(project, by_mm);
        // With `--pending-dir`, the look leaves no pending file of its own.
        let ran = project.goldpath(&["run", "--format", "json", "--pending-dir", "scratch"]);
        let status = ran.json()["cases"][0]["status"].take();
        assert!(status == "passed" || status == "changed", "{ran}");
        status == "passed"
    };
    let (first, shifted) = (passes(0.0), passes(SHIFT_MM));
    assert_ne!(first, shifted);
    shifted
}

#[test]
fn a_kill_at_any_step_of_any_write_loses_nothing() {
    let Some(strace) = testing::program("strace") else {
        return;
    };
    let mut kills = 0;
    for args in [&["run"][..], &["accept", "square"]] {
        for call in ["write", "fsync", "/^rename", "/^unlink"] {
            for nth in 1.. {
                let project = square::approved();
                shift(&project, SHIFT_MM);
                if args[0] == "accept" {
                    project.expect("changed");
                }
                let inject = format!("inject={call}:signal=KILL:when={nth}");
                let mut traced = project.command(&strace);
                let ran = Ran::of(
                    traced
                        .args(["-f", "-o", "trace", "-e", &inject, GOLDPATH])
                        .args(args),
                );
                if !shifted_is_approved(&project) {
                    project.approve();
                } else {
                    assert_eq!(args[0], "accept");
                }
                if ran.code.is_some() {
                    break;
                }
                kills += 1;
            }
        }
    }
    // A golden, a pending and an approved snapshot are each written, flushed and renamed.
    assert!(kills >= 9, "only {kills} kills");
}

/// A limit on the size of files stands in for a full disk.
fn with_room_for(project: &Project, blocks: u32, args: &[&str]) -> Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    Ran::of(
        project
            .command("sh")
            .args(["-c", &script, "sh", GOLDPATH])
            .args(args),
    )
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let project = square::approved();
    let before = project.read(SNAPSHOT);
    shift(&project, SHIFT_MM);
    for blocks in [0, 1] {
        with_room_for(&project, blocks, &["run"])
            .exits(2)
            .says("free some space");
        assert!(!project.has(PENDING));
    }
    project.expect("changed");
    with_room_for(&project, 0, &["accept", "square"])
        .exits(2)
        .matches_transcript();
    assert_eq!(project.read(SNAPSHOT), before);
    assert_eq!(fs::read_dir(project.path("snapshots")).unwrap().count(), 3);
    project.goldpath(&["accept", "square"]).exits(0);
    assert!(shifted_is_approved(&project));
}

#[test]
fn the_gate_needs_no_write() {
    let project = square::approved();
    with_room_for(&project, 0, &["run", "--ci"]).exits(0);
    shift(&project, SHIFT_MM);
    with_room_for(&project, 0, &["run", "--ci"])
        .exits(1)
        .matches_transcript();
}

fn entries(project: &Project) -> impl Iterator<Item = walkdir::DirEntry> {
    walkdir::WalkDir::new(project.root())
        .into_iter()
        .map(Result::unwrap)
}

/// Each file with its bytes, and each folder with none.
fn contents(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    entries(project)
        .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok()))
        .collect()
}

/// A folder of this name may not even be read under [`read_only`].
const LOCKED: &str = "locked";

/// Runs goldpath as a user who may only read the project, and sees that nothing in it changes.
fn read_only(project: &Project, args: &[&str]) -> Ran {
    const NOBODY: u32 = 65534;
    let all: Vec<_> = entries(project).collect();
    let set_modes = |of_folders, of_files| {
        for entry in &all {
            let mode = if entry.file_name() == LOCKED && of_folders != 0o755 {
                0
            } else if entry.file_type().is_dir() {
                of_folders
            } else {
                of_files
            };
            fs::set_permissions(entry.path(), fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    let (outside, mut command) = (Project::new(), project.command(GOLDPATH));
    // Permissions do not bind root. The other user may not be able to reach the build folder.
    if project.root().metadata().unwrap().uid() == 0 {
        // Copied by a child: a file that this process had open for writing could be busy at exec.
        Ran::of(outside.command("cp").args([GOLDPATH, "goldpath"])).exits(0);
        for path in [outside.root(), &outside.path("goldpath")] {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        command = project.command(outside.path("goldpath"));
        command.uid(NOBODY).gid(NOBODY);
    }
    let before = contents(project);
    set_modes(0o555, 0o444);
    let ran = Ran::of(command.args(args));
    set_modes(0o755, 0o644);
    assert!(contents(project) == before, "{ran}");
    ran
}

#[test]
fn snapshots_that_cannot_be_listed_are_an_error() {
    let project = square::approved();
    fs::create_dir(project.path("snapshots").join(LOCKED)).unwrap();
    for command in ["run", "prune"] {
        read_only(&project, &[command])
            .exits(2)
            .says("cannot list the snapshots");
    }
}

#[test]
fn a_read_only_checkout_is_judged_and_loses_nothing() {
    let project = square::approved();
    let refused = |args: &[&str]| {
        read_only(&project, args).exits(2).matches_transcript();
    };
    read_only(&project, &["run"]).exits(0);
    read_only(&project, &["run", "--ci"]).exits(0);

    shift(&project, SHIFT_MM);
    read_only(&project, &["run", "--ci"])
        .exits(1)
        .matches_transcript();
    refused(&["run"]);

    project.expect("changed");
    refused(&["accept", "square"]);
    refused(&["reject", "square"]);

    // The gate does not mind a pending snapshot that is stale and cannot be removed.
    shift(&project, 0.0);
    read_only(&project, &["run", "--ci"]).exits(0);

    shift(&project, SHIFT_MM);
    project.goldpath(&["accept", "square"]).exits(0);
    assert!(shifted_is_approved(&project));
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let project = square::project();
    for (args, code) in [
        (&["run"][..], 1),
        (&["list"], 0),
        (&["schema"], 0),
        (&["moves", square::GCODE], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(project.command(GOLDPATH).args(args).stdout(writer));
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(code), ""));
    }
}

#[test]
fn runs_at_once_do_not_disturb_each_other() {
    let project = square::project();
    let start = |_| {
        project
            .command(GOLDPATH)
            .arg("run")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in (0..8).map(start).collect::<Vec<_>>() {
        assert_eq!(run.wait().unwrap().code(), Some(1));
    }
    project.goldpath(&["accept", "square"]).exits(0);
    project.expect("passed");
    assert_eq!(
        fs::read_dir(project.path("snapshots/goldens"))
            .unwrap()
            .count(),
        1
    );
}
