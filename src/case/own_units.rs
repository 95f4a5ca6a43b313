//! The units that a case writes its limits in, so that a report can give them back as they were written.

use crate::base::units::{Dimension, Quantity, Unit, Units};
use crate::base::yaml::Node;

#[derive(Debug, Clone, Default)]
pub struct OwnUnits {
    /// What bare numbers mean among the checks.
    bare: Units,
    /// Each number below a check's key, with what bare numbers mean there.
    written: Vec<(String, Quantity, Units)>,
}

impl OwnUnits {
    pub fn of(case: &Node, kind: &str) -> Self {
        let keys = case.get(kind);
        let checks = keys.and_then(|keys| keys.get("checks"));
        let scopes = [Some(case), keys, checks].into_iter().flatten();
        let mut own = Self {
            bare: scopes.fold(Units::default(), |outer, node| within(node, outer)),
            written: Vec::new(),
        };
        if let Some(Node::Map(checks)) = checks {
            checks
                .iter()
                .for_each(|(name, node)| own.add(name, node, own.bare));
        }
        own
    }

    fn add(&mut self, check: &str, node: &Node, outer: Units) {
        let bare = within(node, outer);
        match node {
            Node::Null => {}
            Node::Scalar(text, _) => {
                let quantity = Quantity::parse(text).ok();
                self.written
                    .extend(quantity.map(|it| (check.to_owned(), it, bare)));
            }
            Node::List(items) => items.iter().for_each(|it| self.add(check, it, bare)),
            Node::Map(entries) => entries.iter().for_each(|it| self.add(check, &it.1, bare)),
        }
    }

    /// That of the number which is the check's `limit`, given in `unit`; else that of bare numbers.
    pub fn of_limit(&self, check: &str, limit: Option<f64>, unit: Unit) -> Unit {
        let own = self.written.iter().filter(|it| it.0 == check);
        let mut units = own.filter_map(|(_, quantity, bare)| {
            let own = quantity.unit.or(bare.unit_for(unit.dimension))?;
            let value = quantity.number * own.factor / unit.factor;
            let is_limit = (value - limit?).abs() <= 1e-12 * value.abs();
            (own.dimension == unit.dimension && is_limit).then_some(own)
        });
        let bare = self.bare.unit_for(unit.dimension);
        units.next().or(bare).unwrap_or(unit)
    }
}

/// The case has been read, so whatever its `units` hold is right.
fn within(node: &Node, outer: Units) -> Units {
    let unit = |name, dimension| Unit::of(dimension, node.get("units")?.get(name)?.text()?).ok();
    let own = Units {
        length: unit("length", Dimension::Length),
        angle: unit("angle", Dimension::Angle),
        time: unit("time", Dimension::Time),
        speed: unit("speed", Dimension::Speed),
    };
    own.within(outer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::yaml::Document;

    #[test]
    fn a_limit_has_the_unit_that_it_was_written_in() {
        let text = "units: {length: m}\nslice:\n  units: {angle: rad}\n  checks:\n    \
            a: {bead_width: 1 cm, within: 0.5 in}\n    b: {units: {length: ft}, within: 1}\n    c: 180 deg";
        let own = OwnUnits::of(&Document::new("a.yaml", text).parse().unwrap(), "slice");
        for (check, limit, unit, expected) in [
            ("a", 12.7, "mm", "in"),
            ("b", 304.8, "mm", "ft"),
            ("c", 180.0, "deg", "deg"),
            ("unwritten", 12.7, "mm", "m"),
            ("unwritten", 1.0, "deg", "rad"),
            ("unwritten", 1.0, "mm/s", "mm/s"),
        ] {
            let found = own.of_limit(check, Some(limit), Unit::named(unit).unwrap());
            assert_eq!(found.symbol, expected, "{check}");
        }
    }
}
