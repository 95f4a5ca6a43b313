//! One step of a job: a move or a command.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

use super::posture::{Posture, Way};

/// The coarsest that an arc is ever cut into chords, which is fine enough to look at.
pub const DRAWING_ERROR_MM: f64 = 0.01;

/// The most chords for one arc, which only a helix of hundreds of turns reaches.
const MAX_CHORDS: f64 = 1e6;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Move(Move),
    Command(Command),
}

impl Step {
    pub fn line(&self) -> u64 {
        match self {
            Self::Move(step) => step.line,
            Self::Command(command) => command.line,
        }
    }

    #[inline]
    pub fn layer(&self) -> u32 {
        match self {
            Self::Move(step) => step.layer,
            Self::Command(command) => command.layer,
        }
    }
}

/// One motion. Lengths are absolute mm.
#[derive(Debug, Clone, PartialEq)]
pub struct Move {
    /// 1-based line in the file, or a packed [`Line`](super::line::Line).
    pub line: u64,
    pub motion: Motion,
    pub from: Point3<f64>,
    pub to: Point3<f64>,
    /// Where the A, B and C axes end up.
    pub rotary_deg: [f64; 3],
    /// This move's own extrusion; negative for a retraction.
    pub e: f64,
    /// Zero for homing, for a CNC control's rapids, before the first F, and where `posture` has a pace.
    pub feed_mm_min: f64,
    /// Counts from 1 in the order of the file and never goes back, except to 0. Layer 0 is the start
    /// code (purge lines too) and the end code, which starts after the last layer's last deposition.
    ///
    /// Where comments mark layers, each mark starts one, even if it deposits nothing. Otherwise each
    /// new height of deposition or turn of a spiral does, also in a milling program, whose cutting
    /// counts as deposition. With neither marks nor deposition, everything is in layer 0.
    pub layer: u32,
    /// `Travel` exactly when `deposit` is false.
    pub feature: Feature,
    /// Never true for a move that stays in place, such as a retraction or its undoing.
    pub deposit: bool,
    /// A cutter feeds straight down, which deposits nothing and yet shapes the part.
    pub plunges: bool,
    /// The axes whose end the file gives outright, and not from wherever they were.
    pub named: AxisSet,
    /// For robots and tables. Held apart, so that G-code need not copy it about.
    pub posture: Option<std::sync::Arc<Posture>>,
}

/// Some of X, Y, Z, a table that rises, A, B and C.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct AxisSet(u8);

impl AxisSet {
    pub const NONE: Self = Self(0);
    pub const LINEAR: Self = Self(0b1111);
    pub const ALL: Self = Self(0b111_1111);

    #[inline]
    pub fn with(self, axis: usize) -> Self {
        Self(self.0 | 1 << axis)
    }

    pub fn has(self, axis: usize) -> bool {
        self.with(axis) == self
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = ["X", "Y", "Z", "the table", "A", "B", "C"].into_iter();
        (0..)
            .zip(names)
            .filter(move |(axis, _)| self.has(*axis))
            .map(|(_, name)| name)
    }
}

impl FromIterator<usize> for AxisSet {
    fn from_iter<I: IntoIterator<Item = usize>>(axes: I) -> Self {
        axes.into_iter().fold(Self::NONE, Self::with)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Motion {
    /// A robot's move to a pose, if it is not straight, is one too.
    Rapid,
    Linear,
    Arc(Arc),
    /// A robot's move to joint values is one too.
    Home,
}

impl Motion {
    #[inline]
    pub fn length_mm(&self, from: Point3<f64>, to: Point3<f64>) -> f64 {
        match self {
            Self::Arc(arc) => arc.length_mm(from, to),
            _ => (to - from).norm(),
        }
    }
}

/// A circular or helical arc from a move's `from` to its `to`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arc {
    /// On the axis, level with `from`.
    pub center: Point3<f64>,
    /// `None` if it is tilted. Then the move's posture has its normal, and it is part of a circle.
    pub plane: Option<Plane>,
    /// Positive is counter-clockwise seen from the positive end of the axis. May exceed a turn.
    pub sweep_rad: f64,
}

impl Arc {
    /// The one from the first point through the second to the third, with its normal and how far
    /// along the second is. `None` if they lie on a line.
    pub fn through([from, via, to]: [Point3<f64>; 3]) -> Option<(Self, Vector3<f64>, f64)> {
        /// The sine of the angle at `from`, below which the points are in line.
        const MIN_SINE: f64 = 1e-9;
        let (a, b) = (via - from, to - from);
        let across = a.cross(&b);
        let normal = across.try_normalize(MIN_SINE * a.norm() * b.norm())?;
        let to_center = (b * a.norm_squared() - a * b.norm_squared()).cross(&across);
        let center = from + to_center * (0.5 / across.norm_squared());
        let [to_via, sweep_rad] = [via, to].map(|point| {
            let (start, end) = (from - center, point - center);
            (start.cross(&end).dot(&normal).atan2(start.dot(&end))).rem_euclid(TAU)
        });
        let is_level = from.z == via.z && from.z == to.z;
        let arc = Self {
            center,
            plane: is_level.then_some(Plane::Xy),
            sweep_rad: sweep_rad * if is_level { normal.z.signum() } else { 1.0 },
        };
        Some((arc, normal, to_via / sweep_rad))
    }

