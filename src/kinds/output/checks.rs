//! The checks of an `output` case, and what they leave open.

use super::allowance::Allowance;
use super::compare::compare;
use super::content::Content;
use super::keys::{Output, OutputFormat, Reference};
use super::read::Reader;
use super::values;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::text::{counted, matches_stars, number};
use crate::base::yaml::{At, Text};
use crate::findings::{Check, Difference, Drift, Findings, Sort};

/// What a case's sources gave.
pub struct Inputs<'a> {
    pub output: &'a Input,
    /// Of `output`, less what the case ignores.
    pub content: &'a Content,
    pub reference: Option<Input>,
    /// For `repeatable`: each run after the first.
    pub repeats: Vec<Input>,
}

pub fn run(case: &Output, inputs: &Inputs) -> Result<Findings> {
    let content = inputs.content;
    Allowance::demand_use(case.tolerance(), content)?;
    let mut findings = Findings {
        detected: vec![("format".to_owned(), content.format.name().to_owned())],
        lines_of: Some(inputs.output.name().to_owned()),
        drift: if case.ignore().is_empty() {
            Drift::Noise
        } else {
            Drift::Any
        },
        ..Findings::default()
    };
    findings
        .not_verified
        .extend(match (&case.reference, &case.checks.values) {
            (Some(_), _) => None,
            (None, Some(_)) => {
                Some("whether the output is right, beyond what `values` names".to_owned())
            }
            (None, None) => Some(
                "whether the output is right: an `output` case only shows that it is the same"
                    .to_owned(),
            ),
        });
    tell_of_ignored(case.ignore(), &[content], "", &mut findings);
    if let Some((source, input)) = case.reference.as_ref().zip(inputs.reference.as_ref()) {
        reference(case, source, input, inputs, &mut findings)?;
    }
    if let Some(values) = &case.checks.values {
        // What varies too much to be compared may still have bounds. CSV's other items drop rows that are no data.
        let stays_out = |item: &&At<Text>| {
            content.format == OutputFormat::Csv && !values.keys().any(|it| matches_stars(it, item))
        };
        let ignore = Vec::from_iter(case.ignore().iter().filter(stays_out).cloned());
        let reader = Reader {
            ignore: &ignore,
            ..Reader::of(case)
        };
        let whole = (ignore.len() < case.ignore().len())
            .then(|| reader.read(inputs.output))
            .transpose()?;
        values::check(values, whole.as_ref().unwrap_or(content), &mut findings)?;
    }
    if !inputs.repeats.is_empty() {
        findings.checks.push(repeatable(case, inputs)?);
    }
    Ok(findings)
}

fn tell_of_ignored(
    ignore: &[At<Text>],
    contents: &[&Content],
    prefix: &str,
    findings: &mut Findings,
) {
    let meaning = match contents[0].format {
        OutputFormat::Text => "in text it is a regular expression for lines",
        OutputFormat::Json => {
            "in JSON it is a path from the top, and `**.NAME` matches at any depth"
        }
        OutputFormat::Csv => "in CSV it is a column's name, or a regular expression for rows",
    };
    for (index, item) in ignore.iter().map(|it| &it.0).enumerate() {
        match contents
            .iter()
            .map(|it| it.ignored[index])
            .max()
            .unwrap_or(0)
        {
            0 => (findings.warnings).push(format!(
                "{prefix}`{item}` in `ignore` matches nothing; {meaning}"
            )),
            count => (findings.not_verified).push(format!(
                "{prefix}`{item}`, ignored in {}",
                counted(count, "place")
            )),
        }
    }
}

fn reference(
    case: &Output,
    source: &Reference,
    input: &Input,
    inputs: &Inputs,
    findings: &mut Findings,
) -> Result<()> {
    let own = &source.options;
    let ignore = own.ignore.as_deref().unwrap_or(case.ignore());
    let reader = Reader {
        ignore,
        format: Some(inputs.content.format),
        ..Reader::of(case)
    };
    let reread = own
        .ignore
        .as_ref()
        .map(|_| reader.read(inputs.output))
        .transpose()?;
    let output = reread.as_ref().unwrap_or(inputs.content);
    let reference = Reader {
        origin: &source.origin,
        ..reader
    }
    .read(input)?;
    if own.ignore.is_some() {
        tell_of_ignored(
            ignore,
            &[&reference, output],
            "against `reference`, ",
            findings,
        );
    }
    if let Some(tolerance) = &own.tolerance {
        Allowance::demand_use(tolerance, output)?;
    }
    let tolerance = own.tolerance.as_ref().unwrap_or(case.tolerance());
    let Some(difference) = compare([&reference, output], "reference's", tolerance)? else {
        findings.checks.push(holding(
            "reference",
            format!("the same as {}", input.name()),
        ));
        return Ok(());
    };
    let check = failing("reference", "", &difference);
    let place = |sort: &Sort| {
        let size = sort
            .value
            .filter(|_| check.value.is_none())
            .map(|it| format!(" by {}", number(it)));
        format!(
            "{}: {}{}",
            sort.name,
            sort.extent.as_deref().unwrap_or("all"),
            size.unwrap_or_default()
        )
    };
    let places = difference.sorts.iter().map(place).collect();
    // Any number may move by this much, and the output be the same.
    let widths = case
        .tolerance()
        .places()
        .into_iter()
        .map(|it| it.1.absolute());
    let noise = widths.fold(case.tolerance().elsewhere().absolute(), f64::min);
    findings.checks.push(check.failing_in(places, noise));
    findings.tables.extend(difference.tables);
    Ok(())
}

fn repeatable(case: &Output, inputs: &Inputs) -> Result<Check> {
    for (input, run) in inputs.repeats.iter().zip(2..) {
        let content = Reader::of(case).read(input)?;
        if let Some(difference) =
            compare([inputs.content, &content], "first run's", case.tolerance())?
        {
            let check = failing(
                "repeatable",
                &format!("run {run} differs from run 1: "),
                &difference,
            );
            // How far runs differ is chance, so a known failure cannot pin it.
            return Ok(Check {
                value: None,
                ..check
            });
        }
    }
    Ok(holding(
        "repeatable",
        format!("{} runs agree", inputs.repeats.len() + 1),
    ))
}

fn holding(name: &'static str, message: String) -> Check {
    Check {
        name,
        passed: true,
        message,
        ..Check::default()
    }
}

fn failing(name: &'static str, lead: &str, difference: &Difference) -> Check {
    // A small change of numbers must not stand for a list that is lost beside it.
    let only_numbers =
        Some(&difference.sorts).filter(|sorts| sorts.iter().all(|it| it.name == "numbers"));
    Check {
        name,
        value: only_numbers
            .and_then(|sorts| sorts.first()?.value)
            .filter(|it| it.is_finite()),
        at: difference.sorts.iter().find_map(|it| it.at.clone()),
        message: format!("{lead}{}", difference.lines().join("\n")),
        ..Check::default()
    }
}
