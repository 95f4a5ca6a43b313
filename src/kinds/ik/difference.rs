//! How a solver's output differs from the approved one: its count, flags, times, hinges and slides.

use super::solution::Solution;
use crate::base::text::{counted, number};
use crate::findings::robot::{configuration, joint_value};
use crate::findings::sorts::one_amount;
use crate::findings::waypoints::ROW;
use crate::findings::{Difference, Draw, Sort, Table};
use crate::robot::kinematics::{ChainJoint, JointKind, Rate, Tolerance};
use crate::robot::series::{Series, WorstRow};

const TIME_TOLERANCE_S: f64 = 0.001;
/// Of the highest velocity or acceleration that a joint states.
const RATE_TOLERANCE_PERCENT: f64 = 0.1;

/// `None` within the tolerance. `rates_count` where a check judges the stated ones.
pub fn between(
    [old, new]: [&Solution; 2],
    joints: &[ChainJoint],
    tolerance: Tolerance,
    rates_count: bool,
    draw: Draw,
) -> Option<Difference> {
    let (before, now) = (old.configurations.len(), new.configurations.len());
    let pair = Pair {
        old,
        new,
        joints,
        tolerance,
        rows: before.min(now),
    };
    let count = Sort::of_count(before, now, ROW, "waypoints");
    let judged = [Rate::Speed, Rate::Acceleration]
        .into_iter()
        .filter(|_| rates_count);
    let mut told = Vec::from_iter(
        [count, pair.flags(), pair.times()]
            .into_iter()
            .chain(judged.map(|it| pair.rates(it)))
            .flatten(),
    );
    let moved = Vec::from_iter((0..joints.len()).filter_map(|joint| pair.moved(joint)));
    let gist = told.is_empty().then(|| pair.gist(&moved)).flatten();
    let mut details = Vec::new();
    // Degrees and millimetres cannot be ranked, so each is a sort of its own.
    for (kind, name) in [
        (JointKind::Revolute, "hinges"),
        (JointKind::Prismatic, "slides"),
    ] {
        let moved = Vec::from_iter(moved.iter().filter(|it| it.kind == kind));
        let further = |a: &&&Moved, b: &&&Moved| b.worst.value.total_cmp(&a.worst.value);
        let Some(furthest) = moved.iter().min_by(further) else {
            continue;
        };
        told.push(pair.motion(name, furthest, &moved));
        let row = furthest.worst.row;
        let lines = [('-', old), ('+', new)].map(|(sign, it)| {
            let values = configuration(joints, it.configurations.row(row));
            format!("{sign} {ROW} {}: {values}", row + 1)
        });
        if details != lines {
            details.extend(lines);
        }
    }
    let chart = |it: &Moved| {
        let (title, unit) = (format!("how far {} moved", it.name), it.kind.shown_unit());
        let limits = vec![pair.limit(it.kind)];
        pair.distances(it.joint).chart(&title, ROW, unit, limits)
    };
    let drawn = moved.iter().filter(|_| draw == Draw::Figures);
    Some(Difference {
        details,
        tables: Vec::from_iter((!moved.is_empty()).then(|| table_of(&moved))),
        figures: drawn.map(chart).collect(),
        gist,
        ..Difference::of(told)?
    })
}

/// A joint that moved by more than the tolerance.
struct Moved<'a> {
    joint: usize,
    name: &'a str,
    kind: JointKind,
    worst: WorstRow,
}

impl Moved<'_> {
    fn by(&self) -> String {
        format!("{} {}", number(self.worst.value), self.kind.shown_unit())
    }
}

struct Pair<'a> {
    old: &'a Solution,
    new: &'a Solution,
    joints: &'a [ChainJoint],
    tolerance: Tolerance,
    /// Those that both have.
    rows: usize,
}

impl<'a> Pair<'a> {
    fn limit(&self, kind: JointKind) -> f64 {
        kind.shown(self.tolerance.of(kind))
    }

    fn values(&self, joint: usize, row: usize) -> [f64; 2] {
        [self.old, self.new].map(|it| it.configurations.row(row)[joint])
    }

    /// In the unit that it is shown in.
    fn shift(&self, joint: usize, row: usize) -> f64 {
        let [old, new] = self.values(joint, row);
        self.joints[joint].variable.kind.shown(new - old)
    }

