//! What a machine does, whatever the file that said so, and whether two files say the same.

pub mod align;
mod flow;
mod index;
mod layer;
pub mod mismatch;
pub mod ordered;
pub mod piece;
pub mod profile;
pub mod read;
pub mod rules;
pub mod segment;
mod shape;
pub mod step;
pub mod stream;
pub mod survey;

use self::rules::{Mode, Rules};
pub use self::shape::unmodelled::mismatch as unmodelled_mismatch;
use self::stream::Steps;
use crate::base::problem::Result;

/// Two jobs are the same.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Agreement {
    /// The widest gap between two points that were matched.
    pub within_mm: f64,
}

/// `None` if two jobs differ under `rules`. Stops reading at the first difference.
pub fn agree(jobs: [Steps; 2], rules: &Rules) -> Result<Option<Agreement>> {
    match rules.mode {
        Mode::Moves | Mode::Path => ordered::agree(jobs, rules),
        Mode::Shape => shape::agree(jobs, rules),
    }
}
