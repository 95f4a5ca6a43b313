//! `NAME.approvals`: the reviews that approved one case, and a copy of what the last one signed.

use std::fmt;

use super::{check_title, damaged, title};
use crate::base::problem::{Problem, Result};
use crate::snapshot::body::Body;
use crate::snapshot::hash::Hash;

const KIND: &str = "approvals";

/// Only claims, until they are held against the reviews.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Chain {
    /// Oldest first.
    pub reviews: Vec<Hash>,
    /// `cargo insta review` overwrites the snapshot, and the next signer must see the change from
    /// this. A retired case has none.
    pub signed: Option<Body>,
}

impl Chain {
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(Problem::new("the approvals file holds a merge conflict")
                .help("take the protected branch's side whole, then run and review again")
                .on_line(index as u64 + 1));
        }
        check_title(KIND, text)?;
        let text = text.trim_end();
        let (head, copy) = text.split_once("\n\n").unwrap_or((text, ""));
        let review = |line: &str| Hash::parse(line.strip_prefix("review: ")?);
        let reviews: Option<Vec<_>> = head.lines().skip(1).map(review).collect();
        let signed = (!copy.is_empty()).then(|| Body::parse(copy)).transpose();
        Ok(Self {
            reviews: reviews
                .filter(|reviews| !reviews.is_empty())
                .ok_or_else(|| damaged(KIND))?,
            signed: signed.map_err(|problem| match problem.needs_upgrade {
                true => problem,
                false => damaged(KIND).note(&problem.message),
            })?,
        })
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", title(KIND))?;
        for id in &self.reviews {
            writeln!(f, "review: {id}")?;
        }
        match &self.signed {
            Some(body) => writeln!(f, "\n{body}"),
            None => Ok(()),
        }
    }
}
