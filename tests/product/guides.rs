//! The guides in `docs/guides/`, followed from an empty folder as a reader follows them.
//!
//! - A `console` block is typed at a terminal. After `$ ` comes a command, which exits with 0 or
//!   as its comment says (`# exits with 1`). The other lines are all that the terminal then shows,
//!   with the answer to a prompt after its ` > `. A `…` stands for any text, or alone for any lines.
//! - Any other block follows a paragraph that ends in `` `PATH`: ``. It is that file, or if it is
//!   a `diff`, an edit to it.

use std::path::Path;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use crate::project::{GOLDPATH, Project, bundled};
use crate::terminal::Terminal;
use crate::testing;

const PROMPT: &str = "[q]uit > ";
/// Printed after each command, with its exit code.
const END: &str = "the command exited with ";

struct Block {
    language: String,
    /// The path that ends the paragraph before it.
    file: Option<String>,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let ends_in_a_path = Regex::new(r"`([^`\s]+)`:\s*\z").unwrap();
    let mut blocks = Vec::new();
    let mut events = Parser::new(page).into_offset_iter();
    while let Some((event, place)) = events.next() {
        let Event::Start(Tag::CodeBlock(kind)) = event else {
            continue;
        };
        let CodeBlockKind::Fenced(language) = kind else {
            panic!("an indented block is not followed: {}", &page[place]);
        };
        let lines = events.by_ref().map_while(|(event, _)| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        let file = ends_in_a_path.captures(&page[..place.start]);
        blocks.push(Block {
            language: language.into_string(),
            file: file.map(|found| found[1].to_owned()),
            text: lines.collect(),
        });
    }
    blocks
}

fn apply(project: &Project, file: &str, diff: &str) {
    let without = |mark: char| -> String {
        let lines = diff.lines().filter(|line| !line.starts_with(mark));
        lines.flat_map(|line| [&line[1..], "\n"]).collect()
    };
    let (old, new) = (without('+'), without('-'));
    let places = project.read(file).matches(&old).count();
    assert_eq!(places, 1, "{file} must have just one place for\n{diff}");
    project.edit(file, &old, &new);
}

fn fits(expected: &str, shown: &str) -> bool {
    let lines = expected.lines().map(|line| match line.trim() {
        "…" => r"(.*\n)*".to_owned(),
        _ => regex::escape(line).replace('…', ".*") + r"\n",
    });
    let pattern = format!(r"\A{}\z", lines.collect::<String>());
    Regex::new(&pattern).unwrap().is_match(shown)
}

/// What stays on the screen, less the blank lines at its ends, and the exit code.
fn type_in(project: &Project, command: &str, answers: &[&str]) -> (String, i32) {
    let ours = Path::new(GOLDPATH).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&others)));
    let mut shell = project.command("sh");
    shell
        .args(["-c", &format!("{command}\necho \"{END}$?\"")])
        .env("PATH", path.unwrap())
        .env("NO_COLOR", "1");
    let mut terminal = Terminal::of_size(shell, 100, 200);
    let mut shown = String::new();
    for answer in answers {
        shown += &terminal.read_until(PROMPT);
        terminal.press(&format!("{answer}\n"));
    }
    shown += terminal.read_until(END).trim_end_matches(END);
    let code = terminal.read_until("\n").trim().parse().unwrap();
    // A line of progress is written over, from a carriage return on.
    let kept = shown.lines().map(|line| line.rsplit('\r').next().unwrap());
    let screen = kept.collect::<Vec<_>>().join("\n");
    let screen = screen.trim_matches('\n').lines();
    (screen.flat_map(|line| [line, "\n"]).collect(), code)
}

fn follow_console(project: &Project, text: &str) {
    let steps = text.strip_prefix("$ ").expect("a command comes first");
    for step in steps.split("\n$ ") {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let stated = command.split_once("# exits with ");
        let stated: i32 = stated.map_or(0, |(_, code)| code.parse().unwrap());
        let prompts = expected.lines().filter_map(|line| line.split_once(PROMPT));
        let answers: Vec<_> = prompts.map(|(_, answer)| answer).collect();
        let (shown, code) = type_in(project, command, &answers);
        assert!(
            code == stated && fits(expected, &shown),
            "the page has\n$ {step}\nbut it exits with {code}, and shows\n{shown}"
        );
    }
}

fn follow(name: &str) {
    if testing::program("python3").is_none() {
        return;
    }
    let page = fs::read_to_string(bundled(&format!("docs/guides/{name}.md"))).unwrap();
    let project = Project::new();
    let mut transcript = String::new();
    for block in blocks(&page) {
        match (block.language.as_str(), &block.file) {
            ("console", _) => {
                follow_console(&project, &block.text);
                transcript += &block.text;
            }
            ("diff", Some(file)) => apply(&project, file, &block.text),
            (_, Some(file)) => fs::write(project.path(file), &block.text).unwrap(),
            (_, None) => panic!("no `PATH`: comes before\n{}", block.text),
        }
    }
    for (lesson, lines) in [
        ("a caught fault", r"^failed "),
        (
            "a reviewed change",
            r"^changed .*^\$ goldpath review$.*^passed ",
        ),
    ] {
        let lines = Regex::new(&format!("(?ms){lines}")).unwrap();
        assert!(lines.is_match(&transcript), "{name} lacks {lesson}");
    }
    project.goldpath(&["run", "--ci"]).exits(0);
}

macro_rules! guides {
    ($($test:ident: $name:literal),*) => {
        $(#[test]
        fn $test() {
            follow($name);
        })*

        #[test]
        fn every_guide_is_followed() {
            for entry in fs::read_dir(bundled("docs/guides")).unwrap() {
                let path = entry.unwrap().path();
                let name = path.file_stem().unwrap().to_str().unwrap();
                assert!([$($name),*].contains(&name), "no test follows {name}");
            }
        }
    };
}

guides!(slicer: "slicer", post_processor: "post-processor", robot: "robot");

#[test]
fn only_an_ellipsis_leaves_output_out() {
    assert!(fits("a (…)\n  …\nd\n", "a (1.5 s)\nb\nc\nd\n"));
    assert!(!fits("a…\n", "a\nb\n"));
    assert!(!fits("a.c\n", "abc\n"));
    assert!(!fits("b\n", "a\nb\n"));
    assert!(!fits("", "a\n"));
}
