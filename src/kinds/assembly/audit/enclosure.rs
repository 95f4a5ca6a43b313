//! `enclosure`: how far a link's shapes stick out of its capsules, and how far those overstate them.

use crate::base::text::{counted, fixed};
use crate::findings::bodies::amount;
use crate::findings::robot::point_mm;
use crate::kinds::assembly::bodies::Bodies;
use crate::kinds::assembly::caveats::Caveats;
use crate::kinds::assembly::model::Variant;
use crate::kinds::assembly::tally::{Limit, VariantResult};
use crate::kinds::assembly::wording::Cell;
use crate::robot::collision::body::Origin;
use crate::robot::collision::enclosure::{PRECISION, excess, protrusion};
use crate::robot::collision::solid::Solid;

pub const COLUMNS: [&str; 4] = [
    "link",
    "held against",
    "sticks out by (mm)",
    "overstated by about (mm)",
];

/// `models` has the bodies of each of the variant's models.
pub fn measure(
    variant: &Variant,
    models: &[Bodies],
    limit: f64,
    rows: &mut Vec<Vec<Cell>>,
    caveats: &mut Caveats,
) -> Option<VariantResult> {
    let judged = &models[variant.collision_index()];
    let (mut results, mut bare, mut idle, mut loosest) =
        (Vec::new(), Vec::new(), Vec::new(), (0.0, ""));
    for (link, frame) in judged.model.frames.iter().enumerate() {
        let own = judged
            .list
            .iter()
            .chain(&judged.stand_ins)
            .filter(|it| it.link == link && it.origin != Origin::Obstacle);
        let capsules = Vec::from_iter(own.filter_map(|it| it.solid.capsule().copied()));
        let (what, shapes) = match (subjects(judged, models, &frame.name), capsules.is_empty()) {
            (Some(subjects), false) => subjects,
            (Some(_), true) => {
                bare.push(&frame.name);
                continue;
            }
            (None, is_bare) => {
                idle.extend((!is_bare).then_some(&frame.name));
                continue;
            }
        };
        let worst = shapes
            .iter()
            .map(|it| protrusion(it, &capsules))
            .max_by(|a, b| a.mm.total_cmp(&b.mm))?;
        let over = capsules
            .iter()
            .map(|it| excess(it, &shapes))
            .fold(0.0, f64::max);
        let (name, passed) = (&frame.name, worst.mm <= limit + PRECISION);
        if over > loosest.0 {
            loosest = (over, name);
        }
        let out = if passed { Cell::Plain } else { Cell::Failing }(fixed(worst.mm, 3));
        rows.push(vec![
            variant.place(name).into(),
            what.clone().into(),
            out,
            fixed(over, 1).into(),
        ]);
        results.push(VariantResult {
            passed,
            value: worst.mm,
            unit: "mm",
            at: name.clone(),
            message: match worst.mm > PRECISION {
                true => format!(
                    "on `{name}`, {what} stick out of the capsules by {}, at {} in its frame",
                    amount(worst.mm, "mm"),
                    point_mm(&worst.point.coords)
                ),
                false => "every shape is within its link's capsules".to_owned(),
            },
            places: Vec::from_iter((!passed).then(|| name.clone())),
            scene: None,
        });
    }
    caveats.warnings.list(
        variant,
        "`enclosure` passes over links that have no capsule",
        bare,
    );
    caveats.not_verified.list(
        variant,
        "the fit of capsules that have no shape to be held against",
        idle,
    );
    let links = counted(results.len(), "link");
    let mut worst = Limit::AtMost(limit).worst(results)?;
    worst.message += &format!(
        "\nof {links}, `{}` is overstated most, by about {} mm",
        loosest.1,
        fixed(loosest.0, 1)
    );
    Some(worst)
}

/// What the capsules of a link stand for: its other collision shapes, else those of another model,
/// else its visuals.
fn subjects<'a>(
    judged: &'a Bodies,
    models: &'a [Bodies],
    link: &str,
) -> Option<(String, Vec<&'a Solid>)> {
    let all = || {
        [judged]
            .into_iter()
            .chain(models)
            .filter_map(|it| Some((it, it.model.frame_index(link)?)))
    };
    let shapes = all().map(|(bodies, link)| {
        let unused = bodies
            .unused
            .iter()
            .filter(|it| it.link == link)
            .flat_map(|it| &it.solid);
        let used = bodies
            .list
            .iter()
            .filter(|it| it.link == link && it.is_from_model())
            .map(|it| &*it.solid);
        let has_stand_in = bodies.stand_ins.iter().any(|it| it.link == link);
        (
            bodies,
            "shapes",
            Vec::from_iter(unused.chain(used.filter(|it| has_stand_in || it.capsule().is_none()))),
        )
    });
    let visuals = all().filter_map(|(bodies, link)| {
        Some((
            bodies,
            "visuals",
            bodies
                .model
                .mechanism
                .as_ref()?
                .volumes
                .visuals(link)
                .iter()
                .collect(),
        ))
    });
    let (bodies, what, solids) = shapes.chain(visuals).find(|it| !it.2.is_empty())?;
    Some(match bodies.model.name == judged.model.name {
        true => (format!("its {what}"), solids),
        false => (format!("the {what} of `{}`", bodies.model.name), solids),
    })
}
