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
    let nozzle = |by| Heater::Nozzle(number(by).map(|it| it as u16));
    let heat = |heater| number("S").or(number("R")).map(|it| Heat(heater, it));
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
        "M140" | "M190" => [
            number("S").or(number("R")).map(|it| Heat(Heater::Bed, it)),
            None,
        ],
        "G10" | "M568" if sets("nozzle") => [
            number("S").map(|it| Heat(nozzle("P"), it)),
            number("R").map(StandBy),
        ],
        "M116" => match nozzle("P") {
            Heater::Nozzle(None) => [
                number("H").or(number("C")).is_none().then_some(WaitForAll),
                None,
            ],
            nozzle => [Some(Wait(nozzle, None)), None],
        },
        "SET_HEATER_TEMPERATURE" => [
            named("HEATER").map(|it| Heat(it, number("TARGET").unwrap_or(0.0))),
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
        "M220" => [percent().map(SpeedFactor), None],
        "M221" => [percent().map(FlowFactor), None],
        "M207" => [number("S").map(RetractionLength), None],
        "SET_RETRACTION" => [number("RETRACT_LENGTH").map(RetractionLength), None],
        "G10" if sets("retraction") => [Some(Retract), None],
        "M3" | "M4" => [Some(Spindle { is_on: true }), None],
        "M5" | "M19" => [Some(Spindle { is_on: false }), None],
        "M6" => [Some(Spindle { is_on: false }), Some(Leave)],
        "(unknown place)" if command.arguments == "G53" => [Some(Leave), None],
        _ => [None; 2],
    };
    let set = command.sets.iter().filter_map(|setting| match *setting {
        Setting::Tool(tool) if tool < NO_TOOL => Some(Tool(tool)),
        Setting::SpindleSpeed(speed) => Some(SpindleSpeed(speed)),
        _ => None,
    });
    own.into_iter().flatten().chain(set).collect()
}
