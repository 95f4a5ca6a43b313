//! `extends:` merges the keys of shared files into a mapping, and keeps track of where each came from.

use std::collections::HashMap;
use std::sync::Arc;

use super::files::{Files, paths_in};
use super::matrix::Cell;
use super::placeholder::has_any;
use crate::base::problem::{KeyPath, Problem, Result, Segment};
use crate::base::units::Unit;
use crate::base::yaml::{Document, Node, Reading};

const EXTENDS: &str = "extends";
/// The keys of these mappings are names that the user chooses.
const OF_NAMES: [&str; 6] = ["inputs", "env", "args", "values", "matrix", "for_each"];
const MAX_CHAIN: usize = 32;
const MAX_DEPTH: usize = 64;
const MAX_MERGED_BYTES: usize = 64 << 20;

/// A case with its shared files merged in.
pub struct Origins {
    pub case: Node,
    /// A path in `extends` has a placeholder, so that file is left out.
    pub waits_for_cell: bool,
    /// The case's own file first.
    layers: Vec<Layer>,
    owners: Owner,
}

/// One file, merged in at one place.
struct Layer {
    file: Arc<Parsed>,
    /// How deep in the case its top lies.
    depth: usize,
    /// With the files that it extends, if it is not the case's own.
    merged: Option<Node>,
}

struct Parsed {
    document: Document,
    node: Node,
}

/// The layer that a value comes from. `within` is empty if all that is in it does too.
#[derive(Default)]
struct Owner {
    layer: usize,
    within: HashMap<Segment, Owner>,
}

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
        let (case, owners) = walk.file(own, 0)?;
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
    fn file(&mut self, file: Arc<Parsed>, depth: usize) -> Result<(Node, Owner)> {
        let layer = self.layers.len();
        self.layers.push(Layer {
            file: file.clone(),
            depth,
            merged: None,
        });
        self.chain.push(file.document.file.clone());
        let merged = self.value(&file.node, &mut KeyPath::default(), layer);
        let merged = merged.map_err(|problem| file.document.place(problem))?;
        self.chain.pop();
        self.layers[layer].merged = (layer > 0).then(|| merged.0.clone());
        Ok(merged)
    }

    /// `key` is that of `node` in its own file.
    fn value(&mut self, node: &Node, key: &mut KeyPath, layer: usize) -> Result<(Node, Owner)> {
        let shared = node.get(EXTENDS).filter(|paths| is_extension(paths, key));
        let mut owner = Owner {
            layer,
            ..Owner::default()
        };
        let mut child = |segment: Segment, child: &Node| -> Result<Node> {
            key.0.push(segment.clone());
            let (child, its_owner) = self.value(child, key, layer)?;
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
        let bases = self
            .bases(paths, depth)
            .map_err(|it| it.at_key(&key.key(EXTENDS)))?;
        Ok(bases
            .into_iter()
            .chain([(own, owner)])
            .fold((Node::Null, Owner::default()), merged))
    }

    fn bases(&mut self, paths: &Node, depth: usize) -> Result<Vec<(Node, Owner)>> {
        let paths = paths_in(paths).ok_or_else(|| {
            Problem::new("`extends` takes a path, or a list of them")
                .help("write `extends: fixtures/printer.yaml`, with quotes around a placeholder")
        })?;
        let mut bases = Vec::new();
        for path in paths {
            let path = match self.cell {
                Some(cell) => cell.text(path)?,
                None if has_any(path) => {
                    self.waits_for_cell = true;
                    continue;
                }
                None => path.to_owned(),
            };
            let file = self.merger.read(&path)?;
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
            bases.push(self.file(file, depth)?);
        }
        Ok(bases)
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
    let mut owner = Owner {
        layer: over_owner.layer,
        ..Owner::default()
    };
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

impl Owner {
    fn keep(&mut self, segment: Segment, child: Self) {
        if child.layer != self.layer || !child.within.is_empty() {
            self.within.insert(segment, child);
        }
    }

    fn take(&mut self, segment: &Segment) -> Self {
        let layer = self.layer;
        self.within.remove(segment).unwrap_or(Self {
            layer,
            ..Self::default()
        })
    }
}

impl Origins {
    /// The files that the case extends.
    pub fn shared_files(&self) -> impl Iterator<Item = &str> {
        self.layers[1..]
            .iter()
            .map(|it| it.file.document.file.as_str())
    }

    /// The file that gave `key`, and the key as that file has it.
    fn source_of<'k>(&self, key: &'k KeyPath) -> (&Layer, &'k [Segment]) {
        let mut owner = &self.owners;
        for segment in &key.0 {
            let Some(child) = owner.within.get(segment) else {
                break;
            };
            owner = child;
        }
        let layer = &self.layers[owner.layer];
        (layer, key.0.get(layer.depth..).unwrap_or_default())
    }

    /// Gives a problem that names no other file the position of its key.
    pub fn place(&self, problem: Problem) -> Problem {
        let (Some(key), None, None) = (&problem.key, &problem.file, problem.line) else {
            return self.layers[0].file.document.place(problem);
        };
        let (layer, key) = self.source_of(key);
        let document = &layer.file.document;
        let position = document.position_of(&KeyPath(key.to_vec()));
        document.place(problem.on_line(position.line).at_column(position.column))
    }

    /// Refuses a merge that would give a bare number another unit than its own file does.
    pub fn demand_own_units(&self, case: &Node, reading: &Reading) -> Result<()> {
        if self.layers.len() == 1 {
            return Ok(());
        }
        for (key, quantity) in reading.bare_amounts() {
            let (layer, own_key) = self.source_of(&key);
            let mut views = [&layer.file.node].into_iter().chain(&layer.merged);
            let meant = views.find_map(|node| unit_at(node, own_key, quantity));
            if let Some((meant, read)) = meant.zip(unit_at(case, &key.0, quantity))
                && meant != read
            {
                let (meant, read) = (meant.symbol, read.symbol);
                return Err(Problem::new(format!(
                    "this file gives the number in {meant}, and with another file's `units` it would be in {read}"
                ))
                .help("write the number with its unit, or give both files the same `units`")
                .at_key(&key));
            }
        }
        Ok(())
    }
}

/// By the nearest `units` around `key`.
fn unit_at(top: &Node, key: &[Segment], quantity: &str) -> Option<Unit> {
    let within = key.iter().scan(top, |node, segment| {
        *node = node.child(segment)?;
        Some(*node)
    });
    let scopes = [top].into_iter().chain(within);
    scopes
        .filter_map(|it| Unit::named(it.get("units")?.get(quantity)?.text()?))
        .last()
}
