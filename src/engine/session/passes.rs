//! The requests that pass over whole inputs, and tell of their progress meanwhile.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::{Call, Refusal};
use crate::api::protocol::{MOST_HITS, Notice, Progress};
use crate::api::questions::{AddFiles, SearchLogs};
use crate::api::view::{LogHit, Summary};
use crate::engine::{Engine, scan};
use crate::query::filter::text_pattern;
use crate::read::file::Status;
use crate::screens::overview;
use crate::source::bytes::{Input, Slice, Store};

const UNREADABLE: &str = "The browser could not open it. If it was dropped, choose it with a button instead.";

pub fn add_files(engine: &mut Engine, request: &AddFiles, call: &Call) -> Summary {
    let total = call.total_bytes();
    let mut finished = Progress::default();
    for (path, bytes) in request.paths.iter().zip(call.blobs) {
        let latest = RefCell::new(finished.clone());
        engine.add(&Input { path: path.clone(), bytes: bytes.clone() }, &request.excluded, &|own| {
            let together = Progress {
                bytes: finished.bytes + own.bytes,
                files: finished.files + own.files,
                objects: finished.objects + own.objects,
                path: own.path.clone(),
            };
            latest.replace(together.clone());
            call.report_progress(together, total);
        });
        finished = Progress { bytes: finished.bytes + bytes.length(), ..latest.take() };
    }
    for path in &request.unreadable {
        engine.add_unread(path, Status::Failed, UNREADABLE.into());
    }
    (call.notify)(Notice::Analysing);
    engine.analyse();
    overview::summary(&engine.analysis, &engine.lists)
}

pub fn unpack(ordinal: usize, store: &Rc<dyn Store>, call: &Call) -> Result<Slice, Refusal> {
    let total = call.total_bytes();
    let progress = |bytes| call.report_progress(Progress { bytes, ..Progress::default() }, total);
    scan::unpack(&input(call, 0)?, ordinal, store, &progress).ok_or_else(|| {
        Refusal::Failed("The file could not be unpacked again. Has the archive been moved or changed?".into())
    })
}

/// Gives the number of hits.
pub fn search_logs(request: &SearchLogs, store: &Rc<dyn Store>, call: &Call) -> Result<usize, Refusal> {
    let pattern = text_pattern(&request.pattern).map_err(Refusal::Failed)?;
    let total = call.total_bytes();
    let starts = input_starts(call);
    let unsent = RefCell::new(Vec::new());
    let mut count = 0;
    let mut unread_logs = 0;
    for targets in request.targets.chunk_by(|one, other| one.member.input == other.member.input) {
        let Some(first) = targets.first() else { continue };
        let start = starts.get(first.member.input).copied().unwrap_or(total);
        let progress = |bytes| {
            send_hits(unsent.take(), call);
            call.report_progress(Progress { bytes: start + bytes, ..Progress::default() }, total);
        };
        let unread = scan::search(&input(call, first.member.input)?, targets, &pattern, store, &progress, &mut |hit| {
            unsent.borrow_mut().push(hit);
            count += 1;
            if count < MOST_HITS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        unread_logs += unread.len();
        if count >= MOST_HITS {
            break;
        }
    }
    send_hits(unsent.take(), call);
    if unread_logs > 0 {
        return Err(Refusal::Failed(scan::unread_message(unread_logs)));
    }
    Ok(count)
}

fn send_hits(hits: Vec<LogHit>, call: &Call) {
    if !hits.is_empty() {
        (call.notify)(Notice::Hits(hits));
    }
}

/// For each input, the size of those before it.
fn input_starts(call: &Call) -> Vec<u64> {
    let mut starts = Vec::new();
    let mut start = 0;
    for blob in call.blobs {
        starts.push(start);
        start += blob.length();
    }
    starts
}

fn input(call: &Call, number: usize) -> Result<Input, Refusal> {
    match call.blobs.get(number) {
        Some(bytes) => Ok(Input { path: String::new(), bytes: bytes.clone() }),
        None => Err(Refusal::Failed("The page no longer has the file that this lies in.".into())),
    }
}
