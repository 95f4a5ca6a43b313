//! GitHub Actions reads commands from a step's output: ours to annotate cases, and never users' text.

use super::wording::{NOTHING_VERIFIED, next_step, tally};
use super::{group, record};
use crate::base::problem::Problem;
use crate::base::text::counted;
use crate::runner::group::Listed;
use crate::runner::outcome::{Gate, Run, Status};

/// GitHub shows no more than this of each level for one step.
const MAX_OF_A_LEVEL: usize = 10;

/// `folder` leads from the repository to the project's root: empty, or with a `/` at its end.
pub fn annotations(run: &Run, folder: &str) -> String {
    let mut open = run.listed();
    open.retain(|listed| listed.status() != Status::Passed);
    let stops_build = |it: &Listed| it.status().gate(run.ci) != Gate::Open;
    let (errors, warnings): (Vec<_>, Vec<_>) = open.into_iter().partition(stops_build);
    let mut text = String::new();
    if run.verified_nothing() && errors.is_empty() {
        text += &trouble(&Problem::new(NOTHING_VERIFIED).help(next_step(run)));
    }
    for (level, outcomes) in [("error", errors), ("warning", warnings)] {
        let shown = match outcomes.len() {
            count @ ..=MAX_OF_A_LEVEL => count,
            _ => MAX_OF_A_LEVEL - 1,
        };
        text.extend(outcomes[..shown].iter().map(|it| case(level, it, folder)));
        if shown < outcomes.len() {
            let more = counted(
                outcomes[shown..].iter().map(|it| it.outcomes().len()).sum(),
                "more case",
            );
            let message = format!("{more} in the log ({})", tally(run));
            text += &command(level, &[("title", "goldpath".to_owned())], &message);
        }
    }
    text
}

/// For a run that reached no verdicts.
pub fn trouble(problem: &Problem) -> String {
    let title = ("title", "goldpath".to_owned());
    command("error", &[title], &problem.to_string())
}

/// A group has one, on its first case, so that it crowds out no case that differs.
fn case(level: &str, listed: &Listed, folder: &str) -> String {
    let outcome = listed.outcomes()[0];
    let (name, message) = match (listed, &outcome.problem) {
        (Listed::Group(it), _) => (group::first_names(it), group::title(it)),
        (_, Some(problem)) => (outcome.name.clone(), problem.to_string()),
        (_, None) => (outcome.name.clone(), outcome.message.clone()),
    };
    let properties = [
        ("file", format!("{folder}{}", outcome.file)),
        ("line", outcome.line.unwrap_or(1).to_string()),
        ("title", format!("{}: {name}", outcome.status.name())),
    ];
    command(level, &properties, &message)
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let line = |text: &str| inert(&record::line(text)).replace('%', "%25");
    let property = |(name, value): &(&str, String)| {
        let value = line(value).replace(':', "%3A").replace(',', "%2C");
        format!("{name}={value}")
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    let lines: Vec<_> = message.lines().take(30).map(line).collect();
    format!(
        "::{level} {}::{}\n",
        properties.join(","),
        lines.join("%0A")
    )
}

/// `text` with nothing that GitHub Actions or Azure Pipelines would obey: no `::` at the start of a
/// line, and no `##[` or `##vso[` anywhere. JSON keeps its meaning, as it has those only in strings.
pub fn inert(text: &str) -> String {
    let text = text.replace("##[", r"##\u005b");
    let text = text.replace("##vso[", r"##vso\u005b");
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let visible = skip_invisible(line);
        let after_colon = visible.strip_prefix(':').map(skip_invisible);
        out.push_str(&line[..line.len() - visible.len()]);
        if after_colon.is_some_and(|rest| rest.starts_with(':')) {
            out.push('\\');
        }
        out.push_str(visible);
    }
    out
}

/// Past blanks, our own colour codes, and whatever else a reader of the log might pass over.
fn skip_invisible(mut text: &str) -> &str {
    let is_invisible = |c: char| c != '\x1b' && !c.is_ascii_graphic() && !c.is_alphanumeric();
    loop {
        text = text.trim_start_matches(is_invisible);
        match text.strip_prefix("\x1b[").and_then(|it| it.split_once('m')) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::outcome::Outcome;

    #[test]
    fn no_text_starts_a_command() {
        for (text, expected) in [
            ("a\n::error::b\r::group::c", "a\n\\::error::b\r\\::group::c"),
            (
                "  \x1b[1m\u{a0}::warning::a",
                "  \x1b[1m\u{a0}\\::warning::a",
            ),
            (
                "a ###[error]b ##vso[c]",
                r"a ###\u005berror]b ##vso\u005bc]",
            ),
            ("std::fs\n: a\n## b [c]\n", "std::fs\n: a\n## b [c]\n"),
        ] {
            assert_eq!(inert(text), expected);
        }
    }

    #[test]
    fn inert_json_has_the_same_value() {
        let value = serde_json::json!({"::a": ["::error::b", "\\##[error]\n::c"]});
        let text = inert(&format!("{value:#}"));
        assert!(!text.contains("##["));
        assert_eq!(text.parse::<serde_json::Value>().unwrap(), value);
    }

    #[test]
    fn an_annotation_is_one_line_with_its_properties_escaped() {
        let outcome = Outcome {
            name: "a::b".to_owned(),
            file: "cases/a,b.yaml".to_owned(),
            line: Some(7),
            status: Status::Failed,
            message: "5% off\n::notice::x".to_owned(),
            ..Outcome::default()
        };
        assert_eq!(
            annotations(&Run::of([outcome]), "tests/"),
            "::error file=tests/cases/a%2Cb.yaml,line=7,title=failed%3A a%3A%3Ab::5%25 off%0A\\::notice::x\n"
        );
    }

    #[test]
    fn the_worst_ten_are_what_github_shows() {
        let outcome = |index: usize| Outcome {
            status: [Status::New, Status::Error][index / 29],
            ..Outcome::default()
        };
        let text = annotations(&Run::of((0..30).map(outcome)), "");
        let lines: Vec<_> = text.lines().collect();
        assert_eq!(lines.len(), 10);
        assert!(lines[0].contains("title=error") && lines[9].contains("21 more cases"));
    }
}
