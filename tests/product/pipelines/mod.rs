//! Programs in a row: stages, `in_place`, and what a post-processor is held against.

#[cfg(unix)]
mod chain;
mod fixtures;
mod references;
mod stages;

use crate::project::Project;

/// Each run of `sh gen.sh WORD` leaves a line in `runs`. It takes long enough for threads to meet.
fn counting() -> Project {
    let project = Project::new();
    project.write(
        "gen.sh",
        "echo \"$1\" >> runs; sleep 0.1; echo \"made $1 $MODE\"",
    );
    project
}

/// Since the last time it was asked.
fn runs(project: &Project) -> usize {
    let count = project
        .has("runs")
        .then(|| project.read("runs").lines().count());
    project.write("runs", "");
    count.unwrap_or(0)
}

/// An `output` case that prints what `stage` makes.
fn needing(stage: &str) -> String {
    format!("output:\n  of:\n    run: [cat, '{{job}}']\n    inputs:\n      job: {stage}\n")
}
