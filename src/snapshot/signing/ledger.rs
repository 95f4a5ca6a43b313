//! The files of signed approvals in a `snapshots/` folder.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::chain::Chain;
use super::damaged;
use super::review::Review;
use super::seal::Seal;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::snapshot::atomic::{self, unwritable};
use crate::snapshot::hash::Hash;
use crate::snapshot::store::{FOLDER, Store};

pub const CHAIN_SUFFIX: &str = ".approvals";
/// For each file of a ledger, and for a list of signers.
pub const MAX_FILE_MIB: u64 = 64;
const REVIEWS: &str = "reviews";

/// A review that has the hash that it is filed under.
pub struct Filed {
    pub review: Review,
    /// An overruled review is a link in its chains even if its signature is worthless.
    pub seal: Result<Seal>,
}

type Slot = Arc<OnceLock<Result<Arc<Filed>>>>;

pub struct Ledger {
    folder: PathBuf,
    /// So that a review's signature is checked once, however many cases it covers.
    opened: Mutex<HashMap<Hash, Slot>>,
}

fn chain_file(name: &str) -> String {
    format!("{name}{CHAIN_SUFFIX}")
}

/// The text and its signature, below `snapshots/`.
pub fn review_files(id: Hash) -> [String; 2] {
    ["txt", "sig"].map(|extension| format!("{REVIEWS}/{}.{extension}", id.hex()))
}

pub fn shown(file: &str) -> String {
    format!("{FOLDER}/{file}")
}

pub fn shown_chain(name: &str) -> String {
    shown(&chain_file(name))
}

impl Ledger {
    pub fn of(store: &Store) -> Self {
        Self {
            folder: store.folder().to_owned(),
            opened: Mutex::default(),
        }
    }

    /// Empty for a case that was never signed.
    pub fn chain(&self, name: &str) -> Result<Chain> {
        let text = self.read(&chain_file(name))?;
        text.map_or_else(|| Ok(Chain::default()), |text| Chain::parse(&text))
            .map_err(|problem| problem.in_file(shown_chain(name)))
    }

    pub fn review(&self, id: Hash) -> Result<Arc<Filed>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = opened.entry(id).or_default().clone();
        drop(opened);
        slot.get_or_init(|| self.open_review(id)).clone()
    }

    fn open_review(&self, id: Hash) -> Result<Arc<Filed>> {
        let [text_file, signature_file] = review_files(id);
        let read = |file: &str| {
            self.read(file)?.ok_or_else(|| {
                Problem::new("a file of a signed review is missing")
                    .help(format!("commit {FOLDER}/{REVIEWS}/ with the snapshots"))
                    .in_file(shown(file))
            })
        };
        let text = read(&text_file)?;
        let review = match Hash::of_bytes(text.as_bytes()) == id {
            true => Review::parse(&text),
            false => Err(damaged("review")),
        };
        Ok(Arc::new(Filed {
            review: review.map_err(|problem| problem.in_file(shown(&text_file)))?,
            seal: read(&signature_file)
                .and_then(|signature| Seal::verify(&text, &signature))
                .map_err(|problem| problem.in_file(shown(&signature_file))),
        }))
    }

    pub fn review_ids(&self) -> BTreeSet<Hash> {
        let id = |entry: fs::DirEntry| Hash::from_hex(entry.path().file_stem()?.to_str()?);
        let entries = fs::read_dir(self.folder.join(REVIEWS));
        entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(id)
            .collect()
    }

    pub fn write_review(&self, text: &str, signature: &str) -> Result<Hash> {
        let id = Hash::of_bytes(text.as_bytes());
        let [text_file, signature_file] = review_files(id);
        self.write(&signature_file, signature)?;
        self.write(&text_file, text).map(|()| id)
    }

    pub fn write_chain(&self, name: &str, chain: &Chain) -> Result<()> {
        self.write(&chain_file(name), &chain.to_string())
    }

    /// With `\n` for line ends, as it was signed, whatever git has made of them.
    fn read(&self, file: &str) -> Result<Option<String>> {
        let path = self.folder.join(file);
        if path.try_exists().is_ok_and(|exists| !exists) {
            return Ok(None);
        }
        let input = Input::new(&shown(file), move || Ok(Box::new(File::open(&path)?)));
        input
            .read_text("a file of approvals", MAX_FILE_MIB)
            .map(Some)
    }

    fn write(&self, file: &str, text: &str) -> Result<()> {
        atomic::write(&self.folder.join(file), text.as_bytes())
            .map_err(|error| unwritable(&shown(file), &error))
    }
}
