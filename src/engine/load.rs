//! One pass over an input: each of its files is read, and ends with a status and, where something is amiss, the cause.

use std::cell::RefCell;
use std::io::Read;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::status::{finish_notes, judge};
use super::texts::{LineCounter, Text};
use crate::api::protocol::{Packed, Progress};
use crate::bundle::{self, Role};
use crate::model::words;
use crate::privacy::secrets;
use crate::read::file::{File, LOG_TAIL_BYTES, Note, Status};
use crate::read::{self, Nature, Reading};
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Slice, Store, Tee};
use crate::source::encoding;
use crate::source::window::Window;

pub const LEFT_OUT: &str = "It was left out, because reading it stopped the worker.";

pub fn load(
    input: &Input,
    number: usize,
    excluded: &[String],
    store: &Rc<dyn Store>,
    report: &dyn Fn(&Progress),
    keep: &mut dyn FnMut(File, Text),
) {
    let progress = RefCell::new(Progress { path: input.path.clone(), ..Progress::default() });
    let advance = |change: &dyn Fn(&mut Progress)| {
        change(&mut progress.borrow_mut());
        report(&progress.borrow());
    };
    archive::walk(input, store, &|bytes| advance(&|progress| progress.bytes = bytes), &mut |entry| {
        let place = bundle::place(entry.path);
        // A log is only unpacked, and a notice for each of thousands would cost more than that.
        let shown = if matches!(place.role, Role::Log(_)) { &input.path } else { entry.path };
        advance(&|progress| shown.clone_into(&mut progress.path));
        let unread = |format, status, cause: Option<String>| {
            let notes = cause.map(|text| Note { text, at: None }).into_iter().collect();
            (File { formats: vec![format], status, notes, ..File::default() }, Text::default())
        };
        let (mut file, text) = match entry.content {
            Content::File { .. } if excluded.iter().any(|path| path == entry.path) => {
                unread("unknown", Status::Failed, Some(LEFT_OUT.into()))
            }
            Content::File { reader, direct } => {
                let (file, text) = read_file(entry.path, place, reader, direct, store);
                (file, Text { member: Some(Packed { input: number, ordinal: entry.ordinal }), ..text })
            }
            Content::Link => unread("link", Status::Skipped, Some("It is a link, and links are not followed.".into())),
            Content::Refused(cause) => unread("archive", Status::Failed, Some(format!("It was not read: {cause}."))),
            Content::Archive { format, members: 0, problem: None } => {
                unread(format, Status::Skipped, Some("The archive is empty.".into()))
            }
            Content::Archive { format, problem: None, .. } => unread(format, Status::Read, None),
            Content::Archive { format, members: 0, problem: Some(cause) } => {
                unread(format, Status::Failed, Some(format!("Nothing could be unpacked: {cause}.")))
            }
            Content::Archive { format, members, problem: Some(cause) } => unread(
                format,
                Status::Partial,
                Some(format!(
                    "The archive was not read to its end: {cause}. The {} before that point are kept.",
                    words::count(members, "file")
                )),
            ),
        };
        file.path = entry.path.into();
        advance(&|progress| {
            (progress.files, progress.objects) = (progress.files + 1, progress.objects + file.records.len())
        });
        keep(file, text);
        ControlFlow::Continue(())
    });
}

fn read_file(
    path: &str,
    mut place: bundle::Placement,
    bytes: &mut dyn Read,
    direct: Option<Slice>,
    store: &Rc<dyn Store>,
) -> (File, Text) {
    let mut decoded = encoding::decode(bytes);
    let mut text = Text { ready: direct.filter(|_| decoded.verbatim), ..Text::default() };
    let mut reading =
        Reading::new(if let Role::Content(hint, _) = &place.role { hint.clone() } else { Default::default() });
    let (mut offset, mut tail, mut error, mut nature) = (0, Vec::new(), None, Nature::Text);
    let stored_at = store.length();
    let is_macos_fork =
        path.contains("__MACOSX/") || path.rsplit('/').next().is_some_and(|name| name.starts_with("._"));
    if is_macos_fork {
        nature = Nature::Binary;
    } else if matches!(place.role, Role::Content(..)) {
        let mut counter = LineCounter::new(Tee {
            reader: &mut decoded.reader,
            store: text.ready.is_none().then_some(store.as_ref()),
        });
        let mut window = Window::new(&mut counter, 0);
        nature = read::read(&mut window, &mut reading);
        (offset, error) = (window.offset() + window.rest().len() as u64, window.error.take());
        tail = window.last_bytes(LOG_TAIL_BYTES).to_vec();
        text.breaks = counter.kept;
    }
    let mut length = offset;
    match (&text.ready, &nature) {
        (_, Nature::Binary) => {}
        (Some(whole), _) if whole.length() > offset => {
            length = whole.length();
            tail = whole
                .part(length.saturating_sub(LOG_TAIL_BYTES as u64)..length)
                .to_vec()
                .map_err(|failure| error = Some(failure))
                .unwrap_or_default();
        }
        (None, _) if error.is_none() => {
            let mut window = Window::new(&mut decoded.reader, offset);
            tail.extend(window.skip_to(None, LOG_TAIL_BYTES));
            tail.drain(..tail.len().saturating_sub(LOG_TAIL_BYTES));
            (length, error) = (window.offset(), window.error.take());
        }
        _ => {}
    }
    if text.ready.is_none() && length == store.length() - stored_at {
        text.ready = Some(Slice::whole(store.clone()).part(stored_at..u64::MAX));
    } else if text.ready.is_none() && length == tail.len() as u64 {
        text.ready = Some(Slice::in_memory(tail.clone()));
    }
    if matches!(place.role, Role::Clock | Role::Version) {
        place.learn(&String::from_utf8_lossy(&tail));
    }
    let status = judge(path, &place.role, &nature, length, tail, error, &mut reading);
    finish_notes(&mut reading, &text);
    let mut file = File {
        status,
        length: (!matches!(nature, Nature::Binary)).then_some(length),
        collected: place.collected.map(Box::new),
        ..reading.file
    };
    file.records.iter_mut().for_each(secrets::conceal);
    file.records.shrink_to_fit();
    (file, text)
}
