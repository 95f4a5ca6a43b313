//! `clearance`: the gap between each two bodies, proved over the whole motion.

use std::collections::BTreeSet;

use super::audit::MotionAudit;
use crate::base::bisect::Proof;
use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, fixed, number};
use crate::base::yaml::{At, Length};
use crate::case::bodies::{ANY, Cuts, Ruling};
use crate::findings::bodies::{UNSHAPED, gap_between, listed, skeleton, stale_names};
use crate::findings::figure::{Bodies, Figure, Measure};
use crate::findings::robot::configuration;
use crate::findings::series::nothing_measured;
use crate::findings::{Check, Draw};
use crate::robot::collision::body::{self, Body, Origin};
use crate::robot::collision::pair::Pair;
use crate::robot::collision::sweep::{self, Swept};
use crate::robot::series::Series;

/// How closely the least gap is found, in mm.
const PRECISION: f64 = 0.01;

impl<'a> MotionAudit<'a> {
    pub(super) fn clearance(&mut self, key: &At<Length>) -> Result<()> {
        let (motion, limit) = (self.motion, key.value.0);
        let (tree, trajectory, bodies) = (
            &motion.robot.tree,
            motion.trajectory,
            &motion.surroundings.bodies,
        );
        let (all_names, pairs) = self.pairs()?;
        let needs = "two points, and two bodies that a joint moves against each other and that are not excluded";
        let Swept { least, failing } =
            sweep::least_clearance(tree, &pairs, trajectory, limit, PRECISION)
                .ok_or_else(|| nothing_measured("clearance", needs).at_key(&key.key))?;
        let step = (least.time as usize).min(trajectory.steps().end - 1);
        let step = if trajectory.positions.is_known(step + 1) {
            step
        } else {
            step - 1
        };
        let share = least.time - step as f64;
        let joints = trajectory.at(step, share);
        let poses = motion.robot.link_poses(&joints);
        let (names, pair) = (all_names[least.function], &pairs[least.function]);
        let gap = pair.gap(&poses);
        let passed = least.proof == Proof::Holds;
        let found = gap_between(names, pair, &gap, least.found);
        let mut lines = vec![found.clone()];
        lines.push(match least.proof {
            Proof::Holds => format!(
                "That is the nearest of {}, proved along {}.",
                counted(pairs.len(), "pair"),
                self.curve()
            ),
            Proof::Broken => format!(
                "The joints are then {}.",
                configuration(self.chain.joints(), &joints)
            ),
            Proof::Undecided => format!(
                "Undecided: only a gap of {} mm is proved.",
                fixed(least.floor, 9)
            ),
        });
        let is_near = |it: &(usize, &Pair)| {
            it.0 != least.function && it.1.gap_below(&poses, it.1.least_allowed(limit)).is_some()
        };
        let others = listed(
            pairs
                .iter()
                .enumerate()
                .filter(is_near)
                .map(|it| all_names[it.0].join(" – ")),
        );
        lines.extend((!others.is_empty()).then(|| format!("Also too near then: {others}.")));
        let is_obstacle =
            |it: &Body| it.origin == Origin::Obstacle && names.contains(&it.name.as_str());
        if !passed
            && body::joints_between(tree, pair.links).count() == 1
            && !bodies.iter().any(is_obstacle)
        {
            lines.push("They are neighbours: give an `srdf`, or `exclude` them `within` a distance of their joint.".to_owned());
        }
        let mut steps = Series(vec![0.0; trajectory.points()]);
        failing.iter().for_each(|step| steps.0[step + 1] = 1.0);
        let at = self.when(
            trajectory.time(step, share),
            step + usize::from(share > 0.0),
        );
        if self.draw == Draw::Figures {
            let frames = tree
                .links()
                .iter()
                .enumerate()
                .map(|(index, it)| (it.name.as_str(), tree.parent(index)));
            self.findings.figures.insert(
                0,
                Figure::Bodies(Bodies {
                    title: format!(
                        "`clearance` {} · {at}",
                        if passed { "holds" } else { "fails" }
                    ),
                    models: vec![skeleton("robot", frames, bodies, &poses)],
                    measure: Some(Measure {
                        fails: !passed,
                        points: gap.points.map(Into::into),
                        label: format!("{} mm", number(least.found)),
                        message: found,
                        capsules: names.map(|it| (0, it.to_owned())).into(),
                        axes: None,
                    }),
                }),
            );
        }
        let lever = poses
            .iter()
            .map(|it| it.translation.vector.norm())
            .fold(0.0, f64::max);
        let noise = PRECISION
            + (motion.tolerance.rad * lever + motion.tolerance.mm) * motion.given.len() as f64;
        if let Some(rows) = steps.at_most(0.0) {
            self.report(
                Check::measured("clearance", passed, least.found, limit, "mm")
                    .at(names.join(" – ")),
                &rows,
                at,
                noise,
                lines,
            );
        }
        self.leave_open(
            UNSHAPED,
            body::unshaped(tree, bodies).map(|it| &tree.links()[it].name),
        );
        let carriers = Vec::from_iter(bodies.iter().map(|it| it.link));
        let moving = tree.variables_moving(motion.robot.base, &carriers);
        let idle = motion.given.iter().filter(|it| !moving.contains(it));
        self.leave_open(
            "joints that move no body",
            Vec::from_iter(idle.map(|&it| &self.variable(it).name)),
        );
        Ok(())
    }

