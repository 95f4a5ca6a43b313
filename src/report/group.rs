//! What every format says of a group of cases that changed alike.

use std::collections::BTreeMap;

use super::record::{self, Block};
use super::screen::{Part, Screen};
use super::terminal::Page;
use super::wording::{amount, cautions, check_verdict};
use crate::base::text::{counted, first_of, number, printable};
use crate::runner::group::Group;
use crate::runner::outcome::{Outcome, Status};

/// Of a line of names: it fits 80 columns with its indent.
const NAMES_WIDTH: usize = 74;

/// `187 cases: outer walls 1500 → 1800 mm/min, nothing else`.
pub fn title(group: &Group) -> String {
    let cases = counted(group.members.len(), "case");
    format!("{cases}: {}", group.likeness)
}

pub fn names<'a>(group: &'a Group) -> impl Iterator<Item = &'a str> {
    group.members.iter().map(|it| it.name.as_str())
}

/// `a, b, c and 184 more`.
pub fn first_names(group: &Group) -> String {
    first_of(names(group), 3)
}

/// One line for each check and verdict, with the range of its values.
fn checks(group: &Group) -> Vec<(Part, String)> {
    let all = group.members.iter().flat_map(|outcome| {
        outcome.findings.checks.iter().map(|it| {
            let (part, verdict) = (Part::of(outcome, it), check_verdict(outcome, it));
            ((part, it.name, verdict, it.unit), it.value)
        })
    });
    let line = |((part, name, verdict, unit), values): (_, Vec<Option<f64>>)| {
        let head = format!("{name} {verdict} in {}", share(values.len(), group));
        let ends = [f64::min, f64::max].map(|end| values.iter().flatten().copied().reduce(end));
        let line = match ends.map(|end| end.map(number)) {
            [Some(least), Some(most)] if least != most => {
                format!("{head}: {least} to {}", amount(ends[1], unit))
            }
            [Some(_), _] => format!("{head}: {}", amount(ends[1], unit)),
            [None, _] => head,
        };
        (part, line)
    };
    gathered(all).into_iter().map(line).collect()
}

/// Each of `texts` once, with how many cases have it unless all do.
pub fn tallied(group: &Group, texts: impl Iterator<Item = String>) -> Vec<String> {
    let line = |(text, times): (String, Vec<()>)| match times.len() < group.members.len() {
        true => format!("{text} [{}]", counted(times.len(), "case")),
        false => text,
    };
    let texts = gathered(texts.map(|text| (text, ())));
    texts.into_iter().map(line).collect()
}

fn not_verified(group: &Group) -> Vec<String> {
    let of = |outcome: &&Outcome| outcome.findings.not_verified.clone();
    tallied(group, group.members.iter().flat_map(of))
}

/// What to know before approving.
fn warnings(group: &Group) -> Vec<String> {
    let cautions = cautions(group.members[0]).into_iter().map(str::to_owned);
    cautions.chain(group.likeness.warnings.clone()).collect()
}

/// Its checks, what is not verified, and its warnings. `gaps` are the checks that were not worked out.
pub fn verdicts(group: &Group, gaps: &[String], screen: &mut Screen) {
    for (part, line) in checks(group) {
        screen.add(part, |page| page.line(&line));
    }
    screen.add(Part::Failures, |page| {
        gaps.iter().for_each(|line| page.notice(line));
    });
    screen.add(Part::NotVerified, |page| {
        page.not_verified(&not_verified(group))
    });
    screen.add(Part::Alarms, |page| page.warnings(&warnings(group)));
}

/// What the cases share, for Markdown and HTML. Each case's own record has all of it.
pub fn blocks(group: &Group) -> Vec<Block<'static>> {
    const MAX_LINES: usize = 40;
    let first = |lines: &[String]| {
        let mut shown: Vec<_> = lines
            .iter()
            .take(MAX_LINES)
            .map(|it| record::line(it))
            .collect();
        let more = lines.len() - shown.len();
        shown.extend((more > 0).then(|| format!("… and {}", counted(more, "more line"))));
        Some(shown).filter(|it| !it.is_empty())
    };
    let warnings = warnings(group).into_iter();
    let warnings = warnings.map(|it| format!("warning: {it}"));
    let facts: Vec<_> = warnings
        .chain(checks(group).into_iter().map(|it| it.1))
        .collect();
    let diff = first(&group.likeness.lines).map(Block::Diff);
    diff.into_iter()
        .chain(first(&facts).map(Block::List))
        .collect()
}

