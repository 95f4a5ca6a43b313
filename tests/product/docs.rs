//! The manual's examples and links.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::project::{Project, bundled};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    [
        "README.md",
        "ARCHITECTURE.md",
        "docs",
        "fixtures",
        "tests/stored",
    ]
    .into_iter()
    .flat_map(|place| walkdir::WalkDir::new(bundled(place)))
    .map(|entry| entry.unwrap().into_path())
    .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
    .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// An example runs as far as the reader's own files and programs, which are not here. The guides
/// have theirs, and `guides.rs` runs them.
#[test]
fn every_yaml_example_is_a_case_that_runs() {
    let project = Project::new();
    let mut examples = 0;
    for (path, text) in pages().filter(|(path, _)| !path.starts_with(bundled("docs/guides"))) {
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

/// As GitHub makes them of headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut anchors = Vec::new();
    let mut words = String::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text.to_lowercase(),
            Event::End(TagEnd::Heading(_)) => {
                words.retain(|it| it.is_alphanumeric() || " -_".contains(it));
                anchors.push(words.replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for (path, text) in pages() {
        let links = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|it| match it {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(dest_url)
            }
            _ => None,
        });
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = match file {
                "" => path.clone(),
                _ => path.with_file_name(file),
            };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            if !(target.exists() && has_anchor()) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
