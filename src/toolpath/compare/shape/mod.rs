//! The comparison `shape`: the same material in each layer, whatever the order, direction, seam and
//! travel. Every stretch of bead needs a partner of its own in the other job.

mod coverage;
mod pairing;
mod seams;
pub mod unmodelled;

use self::coverage::{Coverage, coverage};
use self::seams::Seams;
pub use self::seams::seam_gaps;
use self::unmodelled::Digest;
use super::layer::{Layer, layers};
use super::mismatch::Agreement;
use super::piece::{Piece, pieces};
use super::rules::Rules;
use crate::base::problem::{Problem, Result};
use crate::toolpath::stream::{Steps, Stream, read_ahead};

/// The most straight pieces in one layer, all of which are in memory together.
pub const MAX_BEADS: usize = 2_000_000;

pub fn agree(jobs: [Steps; 2], rules: &Rules) -> Result<Option<Agreement>> {
    let watched = jobs.map(|steps| Digest::watch(steps, rules));
    let [(mut before, text_before), (mut after, text_after)] =
        watched.map(|(steps, digest)| (bead_layers(steps, rules), digest));
    let mut within_mm = None;
    loop {
        match (before.next().transpose()?, after.next().transpose()?) {
            (Some(before), Some(after)) => {
                let found = compare_layers([&before, &after], rules)?;
                if found.mismatch.is_some() {
                    return Ok(None);
                }
                within_mm = Some(found.widest_mm.max(within_mm.unwrap_or(0.0)));
            }
            (None, None) if !text_before.is_like(&text_after) => return Ok(None),
            (None, None) if let Some(within_mm) = within_mm => {
                return Ok(Some(Agreement { within_mm }));
            }
            (None, None) => {
                let message = "neither job deposits anything, so `shape` has nothing to compare";
                return Err(Problem::new(message).help("compare them as `path` or `moves`"));
            }
            _ => return Ok(None),
        }
    }
}

fn bead_layers(steps: Steps, rules: &Rules) -> Stream<Layer> {
    let beads = pieces(steps, rules).filter_map(|piece| match piece {
        Ok(piece) if is_bead(&piece) => Some(Ok(piece)),
        Ok(piece) => is_laid_by_turning(&piece).then(|| Err(no_place_for(&piece))),
        Err(problem) => Some(Err(problem)),
    });
    read_ahead(layers(beads, MAX_BEADS), 1)
}

/// Such a bead belongs to no layer, and would pass unseen.
fn is_laid_by_turning(piece: &Piece) -> bool {
    piece.e > 0.0 && piece.from != piece.to && !piece.goes_somewhere()
}

fn no_place_for(piece: &Piece) -> Problem {
    let line = piece.line;
    let message =
        format!("line {line} extrudes while only a rotary axis moves, which `shape` cannot place");
    Problem::new(message).help("compare the jobs as `path`")
}

pub fn is_bead(piece: &Piece) -> bool {
    piece.deposit && piece.from != piece.to
}

/// Compares two layers that hold beads and nothing else.
pub fn compare_layers(layers: [&Layer; 2], rules: &Rules) -> Result<Coverage> {
    let beads = layers.map(|layer| layer.pieces.as_slice());
    let number = beads[1].first().map_or(0, |bead| bead.layer);
    if layers.iter().any(|layer| !layer.is_whole) {
        let message =
            format!("layer {number} has more than {MAX_BEADS} segments, the limit for `shape`");
        return Err(Problem::new(message).help("compare the jobs as `path`, which has no limit"));
    }
    let shares = pairing::pair_up(beads, rules)
        .map_err(|problem| problem.context(format!("layer {number}")))?;
    let strict = coverage(beads, &shares, None, rules);
    let Some(mut seams) = strict.mismatch.as_ref().and_then(|_| Seams::of(beads)) else {
        return Ok(strict);
    };
    let lenient = coverage(beads, &shares, Some(&mut seams), rules);
    Ok(if lenient.mismatch.is_some() || seams.are_even(rules) {
        lenient
    } else {
        strict
    })
}
