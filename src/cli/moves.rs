//! `goldpath moves`: a G-code file as CSV, one row for each motion.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::common::{Exit, GcodeArgs, named_file, print_aside, unless_closed_pipe};
use crate::base::problem::Result;
use crate::toolpath::step::{Move, Step};

const EXAMPLES: &str = "\
Examples:
  goldpath moves part.gcode
  goldpath moves part.nc --dialect ornl-cincinnati
  goldpath moves part.nc --waive cutter_compensation

Positions are absolute mm from a start at 0,0,0; e is the move's own extrusion; feed is mm/min.";

const HEADER: &str = "line,kind,x,y,z,e,feed,layer,feature,deposit";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// G-code as text, gzip or .bgcode
    file: PathBuf,
    #[command(flatten)]
    reading: GcodeArgs,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut reader = args.reading.language()?.open(&named_file(&args.file))?;
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    // With the first row, so that a file that is no G-code prints nothing.
    let mut header = Some(HEADER);
    for step in &mut reader {
        let Step::Move(step) = step? else { continue };
        let started = header
            .take()
            .map_or(Ok(()), |header| writeln!(out, "{header}"));
        if let Err(error) = started.and_then(|()| write_row(&mut out, &step)) {
            return unless_closed_pipe(error).map(|()| Exit::Success);
        }
    }
    out.flush().or_else(unless_closed_pipe)?;
    for warning in reader.notes().warnings {
        print_aside(&format!("warning: {warning}\n"));
    }
    Ok(Exit::Success)
}

fn write_row(out: &mut impl Write, step: &Move) -> io::Result<()> {
    let kind = step.motion.name();
    let numbers = [step.to.x, step.to.y, step.to.z, step.e, step.feed_mm_min];
    let [x, y, z, e, feed] = numbers.map(|number| (number * 1e6).round() / 1e6 + 0.0);
    let Move {
        line,
        layer,
        deposit,
        ..
    } = step;
    writeln!(
        out,
        "{line},{kind},{x},{y},{z},{e},{feed},{layer},{},{deposit}",
        step.feature.name()
    )
}
