//! Questions on standard output, and answers from standard input.

use std::io::{self, BufRead, IsTerminal, Read};

use super::common::{print, print_aside};
use crate::base::problem::Result;
use crate::report::{self, terminal::Page};
use crate::runner::approval::submission::Submission;

const LONGEST_ANSWER: u64 = 4096;

/// Asks until the answer is one of `words` or its start: Enter alone chooses nothing.
/// `None` at the end of input.
pub fn choose<'a>(words: &[&'a str]) -> Result<Option<&'a str>> {
    let marked = |word: &&str| format!("[{}]{}", &word[..1], &word[1..]);
    let prompt = words.iter().map(marked).collect::<Vec<_>>().join("  ");
    loop {
        print(&format!("{prompt} > "))?;
        let mut line = Vec::new();
        let read = io::stdin()
            .lock()
            .take(LONGEST_ANSWER)
            .read_until(b'\n', &mut line);
        if !line.ends_with(b"\n") || !io::stdin().is_terminal() {
            print("\n")?;
        }
        if !matches!(read, Ok(1..)) {
            return Ok(None);
        }
        let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
        if let Some(word) = words
            .iter()
            .find(|word| !answer.is_empty() && word.starts_with(&answer))
        {
            return Ok(Some(word));
        }
    }
}

/// Shows what a question is about.
pub fn present(submission: &Submission, position: usize, count: usize) -> Result<()> {
    let text = report::submission::render(submission, &submission.briefing(), position, count);
    print(&text)
}

pub fn warn(text: &str) {
    let mut page = Page::default();
    page.warning(text);
    print_aside(&page.text);
}

/// Only a person at a terminal is asked; a script has said yes by running the command.
pub fn confirm(question: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    print(&format!("{question} "))?;
    Ok(choose(&["yes", "no"])? == Some("yes"))
}
