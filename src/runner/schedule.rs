//! Judges items in parallel, and tells an observer as it goes.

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

pub enum Event<'a> {
    /// In the order of the items, whatever order they finish in.
    Finished(&'a mut Outcome),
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
    mut observe: impl FnMut(Event),
) -> Vec<Outcome> {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let mut outcomes = Vec::with_capacity(items.len());
    thread::scope(|scope| {
        for _ in 0..jobs.map_or_else(cores, NonZero::get).min(items.len()) {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(item) = items.get(index)
                {
                    let _ = sender.send((index, judge.judge(item)));
                }
            });
        }
        drop(sender);
        let (mut early, mut noticed) = (BTreeMap::new(), BTreeMap::new());
        let mut last_tick = Instant::now();
        loop {
            match receiver.recv_timeout(TICK) {
                Ok((index, outcome)) => drop(early.insert(index, outcome)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if outcomes.len() + early.len() < items.len() {
                thread::sleep(NAP);
            }
            early.extend(receiver.try_iter());
            while let Some(mut outcome) = early.remove(&outcomes.len()) {
                observe(Event::Finished(&mut outcome));
                outcomes.push(outcome);
            }
            if last_tick.elapsed() >= TICK {
                let taken = outcomes.len()..next.load(Ordering::Relaxed).min(items.len());
                let running: Vec<_> = taken
                    .filter(|index| !early.contains_key(index))
                    .map(|index| {
                        (
                            items[index].name(),
                            noticed.entry(index).or_insert(last_tick).elapsed(),
                        )
                    })
                    .collect();
                let (done, total) = (outcomes.len() + early.len(), items.len());
                observe(Event::Working {
                    done,
                    total,
                    running: &running,
                });
                last_tick = Instant::now();
            }
        }
    });
    outcomes
}
