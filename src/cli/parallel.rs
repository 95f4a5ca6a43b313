//! Reads many snapshots at once, and says how far it is.

use crate::base::problem::Result;
use crate::report::progress::Progress;
use crate::runner::{Event, in_parallel};

/// The result of `work` for each of `names`, on every core.
pub fn for_each<T: Send>(
    names: &[String],
    work: impl Fn(&str) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let mut progress = Progress::new("reading");
    let observe = |event: Event<_>| {
        if let Event::Working {
            done,
            total,
            running,
        } = event
        {
            progress.show(done, total, running);
        }
    };
    let results = in_parallel(&names, None, |index| work(names[index]), observe);
    progress.clear();
    results
}
