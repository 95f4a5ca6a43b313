//! One function for each parser. It may refuse its bytes, but must not panic or hang.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use super::mm_and_degrees;
use crate::base::formula::{Condition, Expr, Scope};
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::base::table::{self, Layout, Table};
use crate::base::units::{Dimension, Quantity, Units};
use crate::base::xml::Xml;
use crate::base::yaml::Document;
use crate::case::files::Files;
use crate::kinds::output::checks;
use crate::kinds::output::compare::compare;
use crate::kinds::output::read::Reader;
use crate::mesh::{self, Part, Placement};
use crate::robot::collision::surface::Surface;
use crate::robot::description::srdf::Srdf;
use crate::robot::description::xacro;
use crate::robot::description::{limits, urdf};
use crate::robot::kinematics::{JointKind, Rate, Robot, Tree};
use crate::robot::tables::timed_joints;
use crate::snapshot::body::Body;
use crate::snapshot::signing::{chain::Chain, review::Review, signers::Signers};
use crate::toolpath::read::gcode::Options;
use crate::toolpath::read::{Format, Language, Reading};
use crate::toolpath::step::Step;

pub type Target = fn(&Input) -> Result<()>;

pub const TARGETS: [(&str, Target); 21] = [
    ("gcode", gcode),
    ("containers", gcode),
    ("rapid", |it| toolpath(it, Format::Rapid)),
    ("krl", |it| toolpath(it, Format::Krl)),
    ("ls", |it| toolpath(it, Format::Ls)),
    ("urscript", |it| toolpath(it, Format::Urscript)),
    ("toolpaths", |it| toolpath(it, Format::Table)),
    ("formula", formula),
    ("quantities", quantities),
    ("tables", tables),
    ("urdf", robot),
    ("xacro", macros),
    ("scenes", scene),
    ("snapshots", snapshots),
    ("signers", signers),
    ("cases", cases),
    ("stl", mesh),
    ("bodies", body),
    ("trajectories", trajectory),
    ("moveit", moveit),
    ("output", plain_output),
];

/// Whether `target` read `bytes`.
pub fn feed(target: Target, bytes: &[u8]) -> bool {
    target(&Input::from_bytes("fuzzed", bytes))
        .map_err(|problem| black_box(crate::report::problem::render(&problem)))
        .is_ok()
}

fn text(input: &Input) -> Result<String> {
    input.read_text("fuzzing", 1)
}

fn gcode(input: &Input) -> Result<()> {
    let options = Options::default();
    let mut by_full_grammar = options
        .open_without_fast_path(input)?
        .into_steps(|_| Ok(()));
    for step in options.open(input)?.steps() {
        assert_eq!(
            step.as_ref().ok(),
            by_full_grammar.next().and_then(Result::ok).as_ref()
        );
        if let Step::Move(step) = step? {
            let numbers = [step.length_mm(), step.e, step.feed_mm_min];
            assert!(
                numbers
                    .iter()
                    .chain(&step.rotary_deg)
                    .all(|number| number.is_finite()),
                "{step:?}"
            );
        }
    }
    Ok(())
}

fn toolpath(input: &Input, format: Format) -> Result<()> {
    black_box(Format::of(input)?);
    let mut reading = Reading::default();
    reading.table.layout.outer_units = mm_and_degrees();
    for step in reading.language(format).open(input)?.steps() {
        if let Step::Move(step) = step? {
            let axis = step
                .posture
                .as_ref()
                .and_then(|it| it.attitude_at(0.5).axis());
            let numbers = [
                step.length_mm(),
                step.feed_mm_min,
                step.point_at(0.5).x,
                axis.map_or(0.0, |it| it.z),
            ];
            assert!(numbers.iter().all(|it| it.is_finite()), "{step:?}");
        }
    }
    Ok(())
}

fn formula(input: &Input) -> Result<()> {
    let text = text(input)?;
    let mut scope = Scope::new(Units::default());
    scope.define("a", Expr::Slot(0));
    scope.define("b", Expr::Slot(1));
    black_box(
        scope
            .parse(&text)
            .map(|formula| formula.value(&[0.5, -2.0]))
            .is_ok(),
    );
    let joints = [("a", Dimension::Angle), ("b", Dimension::Angle)];
    let condition = Condition::parse(&text, &joints, mm_and_degrees())?;
    black_box(condition.deciding_branch(&[0.5, -2.0]));
    Ok(())
}

fn quantities(input: &Input) -> Result<()> {
    let quantity = Quantity::parse(&text(input)?)?;
    let dimension = quantity
        .unit
        .map_or(Dimension::Length, |unit| unit.dimension);
    assert!(quantity.resolve(dimension, mm_and_degrees())?.is_finite());
    Ok(())
}

fn layout() -> Layout {
    Layout {
        outer_units: mm_and_degrees(),
        ..Layout::default()
    }
}

fn tables(input: &Input) -> Result<()> {
    let numbers = |table: &Table| {
        black_box(table.find_vector(&["x", "y", "z"], &["position"])?);
        table.quantities(
            &table
                .columns()
                .map(|column| (column, Dimension::Length))
                .collect::<Vec<_>>(),
        )
    };
    table::read(input, &layout(), numbers).map(drop)
}

