//! Pastes are read a second time, by readers that also take fragments, lone messages and logs among prose. Which files
//! are pastes shows only once all are listed, so a bundle pays nothing for those readers, and its logs stay logs.

use std::cell::Cell;
use std::rc::Rc;

use super::file::{self, Storage};
use crate::api::view::FIRST_COMMAND;
use crate::bundle::{self, Placement, Role};
use crate::engine::status;
use crate::engine::texts::Text;
use crate::kinds;
use crate::model::form::Form;
use crate::model::pattern::pattern;
use crate::model::{limits, words};
use crate::read::Hint;
use crate::read::file::{File, Naming, Note, Status};
use crate::source::bytes::{Slice, Store};

/// `files` are all of the dump, each with its text. Those from `first_new` on were just added.
pub fn read_again(files: &mut [File], texts: &[Text], first_new: usize, store: &Rc<dyn Store>) {
    let pastes = find(files, first_new);
    if pastes.is_empty() {
        return;
    }
    let has_pods = files.iter().flat_map(|file| &file.records).any(|record| record.kind.is(kinds::POD));
    for index in pastes {
        let (Some(file), Some(text)) = (files.get_mut(index), texts.get(index)) else { continue };
        file.is_paste = true;
        // Beside pods, a file that is called a log is one of theirs or a node's, and its old lines are not news.
        let is_named_log = has_pods && is_all_log(file) && bundle::looks_like_log(&file.path, &[]);
        if is_named_log || !may_hold_more(file) {
            continue;
        }
        if file.length > Some(limits::PASTE_BYTES) {
            note_length(file);
        } else if is_list_as_printed(file, text) {
            continue;
        } else if let Some(again) = read_as_paste(&file.path, text, store) {
            improve(file, again);
        }
        if file.status == Status::Skipped && file.formats == ["text"] {
            let text = format!("To find the fault, paste the output of `{FIRST_COMMAND}`.");
            file.notes.push(Note { text, at: None });
        }
    }
}

/// The few files that belong to no collector's bundle. Among many, only those outside any folder.
fn find(files: &[File], first_new: usize) -> Vec<usize> {
    let bundles = files.iter().filter_map(|file| file.collected.as_deref()).filter(|bundle| bundle.collector.is_some());
    let mut roots: Vec<&str> = bundles.map(|bundle| bundle.root.as_str()).collect();
    roots.sort_unstable();
    roots.dedup();
    let is_loose = |file: &File| {
        let is_in_bundle = file.path.contains('/') && roots.iter().any(|root| file.path.starts_with(root));
        file.length.is_some() && file.collected.is_none() && !is_in_bundle
    };
    let mut loose: Vec<usize> = (first_new..files.len()).filter(|index| is_loose(&files[*index])).collect();
    if loose.len() > limits::PASTES {
        loose.retain(|index| !files[*index].path.contains('/'));
    }
    if loose.len() > limits::PASTES { Vec::new() } else { loose }
}

fn is_all_log(file: &File) -> bool {
    file.records.is_empty()
        && matches!(&file.logs[..], [only] if Some(only.origin.end - only.origin.start) == file.length)
}

fn may_hold_more(file: &File) -> bool {
    // Only the first reading knows why a file's text ended early.
    file.length > Some(0)
        && !file.ended_early
        && (file.status != Status::Read || !file.notes.is_empty() || !file.logs.is_empty())
}

/// A list that kubectl printed, and from which nobody has left lines out, is read best by the first reading, which also
/// tells where it was cut.
fn is_list_as_printed(file: &File, text: &Text) -> bool {
    let Some(Ok(bytes)) = text.ready.as_ref().map(Slice::to_vec) else { return false };
    let content = String::from_utf8_lossy(&bytes);
    let start = pattern!(r#"^[\s{-]*(?:"?apiVersion"?: "?v1"?,?\s+"?items"?:|"?kind"?: "?\w*List\b)"#);
    let is_cut = matches!(file.status, Status::Partial | Status::Failed) && !content.contains("...");
    start.is_match(&content) && (is_cut || file.unread.is_empty())
}

fn note_length(file: &mut File) {
    if file.records.is_empty() && file.logs.is_empty() {
        let limit = words::bytes(limits::PASTE_BYTES);
        let text = format!("It is longer than {limit}, so it was not searched for fragments and lone messages.");
        file.notes.push(Note { text, at: None });
    }
}

fn read_as_paste(path: &str, text: &Text, store: &Rc<dyn Store>) -> Option<File> {
    let Role::Content(hint, _) = bundle::place(path).role else { return None };
    let placement = Placement { role: Role::Content(Hint { is_paste: true, ..hint }, None), collected: None };
    let decoded = text.ready.clone()?;
    let storage = Storage { store, lost_a_log: Cell::new(false) };
    Some(file::read(path, placement, &mut decoded.clone(), Some(decoded), &storage, &mut Text::default()))
}

/// Takes the second reading where it found more.
fn improve(file: &mut File, mut again: File) {
    let extent = |file: &File| (file.records.len(), file.logs.len());
    let flaws = |file: &File| (file.unread.len(), file.notes.len());
    // Only the second reading tells whether a log shows a failure, and whose the rows below a heading are.
    let has_rows = again.records.iter().any(|record| record.form == Form::Row);
    let is_cleaner = has_rows || !again.logs.is_empty() || flaws(&again) != flaws(file);
    let is_better = extent(&again) > extent(file) || (extent(&again) == extent(file) && is_cleaner);
    if is_all_log(file) {
        add_to_log(file, again);
    } else if status::has_content(&again) && is_better {
        again.sensitive.append(&mut file.sensitive);
        *file = File { path: std::mem::take(&mut file.path), is_paste: true, ..again };
    }
}

/// A log stays one log with all its lines, whatever they tell of.
fn add_to_log(file: &mut File, mut again: File) {
    let Some(log) = file.logs.first_mut() else { return };
    let of_container = again.logs.iter().rfind(|part| part.clues.naming == Naming::Stated);
    match (of_container, again.logs.first()) {
        (Some(part), _) => log.clues.shows_failure = part.clues.shows_failure,
        (None, Some(part)) => log.clues = part.clues.clone(),
        (None, None) if !again.records.is_empty() => log.clues.naming = Naming::Nobodys,
        (None, None) => {}
    }
    for format in again.formats {
        if !again.records.is_empty() && !file.formats.contains(&format) {
            file.formats.push(format);
        }
    }
    file.records.append(&mut again.records);
}
