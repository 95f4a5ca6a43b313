//! Writes that happen whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::base::platform::{self, cleanup::Temporary};
use crate::base::problem::Problem;

/// Fills a temporary file beside `path`, flushes it to disk, and renames it into place.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let (temporary, mut file) = Temporary::file_in(folder)?;
    fill(&mut file)?;
    file.sync_all()?;
    drop(file);
    platform::rename(temporary.path(), path)
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Removes a file if it is there.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        // A read-only file system refuses before it looks.
        Err(error) if error.kind() == io::ErrorKind::NotFound || !path.exists() => Ok(()),
        result => result,
    }
}

pub fn unwritable(file: &str, error: &io::Error) -> Problem {
    let problem = Problem::new(format!("cannot be written: {error}")).in_file(file);
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            problem.help("free some space and try again; nothing that was approved has changed")
        }
        io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied => {
            problem.help("make the folder writable; `goldpath run --ci` needs only to read it")
        }
        _ => problem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.snap");
        write(&path, b"approved").unwrap();
        let result = write_with(&path, |file| {
            file.write_all(b"ha")?;
            assert_eq!(fs::read(&path).unwrap(), b"approved");
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(result.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"approved");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
