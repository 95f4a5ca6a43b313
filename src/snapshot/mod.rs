//! What was approved: insta files and the golden store. Knows nothing of what a kind of case means.

pub mod atomic;
pub mod body;
pub mod format;
pub mod goldens;
pub mod hash;
pub mod signing;
pub mod store;
