//! Pictures as plain data, in mm and degrees. Whoever makes one keeps it small.

use serde::Serialize;

/// The most points that one figure may hold.
pub const POINT_BUDGET: usize = 120_000;

pub type Polyline = Vec<[f64; 2]>;

#[derive(Debug, Clone)]
pub enum Figure {
    Layers(Layers),
    Chart(Chart),
    Bodies(Bodies),
}

/// Toolpaths seen from above, a layer at a time.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub title: String,
    /// What `before` and `after` are: `approved` and `new`, `reference` and `output`, two files.
    pub before_name: String,
    pub after_name: String,
    pub limit: Option<f64>,
    /// Every layer, drawn or not, from the bottom up.
    pub layers: Vec<Layer>,
    /// What did not fit in the budget.
    pub left_out: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub number: u32,
    pub z: f64,
    /// The worst in this layer; `None` where nothing was measured.
    pub deviation: Option<f64>,
    pub worst_at: Option<[f64; 2]>,
    /// The page opens at the highest, and leaves the lowest out first.
    pub urgency: f64,
    /// `None` where the layer was left out.
    pub drawing: Option<LayerDrawing>,
}

#[derive(Debug, Clone, Default)]
pub struct LayerDrawing {
    pub before: Paths,
    pub after: Paths,
    /// The mesh's closed contours at the layer's mid-height.
    pub section: Vec<Polyline>,
}

#[derive(Debug, Clone, Default)]
pub struct Paths {
    pub deposit: Vec<Polyline>,
    pub travel: Vec<Polyline>,
}

/// Values along a path, against their limits.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub unit: String,
    pub series: Vec<Series>,
    /// Levels drawn as dashed lines.
    pub limits: Vec<f64>,
    pub left_out: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Series {
    pub name: String,
    pub points: Polyline,
}

/// Models of one robot at one pose, shown from the top and from the side. Z is up.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Bodies {
    pub title: String,
    pub models: Vec<Skeleton>,
    pub nearest: Option<NearestPair>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Skeleton {
    pub name: String,
    pub frames: Vec<Frame>,
    pub capsules: Vec<Capsule>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Frame {
    pub name: String,
    pub origin: [f64; 3],
    /// Index into the same `frames`.
    pub parent: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Capsule {
    pub name: String,
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub radius: f64,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct NearestPair {
    pub names: [String; 2],
    pub points: [[f64; 3]; 2],
    pub clearance: f64,
}
