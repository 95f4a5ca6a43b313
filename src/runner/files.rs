//! The files of a project as they are on this machine, for the reading of its cases.

use std::path::Path;

use walkdir::WalkDir;

use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;
use crate::base::yaml::Document;
use crate::case::files::Files;
use crate::sources::Sources;
use crate::sources::folder::is_shown;

pub const MAX_CASE_MIB: u64 = 4;

/// The project's root.
pub struct OnDisk<'a>(pub &'a Path);

impl Files for OnDisk<'_> {
    fn document(&self, path: &str) -> Result<Document> {
        let file = Sources::new(self.0, None).open(path)?.input;
        Ok(Document::new(
            file.name(),
            &file.read_text("a case", MAX_CASE_MIB)?,
        ))
    }

    /// Anything that would hide a case from the gate is an error. Names that start with a dot are left out.
    fn below(&self, folder: &str, depth: usize) -> Result<Vec<String>> {
        let top = self.0.join(folder);
        if !top.is_dir() {
            return Ok(Vec::new());
        }
        let mut files = Vec::new();
        for entry in WalkDir::new(&top)
            .max_depth(depth)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_shown)
        {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => match error.path() {
                    // Reading it gives the error again, as that one case's.
                    Some(path) if !path.is_dir() => path.to_owned(),
                    _ => return Err(Problem::new(format!("cannot list the cases: {error}"))),
                },
            };
            files.push(slashed(path.strip_prefix(&top).unwrap_or(&path)));
        }
        Ok(files)
    }
}
