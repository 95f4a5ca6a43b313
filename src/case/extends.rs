//! `extends:` merges the keys of shared files into a mapping.

use std::collections::HashMap;
use std::sync::Arc;

use super::files::{Files, paths_in};
use super::matrix::Cell;
use super::origins::{EXTENDS, Layer, Origins, Owner, Parsed};
use super::placeholder::has_any;
use crate::base::problem::{KeyPath, Problem, Result, Segment};
use crate::base::yaml::{Document, Node};

/// The keys of these mappings are names that the user chooses.
const OF_NAMES: [&str; 5] = ["inputs", "env", "args", "matrix", "for_each"];
const MAX_CHAIN: usize = 32;
const MAX_DEPTH: usize = 64;
const MAX_MERGED_BYTES: usize = 64 << 20;

pub struct Merger<'a> {
    files: &'a dyn Files,
    own: Arc<Parsed>,
    parsed: HashMap<String, Arc<Parsed>>,
    /// Over all cells.
    bytes: usize,
}

impl<'a> Merger<'a> {
    pub fn new(document: &Document, files: &'a dyn Files) -> Result<Self> {
        let own = Parsed::of(document.clone())?;
        Ok(Self {
            files,
            own,
            parsed: HashMap::new(),
            bytes: 0,
        })
    }

    pub fn merge(&mut self, cell: Option<&Cell>) -> Result<Origins> {
        let own = self.own.clone();
        let mut walk = Walk {
            merger: self,
            cell,
            layers: Vec::new(),
            chain: Vec::new(),
            waits_for_cell: false,
        };
        let (case, owners) = walk.file(own, 0, &mut Vec::new())?;
        Ok(Origins {
            case,
            waits_for_cell: walk.waits_for_cell,
            layers: walk.layers,
            owners,
        })
    }

    fn read(&mut self, path: &str) -> Result<Arc<Parsed>> {
        if !self.parsed.contains_key(path) {
            let parsed = Parsed::of(self.files.document(path)?)?;
            self.parsed.insert(path.to_owned(), parsed);
        }
        let parsed = self.parsed[path].clone();
        self.bytes += parsed.node.size();
        if self.bytes > MAX_MERGED_BYTES {
            return Err(Problem::new(
                "`extends` brings more than 64 MiB, the limit for a case file",
            ));
        }
        match parsed.node {
            Node::Map(_) => Ok(parsed),
            _ => Err(Problem::new(format!("`{path}` holds no keys"))
                .help("a shared file is a YAML mapping, as a case is")),
        }
    }
}

impl Parsed {
    fn of(document: Document) -> Result<Arc<Self>> {
        let node = document.parse()?;
        Ok(Arc::new(Self { document, node }))
    }
}

struct Walk<'m, 'a> {
    merger: &'m mut Merger<'a>,
    cell: Option<&'m Cell<'m>>,
    layers: Vec<Layer>,
    /// The files that are being merged, each extended by the one before.
    chain: Vec<String>,
    waits_for_cell: bool,
}

impl Walk<'_, '_> {
    /// `merged_here` are the files that the same mapping has got already.
    fn file(
        &mut self,
        file: Arc<Parsed>,
        depth: usize,
        merged_here: &mut Vec<String>,
    ) -> Result<(Node, Owner)> {
        let layer = self.layers.len();
        self.layers.push(Layer {
            file: file.clone(),
            depth,
            merged: None,
        });
        self.chain.push(file.document.file.clone());
        let merged = self.value(&file.node, &mut KeyPath::default(), layer, merged_here);
        let merged = merged.map_err(|problem| file.document.place(problem))?;
        self.chain.pop();
        self.layers[layer].merged = (layer > 0).then(|| merged.0.clone());
        Ok(merged)
    }

