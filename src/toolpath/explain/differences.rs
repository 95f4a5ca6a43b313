//! All that differs in one layer or, added up, in a whole job. Pairs are before, after.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::commands::CommandChanges;
use super::extremes::{Extreme, Extremes, Reach};
use super::spread::{Spread, Spreads};
use super::totals::Totals;
use super::worst::{Change, Changes, Site, Worst};
use crate::toolpath::compare::departure::{Departure, Part};
use crate::toolpath::compare::flow::Balance;
use crate::toolpath::compare::mismatch::{Cause, Mismatch, SpotKind, StepKind};
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::index::ACCURACY;
use crate::toolpath::step::Feature;

/// More feeds than this are no longer one change of a setting.
const MAX_FEED_EDITS: usize = 6;

/// A sort of difference. They are told in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aspect {
    Layers,
    Geometry,
    Orientation,
    /// The tool's, and the work frame.
    Frames,
    Feed,
    Flow,
    Commands,
    /// Zones, configuration, and all else that is said with a move.
    Settings,
    Rotary,
    External,
    Travel,
    Order,
    /// How the curve is cut into moves.
    Moves,
}

impl Aspect {
    pub const ALL: [Self; 13] = [
        Self::Layers,
        Self::Geometry,
        Self::Orientation,
        Self::Frames,
        Self::Feed,
        Self::Flow,
        Self::Commands,
        Self::Settings,
        Self::Rotary,
        Self::External,
        Self::Travel,
        Self::Order,
        Self::Moves,
    ];

    pub fn of(mismatch: &Mismatch) -> Self {
        use StepKind::*;
        match mismatch.cause {
            Cause::Layer { .. } => Self::Layers,
            Cause::Position { .. } | Cause::Route { .. } if mismatch.places[1].layer == 0 => {
                Self::Travel
            }
            Cause::Route { .. } => Self::Order,
            Cause::Position { .. }
            | Cause::Deposit { .. }
            | Cause::Stray { .. }
            | Cause::Surplus { .. }
            | Cause::Spot {
                kind: SpotKind::Hole,
                ..
            } => Self::Geometry,
            Cause::Feed { .. } | Cause::Steps([Rapid, Linear] | [Linear, Rapid]) => Self::Feed,
            Cause::Extrusion { .. } | Cause::Restart { .. } | Cause::Spot { .. } => Self::Flow,
            Cause::Commands(_)
            | Cause::State { .. }
            | Cause::Tool(_)
            | Cause::Steps([Command | Home, _] | [_, Command | Home]) => Self::Commands,
            Cause::Rotary { .. } => Self::Rotary,
            Cause::Posture(ref departure) => Self::of_departure(departure),
            Cause::Moves { .. } | Cause::Steps([Arc, _] | [_, Arc]) => Self::Moves,
            Cause::Steps(_) | Cause::Arrival(_) | Cause::Unplaced(_) => Self::Travel,
        }
    }

    pub fn of_departure(departure: &Departure) -> Self {
        match departure {
            Departure::Orientation { .. } | Departure::Oriented { .. } => Self::Orientation,
            Departure::External { .. } => Self::External,
            Departure::Joint { .. } | Departure::Ptp { .. } => Self::Travel,
            Departure::Frame { .. } => Self::Frames,
            Departure::Setting(Part::Pace, _) => Self::Feed,
            Departure::Setting(..) => Self::Settings,
        }
    }
}

