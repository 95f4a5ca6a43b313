//! Runs one program to its end, within its limits.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::base::platform;
use crate::base::platform::cleanup::Group;
use crate::base::text::{number, shortened};
use crate::snapshot::goldens::MAX_OUTPUT_GIB;

const GRACE: Duration = Duration::from_secs(1);
const MIN_NAP: Duration = Duration::from_micros(200);
const MAX_NAP: Duration = Duration::from_millis(25);
/// Naps grow with the wait, so that they lengthen it by an eighth at most.
const NAPS_PER_WAIT: u32 = 8;
const SIZE_CHECK_EVERY: Duration = Duration::from_millis(250);
const TAIL_BYTES: u64 = 4096;
const TAIL_LINES: usize = 15;
const MAX_LINE_CHARACTERS: usize = 1000;

pub const STDOUT: &str = "stdout";
pub const STDERR: &str = "stderr";

pub enum Failure {
    NotStarted(io::Error),
    Lost(io::Error),
    WroteTooMuch,
    TimedOut(Duration),
    Ended(ExitStatus),
}

/// Goes after the program's name.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(error) => write!(f, "could not start: {error}"),
            Self::Lost(error) => write!(f, "could not be waited for: {error}"),
            Self::WroteTooMuch => write!(
                f,
                "wrote more than {MAX_OUTPUT_GIB} GiB, the limit for a command"
            ),
            Self::TimedOut(after) => write!(f, "timed out after {} s", number(after.as_secs_f64())),
            Self::Ended(status) => match platform::ending_signal(*status) {
                Some(signal) => write!(f, "was killed by {signal}"),
                None => write!(f, "failed with exit status {}", status.code().unwrap_or(-1)),
            },
        }
    }
}

/// Runs `command` with its streams in files in `folder`: unlike pipes, files cannot fill up or be
/// held open by a grandchild.
pub fn run(command: &mut Command, folder: &Path, timeout: Duration) -> Result<(), Failure> {
    let start = |command: &mut Command| {
        command.stdin(Stdio::null());
        command.stdout(File::create(folder.join(STDOUT))?);
        command.stderr(File::create(folder.join(STDERR))?);
        Group::spawn(command)
    };
    let started = Instant::now();
    let mut group = loop {
        match start(command) {
            // A program that was just copied is still open in any child that another thread is starting.
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && started.elapsed() < GRACE =>
            {
                std::thread::sleep(MAX_NAP)
            }
            group => break group.map_err(Failure::NotStarted)?,
        }
    };
    let failure = loop {
        let patience = timeout
            .saturating_sub(started.elapsed())
            .min(SIZE_CHECK_EVERY);
        match wait(&mut group, patience).map_err(Failure::Lost)? {
            _ if size_of_folder(folder) > MAX_OUTPUT_GIB << 30 => break Failure::WroteTooMuch,
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(Failure::Ended(status)),
            None if started.elapsed() >= timeout => break Failure::TimedOut(timeout),
            None => {}
        }
    };
    platform::ask_group_to_stop(group.leader.id());
    wait(&mut group, GRACE).map_err(Failure::Lost)?;
    Err(failure)
}

fn wait(group: &mut Group, patience: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        let (status, waited) = (group.leader.try_wait()?, started.elapsed());
        if status.is_some() || waited >= patience {
            return Ok(status);
        }
        std::thread::sleep((waited / NAPS_PER_WAIT).clamp(MIN_NAP, MAX_NAP));
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|data| data.len())
        .sum()
}

/// The last lines of a stream's file.
pub fn tail(path: &Path) -> Vec<String> {
    let read = || -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(
            fs::metadata(path)?.len().saturating_sub(TAIL_BYTES),
        ))?;
        file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let text = String::from_utf8_lossy(&read().unwrap_or_default()).into_owned();
    let lines: Vec<_> = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty())
        .collect();
    let last = &lines[lines.len().saturating_sub(TAIL_LINES)..];
    last.iter()
        .map(|line| shortened(line, MAX_LINE_CHARACTERS))
        .collect()
}