    /// `key` is that of `node` in its own file.
    fn value(
        &mut self,
        node: &Node,
        key: &mut KeyPath,
        layer: usize,
        merged_here: &mut Vec<String>,
    ) -> Result<(Node, Owner)> {
        let shared = node.get(EXTENDS).filter(|paths| is_extension(paths, key));
        let mut owner = Owner::of(layer);
        let mut child = |segment: Segment, child: &Node| -> Result<Node> {
            key.0.push(segment.clone());
            let (child, its_owner) = self.value(child, key, layer, &mut Vec::new())?;
            key.0.pop();
            owner.keep(segment, its_owner);
            Ok(child)
        };
        let own = match node {
            Node::List(items) => {
                let item = |(index, item)| child(Segment::Index(index), item);
                Node::List(items.iter().enumerate().map(item).collect::<Result<_>>()?)
            }
            Node::Map(entries) => {
                let own = entries
                    .iter()
                    .filter(|it| shared.is_none() || it.0 != EXTENDS);
                let entry = |(name, it): &(String, Node)| {
                    Ok((name.clone(), child(Segment::Key(name.clone()), it)?))
                };
                Node::Map(own.map(entry).collect::<Result<_>>()?)
            }
            Node::Null | Node::Scalar(..) => node.clone(),
        };
        let Some(paths) = shared else {
            return Ok((own, owner));
        };
        let depth = self.layers[layer].depth + key.0.len();
        let mut parts = self.bases(paths, &key.key(EXTENDS), depth, merged_here)?;
        // A mapping with no key of its own is found in the file that has them.
        if parts.is_empty() || own != Node::Map(Vec::new()) {
            parts.push((own, owner));
        }
        Ok(parts
            .into_iter()
            .fold((Node::Null, Owner::default()), merged))
    }

    fn bases(
        &mut self,
        paths: &Node,
        key: &KeyPath,
        depth: usize,
        merged_here: &mut Vec<String>,
    ) -> Result<Vec<(Node, Owner)>> {
        let paths = paths_in(paths).ok_or_else(|| {
            Problem::new("`extends` takes a path, or a list of them")
                .help("write `extends: fixtures/printer.yaml`, with quotes around a placeholder")
                .at_key(key)
        })?;
        let mut bases = Vec::new();
        for (index, path) in paths.into_iter().enumerate() {
            let file = self
                .shared_file(path, depth)
                .map_err(|it| it.at_key(&key.index(index)))?;
            // A second time, a common base would undo what the first file that extends it has set.
            if let Some(file) = file.filter(|it| !merged_here.contains(&it.document.file)) {
                merged_here.push(file.document.file.clone());
                bases.push(self.file(file, depth, merged_here)?);
            }
        }
        Ok(bases)
    }

    /// `None` while it waits for a cell.
    fn shared_file(&mut self, path: &str, depth: usize) -> Result<Option<Arc<Parsed>>> {
        let file = match self.cell {
            Some(cell) => self.merger.read(&cell.text(path)?)?,
            None if has_any(path) => {
                self.waits_for_cell = true;
                return Ok(None);
            }
            None => self.merger.read(path)?,
        };
        let name = &file.document.file;
        if let Some(start) = self.chain.iter().position(|it| it == name) {
            let circle = self.chain[start..].join(" → ");
            return Err(
                Problem::new(format!("`extends` goes in a cycle: {circle} → {name}")).help(
                    "move the keys that these files share into one that extends none of them",
                ),
            );
        }
        if self.chain.len() > MAX_CHAIN || depth > MAX_DEPTH {
            return Err(Problem::new(format!(
                "`extends` goes through more than {MAX_CHAIN} files or {MAX_DEPTH} levels of keys, which is the limit"
            )));
        }
        Ok(Some(file))
    }
}

/// Below the top, `extends` may also be the name of a joint, a model or an input.
fn is_extension(paths: &Node, key: &KeyPath) -> bool {
    let is_yaml = |path: &&str| {
        let path = path.to_lowercase();
        path.ends_with(".yaml") || path.ends_with(".yml") || has_any(&path)
    };
    match key.0.last() {
        None => true,
        Some(Segment::Key(name)) if OF_NAMES.contains(&name.as_str()) => false,
        Some(_) => paths_in(paths).is_some_and(|paths| paths.iter().all(is_yaml)),
    }
}

/// Two mappings merge. Anything else is replaced.
fn merged(base: (Node, Owner), over: (Node, Owner)) -> (Node, Owner) {
    let (bases, mut base_owner, overs, mut over_owner) = match (base, over) {
        ((Node::Map(bases), base), (Node::Map(overs), over)) => (bases, base, overs, over),
        (_, over) => return over,
    };
    let names = Vec::from_iter(bases.iter().chain(&overs).map(|it| it.0.clone()));
    let mut owner = Owner::of(over_owner.layer);
    let [mut bases, mut overs] = [bases, overs].map(HashMap::<_, _>::from_iter);
    let mut entries = Vec::new();
    for name in names {
        let segment = Segment::Key(name.clone());
        let base = bases
            .remove(&name)
            .map(|it| (it, base_owner.take(&segment)));
        let over = overs
            .remove(&name)
            .map(|it| (it, over_owner.take(&segment)));
        if let Some((value, its_owner)) = base.into_iter().chain(over).reduce(merged) {
            owner.keep(segment, its_owner);
            entries.push((name, value));
        }
    }
    (Node::Map(entries), owner)
}
