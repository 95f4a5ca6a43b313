//! What a command does that comparisons must know of, in terms that every language shares.

use crate::toolpath::step::Setting;

/// The firmware scales the flow or shifts the frame, which no move shows.
pub const FLOW_AND_OFFSETS: [&str; 12] = [
    "M200",
    "M221",
    "M206",
    "M218",
    "M290",
    "M851",
    "SET_GCODE_OFFSET",
    "G55",
    "G56",
    "G57",
    "G58",
    "G59",
];

pub fn setting(name: &str, arguments: &str) -> Option<Setting> {
    if let Some(number) = name.strip_prefix('T') {
        return number.parse().ok().map(Setting::Tool);
    }
    let speed = match name {
        "M3" | "M4" => {
            let mut words = arguments.split_whitespace();
            words.find_map(|word| word.strip_prefix('S'))?
        }
        "S" => arguments,
        name => name.strip_prefix('S')?,
    };
    let speed = speed.parse().ok().filter(|speed: &f64| speed.is_finite());
    speed.map(Setting::SpindleSpeed)
}
