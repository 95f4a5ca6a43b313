//! A tree with the frames that a case cares about.

use nalgebra::Vector3;

use super::{Chain, Pose, Tree};
use crate::base::problem::{Problem, Result};
use crate::base::text::shortened;

#[derive(Debug, Clone)]
pub struct Robot {
    pub tree: Tree,
    /// The link whose frame poses are given in.
    pub base: usize,
    /// As the case names it; see [`Self::tip`].
    pub named_tip: Option<usize>,
    pub tip_from_tool: Pose,
}

impl Robot {
    /// From the root, with no tool.
    pub fn new(tree: Tree) -> Self {
        Self {
            tree,
            base: 0,
            named_tip: None,
            tip_from_tool: Pose::identity(),
        }
    }

    /// The pose of each link in the frame of the base.
    pub fn link_poses(&self, configuration: &[f64]) -> Vec<Pose> {
        let mut poses = Vec::new();
        self.tree.link_poses(configuration, &mut poses);
        Vec::from_iter(poses.iter().map(|it| poses[self.base].inv_mul(it)))
    }

    /// The link that was named, else `tool0` if nothing hangs from it, else the only moving end.
    pub fn tip(&self) -> Result<usize> {
        if let Some(tip) = self.named_tip {
            return Ok(tip);
        }
        let links = self.tree.links();
        // Depth first, a link's first child comes right after it.
        let is_end =
            |&link: &usize| link + 1 == links.len() || self.tree.parent(link + 1) != Some(link);
        let moves = |&link: &usize| !self.tree.variables_moving(self.base, &[link]).is_empty();
        if let Some(flange) = self.tree.link_index("tool0").filter(is_end) {
            return Ok(flange);
        }
        let ends: Vec<_> = (0..links.len())
            .filter(is_end)
            .filter(moves)
            .take(24)
            .collect();
        let names: Vec<_> = ends.iter().map(|&end| links[end].name.as_str()).collect();
        match ends[..] {
            [] => Err(Problem::new("the robot has no joint that moves")),
            [end] => Ok(end),
            _ => Err(
                Problem::new("the robot has several ends, so `tip` is needed").help(format!(
                    "its ends are {}",
                    shortened(&names.join(", "), 300)
                )),
            ),
        }
    }

    /// The tool as seen from `link`, over the joints that move either of them against the base.
    pub fn chain_from(&self, link: usize) -> Result<Chain> {
        let tip = self.tip()?;
        let mut way = self.tree.joints_between(link, tip);
        way.extend(self.tree.joints_between(self.base, link));
        if let Some((joint, _)) = way.iter().find(|it| it.0.is_free) {
            let message = format!(
                "joint `{}` is floating or planar, so it has more than one value",
                joint.name
            );
            return Err(Problem::new(message).help("choose a `base` and a `tip` on one side of it, or write it as prismatic and revolute joints"));
        }
        if self.tree.variables_moving(link, &[tip]).is_empty() {
            let [from, to] = [link, tip].map(|link| &self.tree.links()[link].name);
            return Err(Problem::new(format!(
                "no joint moves `{to}` against `{from}`"
            )));
        }
        let variables = self.tree.variables_moving(self.base, &[tip, link]);
        Ok(self.tree.chain(link, tip, self.tip_from_tool, &variables))
    }

    /// From the tip to the tool, in the tool's own axes.
    pub fn tool_offset_mm(&self) -> Vector3<f64> {
        -self.tip_from_tool.inverse().translation.vector
    }

    /// The tool as seen from the base.
    pub fn chain(&self) -> Result<Chain> {
        self.chain_from(self.base)
    }
}
