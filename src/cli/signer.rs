//! The arguments that say who may sign and who is signing, and the step that signs.

use std::path::PathBuf;

use super::common::{print, print_aside};
use crate::problem::{Problem, Result};
use crate::report::terminal::Page;
use crate::runner::approval::key::{HOW_TO_NAME, Key};
use crate::runner::approval::submission::Submission;
use crate::runner::approval::{Approvals, Trust};
use crate::runner::project::Project;
use crate::text::{counted, printable};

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
    pub fn load(&self, project: &Project, strict: bool) -> Result<Option<Approvals>> {
        let (signers, base) = (self.signers.clone(), self.base.clone());
        Approvals::load(
            project,
            &Trust {
                signers,
                base,
                strict,
            },
        )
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
        let warning = match signer {
            Signer::Keyless(_) => {
                format!("there is no key, so what you accept will not be signed: {HOW_TO_NAME}")
            }
            Signer::Needless if self.reason.is_some() => {
                "a reason is kept only with a signature, and this project has no signers".to_owned()
            }
            _ => return Ok(signer),
        };
        let mut page = Page::default();
        page.warning(&warning);
        print_aside(&page.text);
        Ok(signer)
    }

    /// For `sign`, which also renews approvals whose key has expired.
    pub fn ready_signer(&self, project: &Project) -> Result<Signer> {
        match self.find(project, self.trust.load(project, true)?)? {
            Signer::Needless => Err(Problem::new("the project has no signers")
                .help("list their keys in snapshots/allowed_signers, or pass `--signers FILE`")),
            Signer::Keyless(_) => {
                Err(Problem::new("there is no key to sign with").help(HOW_TO_NAME))
            }
            signer => Ok(signer),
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
        approvals.try_key(&key)?;
        Ok(Signer::Ready(approvals, key, self.reason.clone()))
    }
}

impl Signer {
    pub fn approvals(&self) -> Option<&Approvals> {
        match self {
            Self::Needless => None,
            Self::Keyless(approvals) | Self::Ready(approvals, ..) => Some(approvals),
        }
    }

    /// Those of [`Approvals::unsigned`], if they can be signed.
    pub fn unsigned(&self, project: &Project) -> Vec<String> {
        match self {
            Self::Ready(approvals, ..) => approvals.unsigned(project),
            _ => Vec::new(),
        }
    }

    /// One signature for all of them, if there is a key.
    pub fn sign(&self, submissions: &mut [Submission]) -> Result<()> {
        let Self::Ready(approvals, key, reason) = self else {
            return Ok(());
        };
        let decisions: Vec<_> = submissions
            .iter_mut()
            .filter_map(Submission::decision)
            .collect();
        if decisions.is_empty() {
            return Ok(());
        }
        let who = approvals.sign(&decisions, key, reason.as_deref())?;
        print(&format!(
            "Signed {} as {}.\n",
            counted(decisions.len(), "case"),
            printable(&who)
        ))
    }

    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Keyless(_) => "Next: a signer runs `goldpath sign --all`.",
            _ => "Next: commit snapshots/.",
        }
    }
}
