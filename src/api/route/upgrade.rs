//! Rewrites the parameters of links that earlier releases wrote, so that they still open.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::parameter;

type Values = BTreeMap<String, String>;

/// Oldest first. Each leaves alone what is not of its release.
const UPGRADERS: [fn(&mut Values); 1] = [spread_text];

pub fn to_latest(values: &mut Values) {
    for upgrade in UPGRADERS {
        upgrade(values);
    }
}

/// The value of `text` in the first release, as JSON.
#[derive(Deserialize)]
struct FirstText {
    text: FirstStretch,
    focus: Option<(u64, u64)>,
    needle: String,
    is_log: bool,
}

#[derive(Deserialize)]
struct FirstStretch {
    file: usize,
    start: u64,
    end: u64,
}

fn spread_text(values: &mut Values) {
    const TEXT: &str = "text";
    let Some(Ok(old)) = values.get(TEXT).map(|json| serde_json::from_str::<FirstText>(json)) else { return };
    values.remove(TEXT);
    values.insert(parameter::FILE_POSITION.into(), old.text.file.to_string());
    values.insert(parameter::BYTES.into(), format!("{}-{}", old.text.start, old.text.end));
    values.insert(parameter::NEEDLE.into(), old.needle);
    if let Some((start, end)) = old.focus {
        values.insert(parameter::FOCUS.into(), format!("{start}-{end}"));
    }
    if old.is_log {
        values.insert(parameter::LOG.into(), "1".into());
    }
}
