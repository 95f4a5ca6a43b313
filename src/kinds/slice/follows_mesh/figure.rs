//! The layers over their sections, with how far apart the two are, and the sections that have no layer.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use nalgebra::Point3;

use super::fault::{Fault, Kind, keep_worst};
use super::verdict::Record;
use crate::base::problem::Result;
use crate::findings::figure::{Figure, Layer, LayerDrawing, POINT_BUDGET};
use crate::kinds::slice::drawing::{Sketch, sections};
use crate::mesh::Part;
use crate::toolpath::index::PlanarIndex;
use crate::toolpath::job::Job;
use crate::toolpath::planar::Segment;
use crate::toolpath::profile::Profile;

/// For the sections of the slabs that no layer fills.
const SLAB_POINTS: usize = POINT_BUDGET / 5;

pub struct Deviations<'a> {
    pub part: &'a Part,
    pub records: Vec<Record>,
    /// The faults of the stack, each with the layer that it is at or below.
    pub of_heights: Vec<(Option<u32>, Fault)>,
    /// How far a raft lifts the part.
    pub lift: f64,
    pub within: f64,
}

impl Deviations<'_> {
    pub fn draw(&self, job: &Job, profile: &Profile) -> Result<Figure> {
        // The sketch asks halfway up each layer. A raft or a spiral has the cut elsewhere.
        let mut cuts: Vec<[f64; 2]> = self.records.iter().map(|it| [it.z, it.cut_z]).collect();
        cuts.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let sections = sections(self.part);
        let as_judged = |z: f64| {
            let layer = cuts.get(cuts.partition_point(|cut| cut[0] < z));
            layer.map_or(Vec::new(), |cut| sections(cut[1]))
        };
        let judged: HashMap<u32, (&Record, Option<Fault>)> = (self.records.iter())
            .map(|record| (record.number, (record, self.fault_of(record))))
            .collect();
        let faults = judged
            .iter()
            .filter_map(|(number, it)| Some((it.1?, *number)));
        let worst =
            faults.max_by_key(|(fault, number)| (fault.rank(self.within), Reverse(*number)));

        let mut sketch = Sketch::of(job, profile, Some(&as_judged));
        for layer in &mut sketch.layers {
            let number = layer.pair[1].map(|run| profile.runs[run].number);
            let Some((record, fault)) = number.and_then(|number| judged.get(&number)) else {
                continue;
            };
            layer.deviation_mm = Some(fault.map_or(0.0, |it| it.mm));
            let at = fault.and_then(|it| it.at);
            layer.worst_at = at.map(|at| Point3::new(at.x, at.y, record.z));
            // The others that hold stay equal, so that those drawn are spread over the height.
            layer.urgency = match fault.filter(|it| it.exceeds(self.within)) {
                _ if worst.map(|it| it.1) == number => f64::MAX,
                Some(fault) => 1.0 + fault.mm,
                None => 0.0,
            };
        }
        let (slabs, slab_points) = self.slabs(worst.map(|it| it.0));
        let budget = POINT_BUDGET - slab_points;
        let mut figure = sketch.draw_within(budget, "Toolpath and mesh", Some(self.within))?;
        for layer in &mut figure.layers {
            if let Some((record, fault)) = judged.get(&layer.number) {
                let fault = fault.filter(|it| it.exceeds(self.within));
                layer.fault = fault.map(|it| it.describe());
                layer
                    .drawing
                    .iter_mut()
                    .for_each(|it| mark_bare(it, record));
            }
        }
        for slab in slabs {
            let is_below = |layer: &Layer| layer.number > 0 && layer.z < slab.z;
            let below = figure
                .layers
                .iter()
                .rposition(|it| is_below(it) || it.is_missing && it.z < slab.z);
            let first = figure
                .layers
                .iter()
                .position(|it| it.number > 0 || it.is_missing);
            let place = below.map(|it| it + 1).or(first).unwrap_or(0);
            figure.layers.insert(place, slab);
        }
        Ok(Figure::Layers(figure))
    }

    fn fault_of(&self, record: &Record) -> Option<Fault> {
        let mut worst = record.measured.worst_of_all();
        for (layer, fault) in &self.of_heights {
            if *layer == Some(record.number) && !matches!(fault.kind, Kind::Unfilled { .. }) {
                keep_worst(&mut worst, *fault);
            }
        }
        worst
    }

    /// A layer for each slab that has none, and the points that their drawings take.
    fn slabs(&self, worst_layer: Option<Fault>) -> (Vec<Layer>, usize) {
        let mut faults = Vec::from_iter(self.of_heights.iter().map(|it| it.1));
        faults.sort_by_key(|fault| Reverse(fault.rank(self.within)));
        let (mut slabs, mut used, sections) = (Vec::new(), 0, sections(self.part));
        for fault in faults {
            let Kind::Unfilled { from, to } = fault.kind else {
                continue;
            };
            // The part may end, or have a gap, within the slab.
            let cuts = [0.5, 0.25, 0.75, 0.05, 0.95].map(|share| from + share * (to - from));
            let cuts = cuts.into_iter().take_while(|_| used < SLAB_POINTS);
            let bare = cuts.map(&sections).find(|it| !it.is_empty());
            let points: usize = bare.iter().flatten().map(Vec::len).sum();
            let bare = bare.filter(|_| used + points <= SLAB_POINTS);
            used = SLAB_POINTS.min(used + points);
            let is_worst =
                worst_layer.is_none_or(|it| it.rank(self.within) < fault.rank(self.within));
            slabs.push(Layer {
                z: to + self.lift,
                is_missing: true,
                fault: Some(fault.describe()),
                deviation: Some(fault.mm),
                urgency: match is_worst && slabs.is_empty() {
                    true => f64::INFINITY,
                    false => 1.0 + fault.mm,
                },
                drawing: bare.map(|bare| LayerDrawing {
                    bare,
                    ..LayerDrawing::default()
                }),
                ..Layer::default()
            });
        }
        (slabs, used)
    }
}

fn mark_bare(drawing: &mut LayerDrawing, record: &Record) {
    let contours = drawing.section.iter().enumerate();
    let sides = contours.flat_map(|(index, it)| {
        it.windows(2)
            .map(move |it| (Segment::new(it[0].into(), it[1].into()), index))
    });
    let sides = PlanarIndex::new(sides.collect());
    let nearest = |fault: &Fault| Some(sides.nearest_item(&fault.at?)?.1);
    let bare = BTreeSet::from_iter(record.measured.bare.iter().filter_map(nearest));
    drawing.bare = bare
        .into_iter()
        .map(|it| drawing.section[it].clone())
        .collect();
}
