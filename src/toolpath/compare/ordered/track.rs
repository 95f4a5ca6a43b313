//! A window of bounded size on the pieces of one job.

use std::collections::VecDeque;

use crate::base::problem::{Problem, Result};
use crate::toolpath::compare::piece::{Kind, Piece};
use crate::toolpath::compare::pieces::pieces;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::stream::{Steps, Stream, read_ahead};

/// Pieces stay in the blocks that they were made in: copying them costs more than comparing them.
const BLOCK: usize = 256;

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
    pub fn new(steps: Steps, rules: &Rules) -> Self {
        let (mut pieces, mut spare) = (pieces(steps, rules), Vec::new());
        let blocks = std::iter::from_fn(move || {
            let mut block = Vec::with_capacity(BLOCK + 2);
            block.append(&mut spare);
            if let Err(problem) = pieces.fill(&mut block, BLOCK) {
                return Some(Err(problem));
            }
            spare.extend(block.drain(BLOCK.min(block.len())..));
            (!block.is_empty()).then_some(Ok(block))
        });
        Self::of_blocks(read_ahead(Box::new(blocks), Vec::len))
    }

    /// The last of them is the end.
    pub fn of(pieces: &[Piece]) -> Self {
        let blocks = Vec::from_iter(pieces.chunks(BLOCK).map(|block| Ok(block.to_vec())));
        Self::of_blocks(Box::new(blocks.into_iter()))
    }

    fn of_blocks(source: Stream<Vec<Piece>>) -> Self {
        Self {
            source,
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
