//! A window of bounded size on the pieces of one job.

use std::collections::VecDeque;

use crate::base::problem::{Problem, Result};
use crate::toolpath::compare::piece::{Kind, Piece};
use crate::toolpath::stream::{Stream, read_ahead};

/// Pieces stay in the blocks that they were made in: copying them costs more than comparing them.
const BLOCK: usize = 256;
const BLOCKS_AHEAD: usize = 8;

pub struct Track {
    source: Stream<Vec<Piece>>,
    /// Only the last block of a job is not full.
    window: VecDeque<Vec<Piece>>,
    /// The first piece that is not forgotten. It is in the first block.
    start: usize,
    /// How many pieces have been read.
    loaded: usize,
}

impl Track {
    pub fn new(mut pieces: impl Iterator<Item = Result<Piece>> + Send + 'static) -> Self {
        let blocks = std::iter::from_fn(move || {
            let mut block = Vec::with_capacity(BLOCK);
            while block.len() < BLOCK {
                match pieces.next() {
                    Some(Ok(piece)) => block.push(piece),
                    Some(Err(problem)) => return Some(Err(problem)),
                    None => break,
                }
            }
            (!block.is_empty()).then_some(Ok(block))
        });
        Self {
            source: read_ahead(Box::new(blocks), BLOCKS_AHEAD),
            window: VecDeque::new(),
            start: 0,
            loaded: 0,
        }
    }

    /// Reads as far as piece `number`. False if the job ends before it.
    #[inline]
    pub fn load(&mut self, number: usize) -> Result<bool> {
        while self.loaded <= number {
            if !self.load_block()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn load_block(&mut self) -> Result<bool> {
        let last = self.window.back().and_then(|block| block.last());
        if last.is_some_and(|last| matches!(last.kind, Kind::End)) {
            return Ok(false);
        }
        let cut_off = || Err(Problem::new("the toolpath stops before its end"));
        let block = self.source.next().unwrap_or_else(cut_off)?;
        self.loaded += block.len();
        self.window.push_back(block);
        Ok(true)
    }

    /// The piece before piece `number`, if it is not forgotten.
    pub fn before(&self, number: usize) -> Option<&Piece> {
        (number > self.start).then(|| &self[number - 1])
    }

    pub fn forget_before(&mut self, number: usize) {
        let start = self.start.max(number);
        self.window.drain(..start / BLOCK - self.start / BLOCK);
        self.start = start;
    }
}

impl std::ops::Index<usize> for Track {
    type Output = Piece;

    /// A piece that is loaded and not forgotten.
    fn index(&self, number: usize) -> &Piece {
        &self.window[number / BLOCK - self.start / BLOCK][number % BLOCK]
    }
}
