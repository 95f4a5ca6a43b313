//! `goldpath moves`: a toolpath as CSV, one row for each motion.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::common::{Exit, ReadingArgs, named_file, print_aside, unless_closed_pipe};
use crate::base::problem::Result;
use crate::toolpath::line::Line;
use crate::toolpath::read::Format;
use crate::toolpath::step::{Move, Step};

const EXAMPLES: &str = "\
Examples:
  goldpath moves part.gcode
  goldpath moves part.nc --dialect ornl-cincinnati
  goldpath moves part.nc --waive cutter_compensation
  goldpath moves part.mod --keys 'deposition: {signal: doWeld}'

Positions are absolute mm from a start at 0,0,0; e is the move's own extrusion; feed is mm/min.
A robot program or a table adds the tool's orientation. What is not known is left empty.";

const HEADER: &str = "line,kind,x,y,z,e,feed,layer,feature,deposit";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// G-code as text, gzip or .bgcode; a robot program; or a table
    file: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let input = named_file(&args.file);
    let language = args.reading.language(&input)?;
    let (mut reader, is_gcode) = (language.open(&input)?, language.format() == Format::Gcode);
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    // With the first row, so that a file that is no G-code prints nothing.
    let mut header = Some([HEADER, if is_gcode { "" } else { ",qw,qx,qy,qz" }].concat());
    for step in reader.steps() {
        let Step::Move(step) = step? else { continue };
        let started = header
            .take()
            .map_or(Ok(()), |header| writeln!(out, "{header}"));
        if let Err(error) = started.and_then(|()| write_row(&mut out, &step)) {
            return unless_closed_pipe(error).map(|()| Exit::Success);
        }
    }
    out.flush().or_else(unless_closed_pipe)?;
    let notes = reader.notes();
    for warning in notes.warnings {
        print_aside(&format!("warning: {warning}\n"));
    }
    for open in notes.not_verified.iter().filter(|_| !is_gcode) {
        print_aside(&format!("not verified: {open}\n"));
    }
    Ok(Exit::Success)
}

fn write_row(out: &mut impl Write, step: &Move) -> io::Result<()> {
    let rounded = |number: f64, scale: f64| (number * scale).round() / scale + 0.0;
    let numbers = [step.to.x, step.to.y, step.to.z, step.e, step.feed_mm_min];
    let [x, y, z, e, feed] = numbers.map(|number| rounded(number, 1e6));
    let (line, kind) = (Line::from(step.line).number(), step.kind());
    let (layer, feature, deposit) = (step.layer, step.feature.name(), step.deposit);
    let Some(posture) = &step.posture else {
        return writeln!(
            out,
            "{line},{kind},{x},{y},{z},{e},{feed},{layer},{feature},{deposit}"
        );
    };
    let place = if posture.is_joint() {
        ",,".to_owned()
    } else {
        format!("{x},{y},{z}")
    };
    let feed = if posture.has_feed() && !posture.is_joint() {
        feed.to_string()
    } else {
        String::new()
    };
    let parts = posture.attitudes[1]
        .rotation()
        .map(|q| [q.w, q.i, q.j, q.k].map(|it| rounded(it, 1e9).to_string()));
    let rotation = parts.unwrap_or_default().join(",");
    writeln!(
        out,
        "{line},{kind},{place},{e},{feed},{layer},{feature},{deposit},{rotation}"
    )
}
