//! The text that is signed: what one person approved at one sitting.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;

use super::{check_title, damaged, title};
use crate::base::problem::Result;
use crate::snapshot::hash::Hash;

const KIND: &str = "review";

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// By the signer's own clock, so it proves nothing.
    pub time: Timestamp,
    /// One line.
    pub reason: Option<String>,
    pub cases: BTreeMap<String, Ruling>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruling {
    /// `None` retires the case.
    pub snapshot: Option<Hash>,
    pub earlier: Earlier,
}

/// The review that approved the case before this one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Earlier {
    None,
    /// The signer judged only the change from it, so this approval is no better than that one.
    Replaced(Hash),
    /// The signer did not trust it, and judged the whole snapshot.
    Overruled(Hash),
}

impl Earlier {
    pub fn id(self) -> Option<Hash> {
        match self {
            Self::None => None,
            Self::Replaced(id) | Self::Overruled(id) => Some(id),
        }
    }
}

impl Review {
    /// Accepts only the one spelling that `Display` writes, so that no signed text goes unread.
    pub fn parse(text: &str) -> Result<Self> {
        check_title(KIND, text)?;
        let review = Self::read(text).filter(|review| review.to_string() == text);
        review.ok_or_else(|| damaged(KIND))
    }

    fn read(text: &str) -> Option<Self> {
        let mut blocks = text.split("\n\n");
        let mut head = blocks.next()?.lines().skip(1);
        Some(Self {
            time: head.next()?.strip_prefix("time: ")?.parse().ok()?,
            reason: head
                .next()
                .and_then(|line| line.strip_prefix("reason: "))
                .map(str::to_owned),
            cases: blocks.map(read_case).collect::<Option<_>>()?,
        })
    }
}

fn read_case(block: &str) -> Option<(String, Ruling)> {
    let mut lines = block.lines();
    let name = lines.next()?.strip_prefix("case: ")?;
    let snapshot = match lines.next()?.strip_prefix("snapshot: ")? {
        "retired" => None,
        hash => Some(Hash::parse(hash)?),
    };
    let earlier = match lines.next()?.split_once(": ")? {
        ("replaces", "nothing") => Earlier::None,
        ("replaces", id) => Earlier::Replaced(Hash::parse(id)?),
        ("overrules", id) => Earlier::Overruled(Hash::parse(id)?),
        _ => return None,
    };
    Some((name.to_owned(), Ruling { snapshot, earlier }))
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", title(KIND))?;
        writeln!(f, "time: {}", self.time.strftime("%Y-%m-%dT%H:%M:%SZ"))?;
        if let Some(reason) = &self.reason {
            writeln!(f, "reason: {reason}")?;
        }
        for (name, ruling) in &self.cases {
            writeln!(f, "\ncase: {name}")?;
            match ruling.snapshot {
                Some(hash) => writeln!(f, "snapshot: {hash}")?,
                None => writeln!(f, "snapshot: retired")?,
            }
            match ruling.earlier {
                Earlier::None => writeln!(f, "replaces: nothing")?,
                Earlier::Replaced(id) => writeln!(f, "replaces: {id}")?,
                Earlier::Overruled(id) => writeln!(f, "overrules: {id}")?,
            }
        }
        Ok(())
    }
}
