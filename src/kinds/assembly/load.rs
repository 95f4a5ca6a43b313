//! Loads a case's sources, variant by variant. One that does not name the variant is loaded once.

use std::collections::HashMap;
use std::rc::Rc;

use super::keys::{Assembly, LIBRARY_MODEL, ModelKeys, Poses, RobotModel, Variants};
use super::labels::Labels;
use super::log::{self, Unmatched};
use super::model::{COLLISION_MODEL, Driven, Mechanism, Model, NamedPose, Names, Variant};
use super::replay::LinkPoses;
use super::volumes::Volumes;
use super::{golden, library, poses, recorded};
use crate::base::input::Input;
use crate::base::problem::{Problem, Result};
use crate::base::table::{self, Layout};
use crate::base::yaml::{At, Text};
use crate::case::table::TableSource;
use crate::robot::description::library::Library;
use crate::robot::description::srdf::Srdf;
use crate::robot::kinematics::Robot;
use crate::sources::{Placeholders, Sources, robot};

const MAX_VARIANTS: usize = 1024;
/// Variants × models × poses × links.
const MAX_LINK_POSES: usize = 2_000_000;

/// The placeholders that differ between variants.
const VARIANT: &str = "variant";
const MODULES: &str = "modules";

pub struct LoadedAssembly {
    /// Never empty.
    pub variants: Vec<Variant>,
    /// One for each variant, or none at all.
    pub labels: Vec<Labels>,
    pub warning: Option<String>,
}

pub fn load(case: &Assembly, sources: &mut Sources) -> Result<LoadedAssembly> {
    let library = case
        .library
        .as_ref()
        .map(|source| library::read(&sources.fixture(source, "json", &Placeholders::new())?.input));
    let loader = Loader {
        case,
        library: library.transpose()?,
        sources,
        shared: Shared::default(),
        unmatched: None,
        link_poses: 0,
    };
    loader.load()
}

/// What the variants so far have loaded, as far as it is the same for the next.
#[derive(Default)]
struct Shared {
    /// By the model's name.
    robots: HashMap<String, (Robot, Rc<Volumes>)>,
    labels: Option<Labels>,
    srdf: Option<Rc<Srdf>>,
    log: Option<PoseLog>,
    golden: Option<LinkPoses>,
}

/// A table of poses, as it reads for these joints.
struct PoseLog {
    input: Input,
    joints: Vec<Driven>,
    poses: Vec<NamedPose>,
}

fn is_shared(uses: impl Fn(&str) -> bool) -> bool {
    !uses(VARIANT) && !uses(MODULES)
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
    shared: Shared,
    /// Of a table of poses, over the variants so far.
    unmatched: Option<Unmatched>,
    link_poses: usize,
}

impl Loader<'_, '_> {
    fn load(mut self) -> Result<LoadedAssembly> {
        let builds = self.builds()?;
        let names: Vec<_> = builds.iter().map(|build| build.name.as_str()).collect();
        let (mut variants, mut labels) = (Vec::new(), Vec::new());
        for build in &builds {
            let mut with = Placeholders::new();
            if self.case.variants.is_some() {
                with.insert(VARIANT.to_owned(), build.name.clone());
                with.insert(MODULES.to_owned(), build.modules.join(","));
            }
            let variant = self.variant(build, &names, &with);
            variants.push(variant.map_err(|problem| match builds.len() {
                1 => problem,
                _ => problem.context(format!("variant `{}`", build.name)),
            })?);
            if let Some(source) = &self.case.labels
                && !self.sources.forgoes(source, &["labels"])
            {
                labels.push(self.labels(source, &names, &with)?.of_variant(&build.name));
            }
        }
        let warning = match self.unmatched.zip(self.case.poses.as_ref()) {
            Some((unmatched, keys)) => unmatched.warning().map_err(|it| it.at_key(&keys.key))?,
            None => None,
        };
        Ok(LoadedAssembly {
            variants,
            labels,
            warning,
        })
    }

