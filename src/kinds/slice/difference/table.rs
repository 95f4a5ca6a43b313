//! What changed in each layer and feature, worst first.

use crate::base::text::fixed;
use crate::findings::Table;
use crate::toolpath::explain::changes::FeatureChange;
use crate::toolpath::step::Feature;

const MAX_ROWS: usize = 10;

pub fn by_layer(rows: &[FeatureChange]) -> Option<Table> {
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
        rows: rows.iter().take(MAX_ROWS).map(cells).collect(),
        ..Table::default()
    })
}

fn cells(row: &FeatureChange) -> Vec<String> {
    let change = |values: [f64; 2]| match values.map(|value| fixed(value, 3)) {
        [before, after] if before == after => after,
        [before, after] => format!("{before} → {after}"),
    };
    vec![
        row.layer.to_string(),
        fixed(row.z, 3),
        match row.feature {
            Feature::Unknown => "beads".to_owned(),
            feature => feature.name().to_owned(),
        },
        change(row.amounts.map(|amount| amount.length_mm)),
        change(row.amounts.map(|amount| amount.extrusion)),
        row.deviation_mm.map_or("-".to_owned(), |mm| fixed(mm, 4)),
    ]
}
