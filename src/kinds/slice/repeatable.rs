//! The check `repeatable`: several runs of one command give the same toolpath.

use super::difference::compare;
use crate::base::problem::{Problem, Result};
use crate::base::text::number;
use crate::findings::{Check, Draw};
use crate::toolpath::compare::agree;
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::job::{Job, steps_of};

/// The widest tolerance that is tried, unless the case's own is wider.
const MAX_TOLERANCE_MM: f64 = 1.0;

/// Holds each run against the first. Its value is the least tolerance that they need.
pub fn repeatable(runs: &[Job], rules: &Rules, is_on_one_core: bool) -> Result<Check> {
    let Some((first, later)) = runs.split_first().filter(|(_, later)| !later.is_empty()) else {
        return Err(Problem::new("`repeatable` needs at least two runs"));
    };
    let mut check = Check {
        name: "repeatable",
        passed: true,
        limit: Some(rules.tolerance.position_mm),
        unit: "mm",
        // How far runs drift is chance, so a known failure cannot pin it.
        noise: MAX_TOLERANCE_MM,
        ..Check::default()
    };
    let mut differences = Vec::new();
    for run in later {
        if let Some(found) = compare([first, run], rules, Draw::Nothing, None)?.difference() {
            differences = found.difference.lines();
            differences[0] = format!("{}: {}", run.name, differences[0]);
            (check.passed, check.at) = (false, Some(format!("{}, {}", run.name, found.at)));
            break;
        }
    }
    let mut findings = Vec::new();
    for mode in Mode::ALL {
        let least = least_tolerance(first, later, &rules.under(mode))?;
        // What a stricter mode calls identical is so in the case's own mode too.
        if mode <= rules.mode {
            check.value = least;
        }
        findings.extend(least.map(|mm| format!("under `{}` at {} mm", mode.name(), number(mm))));
        if least == Some(0.0) {
            break;
        }
    }
    let agreement = match findings.is_empty() {
        true => format!("under no mode at up to {MAX_TOLERANCE_MM} mm"),
        false => findings.join(" and "),
    };
    let count = runs.len();
    let outcome = match check.passed {
        true => format!("{count} runs agree {agreement}"),
        false => format!("{count} runs differ; they agree {agreement}"),
    };
    let hint =
        "threads often make a slicer's runs differ; `cores: 1` beside `run` holds it to one core";
    let hint = Vec::from_iter((!check.passed && !is_on_one_core).then(|| hint.to_owned()));
    Ok(check.saying([vec![outcome], hint, differences].concat().join("\n")))
}

/// To two significant digits, rounded up.
fn least_tolerance(first: &Job, later: &[Job], rules: &Rules) -> Result<Option<f64>> {
    let own = rules.tolerance.position_mm;
    let decades = [1e5, 1e4, 1e3, 1e2].into_iter();
    let steps = decades.flat_map(|scale| (10..100).map(move |digits| f64::from(digits) / scale));
    let mut ladder: Vec<f64> = steps.chain([0.0, MAX_TOLERANCE_MM, own]).collect();
    ladder.sort_by(f64::total_cmp);
    let mut least = 0;
    for run in later {
        let agrees = |rung: usize| -> Result<bool> {
            let jobs = steps_of([first, run])?;
            match agree(jobs, &rules.within(ladder[rung])) {
                // These modes refuse some jobs and some wide tolerances. The files are known to be sound.
                Err(_) if !rules.mode.keeps_order() => Ok(false),
                agreement => Ok(agreement?.is_some()),
            }
        };
        if agrees(least)? {
            continue;
        }
        // The case's own tolerance is tried first, so that this answer never contradicts its outcome.
        let own_rung = ladder.partition_point(|mm| *mm < own).max(least);
        let (mut fails, mut passes) = match agrees(own_rung)? {
            true => (least, own_rung),
            false if agrees(ladder.len() - 1)? => (own_rung, ladder.len() - 1),
            false => return Ok(None),
        };
        while passes - fails > 1 {
            let middle = fails.midpoint(passes);
            *(if agrees(middle)? {
                &mut passes
            } else {
                &mut fails
            }) = middle;
        }
        least = passes;
    }
    Ok(Some(ladder[least]))
}
