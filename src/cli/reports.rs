//! The flags that ask for report files, and the writing of those files.
//!
//! Before any work, each file is made to say that nothing was verified. However the run then ends,
//! no earlier report is left to be taken for this one.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::report::cover::Cover;
use crate::report::{MARK, html, junit, markdown};
use crate::runner::outcome::{Outcome, Run, Stamp};
use crate::runner::project::Project;
use crate::snapshot::atomic;

struct FileFormat {
    flag: &'static str,
    extensions: &'static [&'static str],
    of_cases: fn(&Cover, &Run) -> String,
    of_trouble: fn(&Problem) -> String,
}

const HTML: FileFormat = FileFormat {
    flag: "--html",
    extensions: &["html", "htm"],
    of_cases: html::page_under,
    of_trouble: html::trouble,
};
const MARKDOWN: FileFormat = FileFormat {
    flag: "--markdown",
    extensions: &["md", "markdown"],
    of_cases: markdown::report,
    of_trouble: markdown::trouble,
};
const JUNIT: FileFormat = FileFormat {
    flag: "--junit",
    extensions: &["xml", "junit"],
    of_cases: |_, run| junit::report(run),
    of_trouble: junit::trouble,
};

#[derive(clap::Args)]
pub struct HtmlArg {
    /// Write a page with pictures, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl HtmlArg {
    pub fn draw(&self) -> Draw {
        self.html.as_ref().map_or(Draw::Nothing, |_| Draw::Figures)
    }

    pub fn files(&self) -> ReportFiles<'_> {
        ReportFiles::of([(&HTML, &self.html)])
    }
}

#[derive(clap::Args)]
pub struct DocumentArgs {
    #[command(flatten)]
    pub page: HtmlArg,
    /// Write a summary for a pull request, and a verification record of each case
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl DocumentArgs {
    pub fn files(&self) -> ReportFiles<'_> {
        ReportFiles::of([(&HTML, &self.page.html), (&MARKDOWN, &self.markdown)])
    }
}

#[derive(clap::Args)]
pub struct ReportArgs {
    #[command(flatten)]
    pub documents: DocumentArgs,
    /// Write JUnit XML, for a CI service's list of tests
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl ReportArgs {
    pub fn files(&self) -> ReportFiles<'_> {
        ReportFiles::of([
            (&HTML, &self.documents.page.html),
            (&MARKDOWN, &self.documents.markdown),
            (&JUNIT, &self.junit),
        ])
    }
}

pub struct ReportFiles<'a>(Vec<ReportFile<'a>>);

impl<'a> ReportFiles<'a> {
    fn of<const N: usize>(flags: [(&'static FileFormat, &'a Option<PathBuf>); N]) -> Self {
        let file = |(format, path): (_, &'a Option<PathBuf>)| {
            path.as_deref().map(|path| ReportFile { format, path })
        };
        Self(flags.into_iter().filter_map(file).collect())
    }

