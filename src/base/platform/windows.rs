use std::fs::Metadata;
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::SystemTime;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn give_own_group(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// A console program cannot be asked from outside its console, so this kills it too.
pub fn ask_group_to_stop(leader: u32) {
    kill_group(leader);
}

pub fn kill_group(leader: u32) {
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &leader.to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
}

/// The tree of a process that has exited cannot be found from its id.
pub fn kill_stragglers(_leader: u32) {}

pub fn last_change(file: &Metadata) -> Option<SystemTime> {
    file.modified().ok()
}

pub fn ending_signal(_status: ExitStatus) -> Option<String> {
    None
}

/// The program that opens a file as a double click would.
pub const OPENER: &str = "explorer";
