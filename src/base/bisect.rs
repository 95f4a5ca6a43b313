//! The least value of some functions of time, with proof: branch and bound from 0 to 1.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// How often one search may halve a span. Running out proves nothing.
pub const MAX_STEPS: usize = 200_000;

/// Numbered functions of time.
pub trait Objective {
    /// Whatever [`Self::floor`] needs to know about the ends of a span.
    type Sample: Clone;

    /// Infinity will do for a value of `enough` or more.
    fn sample(&mut self, function: usize, time: f64, enough: f64) -> (f64, Self::Sample);

    /// A value that the function does not go below anywhere in `span`. `enough` would settle it.
    fn floor(
        &mut self,
        function: usize,
        span: [f64; 2],
        ends: [&Self::Sample; 2],
        enough: f64,
    ) -> f64;
}

#[derive(Debug, Clone, Copy)]
pub struct Goal {
    /// The search goes on until it knows on which side of this the least value is.
    pub limit: f64,
    /// And until it knows that value this closely.
    pub precision: f64,
    /// The least value of other searches. One above both this and the limit is of no interest.
    pub known: f64,
}

/// What is proved of the claim that no value is below the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Holds,
    Undecided,
    Broken,
}

/// The least value lies from `floor` to `found`.
#[derive(Debug, Clone, Copy)]
pub struct Least {
    pub proof: Proof,
    pub floor: f64,
    /// The value of `function` at `time`. NaN if it has none there.
    pub found: f64,
    pub function: usize,
    pub time: f64,
}

/// The values at `time` of the straight motion from `start` to `end`.
pub fn blend(start: &[f64], end: &[f64], time: f64) -> impl Iterator<Item = f64> {
    let between = move |(start, end): (&f64, &f64)| start + (end - start) * time;
    start.iter().zip(end).map(between)
}

/// `None` if there are no functions.
pub fn least<O: Objective>(objective: &mut O, functions: usize, goal: Goal) -> Option<Least> {
    let mut search = Search {
        objective,
        goal,
        open: BinaryHeap::new(),
        closed_floor: f64::INFINITY,
        best: Point {
            value: f64::INFINITY,
            function: 0,
            time: 0.0,
        },
    };
    // One time after the other, so that the objective can share work between its functions.
    let [starts, ends] = [0.0, 1.0].map(|time| {
        let samples = (0..functions).map(|function| search.sample(function, time));
        samples.collect::<Vec<_>>()
    });
    for (function, ends) in starts.into_iter().zip(ends).enumerate() {
        search.add(function, [0.0, 1.0], ends.into());
    }
    for _ in 0..MAX_STEPS {
        if !search.step() {
            break;
        }
    }
    (functions > 0).then(|| search.finish())
}

struct Search<'a, O: Objective> {
    objective: &'a mut O,
    goal: Goal,
    open: BinaryHeap<Span<O::Sample>>,
    /// The lowest floor of the spans that will not be halved.
    closed_floor: f64,
    best: Point,
}

#[derive(Clone, Copy)]
struct Point {
    value: f64,
    function: usize,
    time: f64,
}

