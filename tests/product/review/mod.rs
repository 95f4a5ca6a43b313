//! What a reviewer is told. `signing/review.rs` has what their answers do.

mod checks;
mod groups;
mod known_failures;
#[cfg(unix)]
mod screen;

use std::fs::{self, File};

use crate::project::{GOLDPATH, Project, Ran, bundled};

/// `goldpath review`, with `answers` piped in.
fn review(project: &Project, args: &[&str], answers: &str) -> Ran {
    let answers = File::open(project.write("answers", answers).path("answers")).unwrap();
    let mut command = project.command(GOLDPATH);
    Ran::of(command.arg("review").args(args).stdin(answers))
}

/// The bundled cases that have no command, and their fixtures. None has ever run.
fn bundled_cases() -> Project {
    let project = Project::new();
    for folder in [
        "fixtures",
        "cases/assembly",
        "cases/fk",
        "cases/ik",
        "cases/slice/box",
    ] {
        for entry in walkdir::WalkDir::new(bundled(folder)).into_iter().flatten() {
            let path = entry.path().strip_prefix(bundled("")).unwrap();
            let path = path.to_str().unwrap();
            let is_case = path.starts_with("cases") && entry.file_type().is_file();
            let has_command = is_case && fs::read_to_string(entry.path()).unwrap().contains("run:");
            if entry.file_type().is_file() && !has_command {
                project.copy(entry.path(), path);
            }
        }
    }
    project
}
