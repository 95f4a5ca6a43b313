//! `goldpath diff`: compares two toolpaths, with no project.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use super::common::{Exit, Format, ReadingArgs, named_file, print, print_aside};
use super::reports::HtmlArg;
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity, Units};
use crate::kinds::slice::difference::{Comparison, compare, left_out_by, sameness};
use crate::report::terminal::Page;
use crate::report::{html, json};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::job::Job;
use crate::toolpath::read;

const EXAMPLES: &str = "\
Examples:
  goldpath diff old.gcode new.gcode
  goldpath diff old.gcode new.gcode --html diff.html
  goldpath diff old.gcode new.gcode --compare beads --tolerance 0.05mm
  goldpath diff old.gcode new.gcode --ignore feed --ignore M106
  goldpath diff old.mod new.mod --orientation 0.1deg
  goldpath diff plan.csv job.src --keys '{units: {length: mm, speed: mm/s}, deposition: {signal: 3}}'

Exit codes: 0 the same; 1 different; 2 trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier file
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The later file
    #[arg(value_name = "B")]
    after: PathBuf,
    /// The same moves; the same curve however it is cut; the same beads, feeds and state in any order; or only the same material
    #[arg(long, value_name = "MODE", default_value = "path", value_parser = modes())]
    compare: Mode,
    /// How far the paths may be apart, with its unit [default: 0.01mm]
    #[arg(long, value_name = "LENGTH")]
    tolerance: Option<String>,
    /// How far a robot's tool may be turned, with its unit [default: 0.01deg]
    #[arg(long, value_name = "ANGLE")]
    orientation: Option<String>,
    /// Leave out feed, extrusion, rotary, commands, orientation, external, frames, zones, configuration, or commands such as M106 or 'EXCLUDE_OBJECT_*'; may be repeated
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    page: HtmlArg,
}

fn modes() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(Mode::ALL.map(Mode::name)).map(|name| {
        let mut modes = Mode::ALL.into_iter();
        modes.find(|mode| mode.name() == name).unwrap_or_default()
    })
}

pub fn run(args: &Args) -> Result<Exit> {
    let files = args.page.files();
    let outcome = files.around(|| {
        let rules = args.rules()?;
        let comparison = args.compare(&rules)?;
        files.write(|| as_html(args, &comparison, &rules))?;
        Ok((comparison, rules))
    });
    let (comparison, rules) = match (outcome, args.format) {
        (Ok(outcome), _) => outcome,
        (Err(problem), Format::Human) => return Err(problem),
        (Err(problem), Format::Json) => {
            let trouble = json!({"format": json::FORMAT, "status": "error", "error": json::problem(&problem)});
            return print(&format!("{trouble:#}\n")).map(|()| Exit::Trouble);
        }
    };
    print(&match args.format {
        Format::Human => as_text(&comparison, &rules),
        Format::Json => format!("{:#}\n", as_json(&comparison, &rules)),
    })?;
    Ok(match comparison {
        Comparison::Same(_) => Exit::Success,
        Comparison::Different(_) => Exit::Finding,
    })
}

impl Args {
    fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::default().under(self.compare);
        if let Some(text) = &self.tolerance {
            let needed = "a length with its unit, such as `0.01mm`";
            let mm = amount(text, Dimension::Length, needed);
            rules = rules.within(mm.map_err(|problem| problem.context("--tolerance"))?);
        }
        if let Some(text) = &self.orientation {
            let needed = "an angle with its unit, such as `0.1deg`";
            let rad = amount(text, Dimension::Angle, needed);
            rules.tolerance.orientation_deg = rad
                .map_err(|problem| problem.context("--orientation"))?
                .to_degrees();
        }
        for word in &self.ignore {
            rules.ignore.add(word)?;
        }
        Ok(rules)
    }

    fn compare(&self, rules: &Rules) -> Result<Comparison> {
        let names_differ = self.before.file_name() != self.after.file_name();
        let [before, after] = [&self.before, &self.after].map(|path| {
            let name = path
                .file_name()
                .filter(|_| names_differ)
                .unwrap_or(path.as_os_str());
            let input = named_file(path);
            self.reading
                .language(&input)
                .map(|it| Job::new(&name.to_string_lossy(), &input, it))
        });
        let (before, after) = (before?, after?);
        let mut comparison = compare([&before, &after], rules, self.page.draw(), None)?;
        if let Comparison::Same(same) = &mut comparison {
            for job in [&before, &after]
                .into_iter()
                .filter(|it| it.format() != read::Format::Gcode)
            {
                let open = job.notes()?.not_verified.into_iter();
                same.not_verified
                    .extend(open.map(|it| format!("in `{}`, {it}", job.name)));
            }
        }
        let mut page = Page::default();
        page.warnings(&Vec::from_iter(before.warnings().chain(after.warnings())));
        print_aside(&page.text);
        Ok(comparison)
    }
}

