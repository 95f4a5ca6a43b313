//! `goldpath diff`: compares two G-code files, with no project.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use super::common::{Exit, Format, GcodeArgs, named_file, print, print_aside};
use super::reports::HtmlArg;
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity, Units};
use crate::kinds::slice::difference::{Comparison, compare, left_out_by, passed_over, sameness};
use crate::report::terminal::Page;
use crate::report::{html, json};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::job::Job;

const EXAMPLES: &str = "\
Examples:
  goldpath diff old.gcode new.gcode
  goldpath diff old.gcode new.gcode --html diff.html
  goldpath diff old.gcode new.gcode --compare beads --tolerance 0.05mm
  goldpath diff old.gcode new.gcode --ignore feed --ignore M106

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
    /// Leave out feed, extrusion, rotary, commands, or one command such as M106; may be repeated
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<String>,
    #[command(flatten)]
    reading: GcodeArgs,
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
            rules = rules.within(length(text).map_err(|problem| problem.context("--tolerance"))?);
        }
        for word in &self.ignore {
            rules.ignore.add(word)?;
        }
        Ok(rules)
    }

    fn compare(&self, rules: &Rules) -> Result<Comparison> {
        let language = self.reading.language()?;
        let names_differ = self.before.file_name() != self.after.file_name();
        let [before, after] = [&self.before, &self.after].map(|path| {
            let name = path
                .file_name()
                .filter(|_| names_differ)
                .unwrap_or(path.as_os_str());
            Job::new(&name.to_string_lossy(), &named_file(path), language.clone())
        });
        let comparison = compare([&before, &after], rules, self.page.draw(), None)?;
        let mut page = Page::default();
        before
            .warnings()
            .chain(after.warnings())
            .for_each(|warning| page.warning(&warning));
        print_aside(&page.text);
        Ok(comparison)
    }
}

fn length(text: &str) -> Result<f64> {
    let quantity = Quantity::parse(text)?;
    let mm = quantity.resolve(Dimension::Length, Units::default());
    match mm.map_err(|problem| problem.help("write a length with its unit, such as `0.01mm`"))? {
        mm if mm >= 0.0 => Ok(mm),
        _ => Err(Problem::new("this cannot be negative")),
    }
}

fn not_verified(comparison: &Comparison, rules: &Rules) -> Vec<String> {
    match comparison {
        Comparison::Same(same) => left_out_by(rules.mode)
            .into_iter()
            .chain(passed_over(same))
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
