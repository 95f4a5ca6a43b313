//! Library files: modules in JSON or YAML, each a piece of a scene with its mounting frames.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::yaml::{At, OneOrMore};
use crate::case::pose::Pose;
use crate::case::scene::{ObjectKeys, Up, with_document};
use crate::robot::description::library::{Library, Module, Socket};

#[derive(Deserialize)]
struct LibraryKeys {
    #[serde(default)]
    up: Up,
    modules: Vec<ModuleKeys>,
    #[serde(default)]
    optional: Vec<String>,
    #[serde(default)]
    needs: BTreeMap<String, OneOrMore<String>>,
    #[serde(default)]
    conflicts: Vec<Vec<String>>,
    #[serde(default)]
    at_least: usize,
}

#[derive(Deserialize)]
struct ModuleKeys {
    /// Several names make several modules alike, in which `{module}` stands for the name.
    name: OneOrMore<String>,
    objects: Vec<At<ObjectKeys>>,
    mount: Option<Pose>,
    socket: Option<SocketKeys>,
}

#[derive(Deserialize)]
struct SocketKeys {
    object: String,
    pose: Option<Pose>,
}

pub fn read(input: &Input) -> Result<Library> {
    with_document(input, "a library", |keys: LibraryKeys| {
        let modules = keys
            .modules
            .iter()
            .flat_map(|it| it.name.iter().map(|name| it.module(name)));
        let needs = keys.needs.iter().flat_map(|(module, others)| {
            others.iter().map(|other| [module.clone(), other.clone()])
        });
        Library {
            modules: modules.collect::<Result<_>>()?,
            needs: needs.collect(),
            optional: keys.optional,
            conflicts: keys.conflicts,
            at_least: keys.at_least,
            up: keys.up.into(),
        }
        .checked()
    })
}

impl ModuleKeys {
    fn module(&self, name: &str) -> Result<Module> {
        let rename = |text: &str| text.replace("{module}", name);
        let objects = self.objects.iter().map(|object| object.object(rename));
        Ok(Module {
            name: name.to_owned(),
            objects: objects.collect::<Result<_>>()?,
            module_from_mount: self.mount.unwrap_or_default().0,
            socket: self.socket.as_ref().map(|socket| Socket {
                object: rename(&socket.object),
                object_from_socket: socket.pose.unwrap_or_default().0,
            }),
        })
    }
}
