//! The page that a person approves: everything below a snapshot's insta header.

use std::collections::BTreeMap;
use std::fmt;

use super::format::Format;
use super::hash::Hash;
use crate::base::problem::{Problem, Result};
use crate::base::text::printable;

const TITLE: &str = "goldpath snapshot, format ";
const INDENT: &str = "  ";

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Body {
    pub format: Format,
    pub settings: Vec<String>,
    /// `name: value` for what the case left to detection.
    pub detected: Vec<String>,
    pub fixtures: BTreeMap<String, Hash>,
    pub known_failures: Vec<KnownFailure>,
    pub summary: Vec<String>,
    pub golden: Option<Hash>,
}

/// A check in `expect_failure`, with how badly and where it fails.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownFailure {
    pub check: String,
    pub value: Option<f64>,
    pub unit: String,
    pub places: String,
}

impl KnownFailure {
    /// How far a stored value may be from the measured one, as a fraction of it.
    const ROUNDING: f64 = 1e-6;
    const LISTED_CHARACTERS: usize = 400;
    const USES: &str = "; used: ";

    pub fn new(check: &str, value: Option<f64>, unit: &str, places: &[String]) -> Self {
        Self {
            check: check.to_owned(),
            value: value.and_then(|value| format!("{value:.6e}").parse().ok()),
            unit: value.map_or("", |_| unit).to_owned(),
            places: Self::listed(places),
        }
    }

    fn listed(items: &[String]) -> String {
        let all = printable(&items.join(", ")).trim().to_owned();
        match all.char_indices().nth(Self::LISTED_CHARACTERS) {
            None => all,
            Some((end, _)) => {
                let (count, hash) = (items.len(), Hash::of_bytes(all.as_bytes()).short());
                format!("{}… ({count} in all, hash {hash})", &all[..end])
            }
        }
    }

    /// Adds to its places how often each thing is used.
    pub fn with_uses(mut self, uses: &[(String, usize)]) -> Self {
        let uses = Vec::from_iter(uses.iter().map(|(name, count)| format!("{count} × {name}")));
        if !uses.is_empty() {
            self.places = format!("{}{}{}", self.places, Self::USES, Self::listed(&uses));
        }
        self
    }

    /// Whether `later` is the same failure, with the uses that an older format did not pin.
    pub fn lacks_only_uses_of(&self, later: &Self) -> bool {
        let rest = later.places.strip_prefix(&self.places);
        self.check == later.check
            && self.is_near(later, 0.0)
            && rest.is_some_and(|rest| rest.starts_with(Self::USES))
    }

    /// Whether it is the same failure, its value within `noise`.
    pub fn agrees_with(&self, other: &Self, noise: f64) -> bool {
        self.is_near(other, noise) && (&self.check, &self.places) == (&other.check, &other.places)
    }

    pub fn is_near(&self, other: &Self, noise: f64) -> bool {
        let near = match (self.value, other.value) {
            (Some(x), Some(y)) => {
                x == y || (x - y).abs() <= noise + Self::ROUNDING * x.abs().min(y.abs())
            }
            (x, y) => x == y,
        };
        near && self.unit == other.unit
    }

    fn parse(line: &str) -> Option<Self> {
        let (check, rest) = line.split_once(": ")?;
        let (amount, places) = rest.split_once("; in ").unwrap_or((rest, ""));
        let (value, unit) = amount.split_once(' ').unwrap_or((amount, ""));
        Some(Self {
            check: check.to_owned(),
            value: if value == "fails" {
                None
            } else {
                Some(value.parse().ok()?)
            },
            unit: unit.to_owned(),
            places: places.to_owned(),
        })
    }
}

