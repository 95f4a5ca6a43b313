//! A command that is no move and no mode: its row in the firmware's table says what becomes of it.

use std::cell::LazyCell;

use super::state::Machine;
use crate::base::problem::Result;
use crate::toolpath::read::gcode::commands::{Effect, Row, extruder_number};
use crate::toolpath::read::gcode::syntax::Arguments;
use crate::toolpath::read::gcode::unmodelled::Kind;
use crate::toolpath::step::CommandRole::*;
use crate::toolpath::step::{Loss, Setting};

/// What a waiver calls the command, if it is refused.
pub fn refusal(row: &Row) -> Option<Kind> {
    let default = match row.effect {
        Effect::Calls => Kind::Subroutine,
        Effect::Loops => Kind::Loop,
        Effect::Draws | Effect::Path => Kind::UnknownMotion,
        _ => Kind::Transform,
    };
    row.is_refused()
        .then(|| Kind::named(row.name).unwrap_or(default))
}

impl Machine {
    pub(super) fn row(&self, name: &str, arguments: &str) -> Option<Row> {
        let arguments = LazyCell::new(|| Arguments::of(arguments));
        let has = |key: &str| arguments.get(key).is_some();
        self.dialect.commands().find(name, &has)
    }

    /// `at` is its byte in the line.
    pub(super) fn listed(
        &mut self,
        name: String,
        text: String,
        row: Option<Row>,
        at: usize,
    ) -> Result<()> {
        let Some(row) = row else {
            self.push_command(name, text, Unknown, Vec::new(), Loss::PositionAndModes);
            return Ok(());
        };
        let role = match row.effect {
            Effect::Progress => Progress,
            Effect::Nothing => Report,
            Effect::Acts | Effect::Sets | Effect::Waits => Process,
            Effect::Moves => Unknown,
            Effect::Suspends => Hindrance,
            Effect::Saves | Effect::Restores if self.save_or_restore(&name, &text) => return Ok(()),
            Effect::Calls if self.run_m_code(&name, &Arguments::of(&text))? => Notation,
            _ => Geometry,
        };
        if let Some(kind) = refusal(&row).filter(|_| role == Geometry) {
            let mut role = Geometry;
            if !row.has("off") {
                let doubt = self.doubt(kind, &name, at);
                if row.effect == Effect::Remaps || row.has("modal") {
                    self.flow.start(doubt);
                }
            } else if !self.flow.cancel(kind) {
                role = Notation;
            }
            self.command(name, text, role);
            return Ok(());
        }
        let last_tool = self.tool;
        let sets = self.settings(&name, &Arguments::of(&text), &row);
        let (role, loses) = match row.effect {
            Effect::Tool
                if text.is_empty() && last_tool.is_some_and(|it| name == format!("T{it}")) =>
            {
                (role, Loss::Nothing)
            }
            _ if row.has("depends") => (Unmodelled, Loss::PositionAndModes),
            Effect::Moves | Effect::Feeds | Effect::Shifts | Effect::Tool | Effect::Ends => {
                (role, Loss::Position)
            }
            _ => (role, Loss::Nothing),
        };
        let is_mild = row.effect < Effect::Moves && loses == Loss::Nothing;
        if is_mild && !row.stops && !row.has("here") {
            self.self_contained_line = self.line;
        }
        let text = if row.has("here") {
            self.with_place(text)
        } else {
            text
        };
        self.push_command(name, text, role, sets, loses);
        Ok(())
    }

    fn settings(&mut self, name: &str, arguments: &Arguments, row: &Row) -> Vec<Setting> {
        let mut sets = row.settings(name, arguments, self.tool.unwrap_or(0));
        if let Some(Ok(tool)) = name.strip_prefix('T').map(str::parse) {
            self.tool = Some(tool);
            sets.push(Setting::Tool(tool));
        } else if matches!(name, "M3" | "M4") {
            sets.push(Setting::SpindleReversed(name == "M4"));
            sets.extend(arguments.number("S").map(Setting::SpindleSpeed));
        } else if name == "M6" && self.dialect.firmware.is_none() && !self.dialect.has_regions {
            // It loads the tool that T has chosen, and stops the spindle.
            let set = |key: &str, value| Setting::Value {
                key: key.into(),
                value: Some(value),
            };
            sets.extend([
                set("loaded:", self.tool.unwrap_or(0).to_string()),
                set("spindle:D", "off".into()),
            ]);
        } else if name == "ACTIVATE_EXTRUDER" {
            // Klipper counts another extruder's E from zero.
            let wanted = arguments.get("EXTRUDER").and_then(extruder_number);
            let wanted = wanted.unwrap_or(u16::MAX);
            if self.tool.replace(wanted).unwrap_or(0) != wanted {
                self.extruder.count_from(0.0);
            }
        }
        sets
    }
}
