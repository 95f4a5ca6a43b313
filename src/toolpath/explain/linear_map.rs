//! The ways in which a whole part gets mirrored, turned or scaled by mistake.

use nalgebra::Matrix3;

use crate::base::units::{MM_PER_INCH, MM_PER_METRE};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LinearMap {
    Mirror(Mirror),
    /// About Z: 1, 2 or -1.
    Turn {
        quarters: i8,
    },
    MmAsInches,
    InchesAsMm,
    MmAsMetres,
    MetresAsMm,
    Scale(f64),
    /// X and Y only.
    ScaleInPlane(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mirror {
    X,
    Y,
    /// Swaps X and Y.
    Diagonal,
}

impl Mirror {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Diagonal];
}

impl LinearMap {
    /// The likeliest first. `ratio` is how much larger the part has become.
    pub fn candidates(ratio: f64) -> Vec<Self> {
        let mut maps = Mirror::ALL.map(Self::Mirror).to_vec();
        maps.extend([1, 2, -1].map(|quarters| Self::Turn { quarters }));
        maps.extend([
            Self::MmAsInches,
            Self::InchesAsMm,
            Self::MmAsMetres,
            Self::MetresAsMm,
        ]);
        maps.extend(ratio.is_normal().then_some(Self::Scale(ratio)));
        maps.extend(ratio.is_finite().then_some(Self::ScaleInPlane(ratio)));
        maps
    }

    pub fn matrix(self) -> Matrix3<f64> {
        let planar = |xx, xy, yx, yy| Matrix3::new(xx, xy, 0.0, yx, yy, 0.0, 0.0, 0.0, 1.0);
        let scale = |factor: f64| Matrix3::identity() * factor;
        match self {
            Self::Mirror(Mirror::X) => planar(-1.0, 0.0, 0.0, 1.0),
            Self::Mirror(Mirror::Y) => planar(1.0, 0.0, 0.0, -1.0),
            Self::Mirror(Mirror::Diagonal) => planar(0.0, 1.0, 1.0, 0.0),
            Self::Turn { quarters } => {
                planar(0.0, -1.0, 1.0, 0.0).pow(quarters.rem_euclid(4) as u32)
            }
            Self::MmAsInches => scale(MM_PER_INCH),
            Self::InchesAsMm => scale(1.0 / MM_PER_INCH),
            Self::MmAsMetres => scale(MM_PER_METRE),
            Self::MetresAsMm => scale(1.0 / MM_PER_METRE),
            Self::Scale(factor) => scale(factor),
            Self::ScaleInPlane(factor) => planar(factor, 0.0, 0.0, factor),
        }
    }
}
