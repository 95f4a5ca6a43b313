//! `slice` cases: checks on a toolpath, its summary, and how it differs from another.

use super::allowed_commands::AllowedCommands;
use super::difference::{Comparison, compare};
use super::drawing::{Scene, Sections};
use super::envelope::Envelope;
use super::follows_mesh::Oracle;
use super::job::Job;
use super::layers::{LayerHeight, layer_count};
use super::{follows_mesh, places, repeatable};
use crate::base::problem::Result;
use crate::findings::figure::Figure;
use crate::findings::{Check, Draw, Findings};
use crate::mesh::Part;
use crate::toolpath::profile::Profile;
use crate::toolpath::read::gcode::Code;
use crate::toolpath::rules::{Mode, Rules};
use crate::toolpath::segment::Bounds;
use crate::toolpath::step::Step;

/// What a case asks of its output.
#[derive(Default)]
pub struct Checks<'a> {
    pub rules: Rules,
    pub layer_count: Option<u32>,
    pub layer_height: Option<LayerHeight>,
    pub envelope: Option<Bounds>,
    pub follows_mesh: Option<(&'a Part, follows_mesh::Options)>,
    pub allowed_commands: Option<Vec<Code>>,
    pub reference: Option<Job>,
    /// For `repeatable`: every run of the command, the output first.
    pub runs: Vec<Job>,
    /// For drawing under the layers.
    pub sections: Option<Sections<'a>>,
}

/// One pass over `output` serves every check that needs no second job, and the summary.
pub fn examine(output: &Job, checks: &Checks, draw: Draw) -> Result<(Findings, Profile)> {
    let mut envelope = checks.envelope.map(Envelope::new);
    let mut oracle = checks
        .follows_mesh
        .map(|(part, options)| Oracle::new(part, options));
    let mut allowed = checks.allowed_commands.as_deref().map(AllowedCommands::new);
    let (profile, reader) = output.read(|step| {
        if let Some(allowed) = &mut allowed {
            allowed.observe(step);
        }
        if let (Step::Move(step), Some(envelope)) = (step, &mut envelope) {
            envelope.observe(step);
        }
        if let (Step::Move(step), Some(oracle)) = (step, &mut oracle) {
            oracle.observe(step);
        }
    })?;
    let mut findings = Findings {
        detected: reader.detected(),
        warnings: reader.warnings(),
        not_verified: not_verified(checks, &profile),
        ..Findings::default()
    };
    for waiver in reader.waivers_used() {
        findings
            .not_verified
            .push(format!("where `{waiver}` takes the tool (`waive`)"));
    }
    if let Some(reference) = &checks.reference {
        hold_against(reference, output, checks, draw, &mut findings)?;
    }
    if let Some(expected) = checks.layer_count {
        findings.checks.push(layer_count(&profile, expected));
    }
    if let Some(layer_height) = &checks.layer_height {
        findings.checks.push(layer_height.check(&profile)?);
    }
    if let Some(envelope) = envelope {
        findings
            .checks
            .push(envelope.check(checks.rules.tolerance.position_mm)?);
    }
    if let Some(oracle) = oracle {
        let deviations = oracle.finish(&mut findings)?;
        if draw == Draw::Figures {
            findings.figures.push(deviations.draw(output, &profile)?);
        }
    }
    findings.checks.extend(allowed.map(AllowedCommands::check));
    if !checks.runs.is_empty() {
        findings
            .checks
            .push(repeatable::repeatable(&checks.runs, &checks.rules)?);
    }
    if draw == Draw::Figures && findings.figures.is_empty() {
        let layers = Scene::of(output, &profile, checks.sections).draw("Toolpath", None)?;
        findings.figures.push(Figure::Layers(layers));
    }
    Ok((findings, profile))
}

/// The check `reference`.
fn hold_against(
    reference: &Job,
    output: &Job,
    checks: &Checks,
    draw: Draw,
    findings: &mut Findings,
) -> Result<()> {
    let limit_mm = checks.rules.tolerance.position_mm;
    let check = Check {
        name: "reference",
        limit: Some(limit_mm),
        unit: "mm",
        ..Check::default()
    };
    let check = match compare([reference, output], &checks.rules, draw, checks.sections)? {
        Comparison::Same(agreement) => Check {
            passed: true,
            value: Some(agreement.within_mm),
            message: sameness(checks.rules.mode, agreement.within_mm),
            ..check
        },
        Comparison::Different(found) => {
            let difference = found.difference;
            findings.tables.extend(difference.tables);
            findings.figures.extend(difference.figures);
            let message = [vec![difference.headline], difference.details].concat();
            let value = found.deviation_mm;
            Check { value, ..check }
                .at(found.at)
                .saying(message.join("\n"))
                .failing_in(found.places, limit_mm)
        }
    };
    findings.checks.push(check);
    findings.warnings.extend(reference.warnings());
    Ok(())
}

pub fn sameness(mode: Mode, within_mm: f64) -> String {
    let same = format!("the same under `{}`", mode.name());
    match within_mm > 1e-9 {
        true => format!("{same}, to within {} mm", places::length(within_mm)),
        false => same,
    }
}

fn not_verified(checks: &Checks, profile: &Profile) -> Vec<String> {
    let (rules, mut open) = (&checks.rules, Vec::new());
    if checks
        .layer_height
        .is_some_and(|check| check.skips_first(profile))
    {
        open.push("the height of the first layer (`layer_height` has no `first`)".to_owned());
    }
    if checks.follows_mesh.is_none() {
        open.push("that the toolpath has the shape of the part (no `follows_mesh`)".to_owned());
    }
    if checks.envelope.is_none() {
        open.push("that the tool stays inside the machine (no `envelope`)".to_owned());
    }
    if rules.mode == Mode::Shape {
        open.push("order, travel, retraction, feeds and commands (`compare: shape`)".to_owned());
    }
    let ignored = rules.ignore.words();
    if !ignored.is_empty() {
        open.push(format!("changes of {} (`ignore`)", ignored.join(", ")));
    }
    open
}