#[derive(Default)]
pub struct Differences {
    pub beads: Strays,
    pub travel: Strays,
    pub feed: Rate,
    pub travel_feed: Rate,
    /// Extrusion per mm.
    pub flow: Rate,
    /// What is extruded off the beads, beyond what was retracted: at one place, or in all of a layer.
    pub blob: Worst<Change>,
    /// The extrusion of a move that lays no bead.
    pub retraction: Worst<Change>,
    /// A retraction, or its undoing, that only one job has.
    pub lone_retraction: Worst<Site>,
    /// Sized in degrees.
    pub rotary: Worst<Site>,
    /// The worst of each sort.
    pub departed: Vec<Departed>,
    pub order: Order,
    /// How many moves of the first job are cut otherwise in the second, and the longest.
    pub recut: (usize, Worst<Site>),
    pub commands: CommandChanges,
    /// What has no measure of its own here. The worst of each cause.
    pub mismatches: Vec<Mismatch>,
    /// By feature and the bits of a feed, what it became. One more than fits, if they do not.
    pub feed_edits: BTreeMap<(Feature, u64), f64>,
    /// Of all beads of the first job.
    pub known: BTreeMap<Feature, Spreads>,
    /// Of beads of the second job whose feature the first job lacks in their layer.
    pub novel: BTreeMap<Feature, Spreads>,
    pub extremes: Extremes,
    pub totals: Totals,
    /// Runs of moves that differ.
    pub stretches: usize,
}

#[derive(Debug, Clone)]
pub struct Departed {
    pub departure: Departure,
    pub site: Site,
    /// Whether it would fail the comparison.
    pub counts: bool,
    /// How many lines of the second job differ so, and the last of them.
    pub lines: usize,
    pub last_line: u64,
}

/// Path that has no partner in the other job.
#[derive(Default)]
pub struct Strays {
    /// Sized by its distance.
    pub worst: Worst<Stray>,
    pub alone_mm: [f64; 2],
    /// The longest stretch of it.
    pub longest: Worst<Stray>,
}

#[derive(Debug, Clone, Copy)]
pub struct Stray {
    pub side: usize,
    pub site: Site,
    /// Measured to the stretch that takes its place, and not to all of the other layer.
    pub has_counterpart: bool,
}

/// A feed or a flow.
#[derive(Default)]
pub struct Rate {
    pub paired: Changes,
    /// Where the path has changed too, the least and the most of each feature are compared.
    pub unpaired: Changes,
}

#[derive(Default)]
pub struct Order {
    /// Sized by the distance between the beads with which the jobs go on.
    pub worst: Worst<Site>,
    pub breaks: usize,
    pub backwards_mm: f64,
}

/// The worst of one measure in one layer.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub aspect: Aspect,
    /// Only to be held against others of its aspect.
    pub size: f64,
    pub measure: Measure,
    pub site: Site,
    /// Whether it would fail the comparison.
    pub counts: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    DistanceMm(f64),
    AloneMm([f64; 2]),
    Change([f64; 2]),
    Degrees(f64),
    Count(usize),
    /// So many moves differ.
    Moves(usize),
}

impl Differences {
    pub fn merge(&mut self, later: Self) {
        self.beads.merge(later.beads);
        self.travel.merge(later.travel);
        self.feed.merge(later.feed);
        self.travel_feed.merge(later.travel_feed);
        self.flow.merge(later.flow);
        self.blob.merge(later.blob);
        self.retraction.merge(later.retraction);
        self.lone_retraction.merge(later.lone_retraction);
        self.rotary.merge(later.rotary);
        (later.departed.into_iter()).for_each(|it| self.add_departed(it));
        self.order.worst.merge(later.order.worst);
        self.order.breaks += later.order.breaks;
        self.order.backwards_mm += later.order.backwards_mm;
        self.recut.0 += later.recut.0;
        self.recut.1.merge(later.recut.1);
        self.commands.merge(later.commands);
        later.mismatches.into_iter().for_each(|it| self.add(it));
        for ((feature, before), after) in later.feed_edits {
            self.add_feed_edit(feature, [f64::from_bits(before), after]);
        }
        for (own, others) in [
            (&mut self.known, later.known),
            (&mut self.novel, later.novel),
        ] {
            for (feature, spreads) in others {
                own.entry(feature).or_default().merge(&spreads);
            }
        }
        self.extremes.merge(later.extremes);
        self.totals.merge(&later.totals);
        self.stretches += later.stretches;
    }

    pub fn add(&mut self, mismatch: Mismatch) {
        let kind = |it: &Mismatch| (discriminant(&it.cause), Aspect::of(it));
        match self
            .mismatches
            .iter_mut()
            .find(|it| kind(it) == kind(&mismatch))
        {
            Some(known) if size(&mismatch.cause) > size(&known.cause) => *known = mismatch,
            Some(_) => {}
            None => self.mismatches.push(mismatch),
        }
    }

