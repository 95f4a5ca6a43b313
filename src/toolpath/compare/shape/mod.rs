//! The comparisons `shape` and `beads`: the same material in each layer, whatever the order,
//! direction, seam and travel. Every stretch of bead needs a partner of its own in the other job.

mod coverage;
mod ledger;
mod margins;
mod pairing;
mod seams;
mod spots;

use std::sync::mpsc::{Receiver, sync_channel};

use self::coverage::{Coverage, coverage};
pub use self::ledger::Ledger;
use self::seams::Seams;
pub use self::seams::is_seam;
use super::layer::{Layer, layers};
use super::mismatch::{Agreement, Cause, Mismatch, Place};
use super::piece::{Kind, Piece};
use super::pieces::pieces;
use super::rules::{Mode, Rules};
use crate::base::problem::{Problem, Result};
use crate::toolpath::stream::{Steps, Stream, read_ahead};

/// The most straight pieces in one layer, all of which are in memory together.
pub const MAX_BEADS: usize = 2_000_000;

/// How closely the jobs agree, or the first way in which they do not.
pub fn judge(jobs: [Steps; 2], rules: &Rules) -> Result<Result<Agreement, Mismatch>> {
    let [(mut before, first), (mut after, second)] = jobs.map(|steps| sorted(steps, rules));
    let mut within_mm = None;
    loop {
        match (before.next().transpose()?, after.next().transpose()?) {
            (Some(before), Some(after)) => {
                let found = compare_layers([&before, &after], rules)?;
                if let Some(mismatch) = found.mismatch {
                    return Ok(Err(mismatch));
                }
                within_mm = Some(found.widest_mm.max(within_mm.unwrap_or(0.0)));
            }
            (Some(layer), None) => return Ok(Err(alone(&layer, 0))),
            (None, Some(layer)) => return Ok(Err(alone(&layer, 1))),
            (None, None) => break,
        }
    }
    let ledgers = [&received(&first)?, &received(&second)?];
    let mut mismatch = None;
    Ledger::mismatches(ledgers, rules, |it| {
        mismatch.get_or_insert(it);
    })?;
    if let Some(mismatch) = mismatch {
        return Ok(Err(mismatch));
    }
    if within_mm.is_none() && !ledgers[0].has_holes() {
        let mode = rules.mode.name();
        let message = format!("neither job deposits anything, so `{mode}` has nothing to compare");
        return Err(Problem::new(message).help("compare them as `path` or `moves`"));
    }
    Ok(Ok(Agreement {
        within_mm: within_mm.unwrap_or(0.0),
        passed_over: Ledger::passed_over(ledgers),
    }))
}

fn alone(layer: &Layer, side: usize) -> Mismatch {
    Mismatch::at([Place::of(&layer.pieces[0]); 2], Cause::Layer { side })
}

/// The beads of each layer and, once those are all read, the rest.
fn sorted(steps: Steps, rules: &Rules) -> (Stream<Layer>, Receiver<Ledger>) {
    let (sender, receiver) = sync_channel(1);
    let (own_rules, mut ledger) = (rules.clone(), Ledger::default());
    let keeps = move |piece: &Piece| {
        ledger.observe(piece, &own_rules)?;
        if matches!(piece.kind, Kind::End) {
            // Nobody waits for it if the beads have differed.
            let _ = sender.send(std::mem::take(&mut ledger).close(&own_rules));
        }
        match is_laid_by_turning(piece) {
            true => Err(no_place_for(piece, own_rules.mode)),
            false => Ok(is_bead(piece)),
        }
    };
    let layers = layers(pieces(steps, rules), keeps, MAX_BEADS, rules.is_spatial);
    (read_ahead(layers, |layer| layer.pieces.len()), receiver)
}

fn received(ledger: &Receiver<Ledger>) -> Result<Ledger> {
    let cut_off = |_| Problem::new("the toolpath stops before its end");
    ledger.try_recv().map_err(cut_off)
}

/// Such a bead belongs to no layer, and would pass unseen.
fn is_laid_by_turning(piece: &Piece) -> bool {
    piece.e > 0.0 && piece.from != piece.to && !piece.goes_somewhere()
}

fn no_place_for(piece: &Piece, mode: Mode) -> Problem {
    let (line, mode) = (piece.line, mode.name());
    let message =
        format!("line {line} extrudes while only a rotary axis moves, which `{mode}` cannot place");
    Problem::new(message).help("compare the jobs as `path`")
}

fn is_bead(piece: &Piece) -> bool {
    piece.deposit && piece.from != piece.to
}

/// Compares two layers that hold beads and nothing else.
fn compare_layers(layers: [&Layer; 2], rules: &Rules) -> Result<Coverage> {
    let beads = layers.map(|layer| layer.pieces.as_slice());
    let number = beads[1].first().map_or(0, |bead| bead.layer);
    if layers.iter().any(|layer| !layer.is_whole) {
        let message = format!(
            "layer {number} has more than {MAX_BEADS} segments, the limit for `{}`",
            rules.mode.name()
        );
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
