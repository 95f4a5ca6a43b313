//! What has nothing to be held against in its own layer, as in one that is added, is held against
//! the farthest that the other job goes.

use nalgebra::Vector3;

use super::worst::Site;

/// A way in which a layer can go far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// Along one of the [`WAYS`].
    Beads(usize),
    /// The same, but Z counts from the layer's last bead.
    Travel(usize),
    Blob,
    Retraction,
}

/// Up comes last, since an added layer may well be the highest.
pub const WAYS: [Vector3<f64>; 6] = [
    Vector3::new(1.0, 0.0, 0.0),
    Vector3::new(-1.0, 0.0, 0.0),
    Vector3::new(0.0, 1.0, 0.0),
    Vector3::new(0.0, -1.0, 0.0),
    Vector3::new(0.0, 0.0, -1.0),
    Vector3::new(0.0, 0.0, 1.0),
];

#[derive(Default)]
pub struct Extremes(Vec<Extreme>);

#[derive(Clone, Copy)]
pub struct Extreme {
    pub side: usize,
    pub reach: Reach,
    pub value: f64,
    /// Where it is, if the other job has nothing there to hold it against.
    pub alone_at: Option<Site>,
}

impl Extremes {
    pub fn add(&mut self, extreme: Extreme) {
        let kind = |it: &Extreme| (it.side, it.reach, it.alone_at.is_some());
        match self.0.iter_mut().find(|it| kind(it) == kind(&extreme)) {
            Some(known) if extreme.value > known.value => *known = extreme,
            Some(_) => {}
            None => self.0.push(extreme),
        }
    }

    pub fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|it| self.add(it));
    }

    /// Each that is alone, with its place and the most that the other job has of it.
    pub fn alone(&self) -> impl Iterator<Item = (&Extreme, Site, Option<f64>)> {
        self.0.iter().filter_map(|own| {
            let others = self.0.iter();
            let others = others.filter(|it| it.side != own.side && it.reach == own.reach);
            Some((
                own,
                own.alone_at?,
                others.map(|it| it.value).reduce(f64::max),
            ))
        })
    }
}
