//! What a command has made, and copies of it for the next one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::child::STDOUT;
use super::folder::is_shown;
use crate::base::platform::cleanup::Temporary;

/// The folder of one run, in a temporary one. An `output` case knows a temporary path by such a number.
pub(super) const RUN: &str = "1";

pub(super) struct Made {
    pub folder: Temporary,
    /// In `folder`.
    pub result: PathBuf,
    /// Where the command wrote it, or would have. The files that belong to it are beside that.
    pub written_at: PathBuf,
    /// It was to rewrite its input, and has left every byte as it was.
    pub is_untouched: bool,
}

/// A result that other cases may need too.
#[derive(Clone)]
pub(super) struct Share {
    pub made: Arc<Made>,
    /// Of its copies.
    pub name: OsString,
}

impl Share {
    /// Standard output has no name of its own, so whoever asks for it chooses the `extension`.
    pub fn new(made: Arc<Made>, extension: &str) -> Self {
        let name = match made.result == made.folder.path().join(RUN).join(STDOUT) {
            true => format!("out.{extension}").into(),
            false => made.written_at.file_name().unwrap_or_default().to_owned(),
        };
        Self { made, name }
    }

    /// With what the command wrote around it in its own folder, but for hidden files, as of its home.
    pub fn copy_into(&self, folder: &Path) -> io::Result<PathBuf> {
        let made = &*self.made;
        fs::create_dir_all(folder)?;
        let around = made
            .written_at
            .parent()
            .filter(|it| it.starts_with(made.folder.path()));
        if let Some(around) = around {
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
                } else if entry.path().is_file() && entry.path() != made.written_at {
                    fs::copy(entry.path(), copy)?;
                }
            }
        }
        let copy = folder.join(&self.name);
        // With its permissions, since a stage may build the program that is to run.
        fs::copy(&made.result, &copy).map(|_| copy)
    }
}

/// Under its own name. The copy can be written to, even from a read-only checkout.
pub(super) fn copy_file_into(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    let copy = folder.join(file.file_name().unwrap_or_default());
    io::copy(&mut File::open(file)?, &mut File::create(&copy)?).map(|_| copy)
}
