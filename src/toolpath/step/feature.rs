//! What a move is for, in one vocabulary for all slicers.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    /// The file does not say.
    Unknown,
    Travel,
    OuterWall,
    InnerWall,
    /// A wall that the file does not call outer or inner, such as an overhang.
    Wall,
    Skin,
    Infill,
    Bridge,
    GapFill,
    Ironing,
    Support,
    Raft,
    Brim,
    Skirt,
    /// Purge lines, prime towers and ooze shields.
    Purge,
    /// The user's own code.
    Custom,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "",
            Self::Travel => "travel",
            Self::OuterWall => "outer_wall",
            Self::InnerWall => "inner_wall",
            Self::Wall => "wall",
            Self::Skin => "skin",
            Self::Infill => "infill",
            Self::Bridge => "bridge",
            Self::GapFill => "gap_fill",
            Self::Ironing => "ironing",
            Self::Support => "support",
            Self::Raft => "raft",
            Self::Brim => "brim",
            Self::Skirt => "skirt",
            Self::Purge => "purge",
            Self::Custom => "custom",
        }
    }
}
