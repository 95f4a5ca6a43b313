//! How closely two toolpaths agree, or one way in which they differ.
//! Pairs are in the order of the jobs: before, after.

use super::piece::{Kind, Piece};

/// Two jobs are the same.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Agreement {
    /// The widest gap between two points that were matched.
    pub within_mm: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    pub cause: Cause,
    /// Where it starts in each job.
    pub places: [Place; 2],
    /// The last line of each job before they agree again.
    pub last_lines: [u64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub line: u64,
    pub layer: u32,
}

impl Place {
    pub fn of(piece: &Piece) -> Self {
        Self {
            line: piece.line,
            layer: piece.layer,
        }
    }
}

/// A `side` is 0 for the job before and 1 for the job after.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Position {
        mm: f64,
    },
    /// Under `moves`: how far two moves are apart, though the curves may be the same.
    Moves {
        mm: f64,
    },
    /// The same ground is covered in another order, in which the tools get this far apart.
    Route {
        mm: f64,
    },
    Rotary {
        deg: f64,
    },
    Steps([StepKind; 2]),
    Commands([Option<String>; 2]),
    Feed {
        mm_min: [f64; 2],
    },
    /// Only this side deposits.
    Deposit {
        side: usize,
    },
    /// Over the same stretch.
    Extrusion {
        e: [f64; 2],
    },
    Tool([u16; 2]),
    /// A bead that is this far from every bead of the other side.
    Stray {
        side: usize,
        mm: f64,
    },
    /// A bead that lies where the other side has one, which is already accounted for.
    Surplus {
        side: usize,
        length_mm: f64,
    },
    /// Layers that deposit, which the other side lacks.
    Layers {
        side: usize,
        count: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Rapid,
    Linear,
    Arc,
    Home,
    Command,
    End,
}

impl StepKind {
    pub fn of(piece: &Piece) -> Self {
        match piece.kind {
            Kind::Rapid => Self::Rapid,
            Kind::Linear => Self::Linear,
            Kind::Arc(_) => Self::Arc,
            Kind::Home => Self::Home,
            Kind::Command(_) => Self::Command,
            Kind::End => Self::End,
        }
    }
}
