//! `goldpath prune`.

use super::common::{Exit, RootArg, print};
use super::dialogue::confirm;
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::report::terminal::Page;
use crate::runner::approval::{Approvals, Trust};
use crate::runner::prune::unused;
use crate::snapshot::atomic::{self, unwritable};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  goldpath prune --dry-run\n  goldpath prune")]
pub struct Args {
    #[command(flatten)]
    root: RootArg,
    /// Only show what would go
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Do not ask, after showing it
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let project = args.root.open()?;
    let approvals = Approvals::load(&project, &Trust::default())?;
    let files = unused(&project)?;
    let mut page = Page::default();
    files
        .iter()
        .for_each(|file| page.line(&format!("{}  ({})", file.shown, file.why)));
    print(&page.text)?;

    let (mut page, count) = (Page::default(), counted(files.len(), "file"));
    if files.is_empty() {
        page.line("Nothing to prune.");
    } else if !args.dry_run && (args.yes || confirm(&format!("Remove {count}?"))?) {
        for file in &files {
            atomic::remove(&file.path).map_err(|error| unwritable(&file.shown, &error))?;
        }
        page.line(&format!("Removed {count}."));
    } else {
        page.line(&format!("{count} could go. Nothing was removed."));
    }
    for name in approvals
        .iter()
        .flat_map(|approvals| approvals.gone(&project))
    {
        page.warning(&format!(
            "`{name}` has no case; a signer retires it with `goldpath sign`"
        ));
    }
    print(&page.text).map(|()| Exit::Success)
}
