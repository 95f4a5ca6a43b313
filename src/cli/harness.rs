//! Each case as a test of `cargo test`, nextest and `cargo insta test`.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use super::common::{Exit, in_ci, report_problem};
use crate::base::problem::{Problem, Result};
use crate::findings::Draw;
use crate::report::{github, terminal};
use crate::runner::approval::inherited::Inherited;
use crate::runner::approval::{Approvals, Trust};
use crate::runner::outcome::{Outcome, Status};
use crate::runner::project::Project;
use crate::runner::selection::{Item, Selection};
use crate::runner::{Judge, Pending};
use crate::snapshot::signing::signers;
use crate::snapshot::store::State;
use crate::sources::programs::Programs;

pub fn main(root: &Path) -> ExitCode {
    let arguments = Arguments::from_args();
    match trials(root, arguments.list) {
        Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
        Err(problem) => {
            report_problem(&problem);
            ExitCode::from(Exit::Trouble as u8)
        }
    }
}

fn trials(root: &Path, listing: bool) -> Result<Vec<Trial>> {
    let project = Arc::new(Project::open(Some(root))?);
    let approvals = Approvals::load(&project, &trust())?.map(Arc::new);
    let inherited = Inherited::load(&project, &trust(), approvals.as_deref())?.map(Arc::new);
    let items = Selection::default().apply(&project, approvals.as_deref())?;
    tell_insta_what_is_in_use(&project, &items)?;
    let cannot_run = |item: &Item| match item {
        Item::Case(entry) => entry
            .case
            .as_ref()
            .is_ok_and(|case| !Programs::default().missing(&case.requires, root).is_empty()),
        Item::Orphan(_) | Item::Signers(_) => false,
    };
    if items.iter().all(cannot_run) {
        return Err(
            Problem::new("every case would be skipped, so nothing would be verified")
                .help("install the programs that the cases name under `requires`"),
        );
    }
    let trial = |item: &Item| {
        let (project, name) = (project.clone(), item.name().to_owned());
        let (approvals, inherited) = (approvals.clone(), inherited.clone());
        // nextest learns what is skipped from the list alone.
        Trial::ignorable_test(item.name(), move || {
            completion(&judge(
                &project,
                approvals.as_deref(),
                inherited.as_deref(),
                &name,
            ))
        })
        .with_ignored_flag(listing && !in_ci() && cannot_run(item))
    };
    Ok(items.iter().map(trial).collect())
}

/// A test binary takes no flags of ours.
fn trust() -> Trust {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    Trust {
        signers: variable("GOLDPATH_SIGNERS").map(Into::into),
        base: variable("GOLDPATH_BASE").map(|name| name.to_string_lossy().into_owned()),
        strict: in_ci(),
    }
}

fn judge(
    project: &Project,
    approvals: Option<&Approvals>,
    inherited: Option<&Inherited>,
    name: &str,
) -> Outcome {
    let judge = Judge {
        project,
        programs: &Programs::default(),
        approvals,
        inherited,
        pending: if in_ci() {
            Pending::Nowhere
        } else {
            Pending::InProject
        },
        draw: Draw::Nothing,
    };
    let list = approvals.filter(|_| name == signers::FILE);
    judge.judge(&match list.and_then(Approvals::list_fault) {
        Some(fault) => Item::Signers(fault),
        None => Item::named(project, name),
    })
}

fn completion(outcome: &Outcome) -> Result<Completion, Failed> {
    // `cargo insta test --review` starts no review after a failed test, and itself fails while a
    // snapshot is pending. So there a pending case is ignored; it is never passed, and in CI
    // nothing is pending.
    let is_set = |name| std::env::var_os(name).is_some();
    let insta_follows =
        is_set("INSTA_CARGO_INSTA") && is_set("INSTA_FORCE_PASS") && !is_set("NEXTEST");
    match outcome.status {
        Status::Passed => Ok(Completion::Completed),
        Status::Skipped if !in_ci() => Ok(Completion::ignored_with(github::inert(
            &crate::base::text::printable(&outcome.message),
        ))),
        Status::New | Status::Changed if outcome.pending && insta_follows => Ok(
            Completion::ignored_with(format!("{}: waits for review", outcome.status.name())),
        ),
        _ => {
            let report = github::inert(&terminal::outcome(outcome, false));
            let next = if outcome.pending {
                "Next: `cargo insta review` or `goldpath review`.\n"
            } else {
                ""
            };
            Err(format!("{}{next}", anstream::adapter::strip_str(&report)).into())
        }
    }
}

/// Without this, `cargo insta test --unreferenced=delete` would delete every snapshot.
fn tell_insta_what_is_in_use(project: &Project, items: &[Item]) -> Result<()> {
    let Some(file) = std::env::var_os("INSTA_SNAPSHOT_REFERENCES_FILE") else {
        return Ok(());
    };
    let mut names = project.store.names(State::Approved);
    names.extend(items.iter().map(|item| item.name().to_owned()));
    let in_use = names.iter().filter(|name| !project.is_orphan(name));
    let line = |name: &String| format!("{}\n", project.store.path(name, State::Approved).display());
    let lines: String = in_use.map(line).collect();
    std::fs::OpenOptions::new()
        .create(true)
        .append(true)
        .open(file)
        .and_then(|mut file| file.write_all(lines.as_bytes()))
        .map_err(|error| {
            Problem::new(format!(
                "cannot tell insta which snapshots are in use: {error}"
            ))
        })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::base::input::Input;

    #[test]
    fn an_unsigned_snapshot_fails_once_there_are_signers() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir(root.join("cases")).unwrap();
        fs::write(root.join("cases/a.yaml"), "output: {of: a.txt}").unwrap();
        fs::write(root.join("a.txt"), "1").unwrap();
        let project = Project::open(Some(root)).unwrap();
        let body = judge(&project, None, None, "a").body.unwrap();
        let (store, output) = (&project.store, Input::from_bytes("a", "1"));
        store.goldens.store(body.golden.unwrap(), &output).unwrap();
        store.approve("a", "cases/a.yaml", &body).unwrap();

        let arguments = Arguments {
            logfile: Some(root.join("log").to_string_lossy().into_owned()),
            ..Arguments::default()
        };
        let passed = || libtest_mimic::run(&arguments, trials(root, false).unwrap()).num_passed;
        assert_eq!(passed(), 1);
        let key = format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}", "A".repeat(43));
        fs::write(root.join("snapshots/allowed_signers"), format!("me {key}")).unwrap();
        assert_eq!(passed(), 0);
        assert!(
            fs::read_to_string(root.join("log"))
                .unwrap()
                .contains("not signed")
        );
    }
}
