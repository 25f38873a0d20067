//! The requests that pass over whole inputs, and tell of their progress meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Call, Refusal};
use crate::api::protocol::{Notice, Progress};
use crate::api::questions::AddFiles;
use crate::api::view::Summary;
use crate::engine::{Engine, unpack};
use crate::read::file::Status;
use crate::screens::overview;
use crate::source::bytes::{Input, Slice, Store};

const UNREADABLE: &str = "The browser could not open it. If it was dropped, choose it with a button instead.";

pub fn add_files(engine: &mut Engine, request: &AddFiles, call: &Call) -> Summary {
    read_inputs(engine, &request.paths, &request.excluded, call);
    analyse(engine, &request.unreadable, call)
}

pub fn analyse(engine: &mut Engine, unreadable: &[String], call: &Call) -> Summary {
    for path in unreadable {
        engine.add_unread(path, Status::Failed, UNREADABLE.into());
    }
    (call.notify)(Notice::Analysing);
    engine.analyse();
    overview::summary(&engine.analysis, &engine.lists)
}

pub fn read_inputs(engine: &mut Engine, paths: &[String], excluded: &[String], call: &Call) {
    let total = call.total_bytes();
    let mut finished = Progress::default();
    for (path, bytes) in paths.iter().zip(call.blobs) {
        let latest = RefCell::new(finished.clone());
        engine.add(&Input { path: path.clone(), bytes: bytes.clone() }, excluded, &|own| {
            let together = Progress {
                bytes: finished.bytes + own.bytes,
                files: finished.files + own.files,
                objects: finished.objects + own.objects,
                ..own.clone()
            };
            latest.replace(together.clone());
            call.report_progress(together, total);
        });
        finished = Progress { bytes: finished.bytes + bytes.length(), ..latest.take() };
    }
}

pub fn unpack(ordinal: usize, store: &Rc<dyn Store>, call: &Call) -> Result<Slice, Refusal> {
    let total = call.total_bytes();
    let progress = |bytes| call.report_progress(Progress { bytes, ..Progress::default() }, total);
    unpack::to_store(&input(call)?, ordinal, store, &progress).ok_or_else(|| {
        Refusal::Failed("The file could not be unpacked again. Has the archive been moved or changed?".into())
    })
}

pub fn hold(engine: &mut Engine, file: usize, call: &Call) -> Result<(), Refusal> {
    // The page shows no bar for this, but it takes silence for a worker that hangs.
    Ok(engine.hold(file, &|bytes| call.report_progress(Progress { bytes, ..Progress::default() }, bytes))?)
}

fn input(call: &Call) -> Result<Input, Refusal> {
    match call.blobs.first() {
        Some(bytes) => Ok(Input { path: String::new(), bytes: bytes.clone() }),
        None => Err(Refusal::Failed("The page no longer has the file that this lies in.".into())),
    }
}
