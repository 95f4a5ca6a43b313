//! One step of a job: a move or a command.

use nalgebra::Point3;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Move(Move),
    Command(Command),
}

/// One motion. Lengths are absolute mm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Move {
    /// 1-based line in the file.
    pub line: u64,
    pub motion: Motion,
    pub from: Point3<f64>,
    pub to: Point3<f64>,
    /// Where the A, B and C axes end up.
    pub rotary_deg: [f64; 3],
    /// This move's own extrusion; negative for a retraction.
    pub e: f64,
    /// Zero for homing, for a CNC control's rapids, and before the first F.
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
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Motion {
    Rapid,
    Linear,
    Arc(Arc),
    Home,
}

impl Motion {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Rapid => "rapid",
            Self::Linear => "linear",
            Self::Arc(_) => "arc",
            Self::Home => "home",
        }
    }
}

/// A circular or helical arc from a move's `from` to its `to`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arc {
    /// On the axis, level with `from`.
    pub center: Point3<f64>,
    pub plane: Plane,
    /// Positive is counter-clockwise seen from the positive end of the axis. May exceed a turn.
    pub sweep_rad: f64,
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

/// An instruction that is not a move: a temperature, a fan, a tool, a dwell, a macro.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub line: u64,
    pub layer: u32,
    /// Upper case with no leading zeros: `M104`, `T1`, `PRINT_START`. A word that no command or
    /// move has a place for is one too: `S`, `#100=`, `A_P=`.
    pub name: String,
    /// The rest, spelled one way: two commands that mean the same have equal arguments.
    pub arguments: String,
    pub role: CommandRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandRole {
    /// Changes what the machine does. Unknown commands count as such.
    Process,
    /// May move the tool in a way that no move shows, so even `shape` compares its text.
    Unmodelled,
    /// Progress, time estimates and display text.
    Progress,
    /// Only says how to read the moves (G21, G90, M83, G92), so the moves already show its effect.
    Notation,
}

impl Command {
    /// The name for a line that does not run where it stands, such as one after M30.
    pub const NOT_RUN: &str = "(not run)";

    /// Whether it does something that the moves do not show.
    pub fn acts(&self) -> bool {
        matches!(self.role, CommandRole::Process | CommandRole::Unmodelled)
    }

    /// Whether this is a code or a macro, rather than a loose word or a line that does not run.
    pub fn is_code(&self) -> bool {
        self.name.len() > 1 && !self.name.ends_with('=') && self.name != Self::NOT_RUN
    }
}

impl Move {
    /// The point a fraction `t` of the way along. An arc's radius and height change evenly.
    pub fn point_at(&self, t: f64) -> Point3<f64> {
        let mut point = self.from + (self.to - self.from) * t;
        if let Motion::Arc(arc) = &self.motion {
            let [u, v, _] = arc.plane.axes();
            let (start, end) = (self.from - arc.center, self.to - arc.center);
            let radius = start[u].hypot(start[v]) * (1.0 - t) + end[u].hypot(end[v]) * t;
            let (sin, cos) = (start[v].atan2(start[u]) + arc.sweep_rad * t).sin_cos();
            point[u] = arc.center[u] + radius * cos;
            point[v] = arc.center[v] + radius * sin;
        }
        point
    }

    #[inline]
    pub fn length_mm(&self) -> f64 {
        match &self.motion {
            Motion::Arc(arc) => self.length_around_mm(arc),
            _ => (self.to - self.from).norm(),
        }
    }

    fn length_around_mm(&self, arc: &Arc) -> f64 {
        let [u, v, normal] = arc.plane.axes();
        let radius =
            |point: Point3<f64>| (point[u] - arc.center[u]).hypot(point[v] - arc.center[v]);
        let around = (radius(self.from) + radius(self.to)) / 2.0 * arc.sweep_rad;
        around.hypot(self.to[normal] - self.from[normal])
    }
}
