//! `--format json`. Fields may be added; none is removed or given another meaning.

use serde_json::{Value, json};

use super::group::{names, title};
use super::upgrade::case_warnings;
use super::wording::{next_step, warnings};
use crate::base::problem::Problem;
use crate::findings::{Check, Sort, Table};
use crate::runner::group::Group;
use crate::runner::outcome::{Approval, Change, LineChange, Outcome, Run, Upgrade};

pub const FORMAT: u32 = 1;

pub fn run(run: &Run) -> Value {
    json!({
        "format": FORMAT,
        "cases": run.outcomes.iter().map(case).collect::<Vec<_>>(),
        "groups": run.groups().iter().map(group).collect::<Vec<_>>(),
        "known_failures": run.known_failures().count(),
        "signers": run.signers,
        "gone": run.gone,
        "warnings": warnings(run),
        "next": next_step(run),
    })
}

/// For a run that could not start.
pub fn trouble(problem: &Problem) -> Value {
    json!({"format": FORMAT, "cases": [], "error": self::problem(problem)})
}

fn case(outcome: &Outcome) -> Value {
    let findings = &outcome.findings;
    let detected = findings
        .detected
        .iter()
        .map(|(name, value)| (name.clone(), json!(value)));
    json!({
        "name": outcome.name,
        "status": outcome.status.name(),
        "message": outcome.problem.as_ref().map_or_else(|| outcome.message.clone(), Problem::to_string),
        "checks": findings.checks.iter().map(|one| check(outcome, one)).collect::<Vec<_>>(),
        "kind": outcome.kind,
        "file": outcome.file,
        "line": outcome.line,
        "error": outcome.problem.as_ref().map(problem),
        "change": outcome.change.as_ref().map(change),
        "approval": outcome.approval.as_ref().map(approval),
        "pending": outcome.pending,
        "detected": detected.collect::<serde_json::Map<_, _>>(),
        "not_verified": findings.not_verified,
        "warnings": case_warnings(outcome, true),
        "upgrade": upgrade(&outcome.upgrade),
        "tables": findings.tables.iter().map(table).collect::<Vec<_>>(),
        "seconds": outcome.duration.as_secs_f64(),
    })
}

pub fn group(group: &Group) -> Value {
    json!({
        "message": title(group),
        "cases": names(group).collect::<Vec<_>>(),
        "lines": group.likeness.lines,
        "output": group.likeness.gist,
        "nothing_else": group.likeness.is_whole(),
    })
}

pub fn check(outcome: &Outcome, check: &Check) -> Value {
    json!({
        "name": check.name,
        "status": if check.passed { "passed" } else { "failed" },
        "value": check.value,
        "limit": check.limit,
        "unit": check.unit,
        "at": check.at,
        "message": check.message,
        "places": check.places,
        "expected_to_fail": outcome.expects_to_fail(check),
    })
}

fn approval(approval: &Approval) -> Value {
    json!({
        "by": approval.by,
        "key": approval.key,
        "time": approval.time.to_string(),
        "reason": approval.reason,
    })
}

fn upgrade(upgrade: &Upgrade) -> Option<Value> {
    let line = |it: &LineChange| json!({"section": it.section.name(), "before": it.before, "after": it.after});
    (!upgrade.is_empty()).then(|| {
        json!({
            "format": upgrade.format.number(),
            "lines": upgrade.lines.iter().map(line).collect::<Vec<_>>(),
            "proved": upgrade.is_proved,
            "never_pinned": upgrade.never_pinned,
        })
    })
}

pub fn change(change: &Change) -> Value {
    let output = change.output.as_ref().map(|output| {
        json!({
            "message": output.headline,
            "sorts": output.sorts.iter().map(sort).collect::<Vec<_>>(),
            "details": output.details,
            "tables": output.all_tables().map(table).collect::<Vec<_>>(),
        })
    });
    json!({"lines": change.lines, "output": output})
}

pub fn sort(sort: &Sort) -> Value {
    json!({
        "name": sort.name,
        "message": sort.message,
        "value": sort.value,
        "unit": sort.unit,
        "at": sort.at,
        "extent": sort.extent,
    })
}

pub fn problem(problem: &Problem) -> Value {
    json!({
        "message": problem.message,
        "file": problem.file,
        "line": problem.line,
        "column": problem.column,
        "notes": problem.notes,
        "help": problem.help,
    })
}

pub fn table(table: &Table) -> Value {
    json!({"title": table.title, "columns": table.columns, "rows": table.rows})
}
