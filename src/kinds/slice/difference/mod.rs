//! Compares two jobs and, where they differ, explains how in a bounded amount of text.

mod story;
mod table;
mod wording;

use super::drawing::{Sections, Sketch, SketchLayer};
use super::places::{layer_and_line, layer_name, layer_runs, length, listed, vector};
use crate::base::problem::Result;
use crate::base::text::{counted, first_of, printable};
use crate::findings::figure::Figure;
use crate::findings::{Difference, Draw};
use crate::toolpath::compare::agree;
use crate::toolpath::compare::mismatch::Agreement;
use crate::toolpath::compare::rules::{Mode, ROUNDING, Rules};
use crate::toolpath::explain::changes::worst_first;
use crate::toolpath::explain::divergence::{Divergence, PairedLayers, WorstDeviation};
use crate::toolpath::explain::story::tell;
use crate::toolpath::job::{Job, steps_of};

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
    /// How many stretches differ; under `beads` and `shape`, how many layers and spots.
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
    sections: Option<&Sections>,
) -> Result<Comparison> {
    if let Some(agreement) = agree(steps_of(jobs)?, rules)? {
        return Ok(Comparison::Same(agreement));
    }
    let divergence = Divergence::gather(jobs, rules)?;
    let mut difference = describe(&divergence)?;
    difference
        .tables
        .extend(table::by_layer(&worst_first(&divergence)));
    if draw == Draw::Figures {
        difference.figures.push(figure(&divergence, sections)?);
    }
    let place = divergence.chief.places[1];
    Ok(Comparison::Different(Box::new(Explained {
        difference,
        deviation_mm: divergence.deviation_mm(),
        at: layer_and_line(place.layer, place.line),
        places: layer_runs(divergence.layers.iter().copied()),
        count: divergence.count,
    })))
}

pub fn sameness(mode: Mode, within_mm: f64) -> String {
    let same = format!("the same under `{}`", mode.name());
    match within_mm > ROUNDING {
        true => format!("{same}, to within {} mm", length(within_mm)),
        false => same,
    }
}

/// What a mode never verifies.
pub fn left_out_by(mode: Mode) -> Option<String> {
    let what = match mode {
        Mode::Moves | Mode::Path => return None,
        Mode::Beads => "order, travel and retraction",
        Mode::Shape => "order, travel, retraction, feeds, temperatures and other commands",
    };
    let hint = if mode == Mode::Shape {
        "; `beads` checks feeds and commands"
    } else {
        ""
    };
    Some(format!("{what} (`compare: {}`{hint})", mode.name()))
}

/// What differs, and was not verified, between jobs that are the same.
pub fn passed_over(agreement: &Agreement) -> Option<String> {
    const MAX_NAMES: usize = 20;
    let names = agreement
        .passed_over
        .iter()
        .map(|name| format!("`{}`", printable(name)));
    let names = first_of(names, MAX_NAMES);
    (!names.is_empty()).then(|| format!("commands that differ, which `shape` passes over: {names}"))
}

fn describe(divergence: &Divergence) -> Result<Difference> {
    let names = divergence.jobs.map(|job| format!("`{}`", job.name));
    let names = names.each_ref().map(String::as_str);
    let mut clauses = Vec::from_iter(tell(divergence)?.map(|it| story::words(&it, names)));
    clauses.push(wording::sentence(&divergence.chief, names));
    if let Some(WorstDeviation { layer, deviation }) = divergence.worse_than_chief() {
        let (mm, at) = (length(deviation.mm), vector(&deviation.at.coords));
        clauses.push(format!(
            "up to {mm} mm apart at {at}, {}",
            layer_name(layer)
        ));
    }
    if divergence.count > 1 || divergence.layers.len() > 1 {
        let places = listed(&layer_runs(divergence.layers.iter().copied()));
        clauses.push(format!(
            "{} ({places})",
            counted(divergence.count, "difference")
        ));
    }
    let mut details = wording::excerpt(divergence.jobs, &divergence.chief)?;
    let others = divergence.others.iter();
    details.extend(others.map(|other| format!("also {}", wording::sentence(other, names))));
    Ok(Difference {
        headline: clauses.join("; "),
        details,
        ..Difference::default()
    })
}

fn figure(divergence: &Divergence, sections: Option<&Sections>) -> Result<Figure> {
    let layers = divergence.paired_layers().map(|layers| {
        let PairedLayers {
            pair,
            runs,
            deviations,
        } = layers;
        let worst = deviations.worst();
        let is = |side: usize| {
            runs[side].is_some_and(|run| run.number == divergence.chief.places[side].layer)
        };
        let differs = runs[1].is_none_or(|run| divergence.layers.contains(&run.number));
        SketchLayer {
            pair,
            deviation_mm: deviations
                .is_measured
                .then(|| worst.map_or(0.0, |it| it.mm)),
            worst_at: worst.map(|worst| worst.at),
            urgency: match is(1) || (runs[1].is_none() && is(0)) {
                true => f64::INFINITY,
                false => f64::from(differs) + worst.map_or(0.0, |worst| worst.mm),
            },
        }
    });
    let sketch = Sketch {
        jobs: [0, 1].map(|side| Some((divergence.jobs[side], &*divergence.profiles[side]))),
        layers: layers.collect(),
        sections,
        colouring: Default::default(),
    };
    let title = format!(
        "{} against {}",
        divergence.jobs[1].name, divergence.jobs[0].name
    );
    let limit_mm = divergence.rules.tolerance.position_mm;
    Ok(Figure::Layers(sketch.draw(&title, Some(limit_mm))?))
}
