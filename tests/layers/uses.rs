//! Which source file uses which, read from the paths that each one names. Tests are left out.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

type Path = Vec<String>;

/// For each file, as `toolpath/step`, the files that define what it names.
pub type Uses = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What `use` brings in, by its name here; `*` for a glob.
    imports: Vec<(String, Path)>,
    defined: BTreeSet<String>,
    /// All but those in a `pub use`, which only hands a name on.
    named: Vec<Path>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let list = attribute.meta.require_list();
        list.is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}

fn leaves(tree: &UseTree, mut path: Path) -> Vec<(String, Path)> {
    let (name, last) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return leaves(&step.tree, path);
        }
        UseTree::Group(group) => {
            let trees = group.items.iter();
            return trees.flat_map(|tree| leaves(tree, path.clone())).collect();
        }
        UseTree::Glob(_) => return vec![("*".to_owned(), path)],
        UseTree::Name(leaf) => (None, &leaf.ident),
        UseTree::Rename(leaf) => (Some(leaf.rename.to_string()), &leaf.ident),
    };
    path.extend((last != "self").then(|| last.to_string()));
    vec![(name.unwrap_or_else(|| path[path.len() - 1].clone()), path)]
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(it) => (&it.attrs, Some(&it.ident)),
            Item::Enum(it) => (&it.attrs, Some(&it.ident)),
            Item::Fn(it) => (&it.attrs, Some(&it.sig.ident)),
            Item::Struct(it) => (&it.attrs, Some(&it.ident)),
            Item::Trait(it) => (&it.attrs, Some(&it.ident)),
            Item::Type(it) => (&it.attrs, Some(&it.ident)),
            Item::Impl(it) => (&it.attrs, None),
            Item::Mod(it) => (&it.attrs, None),
            Item::Use(it) => (&it.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if is_for_tests(attributes) {
            return;
        }
        self.defined.extend(name.map(ToString::to_string));
        match item {
            Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            Item::Use(it) => {
                let imports = leaves(&it.tree, Path::new());
                if matches!(it.vis, syn::Visibility::Inherited) {
                    self.named.extend(imports.iter().map(|it| it.1.clone()));
                }
                self.imports.extend(imports);
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // One word alone is a local name, or else has been imported.
        if path.segments.len() > 1 {
            let words = path.segments.iter().map(|it| it.ident.to_string());
            self.named.push(words.collect());
        }
        visit::visit_path(self, path);
    }

    /// syn does not parse a macro's arguments, so paths are picked from their text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let paths = words.filter(|word| word.contains("::"));
        self.named
            .extend(paths.map(|path| path.split("::").map(String::from).collect()));
    }
}

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    /// The file that defines `path` as seen from `module`. `None` for another crate's.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Path> {
        let here = self.0.get(module)?;
        let Some((first, rest)) = path.split_first() else {
            return Some(module.to_vec());
        };
        let within = |found: Path| self.resolve(&found, rest);
        match first.as_str() {
            "crate" => within(Path::new()),
            "self" => within(module.to_vec()),
            "super" => within(module.split_last()?.1.to_vec()),
            _ if here.children.contains(first) => within([module, &path[..1]].concat()),
            _ if here.defined.contains(first) => Some(module.to_vec()),
            _ => here.imports.iter().find_map(|(name, from)| {
                let rest = match name.as_str() {
                    "*" => path,
                    _ if name == first => rest,
                    _ => return None,
                };
                let is_ours = ["crate", "self", "super"].contains(&from[0].as_str())
                    || here.children.contains(&from[0]);
                is_ours.then(|| self.resolve(module, &[from, rest].concat()))?
            }),
        }
    }
}

/// `read` gives the text of a module such as `toolpath/step`; the crate's root is the empty name.
pub fn uses(read: impl Fn(&str) -> String) -> Uses {
    let (mut modules, mut waiting) = (Crate(BTreeMap::new()), vec![Path::new()]);
    while let Some(path) = waiting.pop() {
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&read(&path.join("/"))).unwrap());
        let child = |name: &String| [&path[..], std::slice::from_ref(name)].concat();
        waiting.extend(module.children.iter().map(child));
        modules.0.insert(path, module);
    }
    let of_one = |(path, module): (&Path, &Module)| {
        let found = module
            .named
            .iter()
            .filter_map(|it| modules.resolve(path, it));
        let others = found.filter(|other| other != path);
        (path.join("/"), others.map(|it| it.join("/")).collect())
    };
    modules.0.iter().map(of_one).collect()
}
