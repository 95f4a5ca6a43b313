//! A set of a machine's axes.

/// Some of X, Y, Z, a table that rises, A, B and C.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct AxisSet(u8);

impl AxisSet {
    pub const NONE: Self = Self(0);
    pub const LINEAR: Self = Self(0b1111);
    pub const ALL: Self = Self(0b111_1111);

    #[inline]
    pub fn with(self, axis: usize) -> Self {
        Self(self.0 | 1 << axis)
    }

    pub fn has(self, axis: usize) -> bool {
        self.with(axis) == self
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = ["X", "Y", "Z", "the table", "A", "B", "C"].into_iter();
        (0..)
            .zip(names)
            .filter(move |(axis, _)| self.has(*axis))
            .map(|(_, name)| name)
    }
}

impl FromIterator<usize> for AxisSet {
    fn from_iter<I: IntoIterator<Item = usize>>(axes: I) -> Self {
        axes.into_iter().fold(Self::NONE, Self::with)
    }
}
