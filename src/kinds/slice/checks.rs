//! Runs the checks that a case asks for, and says what they leave open.

use super::allowed_commands::AllowedCommands;
use super::difference::left_out_by;
use super::drawing::{Sketch, sections};
use super::envelope::Excursions;
use super::follows_mesh::Oracle;
use super::keys::SliceChecks;
use super::layers::{floating, layer_count, layer_height, skips_first_layer};
use super::reference::hold_against;
use super::repeatable::repeatable;
use crate::base::problem::Result;
use crate::base::text::number;
use crate::findings::figure::Figure;
use crate::findings::{Draw, Drift, Findings};
use crate::mesh::Part;
use crate::toolpath::compare::rules::{Mode, Rules};
use crate::toolpath::job::Job;
use crate::toolpath::profile::Profile;
use crate::toolpath::step::Step;

/// What a case's sources gave.
pub struct Inputs<'a> {
    pub output: Job,
    /// Only if a check or a figure needs it.
    pub part: Option<&'a Part>,
    pub reference: Option<Job>,
    /// For `repeatable`: every run of the command, the output first.
    pub runs: Vec<Job>,
}

/// One pass over the output serves every check that needs no second job, and the summary.
pub fn run(keys: &SliceChecks, rules: &Rules, inputs: &Inputs, draw: Draw) -> Result<Findings> {
    let (output, tolerance_mm) = (&inputs.output, rules.tolerance.position_mm);
    let mut envelope = keys
        .envelope
        .as_ref()
        .map(|it| Excursions::new(it.bounds()));
    let follows_mesh = inputs.part.zip(keys.follows_mesh.as_deref());
    let mut oracle = follows_mesh.map(|(part, keys)| Oracle::new(part, *keys));
    let allowed = keys.allowed_commands.as_ref();
    let allowed = allowed.map(|list| AllowedCommands::new(list, output.language()));
    let mut allowed = allowed.transpose()?;
    let (profile, notes) = output.read(|step| {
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

    let mut open = not_verified(keys, rules, &profile, inputs.reference.is_some());
    open.extend(notes.not_verified());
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
    if let Some(reference) = &inputs.reference {
        hold_against([reference, output], rules, draw, sections, &mut findings)?;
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
    if let Some(envelope) = envelope {
        findings.not_verified.extend(envelope.not_verified());
        findings.checks.push(envelope.check(tolerance_mm)?);
    }
    if let Some(oracle) = oracle {
        let deviations = oracle.finish(&mut findings)?;
        if draw == Draw::Figures {
            findings.figures.push(deviations.draw(output, &profile)?);
        }
    }
    findings.checks.extend(allowed.map(AllowedCommands::check));
    if !inputs.runs.is_empty() {
        findings.checks.push(repeatable(&inputs.runs, rules)?);
    }
    if draw == Draw::Figures && findings.figures.is_empty() {
        let layers = Sketch::of(output, &profile, sections).draw("Toolpath", None)?;
        findings.figures.push(Figure::Layers(layers));
    }
    Ok(findings)
}

fn not_verified(
    keys: &SliceChecks,
    rules: &Rules,
    profile: &Profile,
    has_reference: bool,
) -> Vec<String> {
    let mut open = Vec::new();
    let heights = keys.layer_height.as_ref().map(|given| given.heights());
    if heights.is_some_and(|heights| skips_first_layer(profile, &heights)) {
        open.push("the height of the first layer (`layer_height` has no `first`)".to_owned());
    }
    if keys.follows_mesh.is_none() {
        open.push("that the toolpath has the shape of the part (no `follows_mesh`)".to_owned());
    }
    if keys.envelope.is_none() {
        open.push("that the tool stays inside the machine (no `envelope`)".to_owned());
    }
    let has_reference_feeds = has_reference && rules.mode != Mode::Shape && !rules.ignore.feed;
    if let Some([_, fastest]) = profile.deposit_feed_mm_min.filter(|_| !has_reference_feeds) {
        let fastest = number(fastest);
        open.push(format!(
            "that the feeds, up to {fastest} mm/min, and the flow suit the machine (no `reference`)"
        ));
    }
    open.extend(left_out_by(rules.mode));
    let ignored = rules.ignore.words();
    if !ignored.is_empty() {
        open.push(format!("changes of {} (`ignore`)", ignored.join(", ")));
    }
    open
}
