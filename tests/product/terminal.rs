//! At a terminal: colour, progress, and the real `cargo insta review`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::project::{GOLDPATH, Project};
use crate::{square, testing};

pub struct Terminal {
    keyboard: File,
    screen: Receiver<u8>,
    child: Child,
    /// Once the last one closes, Linux may report the end before all that was written.
    _open_end: File,
}

impl Terminal {
    /// One that does not know its size.
    fn start(command: Command) -> Self {
        Self::of_size(command, 0, 0)
    }

    pub fn of_size(mut command: Command, rows: u16, columns: u16) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let end = || File::options().read(true).write(true).open(&name).unwrap();
        let size = Winsize {
            ws_row: rows,
            ws_col: columns,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        tcsetwinsize(&master, size).unwrap();
        command
            .env("TERM", "xterm")
            .stdin(end())
            .stdout(end())
            .stderr(end());
        let (open_end, child) = (end(), command.spawn().unwrap());
        let keyboard = File::from(master);
        let (sender, screen) = channel();
        let bytes = std::io::BufReader::new(keyboard.try_clone().unwrap()).bytes();
        std::thread::spawn(move || {
            bytes
                .map_while(Result::ok)
                .try_for_each(|byte| sender.send(byte))
        });
        Self {
            keyboard,
            screen,
            child,
            _open_end: open_end,
        }
    }

    /// What appears up to and with `text`.
    pub fn read_until(&self, text: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let next = self.screen.recv_timeout(Duration::from_secs(120));
            shown.push(next.unwrap_or_else(|_| {
                panic!("no `{text}` in:\n{}", String::from_utf8_lossy(&shown))
            }));
        }
        String::from_utf8_lossy(&shown).into_owned()
    }

    pub fn press(&mut self, key: &str) {
        self.keyboard.write_all(key.as_bytes()).unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn run_at_a_terminal(project: &Project, variables: &[(&str, &str)]) -> Terminal {
    let mut command = project.command(GOLDPATH);
    command.arg("run").envs(variables.iter().copied());
    Terminal::start(command)
}

#[test]
fn colour_is_for_terminals_without_no_color() {
    let project = square::project();
    assert!(
        run_at_a_terminal(&project, &[])
            .read_until("Next:")
            .contains('\u{1b}')
    );
    assert!(
        !run_at_a_terminal(&project, &[("NO_COLOR", "1")])
            .read_until("Next:")
            .contains('\u{1b}')
    );
}

#[test]
fn long_work_shows_progress() {
    let project = Project::new();
    project.write(
        "cases/slow.yaml",
        "output: {of: {run: [sh, -c, 'until test -e go; do sleep 0.05; done; echo x']}}",
    );
    let terminal = run_at_a_terminal(&project, &[]);
    terminal.read_until("[0/1] running slow");
    project.write("go", "");
    terminal.read_until("1 new");
}

#[test]
fn cargo_insta_review_accepts_one_and_rejects_another() {
    let Some(cargo_insta) = testing::program("cargo-insta") else {
        return;
    };
    let project = square::project();
    project
        .write("cases/more/v1.2.yaml", project.read(square::CASE))
        .approve();
    project.goldpath(&["init", "--cargo-insta"]).exits(0);
    square::shift(&project, 0.05);
    project.goldpath(&["run"]).exits(1).matches_transcript();

    let mut review = project.command(cargo_insta);
    review.args(["insta", "review"]);
    let mut terminal = Terminal::start(review);
    for _ in 0..2 {
        let page = terminal.read_until("retain the old snapshot");
        assert!(page.contains("0.05"), "{page}");
        terminal.press(if page.contains("square.snap") {
            "a"
        } else {
            "r"
        });
    }
    terminal.read_until("rejected");
    assert!(terminal.child.wait().unwrap().success());

    assert!(!project.has(square::PENDING) && !project.has("snapshots/more/v1.2.snap.new"));
    project.goldpath(&["run", "--ci", "square"]).exits(0);
    project
        .goldpath(&["run", "--ci", "more"])
        .exits(1)
        .matches_transcript();
}
