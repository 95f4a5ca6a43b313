use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant, SystemTime};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const READ_AND_WRITE_ATTRIBUTES: u32 = 0x180;
/// The finest that NTFS keeps.
const TIME_STEP: Duration = Duration::from_nanos(100);
/// `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`.
const IN_USE: [Option<i32>; 2] = [Some(5), Some(32)];
const PATIENCE: Duration = Duration::from_secs(2);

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

/// A copy brings the time of its original along.
pub const STAMPS_EVERY_WRITE: bool = false;

/// Sets the time of `file` back by a step, so that a fresh copy of the same original differs from it.
pub fn mark_as_old(file: &Path) {
    let mark = |file: File| {
        let time = file.metadata()?.modified()?;
        file.set_modified(time.checked_sub(TIME_STEP).unwrap_or(time))
    };
    let mut options = File::options();
    // At worst, such a copy is refused as not written.
    let _ = (options.access_mode(READ_AND_WRITE_ATTRIBUTES).open(file)).and_then(mark);
}

/// Waits while either file is open elsewhere, as a new one is in a virus scanner.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match std::fs::rename(from, to) {
            Err(error)
                if IN_USE.contains(&error.raw_os_error()) && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(20))
            }
            result => return result,
        }
    }
}

/// Python's installer and its virtual environments have only `python`. The `python3` that comes
/// with Windows leads to the Store, unless Python is from there.
pub fn find_program(name: &str, look_up: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    let found = look_up(name);
    let is_alias = |path: &Path| path.parent().is_some_and(|it| it.ends_with("WindowsApps"));
    match name == "python3" && found.as_deref().is_none_or(is_alias) {
        true => look_up("python").or(found),
        false => found,
    }
}

pub fn ending_signal(_status: ExitStatus) -> Option<String> {
    None
}

/// The program that opens a file as a double click would.
pub const OPENER: &str = "explorer";
