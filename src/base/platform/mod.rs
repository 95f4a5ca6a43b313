//! The operating system: process groups, temporary files and clean-up on Ctrl-C. All code for one
//! system only is in here.

pub mod browser;
pub mod cleanup;
pub mod cores;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;
