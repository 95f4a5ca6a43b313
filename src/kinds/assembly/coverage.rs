//! `coverage`: each pair of bodies is checked by volume, by a rule only, or not at all.

use super::bodies::Bodies;
use super::model::Variant;
use super::rules::Rules;
use super::tally::VariantResult;
use super::wording::table;
use crate::base::text::counted;
use crate::case::bodies::Ruling;
use crate::findings::Table;
use crate::findings::bodies::listed;

/// A pair that is not checked by volume.
struct UnmeasuredPair {
    name: String,
    rules: Vec<String>,
    reason: Option<String>,
    /// Not by choice: one of the two is a shape that is not used.
    lacks_capsule: bool,
}

pub struct Coverage {
    by_volume: usize,
    unmeasured: Vec<UnmeasuredPair>,
}

impl Coverage {
    pub fn of(variant: &Variant, bodies: &Bodies, rules: &Rules) -> Self {
        let mut parties: Vec<_> = (0..bodies.list.len()).map(|it| bodies.party(it)).collect();
        parties.extend(bodies.unmeasured());
        let active: Vec<_> = rules
            .list
            .iter()
            .filter(|it| rules.applies(&it.1, variant))
            .collect();
        let mut unmeasured = Vec::new();
        for (index, &b) in parties.iter().enumerate() {
            let lacks_capsule = index >= bodies.list.len();
            for (earlier, &a) in parties[..index]
                .iter()
                .enumerate()
                .filter(|it| it.1.link != b.link)
            {
                let reason = match bodies.ruling([a, b]) {
                    Ruling::LeftOut(reason) => reason,
                    _ if lacks_capsule => None,
                    Ruling::Beyond(_) if bodies.pairs.binary_search(&[earlier, index]).is_err() => {
                        Some("one is all within the region of their joint")
                    }
                    _ => continue,
                };
                let covering = active.iter().map(|it| it.0).filter(|rule| {
                    rule.covers
                        .as_ref()
                        .is_some_and(|names| bodies.is_pair([a, b], names))
                });
                unmeasured.push(UnmeasuredPair {
                    name: format!("{} – {}", a.name, b.name),
                    rules: covering.map(|rule| rule.name.value.clone()).collect(),
                    reason: reason.map(str::to_owned),
                    lacks_capsule,
                });
            }
        }
        let by_volume = bodies.pairs.len();
        Self {
            by_volume,
            unmeasured,
        }
    }

    pub fn measure(&self) -> Option<VariantResult> {
        let by_rule = self
            .unmeasured
            .iter()
            .filter(|pair| !pair.rules.is_empty())
            .count();
        let is_open = |pair: &&UnmeasuredPair| pair.rules.is_empty() && pair.reason.is_none();
        let open: Vec<_> = self
            .unmeasured
            .iter()
            .filter(is_open)
            .map(|pair| pair.name.clone())
            .collect();
        let (by_volume, unchecked) = (
            counted(self.by_volume, "pair"),
            self.unmeasured.len() - by_rule,
        );
        let mut message = format!(
            "{by_volume} checked by volume, {by_rule} by a rule only, {unchecked} not at all"
        );
        if !open.is_empty() {
            message = format!(
                "left out with neither a rule nor a reason: {}\n{message}",
                listed(&open)
            );
        }
        (self.by_volume + self.unmeasured.len() > 0).then(|| VariantResult {
            passed: open.is_empty(),
            value: open.len() as f64,
            unit: "pairs",
            at: open.first().cloned().unwrap_or_default(),
            message,
            places: open,
            scene: None,
        })
    }
}

/// Every pair that some variant does not check by volume.
pub fn listing(variants: &[Variant], all: &[Coverage]) -> Table {
    let mut rows: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
    let mut row_of = std::collections::HashMap::new();
    for (variant, coverage) in variants.iter().zip(all) {
        for pair in &coverage.unmeasured {
            let (how, why) = match (&pair.reason, pair.lacks_capsule) {
                _ if !pair.rules.is_empty() => ("by a rule only", pair.rules.join(", ")),
                (Some(reason), _) => ("not at all", reason.clone()),
                (None, true) => ("not at all", "no capsule, and no reason given".to_owned()),
                (None, false) => ("not at all", "no reason given".to_owned()),
            };
            let cells = vec![pair.name.clone(), how.to_owned(), why];
            let row = *row_of.entry(cells.clone()).or_insert(rows.len());
            if row == rows.len() {
                rows.push((cells, Vec::new()));
            }
            rows[row].1.push(&variant.name);
        }
    }
    let width = if variants.len() > 1 { 4 } else { 3 };
    let finished = |(mut cells, names): (Vec<String>, Vec<&str>)| {
        cells.push(if names.len() < variants.len() {
            listed(names)
        } else {
            "all".to_owned()
        });
        cells.truncate(width);
        cells
    };
    let columns = &["pair", "checked", "rule or reason", "variants"][..width];
    table(
        "Pairs not checked by volume",
        columns,
        rows.into_iter().map(finished).collect(),
    )
}

/// The gist of [`listing`], for the list of what a case leaves open.
pub fn remarks(all: &[Coverage]) -> impl Iterator<Item = String> {
    let kinds = [
        (false, "checked by a rule only"),
        (true, "not checked at all"),
    ];
    kinds.into_iter().filter_map(|(has_no_rule, what)| {
        let unmeasured = all.iter().flat_map(|coverage| &coverage.unmeasured);
        let unmeasured = unmeasured.filter(|pair| pair.rules.is_empty() == has_no_rule);
        let pairs: std::collections::BTreeSet<_> = unmeasured.map(|pair| &pair.name).collect();
        (!pairs.is_empty()).then(|| format!("pairs {what}: {}", listed(pairs)))
    })
}
