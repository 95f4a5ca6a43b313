//! `goldpath run`.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use super::annotations::annotate;
use super::common::{CaseArgs, Exit, Format, ProgramArgs, in_ci, print};
use super::reports::ReportArgs;
use super::signer::TrustArgs;
use crate::base::problem::Result;
use crate::report::cover::Cover;
use crate::report::html::budget::FigureSieve;
use crate::report::progress::Progress;
use crate::report::{group, json, terminal};
use crate::runner::group::{Likeness, Listed};
use crate::runner::outcome::Run;
use crate::runner::selection::Shard;
use crate::runner::{self, Event, Judge, Pending};
use crate::snapshot::store::Store;

const EXAMPLES: &str = "\
Examples:
  goldpath run                        every case
  goldpath run ik/ --verbose          the cases with `ik/` in their name, with all measurements
  goldpath run --ci --base origin/main
                                      the gate for a pull request, with signed approvals
  goldpath run --html report.html     and a page with pictures of what changed
  goldpath run --ci --shard 2/4 --pending-dir pending
                                      one job of four in CI, keeping what needs review";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Only part K of N; a case's part depends on its name alone
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write no snapshot, and count a skipped case as an error; implied by CI=true
    #[arg(long)]
    ci: bool,
    /// Put pending snapshots and their goldens here, for `goldpath review --from DIR`
    #[arg(long, value_name = "DIR")]
    pending_dir: Option<PathBuf>,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    programs: ProgramArgs,
    /// Show every measurement, for passing cases too
    #[arg(long, short)]
    verbose: bool,
    /// What goes to standard output
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let files = args.reports.files();
    let (run, root) = files.around(|| judge_all(args)).inspect_err(|problem| {
        let _ = annotate(Err(problem), args.format);
        if args.format == Format::Json {
            let _ = print(&format!("{:#}\n", json::trouble(problem)));
        }
    })?;
    let written = files.write_cases(&Cover::of(&run), &run);
    annotate(Ok((&run, &root)), args.format)?;
    match args.format {
        Format::Human => {
            print(&(held_back(&run, args.verbose) + &terminal::ending(&run, args.verbose)))?
        }
        Format::Json => print(&format!("{:#}\n", json::run(&run)))?,
    }
    written.map(|()| run.gate().into())
}

/// The groups, and the cases that might have joined one. A log in CI has every name, to be searched.
fn held_back(run: &Run, verbose: bool) -> String {
    let tell = |listed: &Listed| match listed {
        Listed::Group(it) => Some(group::in_terminal(it, verbose || run.ci)),
        Listed::Case(it) if !verbose => Likeness::of(it).map(|_| terminal::outcome(it, verbose)),
        Listed::Case(_) => None,
    };
    run.listed().iter().filter_map(tell).collect()
}

/// Also gives the project's root.
fn judge_all(args: &Args) -> Result<(Run, PathBuf)> {
    let started = Instant::now();
    let ci = args.ci || in_ci();
    let project = args.cases.root.open()?;
    let selection = args.cases.selection(args.shard);
    let approvals = args.trust.load(&project, ci)?;
    let inherited = args.trust.inherited(&project, approvals.as_ref())?;
    let items = selection.apply(&project, approvals.as_ref())?;
    let judge = Judge {
        project: &project,
        programs: &args.programs.programs(),
        approvals: approvals.as_ref(),
        inherited: inherited.as_ref(),
        pending: match &args.pending_dir {
            Some(folder) => {
                Pending::Elsewhere(Store::new(folder.clone(), &folder.to_string_lossy()))
            }
            None if ci => Pending::Nowhere,
            None => Pending::InProject,
        },
        draw: args.reports.documents.page.draw(),
    };
    let (mut progress, mut seen) = (Progress::new("running"), BTreeSet::new());
    // The pictures of a large group must not crowd out those of the one case that differs.
    let (mut firsts, mut repeats) = (FigureSieve::default(), FigureSieve::default());
    let mut told = terminal::Told::default();
    let outcomes = runner::run(&judge, &items, args.jobs, |event| match event {
        Event::Working {
            done,
            total,
            running,
        } => progress.show(done, total, running),
        Event::Finished(outcome) => {
            let likeness = Likeness::of(outcome);
            let is_held_back = likeness.is_some() && !args.verbose;
            match likeness.is_none_or(|it| seen.insert(it)) {
                true => firsts.sift(outcome),
                false => repeats.sift(outcome),
            }
            if args.format == Format::Human && !is_held_back {
                progress.clear();
                // If this fails, so does printing the ending, which reports it.
                let _ = print(&told.outcome(outcome, args.verbose));
            }
        }
    });
    progress.clear();
    let run = Run {
        stamp: args.reports.files().stamp(&project, &outcomes),
        outcomes,
        ci,
        signers: approvals.and_then(|approvals| approvals.source()),
        gone: inherited.map_or_else(Vec::new, |it| it.gone(&project)),
        partial: args.shard.is_some(),
        duration: started.elapsed(),
    };
    Ok((run, project.root.clone()))
}
