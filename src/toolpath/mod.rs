//! What a machine does, whatever the file that said so.

pub mod step;
