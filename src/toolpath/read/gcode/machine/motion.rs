//! G0 to G3: the loaded numbers → a move.

use nalgebra::Point3;

use super::codes::{FeedMode, Mode};
use super::coordinates::{Axes, POLAR};
use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::comments::Remark;
use crate::toolpath::read::gcode::dialect::Deposition;
use crate::toolpath::read::gcode::syntax::{bit, bits, spelled_number};
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::{AxisSet, CommandRole, Feature, Motion, Move, Plane, Step};

impl Machine {
    /// The letters that a move in `mode` has a place for; `None` if it is not one of G0 to G3.
    #[inline]
    pub(super) fn letters_of(&self, mode: Mode) -> Option<u32> {
        let straight =
            self.coordinates.letter_bits | self.dialect.extrusion_letter.map_or(0, bit) | bit(b'F');
        let curved = match self.modes.plane {
            Plane::Xy => const { bits("IJRP") },
            Plane::Zx => const { bits("KIRP") },
            Plane::Yz => const { bits("JKRP") },
        };
        match mode {
            Mode::Rapid | Mode::Linear => Some(straight),
            Mode::Clockwise | Mode::Counterclockwise => Some(straight | curved),
            Mode::Cycle(_) | Mode::Unmodelled(..) => None,
        }
    }

    #[inline]
    pub(super) fn take_feed(&mut self) {
        if let Some(feed) = self.numbers.get(b'F') {
            self.modes.feed = match (self.modes.feed_mode, self.dialect.feed_unit) {
                (FeedMode::InverseTime, _) => feed,
                (FeedMode::PerMinute, Some(unit)) => feed * unit.factor * 60.0,
                _ => feed * self.modes.mm_per_unit,
            };
        }
    }

    /// Where the loaded numbers lead, and the axes that they give outright.
    #[inline(always)]
    pub(super) fn target(&self, origin: Option<&Axes>) -> (Axes, AxisSet) {
        let (coordinates, unit) = (&self.coordinates, self.modes.mm_per_unit);
        let is_relative = self.modes.relative && origin.is_none();
        let origin = origin.unwrap_or(match is_relative {
            true => &coordinates.position,
            false => &coordinates.offset,
        });
        let (mut target, mut named) = coordinates.target(&self.numbers, unit, origin);
        if self.numbers.given & POLAR != 0 {
            [target[0], target[1]] = coordinates.polar_target(&self.numbers, unit, is_relative);
            if self.numbers.given & POLAR == POLAR {
                named = named.with(0).with(1);
            }
        }
        (target, if is_relative { AxisSet::NONE } else { named })
    }

    #[inline]
    pub(super) fn travel(&mut self, mode: Mode, origin: Option<&Axes>) -> Result<()> {
        self.take_feed();
        if self.modes.relative
            && self.dialect.has_regions
            && matches!(self.remark, Remark::Region(_))
        {
            self.overrule_g91();
        }
        let ((target, named), start) = (self.target(origin), self.coordinates.position);
        let across = move || (target[0] - start[0]).hypot(target[1] - start[1]);
        let e = match self
            .dialect
            .extrusion_letter
            .and_then(|letter| self.numbers.get(letter))
        {
            Some(value) => self.extrude(value, across)?,
            None => 0.0,
        };
        let has_axes = self.numbers.given & self.coordinates.letter_bits != 0;
        let is_arc = matches!(mode, Mode::Clockwise | Mode::Counterclockwise);
        if is_arc && (has_axes || self.numbers.given & const { bits("IJKR") } != 0) {
            self.go_around(mode == Mode::Clockwise, target, e, named)?;
        } else if has_axes || e != 0.0 {
            let motion = if mode == Mode::Rapid {
                Motion::Rapid
            } else {
                Motion::Linear
            };
            self.go(motion, target, e, named);
        }
        Ok(())
    }

    #[inline(never)]
    fn go_around(&mut self, clockwise: bool, target: Axes, e: f64, named: AxisSet) -> Result<()> {
        let arc = self.arc(&target, clockwise)?;
        self.go(Motion::Arc(arc), target, e, named);
        Ok(())
    }

    /// The moves will not show the G91, so it goes in as a command that is compared.
    #[cold]
    fn overrule_g91(&mut self) {
        self.modes.relative = false;
        self.notes.warn_once(
            self.line,
            "G91 is passed over for X, Y and Z: ORNL Slicer writes them absolute".into(),
        );
        self.command("G91".into(), String::new(), CommandRole::Geometry);
    }

    /// The moves will not show F, so it goes in as a command that is compared.
    #[cold]
    fn doubt_speed(&mut self) {
        self.doubt(Kind::Variable, "G95", 0);
        self.command(
            "F".into(),
            spelled_number(self.modes.feed),
            CommandRole::Geometry,
        );
    }

