//! What slicers say in comments: where layers start, and what a move is for.

use crate::toolpath::step::Feature;

/// The comment that starts each layer of a file.
#[derive(Debug, Clone, PartialEq)]
pub enum LayerMark {
    /// `LAYER:3` (Cura, ideaMaker), `layer 3, Z = 0.6` (Simplify3D), `Layer 3 of 5`.
    Numbered,
    Prefix(String),
}

impl LayerMark {
    pub fn of(comment: &[u8]) -> Option<Self> {
        const PREFIXES: [&str; 4] = [
            "LAYER_CHANGE",
            "CHANGE_LAYER",
            "BEGINNING LAYER",
            "BEGIN_LAYER_OBJECT",
        ];
        match PREFIXES
            .iter()
            .find(|prefix| comment.starts_with(prefix.as_bytes()))
        {
            Some(prefix) => Some(Self::Prefix((*prefix).to_owned())),
            None => is_numbered_layer(comment).then_some(Self::Numbered),
        }
    }

    pub fn matches(&self, comment: &[u8]) -> bool {
        match self {
            Self::Numbered => is_numbered_layer(comment),
            Self::Prefix(prefix) => comment.starts_with(prefix.as_bytes()),
        }
    }
}

fn after<'a>(comment: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = comment.split_at_checked(prefix.len())?;
    start
        .eq_ignore_ascii_case(prefix.as_bytes())
        .then_some(rest)
}

fn is_numbered_layer(comment: &[u8]) -> bool {
    let Some(rest) = after(comment, "layer") else {
        return false;
    };
    let rest = &rest[rest
        .iter()
        .take_while(|byte| b" :#-".contains(byte))
        .count()..];
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let rest = rest[digits..].trim_ascii();
    let goes_on = [",", "/", "(", ":", "-", "@", "of ", "at ", "z"];
    digits > 0 && (rest.is_empty() || goes_on.iter().any(|start| after(rest, start).is_some()))
}

/// Whether what follows is end code, should no further layer come.
pub fn may_start_end_code(comment: &[u8]) -> bool {
    const SIGNS: [&str; 6] = [
        "TIME_ELAPSED:",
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
    match labelled.or_else(bare) {
        Some(name) => Some(feature_named(&String::from_utf8_lossy(name).to_lowercase())),
        // `PERIMETER - Layer 3`
        None => region(comment).filter(|_| comment.contains(&b'-')),
    }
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
        (&["overhang", "floating"], Feature::Wall),
        (&["solid", "surface", "skin"], Feature::Skin),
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
        let has = |text: &str| memchr::memmem::find(comment, text.as_bytes()).is_some();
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
