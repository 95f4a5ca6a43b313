//! A branch's change to the list of signers, which someone on the ref's list must sign.
//!
//! Its chain has the list's own name. A signature covers the list before and after, and must
//! extend the chain that the ref has now, so that none can be used twice.

use super::base::Base;
use super::git::Git;
use super::list::List;
use super::signing::{Decision, Footing};
use super::{Approvals, Trust};
use crate::base::problem::{Problem, Result};
use crate::runner::project::Project;
use crate::snapshot::signing::chain::Chain;
use crate::snapshot::signing::hash_of;
use crate::snapshot::signing::signers::FILE;

const USUAL_BASES: [&str; 7] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
    "HEAD",
];

impl Approvals {
    /// The ref's signers, if the list needs their signature. Without a base this guesses the
    /// protected branch, so it serves for signing and never for a verdict.
    pub fn over_changed_list(project: &Project, trust: &Trust) -> Result<Option<Self>> {
        let guess = || {
            let git = Git(&project.root);
            let exists = |name: &&str| git.text(&["rev-parse", "--verify", name]).is_ok();
            let trust = Trust {
                base: Some(USUAL_BASES.into_iter().find(exists)?.to_owned()),
                ..trust.clone()
            };
            Self::load(project, &trust).ok()?
        };
        let approvals = match trust.base {
            Some(_) => Self::load(project, trust)?,
            None => guess(),
        };
        Ok(approvals.filter(|approvals| approvals.list_fault().is_some()))
    }

    pub fn list(&self) -> Option<&List> {
        self.list.as_ref()
    }

    /// Why the tree's list of signers must not be merged.
    pub fn list_fault(&self) -> Option<Problem> {
        let (list, base) = self.list.as_ref().zip(self.base.as_ref())?;
        let chain = self.ledger.chain(FILE).ok();
        let inherited = self.inherited(FILE).ok();
        let keeps_chain = chain.as_ref() == base.list_chain.as_ref().ok()
            || chain == inherited.map(|chain| chain.cloned().unwrap_or_default());
        let what = match (list.is_unchanged(), &list.in_tree) {
            (true, _) if keeps_chain => return None,
            (true, _) => "the approvals of the list of signers differ from those",
            (false, Ok(None)) => "the list of signers is gone, and there is one",
            (false, _) => "the list of signers is not the one",
        };
        let cause = self.verify_list(list, base).err()?;
        let problem = Problem::new(format!("{what} in `{}`", base.name))
            .note(cause.to_string())
            .help(format!(
                "restore it, or have someone who is a signer there run `{}`",
                self.sign_command(FILE)
            ));
        Some(problem.in_file(&list.path))
    }

    fn verify_list(&self, list: &List, base: &Base) -> Result<()> {
        let (body, chain) = (list.body()?, self.list_chain_beyond(base)?);
        let (filed, ruling) = self.link(FILE, &chain, chain.reviews.len() - 1)?;
        if ruling.snapshot != Some(hash_of(&body)) {
            return Err(Problem::new("the last signature is for another change"));
        }
        self.approval_by(FILE, &filed, false).map(drop)
    }

    /// The tree's chain, if it adds to the ref's.
    fn list_chain_beyond(&self, base: &Base) -> Result<Chain> {
        let known = &base.list_chain.as_ref().map_err(Clone::clone)?.reviews;
        let chain = self.ledger.chain(FILE)?;
        if chain.reviews.len() <= known.len() || !chain.reviews.starts_with(known) {
            return Err(Problem::new("no signer has signed this change"));
        }
        for index in known.len()..chain.reviews.len() {
            self.link(FILE, &chain, index)?;
        }
        Ok(chain)
    }

    pub(super) fn list_decision(&self) -> Result<Option<Decision>> {
        let Some((list, base)) = self.list.as_ref().zip(self.base.as_ref()) else {
            return Ok(None);
        };
        let chain = self
            .list_chain_beyond(base)
            .or_else(|_| base.list_chain.clone())?;
        Ok(Some(Decision {
            name: FILE.to_owned(),
            body: Some(list.body()?),
            footing: Footing { chain, doubt: None },
        }))
    }
}