    fn labels(
        &mut self,
        source: &TableSource,
        variants: &[&str],
        with: &Placeholders,
    ) -> Result<Labels> {
        if let Some(labels) = &self.shared.labels {
            return Ok(labels.clone());
        }
        expect_fields(source, &Labels::FIELDS)?;
        let input = self.fixture(source, with)?;
        let labels = table::read(&input, &with_names(source), |it| Labels::read(it, variants))?;
        self.shared.labels = is_shared(|it| source.uses(it)).then(|| labels.clone());
        Ok(labels)
    }

    fn robot(
        &mut self,
        name: &str,
        model: &RobotModel,
        with: &Placeholders,
    ) -> Result<(Robot, Rc<Volumes>)> {
        if let Some(robot) = self.shared.robots.get(name) {
            return Ok(robot.clone());
        }
        let robot = robot::load_with_shapes(&model.robot, self.sources, with)?;
        let volumes = Volumes::load(self.case, &model.robot, &robot.tree, self.sources, with)?;
        let robot = (robot, Rc::new(volumes));
        if is_shared(|it| model.robot.uses(it)) {
            self.shared.robots.insert(name.to_owned(), robot.clone());
        }
        Ok(robot)
    }

    /// It is expanded as the model that clearances are judged on.
    fn srdf(&mut self, with: &Placeholders) -> Result<Rc<Srdf>> {
        let (Some(source), None) = (&self.case.srdf, &self.shared.srdf) else {
            return Ok(self.shared.srdf.clone().unwrap_or_default());
        };
        let models = &self.case.models;
        let judged = models.iter().find(|it| it.0 == COLLISION_MODEL);
        let keys = match judged.or(models.first()).map(|it| &it.1.value) {
            Some(ModelKeys::Map(model)) => Some(&model.robot.value),
            _ => None,
        };
        let none = Placeholders::new();
        let file_with = if is_shared(|it| source.uses(it)) {
            &none
        } else {
            with
        };
        let file = self.sources.fixture(source, "srdf", file_with)?;
        let srdf = Rc::new(robot::read_srdf(&file, keys, self.sources, with)?);
        let uses = |name: &str| source.uses(name) || keys.is_some_and(|it| it.uses(name));
        self.shared.srdf = is_shared(uses).then(|| srdf.clone());
        Ok(srdf)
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

    fn variant(&mut self, build: &Build, all: &[&str], with: &Placeholders) -> Result<Variant> {
        let case = self.case;
        let mut joints = Vec::new();
        let mut mechanisms = Vec::new();
        for (name, keys) in case.models.iter() {
            mechanisms.push(match &keys.value {
                ModelKeys::Recorded(_) => None,
                ModelKeys::Map(model) => {
                    let robot = self.robot(name, model, with)?;
                    Some(
                        Mechanism::new(robot, names(keys), &mut joints)
                            .map_err(|it| it.at_key(&keys.key))?,
                    )
                }
            });
        }
        if let Some((library, source)) = self.library.as_ref().zip(case.library.as_ref()) {
            let robot = library.compose(&build.modules).map(Robot::new);
            let mechanism = robot
                .and_then(|it| Mechanism::new((it, Rc::default()), Names::default(), &mut joints));
            mechanisms.push(Some(
                mechanism.map_err(|it| it.context(LIBRARY_MODEL).at_key(&source.key))?,
            ));
        }
        let has_tree = mechanisms.iter().any(Option::is_some);
        let poses = self.poses(&mut joints, has_tree, with)?;
        let mut models = Vec::new();
        for ((index, name), mechanism) in case.model_names().enumerate().zip(mechanisms) {
            let model = match mechanism {
                Some(mechanism) => {
                    self.count(mechanism.robot.tree.links().len() * poses.len())?;
                    Model::posed(name, mechanism, &poses)
                }
                None => self.recorded(index, (&build.name, all), &joints, &poses, with),
            };
            models.push(model.map_err(|problem| match case.models.get(index) {
                Some((_, keys)) => problem.at_key(&keys.key),
                None => problem,
            })?);
        }
        let motions = case.motions.as_ref().map(|it| poses::motions(it, &poses));
        Ok(Variant {
            name: build.name.clone(),
            motions: motions.transpose()?.unwrap_or_default(),
            srdf: self.srdf(with)?,
            obstacles: case
                .obstacles
                .iter()
                .map(|it| self.sources.obstacle(it, with))
                .collect::<Result<_>>()?,
            joints,
            poses,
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

    fn poses(
        &mut self,
        joints: &mut Vec<Driven>,
        has_tree: bool,
        with: &Placeholders,
    ) -> Result<Vec<NamedPose>> {
        let Some(keys) = &self.case.poses else {
            return Ok(poses::zero(joints));
        };
        let source = match &keys.value {
            Poses::Scalar(source) | Poses::File(source) | Poses::Run(source) => source,
            Poses::Map(listed) => {
                if !has_tree {
                    *joints = poses::joints_named(listed);
                }
                return poses::listed(listed, joints).map_err(|it| it.at_key(&keys.key));
            }
        };
        let log = match self.shared.log.take() {
            Some(log) if !has_tree || log.joints == *joints => log,
            known => {
                let input =
                    known.map_or_else(|| self.fixture(source, with), |log| Ok(log.input))?;
                self.read_log(input, source, has_tree.then_some(joints))?
            }
        };
        let poses = log.poses.clone();
        joints.clone_from(&log.joints);
        self.shared.log = is_shared(|it| source.uses(it)).then_some(log);
        Ok(poses)
    }

    /// With no `joints`, the table's columns name them.
    fn read_log(
        &mut self,
        input: Input,
        source: &TableSource,
        joints: Option<&[Driven]>,
    ) -> Result<PoseLog> {
        let names: Vec<_> = self.case.models.iter().map(|it| names(&it.1)).collect();
        let layout = Layout {
            headers: log::spellings(joints.unwrap_or_default(), &names),
            ..with_names(source)
        };
        let (joints, (poses, unmatched)) = table::read(&input, &layout, |table| {
            let joints = joints.map_or_else(|| log::joints(table), |it| Ok(it.to_vec()))?;
            log::poses(table, &joints, &names).map(|logged| (joints, logged))
        })?;
        match &mut self.unmatched {
            Some(so_far) => so_far.merge(unmatched),
            None => self.unmatched = Some(unmatched),
        }
        Ok(PoseLog {
            input,
            joints,
            poses,
        })
    }

    fn recorded(
        &mut self,
        model: usize,
        variant: (&str, &[&str]),
        joints: &[Driven],
        poses: &[NamedPose],
        with: &Placeholders,
    ) -> Result<Model> {
        let (name, keys) = &self.case.models[model];
        let (ModelKeys::Recorded(model), names) = (&keys.value, names(keys)) else {
            return Err(Problem::new("this model has no `poses`"));
        };
        if let (None, Some(input)) = (&self.shared.golden, self.sources.golden_under_review()) {
            self.shared.golden = Some(LinkPoses::new(&golden::read(input)?));
        }
        if let Some(golden) = &self.shared.golden {
            return golden.model([variant.0, name], &names, poses);
        }
        let (source, mut with) = (&model.poses, with.clone());
        expect_fields(source, &recorded::fields())?;
        if source.uses("joints") {
            let text = poses::as_csv(joints, poses, &names, source.units)?;
            with.insert(
                "joints".to_owned(),
                self.sources.scratch_file("joints.csv", &text)?,
            );
        }
        let input = self
            .sources
            .output(source, source.options.extension(), &with)?
            .input;
        let model = table::read(&input, &with_names(source), |table| {
            Model::recorded(name, table, &names, variant, poses)
        })?;
        self.count(model.world_from_frame.len())?;
        Ok(model)
    }

    fn fixture(&mut self, source: &TableSource, with: &Placeholders) -> Result<Input> {
        let extension = source.options.extension();
        Ok(self.sources.fixture(source, extension, with)?.input)
    }
}

/// Poses, links, variants and motors may be called `1.10` or `007`.
fn with_names(source: &TableSource) -> Layout {
    Layout {
        holds_names: true,
        ..source.layout()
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
