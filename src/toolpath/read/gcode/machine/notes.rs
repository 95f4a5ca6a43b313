//! What there is to say about a file besides its steps.

use super::notebook::{Warning, unit_name};
use super::state::Machine;
use crate::base::problem::{Problem, Result};
use crate::base::text;
use crate::toolpath::read::Notes;
use crate::toolpath::read::gcode::comments::LayerMark;
use crate::toolpath::read::gcode::dialect::{Code, Deposition};

fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

impl Machine {
    /// What can be said only once all steps are out.
    pub fn conclude(&self) -> Result<()> {
        if self.layers.count() == 0 {
            self.doubts.excuse_nothing()?;
        }
        self.check_e_numbers()?;
        match (self.notes.has_moves, self.line) {
            (true, _) => Ok(()),
            (false, 0) => Err(Problem::new("is empty: it has no moves")),
            (false, _) => Err(Problem::new(
                "has no moves: it is not G-code, or it ends before the job starts",
            )),
        }
    }

    pub fn notes(&self) -> Notes {
        Notes {
            detected: self.detected(),
            warnings: self.warnings(),
            not_verified: (self.doubts.used().iter())
                .map(|waiver| format!("where `{waiver}` takes the tool (`waive`)"))
                .collect(),
            tells_deposition: true,
            ..Notes::default()
        }
    }

    fn detected(&self) -> Vec<(String, String)> {
        let dialect = &self.dialect;
        let units = match self.notes.units.as_slice() {
            [] => unit_name(self.modes.mm_per_unit),
            units => listed(units, |unit| unit_name(*unit)),
        };
        let mut facts = vec![("dialect", dialect.name.to_owned()), ("units", units)];
        facts.extend(
            dialect
                .feed_unit
                .map(|unit| ("feed units", unit.symbol.to_owned())),
        );
        let deposition = match &dialect.deposition {
            Deposition::Extrusion => format!(
                "by {}",
                char::from(dialect.extrusion_letter.unwrap_or(b'E'))
            ),
            Deposition::Regions => "by region".into(),
            Deposition::Switched { on, off } => format!(
                "from {} to {}",
                listed(on, Code::to_string),
                listed(off, Code::to_string)
            ),
            Deposition::Feed {
                needs_spindle: true,
            } => "feed moves from M3 to M5".into(),
            Deposition::Feed {
                needs_spindle: false,
            } => "feed moves".into(),
        };
        facts.push(("deposition", deposition));
        facts.extend(dialect.facts.iter().cloned());
        if self.notes.has_deletable_lines {
            facts.push((
                "block delete",
                if dialect.block_delete { "on" } else { "off" }.into(),
            ));
        }
        facts.extend(
            self.unset_parameters()
                .map(|names| ("taken as zero", names)),
        );
        let waived = self.doubts.used();
        facts.extend((!waived.is_empty()).then(|| ("waived", waived.join(", "))));
        facts
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }

    fn unset_parameters(&self) -> Option<String> {
        let numbers = self.parameters.taken_as_zero();
        (!numbers.is_empty()).then(|| listed(&numbers, |number| format!("#{number}")))
    }

    fn warnings(&self) -> Vec<String> {
        let mut of_file = self.dialect.warnings.clone();
        of_file.extend(
            self.unset_parameters()
                .map(|names| format!("read before being set, and taken as zero: {names}")),
        );
        of_file.extend(
            self.doubts
                .unused()
                .map(|waiver| format!("nothing needs the waiver `{waiver}`")),
        );
        if let (Some(LayerMark::Given(prefix)), 0) = (&self.dialect.layer_mark, self.layers.count())
        {
            of_file.push(format!(
                "no comment starts with `{prefix}`, so there are no layers"
            ));
        }
        // With no layers either, a printer's file may be meant only to move.
        let may_only_move =
            self.dialect.deposition == Deposition::Extrusion && self.layers.count() == 0;
        if !self.notes.has_deposited && !may_only_move {
            of_file.push("no move deposits".into());
        }
        if self.notes.left_out > 0 {
            of_file.push(text::counted(self.notes.left_out, "further warning"));
        }
        let name = self.input.name();
        let on_lines = self
            .notes
            .warnings
            .iter()
            .map(|Warning { line, text }| format!("{name}:{line}: {text}"));
        on_lines
            .chain(of_file.iter().map(|text| format!("{name}: {text}")))
            .collect()
    }
}
