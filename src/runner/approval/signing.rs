//! Adds approvals: one review and one signature, for any number of cases.

use jiff::Timestamp;

use super::Approvals;
use super::key::Key;
use crate::base::problem::{Problem, Result};
use crate::base::text::printable;
use crate::runner::project::Project;
use crate::snapshot::body::Body;
use crate::snapshot::signing::chain::Chain;
use crate::snapshot::signing::hash_of;
use crate::snapshot::signing::review::{Earlier, Review, Ruling};
use crate::snapshot::signing::seal::Seal;
use crate::snapshot::store::State;

/// The chain that a new approval of a case would extend.
pub struct Footing {
    pub chain: Chain,
    /// Why its last approval does not count.
    pub doubt: Option<Problem>,
}

/// What a person has agreed to, held in memory so that they sign what they saw.
pub struct Decision {
    pub name: String,
    /// `None` retires the case.
    pub body: Option<Body>,
    pub footing: Footing,
}

impl Decision {
    fn ruling(&self) -> Ruling {
        Ruling {
            snapshot: self.body.as_ref().map(hash_of),
            earlier: match (self.footing.chain.reviews.last(), &self.footing.doubt) {
                (None, _) => Earlier::None,
                (Some(&id), None) => Earlier::Replaced(id),
                (Some(&id), Some(_)) => Earlier::Overruled(id),
            },
        }
    }
}

impl Approvals {
    /// With a base, a chain that does not hold gives way to the base's.
    pub fn footing(&self, name: &str) -> Result<Footing> {
        if printable(name) != name {
            return Err(
                Problem::new("a name with control characters cannot be signed")
                    .help("rename the case"),
            );
        }
        let chain = match (self.latest(name), &self.base) {
            (Ok((chain, _)), _) => return Ok(Footing { chain, doubt: None }),
            (Err(_), Some(_)) => self.inherited(name)?.cloned().unwrap_or_default(),
            (Err(_), None) => self.ledger.chain(name)?,
        };
        let doubt = self.verify(name, &chain).err();
        Ok(Footing { chain, doubt })
    }

    /// The cases whose approved snapshot needs a signature, and those that need retiring.
    pub fn unsigned(&self, project: &Project) -> Vec<String> {
        let is_unsigned = |name: &String| match project.store.read(name, State::Approved) {
            Ok(Some(body)) => self.of_snapshot(name, &body).is_err(),
            Ok(None) => false,
            Err(_) => true,
        };
        let names = project.entries.iter().map(|entry| entry.name.clone());
        names
            .filter(is_unsigned)
            .chain(self.gone(project))
            .collect()
    }

    /// Refuses a key whose signature would not count, if that can be told without using it.
    pub fn try_key(&self, key: &Key) -> Result<()> {
        let admitted = key.expected_seal().map(|seal| self.admit_now(&seal));
        admitted.transpose().map(drop)
    }

    fn admit_now(&self, seal: &Seal) -> Result<String> {
        self.admit(seal, Timestamp::now()).map_err(|problem| {
            problem.help("sign with another key, or have this one added to the signers first")
        })
    }

    /// Says who signed. Writes nothing unless the signature counts. `over_list` adds the change to
    /// the list of signers, which those signers must admit the key for.
    pub fn sign(
        &self,
        mut decisions: Vec<Decision>,
        over_list: Option<&Self>,
        key: &Key,
        reason: Option<&str>,
    ) -> Result<String> {
        let judges = [over_list, (!decisions.is_empty()).then_some(self)];
        decisions.extend(over_list.map(Self::list_decision).transpose()?.flatten());
        let one_line =
            |text: &str| printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        let ruling = |decision: &Decision| (decision.name.clone(), decision.ruling());
        let review = Review {
            time: Timestamp::now(),
            reason: reason.map(one_line).filter(|reason| !reason.is_empty()),
            cases: decisions.iter().map(ruling).collect(),
        };
        let text = review.to_string();
        let signature = key.sign(&text)?;
        let seal = Seal::verify(&text, &signature)?;
        let mut who = seal.fingerprint();
        for judge in judges.into_iter().flatten() {
            who = judge.admit_now(&seal)?;
        }
        let id = self.ledger.write_review(&text, &signature)?;
        for decision in decisions {
            let chain = Chain {
                reviews: [&decision.footing.chain.reviews[..], &[id]].concat(),
                signed: decision.body,
            };
            self.ledger.write_chain(&decision.name, &chain)?;
        }
        Ok(who)
    }
}
