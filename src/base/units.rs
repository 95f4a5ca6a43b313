//! Quantities as people write them. Inside goldpath a length is in mm, an angle in radians and a
//! time in seconds.

use std::f64::consts::PI;

use nom::Parser;
use nom::number::complete::recognize_float;

use super::problem::{Problem, Result};

pub const MM_PER_INCH: f64 = 25.4;
pub const MM_PER_METRE: f64 = 1000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Length,
    Angle,
    Time,
    /// A fraction, written in percent.
    Ratio,
    /// mm/s.
    Speed,
    /// rad/s.
    AngularSpeed,
    /// mm³/s.
    Flow,
    /// mm/s², and so on.
    Acceleration,
    AngularAcceleration,
    Jerk,
    AngularJerk,
}

impl Dimension {
    fn noun(self) -> &'static str {
        match self {
            Self::Length => "a length",
            Self::Angle => "an angle",
            Self::Time => "a time",
            Self::Ratio => "a percentage",
            Self::Speed => "a speed",
            Self::AngularSpeed => "an angular speed",
            Self::Flow => "a flow",
            Self::Acceleration => "an acceleration",
            Self::AngularAcceleration => "an angular acceleration",
            Self::Jerk => "a jerk",
            Self::AngularJerk => "an angular jerk",
        }
    }

    pub fn is_beyond_speed(self) -> bool {
        matches!(
            self,
            Self::Acceleration | Self::AngularAcceleration | Self::Jerk | Self::AngularJerk
        )
    }

    /// The usual spelling of each of its units.
    pub fn symbols(self) -> impl Iterator<Item = &'static str> {
        let units = UNITS.iter().filter(move |it| it.unit.dimension == self);
        units.map(|it| it.unit.symbol)
    }
}

const DEGREE: f64 = PI / 180.0;

struct Definition {
    spellings: &'static [&'static str],
    unit: Unit,
}

/// The first spelling is the symbol.
const fn define(
    spellings: &'static [&'static str],
    dimension: Dimension,
    factor: f64,
) -> Definition {
    let unit = Unit {
        symbol: spellings[0],
        dimension,
        factor,
    };
    Definition { spellings, unit }
}

const UNITS: &[Definition] = &[
    define(
        &[
            "mm",
            "millimeter",
            "millimeters",
            "millimetre",
            "millimetres",
        ],
        Dimension::Length,
        1.0,
    ),
    define(
        &["m", "meter", "meters", "metre", "metres"],
        Dimension::Length,
        MM_PER_METRE,
    ),
    define(&["cm"], Dimension::Length, 10.0),
    define(&["um", "µm", "μm"], Dimension::Length, 0.001),
    define(&["in", "inch", "inches"], Dimension::Length, MM_PER_INCH),
    define(&["ft"], Dimension::Length, 304.8),
    define(&["deg", "°", "degree", "degrees"], Dimension::Angle, DEGREE),
    define(&["rad", "radian", "radians"], Dimension::Angle, 1.0),
    define(&["s", "sec", "second", "seconds"], Dimension::Time, 1.0),
    define(&["ms"], Dimension::Time, 0.001),
    define(&["min", "minute", "minutes"], Dimension::Time, 60.0),
    define(&["h", "hour", "hours"], Dimension::Time, 3600.0),
    define(&["%"], Dimension::Ratio, 0.01),
    define(&["mm/s"], Dimension::Speed, 1.0),
    define(&["mm/min"], Dimension::Speed, 1.0 / 60.0),
    define(&["m/s"], Dimension::Speed, MM_PER_METRE),
    define(&["m/min"], Dimension::Speed, MM_PER_METRE / 60.0),
    define(&["in/s"], Dimension::Speed, MM_PER_INCH),
    define(&["in/min"], Dimension::Speed, MM_PER_INCH / 60.0),
    define(&["deg/s", "°/s"], Dimension::AngularSpeed, DEGREE),
    define(&["rad/s"], Dimension::AngularSpeed, 1.0),
    define(&["rpm"], Dimension::AngularSpeed, PI / 30.0),
    define(&["mm3/s", "mm³/s", "mm^3/s"], Dimension::Flow, 1.0),
    define(&["cm3/s", "cm³/s", "cm^3/s"], Dimension::Flow, 1000.0),
    define(&["mm/s2", "mm/s²", "mm/s^2"], Dimension::Acceleration, 1.0),
    define(
        &["m/s2", "m/s²", "m/s^2"],
        Dimension::Acceleration,
        MM_PER_METRE,
    ),
    define(
        &["deg/s2", "deg/s²", "deg/s^2"],
        Dimension::AngularAcceleration,
        DEGREE,
    ),
    define(
        &["rad/s2", "rad/s²", "rad/s^2"],
        Dimension::AngularAcceleration,
        1.0,
    ),
    define(&["mm/s3", "mm/s³", "mm/s^3"], Dimension::Jerk, 1.0),
    define(&["m/s3", "m/s³", "m/s^3"], Dimension::Jerk, MM_PER_METRE),
    define(
        &["deg/s3", "deg/s³", "deg/s^3"],
        Dimension::AngularJerk,
        DEGREE,
    ),
    define(
        &["rad/s3", "rad/s³", "rad/s^3"],
        Dimension::AngularJerk,
        1.0,
    ),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    pub symbol: &'static str,
    pub dimension: Dimension,
    /// Multiply by this to get mm, radians, seconds and so on.
    pub factor: f64,
}

