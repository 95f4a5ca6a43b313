//! The check `temperature`: set points are in range, and no bead comes from a cold nozzle.

use std::collections::BTreeMap;

use super::keys::{Macro, Temperature};
use super::watch::{State, Watch, nothing_to_measure};
use crate::base::problem::Result;
use crate::base::text::{number, shortened};
use crate::findings::Check;
use crate::kinds::slice::worst::{Measurement, Worst};
use crate::toolpath::order::{Heater, Order};
use crate::toolpath::read::Language;
use crate::toolpath::step::{Command, Loss, Move};

/// A job may start this much under its set point, and get there while it prints.
const WARMING_C: f64 = 25.0;
/// A cold bead is worse than any set point.
const COLD_EXCESS: f64 = 1e9;
const MAX_NAME: usize = 40;

pub struct Heaters<'a> {
    keys: &'a Temperature,
    start_macro: Option<Macro>,
    language: &'a dyn Language,
    nozzles: BTreeMap<u16, Nozzle>,
    /// What a tool is like until the file names it.
    unnamed: Nozzle,
    worst: Worst,
    macro_at: Option<u64>,
    /// The last command that runs code of the machine's own.
    other_macro: Option<String>,
}

/// In °C. After a macro whose arguments are not read, `set` and `reached` are infinite.
#[derive(Debug, Clone, Copy, Default)]
struct Nozzle {
    set: f64,
    /// What a wait has made sure of, and no set point has been under since.
    reached: f64,
    /// The set point at its last bead.
    printed_at: Option<f64>,
    /// Another has printed since then, and nothing has waited for this one.
    has_idled: bool,
}

impl Nozzle {
    fn is_ready(&self) -> bool {
        let needed = self.printed_at.map_or(self.set, |it| it.min(self.set));
        self.set > 0.0
            && self.reached > 0.0
            && self.reached >= needed - WARMING_C
            && !self.stands_by()
    }

    fn stands_by(&self) -> bool {
        let is_far_above = |it: f64| it.is_finite() && it - WARMING_C > self.set;
        self.has_idled && self.set > 0.0 && self.printed_at.is_some_and(is_far_above)
    }

    fn wait(&mut self, least: Option<f64>) {
        let reached = least.map_or(self.set, |it| it.min(self.set));
        (self.reached, self.has_idled) = (self.reached.max(reached), false);
    }
}

impl<'a> Heaters<'a> {
    pub fn new(keys: &'a Temperature, language: &'a dyn Language) -> Self {
        Self {
            keys,
            start_macro: keys.heated_by.as_ref().map(|it| it.keys()),
            language,
            nozzles: BTreeMap::new(),
            unnamed: Nozzle::default(),
            worst: Worst::default(),
            macro_at: None,
            other_macro: None,
        }
    }

    fn nozzle(&mut self, tool: u16) -> &mut Nozzle {
        let tool = if self.keys.shared_nozzle { 0 } else { tool };
        self.nozzles.entry(tool).or_insert(self.unnamed)
    }

    fn set_point(&mut self, command: &Command, heater: Heater, value: f64) {
        let (name, range) = match heater {
            Heater::Nozzle(_) => ("nozzle", self.keys.nozzle),
            Heater::Bed => ("bed", self.keys.bed),
        };
        let Some([least, most]) = range.filter(|_| value != 0.0) else {
            return;
        };
        let (over, under) = (value - most, least - value);
        let (limit, side) = if over >= under {
            (most, "most")
        } else {
            (least, "least")
        };
        self.worst
            .note((command.layer, command.line), over.max(under), || {
                Measurement {
                    value,
                    limit,
                    message: format!(
                        "the {name} is set to {} °C, where the {side} is {} °C",
                        number(value),
                        number(limit)
                    ),
                }
            });
    }

    fn unread(&mut self, command: &Command, what: &str) {
        let text = shortened(&command.text(), 2 * MAX_NAME);
        (self.worst).note((command.layer, command.line), 2.0 * COLD_EXCESS, || {
            Measurement {
                value: 0.0,
                limit: self.keys.nozzle.map_or(0.0, |it| it[0]),
                message: format!("`{text}` has no number for {what}"),
            }
        });
    }

    fn run_macro(&mut self, command: &Command, keys: &Macro) {
        self.macro_at.get_or_insert(command.line);
        let [nozzle, bed] = [&keys.nozzle, &keys.bed].map(|name| {
            let name = name.as_ref()?;
            let value = self.language.argument(command, name);
            if value.is_none() {
                self.unread(command, &format!("`{name}`"));
            }
            value
        });
        self.set_point(command, Heater::Nozzle(None), nozzle.unwrap_or(0.0));
        self.set_point(command, Heater::Bed, bed.unwrap_or(0.0));
        let set = nozzle.unwrap_or(f64::INFINITY);
        self.unnamed = Nozzle {
            set,
            reached: set,
            ..Nozzle::default()
        };
        self.nozzles.clear();
    }

