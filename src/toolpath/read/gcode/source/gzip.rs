//! gzip, with limits on what it may unpack to.

use std::io::{self, Read, Take};

use flate2::read::MultiGzDecoder;

use super::damage::damaged;
use crate::base::input::Reader;

pub const MAGIC: &[u8] = &[0x1F, 0x8B];

const MAX_GIB: u64 = 32;
/// Real G-code shrinks to a third or a tenth. The ratio counts once `FREE_MIB` are unpacked.
const MAX_RATIO: u64 = 500;
const FREE_MIB: u64 = 128;

pub struct Decoder {
    /// `Take` counts the packed bytes.
    inner: MultiGzDecoder<Take<Reader>>,
    unpacked: u64,
}

impl Decoder {
    pub fn new(packed: Reader) -> Self {
        Self {
            inner: MultiGzDecoder::new(packed.take(u64::MAX)),
            unpacked: 0,
        }
    }
}

impl Read for Decoder {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(into).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged("its gzip data is cut off"),
            io::ErrorKind::InvalidInput => damaged(format!("its gzip data is damaged ({error})")),
            _ => error,
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.inner.get_ref().limit();
        if self.unpacked > MAX_GIB << 30 {
            return Err(damaged(format!(
                "it unpacks to more than {MAX_GIB} GiB, the limit for gzip"
            )));
        }
        if self.unpacked > FREE_MIB << 20 && self.unpacked / MAX_RATIO > packed {
            let message =
                format!("it unpacks to more than {MAX_RATIO} times its size, the limit for gzip");
            return Err(damaged(message));
        }
        Ok(count)
    }
}