impl fmt::Display for KnownFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some(value) if value != 0.0 && value.abs() < 1e-4 => {
                write!(f, "{}: {value:e}", self.check)?
            }
            Some(value) => write!(f, "{}: {value}", self.check)?,
            None => write!(f, "{}: fails", self.check)?,
        }
        if !self.unit.is_empty() {
            write!(f, " {}", self.unit)?;
        }
        if !self.places.is_empty() {
            write!(f, "; in {}", self.places)?;
        }
        Ok(())
    }
}

/// `lines` as a body holds them: one line each, with nothing that insta or an editor would trim.
pub fn clean_lines<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> Vec<String> {
    let clean = |line: S| printable(line.as_ref()).trim_end().to_owned();
    lines
        .into_iter()
        .map(clean)
        .filter(|line| !line.is_empty())
        .collect()
}

impl Body {
    pub fn is_current(&self) -> bool {
        self.format == Format::CURRENT
    }

    /// Whether both have the same settings and fixtures.
    pub fn has_inputs_of(&self, other: &Self) -> bool {
        (&self.settings, &self.fixtures) == (&other.settings, &other.fixtures)
    }

    /// Whether its golden is worth summing up again under the inputs of `later`.
    pub fn may_read_otherwise_in(&self, later: &Self) -> bool {
        self.settings != later.settings
            || self.golden == later.golden && self.fixtures != later.fixtures
    }

    fn sections(&self) -> [(&'static str, Vec<String>); 6] {
        let fixture = |(path, hash)| format!("{path} {hash}");
        [
            ("settings:", self.settings.clone()),
            ("detected:", self.detected.clone()),
            ("fixtures:", self.fixtures.iter().map(fixture).collect()),
            (
                "known failures:",
                self.known_failures.iter().map(|k| k.to_string()).collect(),
            ),
            ("summary:", self.summary.clone()),
            ("golden:", self.golden.iter().map(Hash::to_string).collect()),
        ]
    }

    /// Accepts only the one spelling that `Display` writes, so that no text in a snapshot goes
    /// unread and a body has one hash.
    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        let format = lines
            .next()
            .and_then(|title| Format::parse(title.strip_prefix(TITLE)?));
        let format =
            format.ok_or_else(|| damaged("it does not start as a goldpath snapshot does"))?;
        if format > Format::CURRENT {
            return Err(Problem::from_later_release(
                "snapshot",
                format,
                Format::CURRENT,
            ));
        }
        let mut body = Self {
            format,
            ..Self::default()
        };
        let mut section = "";
        for line in lines.filter(|line| !line.is_empty()) {
            match line.strip_prefix(INDENT) {
                None => section = line,
                Some(content) => body
                    .add(section, content)
                    .ok_or_else(|| damaged(&format!("the line `{content}` does not belong")))?,
            }
        }
        if body.to_string() != text.trim_end() || body.settings.is_empty() {
            return Err(damaged("it was edited or cut short"));
        }
        Ok(body)
    }

    fn add(&mut self, section: &str, line: &str) -> Option<()> {
        match section {
            "settings:" => self.settings.push(line.to_owned()),
            "detected:" => self.detected.push(line.to_owned()),
            "fixtures:" => {
                let (path, hash) = line.rsplit_once(' ')?;
                self.fixtures.insert(path.to_owned(), Hash::parse(hash)?);
            }
            "known failures:" => self.known_failures.push(KnownFailure::parse(line)?),
            "summary:" => self.summary.push(line.to_owned()),
            "golden:" => self.golden = Some(Hash::parse(line)?),
            _ => return None,
        }
        Some(())
    }

    /// Whether the summary says what `fresh` says. A number with two or more decimals may be one step off in its last
    /// place, since machines round differently.
    pub fn summary_agrees_with(&self, fresh: &[String]) -> bool {
        let agree = |(stored, fresh): (&String, &String)| {
            let (stored, fresh) = (pieces(stored), pieces(fresh));
            stored.len() == fresh.len() && stored.iter().zip(fresh).all(|(a, b)| pieces_agree(a, b))
        };
        self.summary == fresh
            || self.summary.len() == fresh.len() && self.summary.iter().zip(fresh).all(agree)
    }
}

