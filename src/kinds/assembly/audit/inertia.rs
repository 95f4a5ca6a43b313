//! `inertia`: some body could have each link's mass and inertia.

use super::fault::{Fault, counting};
use crate::base::text::{counted, number};
use crate::kinds::assembly::caveats::Caveats;
use crate::kinds::assembly::model::Variant;
use crate::kinds::assembly::tally::VariantResult;
use crate::robot::kinematics::Inertial;

/// Of the greatest moment. A flat plate is at the limit, and its file has few digits.
const ROUNDING: f64 = 0.002;
/// Less is what is left of a zero that was turned.
const NONE_KG_M2: f64 = 1e-18;

pub fn measure(variant: &Variant, caveats: &mut Caveats) -> Option<VariantResult> {
    let (mut faults, mut count, mut bare, mut points) = (Vec::new(), 0, Vec::new(), Vec::new());
    for (model, mechanism) in variant.mechanisms() {
        for link in mechanism.robot.tree.links() {
            let place = variant.in_model(model, &link.name);
            let Some(stated) = &link.details.inertial else {
                bare.extend((!link.shapes.is_empty()).then_some(place));
                continue;
            };
            count += 1;
            let cause = match stated {
                Ok(it) if it.kg > 0.0 && it.kg_m2.norm() < NONE_KG_M2 => {
                    points.push(place);
                    continue;
                }
                Ok(it) => impossibility(it),
                Err(problem) => Some(format!("its inertia cannot be read: {}", problem.message)),
            };
            faults.extend(cause.map(|it| Fault {
                message: format!("`{place}`: {it}"),
                place,
            }));
        }
    }
    caveats.not_verified.list(
        variant,
        "the inertia of links that have shapes and state none",
        bare,
    );
    caveats.warnings.list(
        variant,
        "links that have a mass and no inertia, as only a point has",
        points,
    );
    (count > 0).then(|| {
        counting(
            faults,
            format!(
                "the mass and inertia of {} are possible",
                counted(count, "link")
            ),
        )
    })
}

fn impossibility(&Inertial { kg, kg_m2 }: &Inertial) -> Option<String> {
    let mut moments: [f64; 3] = kg_m2.symmetric_eigenvalues().into();
    moments.sort_by(f64::total_cmp);
    let ([least, middle, most], [a, b, c]) = (
        moments,
        moments.map(|it| number(if it.abs() < NONE_KG_M2 { 0.0 } else { it })),
    );
    let cause = match kg {
        ..0.0 => return Some(format!("its mass is {} kg", number(kg))),
        0.0.. if kg_m2.norm() < NONE_KG_M2 => return None,
        0.0 => return Some("it has an inertia and no mass".to_owned()),
        _ if least < -1e-9 * most.abs() => "one is below zero",
        _ if least + middle < most * (1.0 - ROUNDING) => {
            "no body has one that is more than the other two together"
        }
        _ => return None,
    };
    Some(format!(
        "its principal moments are {a}, {b} and {c} kg·m², and {cause}"
    ))
}
