//! Everything that the panel shows about one object, event or file.

mod access;
pub(super) mod container;
mod event;
mod file;
mod object;
mod ports;
mod related;
mod revisions;
mod section;
mod summary;

pub use summary::condition_name;

use crate::api::view::{Detail, Place};
use crate::link::RecordId;
use crate::model::form::Form;
use crate::query::{Analysis, Item};

/// `None` where the dump holds nothing with this key.
pub fn detail(analysis: &Analysis, key: &str) -> Option<Detail> {
    if let Some(position) = analysis.find_file(key) {
        return Some(file::detail(analysis, position));
    }
    Some(match analysis.find(key)? {
        Item::Object(id) => object::detail(analysis, &analysis.dump[id]),
        Item::Event(id) => event::detail(analysis, &analysis.dump[id]),
    })
}

fn record_place(analysis: &Analysis, id: RecordId) -> Place {
    analysis.place(analysis.dump.record(id).origin)
}

/// The limits of a record's form, and the notes that the reader made inside it.
fn record_caveats(analysis: &Analysis, id: RecordId) -> Vec<String> {
    let record = analysis.dump.record(id);
    let of_form = match record.form {
        Form::Rebuilt => Some("Rebuilt from text that had lost its line breaks."),
        Form::Described => Some("From `describe` text. A field that it does not print is unknown."),
        Form::Row if record.is_event() => None,
        Form::Row => Some("From a table's row. Most fields are unknown."),
        Form::Fragment => Some("Only a fragment of it was pasted, so most of its fields are unknown."),
        Form::Cut => Some("Its text was cut short, so its last fields may be missing."),
        Form::Whole | Form::Inferred => None,
    };
    let mut caveats: Vec<String> = of_form.into_iter().map(Into::into).collect();
    for note in &analysis.dump.files[record.origin.file].notes {
        if note.at.is_some_and(|at| record.origin.range().contains(&at)) {
            caveats.push(note.text.clone());
        }
    }
    caveats
}
