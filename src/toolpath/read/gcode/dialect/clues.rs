//! What the head of a file shows about where it came from.

use super::Description;
use super::e_numbers::AsAbsolute;
use crate::base::encoding::decode_line;
use crate::base::problem::Problem;
use crate::base::units::Quantity;
use crate::toolpath::read::gcode::comments::LayerMark;
use crate::toolpath::read::gcode::foreign;
use crate::toolpath::read::gcode::syntax::{
    self, Grammar, Numbers, Parameters, Statement, Value, Word, bit, bits,
};

/// Lines other than comments. Start code runs to 1,500 on a Bambu.
const ENOUGH_LINES: usize = 5000;

#[derive(Default)]
pub struct Clues {
    comment: Option<char>,
    code_lines: usize,
    has_gcode: bool,
    numbers: Numbers,
    pub foreign: Option<Problem>,
    /// The comment that names the slicer, in lower case.
    pub generator: String,
    pub flavor: Option<String>,
    pub ornl_syntax: Option<String>,
    pub weight_in_pounds: Option<bool>,
    pub base_offset_mm: Option<f64>,
    pub layer_mark: Option<LayerMark>,
    /// The letters seen on moves, and those seen alone on a G92.
    pub move_letters: u32,
    pub reset_letters: u32,
    pub declares_units: bool,
    pub declares_extrusion_mode: bool,
    pub has_spindle: bool,
    pub has_printer_codes: bool,
    pub has_control_codes: bool,
    pub has_klipper_macros: bool,
    pub has_prusa_checks: bool,
    pub has_control_flow: bool,
    pub has_polar_angle: bool,
    pub e_numbers: AsAbsolute,
    /// G91 may make extrusion relative.
    is_relative: bool,
    /// Slic3r writes this line right after the user's start code.
    pub preamble_line: u64,
}

impl Clues {
    pub fn new(description: &Description) -> Self {
        let comment = description
            .comment
            .or(description.base.as_ref().map(|base| base.comment));
        Self {
            comment,
            ..Self::default()
        }
    }

    /// False once it has seen enough.
    pub fn look(&mut self, number: u64, line: &[u8]) -> bool {
        let line = line.trim_ascii();
        if self.numbers.read_plain(line, b';').is_some()
            && self.numbers.get(b'G').is_some_and(|code| code <= 3.0)
            && self.numbers.given & bits("MN") == 0
            && !has_spaced_word(line)
        {
            self.has_gcode = true;
            self.move_letters |= self.numbers.given;
            if let Some(e) = self.numbers.get(b'E').filter(|_| !self.is_relative) {
                self.e_numbers
                    .observe(e, self.numbers.given & bits("XY") != 0);
            }
            self.code_lines += 1;
        } else if !line.is_empty() {
            if line.starts_with(b"G21 ; set units to millimeters") {
                self.preamble_line = number;
            }
            self.look_closely(&decode_line(line));
        }
        self.foreign.is_none() && self.code_lines < ENOUGH_LINES
    }

    fn look_closely(&mut self, text: &str) {
        let comment = self.comment.unwrap_or(';');
        if let Some(remark) = text.strip_prefix([';', '\'', comment]) {
            return self.comment(remark.trim());
        }
        if !self.has_gcode {
            self.foreign = foreign::text_format(text);
        }
        let grammar = Grammar {
            comment: self.comment.unwrap_or('\''),
            free_text: true,
            keywords: &[],
            is_polar: true,
        };
        self.has_prusa_checks |= text.starts_with("M862.");
        let Ok(line) = syntax::parse(text, &grammar, &Parameters::default()) else {
            self.code_lines += 1;
            return;
        };
        match line.statement {
            Statement::Block(words) if words.is_empty() => return self.comment(line.comment),
            Statement::Block(words) => self.block(&words),
            Statement::Percent => self.has_control_codes = true,
            Statement::Named { name, rest } => {
                const KLIPPER: [&str; 6] = [
                    "SET_",
                    "EXCLUDE_OBJECT",
                    "PRINT_START",
                    "START_PRINT",
                    "GET_POSITION",
                    "BED_MESH",
                ];
                self.has_klipper_macros |= KLIPPER.iter().any(|start| name.starts_with(start));
                self.has_control_flow |= name == "O" && !syntax::o_word(rest).1.is_empty();
                self.has_control_codes |=
                    name == "O" || name == "M30" && (rest.is_empty() || rest.starts_with('('));
            }
        }
        self.code_lines += 1;
    }

