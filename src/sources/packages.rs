//! ROS packages, from the folders that a case names and never from the machine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::base::problem::{Problem, Result};
use crate::base::xml::Xml;
use crate::base::yaml::At;
use crate::case::robot::Packages;

const MAX_DEPTH: usize = 6;

/// A package is a folder with a `package.xml`, or else a named folder or one right inside it.
pub fn find(root: &Path, keys: Option<&At<Packages>>) -> Result<BTreeMap<String, PathBuf>> {
    let Some(keys) = keys else {
        return Ok(BTreeMap::new());
    };
    let folder = |name: &String| match root.join(name) {
        path if path.is_dir() => Ok(path),
        _ => Err(keys.problem(format!("there is no folder `{name}`"))),
    };
    let folders = match &keys.value {
        Packages::Map(named) => {
            return named
                .iter()
                .map(|it| Ok((it.0.clone(), folder(it.1)?)))
                .collect();
        }
        Packages::Scalar(one) => std::slice::from_ref(one),
        Packages::List(more) => more,
    };
    let (mut declared, mut plain) = (BTreeMap::new(), BTreeMap::new());
    for name in folders {
        let walk = WalkDir::new(folder(name)?)
            .max_depth(MAX_DEPTH)
            .follow_links(true)
            .sort_by_file_name();
        let is_open = |entry: &walkdir::DirEntry| {
            let is_ignored = || {
                ["COLCON_IGNORE", "CATKIN_IGNORE"]
                    .iter()
                    .any(|it| entry.path().join(it).exists())
            };
            entry.depth() == 0
                || (entry.file_type().is_dir() && entry.file_name() != ".git" && !is_ignored())
        };
        for entry in walk.into_iter().filter_entry(is_open).flatten() {
            let path = || entry.path().to_owned();
            if let Some(name) = declared_name(entry.path()) {
                declared.entry(name).or_insert_with(path);
            } else if entry.depth() <= 1 {
                plain
                    .entry(entry.file_name().to_string_lossy().into_owned())
                    .or_insert_with(path);
            }
        }
    }
    plain.extend(declared);
    Ok(plain)
}

fn declared_name(folder: &Path) -> Option<String> {
    let text = crate::base::encoding::decode(fs::read(folder.join("package.xml")).ok()?).ok()?;
    let xml = Xml::new(&text).ok()?;
    let document = xml.document().ok()?;
    let name = document
        .root_element()
        .children()
        .find(|it| it.has_tag_name("name"))?;
    Some(name.text()?.trim().to_owned())
}

/// The file that `name` means, in a file that is in `folder`.
pub fn locate(
    root: &Path,
    packages: &BTreeMap<String, PathBuf>,
    name: &str,
    folder: &Path,
) -> Result<PathBuf> {
    let name = name.strip_prefix("file://").unwrap_or(name);
    let Some(inside) = name
        .strip_prefix("package://")
        .or(name.strip_prefix("model://"))
    else {
        return Ok(without_dots(root, &folder.join(name)));
    };
    // ROS takes `package:///name` too.
    let inside = inside.trim_start_matches('/');
    let (package, rest) = inside.split_once('/').unwrap_or((inside, ""));
    match packages.get(package) {
        Some(folder) => Ok(without_dots(
            root,
            &folder.join(rest.trim_start_matches('/')),
        )),
        None if packages.is_empty() => Err(Problem::new(format!("unknown package `{package}`"))
            .help("give the robot `packages: [FOLDER]`, with a folder that holds it")),
        None => Err(Problem::unknown("package", package, packages.keys())),
    }
}

/// `a/../b` as `b`, so that a file has one name. No `..` undoes a part of `root`, or the name would be this machine's.
pub fn without_dots(root: &Path, path: &Path) -> PathBuf {
    let (start, rest) = path
        .strip_prefix(root)
        .map_or((Path::new(""), path), |rest| (root, rest));
    let mut plain = PathBuf::new();
    for part in rest.components() {
        match part {
            Component::ParentDir
                if plain.file_name().is_some() && !start.join(&plain).is_symlink() =>
            {
                _ = plain.pop()
            }
            part => plain.push(part),
        }
    }
    start.join(plain)
}
