//! One step of a job: a move or a command.

mod arc;
mod axes;
mod command;
mod feature;

use nalgebra::{Point3, Vector3};

pub use self::arc::{Arc, Plane};
pub use self::axes::AxisSet;
pub use self::command::{Command, CommandRole, Instruction, Loss, Setting};
pub use self::feature::Feature;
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
