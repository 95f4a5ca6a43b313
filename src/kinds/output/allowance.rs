//! Which tolerance each number of one output has.

use std::cmp::Reverse;

use regex::Regex;

use super::content::{Content, Entries};
use super::json::pattern::{Step, matches, pattern};
use super::json::tree::{Tree, Type};
use super::keys::OutputFormat;
use super::lines::Lines;
use super::numbers::{Letters, Pair, numbers_in_words, offset_in, words};
use super::places::{columns_named, names_nothing, spans_named};
use super::text::regex;
use super::tolerance::{NumberTolerance, Tolerance};
use crate::base::problem::Result;
use crate::base::yaml::At;

/// The index of the tolerance of all that `at` does not name.
const ELSEWHERE: u8 = 0;

pub struct Allowance {
    /// After that of [`ELSEWHERE`], those of `at` from the widest to the tightest, so that the tighter wins a tie.
    tolerances: Vec<NumberTolerance>,
    zones: Zones,
}

/// Indices into the tolerances.
enum Zones {
    None,
    OfNodes(Vec<u8>),
    OfColumns(Vec<u8>),
    /// One for each of `at`.
    Matched(Vec<Regex>),
}

/// For one line or row.
pub struct InEntry<'a> {
    tolerances: &'a [NumberTolerance],
    text: &'a str,
    /// Empty if all are [`ELSEWHERE`].
    zone_of_byte: Vec<u8>,
}

type Places<'a> = [(&'a str, At<NumberTolerance>)];

impl Allowance {
    pub fn new(tolerance: &Tolerance, content: &Content) -> Result<Self> {
        let mut places = tolerance.places();
        places.sort_by(|a, b| b.1.width().total_cmp(&a.1.width()));
        let own = places.iter().map(|it| it.1.value);
        Ok(Self {
            tolerances: [tolerance.elsewhere()].into_iter().chain(own).collect(),
            zones: Zones::of(&places, content)?,
        })
    }

    /// Refuses an entry of `at` that no number of `content` falls under.
    pub fn demand_use(tolerance: &Tolerance, content: &Content) -> Result<()> {
        for place in tolerance.places() {
            let alone = Self {
                tolerances: Vec::new(),
                zones: Zones::of(std::slice::from_ref(&place), content)?,
            };
            let is_used = match &content.entries {
                Entries::Json(tree) => (tree.span(0)).any(|it| {
                    tree.type_of(it) == Type::Number && alone.zone_of_node(it) != ELSEWHERE
                }),
                Entries::Lines(lines) => (0..lines.len()).any(|entry| {
                    let zones = alone.in_entry(lines, entry);
                    words(zones.text).into_iter().any(|it| {
                        zones.zone_of(it) != ELSEWHERE
                            && Pair::of_words(it, it, zones.letters(it)).is_some()
                    })
                }),
            };
            if !is_used {
                return Err(
                    names_nothing(place.0, "no number that is compared", content)
                        .at_key(&place.1.key),
                );
            }
        }
        Ok(())
    }

    pub fn of_node(&self, node: usize) -> NumberTolerance {
        self.tolerances[usize::from(self.zone_of_node(node))]
    }

    fn zone_of_node(&self, node: usize) -> u8 {
        match &self.zones {
            Zones::OfNodes(zones) => zones[node],
            _ => ELSEWHERE,
        }
    }

    fn tightest(&self) -> Option<u8> {
        let zones = self.tolerances.iter().zip(0..=u8::MAX);
        zones
            .min_by(|a, b| a.0.width().total_cmp(&b.0.width()))
            .map(|it| it.1)
    }

    pub fn in_entry<'a>(&'a self, lines: &'a Lines, entry: usize) -> InEntry<'a> {
        let text = lines.text(entry);
        let mut spans = Vec::new();
        match &self.zones {
            Zones::OfColumns(zones) => {
                let span = |cell: &str| offset_in(text, cell)..offset_in(text, cell) + cell.len();
                match lines.cells_by_column(entry) {
                    Some(cells) => spans.extend(
                        cells
                            .into_iter()
                            .map(|(column, cell)| (span(cell), zones[column])),
                    ),
                    None => spans.extend(self.tightest().map(|zone| (0..text.len(), zone))),
                }
            }
            Zones::Matched(patterns) => {
                for (regex, zone) in patterns.iter().zip(1..=u8::MAX) {
                    spans.extend(spans_named(regex, text).iter().map(|it| (it.range(), zone)));
                }
                spans.sort_by_key(|it| Reverse(it.0.len()));
            }
            Zones::None | Zones::OfNodes(_) => {}
        }
        let mut zone_of_byte = vec![ELSEWHERE; if spans.is_empty() { 0 } else { text.len() }];
        spans
            .into_iter()
            .for_each(|(span, zone)| zone_of_byte[span].fill(zone));
        InEntry {
            tolerances: &self.tolerances,
            text,
            zone_of_byte,
        }
    }
}

