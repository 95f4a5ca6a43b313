//! Every value that a formula takes while its slots move steadily over a span of time.

use super::expr::{piecewise, whole_turns};
use super::interval::Interval;
use super::{Binary, Expr, Unary};

/// A function over one span, in which time runs from −1 to 1.
///
/// The range alone forgets that two terms move together: `a - b` would seem to vary where it
/// stands still. The slope and the middle value remember, and narrow the range at each step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Enclosure {
    pub range: Interval,
    slope: Interval,
    middle: f64,
}

impl Enclosure {
    pub fn line(start: f64, end: f64) -> Self {
        Self {
            range: Interval::around([start, end]),
            slope: Interval::exactly((end - start) / 2.0),
            middle: start.midpoint(end),
        }
    }

    fn constant(value: f64) -> Self {
        Self::line(value, value)
    }

    /// `None` if the function may be undefined somewhere in the span.
    fn new(range: Interval, slope: Interval, middle: f64) -> Option<Self> {
        let reach = slope.abs().high;
        let narrowed = [
            range.low.max(middle - reach),
            range.high.min(middle + reach),
        ];
        (range.is_finite() && middle.is_finite()).then(|| Self {
            range: Interval::around(narrowed),
            slope,
            middle,
        })
    }

    fn unary(self, operator: Unary) -> Option<Self> {
        let (x, one) = (self.range, Interval::exactly(1.0));
        let ends = x.map(|x| operator.apply(x));
        let (range, derivative) = match operator {
            Unary::Quantity(_) => (ends, one),
            Unary::Negate => (ends, -one),
            Unary::Abs => (x.abs(), x.map(f64::signum)),
            Unary::Sqrt => (ends, (ends + ends).reciprocal()),
            Unary::Exp => (ends, ends),
            Unary::Ln => (ends, x.reciprocal()),
            Unary::Sin => (x.sin(), x.cos()),
            Unary::Cos => (x.cos(), -x.sin()),
            Unary::Tan if x.cos().contains(0.0) => return None,
            Unary::Tan => (ends, one + ends.square()),
            Unary::Asin => (ends, (one - x.square()).power(-0.5)),
            Unary::Acos => (ends, -(one - x.square()).power(-0.5)),
            Unary::Atan => (ends, (one + x.square()).reciprocal()),
        };
        Self::new(range, derivative * self.slope, operator.apply(self.middle))
    }

    fn binary(self, operator: Binary, other: Self) -> Option<Self> {
        let (a, da, b, db) = (self.range, self.slope, other.range, other.slope);
        let corners = || {
            let with = |b: f64| a.map(|a| operator.apply(a, b));
            with(b.low).hull(with(b.high))
        };
        let (range, slope) = match operator {
            Binary::Add => (a + b, da + db),
            Binary::Subtract => (a - b, da - db),
            Binary::Multiply => (a * b, da * b + a * db),
            Binary::Divide if b.contains(0.0) => return None,
            Binary::Divide => (corners(), (da - corners() * db) * b.reciprocal()),
            Binary::Power if db == Interval::exactly(0.0) => {
                (a.power(b.low), b * a.power(b.low - 1.0) * da)
            }
            Binary::Power if a.low <= 0.0 => return None,
            Binary::Power => {
                let growth = db * a.map(f64::ln) + b * da * a.reciprocal();
                (corners(), corners() * growth)
            }
            // It jumps across the negative x axis.
            Binary::Atan2 if a.contains(0.0) && b.low <= 0.0 => {
                let half_turn = std::f64::consts::PI;
                (
                    Interval::around([-half_turn, half_turn]),
                    Interval::ANYTHING,
                )
            }
            Binary::Atan2 => {
                let slope = (b * da - a * db) * (a.square() + b.square()).reciprocal();
                (corners(), slope)
            }
            Binary::Hypot => {
                let range = (a.square() + b.square()).map(f64::sqrt);
                (range, (a * da + b * db) * range.reciprocal())
            }
            Binary::Min if a.high <= b.low => (a, da),
            Binary::Min if b.high <= a.low => (b, db),
            Binary::Max if a.low >= b.high => (a, da),
            Binary::Max if b.low >= a.high => (b, db),
            Binary::Min | Binary::Max => (corners(), da.hull(db)),
        };
        Self::new(range, slope, operator.apply(self.middle, other.middle))
    }

    fn piecewise(self, points: &[[f64; 2]]) -> Option<Self> {
        let x = self.range;
        let mut range = x.map(|x| piecewise(x, points));
        let mut slopes = Vec::new();
        if x.low <= points.first()?[0] || x.high >= points.last()?[0] {
            slopes.push(0.0);
        }
        for &[[x0, y0], [x1, y1]] in points.array_windows() {
            if x.low <= x1 && x0 <= x.high {
                slopes.push((y1 - y0) / (x1 - x0));
            }
        }
        for &[_, y] in points.iter().filter(|point| x.contains(point[0])) {
            range = range.hull(Interval::exactly(y));
        }
        let slope = Interval::around(slopes) * self.slope;
        Self::new(range, slope, piecewise(self.middle, points))
    }
}

/// Encloses formulas over one span, on one side of each seam at which a `wrap` jumps.
///
/// Across a seam `wrap` covers a whole turn however short the span, although `abs(wrap(a))` is
/// smooth there. So each side is taken by itself, and the caller tries every choice of sides.
pub(super) struct Encloser<'a> {
    pub slots: &'a [Enclosure],
    /// Bit `n` picks the side of `seams[n]`.
    pub sides: u32,
    /// The angles met so far that cross a seam. Equal ones are on the same side.
    pub seams: Vec<&'a Expr>,
}

impl<'a> Encloser<'a> {
    const MAX_SEAMS: usize = 6;

    /// `None` if `expr` may be undefined somewhere in the span.
    pub fn enclose(&mut self, expr: &'a Expr) -> Option<Enclosure> {
        match expr {
            Expr::Number(number) => number.is_finite().then(|| Enclosure::constant(*number)),
            Expr::Slot(slot) => Some(self.slots[*slot]),
            Expr::Unary(operator, operand) => self.enclose(operand)?.unary(*operator),
            Expr::Binary(operator, left, right) => {
                self.enclose(left)?.binary(*operator, self.enclose(right)?)
            }
            Expr::Piecewise(x, points) => self.enclose(x)?.piecewise(points),
            Expr::Wrap(angle, turn) => self.wrap(angle, *turn),
        }
    }

    fn wrap(&mut self, expr: &'a Expr, turn: f64) -> Option<Enclosure> {
        let angle = self.enclose(expr)?;
        let turns = angle.range.map(|angle| whole_turns(angle, turn));
        let less = |turns: f64| angle.binary(Binary::Subtract, Enclosure::constant(turns * turn));
        if turns.low == turns.high {
            return less(turns.low);
        }
        let known = self.seams.iter().position(|seam| *seam == expr);
        let seam = known.unwrap_or(self.seams.len());
        if turns.high - turns.low > 1.0 || seam == Self::MAX_SEAMS {
            let range = Interval::around([-turn / 2.0, turn / 2.0]);
            return Enclosure::new(range, Interval::ANYTHING, 0.0);
        }
        if known.is_none() {
            self.seams.push(expr);
        }
        less(turns.low + f64::from(self.sides >> seam & 1))?
            .binary(Binary::Min, Enclosure::constant(turn / 2.0))?
            .binary(Binary::Max, Enclosure::constant(-turn / 2.0))
    }
}
