//! What slicers say in comments: where layers start, and what a move is for.

use crate::toolpath::step::Feature;

/// The comment that starts each layer of a file. A file has one form of it.
#[derive(Debug, Clone, PartialEq)]
pub enum LayerMark {
    /// `LAYER:3` (Cura, ideaMaker), `layer 3, Z = 0.6` (Simplify3D), `Layer 3 of 5`: what comes
    /// before the number, less spaces.
    Numbered(Vec<u8>),
    Slicers(&'static str),
    /// How it begins, by the case's word.
    Given(String),
}

impl LayerMark {
    pub fn of(comment: &[u8]) -> Option<Self> {
        const SLICERS: [&str; 4] = [
            "LAYER_CHANGE",
            "CHANGE_LAYER",
            "BEGINNING LAYER",
            "BEGIN_LAYER_OBJECT",
        ];
        for mark in SLICERS {
            if let Some(rest) = comment.strip_prefix(mark.as_bytes()) {
                return is_only_a_place(rest).then_some(Self::Slicers(mark));
            }
        }
        let signs = after(comment, "layer")?.iter();
        let signs = signs.take_while(|byte| b" :#-".contains(byte)).count();
        let (lead, rest) = comment.split_at("layer".len() + signs);
        let lead = lead.iter().copied().filter(|byte| !b" -".contains(byte));
        (rest.first()?.is_ascii_digit() && is_only_a_place(rest))
            .then(|| Self::Numbered(lead.collect()))
    }

    /// A slicer's own mark wins over numbers that the user's layer code adds.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Numbered(lead) => u8::from(lead == b"LAYER:"),
            _ => 2,
        }
    }

    pub fn matches(&self, comment: &[u8]) -> bool {
        match self {
            Self::Given(start) => comment.starts_with(start.as_bytes()),
            _ => Self::of(comment).as_ref() == Some(self),
        }
    }
}

fn after<'a>(comment: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = comment.split_at_checked(prefix.len())?;
    start
        .eq_ignore_ascii_case(prefix.as_bytes())
        .then_some(rest)
}

/// Whether the rest of a mark gives a number or a height, and is no prose.
fn is_only_a_place(rest: &[u8]) -> bool {
    const WORDS: [&str; 10] = [
        "",
        "of",
        "at",
        "z",
        "h",
        "mm",
        "in",
        "height",
        "thickness",
        "total",
    ];
    let mut words = rest.split(|byte| !byte.is_ascii_alphabetic());
    words.all(|word| {
        WORDS
            .iter()
            .any(|it| it.as_bytes().eq_ignore_ascii_case(word))
    })
}

/// Whether what follows is end code, should no further layer come.
pub fn may_start_end_code(comment: &[u8]) -> bool {
    const SIGNS: [&str; 7] = [
        "TIME_ELAPSED:",
        "*** G-code Postfix",
        "layer end",
        "MACHINE_END_GCODE_START",
        "End of print",
        "end gcode",
        "end g-code",
    ];
    SIGNS.iter().any(|sign| after(comment, sign).is_some())
}

/// The feature that a comment on a line of its own announces.
pub fn announced_feature(comment: &[u8]) -> Option<Feature> {
    const SIMPLIFY3D_3: [&str; 8] = [
        "outer perimeter",
        "inner perimeter",
        "solid layer",
        "infill",
        "gap fill",
        "support",
        "skirt",
        "bridge",
    ];
    let labelled = ["TYPE:", "FEATURE:", "feature "]
        .iter()
        .find_map(|label| comment.strip_prefix(label.as_bytes()));
    let bare = || {
        SIMPLIFY3D_3
            .iter()
            .any(|name| name.as_bytes() == comment)
            .then_some(comment)
    };
    if let Some(feature) = kisslicer_path(comment) {
        return Some(feature);
    }
    match labelled.or_else(bare) {
        Some(name) => Some(feature_named(&String::from_utf8_lossy(name).to_lowercase())),
        // `PERIMETER - Layer 3`
        None => region(comment).filter(|_| comment.contains(&b'-')),
    }
}