impl<O: Objective> Search<'_, O> {
    fn sample(&mut self, function: usize, time: f64) -> O::Sample {
        let enough = self.best.value.min(self.goal.known.max(self.goal.limit));
        let (value, sample) = self.objective.sample(function, time, enough);
        if value < self.best.value || value.is_nan() {
            self.best = Point {
                value,
                function,
                time,
            };
        }
        sample
    }

    /// The floor that settles a span.
    fn enough(&self) -> f64 {
        let (found, goal) = (self.best.value, self.goal);
        let close = found.min(goal.known) - goal.precision;
        if found < goal.limit {
            close
        } else {
            close.max(goal.limit)
        }
    }

    fn is_settled(&self, floor: f64) -> bool {
        self.best.value.is_nan() || floor >= self.enough()
    }

    fn add(&mut self, function: usize, times: [f64; 2], ends: [O::Sample; 2]) {
        let enough = self.enough();
        let floor = match self
            .objective
            .floor(function, times, ends.each_ref(), enough)
        {
            floor if floor.is_nan() => f64::NEG_INFINITY,
            floor => floor,
        };
        if self.is_settled(floor) || times[1] - times[0] <= f64::EPSILON {
            self.closed_floor = self.closed_floor.min(floor);
        } else {
            self.open.push(Span {
                floor,
                function,
                times,
                ends,
            });
        }
    }

    /// Halves the span with the lowest floor, unless all are settled.
    fn step(&mut self) -> bool {
        let Some(span) = self.open.pop() else {
            return false;
        };
        if self.is_settled(span.floor) {
            self.open.push(span);
            return false;
        }
        let ([start, end], [first, last]) = (span.times, span.ends);
        let middle = start.midpoint(end);
        let sample = self.sample(span.function, middle);
        self.add(span.function, [start, middle], [first, sample.clone()]);
        self.add(span.function, [middle, end], [sample, last]);
        true
    }

    fn finish(self) -> Least {
        let Point {
            value: found,
            function,
            time,
        } = self.best;
        let open_floor = self.open.peek().map_or(f64::INFINITY, |span| span.floor);
        let floor = open_floor.min(self.closed_floor).min(found);
        let proof = if found.is_nan() || found < self.goal.limit {
            Proof::Broken
        } else if floor >= self.goal.limit {
            Proof::Holds
        } else {
            Proof::Undecided
        };
        Least {
            proof,
            floor,
            found,
            function,
            time,
        }
    }
}

struct Span<S> {
    floor: f64,
    function: usize,
    times: [f64; 2],
    ends: [S; 2],
}

/// The lowest floor comes first, and of equal ones the longest span.
impl<S> Ord for Span<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        let length = |span: &Self| span.times[1] - span.times[0];
        let by_floor = other.floor.total_cmp(&self.floor);
        by_floor.then_with(|| length(self).total_cmp(&length(other)))
    }
}

impl<S> PartialOrd for Span<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S> PartialEq for Span<S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S> Eq for Span<S> {}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function whose slope is never steeper than 1.
    struct Gentle(fn(f64) -> f64);

    impl Objective for Gentle {
        type Sample = f64;

        fn sample(&mut self, _: usize, time: f64, _: f64) -> (f64, f64) {
            (self.0(time), self.0(time))
        }

        fn floor(&mut self, _: usize, [start, end]: [f64; 2], ends: [&f64; 2], _: f64) -> f64 {
            (ends[0] + ends[1] - (end - start)) / 2.0
        }
    }

    fn search(function: fn(f64) -> f64, limit: f64) -> Least {
        let (precision, known) = (0.01, f64::INFINITY);
        least(
            &mut Gentle(function),
            1,
            Goal {
                limit,
                precision,
                known,
            },
        )
        .unwrap()
    }

    #[test]
    fn it_refines_until_the_side_of_the_limit_is_known() {
        let notch = |time: f64| (time - 0.3).abs();
        assert_eq!(search(notch, -1e-9).proof, Proof::Holds);
        let broken = search(notch, 1e-9);
        assert_eq!(broken.proof, Proof::Broken);
        assert!((broken.time - 0.3).abs() < 1e-9);
    }

    #[test]
    fn running_out_of_steps_is_not_a_pass() {
        let flat = search(|_| 1e-9, 0.0);
        assert_eq!(flat.proof, Proof::Undecided);
        assert!(flat.floor < 0.0 && flat.found == 1e-9);
    }

    #[test]
    fn no_value_is_not_a_pass() {
        assert_eq!(search(|_| f64::NAN, 0.0).proof, Proof::Broken);
    }

    /// Always 1, with this floor on every span.
    struct Level(f64);

    impl Objective for Level {
        type Sample = ();

        fn sample(&mut self, _: usize, _: f64, _: f64) -> (f64, ()) {
            (1.0, ())
        }

        fn floor(&mut self, _: usize, _: [f64; 2], _: [&(); 2], _: f64) -> f64 {
            self.0
        }
    }

    #[test]
    fn a_floor_at_the_limit_is_a_proof_and_one_with_no_value_is_none() {
        let goal = Goal {
            limit: 1.0,
            precision: 0.01,
            known: f64::INFINITY,
        };
        for (floor, verdict) in [(1.0, Proof::Holds), (f64::NAN, Proof::Undecided)] {
            let least = least(&mut Level(floor), 1, goal).unwrap();
            assert_eq!(least.proof, verdict);
        }
    }
}
