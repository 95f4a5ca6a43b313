//! What the types of an assembly's keys cannot refuse.

use super::keys::{Assembly, CapsuleKeys, LIBRARY_MODEL, ModelKeys, Motions, RuleKeys, Variants};
use crate::base::problem::{KeyPath, Problem, Result};
use crate::case::bodies::{refuse_negative, validate_obstacles};

const MAX_SAMPLES: usize = 1_000_000;

impl Assembly {
    pub fn validate_bodies(&self) -> Result<()> {
        validate_obstacles(&self.obstacles)?;
        for expectation in &self.expect {
            expectation.expected()?;
        }
        let is_cut = self.exclude.iter().any(|it| it.within().is_some());
        if self.is_exact() || is_cut || !self.obstacles.is_empty() {
            refuse_negative(&self.checks.clearance)?;
            refuse_negative(&self.checks.swept_clearance)?;
        }
        Ok(())
    }

    pub fn validate_capsules(&self) -> Result<()> {
        for (index, capsule) in self.capsules.iter().enumerate() {
            for model in capsule.models.iter().flat_map(|names| names.iter()) {
                if self.model_names().all(|name| name != model.value) {
                    return Err(
                        Problem::unknown("model", model, self.model_names()).at_key(&model.key)
                    );
                }
            }
            let shares_a_model = |other: &CapsuleKeys| match (&capsule.models, &other.models) {
                (Some(a), Some(b)) => a.iter().any(|a| b.iter().any(|b| a.value == b.value)),
                _ => true,
            };
            let mut earlier = self.capsules[..index].iter();
            if earlier.any(|other| other.name() == capsule.name() && shares_a_model(other)) {
                let problem =
                    capsule.problem(format!("two capsules are named `{}`", capsule.name()));
                return Err(problem.help("give each its own `name`"));
            }
        }
        Ok(())
    }

    pub fn validate_rules(&self) -> Result<()> {
        for (index, RuleKeys { name, .. }) in self.rules.iter().enumerate() {
            if self.rules[..index]
                .iter()
                .any(|it| it.name.value == name.value)
            {
                return Err(name.problem(format!("two rules are named `{}`", name.value)));
            }
        }
        Ok(())
    }

    pub fn validate_models(&self, key: &KeyPath) -> Result<()> {
        if self.model_names().next().is_none() {
            return Err(Problem::new("an assembly needs `models` or a `library`").at_key(key));
        }
        for (name, model) in self.models.iter() {
            if name == LIBRARY_MODEL && self.library.is_some() {
                return Err(model.problem("`library` already adds a model of this name"));
            }
            if let ModelKeys::Map(model) = &model.value {
                model.robot.format()?;
            }
        }
        let Some(variants) = &self.variants else {
            return Ok(());
        };
        match &variants.value {
            Variants::Scalar(_) if self.library.is_none() => {
                Err(variants.problem("`all` needs a `library`, which says what can be built"))
            }
            Variants::Map(listed) if listed.is_empty() => {
                Err(variants.problem("there are no variants"))
            }
            _ => Ok(()),
        }
    }

    pub fn validate_checks(&self, key: &KeyPath) -> Result<()> {
        let checks = &self.checks;
        let has_rival = self.model_names().count() > 1;
        let has_motions = self
            .motions
            .as_ref()
            .is_some_and(|it| !matches!(&it.value, Motions::List(list) if list.is_empty()));
        let by_volume = checks.measure_volume();
        let sampling = checks.srdf();
        let of_two = |name, is_asked| (name, is_asked, has_rival, "a second model");
        let needs = [
            of_two("limit_agreement", checks.limit_agreement),
            ("srdf", sampling.is_some(), self.srdf.is_some(), "an `srdf`"),
            (
                "srdf",
                sampling.is_some(),
                sampling.is_some_and(|it| (1..=MAX_SAMPLES).contains(&it.count)),
                &format!("a `count` from 1 to {MAX_SAMPLES}"),
            ),
            of_two("frame_position", checks.frame_position.is_some()),
            of_two("frame_orientation", checks.frame_orientation.is_some()),
            of_two("clearance_agreement", checks.clearance_agreement.is_some()),
            (
                "swept_clearance",
                checks.swept_clearance.is_some(),
                has_motions,
                "`motions`",
            ),
            (
                "coverage",
                checks.coverage,
                by_volume,
                "`clearance` or `swept_clearance`",
            ),
        ];
        match needs
            .iter()
            .find(|&&(_, is_asked, is_met, _)| is_asked && !is_met)
        {
            Some((name, .., what)) => {
                Err(Problem::new(format!("`{name}` needs {what}")).at_key(&key.key(name)))
            }
            None => Ok(()),
        }
    }
}
