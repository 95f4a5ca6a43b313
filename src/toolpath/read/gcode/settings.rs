//! The settings that slicers list in comments.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::source;
use crate::base::encoding::decode_line;
use crate::base::input::Input;
use crate::base::problem::Result;

/// No slicer lists more, or a longer profile.
const MAX_SETTINGS: usize = 10_000;
const MAX_PROFILE_BYTES: usize = 1 << 20;

#[derive(Default)]
struct List {
    values: BTreeMap<String, String>,
    /// Keys with several values report on the job as it goes, as `; Z = 0.2` does.
    reports: BTreeSet<String>,
    /// Cura cuts its profile into lines of 80 characters.
    cura_profile: String,
}

pub fn listed_in(input: &Input) -> Result<BTreeMap<String, String>> {
    let (mut lines, mut list) = (source::open(input)?, List::default());
    while let Some((_, line)) = lines.next()? {
        if let [b';' | b'(' | b'\'', comment @ ..] = line {
            list.read(decode_line(comment).trim_end_matches(['\r', '\n']));
        }
    }
    list.read_cura_profile();
    list.values.retain(|key, _| !list.reports.contains(key));
    Ok(list.values)
}

impl List {
    fn read(&mut self, comment: &str) {
        if let Some(piece) = comment.strip_prefix("SETTING_3 ") {
            if self.cura_profile.len() < MAX_PROFILE_BYTES {
                self.cura_profile += piece;
            }
        } else if let Some(json) = comment.strip_prefix("0 ") {
            // ORNL Slicer.
            let json =
                serde_json::from_str::<BTreeMap<String, Value>>(json.trim_end_matches([')', ' ']));
            for (key, value) in json.unwrap_or_default() {
                self.add("", &key, &value.to_string());
            }
        } else if let Some((key, value)) = comment
            .strip_prefix("   ")
            .and_then(|it| it.split_once(','))
        {
            // Simplify3D.
            self.add("", key, value);
        } else if let Some((key, value)) = comment.split_once(" =") {
            // Slic3r and all that descend from it.
            self.add("", key, value);
        }
    }

    /// INI files within JSON, escaped twice: the printer's, and then one for each extruder.
    fn read_cura_profile(&mut self) {
        let profile = std::mem::take(&mut self.cura_profile);
        for (number, section) in profile.split("[values]").skip(1).enumerate() {
            let prefix = if number > 0 {
                format!("extruder {number}: ")
            } else {
                String::new()
            };
            let lines = section
                .split(r"\\n")
                .take_while(|line| !line.starts_with('"'));
            for (key, value) in lines.filter_map(|line| line.split_once(" =")) {
                self.add(&prefix, key, value);
            }
        }
    }

    /// A key is one word. `filament used [mm]` is a result, and no setting.
    fn add(&mut self, prefix: &str, key: &str, value: &str) {
        let (key, value) = (key.trim(), value.trim());
        let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_word && self.values.len() < MAX_SETTINGS {
            let key = format!("{prefix}{key}");
            if *self
                .values
                .entry(key.clone())
                .or_insert_with(|| value.to_owned())
                != value
            {
                self.reports.insert(key);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn lists(text: &str, expected: &[(&str, &str)]) {
        let found = listed_in(&Input::from_bytes("job", text)).unwrap();
        let found: Vec<_> = found
            .iter()
            .map(|(key, value)| (&**key, &**value))
            .collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn each_slicer_has_its_own_way() {
        lists(
            "G1 X1 ; speed = 2\r\n; perimeters = 3\r\n; notes = \r\n",
            &[("notes", ""), ("perimeters", "3")],
        );
        lists(
            ";   layerHeight,0.2\n;   extruderName,Left,Right\n",
            &[("extruderName", "Left,Right"), ("layerHeight", "0.2")],
        );
        lists(
            "(0 {\"syntax\":17,\"force_G1\":false})\n",
            &[("force_G1", "false"), ("syntax", "17")],
        );
        let cura = r#";SETTING_3 {"global_quality": "[general]\\nversion = 4\\n\\n[values]\\nlayer_h
;SETTING_3 eight = 0.15\\n\\n", "extruder_quality": ["[general]\\nversion = 4\\n[values]\\ninfill_sparse_density
;SETTING_3  = 30\\n\\n"]}"#;
        lists(
            cura,
            &[
                ("extruder 1: infill_sparse_density", "30"),
                ("layer_height", "0.15"),
            ],
        );
    }

    #[test]
    fn results_and_progress_are_no_settings() {
        lists(
            "; filament used [mm] = 3\n; Z = 0.2\n; Z = 0.4\n; a = 1\n; a = 1\n",
            &[("a", "1")],
        );
    }
}
