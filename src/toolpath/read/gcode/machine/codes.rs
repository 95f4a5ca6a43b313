//! What each G code means.

use crate::base::units::MM_PER_INCH;
use crate::toolpath::read::gcode::syntax::{bit, bits};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::Plane;

/// A code such as 38.2 is not exact in binary.
const TENTHS_SLACK: f64 = 1e-6;

/// What axis words do when no code on their line takes them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Rapid,
    Linear,
    Clockwise,
    Counterclockwise,
    /// A drilling cycle, by its code.
    Cycle(u8),
    /// A spline, a thread or the like, by its code.
    Unmodelled(Kind, f64),
}

impl Mode {
    #[inline]
    pub fn of_move(code: f64) -> Option<Self> {
        let modes = [
            Self::Rapid,
            Self::Linear,
            Self::Clockwise,
            Self::Counterclockwise,
        ];
        modes
            .get(code as usize)
            .copied()
            .filter(|_| code as usize as f64 == code)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FeedMode {
    PerMinute,
    PerRevolution,
    InverseTime,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Motion(Mode),
    CancelCycle,
    Plane(Plane),
    /// In mm.
    Unit(f64),
    Relative(bool),
    AbsoluteCentres(bool),
    Feed(FeedMode),
    /// Whether a cycle goes back to where it started, rather than to R.
    RetractToStart(bool),
    /// Counts from 1, as in `G10 L2 P1`.
    WorkOffset(u32),
    MachineCoordinates,
    /// Takes the axis words for something other than a plain move.
    Takes(Taker),
    /// Does not move the tool. Has these arguments.
    Still(&'static str),
    /// Bears on all later moves, until what cancels it. Has these arguments.
    Starts(Kind, &'static str),
    Cancels(Kind),
    Unmodelled(Kind),
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Taker {
    /// A printer's G28.
    Home,
    /// G28 and G30 on a control: through a point, to a stored one.
    Return(usize),
    StoreReturn(usize),
    /// G10 L2 and L20.
    SetWorkOffset,
    /// G92.
    Shift,
    ClearShift,
    SuspendShift,
    RestoreShift,
    /// G52.
    LocalOffset,
}

/// Every letter that can be an argument.
pub const ALL: &str = "ABCDEFHIJKLMNOPQRSTUVWXYZ";

/// `letters` are the others on the line.
pub fn meaning(code: f64, is_printer: bool, letters: u32) -> Meaning {
    use Meaning::*;
    if let Some(mode) = Mode::of_move(code) {
        return Motion(mode);
    }
    let tenths = (code * 10.0).round();
    if code < 0.0 || (code * 10.0 - tenths).abs() > TENTHS_SLACK {
        return Unknown;
    }
    let has = |wanted| letters & bits(wanted) != 0;
    let unmodelled_mode = |kind| Motion(Mode::Unmodelled(kind, code));
    match (tenths as u32 / 10, tenths as u32 % 10) {
        (4, 0) => Still(if is_printer { ALL } else { "PXU" }),
        (5 | 6, _) if has("XY") => unmodelled_mode(Kind::UnknownMotion),
        (10, 0) if letters & bit(b'L') != 0 => Takes(Taker::SetWorkOffset),
        (10 | 11, 0) => Still(ALL),
        (17, 0) => Plane(self::Plane::Xy),
        (18, 0) => Plane(self::Plane::Zx),
        (19, 0) => Plane(self::Plane::Yz),
        (20 | 700, 0) => Unit(MM_PER_INCH),
        (21 | 710, 0) => Unit(1.0),
        (28, 0) if is_printer => Takes(Taker::Home),
        // Levelling, probing, cleaning and parking: not part of the job, and given no path.
        (12 | 26 | 27 | 29..=32 | 34 | 35 | 39 | 80, _) if is_printer => Still(ALL),
        (42 | 60 | 61, 0) if is_printer && !has("D") => Unknown,
        (70..=89, _) if is_printer && !has("Z") => Unknown,
        (7 | 16, 0) | (7 | 12, 1) => Starts(Kind::Transform, ALL),
        (8 | 15, 0) | (13 | 50, 1) => Cancels(Kind::Transform),
        (50, 0) if !has("XZS") => Cancels(Kind::Transform),
        (51, 0 | 1) => Starts(Kind::Transform, ALL),
        (12 | 13, 0) => Unmodelled(Kind::Cycle),
        (28, 0) => Takes(Taker::Return(0)),
        (30, 0) => Takes(Taker::Return(1)),
        (28, 1) if !has("XYZ") => Takes(Taker::StoreReturn(0)),
        (30, 1) if !has("XYZ") => Takes(Taker::StoreReturn(1)),
        (32 | 33 | 38, _) => unmodelled_mode(Kind::UnknownMotion),
        (40, 0) => Cancels(Kind::CutterCompensation),
        (41 | 42, _) => Starts(Kind::CutterCompensation, "D"),
        // The tip of the tool is where the numbers say, whatever its length.
        (43, 1) => Still(ALL),
        (43 | 44, _) => Still("H"),
        (9 | 49 | 61 | 96 | 97, _) => Still(""),
        (54, 1) | (64 | 154 | 187, 0) => Still("PQ"),
        (52, 0) => Takes(Taker::LocalOffset),
        (53, 0) => MachineCoordinates,
        (whole @ 54..=58, 0) => WorkOffset(whole - 53),
        (59, tenth @ 0..=3) => WorkOffset(6 + tenth),
        (65, 0) => Unmodelled(Kind::Subroutine),
        (66, _) => Starts(Kind::Subroutine, ALL),
        (67, 0) => Cancels(Kind::Subroutine),
        (68, _) => Starts(Kind::Rotation, ALL),
        (69, _) => Cancels(Kind::Rotation),
        // Siemens' units, unless they are a lathe's cycles.
        (70 | 71, 0) if !has("PQUW") => Unit(if code == 70.0 { MM_PER_INCH } else { 1.0 }),
        (70..=72, _) => Unmodelled(Kind::Cycle),
        (whole @ (73 | 74 | 81..=86 | 89), 0) => Motion(Mode::Cycle(whole as u8)),
        (75..=77 | 84 | 87 | 88, _) => unmodelled_mode(Kind::Cycle),
        (80, 0) => CancelCycle,
        (90, 0) => Relative(false),
        (91, 0) => Relative(true),
        (90, 1) => AbsoluteCentres(true),
        (91, 1) => AbsoluteCentres(false),
        (92, 0) => Takes(Taker::Shift),
        (92, 1) => Takes(Taker::ClearShift),
        (92, 2) => Takes(Taker::SuspendShift),
        (92, 3) => Takes(Taker::RestoreShift),
        (93, 0) => Feed(FeedMode::InverseTime),
        (94, 0) => Feed(FeedMode::PerMinute),
        (95, 0) => Feed(FeedMode::PerRevolution),
        (98, 0) => RetractToStart(true),
        (99, 0) => RetractToStart(false),
        _ => Unknown,
    }
}
