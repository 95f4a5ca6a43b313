//! Runs the checks that a case asks for, and says what they leave open.

use super::allowed_commands::AllowedCommands;
use super::difference::left_out_by;
use super::drawing::{Sketch, sections};
use super::keys::Slice;
use super::layers::{floating, layer_count, layer_height, skips_first_layer};
use super::machine::Machine;
use super::material::Material;
use super::part::Filament;
use super::printed::survey::Survey;
use super::reference::hold_against;
use super::repeatable::repeatable;
use super::space;
use crate::base::problem::{Problem, Result};
use crate::findings::figure::Figure;
use crate::findings::{Draw, Drift, Findings};
use crate::mesh::Part;
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::job::Job;
use crate::toolpath::profile::Profile;
use crate::toolpath::read::Format;
use crate::toolpath::step::Feature;

/// What a case's sources gave.
pub struct Inputs<'a> {
    pub output: Job,
    /// Only if a check or a figure needs it.
    pub part: Option<&'a Part>,
    pub reference: Option<Job>,
    /// For `repeatable`: every run of the command, the output first.
    pub runs: Vec<Job>,
}

/// One pass over the output serves the summary and most checks. Those against the mesh take a second.
pub fn run(slice: &Slice, rules: &Rules, inputs: &Inputs, draw: Draw) -> Result<Findings> {
    let (keys, output, tolerance_mm) = (&slice.checks, &inputs.output, rules.tolerance.position_mm);
    refuse_those_of_gcode(slice, output.format())?;
    let mm3_per_e = slice.filament.map(Filament::mm3_per_e);
    let mut machine = Machine::new(&keys.machine, output.language(), mm3_per_e, tolerance_mm);
    let part = inputs.part.filter(|_| !keys.of_material().is_empty());
    let mut survey = part.map(|_| Survey::default());
    let allowed = keys.allowed_commands.as_ref();
    let allowed = allowed.map(|list| AllowedCommands::new(list, output.language()));
    let mut allowed = allowed.transpose()?;
    let (profile, notes) = output.read(|step| {
        if let Some(allowed) = &mut allowed {
            allowed.observe(step);
        }
        machine.observe(step);
        if let Some(survey) = &mut survey {
            survey.observe(step);
        }
    })?;

    let mut open = not_verified(slice, rules, &profile, output.format());
    open.extend_from_slice(&notes.not_verified);
    let legend = notes.legend();
    let mut findings = Findings {
        detected: notes.detected,
        warnings: notes.warnings,
        not_verified: open,
        drift: match !rules.mode.keeps_order() || !rules.ignore.words().is_empty() {
            true => Drift::Any,
            // A length between two places, such as a layer's height, may move at both ends.
            false => Drift::Mm(2.0 * tolerance_mm),
        },
        ..Findings::default()
    };
    let sections = inputs.part.map(sections);
    let sections = sections.as_deref();
    if let Some((reference, keys)) = inputs.reference.as_ref().zip(slice.reference.as_ref()) {
        let own = keys.options.within(rules)?;
        let only_here = left_out(&own)
            .into_iter()
            .filter(|it| !left_out(rules).contains(it));
        findings
            .not_verified
            .extend(only_here.map(|it| format!("against `reference`, {it}")));
        hold_against([reference, output], &own, draw, sections, &mut findings)?;
    }
    if let Some(expected) = &keys.layer_count {
        findings.checks.push(layer_count(&profile, expected.value));
    }
    if let Some(expected) = &keys.layer_height {
        let check = layer_height(&profile, &expected.heights(), tolerance_mm)?;
        findings.checks.push(check);
        findings
            .warnings
            .extend(floating(&profile, &expected.heights()));
    }
    machine.finish(&mut findings)?;
    if let Some((part, survey)) = part.zip(survey) {
        let material = Material {
            part,
            follows: keys.follows_mesh.as_deref().copied(),
            fills: keys.fills_mesh.as_deref().copied(),
            mm3_per_e,
        };
        let deviations =
            material.judge(survey, &|observe| output.observe(observe), &mut findings)?;
        if let Some(deviations) = deviations.filter(|_| draw == Draw::Figures) {
            findings.figures.push(deviations.draw(output, &profile)?);
        }
    }
    findings.checks.extend(allowed.map(AllowedCommands::check));
    if !inputs.runs.is_empty() {
        findings.checks.push(repeatable(
            &inputs.runs,
            rules,
            slice.gcode.is_on_one_core(),
        )?);
    }
    if draw == Draw::Figures && findings.figures.is_empty() {
        if output.format() != Format::Gcode {
            findings
                .figures
                .push(space::draw("Toolpath in space", &[output], &[])?);
        }
        if output.format() == Format::Gcode || profile.deposits() {
            let layers = Sketch::of(output, &profile, sections).draw("Toolpath", None)?;
            findings.figures.push(Figure::Layers(layers));
        }
    }
    if let Some(legend) = legend {
        let failed = findings.checks.iter_mut().filter(|it| !it.passed);
        for check in failed.filter(|it| !["reference", "repeatable"].contains(&it.name)) {
            check.message += &format!("\n{legend}");
        }
    }
    Ok(findings)
}

