//! `frame_position` and `frame_orientation`: each model's links against the first model's.

use super::comparison::{Comparison, LinkInPose, bearing_difference};
use super::parting;
use super::tally::{Limit, ROUNDING, Scene, VariantResult};
use super::wording::table;
use crate::base::text::fixed;
use crate::findings::Table;
use crate::findings::bodies::amount;
use crate::robot::kinematics::Aspect;

const DECIMALS: usize = 4;
/// Half of the last of those decimals: anything smaller shows as 0.
const MIN_SHOWN: f64 = 0.000_05;

/// The worst of a variant's comparisons.
pub fn measure(comparisons: &[Comparison], aspect: Aspect) -> Option<VariantResult> {
    let limit = Limit::AtMost(comparisons.first()?.limit.shown(aspect));
    let all = comparisons.iter().enumerate();
    limit.worst(all.map(|(index, it)| measure_one(index, it, aspect)))
}

fn measure_one(index: usize, comparison: &Comparison, aspect: Aspect) -> VariantResult {
    let (mut value, mut shown, mut at) = (0.0, 0.0, LinkInPose::default());
    for link in 0..comparison.shared.len() {
        for pose in comparison.poses() {
            let error = comparison.error(pose, link).shown(aspect);
            value = error.max(value);
            if error > shown + ROUNDING {
                (shown, at) = (error, LinkInPose { link, pose });
            }
        }
    }
    let (link, pose) = (
        comparison.name(at.link),
        &comparison.variant.poses[at.pose].name,
    );
    let (first, other) = (&comparison.first.name, &comparison.other.name);
    let (unit, passed) = (aspect.shown_unit(), value <= comparison.limit.shown(aspect));
    let size = amount(value, unit);
    let message = match passed {
        true => format!("`{other}` is within {size} of `{first}`"),
        false => format!(
            "`{other}` has `{link}` {size} from where `{first}` has it, in pose `{pose}`\n{}",
            parting::explain(comparison)
        ),
    };
    VariantResult {
        passed,
        value,
        unit,
        at: format!("{link} in pose {pose}"),
        message,
        places: Vec::new(),
        scene: Some(Scene::Frames {
            comparison: index,
            at,
        }),
    }
}

/// The worst errors of one link. The angles are `None` where a model gives no orientations.
struct LinkErrors<'a> {
    name: &'a str,
    mm: f64,
    degrees: Option<f64>,
    bearing_deg: Option<f64>,
}

impl LinkErrors<'_> {
    fn numbers(&self) -> [Option<f64>; 3] {
        [Some(self.mm), self.degrees, self.bearing_deg]
    }

    fn shows_nothing(&self) -> bool {
        self.numbers()
            .iter()
            .flatten()
            .all(|it| it.abs() < MIN_SHOWN)
    }

    fn row(&self, name: &str) -> Vec<String> {
        let cell = |number: Option<f64>| number.map_or("–".to_owned(), |it| fixed(it, DECIMALS));
        [name.to_owned()]
            .into_iter()
            .chain(self.numbers().map(cell))
            .collect()
    }
}

pub fn listing(comparison: &Comparison) -> Table {
    let Comparison {
        variant,
        first,
        other,
        ..
    } = comparison;
    let pose = comparison.parting().map_or(0, |it| it.pose);
    let errors = |link: usize| {
        let all = comparison.poses().map(|it| comparison.error(it, link));
        let worst = |aspect| all.clone().map(|it| it.shown(aspect)).fold(0.0, f64::max);
        let bearing = || bearing_difference(&comparison.link_poses(pose, link));
        LinkErrors {
            name: comparison.name(link),
            mm: worst(Aspect::Position),
            degrees: comparison.is_oriented().then(|| worst(Aspect::Orientation)),
            bearing_deg: comparison.is_oriented().then(bearing),
        }
    };
    let mut rows = folded(&(0..comparison.shared.len()).map(errors).collect::<Vec<_>>());
    for (model, names) in comparison.unshared() {
        let only = format!("only in {}", model.name);
        rows.extend(
            names
                .iter()
                .map(|name| [name, only.as_str(), "", ""].map(str::to_owned).into()),
        );
    }
    let title = format!("`{}` minus `{}`", other.name, first.name);
    let bearing = format!("bearing in {} (deg)", variant.poses[pose].name);
    let columns = [
        "link",
        "worst position (mm)",
        "worst orientation (deg)",
        &bearing,
    ];
    table(&variant.place(&title), &columns, rows)
}

/// Makes one row of each run of links that show no difference.
fn folded(links: &[LinkErrors]) -> Vec<Vec<String>> {
    let fold = |run: &[LinkErrors]| match run {
        [first, _, .., last] => {
            let name = format!("{} … {} ({} links)", first.name, last.name, run.len());
            vec![first.row(&name)]
        }
        few => few.iter().map(|it| it.row(it.name)).collect(),
    };
    let runs = links.chunk_by(|a, b| a.shows_nothing() && b.shows_nothing());
    runs.flat_map(fold).collect()
}
