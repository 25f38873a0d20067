//! A helper's work on its way between two workers: its store, then its list of logs, then that list's length.

use std::rc::Rc;

use super::{Call, Refusal, Reply, passes};
use crate::api::protocol::Progress;
use crate::api::questions::TakeHelp;
use crate::api::view::Summary;
use crate::engine::{Engine, Help, helper};
use crate::source::bytes::{Bytes, Input, Slice, Store};

const LENGTH_BYTES: u64 = size_of::<u64>() as u64;

pub fn read_own_share(engine: &mut Engine, paths: &[String], call: &Call) {
    engine.expect_help();
    passes::read_inputs(engine, paths, &[], call);
}

pub fn read_helpers_share(paths: &[String], store: &Rc<dyn Store>, call: &Call) -> Result<Reply, Refusal> {
    let input = |(path, bytes): (&String, &Rc<dyn Bytes>)| Input { path: path.clone(), bytes: bytes.clone() };
    let inputs: Vec<Input> = paths.iter().zip(call.blobs).map(input).collect();
    let total = call.total_bytes();
    let progress = |bytes| call.report_progress(Progress { bytes, ..Progress::default() }, total);
    let list = postcard::to_allocvec(&helper::read_share(&inputs, store, &progress))?;
    store.append(&list)?;
    store.append(&(list.len() as u64).to_le_bytes())?;
    Ok(Reply::WholeStore)
}

pub fn take_help(engine: &mut Engine, request: &TakeHelp, call: &Call) -> Summary {
    let help = call.blobs.first().and_then(read_help);
    engine.take_help(help, &|progress| call.report_progress(progress.clone(), request.total));
    passes::analyse(engine, &request.unreadable, call)
}

fn read_help(texts: &Rc<dyn Bytes>) -> Option<Help> {
    let whole = Slice::whole(texts.clone());
    let list_end = whole.length().checked_sub(LENGTH_BYTES)?;
    let length = u64::from_le_bytes(whole.part(list_end..u64::MAX).to_vec().ok()?.try_into().ok()?);
    let list = whole.part(list_end.checked_sub(length)?..list_end).to_vec().ok()?;
    Some(Help { logs: postcard::from_bytes(&list).ok()?, texts: texts.clone() })
}