impl InEntry<'_> {
    /// `word` is a slice of the entry's text.
    pub fn of(&self, word: &str) -> NumberTolerance {
        self.tolerances[usize::from(self.zone_of(word))]
    }

    pub fn is_exact(&self) -> bool {
        let is_exact = |zone: &u8| self.tolerances[usize::from(*zone)].is_exact();
        is_exact(&ELSEWHERE) && self.zone_of_byte.iter().all(is_exact)
    }

    /// A pattern that picks the number out of `S200` shows that it is an amount.
    pub fn letters(&self, word: &str) -> Letters {
        let of_start = self.zone_of_byte.get(offset_in(self.text, word));
        match of_start.is_some_and(|&it| it != self.zone_of(word)) {
            true => Letters::BeforeAnyAmount,
            false => Letters::BeforeDecimals,
        }
    }

    /// Whether two lines or cells that are spelled otherwise differ only in numbers, within their tolerances.
    pub fn lets_pass(&self, approved: &str, new: &str, is_exact: bool) -> bool {
        let numbers = numbers_in_words(approved, new, |it| {
            if is_exact {
                Letters::MakeNames
            } else {
                self.letters(it)
            }
        });
        let numbers = numbers.filter(|all| !is_exact || !all.is_empty());
        numbers.is_some_and(|all| {
            all.iter()
                .all(|pair| pair.excess(self.of(pair.approved)).is_none())
        })
    }

    /// By its first digit, as a pattern may leave out its sign.
    fn zone_of(&self, word: &str) -> u8 {
        let digit = word.find(|it: char| it.is_ascii_digit()).unwrap_or(0);
        let zone = self
            .zone_of_byte
            .get(offset_in(self.text, word).wrapping_add(digit));
        zone.copied().unwrap_or(ELSEWHERE)
    }
}

impl Zones {
    fn of(places: &Places, content: &Content) -> Result<Self> {
        Ok(match &content.entries {
            _ if places.is_empty() => Self::None,
            Entries::Json(tree) => Self::OfNodes(of_nodes(places, tree)),
            Entries::Lines(lines) if content.format == OutputFormat::Csv => {
                Self::OfColumns(of_columns(places, lines))
            }
            Entries::Lines(_) => {
                let patterns = places.iter().map(|(text, it)| regex(text, &it.key));
                Self::Matched(patterns.collect::<Result<_>>()?)
            }
        })
    }
}

/// A path covers all below it. The deeper one wins, and then the one with fewer wildcards.
fn of_nodes(places: &Places, tree: &Tree) -> Vec<u8> {
    let mut paths = Vec::from_iter(places.iter().map(|it| pattern(it.0)).zip(1..=u8::MAX));
    for (steps, _) in &mut paths {
        while steps.pop_if(|it| matches!(it, Step::AnyDepth)).is_some() {}
    }
    paths.sort_by_key(|(steps, _)| {
        steps
            .iter()
            .filter(|it| matches!(it, Step::Exactly(_)))
            .count()
    });
    let mut zones = vec![ELSEWHERE; tree.span(0).len()];
    tree.each_node(|path, node| {
        if let Some((_, zone)) = paths.iter().rfind(|it| matches(&it.0, path)) {
            zones[tree.span(node)].fill(*zone);
        }
    });
    zones
}

/// The name with more letters of its own wins.
fn of_columns(places: &Places, lines: &Lines) -> Vec<u8> {
    let mut names = Vec::from_iter(places.iter().map(|it| it.0).zip(1..=u8::MAX));
    names.sort_by_key(|(name, _)| (!name.contains('*'), name.replace('*', "").len()));
    let mut zones = vec![ELSEWHERE; lines.columns.len()];
    for (name, zone) in names {
        let columns = columns_named(name, lines).into_iter();
        columns
            .filter(|&it| !lines.columns[it].holds_names)
            .for_each(|it| zones[it] = zone);
    }
    zones
}
