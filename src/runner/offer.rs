//! Runs a case's checks, and makes the snapshot that would describe this run.

use super::outcome::Outcome;
use super::project::Project;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::{Check, Draw, Findings};
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::snapshot::body::{Body, KnownFailure, clean_lines};
use crate::snapshot::hash::Hash;
use crate::sources::Sources;

/// A snapshot to offer, and the content of its golden.
pub struct Offer {
    pub body: Body,
    pub golden: Option<Input>,
}

/// Runs the case's checks into `outcome`, and makes the snapshot of this run.
pub fn examine(
    case: &Case,
    examiner: &mut dyn Examiner,
    draw: Draw,
    outcome: &mut Outcome,
) -> Result<Offer> {
    let output;
    (outcome.findings, output) = examiner.examine(draw)?;
    let findings = &mut outcome.findings;
    if let Some(check) = findings
        .checks
        .iter()
        .find(|check| check.value.is_some_and(f64::is_nan))
    {
        return Err(Problem::new(format!(
            "the check `{}` measured NaN",
            check.name
        )));
    }
    let names = || findings.checks.iter().map(|check| check.name);
    if let Some(name) = case
        .expect_failure
        .iter()
        .find(|name| !names().any(|run| run == name.value))
    {
        let known = Problem::unknown("check", name, names());
        let help = known
            .help
            .as_deref()
            .unwrap_or("add the check, or remove its name");
        return Err(name
            .problem(format!(
                "`expect_failure` names `{}`, which this case does not check",
                name.value
            ))
            .help(help));
    }
    let golden = case.golden.then_some(output);
    if golden.is_none() && findings.checks.is_empty() {
        return Err(
            Problem::new("with no golden and no checks, this case would verify nothing")
                .help("add a check, or remove `golden: false`"),
        );
    }
    if !case.golden {
        findings
            .not_verified
            .push("whether the output has changed (`golden: false`)".to_owned());
    } else if findings.checks.is_empty() && findings.not_verified.is_empty() {
        findings
            .not_verified
            .push("whether the output is right: the case has no checks".to_owned());
    }
    let known =
        |check: &Check| KnownFailure::new(check.name, check.value, check.unit, &check.places);
    let body = Body {
        settings: clean_lines(&case.settings),
        detected: clean_lines(
            findings
                .detected
                .iter()
                .map(|(name, value)| format!("{name}: {value}")),
        ),
        fixtures: examiner.sources().fixtures().clone(),
        known_failures: findings
            .checks
            .iter()
            .filter(|check| !check.passed)
            .map(known)
            .collect(),
        summary: match &golden {
            Some(golden) => clean_lines(examiner.summarize(golden)?),
            None => Vec::new(),
        },
        golden: golden.as_ref().map(Hash::of).transpose()?,
    };
    Ok(Offer { body, golden })
}

/// Why the case fails as its files stand, if that can be told without running a command.
pub fn failure_without_commands(project: &Project, case: &Case) -> Option<String> {
    let mut outcome = Outcome::default();
    outcome.describe(case);
    examine(
        case,
        &mut *case.keys.examiner(Sources::new(&project.root, None)),
        Draw::Nothing,
        &mut outcome,
    )
    .ok()?;
    outcome.failure_message()
}

/// The checks and figures of `body`, if the files here give just that without running a command.
pub fn findings_without_commands(project: &Project, case: &Case, body: &Body) -> Option<Findings> {
    let mut outcome = Outcome::default();
    let mut examiner = case.keys.examiner(Sources::new(&project.root, None));
    let offer = examine(case, &mut *examiner, Draw::Figures, &mut outcome).ok()?;
    (offer.body.golden == body.golden).then_some(outcome.findings)
}

/// Works the summary out afresh from the golden, which the caller has verified.
pub fn check_summary(
    body: &Body,
    golden: Option<&Input>,
    examiner: &mut dyn Examiner,
) -> Result<()> {
    let fresh = golden.map(|golden| examiner.summarize(golden)).transpose();
    let fresh = fresh
        .map_err(|problem| false_summary().note(format!("the golden cannot be read: {problem}")))?;
    match body.summary_agrees_with(&clean_lines(fresh.unwrap_or_default())) {
        true => Ok(()),
        false => Err(false_summary()),
    }
}

pub fn false_summary() -> Problem {
    Problem::new("the snapshot's summary does not describe its golden")
        .help("restore the snapshot from version control, or review the case again")
}
