//! Commands under test: their results, their failures, and what they leave behind.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::project::{GOLDPATH, Project, Ran};
use crate::testing;

/// A case whose output comes from `script`, which gets `arguments`.
fn scripted(script: &str, arguments: &str, keys: &str) -> Project {
    let project = Project::new();
    let case = format!("output:\n  of: {{run: [sh, make.sh, {arguments}], {keys}}}");
    project
        .write("make.sh", script)
        .write("cases/a.yaml", case)
        .write("tmp/.keep", "");
    project
}

fn summary(project: &Project) -> String {
    project.expect("new");
    project.read("snapshots/a.snap.new")
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let wait = || std::thread::sleep(Duration::from_millis(20));
    assert!(
        (0..3000).any(|_| holds() || {
            wait();
            false
        }),
        "never: {what}"
    );
}

/// A child that ignores TERM, and a grandchild; `pid` gets the grandchild's id.
const STUBBORN: &str =
    "trap '' TERM; echo x > \"$1\"; sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait";

fn assert_nothing_is_left(project: &Project) {
    assert_eq!(std::fs::read_dir(project.path("tmp")).unwrap().count(), 1);
    let Some(ps) = testing::program("ps") else {
        return;
    };
    let pid = project.read("pid");
    eventually("the grandchild ends", || {
        let state = Ran::of(project.command(&ps).args(["-o", "stat=", "-p", pid.trim()])).stdout;
        state.trim().is_empty() || state.trim().starts_with('Z')
    });
}

#[test]
fn the_result_is_out_or_output_or_standard_output() {
    assert!(
        summary(&scripted("echo noise; echo file > \"$1\"", "'{out}'", "")).contains("| file\n")
    );
    assert!(
        summary(&scripted("echo \"$1\" \"$2\"; cat", "0.10, '$HOME; *'", ""))
            .contains("| 0.10 $HOME; *\n")
    );
    let picks = "mkdir \"$1/part.d\"; echo picked > \"$1/part.nc\"";
    assert!(summary(&scripted(picks, "'{dir}'", "output: '{dir}/part.*'")).contains("| picked\n"));
}

#[test]
fn inputs_are_pinned_and_nothing_of_this_machine_is() {
    let script = "test \"$HOME\" = \"$2\" && test -d \"$XDG_CONFIG_HOME\" && echo \"$MODE\" && wc -l < \"$1\"";
    let keys = "inputs: {ini: a.ini, more: defs}, env: {MODE: fast}, isolate_home: true";
    let project = scripted(script, "'{ini}', '{dir}'", keys);
    project
        .write("a.ini", "a\n")
        .write("defs/x/b.json", "1")
        .approve();
    let snapshot = project.read("snapshots/a.snap");
    assert!(
        snapshot.contains("| fast")
            && !snapshot.contains("goldpath-")
            && !snapshot.contains("päth")
    );
    assert_eq!(
        project.write("a.ini", "b\n").expect("changed")["message"],
        "fixture a.ini changed"
    );
    project.write("a.ini", "a\n").write("defs/x/b.json", "2");
    assert_eq!(project.expect("changed")["message"], "fixture defs changed");
}

#[test]
fn a_failure_shows_the_argv_the_status_and_the_end_of_standard_error() {
    let ran = scripted("seq 1 500 >&2; echo fine; exit 3", "'two words'", "").goldpath(&["run"]);
    ran.exits(2).matches_transcript();
    assert!(!ran.stdout.contains("400"));
    scripted("echo fine; kill -SEGV $$", "", "")
        .goldpath(&["run"])
        .exits(2)
        .matches_transcript();
}

#[test]
fn exit_0_with_no_output_is_an_error() {
    for (script, arguments, keys, cause) in [
        ("true", "", "", "no output to standard output"),
        ("echo chat", "'{out}'", "", "no output to {out}"),
        (": > \"$1\"", "'{out}'", "", "no output to {out}"),
        ("true", "", "output: '{dir}/*'", "matches no file"),
        (
            "cd \"$1\"; echo > a; echo > b",
            "'{dir}'",
            "output: '{dir}/*'",
            "2 files",
        ),
        ("true", "", "output: make.sh", "which it did not write"),
        ("true", "'{otu}'", "", "did you mean `{out}`"),
        ("echo banner", "'echo 1 > {ot}'", "", "did you mean `{out}`"),
    ] {
        scripted(script, arguments, keys)
            .goldpath(&["run"])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_time_out_leaves_no_child_and_no_file() {
    let project = scripted(STUBBORN, "'{out}'", "timeout: 2 s");
    let ran = Ran::of(
        project
            .command(GOLDPATH)
            .arg("run")
            .env("TMPDIR", project.path("tmp")),
    );
    ran.exits(2).matches_transcript();
    assert_nothing_is_left(&project);
}

#[test]
fn ctrl_c_leaves_no_child_and_no_file() {
    for signal in [Signal::INT, Signal::TERM] {
        let project = scripted(STUBBORN, "'{out}'", "");
        let mut command = project.command(GOLDPATH);
        command
            .arg("run")
            .env("TMPDIR", project.path("tmp"))
            .stdout(Stdio::null());
        let mut goldpath = command.spawn().unwrap();
        eventually("the command starts", || project.has("pid"));
        kill_process(Pid::from_child(&goldpath), signal).unwrap();
        assert_eq!(goldpath.wait().unwrap().code(), Some(130));
        assert_nothing_is_left(&project);
    }
}

#[test]
fn what_a_finished_command_left_running_is_ended() {
    let project = scripted("sleep 600 & echo $! > pid; echo done", "", "");
    Ran::of(
        project
            .command(GOLDPATH)
            .arg("run")
            .env("TMPDIR", project.path("tmp")),
    )
    .exits(1);
    assert_nothing_is_left(&project);
}

#[test]
fn cases_that_share_an_output_file_each_get_their_own_result() {
    let project = scripted("echo $1 > result; sleep $1", "'{wait}'", "output: result");
    project.edit(
        "cases/a.yaml",
        "output:\n",
        "matrix: {wait: [0.2, 0.4]}\noutput:\n",
    );
    project.goldpath(&["run", "--jobs", "2"]).exits(1);
    for wait in ["0.2", "0.4"] {
        assert!(
            project
                .read(&format!("snapshots/a/{wait}.snap.new"))
                .contains(&format!("| {wait}"))
        );
    }
}

#[test]
fn a_result_copied_with_its_old_time_is_still_new() {
    scripted("cp -p make.sh result", "", "output: result").approve();
}

#[test]
fn a_generated_file_can_be_another_commands_input() {
    let project = crate::square::project();
    let case = "slice:\n  stl: {run: [cat, fixtures/box.stl]}\n  \
        gcode: {run: [cat, build/square.gcode], inputs: {model: '{stl}'}}";
    project.write(crate::square::CASE, case).approve();
}

#[test]
fn cases_run_side_by_side() {
    // Each waits for the other, so one after the other they would time out.
    let project = scripted(
        "touch $1; until test -e $2; do sleep 0.05; done; echo met",
        "a, b",
        "timeout: 1 min",
    );
    project.write(
        "cases/b.yaml",
        project.read("cases/a.yaml").replace("a, b", "b, a"),
    );
    project
        .goldpath(&["run", "--jobs", "2"])
        .exits(1)
        .matches_transcript();
}