    pub fn add_departed(&mut self, later: Departed) {
        let is_alike = |it: &&mut Departed| {
            it.counts == later.counts && it.departure.is_of_the_sort_of(&later.departure)
        };
        let Some(known) = self.departed.iter_mut().find(is_alike) else {
            return self.departed.push(later);
        };
        let is_again = later.lines == 1 && later.last_line == known.last_line;
        known.lines += later.lines - usize::from(is_again);
        known.last_line = later.last_line;
        if later.departure.size() > known.departure.size() * (1.0 + ACCURACY) {
            (known.departure, known.site) = (later.departure, later.site);
        }
    }

    pub fn add_feed_edit(&mut self, feature: Feature, [before, after]: [f64; 2]) {
        if self.has_few_feed_edits() {
            self.feed_edits.insert((feature, before.to_bits()), after);
        }
    }

    pub fn has_few_feed_edits(&self) -> bool {
        self.feed_edits.len() <= MAX_FEED_EDITS
    }

    /// The feed of `feature`, and its flow.
    pub fn rates(&mut self, feature: Feature) -> [&mut Rate; 2] {
        match feature {
            Feature::Travel => [&mut self.travel_feed, &mut self.flow],
            _ => [&mut self.feed, &mut self.flow],
        }
    }

    /// Holds what is novel against all of the first job, now that it is known.
    pub fn close(&mut self, tolerances: [Option<f64>; 2]) {
        let mut all = Spreads::default();
        let beads = self.known.iter().filter(|it| *it.0 != Feature::Travel);
        beads.for_each(|it| all.merge(it.1));
        for (feature, novel) in std::mem::take(&mut self.novel) {
            let known = self.known.get(&feature).copied();
            let known = known.unwrap_or(if feature == Feature::Travel {
                novel
            } else {
                all
            });
            for (which, rate) in self.rates(feature).into_iter().enumerate() {
                if let Some(tolerance) = tolerances[which] {
                    let spreads = [&known.0[which], &novel.0[which]];
                    Spread::outliers(spreads, 1, feature, tolerance, &mut rate.unpaired);
                }
            }
        }
    }

    /// Each way in which what is alone goes farther than all of the other job.
    pub fn beyond_the_other_job(&self, rules: &Rules) -> Vec<Self> {
        let alone = self.extremes.alone();
        let beyond = alone.filter_map(|(own, site, most)| Self::beyond(own, site, most, rules));
        beyond.collect()
    }

    /// `most` is the other job's, if it has any.
    fn beyond(own: &Extreme, site: Site, most: Option<f64>, rules: &Rules) -> Option<Self> {
        let (mut found, mut values) = (Self::default(), [most.unwrap_or(0.0); 2]);
        values[own.side] = own.value;
        let excess = own.value - values[1 - own.side];
        let is_far = most.is_some() && excess > rules.reach_mm();
        let is_more = excess > 0.0 && !Balance::default().add(values, 0.0, rules);
        let stray = || Stray {
            side: own.side,
            site,
            has_counterpart: false,
        };
        match own.reach {
            Reach::Beads(_) if is_far => found.beads.worst.offer(excess, stray),
            Reach::Travel(_) if is_far => found.travel.worst.offer(excess, stray),
            Reach::Blob if is_more && rules.mode.keeps_order() => {
                found.blob.offer(excess, || Change { values, site });
            }
            Reach::Retraction if is_more => {
                let values = values.map(|e| -e);
                found.retraction.offer(excess, || Change { values, site });
            }
            _ => return None,
        }
        if matches!(own.reach, Reach::Beads(_) | Reach::Travel(_)) {
            found.totals.of(site.feature).deviation_mm = excess;
        }
        Some(found)
    }

