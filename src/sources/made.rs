//! What a command has made, and copies of it for the next one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::platform::cleanup::Temporary;

pub(super) struct Made {
    pub folder: Temporary,
    /// In `folder`.
    pub result: PathBuf,
    /// Where the command wrote it, or would have. The files that belong to it are beside that.
    pub written_at: PathBuf,
    /// It was to rewrite its input, and has left every byte as it was.
    pub is_untouched: bool,
}

impl Made {
    /// With what the command wrote around it in its own folder, but for hidden files, as of its home.
    pub fn copy_into(&self, folder: &Path) -> io::Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let around = self
            .written_at
            .parent()
            .filter(|it| it.starts_with(self.folder.path()));
        if let Some(around) = around {
            let is_shown =
                |it: &walkdir::DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
            for entry in WalkDir::new(around)
                .min_depth(1)
                .into_iter()
                .filter_entry(is_shown)
            {
                let entry = entry?;
                let copy = folder.join(
                    entry
                        .path()
                        .strip_prefix(around)
                        .map_err(io::Error::other)?,
                );
                if entry.file_type().is_dir() {
                    fs::create_dir_all(copy)?;
                } else if entry.path().is_file() && entry.path() != self.written_at {
                    fs::copy(entry.path(), copy)?;
                }
            }
        }
        let copy = folder.join(self.written_at.file_name().unwrap_or_default());
        // With its permissions, since a stage may build the program that is to run.
        fs::copy(&self.result, &copy).map(|_| copy)
    }
}

/// Under its own name. The copy can be written to, even from a read-only checkout.
pub(super) fn copy_file_into(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    let copy = folder.join(file.file_name().unwrap_or_default());
    io::copy(&mut File::open(file)?, &mut File::create(&copy)?).map(|_| copy)
}
