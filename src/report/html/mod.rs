//! `--html`: one page that needs nothing but itself, and stays under 5 MB.
//!
//! Text is written here as markup, so that it can be read where scripts are blocked. Figures are
//! data, which the scripts draw when their case is opened.

mod blocks;
pub mod budget;
mod figures;
mod groups;
mod packing;
#[cfg(test)]
mod tests;

use self::blocks::prose;
use self::budget::{FIGURE_BYTES, RECORD_BYTES, ROW_BYTES};
use self::figures::Gallery;
use super::cover::Cover;
use super::record::{self, Block, VERSION};
use super::wording::{NOTHING_VERIFIED, known_failures};
use super::{MARK, github, markup_escaped};
use crate::base::problem::Problem;
use crate::base::text::{counted, first_of};
use crate::findings::Difference;
use crate::runner::group::{Group, Listed};
use crate::runner::outcome::{Outcome, Run, Stamp, Status};

const STYLE: &str = concat!(include_str!("page.css"), include_str!("groups.css"));
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("scripts/widgets.js"),
    include_str!("scripts/view.js"),
    include_str!("scripts/paths.js"),
    include_str!("scripts/rates.js"),
    include_str!("scripts/strip.js"),
    include_str!("scripts/layers.js"),
    include_str!("scripts/chart.js"),
    include_str!("scripts/bodies.js"),
    include_str!("scripts/space.js"),
    include_str!("scripts/page.js"),
    include_str!("scripts/groups.js"),
);
/// The browser itself then refuses to fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(run: &Run) -> String {
    page_under(&Cover::of(run), run)
}

pub fn page_under(cover: &Cover, run: &Run) -> String {
    let lead = format!("{}. {}", cover.tally, cover.next);
    let mut cases = Cases::new(run.stamp.as_ref());
    let list = cases.list(&run.listed());
    let filter = if run.outcomes.len() > 1 {
        filter(run)
    } else {
        String::new()
    };
    let (warnings, basis) = (
        paragraphs("notice", &cover.warnings),
        paragraphs("aside", &cover.basis),
    );
    let (known, left_out) = (known(run), cases.left_out());
    let content = format!("{warnings}{known}{left_out}{filter}{list}{basis}");
    document(cover.verdict, cover.tone, &lead, &content)
}

fn paragraphs(class: &str, texts: &[String]) -> String {
    let paragraph =
        |text: &String| format!("<p class=\"{class}\">{}</p>\n", prose(&record::line(text)));
    texts.iter().map(paragraph).collect()
}

/// For `goldpath diff`: `lead` says what was compared, `message` what was found.
pub fn comparison(lead: &str, message: &str, difference: Option<&Difference>) -> String {
    let mut blocks = vec![Block::Text(record::line(message))];
    blocks.extend(difference.into_iter().flat_map(record::difference));
    match difference {
        Some(_) => single("different", Status::Changed, lead, &blocks),
        None => single("the same", Status::Passed, lead, &blocks),
    }
}

/// For a run or a comparison that reached no verdict.
pub fn trouble(problem: &Problem) -> String {
    single(
        NOTHING_VERIFIED,
        Status::Error,
        "",
        &[record::problem(problem)],
    )
}

fn single(verdict: &str, tone: Status, lead: &str, blocks: &[Block]) -> String {
    let content = blocks::render(blocks, &mut Gallery::new(FIGURE_BYTES));
    let content = format!("<div class=\"sheet\">\n{content}</div>\n");
    document(verdict, tone, lead, &content)
}

fn document(verdict: &str, tone: Status, lead: &str, content: &str) -> String {
    let (tone, lead) = (tone.name(), prose(&record::line(lead)));
    github::inert(&format!(
        r#"<!doctype html>
{MARK}
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>goldpath: {verdict}</title>
<style>
{STYLE}</style>
</head>
<body>
<header class="{tone}">
<h1>goldpath: <strong>{verdict}</strong></h1>
<button id="theme" class="scripted" type="button">light / dark</button>
<p>{lead}</p>
</header>
<main>
<noscript><p class="notice">Pictures need scripts, which are blocked here. Save the page and open the file.</p></noscript>
{content}</main>
<footer>{VERSION}<span class="scripted"> · <kbd>/</kbd> filter · <kbd>j</kbd> <kbd>k</kbd> next and previous case ·
in a picture: drag or arrows to pan, <kbd>Ctrl</kbd>+wheel or <kbd>+</kbd> <kbd>-</kbd> to zoom, <kbd>0</kbd> fit,
<kbd>[</kbd> <kbd>]</kbd> layer, <kbd>w</kbd> worst, <kbd>c</kbd> colouring</span></footer>
<script>
{SCRIPT}</script>
</body>
</html>
"#
    ))
}

fn known(run: &Run) -> String {
    const MAX_NAMED: usize = 3;
    let failures = known_failures(run);
    let named = first_of(failures.iter().map(|it| record::cell(it)), MAX_NAMED);
    match failures.len() {
        0 => String::new(),
        _ => format!(
            "<p class=\"notice\">Known failures: {}</p>\n",
            prose(&named)
        ),
    }
}

fn filter(run: &Run) -> String {
    let button = |(name, count)| {
        format!(
            r#"<button type="button" class="{name}" value="{name}" aria-pressed="false">{name} <b>{count}</b></button>"#
        )
    };
    let buttons: String = run.labels().into_iter().map(button).collect();
    format!(
        "<div id=\"filter\" class=\"scripted\" role=\"search\"><input type=\"search\" \
         placeholder=\"Filter by name or message\" aria-label=\"Filter\">{buttons}<output></output></div>\n"
    )
}

