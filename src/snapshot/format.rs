//! The formats of a snapshot. A number says how the file is spelled, and also how its writer read
//! outputs: one release may count other layers, or measure another gap, than the one before.

use std::fmt;

/// What a format pins otherwise than the one before it.
///
/// Any change to a summary, a detected value, a known failure or the files that are pinned needs a
/// new entry in [`REVISIONS`]; `tests/stored/README.md` has the steps. The names matter where a
/// reading rests on something that no snapshot keeps, as under `golden: false`. There a difference
/// is put down to the upgrade only if it is named here.
pub struct Revision {
    /// Keys under `detected` that are new, gone, or may have another value.
    pub detected: &'static [&'static str],
    /// Checks that may fail by another amount, elsewhere, or no longer.
    pub checks: &'static [&'static str],
}

const REVISIONS: &[Revision] = &[
    // 2: forward kinematics takes the system's sine and cosine, which moves the last digits of poses.
    Revision {
        detected: &[],
        checks: &[],
    },
    // 3: what is unknown is no longer taken as zero or as harmless.
    Revision {
        detected: &["extrusion mode", "taken as zero", "units", "waived"],
        checks: &[
            "clearance",
            "clearance_agreement",
            "coverage",
            "follows_mesh",
            "frame_orientation",
            "frame_position",
            "joint_limits",
            "labels",
            "layer_count",
            "reference",
            "repeatable",
            "rules",
            "swept_clearance",
            "tool_axis",
        ],
    },
    // 4: two jobs are as far apart as their beads are, and differ only in the layers that do.
    Revision {
        detected: &[],
        checks: &["reference"],
    },
    // 5: a wall is judged by the edge of its material, and rafts and spirals have their own heights.
    Revision {
        detected: &[],
        checks: &["follows_mesh", "layer_height"],
    },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format(usize);

impl Format {
    pub const FIRST: Self = Self(1);
    pub const THIRD: Self = Self(3);
    pub const CURRENT: Self = Self(REVISIONS.len() + 1);

    /// It may be later than [`Self::CURRENT`].
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number| *number > 0).map(Self)
    }

    pub fn number(self) -> usize {
        self.0
    }

    /// Empty for the current format.
    pub fn later_revisions(self) -> &'static [Revision] {
        REVISIONS.get(self.0 - 1..).unwrap_or_default()
    }
}

impl Default for Format {
    fn default() -> Self {
        Self::CURRENT
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
