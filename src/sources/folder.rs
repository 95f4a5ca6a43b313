//! How a folder is pinned: by the names and hashes of its files.

use crate::snapshot::hash::Hash;

/// Each file's path below the folder, with its hash.
pub type Listing = Vec<(String, Hash)>;

/// What file managers and Python leave behind would differ between machines.
pub fn is_content(name: &str) -> bool {
    ![".git", ".DS_Store", "Thumbs.db", "__pycache__"].contains(&name)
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