/// `'Loop Path', 0.4 [feed mm/s], …`. Without the comma it is a prime within a path.
fn kisslicer_path(comment: &[u8]) -> Option<Feature> {
    let rest = comment.strip_prefix(b"'")?;
    let name = &rest[..memchr::memmem::find(rest, b"',")?];
    Some(match name.strip_suffix(b" Path").unwrap_or(name) {
        b"Perimeter" => Feature::OuterWall,
        b"Loop" => Feature::InnerWall,
        b"Crown" => Feature::GapFill,
        b"Pillar" => Feature::Raft,
        name => feature_named(&String::from_utf8_lossy(name).to_lowercase()),
    })
}

fn feature_named(name: &str) -> Feature {
    /// The first row with a word in the name wins.
    const VOCABULARY: &[(&[&str], Feature)] = &[
        (&["custom"], Feature::Custom),
        (&["support"], Feature::Support),
        (
            &[
                "tower", "pillar", "shield", "purge", "prime", "flush", "wipe",
            ],
            Feature::Purge,
        ),
        (&["iron"], Feature::Ironing),
        (&["bridge"], Feature::Bridge),
        (&["gap", "thin wall", "single extrusion"], Feature::GapFill),
        (&["skirt"], Feature::Skirt),
        (&["brim"], Feature::Brim),
        (&["raft"], Feature::Raft),
        (&["overhang"], Feature::Wall),
        (&["solid", "surface", "skin", "floating"], Feature::Skin),
        (&["fill"], Feature::Infill),
        (&["outer", "external"], Feature::OuterWall),
        (&["inner", "perimeter"], Feature::InnerWall),
        (&["wall"], Feature::Wall),
    ];
    let row = VOCABULARY
        .iter()
        .find(|(words, _)| words.iter().any(|word| name.contains(word)));
    row.map_or(Feature::Unknown, |(_, feature)| *feature)
}

/// ORNL Slicer's regions.
fn region(comment: &[u8]) -> Option<Feature> {
    let word = comment.split(|byte| *byte == b' ').next()?;
    Some(match word {
        b"PERIMETER" => Feature::OuterWall,
        b"INSET" => Feature::InnerWall,
        b"SKIN" | b"TOP_SKIN" | b"BOTTOM_SKIN" => Feature::Skin,
        b"INFILL" => Feature::Infill,
        b"SKELETON" => Feature::GapFill,
        b"SUPPORT" | b"SUPPORT_ROOF" | b"ANCHOR" => Feature::Support,
        b"RAFT" => Feature::Raft,
        b"BRIM" => Feature::Brim,
        b"SKIRT" => Feature::Skirt,
        _ => return None,
    })
}

/// What the comment at the end of a move's line says of it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Remark {
    #[default]
    None,
    /// One of ORNL Slicer's regions, or `Travel`.
    Region(Feature),
    /// From a verbose Slic3r.
    Feature(Feature),
    Other,
}

impl Remark {
    pub fn of(comment: &[u8]) -> Self {
        let has = |text: &str| comment.windows(text.len()).any(|it| it == text.as_bytes());
        match (region(comment), comment) {
            (Some(_), _) if has("TIP WIPE") || has("SPIRAL LIFT") => Self::Region(Feature::Travel),
            (Some(feature), _) => Self::Region(feature),
            (_, b"") => Self::None,
            (_, b"perimeter") => Self::Feature(Feature::Wall),
            (_, b"external perimeter") => Self::Feature(Feature::OuterWall),
            (_, b"infill") => Self::Feature(Feature::Infill),
            (_, b"skirt") => Self::Feature(Feature::Skirt),
            (_, b"brim") => Self::Feature(Feature::Brim),
            _ if comment.starts_with(b"support material") => Self::Feature(Feature::Support),
            _ if after(comment, "travel").is_some() => Self::Region(Feature::Travel),
            _ => Self::Other,
        }
    }
}
