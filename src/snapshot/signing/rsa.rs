//! RSASSA-PKCS1-v1_5 verification (RFC 8017, section 8.2.2).
//!
//! The `rsa` crate has an open advisory about the timing of private keys, which would show in every
//! user's audit. Verifying needs no secret, only one modular power.

use num_bigint::BigUint;
use ssh_key::public::RsaPublicKey;
use ssh_key::{Algorithm, HashAlg, Signature};

pub const BITS: std::ops::RangeInclusive<u64> = 2048..=16384;
const MAX_EXPONENT_BITS: u64 = 64;

fn modulus(key: &RsaPublicKey) -> BigUint {
    BigUint::from_bytes_be(key.n().as_bytes())
}

pub fn is_sound(key: &RsaPublicKey) -> bool {
    let exponent = BigUint::from_bytes_be(key.e().as_bytes());
    BITS.contains(&modulus(key).bits())
        && (2..=MAX_EXPONENT_BITS).contains(&exponent.bits())
        && exponent.bit(0)
}

/// Builds the one block that a true signature opens to and compares all of it, so that no padding
/// is ever parsed.
pub fn verifies(key: &RsaPublicKey, message: &[u8], signature: &Signature) -> bool {
    // The last arc of each hash's object identifier. SHA-1 has `hash: None`.
    let (hash, arc) = match signature.algorithm() {
        Algorithm::Rsa {
            hash: Some(hash @ HashAlg::Sha256),
        } => (hash, 1),
        Algorithm::Rsa {
            hash: Some(hash @ HashAlg::Sha512),
        } => (hash, 3),
        _ => return false,
    };
    let (modulus, value) = (modulus(key), BigUint::from_bytes_be(signature.as_bytes()));
    if !is_sound(key) || value >= modulus {
        return false;
    }
    let digest = hash.digest(message);
    let (digest, size) = (digest.as_slice(), digest.as_slice().len() as u8);
    let digest_info = [
        &[0x30, 17 + size, 0x30, 13][..],
        &[0x06, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc],
        &[0x05, 0, 0x04, size],
        digest,
    ]
    .concat();
    let padding = vec![0xff; modulus.bits().div_ceil(8) as usize - digest_info.len() - 3];
    let block = [&[0, 1][..], &padding, &[0], &digest_info].concat();
    let exponent = BigUint::from_bytes_be(key.e().as_bytes());
    value.modpow(&exponent, &modulus) == BigUint::from_bytes_be(&block)
}
