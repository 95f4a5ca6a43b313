//! The keys that a robot program adds to a source: what only its controller knows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::pose::Pose;
use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity as Written};
use crate::base::yaml::{At, Speed, Text};
use crate::toolpath::program::name::Name;
use crate::toolpath::program::options::{Meaning, Options, Quantity, StatedMove};
use crate::toolpath::program::value::Value;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct ProgramOptions {
    /// Tools, work frames and poses that only the controller holds, by the program's names for them:
    /// `wobj1`, `BASE_DATA[1]`, `UFRAME[2]`, `$POS_ACT`.
    frames: Option<BTreeMap<String, Pose>>,
    /// Speeds that only the controller holds, such as `WELD_SPEED`.
    speeds: Option<BTreeMap<String, Speed>>,
    /// Other numbers and flags that it holds, as the program would write them.
    values: Option<BTreeMap<String, At<Text>>>,
    /// The frame to give positions in, where the program has multiplied it in: its pose in the robot's world.
    work_frame: Option<Pose>,
    /// What routines do that are only on the controller. A name may end in `*`.
    calls: Option<BTreeMap<String, Call>>,
    /// The routine that the job starts with; `main` or the first by default.
    entry: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum Call {
    Scalar(Unseen),
    Map(At<Move>),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Unseen {
    /// It leaves the tool where it is.
    Stays,
    /// It takes the tool to a place that is not known.
    Leaves,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Move {
    #[serde(rename = "move")]
    way: Way,
    /// What each is, in order: `x`, `y`, `z`, `roll`, `pitch`, `yaw`, `speed`, `e1` to `e6`, or `other`.
    arguments: Vec<At<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Way {
    Linear,
    Ptp,
}

fn by_name<T, U>(
    given: &Option<BTreeMap<String, T>>,
    convert: impl Fn(&T) -> Result<U>,
) -> Result<Vec<(Name, U)>> {
    let entry = |(name, it): (&String, &T)| Ok((name.as_str().into(), convert(it)?));
    given.iter().flatten().map(entry).collect()
}

impl ProgramOptions {
    pub fn given(&self) -> [(&'static str, bool); 6] {
        [
            ("frames", self.frames.is_some()),
            ("speeds", self.speeds.is_some()),
            ("values", self.values.is_some()),
            ("work_frame", self.work_frame.is_some()),
            ("calls", self.calls.is_some()),
            ("entry", self.entry.is_some()),
        ]
    }

    pub fn resolve(&self) -> Result<Options> {
        let calls = by_name(&self.calls, |call| match call {
            Call::Scalar(Unseen::Stays) => Ok(Meaning::Stays),
            Call::Scalar(Unseen::Leaves) => Ok(Meaning::Leaves),
            Call::Map(stated) => stated.resolve().map(Meaning::Moves),
        })?;
        Ok(Options {
            frames: by_name(&self.frames, |it| Ok(it.0))?,
            speeds: by_name(&self.speeds, |it| Ok(it.0))?,
            values: by_name(&self.values, value)?,
            work_frame: self.work_frame.map(|it| it.0),
            calls: calls
                .into_iter()
                .map(|(name, it)| (name.to_string(), it))
                .collect(),
            entry: self.entry.as_deref().map(Name::from),
            ..Options::default()
        })
    }
}

fn value(text: &At<Text>) -> Result<Value> {
    match (text.to_ascii_lowercase().as_str(), Written::parse(text)) {
        ("true" | "on", _) => Ok(Value::Bool(true)),
        ("false" | "off", _) => Ok(Value::Bool(false)),
        (_, Ok(Written { number, unit: None })) => Ok(Value::Number(number)),
        _ => Err(text
            .problem("this is neither a plain number nor true or false")
            .help("a speed goes under `speeds`, and a pose under `frames`")),
    }
}

impl At<Move> {
    fn resolve(&self) -> Result<StatedMove> {
        const NAMES: [&str; 14] = [
            "x", "y", "z", "roll", "pitch", "yaw", "e1", "e2", "e3", "e4", "e5", "e6", "speed",
            "other",
        ];
        let size = |dimension, key: &str| {
            let missing =
                || self.problem(format!("this call's arguments need `units: {{{key}: …}}`"));
            let unit = self.units.unit_for(dimension);
            unit.map(|it| it.factor).ok_or_else(missing)
        };
        let argument = |name: &At<String>| {
            Ok(match NAMES.iter().position(|it| *it == name.value) {
                Some(axis @ 0..3) => {
                    Some((Quantity::Position(axis), size(Dimension::Length, "length")?))
                }
                Some(axis @ 3..6) => {
                    Some((Quantity::Angle(axis - 3), size(Dimension::Angle, "angle")?))
                }
                Some(axis @ 6..12) => Some((Quantity::External(axis - 6), 1.0)),
                Some(12) => Some((Quantity::Speed, size(Dimension::Speed, "speed")?)),
                Some(_) => None,
                None => return Err(Problem::unknown("argument", name, NAMES).at_key(&name.key)),
            })
        };
        let count = |name: &&str| self.arguments.iter().filter(|it| it.value == *name).count();
        let arguments = self.arguments.iter().map(argument).collect::<Result<_>>()?;
        if NAMES[..3].iter().any(|it| count(it) == 0) || NAMES[..13].iter().any(|it| count(it) > 1)
        {
            return Err(self
                .problem("`arguments` must have `x`, `y` and `z`, and nothing but `other` twice"));
        }
        let is_ptp = self.way == Way::Ptp;
        Ok(StatedMove { is_ptp, arguments })
    }
}
