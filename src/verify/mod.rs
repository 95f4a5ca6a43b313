//! One module per kind of case: loaded data in, findings out. No files, no processes.

pub mod figure;
pub mod findings;
pub mod output;
pub mod slice;