    fn length_mm(&self, from: Point3<f64>, to: Point3<f64>) -> f64 {
        let around = (self.radius_at(from) + self.radius_at(to)) / 2.0 * self.sweep_rad;
        let rise = self
            .plane
            .map(Plane::axes)
            .map(|[.., up]| to[up] - from[up]);
        around.hypot(rise.unwrap_or(0.0))
    }

    pub fn radius_at(&self, point: Point3<f64>) -> f64 {
        match self.plane.map(Plane::axes) {
            Some([u, v, _]) => (point[u] - self.center[u]).hypot(point[v] - self.center[v]),
            None => (point - self.center).norm(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    Xy,
    Zx,
    Yz,
}

impl Plane {
    /// Indices of the two axes in the plane and of its normal, right-handed.
    pub fn axes(self) -> [usize; 3] {
        match self {
            Self::Xy => [0, 1, 2],
            Self::Zx => [2, 0, 1],
            Self::Yz => [1, 2, 0],
        }
    }
}

/// What a move is for, in one vocabulary for all slicers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    /// The file does not say.
    Unknown,
    Travel,
    OuterWall,
    InnerWall,
    /// A wall that the file does not call outer or inner, such as an overhang.
    Wall,
    Skin,
    Infill,
    Bridge,
    GapFill,
    Ironing,
    Support,
    Raft,
    Brim,
    Skirt,
    /// Purge lines, prime towers and ooze shields.
    Purge,
    /// The user's own code.
    Custom,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "",
            Self::Travel => "travel",
            Self::OuterWall => "outer_wall",
            Self::InnerWall => "inner_wall",
            Self::Wall => "wall",
            Self::Skin => "skin",
            Self::Infill => "infill",
            Self::Bridge => "bridge",
            Self::GapFill => "gap_fill",
            Self::Ironing => "ironing",
            Self::Support => "support",
            Self::Raft => "raft",
            Self::Brim => "brim",
            Self::Skirt => "skirt",
            Self::Purge => "purge",
            Self::Custom => "custom",
        }
    }
}

/// A step that is not a move: a temperature, a fan, a tool, a dwell, a macro.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub line: u64,
    pub layer: u32,
    /// Shared between its uses.
    pub instruction: std::sync::Arc<Instruction>,
}

impl std::ops::Deref for Command {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        &self.instruction
    }
}

/// A command, wherever it stands.
#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    /// As [`Command::spelled_name`] gives it: `M104`, `T1`, `PRINT_START`. A word that no command or
    /// move has a place for is one too: `S`, `#100=`, `A_P=`. So is a remark of the reader's, in
    /// parentheses: `(not run)`. Outside `read`, only ever compared.
    pub name: String,
    /// The rest, spelled one way: two commands that mean the same have equal arguments.
    pub arguments: String,
    pub role: CommandRole,
    pub sets: Vec<Setting>,
    pub loses: Loss,
}

/// What is unknown after a command, until the file states it again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Nothing,
    /// It may move the tool or shift the frame.
    Position,
    /// It runs other code, which may also change how numbers are read.
    PositionAndModes,
}

/// A part of the machine's state, which holds for the moves that follow.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Tool(u16),
    /// Of a spindle or an extruder's screw, in the file's own unit.
    SpindleSpeed(f64),
    SpindleReversed(bool),
    /// A key starts with the name of what is set: `fan:0:S`. `None` unsets it.
    Value {
        key: String,
        value: Option<String>,
    },
    /// A way of reading numbers is stated, such as the unit. The moves show which.
    Stated(&'static str),
    /// Unsets all keys that start so.
    Clear(String),
}

