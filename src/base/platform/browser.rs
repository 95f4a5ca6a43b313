//! Shows a page in the user's browser.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// An opener hands the page over and exits. A browser that was not yet running stays.
const PATIENCE: Duration = Duration::from_secs(2);

/// With `BROWSER` (a program, or a command line with `%s` for the page), else the system's opener.
pub fn open(page: &Path) -> io::Result<()> {
    let choice = std::env::var_os("BROWSER").unwrap_or_default();
    let choice = std::env::split_paths(&choice).next().unwrap_or_default();
    let line = choice.to_string_lossy();
    let words: Vec<_> = match choice.is_file() {
        true => vec![&*line],
        false => line.split_whitespace().collect(),
    };
    let (program, args) = words.split_first().unwrap_or((&super::OPENER, &[]));
    let mut command = Command::new(program);
    command.args(
        args.iter()
            .map(|arg| arg.replace("%s", &page.to_string_lossy())),
    );
    if !args.iter().any(|arg| arg.contains("%s")) {
        command.arg(page);
    }
    // Ctrl-C in the review is not meant for the browser.
    super::give_own_group(&mut command);
    let quiet = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let named = |error: io::Error| io::Error::other(format!("{program}: {error}"));
    let (mut child, started) = (quiet.spawn().map_err(named)?, Instant::now());
    while started.elapsed() < PATIENCE {
        match child.try_wait()? {
            // Windows Explorer exits with 1 when all is well.
            Some(status) if status.success() || cfg!(windows) => break,
            Some(status) => return Err(named(io::Error::other(status.to_string()))),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    Ok(())
}
