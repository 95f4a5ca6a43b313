//! The arguments that say who may sign and who is signing, and the step that signs.

use std::path::PathBuf;

use super::common::print;
use super::dialogue::warn;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, printable};
use crate::runner::approval::inherited::Inherited;
use crate::runner::approval::key::{HOW_TO_NAME, Key};
use crate::runner::approval::submission::Submission;
use crate::runner::approval::{Approvals, Trust};
use crate::runner::project::Project;

#[derive(clap::Args)]
pub struct TrustArgs {
    /// Who may approve, in OpenSSH's format [default: snapshots/allowed_signers, if it is there]
    #[arg(long, value_name = "FILE")]
    signers: Option<PathBuf>,
    /// The protected branch: the signers come from it, and its approvals must not be lost
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

impl TrustArgs {
    fn trust(&self, strict: bool) -> Trust {
        Trust {
            signers: self.signers.clone(),
            base: self.base.clone(),
            strict,
        }
    }

    pub fn load(&self, project: &Project, strict: bool) -> Result<Option<Approvals>> {
        Approvals::load(project, &self.trust(strict))
    }

    pub fn inherited(
        &self,
        project: &Project,
        approvals: Option<&Approvals>,
    ) -> Result<Option<Inherited>> {
        Inherited::load(project, &self.trust(false), approvals)
    }
}

#[derive(clap::Args)]
pub struct SignerArgs {
    /// The SSH key to sign with; a .pub file if the key is in an agent [default: git's user.signingkey]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Why, for the signed record
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    trust: TrustArgs,
}

pub enum Signer {
    /// The project does not sign.
    Needless,
    /// It does, but there is no key. What is accepted stays `unapproved`.
    Keyless(Approvals),
    Ready(Approvals, Key, Option<String>),
}

impl SignerArgs {
    /// For `accept` and `review`, which go on without a key, as `cargo insta review` would.
    pub fn signer(&self, project: &Project) -> Result<Signer> {
        let signer = self.find(project, self.trust.load(project, false)?)?;
        signer.try_key(signer.approvals())?;
        let warning = match signer {
            Signer::Keyless(_) => {
                format!("there is no key, so what you accept will not be signed: {HOW_TO_NAME}")
            }
            Signer::Needless if self.reason.is_some() => {
                "a reason is kept only with a signature, and this project has no signers".to_owned()
            }
            _ => return Ok(signer),
        };
        warn(&warning);
        Ok(signer)
    }

    /// For `sign`, which also renews approvals whose key has expired. Also gives the signers who
    /// must agree to a changed list. The key is not yet tried against either.
    pub fn ready_signer(&self, project: &Project) -> Result<(Signer, Option<Approvals>)> {
        let approvals = self.trust.load(project, true)?;
        let over_list = Approvals::over_changed_list(project, &self.trust.trust(true))?;
        let list_is_gone = || over_list.as_ref().map(|_| Approvals::of_any_key(project));
        match self.find(project, approvals.or_else(list_is_gone))? {
            Signer::Needless => Err(Problem::new("the project has no signers")
                .help("list their keys in snapshots/allowed_signers, or pass `--signers FILE`")),
            Signer::Keyless(_) => {
                Err(Problem::new("there is no key to sign with").help(HOW_TO_NAME))
            }
            signer => Ok((signer, over_list)),
        }
    }

    fn find(&self, project: &Project, approvals: Option<Approvals>) -> Result<Signer> {
        let (approvals, key) = match (approvals, &self.key) {
            (None, None) => return Ok(Signer::Needless),
            (approvals, Some(file)) => (
                approvals.unwrap_or_else(|| Approvals::of_any_key(project)),
                Key::from_file(file)?,
            ),
            (Some(approvals), None) => match Key::from_git(&project.root) {
                Some(key) => (approvals, key),
                None => return Ok(Signer::Keyless(approvals)),
            },
        };
        Ok(Signer::Ready(approvals, key, self.reason.clone()))
    }
}

/// What one signature covers.
pub fn subjects(cases: usize, has_list: bool) -> String {
    match (cases, has_list) {
        (_, false) => counted(cases, "case"),
        (0, true) => "the list of signers".to_owned(),
        (_, true) => format!("{} and the list of signers", counted(cases, "case")),
    }
}

impl Signer {
    pub fn approvals(&self) -> Option<&Approvals> {
        match self {
            Self::Needless => None,
            Self::Keyless(approvals) | Self::Ready(approvals, ..) => Some(approvals),
        }
    }

    /// Refuses a key whose signature `signers` would not count.
    pub fn try_key(&self, signers: Option<&Approvals>) -> Result<()> {
        match (self, signers) {
            (Self::Ready(_, key, _), Some(signers)) => signers.try_key(key),
            _ => Ok(()),
        }
    }

    /// Those of [`Approvals::unsigned`], if they can be signed.
    pub fn unsigned(&self, project: &Project) -> Vec<String> {
        match self {
            Self::Ready(approvals, ..) => approvals.unsigned(project),
            _ => Vec::new(),
        }
    }

    /// One signature for all of them and for the list of `over_list`, if there is a key.
    pub fn sign(
        &self,
        submissions: &mut [Submission],
        over_list: Option<&Approvals>,
    ) -> Result<()> {
        let Self::Ready(approvals, key, reason) = self else {
            return Ok(());
        };
        let decisions: Vec<_> = submissions
            .iter_mut()
            .filter_map(Submission::decision)
            .collect();
        if decisions.is_empty() && over_list.is_none() {
            return Ok(());
        }
        let what = subjects(decisions.len(), over_list.is_some());
        let who = approvals.sign(decisions, over_list, key, reason.as_deref())?;
        print(&format!("Signed {what} as {}.\n", printable(&who)))
    }

    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Keyless(_) => "Next: a signer runs `goldpath sign --all`.",
            _ => "Next: commit snapshots/.",
        }
    }
}
