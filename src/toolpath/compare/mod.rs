//! Whether two jobs are the same. It sees steps and typed state, never a language.

pub mod departure;
pub(super) mod flow;
mod layer;
pub mod mismatch;
mod ordered;
pub mod piece;
pub mod pieces;
pub mod rules;
pub(super) mod shape;
pub(super) mod state;

use self::mismatch::{Agreement, Mismatch};
use self::rules::{Mode, Rules};
pub use self::shape::MAX_BEADS;
pub use self::state::hash_of;
use super::stream::Steps;
use crate::base::problem::Result;

/// `None` if two jobs differ under `rules`. Stops reading at the first difference.
pub fn agree(jobs: [Steps; 2], rules: &Rules) -> Result<Option<Agreement>> {
    match rules.mode {
        Mode::Moves | Mode::Path => ordered::agree(jobs, rules),
        Mode::Beads | Mode::Shape => Ok(shape::judge(jobs, rules)?.ok()),
    }
}

/// `None` if they agree. Where order counts, it reads on to where they agree again.
pub fn first_mismatch(jobs: [Steps; 2], rules: &Rules) -> Result<Option<Mismatch>> {
    match rules.mode {
        Mode::Moves | Mode::Path => {
            let jobs = jobs.map(|steps| ordered::Track::new(steps, rules));
            ordered::mismatches(jobs, rules).next().transpose()
        }
        Mode::Beads | Mode::Shape => Ok(shape::judge(jobs, rules)?.err()),
    }
}
