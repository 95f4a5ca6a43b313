//! Questions on standard output, and answers from standard input.

use std::io::{self, BufRead, IsTerminal, Read};

use terminal_size::{Height, Width};

use super::common::{print, print_aside};
use crate::base::problem::Result;
use crate::report::screen::{Screen, Size};
use crate::report::terminal::Page;

const LONGEST_ANSWER: u64 = 4096;
const MORE: &str = "more";

fn prompt(words: &[&str]) -> String {
    let marked = |word: &&str| format!("[{}]{}", &word[..1], &word[1..]);
    words.iter().map(marked).collect::<Vec<_>>().join("  ") + " > "
}

/// Asks until the answer is one of `words` or its start: Enter alone chooses nothing.
/// `None` at the end of input.
fn choose<'a>(words: &[&'a str]) -> Result<Option<&'a str>> {
    loop {
        print(&prompt(words))?;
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

/// Of standard output, less the rows of a question with these `words`.
fn room_above(words: &[&str]) -> Size {
    let size = match terminal_size::terminal_size_of(io::stdout()) {
        Some((Width(columns), Height(rows))) => Size {
            columns: columns.into(),
            rows: rows.into(),
        },
        None => Size::USUAL,
    };
    // A blank line above the title, one above the prompt, and a letter of the answer.
    let taken = 2 + size.rows_of(&format!("{}a", prompt(words)));
    Size {
        rows: size.rows.saturating_sub(taken),
        ..size
    }
}

/// Shows as much of `screen` as fits, and asks until the answer is not for more. An answer that
/// `look` gives `true` for only showed something, so the question is asked again.
pub fn ask<'a>(
    screen: &Screen,
    words: &[&'a str],
    mut look: impl FnMut(&str) -> Result<bool>,
) -> Result<Option<&'a str>> {
    let mut with_more = words.to_vec();
    with_more.insert(words.len() - 1, MORE);
    let (text, words) = match screen.cut_to(room_above(&with_more)) {
        Some(cut) => (cut, &with_more[..]),
        None => (screen.whole(), words),
    };
    print(&format!("\n{text}\n"))?;
    loop {
        match choose(words)? {
            Some(MORE) => print(&format!("\n{}", screen.whole()))?,
            Some(word) if look(word)? => {}
            answer => return Ok(answer),
        }
        print(&format!("\n{}", screen.title()))?;
    }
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
