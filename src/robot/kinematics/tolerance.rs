//! How far two poses are apart, and how far they may be.

use super::pose::{Pose, angle_between};
use super::tree::JointKind;

/// A length for positions and joints that slide, and an angle for orientations and joints that turn.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    pub mm: f64,
    pub rad: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct PoseError {
    pub mm: f64,
    pub rad: f64,
}

/// The two things in which poses can differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Position,
    Orientation,
}

impl Tolerance {
    pub fn of(self, kind: JointKind) -> f64 {
        match kind {
            JointKind::Prismatic => self.mm,
            JointKind::Revolute | JointKind::Fixed => self.rad,
        }
    }

    /// In [`Aspect::shown_unit`].
    pub fn shown(self, aspect: Aspect) -> f64 {
        aspect.shown(self.mm, self.rad)
    }

    /// NaN is not admitted.
    pub fn admits(self, error: PoseError) -> bool {
        error.mm <= self.mm && error.rad <= self.rad
    }
}

impl PoseError {
    pub fn between(a: &Pose, b: &Pose) -> Self {
        Self {
            mm: (b.translation.vector - a.translation.vector).norm(),
            rad: angle_between(&a.rotation, &b.rotation),
        }
    }

    /// In [`Aspect::shown_unit`].
    pub fn shown(self, aspect: Aspect) -> f64 {
        aspect.shown(self.mm, self.rad)
    }
}

impl Aspect {
    pub fn shown_unit(self) -> &'static str {
        match self {
            Self::Position => "mm",
            Self::Orientation => "deg",
        }
    }

    fn shown(self, mm: f64, rad: f64) -> f64 {
        match self {
            Self::Position => mm,
            Self::Orientation => rad.to_degrees(),
        }
    }
}
