//! Holds this thread to a few cores, and with it every program that it starts. Only Linux can.

pub use self::system::Pinned;

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// Commands take the cores in turn, so that those that run together do not share one.
    static NEXT: AtomicUsize = AtomicUsize::new(0);

    /// Lasts until it is dropped.
    pub struct Pinned(CpuSet);

    impl Pinned {
        pub fn to(count: usize) -> io::Result<Self> {
            let allowed = sched_getaffinity(None)?;
            let cores = Vec::from_iter((0..CpuSet::MAX_CPU).filter(|it| allowed.is_set(*it)));
            let count = count.min(cores.len());
            let first = NEXT.fetch_add(count, Ordering::Relaxed);
            let mut chosen = CpuSet::new();
            (first..first + count).for_each(|turn| chosen.set(cores[turn % cores.len()]));
            sched_setaffinity(None, &chosen)?;
            Ok(Self(allowed))
        }
    }

    impl Drop for Pinned {
        fn drop(&mut self) {
            // A thread that stays pinned is only slower.
            let _ = sched_setaffinity(None, &self.0);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub struct Pinned;

    impl Pinned {
        pub fn to(_count: usize) -> std::io::Result<Self> {
            Ok(Self)
        }
    }
}
