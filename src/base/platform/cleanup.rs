//! Children and temporary files that go away when dropped, and also on Ctrl-C.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use tempfile::Builder;

const EXIT_INTERRUPTED: i32 = 130;
const GRACE_ON_INTERRUPT: Duration = Duration::from_millis(200);

struct Live {
    groups: Vec<u32>,
    paths: Vec<PathBuf>,
}

/// Global because signals are.
static LIVE: Mutex<Live> = Mutex::new(Live {
    groups: Vec::new(),
    paths: Vec::new(),
});

fn live() -> MutexGuard<'static, Live> {
    static HANDLER: Once = Once::new();
    // It fails only in a host program that has a handler of its own.
    HANDLER.call_once(|| drop(ctrlc::set_handler(clean_up_and_exit)));
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the lock to the end, so that no thread starts more work or judges a killed child.
fn clean_up_and_exit() {
    let live = live();
    live.groups
        .iter()
        .copied()
        .for_each(super::ask_group_to_stop);
    if !live.groups.is_empty() {
        std::thread::sleep(GRACE_ON_INTERRUPT);
    }
    live.groups.iter().copied().for_each(super::kill_group);
    live.paths.iter().for_each(|path| remove(path));
    std::process::exit(EXIT_INTERRUPTED);
}

fn remove(path: &Path) {
    // A child that was just killed may still finish one write, so a folder gets a second try.
    let _ = std::fs::remove_file(path)
        .or_else(|_| std::fs::remove_dir_all(path))
        .or_else(|_| std::fs::remove_dir_all(path));
}

/// A child in a process group of its own.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        super::give_own_group(command);
        let mut live = live();
        let leader = command.spawn()?;
        live.groups.push(leader.id());
        Ok(Self { leader })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let id = self.leader.id();
        let mut live = live();
        match self.leader.try_wait() {
            Ok(Some(_)) => super::kill_stragglers(id),
            _ => super::kill_group(id),
        }
        live.groups.retain(|group| *group != id);
        drop(live);
        // Windows ends a group with another program. Should that fail, the wait must still end.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

/// A temporary file or folder.
pub struct Temporary(PathBuf);

impl Temporary {
    pub fn folder() -> io::Result<Self> {
        let mut live = live();
        let path = std::path::absolute(Builder::new().prefix("goldpath-").tempdir()?.keep())?;
        live.paths.push(path.clone());
        Ok(Self(path))
    }

    /// A hidden file in `folder`, with the permissions of any new file.
    pub fn file_in(folder: &Path) -> io::Result<(Self, std::fs::File)> {
        let mut live = live();
        let mut builder = Builder::new();
        let builder = builder.prefix(".goldpath-").suffix(".tmp");
        let (file, path) = builder
            .make_in(folder, |path| std::fs::File::create_new(path))?
            .keep()?;
        live.paths.push(path.clone());
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        live().paths.retain(|path| *path != self.0);
    }
}
