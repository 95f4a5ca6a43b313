//! One way in which two toolpaths differ. Pairs are in the order of the jobs: before, after.

use super::piece::Piece;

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
    /// Two kinds of step, in words.
    Steps([&'static str; 2]),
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
