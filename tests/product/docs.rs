//! The manual's examples and links.

use std::fs;
use std::path::PathBuf;

use crate::project::{Project, bundled};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(bundled("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ARCHITECTURE.md", "fixtures/README.md"].map(bundled));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// An example runs as far as the reader's own files and programs, which are not here.
#[test]
fn every_yaml_example_is_a_case_that_runs() {
    let project = Project::new();
    let mut examples = 0;
    for (path, text) in pages() {
        for (index, block) in text.split("```yaml").skip(1).enumerate() {
            let name = format!("cases/{}-{index}.yaml", path.file_stem().unwrap().display());
            project.write(&name, block.split("```").next().unwrap());
            examples += 1;
        }
    }
    assert!(examples >= 10);
    for entry in walkdir::WalkDir::new(bundled("fixtures"))
        .into_iter()
        .flatten()
    {
        let path = entry.path().strip_prefix(bundled("")).unwrap();
        if entry.file_type().is_file() {
            project.copy(entry.path(), path.to_str().unwrap());
        }
    }
    let report = project.goldpath(&["run", "--format", "json"]).json();
    for case in report["cases"].as_array().unwrap() {
        let message = case["message"].as_str().unwrap();
        let lacks_users_files = [
            "there is no file",
            "no file matches",
            "was not found",
            "can't open file",
        ]
        .iter()
        .any(|cause| message.contains(cause));
        assert!(
            case["status"] == "new" || case["status"] == "skipped" || lacks_users_files,
            "{case:#}"
        );
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter(|link| !link.starts_with("http"))
        {
            let target = link.split([')', '#']).next().unwrap();
            assert!(
                path.parent().unwrap().join(target).exists(),
                "{}: {target}",
                path.display()
            );
        }
    }
}
