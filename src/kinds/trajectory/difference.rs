//! How a trajectory differs from the approved one, time for time. Its points do not count.

use crate::base::text::{counted, fixed, number};
use crate::findings::figure::{self, Chart, Figure};
use crate::findings::robot::joint_value;
use crate::findings::waypoints::MAX_JOINT_CHARTS;
use crate::findings::{Difference, Draw, Sort, Table};
use crate::robot::kinematics::{JointKind, Tolerance, Variable};
use crate::robot::trajectory::{Apart, Trajectory};

/// `None` within the `tolerance` of the joints and that of the times, which is in seconds.
pub fn between(
    both: [&Trajectory; 2],
    variables: &[Variable],
    (tolerance, tolerance_s): (Tolerance, f64),
    draw: Draw,
) -> Option<Difference> {
    let are_timed = both
        .iter()
        .all(|it| it.steps().all(|step| it.duration(step) > 0.0));
    let mut told = match are_timed {
        true => Vec::from_iter(ends(both, tolerance_s)),
        false => Vec::from_iter(times_in_turn(both, tolerance_s)),
    };
    let [old, new] = both;
    let moved = |(joint, variable)| {
        Moved::of(
            variable,
            old.apart(new, joint, are_timed),
            tolerance,
            are_timed,
        )
    };
    let moved = Vec::from_iter(variables.iter().enumerate().filter_map(moved));
    // Degrees and millimetres cannot be ranked, so each is a sort of its own.
    for (kind, name) in [
        (JointKind::Revolute, "hinges"),
        (JointKind::Prismatic, "slides"),
    ] {
        let own = Vec::from_iter(moved.iter().filter(|it| it.variable.kind == kind));
        let furthest = own
            .iter()
            .min_by(|a, b| b.worst.distance().total_cmp(&a.worst.distance()));
        told.extend(furthest.map(|it| it.told(name, own.len())));
    }
    let table = Table {
        title: "Joints that moved".to_owned(),
        columns: ["joint", "by up to", "at", "from", "to"]
            .map(String::from)
            .into(),
        rows: moved.iter().map(Moved::row).collect(),
        ..Table::default()
    };
    let drawn = moved.iter().filter(|_| draw == Draw::Figures);
    Some(Difference {
        tables: Vec::from_iter((!moved.is_empty()).then_some(table)),
        figures: drawn.take(MAX_JOINT_CHARTS).map(Moved::chart).collect(),
        ..Difference::of(told)?
    })
}

/// A generator that samples another way may stop one sample sooner or later.
fn ends(both: [&Trajectory; 2], tolerance_s: f64) -> impl Iterator<Item = (String, Sort)> {
    let longest = |it: &Trajectory| {
        let last = it.steps().rev().take(2).filter(|&step| it.is_sampled(step));
        last.map(|step| it.duration(step)).fold(0.0, f64::max)
    };
    let sample = longest(both[0]).max(longest(both[1]));
    let ends = [
        ("start", "starts", both.map(|it| it.times[0]), tolerance_s),
        (
            "duration",
            "ends",
            both.map(|it| it.times[it.points() - 1]),
            tolerance_s + sample,
        ),
    ];
    ends.into_iter()
        .filter_map(|(name, verb, [old, new], slack)| {
            let message = format!(
                "it {verb} at {} s, not at {} s",
                fixed(new, 6),
                fixed(old, 6)
            );
            let sort = Sort {
                name,
                message: message.clone(),
                value: Some((new - old).abs()),
                unit: "s",
                ..Sort::default()
            };
            ((new - old).abs() > slack).then_some((message, sort))
        })
}

/// Where the times of either do not rise, there is only the order of the points.
fn times_in_turn(
    [old, new]: [&Trajectory; 2],
    tolerance_s: f64,
) -> impl Iterator<Item = (String, Sort)> {
    let changes = old
        .times
        .iter()
        .zip(&new.times)
        .map(|(old, new)| (new - old).abs());
    let most = changes.fold(0.0, f64::max);
    let message = format!(
        "the times changed by up to {} s, and do not rise in both",
        number(most)
    );
    let sort = Sort {
        name: "times",
        message: message.clone(),
        value: Some(most),
        unit: "s",
        ..Sort::default()
    };
    let count = Sort::of_count(old.points(), new.points(), "point", "points");
    count
        .into_iter()
        .chain((most > tolerance_s).then_some((message, sort)))
}

/// A joint that moved by more than the tolerance.
struct Moved<'a> {
    variable: &'a Variable,
    all: Vec<Apart>,
    worst: Apart,
    /// From the first stretch that is beyond the tolerance to the last.
    during: [f64; 2],
    /// If not, a time is the number of a point.
    is_timed: bool,
}

impl<'a> Moved<'a> {
    fn of(
        variable: &'a Variable,
        all: Vec<Apart>,
        tolerance: Tolerance,
        is_timed: bool,
    ) -> Option<Self> {
        let beyond = || {
            all.iter()
                .filter(|it| it.certain() > tolerance.of(variable.kind))
        };
        Some(Self {
            variable,
            worst: *beyond().min_by(|a, b| b.distance().total_cmp(&a.distance()))?,
            during: [beyond().next()?.during[0], beyond().next_back()?.during[1]],
            all,
            is_timed,
        })
    }

    fn when(&self, time: f64) -> String {
        match self.is_timed {
            true => format!("{} s", fixed(time, 3)),
            false => format!("point {}", fixed(time, 2)),
        }
    }

    fn by(&self) -> String {
        let kind = self.variable.kind;
        format!(
            "{} {}",
            number(kind.shown(self.worst.distance())),
            kind.shown_unit()
        )
    }

    fn row(&self) -> Vec<String> {
        let times = [self.worst.time, self.during[0], self.during[1]].map(|it| self.when(it));
        [self.variable.name.clone(), self.by()]
            .into_iter()
            .chain(times)
            .collect()
    }

    /// As the furthest of `count` joints.
    fn told(&self, sort: &'static str, count: usize) -> (String, Sort) {
        let (name, kind, by, at) = (
            &self.variable.name,
            self.variable.kind,
            self.by(),
            self.when(self.worst.time),
        );
        let [from, to] = self.during.map(|it| self.when(it));
        let [old, new] = self.worst.positions.map(|it| joint_value(kind, it));
        let extent = counted(count, "joint");
        let headline = match count {
            1 => format!("{name} moved by up to {by} at {at}, and differs between {from} and {to}"),
            _ => format!("{name} moved by up to {by} at {at}, the most of {extent}"),
        };
        let sort = Sort {
            name: sort,
            message: format!("{extent}, by up to {by}: {name} at {at}, {old} → {new}"),
            value: Some(kind.shown(self.worst.distance())),
            unit: kind.shown_unit(),
            at: Some(format!("{name} at {at}")),
            extent: Some(extent),
        };
        (headline, sort)
    }

    fn chart(&self) -> Figure {
        let kind = self.variable.kind;
        let series = |(side, name): (usize, &str)| figure::Series {
            name: name.to_owned(),
            points: self
                .all
                .iter()
                .map(|it| [it.time, kind.shown(it.positions[side])])
                .collect(),
        };
        Figure::Chart(Chart {
            title: self.variable.name.clone(),
            x_label: if self.is_timed { "time (s)" } else { "point" }.to_owned(),
            unit: kind.shown_unit().to_owned(),
            series: ["approved", "new"]
                .into_iter()
                .enumerate()
                .map(series)
                .collect(),
            ..Chart::default()
        })
    }
}
