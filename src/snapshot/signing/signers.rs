//! Who may approve: OpenSSH's `allowed_signers` (see ALLOWED SIGNERS in ssh-keygen(1)).

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use ssh_key::public::KeyData;
use ssh_key::{Certificate, PublicKey};

use super::NAMESPACE;
use super::seal::Seal;
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;

pub const FILE: &str = "allowed_signers";
/// In a comment, since `ssh-keygen` refuses a line with an option that it does not know.
const DIRECTIVE: &str = "goldpath:";
const REQUIRE_TOUCH: &str = "require-touch";
const OPTIONS: [&str; 4] = [
    "cert-authority",
    "namespaces",
    "valid-after",
    "valid-before",
];

#[derive(Debug)]
pub struct Signers {
    /// Where the list came from, for messages.
    pub source: String,
    lines: Vec<Signer>,
    require_touch: bool,
}

#[derive(Debug)]
struct Signer {
    principals: String,
    key: KeyData,
    is_authority: bool,
    namespaces: Option<String>,
    valid_after: Option<Timestamp>,
    valid_before: Option<Timestamp>,
}

impl Signers {
    /// A line that cannot be read is an error: it may have been meant to restrict.
    pub fn parse(source: &str, text: &str) -> Result<Self> {
        let mut signers = Self {
            source: source.to_owned(),
            lines: Vec::new(),
            require_touch: false,
        };
        for (line, number) in text.lines().zip(1..) {
            signers.add(line.trim()).map_err(|problem| {
                problem
                    .in_file(source)
                    .on_line(number)
                    .excerpt(shortened(line, 100))
            })?;
        }
        match signers.lines.is_empty() {
            true => Err(not_a_line("the list of signers has no key").in_file(source)),
            false => Ok(signers),
        }
    }

    fn add(&mut self, line: &str) -> Result<()> {
        if let Some(comment) = line.strip_prefix('#') {
            match comment
                .trim()
                .to_lowercase()
                .strip_prefix(DIRECTIVE)
                .map(str::trim)
            {
                Some(REQUIRE_TOUCH) => self.require_touch = true,
                Some(other) => return Err(Problem::unknown("directive", other, [REQUIRE_TOUCH])),
                None => {}
            }
        } else if !line.is_empty() {
            self.lines.push(Signer::parse(line)?);
        }
        Ok(())
    }

    /// Who made `seal`, if they might approve at `time`.
    pub fn admit(&self, seal: &Seal, time: Timestamp) -> Result<String> {
        let mut refusal = None;
        for signer in self.lines.iter().filter(|signer| signer.speaks_of(seal)) {
            match signer.admit(seal, time) {
                Ok(who) if self.require_touch && !seal.touched => {
                    return Err(Problem::new(format!(
                        "{} demands the touch of a hardware key, and the signature of {who} has none",
                        self.source
                    )));
                }
                Ok(who) => return Ok(who),
                Err(cause) => refusal = Some(cause),
            }
        }
        Err(Problem::new(refusal.unwrap_or_else(|| {
            format!("the key {} is not in {}", seal.fingerprint(), self.source)
        })))
    }
}

impl Signer {
    fn parse(line: &str) -> Result<Self> {
        let (principals, rest) = split_outside_quotes(line, char::is_whitespace);
        let (options, key) = match public_key(rest) {
            Some(key) => ("", key),
            None => {
                let (options, rest) = split_outside_quotes(rest, char::is_whitespace);
                let cause = match public_key(line) {
                    Some(_) => "the key has no name before it",
                    None => "the line has no public key that can be read",
                };
                (options, public_key(rest).ok_or_else(|| not_a_line(cause))?)
            }
        };
        let mut signer = Self {
            principals: principals.trim_matches('"').to_owned(),
            key,
            is_authority: false,
            namespaces: None,
            valid_after: None,
            valid_before: None,
        };
        let mut options = options;
        while !options.is_empty() {
            let (option, rest) = split_outside_quotes(options, |c| c == ',');
            signer.set(option)?;
            options = rest;
        }
        Ok(signer)
    }

    fn set(&mut self, option: &str) -> Result<()> {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let quoted = || {
            let inner = value
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'));
            inner.ok_or_else(|| {
                Problem::new(format!(
                    "`{name}` needs a value in double quotes, as OpenSSH does"
                ))
            })
        };
        let repeated = match name.to_lowercase().as_str() {
            "cert-authority" if option == name => std::mem::replace(&mut self.is_authority, true),
            "namespaces" => self.namespaces.replace(quoted()?.to_owned()).is_some(),
            "valid-after" => self.valid_after.replace(moment(quoted()?)?).is_some(),
            "valid-before" => self.valid_before.replace(moment(quoted()?)?).is_some(),
            _ => return Err(Problem::unknown("option", option, OPTIONS)),
        };
        match repeated {
            true => Err(Problem::new(format!("`{name}` is given twice"))),
            false => Ok(()),
        }
    }

