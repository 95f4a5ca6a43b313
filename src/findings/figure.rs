//! Pictures as plain data, in mm and degrees. Whoever makes one keeps it small.

use std::cmp::Ordering;

use serde::Serialize;

/// The most points that one figure may hold.
pub const POINT_BUDGET: usize = 120_000;

pub type Polyline = Vec<[f64; 2]>;

#[derive(Debug, Clone)]
pub enum Figure {
    Layers(Layers),
    Chart(Chart),
    Bodies(Bodies),
    Space(Space),
}

/// One toolpath or two, whole, in a view that can be turned.
#[derive(Debug, Clone, Serialize)]
pub struct Space {
    pub title: String,
    /// Before, after.
    pub paths: Vec<SpacePath>,
    pub left_out: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct SpacePath {
    pub name: String,
    pub strokes: Vec<Stroke>,
    pub marks: Vec<ToolMark>,
    /// Where the jobs differ most.
    pub focus: Option<ToolMark>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Stroke {
    pub deposits: bool,
    pub points: Vec<[f64; 3]>,
}

/// The tool's tip and, as far as they are known, its axes.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ToolMark {
    pub at: [f64; 3],
    pub z: Option<[f64; 3]>,
    pub x: Option<[f64; 3]>,
}

/// Toolpaths seen from above, a layer at a time.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub title: String,
    /// What `before` and `after` are: `approved` and `new`, `reference` and `output`, two files.
    pub before_name: String,
    pub after_name: String,
    pub limit: Option<f64>,
    /// The one that the page opens with.
    pub colouring: Colouring,
    /// Every layer, drawn or not, from the bottom up.
    pub layers: Vec<Layer>,
    /// What did not fit in the budget.
    pub left_out: Option<String>,
}

/// What the colour of a path shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colouring {
    /// Which job it is from.
    #[default]
    Job,
    Feed,
    /// Extrusion per mm.
    Flow,
}

#[derive(Debug, Clone, Default)]
pub struct Layer {
    /// Zero outside the layers, and for a slab of the mesh that has none.
    pub number: u32,
    pub z: f64,
    /// One job lacks it, or the mesh needs it and the job lacks it.
    pub is_missing: bool,
    /// What is wrong here, in words. It fails then, whatever its deviation.
    pub fault: Option<String>,
    /// The worst in this layer; `None` where nothing was measured.
    pub deviation: Option<f64>,
    pub worst_at: Option<[f64; 2]>,
    /// The page opens at the highest, and leaves the lowest out first.
    pub urgency: f64,
    /// `None` where the layer was left out.
    pub drawing: Option<LayerDrawing>,
}

impl Layer {
    /// The more urgent comes first; of equals, one that is missing, and then one of the part.
    pub fn cmp_urgency(&self, other: &Self) -> Ordering {
        let rank = |layer: &Self| (layer.is_missing, layer.number > 0);
        let by_urgency = other.urgency.total_cmp(&self.urgency);
        by_urgency.then(rank(other).cmp(&rank(self)))
    }
}

#[derive(Debug, Clone, Default)]
pub struct LayerDrawing {
    pub before: Paths,
    pub after: Paths,
    /// The mesh's closed contours at the layer's mid-height.
    pub section: Vec<Polyline>,
    /// Those of them that lack their wall.
    pub bare: Vec<Polyline>,
}

#[derive(Debug, Clone, Default)]
pub struct Paths {
    pub deposit: Vec<Polyline>,
    pub travel: Vec<Polyline>,
    /// One for each straight part of the lines, in their order. Zero where there is none.
    pub deposit_feeds_mm_min: Vec<f64>,
    pub travel_feeds_mm_min: Vec<f64>,
    /// Extrusion per mm, likewise, of `deposit`.
    pub flows: Vec<f64>,
}

/// Values along a path, against their limits.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub unit: String,
    pub series: Vec<Series>,
    /// The least and the most that pass.
    pub limits: [Option<f64>; 2],
    pub left_out: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Series {
    pub name: String,
    /// An infinite value is `f64::MAX`, with its sign.
    pub points: Polyline,
}

/// Models of one robot at one pose, shown from the top and from the side. Z is up.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Bodies {
    pub title: String,
    pub models: Vec<Skeleton>,
    pub measure: Option<Measure>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Skeleton {
    pub name: String,
    pub frames: Vec<Frame>,
    pub capsules: Vec<Capsule>,
    pub solids: Vec<Outline>,
}

/// A body that is no capsule.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Outline {
    pub name: String,
    /// Its closed contours in XY, in XZ and in YZ.
    pub views: [Vec<Polyline>; 3],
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

/// What a check measured, where it did.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Measure {
    pub fails: bool,
    pub points: [[f64; 3]; 2],
    /// Beside the line between `points`.
    pub label: String,
    /// Below the picture.
    pub message: String,
    /// The bodies to pick out: an index into `models`, and a name.
    pub capsules: Vec<(usize, String)>,
    /// Where frames are compared, the X, Y and Z axes at each of `points`.
    pub axes: Option<[[[f64; 3]; 3]; 2]>,
}
