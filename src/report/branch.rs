//! `goldpath changes`: what a branch has approved.

use serde_json::{Value, json};

use super::cover::{Cover, made};
use super::terminal::Page;
use super::wording::{cautions, known_failures};
use super::{group, json};
use crate::base::text::counted;
use crate::runner::branch::Branch;
use crate::runner::group::Listed;
use crate::runner::outcome::{Fate, Outcome, Status};

const NEXT: &str =
    "This ran no program and checked no signature: `goldpath run --ci --base REF` does.";

pub fn cover(branch: &Branch) -> Cover {
    let (verdict, tone) = match branch.run.outcomes.is_empty() {
        true => ("no approval changed", Status::Passed),
        false if branch.run.count(Status::Error) > 0 => ("error", Status::Error),
        false => ("approved on this branch", Status::Changed),
    };
    let base = format!(
        "The base is `{}`, where this branch left it: {}.",
        branch.base, branch.merge_base
    );
    Cover {
        verdict,
        tone,
        tally: tally(branch),
        next: NEXT.replace("REF", &branch.base),
        warnings: warnings(branch),
        basis: branch.run.stamp.iter().map(made).chain([base]).collect(),
    }
}

/// `Since main: 1 removed, 2 changed; 9 approvals unchanged`.
fn tally(branch: &Branch) -> String {
    let labels = branch.run.labels().into_iter();
    let parts = Vec::from_iter(labels.map(|(label, count)| match label {
        "error" => counted(count, label),
        _ => format!("{count} {label}"),
    }));
    let parts = if parts.is_empty() {
        "no change".to_owned()
    } else {
        parts.join(", ")
    };
    let unchanged = counted(branch.unchanged, "approval");
    let known = match known_failures(&branch.run).len() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "known failure")),
    };
    format!(
        "Since {}: {parts}{known}; {unchanged} unchanged",
        branch.base
    )
}

fn warnings(branch: &Branch) -> Vec<String> {
    let signers = "this branch changes snapshots/allowed_signers, which says who may approve";
    Vec::from_iter(branch.has_other_signers.then(|| signers.to_owned()))
}

pub fn in_terminal(branch: &Branch) -> String {
    let tell = |listed: &Listed| match listed {
        Listed::Group(it) => group::in_terminal(it, true),
        Listed::Case(outcome) => case_in_terminal(outcome),
    };
    let mut page = Page::default();
    page.text = branch
        .run
        .listed()
        .iter()
        .map(|it| tell(it) + "\n")
        .collect();
    let cover = cover(branch);
    page.warnings(&cover.warnings);
    page.title(&cover.tally);
    page.line(&cover.next);
    page.text
}

fn case_in_terminal(outcome: &Outcome) -> String {
    let mut page = Page::indented();
    page.text = super::terminal::outcome(outcome, false);
    if outcome.status == Status::New {
        let summary = outcome.body.iter().flat_map(|body| &body.summary);
        summary.for_each(|line| page.line(line));
    }
    page.warnings(&cautions(outcome));
    page.text
}

pub fn as_json(branch: &Branch) -> Value {
    let case = |outcome: &Outcome| {
        let checks = outcome.findings.checks.iter();
        json!({
            "name": outcome.name,
            "status": outcome.label(),
            "renamed_from": match &outcome.fate {
                Some(Fate::Renamed(from)) => Some(from),
                _ => None,
            },
            "message": outcome.message,
            "kind": outcome.kind,
            "file": outcome.file,
            "change": outcome.change.as_ref().map(json::change),
            "checks": Vec::from_iter(checks.map(|it| json::check(outcome, it))),
            "not_verified": outcome.findings.not_verified,
            "warnings": outcome.findings.warnings,
            "error": outcome.problem.as_ref().map(json::problem),
        })
    };
    json!({
        "format": json::FORMAT,
        "cases": Vec::from_iter(branch.run.outcomes.iter().map(case)),
        "groups": Vec::from_iter(branch.run.groups().iter().map(json::group)),
        "base": branch.base,
        "merge_base": branch.merge_base,
        "unchanged": branch.unchanged,
        "warnings": warnings(branch),
    })
}
