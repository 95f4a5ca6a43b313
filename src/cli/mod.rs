//! Arguments and exit codes. Each command has a module with its `Args` and its `run`.

mod annotations;
mod approve;
mod changes;
mod common;
mod dialogue;
mod diff;
pub mod harness;
mod list;
mod moves;
mod parallel;
mod prune;
mod reports;
mod review;
mod run;
mod scaffold;
mod sign;
mod signer;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::common::{Exit, print, report_problem};
use crate::base::problem::Result;

const EXAMPLES: &str = "\
Examples:
  goldpath init          start a project in this folder
  goldpath run           check every case, and compare it with its snapshot
  goldpath review        approve or reject what is new or changed
  goldpath run --ci      the gate: writes no snapshot, and fails on anything unapproved

Exit codes: 0 all is well; 1 something failed, changed or is unapproved; 2 an error.";

/// A regression gate for slicers, frame transforms, IK solvers and collision models
#[derive(Parser)]
#[command(name = "goldpath", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases, check their output, and compare it with what was approved
    Run(run::Args),
    /// See what is new or changed, and approve or reject each case
    Review(review::Args),
    /// Approve pending snapshots
    Accept(approve::AcceptArgs),
    /// Discard pending snapshots
    Reject(approve::RejectArgs),
    /// Sign snapshots that were accepted without a key, and retire deleted cases
    Sign(sign::Args),
    /// Show what this branch has approved, from the goldens, for a second reviewer
    Changes(changes::Args),
    /// List the cases, the state of their snapshots, and who signed each
    List(list::Args),
    /// Remove snapshots that have no case, and goldens that nothing uses
    Prune(prune::Args),
    /// Print the moves of G-code, a robot program or a table as CSV
    Moves(moves::Args),
    /// Compare two toolpaths: G-code, robot programs or tables
    Diff(diff::Args),
    /// Start a project, with two example cases
    Init(scaffold::InitArgs),
    /// Write a commented case to start from
    New(scaffold::NewArgs),
    /// Print the JSON Schema of a case, for completion in editors
    Schema,
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  goldpath completions bash > ~/.local/share/bash-completion/completions/goldpath"
    )]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            reports::withdraw_earlier_reports(&error);
        }
        error.exit()
    });
    let exit = dispatch(cli.command).unwrap_or_else(|problem| report_problem(&problem));
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(&args),
        Command::Accept(args) => approve::accept(&args),
        Command::Reject(args) => approve::reject(&args),
        Command::Review(args) => review::run(&args),
        Command::Sign(args) => sign::run(&args),
        Command::Changes(args) => changes::run(&args),
        Command::Prune(args) => prune::run(&args),
        Command::List(args) => list::run(&args),
        Command::Moves(args) => moves::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Init(args) => scaffold::init(args),
        Command::New(args) => scaffold::new(&args),
        Command::Schema => print(&format!(
            "{:#}\n",
            crate::case::schema::json_schema::<crate::kinds::Kinds>()
        ))
        .map(|()| Exit::Success),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "goldpath", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
        }
    }
}
