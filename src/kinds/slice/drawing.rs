//! Layers as a figure: every one listed, and the worst drawn in full for as long as the budget lasts.

use nalgebra::{Point2, Point3};

use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::figure::{Layer, LayerDrawing, Layers, POINT_BUDGET, Paths, Polyline};
use crate::mesh::Part;
use crate::toolpath::compare::layer::{MAX_PIECES, Runs};
use crate::toolpath::compare::piece::Piece;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::explain::align::{LayerPair, align};
use crate::toolpath::job::Job;
use crate::toolpath::profile::Profile;

/// The part's contours at a height.
pub type Sections<'a> = dyn Fn(f64) -> Vec<Polyline> + 'a;

/// A fifth of the budget: a cropped layer has two points a piece, in two jobs, and a section.
const MAX_CROPPED: usize = POINT_BUDGET / 5;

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
        }
    }

    pub fn draw(&self, title: &str, limit_mm: Option<f64>) -> Result<Layers> {
        let mut layers: Vec<Layer> = self.layers.iter().map(|it| self.outline(it)).collect();
        let is_cropped = self.choose(&mut layers);
        for side in 0..2 {
            self.trace(side, &mut layers, is_cropped)?;
        }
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
            layers,
            left_out: (!notes.is_empty()).then(|| notes.join("; ")),
        })
    }

    fn outline(&self, planned: &SketchLayer) -> Layer {
        let run = |side: usize| Some(&self.jobs[side]?.1.runs[planned.pair[side]?]);
        let run = run(1).or_else(|| run(0));
        Layer {
            number: run.map_or(0, |run| run.number),
            z: run.map_or(0.0, |run| run.z()),
            deviation: planned.deviation_mm,
            worst_at: planned.worst_at.as_ref().map(flat),
            urgency: planned.urgency,
            drawing: None,
        }
    }

    /// Gives a drawing, as yet with only its section, to each layer that fits. True if not even the
    /// most urgent does, so that it must be cropped.
    fn choose(&self, layers: &mut [Layer]) -> bool {
        let mut order: Vec<usize> = (0..layers.len()).collect();
        // Among equals, an order that spreads evenly over the height wherever it is cut short.
        order.sort_by_key(|place| place.reverse_bits());
        order.sort_by(|a, b| self.layers[*b].urgency.total_cmp(&self.layers[*a].urgency));
        let mut budget = POINT_BUDGET;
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

    fn trace(&self, side: usize, layers: &mut [Layer], is_cropped: bool) -> Result<()> {
        let Some((job, _)) = self.jobs[side] else {
            return Ok(());
        };
        // A tolerance this wide gives the coarsest chords.
        let mut runs = Runs::new(job.steps()?, &Rules::default().within(1.0), MAX_PIECES);
        for (layer, planned) in layers.iter_mut().zip(&self.layers) {
            if let (Some(drawing), Some(place)) = (&mut layer.drawing, planned.pair[side])
                && let Some(mut run) = runs.get(place)?
            {
                if is_cropped {
                    crop(&mut run.pieces, planned.worst_at);
                }
                *[&mut drawing.before, &mut drawing.after][side] = paths(&run.pieces);
            }
        }
        Ok(())
    }
}

/// Keeps the pieces nearest to `focus`.
fn crop(pieces: &mut Vec<Piece>, focus: Option<Point3<f64>>) {
    if let Some(focus) = focus.filter(|_| pieces.len() > MAX_CROPPED) {
        let distance = |piece: &Piece| piece.segment().distance_to(&focus);
        let mut distances: Vec<f64> = pieces.iter().map(distance).collect();
        let radius = *distances
            .select_nth_unstable_by(MAX_CROPPED - 1, f64::total_cmp)
            .1;
        pieces.retain(|piece| distance(piece) <= radius);
    }
    pieces.truncate(MAX_CROPPED);
}

fn paths(pieces: &[Piece]) -> Paths {
    let mut paths = Paths::default();
    for piece in pieces {
        let lines = match piece.deposit {
            true => &mut paths.deposit,
            false => &mut paths.travel,
        };
        let (from, to) = (flat(&piece.segment().from), flat(&piece.segment().to));
        match lines.last_mut() {
            _ if from == to => {}
            Some(line) if line.last() == Some(&from) => line.push(to),
            _ => lines.push(vec![from, to]),
        }
    }
    paths
}

/// Seen from above.
fn flat(point: &Point3<f64>) -> [f64; 2] {
    rounded(point.xy())
}

/// To a tenth of a micrometre.
fn rounded(point: Point2<f64>) -> [f64; 2] {
    [point.x, point.y].map(|mm| (mm * 1e4).round() / 1e4)
}
