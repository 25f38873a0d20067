//! `case.json`. Users keep these, so every later release must read format 1 as `docs/cases.md` describes it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::api::view::{Case, Pin};
use crate::report::escape;

pub const FILE_NAME: &str = "case.json";
/// The value of `format`, which tells it from other files of that name.
pub const MARK: &str = "dumpscope-case";
const VERSION: u64 = 1;
const NOTE: &str = "note";

/// Pins stay JSON here, so that one which this release cannot read costs no other, and is written back as it came.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Document {
    format: String,
    version: u64,
    title: String,
    notes: String,
    dump: String,
    view: String,
    previous_view: String,
    pins: Vec<Map<String, Json>>,
}

pub fn write(case: &Case) -> serde_json::Result<String> {
    let mut pins = Vec::new();
    for pin in &case.pins {
        let mut fields: Map<String, Json> = serde_json::from_str(&pin.record)?;
        fields.insert(NOTE.into(), pin.note.as_str().into());
        pins.push(fields);
    }
    let Case { title, notes, dump, view, previous_view, .. } = case.clone();
    let document = Document { format: MARK.into(), version: VERSION, title, notes, dump, view, previous_view, pins };
    Ok(escape::pretty_json(&document)? + "\n")
}

/// Fails with the rest of a sentence that starts with the file's name.
pub fn read(text: &[u8]) -> Result<Case, String> {
    let json: Json = serde_json::from_slice(text).map_err(damaged)?;
    match json.get("version").and_then(Json::as_u64) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Err(format!(
                "is from a newer version of dumpscope: it has format {newer}, and this version reads format {VERSION}. \
                 Open it in the newer version for its pins and notes."
            ));
        }
        _ => return Err(damaged("it states no version")),
    }
    let Document { title, notes, dump, view, previous_view, pins, .. } =
        serde_json::from_slice(text).map_err(damaged)?;
    let mut case = Case { title, notes, dump, view, previous_view, pins: Vec::new() };
    case.add_pins(pins.into_iter().map(pin).collect());
    Ok(case)
}

pub fn damaged(cause: impl std::fmt::Display) -> String {
    format!("is damaged, so its pins and notes could not be read ({FILE_NAME}: {cause}).")
}

fn pin(mut fields: Map<String, Json>) -> Pin {
    let note = match fields.remove(NOTE) {
        Some(Json::String(note)) => note,
        None | Some(Json::Null) => String::new(),
        Some(other) => other.to_string(),
    };
    Pin { record: Json::Object(fields).to_string(), note }
}
