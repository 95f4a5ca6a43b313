//! `goldpath changes`.

use super::common::{Exit, Format, RootArg, print};
use super::reports::DocumentArgs;
use crate::base::problem::Result;
use crate::report::html::budget::FigureSieve;
use crate::report::{branch, json};
use crate::runner::branch::Branch;
use crate::runner::outcome::Status;

const EXAMPLES: &str = "\
Examples:
  goldpath changes --base origin/main                       what this branch has approved
  goldpath changes --base origin/main --html changes.html   and a page with pictures

Exit codes: 0 all is shown, whether or not anything changed; 2 something could not be.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Parts of names, patterns with `*`, or case files [default: every case]
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// The branch that this one is to be merged into
    #[arg(long, value_name = "REF")]
    base: String,
    #[command(flatten)]
    root: RootArg,
    /// What goes to standard output
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    reports: DocumentArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let files = args.reports.files();
    let work = || {
        let (project, mut sieve) = (args.root.open()?, FigureSieve::default());
        let draw = args.reports.page.draw();
        let sift = |outcome: &mut _| sieve.sift(outcome);
        let mut branch = Branch::since(&project, &args.base, &args.filters, draw, sift)?;
        branch.run.stamp = files.stamp(&project, &branch.run.outcomes);
        Ok(branch)
    };
    let branch = files.around(work).inspect_err(|problem| {
        if args.format == Format::Json {
            let _ = print(&format!("{:#}\n", json::trouble(problem)));
        }
    })?;
    let written = files.write_cases(&branch::cover(&branch), &branch.run);
    match args.format {
        Format::Human => print(&branch::in_terminal(&branch))?,
        Format::Json => print(&format!("{:#}\n", branch::as_json(&branch)))?,
    }
    written.map(|()| match branch.run.count(Status::Error) {
        0 => Exit::Success,
        _ => Exit::Trouble,
    })
}
