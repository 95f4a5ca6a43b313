//! `clearance_agreement`: where two models that both carry capsules see different gaps.

use std::collections::BTreeMap;

use super::bodies::Bodies;
use super::model::Variant;
use super::tally::{Scene, VariantResult};
use super::wording::table;
use crate::base::text::fixed;
use crate::findings::Table;
use crate::findings::bodies::amount;
use crate::robot::collision::body::Origin;

/// Smaller differences are not listed, unless the case sets a smaller limit. In mm.
pub const NOTABLE: f64 = 0.05;
const MAX_ROWS_A_VARIANT: usize = 3;

/// The pose in which two models differ most about the gap between two links.
pub struct Disagreement<'a> {
    links: [&'a str; 2],
    models: [&'a str; 2],
    pose: &'a str,
    clearances: [f64; 2],
    pose_index: usize,
    model_indices: [usize; 2],
}

impl Disagreement<'_> {
    fn size(&self) -> f64 {
        (self.clearances[1] - self.clearances[0]).abs()
    }
}

/// By links, since each model may cover a link with capsules of its own. The largest first.
pub fn compare<'a>(variant: &'a Variant, models: &'a [Bodies<'a>]) -> Vec<Disagreement<'a>> {
    let mut equipped = (0..models.len()).filter(|it| !models[*it].pairs.is_empty());
    let (first, mut found) = (equipped.next(), Vec::new());
    for model_indices in equipped.filter_map(|other| Some([first?, other])) {
        let [first, other] = model_indices.map(|it| &models[it]);
        let mut worst: BTreeMap<[&str; 2], Disagreement> = BTreeMap::new();
        for (index, pose) in variant.poses.iter().enumerate() {
            let theirs = by_links(other, index);
            for (links, ours) in by_links(first, index) {
                let Some(&theirs) = theirs.get(&links) else {
                    continue;
                };
                let here = Disagreement {
                    links,
                    models: [&first.model.name, &other.model.name],
                    pose: &pose.name,
                    clearances: [ours, theirs],
                    pose_index: index,
                    model_indices,
                };
                if worst.get(&links).is_none_or(|it| here.size() > it.size()) {
                    worst.insert(links, here);
                }
            }
        }
        found.extend(worst.into_values());
    }
    found.sort_by(|a, b| b.size().total_cmp(&a.size()));
    found
}

fn by_links<'a>(bodies: &Bodies<'a>, pose: usize) -> BTreeMap<[&'a str; 2], f64> {
    let mut least = BTreeMap::new();
    let is_own = |pair: &[usize; 2]| {
        pair.iter()
            .all(|&it| bodies.list[it].origin != Origin::Obstacle)
    };
    for (pair, clearance) in bodies
        .pairs
        .iter()
        .zip(bodies.clearances(pose))
        .filter(|it| is_own(it.0))
    {
        let mut links = pair.map(|body| bodies.model.frames[bodies.list[body].link].name.as_str());
        links.sort_unstable();
        let entry = least.entry(links).or_insert(clearance);
        *entry = clearance.min(*entry);
    }
    least
}

pub fn measure(found: &[Disagreement], limit: f64) -> Option<VariantResult> {
    found.first().map(|it| {
        let ([a, b], [first, other], pose) = (it.links, it.models, it.pose);
        let [ours, theirs] = it.clearances.map(|gap| amount(gap, "mm"));
        VariantResult {
            passed: it.size() <= limit,
            value: it.size(),
            unit: "mm",
            at: format!("{a} – {b} in pose {pose}"),
            message: format!(
                "between `{a}` and `{b}` in pose `{pose}`, `{first}` has {ours} and `{other}` has {theirs}"
            ),
            places: Vec::new(),
            scene: Some(Scene::Disagreement {
                pose: it.pose_index,
                models: it.model_indices,
                links: it.links.map(str::to_owned),
            }),
        }
    })
}

pub fn listing(variants: &[Variant], found: &[Vec<Disagreement>], beyond: f64) -> Table {
    let mut rows = Vec::new();
    for (variant, found) in variants.iter().zip(found) {
        for it in found
            .iter()
            .take(MAX_ROWS_A_VARIANT)
            .filter(|it| it.size() > beyond)
        {
            let gap =
                |side: usize| format!("{} {}", it.models[side], fixed(it.clearances[side], 3));
            let difference = fixed(it.clearances[1] - it.clearances[0], 3);
            let links = variant.place(&it.links.join(" – "));
            rows.push(vec![links, it.pose.to_owned(), gap(0), gap(1), difference]);
        }
    }
    let columns = ["links", "pose", "first", "second", "difference"];
    table(
        "Clearances on which the models disagree (mm)",
        &columns,
        rows,
    )
}
