//! The files that a case names before it is read: those that it extends, and those of `for_each`.

use glob::{MatchOptions, Pattern};

use crate::base::problem::{Problem, Result};
use crate::base::yaml::{Document, Node};

/// `BOX.STL` is an STL on every system, and `._box.stl` is none.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// A project's, as they are now or were in some commit. Paths start at its root.
pub trait Files {
    fn document(&self, path: &str) -> Result<Document>;

    /// The path from `folder` of each file that is at most `depth` below it. None if it is not there.
    fn below(&self, folder: &str, depth: usize) -> Result<Vec<String>>;
}

#[cfg(test)]
pub struct NoFiles;

#[cfg(test)]
impl Files for NoFiles {
    fn document(&self, path: &str) -> Result<Document> {
        Err(Problem::new(format!("there is no file `{path}`")))
    }

    fn below(&self, _: &str, _: usize) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// One path, or a list of one or more.
pub fn paths_in(node: &Node) -> Option<Vec<&str>> {
    match node {
        Node::List(items) if !items.is_empty() => items.iter().map(Node::text).collect(),
        _ => node.text().map(|it| vec![it]),
    }
}

pub struct Found {
    pub path: String,
    /// The last part of the path that a wildcard chose, counted from its end.
    chosen: usize,
}

impl Found {
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or(".", |(folder, _)| folder)
    }

    /// What tells it from the others: its stem, or in `jobs/*/model.stl` its folder's name.
    pub fn name(&self) -> &str {
        let folder = self.path.rsplit('/').nth(self.chosen);
        folder.filter(|_| self.chosen > 0).unwrap_or(self.stem())
    }
}

/// At least one, in the order of their paths.
pub fn matching(pattern: &str, files: &dyn Files) -> Result<Vec<Found>> {
    const WILDCARDS: [char; 3] = ['*', '?', '['];
    let is_wild = |part: &str| part.contains(WILDCARDS);
    let fixed = &pattern[..pattern.find(WILDCARDS).unwrap_or(pattern.len())];
    let (folder, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |at| at + 1));
    let matcher = Pattern::new(rest).map_err(|error| {
        Problem::new(format!("`{pattern}` is not a pattern: {}", error.msg))
            .help("`*` stands for any part of a name, and `**/` for any folders")
    })?;
    let depth = if rest.contains("**") {
        usize::MAX
    } else {
        rest.split('/').count()
    };
    let mut paths = files.below(folder, depth)?;
    paths.retain(|path| matcher.matches_with(path, MATCHING));
    paths.sort();
    if paths.is_empty() {
        let is_empty = files.below(folder, depth.saturating_add(2))?.is_empty();
        return Err(
            Problem::new(format!("no file matches `{pattern}`")).help(match is_empty {
                _ if pattern.contains('\\') => "write paths with `/`, on Windows too",
                _ if pattern.contains('{') => {
                    "for several patterns write a list; a pattern takes no placeholder"
                }
                true => "paths start at the project root, the folder that holds cases/",
                false => "`*` stands for any part of a file's name, and `**/` for any folders",
            }),
        );
    }
    let chosen = rest.rsplit('/').position(is_wild).unwrap_or(0);
    let found = |path| Found {
        path: format!("{folder}{path}"),
        chosen,
    };
    Ok(paths.into_iter().map(found).collect())
}
