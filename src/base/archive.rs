//! ZIP archives, which a 3MF is.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::problem::{Problem, Result};

pub const MAGIC: &[u8] = b"PK\x03\x04";

pub struct Archive(ZipArchive<Cursor<Vec<u8>>>);

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("is a ZIP archive that cannot be unpacked: {cause}"))
        .help("export or copy it again")
}

impl Archive {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        archive.map(Self).map_err(damaged)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.file_names().flatten().map(String::from).collect()
    }

    /// `None` if it has no such file. As in a 3MF, case and a leading `/` do not count.
    pub fn read(&mut self, name: &str, limit_mib: u64) -> Result<Option<Vec<u8>>> {
        let is_it = |own: &String| {
            (own.trim_start_matches('/')).eq_ignore_ascii_case(name.trim_start_matches('/'))
        };
        let Some(name) = self.names().into_iter().find(is_it) else {
            return Ok(None);
        };
        let file = self.0.by_name(&name).map_err(damaged)?;
        let size = file.size();
        if size > limit_mib << 20 {
            return Err(Problem::new(format!(
                "its `{name}` unpacks to more than {limit_mib} MiB, which is the limit"
            )));
        }
        let mut bytes = Vec::new();
        let read = file.take(size + 1).read_to_end(&mut bytes);
        match read.map_err(damaged)? as u64 == size {
            true => Ok(Some(bytes)),
            false => Err(damaged(format!("`{name}` is not of the size that it says"))),
        }
    }
}

#[cfg(test)]
pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    use std::io::Write;
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        let options = zip::write::SimpleFileOptions::default();
        writer.start_file(*name, options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
