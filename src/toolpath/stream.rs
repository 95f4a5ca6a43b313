//! Steps as they are read, and reading them ahead on another thread.

use std::sync::mpsc::{Receiver, sync_channel};
use std::{thread, vec};

use super::step::Step;
use crate::base::problem::{Problem, Result};

pub type Stream<T> = Box<dyn Iterator<Item = Result<T>> + Send>;

/// Steps are handed on about so many at a time, which is much quicker than one by one.
pub const BATCH: usize = 128;

/// A job's steps. They end after the first problem.
pub struct Steps {
    batches: Stream<Vec<Step>>,
    batch: vec::IntoIter<Step>,
}

impl Steps {
    pub fn new(batches: impl Iterator<Item = Result<Vec<Step>>> + Send + 'static) -> Self {
        Self {
            batches: Box::new(batches),
            batch: vec::IntoIter::default(),
        }
    }

    pub fn of(mut steps: impl Iterator<Item = Result<Step>> + Send + 'static) -> Self {
        Self::new(std::iter::from_fn(move || {
            let batch: Result<Vec<_>> = steps.by_ref().take(BATCH).collect();
            Some(batch).filter(|it| !it.as_ref().is_ok_and(Vec::is_empty))
        }))
    }

    pub fn into_batches(self) -> Stream<Vec<Step>> {
        Box::new([Ok(self.batch.collect())].into_iter().chain(self.batches))
    }

    /// Those that `edit` keeps, as it leaves them.
    pub fn edited(self, mut edit: impl FnMut(&mut Step) -> bool + Send + 'static) -> Self {
        Self::new(self.into_batches().map(move |batch| {
            let mut batch = batch?;
            batch.retain_mut(&mut edit);
            Ok(batch)
        }))
    }
}

impl Iterator for Steps {
    type Item = Result<Step>;

    fn next(&mut self) -> Option<Result<Step>> {
        while self.batch.len() == 0 {
            match self.batches.next()? {
                Ok(batch) => self.batch = batch.into_iter(),
                Err(problem) => return Some(Err(problem)),
            }
        }
        self.batch.next().map(Ok)
    }
}

/// How many pieces of a toolpath are worth handing from one thread to another.
const WORTH_SENDING: usize = 2048;

/// Runs `source` on a thread of its own, a few batches ahead of whoever takes the items. `size`
/// counts the pieces in one. A source that fits in one batch needs no thread.
pub fn read_ahead<T: Send + 'static>(mut source: Stream<T>, size: fn(&T) -> usize) -> Stream<T> {
    let first = Batch::read(&mut source, size);
    if first.is_last {
        return Box::new(first.items.into_iter());
    }
    let (sender, receiver) = sync_channel(2);
    // If the thread cannot start, the sender is dropped, which the receiver reports.
    let _ = thread::Builder::new().spawn(move || {
        loop {
            let batch = Batch::read(&mut source, size);
            let is_last = batch.is_last;
            if sender.send(batch).is_err() || is_last {
                break;
            }
        }
    });
    Box::new(Ahead {
        items: first.items.into_iter(),
        rest: Some(receiver),
    })
}

struct Batch<T> {
    items: Vec<Result<T>>,
    is_last: bool,
}

impl<T> Batch<T> {
    fn read(source: &mut Stream<T>, size: fn(&T) -> usize) -> Self {
        let (mut items, mut total, mut is_last) = (Vec::new(), 0, false);
        while total < WORTH_SENDING && !is_last {
            let item = source.next();
            match &item {
                Some(Ok(item)) => total += size(item),
                _ => is_last = true,
            }
            items.extend(item);
        }
        Self { items, is_last }
    }
}

struct Ahead<T> {
    items: vec::IntoIter<Result<T>>,
    rest: Option<Receiver<Batch<T>>>,
}

impl<T> Iterator for Ahead<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        if let Some(item) = self.items.next() {
            return Some(item);
        }
        let rest = self.rest.take()?;
        // A reader that dies must not look like a file that ends.
        let Ok(batch) = rest.recv() else {
            return Some(Err(Problem::new(
                "the thread that reads the toolpath stopped",
            )));
        };
        self.rest = (!batch.is_last).then_some(rest);
        self.items = batch.items.into_iter();
        self.items.next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_arrives_in_order() {
        for count in 0..10 {
            let read: Result<Vec<_>> =
                read_ahead(Box::new((0..count).map(Ok)), |_| WORTH_SENDING / 3).collect();
            assert_eq!(read.unwrap(), Vec::from_iter(0..count));
        }
    }

    #[test]
    fn a_reader_that_dies_is_an_error() {
        let source = (0..10).map(|n| match n {
            7 => std::panic::resume_unwind(Box::new(())),
            _ => Ok(n),
        });
        assert!(read_ahead(Box::new(source), |_| WORTH_SENDING / 3).any(|item| item.is_err()));
    }
}
