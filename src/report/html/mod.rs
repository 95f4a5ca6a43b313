//! `--html`: one page that needs nothing but itself.

use anstream::adapter::strip_str;

use super::terminal;
use crate::runner::outcome::Run;

pub fn page(run: &Run) -> String {
    let cases = run.outcomes.iter().map(|it| terminal::outcome(it, true));
    let text = cases.collect::<String>() + &terminal::ending(run, true);
    let text = strip_str(&text).to_string();
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!("<!doctype html>\n<meta charset=\"utf-8\"><title>goldpath</title><pre>{text}</pre>\n")
}
