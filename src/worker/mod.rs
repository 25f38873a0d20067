//! The Web Worker: passes messages to a [`Session`], and keeps bytes in Blobs, outside wasm memory.

pub mod blobs;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blobs::{BlobBytes, BlobStore};
use js_sys::{Array, WebAssembly};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::engine::rehearsal::Rehearsal;
use crate::protocol::{Answer, Notice, Session, kind};
use crate::source::bytes::Bytes;

/// The least time between two notices of progress within one file, in milliseconds.
const PROGRESS_INTERVAL: f64 = 80.0;
const ROOM_BYTES: usize = 2 << 20;
/// What a cluster of a few thousand pods takes. The first touch of each page is slow, so the rehearsal does that too.
const FIRST_ROOM_BYTES: usize = 32 << 20;

/// A round is short, since a request that comes meanwhile waits for its end.
const REHEARSAL_WORKLOADS: usize = 150;
const REHEARSAL_ROUNDS: u32 = 40;

thread_local! {
    static HAS_WORK: Cell<bool> = const { Cell::new(false) };
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn memory_bytes() -> u32 {
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>();
    memory.buffer().unchecked_into::<js_sys::ArrayBuffer>().byte_length()
}

/// The allocator grows wasm memory 64 KiB at a time, and each step is slow. This makes it take one long step.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    drop(room.try_reserve_exact(bytes));
    std::hint::black_box(room);
}

/// Each message ends with the size of wasm memory, which tells a dump that is too large from a fault of ours.
fn post(id: &JsValue, kind: &str, body: &JsValue) {
    scope().post_message(&Array::of4(id, &kind.into(), body, &memory_bytes().into())).unwrap_throw();
}

pub fn run() {
    std::panic::set_hook(Box::new(|panic| post(&0.into(), kind::PANIC, &panic.to_string().into())));
    make_room(FIRST_ROOM_BYTES + ROOM_BYTES);
    let mut session = Session::new(Rc::new(BlobStore::default()));
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        HAS_WORK.set(true);
        answer(&mut session, &event.data().unchecked_into())
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&0.into(), kind::DATA, &"null".into());
    rehearse(None, REHEARSAL_ROUNDS);
}

/// Until the first request, runs rounds with a pause before each, in which a request can come in.
fn rehearse(rehearsal: Option<Rehearsal>, rounds: u32) {
    let pause = if rehearsal.is_some() { 0 } else { 100 };
    let round = Closure::once_into_js(move || {
        if rounds > 0 && !HAS_WORK.get() {
            let mut rehearsal = rehearsal.unwrap_or_else(|| {
                std::hint::black_box(vec![1_u8; FIRST_ROOM_BYTES]);
                Rehearsal::new(REHEARSAL_WORKLOADS)
            });
            rehearsal.round();
            rehearse(Some(rehearsal), rounds - 1);
        }
    });
    drop(scope().set_timeout_with_callback_and_timeout_and_arguments_0(round.unchecked_ref(), pause));
}

fn answer(session: &mut Session, message: &Array) {
    let id = message.get(0);
    let blobs = message
        .get(2)
        .unchecked_into::<Array>()
        .iter()
        .map(|blob| Rc::new(BlobBytes::new(blob.unchecked_into())) as Rc<dyn Bytes>)
        .collect();
    let last = RefCell::new((0.0, String::new()));
    let notify = |notice: Notice| {
        make_room((memory_bytes() as usize / if notice == Notice::Analysing { 8 } else { 32 }).max(ROOM_BYTES));
        if let Notice::Progress { progress, .. } = &notice {
            // The page must know which file is being read, to name it should the worker die.
            let now = js_sys::Date::now();
            if now - last.borrow().0 < PROGRESS_INTERVAL && progress.path == last.borrow().1 {
                return;
            }
            last.replace((now, progress.path.clone()));
        }
        post(&id, kind::NOTICE, &serde_json::to_string(&notice).unwrap_or_default().into());
    };
    let answer = match serde_json::from_str(&message.get(1).as_string().unwrap_or_default()) {
        Ok(request) => session.answer(request, blobs, &notify),
        Err(error) => Answer::Error(error.to_string()),
    };
    match answer {
        Answer::Data(json) => post(&id, kind::DATA, &json.into()),
        Answer::Packed(packed) => post(&id, kind::PACKED, &serde_json::to_string(&packed).unwrap_or_default().into()),
        Answer::Error(text) => post(&id, kind::ERROR, &text.into()),
        Answer::File(mut text) => match BlobStore::copy_of(&mut text) {
            Ok(blob) => post(&id, kind::FILE, &blob),
            Err(error) => post(&id, kind::ERROR, &error.to_string().into()),
        },
    }
}