impl Setting {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Value { key, .. } | Self::Clear(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandRole {
    /// Its effect rests on all that is in force: a subroutine that is not run, a save, a condition.
    /// It counts in every mode.
    Unmodelled,
    /// Shifts, scales or ends the job, or changes the tool. It counts in every mode. If it sets
    /// nothing, its uses add up.
    Geometry,
    /// What it sets spoils a bead and is harmless between beads, as when the motors are off.
    /// If it sets nothing, its uses add up.
    Hindrance,
    /// Sets temperatures, fans and the like. If it sets nothing it acts once, as a dwell does.
    Process,
    /// What it does cannot be followed: a macro, a pause, a trip to clean the nozzle.
    Unknown,
    /// Known to have no bearing on the part: reports, beeps, lights.
    Report,
    /// Progress, time estimates and display text.
    Progress,
    /// Only says how to read the moves (G21, G90, M83, G92), so the moves already show its effect.
    Notation,
}

impl Command {
    /// A name that a user gives, as every language must spell it: upper case, no leading zeros.
    pub fn spelled_name(word: &str) -> Option<String> {
        let allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "_.$".contains(c);
        if word.is_empty() || !word.chars().all(allowed) {
            return None;
        }
        let (letter, number) = word.split_at(1);
        Some(match number.parse::<u32>() {
            Ok(number) => format!("{letter}{number}"),
            Err(_) => word.to_owned(),
        })
    }
}

impl Instruction {
    /// Whether it does something that the moves do not show.
    pub fn acts(&self) -> bool {
        !matches!(self.role, CommandRole::Progress | CommandRole::Notation)
    }

    /// The name and the arguments.
    pub fn text(&self) -> String {
        let mut text = [&self.name, " ", &self.arguments].concat();
        text.truncate(text.trim_end().len());
        text
    }
}

impl Move {
    /// As `goldpath moves` calls it.
    pub fn kind(&self) -> &'static str {
        match (self.motion, self.posture.as_ref().map(|it| it.way)) {
            (_, Some(Way::Ptp)) => "ptp",
            (_, Some(Way::Joint(_))) => "joint",
            (Motion::Rapid, _) => "rapid",
            (Motion::Linear, _) => "linear",
            (Motion::Arc(_), _) => "arc",
            (Motion::Home, _) => "home",
        }
    }

    /// From the centre of a tilted arc to its start, and to where it is a quarter turn later.
    pub fn spokes(&self, arc: &Arc) -> [Vector3<f64>; 2] {
        let normal = self
            .posture
            .as_ref()
            .map_or(Vector3::z(), |it| it.arc_normal);
        let start = self.from - arc.center;
        [start, normal.cross(&start)]
    }

    /// The point a fraction `t` of the way along.
    #[inline]
    pub fn point_at(&self, t: f64) -> Point3<f64> {
        self.course().at(t)
    }

    /// For many points of one move.
    #[inline]
    pub fn course(&self) -> Course {
        let bend = match &self.motion {
            Motion::Arc(arc) => Some((*arc, self.bend(arc))),
            _ => None,
        };
        Course {
            from: self.from,
            to: self.to,
            bend,
        }
    }

    fn bend(&self, arc: &Arc) -> Bend {
        let Some([u, v, _]) = arc.plane.map(Plane::axes) else {
            return Bend::Tilted(self.spokes(arc));
        };
        let start = self.from - arc.center;
        Bend::InPlane {
            axes: [u, v],
            radii: [self.from, self.to].map(|it| arc.radius_at(it)),
            start_rad: start[v].atan2(start[u]),
        }
    }

    #[inline]
    pub fn length_mm(&self) -> f64 {
        self.motion.length_mm(self.from, self.to)
    }

    /// How many chords follow it to within `error_mm`.
    pub fn chord_count(&self, error_mm: f64) -> u32 {
        let Motion::Arc(arc) = &self.motion else {
            return 1;
        };
        let radius = arc.radius_at(self.from).max(arc.radius_at(self.to));
        // A chord over a small angle stands off its arc by radius × angle² / 8.
        let angle = (8.0 * error_mm / radius).sqrt().min(1.0);
        (arc.sweep_rad.abs() / angle).ceil().clamp(1.0, MAX_CHORDS) as u32
    }

    /// The ends of each of those chords.
    #[inline]
    pub fn chords(&self, error_mm: f64) -> impl Iterator<Item = [Point3<f64>; 2]> {
        let (count, course, mut from) = (self.chord_count(error_mm), self.course(), self.from);
        (1..=count).map(move |chord| {
            let to = match chord == count {
                true => self.to,
                false => course.at(f64::from(chord) / f64::from(count)),
            };
            [std::mem::replace(&mut from, to), to]
        })
    }
}

/// Where a move goes. An arc's radius and height change evenly.
pub struct Course {
    from: Point3<f64>,
    to: Point3<f64>,
    bend: Option<(Arc, Bend)>,
}

enum Bend {
    InPlane {
        axes: [usize; 2],
        radii: [f64; 2],
        start_rad: f64,
    },
    Tilted([Vector3<f64>; 2]),
}

impl Course {
    /// The point a fraction `t` of the way along.
    #[inline(always)]
    pub fn at(&self, t: f64) -> Point3<f64> {
        let mut point = self.from + (self.to - self.from) * t;
        match &self.bend {
            None => {}
            Some((arc, Bend::Tilted([start, later]))) => {
                let (sin, cos) = (arc.sweep_rad * t).sin_cos();
                point = arc.center + start * cos + later * sin;
            }
            &Some((
                arc,
                Bend::InPlane {
                    axes: [u, v],
                    radii,
                    start_rad,
                },
            )) => {
                let radius = radii[0] * (1.0 - t) + radii[1] * t;
                let (sin, cos) = (start_rad + arc.sweep_rad * t).sin_cos();
                point[u] = arc.center[u] + radius * cos;
                point[v] = arc.center[v] + radius * sin;
            }
        }
        point
    }
}
