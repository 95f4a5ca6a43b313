//! The slicer's settings that differ. They are comments, so they are a hint and never a verdict.

use std::collections::BTreeSet;

use crate::base::problem::Result;
use crate::base::text::{first_of, printable, shortened};
use crate::findings::Table;
use crate::toolpath::job::{Job, for_both};

const MAX_TOLD: usize = 4;
const MAX_LISTED: usize = 100;
const VALUE_WIDTH: usize = 30;
/// How much of what two long values start with is shown.
const LEAD_IN: usize = 8;

pub struct Setting {
    key: String,
    values: [String; 2],
}

/// None unless both files list settings.
pub fn changed(jobs: [&Job; 2]) -> Result<Vec<Setting>> {
    let lists = for_both(|side| jobs[side].settings())?;
    if lists.iter().any(|list| list.is_empty()) {
        return Ok(Vec::new());
    }
    let keys: BTreeSet<&String> = lists.iter().flat_map(|list| list.keys()).collect();
    let values = keys
        .into_iter()
        .map(|key| (key, lists.each_ref().map(|list| list.get(key))));
    let mut changed: Vec<_> = values
        .filter(|(_, [before, after])| before != after)
        .collect();
    // A new version brings many keys of its own, which say less than a value that has changed.
    changed.sort_by_key(|(_, values)| values.contains(&None));
    let setting = |(key, values): (&String, _)| Setting {
        key: printable(&shortened(key, 2 * VALUE_WIDTH)),
        values: shown(values),
    };
    Ok(changed.into_iter().map(setting).collect())
}

/// Long values are shown from where they part.
fn shown(values: [Option<&String>; 2]) -> [String; 2] {
    let [before, after] = values.map(|value| value.map_or("", String::as_str).chars());
    let is_long = before.clone().count().max(after.clone().count()) > VALUE_WIDTH;
    let shared = before.zip(after).take_while(|(a, b)| a == b).count();
    let skipped = if is_long {
        shared.saturating_sub(LEAD_IN)
    } else {
        0
    };
    values.map(|value| match value {
        None => "(none)".to_owned(),
        Some(value) if value.is_empty() => "(empty)".to_owned(),
        Some(value) => {
            let rest: String = value.chars().skip(skipped).collect();
            format!(
                "{}{}",
                if skipped > 0 { "…" } else { "" },
                printable(&shortened(&rest, VALUE_WIDTH))
            )
        }
    })
}

pub fn hint(settings: &[Setting]) -> Option<String> {
    let each = settings
        .iter()
        .map(|it| format!("{} {} → {}", it.key, it.values[0], it.values[1]));
    (!settings.is_empty()).then(|| {
        format!(
            "hint, from the slicer's comments: {}",
            first_of(each, MAX_TOLD)
        )
    })
}

pub fn table(settings: &[Setting], jobs: [&Job; 2]) -> Option<Table> {
    let rows = settings.iter().take(MAX_LISTED).map(|it| {
        [&it.key, &it.values[0], &it.values[1]]
            .map(String::clone)
            .into()
    });
    (settings.len() > MAX_TOLD).then(|| Table {
        title: match settings.len() {
            ..=MAX_LISTED => "Settings that differ, as the comments have them".to_owned(),
            count => {
                format!("Settings that differ, as the comments have them: {MAX_LISTED} of {count}")
            }
        },
        columns: vec![
            "setting".to_owned(),
            jobs[0].name.clone(),
            jobs[1].name.clone(),
        ],
        rows: rows.collect(),
        ..Table::default()
    })
}
