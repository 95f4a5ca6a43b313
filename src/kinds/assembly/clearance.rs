//! `clearance`: the gap between each two bodies, in each pose.

use super::bodies::Bodies;
use super::labels::Labels;
use super::model::Variant;
use super::poses::PoseIndex;
use super::tally::{Scene, VariantResult};
use super::wording::table;
use crate::base::text::{counted, fixed};
use crate::findings::Table;
use crate::findings::bodies::gap_between;
use crate::robot::collision::capsule::ROUNDING;
use crate::robot::kinematics::Pose;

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
    /// Of every pair, the nearest first. One that is neither too near nor among the nearest few may
    /// be at infinity.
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
        let limit = bodies
            .case
            .checks
            .clearance_mm()
            .unwrap_or(f64::NEG_INFINITY);
        // The least clearances so far, of different pairs, the nearest first.
        let mut nearest: Vec<(f64, usize)> = Vec::new();
        for pose in 0..variant.poses.len() {
            for (least, pair) in approaches.iter_mut().zip(&bodies.measured) {
                let listed = nearest
                    .get(MAX_ROWS_A_VARIANT - 1)
                    .map_or(f64::INFINITY, |it| it.0);
                let below = least.clearance.min(listed.max(pair.least_allowed(limit)));
                let Some(gap) = pair.gap_below(bodies.model.link_poses(pose), below) else {
                    continue;
                };
                if gap.mm < least.clearance - ROUNDING {
                    least.pose = pose;
                }
                least.clearance = gap.mm;
                nearest.retain(|it| it.1 != least.pair);
                nearest.insert(
                    nearest.partition_point(|it| it.0 <= gap.mm),
                    (gap.mm, least.pair),
                );
                nearest.truncate(MAX_ROWS_A_VARIANT);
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
        let is_short = |it: &&Approach| self.is_short(it, limit);
        let mut short: Vec<_> = self.approaches.iter().filter(is_short).collect();
        short.sort_by_key(|it| it.pair);
        let pose = &self.variant.poses[nearest.pose].name;
        let pairs = counted(self.approaches.len(), "pair");
        let count = match short.len() {
            0 => format!("the nearest of {pairs}"),
            short => format!("{short} of {pairs} too near"),
        };
        let (gap, labels) = (
            self.gap(
                nearest.pair,
                self.bodies.model.link_poses(nearest.pose),
                nearest.clearance,
            ),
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

    pub fn is_short(&self, approach: &Approach, limit: f64) -> bool {
        approach.clearance < self.bodies.measured[approach.pair].least_allowed(limit)
    }

    /// In words. The pair has this `clearance` where the links are at `link_poses`.
    pub fn gap(&self, pair: usize, link_poses: &[Pose], clearance: f64) -> String {
        let measured = &self.bodies.measured[pair];
        gap_between(
            self.bodies.names(pair),
            measured,
            &measured.gap(link_poses),
            clearance,
        )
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
