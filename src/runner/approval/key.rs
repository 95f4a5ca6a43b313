//! A person's key. `ssh-keygen` does the signing, so agents, passphrases and hardware keys work.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::git::Git;
use crate::base::platform::cleanup::Temporary;
use crate::base::problem::{Problem, Result};
use crate::snapshot::signing::NAMESPACE;
use crate::snapshot::signing::seal::Seal;
use crate::snapshot::signing::signers::public_key;
use crate::sources::{file_input, no_scratch};

pub const HOW_TO_NAME: &str = "pass `--key FILE`, or set git's `user.signingkey` to an SSH key";

pub enum Key {
    /// A private key, or a public one whose private half is in the agent.
    File(PathBuf),
    /// A public key written out in git's configuration.
    Literal(String),
}

impl Key {
    pub fn from_file(path: &Path) -> Result<Self> {
        match path.is_file() {
            true => Ok(Self::File(path.to_owned())),
            false => Err(Problem::new(format!(
                "there is no key at {}",
                path.display()
            ))),
        }
    }

    /// `None` if git has no signing key, or one for GnuPG.
    pub fn from_git(root: &Path) -> Option<Self> {
        let value = Git(root)
            .text(&["config", "--type=path", "user.signingkey"])
            .ok()?;
        let literal = value.strip_prefix("key::").unwrap_or(&value);
        match public_key(literal) {
            Some(_) => Some(Self::Literal(literal.to_owned())),
            None => Self::from_file(&root.join(&value)).ok(),
        }
    }

    /// What its signatures will say of it, if its public half is at hand.
    pub fn expected_seal(&self) -> Option<Seal> {
        let text = match self {
            Self::Literal(text) => text.clone(),
            Self::File(path) => {
                let public = match path.extension().is_some_and(|end| end == "pub") {
                    true => path.clone(),
                    false => path.with_added_extension("pub"),
                };
                file_input("", public).read_text("a key", 1).ok()?
            }
        };
        public_key(&text).as_ref().map(Seal::expected_of)
    }

    /// The armored signature of `text`. It may ask for a passphrase or a touch.
    pub fn sign(&self, text: &str) -> Result<String> {
        let folder = Temporary::folder().map_err(no_scratch)?;
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::write(&path, text).map(|()| path).map_err(no_scratch)
        };
        let key = match self {
            Self::File(path) => path.clone(),
            Self::Literal(text) => write("key.pub", text)?,
        };
        let review = write("review", text)?;
        // It keeps the terminal, for its prompts.
        let status = Command::new("ssh-keygen")
            .args(["-q", "-Y", "sign", "-n", NAMESPACE, "-f"])
            .args([&key, &review])
            .stdout(Stdio::null())
            .status()
            .map_err(|error| {
                Problem::new(format!("cannot run ssh-keygen: {error}"))
                    .help("signing needs OpenSSH 8.2 or later; verifying does not")
            })?;
        let signature = fs::read_to_string(review.with_extension("sig")).ok();
        signature
            .filter(|_| status.success())
            .ok_or_else(|| Problem::new("ssh-keygen did not sign").help("see its message above"))
    }
}