/// The list of cases. Each gets what room those before it have left: a record, a line, or nothing.
struct Cases<'a> {
    stamp: Option<&'a Stamp>,
    gallery: Gallery,
    record_bytes: usize,
    row_bytes: usize,
    group_bytes: usize,
    only_listed: usize,
    unlisted: usize,
}

impl<'a> Cases<'a> {
    fn new(stamp: Option<&'a Stamp>) -> Self {
        Self {
            stamp,
            gallery: Gallery::new(FIGURE_BYTES),
            record_bytes: RECORD_BYTES,
            row_bytes: ROW_BYTES,
            group_bytes: groups::MAX_BYTES,
            only_listed: 0,
            unlisted: 0,
        }
    }

    fn list(&mut self, listed: &[Listed]) -> String {
        let is_open =
            |place| place == 0 && (listed[0].status() != Status::Passed || listed.len() == 1);
        let mut parts = vec![String::new(); listed.len()];
        let open = listed.partition_point(|it| it.status() != Status::Passed);
        // One case stands for its group until every other that did not pass has had room.
        for (places, members) in [
            (0..open, 0..1),
            (0..open, 1..usize::MAX),
            (open..listed.len(), 0..1),
        ] {
            for place in places {
                let is_open = is_open(place) && matches!(listed[place], Listed::Case(_));
                for outcome in listed[place]
                    .outcomes()
                    .iter()
                    .take(members.end)
                    .skip(members.start)
                {
                    parts[place] += &self.add(outcome, is_open);
                }
            }
        }
        let whole = |(place, part): (usize, String)| match &listed[place] {
            Listed::Group(group) if !part.is_empty() => self.group(group, &part, is_open(place)),
            _ => part,
        };
        parts.into_iter().enumerate().map(whole).collect()
    }

    /// Without room for what they share, the members are listed as any cases are.
    fn group(&mut self, group: &Group, members: &str, is_open: bool) -> String {
        let html = groups::around(group, members, is_open);
        match self.group_bytes.checked_sub(html.len() - members.len()) {
            Some(left) => {
                self.group_bytes = left;
                html
            }
            None => members.to_owned(),
        }
    }

    fn add(&mut self, outcome: &Outcome, is_open: bool) -> String {
        let status = outcome.label();
        let head = |message: String| {
            let name = markup_escaped(&record::cell(&outcome.name));
            format!(
                "<b>{status}</b> <h2>{name}</h2> <span>{}</span>",
                prose(&message)
            )
        };
        if self.only_listed + self.unlisted == 0 {
            let mut gallery = self.gallery.clone();
            let (open, sheet) = (
                if is_open { " open" } else { "" },
                sheet(outcome, self.stamp, &mut gallery),
            );
            let html = format!(
                "<details class=\"case {status}\"{open}><summary class=\"head\">{}</summary>\n\
                 <div class=\"sheet\">\n{sheet}</div></details>\n",
                head(record::line(&outcome.message))
            );
            let text_bytes = html.len() - (self.gallery.bytes - gallery.bytes);
            if let Some(left) = self.record_bytes.checked_sub(text_bytes) {
                (self.record_bytes, self.gallery) = (left, gallery);
                return html;
            }
        }
        let head = head(record::cell(&outcome.message));
        let html = format!("<div class=\"case head {status}\">{head}</div>\n");
        match self.row_bytes.checked_sub(html.len()) {
            Some(left) if self.unlisted == 0 => {
                (self.row_bytes, self.only_listed) = (left, self.only_listed + 1);
                html
            }
            _ => {
                self.unlisted += 1;
                String::new()
            }
        }
    }

    fn left_out(&self) -> String {
        let phrases = [
            (self.gallery.left_out, "the pictures of"),
            (self.only_listed, "the details of"),
            (self.unlisted, "all about the last"),
        ];
        let phrases = phrases.iter().filter(|(count, _)| *count > 0);
        let phrases: Vec<_> = phrases
            .map(|(count, what)| format!("{what} {}", counted(*count, "case")))
            .collect();
        match phrases.is_empty() {
            true => String::new(),
            false => format!(
                "<p class=\"notice\">The worst cases are here in full. To keep the page small, it leaves out {}. \
                 For a page of fewer cases, give the command a filter.</p>\n",
                phrases.join("; ")
            ),
        }
    }
}

fn sheet(outcome: &Outcome, stamp: Option<&Stamp>, gallery: &mut Gallery) -> String {
    let line = outcome.line.map(|line| format!(":{line}"));
    let place = format!("{}{}", outcome.file, line.unwrap_or_default());
    let place = markup_escaped(&record::cell(&place));
    let mut html = format!("<p class=\"place\">{place}</p>\n");
    let left_out_before = gallery.left_out;
    if outcome.figures_dropped {
        html.push_str(gallery.leave_out());
    }
    for section in record::of(outcome, stamp) {
        let (title, content) = (section.title, blocks::render(&section.blocks, gallery));
        html += &match section.is_background {
            true => format!("<details><summary>{title}</summary>\n{content}</details>\n"),
            false => format!("<section><h3>{title}</h3>\n{content}</section>\n"),
        };
    }
    // It counts cases, not figures.
    gallery.left_out = gallery.left_out.min(left_out_before + 1);
    html
}