    /// All but those of commands, which are known only once the job is over.
    pub fn marks(&self, mode: Mode) -> Vec<Mark> {
        let mut marks = Vec::new();
        let mut mark = |aspect, counts, size, measure, site| {
            marks.push(Mark {
                aspect,
                size,
                measure,
                site,
                counts,
            });
        };
        let in_order = mode.keeps_order();
        for (aspect, counts, strays) in [
            (Aspect::Geometry, true, &self.beads),
            (Aspect::Travel, in_order, &self.travel),
        ] {
            if let Some((mm, stray)) = strays.worst.sized() {
                mark(aspect, counts, mm, Measure::DistanceMm(mm), stray.site);
            } else if let Some(stray) = strays.longest.get() {
                mark(
                    aspect,
                    counts,
                    0.0,
                    Measure::AloneMm(strays.alone_mm),
                    stray.site,
                );
            }
        }
        for (aspect, counts, rate) in [
            (Aspect::Feed, mode != Mode::Shape, &self.feed),
            (Aspect::Feed, in_order, &self.travel_feed),
            (Aspect::Flow, true, &self.flow),
        ] {
            if let Some((factor, change)) = rate.worst() {
                mark(
                    aspect,
                    counts,
                    factor,
                    Measure::Change(change.values),
                    change.site,
                );
            }
        }
        for (aspect, worst) in [
            (Aspect::Flow, &self.blob),
            (Aspect::Travel, &self.retraction),
        ] {
            if let Some((size, change)) = worst.sized() {
                mark(
                    aspect,
                    in_order,
                    size,
                    Measure::Change(change.values),
                    change.site,
                );
            }
        }
        if let Some(site) = self
            .lone_retraction
            .get()
            .filter(|_| self.travel.is_empty())
        {
            mark(Aspect::Travel, in_order, 0.0, Measure::Count(1), *site);
        }
        if let Some((deg, site)) = self.rotary.sized() {
            mark(Aspect::Rotary, true, deg, Measure::Degrees(deg), *site);
        }
        for found in &self.departed {
            let measure = match found.departure {
                Departure::Orientation { deg, .. } => Measure::Degrees(deg),
                _ => Measure::Moves(found.lines),
            };
            let (aspect, size) = (
                Aspect::of_departure(&found.departure),
                found.departure.size(),
            );
            mark(aspect, found.counts, size, measure, found.site);
        }
        if let Some((mm, site)) = self.order.worst.sized() {
            mark(Aspect::Order, in_order, mm, Measure::DistanceMm(mm), *site);
        }
        if let Some((mm, site)) = self.recut.1.sized() {
            mark(Aspect::Moves, true, mm, Measure::Count(self.recut.0), *site);
        }
        marks
    }
}

impl Mark {
    pub fn distance_mm(&self) -> Option<f64> {
        match self.measure {
            Measure::DistanceMm(mm) => Some(mm),
            _ => None,
        }
    }
}

impl Strays {
    pub fn is_empty(&self) -> bool {
        self.worst.get().or(self.longest.get()).is_none()
    }

    fn merge(&mut self, later: Self) {
        self.worst.merge(later.worst);
        self.longest.merge(later.longest);
        self.alone_mm = [0, 1].map(|side| self.alone_mm[side] + later.alone_mm[side]);
    }
}

impl Rate {
    /// With its factor.
    pub fn worst(&self) -> Option<(f64, &Change)> {
        let all = self.paired.both().chain(self.unpaired.both());
        all.reduce(|a, b| if b.0 > a.0 { b } else { a })
    }

    fn merge(&mut self, later: Self) {
        self.paired.merge(later.paired);
        self.unpaired.merge(later.unpaired);
    }
}

/// Only to be held against others of its kind.
fn size(cause: &Cause) -> f64 {
    match *cause {
        _ if let Some(mm) = cause.distance_mm() => mm,
        Cause::Spot {
            amounts: [a, b], ..
        }
        | Cause::Restart { e: [a, b] }
        | Cause::Extrusion { e: [a, b] } => (a - b).abs(),
        Cause::Feed { mm_min: [a, b] } => (a / b).max(b / a),
        Cause::Posture(ref departure) => departure.size(),
        _ => 0.0,
    }
}
