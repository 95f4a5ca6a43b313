use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, SystemTime};

use rustix::process::{Pid, Signal, kill_process_group};

/// Makes the child lead a group, so that it can be ended with all that it starts.
pub fn give_own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn ask_group_to_stop(leader: u32) {
    signal_group(leader, Signal::TERM);
}

pub fn kill_group(leader: u32) {
    signal_group(leader, Signal::KILL);
}

/// Ends what a child that has exited left running.
pub fn kill_stragglers(leader: u32) {
    kill_group(leader);
}

fn signal_group(leader: u32, signal: Signal) {
    if let Some(pid) = i32::try_from(leader).ok().and_then(Pid::from_raw) {
        // It fails only if the group is gone already.
        let _ = kill_process_group(pid, signal);
    }
}

/// Unlike the modification time, `cp -p` cannot set this back.
pub fn last_change(file: &Metadata) -> Option<SystemTime> {
    let since = Duration::new(
        file.ctime().try_into().ok()?,
        file.ctime_nsec().try_into().ok()?,
    );
    SystemTime::UNIX_EPOCH.checked_add(since)
}

/// Whether every write moves [`last_change`].
pub const STAMPS_EVERY_WRITE: bool = true;

/// Makes the next write to `file` move its [`last_change`].
pub fn mark_as_old(_file: &Path) {}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}

/// What `look_up` finds under this system's name for the program.
pub fn find_program(name: &str, look_up: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    look_up(name)
}

pub fn ending_signal(status: ExitStatus) -> Option<String> {
    let number = status.signal()?;
    let names = [
        (Signal::ABORT, "SIGABRT"),
        (Signal::BUS, "SIGBUS"),
        (Signal::FPE, "SIGFPE"),
        (Signal::ILL, "SIGILL"),
        (Signal::INT, "SIGINT"),
        (Signal::KILL, "SIGKILL"),
        (Signal::SEGV, "SIGSEGV"),
        (Signal::TERM, "SIGTERM"),
    ];
    Some(
        match names.iter().find(|known| known.0.as_raw() == number) {
            Some((_, name)) => format!("signal {number} ({name})"),
            None => format!("signal {number}"),
        },
    )
}

/// The program that opens a file as a double click would.
pub const OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};
