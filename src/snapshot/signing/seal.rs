//! A true SSH signature (OpenSSH's PROTOCOL.sshsig), before anyone asks whose key it is.

use signature::Verifier;
use ssh_key::encoding::Encode;
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, Certificate, EcdsaCurve, HashAlg, Signature, SshSig};

use super::{NAMESPACE, rsa};
use crate::base::problem::{Problem, Result};

/// A hardware key's signature ends with a byte of flags and four of a counter (PROTOCOL.u2f).
const FLAGS_FROM_END: usize = 4;
const USER_PRESENT: u8 = 1;

#[derive(Debug, Clone)]
pub struct Seal {
    pub key: KeyData,
    /// Truly signed by the authority that it names.
    pub certificate: Option<Certificate>,
    /// Made by a hardware key that says that it was touched.
    pub touched: bool,
}

impl Seal {
    pub fn verify(text: &str, armored: &str) -> Result<Self> {
        let unreadable =
            |error: ssh_key::Error| Problem::new(format!("the signature cannot be read: {error}"));
        let envelope = SshSig::from_pem(armored.trim()).map_err(unreadable)?;
        if envelope.namespace() != NAMESPACE {
            return Err(Problem::new(format!(
                "the signature is for the namespace `{}`, not `{NAMESPACE}`",
                envelope.namespace()
            )));
        }
        let certificate = envelope.public_key().certificate();
        let key = certificate.map_or(envelope.public_key(), Certificate::public_key);
        let signed = SshSig::signed_data(NAMESPACE, envelope.hash_alg(), text.as_bytes());
        check(key, &signed.map_err(unreadable)?, envelope.signature())?;
        if let Some(certificate) = certificate {
            let issued = issued_part(certificate).map_err(unreadable)?;
            check(
                certificate.signature_key(),
                &issued,
                certificate.signature(),
            )
            .map_err(|problem| problem.context("in the signer's certificate"))?;
        }
        let flags = envelope.signature_bytes().iter().nth_back(FLAGS_FROM_END);
        Ok(Self {
            key: key.clone(),
            certificate: certificate.cloned(),
            touched: is_hardware(key) && flags.is_some_and(|flags| flags & USER_PRESENT != 0),
        })
    }

    /// The seal that `key` would make at best, to try it before anyone spends time on a review.
    pub fn expected_of(key: &KeyData) -> Self {
        let certificate = key.certificate();
        let key = certificate.map_or(key, Certificate::public_key);
        Self {
            key: key.clone(),
            certificate: certificate.cloned(),
            touched: is_hardware(key),
        }
    }

    /// As `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(HashAlg::Sha256).to_string()
    }
}

fn is_hardware(key: &KeyData) -> bool {
    key.is_sk_ed25519() || key.is_sk_ecdsa_p256()
}

/// All of a certificate but its last field, the authority's signature.
fn issued_part(certificate: &Certificate) -> ssh_key::Result<Vec<u8>> {
    let mut bytes = certificate.to_bytes()?;
    let signature = certificate.signature().encoded_len_prefixed()?;
    bytes.truncate(bytes.len().saturating_sub(signature));
    Ok(bytes)
}

fn check(key: &KeyData, message: &[u8], signature: &Signature) -> Result<()> {
    let holds = match (key.rsa(), key.algorithm()) {
        (Some(key), _) if rsa::is_sound(key) => rsa::verifies(key, message, signature),
        (
            _,
            algorithm @ (Algorithm::Ed25519
            | Algorithm::SkEd25519
            | Algorithm::SkEcdsaSha2NistP256
            | Algorithm::Ecdsa {
                curve: EcdsaCurve::NistP256 | EcdsaCurve::NistP384,
            }),
        ) => algorithm == signature.algorithm() && key.verify(message, signature).is_ok(),
        (rsa, algorithm) => {
            let size = rsa.map_or_else(String::new, |key| format!(" of {} bits", key.key_size()));
            return Err(Problem::new(format!("goldpath does not take this {algorithm} key{size}"))
                .help(format!(
                    "use Ed25519, ECDSA on P-256 or P-384, a hardware key, or RSA of {} to {} bits",
                    rsa::BITS.start(),
                    rsa::BITS.end()
                )));
        }
    };
    match holds {
        true => Ok(()),
        false => Err(Problem::new("the signature does not match what it signs")),
    }
}
