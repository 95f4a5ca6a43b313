//! What a command is given: its fixtures are pinned, and its stages run before it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::launch::{Given, Launch};
use super::made::{Made, Share};
use super::stages::{Identity, Stages};
use super::{
    Kept, Launcher, Placeholders, Resolved, Role, Sources, fill, folder, lone_file, placed,
};
use crate::base::problem::{Problem, Result};
use crate::base::text::slashed;
use crate::case::source::{Command, Origin};
use crate::snapshot::hash::Hash;

/// Of a stage's `{out}`. It cannot follow from who needs the stage, as that may be any case.
const STAGE_EXTENSION: &str = "gcode";

impl Sources<'_> {
    pub(super) fn run(
        &mut self,
        command: &Command,
        role: Role,
        extension: &str,
        with: &Placeholders,
    ) -> Result<Resolved> {
        let launcher = self
            .launcher
            .ok_or_else(|| Problem::new("no command may run here"))?;
        self.pin_inputs(command, with)?;
        self.watch_ahead();
        let own = Stages::default();
        let stages = if role == Role::Repeat {
            &own
        } else {
            launcher.stages
        };
        let launch = self.prepare(command, extension, with, Launcher { stages, ..launcher })?;
        let run = || self.launch(&launch, launcher.programs);
        // What lies beside an output in a common folder is read there, and may be another run's by now.
        let may_share = stages.may_have(&command.argv) && !command.has_common_output();
        let shared = may_share.then(|| stages.once(self.identity(&launch)?, run));
        // A `reference` that was the very run of the output could never differ from it.
        let has_other_role = |made: &Arc<Made>| {
            (self.made.iter()).any(|it| it.role != role && Arc::ptr_eq(&it.share.made, made))
        };
        let (made, is_shared) = match shared.transpose()? {
            Some(made) if !has_other_role(&made) => (made, true),
            _ => (Arc::new(run()?), false),
        };
        self.note_untouched(command, &made);
        let program = Path::new(&command.argv[0]).file_name().unwrap_or_default();
        let file = lone_file(
            &format!("output of {}", program.display()),
            made.result.clone(),
        );
        let resolved = Resolved {
            path: made.result.to_string_lossy().into_owned(),
            input: placed(file, &made.written_at),
        };
        self.made.push(Kept {
            share: Share::new(made, launch.extension),
            role,
            is_shared,
        });
        Ok(resolved)
    }

    /// Before the first command, for the fixtures that are read only after it.
    fn watch_ahead(&mut self) {
        let (named, pinned) = std::mem::take(&mut self.guarded);
        let pinned = pinned
            .iter()
            .flat_map(|it| folder::files(&self.root.join(it)).unwrap_or_default());
        for path in Vec::from_iter(named.iter().map(|it| self.root.join(it)).chain(pinned)) {
            if let Ok(file) = self.open(&path) {
                self.watch.ahead(path, &file.input);
            }
        }
        self.watch.start();
    }

    /// Those of its stages too.
    pub(super) fn pin_inputs(&mut self, command: &Command, with: &Placeholders) -> Result<()> {
        for input in command.inputs.values() {
            let pinned = match &input.origin {
                Origin::Command(stage) => self.pin_inputs(stage, with),
                // What a command generated is pinned by that command's own `inputs`.
                Origin::File(path) => {
                    fill(path, with).and_then(|path| match self.is_temporary(&path) {
                        true => Ok(()),
                        false => self.pin_input(&path).map(drop),
                    })
                }
            };
            pinned.map_err(|problem| problem.at_key(&input.key))?;
        }
        Ok(())
    }

    fn is_temporary(&self, path: &str) -> bool {
        let mut folders = self
            .scratch
            .iter()
            .chain(self.made.iter().map(|it| &it.share.made.folder));
        folders.any(|folder| Path::new(path).starts_with(folder.path()))
    }

    /// Runs the stages of `command`.
    fn prepare<'c>(
        &mut self,
        command: &'c Command,
        extension: &'c str,
        with: &Placeholders,
        launcher: Launcher,
    ) -> Result<Launch<'c>> {
        let mut given =
            BTreeMap::from_iter(with.iter().map(|(name, it)| (name.clone(), self.given(it))));
        for (name, input) in &command.inputs {
            let value = match &input.origin {
                Origin::File(path) => self.given(&fill(path, with)?),
                Origin::Command(stage) => {
                    let made = self.stage(stage, with, launcher);
                    Given::Shared(made.map_err(|it| {
                        it.context(format_args!("the stage `{name}`"))
                            .at_key(&input.key)
                    })?)
                }
            };
            let is_other = |known: &Given| known.text() != value.text();
            if ["out", "dir"].contains(&name.as_str()) || given.get(name).is_some_and(is_other) {
                let message = format!("`{{{name}}}` has a meaning here already");
                return Err(Problem::new(message)
                    .help("give the input another name")
                    .at_key(&input.key));
            }
            given.insert(name.clone(), value);
        }
        if !self.commands.contains(&command.argv) {
            self.commands.push(command.argv.clone());
        }
        let extension = command.extension.as_deref().unwrap_or(extension);
        Ok(Launch {
            command,
            extension,
            given,
        })
    }

    fn stage(
        &mut self,
        command: &Command,
        with: &Placeholders,
        launcher: Launcher,
    ) -> Result<Share> {
        let launch = self.prepare(command, STAGE_EXTENSION, with, launcher)?;
        let run = || self.launch(&launch, launcher.programs);
        let made = launcher.stages.once(self.identity(&launch)?, run)?;
        self.note_untouched(command, &made);
        Ok(Share::new(made, launch.extension))
    }

    fn given(&self, value: &str) -> Given {
        let mut shared = self.made.iter().filter(|it| it.is_shared);
        match shared.find(|it| it.share.made.result == Path::new(value)) {
            Some(kept) => Given::Shared(kept.share.clone()),
            None => Given::Text(value.to_owned()),
        }
    }

    fn note_untouched(&mut self, command: &Command, made: &Made) {
        if let Some(name) = command.in_place.as_ref().filter(|_| made.is_untouched) {
            let program = &command.argv[0];
            self.warnings.insert(format!(
                "`{program}` left `{name}` as it was, so the result of `in_place` is its input"
            ));
        }
    }

    /// The file's name, and a hash of all that a command could find beside it.
    fn content_around(&self, file: &Path) -> Result<String> {
        let (folder, mut listing) = (file.parent().unwrap_or(file), Vec::new());
        for path in folder::files(folder)? {
            let name = slashed(path.strip_prefix(folder).unwrap_or(&path));
            if !name.starts_with('.') || path == file {
                listing.push((name, Hash::of(&self.open(path)?.input)?));
            }
        }
        Ok(format!(
            "\0{} {}",
            folder::hash_of(&listing),
            file.file_name().unwrap_or_default().display()
        ))
    }

    fn identity(
        &self,
        Launch {
            command,
            extension,
            given,
        }: &Launch,
    ) -> Result<Identity> {
        let (mut with, mut inputs) = (Placeholders::new(), BTreeSet::new());
        for (name, value) in given {
            let (mut text, is_used) = (
                value.text(),
                command.names(name) || command.inputs.contains_key(name),
            );
            // Such a file has another path in each case.
            if is_used && matches!(value, Given::Text(path) if self.is_temporary(path)) {
                text = self.content_around(text.as_ref())?;
            }
            inputs.extend(is_used.then(|| text.clone()));
            with.insert(name.clone(), text);
        }
        // No argument can hold a NUL.
        with.insert("dir".to_owned(), "\0".to_owned());
        with.insert("out".to_owned(), format!("\0/out.{extension}"));
        let filled = |text: &String| fill(text, &with);
        let env = command
            .env
            .iter()
            .map(|(name, it)| Ok((name.clone(), filled(it)?)));
        Ok(Identity {
            argv: command.argv.iter().map(filled).collect::<Result<_>>()?,
            inputs,
            env: env.collect::<Result<_>>()?,
            in_place: command
                .in_place
                .as_ref()
                .map(|it| with.get(it).unwrap_or(it).clone()),
            output: command.output.as_ref().map(filled).transpose()?,
            timeout: command.timeout,
            isolate_home: command.isolate_home,
            cores: command.cores,
        })
    }
}