fn amount(text: &str, dimension: Dimension, needed: &str) -> Result<f64> {
    let amount = Quantity::parse(text)?.resolve(dimension, Units::default());
    match amount.map_err(|problem| problem.help(format!("write {needed}")))? {
        amount if amount >= 0.0 => Ok(amount),
        _ => Err(Problem::new("this cannot be negative")),
    }
}

fn not_verified(comparison: &Comparison, rules: &Rules) -> Vec<String> {
    match comparison {
        Comparison::Same(same) => left_out_by(rules.mode)
            .into_iter()
            .chain(same.not_verified.clone())
            .collect(),
        Comparison::Different(_) => Vec::new(),
    }
}

fn as_text(comparison: &Comparison, rules: &Rules) -> String {
    let mut page = Page::default();
    match comparison {
        Comparison::Same(agreement) => {
            page.line(&sameness(rules.mode, agreement.within_mm));
            for what in not_verified(comparison, rules) {
                page.line(&format!("not verified: {what}"));
            }
        }
        Comparison::Different(found) => {
            page.title(&format!("different under `{}`", rules.mode.name()));
            page.line(&found.difference.headline);
            page.difference(&found.difference);
        }
    }
    page.text
}

fn as_html(args: &Args, comparison: &Comparison, rules: &Rules) -> String {
    let (before, after) = (args.before.display(), args.after.display());
    let (mode, mm) = (rules.mode.name(), rules.tolerance.position_mm);
    let mut lead = format!("`{after}` against `{before}`, compared as `{mode}` within {mm} mm");
    if !args.ignore.is_empty() {
        lead += &format!(", ignoring {}", args.ignore.join(", "));
    }
    match comparison {
        Comparison::Same(same) => {
            for what in not_verified(comparison, rules) {
                lead += &format!("; not verified: {what}");
            }
            html::comparison(&lead, &sameness(rules.mode, same.within_mm), None)
        }
        Comparison::Different(found) => {
            lead += &format!(". Line numbers are those of `{after}`.");
            html::comparison(&lead, &found.difference.headline, Some(&found.difference))
        }
    }
}

fn as_json(comparison: &Comparison, rules: &Rules) -> Value {
    let (status, message, deviation, found) = match comparison {
        Comparison::Same(same) => (
            "same",
            sameness(rules.mode, same.within_mm),
            Some(same.within_mm),
            None,
        ),
        Comparison::Different(found) => (
            "different",
            found.difference.headline.clone(),
            found.deviation_mm,
            Some(found),
        ),
    };
    let sorts = found.iter().flat_map(|found| &found.difference.sorts);
    let tables = found.iter().flat_map(|found| found.difference.all_tables());
    json!({
        "format": json::FORMAT,
        "status": status,
        "compare": rules.mode.name(),
        "message": message,
        "value": deviation,
        "limit": rules.tolerance.position_mm,
        "unit": "mm",
        "at": found.map(|found| &found.at),
        "differences": found.map_or(0, |found| found.count),
        "places": found.map_or(&[][..], |found| &found.places),
        "sorts": sorts.map(json::sort).collect::<Vec<_>>(),
        "details": found.map_or(&[][..], |found| &found.difference.details),
        "not_verified": not_verified(comparison, rules),
        "tables": tables.map(json::table).collect::<Vec<_>>(),
    })
}