    /// Does `work` unless a file cannot be written. If it fails, the files say why.
    pub fn around<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let unfinished = Problem::new("goldpath was stopped, or is still running");
        let begun = self.each(|file| match file.is_stream() {
            true => Ok(()),
            false => file.write(&(file.format.of_trouble)(&unfinished)),
        });
        let result = begun.and_then(|()| self.differ()).and_then(|()| work());
        result.inspect_err(|problem| {
            let _ = self.each(|file| file.write(&(file.format.of_trouble)(problem)));
        })
    }

    /// `None` if no report would show it, since it takes git.
    pub fn stamp(&self, project: &Project, outcomes: &[Outcome]) -> Option<Stamp> {
        let paths = Vec::from_iter(self.0.iter().map(|file| file.path));
        let is_shown = self.0.iter().any(|file| file.format.flag != JUNIT.flag);
        is_shown.then(|| Stamp::now(project, outcomes, &paths))
    }

    pub fn write_cases(&self, cover: &Cover, run: &Run) -> Result<()> {
        self.each(|file| file.write(&(file.format.of_cases)(cover, run)))
    }

    pub fn write(&self, content: impl Fn() -> String) -> Result<()> {
        self.each(|file| file.write(&content()))
    }

    /// Goes on after a failure, and gives the first.
    fn each(&self, action: impl Fn(&ReportFile) -> Result<()>) -> Result<()> {
        let results: Vec<_> = self.0.iter().map(action).collect();
        results.into_iter().collect()
    }

    fn differ(&self) -> Result<()> {
        let real = |file: &ReportFile| fs::canonicalize(file.path).ok().filter(|it| it.is_file());
        for (place, file) in self.0.iter().enumerate() {
            let is_same = |other: &&ReportFile| real(other).is_some() && real(other) == real(file);
            if let Some(other) = self.0[..place].iter().find(is_same) {
                let (first, second) = (other.format.flag, file.format.flag);
                let message = format!("{first} and {second} both name {}", file.path.display());
                return Err(Problem::new(message).help("give each report a file of its own"));
            }
        }
        Ok(())
    }
}

struct ReportFile<'a> {
    format: &'static FileFormat,
    path: &'a Path,
}

impl ReportFile<'_> {
    /// A pipe or a device, which takes one report and keeps none.
    fn is_stream(&self) -> bool {
        fs::metadata(self.path).is_ok_and(|it| !it.is_file() && !it.is_dir())
    }

    /// As in `goldpath run --html cases/box.yaml`, where `--html` was taken for a switch.
    fn holds_something_else(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        let mut fitting = self.format.extensions.iter();
        fs::metadata(self.path).is_ok_and(|it| it.is_file() && it.len() > 0)
            && !fitting.any(|it| extension.eq_ignore_ascii_case(it))
            && !is_report(self.path)
    }

    fn write(&self, content: &str) -> Result<()> {
        let (flag, shown) = (self.format.flag, self.path.display());
        let refusal = |cause: &dyn std::fmt::Display| {
            Problem::new(format!(
                "cannot write the {flag} report to {shown}: {cause}"
            ))
        };
        let example = format!("{flag} report.{}", self.format.extensions[0]);
        let help = format!("name the report's own file, as in `{example}`");
        if self.path.is_dir() {
            return Err(refusal(&"it is a folder").help(help));
        }
        if self.holds_something_else() {
            return Err(refusal(&"that file holds something else").help(help));
        }
        // Renaming would replace a link or a pipe, not write to it.
        let result = match self.path.is_symlink() || self.is_stream() {
            true => fs::write(self.path, content),
            false => atomic::write(self.path, content.as_bytes()),
        };
        result.map_err(|error| {
            // With a full disk or a closed folder, the earlier report can still be emptied.
            if is_report(self.path) {
                let _ = File::create(self.path);
            }
            refusal(&error)
        })
    }
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(100).read_to_end(&mut start);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && String::from_utf8_lossy(&start).contains(MARK)
}

/// For a command line that cannot be parsed. As its meaning is in doubt, only our own files are touched.
pub fn withdraw_earlier_reports(error: &clap::Error) {
    let arguments: Vec<_> = std::env::args_os().collect();
    let problem = &Problem::new("goldpath did not start").note(error.to_string());
    for format in [&HTML, &MARKDOWN, &JUNIT] {
        let apart = arguments.windows(2).filter(|pair| pair[0] == format.flag);
        let joined = arguments.iter().filter_map(|argument| {
            let rest = argument.to_str()?.strip_prefix(format.flag)?;
            rest.strip_prefix('=').map(Path::new)
        });
        let paths = apart.map(|pair| Path::new(&pair[1])).chain(joined);
        for path in paths.filter(|path| is_report(path)) {
            let _ = ReportFile { format, path }.write(&(format.of_trouble)(problem));
        }
    }
}
