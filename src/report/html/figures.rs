//! Figures as data for the page's scripts, thinned to the room that is left.

use std::cmp::Ordering;

use serde_json::{Value, json};

use crate::base::text::counted;
use crate::findings::figure::{Chart, Figure, Layer, LayerDrawing, Layers, Polyline};
use crate::report::record;

const MAX_LISTED_LAYERS: usize = 5000;
/// Stretches of a series, each drawn by its lowest and its highest point.
const MAX_STRETCHES: usize = 1000;
/// Packed paths are whole numbers of this many steps to the millimetre.
const STEPS_PER_MM: f64 = 1e4;
/// Too little for a figure worth the work of encoding it.
const MIN_BYTES: usize = 2000;

/// The room for figures. The first to ask gets the most.
#[derive(Clone)]
pub struct Gallery {
    pub bytes: usize,
    pub left_out: usize,
}

impl Gallery {
    pub fn new(bytes: usize) -> Self {
        Self { bytes, left_out: 0 }
    }

    pub fn add(&mut self, figure: &Figure) -> String {
        if self.bytes < MIN_BYTES {
            return self.leave_out().to_owned();
        }
        let (class, data) = match figure {
            Figure::Layers(figure) => ("layers", layers(figure, self.bytes / 2)),
            Figure::Chart(figure) => ("chart", tidy(json!(thinned(figure)))),
            Figure::Bodies(figure) => ("bodies", tidy(json!(figure))),
        };
        // With no `<`, nothing in the data can end its element.
        let data = data.to_string().replace('<', r"\u003c");
        let html = format!(
            "<figure class=\"{class}\"><script type=\"application/json\">{data}</script></figure>\n"
        );
        match self.bytes.checked_sub(html.len()) {
            Some(left) => self.bytes = left,
            None => return self.leave_out().to_owned(),
        }
        html
    }

    pub fn leave_out(&mut self) -> &'static str {
        self.left_out += 1;
        "<p class=\"notice\">A picture is left out, to keep the page small.</p>\n"
    }
}

/// The worst layer whatever its size, and then others for as long as `bytes` last.
fn layers(figure: &Layers, bytes: usize) -> Value {
    const BYTES_TO_LIST_A_LAYER: usize = 80;
    let all = &figure.layers;
    let mut ranked: Vec<usize> = (0..all.len()).collect();
    // Among equals, an order that spreads evenly over the height wherever it is cut short.
    ranked.sort_by_key(|place| place.reverse_bits());
    ranked.sort_by(|a, b| worse_first(&all[*a], &all[*b]));
    ranked.sort_by_key(|place| all[*place].drawing.is_none());
    ranked.truncate((bytes / 2 / BYTES_TO_LIST_A_LAYER).clamp(1, MAX_LISTED_LAYERS));

    let mut room = Some(bytes.saturating_sub(ranked.len() * BYTES_TO_LIST_A_LAYER));
    let mut rows = Vec::new();
    for (rank, &place) in ranked.iter().enumerate() {
        let layer = &all[place];
        let drawing = layer.drawing.as_ref().filter(|_| room.is_some());
        let paths = drawing.map(|drawing| line_sets(drawing).map(packed));
        let size = paths.iter().flatten().map(|text| text.len() + 3).sum();
        room = room.and_then(|room| room.checked_sub(size));
        let mut row = tidy(json!([
            layer.number,
            layer.z,
            layer.deviation,
            layer.worst_at,
            null
        ]));
        row[4] = json!(paths.filter(|_| rank == 0 || room.is_some()));
        rows.push((place, row));
    }
    rows.sort_by_key(|(place, _)| *place);

    let offered = all.iter().filter(|layer| layer.drawing.is_some()).count();
    let drawn = rows.iter().filter(|(_, row)| !row[4].is_null()).count();
    let notes = [
        figure.left_out.clone(),
        (drawn < offered).then(|| {
            format!(
                "this page has room to draw only the worst {}",
                counted(drawn, "layer")
            )
        }),
        (rows.len() < all.len())
            .then(|| format!("{} of {} layers are listed", rows.len(), all.len())),
    ];
    let mut data = tidy(json!({
        "title": figure.title,
        "names": [figure.before_name, figure.after_name],
        "limit": figure.limit,
        "start": rows.iter().position(|(place, _)| Some(place) == ranked.first()),
        "left_out": notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
    }));
    data["layers"] = rows.into_iter().map(|(_, row)| row).collect();
    data
}

fn worse_first(a: &Layer, b: &Layer) -> Ordering {
    // Layer 0 is what comes before the part.
    let by_number = (b.number > 0).cmp(&(a.number > 0));
    b.urgency.total_cmp(&a.urgency).then(by_number)
}

/// In the order in which `layers.js` reads them.
pub fn line_sets(drawing: &LayerDrawing) -> [&[Polyline]; 5] {
    let LayerDrawing {
        before,
        after,
        section,
    } = drawing;
    [
        &before.deposit,
        &after.deposit,
        &before.travel,
        &after.travel,
        section,
    ]
}

/// For each line its number of points, then each point less the one before it. A number is written
/// with its sign in the lowest bit, five bits a letter, lowest first; a sixth bit says that more follow.
fn packed(lines: &[Polyline]) -> String {
    const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const FARTHEST_STEPS: f64 = 1e14;
    let mut text = String::new();
    let mut write = |number: i64| {
        let mut rest = (number.unsigned_abs() << 1) | u64::from(number < 0);
        while rest >= 32 {
            text.push(LETTERS[32 + (rest % 32) as usize].into());
            rest /= 32;
        }
        text.push(LETTERS[rest as usize].into());
    };
    let mut last = [0; 2];
    for line in lines {
        write(line.len() as i64);
        for point in line {
            let steps = point.map(|mm| (mm * STEPS_PER_MM).round());
            let steps = steps.map(|it| it.clamp(-FARTHEST_STEPS, FARTHEST_STEPS) as i64);
            (0..2).for_each(|axis| write(steps[axis] - last[axis]));
            last = steps;
        }
    }
    text
}

/// With no peak lost.
fn thinned(chart: &Chart) -> Chart {
    let mut chart = chart.clone();
    for series in &mut chart.series {
        if series.points.len() > 2 * MAX_STRETCHES {
            let stretches = series
                .points
                .chunks(series.points.len().div_ceil(MAX_STRETCHES));
            series.points = stretches.flat_map(extremes).collect();
            let note = "only the lowest and the highest value of each stretch are drawn";
            chart.left_out.get_or_insert_with(|| note.to_owned());
        }
    }
    chart
}

fn extremes(points: &[[f64; 2]]) -> [[f64; 2]; 2] {
    let by_value = |a: &usize, b: &usize| points[*a][1].total_cmp(&points[*b][1]);
    let places = 0..points.len();
    let places = [places.clone().min_by(by_value), places.max_by(by_value)];
    let mut places = places.map(Option::unwrap_or_default);
    places.sort_unstable();
    places.map(|place| points[place])
}

/// With printable text, and numbers of eight digits.
fn tidy(value: Value) -> Value {
    match value {
        Value::String(text) => record::cell(&text).into(),
        Value::Number(number) if number.is_f64() => {
            let rounded = format!("{:.7e}", number.as_f64().unwrap_or_default());
            rounded.parse::<f64>().ok().into()
        }
        Value::Array(items) => items.into_iter().map(tidy).collect(),
        Value::Object(fields) => fields.into_iter().map(|(k, v)| (k, tidy(v))).collect(),
        other => other,
    }
}
