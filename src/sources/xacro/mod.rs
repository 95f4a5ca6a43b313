//! Gives xacro the files that it asks for, and pins each.

mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use self::settings::SettingsUsed;
use super::packages::{self, without_dots};
use super::{Placeholders, Resolved, Sources};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;
use crate::base::xml::Xml;
use crate::case::placeholder::substitute;
use crate::case::robot::Robot;
use crate::robot::description::xacro::{self, Files, Setting, is_xacro, needs_expansion};
use crate::snapshot::format::Format;

/// A sort of XML file that may use xacro.
pub struct Sort<T> {
    pub noun: &'static str,
    pub max_mib: u64,
    pub parse: fn(&Xml) -> Result<T>,
    /// The first format that pins what such a file includes.
    pub pinned_since: Format,
}

/// What is in `file`, which is expanded with the `packages`, `args` and `env` of `keys` if need be.
pub fn read<T: Send>(
    sort: &Sort<T>,
    file: &Resolved,
    keys: Option<&Robot>,
    sources: &mut Sources,
    with: &Placeholders,
) -> Result<T> {
    sources.xacro.offer(keys);
    let text = file.input.read_text(sort.noun, sort.max_mib)?;
    let read = Xml::new(&text).and_then(|xml| {
        if !is_xacro(&xml) {
            return (sort.parse)(&xml);
        }
        let path = without_dots(sources.root(), &sources.root().join(&file.path));
        let mut files = Pinned {
            packages: packages::find(sources.root(), keys.and_then(|it| it.packages.as_ref()))?,
            since: sort.pinned_since,
            sources,
            keys,
            with,
        };
        match xacro::read(&file.input, &path, &mut files, sort.parse) {
            Err(_) if !needs_expansion(&xml) => (sort.parse)(&xml),
            read => read,
        }
    });
    read.map_err(|problem| match problem.key {
        Some(_) => problem,
        None => problem.in_file(file.input.name()),
    })
}

struct Pinned<'a, 'b> {
    sources: &'a mut Sources<'b>,
    keys: Option<&'a Robot>,
    with: &'a Placeholders,
    packages: BTreeMap<String, PathBuf>,
    since: Format,
}

impl Files for Pinned<'_, '_> {
    fn locate(&self, name: &str, from: &Path) -> Result<PathBuf> {
        let folder = from.parent().unwrap_or(self.root());
        packages::locate(self.root(), &self.packages, name, folder)
    }

    fn matching(&self, pattern: &Path) -> Result<Vec<PathBuf>> {
        let pattern = match pattern.strip_prefix(self.root()) {
            Ok(inside) => format!(
                "{}/{}",
                glob::Pattern::escape(&slashed(self.root())),
                slashed(inside)
            ),
            Err(_) => slashed(pattern),
        };
        // To ROS `**` is `*`, and neither matches a hidden file.
        let pattern = pattern.replace("**", "*");
        let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
        let paths = glob::glob(&pattern).map_err(|error| {
            Problem::new(format!("xacro: a bad pattern of files: {}", error.msg))
        })?;
        let mut paths = paths
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| Problem::new(error.to_string()))?;
        paths.retain(|path| {
            let mut parts = path.iter().rev().zip(Path::new(&pattern).iter().rev());
            parts.all(|(found, wanted)| !is_hidden(found) || is_hidden(wanted))
        });
        paths.sort_by_key(|path| slashed(path));
        Ok(paths)
    }

    fn open(&mut self, path: &Path) -> Result<Option<Input>> {
        match path.try_exists() {
            Ok(false) => Ok(None),
            _ => Ok(Some(self.sources.pin_found(path, self.since)?.input)),
        }
    }

    fn root(&self) -> &Path {
        self.sources.root()
    }

    fn given(&mut self, setting: Setting, name: &str) -> Option<String> {
        let value = self.sources.xacro.take(self.keys, setting, name)?;
        let Ok(value) = substitute(value, |name| {
            Ok::<_, Infallible>(self.with.get(name).cloned())
        });
        Some(value)
    }
}
