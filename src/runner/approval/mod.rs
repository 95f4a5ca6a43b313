//! Which signed approvals count. The whole policy on signers, chains and the base is here.

pub(super) mod base;
pub mod git;
pub mod inherited;
pub mod key;
pub mod list;
mod list_change;
mod root;
pub mod signing;
pub mod submission;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use self::base::Base;
use self::list::List;
use super::outcome::Approval;
use super::project::Project;
use crate::base::problem::{Problem, Result};
use crate::base::text::shell_words;
use crate::kinds::Case;
use crate::snapshot::body::{Body, clean_lines};
use crate::snapshot::signing::chain::Chain;
use crate::snapshot::signing::hash_of;
use crate::snapshot::signing::ledger::{CHAIN_SUFFIX, Filed, Ledger, shown, shown_chain};
use crate::snapshot::signing::review::{Earlier, Ruling};
use crate::snapshot::signing::seal::Seal;
use crate::snapshot::signing::signers::{self, Signers};
use crate::snapshot::store::State;

/// Where the signers and the earlier approvals come from.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    pub signers: Option<PathBuf>,
    pub base: Option<String>,
    /// Never take the time in a review as proof that a key had not yet expired.
    pub strict: bool,
}

pub struct Approvals {
    ledger: Ledger,
    /// `None` only while signing for a list that is kept elsewhere.
    signers: Option<Signers>,
    base: Option<Base>,
    /// `None` without a base, or if the repository does not track the signers.
    list: Option<List>,
    now: Timestamp,
    believes_times: bool,
}

impl Approvals {
    /// `None` if the project does not sign.
    pub fn load(project: &Project, trust: &Trust) -> Result<Option<Self>> {
        let root = &project.root;
        let base = trust.base.as_ref().map(|name| Base::read(project, name));
        let base = base.transpose()?;
        let own = project.store.folder().join(signers::FILE);
        let (signers, list) = match (&trust.signers, &base) {
            (Some(file), Some(base)) => match base.signers_in(root, file)? {
                Some((signers, list)) => (signers, Some(list)),
                None => (read_signers(&file.to_string_lossy(), file)?, None),
            },
            (Some(file), None) => (read_signers(&file.to_string_lossy(), file)?, None),
            (None, Some(base)) => match base.signers(root)? {
                Some((signers, list)) => (signers, Some(list)),
                None => return Ok(None),
            },
            (None, None) if own.symlink_metadata().is_err() => return Ok(None),
            (None, None) => (read_signers(&shown(signers::FILE), &own)?, None),
        };
        Ok(Some(Self {
            signers: Some(signers),
            // Whoever could back-date a review here could as well edit the list.
            believes_times: !trust.strict && trust.signers.is_none() && base.is_none(),
            base,
            list,
            ..Self::of_any_key(project)
        }))
    }

    /// For signing in a project whose signers only CI knows. Never for a verdict.
    pub fn of_any_key(project: &Project) -> Self {
        Self {
            ledger: Ledger::of(&project.store),
            signers: None,
            base: None,
            list: None,
            now: Timestamp::now(),
            believes_times: false,
        }
    }

    pub fn source(&self) -> Option<String> {
        self.signers.as_ref().map(|signers| signers.source.clone())
    }

    /// The approval of `body` as the snapshot of `name`, or the reason why there is none.
    pub fn of_snapshot(&self, name: &str, body: &Body) -> Result<Approval> {
        let cause = match self.latest(name)? {
            (chain, Some(approval)) if chain.signed.as_ref() == Some(body) => return Ok(approval),
            (_, None) => "the snapshot is not signed".to_owned(),
            (Chain { signed: None, .. }, Some(last)) => {
                format!(
                    "the snapshot is not signed since {} retired the case",
                    last.by
                )
            }
            (_, Some(last)) => format!("the snapshot is not the one that {} signed", last.by),
        };
        Err(Problem::new(cause).help(self.advice(name)))
    }

    /// The signed retirement of `name`, or the reason why there is none.
    pub fn of_retirement(&self, name: &str) -> Result<Approval> {
        match self.latest(name)? {
            (Chain { signed: None, .. }, Some(approval)) => Ok(approval),
            _ => Err(
                Problem::new("the case is gone, and no signer has retired it").help(format!(
                    "restore the case, or have a signer retire it with `{}`",
                    self.sign_command(name)
                )),
            ),
        }
    }

