//! What only Windows does: batch files, copies that keep their time, and files that are held open.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::project::{GOLDPATH, Project, Ran, assert_says};
use crate::square;

/// A case whose output comes from the batch file `make.bat`, which gets `arguments`.
fn batch(lines: &str, arguments: &str, keys: &str) -> Project {
    let project = Project::new();
    let case = format!("output:\n  of: {{run: [./make, {arguments}], {keys}}}");
    project
        .write(
            "make.bat",
            format!("@echo off\n{lines}\n").replace('\n', "\r\n"),
        )
        .write("cases/a.yaml", case);
    project
}

fn write_long_ago(project: &Project, file: &str, content: &str) {
    let file = File::options()
        .write(true)
        .open(project.write(file, content).path(file));
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    file.unwrap().set_modified(time).unwrap();
}

#[test]
fn a_batch_file_is_found_without_its_extension() {
    let project = batch("echo %~2> %1", "'{out}', two words", "");
    assert!(
        project
            .approve()
            .read("snapshots/a.snap")
            .contains("| two words\n")
    );
}

#[test]
fn a_result_copied_with_its_old_time_is_still_new() {
    let project = batch("copy /y original result", "", "output: result");
    write_long_ago(&project, "original", "text");
    project.approve().write("make.bat", "@echo off");
    assert_says(
        &project.expect("error")["message"],
        "which it did not write",
    );
}

#[test]
fn a_fixture_replaced_by_a_copy_of_its_size_and_time_is_altered() {
    let project = batch("copy /y other job", "", "inputs: {job: job}");
    write_long_ago(&project, "job", "first");
    write_long_ago(&project, "other", "other");
    assert_says(
        &project.expect("error")["message"],
        "altered the fixture `job`",
    );
}

#[test]
fn a_command_that_never_ends_times_out() {
    let project = batch(":again\ngoto again", "", "timeout: 1 s");
    assert_says(&project.expect("error")["message"], "timed out after 1 s");
}

#[test]
fn a_snapshot_that_another_program_has_open_for_a_moment_is_still_replaced() {
    const OTHERS_MAY_ONLY_READ: u32 = 1;
    let project = square::approved();
    square::shift(&project, 0.05);
    project.expect("changed");
    let mut options = File::options();
    let options = options.read(true).share_mode(OTHERS_MAY_ONLY_READ);
    let held = options.open(project.path(square::SNAPSHOT)).unwrap();
    let mut command = project.command(GOLDPATH);
    let command = command.args(["accept", "square"]).stdout(Stdio::null());
    let mut accept = command.spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    drop(held);
    assert!(accept.wait().unwrap().success());
    project.expect("passed");
}

#[test]
fn python3_is_python_where_it_is_missing_or_leads_to_the_store() {
    let project = Project::new();
    let case = "requires: python3\noutput: {of: {run: [python3]}}";
    project
        .write("cases/a.yaml", case)
        .write("bin/python.bat", "@echo python");
    let path = std::env::join_paths(["WindowsApps", "bin"].map(|it| project.path(it))).unwrap();
    let runs = |name: &str| {
        Ran::of(project.command(GOLDPATH).arg("run").env("PATH", &path)).exits(1);
        assert!(
            project
                .read("snapshots/a.snap.new")
                .contains(&format!("| {name}\n"))
        );
    };
    runs("python");
    project.write("WindowsApps/python3.bat", "@echo store");
    runs("python");
    std::fs::rename(
        project.path("WindowsApps/python3.bat"),
        project.path("bin/python3.bat"),
    )
    .unwrap();
    runs("store");
}

#[test]
fn cases_with_one_output_may_store_its_golden_at_once() {
    for _ in 0..5 {
        let project = Project::new();
        for name in 0..16 {
            project.write(&format!("cases/{name}.yaml"), "output: {of: out.txt}");
        }
        let ran = project
            .write("out.txt", "same")
            .goldpath(&["run", "--jobs", "8"]);
        ran.exits(1).says("16 new");
    }
}
