//! The layers over their sections, with how far apart the two are.

use std::collections::HashMap;

use nalgebra::Point3;

use super::verdict::Record;
use crate::base::problem::Result;
use crate::findings::figure::{Figure, Polyline};
use crate::kinds::slice::drawing::Scene;
use crate::kinds::slice::job::Job;
use crate::mesh::Part;
use crate::toolpath::profile::Profile;

/// The part's contours at a height, each closed by its first point.
pub fn sections(part: &Part) -> impl Fn(f64) -> Vec<Polyline> + Sync {
    |z| {
        let rounded = |mm: f64| (mm * 1e4).round() / 1e4;
        let contours = part.section(z).contours;
        let closed = contours
            .iter()
            .map(|contour| contour.iter().chain(contour.first()));
        closed
            .map(|points| {
                points
                    .map(|point| [point.x, point.y].map(rounded))
                    .collect()
            })
            .collect()
    }
}

pub struct Deviations<'a> {
    pub part: &'a Part,
    pub records: Vec<Record>,
    pub within: f64,
}

impl Deviations<'_> {
    pub fn draw(&self, job: &Job, profile: &Profile) -> Result<Figure> {
        // The scene asks halfway up each layer. A raft or a spiral has the cut elsewhere.
        let mut cuts: Vec<[f64; 2]> = self.records.iter().map(|it| [it.z, it.cut_z]).collect();
        cuts.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let sections = sections(self.part);
        let as_judged = |z: f64| {
            let layer = cuts.get(cuts.partition_point(|cut| cut[0] < z));
            layer.map_or(Vec::new(), |cut| sections(cut[1]))
        };
        let records: HashMap<u32, &Record> =
            self.records.iter().map(|it| (it.number, it)).collect();
        let mut scene = Scene::of(job, profile, Some(&as_judged));
        for subject in &mut scene.subjects {
            let number = subject.pair[1].map(|run| profile.runs[run].number);
            let Some(record) = number.and_then(|number| records.get(&number)) else {
                continue;
            };
            let (worst, mm) = (record.measured.worst_of_all(), record.measured.mm());
            subject.deviation_mm = Some(mm);
            subject.worst_at = worst
                .and_then(|it| it.at)
                .map(|at| Point3::new(at.x, at.y, record.z));
            subject.urgency = if mm > self.within { mm } else { 0.0 };
        }
        Ok(Figure::Layers(
            scene.draw("Toolpath and mesh", Some(self.within))?,
        ))
    }
}