    fn distances(&self, joint: usize) -> Series {
        Series::of(self.rows, |row| self.shift(joint, row).abs())
    }

    fn moved(&self, joint: usize) -> Option<Moved<'a>> {
        let variable = &self.joints[joint].variable;
        let worst = self.distances(joint).beyond(self.limit(variable.kind))?;
        Some(Moved {
            joint,
            name: &variable.name,
            kind: variable.kind,
            worst,
        })
    }

    /// Of all the joints of one kind that moved.
    fn motion(&self, sort: &'static str, furthest: &Moved, all: &[&Moved]) -> (String, Sort) {
        let Moved {
            joint,
            name,
            kind,
            ref worst,
        } = *furthest;
        let is_beyond = |it: &Moved, row| self.shift(it.joint, row).abs() > self.limit(kind);
        let touched = (0..self.rows).filter(|&row| all.iter().any(|it| is_beyond(it, row)));
        let rows = format!("{} of {}", touched.count(), counted(worst.measured, ROW));
        let (by, at) = (furthest.by(), format!("{ROW} {}", worst.row + 1));
        let extent = format!("{} in {rows}", counted(all.len(), "joint"));
        let headline = match all.len() {
            1 => format!("{name} moved by up to {by} at {at}, and in {rows}"),
            _ => format!("{name} moved by up to {by} at {at}, the most of {extent}"),
        };
        let [old, new] = self
            .values(joint, worst.row)
            .map(|it| joint_value(kind, it));
        let sort = Sort {
            name: sort,
            message: format!("{extent}, by up to {by}: {name} at {at}, {old} → {new}"),
            value: Some(worst.value),
            unit: kind.shown_unit(),
            at: Some(format!("{name} at {at}")),
            extent: Some(extent),
        };
        (headline, sort)
    }

    fn flags(&self) -> Option<(String, Sort)> {
        let state = |it: &Solution, row: usize| {
            let flag = it.reachable.as_ref().map(|flags| flags[row]);
            match (flag, it.configurations.is_known(row)) {
                (Some(true), true) => "reachable",
                (Some(true), false) => "reachable with no joints",
                (Some(false), true) => "unreachable",
                (Some(false), false) => "unreachable with no joints",
                (None, true) => "no flag",
                (None, false) => "no flag and no joints",
            }
        };
        // Each way of changing, with its first row and how often it is met.
        let mut ways = Vec::<([&str; 2], usize, usize)>::new();
        for row in 0..self.rows {
            let way = [self.old, self.new].map(|it| state(it, row));
            match ways.iter_mut().find(|it| it.0 == way) {
                Some(known) => known.2 += 1,
                None => ways.extend((way[0] != way[1]).then_some((way, row, 1))),
            }
        }
        let at = format!("{ROW} {}", ways.first()?.1 + 1);
        let count: usize = ways.iter().map(|it| it.2).sum();
        let extent = format!("{count} of {}", counted(self.rows, ROW));
        let phrases = ways.iter().map(|([old, new], first, count)| {
            let count = counted(*count, ROW);
            format!("{old} → {new} in {count}, first at {ROW} {}", first + 1)
        });
        let headline = format!("the solver's flags differ in {extent}, first at {at}");
        let sort = Sort {
            name: "flags",
            message: Vec::from_iter(phrases).join("; "),
            value: Some(count as f64),
            unit: "waypoints",
            at: Some(at),
            extent: Some(extent),
        };
        Some((headline, sort))
    }

    fn times(&self) -> Option<(String, Sort)> {
        let (old, new) = match (&self.old.durations, &self.new.durations) {
            (Some(old), Some(new)) => (old, new),
            (None, None) => return None,
            (_, new) => {
                let fate = if new.is_some() { "added" } else { "gone" };
                let sort = Sort::of_all("times", format!("{fate}, so they are not compared"), ROW);
                return Some((format!("the times are {fate}"), sort));
            }
        };
        let changes = Series::of(self.rows, |row| (new[row] - old[row]).abs());
        let worst = changes.beyond(TIME_TOLERANCE_S)?;
        let mut sort = Sort::of_rows("times", "the time of a step changed", &worst, "s", ROW);
        let headline = sort.message.clone();
        let [step, all] = [
            [old, new].map(|it| it[worst.row]),
            [old, new].map(|it| it.iter().skip(1).sum()),
        ]
        .map(|it| it.map(number).join(" → "));
        sort.message += &format!("; there {step} s, and {all} s in all");
        Some((headline, sort))
    }

    fn rates(&self, rate: Rate) -> Option<(String, Sort)> {
        let name = if rate == Rate::Speed {
            "velocities"
        } else {
            "accelerations"
        };
        let both = match [self.old, self.new].map(|it| it.rates[rate as usize].as_ref()) {
            [None, None] => return None,
            [Some(old), Some(new)] => [old, new],
            [_, new] => {
                let message = format!(
                    "the {name} are {}",
                    if new.is_some() { "added" } else { "gone" }
                );
                return Some((message.clone(), Sort::of_all(name, message, ROW)));
            }
        };
        let highest = |joint: usize| {
            let floor = self.tolerance.of(self.joints[joint].variable.kind) / TIME_TOLERANCE_S;
            both[0].column(joint).map(f64::abs).fold(floor, f64::max)
        };
        let highest = Vec::from_iter((0..self.joints.len()).map(highest));
        let changes = Series::of(self.rows, |row| {
            let joints = both[0].row(row).iter().zip(both[1].row(row)).zip(&highest);
            joints
                .map(|((old, new), highest)| 100.0 * (new - old).abs() / highest)
                .fold(0.0, f64::max)
        });
        let worst = changes.beyond(RATE_TOLERANCE_PERCENT)?;
        let sort = Sort::of_rows(name, &format!("the {name} changed"), &worst, "%", ROW);
        Some((sort.message.clone(), sort))
    }

    /// If each joint that moved did so by one amount throughout.
    fn gist(&self, moved: &[Moved]) -> Option<String> {
        let phrase = |it: &Moved| {
            let shifts = (0..self.rows).map(|row| self.shift(it.joint, row));
            let by = one_amount(shifts.filter(|it| !it.is_nan()), self.limit(it.kind))?;
            let (name, unit) = (it.name, it.kind.shown_unit());
            (by != "0").then(|| format!("{name} moved by {by} {unit} at every {ROW}"))
        };
        let phrases: Vec<_> = moved.iter().map(phrase).collect::<Option<_>>()?;
        Some(phrases.join("; "))
    }
}

