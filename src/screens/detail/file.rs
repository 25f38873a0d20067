//! The panel of a file.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::section;
use crate::api::view::{Cell, Detail, Place};
use crate::model::origin::Origin;
use crate::model::words;
use crate::query::Analysis;
use crate::read::file::File;
use crate::screens::sources;

/// The most stretches that were not understood to which the picker leads.
const MOST_STRETCHES: usize = 200;

/// What fits the picker of a note, in characters.
const NOTE_LENGTH: usize = 90;

pub fn detail(analysis: &Analysis, position: usize) -> Detail {
    let file = &analysis.dump.files[position];
    let facts = [
        ("Path", Cell::of(&file.path)),
        ("Format", Cell::of(file.format())),
        ("Size", Cell::of(file.length.map(words::bytes).unwrap_or_default())),
        ("Objects", Cell::of(kind_counts(file))),
    ];
    let notes = section::table("Notes", &[], sources::notes(file).map(|note| vec![Cell::of(note)]));
    let mut caveats = Vec::new();
    if file.unread.len() > MOST_STRETCHES {
        let all = words::grouped(file.unread.len() as u64);
        caveats.push(format!(
            "The Text tab leads to the first {MOST_STRETCHES} of {all} stretches that were not understood."
        ));
    }
    Detail {
        kind: "File".into(),
        name: file.path.rsplit('/').next().unwrap_or("").into(),
        status: Cell::of(file.status.name()).with(sources::health(file.status)),
        caveats,
        sections: [section::facts("", facts), notes].into_iter().filter(|section| !section.rows.is_empty()).collect(),
        origins: places(analysis, position),
        has_secret: !file.sensitive.is_empty() || file.records.iter().any(|record| record.secret.is_some()),
        ..Detail::default()
    }
}

/// `3 Pod, 1 Service`.
fn kind_counts(file: &File) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for record in &file.records {
        *counts.entry(&record.kind.name).or_default() += 1;
    }
    counts.iter().map(|(kind, count)| format!("{count} {kind}")).join(", ")
}

/// The whole text, and then the same with the focus on each part that was not understood or has a note.
fn places(analysis: &Analysis, position: usize) -> Vec<Place> {
    let file = &analysis.dump.files[position];
    let Some(length) = file.length else { return Vec::new() };
    let whole = Place {
        title: "Whole file".into(),
        is_log: file.records.is_empty() && file.logs.len() == 1,
        ..analysis.place(Origin { file: position, start: 0, end: length })
    };
    let mut places = vec![whole.clone()];
    for (stretch, number) in file.unread.iter().take(MOST_STRETCHES).zip(1..) {
        let title = format!("Not understood: stretch {number} of {}", file.unread.len());
        places.push(Place { title, focus: Some((stretch.start, stretch.end)), ..whole.clone() });
    }
    for note in &file.notes {
        if let Some(at) = note.at {
            let title = words::shorten(&note.text, NOTE_LENGTH);
            places.push(Place { title, focus: Some((at, at + 1)), ..whole.clone() });
        }
    }
    places
}
