//! The largest of many findings, and where it is.

use nalgebra::Point3;

use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::index::ACCURACY;
use crate::toolpath::step::Feature;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Site {
    pub places: [Place; 2],
    pub at: Point3<f64>,
    pub feature: Feature,
}

/// The first of equals stays, though rounding may favour a later one.
#[derive(Debug, Clone, PartialEq)]
pub struct Worst<T>(Option<(f64, T)>);

impl<T> Default for Worst<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Worst<T> {
    #[inline]
    pub fn offer(&mut self, size: f64, finding: impl FnOnce() -> T) {
        if self.size().is_none_or(|own| size > own * (1.0 + ACCURACY)) {
            self.0 = Some((size, finding()));
        }
    }

    pub fn merge(&mut self, later: Self) {
        if let Some((size, finding)) = later.0 {
            self.offer(size, || finding);
        }
    }

    pub fn size(&self) -> Option<f64> {
        self.0.as_ref().map(|it| it.0)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.as_ref().map(|it| &it.1)
    }

    pub fn sized(&self) -> Option<(f64, &T)> {
        self.0.as_ref().map(|(size, finding)| (*size, finding))
    }
}

/// One quantity in both jobs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Change {
    pub values: [f64; 2],
    pub site: Site,
}

/// The largest rise and the largest fall of a quantity. Each is sized by its factor, so that a
/// sixtieth is worse than ten times as much.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Changes {
    pub rise: Worst<Change>,
    pub fall: Worst<Change>,
    /// The least factor of all.
    pub mildest: Option<f64>,
    /// How much path has changed.
    pub length_mm: f64,
}

impl Changes {
    pub fn add(&mut self, values: [f64; 2], length_mm: f64, site: impl FnOnce() -> Site) {
        let [before, after] = values.map(f64::abs);
        let (worst, factor) = match after > before {
            true => (&mut self.rise, after / before),
            false => (&mut self.fall, before / after),
        };
        worst.offer(if factor.is_nan() { 1.0 } else { factor }, || Change {
            values,
            site: site(),
        });
        self.mildest = Some(self.mildest.map_or(factor, |it| it.min(factor)));
        self.length_mm += length_mm;
    }

    pub fn merge(&mut self, later: Self) {
        self.rise.merge(later.rise);
        self.fall.merge(later.fall);
        self.mildest = self
            .mildest
            .into_iter()
            .chain(later.mildest)
            .reduce(f64::min);
        self.length_mm += later.length_mm;
    }

    /// With their factors, the worse first.
    pub fn both(&self) -> impl Iterator<Item = (f64, &Change)> {
        let mut both = [self.rise.sized(), self.fall.sized()];
        if self.fall.size() > self.rise.size() {
            both.reverse();
        }
        both.into_iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.both().next().is_none()
    }
}
