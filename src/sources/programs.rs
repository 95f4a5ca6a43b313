//! Where programs are on this machine. Never pinned.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::platform;

#[derive(Debug, Clone, Default)]
pub struct Programs {
    /// From `--program NAME=PATH`; absolute.
    pub given: BTreeMap<String, PathBuf>,
}

impl Programs {
    /// A name is looked up on `search_path`, else on `PATH`; a path starts at the project's `root`.
    pub fn find(&self, name: &str, root: &Path, search_path: Option<&str>) -> Option<PathBuf> {
        if let Some(path) = self.given.get(name) {
            return path.is_file().then(|| path.clone());
        }
        let search_path = search_path
            .map(Into::into)
            .or_else(|| std::env::var_os("PATH"));
        let look_up = |name: &str| which::which_in(name, search_path.as_ref(), root).ok();
        platform::find_program(name, look_up).map(|path| root.join(path))
    }

    /// Those of `names` that are not here.
    pub fn missing<'a>(&self, names: &'a [String], root: &Path) -> Vec<&'a str> {
        let names = names.iter().map(String::as_str);
        names
            .filter(|name| self.find(name, root, None).is_none())
            .collect()
    }
}
