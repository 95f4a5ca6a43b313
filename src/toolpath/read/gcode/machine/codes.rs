//! The G codes that are worked out.

use crate::base::units::MM_PER_INCH;
use crate::toolpath::read::gcode::syntax::bits;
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
        match code {
            1.0 => Some(Self::Linear),
            0.0 => Some(Self::Rapid),
            2.0 => Some(Self::Clockwise),
            3.0 => Some(Self::Counterclockwise),
            _ => None,
        }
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
    /// Not worked out here: the firmware's table says what it does, if it has the code.
    Listed,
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
pub const ALL: &str = "ABCDEFHIJKLMNOPQRSTUVWXYZ@^";

/// `letters` are the others on the line.
pub fn meaning(code: f64, is_printer: bool, letters: u32) -> Option<Meaning> {
    use Meaning::*;
    if let Some(mode) = Mode::of_move(code) {
        return Some(Motion(mode));
    }
    let tenths = (code * 10.0).round();
    if code < 0.0 || (code * 10.0 - tenths).abs() > TENTHS_SLACK {
        return None;
    }
    let has = |wanted| letters & bits(wanted) != 0;
    Some(match (tenths as u32 / 10, tenths as u32 % 10) {
        (10, 0) if has("L") => Takes(Taker::SetWorkOffset),
        (17, 0) => Plane(self::Plane::Xy),
        (18, 0) => Plane(self::Plane::Zx),
        (19, 0) => Plane(self::Plane::Yz),
        (20 | 700, 0) => Unit(MM_PER_INCH),
        (21 | 710, 0) => Unit(1.0),
        (28, 0) if is_printer => Takes(Taker::Home),
        (30 | 80, _) if is_printer => return None,
        (70..=89, _) if is_printer && !has("Z") => return None,
        (28, 0) => Takes(Taker::Return(0)),
        (30, 0) => Takes(Taker::Return(1)),
        (28, 1) if !has("XYZ") => Takes(Taker::StoreReturn(0)),
        (30, 1) if !has("XYZ") => Takes(Taker::StoreReturn(1)),
        (52, 0) => Takes(Taker::LocalOffset),
        (53, 0) => MachineCoordinates,
        (whole @ 54..=58, 0) => WorkOffset(whole - 53),
        (59, tenth @ 0..=3) => WorkOffset(6 + tenth),
        // Siemens' units, unless they are a lathe's cycles.
        (70 | 71, 0) if !has("PQUW") => Unit(if code == 70.0 { MM_PER_INCH } else { 1.0 }),
        (whole @ (73 | 74 | 81..=86 | 89), 0) => Motion(Mode::Cycle(whole as u8)),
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
        _ => return None,
    })
}
