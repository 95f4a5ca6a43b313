//! A polynomial from 0 to 1, by its control points, between which it stays.

const MAX_POINTS: usize = 6;

#[derive(Debug, Clone, Copy)]
pub struct Bezier {
    points: [f64; MAX_POINTS],
    count: usize,
}

impl Bezier {
    pub fn new(points: &[f64]) -> Self {
        let mut curve = Self {
            points: [0.0; MAX_POINTS],
            count: points.len(),
        };
        curve.points[..points.len()].copy_from_slice(points);
        curve
    }

    pub fn points(&self) -> &[f64] {
        &self.points[..self.count]
    }

    pub fn at(self, share: f64) -> f64 {
        self.after(share).points[0]
    }

    /// The rest of the curve, by De Casteljau's scheme.
    fn after(mut self, share: f64) -> Self {
        for last in (1..self.count).rev() {
            for index in 0..last {
                self.points[index] += (self.points[index + 1] - self.points[index]) * share;
            }
        }
        self
    }

    fn reversed(mut self) -> Self {
        self.points[..self.count].reverse();
        self
    }

    pub fn part(self, [from, to]: [f64; 2]) -> Self {
        match [from, to] == [0.0, 1.0] {
            true => self,
            false => self.reversed().after(1.0 - to).reversed().after(from / to),
        }
    }

    pub fn derivative(self) -> Self {
        let mut slope = Self::new(&[0.0; MAX_POINTS][..(self.count - 1).max(1)]);
        for (point, [a, b]) in slope.points.iter_mut().zip(self.points().array_windows()) {
            *point = (b - a) * (self.count - 1) as f64;
        }
        slope
    }

    /// The least and the greatest value, each with its place.
    pub fn extremes(self) -> [(f64, f64); 2] {
        let mut extremes = [(self.points[0], 0.0); 2];
        for share in self.derivative().roots().into_iter().chain([1.0]) {
            let value = self.at(share);
            if value < extremes[0].0 {
                extremes[0] = (value, share);
            } else if value > extremes[1].0 {
                extremes[1] = (value, share);
            }
        }
        extremes
    }

    /// Where it changes its sign, which it does once at most between two roots of its derivative.
    fn roots(self) -> Vec<f64> {
        const HALVINGS: usize = 40;
        if self.points().iter().all(|&it| it >= 0.0) || self.points().iter().all(|&it| it <= 0.0) {
            return Vec::new();
        }
        let ends = [vec![0.0], self.derivative().roots(), vec![1.0]].concat();
        let root = |&[mut low, mut high]: &[f64; 2]| {
            let rises = self.at(low) < 0.0;
            (rises != (self.at(high) < 0.0)).then(|| {
                for _ in 0..HALVINGS {
                    let middle = low.midpoint(high);
                    *(if (self.at(middle) < 0.0) == rises {
                        &mut low
                    } else {
                        &mut high
                    }) = middle;
                }
                high
            })
        };
        ends.array_windows().filter_map(root).collect()
    }
}
