//! Signed approvals, as files and as cryptography. Which of them count is `runner/approval`'s say.
//!
//! A [`review::Review`] lists what one person approved at one sitting, under one SSH signature. A
//! case's [`chain::Chain`] lists the reviews that approved it, and each names the one before.

pub mod chain;
pub mod ledger;
pub mod review;
pub mod seal;
pub mod signers;
#[cfg(test)]
mod tests;

use super::body::Body;
use super::hash::Hash;
use crate::base::problem::{Problem, Result};

/// Keeps a signature for git, or for a file, from counting as an approval.
pub const NAMESPACE: &str = "goldpath-approval";
const FORMAT: &str = "1";

/// What a review signs of a snapshot: its file, less insta's header.
pub fn hash_of(body: &Body) -> Hash {
    Hash::of_bytes(format!("{body}\n").as_bytes())
}

fn title(kind: &str) -> String {
    format!("goldpath {kind}, format {FORMAT}")
}

fn check_title(kind: &str, text: &str) -> Result<()> {
    let line = text.lines().next().unwrap_or_default();
    match line.strip_prefix(&format!("goldpath {kind}, format ")) {
        Some(FORMAT) => Ok(()),
        Some(format) => Err(Problem::from_later_release(
            &format!("{kind} file"),
            format,
            FORMAT,
        )),
        None => Err(damaged(kind)),
    }
}

fn damaged(kind: &str) -> Problem {
    Problem::new(format!("the {kind} file is damaged")).help("restore it from version control")
}