    /// A body's name means that body; a link's, the shapes of that link.
    fn answers_to(&self, body: &Body, name: &str) -> bool {
        let is_link = self.motion.robot.tree.links()[body.link].name == name
            && body.origin != Origin::Obstacle;
        let is_taken = || {
            self.motion
                .surroundings
                .bodies
                .iter()
                .any(|it| it.name == name)
        };
        name == ANY || body.name == name || is_link && !is_taken()
    }

    /// Those that are measured, with their names.
    fn pairs(&mut self) -> Result<(Vec<[&'a str; 2]>, Vec<Pair>)> {
        let (keys, tree) = (self.motion.keys, &self.motion.robot.tree);
        let (srdf, bodies) = (
            &self.motion.surroundings.srdf,
            &self.motion.surroundings.bodies,
        );
        let known = tree
            .links()
            .iter()
            .map(|it| &it.name)
            .chain(bodies.iter().map(|it| &it.name));
        let known = BTreeSet::from_iter(known);
        let mut named = keys.exclude.iter().flat_map(|it| it.pair());
        if let Some(name) = named.find(|it| it.value != ANY && !known.contains(&it.value)) {
            return Err(Problem::unknown("body or link", name, known).at_key(&name.key));
        }
        self.findings.warnings.extend(stale_names(&srdf.stale(
            |it| tree.link_index(it).is_some(),
            |it| tree.joint(it).is_some(),
        )));
        let (mut names, mut pairs, mut left_out, mut cut) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut cuts = Cuts::default();
        for both @ [a, b] in body::pairs(bodies).map(|it| it.map(|body| &bodies[body])) {
            let is = |[first, second]: &[At<String>; 2], [a, b]: [&Body; 2]| {
                self.answers_to(a, first) && self.answers_to(b, second)
            };
            let own = Vec::from_iter(
                keys.exclude
                    .iter()
                    .filter(|it| is(it.pair(), both) || is(it.pair(), [b, a])),
            );
            let by_srdf = srdf.exclusion(both.map(|it| tree.links()[it.link].name.as_str()));
            let by_srdf = by_srdf.filter(|_| both.iter().all(|it| it.origin != Origin::Obstacle));
            let are_rigid = body::are_rigid(tree, [a.link, b.link]);
            let ruling = Ruling::of(&own, by_srdf, are_rigid);
            let name = format!("{} – {}", a.name, b.name);
            match ruling.apply(|| Pair::new(both, false), Some(tree), &mut cuts)? {
                Some(pair) => {
                    cut.extend(matches!(ruling, Ruling::Beyond(_)).then_some(name));
                    names.push(both.map(|it| it.name.as_str()));
                    pairs.push(pair);
                }
                None => left_out.extend((!are_rigid).then_some(name)),
            }
        }
        cuts.demand_remainders()?;
        self.leave_open("pairs not checked at all", left_out);
        self.leave_open("the region around the joint of", cut);
        Ok((names, pairs))
    }
}
