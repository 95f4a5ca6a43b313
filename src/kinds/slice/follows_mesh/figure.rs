//! The layers over their sections, with how far apart the two are.

use std::collections::HashMap;

use nalgebra::Point3;

use super::verdict::Record;
use crate::base::problem::Result;
use crate::findings::figure::Figure;
use crate::kinds::slice::drawing::{Sketch, sections};
use crate::mesh::Part;
use crate::toolpath::job::Job;
use crate::toolpath::profile::Profile;

pub struct Deviations<'a> {
    pub part: &'a Part,
    pub records: Vec<Record>,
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
        let records: HashMap<u32, &Record> =
            self.records.iter().map(|it| (it.number, it)).collect();
        let mut sketch = Sketch::of(job, profile, Some(&as_judged));
        for layer in &mut sketch.layers {
            let number = layer.pair[1].map(|run| profile.runs[run].number);
            let Some(record) = number.and_then(|number| records.get(&number)) else {
                continue;
            };
            let (worst, mm) = (record.measured.worst_of_all(), record.measured.mm());
            layer.deviation_mm = Some(mm);
            layer.worst_at = worst
                .and_then(|it| it.at)
                .map(|at| Point3::new(at.x, at.y, record.z));
            layer.urgency = if mm > self.within { mm } else { 0.0 };
        }
        Ok(Figure::Layers(
            sketch.draw("Toolpath and mesh", Some(self.within))?,
        ))
    }
}
