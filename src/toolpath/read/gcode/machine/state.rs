//! All that a machine remembers, and the few things that every kind of line does to it.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::codes::{FeedMode, Mode};
use super::coordinates::Coordinates;
use super::extruder::Extruder;
use super::flow::Flow;
use super::modes::{CycleWords, Modes};
use super::notebook::Notebook;
use super::script::Script;
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::toolpath::layering::Layers;
use crate::toolpath::read::gcode::comments::Remark;
use crate::toolpath::read::gcode::dialect::{self, Deposition, Dialect, ENumbers, Firmware};
use crate::toolpath::read::gcode::source;
use crate::toolpath::read::gcode::syntax::{self, Numbers, Parameters, Word};
use crate::toolpath::read::gcode::unmodelled::{Doubt, Doubts, Kind, Waiver};
use crate::toolpath::step::{Feature, Instruction, Plane};

pub struct Machine {
    pub(super) dialect: Dialect,
    pub(super) input: Input,
    pub has_fast_path: bool,
    pub(super) line: u64,
    /// The last line that is in doubt.
    pub(super) unmodelled_line: u64,
    /// The last line that starts with `/`.
    pub(super) optional_line: u64,
    /// The last line with a command that rests on nothing but the tool and the firmware.
    pub(super) self_contained_line: u64,
    /// The line as text, when the full grammar reads it.
    pub(super) text: String,
    pub(super) numbers: Numbers,
    /// By the text of the line.
    pub(super) repeats: FxHashMap<Vec<u8>, Repeat>,
    pub(super) modes: Modes,
    pub(super) coordinates: Coordinates,
    pub(super) extruder: Extruder,
    pub(super) cycle: CycleWords,
    pub(super) parameters: Parameters,
    pub(super) flow: Flow,
    /// The last value of each word that no move has a place for, such as S.
    pub(super) loose_words: FxHashMap<String, String>,
    pub(super) saved: HashMap<String, Saved>,
    pub(super) script: Script,
    pub(super) e_numbers: ENumbers,
    /// `None` until the file chooses, and read as the first.
    pub(super) tool: Option<u16>,
    pub(super) switched_on: bool,
    pub(super) has_zero_speed: bool,
    pub(super) feature: Feature,
    /// Of the current line.
    pub(super) remark: Remark,
    /// The comment that `remark` was worked out from.
    pub(super) remark_text: Vec<u8>,
    pub layers: Layers,
    pub doubts: Doubts,
    pub(super) notes: Notebook,
}

/// All that any command may bring back.
pub struct Saved {
    pub modes: Modes,
    pub extruder: Extruder,
    pub coordinates: Coordinates,
    pub switched_on: bool,
    pub retracts_to_start: bool,
}

/// What a line came to.
pub struct Repeat {
    pub instruction: Arc<Instruction>,
    /// Its S.
    pub speed: Option<f64>,
    pub context: (Option<u16>, Option<Firmware>),
}

impl Machine {
    pub fn new(dialect: Dialect, input: &Input, waivers: &[Waiver]) -> Self {
        let is_guessed = matches!(dialect.deposition, Deposition::Feed { .. });
        Self {
            input: input.clone(),
            has_fast_path: true,
            line: 0,
            unmodelled_line: 0,
            optional_line: 0,
            self_contained_line: 0,
            text: String::new(),
            numbers: Numbers::default(),
            repeats: FxHashMap::default(),
            modes: Modes {
                motion: None,
                motion_before_cycle: None,
                relative: false,
                absolute_centres: false,
                plane: Plane::Xy,
                mm_per_unit: dialect.fixed_mm_per_unit.unwrap_or(1.0),
                feed_mode: FeedMode::PerMinute,
                feed: 0.0,
                spindle_rpm: 0.0,
            },
            coordinates: Coordinates::new(&dialect),
            extruder: Extruder::new(dialect.relative_extrusion),
            cycle: CycleWords::default(),
            parameters: Parameters::default(),
            flow: Flow::default(),
            loose_words: FxHashMap::default(),
            saved: HashMap::new(),
            script: Script::default(),
            e_numbers: ENumbers::default(),
            tool: None,
            switched_on: dialect.deposition
                == Deposition::Feed {
                    needs_spindle: false,
                },
            has_zero_speed: false,
            feature: Feature::Unknown,
            remark: Remark::None,
            remark_text: Vec::new(),
            layers: match dialect.layer_mark {
                Some(_) => Layers::by_marks(),
                None => Layers::by_height(dialect.start_code_lines),
            },
            doubts: Doubts::new(waivers, dialect.layer_mark.is_some() || !is_guessed),
            notes: Notebook::default(),
            dialect,
        }
    }

    /// Decides the doubts about a step, now that its layer is known.
    #[inline]
    pub fn admit(&mut self, index: u64, layer: u32) -> Result<()> {
        let warn = |line, warning| self.notes.warn(line, warning);
        self.doubts.decide(index, layer, warn)
    }

    /// Where the file names it only in its footer, this reads the whole file. So it is asked only
    /// where firmwares differ.
    pub(super) fn firmware(&mut self) -> Result<Option<Firmware>> {
        if self.dialect.flavor_in_footer {
            let flavor = dialect::setting(&self.input, "; gcode_flavor =")?;
            self.dialect.take_flavor(&flavor.unwrap_or_default())?;
        }
        Ok(self.dialect.firmware)
    }

    pub(super) fn strict_firmware(&mut self) -> Result<Option<Firmware>> {
        self.firmware().map(|_| self.dialect.strict_firmware())
    }

    pub(super) fn missing_number(&self, word: &Word) -> Problem {
        let problem = self.problem_at(word.at, format!("`{}` has no number", word.spelled_name()));
        problem.help("the line may be cut off")
    }

    #[inline]
    pub(super) fn set_motion(&mut self, mode: Mode) {
        if !matches!(mode, Mode::Cycle(_)) {
            self.modes.motion_before_cycle = Some(mode);
            self.cycle.leave();
        }
        self.modes.motion = Some(mode);
    }

    /// A problem at the byte `at` of the line.
    pub(super) fn problem_at(&self, at: usize, message: String) -> Problem {
        Problem::new(message).at_column(syntax::column(&self.text, at))
    }

    /// Casts doubt on the next step.
    pub(super) fn doubt(&mut self, kind: Kind, code: &str, at: usize) -> Doubt {
        let (column, excerpt) = (
            syntax::column(&self.text, at),
            source::excerpt(self.text.as_bytes()),
        );
        let doubt = Doubt {
            kind,
            code: code.to_owned(),
            line: self.line,
            column,
            excerpt,
        };
        self.unmodelled_line = self.line;
        self.doubts.submit(self.layers.pushed(), &doubt);
        doubt
    }
}
