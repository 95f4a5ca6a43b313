//! `--markdown`: a summary that fits a pull-request comment, then a record of every case.

use std::fmt::Write;

use super::cover::Cover;
use super::escape::{fenced, inline};
use super::record::{self, Block, Section};
use super::wording::{NOTHING_VERIFIED, known_failures};
use super::{MARK, github, group};
use crate::base::problem::Problem;
use crate::base::text::counted;
use crate::findings::Table;
use crate::runner::group::{Group, Listed};
use crate::runner::outcome::{Run, Status};

/// A line of its own between the summary and the records, for scripts to cut at.
const END_OF_SUMMARY: &str = "<!-- end of summary -->";
const MAX_SUMMARY_ROWS: usize = 25;
const MAX_KNOWN_FAILURES: usize = 10;
/// Well below the 65,536 characters of a comment on GitHub.
const MAX_SUMMARY_BYTES: usize = 30_000;

pub fn report(cover: &Cover, run: &Run) -> String {
    let mut text = heading(cover.verdict);
    let [tally, next] = [&cover.tally, &cover.next].map(|it| inline(&record::line(it)));
    let _ = writeln!(text, "**{tally}.** {next}\n");
    summary(&mut text, &run.listed());
    known(&mut text, &known_failures(run));
    for warning in &cover.warnings {
        let _ = writeln!(text, "**Warning:** {}\n", inline(&record::line(warning)));
    }
    for basis in &cover.basis {
        let _ = writeln!(text, "{}\n", inline(&record::line(basis)));
    }
    let _ = writeln!(text, "{END_OF_SUMMARY}\n");
    run.groups().iter().for_each(|it| shared(&mut text, it));
    for outcome in run.worst_first() {
        let name = inline(&record::line(&outcome.name));
        let _ = writeln!(text, "## {name}\n");
        let message = inline(&record::line(&outcome.message));
        let _ = writeln!(text, "**{}**: {message}\n", outcome.label());
        for Section { title, blocks, .. } in record::of(outcome, run.stamp.as_ref()) {
            let _ = writeln!(text, "### {title}\n");
            blocks.iter().for_each(|it| block(&mut text, it));
        }
    }
    github::inert(&text)
}

/// For a run that reached no verdicts.
pub fn trouble(problem: &Problem) -> String {
    let mut text = heading(NOTHING_VERIFIED);
    block(&mut text, &record::problem(problem));
    github::inert(&text)
}

fn heading(verdict: &str) -> String {
    format!("{MARK}\n# goldpath: {verdict}\n\n")
}

fn summary(text: &mut String, worst_first: &[Listed]) {
    let open = &worst_first[..worst_first.partition_point(|it| it.status() != Status::Passed)];
    if open.is_empty() {
        return;
    }
    text.push_str("| status | case | why |\n|---|---|---|\n");
    let mut unlisted: usize = open.iter().map(|it| it.outcomes().len()).sum();
    for listed in open.iter().take(MAX_SUMMARY_ROWS) {
        let (name, why) = match listed {
            Listed::Case(outcome) => (outcome.name.clone(), outcome.message.clone()),
            Listed::Group(it) => (group::first_names(it), group::title(it)),
        };
        let row = row(&[listed.outcomes()[0].label(), &name, &why].map(record::cell));
        if text.len() + row.len() > MAX_SUMMARY_BYTES {
            break;
        }
        text.push_str(&row);
        unlisted -= listed.outcomes().len();
    }
    text.push('\n');
    if unlisted > 0 {
        let more = counted(unlisted, "more case");
        let _ = writeln!(text, "… and {more}.\n");
    }
}

fn known(text: &mut String, failures: &[String]) {
    if failures.is_empty() {
        return;
    }
    let shown = failures.iter().take(MAX_KNOWN_FAILURES);
    let mut lines: Vec<_> = shown.map(|it| record::cell(it)).collect();
    let more = failures.len() - lines.len();
    lines.extend((more > 0).then(|| format!("… and {more} more")));
    text.push_str("**Known failures:**\n\n");
    block(text, &Block::List(lines));
}

/// What the cases of a group share, and all their names.
fn shared(text: &mut String, group: &Group) {
    let _ = writeln!(text, "## {}\n", inline(&record::line(&group::title(group))));
    group::blocks(group).iter().for_each(|it| block(text, it));
    let names: Vec<_> = group::names(group).map(record::cell).collect();
    block(text, &Block::Text(names.join(", ")));
}

fn block(text: &mut String, block: &Block) {
    text.push_str(&match block {
        Block::Text(line) => format!("{}\n", inline(line)),
        Block::Written(text) => text.markdown(),
        Block::List(items) => {
            let item = |item: &String| format!("- {}\n", inline(item));
            items.iter().map(item).collect()
        }
        Block::Terms(terms) => {
            let item = |(name, text): &(_, String)| format!("- {name}: {}\n", inline(text));
            terms.iter().map(item).collect()
        }
        Block::Verbatim(lines) => fenced("text", lines),
        Block::Diff(lines) => fenced("diff", lines),
        Block::Table(rows) | Block::Checks(rows, _) => table(rows),
        Block::Figures(_) => return,
    });
    text.push('\n');
}

fn table(table: &Table) -> String {
    let mut text = match table.title.is_empty() {
        true => String::new(),
        false => format!("{}\n\n", inline(&table.title)),
    };
    text += &row(&table.columns);
    text += &format!("|{}\n", "---|".repeat(table.columns.len()));
    text.extend(table.rows.iter().map(|cells| row(cells)));
    text
}

fn row(cells: &[String]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| inline(cell)).collect();
    format!("| {} |\n", cells.join(" | "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::outcome::Outcome;

    #[test]
    fn the_summary_fits_a_comment_and_every_case_has_a_record() {
        let outcome = |index: usize| Outcome {
            name: format!("{index}{}", "&".repeat(400)),
            message: "@a".repeat(2000),
            status: [Status::Changed, Status::Error][index / 299],
            ..Outcome::default()
        };
        let run = Run::of((0..300).map(outcome));
        let text = report(&Cover::of(&run), &run);
        let (summary, records) = text.split_once(END_OF_SUMMARY).unwrap();
        assert!(summary.len() < 65_536, "{}", summary.len());
        assert!(summary.contains("|---|\n| error | 299&amp;"));
        let listed = summary.matches("\n| changed").count() + 1;
        assert!(summary.contains(&format!("and {} more cases", 300 - listed)));
        assert_eq!(records.matches("\n## ").count(), 300);
    }
}
