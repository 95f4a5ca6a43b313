//! How a folder is pinned: by the names and hashes of its files.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::problem::{Problem, Result};
use crate::snapshot::hash::Hash;

/// Each file's path below the folder, with its hash.
pub type Listing = Vec<(String, Hash)>;

/// What file managers and Python leave behind would differ between machines.
pub fn is_content(name: &str) -> bool {
    ![".git", ".DS_Store", "Thumbs.db", "__pycache__"].contains(&name)
}

/// For a walk that passes over what starts with a dot.
pub fn is_shown(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let counts =
        |entry: &DirEntry| entry.depth() == 0 || is_content(&entry.file_name().to_string_lossy());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(counts)
    {
        let entry = entry.map_err(|error| Problem::new(error.to_string()))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub fn hash_of(listing: &Listing) -> Hash {
    let mut lines = Vec::from_iter(
        listing
            .iter()
            .map(|(name, hash)| format!("{hash} {name}\n")),
    );
    lines.sort();
    Hash::of_bytes(lines.concat().as_bytes())
}
