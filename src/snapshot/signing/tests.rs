use std::collections::BTreeMap;

use jiff::Timestamp;
use num_bigint::BigUint;
use sha2::{Digest, Sha256};
use signature::Signer;
use ssh_key::private::Ed25519Keypair;
use ssh_key::public::{KeyData, RsaPublicKey, SkEd25519};
use ssh_key::{Algorithm, HashAlg, LineEnding, Mpint, PublicKey, Signature, SshSig};

use super::chain::Chain;
use super::review::{Earlier, Review, Ruling};
use super::seal::Seal;
use super::signers::{Signers, matches_list};
use super::{NAMESPACE, rsa};
use crate::snapshot::hash::Hash;
use crate::testing::Random;

fn pair() -> Ed25519Keypair {
    Ed25519Keypair::from_seed(&[7; 32])
}

fn hardware_key() -> KeyData {
    KeyData::SkEd25519(SkEd25519::new(pair().public, "ssh:"))
}

fn written(key: KeyData) -> String {
    PublicKey::new(key, "a comment").to_openssh().unwrap()
}

/// As a FIDO authenticator signs, by PROTOCOL.u2f. The signature then claims `claimed` flags.
fn hardware_signature(text: &str, flags: u8, claimed: u8) -> String {
    let message = SshSig::signed_data(NAMESPACE, HashAlg::Sha512, text.as_bytes()).unwrap();
    let (application, message) = (Sha256::digest("ssh:"), Sha256::digest(message));
    let inner: Signature =
        pair().sign(&[&application[..], &[flags, 1, 1, 1, 1], &message].concat());
    let bytes = [inner.as_bytes(), &[claimed, 1, 1, 1, 1]].concat();
    let signature = Signature::new(Algorithm::SkEd25519, bytes).unwrap();
    let envelope = SshSig::new(hardware_key(), NAMESPACE, HashAlg::Sha512, signature);
    envelope.unwrap().to_pem(LineEnding::LF).unwrap()
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn a_touch_can_be_demanded_and_not_faked() {
    let list = format!("me {}\n", written(hardware_key()));
    let admits = |list: &str, flags| {
        let seal = Seal::verify("text", &hardware_signature("text", flags, flags)).unwrap();
        Signers::parse("list", list)
            .unwrap()
            .admit(&seal, Timestamp::UNIX_EPOCH)
            .is_ok()
    };
    let strict = format!("{list}#Goldpath: require-touch");
    assert!(admits(&list, 0) && admits(&strict, 1) && admits(&strict, 5));
    assert!(!admits(&strict, 0) && !admits(&strict, 4));
    assert!(Seal::verify("text", &hardware_signature("text", 0, 1)).is_err());
}

/// `ssh-keygen` signs with SHA-512 only. This is from `openssl dgst -sha256 -sign`.
#[test]
fn an_rsa_signature_holds_for_one_text_one_hash_and_one_value() {
    const MODULUS: &str = "\
        8f8e60dab8dc7f7ce9aed33924a073303291046760a2247dd17cf89f8c91ff4bb0b8739c337cf7b155d376\
        59c7912635e389ce3ac1c99307f8ad7f6e1beb028484ea74ae283c3fc9ce0530e1857eb1fd00f1e9eaf528\
        04a4060d8b049e7a760e8edb41cae0af6c849482e1254e78583e2e58078e6f91ec3f3b522eb383967b00dc\
        427b2605a2abe1adc29e5bbf33d1ee9edd535c10b00e26997753622f71c686d173d190dca3b01874eeb1ec\
        6730f235961455a6bb446a4b6b8307a60668967a01ac8b2e4f07e4ce7a1dd77c7db58480953b1c61f4b977\
        fd84e7ff352e2c29591d927c90489a37582dc7eccefa1cb83c6e6a6c7dfffd068b52566b6adfe302c9";
    const OF_TEXT: &str = "\
        6d009f70eef5306d55108d7c051f50a1e07bef9a5cfa508c31f103da00a99cc35d5bfca8f43fa9cfad1c5c\
        19dc6a5fe1b28f9602bc33afe6c2df2615a64d2b75a16ef07b443dfd177be4a82ac564039b4ff73c866cae\
        fe1d76ec7117a39756043eda80734266c04aa43fbe608c9344445297830dca091240fdfd759d1640e3b409\
        ad02b55bab8f40787fb88d755fa5c3269e093c4abdd14af7e5f4cbf9d0def1398b4e5b57ff15038eaf1b66\
        cbd17d07729d25da109a9f473cb3b2c74dda671ee49e1432c0d24ce4cb838aae5862c2c4ab55ae8f7284a0\
        53fb8be554bed6c6679876554e23c48f5e0c79a9bfdd8b05bae40f64e025028ec83fe01d3b7d0662ca";
    let [modulus, value] =
        [MODULUS, OF_TEXT].map(|hex| BigUint::parse_bytes(hex.as_bytes(), 16).unwrap());
    let mpint = |bytes: &[u8]| Mpint::from_bytes(bytes).unwrap();
    // The leading zero keeps it positive.
    let padded = [&[0], &modulus.to_bytes_be()[..]].concat();
    let key = RsaPublicKey::new(mpint(&[1, 0, 1]), mpint(&padded)).unwrap();
    let holds = |text: &str, hash, value: &BigUint| {
        let signature = Signature::new(Algorithm::Rsa { hash }, value.to_bytes_be()).unwrap();
        rsa::verifies(&key, text.as_bytes(), &signature)
    };
    let sha256 = Some(HashAlg::Sha256);
    assert!(holds("text", sha256, &value));
    assert!(!holds("other text", sha256, &value));
    assert!(!holds("text", Some(HashAlg::Sha512), &value));
    // It opens to the same block, but RFC 8017 (5.2.2) has it out of range.
    assert!(!holds("text", sha256, &(value + modulus)));
}

#[test]
fn options_restrict_a_key() {
    let key = KeyData::Ed25519(pair().public);
    let admits = |options: &str, at: &str| {
        let list = format!("\n  \"a b\"\t{options} {}\n", written(key.clone()));
        let signers = Signers::parse("list", &list).unwrap();
        signers.admit(&Seal::expected_of(&key), time(at)) == Ok("a b".to_owned())
    };
    let period = r#"Valid-After="20260101Z",valid-before="202603011230Z""#;
    for (options, at, expected) in [
        ("", "2026-01-01T00:00:00Z", true),
        (period, "2025-12-31T23:59:59Z", false),
        (period, "2026-01-01T00:00:00Z", true),
        (period, "2026-03-01T12:30:00Z", true),
        (period, "2026-03-01T12:30:01Z", false),
        (r#"valid-before="99991231Z""#, "2026-01-01T00:00:00Z", true),
        (r#"namespaces="git,gold*""#, "2026-01-01T00:00:00Z", true),
        (r#"namespaces="git""#, "2026-01-01T00:00:00Z", false),
        (
            r#"namespaces="*,!goldpath-approval""#,
            "2026-01-01T00:00:00Z",
            false,
        ),
        (r#"namespaces="""#, "2026-01-01T00:00:00Z", false),
        ("cert-authority", "2026-01-01T00:00:00Z", false),
    ] {
        assert_eq!(admits(options, at), expected, "{options} at {at}");
    }
}

#[test]
fn a_line_that_is_not_understood_is_named() {
    let key = written(hardware_key());
    for (line, cause) in [
        (key.clone(), "no name"),
        ("me ssh-ed25519 AAAA".to_owned(), "no public key"),
        (format!("me valid-before=20260101 {key}"), "double quotes"),
        (
            format!("me valid-before=\"2026-01-01\" {key}"),
            "not a time",
        ),
        (
            format!("me valid-before=\"2026010112\" {key}"),
            "not a time",
        ),
        (format!("me valid-before=\"20261301\" {key}"), "not a time"),
        (
            format!("me namespaces=\"a\",namespaces=\"*\" {key}"),
            "twice",
        ),
        (format!("me cert-authority=no {key}"), "unknown option"),
        ("# goldpath: require-tuch".to_owned(), "unknown directive"),
    ] {
        let problem = Signers::parse("list", &format!("me {key}\n{line}")).unwrap_err();
        assert!(
            problem.line == Some(2) && problem.message.contains(cause),
            "{problem}"
        );
    }
}

#[test]
fn patterns_match_whole_names() {
    assert!(matches_list("x,*@e?ample.com", "a@example.com") && matches_list("a**", "a"));
    assert!(matches_list("*,!b", "a"));
    assert!(!matches_list("*@example.com", "a@example.com.org"));
    assert!(!matches_list("!b", "a") && !matches_list("a?", "a") && !matches_list("a", "ba"));
}

/// Users keep these files for ever, so this spelling may not change.
fn stored_review() -> String {
    let hash = Hash([0xab; 32]);
    format!(
        "goldpath review, format 1\ntime: 2026-04-30T14:05:00Z\nreason: new seam\n\n\
         case: a b\nsnapshot: {hash}\nreplaces: nothing\n\n\
         case: b\nsnapshot: retired\nreplaces: {hash}\n\n\
         case: c\nsnapshot: {hash}\noverrules: {hash}\n"
    )
}

fn stored_chain() -> String {
    let hash = Hash([0xab; 32]);
    format!(
        "goldpath approvals, format 1\nreview: {hash}\n\ngoldpath snapshot, format 1\n\nsettings:\n  a: 1\n"
    )
}

#[test]
fn format_1_reads_as_it_always_has() {
    let hash = Hash([0xab; 32]);
    let ruling = |name: &str, snapshot, earlier| (name.to_owned(), Ruling { snapshot, earlier });
    let expected = Review {
        time: time("2026-04-30T14:05:00Z"),
        reason: Some("new seam".to_owned()),
        cases: BTreeMap::from([
            ruling("a b", Some(hash), Earlier::None),
            ruling("b", None, Earlier::Replaced(hash)),
            ruling("c", Some(hash), Earlier::Overruled(hash)),
        ]),
    };
    assert_eq!(Review::parse(&stored_review()), Ok(expected));
    let chain = Chain::parse(&stored_chain()).unwrap();
    assert_eq!(
        (chain.to_string(), chain.reviews),
        (stored_chain(), vec![hash])
    );
    assert!(Review::parse(&stored_review().replace("case: c", "case: b")).is_err());
    let newer = Review::parse(&stored_review().replace("format 1", "format 2"));
    assert!(newer.unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn damage_never_panics_and_never_verifies_other_text() {
    let (mut random, signature) = (Random(7), hardware_signature("text", 1, 1));
    let list = format!(
        "me valid-after=\"20260101Z\",namespaces=\"*\" {}",
        written(hardware_key())
    );
    let mut damage = |text: &str| {
        let (mut characters, at): (Vec<_>, _) = (text.chars().collect(), random.below(text.len()));
        match random.below(3) {
            0 => characters.truncate(at),
            1 => _ = characters.remove(at),
            _ => characters[at] = ['\n', '"', ' ', 'é', 'A', '9', ','][random.below(7)],
        }
        String::from_iter(characters)
    };
    for _ in 0..500 {
        let review = damage(&stored_review());
        assert!(
            Review::parse(&review)
                .ok()
                .is_none_or(|parsed| parsed.to_string() == review)
        );
        assert!(Seal::verify("other text", &damage(&signature)).is_err());
        let _ = (
            Chain::parse(&damage(&stored_chain())),
            Signers::parse("list", &damage(&list)),
        );
    }
}