/// Every name, as many on a line as fit.
pub fn name_lines(group: &Group) -> Vec<Vec<String>> {
    let (mut lines, mut width) = (Vec::<Vec<_>>::new(), 0);
    for name in names(group).map(printable) {
        let own = name.chars().count() + 2;
        width += own;
        match lines.last_mut() {
            Some(line) if width <= NAMES_WIDTH => line.push(name),
            _ => {
                lines.push(vec![name]);
                width = own;
            }
        }
    }
    lines
}

fn share(count: usize, group: &Group) -> String {
    match count == group.members.len() {
        true => format!("all {count}"),
        false => counted(count, "case"),
    }
}

/// The values of each key, in the order in which the keys first come.
fn gathered<K: Ord + Clone, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut places, mut all) = (BTreeMap::new(), Vec::new());
    for (key, value) in pairs {
        let place = *places.entry(key.clone()).or_insert(all.len());
        if place == all.len() {
            all.push((key, Vec::new()));
        }
        all[place].1.push(value);
    }
    all
}

/// For `run`. Unless `lists_all`, it shows the first of the names and of what is not verified.
pub fn in_terminal(group: &Group, lists_all: bool) -> String {
    const MAX_LINES_OF_NAMES: usize = 4;
    const MAX_OPEN_POINTS: usize = 6;
    let most = |most| if lists_all { usize::MAX } else { most };
    let mut page = Page::indented();
    page.status(Status::Changed, &title(group), "");
    let lines = name_lines(group);
    let (shown, rest) = lines.split_at(lines.len().min(most(MAX_LINES_OF_NAMES)));
    shown.iter().for_each(|line| page.line(&line.join(", ")));
    page.left_out(rest.iter().map(Vec::len).sum(), "more case");
    page.diff_lines(&group.likeness.lines);
    checks(group).iter().for_each(|(_, line)| page.line(line));
    let open = not_verified(group);
    let (shown, rest) = open.split_at(open.len().min(most(MAX_OPEN_POINTS)));
    page.not_verified(shown);
    page.left_out(rest.len(), "more open point");
    page.warnings(&warnings(group));
    page.text
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;
    use crate::report::{html, json, markdown};
    use crate::runner::group::tests::faster;
    use crate::runner::outcome::Run;

    const TITLE: &str = "500 cases: outer walls 1500 → 1800 mm/min, nothing else";

    /// One more case than the group has, whose change has no gist.
    fn run() -> Run {
        let mut run = Run::of((0..501).map(faster));
        let odd = run.outcomes[500].change.iter_mut();
        odd.flat_map(|it| &mut it.output)
            .for_each(|it| it.gist = None);
        run
    }

    #[test]
    fn the_terminal_tells_a_large_group_in_a_few_lines() {
        let run = run();
        let text = |lists_all| strip_str(&in_terminal(&run.groups()[0], lists_all)).to_string();
        let expected = format!(
            "changed    {TITLE}
    parts/000, parts/001, parts/002, parts/003, parts/004, parts/005
    parts/006, parts/007, parts/008, parts/009, parts/010, parts/011
    parts/012, parts/013, parts/014, parts/015, parts/016, parts/017
    parts/018, parts/019, parts/020, parts/021, parts/022, parts/023
    … and 476 more cases; `--verbose` lists all
    follows_mesh holds in all 500: 0 to 0.0499 mm
"
        );
        assert_eq!(text(false), expected);
        assert_eq!(text(true).matches("parts/").count(), 500);
    }

    #[test]
    fn every_report_has_the_group_its_names_and_the_case_apart() {
        let run = run();
        let text = markdown::report(&crate::report::cover::Cover::of(&run), &run);
        let (summary, records) = text.split_once("<!-- end of summary -->").unwrap();
        let rows: Vec<_> = summary
            .lines()
            .filter(|it| it.starts_with("| changed"))
            .collect();
        assert_eq!(
            rows,
            [
                &format!("| changed | parts/000, parts/001, parts/002 and 497 more | {TITLE} |"),
                "| changed | parts/500 | the feed is 20% higher, first at line 500 |"
            ]
        );
        assert_eq!(records.matches("\n## parts/").count(), 501);

        let page = html::page(&run);
        let (_, group) = page.split_once("<details class=\"group").unwrap();
        let (group, rest) = group.split_once("</details><!-- group -->").unwrap();
        assert!(group.contains("outer walls 1500 → 1800 mm/min, nothing else"));
        assert_eq!(
            [group, rest].map(|it| it.matches("<h2>parts/").count()),
            [500, 1]
        );

        let groups = &json::run(&run)["groups"];
        assert_eq!(groups[0]["message"], TITLE);
        assert_eq!(groups[0]["cases"].as_array().unwrap().len(), 500);
        assert!(groups[0]["nothing_else"] == true && groups[1].is_null());
    }
}