/// Words and numbers, without the spaces that align them.
fn pieces(line: &str) -> Vec<&str> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
    let mut pieces = Vec::new();
    for mut word in line.split_whitespace() {
        while !word.is_empty() {
            let numeric = word.starts_with(is_numeric);
            let (piece, rest) = word.split_at(
                word.find(|c| is_numeric(c) != numeric)
                    .unwrap_or(word.len()),
            );
            pieces.push(piece);
            word = rest;
        }
    }
    pieces
}

/// Rounding may tip the last place by one. The bound lies half way between one and two.
fn pieces_agree(stored: &str, fresh: &str) -> bool {
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, places)| places.len());
    let places = decimals(stored).max(decimals(fresh));
    match (stored.parse::<f64>(), fresh.parse::<f64>()) {
        (Ok(a), Ok(b)) if places > 1 => (a - b).abs() < 1.5 * 0.1f64.powi(places.min(30) as i32),
        _ => stored == fresh,
    }
}

pub(super) fn damaged(cause: &str) -> Problem {
    Problem::new(format!("the snapshot is damaged: {cause}"))
        .help("restore it from version control, or review the case again")
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{TITLE}{}", self.format)?;
        for (title, lines) in self
            .sections()
            .iter()
            .filter(|section| !section.1.is_empty())
        {
            write!(f, "\n\n{title}")?;
            lines
                .iter()
                .try_for_each(|line| write!(f, "\n{INDENT}{line}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body() -> Body {
        let many: Vec<_> = (0..500).map(|layer| format!("layer {layer}")).collect();
        Body {
            format: Format::FIRST,
            settings: vec!["slice.gcode: a b.gcode".into()],
            detected: vec!["dialect: marlin".into()],
            fixtures: [("my parts/é.stl".into(), Hash::of_bytes(b"a"))].into(),
            known_failures: vec![
                KnownFailure::new("position", Some(2667.61234567), "mm", &many),
                KnownFailure::new("labels", None, "", &["U1; in 2".into()]),
                KnownFailure::new("orientation", Some(3e-9), "deg", &[]),
            ],
            summary: clean_lines(["5 layers, x=-0.000 y=12.500 ", "", "golden:\n\u{1b}[2J"]),
            golden: Some(Hash::of_bytes(b"b")),
        }
    }

    #[test]
    fn a_body_reads_back_as_it_was() {
        assert_eq!(Body::parse(&body().to_string()).unwrap(), body());
    }

    #[test]
    fn no_added_text_goes_unread() {
        let text = body().to_string();
        let second_golden = format!("{text}\n  {}", Hash::of_bytes(b"c"));
        for edited in [
            format!("{text}\nall is well"),
            second_golden,
            text.replace("detected:", "note:"),
        ] {
            assert!(
                Body::parse(&edited)
                    .unwrap_err()
                    .message
                    .contains("damaged")
            );
        }
        for (format, needs_upgrade) in [("99", true), ("0", false), ("01", false), ("x", false)] {
            let edited = text.replace("format 1", &format!("format {format}"));
            assert_eq!(
                Body::parse(&edited).unwrap_err().needs_upgrade,
                needs_upgrade
            );
        }
    }

    #[test]
    fn a_summary_may_differ_only_by_rounding() {
        let agrees = |line: &str| {
            let mut fresh = body().summary;
            fresh[0] = line.to_owned();
            body().summary_agrees_with(&fresh)
        };
        assert!(agrees("5 layers,  x=0.000 y=12.501"));
        assert!(!agrees("5 layers, x=0.000 y=12.502"));
        assert!(!agrees("6 layers, x=0.000 y=12.500"));
        assert!(!agrees("5 layers, x=0.000 y=12.500 more"));
        assert!(!body().summary_agrees_with(&body().summary[..1]));
    }
}