/// They read what only G-code says, so of anything else they could never fail.
const OF_GCODE: [&str; 6] = [
    "flow",
    "retraction",
    "temperature",
    "spindle",
    "rapids_above",
    "arcs",
];

fn refuse_those_of_gcode(slice: &Slice, format: Format) -> Result<()> {
    let mut asked = slice.checks.machine.asked().into_iter().filter(|it| it.1);
    match asked.find(|it| format != Format::Gcode && OF_GCODE.contains(&it.0)) {
        Some((name, _)) => Err(Problem::new(format!(
            "the check `{name}` is for G-code, and the output is {}",
            format.title()
        ))
        .help("remove it")
        .at_key(&slice.gcode.key)),
        None => Ok(()),
    }
}

/// The checks that would suit this job, and that the case does not ask for.
fn unasked(slice: &Slice, profile: &Profile, format: Format) -> Vec<&'static str> {
    let keys = &slice.checks;
    let extrudes = profile.layers().any(|layer| layer.total().extrusion > 0.0);
    let is_print = extrudes
        || profile
            .layers()
            .any(|layer| layer.features.iter().any(|it| it.0 != Feature::Unknown))
        || !slice.parts().is_empty();
    let suits = |name: &str| match name {
        _ if format != Format::Gcode && OF_GCODE.contains(&name) => false,
        "follows_mesh" | "fills_mesh" | "bed" | "clear_travel" => is_print,
        "flow" | "retraction" | "temperature" => extrudes,
        "spindle" | "rapids_above" => !is_print,
        "arcs" => profile.arcs > 0,
        _ => true,
    };
    let of_material = [
        ("follows_mesh", keys.follows_mesh.is_some()),
        ("fills_mesh", keys.fills_mesh.is_some()),
    ];
    let checks = of_material.into_iter().chain(keys.machine.asked());
    checks
        .filter(|(name, is_asked)| !is_asked && suits(name))
        .map(|it| it.0)
        .collect()
}

fn not_verified(slice: &Slice, rules: &Rules, profile: &Profile, format: Format) -> Vec<String> {
    let (keys, mut open) = (&slice.checks, Vec::new());
    let heights = keys.layer_height.as_ref().map(|given| given.heights());
    if heights.is_some_and(|heights| skips_first_layer(profile, &heights)) {
        open.push("the height of the first layer (`layer_height` has no `first`)".to_owned());
    }
    let unasked = unasked(slice, profile, format);
    if !unasked.is_empty() {
        open.push(format!(
            "what these checks would find: {}",
            unasked.join(", ")
        ));
    }
    [open, left_out(rules)].concat()
}

/// What a comparison under `rules` does not see.
fn left_out(rules: &Rules) -> Vec<String> {
    let mut open = Vec::from_iter(left_out_by(rules.mode));
    let ignored = rules.ignore.words();
    if !ignored.is_empty() {
        open.push(format!("changes of {} (`ignore`)", ignored.join(", ")));
    }
    open
}