    fn cold(&self, nozzle: Nozzle, tool: u16) -> String {
        let whose = match self.nozzles.len() > 1 {
            true => format!("the nozzle of T{tool}"),
            false => "the nozzle".to_owned(),
        };
        let set = number(nozzle.set);
        if nozzle.stands_by() {
            return format!("a bead is laid while {whose} still stands by at {set} °C");
        }
        let fault = match nozzle.set > 0.0 {
            true => format!("a bead is laid with no wait for {whose} to reach {set} °C"),
            false => format!("a bead is laid while {whose} is off"),
        };
        let hint = match (&self.start_macro, &self.other_macro) {
            _ if self.nozzles.values().any(Nozzle::is_ready) => {
                "\nif all tools feed one nozzle, write `shared_nozzle: true`".to_owned()
            }
            (Some(keys), _) if self.macro_at.is_none() => {
                format!("\nno `{}` comes before it", keys.name)
            }
            (None, Some(name)) => {
                format!("\nif `{name}` heats and waits, write `heated_by: {name}`")
            }
            _ => String::new(),
        };
        fault + &hint
    }
}

impl Watch for Heaters<'_> {
    fn observe(&mut self, step: &Move, state: &State) {
        if !step.deposit {
            return;
        }
        let nozzle = self.nozzle(state.tool);
        let (before, is_ready) = (*nozzle, nozzle.is_ready());
        if is_ready {
            (nozzle.reached, nozzle.printed_at) = (nozzle.set, Some(nozzle.set));
            nozzle.has_idled = false;
        }
        if !self.keys.shared_nozzle {
            let others = self.nozzles.iter_mut().filter(|it| *it.0 != state.tool);
            others.for_each(|(_, it)| it.has_idled = true);
        }
        let mut worst = std::mem::take(&mut self.worst);
        worst.note(
            (step.layer, step.line),
            if is_ready { -COLD_EXCESS } else { COLD_EXCESS },
            || match is_ready {
                true => Measurement {
                    value: 0.0,
                    limit: 0.0,
                    message: "no bead is laid before the wait".into(),
                },
                false => Measurement {
                    value: before.reached,
                    limit: [
                        before.printed_at.filter(|_| before.stands_by()),
                        self.keys.nozzle.map(|it| it[0]),
                    ]
                    .into_iter()
                    .flatten()
                    .fold(before.set, f64::max),
                    message: self.cold(before, state.tool),
                },
            },
        );
        self.worst = worst;
    }

    fn hear(&mut self, command: &Command, orders: &[Order], state: &State) {
        let is_it = |keys: &&Macro| keys.name.eq_ignore_ascii_case(&command.name);
        if let Some(keys) = self.start_macro.as_ref().filter(is_it).cloned() {
            self.run_macro(command, &keys);
        } else if command.loses == Loss::PositionAndModes && command.layer == 0 {
            let is_likelier = self.other_macro.is_none() || command.name.contains("START");
            if is_likelier && !command.name.starts_with('(') {
                self.other_macro = Some(shortened(&command.name, MAX_NAME));
            }
        }
        for order in orders {
            match *order {
                Order::Heat(heater, celsius) => {
                    self.set_point(command, heater, celsius);
                    if let Heater::Nozzle(tool) = heater {
                        let nozzle = self.nozzle(tool.unwrap_or(state.tool));
                        (nozzle.set, nozzle.reached) = (celsius, nozzle.reached.min(celsius));
                    }
                }
                Order::StandBy(celsius) => self.set_point(command, Heater::Nozzle(None), celsius),
                Order::Wait(Heater::Nozzle(tool), least) => {
                    self.nozzle(tool.unwrap_or(state.tool)).wait(least);
                }
                Order::WaitForAll => (self.nozzles.values_mut()).for_each(|it| it.wait(None)),
                Order::HeatUnread => self.unread(command, "its temperature"),
                _ => {}
            }
        }
    }

    fn finish(self: Box<Self>, not_verified: &mut Vec<String>) -> Result<Check> {
        let is_unread =
            |keys: &&Macro| keys.nozzle.is_none() || keys.bed.is_none() && self.keys.bed.is_some();
        if let Some((keys, line)) = self
            .start_macro
            .as_ref()
            .filter(is_unread)
            .zip(self.macro_at)
        {
            not_verified.push(format!(
                "the temperatures that `{}` sets, at line {line} (`heated_by` does not name its arguments)",
                keys.name
            ));
        }
        (self.worst.check("temperature", "°C", 0.0))
            .ok_or_else(|| nothing_to_measure("temperature", "the job neither heats nor deposits"))
    }
}
