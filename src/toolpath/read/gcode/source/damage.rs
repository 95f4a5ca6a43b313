//! How a container says that it cannot be unpacked.

use std::io;

pub fn damaged(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}