impl Unit {
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
        let found = UNITS.iter().find(|it| it.spellings.iter().any(is_it));
        found.map(|it| it.unit)
    }

    pub fn of(dimension: Dimension, name: &str) -> Result<Self> {
        Self::named(name)
            .filter(|unit| unit.dimension == dimension)
            .ok_or_else(|| Problem::unknown("unit", name, dimension.symbols()))
    }
}

/// What bare numbers mean.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Units {
    pub length: Option<Unit>,
    pub angle: Option<Unit>,
    pub time: Option<Unit>,
    pub speed: Option<Unit>,
}

impl Units {
    /// These units, with the gaps filled from the `outer` ones.
    pub fn within(self, outer: Self) -> Self {
        Self {
            length: self.length.or(outer.length),
            angle: self.angle.or(outer.angle),
            time: self.time.or(outer.time),
            speed: self.speed.or(outer.speed),
        }
    }

    pub fn unit_for(self, dimension: Dimension) -> Option<Unit> {
        match dimension {
            Dimension::Length => self.length,
            Dimension::Angle => self.angle,
            Dimension::Time => self.time,
            Dimension::Speed => self.speed,
            _ => None,
        }
    }
}

/// A finite number, with its unit if it was written with one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quantity {
    pub number: f64,
    pub unit: Option<Unit>,
}

/// Far beyond any machine, and small enough that products of a few values stay finite.
pub const MAX_MAGNITUDE: f64 = 1e30;

impl Quantity {
    pub fn parse(text: &str) -> Result<Self> {
        let ascii_minus = text.trim().replace('−', "-");
        let not_a_number = || Problem::new(format!("`{text}` is not a number"));
        let (rest, digits) = recognize_float::<_, ()>
            .parse(ascii_minus.as_str())
            .map_err(|_| not_a_number())?;
        let number: f64 = digits.parse().map_err(|_| not_a_number())?;
        if number.abs() > MAX_MAGNITUDE {
            return Err(Problem::new(format!("`{text}` is too large")));
        }
        let unit = match rest.trim() {
            "" => None,
            rest if rest.starts_with(|c: char| c.is_ascii_digit() || ",.'_".contains(c)) => {
                return Err(not_a_number().help("write a decimal point and no digit groups"));
            }
            name => Some(Unit::named(name).ok_or_else(|| {
                Problem::unknown("unit", name, UNITS.iter().map(|it| it.unit.symbol))
            })?),
        };
        Ok(Self { number, unit })
    }

    /// The value in goldpath's own unit. A bare number takes `bare`; only zero needs none.
    pub fn resolve(self, dimension: Dimension, bare: Units) -> Result<f64> {
        let (number, noun) = (self.number, dimension.noun());
        let usual = dimension.symbols().next().unwrap_or_default();
        match self.unit.or(bare.unit_for(dimension)) {
            Some(unit) if unit.dimension == dimension => Ok(number * unit.factor),
            Some(unit) => {
                let (symbol, found) = (unit.symbol, unit.dimension.noun());
                let message = format!("`{number} {symbol}` is {found}, but {noun} is needed");
                Err(Problem::new(message).help(format!("use a unit such as `{usual}`")))
            }
            None if number == 0.0 => Ok(0.0),
            None => {
                let or = match dimension {
                    Dimension::Length => ", or set `units: {length: mm}`",
                    Dimension::Angle => ", or set `units: {angle: deg}`",
                    _ => "",
                };
                Err(Problem::new(format!("`{number}` is {noun} with no unit"))
                    .help(format!("write its unit, as in `{number} {usual}`{or}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Dimension::*;
    use super::*;

    fn resolve(text: &str, dimension: Dimension) -> Result<f64> {
        Quantity::parse(text)?.resolve(dimension, Units::default())
    }

    #[test]
    fn quantities_convert_by_their_definitions() {
        for (text, dimension, expected) in [
            ("2 mm", Length, 2.0),
            ("1e-10 m", Length, 1e-7),
            ("0.25in", Length, 6.35),
            ("−90°", Angle, -PI / 2.0),
            ("1%", Ratio, 0.01),
            ("10 min", Time, 600.0),
            ("3000 mm/min", Speed, 50.0),
            ("0", Angle, 0.0),
        ] {
            let value = resolve(text, dimension).unwrap();
            assert!((value - expected).abs() <= 1e-15 * expected.abs(), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for (text, cause) in [
            ("2", "no unit"),
            ("2 deg", "a length is needed"),
            ("2 mmm", "unknown unit"),
            ("0,5 mm", "not a number"),
            ("1 000 mm", "not a number"),
            (".nan", "not a number"),
            ("inf mm", "not a number"),
            ("1e999 mm", "too large"),
        ] {
            let message = resolve(text, Length).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
