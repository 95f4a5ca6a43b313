//! A job as far as another format could say the same: its moves to poses, and where it deposits.

use std::sync::Arc;

use super::layering::Layers;
use super::posture::{Attitude, NO_AXES, Posture, Setup, Way};
use super::read::{Format, Interpreter, Language, Layered, Notes, Reader, SourceLine};
use super::step::{AxisSet, Feature, Motion, Move, Step};
use crate::base::input::Input;
use crate::base::problem::Result;

/// Commands and extrusion are left out, as are the moves before the tool's place is known and the
/// moves to joint values after its last pose. Layers go by height, whatever the file marks.
#[derive(Debug)]
pub struct CommonGround {
    pub language: Arc<dyn Language>,
    /// False if the other job does not say where it deposits.
    pub keeps_deposition: bool,
    /// Those that must be named before the tool's place is known. A flat job may never name Z.
    pub axes: AxisSet,
}

impl Language for CommonGround {
    fn format(&self) -> Format {
        self.language.format()
    }

    fn open(&self, input: &Input) -> Result<Box<dyn Reader>> {
        let filter = Filter {
            steps: self.language.open(input)?,
            layers: Layers::by_height(0),
            keeps_deposition: self.keeps_deposition,
            axes: self.axes,
            unknown: self.axes,
            has_begun: false,
            away: None,
            setup: Arc::default(),
        };
        Ok(Box::new(Layered::new(input, filter)))
    }

    fn lines_around(&self, input: &Input, line: u64, radius: u64) -> Result<Vec<SourceLine>> {
        self.language.lines_around(input, line, radius)
    }
}

struct Filter {
    steps: Box<dyn Reader>,
    layers: Layers,
    keeps_deposition: bool,
    axes: AxisSet,
    unknown: AxisSet,
    has_begun: bool,
    /// It took the tool to no known place, and counts if a pose follows.
    away: Option<Move>,
    setup: Arc<Setup>,
}

impl Interpreter for Filter {
    fn layers(&mut self) -> &mut Layers {
        &mut self.layers
    }

    fn read_on(&mut self) -> Result<bool> {
        let Some(batch) = self.steps.next_batch().transpose()? else {
            return Ok(false);
        };
        for step in batch {
            if let Step::Move(step) = step {
                self.take(step);
            }
        }
        Ok(true)
    }

    fn notes(&self) -> Notes {
        self.steps.notes()
    }
}

impl Filter {
    fn posture(&self, way: Way) -> Option<Arc<Posture>> {
        Some(Arc::new(Posture::new(
            way,
            [Attitude::Unknown; 2],
            self.setup.clone(),
        )))
    }

    fn take(&mut self, mut step: Move) {
        let was_unknown = self.unknown != AxisSet::NONE;
        (step.e, step.plunges) = (0.0, false);
        if step.motion == Motion::Home {
            (step.to, step.named, step.posture) =
                (step.from, AxisSet::NONE, self.posture(Way::Joint(NO_AXES)));
            self.unknown = self.axes;
            self.away = self.away.take().or(Some(step)).filter(|_| self.has_begun);
            return;
        }
        self.unknown = if step.deposit {
            AxisSet::NONE
        } else {
            self.unknown.without(step.named)
        };
        let stays =
            step.posture.is_none() && step.length_mm() == 0.0 && step.rotary_deg == [0.0; 3];
        if self.unknown != AxisSet::NONE || stays && !was_unknown {
            return;
        }
        if was_unknown && !step.deposit {
            step.from = step.to;
            step.motion = if step.motion == Motion::Rapid {
                Motion::Rapid
            } else {
                Motion::Linear
            };
        }
        if step.posture.is_none() {
            step.posture = self.posture(if step.motion == Motion::Rapid {
                Way::Open
            } else {
                Way::Path
            });
        }
        step.deposit &= self.keeps_deposition;
        (step.named, step.feature) = (
            AxisSet::ALL,
            if step.deposit {
                Feature::Unknown
            } else {
                Feature::Travel
            },
        );
        self.has_begun = true;
        for step in self.away.take().into_iter().chain([step]) {
            self.layers.push(Step::Move(step));
        }
    }
}
