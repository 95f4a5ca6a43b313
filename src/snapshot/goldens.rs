//! Goldens: outputs' own bytes, gzipped, each in a file named by its hash.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::atomic;
use super::hash::Hash;
use crate::base::input::Input;
use crate::base::parallel;
use crate::base::problem::{Problem, Result};

pub const FOLDER: &str = "goldens";
pub const LFS_POINTER: &[u8] = b"version https://git-lfs";
/// For an output and so for a golden, uncompressed.
pub const MAX_OUTPUT_GIB: u64 = 16;

pub struct Goldens {
    folder: PathBuf,
    /// The folder as messages name it.
    shown: String,
}

impl Goldens {
    pub(super) fn new(folder: PathBuf, shown: String) -> Self {
        Self { folder, shown }
    }

    pub fn path(&self, hash: Hash) -> PathBuf {
        self.folder.join(format!("{}.gz", hash.hex()))
    }

    pub fn shown(&self, hash: Hash) -> String {
        format!("{}/{}.gz", self.shown, hash.hex())
    }

    /// The golden as it is stored, unverified.
    pub fn input(&self, hash: Hash, name: &str) -> Input {
        let path = self.path(hash);
        Input::new(name, move || {
            Ok(Box::new(
                MultiGzDecoder::new(File::open(&path)?).take(MAX_OUTPUT_GIB << 30),
            ))
        })
    }

    /// Whether the file holds what its name says.
    pub fn verify(&self, hash: Hash) -> Result<()> {
        if Hash::of(&self.input(hash, "")) == Ok(hash) {
            return Ok(());
        }
        let mut start = Vec::new();
        let read = |file: File| file.take(64).read_to_end(&mut start);
        let problem = match File::open(self.path(hash)).and_then(read) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Problem::new("the golden is missing")
                    .help("restore it from version control; goldens are committed with snapshots")
            }
            Err(error) => Problem::new(format!("the golden cannot be read: {error}")),
            Ok(_) if start.starts_with(LFS_POINTER) => {
                Problem::new("a Git LFS pointer is in the golden's place")
                    .help("run `git lfs pull`; in CI, check out with LFS")
            }
            Ok(_) => Problem::new("the golden is damaged: its content does not have its hash")
                .help("restore it from version control, or delete it and run again"),
        };
        Err(problem.in_file(self.shown(hash)))
    }

    /// [`Self::verify`] and `work`, side by side if the golden is large enough to repay a thread.
    pub fn verify_during<T>(
        &self,
        hash: Option<Hash>,
        work: impl FnOnce() -> T,
    ) -> (Result<()>, T) {
        const LARGE_BYTES: u64 = 64 << 10;
        let verify = || hash.map_or(Ok(()), |hash| self.verify(hash));
        let size = hash.and_then(|hash| fs::metadata(self.path(hash)).ok());
        if size.is_none_or(|data| data.len() < LARGE_BYTES) {
            return (verify(), work());
        }
        parallel::both(verify, work)
    }

    /// Keeps `content`, which must have `hash`. A file that is there already is never replaced.
    pub fn store(&self, hash: Hash, content: &Input) -> Result<()> {
        let path = self.path(hash);
        if path.exists() {
            return self.verify(hash);
        }
        let reader = content.open()?;
        let compress = |file: &mut File| {
            let mut encoder = GzEncoder::new(file, Compression::default());
            if Hash::while_copying(reader, &mut encoder)? != hash {
                let name = content.name();
                return Err(io::Error::other(format!(
                    "{name} changed while it was judged"
                )));
            }
            encoder.finish().map(drop)
        };
        atomic::write_with(&path, compress)
            .map_err(|error| atomic::unwritable(&self.shown(hash), &error))
    }

    pub fn hashes(&self) -> Vec<Hash> {
        let hash =
            |entry: fs::DirEntry| Hash::from_hex(entry.file_name().to_str()?.strip_suffix(".gz")?);
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut hashes: Vec<_> = entries.filter_map(hash).collect();
        hashes.sort();
        hashes
    }
}
