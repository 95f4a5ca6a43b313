//! Compares two jobs and, where they differ, explains how in a bounded amount of text.

mod evidence;
mod story;
mod table;
mod wording;

use self::evidence::{Evidence, distance_mm, is_larger};
use super::drawing::{Scene, Sections, Subject};
use super::job::{Job, steps_of};
use super::places::{layer_and_line, layer_name, layer_runs, length, listed, vector};
use crate::base::problem::Result;
use crate::base::text::counted;
use crate::findings::figure::Figure;
use crate::findings::{Difference, Draw};
use crate::toolpath::rules::Rules;
use crate::toolpath::{Agreement, agree};

pub enum Comparison {
    Same(Agreement),
    Different(Box<Explained>),
}

pub struct Explained {
    pub difference: Difference,
    /// How far the paths are apart at worst. `None` if something else differs, such as a feed.
    pub deviation_mm: Option<f64>,
    /// The layer and line of the chief difference, in the second job.
    pub at: String,
    /// Runs of layers that differ.
    pub places: Vec<String>,
    /// How many stretches differ; under `shape`, how many layers.
    pub count: usize,
}

impl Comparison {
    pub fn difference(self) -> Option<Box<Explained>> {
        match self {
            Self::Same(_) => None,
            Self::Different(explained) => Some(explained),
        }
    }
}

/// `jobs` are in the order before, after.
pub fn compare(
    jobs: [&Job; 2],
    rules: &Rules,
    draw: Draw,
    sections: Option<Sections>,
) -> Result<Comparison> {
    if let Some(agreement) = agree(steps_of(jobs)?, rules)? {
        return Ok(Comparison::Same(agreement));
    }
    let evidence = Evidence::gather(jobs, rules)?;
    let mut difference = describe(&evidence)?;
    difference.tables.extend(table::by_layer(&evidence));
    if draw == Draw::Figures {
        difference.figures.push(figure(&evidence, sections)?);
    }
    let place = evidence.chief.places[1];
    Ok(Comparison::Different(Box::new(Explained {
        difference,
        deviation_mm: evidence.deviation_mm(),
        at: layer_and_line(place.layer, place.line),
        places: layer_runs(evidence.layers.iter().copied()),
        count: evidence.count,
    })))
}

fn describe(evidence: &Evidence) -> Result<Difference> {
    let names = evidence.jobs.map(Job::quoted);
    let names = names.each_ref().map(String::as_str);
    let mut clauses = Vec::from_iter(story::tell(evidence)?);
    clauses.push(wording::sentence(&evidence.chief, names));
    // A stretch that starts with one kind of mismatch may hold a worse one further on.
    let chief_mm = distance_mm(&evidence.chief);
    if let Some((layer, worst)) = evidence.worst_deviation()
        && is_larger(worst.mm, chief_mm)
    {
        let (mm, at) = (length(worst.mm), vector(&worst.at.coords));
        clauses.push(format!(
            "up to {mm} mm apart at {at}, {}",
            layer_name(layer)
        ));
    }
    if evidence.count > 1 || evidence.layers.len() > 1 {
        let places = listed(&layer_runs(evidence.layers.iter().copied()));
        clauses.push(format!(
            "{} ({places})",
            counted(evidence.count, "difference")
        ));
    }
    let mut details = wording::excerpt(evidence.jobs, &evidence.chief)?;
    let others = evidence.others.iter();
    details.extend(others.map(|other| format!("also {}", wording::sentence(other, names))));
    Ok(Difference {
        headline: clauses.join("; "),
        details,
        ..Difference::default()
    })
}

fn figure(evidence: &Evidence, sections: Option<Sections>) -> Result<Figure> {
    let subjects = evidence.surveyed().map(|(pair, runs, measured)| {
        let worst = measured.worst();
        let is = |side: usize| {
            runs[side].is_some_and(|run| run.number == evidence.chief.places[side].layer)
        };
        let differs = runs[1].is_none_or(|run| evidence.layers.contains(&run.number));
        Subject {
            pair,
            deviation_mm: measured.is_measured.then(|| worst.map_or(0.0, |it| it.mm)),
            worst_at: worst.map(|worst| worst.at),
            urgency: match is(1) || (runs[1].is_none() && is(0)) {
                true => f64::INFINITY,
                false => f64::from(differs) + worst.map_or(0.0, |worst| worst.mm),
            },
        }
    });
    let scene = Scene {
        jobs: [0, 1].map(|side| Some((evidence.jobs[side], &evidence.profiles[side]))),
        subjects: subjects.collect(),
        sections,
    };
    let title = format!(
        "{} against {}",
        evidence.jobs[1].name, evidence.jobs[0].name
    );
    let limit_mm = evidence.rules.tolerance.position_mm;
    Ok(Figure::Layers(scene.draw(&title, Some(limit_mm))?))
}