    fn comment(&mut self, text: &str) {
        let mark = LayerMark::of(text.as_bytes());
        if mark.as_ref().map(LayerMark::rank) > self.layer_mark.as_ref().map(LayerMark::rank) {
            self.layer_mark = mark;
        }
        let value = |key| text.strip_prefix(key).map(str::trim);
        if let Some(syntax) = value("G-Code Syntax:") {
            self.ornl_syntax.get_or_insert_with(|| syntax.to_owned());
        } else if let Some(flavor) = value("FLAVOR:") {
            // Cura's `RepRap` is the firmware; Slic3r's `reprap` is Marlin.
            self.flavor = Some(flavor.to_lowercase().replace("reprap", "reprapfirmware"));
        } else if let Some(flavor) = value("gcode_flavor =") {
            self.flavor = Some(flavor.to_owned());
        } else if let Some(weight) = value("Expected Weight:") {
            self.weight_in_pounds = Some(weight.ends_with("lbm"));
        } else if let Some(offset) = value("Printer Base Offset:") {
            self.base_offset_mm = Quantity::parse(offset)
                .ok()
                .and_then(|offset| Some(offset.number * offset.unit?.factor));
        } else if self.generator.is_empty() && !self.has_gcode || text.starts_with("Generated with")
        {
            const SLICERS: [&str; 9] = [
                "slic3r",
                "prusaslicer",
                "superslicer",
                "orcaslicer",
                "bambustudio",
                "cura",
                "simplify3d",
                "ideamaker",
                "ornl",
            ];
            let start = text.chars().take(80).collect::<String>().to_lowercase();
            let names_maker = ["generated", "sliced by", "bambustudio"]
                .iter()
                .any(|sign| start.contains(sign));
            // Not the `cura` in `accuracy`.
            let is_slicer = |word: &str| SLICERS.iter().any(|slicer| word.starts_with(slicer));
            if names_maker && start.split(|c: char| !c.is_alphanumeric()).any(is_slicer) {
                self.generator = start;
            }
        }
    }

    fn block(&mut self, words: &[Word]) {
        let codes = |letter| {
            words
                .iter()
                .filter(move |word| word.letter() == Some(letter))
                .filter_map(Word::number)
        };
        let has =
            |letter, wanted: &[u32]| codes(letter).any(|code| wanted.contains(&(code as u32)));
        let letters = syntax::letters_in(words);
        let has_axes = letters & bits("XYZ") != 0;
        self.has_gcode |= letters & bits("GM") != 0;
        if has(b'G', &[0, 1, 2, 3]) || letters & bits("GMT") == 0 {
            self.move_letters |= letters;
        }
        if has(b'G', &[92]) && words.len() == 2 {
            self.reset_letters |= letters;
        }
        if has(b'G', &[92]) && letters & bit(b'E') != 0 {
            self.e_numbers.reset();
        }
        self.is_relative = has(b'G', &[91]) || self.is_relative && !has(b'G', &[90]);
        self.has_control_flow |= has(b'M', &[98]);
        self.has_polar_angle |= letters & bit(b'^') != 0;
        self.declares_units |= has(b'G', &[20, 21, 70, 71, 700, 710]);
        self.declares_extrusion_mode |= has(b'M', &[82, 83]);
        self.has_spindle |= has(b'M', &[3, 4]);
        self.has_printer_codes |= has(b'M', &[82, 83])
            || has(b'M', &[104, 109, 140, 190]) && letters & bit(b'S') != 0
            || has(b'G', &[28]) && words.iter().any(|word| word.value == Value::Missing);
        self.has_control_codes |= has(b'M', &[2, 3, 4, 5, 6, 30])
            || has(
                b'G',
                &[
                    40, 41, 43, 49, 53, 54, 55, 56, 57, 58, 59, 68, 93, 94, 95, 98, 99,
                ],
            )
            || has(b'G', &[73, 74, 76, 81, 82, 83, 84, 85, 86, 87, 88, 89]) && has_axes
            || has(b'G', &[28, 30]) && codes(b'G').count() > 1;
    }
}

/// As in `X 10`. No slicer writes that, so such a line's E is no ground to guess a mode on.
fn has_spaced_word(line: &[u8]) -> bool {
    let code = line.split(|byte| b";(".contains(byte)).next();
    code.is_some_and(|code| code.windows(2).any(|it| matches!(it, [b'A'..=b'Z', b' '])))
}
