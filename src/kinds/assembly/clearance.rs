//! `clearance`: the gap between each two capsules, in each pose.

use super::bodies::Bodies;
use super::labels::Labels;
use super::model::Variant;
use super::poses::PoseIndex;
use super::tally::{Scene, VariantResult};
use super::wording::{amount, table};
use crate::base::text::{counted, fixed};
use crate::findings::Table;
use crate::robot::collision::capsule::ROUNDING;

const MAX_ROWS_A_VARIANT: usize = 5;

/// The least clearance of one pair, and the first pose that has it.
#[derive(Debug, Clone, Copy)]
pub struct Approach {
    pub pair: usize,
    pub pose: usize,
    pub clearance: f64,
}

/// One variant's collision model, with all that findings about it need.
pub struct Proximity<'a> {
    pub variant: &'a Variant,
    pub bodies: &'a Bodies<'a>,
    labels: Option<&'a Labels>,
    /// Of every pair, the nearest first.
    pub approaches: Vec<Approach>,
}

impl<'a> Proximity<'a> {
    pub fn new(variant: &'a Variant, bodies: &'a Bodies<'a>, labels: Option<&'a Labels>) -> Self {
        let unseen = |pair| Approach {
            pair,
            pose: 0,
            clearance: f64::INFINITY,
        };
        let mut approaches: Vec<_> = (0..bodies.pairs.len()).map(unseen).collect();
        for pose in 0..variant.poses.len() {
            for (least, clearance) in approaches.iter_mut().zip(bodies.clearances(pose)) {
                if clearance < least.clearance - ROUNDING {
                    least.pose = pose;
                }
                least.clearance = least.clearance.min(clearance);
            }
        }
        approaches.sort_by(|a, b| a.clearance.total_cmp(&b.clearance));
        Self {
            variant,
            bodies,
            labels,
            approaches,
        }
    }

    pub fn pair_name(&self, pair: usize) -> String {
        self.bodies.names(pair).join(" – ")
    }

    /// A line for each body of the pair that has a label.
    pub fn label_lines(&self, pair: usize) -> String {
        let line = |&body: &usize| {
            let label = self.labels?.of_body(self.bodies, body)?;
            Some(format!("\n`{}`: {label}", self.bodies.list[body].name))
        };
        self.bodies.pairs[pair].iter().filter_map(line).collect()
    }

    pub fn measure(&self, limit: f64) -> Option<VariantResult> {
        let nearest = self.approaches.first()?;
        let is_short = |it: &&Approach| it.clearance < limit - ROUNDING;
        let mut short: Vec<_> = self.approaches.iter().filter(is_short).collect();
        short.sort_by_key(|it| it.pair);
        let pose = &self.variant.poses[nearest.pose].name;
        let pairs = counted(self.approaches.len(), "pair");
        let count = match short.len() {
            0 => format!("the nearest of {pairs}"),
            short => format!("{short} of {pairs} too near"),
        };
        let (gap, labels) = (
            self.gap(nearest.pair, nearest.clearance),
            self.label_lines(nearest.pair),
        );
        Some(VariantResult {
            passed: short.is_empty(),
            value: nearest.clearance,
            unit: "mm",
            at: format!("{} in pose {pose}", self.pair_name(nearest.pair)),
            message: format!("{gap} in pose `{pose}` ({count}){labels}"),
            places: short.iter().map(|it| self.pair_name(it.pair)).collect(),
            scene: Some(Scene::Gap {
                pose: nearest.pose,
                pair: nearest.pair,
            }),
        })
    }

    pub fn gap(&self, pair: usize, clearance: f64) -> String {
        let ([a, b], size) = (self.bodies.names(pair), amount(clearance.abs(), "mm"));
        match clearance < -ROUNDING {
            true => format!("`{a}` and `{b}` overlap by {size}"),
            false => format!("`{a}` and `{b}` are {size} apart"),
        }
    }

    fn row(&self, pair: usize, cells: impl IntoIterator<Item = String>) -> Vec<String> {
        let motors = self.labels.map(|labels| {
            let label = |body| {
                labels
                    .of_body(self.bodies, body)
                    .map_or("–".to_owned(), |it| it.brief())
            };
            self.bodies.pairs[pair].map(label).join(" / ")
        });
        let name = self.variant.place(&self.pair_name(pair));
        [name].into_iter().chain(cells).chain(motors).collect()
    }
}

fn pair_table(
    title: &str,
    proximities: &[Proximity],
    middle: &[&str],
    rows: Vec<Vec<String>>,
) -> Table {
    let has_labels = proximities
        .iter()
        .any(|proximity| proximity.labels.is_some());
    let labels: &[&str] = if has_labels { &["labels"] } else { &[] };
    table(title, &[&["pair"], middle, labels].concat(), rows)
}

pub fn nearest_pairs(proximities: &[Proximity]) -> Table {
    let mut rows = Vec::new();
    for proximity in proximities {
        for it in proximity.approaches.iter().take(MAX_ROWS_A_VARIANT) {
            let pose = proximity.variant.poses[it.pose].name.clone();
            rows.push(proximity.row(it.pair, [fixed(it.clearance, 6), pose]));
        }
    }
    pair_table(
        "Nearest pairs",
        proximities,
        &["clearance (mm)", "pose"],
        rows,
    )
}

/// The pairs that are nearest in either of two poses.
pub fn side_by_side(proximities: &[Proximity], names: [&str; 2]) -> Table {
    let mut rows = Vec::new();
    for proximity in proximities {
        let poses = PoseIndex::new(&proximity.variant.poses);
        let find = |name| poses.find(name).ok();
        let [Some(a), Some(b)] = names.map(find) else {
            continue;
        };
        let [a, b] = [a, b].map(|pose| proximity.bodies.clearances(pose));
        let mut pairs: Vec<usize> = (0..a.len()).collect();
        pairs.sort_by(|&x, &y| a[x].min(b[x]).total_cmp(&a[y].min(b[y])));
        for &pair in pairs.iter().take(MAX_ROWS_A_VARIANT) {
            let cells = [a[pair], b[pair], b[pair] - a[pair]];
            rows.push(proximity.row(pair, cells.map(|it| fixed(it, 6))));
        }
    }
    let title = format!("Clearance in `{}` and in `{}` (mm)", names[0], names[1]);
    pair_table(
        &title,
        proximities,
        &[names[0], names[1], "difference"],
        rows,
    )
}