fn pose(tree: Tree) -> Result<()> {
    tree.link_poses(&vec![0.3; tree.variables().len()], &mut Vec::new());
    let chain = Robot::new(tree).chain()?;
    black_box(chain.pose(&vec![0.3; chain.joints().len()]));
    Ok(())
}

fn robot(input: &Input) -> Result<()> {
    pose(urdf::read(&Xml::new(&text(input)?)?)?)
}

/// Every file that it asks for is the fuzzed one.
struct Itself(Input);

impl xacro::Files for Itself {
    fn locate(&self, name: &str, _: &Path) -> Result<PathBuf> {
        Ok(name.into())
    }

    fn matching(&self, pattern: &Path) -> Result<Vec<PathBuf>> {
        Ok(vec![pattern.to_owned()])
    }

    fn open(&mut self, _: &Path) -> Result<Option<Input>> {
        Ok(Some(self.0.clone()))
    }

    fn root(&self) -> &Path {
        Path::new("")
    }
}

fn macros(input: &Input) -> Result<()> {
    let (path, mut files) = (Path::new("fuzzed"), Itself(input.clone()));
    pose(xacro::read(input, path, &mut files, urdf::read)?)
}

fn scene(input: &Input) -> Result<()> {
    pose(crate::case::scene::read(input)?)
}

fn snapshots(input: &Input) -> Result<()> {
    let text = text(input)?;
    black_box((Chain::parse(&text).is_ok(), Review::parse(&text).is_ok()));
    let body = Body::parse(&text)?;
    assert_eq!(body.to_string(), text.trim_end());
    black_box(body.summary_agrees_with(&body.settings));
    Ok(())
}

fn signers(input: &Input) -> Result<()> {
    Signers::parse("fuzzed", &text(input)?).map(drop)
}

/// Each part is a file, named by its number.
struct Parts<'a>(Vec<&'a str>);

impl Files for Parts<'_> {
    fn document(&self, path: &str) -> Result<Document> {
        let part = path
            .trim_end_matches(".yaml")
            .parse()
            .ok()
            .and_then(|it: usize| self.0.get(it));
        Ok(Document::new(path, part.unwrap_or(&"")))
    }

    fn below(&self, _: &str, _: usize) -> Result<Vec<String>> {
        Ok(self
            .0
            .last()
            .into_iter()
            .flat_map(|it| it.lines())
            .map(str::to_owned)
            .collect())
    }
}

fn cases(input: &Input) -> Result<()> {
    let text = text(input)?;
    let files = Parts(text.split("\n===\n").collect());
    let instances = crate::case::load::<crate::kinds::Kinds>(&files.document("0")?, &files)?;
    instances
        .into_iter()
        .try_for_each(|instance| instance.case.map(drop))
}

fn mesh(input: &Input) -> Result<()> {
    let part = Part::new(mesh::read(input, None)?, Placement::default());
    black_box(part.section(part.bounds()[1].z / 2.0));
    Ok(())
}

fn body(input: &Input) -> Result<()> {
    if let Some(surface) = Surface::new(mesh::read_model(input)?.triangles) {
        black_box(surface.contains(&surface.root().convex.middle()));
    }
    Ok(())
}

fn cell_arm() -> Result<Tree> {
    urdf::read(&Xml::new(include_str!("../../fixtures/cell/arm/arm.urdf"))?)
}

fn trajectory(input: &Input) -> Result<()> {
    let tree = cell_arm()?;
    let read = table::read(input, &layout(), |table| timed_joints(table, &tree))?.trajectory;
    black_box(Rate::ALL.map(|rate| read.peaks(0, JointKind::Revolute, rate)));
    black_box((read.misfits(0, JointKind::Revolute), read.extremes(0, 0)));
    Ok(())
}

/// Its limits, or an SRDF.
fn moveit(input: &Input) -> Result<()> {
    let (text, mut tree) = (text(input)?, cell_arm()?);
    if !text.starts_with('<') {
        return limits::apply("limits", &text, &mut tree).map(drop);
    }
    let states = Srdf::read(&Xml::new(&text)?)?.states;
    states
        .iter()
        .try_for_each(|it| it.values(&tree, |name| tree.variable_index(name)).map(drop))
}

fn plain_output(input: &Input) -> Result<()> {
    let text = text(input)?;
    let (keys, output) = text
        .split_once("\n===\n")
        .unwrap_or(("tolerance: 0.1, ignore: [x]", &text));
    let case = Document::new("case", &format!("{{of: a, {keys}}}")).read()?;
    crate::kinds::examiner::AnyKind::validate(&case, &Default::default())?;
    let [output, other] =
        [output.to_owned(), output.replace('1', "2")].map(|it| Input::from_bytes("fuzzed", it));
    let content = &Reader::of(&case).read(&output)?;
    assert!(compare([content, content], "approved", case.tolerance())?.is_none());
    black_box(compare(
        [content, &Reader::of(&case).read(&other)?],
        "approved",
        case.tolerance(),
    )?);
    let inputs = checks::Inputs {
        output: &output,
        content,
        reference: Some(other),
        repeats: Vec::new(),
    };
    checks::run(&case, &inputs).map(drop)
}