fn table_of(moved: &[Moved]) -> Table {
    let row = |it: &Moved| {
        let (count, at) = (it.worst.failing, it.worst.row + 1);
        vec![
            it.name.to_owned(),
            count.to_string(),
            it.by(),
            at.to_string(),
        ]
    };
    Table {
        title: "Joints that moved".to_owned(),
        columns: ["joint", "waypoints", "by up to", "at waypoint"]
            .map(String::from)
            .into(),
        rows: moved.iter().map(row).collect(),
        ..Table::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robot::description::dh;
    use crate::robot::kinematics::{Configurations, Robot};

    #[test]
    fn a_gist_is_one_shift_of_each_joint_and_nothing_else() {
        let chain = Robot::new(dh::built_in("abb-irb6700-200-260").unwrap())
            .chain()
            .unwrap();
        let solution = |second: f64, edit: fn(&mut Solution)| {
            let values = [0.0, second, 0.0, 0.0, 0.0, 0.0]
                .map(f64::to_radians)
                .repeat(3);
            let mut solution = Solution {
                configurations: Configurations { values, joints: 6 },
                reachable: None,
                durations: None,
                rates: [None, None],
                warnings: Vec::new(),
            };
            edit(&mut solution);
            solution
        };
        let gist = |edit| {
            let sides = [&solution(1.0, |_| {}), &solution(0.5, edit)];
            let tolerance = Tolerance {
                mm: 0.01,
                rad: 1e-5,
            };
            between(sides, chain.joints(), tolerance, false, Draw::Nothing)
                .unwrap()
                .gist
        };
        assert_eq!(
            gist(|_| {}).unwrap(),
            "joint_2 moved by -0.5 deg at every waypoint"
        );
        let further: [fn(&mut Solution); 5] = [
            |it| it.configurations.values[7] += 0.001,
            |it| it.configurations.values[17] += 0.001,
            |it| it.configurations.values.truncate(12),
            |it| it.reachable = Some(vec![true; 3]),
            |it| it.durations = Some(vec![1.0; 3]),
        ];
        assert_eq!(further.map(gist), [const { None }; 5]);
    }
}
