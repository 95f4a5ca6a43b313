//! The G-code in a ZIP archive: Bambu Studio's and Orca's `.gcode.3mf`, or Cura's `.ufp`.

use std::io::Read;

use crate::base::archive::Archive;
use crate::base::input::{Input, Reader};
use crate::base::problem::{Problem, Result};
use crate::base::text::first_of;

/// Packed and unpacked, as both are held in memory.
const MAX_MIB: u64 = 1024;
const MAX_NAMED: usize = 4;

pub fn unpack(input: &Input, packed: Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = packed.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes);
    if read.map_err(|error| input.unreadable(&error))? as u64 > MAX_MIB << 20 {
        let message = format!("larger than {MAX_MIB} MiB, the limit for a ZIP archive");
        return Err(Problem::new(message));
    }
    let mut archive = Archive::new(bytes)?;
    let mut names = archive.names();
    names.retain(|name| name.to_lowercase().ends_with(".gcode") && !name.starts_with("__MACOSX/"));
    match &names[..] {
        [name] => Ok(archive.read(name, MAX_MIB)?.unwrap_or_default()),
        [] => Err(
            Problem::new("is a ZIP archive (such as a 3MF) with no G-code in it")
                .help("slice the model, and export the sliced plate"),
        ),
        _ => {
            let (count, names) = (names.len(), first_of(&names, MAX_NAMED));
            Err(Problem::new(format!("holds {count} jobs: {names}"))
                .help("export one plate to a file, and give each its own case"))
        }
    }
}
