//! The distance between two convex sets, by the method of Gilbert, Johnson and Keerthi.
//!
//! It is bracketed at every step: from above by two real points, and from below by a plane that
//! parts the sets. So rounding can widen the bracket, but neither end can be wrong.

use nalgebra::{Point3, Vector3};

/// In mm.
const CONVERGED: f64 = 1e-9;
/// Polyhedra take a few. A cylinder's rim is approached without end.
const MAX_STEPS: usize = 100;

#[derive(Debug, Clone, Copy)]
pub struct Bracket {
    /// How far the sets are apart along `direction`. Not above zero if they may meet.
    pub lower: f64,
    /// Of length 1, from the first set to the second.
    pub direction: Vector3<f64>,
    /// How far `points` are apart.
    pub upper: f64,
    pub points: [Point3<f64>; 2],
}

/// `supports` gives the point of the first set that is furthest in a direction, and that of the
/// second that is furthest against it. The search ends early once the bracket `suffices`.
#[inline]
pub fn distance(
    supports: impl Fn(&Vector3<f64>) -> [Point3<f64>; 2],
    guess: Vector3<f64>,
    suffices: impl Fn(f64, f64) -> bool,
) -> Bracket {
    let corner = |direction: &Vector3<f64>| {
        let [from, to] = supports(direction);
        Corner {
            from,
            offset: to - from,
        }
    };
    let mut direction = guess.try_normalize(0.0).unwrap_or_else(Vector3::x);
    let mut simplex = Simplex::of(corner(&direction));
    let mut lower = direction.dot(&simplex.nearest);
    let mut upper = simplex.nearest.norm();
    let is_done =
        |lower, upper| upper - f64::max(lower, 0.0) <= CONVERGED || suffices(lower, upper);
    for _ in 0..MAX_STEPS {
        if is_done(lower, upper) {
            break;
        }
        let towards = simplex.direction();
        let next = corner(&towards);
        if towards.dot(&next.offset) > lower {
            (lower, direction) = (towards.dot(&next.offset), towards);
        }
        if is_done(lower, upper) || !simplex.improve(next) {
            break;
        }
        upper = simplex.nearest.norm();
    }
    let from = simplex.start();
    Bracket {
        lower,
        direction,
        upper,
        points: [from, from + simplex.nearest],
    }
}

/// A point of the first set, and the way from there to one of the second.
#[derive(Clone, Copy)]
struct Corner {
    from: Point3<f64>,
    offset: Vector3<f64>,
}

/// `nearest` is the shortest mean of the offsets, and `weights` are its weights.
#[derive(Clone, Copy)]
struct Simplex {
    corners: [Corner; 4],
    weights: [f64; 4],
    count: usize,
    nearest: Vector3<f64>,
}

impl Simplex {
    fn of(corner: Corner) -> Self {
        Self {
            corners: [corner; 4],
            weights: [1.0; 4],
            count: 1,
            nearest: corner.offset,
        }
    }

    fn start(&self) -> Point3<f64> {
        let share = |index: usize| self.corners[index].from.coords * self.weights[index];
        (0..self.count).map(share).sum::<Vector3<f64>>().into()
    }

    /// That of `nearest`. Where the sets nearly touch, their edges tell it more exactly.
    fn direction(&self) -> Vector3<f64> {
        let [a, b, c, _] = self.corners.map(|it| it.offset);
        let across = match self.count {
            2 => (b - a).cross(&self.nearest).cross(&(b - a)),
            3 => {
                let normal = (b - a).cross(&(c - a));
                normal * normal.dot(&self.nearest).signum()
            }
            _ => self.nearest,
        };
        across
            .try_normalize(0.0)
            .unwrap_or_else(|| self.nearest.normalize())
    }

    /// Tries every face that has `new`. False if none is nearer, or the sets meet.
    fn improve(&mut self, new: Corner) -> bool {
        let (old, count, before) = (self.corners, self.count, self.nearest);
        if count == 4 {
            return false;
        }
        let a = new.offset;
        self.offer([new], [1.0]);
        for (index, &second) in old[..count].iter().enumerate() {
            let b = second.offset;
            self.offer([new, second], [b.dot(&(b - a)), a.dot(&(a - b))]);
            for &third in &old[..index] {
                let c = third.offset;
                let (ab, ac) = (b - a, c - a);
                let normal = ab.cross(&ac);
                let (of_b, of_c) = (ac.cross(&a).dot(&normal), a.cross(&ab).dot(&normal));
                self.offer(
                    [new, second, third],
                    [normal.norm_squared() - of_b - of_c, of_b, of_c],
                );
            }
        }
        if count == 3 {
            let [b, c, d] = [0, 1, 2].map(|index| old[index].offset - a);
            let volume = b.cross(&c).dot(&d);
            let [b, c, d] = [c.cross(&d), d.cross(&b), b.cross(&c)].map(|it| -it.dot(&a) / volume);
            self.offer([new, old[0], old[1], old[2]], [1.0 - b - c - d, b, c, d]);
        }
        self.nearest != before
    }

    /// Any weights above zero give two real points, however flat the face.
    #[inline]
    fn offer<const N: usize>(&mut self, corners: [Corner; N], weights: [f64; N]) {
        if !weights.iter().all(|&it| it > 0.0) {
            return;
        }
        let sum: f64 = weights.iter().sum();
        let weights = weights.map(|it| it / sum);
        let mean: Vector3<f64> = (0..N).map(|it| corners[it].offset * weights[it]).sum();
        if mean.norm_squared() < self.nearest.norm_squared() {
            self.corners[..N].copy_from_slice(&corners);
            self.weights[..N].copy_from_slice(&weights);
            (self.count, self.nearest) = (N, mean);
        }
    }
}