    #[inline(always)]
    pub(super) fn go(&mut self, motion: Motion, target: Axes, e: f64, named: AxisSet) {
        let start = std::mem::replace(&mut self.coordinates.position, target);
        let (from, to) = (
            self.coordinates.point(&start),
            self.coordinates.point(&target),
        );
        let deposit = self.deposits(motion, from, to, e);
        let feed_mm_min = self.feed_of(motion, [start, target]);
        let step = Move {
            posture: None,
            line: self.line,
            motion,
            from,
            to,
            rotary_deg: [target[4], target[5], target[6]],
            e,
            feed_mm_min,
            layer: 0,
            feature: match self.remark {
                _ if !deposit => Feature::Travel,
                Remark::Region(feature) if feature != Feature::Travel => feature,
                Remark::Feature(feature) if self.feature == Feature::Unknown => feature,
                _ => self.feature,
            },
            deposit,
            plunges: !deposit && to.z < from.z && self.cuts(motion),
            named,
        };
        if e != 0.0 {
            self.extruder.drawn_back = if e < 0.0 {
                self.extruder.drawn_back - e
            } else {
                0.0
            };
        }
        self.coordinates.unknown = self.coordinates.unknown.without(named);
        if deposit {
            for doubt in self.flow.in_force() {
                self.doubts.submit(self.layers.pushed(), doubt);
            }
        }
        // `G28` and `G91 G28 Z0` mean the same before a G20 as after it.
        let shows_unit = move || motion != Motion::Home && motion.length_mm(from, to) > 0.0;
        self.notes
            .count_move(self.modes.mm_per_unit, deposit, shows_unit);
        self.layers.push(Step::Move(step));
    }

    #[inline(always)]
    fn feed_of(&mut self, motion: Motion, ends: [Axes; 2]) -> f64 {
        match (motion, self.modes.feed_mode) {
            (Motion::Home, _) => 0.0,
            // A printer's G0 goes at F; a control's as fast as it can.
            (Motion::Rapid, _) if self.dialect.firmware.is_none() => 0.0,
            (_, FeedMode::PerMinute) => self.modes.feed,
            (_, FeedMode::PerRevolution) if self.modes.spindle_rpm == 0.0 => {
                self.doubt_speed();
                0.0
            }
            (_, FeedMode::PerRevolution) => self.modes.feed * self.modes.spindle_rpm,
            (_, FeedMode::InverseTime) => self.modes.feed * self.extent(motion, ends),
        }
    }

    /// In mm, or in degrees if only rotary axes move.
    #[inline(never)]
    fn extent(&self, motion: Motion, ends: [Axes; 2]) -> f64 {
        let [from, to] = ends.map(|it| self.coordinates.point(&it));
        let turns = (4..7).map(|axis| (ends[1][axis] - ends[0][axis]).powi(2));
        let length_mm = Some(motion.length_mm(from, to)).filter(|it| *it > 0.0);
        length_mm.unwrap_or(turns.sum::<f64>().sqrt())
    }

    /// Whether this is a feed move of a machine whose feed moves all cut.
    #[inline(always)]
    fn cuts(&self, motion: Motion) -> bool {
        // A tapping cycle starts the spindle itself.
        let taps = matches!(self.modes.motion, Some(Mode::Cycle(74 | 84)));
        matches!(self.dialect.deposition, Deposition::Feed { .. })
            && motion == Motion::Linear
            && (taps || self.switched_on && !self.has_zero_speed)
            && self.remark != Remark::Region(Feature::Travel)
    }

    #[inline(always)]
    fn deposits(&self, motion: Motion, from: Point3<f64>, to: Point3<f64>, e: f64) -> bool {
        let goes_across = from.x != to.x || from.y != to.y || matches!(motion, Motion::Arc(_));
        let goes = goes_across || from.z != to.z;
        let feeds = self.switched_on && !matches!(motion, Motion::Rapid | Motion::Home);
        match (&self.dialect.deposition, self.remark) {
            // Straight up or down after a retraction, the filament comes back, perhaps with an extra.
            (Deposition::Extrusion, _) => {
                e > 0.0 && (goes_across || goes && e > 2.0 * self.extruder.drawn_back)
            }
            (Deposition::Switched { .. }, _) => feeds && goes,
            (_, Remark::Region(Feature::Travel)) => false,
            (Deposition::Regions, Remark::Region(_)) => goes,
            (Deposition::Regions, Remark::Other) => false,
            _ => feeds && goes_across && !self.has_zero_speed,
        }
    }
}