    /// The names that have or had an approval, and have no case.
    pub fn without_case(&self, project: &Project) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(project.store.names_ending_in(CHAIN_SUFFIX));
        names.extend(project.store.names(State::Approved));
        names.extend(
            self.base
                .iter()
                .flat_map(|base| base.chains.keys().cloned()),
        );
        names.retain(|name| project.is_orphan(name) && name != signers::FILE);
        names
    }

    /// Those of [`Self::without_case`] that are not properly retired.
    pub fn gone(&self, project: &Project) -> Vec<String> {
        let is_open = |name: &String| {
            project.store.path(name, State::Approved).exists() || self.of_retirement(name).is_err()
        };
        self.without_case(project)
            .into_iter()
            .filter(is_open)
            .collect()
    }

    /// Being skipped excuses a case from running, not from being the case that was signed.
    pub fn allow_skip(&self, name: &str, case: &Case) -> Result<()> {
        match self.signed_body(name)? {
            Some(signed) if signed.settings != clean_lines(&case.settings) => Err(Problem::new(
                "the case was edited since it was signed, and is skipped here",
            )
            .help("run and review it where the programs in its `requires` are installed")),
            _ => Ok(()),
        }
    }

    /// Whether the case may have had `tag` when it was signed. If so, dropping the tag must not
    /// take it out of a run.
    pub fn may_have_lost(&self, name: &str, case: &Case, tag: &str) -> bool {
        let is_lost = |line: &String| {
            line.starts_with("tags") && line.contains(tag) && !case.settings.contains(line)
        };
        self.signed_body(name).map_or(true, |signed| {
            signed.is_some_and(|body| body.settings.iter().any(is_lost))
        })
    }

    /// What stands signed for `name`, whatever its snapshot now holds. `None` for a case that is
    /// new; an error if there should be something and is not.
    fn signed_body(&self, name: &str) -> Result<Option<Body>> {
        let at_base = self
            .base
            .as_ref()
            .is_some_and(|base| base.chains.contains_key(name));
        match self.latest(name)? {
            (_, None) if at_base => {
                Err(Problem::new("the case is not signed").help(self.advice(name)))
            }
            (chain, _) => Ok(chain.signed),
        }
    }

    /// The chain of `name`, if it can be trusted, with its last approval.
    fn latest(&self, name: &str) -> Result<(Chain, Option<Approval>)> {
        let chain = self.ledger.chain(name)?;
        let approval = self.verify(name, &chain).map_err(|problem| {
            let help = problem.help.clone().unwrap_or_else(|| self.advice(name));
            problem.help(help).in_file(shown_chain(name))
        })?;
        Ok((chain, approval))
    }

    fn inherited(&self, name: &str) -> Result<Option<&Chain>> {
        let chain = self.base.as_ref().and_then(|base| base.chains.get(name));
        chain
            .map(|chain| chain.as_ref().map_err(Clone::clone))
            .transpose()
    }

    fn verify(&self, name: &str, chain: &Chain) -> Result<Option<Approval>> {
        let inherited = self
            .inherited(name)?
            .map_or(&[][..], |chain| &chain.reviews);
        if let Some(base) = self
            .base
            .as_ref()
            .filter(|_| !chain.reviews.starts_with(inherited))
        {
            return Err(Problem::new(format!(
                "the case has lost the approval that it has in `{}`",
                base.name
            )));
        }
        let Some(last) = chain.reviews.len().checked_sub(1) else {
            return Ok(None);
        };
        let (filed, mut ruling) = self.link(name, chain, last)?;
        if ruling.snapshot != chain.signed.as_ref().map(hash_of) {
            return Err(Problem::new("the copy of the signed snapshot was edited"));
        }
        let approval = self.approval_by(name, &filed, last < inherited.len())?;

        // Back to the base every link must hold, and so must each approval that the next signer
        // took on trust: they were shown only the change from it.
        let first_new = self.base.as_ref().map_or(last, |_| inherited.len());
        let mut relied_on = true;
        for index in (first_new..last).rev() {
            relied_on &= matches!(ruling.earlier, Earlier::Replaced(_));
            let (filed, earlier) = self.link(name, chain, index)?;
            if relied_on {
                self.approval_by(name, &filed, false).map_err(|problem| {
                    problem.context("the approval builds on one that does not count")
                })?;
            }
            ruling = earlier;
        }
        Ok(Some(approval))
    }

    /// The review at `index`, which must speak of this case and follow the review before it.
    fn link(&self, name: &str, chain: &Chain, index: usize) -> Result<(Arc<Filed>, Ruling)> {
        let filed = self.ledger.review(chain.reviews[index])?;
        let ruling = filed.review.cases.get(name).copied();
        let ruling = ruling.ok_or_else(|| Problem::new("the signature is for other cases"))?;
        match ruling.earlier.id().as_ref() == chain.reviews[..index].last() {
            true => Ok((filed, ruling)),
            false => Err(Problem::new(
                "an approval does not follow the one that it was signed to replace",
            )),
        }
    }

    /// The holder of an expired key can put any time in a review. Only the base shows that it was
    /// really made earlier, so any other approval needs a key that is still valid.
    fn approval_by(&self, name: &str, filed: &Filed, is_inherited: bool) -> Result<Approval> {
        let (review, seal) = (&filed.review, filed.seal.as_ref().map_err(Clone::clone)?);
        let is_superseded = self
            .base
            .as_ref()
            .is_some_and(|base| base.superseded.contains(name));
        let by = match self.admit(seal, review.time) {
            // The branch is only behind a change of keys: merging it keeps the ref's new approval.
            Err(_) if is_inherited && is_superseded => seal.fingerprint(),
            result => result?,
        };
        let lapse = self.admit(seal, self.now).err().filter(|_| !is_inherited);
        match lapse {
            Some(lapse) if !self.believes_times => Err(lapse.note(
                "an approval outlives its key only if `--base REF` shows that it was merged in time",
            )),
            _ => Ok(Approval {
                by,
                key: seal.fingerprint(),
                time: review.time,
                reason: review.reason.clone(),
                time_unproven: lapse.is_some(),
            }),
        }
    }

    fn admit(&self, seal: &Seal, time: Timestamp) -> Result<String> {
        match &self.signers {
            Some(signers) => signers.admit(seal, time),
            None => Ok(seal.fingerprint()),
        }
    }

    fn sign_command(&self, name: &str) -> String {
        let base = self.base.iter().flat_map(|base| ["--base", &base.name]);
        shell_words(["goldpath", "sign", name].into_iter().chain(base))
    }

    fn advice(&self, name: &str) -> String {
        format!(
            "a signer can see and sign it with `{}`",
            self.sign_command(name)
        )
    }
}

fn read_signers(source: &str, path: &Path) -> Result<Signers> {
    Signers::parse(source, &list::read_file(source, path)?)
}
