//! Named bytes that can be read more than once. Parsers and checks take these, never paths.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use super::encoding;
use super::problem::{Problem, Result};

pub type Reader = Box<dyn Read + Send>;

/// A file, a command's result or a stored golden. Cheap to clone.
#[derive(Clone)]
pub struct Input {
    name: Arc<str>,
    opener: Arc<dyn Fn() -> io::Result<Reader> + Send + Sync>,
}

impl Input {
    pub fn new(
        name: &str,
        opener: impl Fn() -> io::Result<Reader> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            opener: Arc::new(opener),
        }
    }

    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes: Arc<[u8]> = bytes.into().into();
        Self::new(name, move || Ok(Box::new(Cursor::new(bytes.clone()))))
    }

    /// For messages only. A golden has no extension, so formats are told by content.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.opener, &other.opener)
    }

    /// An unbuffered reader from the first byte.
    pub fn open(&self) -> Result<Reader> {
        (self.opener)().map_err(|error| self.unreadable(&error))
    }

    /// All of it, or a refusal that names `what` if there is more than `limit_mib`.
    pub fn read_bytes(&self, what: &str, limit_mib: u64) -> Result<Vec<u8>> {
        let limit = limit_mib << 20;
        let mut bytes = Vec::with_capacity(4 << 10);
        self.open()?
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| self.unreadable(&error))?;
        if bytes.len() as u64 > limit {
            let message = format!("larger than {limit_mib} MiB, the limit for {what}");
            return Err(Problem::new(message).in_file(self.name()));
        }
        Ok(bytes)
    }

    /// [`Self::read_bytes`], decoded by [`encoding::decode`].
    pub fn read_text(&self, what: &str, limit_mib: u64) -> Result<String> {
        encoding::decode(self.read_bytes(what, limit_mib)?)
            .map_err(|problem| problem.in_file(self.name()))
    }

    pub fn unreadable(&self, error: &io::Error) -> Problem {
        Problem::new(format!("cannot be read: {error}")).in_file(self.name())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Input({})", self.name)
    }
}
