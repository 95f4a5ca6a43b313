//! Where the tool should be, in the build plate's frame: from G-code or from a table.

use std::io::Read;

use nalgebra::{Point3, UnitQuaternion, Vector3};

use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::table::Table;
use crate::base::units::{Dimension, Units};
use crate::findings::arm::tables::{self, Csv, size_of};
use crate::robot::kinematics::Pose;
use crate::toolpath::step::{Motion, Step};

const MAX_TARGETS: usize = 20_000_000;

/// What `columns` may name beside a pose.
pub const FIELDS: [&str; 6] = ["nx", "ny", "nz", "normal", "time", "feed"];

/// At least one. Each list that is not empty has an entry for each point.
#[derive(Debug, Default)]
pub struct Targets {
    pub points: Vec<Point3<f64>>,
    normals: Vec<Vector3<f64>>,
    pub rotations: Vec<UnitQuaternion<f64>>,
    /// Seconds from the target before; NaN where unknown.
    pub durations: Vec<f64>,
    /// In the G-code or the table.
    pub lines: Vec<u64>,
    /// Whether the G-code also moves rotary axes, which the targets do not show.
    pub has_rotary_axes: bool,
}

/// Which moves of a job are targets.
#[derive(Debug, Clone, Copy, Default)]
pub struct Selection {
    pub only_deposit: bool,
    pub max_step_mm: Option<f64>,
}

/// A table is text, and none of its lines starts with a G word.
pub fn looks_like_gcode(input: &Input) -> Result<bool> {
    let mut start = Vec::new();
    let read = input.open()?.take(1 << 20).read_to_end(&mut start);
    read.map_err(|error| input.unreadable(&error))?;
    let Ok(text) = crate::base::encoding::decode(start) else {
        return Ok(true);
    };
    let is_code = |line: &str| {
        let line = line.trim_start();
        let line = line.strip_prefix(['N', 'n']).map_or(line, |it| {
            it.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
        });
        matches!(line.as_bytes(), [b'G' | b'g', b'0'..=b'9', ..]) && !line.contains([',', '\t'])
    };
    // Thumbnails and settings can fill the start of a file.
    Ok(text.lines().any(is_code)
        || text
            .lines()
            .all(|line| line.is_empty() || line.starts_with([';', '('])))
}

impl Targets {
    pub fn from_steps(
        steps: impl Iterator<Item = Result<Step>>,
        selection: Selection,
    ) -> Result<Self> {
        let mut targets = Self::default();
        // Since the last target, over moves that were left out.
        let mut seconds = 0.0;
        for step in steps {
            let Step::Move(step) = step? else { continue };
            targets.has_rotary_axes |= step.rotary_deg != [0.0; 3];
            let length = step.length_mm();
            let parts = selection
                .max_step_mm
                .map_or(1.0, |most| (length / most - 1e-9).ceil().max(1.0));
            let duration = match step.motion {
                _ if length == 0.0 => continue,
                Motion::Home => f64::NAN,
                _ if step.feed_mm_min > 0.0 => length / step.feed_mm_min * 60.0,
                _ => f64::NAN,
            };
            let stays = parts == 1.0 && step.to == step.from;
            if stays || step.motion == Motion::Home || (selection.only_deposit && !step.deposit) {
                seconds += duration;
                continue;
            }
            if targets.points.len() as f64 + parts > MAX_TARGETS as f64 {
                return Err(Problem::new(format!(
                    "more than {MAX_TARGETS} targets, the limit for a case"
                ))
                .on_line(step.line));
            }
            for part in 1..=parts as usize {
                let is_end = part == parts as usize;
                targets.points.push(if is_end {
                    step.to
                } else {
                    step.point_at(part as f64 / parts)
                });
                targets
                    .durations
                    .push(std::mem::take(&mut seconds) + duration / parts);
                targets.lines.push(step.line);
            }
        }
        match targets.points.is_empty() {
            true if selection.only_deposit => Err(Problem::new(
                "has no moves that deposit, so there are no targets",
            )),
            true => Err(Problem::new("has no moves, so there are no targets")),
            false => Ok(targets),
        }
    }

    /// Times and directions that cannot be read are a problem only if a check needs them.
    pub fn from_table(table: &Table, needs_times: bool, needs_normals: bool) -> Result<Self> {
        let points = tables::points(table, &[3, 6])?;
        let (normals, rotations) = (tables::normals(table)?, tables::rotations(table)?);
        if needs_normals && normals.is_none() && rotations.is_none() && !table.is_chosen() {
            refuse_unread_directions(table)?;
        }
        let durations = match durations(table) {
            Ok(None) => durations_at_feed(table, &points),
            other => other,
        };
        Ok(Self {
            normals: normals.unwrap_or_default(),
            rotations: rotations.unwrap_or_default(),
            durations: durations
                .or_else(|it| if needs_times { Err(it) } else { Ok(None) })?
                .unwrap_or_default(),
            lines: (0..table.rows()).map_while(|row| table.line(row)).collect(),
            points,
            has_rotary_axes: false,
        })
    }

