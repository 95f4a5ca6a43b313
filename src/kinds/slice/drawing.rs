//! Layers as a figure: every one listed, and the worst drawn in full for as long as the budget lasts.

use nalgebra::{Point2, Point3};

use super::tracing::{Extent, MAX_CROPPED, flat, rounded, trace};
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::figure::{Colouring, Layer, LayerDrawing, Layers, POINT_BUDGET, Polyline};
use crate::mesh::Part;
use crate::toolpath::explain::align::{LayerPair, align};
use crate::toolpath::job::{Job, for_both};
use crate::toolpath::profile::Profile;

/// The part's contours at a height.
pub type Sections<'a> = dyn Fn(f64) -> Vec<Polyline> + 'a;

/// Each contour is closed by its first point.
pub fn sections(part: &Part) -> Box<Sections<'_>> {
    Box::new(|z| {
        let closed = |contour: &Vec<Point2<f64>>| {
            let points = contour.iter().chain(contour.first());
            points.map(|point| rounded(*point)).collect()
        };
        part.section(z).contours.iter().map(closed).collect()
    })
}

/// One job or two, and what is known of each pair of their layers.
pub struct Sketch<'a> {
    pub jobs: [Option<(&'a Job, &'a Profile)>; 2],
    pub layers: Vec<SketchLayer>,
    pub sections: Option<&'a Sections<'a>>,
    /// The one that the page opens with.
    pub colouring: Colouring,
}

pub struct SketchLayer {
    pub pair: LayerPair,
    pub deviation_mm: Option<f64>,
    pub worst_at: Option<Point3<f64>>,
    /// Those that are higher are drawn first.
    pub urgency: f64,
}

impl<'a> Sketch<'a> {
    /// One job, with nothing to hold it against.
    pub fn of(job: &'a Job, profile: &'a Profile, sections: Option<&'a Sections<'a>>) -> Self {
        let planned = |[_, place]: LayerPair| SketchLayer {
            pair: [None, place],
            deviation_mm: None,
            worst_at: None,
            urgency: 0.0,
        };
        let pairs = align([&Profile::default(), profile], 0.0);
        Self {
            jobs: [None, Some((job, profile))],
            layers: pairs.into_iter().map(planned).collect(),
            sections,
            colouring: Colouring::Job,
        }
    }

    pub fn draw(&self, title: &str, limit_mm: Option<f64>) -> Result<Layers> {
        self.draw_within(POINT_BUDGET, title, limit_mm)
    }

    pub fn draw_within(&self, points: usize, title: &str, limit_mm: Option<f64>) -> Result<Layers> {
        let mut layers: Vec<Layer> = self.layers.iter().map(|it| self.outline(it)).collect();
        // No deviation ranks a layer that has no partner.
        if let Some(first) = layers.iter_mut().find(|layer| layer.is_missing) {
            first.urgency = f64::INFINITY;
        }
        let is_cropped = self.choose(&mut layers, points);
        self.trace(&mut layers, is_cropped)?;
        let left_out = layers
            .iter()
            .filter(|layer| layer.drawing.is_none())
            .count();
        let mut notes = Vec::new();
        if is_cropped {
            notes.push("only part of the layer that is drawn is shown".to_owned());
        }
        if left_out > 0 {
            notes.push(format!("{} not drawn", counted(left_out, "layer")));
        }
        let name = |job: Option<(&Job, _)>| job.map_or(String::new(), |job| job.0.name.clone());
        let [before_name, after_name] = self.jobs.map(name);
        Ok(Layers {
            title: title.to_owned(),
            before_name,
            after_name,
            limit: limit_mm,
            colouring: self.colouring,
            layers,
            left_out: (!notes.is_empty()).then(|| notes.join("; ")),
        })
    }

    fn outline(&self, planned: &SketchLayer) -> Layer {
        let run = |side: usize| Some(&self.jobs[side]?.1.runs[planned.pair[side]?]);
        let run = run(1).or_else(|| run(0));
        let number = run.map_or(0, |run| run.number);
        let fault = match (self.jobs, planned.pair) {
            ([Some(_), Some((job, _))], [Some(_), None]) => {
                Some(format!("missing from `{}`", job.name))
            }
            ([Some(_), Some((job, _))], [None, Some(_)]) => Some(format!("only in `{}`", job.name)),
            _ => None,
        };
        Layer {
            number,
            is_missing: fault.is_some() && number > 0,
            fault,
            z: run.map_or(0.0, |run| run.z()),
            deviation: planned.deviation_mm,
            worst_at: planned.worst_at.as_ref().map(flat),
            urgency: planned.urgency,
            drawing: None,
        }
    }

    /// Gives a drawing, as yet with only its section, to each layer that fits. True if not even the
    /// most urgent does, so that it must be cropped.
    fn choose(&self, layers: &mut [Layer], mut budget: usize) -> bool {
        let mut order: Vec<usize> = (0..layers.len()).collect();
        // Among equals, an order that spreads evenly over the height wherever it is cut short.
        order.sort_by_key(|place| place.reverse_bits());
        order.sort_by(|a, b| layers[*a].cmp_urgency(&layers[*b]));
        for (rank, place) in order.into_iter().enumerate() {
            let pair = self.layers[place].pair;
            let points = |side: usize| Some(self.jobs[side]?.1.runs[pair[side]?].points);
            let path_points: usize = (0..2).filter_map(points).sum();
            if path_points > budget && rank > 0 {
                break;
            }
            let section = self.section(layers, place);
            let section_points: usize = section.iter().map(Vec::len).sum();
            let fits = path_points + section_points <= budget;
            if !fits && rank > 0 {
                break;
            }
            let has_room = fits || section_points <= MAX_CROPPED;
            layers[place].drawing = Some(LayerDrawing {
                section: if has_room { section } else { Vec::new() },
                ..LayerDrawing::default()
            });
            if !fits {
                return true;
            }
            budget -= path_points + section_points;
        }
        false
    }

    fn section(&self, layers: &[Layer], place: usize) -> Vec<Polyline> {
        let Some(sections) = self.sections.filter(|_| layers[place].number > 0) else {
            return Vec::new();
        };
        let z = layers[place].z;
        let mut lower = layers[..place].iter().rev();
        let below = lower.find(|layer| layer.number > 0 && layer.z < z);
        sections(z.midpoint(below.map_or(0.0, |layer| layer.z)))
    }

    fn trace(&self, layers: &mut [Layer], is_cropped: bool) -> Result<()> {
        let extent = |planned: &SketchLayer| match is_cropped {
            true => Extent::Cropped(planned.worst_at),
            false => Extent::Whole,
        };
        let wanted = [0, 1].map(|side| {
            let drawn = self.layers.iter().zip(&*layers);
            let drawn = drawn.filter(|(_, layer)| layer.drawing.is_some());
            Vec::from_iter(drawn.filter_map(|(it, _)| Some((it.pair[side]?, extent(it)))))
        });
        let jobs = self.jobs.map(|it| it.map(|(job, _)| job));
        let work = |side: usize| jobs[side].map_or(Ok(Vec::new()), |it| trace(it, &wanted[side]));
        let mut traced = for_both(work)?.map(Vec::into_iter);
        for (layer, planned) in layers.iter_mut().zip(&self.layers) {
            if let Some(drawing) = &mut layer.drawing {
                let next = |side: usize| planned.pair[side].and_then(|_| traced[side].next());
                [drawing.before, drawing.after] = [0, 1].map(next).map(Option::unwrap_or_default);
            }
        }
        Ok(())
    }
}
