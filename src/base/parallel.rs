//! Work on several cores. A panic on another thread goes on in the caller's.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::thread;

pub fn cores() -> usize {
    // Finding out reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// Does `aside` on a thread of its own, while this one does `here`.
pub fn both<A: Send, B>(aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let thread = scope.spawn(aside);
        let result = here();
        let joined = thread.join();
        (joined.unwrap_or_else(|panic| resume_unwind(panic)), result)
    })
}

/// Sets each slot to the `value` of its index. A thread is worth it for `fewest` slots.
pub fn fill<T: Send>(slots: &mut [T], fewest: usize, value: impl Fn(usize) -> T + Sync) {
    let size = slots.len().div_ceil(cores()).max(fewest);
    let work = |(part, slots): (usize, &mut [T])| {
        for (slot, index) in slots.iter_mut().zip(part * size..) {
            *slot = value(index);
        }
    };
    let mut parts = slots.chunks_mut(size).enumerate();
    thread::scope(|scope| {
        let own = parts.next();
        for part in parts {
            scope.spawn(|| work(part));
        }
        own.map(work);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_gets_its_own_value() {
        for count in 0..40 {
            let mut slots = vec![usize::MAX; count];
            fill(&mut slots, 3, |index| index);
            assert_eq!(slots, Vec::from_iter(0..count));
        }
    }
}
