//! What was found in each layer, and the check that sums it up.

use std::cmp::Reverse;

use super::fault::{Fault, Kind, keep_worst};
use super::hints::Hint;
use super::keys::FollowsMesh;
use super::measure::Measured;
use crate::base::text::{counted, fixed};
use crate::findings::{Check, Table};
use crate::kinds::slice::places::{layer_and_line, layer_name, layer_runs, listed};
use crate::toolpath::planar::Point;

const ROWS: usize = 8;

/// What is kept of a layer.
#[derive(Debug, Clone)]
pub struct Record {
    pub number: u32,
    pub z: f64,
    /// Where the mesh was cut for it.
    pub cut_z: f64,
    pub measured: Measured,
    pub needs_wall: bool,
    pub is_open: bool,
    /// The length of contour that is thinner than a bead, and one place on it.
    pub thin: Option<(f64, Point)>,
}

/// A layer's worst fault, or a slab with no layer.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub layer: Option<u32>,
    pub z: Option<f64>,
    pub fault: Fault,
}

impl Entry {
    fn place(&self) -> String {
        let name = match (self.fault.kind, self.layer, self.fault.bead) {
            (Kind::Unfilled { .. }, Some(layer), _) => format!("the slab below layer {layer}"),
            (Kind::Unfilled { from, .. }, None, _) => {
                format!("the slab above Z = {} mm", fixed(from, 3))
            }
            (_, _, Some((layer, line))) => layer_and_line(layer, line),
            (_, layer, None) => layer_name(layer.unwrap_or(0)),
        };
        match self.fault.at.zip(self.z) {
            Some((at, z)) => format!(
                "{name}, at ({}, {}, {})",
                fixed(at.x, 3),
                fixed(at.y, 3),
                fixed(z, 3)
            ),
            None => name,
        }
    }
}

impl Record {
    pub fn entry(&self) -> Option<Entry> {
        let fault = self.measured.worst_of_all()?;
        Some(Entry {
            layer: Some(self.number),
            z: Some(self.z),
            fault,
        })
    }
}

/// The check, and a table of the worst faults if there are several.
pub fn sum_up(
    mut entries: Vec<Entry>,
    layers: usize,
    hints: Vec<Hint>,
    keys: &FollowsMesh,
) -> (Check, Option<Table>) {
    let mut largest = None;
    entries
        .iter()
        .for_each(|entry| keep_worst(&mut largest, entry.fault));
    let value = largest.map_or(0.0, |fault| fault.mm);
    // Equal to a micrometre, the lowest layer comes first.
    entries.sort_by_key(|entry| Reverse(entry.fault.rank(keys.within_mm())));
    let faults = entries
        .iter()
        .take_while(|entry| entry.fault.exceeds(keys.within_mm()))
        .count();
    let mut check = Check::measured("follows_mesh", faults == 0, value, keys.within_mm(), "mm");
    check.at = entries.first().map(Entry::place);
    let faults = &entries[..faults];
    let Some(worst) = faults.first() else {
        let message = format!(
            "in {}, walls and mesh agree to within {} mm",
            counted(layers, "layer"),
            fixed(value, 3)
        );
        return (check.saying(message), None);
    };
    let is_unfilled = |entry: &&Entry| matches!(entry.fault.kind, Kind::Unfilled { .. });
    let mut places = layer_runs(
        faults
            .iter()
            .filter(|entry| !is_unfilled(entry))
            .filter_map(|entry| entry.layer),
    );
    let mut unfilled: Vec<&Entry> = faults.iter().filter(is_unfilled).collect();
    unfilled.sort_by_key(|entry| (entry.layer.unwrap_or(u32::MAX), entry.place()));
    places.extend(unfilled.iter().map(|entry| entry.place()));
    // Summaries show the first line alone, so a cause of a lesser part must not stand there.
    let explains_most = |layers: &Vec<u32>| {
        layers.len() * 2 > faults.len() && worst.layer.is_some_and(|it| layers.contains(&it))
    };
    let (leading, lesser): (Vec<_>, Vec<_>) = hints
        .into_iter()
        .partition(|it| it.layers.as_ref().is_none_or(explains_most));
    let mut lines = Vec::from_iter(leading.into_iter().map(|it| it.text));
    lines.push(worst.fault.describe());
    if faults.len() > 1 {
        lines.push(format!("it fails at: {}", listed(&places)));
    }
    lines.extend(lesser.into_iter().map(|it| it.text));
    if unfilled.iter().any(|entry| entry.layer.is_some()) && keys.max_layer_height.is_none() {
        lines.push("if a layer is meant to be that thick, give `max_layer_height`".to_owned());
    }
    let table = Table {
        title: format!(
            "follows_mesh: the worst of {}",
            counted(faults.len(), "fault")
        ),
        columns: ["where", "what"].map(String::from).into(),
        rows: faults
            .iter()
            .take(ROWS)
            .map(|entry| vec![entry.place(), entry.fault.describe()])
            .collect(),
        ..Table::default()
    };
    let check = check
        .saying(lines.join("\n"))
        .failing_in(places, keys.within_mm() / 2.0);
    (check, (faults.len() > 1).then_some(table))
}

/// What the layers leave open.
pub fn not_verified(records: &[Record]) -> Vec<String> {
    let layers = |test: fn(&&Record) -> bool| {
        let runs = layer_runs(records.iter().filter(test).map(|record| record.number));
        (!runs.is_empty()).then(|| listed(&runs))
    };
    let open = layers(|record| record.is_open).map(|layers| {
        format!("the bodies whose section does not close in {layers}: the mesh is open there")
    });
    let first_thin = records
        .iter()
        .find_map(|record| Some((record.number, record.thin?.1)));
    let thin = layers(|record| record.thin.is_some()).zip(first_thin).map(|(layers, (layer, at))| {
        let longest = records.iter().filter_map(|record| record.thin).map(|thin| thin.0).fold(0.0, f64::max);
        format!(
            "features thinner than a bead in {layers}: up to {} mm of contour a layer, first at ({}, {}) in layer {layer}",
            fixed(longest, 1),
            fixed(at.x, 1),
            fixed(at.y, 1)
        )
    });
    open.into_iter().chain(thin).collect()
}