    fn speaks_of(&self, seal: &Seal) -> bool {
        let authority = seal.certificate.as_ref().map(Certificate::signature_key);
        self.key == *authority.unwrap_or(&seal.key)
    }

    fn admit(&self, seal: &Seal, time: Timestamp) -> Result<String, String> {
        let who = &self.principals;
        if let Some(list) = self
            .namespaces
            .as_ref()
            .filter(|list| !matches_list(list, NAMESPACE))
        {
            return Err(format!(
                "the key of {who} is for the namespaces `{list}`, not `{NAMESPACE}`"
            ));
        }
        if let Some(start) = self.valid_after.filter(|start| time < *start) {
            return Err(format!("the key of {who} is not valid until {start}"));
        }
        if let Some(end) = self.valid_before.filter(|end| time > *end) {
            return Err(format!("the key of {who} expired at {end}"));
        }
        match (&seal.certificate, self.is_authority) {
            (None, false) => Ok(who.clone()),
            (Some(certificate), true) => self.holder_of(certificate, time),
            (None, true) => Err(format!("the key of {who} may only issue certificates")),
            (Some(_), false) => Err(format!("the key of {who} is not a `cert-authority`")),
        }
    }

    fn holder_of(&self, certificate: &Certificate, time: Timestamp) -> Result<String, String> {
        let refuse = |cause: &str| format!("the certificate `{}` {cause}", certificate.key_id());
        let period = certificate.valid_after()..certificate.valid_before();
        if !certificate.cert_type().is_user() {
            return Err(refuse("is a host's"));
        }
        if !certificate.critical_options().is_empty() {
            return Err(refuse(
                "has critical options, which goldpath cannot enforce",
            ));
        }
        if !u64::try_from(time.as_second()).is_ok_and(|second| period.contains(&second)) {
            return Err(refuse("has expired, or is not valid yet"));
        }
        let mut names = certificate.valid_principals().iter();
        let name = names.find(|name| matches_list(&self.principals, name));
        name.cloned()
            .ok_or_else(|| refuse(&format!("names no one in `{}`", self.principals)))
    }
}

fn not_a_line(cause: &str) -> Problem {
    Problem::new(cause).help(
        "a line is a name, then the content of a .pub file: `me@example.com ssh-ed25519 AAAA…`",
    )
}

/// `TYPE BASE64`, and whatever comment after it.
pub fn public_key(text: &str) -> Option<KeyData> {
    let fields: Vec<_> = text.split_whitespace().take(2).collect();
    let text = fields.join(" ");
    match Certificate::from_openssh(&text) {
        Ok(certificate) => Some(KeyData::Certificate(Box::new(certificate))),
        Err(_) => Some(PublicKey::from_openssh(&text).ok()?.key_data().clone()),
    }
}

fn split_outside_quotes(text: &str, is_separator: fn(char) -> bool) -> (&str, &str) {
    let mut quoted = false;
    let ends_field = |c: char| {
        quoted ^= c == '"';
        !quoted && is_separator(c)
    };
    let (field, rest) = text.split_once(ends_field).unwrap_or((text, ""));
    (field, rest.trim_start())
}

/// `YYYYMMDD[HHMM[SS]]`, in this machine's time zone unless `Z` follows.
fn moment(text: &str) -> Result<Timestamp> {
    let upper = text.to_uppercase();
    let (digits, zone) = match upper.strip_suffix('Z').or(upper.strip_suffix("UTC")) {
        Some(digits) => (digits, TimeZone::UTC),
        None => (upper.as_str(), TimeZone::system()),
    };
    let fits = [8, 12, 14].contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
    let civil = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}"));
    let civil = civil.ok().filter(|_| fits).ok_or_else(|| {
        Problem::new(format!("`{text}` is not a time"))
            .help("write YYYYMMDD or YYYYMMDDHHMM[SS], with Z at the end for UTC")
    })?;
    // Only the last days of 9999, which people write for "never", are out of range.
    Ok(zone.to_timestamp(civil).unwrap_or(Timestamp::MAX))
}

/// A pattern-list of ssh_config(5): one pattern must match, and none that starts with `!`.
pub(super) fn matches_list(list: &str, name: &str) -> bool {
    let mut found = false;
    for pattern in list.split(',') {
        match pattern.strip_prefix('!') {
            Some(pattern) if matches(pattern.as_bytes(), name.as_bytes()) => return false,
            Some(_) => {}
            None => found |= matches(pattern.as_bytes(), name.as_bytes()),
        }
    }
    found
}

fn matches(pattern: &[u8], name: &[u8]) -> bool {
    // Whether the pattern so far matches each length of the name's start.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for &token in pattern {
        if token == b'*' {
            (1..=name.len()).for_each(|end| reached[end] |= reached[end - 1]);
        } else {
            for (index, &byte) in name.iter().enumerate().rev() {
                reached[index + 1] = reached[index] && (token == b'?' || token == byte);
            }
            reached[0] = false;
        }
    }
    reached[name.len()]
}
