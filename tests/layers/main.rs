//! Holds the source to the layers in ARCHITECTURE.md.

mod uses;

use std::collections::{BTreeSet, VecDeque};
use std::fs;

use uses::{Uses, uses};

/// From the top. The crate's root has the empty name.
const ROWS: &[&[&str]] = &[
    &["", "internals"],
    &["cli", "report"],
    &["runner"],
    &["kinds"],
    &["case", "sources", "snapshot", "findings"],
    &["toolpath"],
    &["robot"],
    &["mesh"],
    &["base"],
];

/// Macros, expressions and includes call each other.
const RECURSIVE: &str = "robot/description/xacro";
/// Each folder in these stands alone.
const LISTS: [&str; 2] = ["kinds/", "toolpath/read/"];

fn folder(file: &str) -> &str {
    file.split('/').next().unwrap()
}

/// Such as `kinds/ik`, for a file in one of the folders of a list.
fn member(all: &Uses, file: &str) -> Option<String> {
    let list = LISTS.iter().find(|list| file.starts_with(**list))?;
    let name = format!("{list}{}", folder(&file[list.len()..]));
    let has_files = all.keys().any(|it| it.starts_with(&format!("{name}/")));
    has_files.then_some(name)
}

/// The shortest way from `start` back to it.
fn circle<'a>(all: &'a Uses, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut ways, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for next in all.get(way[way.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(way);
            }
            ways.extend(
                seen.insert(next)
                    .then(|| [&way[..], &[next.as_str()]].concat()),
            );
        }
    }
    None
}

fn circles(all: &Uses) -> BTreeSet<String> {
    let found = all.keys().filter_map(|start| circle(all, start));
    let wrong = found.filter(|way| !way.iter().all(|it| it.starts_with(RECURSIVE)));
    let spelled = |mut way: Vec<&str>| {
        let first = (0..way.len()).min_by_key(|index| way[*index]).unwrap();
        way.rotate_left(first);
        format!("a circle: {}", way.join(" > "))
    };
    wrong.map(spelled).collect()
}

fn breaches(all: &Uses) -> Vec<String> {
    let row = |file: &str| {
        let row = ROWS.iter().position(|row| row.contains(&folder(file)));
        row.unwrap_or_else(|| panic!("`{file}` is in no layer"))
    };
    let (mut found, mut folders) = (Vec::new(), Uses::new());
    for (file, used) in all {
        let (own_row, own_member) = (row(file), member(all, file));
        for other in used {
            if row(other) < own_row {
                found.push(format!("{file} uses {other}, which is above it"));
            } else if folder(other) != folder(file) {
                let others = folders.entry(folder(file).to_owned()).or_default();
                others.insert(folder(other).to_owned());
            } else if let Some((own, its)) = own_member.as_ref().zip(member(all, other))
                && *own != its
            {
                found.push(format!("{file} uses {other}, which is not its own"));
            }
        }
    }
    found.extend(circles(all).into_iter().chain(circles(&folders)));
    found
}

#[test]
fn each_layer_uses_only_those_below_it_and_there_is_no_circle() {
    let all = uses(|name| {
        let files = [format!("src/{name}.rs"), format!("src/{name}/mod.rs")];
        let text = files.iter().find_map(|file| fs::read_to_string(file).ok());
        text.unwrap_or_else(|| {
            fs::read_to_string("src/lib.rs")
                .ok()
                .filter(|_| name.is_empty())
                .unwrap()
        })
    });
    let found = breaches(&all);
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_sort_of_breach_is_found() {
    let all = uses(|name| {
        match name {
            "" => "mod base; mod case; mod kinds; mod sources;",
            "base" => "mod a; mod b; pub use self::b::B; #[cfg(test)] use crate::case::C;",
            "base/a" => "use super::B; pub fn a() { vec![crate::case::C]; }",
            "base/b" => "use super::a; pub struct B; fn b() { a::a() }",
            "case" => "mod d; pub struct C;",
            "case/d" => "use crate::sources::S;",
            "sources" => "use crate::case::*; pub struct S;",
            "kinds" => "mod fk; mod ik;",
            "kinds/fk" | "kinds/ik" => "mod keys;",
            "kinds/fk/keys" => "pub struct Fk;",
            _ => "use crate::kinds::fk::keys::Fk as Other;",
        }
        .to_owned()
    });
    assert_eq!(
        breaches(&all),
        [
            "base/a uses case, which is above it",
            "kinds/ik/keys uses kinds/fk/keys, which is not its own",
            "a circle: base/a > base/b",
            "a circle: case > sources",
        ]
    );
}
