//! The syntax tree of a formula, and its value.

use crate::base::units::Dimension;

/// Names are resolved to slots.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(f64),
    /// An index into the values that [`Self::value`] is given.
    Slot(usize),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// An angle, brought to within half a turn of zero; and the size of a turn.
    Wrap(Box<Expr>, f64),
    /// Straight lines through points in rising order of x, level before and after them.
    Piecewise(Box<Expr>, Vec<[f64; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    /// Marks a number that was written with a unit.
    Quantity(Dimension),
    Negate,
    Abs,
    Sqrt,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Atan2,
    Hypot,
    Min,
    Max,
}

impl Unary {
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Quantity(_) => x,
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
        }
    }
}

impl Binary {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        // `min`, `max`, `hypot` and `powf` can each turn NaN into a number.
        if a.is_nan() || b.is_nan() {
            return f64::NAN;
        }
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.powf(b),
            Self::Atan2 => a.atan2(b),
            Self::Hypot => a.hypot(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

impl Expr {
    pub fn unary(operator: Unary, operand: Self) -> Self {
        Self::Unary(operator, Box::new(operand))
    }

    pub fn binary(operator: Binary, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// With the arithmetic on numbers worked out, which loses their units.
    pub fn folded(self) -> Self {
        match self {
            Self::Number(_) | Self::Slot(_) => self,
            Self::Unary(operator, operand) => match operand.folded() {
                Self::Number(x) => Self::Number(operator.apply(x)),
                operand => Self::unary(operator, operand),
            },
            Self::Binary(operator, left, right) => match (left.folded(), right.folded()) {
                (Self::Number(a), Self::Number(b)) => Self::Number(operator.apply(a, b)),
                (left, right) => Self::binary(operator, left, right),
            },
            Self::Wrap(angle, turn) => Self::Wrap(Box::new(angle.folded()), turn),
            Self::Piecewise(x, points) => Self::Piecewise(Box::new(x.folded()), points),
        }
    }

    /// Each slot that it reads, as often as it does, in no order.
    pub fn slots(&self) -> Vec<usize> {
        let (mut slots, mut parts) = (Vec::new(), vec![self]);
        while let Some(part) = parts.pop() {
            match part {
                Self::Number(_) => {}
                Self::Slot(slot) => slots.push(*slot),
                Self::Unary(_, x) | Self::Wrap(x, _) | Self::Piecewise(x, _) => parts.push(x),
                Self::Binary(_, left, right) => parts.extend([&**left, &**right]),
            }
        }
        slots
    }

    /// NaN where the formula is undefined; the caller must not let that pass.
    pub fn value(&self, slots: &[f64]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Slot(slot) => slots[*slot],
            Self::Unary(operator, operand) => operator.apply(operand.value(slots)),
            Self::Binary(operator, left, right) => {
                operator.apply(left.value(slots), right.value(slots))
            }
            Self::Wrap(angle, turn) => {
                let angle = angle.value(slots);
                angle - turn * whole_turns(angle, *turn)
            }
            Self::Piecewise(x, points) => piecewise(x.value(slots), points),
        }
    }
}

/// How many turns wrapping takes off `angle`. Half a turn stays positive.
pub(super) fn whole_turns(angle: f64, turn: f64) -> f64 {
    (angle / turn - 0.5).ceil()
}

pub(super) fn piecewise(x: f64, points: &[[f64; 2]]) -> f64 {
    let passed = points.partition_point(|point| point[0] <= x);
    match (points[..passed].last(), points.get(passed)) {
        _ if x.is_nan() => f64::NAN,
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
        (Some([_, y]), None) | (None, Some([_, y])) => *y,
        (None, None) => f64::NAN,
    }
}