    /// As given, else opposite to the Z of the given orientation, else the plate's +Z.
    pub fn normal(&self, row: usize) -> Vector3<f64> {
        let from_rotation = || {
            self.rotations
                .get(row)
                .map(|rotation| rotation * -Vector3::z())
        };
        self.normals
            .get(row)
            .copied()
            .or_else(from_rotation)
            .unwrap_or(Vector3::z())
    }

    /// The file behind `{targets}`, in another frame.
    pub fn csv(&self, frame_from_plate: &Pose, units: Units) -> String {
        let is_timed =
            !self.durations.is_empty() && self.durations.iter().skip(1).all(|it| it.is_finite());
        let mut header = vec!["x", "y", "z", "nx", "ny", "nz"];
        header.extend(
            self.rotations
                .first()
                .iter()
                .flat_map(|_| ["qw", "qx", "qy", "qz"]),
        );
        header.extend(is_timed.then_some("time"));
        let (mut csv, mut seconds) = (Csv::new(&header), 0.0);
        let (length, time) = (
            size_of(units, Dimension::Length),
            size_of(units, Dimension::Time),
        );
        for (row, point) in self.points.iter().enumerate() {
            let (point, normal) = (
                frame_from_plate * point / length,
                frame_from_plate * self.normal(row),
            );
            let rotation = self
                .rotations
                .get(row)
                .map(|it| frame_from_plate.rotation * it);
            let rotation = rotation.into_iter().flat_map(|q| [q.w, q.i, q.j, q.k]);
            seconds += self.durations.get(row).filter(|_| row > 0).unwrap_or(&0.0);
            csv.row(
                point
                    .iter()
                    .chain(&normal)
                    .copied()
                    .chain(rotation)
                    .chain(is_timed.then_some(seconds / time)),
            );
        }
        csv.0
    }
}

/// Passing over these would hold the tool against the plate's +Z, which a solver that ignores them meets.
fn refuse_unread_directions(table: &Table) -> Result<()> {
    let lettered = [
        ["i", "j", "k"],
        ["a", "b", "c"],
        ["w", "p", "r"],
        ["rx", "ry", "rz"],
        ["q2", "q3", "q4"],
    ];
    let mut spellings = lettered
        .map(|names| names.map(String::from).to_vec())
        .to_vec();
    for group in [
        "quaternion",
        "quat",
        "q",
        "orientation",
        "rotation",
        "euler",
        "direction",
        "dir",
        "axis",
        "tool_axis",
    ] {
        for members in [["[0]", "[1]", "[2]"], [".x", ".y", ".z"]] {
            spellings.push(members.map(|member| format!("{group}{member}")).to_vec());
        }
    }
    let Some(columns) = table.find_all(&spellings)? else {
        return Ok(());
    };
    let names: Vec<_> = columns.into_iter().map(|it| table.name(it)).collect();
    let message = format!(
        "`{}` may give the tool's direction, but their names do not say how",
        names.join("`, `")
    );
    Err(Problem::new(message).help(
        "say so in `columns`, with `nx`, `ny` and `nz`, with `qw` to `qz`, or with `roll`, `pitch` and `yaw`; with `columns: {}` the normal is the plate's +Z",
    ))
}

/// In seconds, from one column or from the two of a ROS duration.
fn times(table: &Table) -> Result<Option<Vec<f64>>> {
    let names = [
        "time",
        "times",
        "t",
        "timestamp",
        "timestamps",
        "time_from_start",
    ];
    if let Some(column) = table.find(&names)? {
        return table.quantities(&[(column, Dimension::Time)]).map(Some);
    }
    let parts = [["sec", "nanosec"], ["secs", "nsecs"]].map(|it| it.map(String::from).to_vec());
    let Some(&[whole, nano]) = table.find_all(&parts)?.as_deref() else {
        return Ok(None);
    };
    let (whole, nano) = (table.numbers(whole)?, table.numbers(nano)?);
    let since_first = |(seconds, nano): (&f64, &f64)| seconds - whole[0] + nano * 1e-9;
    Ok(Some(whole.iter().zip(nano).map(since_first).collect()))
}

/// From the table's times, if it has any.
pub fn durations(table: &Table) -> Result<Option<Vec<f64>>> {
    let Some(times) = times(table)? else {
        return Ok(None);
    };
    if let Some(row) = (1..times.len()).find(|&row| times[row] < times[row - 1]) {
        return Err(table.fault(row, Problem::new("the time goes backwards")));
    }
    Ok(Some(
        [f64::NAN]
            .into_iter()
            .chain(times.windows(2).map(|pair| pair[1] - pair[0]))
            .collect(),
    ))
}

/// A feed is in mm/min, as in G-code, unless its header gives a unit.
fn durations_at_feed(table: &Table, points: &[Point3<f64>]) -> Result<Option<Vec<f64>>> {
    let Some(column) = table.find(&["feed"])? else {
        return Ok(None);
    };
    let speeds = match column.has_unit() {
        true => table.quantities(&[(column, Dimension::Speed)])?,
        false => table
            .numbers(column)?
            .iter()
            .map(|feed| feed / 60.0)
            .collect(),
    };
    let duration = |row: usize| match row > 0 && speeds[row] > 0.0 {
        true => (points[row] - points[row - 1]).norm() / speeds[row],
        false => f64::NAN,
    };
    Ok(Some((0..points.len()).map(duration).collect()))
}
