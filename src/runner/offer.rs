//! Runs a case's checks, and makes the snapshot that would describe this run.

use super::outcome::Outcome;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::findings::{Check, Draw, Findings};
use crate::kinds::Case;
use crate::kinds::examiner::Examiner;
use crate::snapshot::body::{Body, KnownFailure, clean_lines};
use crate::snapshot::format::Format;
use crate::snapshot::hash::Hash;
use crate::sources::Sources;

const NO_GOLDEN: &str = "whether the output has changed (`golden: false`)";

/// A snapshot to offer, and the content of its golden.
pub struct Offer {
    pub body: Body,
    pub golden: Option<Input>,
    /// The golden is the approved one, and the output only within the tolerance of it.
    pub keeps_golden: bool,
}

impl Offer {
    /// What this release says of `golden`, which is that of `approved`.
    pub fn summary_of(
        &self,
        approved: &Body,
        golden: Option<&Input>,
        examiner: &mut dyn Examiner,
    ) -> Result<Vec<String>> {
        match approved.golden == self.body.golden {
            true => Ok(self.body.summary.clone()),
            false => summary(golden, examiner),
        }
    }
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
    let names = check_names(case, findings, examiner.sources());
    demand_measurements(case, findings, &names)?;
    let golden = case.golden.then_some(output);
    if !case.golden {
        findings.not_verified.push(NO_GOLDEN.to_owned());
    } else if names.is_empty() && findings.not_verified.is_empty() {
        findings
            .not_verified
            .push("whether the output is right: the case has no checks".to_owned());
    }
    let known = |check: &Check| {
        KnownFailure::new(check.name, check.value, check.unit, &check.places).with_uses(&check.uses)
    };
    let body = Body {
        format: Format::CURRENT,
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
        summary: summary(golden.as_ref(), examiner)?,
        golden: golden.as_ref().map(Hash::of).transpose()?,
    };
    Ok(Offer {
        body,
        golden,
        keeps_golden: false,
    })
}

/// Of those that ran, and those that a review had to leave out.
fn check_names(case: &Case, findings: &Findings, sources: &Sources) -> Vec<&'static str> {
    let forgone = case.keys.check_names().into_iter();
    let forgone = forgone.filter(|name| sources.lack_of(name).is_some());
    let ran = findings.checks.iter().map(|check| check.name);
    ran.chain(forgone).collect()
}

/// Refuses findings that could not stand for a verdict.
fn demand_measurements(case: &Case, findings: &Findings, names: &[&str]) -> Result<()> {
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
    if let Some(name) = case
        .expect_failure
        .iter()
        .find(|name| !names.contains(&name.value.as_str()))
    {
        let known = Problem::unknown("check", name, names);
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
    if !case.golden && names.is_empty() {
        return Err(
            Problem::new("with no golden and no checks, this case would verify nothing")
                .help("add a check, or remove `golden: false`"),
        );
    }
    Ok(())
}

pub fn summary(golden: Option<&Input>, examiner: &mut dyn Examiner) -> Result<Vec<String>> {
    golden.map_or(Ok(Vec::new()), |it| examiner.summarize(it).map(clean_lines))
}

/// Holds the summary in `body` against one that was worked out afresh from its golden.
pub fn check_summary(body: &Body, fresh: &Result<Vec<String>>) -> Result<()> {
    let problem = Problem::new("the snapshot's summary does not describe its golden")
        .help("restore the snapshot from version control, or review the case again");
    match fresh {
        Ok(fresh) if body.summary_agrees_with(fresh) => Ok(()),
        Ok(_) => Err(problem),
        Err(cause) => Err(problem.note(format!("the golden cannot be read: {cause}"))),
    }
}
