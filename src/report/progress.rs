//! Says on standard error what a long run is waiting for.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use crate::base::text::{printable, shortened};

/// In a log, often enough that a CI service does not take the job for dead.
const LOG_EVERY: Duration = Duration::from_secs(30);
const WIDTH: usize = 76;

pub struct Progress {
    /// What is being done to the cases, such as `running`.
    verb: &'static str,
    /// On a terminal one line is drawn again and again.
    redraws: bool,
    drawn: usize,
    last_logged: Instant,
}

impl Progress {
    pub fn new(verb: &'static str) -> Self {
        Self {
            verb,
            redraws: stderr().is_terminal(),
            drawn: 0,
            last_logged: Instant::now(),
        }
    }

    pub fn show(&mut self, done: usize, total: usize, running: &[(&str, Duration)]) {
        let entry = |(name, time): &(&str, Duration)| format!("{name} ({} s)", time.as_secs());
        let running: Vec<_> = running.iter().map(entry).collect();
        let line = printable(&format!(
            "[{done}/{total}] {} {}",
            self.verb,
            running.join(", ")
        ));
        if self.redraws {
            self.clear();
            let line = shortened(&line, WIDTH);
            self.drawn = line.chars().count();
            let _ = write!(stderr(), "{line}");
        } else if self.last_logged.elapsed() >= LOG_EVERY {
            self.last_logged = Instant::now();
            let _ = writeln!(stderr(), "{}", super::github::inert(&line));
        }
    }

    /// With spaces, which every terminal understands.
    pub fn clear(&mut self) {
        if self.drawn > 0 {
            let _ = write!(
                stderr(),
                "\r{}\r",
                " ".repeat(std::mem::take(&mut self.drawn))
            );
        }
    }
}
