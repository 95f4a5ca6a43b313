//! A job, one layer at a time.

use super::piece::Piece;
use super::pieces::Pieces;
use crate::base::problem::Result;
use crate::toolpath::stream::{BATCH, Stream};

/// A layer is expected to be like the last, up to this many pieces.
const MAX_RESERVED: usize = 1 << 14;

/// The pieces of one run of moves with the same layer number.
pub struct Layer {
    /// Never empty.
    pub pieces: Vec<Piece>,
    /// False if there were more than the limit, and the rest are left out.
    pub is_whole: bool,
}

/// Of the pieces that `keeps` takes. A job that `is_spatial` comes as one layer.
pub fn layers(
    mut pieces: Pieces,
    mut keeps: impl FnMut(&Piece) -> Result<bool> + Send + 'static,
    limit: usize,
    is_spatial: bool,
) -> Stream<Layer> {
    let (mut batch, mut taken) = (Vec::new(), 0);
    // The piece or the problem that ended the last layer, and how long that was.
    let (mut first, mut problem, mut expected) = (None, None, 0);
    Box::new(std::iter::from_fn(move || {
        let mut layer = Layer {
            pieces: Vec::with_capacity(expected),
            is_whole: true,
        };
        layer.pieces.extend(first.take());
        loop {
            if taken == batch.len() && problem.is_none() {
                batch.clear();
                (taken, problem) = (0, pieces.fill(&mut batch, BATCH).err());
            }
            let Some(piece) = batch.get(taken) else { break };
            taken += 1;
            let is_next = |first: &Piece| !is_spatial && first.layer != piece.layer;
            match keeps(piece) {
                Ok(false) => {}
                Ok(true) if layer.pieces.first().is_some_and(is_next) => {
                    first = Some(piece.clone());
                    break;
                }
                Ok(true) if layer.pieces.len() < limit => layer.pieces.push(piece.clone()),
                Ok(true) => layer.is_whole = false,
                Err(refusal) => (taken, problem) = (batch.len(), Some(refusal)),
            }
        }
        expected = layer.pieces.len().min(MAX_RESERVED);
        match layer.pieces.is_empty() {
            true => problem.take().map(Err),
            false => Some(Ok(layer)),
        }
    }))
}
