//! Layers as a figure: every one listed, and the worst drawn in full for as long as the budget lasts.

use nalgebra::Point3;

use super::job::Job;
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::figure::{Layer, LayerDrawing, Layers, POINT_BUDGET, Paths, Polyline};
use crate::toolpath::align::{LayerPair, align};
use crate::toolpath::piece::Piece;
use crate::toolpath::profile::Profile;
use crate::toolpath::rules::Rules;
use crate::toolpath::survey::{MAX_PIECES, Runs};

/// The part's contours at a height.
pub type Sections<'a> = &'a (dyn Fn(f64) -> Vec<Polyline> + Sync);

/// One job or two, and what is known of each pair of their layers.
pub struct Scene<'a> {
    pub jobs: [Option<(&'a Job, &'a Profile)>; 2],
    pub subjects: Vec<Subject>,
    pub sections: Option<Sections<'a>>,
}

pub struct Subject {
    pub pair: LayerPair,
    pub deviation_mm: Option<f64>,
    pub worst_at: Option<Point3<f64>>,
    /// Those that are higher are drawn first.
    pub urgency: f64,
}

impl<'a> Scene<'a> {
    /// One job, with nothing to hold it against.
    pub fn of(job: &'a Job, profile: &'a Profile, sections: Option<Sections<'a>>) -> Self {
        let subject = |[_, place]: LayerPair| Subject {
            pair: [None, place],
            deviation_mm: None,
            worst_at: None,
            urgency: 0.0,
        };
        let pairs = align([&Profile::default(), profile], 0.0);
        Self {
            jobs: [None, Some((job, profile))],
            subjects: pairs.into_iter().map(subject).collect(),
            sections,
        }
    }

    pub fn draw(&self, title: &str, limit_mm: Option<f64>) -> Result<Layers> {
        let mut layers: Vec<Layer> = self.subjects.iter().map(|it| self.outline(it)).collect();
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

    fn outline(&self, subject: &Subject) -> Layer {
        let run = |side: usize| Some(&self.jobs[side]?.1.runs[subject.pair[side]?]);
        let run = run(1).or_else(|| run(0));
        Layer {
            number: run.map_or(0, |run| run.number),
            z: run.map_or(0.0, |run| run.z()),
            deviation: subject.deviation_mm,
            worst_at: subject.worst_at.as_ref().map(flat),
            urgency: subject.urgency,
            drawing: None,
        }
    }

    /// Gives a drawing, as yet with only its section, to each layer that fits. True if not even the
    /// most urgent does, so that it must be cropped.
    fn choose(&self, layers: &mut [Layer]) -> bool {
        let mut order: Vec<usize> = (0..layers.len()).collect();
        // Among equals, an order that spreads evenly over the height wherever it is cut short.
        order.sort_by_key(|place| place.reverse_bits());
        order.sort_by(|a, b| {
            self.subjects[*b]
                .urgency
                .total_cmp(&self.subjects[*a].urgency)
        });
        let mut budget = POINT_BUDGET;
        for (rank, place) in order.into_iter().enumerate() {
            let pair = self.subjects[place].pair;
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
            let has_room = fits || section_points <= POINT_BUDGET / 5;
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
        for (layer, subject) in layers.iter_mut().zip(&self.subjects) {
            if let (Some(drawing), Some(place)) = (&mut layer.drawing, subject.pair[side])
                && let Some(mut run) = runs.get(place)?
            {
                if is_cropped {
                    crop(&mut run.pieces, subject.worst_at);
                }
                *[&mut drawing.before, &mut drawing.after][side] = paths(&run.pieces);
            }
        }
        Ok(())
    }
}

/// Keeps the pieces nearest to `focus`: two points each, in two jobs, with room left for a section.
fn crop(pieces: &mut Vec<Piece>, focus: Option<Point3<f64>>) {
    const KEPT: usize = POINT_BUDGET / 5;
    if let Some(focus) = focus.filter(|_| pieces.len() > KEPT) {
        let distance = |piece: &Piece| piece.segment().distance_to(&focus);
        let mut distances: Vec<f64> = pieces.iter().map(distance).collect();
        let radius = *distances.select_nth_unstable_by(KEPT - 1, f64::total_cmp).1;
        pieces.retain(|piece| distance(piece) <= radius);
    }
    pieces.truncate(KEPT);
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

/// Seen from above, to a tenth of a micrometre.
fn flat(point: &Point3<f64>) -> [f64; 2] {
    [point.x, point.y].map(|mm| (mm * 1e4).round() / 1e4)
}
