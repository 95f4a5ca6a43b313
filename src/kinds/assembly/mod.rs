//! `assembly` cases: several models of a modular robot, and what they must agree on.

mod agreement;
mod bodies;
mod caveats;
pub mod checks;
mod clearance;
mod coverage;
mod figure;
mod frames;
pub mod golden;
pub mod keys;
pub mod labels;
mod library;
pub mod model;
mod names;
mod parting;
pub mod postures;
pub mod recorded;
mod rules;
mod swept;
mod tally;
mod wording;

use self::checks::{Gap, Loaded, examine};
use self::keys::{Assembly, LIBRARY_MODEL, ModelKeys, Poses, Variants};
use self::labels::Labels;
use self::model::{Driven, Mechanism, Model, Names, Posture, Variant};
use self::postures::Unmatched;
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::table::{self, Table};
use crate::base::yaml::{At, Text};
use crate::case::table::TableSource;
use crate::findings::{Difference, Draw};
use crate::robot::description::library::Library;
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::Robot;
use crate::sources::robot;
use crate::sources::{Placeholders, Sources};

const MAX_VARIANTS: usize = 1024;
/// Variants × models × poses × links.
const MAX_LINK_POSES: usize = 2_000_000;

impl Kind for Assembly {
    type Setup = ();
    type Output = Vec<golden::Row>;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_keys(key)
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(
        &self,
        _: &(),
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Vec<golden::Row>>> {
        let mut loader = Loader::new(self, sources)?;
        let loaded = loader.load()?;
        let warning = match loader.unmatched.zip(self.poses.as_ref()) {
            Some((unmatched, poses)) => unmatched.verdict().map_err(|it| it.at_key(&poses.key))?,
            None => None,
        };
        let (mut findings, rows) = examine(self, &loaded, draw)?;
        findings.warnings.extend(warning);
        let golden = golden::write(&rows)?;
        Ok(Examination {
            findings,
            output: golden::read(&golden)?,
            golden,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Vec<golden::Row>> {
        golden::read(golden)
    }

    fn summarize(&self, _: &(), output: &Vec<golden::Row>) -> Result<Vec<String>> {
        Ok(golden::summarize(output))
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Vec<golden::Row>; 2],
        _: &mut Sources,
        _: Draw,
    ) -> Result<Option<Difference>> {
        let (mm, degrees) = self.tolerance();
        Ok(golden::compare(approved, new, Gap { mm, degrees }))
    }
}

/// A variant before it is loaded.
struct Build {
    name: String,
    modules: Vec<String>,
}

struct Loader<'a, 'b> {
    case: &'a Assembly,
    sources: &'a mut Sources<'b>,
    library: Option<Library>,
    /// Of a table of poses, over the variants so far.
    unmatched: Option<Unmatched>,
    link_poses: usize,
}

impl<'a, 'b> Loader<'a, 'b> {
    fn new(case: &'a Assembly, sources: &'a mut Sources<'b>) -> Result<Self> {
        let library = case.library.as_ref().map(|source| {
            library::read(&sources.fixture(source, "json", &Placeholders::new())?.input)
        });
        Ok(Self {
            case,
            library: library.transpose()?,
            sources,
            unmatched: None,
            link_poses: 0,
        })
    }

    fn load(&mut self) -> Result<Loaded> {
        let builds = self.builds()?;
        let names: Vec<_> = builds.iter().map(|build| build.name.as_str()).collect();
        let (mut variants, mut labels) = (Vec::new(), Vec::new());
        for build in &builds {
            let mut with = Placeholders::new();
            if self.case.variants.is_some() {
                with.insert("variant".to_owned(), build.name.clone());
                with.insert("modules".to_owned(), build.modules.join(","));
            }
            let variant = self.variant(build, &with);
            variants.push(variant.map_err(|problem| match builds.len() {
                1 => problem,
                _ => problem.context(format!("variant `{}`", build.name)),
            })?);
            if let Some(source) = &self.case.labels {
                expect_fields(source, &Labels::FIELDS)?;
                labels.push(self.table(source, &with, |table| {
                    Labels::read(table, &build.name, &names)
                })?);
            }
        }
        let srdf = self.case.srdf.as_ref().map(|source| {
            let input = self
                .sources
                .fixture(source, "srdf", &Placeholders::new())?
                .input;
            Srdf::parse(&input.read_text("an SRDF file", 16)?)
                .map_err(|it| it.in_file(input.name()))
        });
        let srdf = srdf.transpose()?.unwrap_or_default();
        Ok(Loaded {
            variants,
            srdf,
            labels,
        })
    }

    fn builds(&self) -> Result<Vec<Build>> {
        let Some(variants) = &self.case.variants else {
            let modules = self
                .library
                .iter()
                .flat_map(|it| it.optional.clone())
                .collect();
            return Ok(vec![Build {
                name: String::new(),
                modules,
            }]);
        };
        let builds: Vec<_> = match (&variants.value, &self.library) {
            (Variants::Map(listed), _) => {
                let build = |(name, modules): &(String, At<Vec<Text>>)| Build {
                    name: name.clone(),
                    modules: modules.iter().map(|it| it.0.clone()).collect(),
                };
                listed.iter().map(build).collect()
            }
            (Variants::Scalar(_), library) => {
                let all = library.as_ref().map_or(Ok(Vec::new()), Library::variants);
                let build = |modules: Vec<String>| Build {
                    name: if modules.is_empty() {
                        "none".to_owned()
                    } else {
                        modules.join("-")
                    },
                    modules,
                };
                all.map_err(|it| it.at_key(&variants.key))?
                    .into_iter()
                    .map(build)
                    .collect()
            }
        };
        if builds.len() > MAX_VARIANTS {
            return Err(variants.problem(format!(
                "more than {MAX_VARIANTS} variants, the limit for a case"
            )));
        }
        Ok(builds)
    }

    fn variant(&mut self, build: &Build, with: &Placeholders) -> Result<Variant> {
        let case = self.case;
        let mut joints = Vec::new();
        let mut mechanisms = Vec::new();
        for (_, keys) in case.models.iter() {
            mechanisms.push(match &keys.value {
                ModelKeys::Recorded(_) => None,
                ModelKeys::Map(model) => {
                    let robot = robot::load(&model.robot, self.sources, with)?;
                    Some(
                        Mechanism::new(robot, names(keys), &mut joints)
                            .map_err(|it| it.at_key(&keys.key))?,
                    )
                }
            });
        }
        if let Some((library, source)) = self.library.as_ref().zip(case.library.as_ref()) {
            let robot = library.compose(&build.modules).map(Robot::new);
            let mechanism = robot.and_then(|it| Mechanism::new(it, Names::default(), &mut joints));
            mechanisms.push(Some(
                mechanism.map_err(|it| it.context(LIBRARY_MODEL).at_key(&source.key))?,
            ));
        }
        let has_tree = mechanisms.iter().any(Option::is_some);
        let postures = self.postures(&mut joints, has_tree, with)?;
        let mut models = Vec::new();
        for ((index, name), mechanism) in case.model_names().enumerate().zip(mechanisms) {
            let model = match mechanism {
                Some(mechanism) => {
                    self.count(mechanism.robot.tree.links().len() * postures.len())?;
                    Model::posed(name, mechanism, &postures)
                }
                None => self.recorded(index, &build.name, &joints, &postures, with),
            };
            models.push(model.map_err(|problem| match case.models.get(index) {
                Some((_, keys)) => problem.at_key(&keys.key),
                None => problem,
            })?);
        }
        let motions = case
            .motions
            .as_ref()
            .map(|it| postures::motions(it, &postures));
        Ok(Variant {
            name: build.name.clone(),
            motions: motions.transpose()?.unwrap_or_default(),
            joints,
            postures,
            models,
        })
    }

    fn count(&mut self, link_poses: usize) -> Result<()> {
        self.link_poses += link_poses;
        if self.link_poses > MAX_LINK_POSES {
            let message = format!("more than {MAX_LINK_POSES} link poses, the limit for a case");
            return Err(Problem::new(message).help("share the variants or the poses between cases"));
        }
        Ok(())
    }

    fn postures(
        &mut self,
        joints: &mut Vec<Driven>,
        has_tree: bool,
        with: &Placeholders,
    ) -> Result<Vec<Posture>> {
        let Some(poses) = &self.case.poses else {
            return Ok(postures::zero(joints));
        };
        let source = match &poses.value {
            Poses::Scalar(source) | Poses::File(source) | Poses::Run(source) => source,
            Poses::Map(listed) => {
                if !has_tree {
                    *joints = postures::joints_named(listed);
                }
                return postures::listed(listed, joints).map_err(|it| it.at_key(&poses.key));
            }
        };
        let names: Vec<_> = self.case.models.iter().map(|it| names(&it.1)).collect();
        let (found, (postures, unmatched)) = self.table(source, with, |table| {
            let joints = if has_tree {
                joints.clone()
            } else {
                postures::joints_logged(table)?
            };
            postures::logged(table, &joints, &names).map(|logged| (joints, logged))
        })?;
        *joints = found;
        match &mut self.unmatched {
            Some(so_far) => so_far.merge(unmatched),
            None => self.unmatched = Some(unmatched),
        }
        Ok(postures)
    }

    fn recorded(
        &mut self,
        model: usize,
        variant: &str,
        joints: &[Driven],
        postures: &[Posture],
        with: &Placeholders,
    ) -> Result<Model> {
        let (name, keys) = &self.case.models[model];
        let (ModelKeys::Recorded(model), names) = (&keys.value, names(keys)) else {
            return Err(Problem::new("this model has no `poses`"));
        };
        let (source, mut with) = (&model.poses, with.clone());
        expect_fields(source, &recorded::fields())?;
        if source.uses("joints") {
            let text = postures::as_csv(joints, postures, &names, source.units)?;
            with.insert(
                "joints".to_owned(),
                self.sources.scratch_file("joints.csv", &text)?,
            );
        }
        let input = self
            .sources
            .output(source, source.options.extension(), &with)?
            .input;
        let model = table::read(&input, &source.layout(), |table| {
            Model::recorded(name, table, &names, variant, postures)
        })?;
        self.count(model.world_from_frame.len())?;
        Ok(model)
    }

    fn table<T>(
        &mut self,
        source: &TableSource,
        with: &Placeholders,
        take: impl Fn(&Table) -> Result<T>,
    ) -> Result<T> {
        let input = self
            .sources
            .fixture(source, source.options.extension(), with)?
            .input;
        table::read(&input, &source.layout(), take)
    }
}

fn expect_fields(source: &TableSource, fields: &[&str]) -> Result<()> {
    let known = source.layout().expect_fields(fields);
    known.map_err(|problem| problem.at_key(&source.key))
}

fn names(keys: &ModelKeys) -> Names {
    let pairs = keys.names().iter();
    Names(
        pairs
            .map(|(own, common)| (own.clone(), common.value.clone()))
            .collect(),
    )
}
