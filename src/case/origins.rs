//! Which file each key of a merged case comes from: for errors, and for what its bare numbers mean.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::matrix::Cell;
use crate::base::problem::{KeyPath, Problem, Result, Segment};
use crate::base::text::first_of;
use crate::base::units::Unit;
use crate::base::yaml::{Document, Node, Reading};

pub(super) const EXTENDS: &str = "extends";
const MAX_NAMED: usize = 3;

/// A case with its shared files merged in.
pub struct Origins {
    pub case: Node,
    /// A path in `extends` has a placeholder, so that file is left out.
    pub waits_for_cell: bool,
    /// The case's own file first.
    pub(super) layers: Vec<Layer>,
    pub(super) owners: Owner,
}

/// One file, merged in at one place.
pub(super) struct Layer {
    pub(super) file: Arc<Parsed>,
    /// How deep in the case its top lies.
    pub(super) depth: usize,
    /// With the files that it extends, if it is not the case's own.
    pub(super) merged: Option<Node>,
}

pub(super) struct Parsed {
    pub(super) document: Document,
    pub(super) node: Node,
}

/// The layer that a value comes from. `within` is empty if all that is in it does too.
#[derive(Default)]
pub(super) struct Owner {
    pub(super) layer: usize,
    pub(super) within: HashMap<Segment, Owner>,
}

impl Owner {
    pub fn of(layer: usize) -> Self {
        let within = HashMap::new();
        Self { layer, within }
    }

    pub fn keep(&mut self, segment: Segment, child: Self) {
        if child.layer != self.layer || !child.within.is_empty() {
            self.within.insert(segment, child);
        }
    }

    pub fn take(&mut self, segment: &Segment) -> Self {
        self.within.remove(segment).unwrap_or(Self::of(self.layer))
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
        let layer = &self.layers[self.owner_of(key).unwrap_or_else(|above| above).layer];
        (layer, key.0.get(layer.depth..).unwrap_or_default())
    }

    /// Or else the one above it, from whose file all below comes.
    fn owner_of(&self, key: &KeyPath) -> Result<&Owner, &Owner> {
        key.0.iter().try_fold(&self.owners, |owner, segment| {
            owner.within.get(segment).ok_or(owner)
        })
    }

    /// Gives a problem that names no other file the position of its key.
    pub fn place(&self, problem: Problem) -> Problem {
        let (Some(key), None, None) = (&problem.key, &problem.file, problem.line) else {
            return self.layers[0].file.document.place(problem);
        };
        let (layer, own_key) = self.source_of(key);
        let document = &layer.file.document;
        let position = document.position_of(&KeyPath(own_key.to_vec()));
        let children = self
            .owner_of(key)
            .into_iter()
            .flat_map(|it| it.within.values());
        let mut others =
            BTreeSet::from_iter(children.map(|it| &self.layers[it.layer].file.document.file));
        others.remove(&document.file);
        let problem = match key.0.last() {
            Some(Segment::Key(name)) if name == EXTENDS => {
                problem.help("below the top, `extends` takes paths that end in .yaml or .yml")
            }
            _ if others.is_empty() || problem.stage.is_some() => problem,
            _ => problem.note(format!(
                "this mapping also has keys from {}",
                first_of(others, MAX_NAMED)
            )),
        };
        document.place(problem.on_line(position.line).at_column(position.column))
    }

    /// Refuses a merge that would give a bare number another unit than its own file does.
    pub fn demand_own_units(&self, case: &Node, reading: &Reading, cell: &Cell) -> Result<()> {
        if self.layers.len() == 1 {
            return Ok(());
        }
        for (key, quantity) in reading.bare_amounts() {
            // The number is written here, or a placeholder here stands for a value that holds it.
            let (depth, written) = nodes_to(&self.case, &key.0)
                .enumerate()
                .last()
                .unwrap_or((0, &self.case));
            let in_matrix = written.text().and_then(|it| cell.key_for(it));
            let written_at =
                in_matrix.map_or(key.clone(), |it| KeyPath([&it.0, &key.0[depth..]].concat()));
            let (layer, own_key) = self.source_of(&written_at);
            let own_key = if layer.depth == 0 { &key.0 } else { own_key };
            let merged = layer.merged.as_ref().unwrap_or(&self.case);
            let views = [
                (&layer.file.node, own_key),
                (merged, &[]),
                (merged, own_key),
            ];
            let meant = views
                .into_iter()
                .find_map(|(node, key)| unit_at(node, key, quantity));
            // Such a value may bring its own `units`.
            let around = unit_at(case, &key.0[..depth.saturating_sub(1)], quantity);
            let read = unit_at(case, &key.0, quantity).filter(|it| Some(*it) == around);
            if let Some((meant, read)) = meant.zip(read).filter(|it| it.0 != it.1) {
                let (meant, read) = (meant.symbol, read.symbol);
                return Err(Problem::new(format!(
                    "this number has no unit, and its own file's `units` say {meant} where another file's say {read}"
                ))
                .help("write the number with its unit, or give both files the same `units`")
                .at_key(&written_at));
            }
        }
        Ok(())
    }
}

/// From `top` on, as far as there are any.
fn nodes_to<'a>(top: &'a Node, key: &'a [Segment]) -> impl Iterator<Item = &'a Node> {
    let mut segments = key.iter();
    std::iter::successors(Some(top), move |node| node.child(segments.next()?))
}

/// By the nearest `units` around `key`.
fn unit_at(top: &Node, key: &[Segment], quantity: &str) -> Option<Unit> {
    nodes_to(top, key)
        .filter_map(|it| Unit::named(it.get("units")?.get(quantity)?.text()?))
        .last()
}
