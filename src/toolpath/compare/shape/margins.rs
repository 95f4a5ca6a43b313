//! The start and end code, which `beads` compares as `path` does.
//!
//! Which bead comes first or last depends on their order. So the way to the first and off the last
//! is travel, and what is set on those ways counts by the state that it leaves.

use crate::base::problem::Result;
use crate::toolpath::compare::mismatch::Mismatch;
use crate::toolpath::compare::ordered;
use crate::toolpath::compare::piece::{Axes, Kind, Piece, position};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::compare::state::{State, is_set_for_each_bead};
use crate::toolpath::segment::Bounds;
use crate::toolpath::step::{AxisSet, Setting};

#[derive(Default)]
pub struct Margins {
    start: Vec<Piece>,
    end: Vec<Piece>,
    /// For each of `end`, the steady print of the state before it.
    prints: Vec<u64>,
    state: State,
    /// Where the first bead or plunge starts, and the last one ends.
    ends: Option<[Axes; 2]>,
    /// Around them all.
    part: Bounds,
}

impl Margins {
    pub fn len(&self) -> usize {
        self.start.len() + self.end.len()
    }

    pub fn has_begun(&self) -> bool {
        self.ends.is_some()
    }

    pub fn observe(&mut self, piece: &Piece) {
        if piece.plunges || piece.deposit && piece.layer > 0 {
            self.ends.get_or_insert([piece.from; 2])[1] = piece.to;
            self.part.add(&position(&piece.from));
            self.part.add(&position(&piece.to));
            self.end.clear();
            self.prints.clear();
        } else if self.has_begun() && piece.layer == 0 || matches!(piece.kind, Kind::End) {
            self.end.push(piece.clone());
            self.prints.push(self.state.steady_print());
        } else if piece.layer == 0 {
            self.start.push(piece.clone());
        }
        if let Kind::Command(command) = &piece.kind {
            self.state.apply(command, piece.tool, Mode::Beads);
        }
    }

    pub fn mismatches(
        jobs: [&Self; 2],
        rules: &Rules,
        mut report: impl FnMut(Mismatch),
    ) -> Result<()> {
        let has_moved = |end: usize| {
            let pair = jobs[0].ends.zip(jobs[1].ends);
            pair.is_some_and(|(a, b)| (a[end] - b[end]).xy().norm() > rules.reach_mm())
        };
        let mut found = compare(jobs.map(|job| job.start_code(|_| false)), rules)?;
        // In a file with no layer marks, the start code may hold the way to the first bead.
        for has_moves in [false, true] {
            if !found.is_empty() && has_moved(0) {
                let starts =
                    jobs.map(|job| job.start_code(|piece| job.is_entry(piece, has_moves, rules)));
                found = std::cmp::min_by_key(found, compare(starts, rules)?, Vec::len);
            }
        }
        found.into_iter().for_each(&mut report);
        let as_they_are = compare(jobs.map(|job| job.end.clone()), rules)?;
        if !as_they_are.is_empty() {
            let exits = jobs.map(|job| job.exit(has_moved(1), rules));
            let is_state_alike = jobs[0].prints.get(exits[0]) == jobs[1].prints.get(exits[1]);
            // Or else the settings on the way off are compared one by one, which names the odd one.
            let exits = if is_state_alike {
                exits
            } else {
                jobs.map(|job| job.exit(false, rules))
            };
            let ends = [0, 1].map(|side| jobs[side].end_code(exits[side]));
            compare(ends, rules)?.into_iter().for_each(report);
        }
        Ok(())
    }

    /// Whether it may be part of the way to the first bead, which perhaps `has_moves`.
    fn is_entry(&self, piece: &Piece, has_moves: bool, rules: &Rules) -> bool {
        match (&piece.kind, self.ends) {
            (Kind::Command(command), _) => !command.sets.is_empty(),
            (Kind::Home, _) | (_, None) => false,
            (_, Some([first, _])) => {
                has_moves && !piece.deposit && (piece.to - first).xy().norm() <= rules.reach_mm()
            }
        }
    }

    /// Less its last pieces, as far as they are on the way.
    fn start_code(&self, is_on_the_way: impl Fn(&Piece) -> bool) -> Vec<Piece> {
        let way = self.start.iter().rev().take_while(|it| is_on_the_way(it));
        let mut pieces = self.start[..self.start.len() - way.count()].to_vec();
        let last = pieces.last().or(self.start.first()).or(self.end.last());
        let at = pieces.last().map_or(Axes::zeros(), |piece| piece.to);
        pieces.extend(last.map(|piece| piece.standing_at(at, Kind::End)));
        pieces
    }

    /// How many pieces of the end code are the way off the last bead, such as a wipe. Any setting
    /// may be among them if that bead `has_moved`.
    fn exit(&self, has_moved: bool, rules: &Rules) -> usize {
        let (reach, level) = (rules.reach_mm(), self.ends.map_or(0.0, |ends| ends[1].z));
        let is_on_the_way = |piece: &&Piece| match &piece.kind {
            Kind::Command(command) => {
                has_moved && !command.sets.is_empty() || command.sets.iter().any(goes_with_a_bead)
            }
            Kind::Home | Kind::End => false,
            _ => {
                let is_over_part = |axis: usize| {
                    (self.part.min[axis] - reach..=self.part.max[axis] + reach)
                        .contains(&piece.to[axis])
                };
                (piece.to.z - level).abs() <= reach && is_over_part(0) && is_over_part(1)
            }
        };
        // After a setting, a move with no retraction is the end code's own.
        let mut is_set = false;
        let goes_on = |piece: &&Piece| {
            is_set |=
                matches!(&piece.kind, Kind::Command(it) if !it.sets.iter().any(goes_with_a_bead));
            !(is_set && piece.goes_somewhere() && piece.e >= 0.0)
        };
        self.end
            .iter()
            .take_while(is_on_the_way)
            .take_while(goes_on)
            .count()
    }

    /// After the first `exit` pieces, which stand as one retraction. X and Y count from the end of
    /// those until a move names them.
    fn end_code(&self, exit: usize) -> Vec<Piece> {
        let (way, rest) = self.end.split_at(exit);
        let Some(first) = rest.first() else {
            return Vec::new();
        };
        let (origin, mut at) = (first.from, Axes::z() * first.from.z);
        let e = way.iter().map(|piece| piece.e).sum();
        let mut pieces = vec![Piece {
            e,
            ..first.standing_at(at, Kind::Linear)
        }];
        let mut floating = AxisSet::from_iter([0, 1]);
        for mut piece in rest.iter().cloned() {
            let fixed = floating.within(piece.named);
            floating = floating.without(fixed);
            for axis in (0..2).filter(|axis| floating.has(*axis)) {
                piece.to[axis] -= origin[axis];
            }
            piece.from = std::mem::replace(&mut at, piece.to);
            let arrival = (fixed != AxisSet::NONE).then(|| piece.arrival(fixed, piece.to));
            pieces.extend([piece].into_iter().chain(arrival));
        }
        pieces
    }
}

fn goes_with_a_bead(setting: &Setting) -> bool {
    setting.key().is_some_and(is_set_for_each_bead)
}

/// Each list closes with an end, or is empty.
fn compare(jobs: [Vec<Piece>; 2], rules: &Rules) -> Result<Vec<Mismatch>> {
    if jobs.iter().any(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let jobs = jobs.map(|pieces| ordered::Track::of(&pieces));
    ordered::mismatches(jobs, &rules.under(Mode::Path)).collect()
}
