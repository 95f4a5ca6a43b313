//! Modules, each described once, and the robots that can be built from them.

use super::scene::{self, Object, Up};
use crate::base::problem::{Problem, Result};
use crate::robot::kinematics::{Pose, Tree};

/// Every subset of the optional modules is tried.
const MAX_OPTIONAL: usize = 16;

#[derive(Debug, Clone)]
pub struct Library {
    /// In the order of the chain, from the base outwards.
    pub modules: Vec<Module>,
    /// The modules that a variant chooses from, in the order in which its name lists them.
    pub optional: Vec<String>,
    /// The first can only be installed with the second.
    pub needs: Vec<[String; 2]>,
    /// At most one of each group can be installed.
    pub conflicts: Vec<Vec<String>>,
    /// The fewest optional modules that make a robot.
    pub at_least: usize,
    pub up: Up,
}

#[derive(Debug, Clone)]
pub struct Module {
    pub name: String,
    /// Those with no parent are placed in the module's own frame.
    pub objects: Vec<Object>,
    /// The frame that is laid onto the socket of the module before.
    pub module_from_mount: Pose,
    pub socket: Option<Socket>,
}

/// Where the next module is mounted.
#[derive(Debug, Clone)]
pub struct Socket {
    pub object: String,
    pub object_from_socket: Pose,
}

impl Library {
    /// Refuses names that lead nowhere.
    pub fn checked(self) -> Result<Self> {
        let named = self.needs.iter().flatten();
        let mut named = named
            .chain(self.conflicts.iter().flatten())
            .chain(&self.optional);
        named.try_for_each(|name| self.find(name))?;
        for (index, module) in self.modules.iter().enumerate() {
            let context = |problem: Problem| problem.context(format!("module `{}`", module.name));
            if self.modules[..index]
                .iter()
                .any(|it| it.name == module.name)
            {
                return Err(context(Problem::new("it is described twice")));
            }
            let own = || module.objects.iter().map(|object| &object.name);
            let parents = module.objects.iter().flat_map(|object| &object.parent);
            let mut named = parents.chain(module.socket.iter().map(|socket| &socket.object));
            if let Some(name) = named.find(|name| !own().any(|it| it == *name)) {
                return Err(context(Problem::unknown("object", name, own())));
            }
        }
        Ok(self)
    }

    fn find(&self, name: &str) -> Result<()> {
        let names = || self.modules.iter().map(|module| &module.name);
        match names().any(|known| known == name) {
            true => Ok(()),
            false => Err(Problem::unknown("module", name, names())),
        }
    }

    /// The optional modules of each robot that can be built, the smallest first.
    pub fn variants(&self) -> Result<Vec<Vec<String>>> {
        if self.optional.len() > MAX_OPTIONAL {
            let message =
                format!("more than {MAX_OPTIONAL} optional modules, the limit for `variants: all`");
            return Err(Problem::new(message).help("list the variants"));
        }
        let subset = |bits: u32| -> Vec<String> {
            let chosen = self.optional.iter().enumerate();
            let chosen = chosen.filter(|(index, _)| bits >> index & 1 == 1);
            chosen.map(|(_, name)| name.clone()).collect()
        };
        let subsets = (0..1 << self.optional.len()).map(subset);
        let mut valid: Vec<_> = subsets.filter(|it| self.objection(it).is_none()).collect();
        valid.sort_by_key(Vec::len);
        if valid.is_empty() {
            return Err(Problem::new("no choice of modules is valid"));
        }
        Ok(valid)
    }

    fn is_installed(&self, module: &String, chosen: &[String]) -> bool {
        chosen.contains(module) || !self.optional.contains(module)
    }

    fn objection(&self, chosen: &[String]) -> Option<String> {
        let has = |module: &String| self.is_installed(module, chosen);
        if let Some([module, other]) = self.needs.iter().find(|[a, b]| has(a) && !has(b)) {
            return Some(format!("`{module}` needs `{other}`"));
        }
        for group in &self.conflicts {
            let mut present = group.iter().filter(|module| has(module));
            if let (Some(a), Some(b)) = (present.next(), present.next()) {
                return Some(format!("`{a}` conflicts with `{b}`"));
            }
        }
        let count = self.optional.iter().filter(|module| has(module)).count();
        (count < self.at_least).then(|| format!("`at_least` is {}", self.at_least))
    }

    /// The robot made of the `chosen` modules and of all that are not optional.
    pub fn compose(&self, chosen: &[String]) -> Result<Tree> {
        chosen.iter().try_for_each(|name| self.find(name))?;
        if let Some(objection) = self.objection(chosen) {
            return Err(Problem::new(format!("this cannot be built: {objection}")));
        }
        let mut objects = Vec::new();
        let mut previous: Option<&Module> = None;
        let installed = |module: &&Module| self.is_installed(&module.name, chosen);
        for module in self.modules.iter().filter(installed) {
            let socket = previous.map(|previous| {
                previous.socket.as_ref().ok_or_else(|| {
                    let (before, after) = (&previous.name, &module.name);
                    Problem::new(format!("module `{before}` has no `socket` for `{after}`"))
                })
            });
            let socket = socket.transpose()?;
            let parent_from_mount = socket.map_or(Pose::identity(), |it| it.object_from_socket);
            let parent_from_module = parent_from_mount * module.module_from_mount.inverse();
            for mut object in module.objects.iter().cloned() {
                if object.parent.is_none() {
                    object.parent = socket.map(|socket| socket.object.clone());
                    object.parent_from_object = parent_from_module * object.parent_from_object;
                }
                objects.push(object);
            }
            previous = Some(module);
        }
        scene::tree(&objects, self.up)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::super::scene::tests::{assert_at, object};
    use super::*;

    fn names(text: &str) -> Vec<String> {
        text.split_whitespace().map(str::to_owned).collect()
    }

    /// Each module reaches 100 mm from its mount, then turns left.
    fn library() -> Library {
        let module = |name: String| Module {
            objects: vec![object(&name, None, [70.0, 0.0, 0.0])],
            module_from_mount: [-30.0, 0.0, 0.0].into(),
            socket: Some(Socket {
                object: name.clone(),
                object_from_socket: Pose::rotation(Vector3::z() * 90f64.to_radians()),
            }),
            name,
        };
        Library {
            modules: names("base c b a tip").into_iter().map(module).collect(),
            optional: names("a b c"),
            needs: Vec::new(),
            conflicts: Vec::new(),
            at_least: 0,
            up: Up::Z,
        }
    }

    #[test]
    fn each_mount_meets_the_socket_before_it() {
        let tree = |chosen| library().compose(&names(chosen)).unwrap();
        assert_at(&tree(""), &[], "tip", [100.0, 100.0, 0.0]);
        assert_at(&tree("a"), &[], "tip", [0.0, 100.0, 0.0]);
        assert_at(&tree("a c"), &[], "a", [0.0, 100.0, 0.0]);
    }

    #[test]
    fn only_valid_variants_are_offered_or_built() {
        let mut library = library();
        assert_eq!(library.variants().unwrap().len(), 8);
        library.needs = vec![["b".to_owned(), "a".to_owned()]];
        library.conflicts = vec![names("b c")];
        library.at_least = 1;
        assert_eq!(
            library.variants().unwrap(),
            ["a", "c", "a b", "a c"].map(names)
        );
        for (chosen, cause) in [("b", "needs `a`"), ("a b c", "conflicts"), ("d", "unknown")] {
            let problem = library.compose(&names(chosen)).unwrap_err();
            assert!(problem.message.contains(cause), "{problem}");
        }
    }
}
