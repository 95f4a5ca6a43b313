//! Runs the checks of the material against the mesh, `follows_mesh` and `fills_mesh`, side by side.

use super::fills_mesh::{Filling, FillsMesh};
use super::follows_mesh::{Deviations, FollowsMesh, Oracle};
use super::printed::stack::{Stack, Stated};
use super::printed::survey::{Replay, Survey};
use crate::base::parallel;
use crate::base::problem::{Problem, Result};
use crate::findings::Findings;
use crate::mesh::Part;

pub struct Material<'a> {
    pub part: &'a Part,
    pub follows: Option<FollowsMesh>,
    pub fills: Option<FillsMesh>,
    /// From `filament`.
    pub mm3_per_e: Option<f64>,
}

impl<'a> Material<'a> {
    /// `survey` has seen the job once. Gives what there is to draw.
    pub fn judge(
        &self,
        mut survey: Survey,
        replay: &Replay,
        findings: &mut Findings,
    ) -> Result<Option<Deviations<'a>>> {
        let name = if self.follows.is_some() {
            "follows_mesh"
        } else {
            "fills_mesh"
        };
        let no_layer = || {
            Problem::new(format!(
                "`{name}` found no layer that deposits any of the part"
            ))
            .help("check `placement`; `goldpath moves FILE` shows which moves deposit, and where")
        };
        let usual = survey.finish().ok_or_else(no_layer)?;
        let keys = self.follows.unwrap_or_default();
        let beads = keys.beads(usual, self.mm3_per_e).ok_or_else(|| {
            Problem::new(format!(
                "`{name}` cannot tell the width of the beads: they have no extrusion values"
            ))
            .help("give `bead_width` in `follows_mesh`")
        })?;
        let needs_wall = |z| keys.needs_wall(self.part, z, beads);
        let stated = Stated {
            beads,
            cut_share: keys.cut_at.share(),
            first_layer_height: keys.first_layer_height.map(f64::from),
            max_layer_height: keys.max_layer_height.map(f64::from),
            has_first_layer_width: keys.first_layer_bead_width.is_some(),
        };
        let mut stack = Stack::new(self.part, stated, &needs_wall);
        let tops = survey.start(&mut stack, beads);
        let mut oracle = self.follows.map(|keys| Oracle::new(self.part, keys, beads));
        let mut filling = self
            .fills
            .map(|it| Filling::new(self.part, it, beads, stated.cut_share, tops));
        survey.by_height(replay, &mut stack, |stack, layer, level| {
            let slab = stack.slab(layer.number, level.top);
            let is_of_part = match (&mut oracle, &mut filling) {
                (Some(oracle), Some(filling)) => {
                    let (has_material, is_of_part) = parallel::both(
                        || filling.judge(layer, slab),
                        || oracle.judge(layer, level, slab),
                    );
                    // The stack will count it as laid, so it will not show as lost.
                    let middle = slab.top - slab.bead_thickness() / 2.0;
                    if is_of_part && !has_material && needs_wall(middle) {
                        filling.note_missed(layer);
                    }
                    is_of_part
                }
                (Some(oracle), None) => oracle.judge(layer, level, slab),
                (None, filling) => filling.as_mut().is_some_and(|it| it.judge(layer, slab)),
            };
            if is_of_part {
                stack.add(layer.number, level, layer.flow());
            }
        })?;
        if stack.is_empty() {
            return Err(no_layer());
        }
        let earlier = findings.checks.len();
        let deviations = oracle.map(|it| it.finish(&stack, survey.sorter.purge_mm, findings));
        let deviations = deviations.transpose()?;
        if let Some(filling) = filling {
            filling.finish(&stack, findings)?;
        }
        let has_failed = findings.checks[earlier..].iter().any(|check| !check.passed);
        if stack.lift != 0.0
            && !beads.are_measured
            && keys.first_layer_height.is_none()
            && has_failed
        {
            findings.warnings.push(
                "on a raft, the first layer is taken to be as high as the others; if it is not, give `first_layer_height` in `follows_mesh`".to_owned(),
            );
        }
        if let Some(line) = survey.sorter.turns_at {
            findings.not_verified.push(format!(
                "where the rotary axes put the beads, from line {line} (`{name}` judges X, Y and Z)"
            ));
            findings.warnings.push(format!(
                "a rotary axis turns between beads, first by line {line}; if it moves the part or the tip, `{name}` does not see that"
            ));
        }
        Ok(deviations)
    }
}
