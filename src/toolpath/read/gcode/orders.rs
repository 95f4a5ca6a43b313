//! Commands → orders. The firmwares agree on these, or lack them.

use super::commands::extruder_number;
use super::syntax::Arguments;
use crate::toolpath::order::{Heater, Order};
use crate::toolpath::step::{Command, Setting};

/// Bambu's numbers from here on choose no tool: they unload, or switch coordinates.
const NO_TOOL: u16 = 255;

/// Of `200:210`, which RepRapFirmware takes for a tool with several heaters, the first.
pub fn number(arguments: &Arguments, name: &str) -> Option<f64> {
    let first = arguments
        .get(name)?
        .trim_matches(['"', '\''])
        .split(':')
        .next()?;
    first.parse().ok().filter(|it: &f64| it.is_finite())
}

pub fn of(command: &Command) -> Vec<Order> {
    use Order::*;
    let arguments = Arguments::of(&command.arguments);
    let number = |name| number(&arguments, name);
    let tool = |by| number(by).map(|it| it as u16);
    let nozzle = |by| Heater::Nozzle(tool(by));
    let has = |name| arguments.get(name).is_some();
    let heat_by = |name, heater| number(name).map_or(HeatUnread, |it| Heat(heater, it));
    // Mach3 has P for S. To RepRapFirmware, with H, it numbers a heater.
    let heat = |heater| {
        let word = ["S", "R", "P"]
            .into_iter()
            .find(|it| has(it) && (*it != "P" || !has("H")));
        word.map(|it| heat_by(it, heater))
            .or(has("TEXT").then_some(HeatUnread))
    };
    let named = |by| match arguments.get(by)?.to_lowercase().as_str() {
        "heater_bed" => Some(Heater::Bed),
        name => extruder_number(name).map(|it| Heater::Nozzle(Some(it))),
    };
    let sets =
        |name| (command.sets.iter().filter_map(Setting::key)).any(|key| key.starts_with(name));
    let percent = || number("S").map(|it| it / 100.0);
    let own = match command.name.as_str() {
        "M104" | "M104.1" => [heat(nozzle("T")), None],
        "M109" => [heat(nozzle("T")), Some(Wait(nozzle("T"), None))],
        "M140" | "M190" => [heat(Heater::Bed), None],
        "G10" | "M568" if sets("nozzle") || has("P") && !has("L") => [
            has("S").then(|| heat_by("S", nozzle("P"))),
            has("R").then(|| number("R").map_or(HeatUnread, StandBy)),
        ],
        "M116" => match nozzle("P") {
            Heater::Nozzle(None) => [
                number("H").or(number("C")).is_none().then_some(WaitForAll),
                None,
            ],
            nozzle => [Some(Wait(nozzle, None)), None],
        },
        "SET_HEATER_TEMPERATURE" => [
            named("HEATER").map(|it| {
                if has("TARGET") {
                    heat_by("TARGET", it)
                } else {
                    Heat(it, 0.0)
                }
            }),
            None,
        ],
        "TEMPERATURE_WAIT" => {
            let least = named("SENSOR").zip(number("MINIMUM"));
            [least.map(|(heater, least)| Wait(heater, Some(least))), None]
        }
        "TURN_OFF_HEATERS" => [Some(Heat(Heater::Nozzle(None), 0.0)), None],
        "ACTIVATE_EXTRUDER" => [
            arguments
                .get("EXTRUDER")
                .and_then(extruder_number)
                .map(Tool),
            None,
        ],
        "M220" if has("R") => [Some(RestoreSpeedFactor), percent().map(SpeedFactor)],
        "M220" => [
            has("B").then_some(SaveSpeedFactor),
            percent().map(SpeedFactor),
        ],
        "M221" => [
            percent().map(|it| FlowFactor(tool("T").or(tool("D")), it)),
            None,
        ],
        "M207" => [
            number("S").map(RetractionLength),
            number("R").map(PrimeLength),
        ],
        // With an axis, it is RepRapFirmware's limit for that.
        "M208" if !["X", "Y", "Z"].into_iter().any(has) => [number("S").map(PrimeLength), None],
        "SET_RETRACTION" => [
            number("RETRACT_LENGTH").map(RetractionLength),
            number("UNRETRACT_EXTRA_LENGTH").map(PrimeLength),
        ],
        "G10" if sets("retraction") => [Some(Retract), None],
        "M3" | "M4" => [Some(Spindle { is_on: true }), None],
        "M5" | "M19" => [Some(Spindle { is_on: false }), None],
        "M29" => [Some(RigidTapping), number("S").map(SpindleSpeed)],
        "M6" => [Some(Spindle { is_on: false }), Some(Leave)],
        "(unknown place)" if command.arguments == "G53" => [Some(MachineFrame), Some(Leave)],
        _ => [None; 2],
    };
    let set = command.sets.iter().filter_map(|setting| match *setting {
        Setting::Tool(tool) if tool < NO_TOOL => Some(Tool(tool)),
        Setting::SpindleSpeed(speed) => Some(SpindleSpeed(speed)),
        _ => None,
    });
    own.into_iter().flatten().chain(set).collect()
}
