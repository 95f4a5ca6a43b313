//! `--junit`: a failure is whatever exits with 1, and an error whatever exits with 2.

use std::fmt::Write;
use std::time::Duration;

use anstream::adapter::strip_str;

use super::wording::{NOTHING_VERIFIED, next_step};
use super::{MARK, github, terminal};
use crate::base::problem::Problem;
use crate::base::text::{printable, shortened};
use crate::runner::outcome::{Gate, Outcome, Run, Status};

const LONGEST_MESSAGE: usize = 1000;
const LONGEST_STORY: usize = 20_000;

pub fn report(run: &Run) -> String {
    // With nothing but skips, a reader of the file would show green.
    let refusal = (run.verified_nothing() && !run.ci)
        .then(|| whole_run(&Problem::new(NOTHING_VERIFIED).help(next_step(run))));
    let outcomes: Vec<_> = run.outcomes.iter().chain(&refusal).collect();
    suite(&outcomes, run.ci, run.duration)
}

/// For a run that reached no verdicts.
pub fn trouble(problem: &Problem) -> String {
    suite(&[&whole_run(problem)], false, Duration::ZERO)
}

fn whole_run(problem: &Problem) -> Outcome {
    Outcome {
        name: "goldpath run".to_owned(),
        status: Status::Error,
        message: problem.message.clone(),
        problem: Some(problem.clone()),
        ..Outcome::default()
    }
}

fn element(status: Status, ci: bool) -> Option<&'static str> {
    match status.gate(ci) {
        Gate::Trouble => Some("error"),
        Gate::Closed => Some("failure"),
        Gate::Open => (status == Status::Skipped).then_some("skipped"),
    }
}

fn suite(outcomes: &[&Outcome], ci: bool, duration: Duration) -> String {
    let [failures, errors, skipped] = ["failure", "error", "skipped"].map(|name| {
        let is_counted = |it: &&&Outcome| element(it.status, ci) == Some(name);
        outcomes.iter().filter(is_counted).count()
    });
    let (tests, seconds) = (outcomes.len(), duration.as_secs_f64());
    let totals = format!(
        r#"name="goldpath" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#
    );
    let cases: String = outcomes.iter().map(|it| case(it, ci)).collect();
    github::inert(&format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{MARK}\n<testsuites {totals}>\n  \
         <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    ))
}

fn case(outcome: &Outcome, ci: bool) -> String {
    let (name, seconds) = (escaped(&outcome.name), outcome.duration.as_secs_f64());
    // Not the kind: a case that cannot be read has none, and its history should not be split.
    let mut xml =
        format!(r#"    <testcase name="{name}" classname="goldpath" time="{seconds:.3}""#);
    if !outcome.file.is_empty() {
        let _ = write!(xml, r#" file="{}""#, escaped(&outcome.file));
    }
    xml.extend(outcome.line.map(|line| format!(r#" line="{line}""#)));
    let story = terminal::outcome(outcome, outcome.status == Status::Passed);
    let story = shortened(&strip_str(&story).to_string(), LONGEST_STORY);
    let story = story.lines().map(escaped).collect::<Vec<_>>().join("\n");
    let message = escaped(&shortened(&outcome.message, LONGEST_MESSAGE));
    let status = outcome.status.name();
    let child = match element(outcome.status, ci) {
        None => format!("<system-out>{story}</system-out>"),
        Some("skipped") => format!(r#"<skipped message="{message}"/>"#),
        Some(tag) => format!(r#"<{tag} type="{status}" message="{message}">{story}</{tag}>"#),
    };
    format!("{xml}>\n      {child}\n    </testcase>\n")
}

/// XML 1.0 has no way to write most control characters, nor these two.
fn escaped(text: &str) -> String {
    super::markup_escaped(&printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    fn outcome(status: Status) -> Outcome {
        Outcome {
            name: status.name().to_owned(),
            status,
            ..Outcome::default()
        }
    }

    /// Each case's one child, and the totals of failures, errors and skips.
    fn read(run: &Run) -> String {
        let xml = report(run);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let cases = document
            .descendants()
            .filter(|it| it.has_tag_name("testcase"));
        let children = cases.map(|it| it.first_element_child().unwrap().tag_name().name());
        let totals = ["tests", "failures", "errors", "skipped"];
        let totals = totals.map(|name| document.root_element().attribute(name).unwrap());
        children.chain(totals).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn failure_error_and_skip_are_kept_apart() {
        let mut run = Run::of(Status::ALL.map(outcome));
        let failures = "failure failure failure failure";
        assert_eq!(
            read(&run),
            format!("system-out skipped {failures} error 7 4 1 1")
        );
        run.ci = true;
        assert_eq!(
            read(&run),
            format!("system-out error {failures} error 7 4 2 0")
        );
    }

    #[test]
    fn only_skips_are_an_error_but_an_empty_shard_is_not() {
        assert_eq!(
            read(&Run::of([outcome(Status::Skipped)])),
            "skipped error 2 0 1 1"
        );
        let mut shard = Run::of([]);
        shard.partial = true;
        assert_eq!(read(&shard), "0 0 0 0");
    }

    #[test]
    fn any_text_gives_valid_xml() {
        let parts: Vec<_> = "< > & \" ' ]]> <!-- \0 \x1b[31m \r \n \t \u{ffff} \u{fffe} é 🦾"
            .split(' ')
            .collect();
        let mut random = Random(8);
        for _ in 0..200 {
            let text: String = (0..6).map(|_| parts[random.below(parts.len())]).collect();
            let problem = Problem::new(&text).note(&text).in_file(&text);
            let hostile = Outcome {
                name: text.clone(),
                file: text,
                ..whole_run(&problem)
            };
            assert_eq!(read(&Run::of([hostile])), "error 1 0 1 0");
        }
    }
}
