//! Which layers of two jobs are drawn first, and in what colours.

use super::sorts::Account;
use crate::base::problem::Result;
use crate::findings::figure::{Colouring, Figure};
use crate::kinds::slice::drawing::{Sections, Sketch, SketchLayer};
use crate::toolpath::explain::differences::Aspect;
use crate::toolpath::explain::divergence::Divergence;
use crate::toolpath::explain::heights::rise_mm;

pub fn draw(
    divergence: &Divergence,
    chief: Option<&Account>,
    sections: Option<&Sections>,
) -> Result<Figure> {
    let planned = |(place, pair): (usize, &_)| {
        let runs = divergence.runs(place);
        let is_chief = chief
            .zip(runs[1])
            .is_some_and(|(chief, run)| chief.places[1].layer == run.number);
        SketchLayer {
            pair: *pair,
            deviation_mm: runs
                .iter()
                .all(Option::is_some)
                .then(|| rise_mm(runs, divergence.rules.reach_mm()).map_or(0.0, f64::abs)),
            worst_at: None,
            urgency: if is_chief { f64::MAX } else { 0.0 },
        }
    };
    let mut layers: Vec<_> = divergence.pairs.iter().enumerate().map(planned).collect();
    let mut has_beads_off = vec![false; layers.len()];
    // A layer's marks start with its beads, which matter more than its travel.
    for (place, mark) in divergence.survey.marks.iter().filter(|it| it.1.counts) {
        let Some(place) = *place else {
            continue;
        };
        let layer = &mut layers[place];
        let is_path =
            matches!(mark.aspect, Aspect::Geometry | Aspect::Travel) && !has_beads_off[place];
        if let Some((mm, deviation)) = mark
            .distance_mm()
            .filter(|_| is_path)
            .zip(layer.deviation_mm.as_mut())
        {
            (*deviation, has_beads_off[place]) = (deviation.hypot(mm), true);
        }
        let is_chief = chief.is_some_and(|chief| chief.aspect == mark.aspect);
        if layer.worst_at.is_none() {
            layer.worst_at = Some(mark.site.at);
        }
        layer.urgency = layer.urgency.max(if is_chief {
            2.0 + mark.size.min(1e9)
        } else {
            1.0
        });
    }
    let sketch = Sketch {
        jobs: [0, 1].map(|side| Some((divergence.jobs[side], &*divergence.profiles[side]))),
        layers,
        sections,
        colouring: match chief.map(|it| it.aspect) {
            Some(Aspect::Feed) => Colouring::Feed,
            Some(Aspect::Flow) => Colouring::Flow,
            _ => Colouring::Job,
        },
    };
    let title = format!(
        "{} against {}",
        divergence.jobs[1].name, divergence.jobs[0].name
    );
    let limit_mm = divergence.rules.tolerance.position_mm;
    Ok(Figure::Layers(sketch.draw(&title, Some(limit_mm))?))
}
