//! Works on cases in parallel, and tells an observer as it goes.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::judge::Judge;
use super::outcome::Outcome;
use super::selection::Item;
use crate::base::parallel::cores;

const TICK: Duration = Duration::from_millis(250);
/// Outcomes are taken a few at a time, since waking for each of many small cases slows them down.
const NAP: Duration = Duration::from_millis(2);

pub enum Event<'a, T> {
    /// In the order of the items, whatever order they finish in.
    Finished(&'a mut T),
    /// Some work is taking a while.
    Working {
        done: usize,
        total: usize,
        /// Names, and for how long each has been running.
        running: &'a [(&'a str, Duration)],
    },
}

pub fn run(
    judge: &Judge,
    items: &[Item],
    jobs: Option<NonZero<usize>>,
    observe: impl FnMut(Event<Outcome>),
) -> Vec<Outcome> {
    let names: Vec<_> = items.iter().map(Item::name).collect();
    in_parallel(&names, jobs, |index| judge.judge(&items[index]), observe)
}

/// The result of `work` for the index of each of `names`.
pub fn in_parallel<T: Send>(
    names: &[&str],
    jobs: Option<NonZero<usize>>,
    work: impl Fn(usize) -> T + Sync,
    mut observe: impl FnMut(Event<T>),
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::with_capacity(names.len());
    thread::scope(|scope| {
        for _ in 0..jobs.map_or_else(cores, NonZero::get).min(names.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < names.len()
                {
                    let _ = sender.send((index, work(index)));
                }
            });
        }
        drop(sender);
        let (mut early, mut noticed) = (BTreeMap::new(), BTreeMap::new());
        let mut last_tick = Instant::now();
        loop {
            match receiver.recv_timeout(TICK) {
                Ok((index, result)) => drop(early.insert(index, result)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if results.len() + early.len() < names.len() {
                thread::sleep(NAP);
            }
            early.extend(receiver.try_iter());
            while let Some(mut result) = early.remove(&results.len()) {
                observe(Event::Finished(&mut result));
                results.push(result);
            }
            if last_tick.elapsed() >= TICK {
                let taken = results.len()..next.load(Ordering::Relaxed).min(names.len());
                let running: Vec<_> = taken
                    .filter(|index| !early.contains_key(index))
                    .map(|index| {
                        (
                            names[index],
                            noticed.entry(index).or_insert(last_tick).elapsed(),
                        )
                    })
                    .collect();
                let (done, total) = (results.len() + early.len(), names.len());
                observe(Event::Working {
                    done,
                    total,
                    running: &running,
                });
                last_tick = Instant::now();
            }
        }
    });
    results
}
