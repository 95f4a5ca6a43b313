//! The flags that ask for report files, and the writing of those files.

use std::path::PathBuf;

use crate::problem::{Problem, Result};
use crate::report::html;
use crate::runner::outcome::Run;
use crate::snapshot::atomic;
use crate::verify::findings::Draw;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Write a page with pictures, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportArgs {
    pub fn draw(&self) -> Draw {
        self.html.as_ref().map_or(Draw::Nothing, |_| Draw::Figures)
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        self.html.iter().try_for_each(|path| {
            atomic::write(path, html::page(run).as_bytes())
                .map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))
        })
    }
}
