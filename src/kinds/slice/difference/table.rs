//! What changed in each layer and feature, worst first.

use std::collections::BTreeSet;

use super::evidence::{Evidence, Surveyed};
use crate::base::text::fixed;
use crate::findings::Table;
use crate::toolpath::profile::{Amount, LayerProfile};
use crate::toolpath::rules::{Mode, Rules};
use crate::toolpath::step::Feature;

const MAX_ROWS: usize = 10;

struct Row {
    layer: u32,
    z: f64,
    feature: Feature,
    amounts: [Amount; 2],
    deviation_mm: Option<f64>,
    /// Only one job has the layer.
    is_alone: bool,
}

pub fn by_layer(evidence: &Evidence) -> Option<Table> {
    let differs = |(_, runs, _): &Surveyed| match runs {
        [Some(_), Some(after)] => evidence.layers.contains(&after.number),
        _ => true,
    };
    let layers = evidence.surveyed().filter(differs);
    let mut rows: Vec<Row> = layers.flat_map(|it| rows(it, evidence.rules)).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.gravity()));
    let title = match rows.len() {
        0 => return None,
        1..=MAX_ROWS => "By layer and feature, worst first".to_owned(),
        count => format!("By layer and feature, the worst {MAX_ROWS} of {count}"),
    };
    let columns = [
        "layer",
        "Z",
        "feature",
        "length (mm)",
        "extrusion",
        "deviation (mm)",
    ];
    Some(Table {
        title,
        columns: columns.map(String::from).into(),
        rows: rows.iter().take(MAX_ROWS).map(Row::cells).collect(),
        ..Table::default()
    })
}

fn rows((_, runs, measured): Surveyed, rules: &Rules) -> Vec<Row> {
    let Some(shown) = runs[1].or(runs[0]) else {
        return Vec::new();
    };
    let laid = runs.iter().flatten().flat_map(|run| &run.features);
    let mut features: BTreeSet<Feature> = laid.map(|(feature, _)| *feature).collect();
    let is_alone = runs.iter().any(Option::is_none);
    if rules.mode != Mode::Shape && !is_alone {
        features.insert(Feature::Travel);
    }
    let rows = features.into_iter().map(|feature| Row {
        layer: shown.number,
        z: shown.z(),
        feature,
        amounts: runs.map(|run| run.map_or(Amount::default(), |run| amount(run, feature))),
        deviation_mm: measured.deviations.get(&feature).map(|worst| worst.mm),
        is_alone,
    });
    rows.filter(|row| row.has_changed(rules)).collect()
}

fn amount(run: &LayerProfile, feature: Feature) -> Amount {
    let laid = run.features.iter().find(|(own, _)| *own == feature);
    let mut amount = laid.map_or(Amount::default(), |(_, amount)| *amount);
    if feature == Feature::Travel {
        amount.length_mm += run.travel_mm;
    }
    amount
}

impl Row {
    fn has_changed(&self, rules: &Rules) -> bool {
        let [before, after] = self.amounts;
        let extruded = (before.extrusion - after.extrusion).abs();
        self.deviation_mm.is_some()
            || (before.length_mm - after.length_mm).abs() > 4.0 * rules.reach_mm()
            || (!rules.ignore.extrusion && extruded > 1e-3 + 1e-4 * before.extrusion.abs())
    }

    /// In micrometres, so that equals stay in the order of their layers.
    fn gravity(&self) -> (bool, bool, [u64; 3]) {
        let [before, after] = self.amounts;
        let sizes = [
            self.deviation_mm.unwrap_or(0.0),
            after.length_mm - before.length_mm,
            after.extrusion - before.extrusion,
        ];
        let sizes = sizes.map(|mm| (mm.abs() * 1000.0).round() as u64);
        (self.is_alone, self.feature != Feature::Travel, sizes)
    }

    fn cells(&self) -> Vec<String> {
        let change = |values: [f64; 2]| match values.map(|value| fixed(value, 3)) {
            [before, after] if before == after => after,
            [before, after] => format!("{before} → {after}"),
        };
        vec![
            self.layer.to_string(),
            fixed(self.z, 3),
            match self.feature {
                Feature::Unknown => "beads".to_owned(),
                feature => feature.name().to_owned(),
            },
            change(self.amounts.map(|amount| amount.length_mm)),
            change(self.amounts.map(|amount| amount.extrusion)),
            self.deviation_mm.map_or("-".to_owned(), |mm| fixed(mm, 4)),
        ]
    }
}
