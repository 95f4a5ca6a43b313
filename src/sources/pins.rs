//! Pins a case's fixtures by their hashes.

use std::path::Path;

use super::folder::{self, Listing};
use super::{Resolved, Sources};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::text::{first_of, slashed};
use crate::case::source::Source;
use crate::snapshot::format::Format;
use crate::snapshot::hash::Hash;

impl Sources<'_> {
    /// Pins a file that the case does not name, such as a xacro include. Snapshots before the
    /// format `since` do not have it, and still pass.
    pub fn pin_found(&mut self, path: impl AsRef<Path>, since: Format) -> Result<Resolved> {
        let resolved = self.pin(path)?;
        let earliest = self
            .searched
            .entry(resolved.input.name().to_owned())
            .or_insert(since);
        *earliest = since.min(*earliest);
        Ok(resolved)
    }

    /// Pins the `files` that a fixture needs from its own folder. What a command made is not pinned.
    pub fn pin_beside<O>(
        &mut self,
        source: &Source<O>,
        fixture: &Resolved,
        files: &[Input],
    ) -> Result<()> {
        for file in files.iter().filter(|_| !source.is_command()) {
            self.pin(Path::new(&fixture.path).with_file_name(file.file_name()))?;
        }
        Ok(())
    }

    pub(super) fn pin(&mut self, path: impl AsRef<Path>) -> Result<Resolved> {
        let (resolved, hash) = self.watched(path.as_ref())?;
        self.fixtures.insert(resolved.input.name().to_owned(), hash);
        Ok(resolved)
    }

    fn watched(&mut self, path: &Path) -> Result<(Resolved, Hash)> {
        let resolved = self.open(path)?;
        let path = self.root.join(path);
        if self.watch.is_newly_written(&path) {
            let name = resolved.input.name();
            self.warnings.insert(format!("the fixture `{name}` was written while a command ran, so it may not be the one that you put there"));
        }
        let hash = self.watch.file(path, &resolved.input)?;
        Ok((resolved, hash))
    }

    /// Pins a file, or a folder with all that is in it.
    pub fn pin_input(&mut self, path: &str) -> Result<Hash> {
        let (folder, name) = (self.root.join(path), self.name_of(path.as_ref()));
        let hash = match folder.is_dir() {
            true => folder::hash_of(&self.files_in(&folder)?),
            false => self.watched(path.as_ref())?.1,
        };
        self.fixtures.insert(name, hash);
        Ok(hash)
    }

    pub fn files_in(&mut self, folder: &Path) -> Result<Listing> {
        let mut listing = Vec::new();
        for path in folder::files(folder)? {
            let name = slashed(path.strip_prefix(folder).unwrap_or(&path));
            listing.push((name, self.watched(&path)?.1));
        }
        self.watch.folder(folder.to_owned());
        Ok(listing)
    }

    /// `the fixture …`, if any is no longer as it was pinned.
    pub(super) fn altered_fixtures(&self) -> Option<String> {
        const MAX_NAMED: usize = 5;
        let altered = self.watch.altered();
        let names = first_of(
            altered.iter().map(|it| format!("`{}`", self.name_of(it))),
            MAX_NAMED,
        );
        let plural = if altered.len() > 1 { "s" } else { "" };
        (!altered.is_empty()).then(|| format!("the fixture{plural} {names}"))
    }

    /// The checks must have read what was pinned, whatever other cases' commands have done meanwhile.
    pub fn demand_unaltered(&self) -> Result<()> {
        match self.launcher.and_then(|_| self.altered_fixtures()) {
            Some(which) => Err(Problem::new(format!("{which} changed while the case ran"))
                .help("if another case's command does that, restore the file, and give that command `in_place`")),
            None => Ok(()),
        }
    }
}
