//! A window of bounded size on the pieces of one job.

use std::collections::VecDeque;

use crate::problem::{Problem, Result};
use crate::toolpath::piece::{Kind, Piece};
use crate::toolpath::stream::Stream;

pub struct Track {
    source: Stream<Piece>,
    window: VecDeque<Piece>,
    /// The number of the first piece in `window`.
    start: usize,
}

impl Track {
    pub fn new(source: Stream<Piece>) -> Self {
        Self {
            source,
            window: VecDeque::new(),
            start: 0,
        }
    }

    /// Reads as far as piece `number`. False if the job ends before it.
    pub fn load(&mut self, number: usize) -> Result<bool> {
        while self.start + self.window.len() <= number {
            if matches!(self.window.back(), Some(last) if matches!(last.kind, Kind::End)) {
                return Ok(false);
            }
            let cut_off = || Err(Problem::new("the toolpath stops before its end"));
            let piece = self.source.next().unwrap_or_else(cut_off)?;
            self.window.push_back(piece);
        }
        Ok(true)
    }

    /// The piece before piece `number`, unless it is forgotten.
    pub fn before(&self, number: usize) -> Option<&Piece> {
        self.window.get(number.checked_sub(self.start + 1)?)
    }

    pub fn forget_before(&mut self, number: usize) {
        let count = number.saturating_sub(self.start);
        self.window.drain(..count);
        self.start += count;
    }
}

impl std::ops::Index<usize> for Track {
    type Output = Piece;

    /// A piece that is loaded and not forgotten.
    fn index(&self, number: usize) -> &Piece {
        &self.window[number - self.start]
    }
}
