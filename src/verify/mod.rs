//! One module per kind of case: loaded data in, findings out. No files, no processes.

pub mod assembly;
